//! What makes a paragraph a heading or a list item. Word keeps that apart from the text.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use crate::parse::Unreadable;
use crate::parse::package::{Archive, Node, attribute, number, walk};

/// How far a style's ancestry is followed, since styles may be based on each other in a circle.
const ANCESTORS: usize = 8;

/// The properties of a paragraph, or of a style.
#[derive(Clone, Default)]
pub struct Look {
    style: Option<String>,
    /// `Some(None)`: body text, whatever the style says.
    level: Option<Option<u8>>,
    list: Option<u32>,
    indent: Option<u32>,
    pub is_drop_cap: bool,
}

impl Look {
    pub fn note(&mut self, name: &str, element: &BytesStart<'_>) {
        match name {
            "pStyle" | "basedOn" => self.style = attribute(element, "val"),
            "outlineLvl" => {
                self.level = number(element, "val").map(|it| (it < 9).then(|| it as u8 + 1));
            }
            "numId" => self.list = number(element, "val"),
            "ilvl" => self.indent = number(element, "val"),
            "framePr" => {
                self.is_drop_cap = attribute(element, "dropCap").is_some_and(|it| it != "none")
            }
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct Styles {
    looks: HashMap<String, Look>,
    /// The definition that each list follows.
    lists: HashMap<u32, u32>,
    /// The first number at each indent of a definition, unless it has bullets.
    starts: HashMap<(u32, u32), u32>,
    /// The next number at each indent of a list.
    counters: HashMap<(u32, u32), u32>,
}

impl Styles {
    pub fn read(archive: &mut Archive<'_>) -> Result<Self, Unreadable> {
        let mut styles = Self::default();
        let mut id = String::new();
        walk(archive, "word/styles.xml", |node| match node {
            Node::Open("style", element) => id = attribute(element, "styleId").unwrap_or_default(),
            Node::Open(name, element) => {
                let look = styles.looks.entry(id.clone()).or_default();
                look.note(name, element);
                // Ids are translated (Japanese Word calls "heading 1" `1`), but names are not.
                if name == "name" {
                    look.level = attribute(element, "val").and_then(|it| level_of(&it)).map(Some);
                }
            }
            _ => {}
        })?;

        let (mut owner, mut indent) = (0, None);
        walk(archive, "word/numbering.xml", |node| match (node, indent) {
            (Node::Open("abstractNum", it), _) => owner = number(it, "abstractNumId").unwrap_or(0),
            (Node::Open("num", it), _) => owner = number(it, "numId").unwrap_or(0),
            (Node::Open("abstractNumId", it), _) => {
                styles.lists.extend(number(it, "val").map(|definition| (owner, definition)));
            }
            // The lists follow the definitions, and may hold levels of their own.
            (Node::Open("lvl", it), _) if styles.lists.is_empty() => indent = number(it, "ilvl"),
            (Node::Close("lvl"), _) => indent = None,
            (Node::Open("start", it), Some(indent)) => {
                styles.starts.insert((owner, indent), number(it, "val").unwrap_or(1));
            }
            (Node::Open("numFmt", it), Some(indent)) => {
                if matches!(attribute(it, "val").as_deref(), Some("bullet" | "none")) {
                    styles.starts.remove(&(owner, indent));
                }
            }
            _ => {}
        })?;
        Ok(styles)
    }

    fn inherited<T>(&self, look: &Look, property: impl Fn(&Look) -> Option<T>) -> Option<T> {
        let line = std::iter::successors(Some(look), |it| self.looks.get(it.style.as_ref()?));
        line.take(ANCESTORS).find_map(property)
    }

    pub fn heading_level(&self, look: &Look) -> Option<u8> {
        let by_id = || look.style.as_deref().and_then(level_of);
        self.inherited(look, |it| it.level).unwrap_or_else(by_id)
    }

    /// The bullet or number of a list item. People ask about "rule 3", so numbers are counted.
    pub fn next_marker(&mut self, look: &Look) -> Option<String> {
        let list = self.inherited(look, |it| it.list).filter(|&list| list != 0)?;
        let indent = self.inherited(look, |it| it.indent).unwrap_or(0).min(8);
        for deeper in indent + 1..=8 {
            self.counters.remove(&(list, deeper));
        }
        let margin = "  ".repeat(indent as usize);
        let start = self.lists.get(&list).and_then(|&it| self.starts.get(&(it, indent)));
        let Some(&start) = start else { return Some(format!("{margin}- ")) };
        let next = self.counters.entry((list, indent)).or_insert(start);
        let shown = std::mem::replace(next, next.saturating_add(1));
        Some(format!("{margin}{shown}. "))
    }
}

fn level_of(style_name: &str) -> Option<u8> {
    match style_name.to_ascii_lowercase().as_str() {
        "title" => Some(0),
        name => name.strip_prefix("heading")?.trim().parse().ok(),
    }
}
