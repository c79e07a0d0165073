//! A typed time and a typed repeat, put together.

use tabane_domain::{Phrase, phrase, refuse, text};

use crate::bare::Bare;
use crate::cadence::{Cadence, Unit};
use crate::clock::Style;
use crate::length::DAY_SECONDS;
use crate::parts::{Parts, set};
use crate::plain::plain;
use crate::{TYPED_CHARS, grammar};

const NO_REPEAT: &[&str] = &[
    "",
    "none",
    "once",
    "no",
    "never",
    "null",
    "no repeat",
    "just once",
    "なし",
    "無し",
    "しない",
    "1回",
    "1度",
    "1回だけ",
    "1度だけ",
    "繰り返しなし",
];

pub struct Request {
    /// With the whole repeat, wherever it was typed.
    pub parts: Parts,
    /// The times of day that the repeat allows, if it names an hour.
    pub allowed_times: Option<Vec<i64>>,
    /// Whether a choice, which takes the place of `when`, has to say the repeat again.
    pub when_holds_repeat: bool,
    /// `when`, if it is only a number. `parts` then has its reading as an hour, if there is one.
    pub bare: Option<Bare>,
}

impl Request {
    pub fn parse(when: &str, repeat: &str) -> Result<Self, Phrase> {
        if [when, repeat].iter().any(|it| it.trim().chars().nth(TYPED_CHARS).is_some()) {
            refuse!("when-too-long", limit = TYPED_CHARS);
        }
        let plain = plain(when);
        let mut bare = Bare::parse(&plain);
        let parsed = grammar::parse(&plain, |rest| phrase!("when-unknown", text = rest));
        let mut parts = match bare {
            Some(bare) => parsed.ok().filter(|_| !bare.is_length).unwrap_or_default(),
            None => parsed?,
        };
        parts.settle_cadence()?;
        let repeat = parse_repeat(repeat)?;
        let mut when_holds_repeat = parts.cadence.is_some();
        if let Some(cadence) = &repeat.cadence {
            parts.add_cadence(cadence.clone())?;
            parts.give_weekdays_to_cadence()?;
            parts.give_day_to_cadence();
            // Beside "daily", `20` is an hour.
            bare = bare.filter(|_| cadence.unit == Unit::Minutes || parts.clock.is_none());
            when_holds_repeat |= parts.cadence != repeat.cadence;
        }
        if parts.recurs && parts.cadence.is_none() {
            refuse!("repeat-unknown", text = text::excerpt(when, 40));
        }
        if let Some(minute) = repeat.minute {
            set(&mut parts.minute, minute)?;
        }
        if let Some(zone) = repeat.zone {
            set(&mut parts.zone, zone)?;
        }

        let times = repeat.clock.map(|clock| clock.times(repeat.half, repeat.part_of_day));
        let allowed_times =
            times.transpose()?.map(|it| it.iter().map(|it| it % DAY_SECONDS).collect());
        let is_moment = parts.instant.is_some() || parts.delay.is_some_and(|it| it.seconds != 0);
        if !is_moment && parts.clock.is_none_or(|clock| clock.style != Style::Exact) {
            parts.clock = parts.clock.or(repeat.clock);
            if parts.half.is_none() && parts.part_of_day.is_none() {
                (parts.half, parts.part_of_day) = (repeat.half, repeat.part_of_day);
            }
        }
        Ok(Self { parts, allowed_times, when_holds_repeat, bare })
    }
}

fn parse_repeat(typed: &str) -> Result<Parts, Phrase> {
    let unknown = || phrase!("repeat-unknown", text = text::excerpt(typed, 40));
    let plain = plain(typed);
    if NO_REPEAT.contains(&plain.trim_end_matches(['.', '!', '。'])) {
        return Ok(Parts::default());
    }
    let mut parts = grammar::parse(&plain, |_| unknown())?;
    // Here "2 hours" and "Monday" need no "every".
    if let Some(length) = parts.delay.take() {
        parts.add_cadence(Cadence::of_length(length)?)?;
    }
    // `3日` alone could be the 3rd or three days.
    if parts.cadence.is_none()
        && plain.strip_suffix('日').is_some_and(|it| it.parse::<u8>().is_ok())
    {
        return Err(unknown());
    }
    parts.recurs |= parts.names_day();
    parts.settle_cadence()?;
    let Some(cadence) = &parts.cadence else { return Err(unknown()) };
    let names_start = cadence.unit == Unit::Minutes && parts.names_time();
    if names_start || parts.names_day() || parts.instant.is_some() {
        return Err(unknown());
    }
    Ok(parts)
}
