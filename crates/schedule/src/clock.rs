//! The times of day that an hour can mean, as seconds from the start of the named day.

use tabane_domain::{Phrase, refuse};

use crate::length::DAY_SECONDS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// From 24 on, the small hours of the next day, as in `25時`.
    pub hour: i64,
    /// Negative for "quarter to".
    pub seconds: i64,
    pub style: Style,
}

/// Decides which hours are doubtful.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    English,
    Japanese,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Half {
    Am,
    Pm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartOfDay {
    Morning,
    /// `昼`, which alone is lunchtime, though `昼の3時` is said too.
    Midday,
    Afternoon,
    Evening,
    Night,
}

impl Clock {
    /// One time, or two if nothing says which half of the day is meant.
    pub fn times(self, half: Option<Half>, part: Option<PartOfDay>) -> Result<Vec<i64>, Phrase> {
        let hour = match (half, self.hour) {
            (None, hour) | (Some(Half::Pm), hour @ 13..=23) => hour,
            (Some(Half::Am), hour @ 0..=12) => hour % 12,
            (Some(Half::Pm), hour @ 0..=12) => hour % 12 + 12,
            _ => refuse!("when-no-such-time"),
        };
        let hours = match (part, self.style, hour) {
            (Some(part), ..) => {
                let step = if half.is_some() || hour > 12 { 24 } else { 12 };
                let mut hours = (hour % step..30).step_by(step as usize);
                let Some(hour) = hours.find(|it| part.holds(*it)) else { refuse!("when-conflict") };
                vec![hour]
            }
            (None, Style::English, 1..=11) | (None, Style::Japanese, 1..=6) if half.is_none() => {
                vec![hour, hour + 12]
            }
            _ => vec![hour],
        };
        let times = hours.into_iter().map(|hour| hour * 3600 + self.seconds);
        Ok(times.map(|time| if time < 0 { time + DAY_SECONDS } else { time }).collect())
    }
}

impl PartOfDay {
    pub fn named(word: &str) -> Self {
        let has = |words: &[&str]| words.iter().any(|it| word.contains(it));
        if has(&["morning", "朝", "未明", "明け方"]) {
            Self::Morning
        } else if has(&["昼"]) {
            Self::Midday
        } else if has(&["afternoon"]) {
            Self::Afternoon
        } else if has(&["evening", "夕"]) {
            Self::Evening
        } else {
            Self::Night
        }
    }

    /// A night runs on past midnight: "tonight at 1" is on tomorrow's date.
    fn holds(self, hour: i64) -> bool {
        let hours = match self {
            Self::Morning => 0..12,
            Self::Midday | Self::Afternoon => 10..20,
            Self::Evening => 15..25,
            Self::Night => 17..29,
        };
        hours.contains(&hour)
    }
}

/// The times to offer when none was given.
pub fn usual_times(half: Option<Half>, part: Option<PartOfDay>) -> Vec<i64> {
    let hours: &[i64] = match (part, half) {
        (Some(PartOfDay::Morning), _) | (None, Some(Half::Am)) => &[7, 8, 9, 10],
        (Some(PartOfDay::Midday), _) => &[12, 13],
        (Some(PartOfDay::Afternoon), _) | (None, Some(Half::Pm)) => &[12, 13, 15, 17],
        (Some(PartOfDay::Evening), _) => &[17, 18, 19, 20],
        (Some(PartOfDay::Night), _) => &[20, 21, 22, 23],
        (None, None) => &[9, 12, 18, 21],
    };
    hours.iter().map(|hour| hour * 3600).collect()
}
