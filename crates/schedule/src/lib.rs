//! When a reminder is due, read from what people type in English or Japanese.
//!
//! A text is made plain (`plain`), and cut into `Parts` by the patterns in `grammar`. A time and
//! its repeat make a `Request`. Each day and clock time that it could mean gives a `Reading`: one
//! is the answer, and several are a question.

mod bare;
mod cadence;
mod clock;
mod day;
mod grammar;
mod length;
mod note;
mod parts;
mod plain;
mod reading;
mod reminder;
mod repeat;
mod request;
mod words;
mod zone;

use jiff::Timestamp;
use tabane_domain::{Phrase, Zone};

pub use note::last_date_in;
pub use reminder::Reminder;
pub use repeat::Repeat;

pub const MIN_REPEAT_MINUTES: i64 = 30;
pub const MAX_YEARS_AHEAD: i16 = 5;
/// The most that a time or a repeat may have.
pub const TYPED_CHARS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    pub first: Timestamp,
    pub repeat: Option<Repeat>,
    /// Whether a wrong zone would make this wrong. It would not for "in 20 minutes".
    pub depends_on_zone: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unclear {
    /// The cause, and what to do next.
    pub phrase: Phrase,
    /// Up to four readings of a doubtful time. Each fits on a button, and [`read`] takes it as
    /// `when` with the same `repeat`.
    pub choices: Vec<String>,
}

impl From<Phrase> for Unclear {
    fn from(phrase: Phrase) -> Self {
        Self { phrase, choices: Vec::new() }
    }
}

/// Reads a time, and a repeat that stands in it or beside it. Nothing doubtful is guessed.
pub fn read(
    when: &str,
    repeat: Option<&str>,
    now: Timestamp,
    zone: &Zone,
) -> Result<Timing, Unclear> {
    let request = request::Request::parse(when, repeat.unwrap_or_default())?;
    reading::Reader::new(&request, now, zone).decide()
}
