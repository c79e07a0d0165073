//! The names of months and weekdays. Weekdays count from Monday, which is 1.

use std::sync::LazyLock;

use regex::Regex;

pub const MONTH: &str = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|\
    aug(?:ust)?|sep(?:tember|t)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
pub const WEEKDAY: &str = "(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|\
    thu(?:rs?)?|fri|sat|sun|[月火水木金土日](?:曜日?)?";
/// What stands between the first and the last day of a range.
pub const THROUGH: &str = "-|~|〜|から| to | through | thru ";

pub const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
pub const ENGLISH_DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
pub const JAPANESE_DAYS: [&str; 7] = ["月", "火", "水", "木", "金", "土", "日"];

fn place(names: &[&str], word: &str) -> Option<i8> {
    names.iter().zip(1..).find(|(name, _)| word.starts_with(**name)).map(|it| it.1)
}

/// By name or by number.
pub fn month(word: &str) -> Option<i8> {
    place(&MONTHS, word).or_else(|| word.parse().ok())
}

/// The days of a list such as `mon,wed and fri` or `月〜金`, in order.
pub fn weekdays(list: &str) -> Vec<i8> {
    static ITEM: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(&format!("{THROUGH}|{WEEKDAY}")).ok());
    let (mut days, mut is_range) = (Vec::new(), false);
    for item in ITEM.iter().flat_map(|it| it.find_iter(list)).map(|it| it.as_str()) {
        let day = place(&ENGLISH_DAYS, item).or_else(|| place(&JAPANESE_DAYS, item));
        if let (true, Some(&from), Some(to)) = (is_range, days.last(), day) {
            let between = (from..from + 7).map(|it: i8| it % 7 + 1).take_while(|it| *it != to);
            days.extend(between);
        }
        days.extend(day);
        is_range = day.is_none();
    }
    days.sort_unstable();
    days.dedup();
    days
}
