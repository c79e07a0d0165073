//! What a text says, piece by piece, before the present time gives it a meaning.

use jiff::Timestamp;
use jiff::civil::Date;
use tabane_domain::{Phrase, Zone, phrase, refuse};

use crate::cadence::{Cadence, On, Unit};
use crate::clock::{Clock, Half, PartOfDay, Style};
use crate::day::{Day, LAST, PartDate};
use crate::length::Length;

/// Any date that exists at all exists in this year.
const LEAP_YEAR: i16 = 2000;

pub type Added = Result<(), Phrase>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parts {
    pub is_japanese: bool,
    pub instant: Option<Timestamp>,
    pub delay: Option<Length>,
    pub day: Option<Day>,
    /// The week, month or year so many from this one.
    pub period: Option<(Unit, i64)>,
    pub part_date: Option<PartDate>,
    pub weekday: Option<i8>,
    /// Days named with no word for "every", as in `週末`. Without a repeat, one of them is meant.
    pub weekdays: Option<Vec<i8>>,
    pub clock: Option<Clock>,
    pub half: Option<Half>,
    pub part_of_day: Option<PartOfDay>,
    pub zone: Option<Zone>,
    /// The minute of `毎時15分`.
    pub minute: Option<i64>,
    pub cadence: Option<Cadence>,
    /// A repeat is meant, though its unit may be left to follow from the rest: "every 15th".
    pub recurs: bool,
}

/// A thing may be said twice, but not in two ways.
pub fn set<T: PartialEq>(slot: &mut Option<T>, value: T) -> Added {
    if slot.as_ref().is_some_and(|held| *held != value) {
        refuse!("when-conflict");
    }
    *slot = Some(value);
    Ok(())
}

impl Parts {
    pub fn add_clock(&mut self, hour: &str, seconds: i64) -> Added {
        let style = match (hour.starts_with('0'), self.is_japanese) {
            (true, _) => Style::Exact,
            (false, true) => Style::Japanese,
            (false, false) => Style::English,
        };
        let Ok(hour @ 0..30) = hour.parse() else { refuse!("when-no-such-time") };
        set(&mut self.clock, Clock { hour, seconds, style })
    }

    pub fn add_exact_clock(&mut self, hour: i64, seconds: i64) -> Added {
        set(&mut self.clock, Clock { hour, seconds, style: Style::Exact })
    }

    pub fn add_date(&mut self, year: Option<i16>, month: Option<i8>, day: Option<i8>) -> Added {
        let date = month.zip(day).and_then(|(month, day)| match day {
            LAST => Date::new(year.unwrap_or(LEAP_YEAR), month, 1).ok().map(Date::last_of_month),
            _ => Date::new(year.unwrap_or(LEAP_YEAR), month, day).ok(),
        });
        let (date, day) = date.zip(day).ok_or(phrase!("when-no-such-date"))?;
        match year {
            Some(_) => set(&mut self.day, Day::Date(date)),
            None => set(&mut self.part_date, PartDate { month, day }),
        }
    }

    /// `3/4`. In Japanese the month always comes first.
    pub fn add_either_date(&mut self, year: Option<i16>, a: Option<i8>, b: Option<i8>) -> Added {
        match (a, b) {
            _ if self.is_japanese => self.add_date(year, a, b),
            (Some(a @ 1..=12), Some(b @ 1..=12)) if a != b => {
                set(&mut self.day, Day::Either(year, a, b))
            }
            (Some(13..), _) => self.add_date(year, b, a),
            _ => self.add_date(year, a, b),
        }
    }

    pub fn add_day_of_month(&mut self, day: Option<i8>) -> Added {
        let Some(day @ 1..=LAST) = day else { refuse!("when-no-such-date") };
        set(&mut self.part_date, PartDate { month: None, day })
    }

    pub fn add_cadence(&mut self, cadence: Cadence) -> Added {
        self.cadence = Some(match self.cadence.take() {
            Some(held) => held.merge(cadence)?,
            None => cadence,
        });
        Ok(())
    }

    /// "Weekends" repeats, and "weekend" alone does not.
    pub fn add_weekdays(&mut self, days: Vec<i8>, repeats: bool) -> Added {
        if repeats {
            self.add_cadence(Cadence::weekly(days))
        } else {
            set(&mut self.weekdays, days)
        }
    }

    /// Beside a repeat, all the days that are named are its days.
    pub fn give_weekdays_to_cadence(&mut self) -> Added {
        match self.weekdays.take_if(|_| self.recurs || self.cadence.is_some()) {
            Some(days) => self.add_cadence(Cadence::weekly(days)),
            None => Ok(()),
        }
    }

    /// Finishes the repeat that this text holds, if it holds one.
    pub fn settle_cadence(&mut self) -> Added {
        self.give_weekdays_to_cadence()?;
        if self.recurs && self.cadence.is_none() {
            let unit = match (self.part_date, self.weekday, self.clock) {
                (Some(PartDate { month: Some(_), .. }), ..) => Unit::Years,
                (Some(_), ..) => Unit::Months,
                (None, Some(_), _) => Unit::Weeks,
                (None, None, Some(_)) if self.day.is_none() => Unit::Days,
                _ => return Ok(()),
            };
            self.cadence = Some(Cadence::new(1, unit));
        }
        // "Every 2nd Tuesday" must not pass for the 2nd of every month.
        let is_monthly = self.cadence.as_ref().is_some_and(|it| it.unit == Unit::Months);
        if is_monthly && self.weekday.is_some() && self.day.is_none() && self.period.is_none() {
            refuse!("when-conflict");
        }
        self.give_day_to_cadence();
        Ok(())
    }

    /// In "monthly on the 31st" the day belongs to the repeat, which need not wait for a 31st.
    pub fn give_day_to_cadence(&mut self) {
        let Some(cadence) = self.cadence.as_mut().filter(|it| it.on.is_none()) else { return };
        cadence.on = match (cadence.unit, self.weekday, self.part_date) {
            (Unit::Weeks, Some(day), _) => Some(On::Weekdays(vec![day])),
            (Unit::Months, _, Some(PartDate { month: None, day })) => Some(On::Day(day.min(31))),
            (Unit::Years, _, Some(PartDate { month: Some(month), day })) => {
                let last = Date::new(LEAP_YEAR, month, 1).map_or(31, Date::days_in_month);
                Some(On::Date { month, day: day.min(last) })
            }
            _ => return,
        };
        match (self.period, cadence.unit) {
            // "Monday next week" still names the start.
            (Some(_), _) => {}
            (None, Unit::Weeks) => self.weekday = None,
            (None, _) => self.part_date = None,
        }
    }

    pub fn names_day(&self) -> bool {
        self.names_date() || self.weekday.is_some() || self.weekdays.is_some()
    }

    /// Whether more is said of the day than its place in the week.
    pub fn names_date(&self) -> bool {
        self.day.is_some() || self.period.is_some() || self.part_date.is_some()
    }

    pub fn names_time(&self) -> bool {
        self.clock.is_some() || self.half.is_some() || self.part_of_day.is_some()
    }
}
