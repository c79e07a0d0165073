//! The files inside a zipped document. XML is streamed, being many times the size of its text.

use std::io::{BufReader, Cursor, Read, Take};

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use tabane_domain::limits::MIB;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::parse::Unreadable;

/// What the markup of one document may unpack to.
const INFLATED_BYTES: u64 = 256 * MIB;

pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Elements go by their names without a prefix.
pub enum Node<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut all = element.attributes().flatten();
    all.find(|it| it.key.local_name().into_inner() == name).map(|it| it.value.into_owned())
}

pub fn number(element: &BytesStart<'_>, name: &str) -> Option<u32> {
    attribute(element, name)?.parse().ok()
}

/// Refuses a document by the sizes that it declares, before any of it is unpacked.
pub fn check_size(archive: &mut Archive<'_>) -> Result<(), Unreadable> {
    let mut total = 0_u64;
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(|_| Unreadable::Damaged)?;
        if file.name().is_ok_and(|name| name.ends_with("ml") || name.ends_with(".htm")) {
            total = total.saturating_add(file.size());
        }
    }
    if total > INFLATED_BYTES { Err(Unreadable::Inflates) } else { Ok(()) }
}

fn open(archive: &mut Archive<'_>, path: &str) -> Result<Option<Take<impl Read>>, Unreadable> {
    match archive.by_name(path) {
        Ok(file) if file.size() > INFLATED_BYTES => Err(Unreadable::Inflates),
        Ok(file) => Ok(Some(file.take(INFLATED_BYTES))),
        Err(ZipError::FileNotFound) => Ok(None),
        Err(_) => Err(Unreadable::Damaged),
    }
}

/// A whole file, if it is there.
pub fn read(archive: &mut Archive<'_>, path: &str) -> Result<Option<Vec<u8>>, Unreadable> {
    let Some(mut file) = open(archive, path)? else { return Ok(None) };
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|_| Unreadable::Damaged)?;
    if file.limit() == 0 { Err(Unreadable::Inflates) } else { Ok(Some(bytes)) }
}

/// Shows `visit` each node of a file in turn. A file that is not there has none.
pub fn walk(
    archive: &mut Archive<'_>,
    path: &str,
    mut visit: impl FnMut(Node<'_>),
) -> Result<(), Unreadable> {
    let Some(file) = open(archive, path)? else { return Ok(()) };
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(file));
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    let mut depth = 0_usize;
    let is_whole = loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element)) => {
                depth += 1;
                visit(Node::Open(element.local_name().into_inner(), &element));
            }
            Ok(Event::End(element)) => {
                depth = depth.saturating_sub(1);
                visit(Node::Close(element.local_name().into_inner()));
            }
            Ok(Event::Text(text)) => visit(Node::Text(&text.xml10_content())),
            Ok(Event::CData(text)) => visit(Node::Text(&text.xml10_content())),
            Ok(Event::GeneralRef(entity)) => match entity.resolve_char_ref() {
                Ok(Some(c)) => visit(Node::Text(c.encode_utf8(&mut [0; 4]))),
                _ => visit(Node::Text(
                    resolve_predefined_entity(&entity.xml10_content()).unwrap_or_default(),
                )),
            },
            Ok(Event::Eof) => break depth == 0,
            Ok(_) => {}
            Err(_) => break false,
        }
    };
    match (is_whole, reader.into_inner().into_inner().limit()) {
        (_, 0) => Err(Unreadable::Inflates),
        (false, _) => Err(Unreadable::Damaged),
        (true, _) => Ok(()),
    }
}
