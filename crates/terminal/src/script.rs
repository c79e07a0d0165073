//! Lines from a pipe or a file, in whatever encoding they were saved.

use std::collections::VecDeque;
use std::io::{BufRead, Read};

use tabane_domain::encoding::decode;
use tabane_domain::limits::MIB;
use tabane_domain::{Phrase, phrase, refuse};

/// The longest line, and the longest script in an encoding other than UTF-8.
const MAX_BYTES: u64 = 16 * MIB;

pub struct Script<R> {
    reader: R,
    decoded: VecDeque<String>,
}

impl<R: BufRead> Script<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, decoded: VecDeque::new() }
    }

    /// The next line. UTF-8 is read a line at a time, since the writer may be waiting for our
    /// answer. Another encoding can be told only from all of the text.
    pub fn next_line(&mut self) -> Result<Option<String>, Phrase> {
        if self.decoded.is_empty() {
            let unreadable = |cause: String| phrase!("input-unreadable", cause = cause);
            let mut reader = self.reader.by_ref().take(MAX_BYTES + 1);
            let mut bytes = Vec::new();
            reader.read_until(b'\n', &mut bytes).map_err(|error| unreadable(error.to_string()))?;
            if str::from_utf8(&bytes).is_err() {
                reader.read_to_end(&mut bytes).map_err(|error| unreadable(error.to_string()))?;
            }
            if reader.limit() == 0 {
                refuse!("input-too-long", limit = MAX_BYTES / MIB);
            }
            let text = decode(&bytes)
                .map_err(|cause| phrase!("input-unreadable", cause = Phrase::from(cause)))?;
            self.decoded.extend(text.lines().map(str::to_owned));
        }
        Ok(self.decoded.pop_front())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Result<Vec<String>, Phrase> {
        let mut script = Script::new(bytes);
        std::iter::from_fn(|| script.next_line().transpose()).collect()
    }

    #[test]
    fn a_script_reads_alike_however_it_was_saved() {
        let text = "/help\n\n金曜日は映画の夜です。みんなで集まりましょう。\nbye";
        let windows = text.replace('\n', "\r\n");
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{windows}").encode_utf16().flat_map(order).collect::<Vec<_>>()
        };
        for bytes in [
            text.into(),
            format!("\u{feff}{windows}\r\n").into(),
            text.replace('\n', "\r").into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            encoding_rs::SHIFT_JIS.encode(&windows).0.into_owned(),
            encoding_rs::ISO_2022_JP.encode(&windows).0.into_owned(),
        ] {
            assert_eq!(lines(&bytes).unwrap(), text.lines().collect::<Vec<_>>(), "{bytes:?}");
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut script = Script::new(std::io::BufReader::new(std::io::repeat(b'a')));
        assert_eq!(script.next_line().unwrap_err().key(), "input-too-long");
    }
}
