//! A number without a unit, which may be a length of time or an hour: `20`, "in 20".

use crate::plain::is_japanese;

#[derive(Clone, Copy)]
pub struct Bare {
    count: i64,
    /// A word such as "in" rules the clock out.
    pub is_length: bool,
    is_japanese: bool,
}

impl Bare {
    /// `09` and `1530` are none, since only a clock is written so.
    pub fn parse(plain: &str) -> Option<Self> {
        let all = plain.trim_end_matches(['.', '!', '。']);
        let before = ["in ", "after ", "あと"].iter().find_map(|it| all.strip_prefix(it));
        let digits = before.or(all.strip_suffix('後')).unwrap_or(all);
        if digits.len() > 3 || !digits.starts_with(|c| matches!(c, '1'..='9')) {
            return None;
        }
        let count = digits.parse().ok()?;
        Some(Self { count, is_length: digits != all, is_japanese: is_japanese(all) })
    }

    /// Each length that may be meant, in seconds and in words that the grammar reads back.
    pub fn lengths(self) -> Vec<(i64, String)> {
        let count = self.count;
        let length = |seconds: i64, english: &str, japanese: &str| {
            let words = match (self.is_japanese, count) {
                (true, _) => format!("{count}{japanese}後"),
                (false, 1) => format!("in 1 {english}"),
                (false, _) => format!("in {count} {english}s"),
            };
            (count * seconds, words)
        };
        let mut lengths = vec![length(60, "minute", "分")];
        if self.is_length && count <= 12 {
            lengths.push(length(3600, "hour", "時間"));
        }
        lengths
    }
}
