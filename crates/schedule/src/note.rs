//! The dates in a sentence that is about something else.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use tabane_domain::phrase;

use crate::day::{self, Day, add_days};
use crate::grammar;
use crate::length::Length;
use crate::plain::plain;
use crate::words::{MONTH, WEEKDAY};

/// A date without a year is taken to be in the past if it was at most so many days ago.
const RECENT_DAYS: i64 = 60;

/// Stricter than the grammar, since in prose "sat", "3/4" and `1日` are seldom days. Where an
/// alternative has a group, that is the part to read.
static DAY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let (n, th, year) = ("[0-9]{1,2}", "(?: (?:st|nd|rd|th))", "(?:[ ,][0-9]{4})?");
    let (full, length) = ("(?:mon|tues|wednes|thurs|fri|satur|sun)day", Length::pattern());
    let english = [
        // A weekday beside a date is that date's, and not the coming one.
        format!("(?:{full}[ ,(])?([0-9]{{4}}[-/]{n}[-/]{n}|today)(?:[ ,(]{full})?"),
        format!(
            "(?:{full}[ ,(])?((?:{MONTH})[ .]{n}{th}?{year}|{n}{th}?(?: of)? (?:{MONTH}){year})"
        ),
        format!(
            "(?:on|by|until|due) ({n}/{n}(?:/[0-9]{{4}})?|the {n}{th}(?: of (?:{MONTH}){year})?)"
        ),
        format!("(?:{full} )?(?:this|next|last) week(?:(?: on)? {full})?"),
        format!("(?:this|next|last) (?:weekend|month|{WEEKDAY})|{full}"),
        format!("in {length}"),
        "day (?:after tomorrow|before yesterday)|tonight|tomorrow|yesterday".to_owned(),
    ];
    let (weekday, which) = ("[月火水木金土日]曜日?", "(?:今|再来|来|先)");
    let japanese = [
        format!(r"((?:[0-9]{{4}}年|[今来]年の?)?{n}月(?:{n}日|末))(?:\(?{weekday})?"),
        format!(
            "{which}月の?(?:{n}日|末)?|{which}週(?:末|の?{weekday})?|(?:次の|今度の)?{weekday}"
        ),
        format!("{length}後|({n}日|{n}/{n})(?:に[^0-9]|は|まで|から|\\()"),
        "明後日|あさって|明日|あした|今日|今夜|今晩|一昨日|昨日".to_owned(),
    ];
    Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)|{}", english.join("|"), japanese.join("|"))).ok()
});

/// The latest date that a note names. A week, a weekend or a month counts as its last day.
pub fn last_date_in(text: &str, written: Date) -> Option<Date> {
    let plain = plain(text);
    let named = DAY.as_ref()?.captures_iter(&plain).filter_map(|found| {
        let words = found.iter().flatten().last()?.as_str();
        date_of(words, !found[0].is_ascii(), written)
    });
    named.max()
}

fn date_of(words: &str, is_japanese: bool, written: Date) -> Option<Date> {
    // The particle tells the grammar that `3/4` has its month first.
    let words = if is_japanese { format!("{words}に") } else { words.to_owned() };
    let mut parts = grammar::parse(&words, |_| phrase!("when-missing")).ok()?;
    let recently = add_days(written, -RECENT_DAYS)?;
    let from = match (parts.day, parts.period, parts.part_date, parts.weekday) {
        (None, Some((unit, ahead)), None, None) => {
            return add_days(unit.start(written, ahead + 1)?, -1);
        }
        (None, None, None, Some(day)) => {
            parts.day = Some(Day::Coming(day));
            written
        }
        // Of two readings the nearer is the likelier.
        (Some(Day::Either(..)), ..) => {
            let dates = day::dates(&parts, recently).ok()?;
            return dates.into_iter().min_by_key(|date| written.duration_until(*date).abs());
        }
        (None, None, Some(date), _) if date.month.is_some() => recently,
        _ => written,
    };
    day::dates(&parts, from).ok()?.pop()
}
