//! CHARX: a zip with `card.json` at its root, perhaps appended to a JPEG. Only the entries that are
//! asked for are unpacked.

use std::io::{Cursor, Read};

use aho_corasick::AhoCorasick;
use tabane_domain::limits::{IMAGE_BYTES, MIB};
use tabane_domain::{Phrase, phrase, refuse};
use zip::ZipArchive;

use crate::json::JSON_BYTES;

const MAX_ENTRIES: usize = 20_000;
/// The most records that look like an archive's end. The zip reader tries each of them.
const MAX_END_RECORDS: usize = 100;

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// The picture in front of the zip, or nothing.
    pub cover: &'a [u8],
}

impl<'a> Archive<'a> {
    /// `None` if there is no sign of a zip in `bytes`.
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Option<Self>, Phrase> {
        // Opening a zip builds its whole directory, so its size is judged from the bytes first.
        let signatures = AhoCorasick::new([b"PK\x03\x04", b"PK\x01\x02", b"PK\x05\x06"]);
        let (mut start, mut entries, mut ends) = (None, 0, 0);
        for found in signatures.iter().flat_map(|all| all.find_iter(bytes)) {
            match found.pattern().as_usize() {
                0 => start = start.or(Some(found.start())),
                1 => entries += 1,
                _ => ends += 1,
            }
            if entries > MAX_ENTRIES || ends > MAX_END_RECORDS {
                refuse!("card-too-many-parts", limit = MAX_ENTRIES);
            }
        }
        let Some(start) = start else { return Ok(None) };
        match ZipArchive::new(Cursor::new(bytes)) {
            Ok(zip) => {
                let cover = &bytes[..start.max(zip.offset() as usize).min(bytes.len())];
                Ok(Some(Self { zip, cover }))
            }
            Err(_) if ends == 0 => refuse!("card-cut-short"),
            Err(_) => refuse!("card-damaged"),
        }
    }

    pub(crate) fn card(&mut self) -> Result<Vec<u8>, Phrase> {
        self.entry("card.json", JSON_BYTES)?.ok_or(phrase!("card-zip-without-card"))
    }

    /// Whether it has the file in which RisuAI packs a card's scripts.
    pub(crate) fn has_module(&self) -> bool {
        self.zip.index_for_name("module.risum").is_some()
    }

    pub(crate) fn asset(&mut self, path: &str) -> Result<Option<Vec<u8>>, Phrase> {
        self.entry(path.trim_start_matches('/'), IMAGE_BYTES)
    }

    fn entry(&mut self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, Phrase> {
        let Some(index) = self.zip.index_for_name(path) else { return Ok(None) };
        let entry = self.zip.by_index(index).map_err(|_| phrase!("card-damaged"))?;
        let inflates = phrase!("card-inflates", megabytes = max_bytes / MIB);
        // What is as large packed as unpacked is no bomb, and its reader can judge its size.
        let max_bytes = max_bytes.max(entry.compressed_size().min(crate::FILE_BYTES) / 4 * 5);
        if entry.size() > max_bytes {
            return Err(inflates);
        }
        let mut bytes = Vec::new();
        match entry.take(max_bytes + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 > max_bytes => Err(inflates),
            Ok(_) => Ok(Some(bytes)),
            Err(_) => refuse!("card-damaged"),
        }
    }
}
