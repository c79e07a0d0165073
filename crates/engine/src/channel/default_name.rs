//! The default persona's name, たばね, is also the stem of the verb "to tie up".

use tabane_domain::text;

const NAME: &str = "たばね";
/// These make a verb of it anywhere. Each list is of words with spaces between them.
const CLEAR_ENDINGS: &str = "る てる てい てお てあ てみ られ させ ます まし ませ れば たら たまま た髪 ながら なきゃ なさい ちゃっ";
/// These do so after another word. Where a sentence opens with the name, they more likely begin the next.
const LIKELY_ENDINGS: &str =
    "て た ない なかっ なく なけれ ろ よう ず ちゃう とく といて やす にく";
/// What people say to someone, and that begins as one of those does.
const TO_SOMEONE: &str = "たち たすけ ただいま たの てつだ てば ようこそ ずっと";
/// After an object, as in 髪をたばね, it is a name only with one of these.
const AFTER_NAME: &str = "に が は と も の へ ちゃん さん";

/// Where a trigger word first calls its persona. Both are already folded.
pub(super) fn find_trigger(said: &str, word: &str) -> Option<usize> {
    if word != NAME {
        return text::find_name(said, word);
    }
    said.match_indices(NAME).map(|(at, _)| at).find(|&at| {
        let (before, after) = (&said[..at], &said[at + NAME.len()..]);
        let is_followed_by = |any: &str| any.split(' ').any(|it| after.starts_with(it));
        let is_likely_verb = before.ends_with(char::is_alphanumeric)
            && is_followed_by(LIKELY_ENDINGS)
            && !is_followed_by(TO_SOMEONE);
        let has_object = before.ends_with('を') && !is_followed_by(AFTER_NAME);
        !(is_followed_by(CLEAR_ENDINGS) || is_likely_verb || has_object)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verb_calls_nobody() {
        for verb in "髪をたばねてる 髪たばねたんだ 新聞をたばね、出す たばねるのが苦手 紐でたばねておいて 髪はたばねない".split(' ') {
            assert_eq!(find_trigger(verb, NAME), None, "{verb}");
        }
        let calls = "たばね たばねおはよう たばねちゃん ねえたばねたすけて たばねないしょだよ これをたばねに聞こう 髪をたばねてるよ、たばね";
        for call in calls.split(' ') {
            assert!(find_trigger(call, NAME).is_some(), "{call}");
        }
    }
}
