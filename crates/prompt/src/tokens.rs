//! A light estimate of token counts, for turns, where a full tokenizer would cost too much memory.
//!
//! The text is cut where `o200k_base` cuts it (words, numbers, runs of punctuation or spaces), and
//! each piece is charged what such a piece costs on average, in hundredths of a token.

const TOKEN: usize = 100;

/// About as many tokens as `o200k_base` makes of `text`, erring slightly high.
pub fn estimate(text: &str) -> usize {
    let bytes = text.as_bytes();
    let (mut at, mut cost) = (0, 0);
    let mut previous = ' ';
    while let Some(first) = text[at..].chars().next() {
        let before = at.checked_sub(1).map(|index| bytes[index]);
        let (length, price) = match first {
            'a'..='z' | 'A'..='Z' => word(&bytes[at..], before),
            '0'..='9' => {
                let digits = run(&bytes[at..], u8::is_ascii_digit);
                (digits, digits.div_ceil(3) * TOKEN)
            }
            _ if first.is_ascii_whitespace() => spaces(&bytes[at..]),
            _ if first.is_ascii() => punctuation(&bytes[at..], before),
            _ => (first.len_utf8(), wide(first, previous)),
        };
        (at, cost, previous) = (at + length, cost + price, first);
    }
    cost.div_ceil(TOKEN)
}

fn run(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| belongs(byte)).count()
}

/// The next word's length and cost. Most words are one token after a space, and more without one,
/// in capitals or when unspeakable.
fn word(rest: &[u8], before: Option<u8>) -> (usize, usize) {
    let capitals = run(rest, u8::is_ascii_uppercase);
    let length = capitals + run(&rest[capitals..], u8::is_ascii_lowercase);
    let past = |letters: usize| length.saturating_sub(letters);
    let by_length = match (capitals, before) {
        (2.., _) => past(2) * 18,
        (0, Some(b' ')) => past(6) * 2,
        (_, Some(b' ')) => past(4) * 4,
        (0, _) => past(3) * 9,
        (_, _) => past(3) * 17,
    };
    let is_vowel = |letter: &u8| {
        matches!(letter.to_ascii_lowercase(), b'a' | b'e' | b'i' | b'o' | b'u' | b'y')
    };
    let mut consonants = 0;
    let is_unspeakable = |letter: &&u8| {
        consonants = if is_vowel(letter) { 0 } else { consonants + 1 };
        consonants > 4
    };
    let clusters = rest[..length].iter().filter(is_unspeakable).count();
    let after_digit = before.is_some_and(|byte| byte.is_ascii_digit());
    let scrambled = if after_digit || capitals > 1 && length > capitals { past(1) * 25 } else { 0 };
    (length, TOKEN + by_length + past(13) * 25 + clusters * 30 + scrambled)
}

/// The length and cost of a run of spaces. The last joins what follows it, unless that is a number.
fn spaces(rest: &[u8]) -> (usize, usize) {
    let length = run(rest, u8::is_ascii_whitespace);
    let indent = rest[..length].iter().rev().take_while(|&&byte| byte != b'\n').count();
    let joins = indent > 0 && rest.get(length).is_some_and(|next| !next.is_ascii_digit());
    let pieces = usize::from(indent < length) + usize::from(indent > 1);
    (length, (pieces + usize::from(indent > 0 && !joins) + length / 24) * TOKEN)
}

fn punctuation(rest: &[u8], before: Option<u8>) -> (usize, usize) {
    let is_mark =
        |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !byte.is_ascii_whitespace();
    let marks = run(rest, is_mark);
    if marks == 1 && before != Some(b' ') {
        let letters = run(&rest[1..], u8::is_ascii_alphabetic);
        match (rest[0], letters) {
            (_, 0) => {}
            (b'\'', 1 | 2) => return (1 + letters, 25),
            (b'.' | b'_' | b'(' | b'-' | b'/', _) => return (1, 15),
            _ => return (1, 70),
        }
    }
    let changes = rest[..marks].windows(2).filter(|pair| pair[0] != pair[1]).count();
    let line_ends = run(&rest[marks..], |byte| matches!(byte, b'\r' | b'\n'));
    let extra = changes.min(2) * 8 + changes.saturating_sub(2) * 50 + (marks + line_ends) / 12 * 40;
    (marks + line_ends, TOKEN + extra)
}

fn wide(c: char, previous: char) -> usize {
    let is_hiragana = |c| ('ぁ'..='ゟ').contains(&c);
    match c {
        'ぁ'..='ゟ' if is_hiragana(previous) => 59,
        'ぁ'..='ゟ' => 96,
        '゠'..='ヿ' => 75,
        '\u{4e00}'..='\u{9fff}' => 97,
        '\u{3000}'..='\u{303f}' | '\u{ff01}'..='\u{ff60}' => 90,
        '\u{ac00}'..='\u{d7af}' => 80,
        // An accented letter, which splits a word whose halves are charged by themselves.
        '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' | '’' => 15,
        '\u{400}'..='\u{4ff}' => 33,
        '\u{370}'..='\u{3ff}' | '\u{530}'..='\u{6ff}' | '\u{900}'..='\u{e7f}' => 45,
        '\u{80}'..='\u{bf}' | '\u{2000}'..='\u{206f}' | '\u{2190}'..='\u{2193}' => TOKEN,
        '\u{fe0f}' => 40,
        '\u{2600}'..='\u{27bf}' | '\u{1f600}'..='\u{1f64f}' => 160,
        '\u{1f000}'..='\u{1faff}' => 230,
        '\u{10000}'.. => 3 * TOKEN,
        _ => 2 * TOKEN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_stay_close_to_the_real_tokenizer() {
        let real = tiktoken_rs::o200k_base().unwrap();
        let chat = "Ren: hey, are we still on for Friday? I can't do 7 but 8:30 works.\n\
            Aoi: Sure! I'll bring the projector, and Ben said he's making curry again.\n\
            Ben: Only if somebody else does the washing up this time...\n";
        let japanese = "レン: 今日はめっちゃ疲れたから早めに寝るね。明日の集合って何時だっけ？\n\
            アオイ: 駅の北口に十時だよ。チケットは私が持っていくから、忘れ物しないでね。\n";
        for (text, lowest, highest) in [
            (chat, 0.98, 1.1),
            (japanese, 0.95, 1.12),
            (include_str!("../../domain/src/audience.rs"), 0.97, 1.1),
            (include_str!("../../../LICENSE-APACHE"), 0.97, 1.1),
            ("gg 🎉🎉 so cute 🥺 ❤️ 😂😂 👍🏽 🦊 ✨ 🇯🇵 👨‍👩‍👧", 0.9, 1.25),
            ("我们周五去海边露营，你要不要一起来？", 0.9, 1.35),
            ("Привет, как у тебя дела сегодня вечером?", 0.9, 1.35),
            ("https://example.com/watch?v=dQ4w9WgXcZ&t=175928847299117063", 0.85, 1.25),
        ] {
            let ratio = estimate(text) as f64 / real.encode_ordinary(text).len() as f64;
            assert!((lowest..=highest).contains(&ratio), "{ratio} for {text:.40}");
        }
        assert_eq!((estimate(""), estimate("[2026-05-08]\n")), (0, 8));
    }
}
