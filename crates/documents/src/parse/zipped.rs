//! Which of the zipped formats a file has.

use std::io::Cursor;

use super::open_document::{self, Kind};
use super::package::{Archive, check_size, read};
use super::{Block, Foreign, Unreadable, docx, epub, ooxml};

const PICTURES: [&str; 6] = [".png", ".jpg", ".jpeg", ".gif", ".webp", ".tiff"];

pub fn blocks(bytes: &[u8]) -> Result<Vec<Block>, Unreadable> {
    // A zip's directory is at its end.
    let mut archive = Archive::new(Cursor::new(bytes)).map_err(|_| Unreadable::Truncated)?;
    let names: Vec<String> = archive.file_names().flatten().map(Into::into).collect();
    let media_type = read(&mut archive, "mimetype")?.unwrap_or_default();
    let is = |kind: &str| super::sniff::contains(&media_type, kind.as_bytes());
    let has = |start: &str| names.iter().any(|name| name.starts_with(start));
    let is_body = |name: &&String| name.starts_with("word/document") && name.ends_with(".xml");
    let is_picture = |name: &String| {
        !name.to_ascii_lowercase().contains("thumbnail")
            && PICTURES.iter().any(|ending| name.ends_with(ending))
    };

    let mut checked = |read: &dyn Fn(&mut Archive<'_>) -> Result<Vec<Block>, Unreadable>| {
        check_size(&mut archive).and_then(|()| read(&mut archive))
    };
    let blocks = if let Some(body) = names.iter().find(is_body) {
        checked(&|archive| docx::blocks(archive, body))
    } else if has("xl/") {
        checked(&|_| ooxml::sheets(bytes))
    } else if has("ppt/") {
        checked(&|_| ooxml::slides(bytes))
    } else if is("opendocument.text") {
        checked(&|archive| open_document::blocks(archive, Kind::Text))
    } else if is("opendocument.spreadsheet") {
        checked(&|archive| open_document::blocks(archive, Kind::Spreadsheet))
    } else if is("epub") || has("META-INF/container.xml") {
        checked(&epub::blocks)
    } else if is("opendocument.presentation") {
        Err(Foreign::Slides.into())
    } else if has("Index/Document.iwa") {
        Err(Foreign::OtherWordProcessor.into())
    } else {
        Err(Foreign::Archive.into())
    }?;
    if blocks.is_empty() && names.iter().any(is_picture) {
        return Err(Unreadable::Scanned);
    }
    Ok(blocks)
}
