//! Takes the rounds after the first out of a text that has begun to say one thing over and over.

use crate::code::CodeWatch;
use crate::sentences::SentenceWatch;

/// A loop has gone round this often, and for this many bytes. Less is a chorus, a laugh or a rule.
const MIN_ROUNDS: usize = 4;
const MIN_BYTES: usize = 500;
/// Code repeats itself more, as in a table of zeros.
const MIN_BYTES_IN_CODE: usize = 4_000;
/// What is kept of a loop whose round is shorter.
const MIN_KEPT_BYTES: usize = 12;
/// After so much more of it, a model is not going to find its way out.
const MAX_SKIPPED_BYTES: usize = 2_000;
/// Someone may well ask for a line ten times over.
const MAX_NUMBERED: usize = 12;
const SLOT_BITS: u32 = 12;

#[derive(Default)]
pub(super) struct LoopFilter {
    watch: LoopWatch,
    /// The round that is being skipped, and how much of it has come again.
    skipping: Option<(String, usize)>,
    skipped: usize,
    /// Where the first of some lines ends that differ only in their numbers, and how many they are.
    numbered: (usize, usize),
}

impl LoopFilter {
    /// Adds `c` to `text`, unless it goes on with a loop. When it completes one, `text` gets shorter.
    pub fn push(&mut self, c: char, text: &mut String) {
        if let Some((round, done)) = &mut self.skipping {
            if round[*done..].starts_with(c) {
                *done = (*done + c.len_utf8()) % round.len();
                return self.skipped += c.len_utf8();
            }
            text.push_str(&round[..*done]);
            (self.watch, self.skipping) =
                (LoopWatch { code: self.watch.code, ..LoopWatch::default() }, None);
        }
        text.push(c);
        if c == '\n' && !self.watch.code.is_in_block && self.ends_numbered_loop(text) {
            text.truncate(self.numbered.0);
            return self.skipped = usize::MAX;
        }
        if let Some(kept) = self.watch.after(c, text) {
            let period = self.watch.period;
            self.skipping =
                Some((text[kept..kept + period].to_owned(), (text.len() - kept) % period));
            text.truncate(kept);
            self.numbered = (kept, 1);
        }
    }

    /// Counts the line with which `text` ends.
    fn ends_numbered_loop(&mut self, text: &str) -> bool {
        let mut lines =
            text.lines().rev().map(|it| (it, it.trim_start_matches(|c: char| !c.is_alphabetic())));
        let ((line, words), (before, words_before)) =
            (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        let is_again = line != before && words == words_before && words.len() >= MIN_KEPT_BYTES;
        self.numbered =
            if is_again { (self.numbered.0, self.numbered.1 + 1) } else { (text.len(), 1) };
        self.numbered.1 > MAX_NUMBERED
    }

    pub fn is_skipping(&self) -> bool {
        self.skipping.is_some()
    }

    pub fn is_endless(&self) -> bool {
        self.skipped > MAX_SKIPPED_BYTES
    }
}

struct LoopWatch {
    /// The last 16 bytes.
    recent: u128,
    /// Where such 16 bytes last ended, by their hash.
    seen: Vec<u32>,
    /// The distance at which the text is repeating itself, and for how many bytes it has.
    period: usize,
    repeated: usize,
    code: CodeWatch,
}

impl Default for LoopWatch {
    fn default() -> Self {
        Self {
            recent: 0,
            seen: vec![0; 1 << SLOT_BITS],
            period: 0,
            repeated: 0,
            code: CodeWatch::default(),
        }
    }
}

impl LoopWatch {
    /// Takes in `c`, with which `text` ends. If it completes a loop, gives how much of the text to keep.
    fn after(&mut self, c: char, text: &str) -> Option<usize> {
        self.code.pass(c);
        (text.len() - c.len_utf8()..text.len()).for_each(|at| self.take(text.as_bytes(), at));
        let least = if self.code.is_in_block { MIN_BYTES_IN_CODE } else { MIN_BYTES };
        let length = self.repeated + self.period;
        (self.repeated > 0 && length >= least.max(self.period * MIN_ROUNDS))
            .then(|| self.kept(text))
    }

    fn take(&mut self, bytes: &[u8], at: usize) {
        self.recent = self.recent << 8 | u128::from(bytes[at]);
        let hash = self.recent.wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)
            >> (128 - SLOT_BITS);
        let earlier = std::mem::replace(&mut self.seen[hash as usize], at as u32) as usize;
        if self.period > 0 && bytes[at] == bytes[at - self.period] {
            self.repeated += 1;
        } else {
            (self.period, self.repeated) = (at - earlier, 0);
        }
    }

    /// Up to the end of the first round, or of the last sentence that ends in it.
    fn kept(&self, text: &str) -> usize {
        let bytes = text.as_bytes();
        let pairs = bytes.iter().rev().zip(bytes.iter().rev().skip(self.period));
        let start = text.len() - self.period - pairs.take_while(|(a, b)| a == b).count();
        let start = text.ceil_char_boundary(start);
        // The round may begin with the last characters of the sentence before it.
        let end = text.ceil_char_boundary(start + self.period.max(MIN_KEPT_BYTES) + 3);
        let round = &text[start..end];
        let mut watch = SentenceWatch::default();
        let ends = round.char_indices().filter(|&(_, c)| watch.ends_with(c));
        let last_end = ends.last().map(|(at, c)| at + c.len_utf8());
        start + last_end.or(round.rfind(' ')).unwrap_or(round.len())
    }
}
