//! The text chunks of a PNG, read as bytes: TomoriBot puts UTF-8 where PNG prescribes Latin-1.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use flate2::read::ZlibDecoder;
use tabane_domain::{Phrase, phrase, refuse};
use tabane_images::png::{Chunk, SIGNATURE};

use crate::json;
use crate::json::JSON_BYTES;

pub(crate) const ASSET_KEYWORD: &str = "chara-ext-asset_:";
/// The keywords under which a card is stored, in the order of preference.
const CARD_KEYWORDS: [&str; 5] = ["TomoriPreset", "ccv3", "chara", "char", "naidata"];
const MAX_TEXT_CHUNKS: usize = 20_000;
const END_CHUNK: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

pub(crate) struct Png<'a> {
    /// The file without its text chunks.
    pub picture: Vec<u8>,
    texts: Vec<Chunk<'a>>,
}

impl<'a> Png<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self, Phrase> {
        let mut png = Self { picture: SIGNATURE.to_vec(), texts: Vec::new() };
        let mut rest = bytes.strip_prefix(SIGNATURE).ok_or(phrase!("card-damaged"))?;
        loop {
            let (chunk, after) = Chunk::split(rest).ok_or_else(|| phrase!("card-cut-short"))?;
            match chunk.kind {
                b"IEND" => break,
                b"tEXt" | b"zTXt" | b"iTXt" if png.texts.len() == MAX_TEXT_CHUNKS => {
                    refuse!("card-too-many-parts", limit = MAX_TEXT_CHUNKS)
                }
                b"tEXt" | b"zTXt" | b"iTXt" => png.texts.push(chunk),
                _ => png.picture.extend(&rest[..rest.len() - after.len()]),
            }
            rest = after;
        }
        png.picture.extend(END_CHUNK);
        Ok(png)
    }

    /// The JSON of the card.
    pub(crate) fn card(&self) -> Result<Vec<u8>, Phrase> {
        let found = CARD_KEYWORDS.iter().find_map(|keyword| self.text(keyword));
        let text = found.ok_or(phrase!("card-only-a-picture"))??;
        if text.contains(&b'{') {
            Ok(text)
        } else {
            from_base64(&text).ok_or(phrase!("card-damaged"))
        }
    }

    pub(crate) fn asset(&self, path: &str) -> Result<Option<Vec<u8>>, Phrase> {
        let text = self.text(&format!("{ASSET_KEYWORD}{path}")).transpose()?;
        Ok(text.and_then(|text| from_base64(&text)))
    }

    /// The text under a keyword. The last chunk counts, because some editors append a card without
    /// removing the old one.
    fn text(&self, keyword: &str) -> Option<Result<Vec<u8>, Phrase>> {
        self.texts.iter().rev().find_map(|chunk| {
            let (own, rest) = chunk.data.split_at_checked(keyword.len())?;
            let body = rest.strip_prefix(b"\0")?;
            own.eq_ignore_ascii_case(keyword.as_bytes()).then(|| text_of(chunk, body))
        })
    }

    /// The picture with a `tEXt` chunk of base64 for each keyword and value.
    pub(crate) fn with_texts(&self, texts: &[(String, &[u8])]) -> Vec<u8> {
        let mut bytes = self.picture[..self.picture.len() - END_CHUNK.len()].to_vec();
        for (keyword, value) in texts {
            let chunk = format!("tEXt{keyword}\0{}", STANDARD.encode(value));
            bytes.extend((chunk.len() as u32 - 4).to_be_bytes());
            bytes.extend(chunk.as_bytes());
            bytes.extend(crc32fast::hash(chunk.as_bytes()).to_be_bytes());
        }
        bytes.extend(END_CHUNK);
        bytes
    }
}

/// The text in `body`, which is what follows the keyword.
fn text_of(chunk: &Chunk, body: &[u8]) -> Result<Vec<u8>, Phrase> {
    if !chunk.is_intact() {
        refuse!("card-damaged");
    }
    match (chunk.kind, body) {
        (b"tEXt", text) => Ok(text.to_vec()),
        (b"zTXt", [_method, packed @ ..]) => inflate(packed),
        (b"iTXt", [is_packed, _method, rest @ ..]) => {
            // A language and a translated keyword come first.
            let text = rest.splitn(3, |&byte| byte == 0).nth(2).unwrap_or_default();
            if *is_packed == 0 { Ok(text.to_vec()) } else { inflate(text) }
        }
        _ => refuse!("card-damaged"),
    }
}

fn inflate(packed: &[u8]) -> Result<Vec<u8>, Phrase> {
    let mut text = Vec::new();
    match ZlibDecoder::new(packed).take(JSON_BYTES + 1).read_to_end(&mut text) {
        Ok(length) if length as u64 > JSON_BYTES => Err(json::too_large()),
        Ok(_) => Ok(text),
        Err(_) => refuse!("card-damaged"),
    }
}

/// Reads base64 in either alphabet, with or without padding and line breaks.
pub(crate) fn from_base64(text: &[u8]) -> Option<Vec<u8>> {
    let standard = text.iter().filter_map(|&byte| match byte {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        b'\0' | b'\t' | b'\n' | b'\r' | b' ' => None,
        _ => Some(byte),
    });
    let attempt = |text: &[u8]| STANDARD_PAD_INDIFFERENT.decode(text).ok();
    attempt(text).or_else(|| attempt(&standard.collect::<Vec<_>>()))
}
