//! Word documents: the body with its tables and text boxes, then the notes.

mod styles;

use super::body::Body;
use super::package::{Archive, Node, attribute, number, walk};
use super::{Block, Unreadable};
use styles::{Look, Styles};

/// Furigana, the old side of tracked changes, tab stops, and a second copy of each text box.
const UNREAD: [&str; 6] = ["rt", "del", "moveFrom", "pPrChange", "tabs", "Fallback"];

/// `body` is the path of the main file.
pub fn blocks(archive: &mut Archive<'_>, body: &str) -> Result<Vec<Block>, Unreadable> {
    let mut writer = Writer { styles: Styles::read(archive)?, ..Writer::default() };
    for path in [body, "word/footnotes.xml", "word/endnotes.xml"] {
        walk(archive, path, |node| writer.visit(node))?;
    }
    writer.body.finish()
}

#[derive(Default)]
struct Writer {
    styles: Styles,
    body: Body,
    /// The open paragraphs. There can be several, since a text box puts paragraphs inside one.
    paragraphs: Vec<(Look, String)>,
    cells: Vec<Merge>,
    /// A drop cap is a paragraph of its own, before the rest of its word.
    drop_cap: String,
    unread_depth: usize,
    in_text: bool,
}

/// How an open cell is merged with others.
#[derive(Default)]
struct Merge {
    across: usize,
    is_with_above: bool,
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
            Node::Open("tbl", _) => self.body.open_table(),
            Node::Close("tbl") => self.body.close_table(),
            Node::Close("tr") => self.body.table().into_iter().for_each(|table| table.end_row(1)),
            Node::Open("gridBefore", it) => {
                if let Some(count @ 1..) = number(it, "val") {
                    self.cells.push(Merge { across: count as usize, is_with_above: false });
                    self.end_cell();
                }
            }
            Node::Open("tc", _) => self.cells.push(Merge::default()),
            Node::Open("gridSpan", it) => self.cells.last_mut().into_iter().for_each(|cell| {
                cell.across = number(it, "val").unwrap_or(1) as usize;
            }),
            Node::Open("vMerge", it) => self.cells.last_mut().into_iter().for_each(|cell| {
                cell.is_with_above = attribute(it, "val").as_deref() != Some("restart");
            }),
            Node::Close("tc") => self.end_cell(),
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
        let text = std::mem::take(&mut self.drop_cap) + &text;
        if look.is_drop_cap && text.chars().count() <= 3 {
            self.drop_cap = text;
            return;
        }
        let level = self.styles.heading_level(&look);
        match self.styles.next_marker(&look).filter(|_| level.is_none()) {
            Some(marker) => self.body.item(&marker, &text),
            None => self.body.paragraph(level, &text),
        }
    }

    fn end_cell(&mut self) {
        let merge = self.cells.pop().unwrap_or_default();
        match self.body.take_cell(merge.across, 1) {
            Some((table, cell)) if merge.is_with_above && cell.text.is_empty() => {
                table.push_merged(cell.across);
            }
            Some((table, cell)) => table.push(cell),
            None => {}
        }
    }
}
