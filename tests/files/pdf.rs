use tabane_documents::MAX_PAGES;
use tabane_testkit::files::{SCAN, draw, lines, pdf, pdf_of, stream};

use crate::{read, refusal};

#[test]
fn passages_carry_their_page_and_headings() {
    let first = draw("Bold", 20, (72, 740), "Harbour")
        + &draw("Plain", 14, (72, 710), "Hours")
        + &lines(690, "The office opens at nine and closes\nat five.");
    let second = lines(740, "It is shut on Fridays.")
        + &draw("Bold", 10, (72, 700), "Holidays")
        + &lines(688, "There are none.");
    assert_eq!(
        read(pdf(&[first, SCAN.into(), second])),
        [
            "[1] Harbour > Hours: The office opens at nine and closes at five.",
            "[3] Harbour > Hours: It is shut on Fridays.",
            "[3] Harbour > Hours > Holidays: There are none.",
        ]
    );
}

#[test]
fn wrapped_lines_are_joined_as_they_were_written() {
    for (wrapped, written) in [
        (
            "港の事務所は午前九時に開き、手数\n料は千円です。",
            "港の事務所は午前九時に開き、手数料は千円です。",
        ),
        (
            "The harbour is named for the har-\nbour seal.",
            "The harbour is named for the harbour seal.",
        ),
        ("The keeper of the light is well-\nknown.", "The keeper of the light is well-known."),
        ("Rope\nTar", "Rope\nTar"),
    ] {
        assert_eq!(read(pdf(&[lines(700, wrapped)])), [format!("[1] {written}")]);
    }
}

#[test]
fn a_sentence_that_runs_over_a_page_stays_whole_and_running_heads_go() {
    let page =
        |number: &str, text| lines(780, "Harbour Trust") + &lines(700, text) + &lines(30, number);
    let pages = [
        page("- 1 -", "The key to the lighthouse is kept"),
        page("- 2 -", "under the blue pot. Put it back."),
    ];
    assert_eq!(
        read(pdf(&pages)),
        [
            "[1] Harbour Trust\n\nThe key to the lighthouse is kept under the blue pot.",
            "[2] Put it back."
        ]
    );
}

#[test]
fn columns_are_read_one_after_the_other() {
    let column = |x, [upper, lower]: [&str; 2]| {
        draw("Plain", 10, (x, 700), upper) + &draw("Plain", 10, (x, 688), lower)
    };
    let page = column(72, ["The left column comes first", "and it ends just about here."])
        + &column(320, ["The right column is second", "and it ends the page."]);
    let text = read(pdf(&[page])).concat();
    assert!(text.contains("first and it ends just about here.\n\nThe right column"), "{text}");
}

#[test]
fn vertical_japanese_is_read_from_the_right() {
    let columns = ["港の事務所は午前九時に開き、手数", "料は千円です。"];
    let in_vertical_font =
        (0..).zip(columns).map(|(n, it)| draw("Vertical", 10, (500 - 14 * n, 700), it));
    let glyph_by_glyph = (0..).zip(columns).flat_map(|(n, column)| {
        let glyph = move |(row, c): (u32, char)| {
            draw("Japanese", 10, (500 - 14 * n, 700 - 10 * row), &c.to_string())
        };
        (0..).zip(column.chars()).map(glyph)
    });
    for page in [in_vertical_font.collect::<String>(), glyph_by_glyph.collect()] {
        assert_eq!(read(pdf(&[page])), [format!("[1] {}", columns.concat())]);
    }
}

#[test]
fn furigana_and_look_alike_radicals_do_not_spoil_words() {
    let page =
        draw("Japanese", 5, (72, 711), "とうだい") + &lines(700, "灯台は\u{2f00}階建てです。");
    assert_eq!(read(pdf(&[page])), ["[1] 灯台は一階建てです。"]);
}

#[test]
fn a_pdf_without_readable_text_names_the_cause() {
    let text = "The harbour office opens at nine and closes at five on each day of the week";
    let whole = pdf(&[lines(700, text)]);
    let in_glyphs = |font, glyph: fn(u8) -> char| {
        pdf(&[draw(font, 10, (72, 700), &text.bytes().map(glyph).collect::<String>())])
    };
    let (key, id) = ("5a".repeat(32), "7c".repeat(16));
    let lock = format!(
        "/ID [<{id}> <{id}>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>"
    );
    for (bytes, cause) in [
        (pdf(&[SCAN, SCAN]), "scanned"),
        (pdf(&[format!("{SCAN} {}", lines(30, "1"))]), "scanned"),
        (pdf(&[""]), "empty"),
        (pdf_of(vec![stream("", b"")], &lock), "encrypted"),
        (whole[..whole.len() - 40].to_vec(), "truncated"),
        (whole[..whole.len() / 2].to_vec(), "truncated"),
        ([&whole[..], b"7 0 obj\n<< /Type"].concat(), "truncated"),
        (b"%PDF-1.4\nnonsense endobj\n%%EOF".to_vec(), "damaged"),
        (pdf_of(vec![stream("/Filter /FlateDecode", b"\xff\xff\xff\xff")], ""), "damaged"),
        (in_glyphs("Unmapped", |letter| (letter - 29).into()), "garbled"),
        (in_glyphs("Unmapped", |letter| (letter % 30 + 1).into()), "garbled"),
        (in_glyphs("UnmappedVertical", |letter| (letter - 29).into()), "vertical"),
        (pdf(&[""; MAX_PAGES + 1]), "too-many-pages"),
    ] {
        assert_eq!(refusal(bytes), format!("document-{cause}"));
    }
}
