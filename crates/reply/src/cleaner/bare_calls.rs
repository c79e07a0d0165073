//! Hides calls that have no marks around them: `{"name": "search", "arguments": …}` and
//! `search(query="…")`, alone or as all that a code block holds.

use super::json::JsonPlace;
use crate::code::CodeWatch;
use crate::prefixes::Found;

/// These are compared without white space. One of each list follows one of the list before.
const FENCES: &[&str] = &["```json", "```python", "```", ""];
const BEFORE_NAME: &[&str] = &[
    r#"{"type":"function","function":{"name":""#,
    r#"{"type":"function","name":""#,
    r#"{"function":{"name":""#,
    r#"{"tool_call":{"name":""#,
    r#"{"name":""#,
    r#"{"function":""#,
    r#"{"tool":""#,
    r#"{"tool_name":""#,
    r#"{"action":""#,
];
const AFTER_NAME: &[&str] = &[r#"","arguments":"#, r#"","parameters":"#];
const BEFORE_FUNCTION: &[&str] =
    &["print(default_api.", "default_api.", "functions.", "Action:", ""];
const AFTER_FUNCTION: &[&str] = &["(", "{", "ActionInput:{"];
/// Outside a code block, these open a call whatever follows.
const CALLS: &[&str] = &[r#"{"tool_calls":"#, r#"{"function_call":"#, r#"{"arguments":{"#];
const MAX_HELD_BYTES: usize = 300;

enum State {
    Speech,
    InCall {
        depth: usize,
        place: JsonPlace,
        is_fenced: bool,
    },
    /// The call has ended, and its code block has not.
    BeforeFence {
        backticks: usize,
    },
}

pub(super) struct BareCallFilter<'r> {
    pub has_called: bool,
    tools: Vec<&'r str>,
    state: State,
    held: String,
    code: CodeWatch,
    is_mid_line: bool,
}

impl<'r> BareCallFilter<'r> {
    pub fn new(tools: Vec<&'r str>) -> Self {
        let (has_called, held, code, is_mid_line) = Default::default();
        Self { has_called, tools, state: State::Speech, held, code, is_mid_line }
    }

    pub fn push(&mut self, c: char, out: &mut String) {
        if !matches!(self.state, State::Speech) {
            return self.skip(c);
        }
        self.held.push(c);
        while !self.held.is_empty() {
            match self.find() {
                Found::Start => break,
                Found::Nothing => {
                    let c = self.held.remove(0);
                    self.pass(c, out);
                }
                Found::Whole(()) => {
                    let (held, place) = (std::mem::take(&mut self.held), JsonPlace::BetweenStrings);
                    self.state =
                        State::InCall { depth: 0, place, is_fenced: held.starts_with('`') };
                    self.has_called = true;
                    held.chars().for_each(|c| self.skip(c));
                }
            }
        }
    }

    pub fn finish(&mut self, out: &mut String) {
        std::mem::take(&mut self.held).chars().for_each(|c| self.pass(c, out));
    }

    fn pass(&mut self, c: char, out: &mut String) {
        self.code.pass(c);
        self.is_mid_line = c != '\n' && (self.is_mid_line || !c.is_whitespace());
        out.push(c);
    }

    fn skip(&mut self, c: char) {
        match &mut self.state {
            State::InCall { depth, place, is_fenced } => {
                *place = place.after(c);
                match c {
                    _ if place.is_in_string() => {}
                    '{' | '[' | '(' => *depth += 1,
                    '}' | ']' | ')' if *depth > 1 => *depth -= 1,
                    '}' | ']' | ')' if *is_fenced => {
                        self.state = State::BeforeFence { backticks: 0 }
                    }
                    '}' | ']' | ')' => self.state = State::Speech,
                    _ => {}
                }
            }
            State::BeforeFence { backticks: 2 } if c == '`' => self.state = State::Speech,
            State::BeforeFence { backticks } => {
                *backticks = if c == '`' { *backticks + 1 } else { 0 }
            }
            State::Speech => {}
        }
    }

    fn find(&self) -> Found<()> {
        let may_begin =
            |c: char| matches!(c, '{' | '[' | '`') || !self.is_mid_line && c.is_ascii_alphabetic();
        if self.code.is_in_code()
            || !self.held.starts_with(may_begin)
            || self.held.len() > MAX_HELD_BYTES
        {
            return Found::Nothing;
        }
        let held = self.held.replace(char::is_whitespace, "");
        after_any(&held, FENCES, |rest| {
            // Code that someone asked for may look like a call, so in a block it must name a tool.
            let is_bare = rest.len() == held.len();
            after_any(rest, &["[", ""], |rest| {
                let as_json = after_any(rest, BEFORE_NAME, |rest| {
                    let as_any = if is_bare { any_call(rest) } else { Found::Nothing };
                    likelier(self.tool_then(rest, &["\""]), as_any)
                });
                let as_function =
                    after_any(rest, BEFORE_FUNCTION, |rest| self.tool_then(rest, AFTER_FUNCTION));
                let as_bare =
                    after_any(rest, if is_bare { CALLS } else { &[] }, |_| Found::Whole(()));
                likelier(likelier(as_json, as_function), as_bare)
            })
        })
    }

    fn tool_then(&self, text: &str, ends: &[&str]) -> Found<()> {
        after_any(text, &self.tools, |rest| after_any(rest, ends, |_| Found::Whole(())))
    }
}

/// Reads any name, and then the key that only a call has after it.
fn any_call(text: &str) -> Found<()> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.-".contains(c));
    after_any(rest, AFTER_NAME, |_| Found::Whole(()))
}

/// The likeliest reading of a text that has one of `openings`, and then what `then` reads.
fn after_any(text: &str, openings: &[&str], then: impl Fn(&str) -> Found<()>) -> Found<()> {
    let read = |opening: &&str| match text.strip_prefix(opening) {
        Some(rest) => then(rest),
        None if opening.starts_with(text) => Found::Start,
        None => Found::Nothing,
    };
    openings.iter().map(read).fold(Found::Nothing, likelier)
}

fn likelier(one: Found<()>, other: Found<()>) -> Found<()> {
    if one == Found::Nothing || other == Found::Whole(()) { other } else { one }
}
