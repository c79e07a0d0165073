//! Drops the sentences that an earlier part of the same reply has said.

use crate::code::CodeWatch;
use crate::prefixes::{Found, Prefixes};
use crate::sentences::{SentenceWatch, sentences};

/// A shorter sentence, such as "Yes.", may well be said again.
const MIN_BYTES: usize = 12;
const MAX_HELD_BYTES: usize = 4_000;

pub(super) struct RepeatFilter {
    /// Each with whether it was the first.
    earlier: Prefixes<bool>,
    /// The sentence so far and its key, while it may be a repeat.
    held: Option<(String, String)>,
    sentence: SentenceWatch,
    code: CodeWatch,
    has_passed: bool,
    has_just_dropped: bool,
}

fn key_of(c: char) -> impl Iterator<Item = char> {
    c.to_lowercase()
        .filter(|c| !c.is_whitespace() && !c.is_ascii_punctuation() && !"、。！？…".contains(*c))
}

impl RepeatFilter {
    pub fn new(earlier: &str) -> Self {
        let keys = sentences(earlier).map(|it| it.chars().flat_map(key_of).collect::<String>());
        // "1." opens an item of a list.
        let keys = keys.filter(|key| !key.chars().all(char::is_numeric));
        let earlier = keys.zip(0..).map(|(key, place)| (key, place == 0)).collect();
        let (sentence, code, has_passed, has_just_dropped) = Default::default();
        Self {
            earlier,
            held: Some(Default::default()),
            sentence,
            code,
            has_passed,
            has_just_dropped,
        }
    }

    pub fn push(&mut self, c: char, out: &mut String) {
        match &mut self.held {
            Some((held, key)) => {
                held.push(c);
                key.extend(key_of(c));
                if self.earlier.find(key) == Found::Nothing
                    || c == '`'
                    || held.len() > MAX_HELD_BYTES
                {
                    self.release(out);
                }
            }
            None => self.pass(c, out),
        }
        if self.sentence.ends_with(c) {
            self.finish(out);
            self.held = (!self.code.is_in_block).then(Default::default);
        }
    }

    /// Ends the sentence.
    pub fn finish(&mut self, out: &mut String) {
        let Some((held, key)) = &self.held else { return };
        let Found::Whole(was_first) = self.earlier.find(key) else { return self.release(out) };
        if key.len() < MIN_BYTES && !self.has_just_dropped && (self.has_passed || !was_first) {
            return self.release(out);
        }
        out.extend((self.has_passed && held.ends_with('\n')).then_some('\n'));
        (self.held, self.has_just_dropped) = (None, true);
    }

    fn release(&mut self, out: &mut String) {
        let (held, _) = self.held.take().unwrap_or_default();
        held.chars().for_each(|c| self.pass(c, out));
    }

    fn pass(&mut self, c: char, out: &mut String) {
        self.code.pass(c);
        if !c.is_whitespace() {
            (self.has_passed, self.has_just_dropped) = (true, false);
        }
        out.push(c);
    }
}
