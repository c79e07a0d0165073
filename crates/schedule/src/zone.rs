//! A zone that is named beside a time: "5pm EST", `9時 韓国時間`.

use std::sync::LazyLock;

use regex::Regex;
use tabane_domain::Zone;

/// A place alone is not among these: in "9am turkey" it need not be a zone.
static NAME: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let names = [
        "(?:utc|gmt)(?:[+ー-][0-9]+(?:[:.][0-9]+)?)?",
        "[a-z]+(?:/[a-z_-]+)+(?:[+]?[0-9]+)?",
        "(?:[a-z]+ ){1,4}?time",
        "[a-z]{1,3}t|msk|wib",
    ];
    let latin = names.join("|");
    Regex::new(&format!(r"^(?:in )?((?:{latin})(?-u:\b)|[^ -~]+?(?:時間|標準時))")).ok()
});

/// The zone at the start of a plain text, and what follows it.
pub fn split(plain: &str) -> Option<(Zone, &str)> {
    let found = NAME.as_ref()?.captures(plain)?;
    Some((Zone::parse(&found[1])?, &plain[found[0].len()..]))
}

/// Whether a text that [`split`] does not take may still be meant as a zone.
pub fn resembles(plain: &str) -> bool {
    let place = plain.trim_start_matches("in ").trim_end_matches([')', '.', '。']);
    NAME.as_ref().is_some_and(|it| it.is_match(plain)) || Zone::parse(place).is_some()
}

/// In words that [`split`] reads back.
pub fn typed(zone: &Zone) -> String {
    let name = zone.name();
    if name.contains('/') || name.starts_with("UTC") {
        name.to_owned()
    } else {
        format!("{name} time")
    }
}
