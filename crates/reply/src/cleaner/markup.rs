//! Hides the marks of [`FAMILIES`] with what they enclose, and the prompt's own notes.

use std::sync::LazyLock;

use super::Reasoning;
use super::families::{FAMILIES, Family, Kind, RUN_ON_CLOSINGS};
use super::json::JsonPlace;
use crate::code::CodeWatch;
use crate::prefixes::{Found, Prefixes};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    Opening(&'static Family),
    /// A closing, outside what it closes.
    Closing(Kind),
    /// The start of a note of the prompt's, which runs to its closing bracket.
    Note,
    Silence,
    /// A tool's name as a tag, which runs to its closing tag.
    ToolTag,
}

pub(super) static MARKS: LazyLock<Prefixes<Mark>> = LazyLock::new(|| {
    let openings = FAMILIES
        .iter()
        .flat_map(|it| it.openings.iter().map(move |text| (*text, Mark::Opening(it))));
    let closings = FAMILIES.iter().filter(|it| it.kind != Kind::Preamble);
    let closings =
        closings.flat_map(|it| it.closings.iter().map(|text| (*text, Mark::Closing(it.kind))));
    let closings = closings.filter(|(text, _)| *text != "```");
    openings.chain(closings).map(|(text, mark)| (text.to_owned(), mark)).collect()
});

pub(super) enum Event {
    Char(char),
    /// All so far was reasoning.
    Retract,
    /// The model has chosen to say nothing, whatever it wrote on the way there.
    Silence,
    EndOfTurn,
}

enum Inside {
    Speech,
    Family(&'static Family),
    Note { brackets: [char; 2], depth: usize },
    Tag { closing: String },
}

pub(super) struct MarkupFilter {
    pub has_reasoned: bool,
    pub has_called: bool,
    own_marks: Prefixes<Mark>,
    inside: Inside,
    /// What may yet turn out to be a mark.
    held: String,
    /// `held` in lower case.
    key: String,
    code: CodeWatch,
    /// `None` unless the answer is JSON, whose strings may quote a mark.
    json: Option<JsonPlace>,
    last_passed: Option<char>,
    /// A word and a space came last, so a mark of reasoning is only spoken of: "the <think> tag".
    is_mid_sentence: bool,
    marks_its_start: bool,
    /// The small letters passed last.
    word: String,
    /// Something was hidden since, so a space before it and one after it would be two.
    is_after_gap: bool,
}

impl MarkupFilter {
    pub fn new(own_marks: Prefixes<Mark>, is_json: bool, expected: Reasoning) -> Self {
        Self {
            has_reasoned: false,
            has_called: false,
            own_marks,
            inside: Inside::Speech,
            held: String::new(),
            key: String::new(),
            code: CodeWatch::default(),
            json: is_json.then_some(JsonPlace::Outside),
            last_passed: None,
            is_mid_sentence: false,
            marks_its_start: expected == Reasoning::Marked,
            word: String::new(),
            is_after_gap: false,
        }
    }

    pub fn push(&mut self, c: char, out: &mut Vec<Event>) {
        self.held.push(c);
        self.key.push(c.to_ascii_lowercase());
        while !self.held.is_empty() {
            match self.find() {
                Found::Start => break,
                Found::Whole(mark) => self.obey(mark, out),
                Found::Nothing => {
                    self.key.remove(0);
                    let c = self.held.remove(0);
                    self.pass(c, out);
                }
            }
        }
    }

    /// Passes on what was held back: at the end of a reply, the start of a mark was only text.
    pub fn finish(&mut self, out: &mut Vec<Event>) {
        self.key.clear();
        std::mem::take(&mut self.held).chars().for_each(|c| self.pass(c, out));
    }

    fn find(&self) -> Found<Mark> {
        let key = self.key.as_str();
        match self.inside {
            Inside::Tag { ref closing } if closing == key => {
                Found::Whole(Mark::Closing(Kind::Call))
            }
            Inside::Tag { ref closing } if closing.starts_with(key) => Found::Start,
            Inside::Note { .. } | Inside::Tag { .. } => Found::Nothing,
            Inside::Family(it) if it.closings.contains(&key) => {
                Found::Whole(Mark::Closing(it.kind))
            }
            Inside::Family(it) if it.closings.iter().any(|it| it.starts_with(key)) => Found::Start,
            Inside::Family(_) => Found::Nothing,
            _ if self.code.is_in_code() || self.json.is_some_and(JsonPlace::is_in_string) => {
                Found::Nothing
            }
            // Words would be held back all the time, so they are marks only where a line begins.
            _ if key.starts_with(char::is_alphabetic)
                && self.last_passed.is_some_and(|c| c != '\n') =>
            {
                Found::Nothing
            }
            Inside::Speech => match (self.own_marks.find(key), MARKS.find(key)) {
                (_, Found::Whole(Mark::Opening(family))) if !self.applies(family) => Found::Nothing,
                (_, Found::Whole(Mark::Closing(Kind::Reasoning)))
                    if self.is_mid_sentence && self.marks_its_start =>
                {
                    Found::Nothing
                }
                (own @ Found::Whole(_), _) | (own, Found::Nothing) => own,
                (_, common) => common,
            },
        }
    }

    fn applies(&self, family: &Family) -> bool {
        match family.kind {
            Kind::Preamble => self.last_passed.is_none(),
            Kind::Wrapper => self.has_reasoned,
            Kind::Reasoning => !self.is_mid_sentence,
            _ => true,
        }
    }

    fn obey(&mut self, mark: Mark, out: &mut Vec<Event>) {
        self.held.clear();
        let key = std::mem::take(&mut self.key);
        (self.is_after_gap, self.is_mid_sentence) = (true, false);
        let was_speech =
            matches!(std::mem::replace(&mut self.inside, Inside::Speech), Inside::Speech);
        match mark {
            Mark::Opening(family) if !family.closings.is_empty() => {
                self.has_called |= family.kind == Kind::Call;
                self.has_reasoned |= family.kind != Kind::Call;
                self.inside = Inside::Family(family);
            }
            Mark::Opening(Family { kind: Kind::EndOfTurn, .. }) => out.push(Event::EndOfTurn),
            Mark::Silence => out.push(Event::Silence),
            Mark::ToolTag => {
                (self.has_called, self.inside) =
                    (true, Inside::Tag { closing: key.replacen('<', "</", 1) })
            }
            Mark::Closing(Kind::Reasoning) if was_speech && !self.has_reasoned => self.retract(out),
            Mark::Note if key.ends_with(']') => {}
            Mark::Note => {
                let brackets = if key.starts_with('(') { ['(', ')'] } else { ['[', ']'] };
                self.inside = Inside::Note { brackets, depth: 1 };
            }
            Mark::Opening(_) | Mark::Closing(_) => {}
        }
    }

    fn retract(&mut self, out: &mut Vec<Event>) {
        (self.has_reasoned, self.last_passed) = (true, None);
        self.json = self.json.and(Some(JsonPlace::Outside));
        out.push(Event::Retract);
    }

    fn pass(&mut self, c: char, out: &mut Vec<Event>) {
        match &mut self.inside {
            Inside::Family(_) | Inside::Tag { .. } => {}
            Inside::Note { brackets: [_, closer], depth: 1 } if c == *closer => {
                self.inside = Inside::Speech
            }
            Inside::Note { brackets: [opener, closer], depth } => {
                *depth = *depth + usize::from(c == *opener) - usize::from(c == *closer)
            }
            Inside::Speech => {
                let is_double = std::mem::take(&mut self.is_after_gap)
                    && matches!(
                        (self.last_passed, c),
                        (Some(' ' | '\n'), ' ') | (Some('\n'), '\n')
                    );
                if is_double || self.last_passed.is_none() && c.is_whitespace() {
                    return;
                }
                self.code.pass(c);
                self.json = self.json.map(|place| place.after(c));
                self.is_mid_sentence =
                    c == ' ' && self.last_passed.is_some_and(char::is_alphanumeric);
                self.last_passed = Some(c);
                out.push(Event::Char(c));
                self.word.push(c);
                if !c.is_ascii_lowercase() {
                    self.word.clear();
                } else if !self.code.is_in_code()
                    && self.json.is_none()
                    && RUN_ON_CLOSINGS.iter().any(|it| self.word.ends_with(it))
                {
                    self.retract(out);
                }
            }
        }
    }
}
