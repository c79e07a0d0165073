//! Stems in languages other than English.
//!
//! A line of chat is too short to be sure of its language. So a word's own term never depends on
//! the language, and its stems in each language that the text may be in stand beside it. A question
//! and a message meet if they have a word in common, or a language.

use frostem::{Algorithm, Stemmer};
use tabane_domain::text;
use whatlang::{Lang, Script};

use crate::terms::Term;
use crate::{lexicon, terms};

/// What a stem begins with, so that the Spanish stem of "care" is not the English word "car".
const MARK: char = '=';
/// With fewer words no language is guessed. More than the most add only time.
const FEWEST_WORDS: usize = 6;
const MAX_WORDS: usize = 60;
/// English stop words that are everyday words in other languages too.
const ALSO_FOREIGN: &[&str] = &[
    "a", "ah", "also", "am", "an", "are", "as", "at", "be", "by", "do", "eh", "em", "for", "had",
    "has", "he", "her", "i", "in", "is", "me", "mine", "my", "no", "of", "oh", "ok", "okay", "on",
    "or", "over", "so", "to", "u", "um", "under", "was", "wat", "we", "will", "ya",
];

const LANGUAGES: [(Script, Lang, Algorithm); 26] = [
    (Script::Latin, Lang::Cat, Algorithm::Catalan),
    (Script::Latin, Lang::Ces, Algorithm::Czech),
    (Script::Latin, Lang::Dan, Algorithm::Danish),
    (Script::Latin, Lang::Deu, Algorithm::German),
    (Script::Latin, Lang::Est, Algorithm::Estonian),
    (Script::Latin, Lang::Fin, Algorithm::Finnish),
    (Script::Latin, Lang::Fra, Algorithm::French),
    (Script::Latin, Lang::Hun, Algorithm::Hungarian),
    (Script::Latin, Lang::Ind, Algorithm::Indonesian),
    (Script::Latin, Lang::Ita, Algorithm::Italian),
    (Script::Latin, Lang::Lit, Algorithm::Lithuanian),
    (Script::Latin, Lang::Nld, Algorithm::Dutch),
    (Script::Latin, Lang::Nob, Algorithm::Norwegian),
    (Script::Latin, Lang::Pol, Algorithm::Polish),
    (Script::Latin, Lang::Por, Algorithm::Portuguese),
    (Script::Latin, Lang::Ron, Algorithm::Romanian),
    (Script::Latin, Lang::Spa, Algorithm::Spanish),
    (Script::Latin, Lang::Swe, Algorithm::Swedish),
    (Script::Latin, Lang::Tur, Algorithm::Turkish),
    (Script::Cyrillic, Lang::Rus, Algorithm::Russian),
    (Script::Cyrillic, Lang::Ukr, Algorithm::Ukrainian),
    (Script::Arabic, Lang::Ara, Algorithm::Arabic),
    (Script::Arabic, Lang::Pes, Algorithm::Persian),
    (Script::Devanagari, Lang::Hin, Algorithm::Hindi),
    (Script::Greek, Lang::Ell, Algorithm::Greek),
    (Script::Tamil, Lang::Tam, Algorithm::Tamil),
];

pub(crate) fn is_stem(stored: &str) -> bool {
    stored.starts_with(MARK)
}

/// Gives the stems of one folded text's words.
pub(crate) struct Stems<'t> {
    folded: &'t str,
    /// The script whose language is known, and that language.
    known: Option<(Script, Lang)>,
}

impl<'t> Stems<'t> {
    pub fn of(folded: &'t str) -> Self {
        let words: Vec<_> = terms::pieces(folded).map(|it| it.1).take(MAX_WORDS).collect();
        let is_english = |word: &&&str| {
            let head = word.split(['\'', '’']).next().unwrap_or_default();
            let is_denial = word.ends_with("n't") || word.ends_with("n’t");
            is_denial || lexicon::is_stop_word(head) && !ALSO_FOREIGN.contains(word)
        };
        // Latin letters in Japanese are names, or English.
        let known = if words.iter().filter(is_english).count() * 6 >= words.len()
            || words.iter().any(|word| word.starts_with(text::is_unspaced))
        {
            Some((Script::Latin, Lang::Eng))
        } else if words.len() >= FEWEST_WORDS {
            let guess = whatlang::detect(&words.join(" ")).filter(whatlang::Info::is_reliable);
            // Other scripts have too few stemmers to be worth the risk of a wrong guess.
            guess.map(|it| (it.script(), it.lang())).filter(|it| it.0 == Script::Latin)
        } else {
            None
        };
        Self { folded, known }
    }

    pub fn of_term(&self, term: &Term) -> Vec<String> {
        let word = terms::without_clitics(&self.folded[term.span.clone()]);
        let is_english = self.known == Some((Script::Latin, Lang::Eng)) && word.is_ascii();
        if is_english || term.is_unspaced() || !is_inflectable(word, term) {
            return Vec::new();
        }
        let script = whatlang::detect_script(word);
        let language = self.known.filter(|it| Some(it.0) == script).map(|it| it.1);
        let possible = LANGUAGES
            .iter()
            .filter(|it| Some(it.0) == script && language.is_none_or(|known| known == it.1));
        let stems = possible.map(|it| terms::plain(&Stemmer::new(it.2).stem(word)));
        let mut stems: Vec<_> = stems.filter(|stem| stem.chars().count() > 1).collect();
        stems.sort_unstable();
        stems.dedup();
        stems.iter_mut().for_each(|stem| stem.insert(0, MARK));
        stems
    }
}

fn is_inflectable(word: &str, term: &Term) -> bool {
    word.chars().count() <= terms::WORD_CHARS
        && !word.contains(|c: char| c.is_numeric() || c == '@')
        && !lexicon::is_chatter(&term.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stems of a word of a text.
    fn stems(text: &str, word: &str) -> Vec<String> {
        let folded = text::fold(text);
        let terms = terms::of_folded(&folded);
        let term = terms.iter().find(|it| folded[it.span.clone()] == text::fold(word)).unwrap();
        Stems::of(&folded).of_term(term)
    }

    const GERMAN: &str = "Wir haben gestern endlich die beiden Häuser besichtigt, aber sie waren leider viel zu teuer";

    #[test]
    fn forms_of_a_word_share_a_stem_whether_or_not_the_language_is_known() {
        for (question, asked, message, said) in [
            ("где палатка?", "палатка", "я купила палатку", "палатку"),
            ("was ist mit dem Haus?", "Haus", GERMAN, "Häuser"),
            ("canción?", "canción", "me gustan esas canciones", "canciones"),
            ("et le cheval ?", "cheval", "on a vu des chevaux", "chevaux"),
            ("ev nerede?", "ev", "bugün evdeyim", "evdeyim"),
            ("gdzie namiot?", "namiot", "nie mam namiotu", "namiotu"),
            ("πού είναι η σκηνή;", "σκηνή", "δύο σκηνές", "σκηνές"),
        ] {
            let held = stems(message, said);
            assert!(stems(question, asked).iter().any(|it| held.contains(it)), "{asked}: {held:?}");
        }
    }

    #[test]
    fn a_text_of_known_language_has_no_stems_of_another() {
        assert_eq!(stems(GERMAN, "Häuser"), ["=haus"]);
        assert!(stems("Häuser", "Häuser").len() > 1);
        assert!(stems("where's my plane?", "plane").is_empty());
        assert!(stems("新しいphoneを買った", "phone").is_empty());
        assert!(!stems("what does палатку mean?", "палатку").is_empty());
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(4),
            failure_persistence: None,
            cases: 2_000,
            ..Default::default()
        })]

        #[test]
        fn any_word_has_stems_that_can_be_stored(
            text in "[a-zà-žı'’]{1,12}|[α-ωά-ί]{1,12}|[а-яёії]{1,12}|[ء-ْ]{1,9}|[ँ-्]{1,9}|[அ-்]{1,9}|\\PC{1,9}"
        ) {
            let folded = text::fold(&text);
            for stem in terms::of_folded(&folded).iter().flat_map(|it| Stems::of(&folded).of_term(it)) {
                assert!(is_stem(&stem) && !stem.contains([' ', ';', '|']));
            }
        }
    }
}
