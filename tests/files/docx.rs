use tabane_testkit::files::{docx, paragraph, word_part, zip};

use crate::{read, refusal};

#[test]
fn headings_lists_and_tables_keep_their_shape() {
    let item =
        |list, text| paragraph(&format!(r#"<w:numPr><w:numId w:val="{list}"/></w:numPr>"#), text);
    let row = |cells: [&str; 2]| {
        let cells = cells.map(|text| format!("<w:tc>{}</w:tc>", paragraph("", text)));
        format!("<w:tr>{}</w:tr>", cells.concat())
    };
    let body = [
        paragraph(r#"<w:pStyle w:val="1"/>"#, "港の手引き"),
        paragraph("", "Fish &amp; chips &#x6e2f;"),
        paragraph(r#"<w:pStyle w:val="2"/>"#, "Rules"),
        item(1, "No fires"),
        item(2, "Ever"),
        item(1, "No dogs"),
        format!("<w:tbl>{}{}</w:tbl>", row(["Boat", "Fee"]), row(["Small", "5"])),
    ];
    assert_eq!(
        read(docx(&body.concat())),
        [
            "港の手引き: Fish & chips 港",
            "港の手引き > Rules: 1. No fires\n- Ever\n2. No dogs\n\nBoat | Fee\nSmall | 5",
        ]
    );
}

#[test]
fn only_what_the_page_shows_is_read_and_only_once() {
    let boxed = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("", "In a box"));
    let body = format!(
        r#"<w:p><w:pPr><w:tabs><w:tab w:val="left"/></w:tabs></w:pPr>
        <w:ruby><w:rt><w:r><w:t>とうだい</w:t></w:r></w:rt>
        <w:rubyBase><w:r><w:t>灯台</w:t></w:r></w:rubyBase></w:ruby>
        <w:del><w:r><w:delText>八時</w:delText></w:r></w:del><w:ins><w:r><w:t>九時</w:t></w:r></w:ins>
        <w:r><w:instrText>PAGE</w:instrText><w:br/><w:t>から</w:t></w:r>
        <mc:Choice>{boxed}</mc:Choice><mc:Fallback>{boxed}</mc:Fallback></w:p>"#
    );
    assert_eq!(read(docx(&body)), ["In a box\n\n灯台九時\nから"]);
}

#[test]
fn a_drop_cap_is_part_of_its_word() {
    let body = paragraph(r#"<w:framePr w:dropCap="drop"/>"#, "W") + &paragraph("", "hen it rains.");
    assert_eq!(read(docx(&body)), ["When it rains."]);
}

#[test]
fn footnotes_follow_the_body() {
    let file = zip(&[
        ("word/footnotes.xml", &word_part("footnotes", &paragraph("", "Note"))),
        ("word/document2.xml", &word_part("document", &paragraph("", "Body"))),
    ]);
    assert_eq!(read(file), ["Body\n\nNote"]);
}

#[test]
fn a_docx_without_readable_text_names_the_cause() {
    let whole = docx(&paragraph("", "Hello"));
    assert_eq!(refusal(&whole[..whole.len() / 2]), "document-truncated");
    assert_eq!(refusal(docx("<w:p><w:r>")), "document-damaged");
    assert_eq!(refusal(docx("<w:p/>")), "document-empty");
    let blank = word_part("document", "");
    let pasted = zip(&[("word/document.xml", &blank), ("word/media/image1.png", "")]);
    assert_eq!(refusal(pasted), "document-scanned");
}

#[test]
fn a_docx_that_would_inflate_to_gigabytes_is_refused_unopened() {
    let mut file = zip(&[("word/document.xml", "<a/>")]);
    let entry = file.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    file[entry + 24..entry + 28].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    assert_eq!(refusal(file), "document-inflates");
}
