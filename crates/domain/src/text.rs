//! Text as people type it: comparing it, finding words in it, and cutting it to size.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// The form in which texts are compared: without case, width or invisible characters.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkc().filter(|&c| !is_invisible(c)).flat_map(char::to_lowercase).collect()
}

/// [`fold`], with each run of spaces made one and none at the ends: the key of a name.
pub fn key(text: &str) -> String {
    one_line(&fold(text))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A typed or saved text without its BOM, NULs, carriage returns and outer spaces.
pub fn clean(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\0', '\u{feff}'], "");
    text.trim().to_owned()
}

/// Characters that draw nothing, which people paste by accident or use for a blank name.
pub fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
        | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}'
        | '\u{feff}' | '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}')
}

/// Whether a text has Japanese in it, for all that can be told without a dictionary.
pub fn has_kana(text: &str) -> bool {
    text.contains(|c| matches!(c, 'ぁ'..='ヺ'))
}

/// Whether `c` belongs to a script in which a word may touch the next one.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' | '\u{3005}'..='\u{3007}' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

fn continues(text: &str, found: &Range<usize>, joins: impl Fn(char, char) -> bool) -> bool {
    let (before, inside, after) = (&text[..found.start], &text[found.clone()], &text[found.end..]);
    let left = inside.chars().next().zip(before.chars().next_back());
    let right = inside.chars().next_back().zip(after.chars().next());
    left.into_iter().chain(right).any(|(edge, neighbour)| joins(edge, neighbour))
}

/// Whether a match is not part of a longer word. In unspaced scripts every match counts.
pub fn is_whole_word(text: &str, found: &Range<usize>) -> bool {
    let spaced = |c: char| (c.is_alphanumeric() || c == '_') && !is_unspaced(c);
    !continues(text, found, |edge, neighbour| spaced(edge) && spaced(neighbour))
}

/// [`is_whole_word`], and no part of a longer run of katakana either: ヒナ is not in ヒナタ.
pub(crate) fn is_whole_name(text: &str, found: &Range<usize>) -> bool {
    let katakana = |c: char| ('ァ'..='ヺ').contains(&c);
    let joins = |edge, neighbour| (katakana(edge) || edge == 'ー') && katakana(neighbour);
    is_whole_word(text, found) && !continues(text, found, joins)
}

/// Where `name` first occurs whole in `text`. Both are already folded.
pub fn find_name(text: &str, name: &str) -> Option<usize> {
    let mut starts = text.match_indices(name).map(|(start, _)| start);
    starts.find(|&start| !name.is_empty() && is_whole_name(text, &(start..start + name.len())))
}

/// What may stand between the items of a typed list.
pub(crate) const COMMAS: [char; 5] = [',', '，', '、', '､', '\n'];

/// The items of a list typed with commas of either width, without repeats.
pub fn list(text: &str) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    text.split(COMMAS)
        .map(one_line)
        .filter(|item| !key(item).is_empty() && seen.insert(key(item)))
        .collect()
}

/// At most `max_chars` characters, ending in `…` if anything was cut.
pub fn shorten(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect()
}

/// [`shorten`] for a model, which is told if there was more.
pub fn shorten_with_note(text: &str, max_chars: usize) -> String {
    let start = shorten(text, max_chars);
    if start == text { start } else { start + "\n\n[The rest is left out: it is too long.]" }
}

/// The start of a text on one line, for a list or a suggestion.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    shorten(&one_line(text), max_chars)
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: i64) -> String {
    let digits = number.unsigned_abs().to_string();
    let mut out = String::from(if number < 0 { "-" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

/// The candidate that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = shorten(&key(typed), 100);
    let scored = candidates
        .into_iter()
        .map(|each| (strsim::normalized_damerau_levenshtein(&typed, &key(each)), each));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_whole_in_either_script() {
        for (text, name, expected) in [
            ("hey MIA!", "mia", true),
            ("ＭＩＡ？", "Mia", true),
            ("off to miami", "mia", false),
            ("miami, then mia", "mia", true),
            ("今日Miaと話した", "mia", true),
            ("昨日ﾐｹが来た", "ミケ", true),
            ("ミケー！", "ミケ", true),
            ("ミケランジェロ", "ミケ", false),
            ("ひなちゃんおはよう", "ひな", true),
            ("anything", "", false),
        ] {
            assert_eq!(find_name(&fold(text), &fold(name)).is_some(), expected, "{name} in {text}");
        }
    }

    #[test]
    fn lists_take_any_comma_and_drop_repeats() {
        assert_eq!(list(" Hina ,ひな、ＨＩＮＡ，, big  sis"), ["Hina", "ひな", "big sis"]);
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shorten("あいうえお", 5), "あいうえお");
        assert_eq!(shorten("あいうえお", 4), "あいう…");
    }

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([0, 999, 1000, -1234567].map(grouped), ["0", "999", "1,000", "-1,234,567"]);
    }
}
