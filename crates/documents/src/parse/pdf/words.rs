//! Undoing the wrapping of lines. Whether a hyphen at a line's end belongs to its word is judged
//! from the document's other words, so it needs no dictionary.

use std::collections::HashMap;

use super::lines::Line;
use crate::parse::is_wide;

pub struct Words<'a> {
    counts: HashMap<&'a str, usize>,
    /// Whether the document breaks words at the ends of lines. Typesetters do, and word processors
    /// mostly do not.
    breaks_words: bool,
}

impl<'a> Words<'a> {
    pub fn of(pages: &'a [Vec<Line>]) -> Self {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for word in pages.iter().flatten().flat_map(|line| line.text.split(is_no_letter)) {
            *counts.entry(word).or_default() += 1;
        }
        let wraps = pages.iter().flat_map(|lines| lines.array_windows());
        let mut hyphenated = wraps.filter_map(|[above, below]| halves(&above.text, &below.text));
        let breaks_words = hyphenated.any(|halves| counts.contains_key(halves.concat().as_str()));
        Self { counts, breaks_words }
    }

    /// Adds the line that `text` wrapped onto.
    pub fn flow(&self, text: &mut String, next: &str) {
        let count = |word: &str| self.counts.get(word).copied().unwrap_or(0);
        match halves(text, next) {
            Some(halves) => {
                let are_words = halves.iter().all(|half| count(half) > 1);
                if count(&halves.concat()) > 0 || (self.breaks_words && !are_words) {
                    text.pop();
                }
            }
            None if text.ends_with(is_wide) || next.starts_with(is_wide) => {}
            None => text.push(' '),
        }
        text.push_str(next);
    }
}

fn is_no_letter(c: char) -> bool {
    !c.is_alphabetic()
}

/// The letters on either side of a hyphen at the end of a line.
fn halves<'a>(above: &'a str, below: &'a str) -> Option<[&'a str; 2]> {
    let stem = above.strip_suffix(['-', '\u{ad}', '‐'])?.rsplit(is_no_letter).next()?;
    let rest = below.split(is_no_letter).next()?;
    (!stem.is_empty() && !rest.is_empty()).then_some([stem, rest])
}
