//! One spelling for a typed text, so that the grammar need not know the others.

use std::sync::LazyLock;

use regex::Regex;
use tabane_domain::text;

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
                     fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const KANJI_DIGITS: &str = "〇一二三四五六七八九";

static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let (tens, ones) = (TENS.replace(' ', "|"), "one|two|three|four|five|six|seven|eight|nine");
    let compound = format!(r"(?:{tens})[ -]?(?:{ones})(?-u:\b)");
    let kanji = format!("一昨日|[{KANJI_DIGITS}零十百千]+");
    Regex::new(&format!(r"{compound}|[ap]\.m(?-u:\b)|[a-z]+|[0-9]+|{kanji}|[^ ]")).ok()
});

/// Folded, with numbers in digits, and with a space between Latin words and numbers and nowhere
/// else: `Nine P.M.` is `9 pm.`, and `三月 九日` is `3月9日`.
pub fn plain(typed: &str) -> String {
    let folded = text::key(typed).replace('’', "'").replace(['−', '–', '‐'], "-");
    let is_latin = |c: char| c.is_ascii_alphanumeric();
    let mut plain = String::new();
    for token in TOKEN.iter().flat_map(|it| it.find_iter(&folded)).map(|it| it.as_str()) {
        let token = match english_number(token).or_else(|| kanji_number(token)) {
            Some(number) => number.to_string(),
            None if matches!(token, "a.m" | "p.m") => token.replace('.', ""),
            None => token.to_owned(),
        };
        if plain.ends_with(is_latin) && token.starts_with(is_latin) {
            plain.push(' ');
        }
        plain.push_str(&token);
    }
    plain
}

pub fn is_japanese(text: &str) -> bool {
    text.chars().any(text::is_unspaced)
}

fn english_number(word: &str) -> Option<usize> {
    let small = |word: &str| SMALL.split(' ').position(|it| it == word);
    small(word).or_else(|| {
        let mut tens = TENS.split(' ').zip(2..);
        let (rest, tens) = tens.find_map(|(it, tens)| Some((word.strip_prefix(it)?, tens)))?;
        let ones = if rest.is_empty() { 0 } else { small(rest.trim_start_matches([' ', '-']))? };
        Some(tens * 10 + ones)
    })
}

/// Both `二十五` and `二五`.
fn kanji_number(word: &str) -> Option<usize> {
    let (mut total, mut digits) = (0_usize, 0_usize);
    for c in word.replace('零', "〇").chars() {
        if let Some((_, place)) =
            [('十', 10), ('百', 100), ('千', 1000)].iter().find(|it| it.0 == c)
        {
            total = total.saturating_add(digits.max(1).saturating_mul(*place));
            digits = 0;
        } else {
            let digit = KANJI_DIGITS.chars().position(|it| it == c)?;
            digits = digits.saturating_mul(10).saturating_add(digit);
        }
    }
    Some(total.saturating_add(digits))
}
