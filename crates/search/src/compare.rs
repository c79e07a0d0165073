//! Whether two texts say the same, and whether one holds another.

use std::collections::HashSet;

use tabane_domain::text;

use crate::terms;
use crate::terms::terms;

const OPENING_BYTES: usize = 24;

/// Whether two memories state one fact. A false yes loses a fact, so only case, punctuation,
/// articles and polite endings may differ: word order, tense, numbers and negation all count.
pub fn same_fact(a: &str, b: &str) -> bool {
    // A new fact is compared with thousands, and nearly all differ in their first words.
    if opening_words(a).zip(opening_words(b)).any(|(one, other)| one != other) {
        return false;
    }
    let (first, second) = (normalized(a), normalized(b));
    if first.is_empty() { text::key(a) == text::key(b) } else { first == second }
}

/// The words, without signs, up to the first break after a few letters. No rule of [`normalized`]
/// reaches across such a break, so these are the first words of the whole fact too.
fn opening_words(fact: &str) -> impl Iterator<Item = String> {
    let mut breaks = fact.match_indices([' ', '、', '。']).map(|(at, mark)| at + mark.len());
    let end = breaks.find(|&end| end >= OPENING_BYTES).unwrap_or(fact.len());
    normalized(&fact[..end]).into_iter().filter(|word| word.starts_with(char::is_alphanumeric))
}

fn normalized(fact: &str) -> Vec<String> {
    let folded = text::fold(fact).replace('’', "'").replace("n't", " not");
    let mut words = Vec::new();
    let mut end = 0;
    for (start, piece) in terms::pieces(&folded) {
        words.extend(signs(&folded[end..start], piece));
        end = start + piece.len();
        if piece.starts_with(text::is_unspaced) {
            let endings = ["です", "である", "だ"];
            let plain = endings.iter().find_map(|it| piece.strip_suffix(it)).unwrap_or(piece);
            words.extend(plain.chars().map(String::from));
        } else if !is_filler(piece, &folded[end..]) {
            words.push(piece.to_owned());
        }
    }
    words.extend(signs(&folded[end..], ""));
    words
}

/// Whether a word adds nothing to a fact. The `A` that ends "blood type A" is no article.
fn is_filler(word: &str, after: &str) -> bool {
    matches!(word, "a" | "an" | "the" | "really" | "also") && after.starts_with(' ')
}

/// What stands between words and still means something: `C++`, `-5`, `$`, an emoji.
fn signs(between: &str, next_word: &str) -> impl Iterator<Item = String> {
    let before_number = next_word.starts_with(|c: char| c.is_ascii_digit());
    let is_idle = move |c: char| {
        c.is_whitespace() || ".,!;:\"'()“”。、「」・".contains(c) || c == '-' && !before_number
    };
    between.chars().filter(move |&c| !is_idle(c)).map(String::from)
}

/// Whether `text` holds the needle, whatever its case, width and spacing.
pub fn quotes(needle: &str, text: &str) -> bool {
    let needle = text::key(needle);
    !needle.is_empty() && text::key(text).contains(&needle)
}

/// How many distinct terms two texts have in common.
pub fn shared_terms(a: &str, b: &str) -> usize {
    let of = |text| terms(&text::key(text)).into_iter().map(|it| it.text).collect::<HashSet<_>>();
    of(a).intersection(&of(b)).count()
}

/// Whether `text` [`quotes`] the needle, or else holds all of its terms.
pub fn matches(needle: &str, text: &str) -> bool {
    let (needle, text) = (text::key(needle), text::key(text));
    if needle.is_empty() {
        return false;
    }
    if text.contains(&needle) {
        return true;
    }
    let held: HashSet<String> = terms(&text).into_iter().map(|term| term.text).collect();
    let wanted = terms::essential(&needle);
    !wanted.is_empty() && wanted.iter().all(|term| held.contains(&term.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_is_the_same_however_it_is_typed() {
        for (a, b) in [
            ("Ren likes cats.", " ren  likes ＣＡＴＳ"),
            ("Ren doesn't like tea", "Ren does not like tea!"),
            ("Ren is a vegan", "Ren is vegan"),
            ("レンは猫が好きです。", "レンは、猫が好き"),
            ("Ren is really also the best - 5 times over", "Ren is best -5 times over."),
            ("レンは、小さな黒い猫が、とても好き", "レンは小さな黒い猫がとても好きです。"),
        ] {
            assert!(same_fact(a, b), "{a} / {b}");
        }
    }

    #[test]
    fn facts_that_differ_in_meaning_are_kept_apart() {
        for (a, b) in [
            ("likes cats", "does not like cats"),
            ("Ren owes Aoi", "Aoi owes Ren"),
            ("Ren lives in Osaka", "Ren lived in Osaka"),
            ("Ren has a cat", "Ren has cats"),
            ("Ren writes C", "Ren writes C++"),
            ("It is 5 degrees", "It is -5 degrees"),
            ("Her blood type is A", "Her blood type is"),
            ("Ren loves 🐈", "Ren loves 🐕"),
            ("猫が好き", "猫が好きじゃない"),
        ] {
            assert!(!same_fact(a, b), "{a} / {b}");
        }
    }

    #[test]
    fn only_the_opening_of_a_long_fact_is_read_to_tell_it_from_another() {
        assert_eq!(opening_words(&"quokka ".repeat(280)).count(), 4);
    }

    #[test]
    fn a_needle_is_found_as_typed_or_by_all_its_terms() {
        for (needle, text, expected) in [
            ("ＰＩＣＮＩＣ", "The picnic moved", true),
            ("moving the picnic", "The picnic moved to Sunday", true),
            ("picnic on Monday", "The picnic moved to Sunday", false),
            ("to be", "To  be or not", true),
            ("the it", "it is the one", false),
            ("猫 名前", "うちの猫の名前はミケ", true),
            ("京都", "東京と都会", false),
            (" ", "anything", false),
        ] {
            assert_eq!(matches(needle, text), expected, "{needle} in {text}");
        }
    }
}
