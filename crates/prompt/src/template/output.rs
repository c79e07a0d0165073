//! Collects rendered text, leaving out the lines that held nothing but tags.

#[derive(Default)]
pub(super) struct Output {
    text: String,
    line_start: usize,
    line_has_words: bool,
    line_has_tag: bool,
    is_trimming: bool,
}

impl Output {
    pub(super) fn push(&mut self, mut text: &str) {
        if self.is_trimming {
            text = text.trim_start_matches(['\r', '\n']);
            self.is_trimming = text.is_empty();
        }
        for piece in text.split_inclusive('\n') {
            self.text.push_str(piece);
            self.line_has_words |= !piece.trim_start().is_empty();
            if piece.ends_with('\n') {
                self.end_line();
            }
        }
    }

    /// Notes a tag that gave no text.
    pub(super) fn mark(&mut self) {
        self.line_has_tag = true;
    }

    /// Removes the line breaks on both sides of this point.
    pub(super) fn trim(&mut self) {
        self.text.truncate(self.text.trim_end_matches(['\r', '\n']).len());
        self.line_start = self.text.len();
        self.line_has_words = !self.text.is_empty();
        self.is_trimming = true;
    }

    pub(super) fn finish(mut self) -> String {
        if self.is_emptied() {
            self.text.truncate(self.text[..self.line_start].trim_end_matches(['\r', '\n']).len());
        }
        self.text
    }

    fn is_emptied(&self) -> bool {
        self.line_has_tag && !self.line_has_words
    }

    fn end_line(&mut self) {
        let is_emptied = self.is_emptied();
        if is_emptied {
            self.text.truncate(self.line_start);
        }
        // When a whole paragraph goes, the gap after it goes too.
        self.line_has_tag = is_emptied && (self.text.is_empty() || self.text.ends_with("\n\n"));
        self.line_has_words = false;
        self.line_start = self.text.len();
    }
}
