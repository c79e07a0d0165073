//! Which of Discord's shards one process runs.

use std::ops::RangeInclusive;

use tabane_domain::{Phrase, ServerId, phrase, text};

const MAX_SHARDS: u32 = 65_536;

/// The shard through which Discord tells of a server.
pub fn of_server(server: ServerId, total: u32) -> u32 {
    (server.0 >> 22).rem_euclid(total.max(1).into()) as u32
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shards {
    first: u32,
    last: u32,
    total: u32,
}

impl Shards {
    /// Reads `0-3/8`, or `2/8` for a single shard.
    pub fn parse(typed: &str) -> Result<Self, Phrase> {
        let read = || {
            let folded = text::fold(typed).replace(['–', '−', 'ー', '〜', '~'], "-");
            let (range, total) = folded.split_once('/')?;
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let number = |digits: &str| digits.trim().parse().ok();
            Some(Self { first: number(first)?, last: number(last)?, total: number(total)? })
        };
        read()
            .filter(|it| it.first <= it.last && it.last < it.total && it.total <= MAX_SHARDS)
            .ok_or_else(|| phrase!("discord-bad-shards", typed = text::excerpt(typed, 40)))
    }

    pub fn all(total: u32) -> Self {
        let total = total.clamp(1, MAX_SHARDS);
        Self { first: 0, last: total - 1, total }
    }

    pub fn numbers(self) -> RangeInclusive<u32> {
        self.first..=self.last
    }

    pub fn total(self) -> u32 {
        self.total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_read_as_people_type_it() {
        for typed in ["0-3/8", " 0 - 3 / 8\r\n", "０－３／８", "0〜3/8", "\u{feff}0–3/8"] {
            assert_eq!(Shards::parse(typed), Ok(Shards { first: 0, last: 3, total: 8 }), "{typed}");
        }
        assert_eq!(Shards::parse("2/8").unwrap().numbers(), 2..=2);
    }

    #[test]
    fn a_range_outside_its_total_is_refused() {
        for typed in ["", "8", "0-8/8", "3-1/8", "0/0", "-1/2", "a-b/c", "0/99999999999", "0/1/2"] {
            assert_eq!(Shards::parse(typed).unwrap_err().key(), "discord-bad-shards", "{typed}");
        }
    }
}
