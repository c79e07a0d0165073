//! How often a persona may speak first. These rules are decided before any model is called.

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::{MessageId, PersonaId, named_enum, text};

/// Each time that it is ignored in a row doubles the pauses, this many times at most.
const MAX_DOUBLINGS: u32 = 4;
const BETWEEN_FOLLOW_UPS: SignedDuration = SignedDuration::from_hours(20);
const REMEMBERED_THREADS: usize = 200;

named_enum! {
    #[derive(Default)]
    InitiativeLevel { #[default] Off = "off", Low = "low", Medium = "medium", High = "high" }
}

/// A try is one turn, in which the model may still stay silent.
pub struct InitiativePace {
    pub tries_a_day: u32,
    pub pause: SignedDuration,
    /// How many messages must follow a try before the persona joins the talk.
    pub messages_between: usize,
}

impl InitiativeLevel {
    pub fn pace(self) -> InitiativePace {
        let (tries_a_day, minutes, messages_between) = match self {
            Self::Off => (0, 0, usize::MAX),
            Self::Low => (1, 360, 100),
            Self::Medium => (3, 60, 80),
            Self::High => (10, 15, 20),
        };
        InitiativePace { tries_a_day, pause: SignedDuration::from_mins(minutes), messages_between }
    }
}

/// What a manager has set for a channel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Initiative {
    pub level: InitiativeLevel,
    /// `None`: any that is present.
    pub persona: Option<PersonaId>,
    /// Empty: those that the persona's own description names.
    #[serde(default)]
    pub interests: Vec<String>,
}

/// From one full hour up to another, perhaps over midnight. The same hour twice is the whole day.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WakingHours {
    pub from: i8,
    pub to: i8,
}

impl Default for WakingHours {
    fn default() -> Self {
        Self { from: 9, to: 22 }
    }
}

impl WakingHours {
    /// Reads `9-22`, `9:00 to 22:00` or `9時〜22時`.
    pub fn parse(typed: &str) -> Option<Self> {
        let typed = text::key(typed).replace("to", "-").replace("から", "-").replace("まで", "");
        let (from, to) = typed.split_once(['-', '–', '~', '〜', 'ー'])?;
        let hour = |typed: &str| {
            let hour: i8 =
                typed.trim().trim_end_matches('時').trim_end_matches(":00").parse().ok()?;
            (0..=24).contains(&hour).then_some(hour)
        };
        Some(Self { from: hour(from)?, to: hour(to)? })
    }

    pub fn include(self, time: &ZonedDateTime) -> bool {
        let length = (self.to - self.from).rem_euclid(24);
        length == 0 || (time.hour() - self.from).rem_euclid(24) < length
    }
}

/// What has come of speaking first in a channel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InitiativeRecord {
    /// The tries of the last day, and always the latest.
    pub tries: Vec<Timestamp>,
    /// The channel's newest message at the latest try.
    pub tried_after: MessageId,
    pub followed_up_at: Option<Timestamp>,
    /// The open threads that have had their try, each by its newest source: a note's own id changes
    /// when its batch is noted again.
    pub raised: Vec<MessageId>,
    /// The latest post that nobody had asked for.
    #[serde(skip)]
    pub spoke_at: MessageId,
    /// How many of those in a row have had no answer.
    #[serde(skip)]
    pub ignored: u32,
}

impl InitiativeRecord {
    fn has_waited(&self, since: Option<Timestamp>, pause: SignedDuration, now: Timestamp) -> bool {
        since.is_none_or(|it| {
            now.duration_since(it) >= pause * (1 << self.ignored.min(MAX_DOUBLINGS))
        })
    }

    pub fn may_try(&self, level: InitiativeLevel, now: Timestamp) -> bool {
        let pace = level.pace();
        self.tries.iter().filter(|&&it| is_of_last_day(it, now)).count() < pace.tries_a_day as usize
            && self.has_waited(self.tries.last().copied(), pace.pause, now)
    }

    pub fn may_follow_up(&self, level: InitiativeLevel, now: Timestamp) -> bool {
        self.may_try(level, now) && self.has_waited(self.followed_up_at, BETWEEN_FOLLOW_UPS, now)
    }

    pub fn note_try(&mut self, now: Timestamp, newest: MessageId, thread: Option<MessageId>) {
        self.tries.retain(|&it| is_of_last_day(it, now));
        self.tries.push(now);
        self.tried_after = newest;
        self.followed_up_at = thread.map(|_| now).or(self.followed_up_at);
        self.raised.extend(thread);
        self.raised.drain(..self.raised.len().saturating_sub(REMEMBERED_THREADS));
    }
}

fn is_of_last_day(time: Timestamp, now: Timestamp) -> bool {
    now.duration_since(time) < SignedDuration::from_hours(24)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waking_hours_are_read_as_people_type_them_and_may_pass_midnight() {
        for (typed, awake) in [
            ("9-22", [false, true, true, false]),
            (" ９時〜２２時 ", [false, true, true, false]),
            ("18:00 to 2:00", [true, false, true, true]),
            ("0-24", [true; 4]),
        ] {
            let hours = WakingHours::parse(typed).unwrap();
            let at = |hour| {
                jiff::civil::date(2027, 1, 5)
                    .at(hour, 30, 0, 0)
                    .to_zoned_datetime(jiff::tz::TimeZone::UTC)
                    .unwrap()
            };
            assert_eq!([1, 9, 21, 22].map(|hour| hours.include(&at(hour))), awake, "{typed}");
        }
        for typed in ["", "9", "9-25", "9:30-22", "9am-10pm", "-3-4"] {
            assert_eq!(WakingHours::parse(typed), None, "{typed}");
        }
    }

    #[test]
    fn tries_keep_to_the_daily_limit_and_thin_out_when_ignored() {
        let tries_in_two_days = |ignored| {
            let mut record = InitiativeRecord { ignored, ..InitiativeRecord::default() };
            let mut hours = Vec::new();
            for hour in 0..48 {
                let now = Timestamp::UNIX_EPOCH + SignedDuration::from_hours(hour);
                if record.may_try(InitiativeLevel::Medium, now) {
                    record.note_try(now, MessageId(0), None);
                    hours.push(hour);
                }
            }
            hours
        };
        assert_eq!(tries_in_two_days(0), [0, 1, 2, 24, 25, 26]);
        assert_eq!(tries_in_two_days(2), [0, 4, 8, 24, 28, 32]);
        assert_eq!(tries_in_two_days(99), [0, 16, 32]);
    }
}
