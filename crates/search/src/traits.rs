//! Signs of what a message tells, as bits of its header.

use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::{self, SELF_MARKS, SELF_WORDS, TIME_MARKS, TIME_WORDS};
use crate::terms::{self, FAINT, Term};

pub const ASKS: u16 = 1;
pub const FIRST_PERSON: u16 = 1 << 1;
pub const DATED: u16 = 1 << 2;
/// It has a name, a title or a number in it.
pub const SPECIFIC: u16 = 1 << 3;
pub const ONLY_CHATTER: u16 = 1 << 4;
pub const CORRECTS: u16 = 1 << 5;
/// It is laughter, a greeting or a nod, and nothing else.
pub const IDLE: u16 = 1 << 6;
/// Its author says what they like or are used to.
pub const TASTE: u16 = 1 << 7;
/// Its author says what they cannot or will not have.
pub const LIMIT: u16 = 1 << 8;
/// The same for health or diet. It is a kind of its own, so that no number of dislikes buries it.
pub const NEED: u16 = 1 << 9;

static QUESTION: LazyLock<Regex> = LazyLock::new(|| lexicon::pattern(lexicon::QUESTION));
static TASTES: LazyLock<Regex> = LazyLock::new(|| lexicon::pattern(lexicon::TASTE));
static LIMITS: LazyLock<Regex> = LazyLock::new(|| lexicon::pattern(lexicon::LIMIT));
static NEEDS: LazyLock<Regex> = LazyLock::new(|| lexicon::pattern(lexicon::NEED));
static IDIOMS: LazyLock<Regex> = LazyLock::new(|| lexicon::pattern(lexicon::IDIOM));

pub fn of(said: &str, folded: &str, terms: &[Term]) -> u16 {
    let has_any = |marks: &[&str]| marks.iter().any(|mark| folded.contains(mark));
    let is_time =
        |word: &str| TIME_WORDS.contains(&word) || word.len() > 3 && word.ends_with("day");
    let has_name = said
        .as_bytes()
        .windows(4)
        .any(|run| matches!(run, [b'a'..=b'z', b' ', b'A'..=b'Z', b'a'..=b'z']));
    // Japanese has no capitals, but writes many names in katakana.
    let has_name = has_name
        || folded.split(|c| !('ァ'..='ー').contains(&c)).any(|run| run.chars().count() > 2);
    let straight = folded.replace('’', "'");
    let literal = IDIOMS.replace_all(&straight, " ");
    let says = |pattern: &Regex| about_its_author(&literal).any(|it| pattern.is_match(it));
    let signs = [
        (CORRECTS, crate::intent::may_correct(folded)),
        (ASKS, QUESTION.is_match(folded)),
        (FIRST_PERSON, has_self_word(folded) || has_any(SELF_MARKS)),
        (DATED, words(folded).any(is_time) || has_any(TIME_MARKS)),
        (
            SPECIFIC,
            has_name || folded.contains(|c: char| c.is_ascii_digit() || "\"“「".contains(c)),
        ),
        (ONLY_CHATTER, terms.iter().all(|term| lexicon::is_chatter(&term.text))),
        (IDLE, is_idle(folded, terms)),
        (TASTE, says(&TASTES)),
        (LIMIT, says(&LIMITS)),
        (NEED, says(&NEEDS)),
    ];
    signs.into_iter().filter(|sign| sign.1).map(|sign| sign.0).sum()
}

fn words(folded: &str) -> impl Iterator<Item = &str> {
    folded.split(|c: char| !c.is_ascii_alphabetic())
}

fn has_self_word(folded: &str) -> bool {
    words(folded).any(|word| SELF_WORDS.contains(&word))
}

/// The statements that may be about whoever made them. Japanese leaves that unsaid.
fn about_its_author(folded: &str) -> impl Iterator<Item = &str> {
    folded.split_inclusive(['.', '!', '?', '\n', '。']).filter(|sentence| {
        !QUESTION.is_match(sentence)
            && (has_self_word(sentence) || sentence.contains(tabane_domain::text::is_unspaced))
    })
}

fn is_idle(folded: &str, terms: &[Term]) -> bool {
    let is_empty_of_sense = |term: &Term| {
        term.weight <= FAINT || term.text.starts_with('@') || lexicon::is_reaction(&term.text)
    };
    if !terms.iter().any(Term::is_unspaced) {
        return terms.iter().all(is_empty_of_sense);
    }
    let (mut rest, mut end) = (String::new(), 0);
    for span in lexicon::UNSPACED_REACTIONS.spans(folded) {
        rest.extend([&folded[end..span.start], " "]);
        end = span.end;
    }
    rest += &folded[end..];
    terms::of_folded(&rest.replace('ー', "")).iter().all(is_empty_of_sense)
}

#[cfg(test)]
mod tests {
    use tabane_domain::text;

    use super::*;

    fn check(sign: u16, with: &[&str], without: &[&str]) {
        for said in with.iter().chain(without) {
            let folded = text::fold(said);
            let signs = of(said, &folded, &terms::of_folded(&folded));
            assert_eq!(signs & sign != 0, with.contains(said), "{said}");
        }
    }

    #[test]
    fn a_line_is_idle_only_if_it_is_all_reaction() {
        check(
            IDLE,
            &[
                "ok",
                "hahahaha nice",
                "<@4> thanks!",
                "😂",
                "うんうん",
                "なるほどー笑",
                "そうですねwwww",
            ],
            &["I love my job", "tomorrow", "ok, 7", "明日", "草津です", "うん、カレー"],
        );
    }

    #[test]
    fn tastes_and_limits_are_what_people_state_of_themselves() {
        check(NEED, &["im lactose intolerant", "えびアレルギーなんだ"], &["is it vegan?"]);
        check(
            LIMIT,
            &["I can’t swim", "お酒は飲めません"],
            &[
                "I can't wait!",
                "I don't know",
                "Ben hates jazz",
                "do I hate it?",
                "辛いの苦手ですか",
            ],
        );
        check(
            TASTE,
            &["i really like jazz", "My favourite is mint", "猫派です", "甘いもの大好き"],
            &["I feel like a fool", "I'd love to", "I love that!", "何が好き？"],
        );
    }
}
