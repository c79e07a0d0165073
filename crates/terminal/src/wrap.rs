//! Breaks lines between words, where a terminal would break them inside one.

use tabane_domain::text;

#[derive(Default)]
pub struct Wrapper {
    /// `None` for a pipe, whose lines stay whole.
    pub width: Option<usize>,
    pub column: usize,
}

impl Wrapper {
    /// Continues from the text before. Japanese, and a link longer than a line, are left to the
    /// terminal, which keeps a link clickable.
    pub fn wrap(&mut self, text: &str) -> String {
        let Some(width) = self.width.filter(|&width| width > 0) else { return text.to_owned() };
        let mut wrapped = String::with_capacity(text.len());
        for piece in text.split_inclusive([' ', '\n']) {
            let word = columns(piece.trim_end());
            let can_move = (1..width).contains(&word) && !piece.contains(text::is_unspaced);
            if can_move && self.column + word >= width {
                wrapped.push('\n');
                self.column = 0;
            }
            wrapped.push_str(piece);
            self.column =
                if piece.ends_with('\n') { 0 } else { (self.column + columns(piece)) % width };
        }
        wrapped
    }
}

/// A text's rough width in columns. A miscount only moves a break.
fn columns(text: &str) -> usize {
    text.chars().map(|c| if c >= '\u{2e80}' { 2 } else { 1 }).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_however_the_text_arrives() {
        let mut wrapper = Wrapper { width: Some(12), column: 0 };
        let pieces = ["Mia: one", " two three four\nfive ", "https://example.com/long"];
        let wrapped = pieces.map(|piece| wrapper.wrap(piece)).concat();
        assert_eq!(wrapped, "Mia: one \ntwo three \nfour\nfive https://example.com/long");
    }
}
