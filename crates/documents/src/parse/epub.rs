//! EPUB books: web pages in a zip, with a list of their order.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
use quick_xml::escape::unescape;
use regex::regex;
use url::Url;

use super::package::{Archive, Node, attribute, read, walk};
use super::{Block, Unreadable, decode, html};

pub fn blocks(archive: &mut Archive<'_>) -> Result<Vec<Block>, Unreadable> {
    let chapters = chapters(archive)?;
    // Fonts are often scrambled in books whose text is not.
    let locked = paths(archive, "META-INF/encryption.xml", "CipherReference", "URI")?;
    if locked.iter().any(|path| chapters.contains(path)) {
        return Err(Unreadable::CopyProtected);
    }
    let mut blocks = Vec::new();
    for path in chapters {
        let text = decode(&read(archive, &path)?.ok_or(Unreadable::Damaged)?, None)?;
        // XHTML may close these at once, after which HTML would take the rest for their content.
        let empty = regex!(r"(?i)<(?:title|script|style|iframe|textarea|rt|rp)\b[^<>]*/>");
        blocks.extend(html::chapter(&empty.replace_all(&text, ""))?);
    }
    Ok(blocks)
}

/// The book's pages in the order of reading, each once.
fn chapters(archive: &mut Archive<'_>) -> Result<Vec<String>, Unreadable> {
    let packages = paths(archive, "META-INF/container.xml", "rootfile", "full-path")?;
    let package = packages.first().ok_or(Unreadable::Damaged)?;
    archive.index_for_name(package).ok_or(Unreadable::Damaged)?;
    let (mut files, mut order) = (HashMap::new(), Vec::new());
    walk(archive, package, |node| match node {
        Node::Open("item", it)
            if attribute(it, "media-type").is_some_and(|it| it.contains("html")) =>
        {
            let path = attribute(it, "href").and_then(|href| resolve(package, &href));
            files.extend(attribute(it, "id").zip(path));
        }
        Node::Open("itemref", it) => order.extend(attribute(it, "idref")),
        _ => {}
    })?;
    let mut seen = HashSet::new();
    Ok(order
        .iter()
        .filter_map(|id| files.remove(id))
        .filter(|it| seen.insert(it.clone()))
        .collect())
}

/// The paths that a file's elements of one kind name.
fn paths(
    archive: &mut Archive<'_>,
    file: &str,
    element: &str,
    name: &str,
) -> Result<Vec<String>, Unreadable> {
    let mut paths = Vec::new();
    walk(archive, file, |node| match node {
        Node::Open(found, it) if found == element => {
            paths.extend(attribute(it, name).and_then(|href| resolve("", &href)));
        }
        _ => {}
    })?;
    Ok(paths)
}

/// The path within the book to which a link in the file `from` leads.
fn resolve(from: &str, href: &str) -> Option<String> {
    let url = Url::parse("book://root/").ok()?.join(from).ok()?.join(&unescape(href).ok()?).ok()?;
    Some(percent_decode_str(url.path().strip_prefix('/')?).decode_utf8().ok()?.into_owned())
}
