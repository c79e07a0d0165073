//! The pieces that a plain text is made of. At each place the longest match is taken.

use std::str::FromStr;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use regex::{Captures, Regex};
use tabane_domain::{Phrase, Zone, phrase, refuse, text};

use crate::cadence::{Cadence, Unit};
use crate::clock::{Half, PartOfDay};
use crate::day::{Day, LAST, too_far, weekday};
use crate::length::Length;
use crate::parts::{Added, Parts, set};
use crate::plain::is_japanese;
use crate::words::{self, MONTH, THROUGH, WEEKDAY};
use crate::zone;

/// A pattern, with the placeholders that [`compile`] fills, and what its match adds.
type Rule = (&'static str, fn(&mut Parts, &Captures<'_>) -> Added);

const DATES: &[Rule] = &[
    ("<t:(-?#+)(?::[a-z])?>", |parts, found| {
        let instant = number(found, 1).and_then(|second| Timestamp::from_second(second).ok());
        set(&mut parts.instant, instant.ok_or_else(too_far)?)
    }),
    (
        r"(?:(?:mon|tue|wed|thu|fri|sat|sun) )?(#{4})-?(##)-?(##)(?: |\([月火水木金土日]\))(t )?(##):?(##)(?::?(##)(?:\.#+)?)?(?:( z)|([+-])(##)(?::?(##))?)?",
        iso,
    ),
    ("(#{4})[-/.](##?)[-/.](##?)", |parts, found| {
        parts.add_date(number(found, 1), number(found, 2), day(found, 3))
    }),
    ("(?:(#{4})年の?)?(##?)月の?(?:(##?)日|末日?)", |parts, found| {
        let day = if found.get(3).is_some() { day(found, 3) } else { Some(LAST) };
        parts.add_date(number(found, 1), number(found, 2), day)
    }),
    ("令和(##?)年の?(##?)月の?(##?)日", |parts, found| {
        let year = number(found, 1).map(|year: i16| year + 2018);
        parts.add_date(year, number(found, 2), day(found, 3))
    }),
    ("元[日旦]", |parts, _| parts.add_date(None, Some(1), Some(1))),
    ("大晦日|大みそか", |parts, _| parts.add_date(None, Some(12), Some(31))),
    (r"({month})[ .](?:the )?(##?)(?: {th})?(?:[ ,](#{4}))?", |parts, found| {
        parts.add_date(number(found, 3), words::month(&found[1]), day(found, 2))
    }),
    ("(##?)(?: {th})?(?: of)?[ -]({month})(?:[ ,-](#{4}))?", |parts, found| {
        parts.add_date(number(found, 3), words::month(&found[2]), day(found, 1))
    }),
    ("(##?)/(##?)(?:/(#{4}|##))?", either_date),
    ("(##?)[-.](##?)[-.](#{4})", either_date),
    ("(##?)(?: {th}|日)|day (##?)", |parts, found| {
        parts.add_day_of_month(day(found, 1).or(day(found, 2)))
    }),
    (
        "(?:end|last day) of (?:the )?month|month[ -]end|last day|月?末日?|最終日",
        |parts, _| parts.add_day_of_month(Some(LAST)),
    ),
];

const DAYS: &[Rule] = &[
    ("today|今日|本日|きょう", |parts, _| set(&mut parts.day, Day::Ahead(0))),
    ("tomorrow|tomm?orr?ow|tmrw?|明日|あした|あす", |parts, _| {
        set(&mut parts.day, Day::Ahead(1))
    }),
    ("day after tomorrow|明後日|あさって", |parts, _| set(&mut parts.day, Day::Ahead(2))),
    ("明々後日|明明後日|しあさって", |parts, _| set(&mut parts.day, Day::Ahead(3))),
    ("yesterday|昨日|きのう", |parts, _| set(&mut parts.day, Day::Ahead(-1))),
    ("day before yesterday|一昨日|おととい", |parts, _| set(&mut parts.day, Day::Ahead(-2))),
    ("tonight|this (?:morning|afternoon|evening)|今[朝夜晩]|(明)[朝晩]", |parts, found| {
        set(&mut parts.day, Day::Ahead(found.get(1).is_some().into()))?;
        set(&mut parts.part_of_day, PartOfDay::named(&found[0]))
    }),
    ("(?:this )?({weekday})", |parts, found| match words::weekdays(&found[1])[..] {
        [day] if !found[1].ends_with("days") => set(&mut parts.weekday, day),
        ref days => parts.add_cadence(Cadence::weekly(days.to_vec())),
    }),
    ("(?:(next )|(last )|(?:this )?coming |次の|今度の)({weekday})", |parts, found| {
        let day = words::weekdays(&found[3]).first().copied().unwrap_or_default();
        let day = match (found.get(1), found.get(2)) {
            (Some(_), _) => Day::Next(day),
            (_, Some(_)) => Day::Last(day),
            _ => Day::Coming(day),
        };
        set(&mut parts.day, day)
    }),
    ("({which})(?:weekend|週末)", |parts, found| {
        set(&mut parts.day, Day::Weekend(ahead(&found[1])))
    }),
    ("(?:(?:this )?coming |次の|今度の|この)(?:weekend|週末|土日)", |parts, _| {
        parts.add_weekdays(vec![6, 7], false)
    }),
    ("(?:a|(##?)) weeks? from (?:today|(tomorrow)|(?:this )?({weekday}))", |parts, found| {
        let weeks = number(found, 1).unwrap_or(1);
        let day = match found.get(3).and_then(|it| words::weekdays(it.as_str()).pop()) {
            Some(day) => Day::WeeksFrom(weeks, day),
            None => Day::Ahead(weeks * 7 + i64::from(found.get(2).is_some())),
        };
        set(&mut parts.day, day)
    }),
    // Without this, `2、3日後` would be 2 o'clock in three days.
    (
        "(?:in |after |あと)?(?:about )?(?:#+[ 、,・-]|(?:#+|{length})(?:[〜~か]| to | or ))(?:{length})(?:後| later)?",
        |_, _| refuse!("when-vague"),
    ),
    ("({which})(week|month|year|週|月|年)", |parts, found| {
        set(&mut parts.period, (unit(&found[2]), ahead(&found[1])))
    }),
    (
        "(?:in |after |あと|今から)?(?:about )?({length})(?: later| from now|'? ?time|後|あと|したら|経ったら|たったら)?",
        |parts, found| {
            parts.delay = Some(parts.delay.unwrap_or_default().plus(Length::parse(&found[1])));
            Ok(())
        },
    ),
];

const TIMES: &[Rule] = &[
    ("(?:at |@)?(##?)[:. ](##)(?::(##))?", |parts, found| {
        parts.add_clock(&found[1], seconds(found, 2, 3)?)
    }),
    ("(?:at |@)?(##?)(?: o'? ?clock)?", |parts, found| match number(found, 1) {
        Some(0..=24) => parts.add_clock(&found[1], 0),
        _ => refuse!("when-no-such-time"),
    }),
    ("(?:at )?(##?)(##) (am|pm)", |parts, found| {
        parts.add_clock(&found[1], seconds(found, 2, 4)?)?;
        set(&mut parts.half, half(&found[3]))
    }),
    ("(?:at )?(##?)(##)$", |parts, found| {
        // After a date, `2030` is as likely its year.
        let follows_date = parts.part_date.is_some() || matches!(parts.day, Some(Day::Either(..)));
        if follows_date && found[0].len() == 4 && &found[1] == "20" {
            refuse!("when-no-such-time");
        }
        parts.add_clock(&found[1], seconds(found, 2, 3)?)
    }),
    (
        "(?:at )?(?:(half)|(?:a )?quarter|(##?)(?: min(?:ute)?s?)?) (?:past|(to)) (##?)",
        |parts, found| {
            // "9 to 5" is a range.
            let minutes = match (found.get(1), number::<i64>(found, 2)) {
                (Some(_), _) => 30,
                (_, None) => 15,
                (_, Some(minutes @ (5 | 10 | 20 | 25))) => minutes,
                _ => refuse!("when-conflict"),
            };
            parts.add_clock(&found[4], minutes * if found.get(3).is_some() { -60 } else { 60 })
        },
    ),
    ("(##?)時(?:(半)|(##?)分(?:(前)|(##?)秒)?)?", |parts, found| {
        let seconds = if found.get(2).is_some() { 1800 } else { seconds(found, 3, 5)? };
        parts.add_clock(&found[1], if found.get(4).is_some() { -seconds } else { seconds })
    }),
    ("(?:at )?(?:12 )?(?:noon|midday)|正午", |parts, _| parts.add_exact_clock(12, 0)),
    // "Friday at midnight" is the end of Friday.
    ("(?:at )?(?:12 )?midnight", |parts, _| parts.add_exact_clock(24, 0)),
    ("am|pm|午前中?|午後", |parts, found| set(&mut parts.half, half(&found[0]))),
    ("(?:in the )?(?:{part})|早朝|未明|明け方|お昼|深夜|真?夜中", |parts, found| {
        set(&mut parts.part_of_day, PartOfDay::named(&found[0]))
    }),
    // Other zones begin where no rule matches. This one's `日` passes for Sunday, or ends `金曜日`.
    ("日?本(?:時間|標準時)", |parts, _| {
        Zone::parse("日本").map_or(Ok(()), |zone| set(&mut parts.zone, zone))
    }),
];

const REPEATS: &[Rule] = &[
    ("(?:every|each) ({length})|({length})(?:ごと|毎|に1[回度]|間隔)", |parts, found| {
        let length = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
        parts.add_cadence(Cadence::of_length(Length::parse(length))?)
    }),
    ("({length})(?:おき|置き)", |parts, found| {
        // Of days and longer, おき counts those left out, but people agree on that only for one.
        let length = Length::parse(&found[1]);
        match (length.months, length.days, length.seconds) {
            (0, 0, _) => parts.add_cadence(Cadence::of_length(length)?),
            (1 | 12, 0, 0) | (0, 1 | 7, 0) => {
                parts.add_cadence(Cadence::of_length(length.plus(length))?)
            }
            _ => refuse!("repeat-unknown", text = &found[0]),
        }
    }),
    (
        "(?:every ?|each |once an? |毎)(?:(other )?(second|minute|hour|day|week|fortnight|month|year|秒|分|日|週|月|年))",
        |parts, found| {
            let count = if found.get(1).is_some() { 2 } else { 1 };
            let unit = found[2].replace('月', "か月");
            parts.add_cadence(Cadence::of_length(Length::parse(&format!("{count}{unit}")))?)
        },
    ),
    ("hourly|毎時間?", |parts, _| parts.add_cadence(Cadence::new(60, Unit::Minutes))),
    ("毎時(##?)分|(?:hourly|every hour) (?:at:(##)|on the hour)", |parts, found| {
        set(&mut parts.minute, seconds(found, 1, 3)? / 60 + seconds(found, 2, 3)? / 60)?;
        parts.add_cadence(Cadence::new(60, Unit::Minutes))
    }),
    ("daily|weekly|monthly|yearly|annually", |parts, found| {
        parts.add_cadence(Cadence::new(1, unit(&found[0])))
    }),
    ("fortnightly|bi-?weekly|隔[日週月年]", |parts, found| {
        parts.add_cadence(Cadence::new(2, unit(&found[0])))
    }),
    ("quarterly", |parts, _| parts.add_cadence(Cadence::new(3, Unit::Months))),
    ("(?:every |each |毎)(?:{part})|nightly", |parts, found| {
        set(&mut parts.part_of_day, PartOfDay::named(&found[0]))?;
        parts.add_cadence(Cadence::new(1, Unit::Days))
    }),
    // `平日9時` is how "weekdays at 9" is said.
    ("(every |each |毎)?(?:(?:week|work) ?day(s)?|(平日))", |parts, found| {
        parts.add_weekdays(vec![1, 2, 3, 4, 5], has_group(found))
    }),
    ("(every |each |毎)?(?:weekend(s)?|週末)", |parts, found| {
        parts.add_weekdays(vec![6, 7], has_group(found))
    }),
    ("(?:every (other )?|each )((?:{weekday})(?:{and}(?:{weekday}))*)", weekly),
    ("(?:{weekday})(?:{and}(?:{weekday}))+", |parts, found| {
        parts.add_weekdays(words::weekdays(&found[0]), found[0].contains("days"))
    }),
    ("(?:(隔)|毎)([月火水木金土日]曜日?)", weekly),
    ("(?:end|last day) of (?:every|each) month", |parts, _| {
        parts.add_day_of_month(Some(LAST))?;
        parts.add_cadence(Cadence::new(1, Unit::Months))
    }),
    // Without this, the space being gone, it would begin with "every 15 days".
    ("(##?)日毎月", |parts, found| {
        parts.add_day_of_month(day(found, 1))?;
        parts.add_cadence(Cadence::new(1, Unit::Months))
    }),
    ("every|each", |parts, _| {
        parts.recurs = true;
        Ok(())
    }),
];

/// Words that say nothing. "In" is none, or "in 20" would pass for 20:00.
const FILLERS: &[Rule] = &[
    ("(?:in )?(?:my local|my|local) time(?: ?zone)?", |_, _| Ok(())),
    (
        "at|on|the|of the month|of|and|by|from|starting|now|around|about|sharp|please|[,.!?()\"'`]",
        |_, _| Ok(()),
    ),
    (
        "までに|今から|から|ごろ|頃|くらい|ぐらい|ちょうど|お願い(?:します)?|です|[にのはでねよ、。「」…〜~]",
        |_, _| Ok(()),
    ),
];

static RULES: LazyLock<Vec<(Regex, &Rule)>> = LazyLock::new(|| {
    let rules = [DATES, DAYS, TIMES, REPEATS, FILLERS].into_iter().flatten();
    rules.filter_map(|rule| Some((compile(rule.0)?, rule))).collect()
});

/// Anchored at the start, and unable to end inside a word or a number.
fn compile(pattern: &str) -> Option<Regex> {
    let pattern = pattern
        .replace('#', "[0-9]")
        .replace("{th}", "(?:st|nd|rd|th)")
        .replace("{month}", MONTH)
        .replace("{weekday}", WEEKDAY)
        .replace("{and}", &format!("(?:{THROUGH}|[ ,]and |[ ,、・/&と])?"))
        .replace("{which}", "this |next |last |今|来|再来|先")
        .replace("{part}", "mornings?|afternoons?|evenings?|nights?|朝|昼|夕方|夜|晩")
        .replace("{length}", &Length::pattern());
    Regex::new(&format!(r"^(?:{pattern})(?-u:\b{{start-half}}|\b{{end-half}})")).ok()
}

/// `unknown` is told the rest of the text, from the first piece that is no rule's and no zone.
pub fn parse(plain: &str, unknown: impl Fn(String) -> Phrase) -> Result<Parts, Phrase> {
    let mut parts = Parts { is_japanese: is_japanese(plain), ..Parts::default() };
    let (mut rest, mut added) = (plain, Ok(()));
    while !rest.is_empty() {
        let matches = RULES.iter().filter_map(|(regex, rule)| Some((regex.captures(rest)?, rule)));
        let Some((found, rule)) = matches.min_by_key(|(found, _)| rest.len() - found[0].len())
        else {
            let Some((zone, after)) = zone::split(rest) else {
                let text = text::shorten(rest, 40);
                let is_zone = parts.clock.is_some() && zone::resembles(rest);
                return Err(if is_zone {
                    phrase!("when-zone", text = text)
                } else {
                    unknown(text)
                });
            };
            added = added.and_then(|()| set(&mut parts.zone, zone));
            rest = after.trim_start();
            continue;
        };
        // An unknown word further on is the likelier cause, so the scan goes on after a refusal.
        added = added.and_then(|()| rule.1(&mut parts, &found));
        rest = rest[found[0].len()..].trim_start();
    }
    added.map(|()| parts)
}

fn number<T: FromStr>(found: &Captures<'_>, group: usize) -> Option<T> {
    found.get(group)?.as_str().parse().ok()
}

fn has_group(found: &Captures<'_>) -> bool {
    found.iter().skip(1).any(|group| group.is_some())
}

fn day(found: &Captures<'_>, group: usize) -> Option<i8> {
    number(found, group).filter(|day| *day < LAST)
}

/// Of the groups that hold minutes and seconds. One that is absent counts as zero.
fn seconds(found: &Captures<'_>, minutes: usize, seconds: usize) -> Result<i64, Phrase> {
    match [minutes, seconds].map(|group| number(found, group).unwrap_or(0)) {
        [minutes @ 0..60, seconds @ 0..60] => Ok(minutes * 60 + seconds),
        _ => refuse!("when-no-such-time"),
    }
}

fn half(word: &str) -> Half {
    if matches!(word, "pm" | "午後") { Half::Pm } else { Half::Am }
}

fn ahead(word: &str) -> i64 {
    match word.trim() {
        "last" | "先" => -1,
        "next" | "来" => 1,
        "再来" => 2,
        _ => 0,
    }
}

fn unit(word: &str) -> Unit {
    match word.trim_start_matches('隔') {
        "daily" | "日" => Unit::Days,
        "month" | "monthly" | "月" => Unit::Months,
        "year" | "yearly" | "annually" | "年" => Unit::Years,
        _ => Unit::Weeks,
    }
}

fn weekly(parts: &mut Parts, found: &Captures<'_>) -> Added {
    let every = if found.get(1).is_some() { 2 } else { 1 };
    parts.add_cadence(Cadence { every, ..Cadence::weekly(words::weekdays(&found[2])) })
}

fn either_date(parts: &mut Parts, found: &Captures<'_>) -> Added {
    let year = number(found, 3).map(|year: i16| if year < 100 { year + 2000 } else { year });
    parts.add_either_date(year, day(found, 1), day(found, 2))
}

fn iso(parts: &mut Parts, found: &Captures<'_>) -> Added {
    let (hour, rest) = (number(found, 5).unwrap_or(0_i64), seconds(found, 6, 7)?);
    let [month, day] = [2, 3].map(|group| day(found, group).unwrap_or(0));
    let date = Date::new(number(found, 1).unwrap_or(0), month, day);
    let date = date.map_err(|_| phrase!("when-no-such-date"))?;
    if words::weekdays(&found[0]).iter().any(|day| *day != weekday(date)) {
        refuse!("when-conflict");
    }
    // People write 25:00, and ISO 8601 with its `T` does not.
    if hour >= if found.get(4).is_some() { 25 } else { 30 } {
        refuse!("when-no-such-time");
    }
    if found.get(8).or(found.get(9)).is_none() {
        set(&mut parts.day, Day::Date(date))?;
        return parts.add_exact_clock(hour, rest);
    }
    let sign = if found.get(9).is_some_and(|it| it.as_str() == "-") { -60 } else { 60 };
    let offset = Offset::from_seconds(sign * seconds(found, 10, 11)? as i32);
    let zone = TimeZone::fixed(offset.map_err(|_| phrase!("when-no-such-time"))?);
    let midnight = zone.to_timestamp(date.to_datetime(Time::midnight())).map_err(|_| too_far())?;
    let instant = Timestamp::from_second(midnight.as_second() + hour * 3600 + rest);
    set(&mut parts.instant, instant.map_err(|_| too_far())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_takes_something() {
        for (pattern, _) in [DATES, DAYS, TIMES, REPEATS, FILLERS].concat() {
            assert!(compile(pattern).is_some_and(|regex| !regex.is_match("")), "{pattern}");
        }
    }
}
