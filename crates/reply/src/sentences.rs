//! Where a sentence ends, told one character at a time.

#[derive(Clone, Copy, Default)]
pub(crate) struct SentenceWatch {
    is_after_stop: bool,
}

impl SentenceWatch {
    /// Whether `c` is the last character of a sentence. A full stop needs a space after it, as
    /// that of "3.5" lacks.
    pub fn ends_with(&mut self, c: char) -> bool {
        let is_end =
            matches!(c, '\n' | '。' | '！' | '？') || self.is_after_stop && c.is_whitespace();
        let is_closer = self.is_after_stop && matches!(c, '*' | '_' | '"' | '”' | ')');
        self.is_after_stop = matches!(c, '.' | '!' | '?' | '…') || is_closer;
        is_end
    }
}

pub(crate) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut watch = SentenceWatch::default();
    text.split_inclusive(move |c| watch.ends_with(c))
}
