//! Web pages.

use dom_query::{Document, NodeRef};
use dom_smoothie::Readability;
use tabane_domain::text::one_line;
use url::Url;

use super::table::{Cell, Table};
use super::{Block, Origin, Unreadable, is_wide};

/// What no reader sees as the page's text. `rt` is furigana, which would fuse with its word.
const UNREAD: &str = "script, style, noscript, template, svg, canvas, iframe, select, button, \
    rt, rp, nav, [role=navigation], [hidden]:not([hidden=until-found])";

fn visible(html: &str) -> Document {
    let document = Document::from(html);
    document.select(UNREAD).remove();
    document
}

/// A page of a book, whose title is often only its file's name.
pub fn chapter(html: &str) -> Result<Vec<Block>, Unreadable> {
    walk(&visible(html), None)
}

pub fn blocks(html: &str, origin: Option<&Origin>) -> Result<Vec<Block>, Unreadable> {
    let document = visible(html);
    let title = Block::new(Some(0), &document.select_single("head > title").text());
    let base = origin.and_then(|origin| Url::parse(&origin.url).ok());
    let mut blocks = walk(&document, base.as_ref())?;

    // Guessing at the article can drop real text, which suits a look at a page but no upload.
    if let Some(base) = &base {
        let article = Readability::with_document(document, Some(base.as_str()), None)
            .and_then(|mut readability| readability.parse())
            .map_or(Ok(Vec::new()), |it| walk(&Document::from(it.content), Some(base)))?;
        let length = |blocks: &[Block]| blocks.iter().map(Block::characters).sum::<usize>();
        if length(&article) * 4 > length(&blocks) {
            blocks = article;
        }
    }
    if !blocks.is_empty() && !blocks.iter().any(|block| block.level == Some(1)) {
        blocks.splice(..0, title);
    }
    Ok(blocks)
}

enum Step<'a> {
    Enter(NodeRef<'a>),
    Leave(NodeRef<'a>),
}

/// A page's blocks. The walk keeps a stack of its own, since a page may nest deeper than ours goes.
fn walk(document: &Document, base: Option<&Url>) -> Result<Vec<Block>, Unreadable> {
    let mut writer = Writer { base, ..Writer::default() };
    let mut steps: Vec<_> = document.body().map(Step::Enter).into_iter().collect();
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(node) if node.is_text() => writer.write(&node.text()),
            Step::Enter(node) => {
                writer.enter(&node);
                steps.push(Step::Leave(node));
                steps.extend(node.children_it(true).map(Step::Enter));
            }
            Step::Leave(node) => writer.leave(&node)?,
        }
    }
    writer.end_block();
    Ok(writer.blocks)
}

#[derive(Default)]
struct Writer<'a> {
    /// Set where links are worth their tokens.
    base: Option<&'a Url>,
    blocks: Vec<Block>,
    text: String,
    level: Option<u8>,
    /// Spaces seen and not yet written, and whether a line break was among them.
    gap: Option<bool>,
    /// What opens the next text: a bullet or a number.
    marker: String,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<i64>>,
    /// The open table of data, which holds no other.
    table: Option<Table>,
    /// How many lists and tables of data are open. A list is one paragraph, a line to an item.
    grouped: usize,
    preformatted: usize,
}

impl Writer<'_> {
    fn write(&mut self, text: &str) {
        for c in text.chars() {
            if c.is_ascii_whitespace() && self.preformatted == 0 {
                self.gap = Some(c == '\n' || self.gap == Some(true));
                continue;
            }
            let last = self.text.chars().next_back().filter(|last| !last.is_whitespace());
            // Japanese source is wrapped in mid-word, and browsers close the gap.
            if let (Some(is_break), Some(last)) = (self.gap.take(), last)
                && self.marker.is_empty()
                && !(is_break && is_wide(last) && is_wide(c))
            {
                self.text.push(' ');
            }
            self.text.extend(self.marker.drain(..).chain([c]));
        }
    }

    fn enter(&mut self, node: &NodeRef<'_>) {
        let Some(name) = node.node_name() else { return };
        let number = |attribute| node.attr(attribute).and_then(|it| it.trim().parse().ok());
        match (&*name, heading_level(&name)) {
            (_, Some(level)) if self.grouped == 0 => {
                self.end_block();
                self.level = Some(level);
            }
            ("br", _) if self.text.ends_with('\n') && self.grouped == 0 => self.end_block(),
            ("br", _) => self.end_line(),
            ("ul" | "ol", _) => {
                self.open_group();
                self.lists.push((&*name == "ol").then(|| number("start").unwrap_or(1)));
            }
            ("li", _) => {
                self.end_line();
                self.marker = "  ".repeat(self.lists.len().clamp(1, 8) - 1);
                match self.lists.last_mut() {
                    Some(Some(next)) => {
                        let shown = number("value").unwrap_or(*next);
                        self.marker += &format!("{shown}. ");
                        *next = shown.saturating_add(1);
                    }
                    _ => self.marker += "- ",
                }
            }
            ("table", _) if holds_data(node) => {
                self.end_block();
                self.marker.clear();
                self.table = Some(Table::default());
                self.grouped += 1;
            }
            // What was written outside the cells is a caption.
            ("tr", _) if self.table.is_some() => self.end_block(),
            ("pre", _) => {
                self.boundary();
                self.preformatted += 1;
            }
            (name, level) if level.is_some() || is_block(name) => self.boundary(),
            _ => {}
        }
    }

    fn leave(&mut self, node: &NodeRef<'_>) -> Result<(), Unreadable> {
        let Some(name) = node.node_name() else { return Ok(()) };
        let span = |name| node.attr(name).and_then(|it| it.trim().parse().ok()).unwrap_or(1);
        match (&*name, &mut self.table) {
            ("td" | "th", Some(table)) => {
                let text = std::mem::take(&mut self.text);
                table.push(Cell { text, across: span("colspan"), down: span("rowspan") });
            }
            ("tr", Some(table)) => table.end_row(1),
            ("table", Some(_)) => {
                self.end_block();
                self.blocks.extend(self.table.take().unwrap_or_default().blocks()?);
                self.grouped -= 1;
            }
            (name, _) => self.leave_text(name, node),
        }
        Ok(())
    }

    fn leave_text(&mut self, name: &str, node: &NodeRef<'_>) {
        match name {
            "ul" | "ol" => {
                self.lists.pop();
                self.close_group();
            }

            "tr" | "li" => {
                self.marker.clear();
                self.end_line();
            }
            "pre" => {
                self.preformatted -= 1;
                self.boundary();
            }
            "a" => self.link(node),
            name if heading_level(name).is_some() && self.grouped == 0 => self.end_block(),
            name if heading_level(name).is_some() || is_block(name) => self.boundary(),
            _ => {}
        }
    }

    /// A link that stands alone is a way onward, as in an index. One inside a sentence is not
    /// worth its tokens.
    fn link(&mut self, node: &NodeRef<'_>) {
        let Some((base, href)) = self.base.zip(node.attr("href")) else { return };
        let label = one_line(&node.text());
        let line = self.text.rsplit('\n').next().unwrap_or_default();
        let opens_line = line.trim_start_matches([' ', '-']) == label && !label.is_empty();
        let ends_line = node.next_sibling().is_none_or(|next| next.text().trim().is_empty());
        if let Ok(target) = base.join(&href)
            && opens_line
            && ends_line
            && self.table.as_ref().is_none_or(Table::is_at_first_column)
            && target.scheme().starts_with("http")
            && !href.starts_with('#')
        {
            self.text += &format!(" <{target}>");
        }
    }

    fn open_group(&mut self) {
        self.boundary();
        self.grouped += 1;
    }

    fn close_group(&mut self) {
        self.grouped -= 1;
        self.boundary();
    }

    fn boundary(&mut self) {
        if self.grouped > 0 || self.level.is_some() {
            self.gap = Some(false);
        } else {
            self.end_block();
        }
    }

    fn end_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn end_block(&mut self) {
        self.blocks.extend(Block::new(self.level.take(), &self.text));
        self.text.clear();
    }
}

fn heading_level(name: &str) -> Option<u8> {
    name.strip_prefix('h')?.parse().ok()
}

/// Whether a table holds data. Older sites lay out the whole page as one.
fn holds_data(table: &NodeRef<'_>) -> bool {
    let lays_out = |name: &str| name == "table" || heading_level(name).is_some();
    !table.descendants_it().any(|node| node.node_name().is_some_and(|name| lays_out(&name)))
}

fn is_block(name: &str) -> bool {
    const BLOCKS: &str = "p div td th tr table caption blockquote section article aside header \
        footer main dl dt dd hr figure figcaption details summary address center form fieldset";
    BLOCKS.split(' ').any(|block| block == name)
}
