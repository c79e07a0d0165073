//! What the start of a line is: speech, a speaker's name, or a date, bar or heading of the prompt's.

use std::cell::OnceCell;

use tabane_domain::ReplyRules;

use crate::prefixes::{Found, Prefixes};
use crate::speakers::{Label, MAX_LABEL_BYTES, keys_of, name_key, read_label};

/// What chat templates call the two sides.
const OWN_ROLES: [&str; 2] = ["assistant", "アシスタント"];
const OTHER_ROLES: [&str; 3] = ["user", "human", "ユーザー"];
/// What models write for the mark of silence, without the brackets.
const SILENCES: [&str; 7] =
    ["silent", "silence", "stayssilent", "noreply", "noresponse", "沈黙", "無言"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Who {
    Persona,
    Other,
    /// One of `OTHER_ROLES`.
    Role,
}

pub(super) enum Opening {
    Undecided,
    Speech,
    /// It is the prompt's, and this is the rest of the line.
    Echo(String),
    /// The whole line is the prompt's, and those after it may be too.
    Heading,
    Label(Label<Who>),
}

pub(super) struct OpeningReader<'r> {
    rules: &'r ReplyRules,
    names: Prefixes<Who>,
    headings: Prefixes<()>,
    /// The prompt's lines, which are needed only once a model has copied a heading.
    background: OnceCell<Prefixes<()>>,
    silences: Prefixes<()>,
}

impl<'r> OpeningReader<'r> {
    pub fn new(rules: &'r ReplyRules) -> Self {
        let own = rules.own_names.iter().map(String::as_str).chain(OWN_ROLES);
        let others = rules.other_names.iter().flat_map(|name| {
            let first_name = name.split_once(' ').map(|it| it.0).filter(|it| it.len() > 2);
            let with_honorific = (!name.is_ascii()).then(|| format!("{name}さん"));
            [name.clone()].into_iter().chain(first_name.map(str::to_owned)).chain(with_honorific)
        });
        let others: Vec<_> = others.collect();
        let all = own
            .map(|name| (name, Who::Persona))
            .chain(others.iter().map(|name| (name.as_str(), Who::Other)));
        let all = all.chain(OTHER_ROLES.map(|name| (name, Who::Role)));
        let silences = SILENCES.iter().filter(|_| rules.silence.is_some());
        Self {
            rules,
            names: all.flat_map(|(name, who)| keys_of(name).map(|key| (key, who))).collect(),
            headings: rules
                .headings
                .iter()
                .cloned()
                .chain([OWN_ROLES[0].to_owned()])
                .map(|line| (line, ()))
                .collect(),
            background: OnceCell::new(),
            silences: silences.map(|word| ((*word).to_owned(), ())).collect(),
        }
    }

    pub fn copied(&self, held: &str, is_whole: bool, is_copying: bool) -> Option<Opening> {
        let line = Some(held.trim()).filter(|line| is_copying && !line.is_empty())?;
        let lines =
            || self.rules.background.lines().map(|line| (line.trim().to_owned(), ())).collect();
        match (self.background.get_or_init(lines).find(line), is_whole) {
            (Found::Whole(()), true) => Some(Opening::Heading),
            (Found::Whole(()) | Found::Start, false)
                if held.len() - line.len() < MAX_LABEL_BYTES =>
            {
                Some(Opening::Undecided)
            }
            _ => None,
        }
    }

    pub fn read(&self, held: &str, is_whole: bool, has_spoken: bool) -> Opening {
        let line = held.trim_start();
        let undecided = || if is_whole { Opening::Speech } else { Opening::Undecided };
        if line.is_empty() {
            return undecided();
        }
        let own = after_bar(line, is_whole).or_else(|| self.after_date(line, is_whole, has_spoken));
        if let Some(opening) = own.or_else(|| self.after_remark(line, is_whole)) {
            return opening;
        }
        let label = match read_label(line, is_whole, &self.names) {
            Found::Whole(label) => return Opening::Label(label),
            label => label,
        };
        let silence = match self.rules.silence.is_none() || has_spoken {
            true => Found::Nothing,
            false => self.silences.find(name_key(line).trim_end_matches(['.', '。'])),
        };
        match [self.headings.find(line.trim_end()), silence] {
            [Found::Whole(()), _] if is_whole => Opening::Heading,
            [_, Found::Whole(())] if is_whole => Opening::Echo(String::new()),
            [Found::Nothing, Found::Nothing] if label == Found::Nothing => Opening::Speech,
            _ => undecided(),
        }
    }

    /// A date or a time in brackets is the prompt's, unless it opens a line of a list of events.
    fn after_date(&self, line: &str, is_whole: bool, has_spoken: bool) -> Option<Opening> {
        let fits = |shape: &str| {
            line.chars()
                .zip(shape.chars())
                .all(|(c, it)| c == it || it == '0' && c.is_ascii_digit())
        };
        let shape = ["[0000-00-00", "[00:00"].into_iter().find(|shape| fits(shape))?;
        let Some((date, rest)) = line.split_once(']') else {
            return (!is_whole).then_some(Opening::Undecided);
        };
        let is_certain = date.contains('(') || shape.contains('-') && !has_spoken;
        Some(match read_label(rest, is_whole, &self.names) {
            _ if rest.trim().is_empty() && !is_whole => Opening::Undecided,
            _ if is_certain || rest.trim().is_empty() => {
                Opening::Echo(rest.trim_start().to_owned())
            }
            Found::Whole(label) => Opening::Label(label),
            Found::Start => Opening::Undecided,
            Found::Nothing => Opening::Speech,
        })
    }

    fn after_remark(&self, line: &str, is_whole: bool) -> Option<Opening> {
        let mut remarks = self.rules.remark_openings.iter();
        remarks.find(|it| line.starts_with(*it) || it.starts_with(line))?;
        let rest = line.split_once(')').map(|(_, rest)| rest.trim_start_matches([':', ' ']));
        match rest {
            None | Some("") if !is_whole => Some(Opening::Undecided),
            rest => rest.map(|rest| Opening::Echo(rest.to_owned())),
        }
    }
}

/// A bar and a space open a member's later lines in the prompt. A table's row has a second bar.
fn after_bar(line: &str, is_whole: bool) -> Option<Opening> {
    let rest = line.strip_prefix('|').filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
    let without_spoilers = rest.replace("||", "");
    let settled = if is_whole { &without_spoilers } else { without_spoilers.trim_end_matches('|') };
    Some(match settled.contains('|') {
        true => Opening::Speech,
        // A bar alone stands for a blank line.
        false if is_whole => Opening::Echo(rest.strip_prefix(' ').unwrap_or(rest).to_owned()),
        false => Opening::Undecided,
    })
}
