//! Follows a text, to tell where it is code.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CodeWatch {
    pub is_in_block: bool,
    /// Inline code, which ends with its line at the latest.
    is_in_span: bool,
    backticks: usize,
}

impl CodeWatch {
    pub fn pass(&mut self, c: char) {
        if matches!(self.backticks, 1 | 2) && c != '`' && !self.is_in_block {
            // The backtick of a kaomoji, as in (´ω`), opens nothing.
            self.is_in_span = !self.is_in_span && !c.is_whitespace() && !matches!(c, ')' | '）');
        }
        self.backticks = if c == '`' { self.backticks + 1 } else { 0 };
        self.is_in_block ^= self.backticks == 3;
        self.is_in_span &= c != '\n' && self.backticks != 3;
    }

    /// Whether the next character is code.
    pub fn is_in_code(self) -> bool {
        self.is_in_block || self.is_in_span != matches!(self.backticks, 1 | 2)
    }
}
