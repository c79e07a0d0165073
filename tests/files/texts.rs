//! Plain text, Markdown and HTML, and how any document is split.

use encoding_rs::{EUC_JP, GBK, SHIFT_JIS};
use tabane_documents::MAX_BYTES;
use tabane_testkit::files::{docx, lines, paragraph, pdf, zip};

use crate::{read, refusal};

#[test]
fn a_text_is_stored_the_same_however_it_was_saved() {
    let text = "# 港\n\n港の地図 harbour map\n地図は灯台の一階にあります。\n";
    let windows = format!("\u{feff}{}", text.replace('\n', " \r\n"));
    for bytes in [
        text.into(),
        windows.clone().into_bytes(),
        text.replace("map", "\u{1b}[1;32mmap\u{1b}[0m").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        SHIFT_JIS.encode(text).0.into_owned(),
        EUC_JP.encode(text).0.into_owned(),
    ] {
        assert_eq!(read(bytes), ["港: 港の地図 harbour map\n地図は灯台の一階にあります。"]);
    }
    let chinese = "我们周五去海边露营，记得带上地图。";
    assert_eq!(read(GBK.encode(chinese).0), [chinese]);
}

#[test]
fn each_passage_carries_the_headings_above_it() {
    let text = "Welcome.\n\nHarbour\n=======\n## Hours ##\nNine to five.\n\nClosed Friday.\n\
        ### C#\nA band.\n## Fees\n#general is free.\n```sh\n# no heading\n\nls\n```\n# Town\nSmall.";
    assert_eq!(
        read(text),
        [
            "Welcome.",
            "Harbour > Hours: Nine to five.\n\nClosed Friday.",
            "Harbour > Hours > C#: A band.",
            "Harbour > Fees: #general is free.\n```sh\n# no heading\n\nls\n```",
            "Town: Small.",
        ]
    );
}

#[test]
fn plain_text_has_headings_too() {
    let text = "第一章　港\n\n【営業時間】\n九時から。\n\n■ 料金\n無料。\n\nChapter 2\nIt rained.\n\n\
        Chapter 2 was short.";
    assert_eq!(
        read(text),
        [
            "第一章 港 > 営業時間: 九時から。",
            "第一章 港 > 料金: 無料。",
            "Chapter 2: It rained.\n\nChapter 2 was short."
        ]
    );
}

#[test]
fn a_heading_with_nothing_under_it_is_not_lost() {
    assert_eq!(read("# Shop\n## Rope\n## Tar"), ["Shop: Rope\n\nTar"]);
}

#[test]
fn a_long_paragraph_is_cut_between_sentences_in_either_language() {
    for (sentence, end, most) in [
        ("The keeper climbs the 3.5 m stair\nand lights the lamp at dusk. ", '.', 875),
        ("灯台守は、日が暮れると階段を上って灯をともします。", '。', 500),
    ] {
        let passages = read(sentence.repeat(100));
        assert!(passages.len() > 4);
        for passage in passages {
            assert!(passage.starts_with(&sentence[..3]) && passage.ends_with(end), "{passage}");
            assert!((most / 3..=most).contains(&passage.chars().count()), "{passage}");
        }
    }
}

#[test]
fn a_paragraph_a_little_over_the_size_stays_whole() {
    let paragraph = "灯台守は、日が暮れると階段を上って灯をともします。".repeat(18);
    assert_eq!(read(format!("# 灯台\n{paragraph}")), [format!("灯台: {paragraph}")]);
}

#[test]
fn a_long_table_is_cut_between_rows() {
    for row in ["| Dr. Ito | Came at five. Left at six |", "12,Dr. Ito,Came at five. Left at six"] {
        let passages = read(format!("{row}\n").repeat(100));
        assert!(passages.len() > 4);
        assert!(passages.iter().flat_map(|passage| passage.lines()).all(|line| line == row));
    }
}

#[test]
fn splitting_loses_nothing_and_bounds_every_passage() {
    let pieces = ["word", " ", ". ", "\n", "\n\n", "灯台", "。", "、", "👨‍👩‍👧", "e\u{301}", "|", "　"];
    let mut random = fastrand::Rng::with_seed(11);
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    for _ in 0..60 {
        let kinds = random.choose_multiple(pieces, 4);
        let body: String = (0..random.usize(..3_000)).map(|_| kinds[random.usize(..4)]).collect();
        let text = format!("start {body} end");
        let passages = read(&text);
        assert_eq!(visible(&passages.concat()), visible(&text));
        assert!(passages.iter().all(|passage| (1..=875).contains(&passage.chars().count())));
    }
}

#[test]
fn a_web_page_gives_what_a_reader_sees() {
    let page = "<!-- saved --><!DOCTYPE html><title>Tab</title><style>p{}</style><nav>Home</nav>
        <H1>Harbour</H1><p>Fish &amp;\n <b>chips</b>.<script>track()</script>
        <h2><ruby>灯台<rp>(<rt>とうだい<rp>)</ruby></h2><p>一階に\nあります。<br>無料<p hidden>x
        <h2>Rules</h2><ol start=3><li><p>No fires<ul><li>Ever</ul><li>No dogs</ol>
        <table><tr><th>Boat<th>Fee<tr><td>Small<td><p>5</table><pre>a\n  b</pre>";
    assert_eq!(
        read(page),
        [
            "Harbour: Fish & chips.",
            "Harbour > 灯台: 一階にあります。\n無料",
            "Harbour > Rules: 3. No fires\n  - Ever\n4. No dogs\n\nBoat | Fee\nSmall | 5\n\na\n  b",
        ]
    );
}

#[test]
fn a_declared_encoding_counts_unless_the_page_was_converted_since() {
    let page = "<html><meta http-equiv=Content-Type content='text/html; charset=EUC-JP'><p>東京";
    assert_eq!(read(EUC_JP.encode(page).0), ["東京"]);
    assert_eq!(read(page), ["東京"]);
    let text = "港の地図は灯台の一階にあります。";
    for (declared, actual) in [("utf-8", SHIFT_JIS), ("shift_jis", EUC_JP)] {
        let page = format!("<html><meta charset={declared}><p>{text}");
        assert_eq!(read(actual.encode(&page).0), [text], "{declared}");
    }
}

#[test]
fn text_that_only_resembles_another_format_is_text() {
    assert_eq!(read("<p align=center>Logo</p>\n\n# Use\nRun it.")[1], "Use: Run it.");
    for text in ["<Mia> hello", "RIFF raff", "A PDF opens with %PDF-1.4 and ends with %%EOF"] {
        assert_eq!(read(text), [text]);
    }
}

#[test]
fn each_kind_of_file_that_we_do_not_read_is_named() {
    let old_office = |stream: &str| {
        let mut file = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec();
        file.resize(1024, 0);
        file.extend(stream.encode_utf16().chain([0; 32]).flat_map(u16::to_le_bytes));
        file
    };
    for (bytes, cause) in [
        (vec![], "empty"),
        ("\u{feff} \r\n\u{200b}".into(), "empty"),
        ("<html><script>app()</script></html>".into(), "empty"),
        (old_office("WordDocument"), "old-word"),
        (old_office("Workbook"), "spreadsheet"),
        (old_office("EncryptedPackage"), "encrypted"),
        (old_office("PowerPoint Document"), "slides"),
        (zip(&[("mimetype", "application/vnd.oasis.opendocument.presentation")]), "slides"),
        (zip(&[("Index/Document.iwa", "")]), "other-word-processor"),
        (zip(&[("notes.txt", "hello")]), "archive"),
        (br"{\rtf1 hello}".into(), "other-word-processor"),
        (b"From: <Saved by Blink>\r\nContent-Type: multipart/related;".into(), "web-archive"),
        (b"\x89PNG\r\n\x1a\n".into(), "picture"),
        (b"\0\0\0\x18ftypheic".into(), "picture"),
        (b"\0\0\0\x18ftypisom".into(), "recording"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0".into(), "unknown"),
        (vec![b'a'; MAX_BYTES as usize + 1], "too-large"),
    ] {
        assert_eq!(refusal(bytes), format!("document-{cause}"));
    }
}

#[test]
fn a_damaged_file_of_any_format_is_read_or_refused() {
    let samples = [
        pdf(&[lines(700, "The harbour opens\nat nine."), lines(700, "港は九時に開きます。")]),
        docx(&paragraph("", "The harbour opens at nine.")),
        "<html><h1>港</h1><ol><li>a<table><tr><td><pre>b</pre><td>c</table></ol><p>d".into(),
        "# 港\n```\ncode\n```\n第一章\n===\n【a】\n".into(),
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for sample in samples.iter().cycle().take(400) {
        let mut bytes = sample.clone();
        for _ in 0..random.usize(1..6) {
            let (to, from) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
            bytes[to] = bytes[from];
        }
        if let Ok(passages) = crate::passages(&bytes) {
            assert!(!passages.is_empty() && passages.iter().all(|it| !it.text.trim().is_empty()));
        }
    }
}
