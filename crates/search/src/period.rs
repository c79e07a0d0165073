//! The day, week, month or year that a question names, in English or Japanese.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::{Span, ToSpan, ZonedDateTime};
use regex::{Captures, Regex};
use tabane_domain::MessageId;

use crate::lexicon;

const YEAR_SECONDS: i64 = 31_556_952;
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 14] =
    ["mon", "tue", "wed", "thu", "fri", "sat", "sun", "月", "火", "水", "木", "金", "土", "日"];
const NUMBERS: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

#[derive(Clone, Debug, PartialEq)]
pub struct Period {
    /// The ids that messages sent in it can have.
    pub ids: Range<MessageId>,
    pub days: i32,
    /// It was named without a year, so the same days of earlier years may be meant.
    recurs: bool,
    /// Where the question names it.
    pub span: Range<usize>,
}

type Days = (Date, Date);
type Reading = fn(&Captures<'_>, Date) -> Option<Days>;

/// The most exact forms come first. `§` is a word's edge.
const FORMS: [(&str, Reading); 12] = [
    ("(?<y>[0-9]{4})[-/.年](?<m>[0-9]{1,2})[-/.月](?<d>[0-9]{1,2})日?", calendar),
    ("§(?<d>[0-9]{1,2})(?:st|nd|rd|th)? (?:of )?MONTH§(?:,? ?(?<y>[0-9]{4}))?", calendar),
    ("§MONTH[.]? (?<d>[0-9]{1,2})(?:st|nd|rd|th)?§(?:,? ?(?<y>[0-9]{4}))?", calendar),
    ("§MONTH,? (?:of )?(?<y>[0-9]{4})", calendar),
    (
        "(?:(?<y>[0-9]{4})年の?|(?<ago>去年|昨年)の?)?(?<m>[0-9]{1,2})月(?:(?<d>[0-9]{1,2})日)?",
        calendar,
    ),
    ("§(?:in|of|during|since|last|early|late|mid|around)[ -]MONTH§", calendar),
    (
        "§(?<n>[0-9]{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|few|couple)(?: of)? (?<u>day|week|month|year)s? ago",
        ago,
    ),
    ("(?<n>[0-9]{1,3})(?<u>日|週間|[かヶケカヵ]月|年)[くぐらいほど]*前", ago),
    ("§(?:last|on) (?<w>mon|tue|wed|thu|fri|sat|sun)[a-z]*day§", weekday),
    ("(?:先週の?|この前の)(?<w>[月火水木金土日])曜", weekday),
    (
        "§(?:yesterday|last (?:night|weekend|week|month|year)|this (?:morning|week|month))§|一昨日|おととい|昨日|きのう|昨夜|昨晩|今朝|先週|今週|先月|今月|去年|昨年",
        relative,
    ),
    ("§(?:in|of|during) (?<y>20[0-9]{2})§|(?<year>20[0-9]{2})年", year),
];

static PATTERNS: LazyLock<Vec<(Regex, Reading)>> = LazyLock::new(|| {
    let month = "(?<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?\
                 |sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
    let compile = |form: &str| lexicon::pattern(&form.replace("MONTH", month));
    FORMS.iter().map(|&(form, reading)| (compile(form), reading)).collect()
});

impl Period {
    /// The period that a text names. A date without a year is the latest such date up to `now`.
    pub fn named_in(folded: &str, now: &ZonedDateTime) -> Option<Self> {
        PATTERNS.iter().find_map(|(pattern, reading)| {
            let found = pattern.captures(folded)?;
            let (first, after) = reading(&found, now.date())?;
            let id = |day: Date| {
                Some(MessageId::first_at(
                    day.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp(),
                ))
            };
            let days = first.until(after).ok()?.get_days();
            let recurs =
                found.name("m").is_some() && found.name("y").or(found.name("ago")).is_none();
            Some(Self { recurs, ids: id(first)?..id(after)?, days, span: found.get(0)?.range() })
        })
    }

    /// How near to the period a message was sent, from 0 to 1.
    pub fn closeness(&self, message: MessageId) -> f32 {
        let before_end =
            (self.ids.end.sent_at().as_second() - message.sent_at().as_second()) / YEAR_SECONDS;
        let in_a_later_year = |years: i64| {
            let moved = message.sent_at().checked_add((years * YEAR_SECONDS).seconds());
            moved.map_or(0.0, |time| 0.9 * self.closeness_that_year(MessageId::first_at(time)))
        };
        let earlier = if self.recurs { before_end.max(1)..before_end + 2 } else { 0..0 };
        earlier.map(in_a_later_year).fold(self.closeness_that_year(message), f32::max)
    }

    /// 1 inside the period. People tell of a day in the week after it, and plan it just before.
    fn closeness_that_year(&self, message: MessageId) -> f32 {
        let days = |from: MessageId, to: MessageId| {
            to.sent_at().duration_since(from.sent_at()).as_secs_f32() / 86_400.0
        };
        if message < self.ids.start {
            (0.45 - days(message, self.ids.start) / 8.0).max(0.0)
        } else if message >= self.ids.end {
            (0.75 - days(self.ids.end, message) / 10.0).max(0.0)
        } else {
            1.0
        }
    }
}

fn number<T: std::str::FromStr>(found: &Captures<'_>, name: &str) -> Option<T> {
    found.name(name)?.as_str().parse().ok()
}

fn lasting(first: Date, length: Span) -> Option<Days> {
    Some((first, first.checked_add(length).ok()?))
}

fn calendar(found: &Captures<'_>, today: Date) -> Option<Days> {
    let name = found.name("m")?.as_str();
    let by_name = MONTHS.iter().position(|month| name.starts_with(month));
    let month = by_name.map(|index| index as i8 + 1).or_else(|| name.parse().ok())?;
    let day: Option<i8> = number(found, "d");
    let is_past = (month, day.unwrap_or(1)) <= (today.month(), today.day());
    let years_back = i16::from(!is_past || found.name("ago").is_some());
    let year = number(found, "y").unwrap_or(today.year() - years_back);
    let first = Date::new(year, month, day.unwrap_or(1)).ok()?;
    lasting(first, if day.is_some() { 1.day() } else { 1.month() })
}

fn year(found: &Captures<'_>, _: Date) -> Option<Days> {
    let year = number(found, "y").or_else(|| number(found, "year"))?;
    lasting(Date::new(year, 1, 1).ok()?, 1.year())
}

/// Reads "three weeks ago" and the like. The further back, the less exactly it is meant.
fn ago(found: &Captures<'_>, today: Date) -> Option<Days> {
    let count: i32 = match found.name("n")?.as_str() {
        "a" | "an" => 1,
        "couple" => 2,
        "few" => 3,
        word => word
            .parse()
            .ok()
            .or_else(|| (1..).zip(NUMBERS).find(|it| it.1 == word).map(|it| it.0))?,
    };
    let (unit, slack) = match found.name("u")?.as_str() {
        "day" | "日" => (1, count / 3),
        "week" | "週間" => (7, 4),
        "year" | "年" => (365, 120),
        _ => (30, 15),
    };
    lasting(today.checked_sub((count * unit + slack).days()).ok()?, (2 * slack + 1).days())
}

fn weekday(found: &Captures<'_>, today: Date) -> Option<Days> {
    let name = found.name("w")?.as_str();
    let wanted = (WEEKDAYS.iter().position(|day| *day == name)? % 7) as i8;
    let since = today.weekday().to_monday_zero_offset() - wanted;
    let is_last_week = since <= 0 || found.get(0)?.as_str().starts_with("先週");
    lasting(today.checked_sub((since + if is_last_week { 7 } else { 0 }).days()).ok()?, 1.day())
}

fn relative(found: &Captures<'_>, today: Date) -> Option<Days> {
    let back = |from: Date, length: Span| from.checked_sub(length).ok();
    let monday = back(today, today.weekday().to_monday_zero_offset().days())?;
    match found.get(0)?.as_str() {
        "this morning" | "今朝" => lasting(today, 1.day()),
        "一昨日" | "おととい" => lasting(back(today, 2.days())?, 1.day()),
        "last weekend" => lasting(back(monday, 2.days())?, 2.days()),
        "this week" | "今週" => lasting(monday, 7.days()),
        "last week" | "先週" => lasting(back(monday, 7.days())?, 7.days()),
        "this month" | "今月" => lasting(today.first_of_month(), 1.month()),
        "last month" | "先月" => lasting(back(today.first_of_month(), 1.month())?, 1.month()),
        "last year" | "去年" | "昨年" => {
            lasting(back(today.first_of_year(), 1.year())?, 1.year())
        }
        _ => lasting(back(today, 1.day())?, 1.day()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabane_domain::text;

    fn named(question: &str) -> Option<String> {
        let wednesday: ZonedDateTime = "2026-03-11T00:30+09:00[Asia/Tokyo]".parse().unwrap();
        let period = Period::named_in(&text::fold(question), &wednesday)?;
        let first = period.ids.start.sent_at().to_zoned_datetime(wednesday.time_zone().clone());
        Some(format!("{} +{}", first.date(), period.days))
    }

    #[test]
    fn periods_are_read_in_the_servers_zone() {
        assert_eq!(PATTERNS.len(), FORMS.len());
        for (question, expected) in [
            ("on 16 August, 2023?", "2023-08-16 +1"),
            ("the 3rd of March", "2026-03-03 +1"),
            ("Dec 24th", "2025-12-24 +1"),
            ("2025-02-03", "2025-02-03 +1"),
            ("back in May", "2025-05-01 +31"),
            ("February 2024", "2024-02-01 +29"),
            ("in 2025", "2025-01-01 +365"),
            ("yesterday", "2026-03-10 +1"),
            ("last week", "2026-03-02 +7"),
            ("last Friday", "2026-03-06 +1"),
            ("two weeks ago", "2026-02-21 +9"),
            ("２０２５年８月１６日の話", "2025-08-16 +1"),
            ("去年の1月", "2025-01-01 +31"),
            ("先週の月曜", "2026-03-02 +1"),
            ("一昨日", "2026-03-09 +1"),
            ("2日前", "2026-03-09 +1"),
            ("先月の", "2026-02-01 +28"),
        ] {
            assert_eq!(named(question).as_deref(), Some(expected), "{question}");
        }
    }

    #[test]
    fn a_month_without_a_year_may_be_an_earlier_years() {
        let now = "2026-03-11T00:30Z[UTC]".parse().unwrap();
        let closeness = |question, time: &str| {
            Period::named_in(question, &now)
                .unwrap()
                .closeness(MessageId::first_at(time.parse().unwrap()))
        };
        assert_eq!(closeness("in july", "2025-07-09T00:00Z"), 1.0);
        assert_eq!(closeness("in july", "2023-07-09T00:00Z"), 0.9);
        assert_eq!(closeness("in july", "2023-10-09T00:00Z"), 0.0);
        assert_eq!(closeness("july 2025", "2023-07-09T00:00Z"), 0.0);
    }

    #[test]
    fn other_numbers_and_words_name_no_period() {
        for question in ["may I ask", "we march on", "room 2024", "9999-99-99", "13月", "Feb 30"] {
            assert_eq!(named(question), None, "{question}");
        }
    }
}
