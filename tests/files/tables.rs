//! Rows stay rows, under their header, in every format.

use tabane_testkit::files::{docx, paragraph};

use crate::office::{epub, open_document, pptx, sheet, slide_table, xlsx};
use crate::{passages, read, reader};

fn fares() -> Vec<String> {
    let rows = (0..120).map(|n| format!("Hamlet {n}|{}|港 {}", n + 10, n % 7));
    ["Village|Fare|Pier".to_owned()].into_iter().chain(rows).collect()
}

fn marked_up(rows: &[String], [table, row]: [&str; 2], cell: impl Fn(&str) -> String) -> String {
    let row =
        |it: &String| format!("<{row}>{}</{row}>", it.split('|').map(&cell).collect::<String>());
    format!("<{table}>{}</{table}>", rows.iter().map(row).collect::<String>())
}

#[tokio::test]
async fn every_passage_of_a_long_table_opens_with_its_header() {
    let rows = fares();
    let html = marked_up(&rows, ["table", "tr"], |it| format!("<td>{it}</td>"));
    let word =
        marked_up(&rows, ["w:tbl", "w:tr"], |it| format!("<w:tc>{}</w:tc>", paragraph("", it)));
    let open = marked_up(&rows, ["table:table", "table:table-row"], |it| {
        format!("<table:table-cell><text:p>{it}</text:p></table:table-cell>")
    });
    let typed = |delimiter, end| rows.join(end).replace('|', delimiter).into_bytes();
    for (bytes, delimiter) in [
        (html.clone().into_bytes(), " | "),
        (docx(&word), " | "),
        (xlsx(&[(r#"name="Fares""#, sheet(&rows))]), " | "),
        (pptx(&[("", slide_table(&rows))]), " | "),
        (open_document("text", &open), " | "),
        (open_document("spreadsheet", &open), " | "),
        (epub(&["a.xhtml"], &[("book/a.xhtml", &html)]), " | "),
        (typed(",", "\n"), ","),
        (typed(";", "\r\n"), ";"),
        (typed("\t", "\n\n"), "\t"),
    ] {
        let passages = reader().passages(bytes.into(), |_, _| {}).await.unwrap();
        let mut found = vec![rows[0].replace('|', delimiter)];
        for passage in &passages {
            let (header, rest) = passage.text.split_once('\n').unwrap();
            assert_eq!(header, found[0]);
            assert!(passage.text.chars().count() <= 700);
            found.push(rest.to_owned());
        }
        assert!(passages.len() > 2);
        assert_eq!(found.join("\n"), rows.join("\n").replace('|', delimiter));
    }
}

#[test]
fn a_markdown_table_keeps_its_header_and_the_text_around_it_does_not() {
    let header = "| Village | Fare | Pier |\n|---|--:|:-:|";
    let rows: Vec<String> = fares()[1..].iter().map(|row| format!("|{row}|")).collect();
    let text = format!("# Fares\nIn coins:\n{header}\n{}\nDogs go free.", rows.join("\n"));
    let all = read(text).join("\n").replace("Fares: ", "").replace("\n\n", "\n");
    assert!(all.matches(header).count() > 2);
    let expected = format!("In coins:\n{}\nDogs go free.", rows.join("\n"));
    assert_eq!(all.replace(&format!("{header}\n"), ""), expected);
}

#[test]
fn a_csv_may_have_a_title_and_quoted_cells_of_several_lines() {
    let row = "Tern,\"Slow, but dry.\n\n# Ask for \"\"Mia\"\"\",5";
    let text = format!("Our boats,,\n,,\nBoat,Notes,Fee\n{}", format!("{row}\n").repeat(60));
    let passages = read(text);
    assert!(passages[0].starts_with("Our boats") && passages.len() > 2);
    for passage in &passages[1..] {
        assert_eq!(passage.replace(&format!("\n{row}"), ""), "Boat,Notes,Fee");
    }
}

#[test]
fn a_text_with_regular_commas_gets_no_header() {
    let lines: [fn(u32) -> String; 4] = [
        |n| format!("2026-01-01 09:00:00,{n} INFO the harbour opened\n"),
        |n| format!("{{\"berth\": {n}, \"free\": true}}\n"),
        |n| format!("- Berth {n}, which is free\n"),
        |n| format!("Berth {n} is free, so moor there.\n"),
    ];
    for line in lines {
        let text: String = (100..200).map(line).collect();
        assert_eq!(read(&text).join("\n"), text.trim());
    }
}

#[test]
fn a_row_that_is_longer_than_a_passage_has_the_header_above_each_part() {
    let text = format!("Boat,Story\nTern,{}\nGull,None\nSwan,None", "It sank once. ".repeat(200));
    let passages = passages(text.as_bytes()).unwrap();
    assert!(passages.len() > 3);
    assert!(passages.iter().all(|it| it.text.starts_with("Boat,Story\n") && it.text.len() < 900));
    assert_eq!(passages.iter().map(|it| it.text.matches("sank").count()).sum::<usize>(), 200);
}

#[test]
fn merged_cells_keep_the_others_in_their_columns() {
    let html = "<table><caption>Fares</caption><tr><th rowspan=2>Boat<th colspan=2>Fare\
        <tr><th>Adult<th>Child<tr><td rowspan=2>Tern<td>10<td>5<tr><td><td>a|b</table>";
    let cell = |properties: &str, text: &str| {
        format!("<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>", paragraph("", text))
    };
    let (first, next) = (r#"<w:vMerge w:val="restart"/>"#, "<w:vMerge/>");
    let rows = [
        cell(first, "Boat") + &cell(r#"<w:gridSpan w:val="2"/>"#, "Fare"),
        cell(next, "") + &cell("", "Adult") + &cell("", "Child"),
        cell(first, "Tern") + &cell("", "10") + &cell("", "5"),
        cell(next, "") + &cell("", "") + &cell("", "a|b"),
    ];
    let rows = rows.map(|row| format!("<w:tr>{row}</w:tr>")).concat();
    for file in [html.into(), docx(&format!("{}<w:tbl>{rows}</w:tbl>", paragraph("", "Fares")))] {
        let table = "Boat | Fare Adult | Fare Child\nTern | 10 | 5\nTern |  | a\\|b";
        assert_eq!(read(file), [format!("Fares\n\n{table}")]);
    }
}
