//! PDF and docx files, written by hand from their specifications.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// `/Plain` and `/Bold` are Helvetica; `/Japanese` and `/Vertical` take UTF-16; `/Unmapped` and
/// `/UnmappedVertical` take glyph numbers, and do not say which characters those are.
fn fonts() -> String {
    let simple = |name| {
        format!("<< /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>")
    };
    let composite = |encoding, ordering| {
        format!(
            "<< /Type /Font /Subtype /Type0 /BaseFont /Mincho /Encoding /{encoding} \
             /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Mincho /DW 1000 \
             /CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) /Supplement 2 >> >>] >>"
        )
    };
    let fonts = [
        ("Plain", simple("Helvetica")),
        ("Bold", simple("Helvetica-Bold")),
        ("Japanese", composite("UniJIS-UCS2-H", "Japan1")),
        ("Vertical", composite("UniJIS-UCS2-V", "Japan1")),
        ("Unmapped", composite("Identity-H", "Identity")),
        ("UnmappedVertical", composite("Identity-V", "Identity")),
    ];
    fonts.map(|(name, font)| format!("/{name} {font} ")).concat()
}

/// The operators that draw `text` at a place.
pub fn draw(font: &str, size: u32, (x, y): (u32, u32), text: &str) -> String {
    let codes: String = match font {
        "Plain" | "Bold" => text.bytes().map(|byte| format!("{byte:02x}")).collect(),
        _ => text.encode_utf16().map(|unit| format!("{unit:04x}")).collect(),
    };
    format!("BT /{font} {size} Tf {x} {y} Td <{codes}> Tj ET\n")
}

/// Lines of body text, from `top` down.
pub fn lines(top: u32, text: &str) -> String {
    let font = if text.is_ascii() { "Plain" } else { "Japanese" };
    let line = |(index, line): (u32, &str)| draw(font, 10, (72, top - 12 * index), line);
    (0..).zip(text.lines()).map(line).collect()
}

/// Draws a picture over the whole page.
pub const SCAN: &str = "q 600 0 0 800 0 0 cm /Scan Do Q";

pub fn stream(dictionary: &str, data: &[u8]) -> Vec<u8> {
    let head = format!("<< {dictionary} /Length {} >>\nstream\n", data.len());
    [head.as_bytes(), data, b"\nendstream"].concat()
}

/// A PDF whose pages have these operators.
pub fn pdf(pages: &[impl AsRef<str>]) -> Vec<u8> {
    pdf_of(pages.iter().map(|page| stream("", page.as_ref().as_bytes())).collect(), "")
}

/// A PDF whose pages have these content streams, with more entries in its trailer.
pub fn pdf_of(contents: Vec<Vec<u8>>, trailer: &str) -> Vec<u8> {
    let has_scan = contents.iter().any(|it| it.windows(8).any(|word| word == b"/Scan Do"));
    let picture = "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8";
    let count = contents.len();
    let kids: String = (0..count).map(|page| format!("{} 0 R ", 5 + 2 * page)).collect();
    let mut objects: Vec<Vec<u8>> = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Count {count} /Kids [{kids}] /MediaBox [0 0 600 800] >>").into(),
        format!("<< /Font << {} >> /XObject << /Scan 4 0 R >> >>", fonts()).into(),
        if has_scan { stream(picture, b"\x80") } else { "null".into() },
    ];
    for content in contents {
        let next = objects.len() + 2;
        let page = format!("<< /Type /Page /Parent 2 0 R /Resources 3 0 R /Contents {next} 0 R >>");
        objects.extend([page.into(), content]);
    }

    let size = objects.len() + 1;
    let mut file = b"%PDF-1.4\n".to_vec();
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    let start = file.len();
    write!(file, "{table}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\n").unwrap();
    write!(file, "startxref\n{start}\n%%EOF\n").unwrap();
    file
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// One of a docx's XML files.
pub fn word_part(root: &str, content: &str) -> String {
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    format!("<?xml version=\"1.0\"?>\r\n<w:{root} xmlns:w=\"{namespace}\">{content}</w:{root}>")
}

/// A docx with the styles `1` and `2`, which is what Japanese Word calls its headings, and the
/// lists 1 (numbered) and 2 (bulleted).
pub fn docx(body: &str) -> Vec<u8> {
    let style = |n| format!(r#"<w:style w:styleId="{n}"><w:name w:val="heading {n}"/></w:style>"#);
    let definition = |(id, format)| {
        format!(
            r#"<w:abstractNum w:abstractNumId="{id}"><w:lvl w:ilvl="0"><w:start w:val="1"/>
            <w:numFmt w:val="{format}"/></w:lvl></w:abstractNum>"#
        )
    };
    let list = |id| format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>"#);
    let lists = [(1, "decimal"), (2, "bullet")].map(definition).concat() + &list(1) + &list(2);
    zip(&[
        ("word/document.xml", &word_part("document", &format!("<w:body>{body}</w:body>"))),
        ("word/styles.xml", &word_part("styles", &[1, 2].map(style).concat())),
        ("word/numbering.xml", &word_part("numbering", &lists)),
    ])
}

/// A paragraph of a docx, with these properties.
pub fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>")
}
