//! Splits a template into text, macros and the tags of conditionals, in linear time.

use std::cell::OnceCell;
use std::ops::Range;

use tabane_domain::text::fold;
use tabane_domain::tool_name;

use super::clock::Clock;
use super::condition::Condition;
use super::preset_tags;
use super::preset_tags::{Access, PresetMacro, Tag};

pub(super) const OPENERS: [char; 3] = ['{', '｛', '<'];

/// No tag without arguments is longer than this, in characters.
const MAX_TAG_CHARS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Plain,
    /// With the tags of [`preset_tags`] too.
    Preset,
}

#[derive(Debug)]
pub(super) struct Token<'a> {
    pub offset: usize,
    pub source: &'a str,
    pub kind: Kind<'a>,
}

#[derive(Debug)]
pub(super) enum Kind<'a> {
    Text,
    Macro(Macro<'a>),
    If(Condition),
    /// In a preset. The condition is a template.
    IfValue(&'a str),
    Else,
    End,
    /// Begins like the tag of a conditional, but is none.
    Malformed,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Macro<'a> {
    Bot,
    User,
    UserTerm,
    /// A tool of TomoriBot's that we lack.
    AbsentTool,
    Fixed(&'static str),
    /// A tool that exists only while the operator has set up its service.
    ServiceTool(&'static str),
    Nothing,
    Trim,
    Clock(Clock),
    LastMessage,
    Random(&'a str),
    Pick(&'a str),
    Roll(Dice),
    Reverse(&'a str),
    Preset(PresetMacro<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Dice {
    pub count: u8,
    pub sides: u32,
    pub bonus: i32,
}

impl Dice {
    /// `6`, `d6`, `2d6` or `2d6+3`.
    fn parse(text: &str) -> Option<Self> {
        let text = fold(text).replace([' ', ':'], "");
        let (dice, bonus) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (count, sides) = dice.split_once('d').unwrap_or(("", dice));
        Some(Self {
            count: if count.is_empty() { 1 } else { count.parse().ok()? },
            sides: sides.parse().ok().filter(|&sides| sides > 0)?,
            bonus: if bonus.is_empty() { 0 } else { bonus.parse().ok()? },
        })
    }
}

pub(super) fn tokens(text: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let (pairs, end_tags, ends, closers) = Default::default();
    let lexer = Lexer { text, syntax, pairs, end_tags, ends, closers };
    let mut tokens = Vec::new();
    let mut done = 0;
    for offset in offsets(text, &OPENERS) {
        if offset < done {
            continue;
        }
        let Some((length, kind)) = lexer.tag_at(offset) else { continue };
        tokens.push(Token { offset: done, source: &text[done..offset], kind: Kind::Text });
        done = offset + length;
        tokens.push(Token { offset, source: &text[offset..done], kind });
    }
    tokens.push(Token { offset: done, source: &text[done..], kind: Kind::Text });
    tokens
}

/// Where any of these stand, in order. A search for one character at a time skips prose much faster.
fn offsets(text: &str, wanted: &[char]) -> Vec<usize> {
    let mut offsets = Vec::new();
    for &sign in wanted {
        offsets.extend(text.match_indices(sign).map(|(offset, _)| offset));
    }
    offsets.sort();
    offsets
}

const ANGLED: [(&str, Macro); 4] =
    [("bot>", Macro::Bot), ("char>", Macro::Bot), ("group>", Macro::Bot), ("user>", Macro::User)];

struct Lexer<'a> {
    text: &'a str,
    syntax: Syntax,
    /// The offset of each `{`, in order, and that of the `}` that balances it.
    pairs: OnceCell<Vec<(usize, Option<usize>)>>,
    /// For each of [`ANGLED`], whether the text uses it as an XML element instead.
    end_tags: OnceCell<[bool; 4]>,
    /// The offset of each `}}`.
    ends: OnceCell<Vec<usize>>,
    /// The closing tags of comments and of variables, each kind in order.
    closers: OnceCell<[Vec<Range<usize>>; 2]>,
}

impl<'a> Lexer<'a> {
    /// The length and meaning of the tag that begins at `offset`, if one does.
    fn tag_at(&self, offset: usize) -> Option<(usize, Kind<'a>)> {
        let rest = &self.text[offset..];
        if let Some(inside) = rest.strip_prefix('<') {
            return self.angled(inside);
        }
        let opened = rest.strip_prefix(is_opening)?;
        let Some(inside) = opened.strip_prefix(is_opening) else {
            // `{ {user} }` is a slip for double braces.
            let spaced = past_gap(opened).strip_prefix(is_opening);
            let (word, after) = up_to_brace(spaced.unwrap_or(opened));
            let mut after = after.strip_prefix(is_closing)?;
            if spaced.is_some() {
                after = past_gap(after).strip_prefix(is_closing)?;
            }
            return Some((rest.len() - after.len(), Kind::Macro(named(fold(word).trim())?)));
        };
        if let Some(found) = self.of_preset(offset) {
            return Some(found);
        }
        if let Some((length, found)) = self.with_arguments(offset) {
            return Some((length, Kind::Macro(found)));
        }
        let (words, after) = up_to_brace(inside);
        let after = after.strip_prefix(is_closing).map(past_gap);
        let after = after.and_then(|last| last.strip_prefix(is_closing));
        let words = fold(words);
        match after.zip(plain_tag(words.trim())) {
            Some((after, kind)) => Some((rest.len() - after.len(), kind)),
            None => begins_conditional(words.trim())
                .then_some((rest.len() - inside.len(), Kind::Malformed)),
        }
    }

    fn angled(&self, inside: &str) -> Option<(usize, Kind<'a>)> {
        let index = ANGLED.iter().position(|(name, _)| strip_word(inside, name).is_some())?;
        let end_tags = self.end_tags.get_or_init(|| {
            let text = self.text.to_ascii_lowercase();
            ANGLED.map(|(name, _)| text.contains(&format!("</{name}")))
        });
        let (name, found) = ANGLED[index];
        (!end_tags[index]).then_some((name.len() + 1, Kind::Macro(found)))
    }

    /// `{{name:arguments}}` and `{{// comment}}`, which may hold other macros.
    fn with_arguments(&self, offset: usize) -> Option<(usize, Macro<'a>)> {
        let rest = self.text[offset..].strip_prefix("{{")?;
        let end = self.balancing(offset + 1).filter(|&end| self.text[end..].starts_with("}}"))?;
        let inside = rest[..end - offset - 2].trim_start();
        let after = |name| strip_word(inside, name)?.trim_start().strip_prefix([':', '：']);
        let found =
            if inside.starts_with("//") || after("comment").or(after("hidden_key")).is_some() {
                Macro::Nothing
            } else if let Some(dice) = strip_word(inside, "roll") {
                Macro::Roll(Dice::parse(up_to_brace(dice).0)?)
            } else {
                (after("random").map(Macro::Random))
                    .or(after("pick").map(Macro::Pick))
                    .or(after("reverse").map(|text| Macro::Reverse(text.trim_start_matches(':'))))?
            };
        Some((end + 2 - offset, found))
    }

    fn of_preset(&self, offset: usize) -> Option<(usize, Kind<'a>)> {
        let rest =
            self.text[offset..].strip_prefix("{{").filter(|_| self.syntax == Syntax::Preset)?;
        let balanced = self.balancing(offset + 1).filter(|&end| self.text[end..].starts_with("}}"));
        // A comment or a value may hold a brace of its own.
        let may_be_uneven = ["//", "setvar::"].iter().any(|it| strip_word(rest, it).is_some());
        let end = balanced.or_else(|| {
            let ends = may_be_uneven.then(|| self.ends())?;
            ends.get(ends.partition_point(|&end| end < offset)).copied()
        })?;
        let (inside, after) = (&self.text[offset + 2..end], end + 2);
        let closer = |is_comment: bool| {
            let closers = &self.closers()[usize::from(is_comment)];
            closers.get(closers.partition_point(|closer| closer.start < after))
        };
        let (end, kind) = match preset_tags::read(inside)? {
            // A condition of our own.
            Tag::Whole(Kind::IfValue(words))
                if Condition::parse(&fold(up_to_brace(words).0)).is_some() =>
            {
                return None;
            }
            Tag::Whole(kind) => (after, kind),
            Tag::BareComment => {
                (closer(true).map_or(after, |it| it.end), Kind::Macro(Macro::Nothing))
            }
            Tag::Opening(access) => {
                let closer = closer(false)?;
                let access = Access { value: self.text[after..closer.start].trim(), ..access };
                (closer.end, Kind::Macro(Macro::Preset(PresetMacro::Variable(access))))
            }
        };
        Some((end - offset, kind))
    }

    fn ends(&self) -> &[usize] {
        self.ends.get_or_init(|| self.text.match_indices("}}").map(|(at, _)| at).collect())
    }

    fn closers(&self) -> &[Vec<Range<usize>>; 2] {
        self.closers.get_or_init(|| {
            let mut closers = [Vec::new(), Vec::new()];
            for (start, _) in self.text.match_indices("{{") {
                let (words, after) = up_to_brace(&self.text[start + 2..]);
                let name = words.trim().strip_prefix('/').filter(|_| after.starts_with("}}"));
                let name = name.map(|name| fold(name.trim()));
                if let Some(name) = name.filter(|name| name == "//" || name.ends_with("var")) {
                    closers[usize::from(name == "//")].push(start..start + words.len() + 4);
                }
            }
            closers
        })
    }

    fn balancing(&self, opening: usize) -> Option<usize> {
        let pairs = self.pairs.get_or_init(|| {
            let (mut pairs, mut open) = (Vec::new(), Vec::new());
            for offset in offsets(self.text, &['{', '}']) {
                if self.text.as_bytes()[offset] == b'{' {
                    open.push(pairs.len());
                    pairs.push((offset, None));
                } else if let Some(index) = open.pop() {
                    pairs[index].1 = Some(offset);
                }
            }
            pairs
        });
        pairs[pairs.binary_search_by_key(&opening, |pair| pair.0).ok()?].1
    }
}

fn is_opening(c: char) -> bool {
    matches!(c, '{' | '｛')
}

fn is_closing(c: char) -> bool {
    matches!(c, '}' | '｝')
}

/// `text` after the one space that it may begin with.
fn past_gap(text: &str) -> &str {
    text.strip_prefix([' ', '\u{3000}']).unwrap_or(text)
}

fn up_to_brace(text: &str) -> (&str, &str) {
    let mut characters = text.char_indices().enumerate();
    let stop = characters
        .find(|&(count, (_, c))| count == MAX_TAG_CHARS || is_opening(c) || is_closing(c));
    text.split_at(stop.map_or(text.len(), |(_, (offset, _))| offset))
}

fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

fn begins_conditional(words: &str) -> bool {
    let first = words.split(|c: char| c.is_whitespace() || c == '!' || c == ':').next();
    matches!(first, Some("if" | "else" | "/if"))
}

#[rustfmt::skip]
const ABSENT_TOOLS: [&str; 15] = [
    "image_search", "video_search", "news_search", "url_metadata", "document",
    "message_metadata", "timestamp_refresh", "media_context", "profile_picture", "pin", "gif",
    "youtube", "image_analysis", "anime_image_generation",
    "user_info",
];

/// The macros that take single braces as well as double.
fn named(word: &str) -> Option<Macro<'static>> {
    Some(match word {
        "bot" | "char" => Macro::Bot,
        "user" => Macro::User,
        "user_term" => Macro::UserTerm,
        "memory_tool" => Macro::Fixed(tool_name::CREATE_MEMORY),
        "memory_update_tool" => Macro::Fixed(tool_name::UPDATE_MEMORY),
        "short_term_memory_tool" => Macro::Fixed(tool_name::UPDATE_SUMMARY),
        "capabilities_tool" => Macro::Fixed(tool_name::REVIEW_CAPABILITIES),
        "url_fetch_tool" => Macro::Fixed(tool_name::FETCH_URL),
        "sticker_tool" => Macro::Fixed(tool_name::SELECT_STICKER),
        "block_user_tool" => Macro::Fixed(tool_name::BLOCK_USER),
        "unblock_user_tool" => Macro::Fixed(tool_name::UNBLOCK_USER),
        "recall_tool" => Macro::Fixed(tool_name::SEARCH_HISTORY),
        "web_search_tool" => Macro::ServiceTool(tool_name::WEB_SEARCH),
        "voice_message_tool" => Macro::ServiceTool(tool_name::SEND_VOICE_MESSAGE),
        "image_generation_tool" => Macro::ServiceTool(tool_name::GENERATE_IMAGE),
        _ if word.strip_suffix("_tool").is_some_and(|it| ABSENT_TOOLS.contains(&it)) => {
            Macro::AbsentTool
        }
        _ => return None,
    })
}

fn plain_tag(words: &str) -> Option<Kind<'static>> {
    Some(Kind::Macro(match words {
        "else" => return Some(Kind::Else),
        "/if" => return Some(Kind::End),
        _ if begins_conditional(words) => {
            return Condition::parse(words.strip_prefix("if")?).map(Kind::If);
        }
        "group" | "charifnotgroup" => Macro::Bot,
        "newline" => Macro::Fixed("\n"),
        "space" => Macro::Fixed(" "),
        // A card's prompt follows the server's rather than replacing it, so `original` is there.
        "noop" | "original" => Macro::Nothing,
        "trim" => Macro::Trim,
        "time" => Macro::Clock(Clock::Time),
        "date" => Macro::Clock(Clock::Date),
        "weekday" => Macro::Clock(Clock::Weekday),
        "isotime" => Macro::Clock(Clock::IsoTime),
        "isodate" => Macro::Clock(Clock::IsoDate),
        "idle_duration" | "idleduration" => Macro::Clock(Clock::Idle),
        "lastmessage" | "lastusermessage" => Macro::LastMessage,
        _ if words.contains(char::is_whitespace) => {
            return plain_tag(&words.replace(char::is_whitespace, ""))
                .filter(|it| matches!(it, Kind::Macro(_)));
        }
        _ => named(words)?,
    }))
}
