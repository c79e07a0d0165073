//! Spreadsheets, slides, OpenDocument and EPUB.

use tabane_testkit::files::zip;

use crate::{read, refusal};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

/// The links from one part of an Office file to others, as `(kind, target)`. Their ids count from
/// `r0`.
fn links(links: &[(&str, String)]) -> String {
    let link = |(id, (kind, target)): (usize, &(&str, String))| {
        let kind = format!("{SCHEMAS}/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="r{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let all: String = links.iter().enumerate().map(link).collect();
    format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{all}</Relationships>"#)
}

fn office(main: &str, mut parts: Vec<(String, String)>) -> Vec<u8> {
    let types = r#"<Default Extension="xml" ContentType="application/xml"/>"#;
    let types = format!(r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>"#);
    parts.push(("[Content_Types].xml".into(), types));
    parts.push(("_rels/.rels".into(), links(&[("officeDocument", main.into())])));
    zip(&parts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
}

/// Each sheet is its attributes and its XML. The styles 1 to 4 are a date, a time, a percentage and
/// a duration.
pub fn xlsx(sheets: &[(&str, String)]) -> Vec<u8> {
    let names = format!(
        r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#
    );
    let formats = [0, 14, 20, 9, 46].map(|id| format!(r#"<xf numFmtId="{id}"/>"#)).concat();
    let (mut parts, mut listed, mut targets) = (Vec::new(), String::new(), Vec::new());
    for (id, (attributes, content)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet {attributes} sheetId="{}" r:id="r{id}"/>"#, id + 1);
        targets.push(("worksheet", format!("s{id}.xml")));
        parts.push((format!("xl/s{id}.xml"), format!("<worksheet {names}>{content}</worksheet>")));
    }
    targets.push(("styles", "styles.xml".into()));
    parts.extend([
        (
            "xl/workbook.xml".into(),
            format!("<workbook {names}><sheets>{listed}</sheets></workbook>"),
        ),
        (
            "xl/styles.xml".into(),
            format!("<styleSheet {names}><cellXfs>{formats}</cellXfs></styleSheet>"),
        ),
        ("xl/_rels/workbook.xml.rels".into(), links(&targets)),
    ]);
    office("xl/workbook.xml", parts)
}

/// Rows of cells that `|` parts. `0.5@2` is a number in style 2.
pub fn sheet(rows: &[impl AsRef<str>]) -> String {
    let row = |(number, row): (u32, &str)| {
        let cell = |(column, text): (char, &str)| match text.split_once('@') {
            Some((value, style)) => {
                format!(r#"<c r="{column}{number}" s="{style}"><v>{value}</v></c>"#)
            }
            None => format!(r#"<c r="{column}{number}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        let cells = ('A'..).zip(row.split('|')).filter(|(_, text)| !text.is_empty());
        format!(r#"<row r="{number}">{}</row>"#, cells.map(cell).collect::<String>())
    };
    let rows = (1..).zip(rows.iter().map(AsRef::as_ref)).filter(|(_, row)| !row.is_empty());
    format!("<sheetData>{}</sheetData>", rows.map(row).collect::<String>())
}

/// Each slide is its attributes and its shapes.
pub fn pptx(slides: &[(&str, String)]) -> Vec<u8> {
    let names = format!(
        r#"xmlns:p="{SCHEMAS}/presentationml/2006/main" xmlns:a="{SCHEMAS}/drawingml/2006/main"
        xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#
    );
    let (mut parts, mut listed, mut targets) = (Vec::new(), String::new(), Vec::new());
    for (id, (attributes, shapes)) in slides.iter().enumerate() {
        // The files are numbered against the order of the slides.
        let file = format!("slides/slide{}.xml", slides.len() - id);
        listed += &format!(r#"<p:sldId id="{}" r:id="r{id}"/>"#, 256 + id);
        let tree = format!("<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>");
        parts.push((format!("ppt/{file}"), format!("<p:sld {names} {attributes}>{tree}</p:sld>")));
        targets.push(("slide", file));
    }
    let list =
        format!("<p:presentation {names}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>");
    parts.push(("ppt/presentation.xml".into(), list));
    parts.push(("ppt/_rels/presentation.xml.rels".into(), links(&targets)));
    office("ppt/presentation.xml", parts)
}

fn shape(role: &str, text: &str) -> String {
    format!(
        r#"<p:sp><p:nvSpPr><p:cNvPr id="2" name=""/><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr>
        <p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"#
    )
}

pub fn slide_table(rows: &[impl AsRef<str>]) -> String {
    let cell =
        |text| format!("<a:tc><a:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></a:txBody></a:tc>");
    let row = |row: &str| {
        format!("<a:tr>{}</a:tr>", row.split('|').map(|it| cell(it.to_owned())).collect::<String>())
    };
    let rows: String = rows.iter().map(AsRef::as_ref).map(row).collect();
    format!(
        r#"<p:graphicFrame><a:graphic><a:graphicData uri="{SCHEMAS}/drawingml/2006/table">
        <a:tbl>{rows}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"#
    )
}

/// `kind` is `text` or `spreadsheet`.
pub fn open_document(kind: &str, content: &str) -> Vec<u8> {
    zip(&[
        ("mimetype", &format!("application/vnd.oasis.opendocument.{kind}")),
        ("content.xml", &format!("<office:document-content>{content}</office:document-content>")),
    ])
}

/// A book with these files, of which the chapters are read in the order of `spine`.
pub fn epub(spine: &[&str], files: &[(&str, &str)]) -> Vec<u8> {
    let item =
        |href| format!(r#"<item id="{href}" href="{href}" media-type="application/xhtml+xml"/>"#);
    let items: String = spine.iter().rev().map(item).collect();
    let order: String = spine.iter().map(|href| format!(r#"<itemref idref="{href}"/>"#)).collect();
    let package = format!("<package><manifest>{items}</manifest><spine>{order}</spine></package>");
    let container = r#"<container><rootfile full-path="book/list.opf"/></container>"#;
    let own = [
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", container),
        ("book/list.opf", &package),
    ];
    zip(&[&own, files].concat())
}

#[test]
fn a_workbook_gives_its_visible_sheets_with_values_as_they_are_shown() {
    let times = sheet(&["Boat|Since|Leaves|Full|Takes", "Tern|46023@1|0.396527778@2|0.25@3|1.5@4"]);
    let file = xlsx(&[
        (r#"name="時刻表""#, times),
        (r#"name="Wages" state="hidden""#, sheet(&["Ito|900@0"])),
        (r#"name="Sheet3""#, sheet(&[""])),
    ]);
    assert_eq!(
        read(file),
        ["時刻表: Boat | Since | Leaves | Full | Takes\nTern | 2026-01-01 | 9:31 | 25% | 36:00"]
    );
}

#[test]
fn a_sheet_may_have_a_title_margins_merged_cells_and_several_tables() {
    let rows = [
        "|Price list",
        "",
        "|Boat||Fare",
        "|||Adult|Child",
        "|Tern||10@0|5@0",
        "|||12@0|6@0",
        "",
        "|Gull||8@0|4@0",
        "",
        "|Piers",
        "|Name|Berths",
        "|East|3@0",
    ];
    let merged = ["B3:B4", "D3:E3", "B5:B6"].map(|it| format!(r#"<mergeCell ref="{it}"/>"#));
    let content = format!("{}<mergeCells>{}</mergeCells>", sheet(&rows), merged.concat());
    assert_eq!(
        read(xlsx(&[(r#"name="Fares""#, content)])),
        ["Fares: Price list\n\nBoat | Fare Adult | Fare Child\nTern | 10 | 5\nTern | 12 | 6\n\
            Gull | 8 | 4\n\nPiers\n\nName | Berths\nEast | 3"]
    );
}

#[test]
fn slides_are_pages_in_their_order_under_their_own_titles() {
    let file = pptx(&[
        ("", shape("subTitle", "No fires.") + &shape("title", "Rules") + &shape("sldNum", "1")),
        (r#"show="0""#, shape("title", "Draft")),
        ("", slide_table(&["Boat|Fee", "Tern|5"])),
        ("", shape("title", "おわり")),
    ]);
    assert_eq!(read(file), ["[1] Rules: No fires.", "[3] Boat | Fee\nTern | 5", "[4] おわり"]);
}

#[test]
fn an_odt_keeps_its_shape_and_gives_only_what_the_page_shows() {
    let content = r#"<text:list-style style:name="L"><text:list-level-style-number text:level="1"
        style:num-format="1" text:start-value="3"/></text:list-style>
        <text:tracked-changes><text:p>Eight</text:p></text:tracked-changes>
        <text:h text:outline-level="1"><text:ruby><text:ruby-base>灯台</text:ruby-base><text:ruby-text
        >とうだい</text:ruby-text></text:ruby></text:h>
        <text:p>Fish &amp;
          chips<text:s/>at<text:line-break/>nine<text:note><text:note-citation>1</text:note-citation
        ><text:note-body><text:p>Or ten.</text:p></text:note-body></text:note><office:annotation
        ><text:p>Really?</text:p></office:annotation>.</text:p>
        <text:h text:outline-level="2">Rules</text:h>
        <text:list text:style-name="L"><text:list-item><text:p>No fires</text:p>
        <text:list><text:list-item><text:p>Ever</text:p></text:list-item></text:list></text:list-item>
        <text:list-item><text:p>No dogs</text:p></text:list-item></text:list>"#;
    assert_eq!(
        read(open_document("text", content)),
        [
            "灯台: Fish & chips at\nnine.",
            "灯台 > Rules: 3. No fires\n  - Ever\n4. No dogs\n\nOr ten."
        ]
    );
}

fn ods_row(times: u32, cells: &[(&str, &str)]) -> String {
    let cell = |(attributes, text): &(&str, &str)| {
        let text = if text.is_empty() { String::new() } else { format!("<text:p>{text}</text:p>") };
        format!("<table:table-cell {attributes}>{text}</table:table-cell>")
    };
    let cells: String = cells.iter().map(cell).collect();
    format!(r#"<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>"#)
}

#[test]
fn an_ods_repeats_what_it_says_to_but_not_its_million_empty_rows() {
    let (twice, rest) =
        (r#"table:number-columns-repeated="2""#, r#"table:number-columns-repeated="16000""#);
    let rows = [
        ods_row(1, &[("", "Boat"), ("", "Adult"), ("", "Child"), ("", "Dog"), (rest, "")]),
        ods_row(2, &[("", "Tern"), (twice, "5"), ("", "1")]),
        ods_row(1, &[("", "Gull"), (twice, ""), ("", "2")]),
        ods_row(1_048_000, &[(rest, "")]),
    ]
    .concat();
    let content = format!(
        r#"<style:style style:name="h"><style:table-properties table:display="false"/></style:style>
        <table:table table:name="Blank"/><table:table table:name="Fares">{rows}</table:table>
        <table:table table:name="Wages" table:style-name="h">{rows}</table:table>
        <table:table table:name="Sheet4"/>"#
    );
    assert_eq!(
        read(open_document("spreadsheet", &content)),
        ["Fares: Boat | Adult | Child | Dog\nTern | 5 | 5 | 1\nTern | 5 | 5 | 1\nGull |  |  | 2"]
    );
}

#[test]
fn a_book_is_read_in_the_order_of_its_spine() {
    let first =
        "\u{feff}<html><head><title/><script src='a.js'/></head><body><h1>港</h1><p>九時。</p>";
    let files =
        [("a.xhtml", "<p>Still here.</p><h1>Two</h1><p>Last.</p>"), ("book/章 1.xhtml", first)];
    let book = epub(&["%E7%AB%A0%201.xhtml", "../a.xhtml"], &files);
    assert_eq!(read(book), ["港: 九時。\n\nStill here.", "Two: Last."]);
}

#[test]
fn a_file_that_cannot_be_read_whole_names_the_cause() {
    let locking = |path| format!(r#"<encryption><CipherReference URI="{path}"/></encryption>"#);
    let book = |locked| {
        epub(
            &["a.xhtml"],
            &[("book/a.xhtml", "<p>Hi"), ("META-INF/encryption.xml", &locking(locked))],
        )
    };
    assert_eq!(read(book("book/font.otf")), ["Hi"]);
    let endless = ods_row(4_000_000_000, &[(r#"table:number-columns-repeated="16000""#, "x")]);
    let locked = [
        ("mimetype", "application/vnd.oasis.opendocument.text"),
        ("META-INF/manifest.xml", "<manifest:encryption-data/>"),
    ];
    let whole = sheet(&["Boat|Fee", "Tern|5"]);
    let workbook = xlsx(&[(r#"name="A""#, whole.clone())]);
    let mut inflating = workbook.clone();
    let entry = inflating.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    inflating[entry + 24..entry + 28].copy_from_slice(&300_000_000_u32.to_le_bytes());
    for (bytes, cause) in [
        (book("book/a.xhtml"), "copy-protected"),
        (epub(&["missing.xhtml"], &[]), "damaged"),
        (
            epub(&["a.xhtml"], &[("book/a.xhtml", "<img src='1.jpg'/>"), ("book/1.jpg", "")]),
            "scanned",
        ),
        (zip(&locked), "encrypted"),
        (open_document("text", "<text:p>"), "damaged"),
        (open_document("spreadsheet", r#"<table:table table:name="Sheet1"/>"#), "empty"),
        (
            open_document("spreadsheet", &format!("<table:table>{endless}</table:table>")),
            "too-many-cells",
        ),
        (workbook[..workbook.len() / 2].to_vec(), "truncated"),
        (inflating, "inflates"),
        (xlsx(&[(r#"name="A""#, whole), (r#"name="B""#, sheet(&["Tern|5"]) + "<!--")]), "damaged"),
        (zip(&[("ppt/presentation.xml", "")]), "damaged"),
        (pptx(&[("", String::new())]), "empty"),
    ] {
        assert_eq!(refusal(bytes), format!("document-{cause}"));
    }
}

#[test]
fn any_mixture_of_an_open_documents_elements_is_read_or_refused() {
    let names =
        ["p", "h", "list", "list-item", "table", "table-row", "table-cell", "note-body", "s"];
    let attributes = ["number-rows-spanned", "number-columns-spanned", "number-rows-repeated", "c"];
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..200 {
        let (mut xml, mut open) = (String::new(), Vec::new());
        for _ in 0..random.usize(..60) {
            if random.u8(..5) < 3 {
                let (name, attribute) = (names[random.usize(..9)], attributes[random.usize(..4)]);
                xml += &format!(r#"<{name} {attribute}="{}">word"#, random.u32(..4));
                open.push(name);
            } else {
                xml.extend(open.pop().map(|name| format!("</{name}>")));
            }
        }
        xml.extend(open.iter().rev().map(|name| format!("</{name}>")));
        match crate::passages(&open_document("text", &xml)) {
            Ok(passages) => assert!(passages.iter().all(|it| it.text.contains("word")), "{xml}"),
            Err(cause) => assert_eq!(cause.key(), "document-empty", "{xml}"),
        }
    }
}
