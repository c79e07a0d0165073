//! The default persona's name, たばね, is also the stem of the verb "to tie up".

use tabane_domain::text;

const NAME: &str = "たばね";
/// What makes a verb of it.
const VERB_ENDINGS: [&str; 25] = [
    "る",
    "て",
    "た",
    "ない",
    "なかっ",
    "なく",
    "なきゃ",
    "なけれ",
    "なさい",
    "ながら",
    "ます",
    "まし",
    "ませ",
    "れ",
    "ろ",
    "よう",
    "られ",
    "させ",
    "ず",
    "ちゃっ",
    "ちゃう",
    "とく",
    "といて",
    "やす",
    "にく",
];
/// What people say to someone, and that begins as one of those does.
const TO_SOMEONE: [&str; 9] =
    ["たん", "たち", "たすけ", "ただいま", "たのむ", "てつだ", "てば", "ようこそ", "やすみ"];
/// After an object, as in 髪をたばね, it is a name only with one of these.
const AFTER_NAME: [&str; 9] = ["に", "が", "は", "と", "も", "の", "へ", "ちゃん", "さん"];

/// Where a trigger word first calls its persona. Both are already folded.
pub(super) fn find_trigger(said: &str, word: &str) -> Option<usize> {
    if word != NAME {
        return text::find_name(said, word);
    }
    said.match_indices(NAME).map(|(at, _)| at).find(|&at| {
        let is_followed_by =
            |any: &[&str]| any.iter().any(|it| said[at + NAME.len()..].starts_with(it));
        let is_conjugated = is_followed_by(&VERB_ENDINGS) && !is_followed_by(&TO_SOMEONE);
        let has_object = said[..at].ends_with('を') && !is_followed_by(&AFTER_NAME);
        !is_conjugated && !has_object
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verb_calls_nobody() {
        for verb in [
            "髪をたばねてる",
            "髪たばねた",
            "新聞をたばね、出す",
            "たばねるのが苦手",
            "紐でたばねておいて",
            "髪をたばねたんだ",
        ] {
            assert_eq!(find_trigger(verb, NAME), None, "{verb}");
        }
        for call in [
            "たばね",
            "たばねおはよう",
            "たばねちゃん",
            "たばねたすけて",
            "これをたばねに聞こう",
            "髪をたばねてるよ、たばね",
        ] {
            assert!(find_trigger(call, NAME).is_some(), "{call}");
        }
    }
}
