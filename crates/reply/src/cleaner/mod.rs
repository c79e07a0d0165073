//! The one place that cleans what a model writes.
//!
//! Every filter takes one character at a time and holds back a bounded amount. So the result does
//! not depend on how the stream is cut, and the time is linear. In order: `markup`, `bare_calls`,
//! `lines`, `repeats`, `loops`.

mod bare_calls;
mod families;
mod json;
mod lines;
mod lists;
mod loops;
mod markup;
mod openings;
mod reasoning;
mod repeats;
#[cfg(test)]
mod tests;

use tabane_domain::ReplyRules;

use bare_calls::BareCallFilter;
use lines::LineFilter;
use loops::LoopFilter;
use markup::{Event, Mark, MarkupFilter};
use repeats::RepeatFilter;

pub use reasoning::{Reasoning, ReasoningHabit};

/// How much more is worth reading once a reply has ended: a model that is about to stop tells what
/// the call cost.
const TAIL_BYTES: usize = 300;
/// The same, while all so far may still turn out to be reasoning.
const REASONING_BYTES: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delta {
    /// More speech.
    Text(String),
    /// All but so many bytes of the text turned out to be reasoning, or a loop.
    Retract { kept: usize },
}

/// Why a reply ended before the model did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// Its turn was over, or it went on as someone else.
    EndOfTurn,
    Loop,
    TooLong,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cleaned {
    pub text: String,
    pub cut: Option<Cut>,
    /// What this reply has shown of the model.
    pub reasoning: Reasoning,
    /// It held a call of a tool as text, which nobody has run.
    pub has_unparsed_call: bool,
    /// It is empty because it opened under someone else's name.
    pub spoke_as_another: bool,
}

pub struct Cleaner<'r> {
    markup: MarkupFilter,
    /// `None` where the answer is no persona's reply.
    speech: Option<SpeechFilters<'r>>,
    expected: Reasoning,
    events: Vec<Event>,
    so_far: Cleaned,
    chars: usize,
    /// How much of the text the listener has, and how much of that still stands.
    shown: usize,
    standing: usize,
    read_after_cut: usize,
}

struct SpeechFilters<'r> {
    rules: &'r ReplyRules,
    calls: BareCallFilter<'r>,
    lines: LineFilter<'r>,
    repeats: RepeatFilter,
    loops: LoopFilter,
    /// What each filter has passed to the next.
    passed: [String; 2],
    /// The code block that the reply goes on in, until its first character shows if it opens one itself.
    open_fence: Option<&'r str>,
}

impl<'r> SpeechFilters<'r> {
    fn new(rules: &'r ReplyRules) -> Self {
        Self {
            rules,
            calls: BareCallFilter::new(rules.tools.iter().map(String::as_str).collect()),
            lines: LineFilter::new(rules),
            repeats: RepeatFilter::new(&rules.said_before),
            loops: LoopFilter::default(),
            passed: Default::default(),
            open_fence: rules.open_fence.as_deref(),
        }
    }

    /// `None` is the end of the reply.
    fn push(&mut self, c: Option<char>, out: &mut String) {
        if let Some(fence) = self.open_fence.take().filter(|_| c.is_some_and(|c| c != '`')) {
            fence.chars().for_each(|c| self.push(Some(c), out));
        }
        let [to_lines, to_repeats] = &mut self.passed;
        match c {
            Some(c) => self.calls.push(c, to_lines),
            None => self.calls.finish(to_lines),
        }
        to_lines.drain(..).for_each(|c| self.lines.push(c, to_repeats));
        let is_end = c.is_none() || self.lines.has_ended;
        if is_end {
            self.lines.finish(to_repeats);
            to_repeats.extend(self.lines.foreign.take_if(|_| self.rules.mends_opening));
        }
        to_repeats.drain(..).for_each(|c| self.repeats.push(c, out));
        if is_end {
            self.repeats.finish(out);
        }
    }
}

impl<'r> Cleaner<'r> {
    /// For a persona's reply.
    pub fn for_reply(rules: &'r ReplyRules, expected: Reasoning) -> Self {
        let silence = rules.silence.iter().map(|it| (it.clone(), Mark::Silence));
        let notes = rules.note_openings.iter().map(|it| (it.clone(), Mark::Note));
        let tags = rules.tools.iter().map(|name| (format!("<{name}>"), Mark::ToolTag));
        let marks =
            silence.chain(notes).chain(tags).map(|(text, mark)| (text.to_ascii_lowercase(), mark));
        Self::new(
            MarkupFilter::new(marks.collect(), false, expected),
            Some(SpeechFilters::new(rules)),
            expected,
        )
    }

    /// For any other answer, from which only a model's markup is taken.
    pub fn for_task(is_json: bool) -> Self {
        Self::new(
            MarkupFilter::new([].into_iter().collect(), is_json, Reasoning::Unknown),
            None,
            Reasoning::Unknown,
        )
    }

    fn new(markup: MarkupFilter, speech: Option<SpeechFilters<'r>>, expected: Reasoning) -> Self {
        let (events, so_far, chars, shown, standing, read_after_cut) = Default::default();
        Self { markup, speech, expected, events, so_far, chars, shown, standing, read_after_cut }
    }

    /// What the listener has been given.
    pub fn shown(&self) -> &str {
        &self.so_far.text[..self.standing]
    }

    pub fn has_reasoned(&self) -> bool {
        self.markup.has_reasoned
    }

    /// Whether the rest of the stream can be left unread.
    pub fn has_read_enough(&self) -> bool {
        let may_be_reasoning = self.expected != Reasoning::Marked && !self.markup.has_reasoned;
        match self.so_far.cut {
            None => false,
            Some(Cut::Loop) => true,
            Some(_) => {
                self.read_after_cut > if may_be_reasoning { REASONING_BYTES } else { TAIL_BYTES }
            }
        }
    }

    pub fn push(&mut self, piece: &str, on: &mut dyn FnMut(Delta)) {
        for c in piece.chars().filter(|&c| c != '\0') {
            if self.has_read_enough() {
                break;
            }
            self.read_after_cut += self.so_far.cut.map_or(0, |_| c.len_utf8());
            self.markup.push(c, &mut self.events);
            self.follow_events();
        }
        if !self.is_withheld() {
            self.show(on);
        }
    }

    /// `is_cut_off`: the model had no room to finish.
    pub fn finish(mut self, is_cut_off: bool, on: &mut dyn FnMut(Delta)) -> Cleaned {
        self.markup.finish(&mut self.events);
        self.follow_events();
        self.take(None);
        let is_unfinished = is_cut_off || self.has_read_enough();
        if self.is_withheld() && is_unfinished {
            return Cleaned::default();
        }
        self.show(on);
        let is_telling = !self.so_far.text.is_empty() && !is_unfinished;
        let (speech, so_far) = (self.speech.as_ref(), self.so_far);
        Cleaned {
            reasoning: match so_far.reasoning {
                _ if speech.is_none() => Reasoning::Unknown,
                Reasoning::Unknown if is_telling => Reasoning::Marked,
                seen => seen,
            },
            has_unparsed_call: self.markup.has_called
                || speech.is_some_and(|it| it.calls.has_called),
            spoke_as_another: speech.is_some_and(|it| it.lines.has_only_others_words()),
            ..so_far
        }
    }

    fn is_withheld(&self) -> bool {
        self.expected == Reasoning::OpenAtStart && !self.markup.has_reasoned
    }

    fn follow_events(&mut self) {
        let mut events = std::mem::take(&mut self.events);
        for event in events.drain(..) {
            match event {
                Event::Char(c) => self.take(Some(c)),
                Event::EndOfTurn => {
                    self.take(None);
                    self.so_far.cut.get_or_insert(Cut::EndOfTurn);
                }
                Event::Silence if self.so_far.cut.is_some() => {}
                Event::Silence => {
                    (self.so_far.text, self.standing) = (String::new(), 0);
                    self.so_far.cut = Some(Cut::EndOfTurn);
                }
                Event::Retract => {
                    self.so_far =
                        Cleaned { reasoning: Reasoning::OpenAtStart, ..Cleaned::default() };
                    self.speech = self.speech.as_ref().map(|it| SpeechFilters::new(it.rules));
                    (self.chars, self.standing, self.read_after_cut) = (0, 0, 0);
                }
            }
        }
        self.events = events;
    }

    /// Takes a character that is no markup, or with `None` the end of the reply.
    fn take(&mut self, c: Option<char>) {
        let Cleaned { text, cut: cut @ None, .. } = &mut self.so_far else { return };
        let Some(speech) = &mut self.speech else { return text.extend(c) };
        let mut passed = String::new();
        speech.push(c, &mut passed);
        for c in passed.chars() {
            if text.is_empty() && c.is_whitespace() {
                continue;
            }
            if speech.rules.max_chars.is_some_and(|most| self.chars >= most) {
                return *cut = Some(Cut::TooLong);
            }
            speech.loops.push(c, text);
            self.chars += 1;
            self.standing = self.standing.min(text.len());
            if speech.loops.is_endless() {
                return *cut = Some(Cut::Loop);
            }
        }
        let ends_in_loop = c.is_none() && speech.loops.is_skipping();
        *cut =
            speech.lines.has_ended.then_some(Cut::EndOfTurn).or(ends_in_loop.then_some(Cut::Loop));
    }

    fn show(&mut self, on: &mut dyn FnMut(Delta)) {
        if self.standing < self.shown {
            on(Delta::Retract { kept: self.standing });
        }
        let text = &self.so_far.text;
        if self.standing < text.len() {
            on(Delta::Text(text[self.standing..].to_owned()));
        }
        (self.shown, self.standing) = (text.len(), text.len());
    }
}
