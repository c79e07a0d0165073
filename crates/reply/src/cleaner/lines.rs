//! Reads the start of each line: who speaks, and whether it is a date, bar or heading of the prompt's.

use tabane_domain::{ReplyRules, text};

use crate::CodeWatch;
use crate::prefixes::{Found, Prefixes};
use crate::speakers::{Label, MAX_LABEL_BYTES, keys_of, name_key, read_label};

/// What chat templates call the two sides.
const OWN_ROLES: [&str; 2] = ["assistant", "アシスタント"];
const OTHER_ROLES: [&str; 3] = ["user", "human", "ユーザー"];
/// What models write for the mark of silence, without the brackets.
const SILENCES: [&str; 7] =
    ["silent", "silence", "stayssilent", "noreply", "noresponse", "沈黙", "無言"];
/// The most that is read of a reply that opens as someone else's.
const MAX_FOREIGN_BYTES: usize = 4_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Who {
    Persona,
    Other,
}

enum Opening {
    Undecided,
    Speech,
    /// It is the prompt's, and this is the rest of the line.
    Echo(String),
    Label(Label<Who>),
}

pub(super) struct LineFilter<'r> {
    rules: &'r ReplyRules,
    names: Prefixes<Who>,
    headings: Prefixes<()>,
    silences: Prefixes<()>,
    /// The start of a line, until it is clear what it is. `None` from then on.
    held: Option<String>,
    /// What has been passed of this line.
    line: String,
    has_lost_opening: bool,
    code: CodeWatch,
    has_spoken: bool,
    /// The line before announced a list or a quotation, in which names may open lines.
    is_in_list: bool,
    has_sprite: bool,
    /// The words with which the reply opened under someone else's name.
    pub foreign: Option<String>,
    has_echoed: bool,
    pub has_ended: bool,
}

impl<'r> LineFilter<'r> {
    pub fn new(rules: &'r ReplyRules) -> Self {
        let own = rules.own_names.iter().map(String::as_str).chain(OWN_ROLES);
        let others = rules.other_names.iter().map(String::as_str);
        let first_names = others.clone().filter_map(|name| Some(name.split_once(' ')?.0));
        let others = others.chain(first_names.filter(|it| it.len() > 2)).chain(OTHER_ROLES);
        let all = own.map(|name| (name, Who::Persona)).chain(others.map(|name| (name, Who::Other)));
        let silences = SILENCES.iter().filter(|_| rules.silence.is_some());
        Self {
            rules,
            names: all.flat_map(|(name, who)| keys_of(name).map(|key| (key, who))).collect(),
            headings: rules.headings.iter().map(|line| (line.clone(), ())).collect(),
            silences: silences.map(|word| ((*word).to_owned(), ())).collect(),
            held: Some(String::new()),
            line: String::new(),
            has_lost_opening: false,
            code: CodeWatch::default(),
            has_spoken: false,
            is_in_list: false,
            has_sprite: false,
            foreign: None,
            has_echoed: false,
            has_ended: false,
        }
    }

    pub fn push(&mut self, c: char, out: &mut String) {
        match &mut self.held {
            _ if self.has_ended || c == '\r' => {}
            _ if c == '\n' => self.end_line(out),
            Some(held) => {
                held.push(c);
                self.settle(false, out);
            }
            None => self.pass(c.encode_utf8(&mut [0; 4]), out),
        }
    }

    pub fn finish(&mut self, out: &mut String) {
        self.settle(true, out);
        self.forgive_echo_of_question();
    }

    /// Whether all that the model has written was someone else's.
    pub fn has_only_others_words(&self) -> bool {
        self.foreign.is_some() || self.has_echoed && !self.has_spoken
    }

    fn end_line(&mut self, out: &mut String) {
        self.finish(out);
        let is_blank = self.line.trim().is_empty();
        if !is_blank {
            let is_item = matches!(read_label(&self.line, true, &self.names), Found::Whole(_));
            self.is_in_list = self.is_in_list && is_item || announces(&self.line);
        }
        if !(std::mem::take(&mut self.has_lost_opening) && is_blank || self.has_ended) {
            self.pass("\n", out);
        }
        self.line.clear();
        self.held = (!self.code.is_in_block).then(String::new);
    }

    /// A model may write the question out again, and then answer it.
    fn forgive_echo_of_question(&mut self) {
        // Only a first line is compared, which keeps the time linear.
        if self.foreign.as_ref().is_none_or(|words| words.contains('\n')) {
            return;
        }
        // The mention in front is often left out.
        let question = name_key(&self.rules.question);
        let is_echo =
            |words: String| words.len() * 2 > question.len() && question.ends_with(&words);
        self.has_echoed |= self.foreign.take_if(|words| is_echo(name_key(words))).is_some();
    }

    fn settle(&mut self, is_whole: bool, out: &mut String) {
        while let Some(held) = self.held.take().filter(|_| !self.has_ended) {
            let rest = match self.read(&held, is_whole || held.len() >= MAX_LABEL_BYTES) {
                Opening::Undecided => return self.held = Some(held),
                Opening::Speech => return self.pass(&held, out),
                Opening::Label(Label { remark: None, .. })
                    if self.is_in_list && self.foreign.is_none() =>
                {
                    return self.pass(&held, out);
                }
                Opening::Label(label) => self.change_speaker(label, out),
                Opening::Echo(rest) => rest,
            };
            (self.held, self.has_lost_opening) = (Some(rest), true);
        }
    }

    /// Gives the label's words.
    fn change_speaker(&mut self, label: Label<Who>, out: &mut String) -> String {
        match label.speaker {
            Who::Other if self.has_spoken || self.foreign.is_some() => self.has_ended = true,
            Who::Other => self.foreign = Some(String::new()),
            Who::Persona => {
                self.foreign = None;
                let asked = label.remark.as_deref().map(text::key);
                let sprite = self.rules.sprites.iter().find(|it| Some(text::key(it)) == asked);
                // The label stays where it changes the face, for whoever posts the reply.
                if std::mem::replace(&mut self.has_sprite, sprite.is_some()) || sprite.is_some() {
                    let name = self.rules.own_names.first().map_or("", String::as_str);
                    let remark = sprite.map(|it| format!(" ({it})")).unwrap_or_default();
                    out.extend([name, &remark, ": "]);
                }
            }
        }
        label.words
    }

    fn pass(&mut self, words: &str, out: &mut String) {
        self.line.push_str(words);
        if let Some(foreign) = &mut self.foreign {
            foreign.push_str(words);
            self.has_ended |= foreign.len() > MAX_FOREIGN_BYTES;
            return;
        }
        words.chars().for_each(|c| self.code.pass(c));
        self.has_spoken |= !words.trim().is_empty();
        out.push_str(words);
    }

    fn read(&self, held: &str, is_whole: bool) -> Opening {
        let line = held.trim_start();
        let undecided = || if is_whole { Opening::Speech } else { Opening::Undecided };
        if line.is_empty() {
            return undecided();
        }
        let own = after_bar(line, is_whole).or_else(|| self.after_date(line, is_whole));
        if let Some(opening) = own.or_else(|| self.after_remark(line, is_whole)) {
            return opening;
        }
        let label = match read_label(line, is_whole, &self.names) {
            Found::Whole(label) => return Opening::Label(label),
            label => label,
        };
        let silence = match self.rules.silence.is_none() || self.has_spoken {
            true => Found::Nothing,
            false => self.silences.find(name_key(line).trim_end_matches(['.', '。'])),
        };
        match [self.headings.find(line.trim_end()), silence] {
            found if is_whole && found.contains(&Found::Whole(())) => Opening::Echo(String::new()),
            [Found::Nothing, Found::Nothing] if label == Found::Nothing => Opening::Speech,
            _ => undecided(),
        }
    }

    /// A date or a time in brackets is the prompt's, unless it opens a line of a list of events.
    fn after_date(&self, line: &str, is_whole: bool) -> Option<Opening> {
        let fits = |shape: &str| {
            line.chars()
                .zip(shape.chars())
                .all(|(c, it)| c == it || it == '0' && c.is_ascii_digit())
        };
        let shape = ["[0000-00-00", "[00:00"].into_iter().find(|shape| fits(shape))?;
        let Some((date, rest)) = line.split_once(']') else {
            return (!is_whole).then_some(Opening::Undecided);
        };
        let is_certain = date.contains('(') || shape.contains('-') && !self.has_spoken;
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

/// Whether a line is a heading, or ends in a colon that is no emoji's.
fn announces(line: &str) -> bool {
    let line = line.trim();
    let before_colon = line.trim_end_matches(['*', '_']).strip_suffix([':', '：']);
    let is_emoji = |it: &str| {
        it.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').ends_with(':')
    };
    before_colon.is_some_and(|it| !is_emoji(it))
        || line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}
