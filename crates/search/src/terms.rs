//! From a text to the terms by which it is indexed and looked up: stems for spaced scripts,
//! pairs of characters and single kanji for unspaced ones.

use std::ops::Range;

use tabane_domain::text;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::lexicon;

/// Longer words are cut to this, so that a pasted key or hash is still found by itself.
pub(crate) const WORD_CHARS: usize = 32;
/// The weight of a pair of characters that probably straddles two words.
pub(crate) const FAINT: f32 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Never empty, and without spaces or punctuation, but for the `@` of an account.
    pub text: String,
    /// How much of a word it is: 1 for a stem, less for a piece of unspaced text.
    pub weight: f32,
    /// Where it stands in the folded text.
    pub span: Range<usize>,
}

impl Term {
    pub fn is_unspaced(&self) -> bool {
        self.text.starts_with(text::is_unspaced)
    }
}

/// The terms of a text, in order and with repeats.
pub fn terms(text: &str) -> Vec<Term> {
    of_folded(&text::fold(text))
}

/// The terms that a text must have to be about the same thing: without those that may be grammar.
pub(crate) fn essential(text: &str) -> Vec<Term> {
    terms(text).into_iter().filter(|term| term.weight > FAINT).collect()
}

pub(crate) fn of_folded(folded: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    for (start, piece) in pieces(folded) {
        let span = start..start + piece.len();
        if piece.starts_with(text::is_unspaced) {
            push_unspaced(piece, start, &mut terms);
        } else if let Some(text) = word_term(piece) {
            terms.push(Term { text, weight: 1.0, span });
        }
    }
    terms
}

fn is_unspaced_letter(c: char) -> bool {
    text::is_unspaced(c) && !matches!(c, '・' | '゠')
}

fn is_spaced_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || !c.is_ascii() && c.is_alphanumeric() && !text::is_unspaced(c)
}

/// The words, runs of unspaced text and `@id` mentions of a folded text, with their offsets.
pub(crate) fn pieces(folded: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, &folded[at..]);
            let first = rest.chars().next()?;
            if let Some(tag) = markup(rest) {
                at += tag.len();
                if tag.starts_with("<@") && !tag.starts_with("<@&") {
                    return Some((start + 1, &tag[1..tag.len() - 1]));
                }
            } else if is_unspaced_letter(first) {
                at += rest.find(|c| !is_unspaced_letter(c)).unwrap_or(rest.len());
                return Some((start, &folded[start..at]));
            } else if is_spaced_letter(first) {
                at += word_length(rest);
                return Some((start, &folded[start..at]));
            } else {
                at += first.len_utf8();
            }
        }
    })
}

/// The mention, custom emoji or timestamp with which `rest` opens.
fn markup(rest: &str) -> Option<&str> {
    let inside = rest.strip_prefix('<')?;
    let body =
        ["@!", "@&", "@", "#", ":", "a:", "t:"].iter().find_map(|it| inside.strip_prefix(it))?;
    let end = body.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | ':'))?;
    let is_tag = body[end..].starts_with('>') && body[..end].contains(|c: char| c.is_ascii_digit());
    is_tag.then(|| &rest[..=rest.len() - body.len() + end])
}

fn word_length(rest: &str) -> usize {
    // Indian scripts have marks inside words, and so has a Turkish İ in lower case.
    let is_inside = |c| is_spaced_letter(c) || c < '\u{e00}' && is_combining_mark(c);
    let letters = |text: &str| text.find(|c| !is_inside(c)).unwrap_or(text.len());
    let length = letters(rest);
    match rest[length..].strip_prefix(['\'', '’']) {
        Some(ending) if letters(ending) > 0 => rest.len() - ending.len() + letters(ending),
        _ => length,
    }
}

fn word_term(word: &str) -> Option<String> {
    if word.starts_with('@') {
        return Some(word.replace('!', ""));
    }
    if word.ends_with("'t") || word.ends_with("’t") {
        return None;
    }
    let word = plain(without_clitics(word));
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_digits.len() < word.len() && matches!(after_digits, "st" | "nd" | "rd" | "th") {
        return Some(word[..word.len() - 2].to_owned());
    }
    if word.is_empty() || lexicon::is_stop_word(&word) {
        return None;
    }
    let is_english = word.bytes().all(|byte| byte.is_ascii_lowercase());
    Some(if is_english { lexicon::stem(&word) } else { word })
}

/// A word without the little one that an apostrophe joins to it: "Ren's", "l'école".
pub(crate) fn without_clitics(word: &str) -> &str {
    match word.split_once(['\'', '’']) {
        Some((head, "s" | "m" | "d" | "re" | "ve" | "ll")) => head,
        Some(("l" | "d" | "j" | "m" | "n" | "s" | "t" | "qu" | "un" | "dell" | "nell", tail)) => {
            tail
        }
        _ => word,
    }
}

/// A word without accents and apostrophes.
pub(crate) fn plain(word: &str) -> String {
    let is_kept = |c: &char| !matches!(c, '\u{300}'..='\u{36f}' | '\'' | '’');
    if word.is_ascii() {
        word.chars().filter(is_kept).take(WORD_CHARS).collect()
    } else {
        word.nfd().filter(is_kept).take(WORD_CHARS).collect()
    }
}

/// What a longer English stem shares with most slips for it: its first letter and its consonants.
pub(crate) fn skeleton(term: &str) -> Option<String> {
    if term.len() < 5 || !term.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let mut consonants: Vec<char> = term.chars().filter(|&c| !"aeiouy".contains(c)).collect();
    consonants.sort_unstable();
    consonants.dedup();
    Some(['~'].into_iter().chain(term.chars().take(1)).chain(consonants).collect())
}

/// Whether one of two stems is probably the other, mistyped.
pub(crate) fn is_slip(a: &str, b: &str) -> bool {
    let is_near = a.len().min(b.len()) >= 5 && a.len().abs_diff(b.len()) <= 1;
    is_near
        && a.as_bytes()[0] == b.as_bytes()[0]
        && skeleton(a).is_some_and(|shape| Some(shape) == skeleton(b))
        && strsim::osa_distance(a, b) == 1
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Kanji,
    Hiragana,
    /// Katakana, and the other scripts whose characters are sounds.
    Sounds,
    Grammar,
}

fn script(c: char) -> Script {
    match c {
        'ぁ'..='ゟ' => Script::Hiragana,
        '\u{3005}'..='\u{3007}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' => {
            Script::Kanji
        }
        '\u{20000}'.. => Script::Kanji,
        _ => Script::Sounds,
    }
}

pub(crate) fn is_hiragana(c: char) -> bool {
    script(c) == Script::Hiragana
}

/// People write the same word in either kana: りんご, リンゴ.
fn as_hiragana(c: char) -> char {
    let shifted = ('ァ'..='ヶ').contains(&c).then(|| char::from_u32(c as u32 - 0x60));
    shifted.flatten().unwrap_or(c)
}

fn is_particle(c: char) -> bool {
    "はがをにのでともへやかねよなだ".contains(c)
}

fn push_unspaced(run: &str, offset: usize, terms: &mut Vec<Term>) {
    use Script::{Grammar, Hiragana, Kanji, Sounds};
    let mut grammar = lexicon::UNSPACED_GRAMMAR.spans(run).into_iter().peekable();
    let mut classify = |(at, c): (usize, char)| {
        while grammar.next_if(|span| span.end <= at).is_some() {}
        let is_grammar = grammar.peek().is_some_and(|span| span.contains(&at));
        (offset + at, c, if is_grammar { Grammar } else { script(c) })
    };
    let letters: Vec<_> = run.char_indices().map(&mut classify).collect();
    for (index, &(at, first, kind)) in letters.iter().enumerate() {
        // Korean puts a space before a word, but none between it and its particle.
        let is_whole =
            || letters.len() == 1 || lexicon::is_korean_particle(&run[first.len_utf8()..]);
        if kind == Kanji && first != '々' || kind == Sounds && index == 0 && is_whole() {
            let text = as_hiragana(first).to_string();
            terms.push(Term { text, weight: 0.5, span: at..at + first.len_utf8() });
        }
        let Some(&(next_at, second, next_kind)) = letters.get(index + 1) else { break };
        // かに and もも are spelt like particles, but stand where none can.
        let is_noun =
            || index == 0 || letters.get(index + 2).is_some_and(|it| "をが".contains(it.1));
        let weight = match (kind, next_kind) {
            _ if first == 'を' || second == 'を' => continue,
            (Kanji, Kanji) | (Sounds, Sounds) => 0.6,
            (Hiragana, Hiragana) if is_particle(first) && is_particle(second) && !is_noun() => {
                continue;
            }
            (Hiragana, Hiragana) => 0.4,
            (Kanji, Sounds) | (Sounds, Kanji) => 0.3,
            (Kanji, Hiragana) if !is_particle(second) => 0.3,
            (Hiragana, Sounds) if second == 'ー' => 0.3,
            (Sounds, Hiragana) if first == 'ー' && !is_particle(second) => 0.3,
            (Hiragana, Kanji) if !is_particle(first) => FAINT,
            // What looks like grammar may be part of a word: the どう of ぶどう.
            (Hiragana, Grammar) | (Grammar, Hiragana) if script(first) == script(second) => FAINT,
            _ => continue,
        };
        let text = String::from_iter([first, second].map(as_hiragana));
        terms.push(Term { text, weight, span: at..next_at + second.len_utf8() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str) -> String {
        terms(text).into_iter().map(|term| term.text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn texts_become_their_terms() {
        for (text, expected) in [
            ("The cats were running!", "cat run"),
            ("Gina's mum didn't go", "gina mother go"),
            ("ask <@!42> in <#7> <:blob_wave:99> <t:17:R>", "ask @42"),
            ("the 3rd of three", "3 3"),
            ("a <b> c", "b c"),
            ("東京の猫", "東 東京 京 猫"),
            ("ミケです", "みけ"),
            ("かにを買う", "かに 買 買う"),
            ("집에서 개발", "집 집에 에서 개발"),
            ("l'école İzmir", "ecol izmir"),
            ("\"x\" OR y* NEAR(z) -- ;", "x y near z"),
        ] {
            assert_eq!(spelled(text), expected, "{text}");
        }
    }

    #[test]
    fn forms_of_one_word_have_the_same_terms() {
        for (one, other) in [
            ("ＣＡＦÉ", "cafe"),
            ("bought", "buying"),
            ("favourite colours", "favorite color"),
            ("Ren’s", "Ren"),
            ("ﾘﾝｺﾞ", "りんご"),
            ("pic\u{200b}nic", "picnic"),
        ] {
            assert_eq!(spelled(one), spelled(other));
            assert!(!spelled(one).is_empty());
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(4),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn a_term_is_one_word_from_its_place(text in "(\\PC|[<>@!:'’ 1a猫のー]){0,60}") {
            let folded = text::fold(&text);
            for term in terms(&text) {
                assert!(folded.get(term.span).is_some());
                assert!(!term.text.is_empty() && !term.text.contains([' ', ',', ';', '|', '"']));
            }
        }
    }
}
