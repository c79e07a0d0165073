//! How often something repeats and on which days, apart from its start and its hour.

use jiff::Span;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use tabane_domain::{Phrase, phrase, refuse};

use crate::day::{add_days, weekday};
use crate::length::{DAY_SECONDS, Length};
use crate::words::{ENGLISH_DAYS, JAPANESE_DAYS, MONTHS};
use crate::{MAX_YEARS_AHEAD, MIN_REPEAT_MINUTES};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cadence {
    pub every: i64,
    pub unit: Unit,
    /// Minutes and days need none. For the others, the first date supplies it if nobody did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<On>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// Time that passes, whatever the clocks say.
    Minutes,
    Days,
    Weeks,
    Months,
    Years,
}

/// A day that a month lacks is its last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum On {
    /// Monday is 1.
    Weekdays(Vec<i8>),
    Day(i8),
    Date {
        month: i8,
        day: i8,
    },
}

impl Unit {
    /// The first day of the week, month or year that is `ahead` of the one with `date` in it.
    pub fn start(self, date: Date, ahead: i64) -> Option<Date> {
        let (start, span) = match self {
            Self::Minutes | Self::Days => (date, Span::new().try_days(ahead)),
            Self::Weeks => {
                (add_days(date, 1 - i64::from(weekday(date)))?, Span::new().try_weeks(ahead))
            }
            Self::Months => (date.first_of_month(), Span::new().try_months(ahead)),
            Self::Years => (date.first_of_year(), Span::new().try_years(ahead)),
        };
        start.checked_add(span.ok()?).ok()
    }

    /// How many starts of this unit come after `from`, up to and with `to`.
    pub fn between(self, from: Date, to: Date) -> i64 {
        let days = from.duration_until(to).as_secs() / DAY_SECONDS;
        let years = i64::from(to.year()) - i64::from(from.year());
        match self {
            Self::Minutes | Self::Days => days,
            Self::Weeks => (days + i64::from(weekday(from) - weekday(to))) / 7,
            Self::Months => years * 12 + i64::from(to.month() - from.month()),
            Self::Years => years,
        }
    }

    pub fn day_of(self, date: Date) -> Option<On> {
        match self {
            Self::Minutes | Self::Days => None,
            Self::Weeks => Some(On::Weekdays(vec![weekday(date)])),
            Self::Months => Some(On::Day(date.day())),
            Self::Years => Some(On::Date { month: date.month(), day: date.day() }),
        }
    }
}

impl Cadence {
    pub fn new(every: i64, unit: Unit) -> Self {
        Self { every, unit, on: None }
    }

    pub fn weekly(days: Vec<i8>) -> Self {
        Self { every: 1, unit: Unit::Weeks, on: Some(On::Weekdays(days)) }
    }

    pub fn of_length(length: Length) -> Result<Self, Phrase> {
        let Length { months, days, seconds } = length;
        let rough_days = months.saturating_mul(61) / 2;
        let rough_days = rough_days.saturating_add(days).saturating_add(seconds / DAY_SECONDS);
        if rough_days > i64::from(MAX_YEARS_AHEAD) * 366 {
            refuse!("repeat-too-rare", years = i64::from(MAX_YEARS_AHEAD));
        }
        Ok(match (months, days, seconds) {
            (0, 0, _) if seconds < MIN_REPEAT_MINUTES * 60 => {
                refuse!("repeat-too-often", minutes = MIN_REPEAT_MINUTES)
            }
            (_, 0, 0) if months % 12 == 0 => Self::new(months / 12, Unit::Years),
            (_, 0, 0) => Self::new(months, Unit::Months),
            (0, _, 0) if days % 7 == 0 => Self::new(days / 7, Unit::Weeks),
            (0, _, 0) => Self::new(days, Unit::Days),
            (0, ..) if seconds % 60 == 0 => Self::new(days * 1440 + seconds / 60, Unit::Minutes),
            _ => refuse!("when-conflict"),
        })
    }

    /// What both say together: "fortnightly" or "daily", and "Monday and Friday".
    pub fn merge(self, other: Self) -> Result<Self, Phrase> {
        let narrow = |wide: &Self, narrow: &Self| {
            let on = narrow.on.clone();
            let are_weekdays = matches!(on, Some(On::Weekdays(_)));
            let agree = wide.unit == narrow.unit && (wide.on.is_none() || wide.on == on);
            if are_weekdays && *wide == Self::new(1, Unit::Days) {
                Some(narrow.clone())
            } else {
                let fits = wide.every == narrow.every || (are_weekdays && narrow.every == 1);
                (agree && fits).then_some(Self { on, ..*wide })
            }
        };
        narrow(&self, &other).or_else(|| narrow(&other, &self)).ok_or(phrase!("when-conflict"))
    }

    /// For Monday's `25時`, which is on Tuesday. Some days near a month's end have no one successor.
    pub fn a_day_later(&self) -> Option<Self> {
        let on = match &self.on {
            None => None,
            Some(On::Weekdays(days)) => {
                let mut days: Vec<_> = days.iter().map(|day| day % 7 + 1).collect();
                days.sort_unstable();
                Some(On::Weekdays(days))
            }
            Some(On::Day(28..=30) | On::Date { month: 2, day: 28 }) => return None,
            Some(On::Day(day)) => Some(On::Day(day % 31 + 1)),
            Some(On::Date { month, day }) => {
                Unit::Years.day_of(add_days(Date::new(2000, *month, *day).ok()?, 1)?)
            }
        };
        Some(Self { on, ..*self })
    }

    /// In words that the grammar reads back.
    pub fn typed(&self, is_japanese: bool) -> String {
        let (count, unit, each, counter) = match self.unit {
            Unit::Minutes if self.every % 60 == 0 => (self.every / 60, "hour", "毎時", "時間"),
            Unit::Minutes => (self.every, "minute", "毎分", "分"),
            Unit::Days => (self.every, "day", "毎日", "日"),
            Unit::Weeks => (self.every, "week", "毎週", "週間"),
            Unit::Months => (self.every, "month", "毎月", "か月"),
            Unit::Years => (self.every, "year", "毎年", "年"),
        };
        let names = |names: &[&'static str], places: &[i8]| -> Vec<&'static str> {
            names.iter().zip(1..).filter(|it| places.contains(&it.1)).map(|it| *it.0).collect()
        };
        let (english, japanese) = match &self.on {
            None => Default::default(),
            Some(On::Weekdays(days)) if count == 1 && *days == [1, 2, 3, 4, 5] => {
                return if is_japanese { "平日" } else { "every weekday" }.to_owned();
            }
            Some(On::Weekdays(days)) => (
                format!(" on {}", names(&ENGLISH_DAYS, days).join(", ")),
                format!(" {}曜", names(&JAPANESE_DAYS, days).join("・")),
            ),
            Some(On::Day(day)) => (format!(" on day {day}"), format!(" {day}日")),
            Some(On::Date { month, day }) => (
                format!(" on {} {day}", names(&MONTHS, &[*month]).concat()),
                format!(" {month}月{day}日"),
            ),
        };
        match (is_japanese, count) {
            (false, 1) => format!("every {unit}{english}"),
            (false, _) => format!("every {count} {unit}s{english}"),
            (true, 1) => format!("{each}{japanese}"),
            (true, _) => format!("{count}{counter}ごと{japanese}"),
        }
    }
}
