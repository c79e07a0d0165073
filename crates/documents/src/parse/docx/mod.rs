//! Word documents: the body with its tables and text boxes, then the notes.

mod styles;
mod xml;

use std::io::{Cursor, Read};

use super::{Block, Foreign, Unreadable};
use styles::{Look, Styles};
use xml::{Archive, Node, walk};

/// Furigana, the old side of tracked changes, tab stops, and a second copy of each text box.
const UNREAD: [&str; 6] = ["rt", "del", "moveFrom", "pPrChange", "tabs", "Fallback"];

pub fn blocks(bytes: &[u8]) -> Result<Vec<Block>, Unreadable> {
    // A zip's directory is at its end.
    let mut archive = Archive::new(Cursor::new(bytes)).map_err(|_| Unreadable::Truncated)?;
    let names: Vec<String> = archive.file_names().flatten().map(Into::into).collect();
    let is_body = |name: &&String| name.starts_with("word/document") && name.ends_with(".xml");
    let Some(body) = names.iter().find(is_body) else {
        return Err(foreign(&mut archive, &names).into());
    };
    let mut writer = Writer { styles: Styles::read(&mut archive)?, ..Writer::default() };
    for path in [body, "word/footnotes.xml", "word/endnotes.xml"] {
        walk(&mut archive, path, |node| writer.visit(node))?;
    }
    if writer.blocks.is_empty() && names.iter().any(|name| name.starts_with("word/media/")) {
        return Err(Unreadable::Scanned);
    }
    Ok(writer.blocks)
}

fn foreign(archive: &mut Archive<'_>, names: &[String]) -> Foreign {
    let mut media_type = String::new();
    if let Ok(file) = archive.by_name("mimetype") {
        file.take(100).read_to_string(&mut media_type).ok();
    }
    let has = |folder: &str| names.iter().any(|name| name.starts_with(folder));
    if has("xl/") || media_type.ends_with("spreadsheet") {
        Foreign::Spreadsheet
    } else if has("ppt/") || media_type.ends_with("presentation") {
        Foreign::Slides
    } else if has("Index/Document.iwa") || media_type.ends_with("opendocument.text") {
        Foreign::OtherWordProcessor
    } else if media_type.contains("epub") {
        Foreign::Book
    } else {
        Foreign::Archive
    }
}

#[derive(Default)]
struct Writer {
    styles: Styles,
    blocks: Vec<Block>,
    /// The open paragraphs. There can be several, since a text box puts paragraphs inside one.
    paragraphs: Vec<(Look, String)>,
    /// The cells so far of each open table row.
    rows: Vec<Vec<String>>,
    unread_depth: usize,
    in_text: bool,
    /// Whether the last block is a list or a table that the next item or row continues.
    in_group: bool,
}

/// The rows of a table, and the items of a list, make one block together.
#[derive(PartialEq)]
enum Grouping {
    Alone,
    WithNeighbours,
}

impl Writer {
    fn visit(&mut self, node: Node<'_>) {
        match node {
            Node::Open(name, _) if self.unread_depth > 0 || UNREAD.contains(&name) => {
                self.unread_depth += 1;
            }
            Node::Close(_) if self.unread_depth > 0 => self.unread_depth -= 1,
            Node::Open("p", _) => self.paragraphs.push(Default::default()),
            Node::Close("p") => self.end_paragraph(),
            Node::Open("t", _) => self.in_text = true,
            Node::Close("t") => self.in_text = false,
            Node::Text(text) if self.in_text => self.write(text),
            Node::Open("tab", _) => self.write("\t"),
            Node::Open("br" | "cr", _) => self.write("\n"),
            Node::Open("noBreakHyphen", _) => self.write("-"),
            Node::Open("tbl", _) | Node::Close("tbl") => self.in_group = false,
            Node::Open("tr", _) => self.rows.push(Vec::new()),
            Node::Open("tc", _) => self.rows.last_mut().into_iter().for_each(|row| {
                row.push(String::new());
            }),
            Node::Close("tr") => {
                let cells = self.rows.pop().unwrap_or_default();
                if cells.iter().any(|cell| !cell.is_empty()) {
                    self.add(None, &cells.join(" | "), Grouping::WithNeighbours);
                }
            }
            Node::Open(name, element) => {
                if let Some((look, _)) = self.paragraphs.last_mut() {
                    look.note(name, element);
                }
            }
            Node::Close(_) | Node::Text(_) => {}
        }
    }

    fn write(&mut self, text: &str) {
        if let Some((_, written)) = self.paragraphs.last_mut() {
            written.push_str(text);
        }
    }

    fn end_paragraph(&mut self) {
        let Some((look, text)) = self.paragraphs.pop() else { return };
        let level = self.styles.heading_level(&look);
        match self.styles.next_marker(&look).filter(|_| level.is_none()) {
            _ if text.trim().is_empty() => {}
            Some(marker) => self.add(None, &(marker + text.trim()), Grouping::WithNeighbours),
            None => self.add(level, &text, Grouping::Alone),
        }
    }

    fn add(&mut self, level: Option<u8>, text: &str, grouping: Grouping) {
        let is_grouped = grouping == Grouping::WithNeighbours;
        let Some(block) = Block::new(level, text) else { return };
        if let Some(cell) = self.rows.last_mut().and_then(|row| row.last_mut()) {
            let gap = if cell.is_empty() { "" } else { " " };
            cell.extend([gap, &block.text.replace('\n', " ")]);
            return;
        }
        match self.blocks.last_mut().filter(|_| self.in_group && is_grouped) {
            Some(group) => {
                let margin = &text[..text.len() - text.trim_start_matches(' ').len()];
                group.text.extend(["\n", margin, &block.text]);
            }
            None => self.blocks.push(block),
        }
        self.in_group = is_grouped;
    }
}
