//! Greetings are written for a web page. This keeps what a chat message can show of one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::scripts;

/// Code, which stays as it is; a comment or a picture, which goes; or a tag.
static MARKUP: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?s)(?<code>```.*?```|`[^`\n]+`)|<!--.*?(?:-->|$)|(?i:<!doctype[^<>]*>)",
        r"|!\[[^\[\]\n]*\]\([^()\n]*\)|(?i:\{\{(?:img|image|asset|emotion|audio|video|bgm?)::[^{}]*\}\})",
        r"|<(?<closes>/)?(?<name>\p{L}[\w-]*)(?<rest>[\s=][^<>]*|/)?>",
    ))
    .ok()
});

/// Tags that stand for a name.
const MACROS: [&str; 4] = ["user", "bot", "char", "group"];
/// Elements whose content a page does not show as text.
const UNSHOWN: [&str; 6] = ["style", "script", "head", "svg", "template", "iframe"];
#[rustfmt::skip]
const BLOCKS: [&str; 20] = [
    "p", "div", "hr", "li", "ul", "ol", "tr", "table", "h1", "h2", "h3", "h4", "h5", "h6", "center",
    "details", "summary", "blockquote", "section", "pre",
];
/// Other HTML that is often left unclosed.
const INLINE: [&str; 11] =
    ["br", "img", "span", "font", "small", "td", "input", "link", "meta", "source", "start"];

struct Piece<'a> {
    at: Range<usize>,
    /// In lower case. Empty for a comment or a picture.
    name: String,
    attributes: &'a str,
    closes: bool,
    /// The index of the tag that closes this one.
    end: Option<usize>,
}

pub(crate) fn plain(greeting: &str) -> String {
    let text = scripts::strip(greeting);
    let pieces = pieces(&text);
    let (mut out, mut done, mut has_tags) = (String::new(), 0, false);
    for (index, piece) in pieces.iter().enumerate() {
        if piece.at.start < done || !piece.is_markup() {
            continue;
        }
        out.push_str(&text[done..piece.at.start]);
        (done, has_tags) = (piece.at.end, true);
        if let Some(end) = piece.end {
            let holds_data = end == index + 1 && is_data(&text[done..pieces[end].at.start]);
            if holds_data || piece.is_unshown() {
                done = pieces[end].at.end;
                continue;
            }
        }
        match piece.name.as_str() {
            "br" => out.push('\n'),
            "b" | "strong" => out.push_str("**"),
            "i" | "em" => out.push('*'),
            "s" | "del" => out.push_str("~~"),
            "td" | "th" if piece.closes => out.push(' '),
            name if BLOCKS.contains(&name) && !out.ends_with('\n') => out.push('\n'),
            _ => {}
        }
    }
    out.push_str(&text[done..]);
    let out = html_escape::decode_html_entities(&out);
    if has_tags { without_gaps(&out) } else { out.trim().to_owned() }
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut open) = (Vec::<Piece>::new(), HashMap::<String, Vec<usize>>::new());
    for found in MARKUP.iter().flat_map(|markup| markup.captures_iter(text)) {
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        let (name, closes) = (part("name").to_lowercase(), !part("closes").is_empty());
        if !part("code").is_empty() {
            continue;
        }
        let (index, unclosed) = (pieces.len(), open.entry(name.clone()).or_default());
        if !closes {
            unclosed.push(index);
        } else if let Some(opening) = unclosed.pop() {
            pieces[opening].end = Some(index);
        }
        let at = found.get_match().range();
        pieces.push(Piece { at, name, attributes: part("rest"), closes, end: None });
    }
    pieces
}

impl Piece<'_> {
    /// Authors also put thoughts and sounds between angle brackets.
    fn is_markup(&self) -> bool {
        let name = self.name.as_str();
        let is_known = BLOCKS.contains(&name) || INLINE.contains(&name);
        name.is_empty()
            || self.closes
            || self.end.is_some()
            || !MACROS.contains(&name)
                && (self.attributes.contains('=')
                    || self.attributes.ends_with('/')
                    || is_known && self.attributes.trim().is_empty())
    }

    fn is_unshown(&self) -> bool {
        UNSHOWN.contains(&self.name.as_str())
            || self.attributes.replace(' ', "").to_lowercase().contains("display:none")
    }
}

/// Whether an element's content is there for a script to read.
fn is_data(content: &str) -> bool {
    let content = content.trim();
    content.starts_with(['{', '['])
        && serde_json::from_str::<serde::de::IgnoredAny>(content).is_ok()
}

/// Without the indentation and the runs of empty lines that tags leave behind.
fn without_gaps(text: &str) -> String {
    let mut is_in_code = false;
    let lines = text.lines().map(|line| {
        is_in_code ^= line.matches("```").count() % 2 == 1;
        if is_in_code { line } else { line.trim() }
    });
    let mut lines: Vec<_> = lines.collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.join("\n").trim().to_owned()
}
