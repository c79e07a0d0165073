//! The dates that the words for a day can mean. Weeks start on Monday.

use jiff::Span;
use jiff::civil::Date;
use tabane_domain::{Phrase, phrase, refuse};

use crate::cadence::Unit;
use crate::parts::Parts;

/// The day of the month that stands for its last, however many it has.
pub const LAST: i8 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Day {
    /// So many days from today.
    Ahead(i64),
    Date(Date),
    /// `3/4`, of which either number may be the month.
    Either(Option<i16>, i8, i8),
    /// "Next Friday", which some say of this week's and some of next week's.
    Next(i8),
    /// The first such weekday after today.
    Coming(i8),
    /// So many weeks after the coming such weekday: "a week from Friday".
    WeeksFrom(i64, i8),
    /// The latest such weekday before today.
    Last(i8),
    /// That of the week so many from this one.
    Weekend(i64),
}

/// A date without its year, and perhaps without its month.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PartDate {
    pub month: Option<i8>,
    pub day: i8,
}

impl PartDate {
    fn in_month_of(self, date: Date) -> Option<Date> {
        let first = Date::new(date.year(), self.month.unwrap_or(date.month()), 1).ok()?;
        if self.day == LAST {
            Some(first.last_of_month())
        } else {
            first.with().day(self.day).build().ok()
        }
    }

    /// Eight years can pass between two leap days.
    pub fn on_or_after(self, from: Date) -> Option<Date> {
        let unit = if self.month.is_some() { Unit::Years } else { Unit::Months };
        let mut dates = (0..=8).filter_map(|ahead| self.in_month_of(unit.start(from, ahead)?));
        dates.find(|date| *date >= from)
    }
}

impl Day {
    fn dates(self, today: Date) -> Option<Vec<Date>> {
        Some(match self {
            Self::Ahead(days) => vec![add_days(today, days)?],
            Self::Date(date) => vec![date],
            Self::Either(year, a, b) => {
                let date = |month, day| match year {
                    Some(year) => Date::new(year, month, day).ok(),
                    None => PartDate { month: Some(month), day }.on_or_after(today),
                };
                vec![date(a, b)?, date(b, a)?]
            }
            Self::Next(day) if day > weekday(today) => {
                vec![in_week(today, 0, day)?, in_week(today, 1, day)?]
            }
            Self::Next(day) | Self::Coming(day) => {
                vec![in_week(today, (day <= weekday(today)).into(), day)?]
            }
            // Said on a Friday, that Friday may be today or the next.
            Self::WeeksFrom(weeks, day) if day == weekday(today) => {
                vec![in_week(today, weeks, day)?, in_week(today, weeks + 1, day)?]
            }
            Self::WeeksFrom(weeks, day) => {
                vec![in_week(today, weeks + i64::from(day < weekday(today)), day)?]
            }
            Self::Last(day) => vec![in_week(today, -i64::from(day >= weekday(today)), day)?],
            Self::Weekend(week) => vec![in_week(today, week, 6)?, in_week(today, week, 7)?],
        })
    }
}

/// The dates that `parts` can mean. There are none if it names no day, or only a weekday: then
/// the hour decides.
pub fn dates(parts: &Parts, today: Date) -> Result<Vec<Date>, Phrase> {
    let one = |date: Option<Date>| date.map(|date| vec![date]);
    let week_from = |first: Date| (0..7).map(|ahead| add_days(first, ahead)).collect();
    let has_weekdays = parts.weekdays.is_some();
    let dates = match (parts.delay, parts.day, parts.period, parts.part_date, parts.weekday) {
        (None, None, None, None, _) if has_weekdays => week_from(today),
        (None, None, Some((Unit::Weeks, week)), ..) if has_weekdays => {
            Unit::Weeks.start(today, week).and_then(week_from)
        }
        (None, None, None, None, _) => return Ok(Vec::new()),
        (Some(delay), None, None, ..) => {
            let date = delay.span().and_then(|span| today.checked_add(span).ok());
            Some(vec![date.ok_or_else(too_far)?])
        }
        (None, Some(day), None, ..) => day.dates(today),
        (None, None, None, Some(date), _) => one(date.on_or_after(today)),
        (None, None, Some((Unit::Weeks, week)), _, Some(day)) => one(in_week(today, week, day)),
        (None, None, Some((unit, ahead)), Some(date), _)
            if unit == if date.month.is_some() { Unit::Years } else { Unit::Months } =>
        {
            one(unit.start(today, ahead).and_then(|start| date.in_month_of(start)))
        }
        (None, None, Some((Unit::Months, _)), None, _) => refuse!("when-no-day-of-month"),
        (None, None, Some((Unit::Years, _)), None, _) => refuse!("when-no-day-of-year"),
        (None, None, Some(_), None, _) => refuse!("when-no-day"),
        _ => refuse!("when-conflict"),
    };
    let mut dates = dates.ok_or(phrase!("when-no-such-date"))?;
    // A day may be named twice, as in "Monday 9 March", and then both names must be true.
    dates.retain(|&date| {
        parts.weekday.is_none_or(|day| day == weekday(date))
            && parts.weekdays.as_ref().is_none_or(|days| days.contains(&weekday(date)))
            && parts.part_date.is_none_or(|part| part.in_month_of(date) == Some(date))
    });
    if dates.is_empty() {
        refuse!("when-conflict");
    }
    dates.sort_unstable();
    Ok(dates)
}

pub fn too_far() -> Phrase {
    phrase!("when-too-far", years = i64::from(crate::MAX_YEARS_AHEAD))
}

pub fn weekday(date: Date) -> i8 {
    date.weekday().to_monday_one_offset()
}

pub fn add_days(date: Date, days: i64) -> Option<Date> {
    date.checked_add(Span::new().try_days(days).ok()?).ok()
}

fn in_week(today: Date, week: i64, day: i8) -> Option<Date> {
    add_days(Unit::Weeks.start(today, week)?, i64::from(day) - 1)
}
