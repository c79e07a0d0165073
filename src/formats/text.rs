//! Text files in the encodings that people really have.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, ISO_2022_JP, SHIFT_JIS, UTF_16BE, UTF_16LE,
};
use serde::{Deserialize, Serialize};

use crate::domain::{Phrase, phrase};

/// How many characters are enough to judge whether a reading makes sense.
const SAMPLE_CHARS: usize = 1_000;
/// How much of a file, from its first byte outside ASCII, the detector sees.
const SAMPLE_BYTES: usize = 64 * 1024;
/// With fewer bytes outside ASCII than this, the detector's statistics are no better than chance.
const TELLING_BYTES: usize = 16;

const EAST_ASIAN: [&Encoding; 5] = [SHIFT_JIS, EUC_JP, GBK, BIG5, EUC_KR];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Undecodable {
    Binary,
    UnknownEncoding,
    BrokenCharacter { line: usize },
    CutShort,
}

impl From<Undecodable> for Phrase {
    fn from(cause: Undecodable) -> Self {
        match cause {
            Undecodable::Binary => phrase!("text-binary"),
            Undecodable::UnknownEncoding => phrase!("text-encoding"),
            Undecodable::BrokenCharacter { line } => phrase!("text-damaged", line = line),
            Undecodable::CutShort => phrase!("text-cut-short"),
        }
    }
}

/// The text of a file, without a BOM and with LF line ends. What is no text, or could as well be
/// in one encoding as in another, is refused.
pub fn decode(bytes: &[u8]) -> Result<String, Phrase> {
    Ok(detect(bytes)?)
}

/// [`decode`], for a caller that tells the causes apart.
pub fn detect(bytes: &[u8]) -> Result<String, Undecodable> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, rest @ ..] => utf32(rest, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, rest @ ..] => utf32(rest, u32::from_be_bytes),
        [0xff, 0xfe, rest @ ..] => strictly(UTF_16LE, rest),
        [0xfe, 0xff, rest @ ..] => strictly(UTF_16BE, rest),
        [0xef, 0xbb, 0xbf, rest @ ..] => Some(utf8(rest)?),
        _ => Some(unmarked(bytes)?),
    };
    let text = text.ok_or(Undecodable::CutShort)?;
    // Old editors end a file with Ctrl-Z, and some programs pad one with NULs.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if is_binary(text.as_bytes()) {
        return Err(Undecodable::Binary);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace(['\0', '\u{feff}'], ""))
}

fn unmarked(bytes: &[u8]) -> Result<String, Undecodable> {
    let is_utf8 = str::from_utf8(bytes).is_ok();
    if (!is_utf8 || bytes.iter().copied().any(is_control))
        && let Some(text) = wide(bytes)
    {
        return Ok(text);
    }
    let shifts = |pair: &[u8]| pair == b"\x1b$";
    if bytes.is_ascii()
        && bytes.windows(2).any(shifts)
        && let Some(text) = strictly(ISO_2022_JP, bytes)
    {
        return Ok(text);
    }
    if !is_utf8 && is_binary(bytes) {
        return Err(Undecodable::Binary);
    }
    if is_utf8 || is_mostly_utf8(bytes) {
        return utf8(bytes);
    }
    legacy(bytes).ok_or(Undecodable::UnknownEncoding)
}

fn strictly(encoding: &'static Encoding, bytes: &[u8]) -> Option<String> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).map(Into::into)
}

fn utf8(bytes: &[u8]) -> Result<String, Undecodable> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let breaks = bytes.iter().take(error.valid_up_to()).filter(|&&byte| byte == b'\n');
        Undecodable::BrokenCharacter { line: breaks.count() + 1 }
    })
}

/// Damaged UTF-8 would pass for some older encoding, and come out as garbage throughout.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        broken += chunk.invalid().len();
    }
    sound > 3 * broken
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Option<String> {
    let (units, []) = bytes.as_chunks() else { return None };
    units.iter().map(|&each| char::from_u32(unit(each))).collect()
}

/// UTF-16 or UTF-32 without a BOM. Most bytes decode as UTF-16, so the result has to look like
/// writing too.
fn wide(bytes: &[u8]) -> Option<String> {
    let in_utf32 = [u32::from_le_bytes, u32::from_be_bytes].map(|unit| utf32(bytes, unit));
    let in_utf16 = [UTF_16BE, UTF_16LE].map(|encoding| strictly(encoding, bytes));
    let readings = in_utf32.into_iter().chain(in_utf16).flatten();
    let scored = readings.filter(|text| !is_binary(text.as_bytes())).filter_map(|text| {
        // Pairs of ordinary letters read as ideographs, but never as ASCII or kana.
        let telling = share(text.chars(), |c| c.is_ascii() || is_kana(c));
        let everyday = share(text.chars(), |c| {
            c < '\u{700}' || EAST_ASIAN.iter().any(|encoding| is_everyday(encoding, c))
        });
        (telling > 0.0 && everyday >= 0.8).then_some((telling + everyday, text))
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, text)| text)
}

/// One of the encodings from before Unicode.
fn legacy(bytes: &[u8]) -> Option<String> {
    let start = bytes.iter().position(|byte| !byte.is_ascii())?.saturating_sub(16);
    let sample = bytes.get(start..bytes.len().min(start + SAMPLE_BYTES))?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, start + sample.len() == bytes.len());
    let guess = detector.guess(None, Utf8Detection::Deny);

    if bytes.iter().filter(|byte| !byte.is_ascii()).count() < TELLING_BYTES {
        let fits = |encoding: &&'static Encoding| {
            strictly(encoding, bytes).is_some_and(|text| is_east_asian(encoding, &text))
        };
        match EAST_ASIAN.into_iter().filter(fits).collect::<Vec<_>>()[..] {
            // An accent or a curly quote among plain letters.
            [] if guess.is_single_byte()
                && bytes.split(u8::is_ascii_whitespace).all(is_latin_word) => {}
            // Its everyday characters use bytes that the others do not.
            [only] if only == SHIFT_JIS || only == guess => return strictly(only, bytes),
            _ => return None,
        }
    }
    let text = strictly(guess, bytes)?;
    let makes_sense = if guess.is_single_byte() {
        is_alphabetic(&text)
    } else {
        share(text.chars().filter(|c| !c.is_ascii()), |c| is_everyday(guess, c) || is_half_kana(c))
            >= 0.7
    };
    makes_sense.then_some(text)
}

/// Whether a short reading is everyday characters, and no apostrophe that swallowed a letter.
fn is_east_asian(encoding: &'static Encoding, text: &str) -> bool {
    let runs = || text.split(|c: char| c.is_ascii()).filter(|run| !run.is_empty());
    let stands_alone = |word: &str| !word.is_empty() && !word.chars().any(|c| c.is_ascii());
    runs().flat_map(str::chars).all(|c| is_everyday(encoding, c))
        && (runs().any(|run| run.chars().count() > 1) || text.split_whitespace().any(stands_alone))
}

/// Whether a reading in a one-byte encoding is words, and not a jumble of accents and signs.
fn is_alphabetic(text: &str) -> bool {
    let is_latin = |c: char| ('\u{80}'..'\u{370}').contains(&c);
    let words = text.split_whitespace().filter(|word| !word.is_ascii());
    let is_word = |word: &str| {
        let latin = word.chars().filter(|&c| is_latin(c)).count();
        let shouts = word.chars().zip(word.chars().skip(1)).any(|(left, right)| {
            left.is_lowercase() && right.is_uppercase() && !(left.is_ascii() && right.is_ascii())
        });
        !shouts && (latin <= 3 || latin * 2 <= word.chars().count())
    };
    !text.chars().any(|c| ('\u{80}'..='\u{9f}').contains(&c)) && share(words, is_word) >= 0.8
}

/// Whether `c` is in the part of an encoding that holds punctuation and the common characters.
fn is_everyday(encoding: &'static Encoding, c: char) -> bool {
    let mut buffer = [0; 4];
    let (bytes, _, _) = encoding.encode(c.encode_utf8(&mut buffer));
    let &[lead, trail] = bytes.as_ref() else { return false };
    match encoding.name() {
        "Shift_JIS" => matches!(lead, 0x81..=0x83 | 0x87..=0x98),
        "EUC-JP" => matches!(lead, 0xa1..=0xa5 | 0xb0..=0xcf),
        "GBK" => matches!(lead, 0xa1..=0xa5 | 0xb0..=0xd7) && trail >= 0xa1,
        "Big5" => matches!(lead, 0xa1 | 0xa4..=0xc6),
        _ => matches!(lead, 0xa1..=0xa4 | 0xb0..=0xc8) && trail >= 0xa1,
    }
}

fn share<T>(items: impl Iterator<Item = T>, counts: impl Fn(T) -> bool) -> f64 {
    let (mut all, mut counted) = (0_u32, 0_u32);
    for item in items.take(SAMPLE_CHARS) {
        all += 1;
        counted += u32::from(counts(item));
    }
    if all == 0 { 1.0 } else { f64::from(counted) / f64::from(all) }
}

fn is_kana(c: char) -> bool {
    ('\u{3000}'..='\u{30ff}').contains(&c)
}

fn is_half_kana(c: char) -> bool {
    ('\u{ff61}'..='\u{ff9f}').contains(&c)
}

fn is_latin_word(word: &[u8]) -> bool {
    word.iter().filter(|byte| !byte.is_ascii()).count() < 2
        || word.iter().any(u8::is_ascii_alphanumeric)
}

fn is_control(byte: u8) -> bool {
    matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f)
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().filter(|&&byte| is_control(byte)).count() * 50 > bytes.len()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

    use super::*;

    const JAPANESE: &str = "港の地図は灯台の一階にあります。金曜日は休館です。\n";
    const CHINESE: &str = "我们周五去海边露营，记得带上地图和帐篷。";

    fn unicode_forms(text: &str) -> [Vec<u8>; 5] {
        let wide = || text.chars().map(u32::from);
        [
            text.as_bytes().to_vec(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            wide().flat_map(u32::to_le_bytes).collect(),
            wide().flat_map(u32::to_be_bytes).collect(),
        ]
    }

    fn refusal(bytes: &[u8]) -> String {
        decode(bytes).unwrap_err().key().to_owned()
    }

    #[test]
    fn every_unicode_form_gives_the_same_text_with_or_without_a_bom() {
        for text in ["港の地図 harbour map", "plain\n", "こんにちは", "Привет, мир", JAPANESE, ""]
        {
            for bom in ["", "\u{feff}"] {
                for bytes in unicode_forms(&format!("{bom}{text}")) {
                    assert_eq!(decode(&bytes).as_deref(), Ok(text), "{bytes:x?}");
                }
            }
        }
    }

    #[test]
    fn older_encodings_are_recognised() {
        for (encoding, text) in [
            (SHIFT_JIS, JAPANESE),
            (SHIFT_JIS, "名前"),
            (SHIFT_JIS, "港の地図 harbour map"),
            (SHIFT_JIS, "{\"name\":\"ミケ\"}"),
            (EUC_JP, JAPANESE),
            (ISO_2022_JP, JAPANESE),
            (GBK, CHINESE),
            (BIG5, "我們週五去海邊露營，記得帶上地圖和帳篷。"),
            (EUC_KR, "우리는 금요일에 바닷가로 캠핑을 갑니다."),
            (WINDOWS_1251, "Карта гавани лежит на первом этаже маяка."),
            (WINDOWS_1252, "The café opens at nine."),
            (WINDOWS_1252, "It’s “fine” – and costs €5"),
            (WINDOWS_1252, "Größe und Straße"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0).as_deref(), Ok(text), "{encoding:?}");
        }
    }

    #[test]
    fn a_sample_too_short_to_tell_is_right_or_refused() {
        for encoding in EAST_ASIAN {
            for text in ["海", "港口", "地图 map", "港の地図 harbour map", "海边露营", "東京"]
            {
                let (bytes, _, unmappable) = encoding.encode(text);
                match decode(&bytes) {
                    Ok(read) => assert!(unmappable || read == text, "{encoding:?}: {read}"),
                    Err(refusal) => assert!(refusal.key().starts_with("text-")),
                }
            }
        }
    }

    #[test]
    fn line_ends_become_lf() {
        assert_eq!(decode(b"one\r\ntwo\rthree\n\x1a").unwrap(), "one\ntwo\nthree\n");
    }

    #[test]
    fn damage_is_named_rather_than_read_as_another_encoding() {
        let damaged = [JAPANESE.as_bytes(), b"\xe3\x81"].concat();
        assert_eq!(decode(&damaged), Err(phrase!("text-damaged", line = 2)));
        assert_eq!(refusal(b"\xff\xfea\0b"), "text-cut-short");
        assert_eq!(refusal(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"), "text-binary");
    }

    #[test]
    fn random_bytes_are_never_taken_for_text() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let bytes: Vec<u8> = (0..random.usize(200..600)).map(|_| random.u8(..)).collect();
            assert!(decode(&bytes).is_err(), "{bytes:x?}");
        }
    }
}
