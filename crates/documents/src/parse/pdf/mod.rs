//! PDF, which holds no paragraphs, only pieces of text at places on a page.
//!
//! The library finds the pieces. Its own assembly drops and reorders lines of ordinary files, so
//! `lines` and `paragraphs` put them together, in the order in which the file draws them
//! unless `layout` finds columns or a table.

mod characters;
mod continuation;
mod drop_caps;
mod fields;
mod fragments;
mod layout;
mod lines;
mod paragraphs;
mod spans;
mod tables;
mod words;

use pdf_oxide::PdfDocument;

use super::{Block, MAX_PAGES, Progress, Unreadable, sniff};
use lines::Line;

/// Reading stops once there are `enough` characters.
pub fn blocks(
    bytes: &[u8],
    enough: Option<usize>,
    progress: Progress<'_>,
) -> Result<Vec<Block>, Unreadable> {
    // A file that is cut short is refused: the library would rebuild what it can, and report
    // nothing.
    if !sniff::has_pdf_end(bytes) {
        return Err(Unreadable::Truncated);
    }
    // Unknown glyphs are kept, or a garbled page would look like a short one.
    pdf_oxide::extractors::text::set_preserve_unmapped_glyphs(true);
    let is_locked = || sniff::contains(bytes, b"/Encrypt");
    let unopened = |_| if is_locked() { Unreadable::Encrypted } else { Unreadable::Damaged };
    let document = PdfDocument::from_bytes(bytes.to_vec()).map_err(unopened)?;
    if !document.is_authenticated() {
        return Err(Unreadable::Encrypted);
    }
    let count = document.page_count().map_err(|_| Unreadable::Damaged)?;
    if count > MAX_PAGES && enough.is_none() {
        return Err(Unreadable::TooManyPages(count));
    }

    // Pages that may lose their running heads are read a little past what is enough.
    let mut wanted = enough.map_or(usize::MAX, |enough| 2 * enough);
    let (mut pages, mut failures) = (Vec::new(), Vec::new());
    for index in 0..count.min(MAX_PAGES) {
        let lines = page(&document, index).unwrap_or_else(|cause| {
            failures.push(cause);
            Vec::new()
        });
        wanted = wanted.saturating_sub(lines.iter().map(|it| it.text.chars().count()).sum());
        pages.push(lines);
        progress(index as u32 + 1, count as u32);
        if wanted == 0 {
            break;
        }
    }

    // A few unreadable pages are left out, as pictures are, and the answer counts them.
    let readable = pages.iter().filter(|lines| !lines.is_empty()).count();
    if let Some(&cause) = failures.first().filter(|_| failures.len() >= readable) {
        return Err(cause);
    }
    let blocks = paragraphs::blocks(pages)?;
    // A scanner may stamp each page with its number, which is no text to speak of.
    let has_words =
        blocks.iter().flat_map(Block::lines).any(|line| line.contains(char::is_alphabetic));
    if !has_words && (sniff::contains(bytes, b"/Image") || draws_shapes(&document)) {
        return Err(Unreadable::Scanned);
    }
    Ok(blocks)
}

fn page(document: &PdfDocument, index: usize) -> Result<Vec<Line>, Unreadable> {
    let lines = lines::read(document, index)?;
    if lines.is_empty() {
        document.get_page_content_data(index).map_err(|_| Unreadable::Damaged)?;
    }
    Ok(lines)
}

/// Whether the first page draws much, as one does whose text was turned into outlines for printing.
fn draws_shapes(document: &PdfDocument) -> bool {
    document.get_page_content_data(0).is_ok_and(|content| content.len() > 1_000)
}
