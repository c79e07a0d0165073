//! Lengths of time: "an hour and a half", "1h30m", "3日".

use std::sync::LazyLock;

use jiff::Span;
use regex::Regex;

pub const DAY_SECONDS: i64 = 86_400;

/// "A" needs its space, or "am" would be a minute.
const AMOUNT: &str = "[0-9]*[.][0-9]+|[0-9]+|(?:a )?half(?: an?|-)?|(?:a )?quarter(?: of an)?|\
    (?:a )?couple(?: of)?|an? |半";
const UNITS: [(&str, Length); 8] = [
    ("years?|yrs?|y|年間?", Length { months: 12, days: 0, seconds: 0 }),
    ("months?|mos?|[ヶケかヵカ箇]月間?", Length { months: 1, days: 0, seconds: 0 }),
    ("fortnights?", Length { months: 0, days: 14, seconds: 0 }),
    ("weeks?|wks?|w|週間?", Length { months: 0, days: 7, seconds: 0 }),
    ("days?|d|日間?", Length { months: 0, days: 1, seconds: 0 }),
    ("hours?|hrs?|h|時間", Length { months: 0, days: 0, seconds: 3600 }),
    ("minutes?|mins?|m|分間?", Length { months: 0, days: 0, seconds: 60 }),
    ("seconds?|secs?|s|秒間?", Length { months: 0, days: 0, seconds: 1 }),
];

/// Months and days are kept apart from seconds, since the calendar decides how long they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Length {
    pub months: i64,
    pub days: i64,
    pub seconds: i64,
}

impl Length {
    /// Matches a length, and captures nothing.
    pub fn pattern() -> String {
        let units = UNITS.map(|it| it.0).join("|");
        let term = format!("(?:{AMOUNT})(?: and a half)? ?(?:{units})(?: and a half|半)?");
        format!("{term}(?:(?: and | |と)?{term})*")
    }

    /// Reads what [`Self::pattern`] matched.
    pub fn parse(text: &str) -> Self {
        static TERM: LazyLock<Option<Regex>> = LazyLock::new(|| {
            let units = UNITS.map(|it| format!("({})", it.0)).join("|");
            Regex::new(&format!("({AMOUNT})( and a half)? ?(?:{units})( and a half|半)?")).ok()
        });
        let terms = TERM.iter().flat_map(|it| it.captures_iter(text)).filter_map(|term| {
            let (_, (_, unit)) = (3..).zip(UNITS).find(|(group, _)| term.get(*group).is_some())?;
            let has_half = term.get(2).or(term.get(3 + UNITS.len())).is_some();
            Some(unit.times(amount(&term[1]) + if has_half { 0.5 } else { 0.0 }))
        });
        terms.fold(Self::default(), Self::plus)
    }

    /// A fraction goes to the next smaller field. The casts saturate.
    fn times(self, amount: f64) -> Self {
        let months = self.months as f64 * amount;
        let days = self.days as f64 * amount + (months.fract() * 30.0).round();
        let seconds = self.seconds as f64 * amount + days.fract() * DAY_SECONDS as f64;
        Self { months: months as i64, days: days as i64, seconds: seconds.round() as i64 }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            months: self.months.saturating_add(other.months),
            days: self.days.saturating_add(other.days),
            seconds: self.seconds.saturating_add(other.seconds),
        }
    }

    pub fn span(self) -> Option<Span> {
        let span = Span::new().try_months(self.months).ok()?.try_days(self.days).ok()?;
        span.try_seconds(self.seconds).ok()
    }
}

fn amount(word: &str) -> f64 {
    let named = [("half", 0.5), ("半", 0.5), ("quarter", 0.25), ("couple", 2.0)];
    let named = named.iter().find(|it| word.contains(it.0)).map_or(1.0, |it| it.1);
    word.parse().unwrap_or(named)
}
