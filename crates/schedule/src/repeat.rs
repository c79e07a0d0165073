//! A repeat as it is stored: when it is next due, and how it is said.

use croner::Cron;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tabane_domain::{Phrase, Zone, phrase};

use crate::cadence::{Cadence, On, Unit};
use crate::day::add_days;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    #[serde(flatten)]
    cadence: Cadence,
    /// UTC for a repeat in minutes, which no change of the clocks may move.
    zone: Zone,
    /// The first time, on the clocks of `zone`. Its time of day is that of all the others.
    anchor: DateTime,
}

impl Repeat {
    pub(crate) fn by_interval(cadence: Cadence, first: Timestamp) -> Self {
        Self { cadence, zone: Zone::default(), anchor: TimeZone::UTC.to_datetime(first) }
    }

    /// Anchored at the first day that fits, from `start` on.
    pub(crate) fn by_calendar(mut cadence: Cadence, zone: &Zone, start: DateTime) -> Option<Self> {
        cadence.on = cadence.on.or_else(|| cadence.unit.day_of(start.date()));
        let anchor = fitting_day(cadence.on.as_ref(), start.date())?.to_datetime(start.time());
        Some(Self { cadence, zone: zone.clone(), anchor })
    }

    pub(crate) fn anchor(&self) -> DateTime {
        self.anchor
    }

    /// The first time strictly after `after`, unless the calendar ends before it.
    pub fn next_after(&self, after: Timestamp) -> Option<Timestamp> {
        let zone = self.zone.time_zone();
        if self.cadence.unit == Unit::Minutes {
            let anchor = zone.to_timestamp(self.anchor).ok()?;
            if after < anchor {
                return Some(anchor);
            }
            let step = self.cadence.every.checked_mul(60).filter(|step| *step > 0)?;
            let steps = after.duration_since(anchor).as_secs() / step + 1;
            return anchor.checked_add(SignedDuration::from_secs(steps.checked_mul(step)?)).ok();
        }
        // A gap at midnight can push yesterday's time into today.
        let today = zone.to_datetime(after).date();
        let from = add_days(today, -1).unwrap_or(today).max(self.anchor.date());
        let days =
            std::iter::successors(self.due_day(from), |day| self.due_day(add_days(*day, 1)?));
        let mut times = days.map_while(|day| once(&zone, day.to_datetime(self.anchor.time())));
        times.find(|time| *time > after)
    }

    /// The first fitting day from `from` on, in a week, month or year that is not left out.
    fn due_day(&self, from: Date) -> Option<Date> {
        let Cadence { every, unit, ref on } = self.cadence;
        let day = fitting_day(on.as_ref(), from)?;
        match unit.between(self.anchor.date(), day).checked_rem(every).filter(|_| every > 0)? {
            0 => Some(day),
            past => fitting_day(on.as_ref(), unit.start(day, every - past)?),
        }
    }

    /// Without the time of day: "every weekday", "毎月15日".
    pub fn phrase(&self) -> Phrase {
        let count = self.cadence.every;
        match &self.cadence.on {
            None if self.cadence.unit != Unit::Minutes => phrase!("repeat-days", count = count),
            None if count % 60 == 0 => phrase!("repeat-hours", count = count / 60),
            None => phrase!("repeat-minutes", count = count),
            Some(On::Weekdays(days)) => match (count, &days[..]) {
                (1, [1, 2, 3, 4, 5]) => phrase!("repeat-weekdays"),
                (1, [6, 7]) => phrase!("repeat-weekends"),
                _ => phrase!("repeat-weeks", count = count, days = list(days)),
            },
            Some(On::Day(day)) => {
                let day = phrase!("repeat-day", day = i64::from(*day));
                phrase!("repeat-months", count = count, day = day)
            }
            Some(On::Date { month, day }) => {
                let date = phrase!("repeat-date", month = i64::from(*month), day = i64::from(*day));
                phrase!("repeat-years", count = count, date = date)
            }
        }
    }
}

fn list(weekdays: &[i8]) -> Phrase {
    let first = phrase!("repeat-weekday", day = weekdays.first().map_or(7, |day| i64::from(*day)));
    match weekdays {
        [] | [_] => first,
        [_, last] => phrase!("repeat-pair", first = first, rest = list(&[*last])),
        [_, rest @ ..] => phrase!("repeat-list", first = first, rest = list(rest)),
    }
}

/// Croner is asked for dates only: given a zone, it drops a time that a gap pushes past midnight.
fn fitting_day(on: Option<&On>, from: Date) -> Option<Date> {
    let days = match on {
        None => return Some(from),
        // Cron would leave out the months that lack the day.
        Some(&On::Day(day @ 29..)) => {
            let month = Unit::Months.start(from, (from.day() > day).into())?;
            return month.with().day(day.min(month.days_in_month())).build().ok();
        }
        Some(On::Day(day)) => format!("{day} * *"),
        Some(On::Date { month: 2, day: 29 }) => "L 2 *".to_owned(),
        Some(On::Date { month, day }) => format!("{day} {month} *"),
        Some(On::Weekdays(days)) => {
            format!("* * {}", days.iter().map(i8::to_string).collect::<Vec<_>>().join(","))
        }
    };
    let cron: Cron = format!("0 0 {days}").parse().ok()?;
    Some(cron.find_next_occurrence(&from.to_datetime(Time::midnight()), true).ok()?.date())
}

/// The end of the gap for a time that the clocks skip, and the first of one that they repeat.
pub fn once(zone: &TimeZone, time: DateTime) -> Option<Timestamp> {
    let ambiguous = zone.to_ambiguous_timestamp(time);
    let is_skipped = matches!(ambiguous.offset(), AmbiguousOffset::Gap { .. });
    let earlier = ambiguous.earlier().ok()?;
    if is_skipped { Some(zone.following(earlier).next()?.timestamp()) } else { Some(earlier) }
}
