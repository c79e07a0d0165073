//! From a file's bytes to its text. Every file that people give us goes through here.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use crate::{Phrase, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Undecodable {
    HoldsNuls,
    Damaged,
}

impl From<Undecodable> for Phrase {
    fn from(cause: Undecodable) -> Self {
        match cause {
            Undecodable::HoldsNuls => phrase!("text-binary"),
            Undecodable::Damaged => phrase!("text-damaged"),
        }
    }
}

/// The text of a file, without a byte order mark and with LF line ends.
pub fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    let (text, _, is_damaged) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let text = normalized(&text)?;
    if is_damaged { Err(Undecodable::Damaged) } else { Ok(text) }
}

/// [`decode`] for a web page that names its encoding. `None` if the label is no encoding's, or
/// if more than `max_stray` characters do not fit it. Fewer show as `�`, as in a browser.
pub fn decode_as(
    label: &str,
    bytes: &[u8],
    max_stray: usize,
) -> Option<Result<String, Undecodable>> {
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())?.output_encoding();
    let text = encoding.decode(bytes).0;
    (text.matches(char::REPLACEMENT_CHARACTER).count() <= max_stray).then(|| normalized(&text))
}

fn normalized(text: &str) -> Result<String, Undecodable> {
    if text.contains('\0') {
        return Err(Undecodable::HoldsNuls);
    }
    // Old editors end a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', ""))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{
        BIG5, EUC_JP, EUC_KR, GBK, ISO_2022_JP, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252,
    };

    use super::*;

    const JAPANESE: &str = "港の地図は灯台の一階にあります。金曜日は休館です。\n";

    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    }

    #[test]
    fn utf8_and_marked_utf16_give_the_same_text() {
        for text in ["港の地図 harbour map", "plain\n", "é", "Привет, мир", JAPANESE, ""]
        {
            let marked = format!("\u{feff}{text}");
            let wide = [u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(&marked, order));
            for bytes in [text.into(), marked.into_bytes()].into_iter().chain(wide) {
                assert_eq!(decode(&bytes).as_deref(), Ok(text), "{bytes:x?}");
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
            (GBK, "我们周五去海边露营，记得带上地图和帐篷。"),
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
    fn line_ends_become_lf() {
        assert_eq!(decode(b"one\r\ntwo\rthree\n\x1a").unwrap(), "one\ntwo\nthree\n");
    }

    #[test]
    fn what_holds_nuls_is_no_text() {
        let unmarked = utf16("harbour map", u16::to_le_bytes);
        for bytes in [&unmarked[..], b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\xff\xfe\0\0a\0\0\0"] {
            assert_eq!(decode(bytes), Err(Undecodable::HoldsNuls), "{bytes:x?}");
        }
    }

    #[test]
    fn a_marked_file_with_a_broken_character_is_refused() {
        for bytes in [&b"\xff\xfea\0b"[..], b"\xef\xbb\xbfmap \xe3\x81"] {
            assert_eq!(decode(bytes), Err(Undecodable::Damaged), "{bytes:x?}");
        }
    }
}
