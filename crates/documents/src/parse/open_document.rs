//! OpenDocument texts and spreadsheets, which share their paragraphs and tables.

use std::collections::{HashMap, HashSet};

use quick_xml::events::BytesStart;

use super::body::Body;
use super::package::{Archive, Node, attribute, number, read, walk};
use super::{Block, Unreadable};

/// Furigana, comments, the old side of tracked changes, the numbers of notes and items, a
/// picture's description, and the cells that a merged one covers.
const UNREAD: [&str; 9] = [
    "ruby-text",
    "annotation",
    "tracked-changes",
    "note-citation",
    "number",
    "desc",
    "binary-data",
    "content-validations",
    "covered-table-cell",
];
const DEEPEST_LIST: usize = 10;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Text,
    Spreadsheet,
}

pub fn blocks(archive: &mut Archive<'_>, kind: Kind) -> Result<Vec<Block>, Unreadable> {
    let manifest = read(archive, "META-INF/manifest.xml")?.unwrap_or_default();
    if super::sniff::contains(&manifest, b"encryption-data") {
        return Err(Unreadable::Encrypted);
    }
    archive.index_for_name("content.xml").ok_or(Unreadable::Damaged)?;
    let mut writer = Writer { kind, ..Writer::default() };
    walk(archive, "styles.xml", |node| writer.styles.note(&node))?;
    walk(archive, "content.xml", |node| writer.visit(node))?;
    let mut blocks = writer.body.finish()?;
    if kind == Kind::Spreadsheet {
        // The name of an empty sheet says nothing.
        blocks.reverse();
        blocks.dedup_by(|block, next| block.level.is_some() && next.level.is_some());
        blocks.reverse();
        blocks.pop_if(|last| last.level.is_some());
    }
    blocks.extend(writer.notes.iter().filter_map(|note| Block::new(None, note)));
    Ok(blocks)
}

#[derive(Default)]
struct Styles {
    /// The name of the style that is being read.
    open: String,
    /// The first number at each numbered depth of a list style.
    starts: HashMap<(String, usize), u32>,
    /// The styles of hidden sheets.
    hidden: HashSet<String>,
}

impl Styles {
    fn note(&mut self, node: &Node<'_>) {
        match node {
            Node::Open("style" | "list-style", it) => {
                self.open = attribute(it, "name").unwrap_or_default();
            }
            Node::Open("list-level-style-number", it)
                if attribute(it, "num-format").is_some_and(|format| !format.is_empty()) =>
            {
                let key = (self.open.clone(), count(it, "level"));
                self.starts.insert(key, number(it, "start-value").unwrap_or(1));
            }
            Node::Open("table-properties", it)
                if attribute(it, "display").as_deref() == Some("false") =>
            {
                self.hidden.insert(self.open.clone());
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct Writer {
    kind: Kind,
    styles: Styles,
    body: Body,
    unread_depth: usize,
    /// The open paragraphs with their levels. A frame or a note puts paragraphs inside one.
    paragraphs: Vec<(Option<u8>, String)>,
    notes: Vec<String>,
    note_depth: usize,
    /// The style of each open list.
    lists: Vec<String>,
    /// The next number at each depth of a list style.
    counters: HashMap<(String, usize), u32>,
    /// What opens the next paragraph, if it is an item's first.
    marker: Option<String>,
    /// How often each open row is repeated.
    rows: Vec<usize>,
    /// The columns and rows that each open cell covers, and how often it is repeated.
    cells: Vec<[usize; 3]>,
}

fn count(element: &BytesStart<'_>, name: &str) -> usize {
    number(element, name).unwrap_or(1).max(1) as usize
}

impl Writer {
    fn visit(&mut self, node: Node<'_>) {
        self.styles.note(&node);
        match node {
            Node::Open(name, it) if self.unread_depth > 0 || self.is_unread(name, it) => {
                self.unread_depth += 1;
            }
            Node::Close(_) if self.unread_depth > 0 => self.unread_depth -= 1,
            Node::Text(_) if self.unread_depth > 0 => {}
            Node::Text(text) => self.write_flowing(text),
            Node::Open("p", _) => self.paragraphs.push(Default::default()),
            Node::Open("h", it) => {
                let level = count(it, "outline-level").min(10) as u8;
                self.paragraphs.push((Some(level), String::new()));
            }
            Node::Close("p" | "h") => self.end_paragraph(),
            Node::Open("s", it) => self.write(&" ".repeat(count(it, "c").min(80))),
            Node::Open("tab", _) => self.write("\t"),
            Node::Open("line-break", _) => self.write("\n"),
            Node::Open("note-body", _) => self.note_depth += 1,
            Node::Close("note-body") => self.note_depth -= 1,
            Node::Open("list", it) => self.open_list(it),
            Node::Close("list") => drop(self.lists.pop()),
            Node::Open("list-item", it) => self.open_item(it),
            Node::Close("list-item") => self.marker = None,
            Node::Open("table", it) => {
                if self.kind == Kind::Spreadsheet {
                    self.body.paragraph(Some(1), &attribute(it, "name").unwrap_or_default());
                }
                self.body.open_table();
            }
            Node::Close("table") => self.body.close_table(),
            Node::Open("table-row", it) => self.rows.push(count(it, "number-rows-repeated")),
            Node::Close("table-row") => {
                let times = self.rows.pop().unwrap_or(1);
                self.body.table().into_iter().for_each(|table| table.end_row(times));
            }
            Node::Open("table-cell", it) => {
                let names =
                    ["number-columns-spanned", "number-rows-spanned", "number-columns-repeated"];
                self.cells.push(names.map(|name| count(it, name)));
            }
            Node::Close("table-cell") => self.end_cell(),
            Node::Open(..) | Node::Close(_) => {}
        }
    }

    fn is_unread(&self, name: &str, element: &BytesStart<'_>) -> bool {
        let is_hidden = |style: String| self.styles.hidden.contains(&style);
        UNREAD.contains(&name)
            || (name == "table" && attribute(element, "style-name").is_some_and(is_hidden))
    }

    fn write(&mut self, text: &str) {
        if let Some((_, written)) = self.paragraphs.last_mut() {
            written.push_str(text);
        }
    }

    /// White space in the XML counts once.
    fn write_flowing(&mut self, text: &str) {
        let Some((_, written)) = self.paragraphs.last_mut() else { return };
        for c in text.chars() {
            if !c.is_ascii_whitespace() {
                written.push(c);
            } else if !written.ends_with(' ') {
                written.push(' ');
            }
        }
    }

    fn end_paragraph(&mut self) {
        let Some((level, text)) = self.paragraphs.pop() else { return };
        if self.note_depth > 0 {
            return self.notes.push(text);
        }
        match self.marker.take().filter(|_| level.is_none()) {
            Some(marker) => self.body.item(&marker, &text),
            None => self.body.paragraph(level, &text),
        }
    }

    fn open_list(&mut self, element: &BytesStart<'_>) {
        let style = attribute(element, "style-name").or_else(|| self.lists.last().cloned());
        let style = style.unwrap_or_default();
        let continues = attribute(element, "continue-list").is_some()
            || attribute(element, "continue-numbering").as_deref() == Some("true");
        if !continues {
            self.counters.remove(&(style.clone(), self.lists.len() + 1));
        }
        self.lists.push(style);
    }

    fn open_item(&mut self, element: &BytesStart<'_>) {
        let Some(style) = self.lists.last() else { return };
        let key = (style.clone(), self.lists.len());
        let margin = "  ".repeat(self.lists.len().min(DEEPEST_LIST) - 1);
        let Some(&start) = self.styles.starts.get(&key) else {
            self.marker = Some(format!("{margin}- "));
            return;
        };
        let next = self.counters.entry(key).or_insert(start);
        let shown = number(element, "start-value").unwrap_or(*next);
        *next = shown.saturating_add(1);
        self.marker = Some(format!("{margin}{shown}. "));
    }

    fn end_cell(&mut self) {
        let [across, down, times] = self.cells.pop().unwrap_or([1; 3]);
        let Some((table, mut cell)) = self.body.take_cell(across, down) else { return };
        if cell.text.is_empty() {
            cell.across = across.saturating_mul(times);
            return table.push(cell);
        }
        for _ in 0..times {
            if table.check().is_err() {
                break;
            }
            table.push(cell.clone());
        }
    }
}
