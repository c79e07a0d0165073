//! What a file is, judged by its content: names and extensions are too often wrong.

use regex::bytes::regex;

use super::{Foreign, Unreadable};

pub enum Format {
    Pdf,
    Zip,
    Text,
}

pub fn format(bytes: &[u8]) -> Result<Format, Unreadable> {
    let starts = |marks: &[&[u8]]| marks.iter().any(|mark| bytes.starts_with(mark));
    let head = bytes.get(..1024).unwrap_or(bytes);
    // These marks are ordinary letters, with which a text may begin too.
    let is_binary = head.iter().any(|&byte| byte < b'\t');
    let is_boxed = bytes.starts_with(b"\0\0") && bytes.get(4..8) == Some(b"ftyp");
    let brand = bytes.get(8..12).unwrap_or_default();

    let foreign = if starts(&[b"PK\x03\x04", b"PK\x05\x06"]) {
        return Ok(Format::Zip);
    } else if bytes.starts_with(b"%PDF-") || (contains(head, b"%PDF-") && has_pdf_end(bytes)) {
        return Ok(Format::Pdf);
    } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(old_office(bytes));
    } else if bytes.starts_with(b"{\\rtf") {
        Foreign::OtherWordProcessor
    } else if is_mime_archive(head) || (starts(&[b"bplist"]) && contains(head, b"WebMainResource"))
    {
        Foreign::WebArchive
    } else if starts(&[b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"])
        || (is_binary && (starts(&[b"GIF8", b"BM\x36"]) || brand == b"WEBP"))
        || (is_boxed && matches!(brand, b"heic" | b"heix" | b"mif1" | b"avif"))
    {
        Foreign::Picture
    } else if is_boxed
        || (is_binary && starts(&[b"ID3", b"OggS", b"fLaC", b"RIFF", b"\x1a\x45\xdf\xa3"]))
    {
        Foreign::Recording
    } else if starts(&[b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ"]) {
        Foreign::Archive
    } else {
        return Ok(Format::Text);
    };
    Err(foreign.into())
}

/// A page that a browser saved as one `.mhtml` file.
fn is_mime_archive(head: &[u8]) -> bool {
    let is_mail = head.starts_with(b"From: <Saved by") || head.starts_with(b"MIME-Version:");
    is_mail && contains(head, b"multipart/related")
}

pub fn contains(bytes: &[u8], wanted: &[u8]) -> bool {
    bytes.windows(wanted.len()).any(|window| window == wanted)
}

/// Whether a PDF's closing mark comes after its last object.
pub fn has_pdf_end(bytes: &[u8]) -> bool {
    let last = bytes.windows(5).rposition(|window| window == b"%%EOF");
    let (before, after) = bytes.split_at(last.unwrap_or_default());
    contains(before, b"endobj") && !contains(after, b" obj")
}

/// The container that Office used until 2007, and still uses for a file with a password.
fn old_office(bytes: &[u8]) -> Unreadable {
    let has_stream = |name: &str| {
        let wide: Vec<u8> = name.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect();
        // Each entry of its directory opens with a name.
        bytes.chunks(128).any(|entry| entry.starts_with(&wide))
    };
    let kinds = [
        ("EncryptedPackage", Unreadable::Encrypted),
        ("WordDocument", Foreign::OldWord.into()),
        ("PowerPoint Document", Foreign::Slides.into()),
        ("Workbook", Foreign::Spreadsheet.into()),
    ];
    let found = kinds.into_iter().find(|(name, _)| has_stream(name));
    found.map_or(Foreign::Unknown.into(), |(_, cause)| cause)
}

/// Whether a text is a web page or a piece of one. Markdown often opens with some HTML too.
pub fn is_html(text: &str) -> bool {
    let whole = regex!(r"(?is-u)\A(\s|<!--.*?-->|<\?.*?>)*<(!doctype\s+html|html|head|body)[\s>]");
    let opens_a_page = whole.is_match(text.as_bytes());
    let text = text.trim();
    let is_markdown = || text.lines().any(|line| line.starts_with("# ") || line.starts_with("## "));
    let closes_a_block = || {
        let text = text.to_ascii_lowercase();
        ["</p>", "</div>", "</li>", "</td>", "</table>", "</h1>", "</h2>", "</title>", "<br"]
            .iter()
            .any(|tag| text.contains(tag))
    };
    opens_a_page || (text.starts_with('<') && closes_a_block() && !is_markdown())
}

/// The encoding that a `Content-Type` or a `meta` element names.
pub fn charset(declaration: &str) -> Option<String> {
    let declaration = declaration.to_ascii_lowercase();
    let (_, after) = declaration.split_once("charset")?;
    let mut words = after.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
    words.find(|word| !word.is_empty()).map(str::to_owned)
}

pub fn declared_charset(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(bytes.get(..4096).unwrap_or(bytes)).to_ascii_lowercase();
    let mut tags = head.split("<meta").skip(1).filter_map(|rest| rest.split('>').next());
    tags.find_map(charset).filter(|_| head.trim_start().starts_with('<'))
}
