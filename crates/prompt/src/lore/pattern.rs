//! Keys written `/pattern/flags`, in JavaScript's dialect, run by an engine that never backtracks.

use regex::{Regex, RegexBuilder};
use tabane_domain::{Phrase, as_pattern, phrase, refuse, text};

const MAX_PATTERN_CHARS: usize = 1_000;
/// The compiled sizes at which a pattern is tried, and charged to its book.
const SIZES: [usize; 3] = [4 << 10, 32 << 10, 256 << 10];
const BOOK_BYTES: usize = 32 << 20;

/// Compiles the patterns of one book, within a bound on their memory and so on their time.
#[derive(Debug, Default)]
pub struct Patterns {
    spent_bytes: usize,
}

impl Patterns {
    /// Refuses a key that is written as a pattern but could never match.
    pub fn check(&mut self, key: &str) -> Result<(), Phrase> {
        as_pattern(key).map_or(Ok(()), |(source, flags)| self.compile(source, flags).map(drop))
    }

    pub(super) fn compile(&mut self, source: &str, flags: &str) -> Result<Regex, Phrase> {
        let pattern = text::excerpt(&format!("/{source}/{flags}"), 60);
        if source.chars().count() <= MAX_PATTERN_CHARS {
            let mut builder = RegexBuilder::new(&translate(source));
            builder.case_insensitive(flags.contains('i')).multi_line(flags.contains('m'));
            builder.dot_matches_new_line(flags.contains('s')).dfa_size_limit(64 << 10);
            for size in SIZES {
                if self.spent_bytes + size > BOOK_BYTES {
                    refuse!("lore-patterns-full", pattern = pattern);
                }
                self.spent_bytes += size;
                match builder.size_limit(size).build() {
                    Ok(regex) => return Ok(regex),
                    Err(regex::Error::CompiledTooBig(_)) => {}
                    Err(_) => refuse!("lore-pattern-invalid", pattern = pattern),
                }
            }
        }
        Err(phrase!("lore-pattern-too-large", pattern = pattern))
    }
}

/// Rewrites what JavaScript reads differently: its `\w`, `\d` and `\b` know only ASCII, and it
/// takes stray braces, brackets and escapes literally.
fn translate(source: &str) -> String {
    let source = source.replace("[^]", r"[\s\S]");
    let mut out = String::new();
    let mut is_in_class = false;
    let mut characters = source.chars();
    while let Some(c) = characters.next() {
        match c {
            '\\' => match characters.next() {
                Some('w') => out.push_str("[0-9A-Za-z_]"),
                Some('W') => out.push_str("[^0-9A-Za-z_]"),
                Some('d') => out.push_str("[0-9]"),
                Some('D') => out.push_str("[^0-9]"),
                Some(edge @ ('b' | 'B')) if !is_in_class => {
                    out.push_str(&format!(r"(?-u:\{edge})"))
                }
                Some(letter @ ('p' | 'P' | 'u')) if characters.as_str().starts_with('{') => {
                    out.extend(['\\', letter]);
                    out.extend(characters.by_ref().take_while(|&c| c != '}').chain(['}']));
                }
                Some(plain) if !plain.is_ascii() || "<>".contains(plain) => out.push(plain),
                other => out.extend(['\\'].into_iter().chain(other)),
            },
            '[' | '&' | '~' if is_in_class => out.extend(['\\', c]),
            '{' if !characters.as_str().starts_with(|c: char| c.is_ascii_digit()) => {
                out.push_str(r"\{");
            }
            _ => {
                is_in_class = c == '[' || (is_in_class && c != ']');
                out.push(c);
            }
        }
    }
    out
}
