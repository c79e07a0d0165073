//! What a persona's description says that it likes, and whether a message touches any of that.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use tabane_domain::{limits, text};

use crate::lexicon::{instances, pattern};
use crate::terms::{essential, terms};

/// Anything longer is a remark about the persona, and no subject of talk.
const MAX_WORDS: usize = 4;
const MAX_CHARS: usize = 40;

/// Each has the liked things in one of its groups.
static LIKINGS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?:§(?:likes|loves|enjoys|adores|collects|studies|fan of|fond of|keen on|expert (?:in|on)\
        |(?:interested|versed) in|(?:passionate|crazy) about|obsessed with|fascinated by|(?:love|passion) (?:of|for))§\
        |§(?:hobb(?:y|ies)|interests?|favou?rites?(?: [a-z]+)?)(?: is| are| includes?| ?[:=(\\[])\
        |(?:趣味|好物|特技|好きな[^はが:、。]{1,4})[は:])([^.;!?。\n]+)\
        |([^はが:.;!?。\n]+)[がに](?:大?好き|得意|夢中|目がない|興味がある|詳しい)(?:で[はも]?な|じゃな)?",
    )
});
static DENIAL: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?:§(?:not|never|no)(?: an?| very)?|n't) $|(?:で[はも]?な|じゃな)$"));
static BETWEEN: LazyLock<Regex> = LazyLock::new(|| pattern("[,、・/+&\"()\\[\\]]|§(?:and|or)§"));
/// From here on a sentence goes on to something else.
static TURN: LazyLock<Regex> =
    LazyLock::new(|| pattern("§(?:but|though|hates|dislikes|because|when)§|嫌い|苦手"));

/// The things that these texts say their subject likes, folded and without repeats.
pub fn interests_in<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for folded in texts.into_iter().map(text::fold) {
        for liking in LIKINGS.captures_iter(&folded) {
            let (Some(whole), Some(liked)) = (liking.get(0), liking.get(1).or(liking.get(2)))
            else {
                continue;
            };
            let before = &folded
                [folded.floor_char_boundary(whole.start().saturating_sub(12))..whole.start()];
            if DENIAL.is_match(before) || DENIAL.is_match(whole.as_str()) {
                continue;
            }
            let liked = TURN.split(liked.as_str()).next().unwrap_or_default();
            let items = BETWEEN.split(liked).flat_map(between_nouns).map(trimmed);
            found.extend(items.filter(|it| is_subject(it) && seen.insert(it.clone())));
        }
    }
    found.truncate(limits::INTERESTS);
    found
}

/// Splits at と and や, unless they may be part of a word in hiragana.
fn between_nouns(list: &str) -> Vec<&str> {
    let is_joint = |at: usize| list[..at].ends_with(|c| !('ぁ'..='ゟ').contains(&c));
    let joints = list.match_indices(['と', 'や']).filter(|(at, _)| is_joint(*at));
    let (mut items, mut start) = (Vec::new(), 0);
    for (at, joint) in joints {
        items.push(&list[std::mem::replace(&mut start, at + joint.len())..at]);
    }
    items.push(&list[start..]);
    items
}

fn trimmed(item: &str) -> String {
    let item = item.trim_matches(|c: char| !c.is_alphanumeric() && c != '{');
    let endings = ["です", "だ", "など", "こと"];
    text::one_line(endings.iter().fold(item, |item, ending| item.trim_end_matches(ending)))
}

/// A macro is none, and nor is a clause with an object.
fn is_subject(item: &str) -> bool {
    item.split(' ').count() <= MAX_WORDS
        && item.chars().count() <= MAX_CHARS
        && !item.contains(['{', 'を'])
        && !essential(item).is_empty()
}

/// The first of the interests that a message speaks of.
pub fn touched_interest<'a>(interests: &'a [String], said: &str) -> Option<&'a String> {
    let held: HashSet<String> = terms(said).into_iter().map(|term| term.text).collect();
    interests.iter().find(|interest| {
        let wanted = essential(interest);
        match wanted.last() {
            // Its noun is enough: whoever loves "old films" may join talk of films.
            Some(noun) if !noun.is_unspaced() => {
                held.contains(&noun.text)
                    || instances(&noun.text).iter().any(|it| held.contains(it))
            }
            Some(_) => wanted.iter().all(|term| held.contains(&term.text)),
            None => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn likings_are_found_in_prose_and_lists_of_either_language() {
        for (text, expected) in [
            (
                "Hina loves old films, cats and hiking, but hates rain.",
                &["old films", "cats", "hiking"][..],
            ),
            ("Hobbies: Chess / baking\r\nAge: 20", &["chess", "baking"]),
            ("Likes(\"tea\" + \"jazz\")", &["tea", "jazz"]),
            ("She is not fond of spiders, and dislikes noise.", &[]),
            ("Loves finding the right one again. Loves {{user}}.", &[]),
            ("ひなは猫と紅茶が大好き。趣味は読書や登山です。", &["猫", "紅茶", "読書", "登山"]),
            ("虫が好きではない。好きな食べ物：ラーメン、おとうふ", &["ラーメン", "おとうふ"]),
        ] {
            assert_eq!(interests_in([text]), expected, "{text}");
        }
    }

    #[test]
    fn talk_touches_an_interest_by_its_noun() {
        let interests = ["old films", "pets", "紅茶", "ラーメン"].map(String::from);
        for (said, expected) in [
            ("anyone seen a good film lately?", Some("old films")),
            ("my dog ate it", Some("pets")),
            ("昨日らーめん食べた", Some("ラーメン")),
            ("I am getting old", None),
            ("お茶と紅葉", None),
        ] {
            assert_eq!(touched_interest(&interests, said).map(String::as_str), expected, "{said}");
        }
    }

    #[test]
    fn any_description_gives_a_bounded_list() {
        let mut random = fastrand::Rng::with_seed(18);
        let parts =
            ["loves ", "not ", "猫", "と", "が好き", "趣味は", ", ", "。", "é", "cats", " ", "("];
        for _ in 0..2_000 {
            let text: String = (0..14).filter_map(|_| random.choice(parts)).collect();
            assert!(
                interests_in([&*text])
                    .iter()
                    .all(|it| text.contains(it.split(' ').next().unwrap()))
            );
        }
    }
}
