//! Documents in the formats that people have, read into passages.
//!
//! A file's content decides its format, each format's reader gives headings, paragraphs and tables,
//! and `split` makes passages of those. The parsers below are large and meet hostile input, so the
//! bot calls this module only in a child process, through [`crate::Reader`].

mod body;
mod delimited;
mod docx;
mod epub;
mod html;
mod markdown;
mod ooxml;
mod open_document;
mod package;
mod pdf;
mod sniff;
mod split;
mod table;
mod unreadable;
mod zipped;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tabane_domain::encoding::Undecodable;
use tabane_domain::limits::MIB;
use tabane_domain::text::{is_invisible, is_unspaced, one_line, shorten_with_note};
use tabane_domain::{Passage, encoding};

use sniff::Format;

pub use unreadable::{Foreign, Unreadable};

pub const MAX_BYTES: u64 = 50 * MIB;
pub const MAX_PAGES: usize = 5_000;
pub const MAX_CHARACTERS: usize = 30_000_000;
/// The rows of one sheet or table, times the columns that it uses.
pub const MAX_CELLS: usize = 2_000_000;
/// What a model gets to see of one web page.
pub const PAGE_CHARACTERS: usize = 20_000;
/// The longest heading. Anything longer is read as a paragraph.
const HEADING_CHARACTERS: usize = 150;

/// Told how many pages are done, and how many there are.
pub type Progress<'a> = &'a dyn Fn(u32, u32);

#[derive(Clone, Debug, Default, PartialEq)]
struct Block {
    page: Option<u32>,
    /// `None` for a paragraph or a table. A heading stands under those with a lower level.
    level: Option<u8>,
    /// Of a table, the header, which may be empty.
    text: String,
    /// Only a table has any.
    rows: Vec<String>,
}

impl Block {
    /// `None` if there is nothing to read in it.
    fn new(level: Option<u8>, text: &str) -> Option<Self> {
        let text = readable(text)?;
        let level = level.filter(|_| text.chars().nth(HEADING_CHARACTERS).is_none());
        let text = if level.is_some() { one_line(&text) } else { text };
        Some(Self { level, text, ..Self::default() })
    }

    fn table(header: &str, rows: impl Iterator<Item = impl AsRef<str>>) -> Option<Self> {
        let rows: Vec<String> = rows.filter_map(|row| readable(row.as_ref())).collect();
        if rows.is_empty() {
            return Self::new(None, header);
        }
        Some(Self { text: readable(header).unwrap_or_default(), rows, ..Self::default() })
    }

    /// Ends every heading, so that a slide without a title does not stand under the last one's.
    fn end_of_headings() -> Self {
        Self { level: Some(0), ..Self::default() }
    }

    /// Its text, and then its rows.
    fn lines(&self) -> impl Iterator<Item = &str> {
        let all = std::iter::once(&self.text).chain(&self.rows);
        all.map(String::as_str).filter(|line| !line.is_empty())
    }

    fn characters(&self) -> usize {
        self.lines().map(|line| line.chars().count()).sum()
    }
}

/// A text without what no reader sees, if anything is left.
fn readable(text: &str) -> Option<String> {
    let is_noise = |c: char| (c.is_control() && !c.is_whitespace()) || c == '\u{ad}';
    let text =
        uncoloured(text).trim().replace(is_noise, "").replace(['\u{a0}', '\u{b}', '\u{c}'], " ");
    (!text.chars().all(|c| c.is_whitespace() || is_invisible(c))).then_some(text)
}

/// A text without the colour codes that a log saved from a terminal keeps.
fn uncoloured(text: &str) -> String {
    let mut parts = text.split("\u{1b}[");
    let first = parts.next();
    let after_codes = parts.map(|part| {
        let code_end = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        code_end.strip_prefix(['m', 'K']).unwrap_or(part)
    });
    first.into_iter().chain(after_codes).collect()
}

/// Whether `c` is Japanese or Chinese writing, which needs no space beside it.
fn is_wide(c: char) -> bool {
    let is_hangul = ('\u{ac00}'..='\u{d7af}').contains(&c);
    (is_unspaced(c) && !is_hangul) || matches!(c, '\u{3001}'..='\u{303f}' | '\u{ff01}'..='\u{ff65}')
}

/// Where a downloaded file came from, and what its server said it was.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub url: String,
    pub content_type: String,
}

/// The passages of a file in any format that we read. There is at least one.
pub fn passages(bytes: &[u8], progress: Progress<'_>) -> Result<Vec<Passage>, Unreadable> {
    let blocks = blocks(bytes, None, progress)?;
    if blocks.iter().map(Block::characters).sum::<usize>() > MAX_CHARACTERS {
        return Err(Unreadable::TooMuchText);
    }
    Ok(split::passages(blocks))
}

/// The passages of a chat message, which is Markdown whatever it looks like. This needs no child process.
pub fn message_passages(text: &str) -> Vec<Passage> {
    split::passages(markdown::blocks(text))
}

/// False for PDF, Word and the like. This alone parses nothing, and needs no child process.
pub fn is_plain_text(bytes: &[u8]) -> bool {
    matches!(sniff::format(bytes), Ok(Format::Text))
}

/// The start of a downloaded file as Markdown, without a web page's menus and margins.
pub fn page(bytes: &[u8], origin: &Origin) -> Result<String, Unreadable> {
    let mut text = String::new();
    let mut page = None;
    let mut blocks = blocks(bytes, Some(origin), &|_, _| {})?;
    blocks.retain(|block| block.lines().next().is_some());
    let levels: BTreeSet<u8> = blocks.iter().filter_map(|block| block.level).collect();
    for block in blocks {
        if let Some(number) = block.page.filter(|_| block.page != page) {
            text += &format!("[page {number}]\n\n");
        }
        page = block.page;
        if let Some(level) = block.level {
            text += &format!("{} ", "#".repeat(levels.range(..=level).count().min(6)));
        }
        text += &format!("{}\n\n", block.lines().collect::<Vec<_>>().join("\n"));
    }
    Ok(shorten_with_note(text.trim_end(), PAGE_CHARACTERS))
}

fn blocks(
    bytes: &[u8],
    origin: Option<&Origin>,
    progress: Progress<'_>,
) -> Result<Vec<Block>, Unreadable> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let blocks = match sniff::format(bytes)? {
        Format::Pdf => pdf::blocks(bytes, origin.map(|_| PAGE_CHARACTERS), progress)?,
        Format::Zip => zipped::blocks(bytes)?,
        Format::Text => {
            let text = decode(bytes, origin)?;
            let is_served_as_html = origin.is_some_and(|it| it.content_type.contains("html"));
            if is_served_as_html || sniff::is_html(&text) {
                html::blocks(&text, origin)?
            } else {
                markdown::blocks(&text)
            }
        }
    };
    if blocks.is_empty() { Err(Unreadable::Empty) } else { Ok(blocks) }
}

/// A declared encoding is believed unless the bytes are UTF-8 or do not fit it: editors and
/// browsers convert a page and leave its declaration as it was.
fn decode(bytes: &[u8], origin: Option<&Origin>) -> Result<String, Unreadable> {
    let served = origin.and_then(|origin| sniff::charset(&origin.content_type));
    let label = served.or_else(|| sniff::declared_charset(bytes));
    let label = label.filter(|_| str::from_utf8(bytes).is_err());
    // Browsers pass over a stray byte on a live page, so its author has never seen it.
    let max_stray = if origin.is_some() { 1 + bytes.len() / 1_000 } else { 0 };
    let declared = label.and_then(|label| encoding::decode_as(&label, bytes, max_stray));
    declared.unwrap_or_else(|| encoding::decode(bytes)).map_err(|cause| match cause {
        Undecodable::HoldsNuls => Unreadable::Foreign(Foreign::Unknown),
        Undecodable::Damaged => Unreadable::Text(cause),
    })
}
