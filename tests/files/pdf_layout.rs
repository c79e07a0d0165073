//! PDFs whose order of drawing is not the order of reading: tables, columns, forms and the like.

use std::io::Write;

use tabane_domain::Upload;
use tabane_testkit::files::{draw, lines, pdf};
use tabane_testkit::world::World;

use crate::read;

/// The text of a page's passages.
fn page(operators: &str) -> String {
    read(pdf(&[operators])).join("\n\n").replace("[1] ", "")
}

fn at(x: u32, y: u32, text: &str) -> String {
    draw(if text.is_ascii() { "Plain" } else { "Japanese" }, 10, (x, y), text)
}

/// The operators of each cell, by rows. `|` parts the cells of a row, and `/` wraps one.
fn cells(top: u32, lefts: &[u32], rows: &[impl AsRef<str>]) -> Vec<Vec<String>> {
    let mut y = top;
    let row = |row: &str| {
        let cell = |(text, &x): (&str, &u32)| {
            let wrapped = (0..).zip(text.split('/')).filter(|(_, line)| !line.is_empty());
            wrapped.map(|(index, line)| at(x, y - 12 * index, line)).collect()
        };
        let cells = row.split('|').zip(lefts).map(cell).collect();
        y -= 4 + 12 * row.split('|').map(|cell| cell.split('/').count() as u32).max().unwrap();
        cells
    };
    rows.iter().map(AsRef::as_ref).map(row).collect()
}

fn by_row(cells: &[Vec<String>]) -> String {
    cells.concat().concat()
}

fn by_column(cells: &[Vec<String>]) -> String {
    let column = |index| cells.iter().map(move |row: &Vec<String>| String::as_str(&row[index]));
    (0..cells[0].len()).flat_map(column).collect()
}

fn written(rows: &[impl AsRef<str>]) -> String {
    let rows = rows.iter().map(|row| row.as_ref().replace('|', " | ").replace('/', " "));
    rows.map(|row| row.trim_end_matches([' ', '|']).to_owned()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_table_is_read_by_rows_however_it_is_drawn() {
    let tables: [&[&str]; 5] = [
        &["Knots|Points", "1|2", "2|5", "3|9", "4|14"],
        &["Name|Post|Home", "Ito|Doctor|Elm Bay", "Mia|Pilot|North pier"],
        &["名前|役目|人数", "青鬼|門番|3", "赤鬼|料理番|0"],
        &["Boat|Dogs|Bikes", "Heron||yes", "Otter|yes|", "Tern|no|no"],
        &["Item|Use|Cost", "Rope|Climbs a wall of up/to ten metres.|3", "Tar|Seals a boat.|12"],
    ];
    for rows in tables {
        let cells = cells(700, &[72, 170, 320], rows);
        for table in [by_row(&cells), by_column(&cells)] {
            let (above, below) = (lines(730, "See the table."), lines(560, "That is all."));
            let expected = format!("See the table.\n\n{}\n\nThat is all.", written(rows));
            assert_eq!(page(&(above + &table + &below)), expected);
        }
    }
}

#[test]
fn any_table_of_short_cells_comes_back_as_it_went_in() {
    let words = ["0", "3", "17", "1,250", "2.5", "Tern", "Elm Bay", "yes", "青鬼"];
    let mut random = fastrand::Rng::with_seed(17);
    for _ in 0..60 {
        let (width, pitch) = (random.usize(2..7), random.u32(56..85));
        let lefts: Vec<u32> = (0..width as u32).map(|column| 40 + pitch * column).collect();
        let mut rows = vec![["Name", "Deck", "Crew", "Fare", "Pier", "Note"][..width].join("|")];
        for _ in 0..random.usize(2..9) {
            let row: Vec<&str> = (0..width).map(|_| words[random.usize(..words.len())]).collect();
            rows.push(row.join("|"));
        }
        let cells = cells(700, &lefts, &rows);
        let drawn = if random.bool() { by_row(&cells) } else { by_column(&cells) };
        assert_eq!(page(&drawn), written(&rows));
    }
}

#[test]
fn the_digits_of_neighbouring_cells_stay_apart() {
    type Row = fn(u32, char, char) -> String;
    // By the spacing of characters, by moving within one text, by a wide space, by kerning, and
    // simply close.
    let ways: [Row; 5] = [
        |y, a, b| {
            format!("BT /Plain 10 Tf 170 {y} Td 30 Tc ({a}{b}) Tj 0 Tc ET ") + &at(211, y, ",250")
        },
        |y, a, b| {
            format!(
                "BT /Plain 10 Tf 1 0 0 1 170 {y} Tm ({a}) Tj 1 0 0 1 195 {y} Tm ({b},250) Tj ET "
            )
        },
        |y, a, b| format!("BT /Plain 10 Tf 170 {y} Td 20 Tw ({a} {b},250) Tj 0 Tw ET "),
        |y, a, b| format!("BT /Plain 10 Tf 170 {y} Td [({a}) -2000 ({b},250)] TJ ET "),
        |y, a, b| at(170, y, &a.to_string()) + &at(186, y, &format!("{b},250")),
    ];
    for way in ways {
        let rows =
            [at(72, 700, "Tern"), way(700, '0', '1'), at(72, 686, "Gull"), way(686, '7', '2')];
        assert_eq!(page(&rows.concat()), "Tern | 0 | 1,250\nGull | 7 | 2,250");
    }
    let scores = ["Won|3|0|1", "Lost|1|2|4"];
    assert_eq!(page(&by_row(&cells(700, &[72, 120, 136, 152], &scores))), written(&scores));
    assert_eq!(page(&lines(700, "Version 3.0 costs 1.25.")), "Version 3.0 costs 1.25.");
}

#[test]
fn cells_that_nearly_touch_are_parted_by_their_rule_or_their_alignment() {
    let rows = ["Tern|120|North", "Gull|135|South", "Swan|150|East"];
    assert_eq!(page(&by_row(&cells(700, &[72, 150, 169], &rows))), written(&rows));
    let rows = ["Boat|Pier", "Kittiwake|North", "Tern|South"];
    assert_eq!(page(&by_row(&cells(700, &[72, 115], &rows))), written(&rows));
    let rows = ["1|Tern|North", "2|Tern|South"];
    let ruled = by_row(&cells(700, &[72, 150, 174], &rows)) + "172 680 m 172 712 l S";
    assert_eq!(page(&ruled), written(&rows));
}

#[test]
fn a_long_table_has_its_header_in_every_passage_and_on_every_page() {
    let header = "Village|Adult fare|Child fare|Minutes";
    let rows: Vec<String> =
        (0..81).map(|n| format!("Hamlet {n}|{}|{}|{}", n + 10, n % 7, 2 * n)).collect();
    for is_repeated in [false, true] {
        let pages = rows.chunks(40).enumerate().map(|(index, rows)| {
            let header = (index == 0 || is_repeated).then(|| header.to_owned());
            let rows: Vec<String> = header.into_iter().chain(rows.iter().cloned()).collect();
            by_row(&cells(760, &[72, 200, 300, 400], &rows))
        });
        let mut found = Vec::new();
        for passage in crate::passages(&pdf(&pages.collect::<Vec<_>>())).unwrap() {
            let (first, rest) = passage.text.split_once('\n').unwrap();
            assert_eq!(first, written(&[header]));
            found.push(rest.to_owned());
        }
        assert!(found.len() > 3);
        assert_eq!(found.join("\n"), written(&rows));
    }
}

#[test]
fn another_table_does_not_get_the_last_ones_header() {
    let table = |top, rows: &[&str]| by_row(&cells(top, &[72, 200], rows));
    let first = table(700, &["Boat|Seats", "Tern|12"])
        + &lines(668, "Then:")
        + &table(652, &["Pier|Berths", "East|3"]);
    let pages = [first, table(700, &["West|4", "Old|1"]), table(700, &["Day|Trips", "Monday|6"])];
    assert_eq!(
        read(pdf(&pages)),
        [
            "[1] Boat | Seats\nTern | 12\n\nThen:\n\nPier | Berths\nEast | 3",
            "[2] Pier | Berths\nWest | 4\nOld | 1",
            "[3] Day | Trips\nMonday | 6",
        ]
    );
}

#[test]
fn columns_that_are_drawn_line_by_line_are_read_one_after_the_other() {
    let english: &[&[&str]] = &[
        &[
            "The north pier is open from first",
            "light until the evening boat is in.",
            "Dogs may come if they are led",
            "by someone over twelve.",
        ],
        &[
            "The south pier takes the coal and",
            "timber, so nobody may fish there.",
            "Carts wait by the weighing shed",
            "until they are called.",
        ],
        &[
            "The old pier is closed, since its",
            "planks have rotted through in the",
            "last two winters.",
        ],
    ];
    let japanese: &[&[&str]] = &[
        &["北の桟橋は夜明けに開き、最後", "の船が着くと閉まります。犬は", "綱をつけてください。"],
        &["南の桟橋は石炭と材木のための", "もので、釣りはできません。荷", "車は小屋で待ちます。"],
    ];
    for (columns, space) in [(english, " "), (&english[..2], " "), (japanese, "")] {
        let mut operators =
            lines(730, "A guide to the piers for all who come by land or by sea, in any season.");
        for row in 0..4 {
            for (index, column) in (0..).zip(columns) {
                operators.extend(
                    column.get(row).map(|it| at(50 + 180 * index, 700 - 12 * row as u32, it)),
                );
            }
        }
        let expected: Vec<String> = columns.iter().map(|column| column.join(space)).collect();
        assert_eq!(page(&operators).split_once("\n\n").unwrap().1, expected.join("\n\n"));
    }
}

#[test]
fn prose_and_lists_are_not_taken_for_tables() {
    let lists = cells(700, &[72, 250], &["- Rope|- Tar", "- Oars|- Nets", "- Sail|- Salt"]);
    assert_eq!(page(&by_column(&lists)), "- Rope\n- Oars\n- Sail\n- Tar\n- Nets\n- Salt");

    // These spacings make the lines end together.
    let justified = [
        (700, "nnnn nnnn nnnn nnnn nnnn", 0.0),
        (688, "nnnnnnnnn nnnnnnnnn", 19.46),
        (676, "nnnnnnnnn nnnnnnnnn", 19.46),
    ];
    let operators = justified.map(|(y, text, spacing)| {
        format!("BT /Plain 10 Tf 72 {y} Td {spacing} Tw ({text}) Tj ET ")
    });
    assert_eq!(page(&operators.concat()), justified.map(|(_, text, _)| text).join(" "));
}

#[test]
fn a_drop_cap_opens_its_paragraph() {
    let body = [
        "hen the fog lifts off the water, the keeper comes",
        "down from the lamp room and walks along the wall",
        "to see what the night has left on the old stones.",
    ];
    for (size, depth, left) in [(34, 2, 106), (34, 2, 110), (22, 1, 94)] {
        let cap = draw("Plain", size, (72, 700 - 12 * depth), "W");
        let line = |(row, text)| at(if row <= depth { left } else { 72 }, 700 - 12 * row, text);
        let rest: String = (0..).zip(body).map(line).collect();
        for operators in [format!("{cap}{rest}"), format!("{rest}{cap}")] {
            assert_eq!(page(&operators), format!("W{}", body.join(" ")), "{size} {left}");
        }
    }
}

#[test]
fn spaced_letters_are_words() {
    // Helvetica's widths, in hundredths of a point at this size.
    let width = |c| match c {
        'W' => 944,
        'I' | ' ' => 278,
        'N' | 'R' => 722,
        'T' => 611,
        'L' => 556,
        'M' => 833,
        _ => 667,
    };
    for (spacing, draws_spaces) in [(200, true), (200, false), (550, true)] {
        let (mut x, mut operators) = (7_200, String::new());
        for c in "WINTER TIMETABLE".chars() {
            if c != ' ' || draws_spaces {
                operators +=
                    &format!("BT /Plain 10 Tf {} 700 Td ({c}) Tj ET ", f64::from(x) / 100.0);
            }
            x += width(c) + spacing;
        }
        assert_eq!(page(&operators), "WINTER TIMETABLE", "{spacing}");
    }
    assert_eq!(page(&lines(700, "A B C D")), "A B C D");
}

#[test]
fn radicals_that_look_like_kanji_are_read_as_those() {
    let drawn = "村\u{2ed1}は\u{2ec4}の\u{2f3e}で\u{2ed8}\u{2ee4}と\u{2fca}い\u{2ef2}を住\u{2ea0}に\u{2eac}した。";
    assert_eq!(page(&lines(700, drawn)), "村長は西の戸で青鬼と黒い亀を住民に示した。");
}

#[tokio::test]
async fn a_question_finds_a_row_with_its_header_and_a_word_that_was_drawn_in_radicals() {
    let mut rows: Vec<String> = (0..400).map(|n| format!("Hamlet {n}|{n}|{}", n % 7)).collect();
    (rows[0], rows[333]) = ("Village|Adult fare|Child fare".into(), "Boxby|63|7".into());
    let mut pages: Vec<String> =
        rows.chunks(40).map(|rows| by_row(&cells(760, &[72, 200, 300], rows))).collect();
    pages.push(lines(700, "\u{2ed8}\u{2ee4}は裏山に住んでいます。"));
    let world = World::new().await;
    let file = [("file", Upload::from_bytes("Guide.pdf", pdf(&pages)))];
    world.manager().uploads("/memory document add", &file).await;

    let prompt = world.member("Ren").asks("Tell me about Boxby").await;
    let (above, _) = prompt.split_once("Boxby | 63 | 7").expect(&prompt);
    let mut nearest =
        above.lines().rev().filter(|it| it.contains(char::is_alphabetic) && !it.contains("Hamlet"));
    assert!(nearest.next().unwrap().ends_with("Village | Adult fare | Child fare"), "{prompt}");
    assert!(!prompt.contains("裏山"));
    assert!(world.member("Ren").asks("青鬼とは？").await.contains("青鬼は裏山に住んでいます。"));
}

/// A page with these annotations, added at the file's end as a viewer adds them.
fn form(operators: &str, annotations: &[String]) -> Vec<u8> {
    let mut file = pdf(&[operators]);
    let previous = String::from_utf8_lossy(&file).lines().nth_back(1).unwrap().to_owned();
    let listed: String =
        (7..7 + annotations.len()).map(|number| format!("{number} 0 R ")).collect();
    let page =
        format!("/Type /Page /Parent 2 0 R /Resources 3 0 R /Contents 6 0 R /Annots [{listed}]");
    let mut table = "xref\n".to_owned();
    for (number, entries) in [(5, &page)].into_iter().chain((7..).zip(annotations)) {
        table += &format!("{number} 1\n{:010} 00000 n \n", file.len());
        write!(file, "{number} 0 obj\n<< {entries} >>\nendobj\n").unwrap();
    }
    let (size, start) = (7 + annotations.len(), file.len());
    write!(file, "{table}trailer\n<< /Size {size} /Root 1 0 R /Prev {previous} >>\n").unwrap();
    write!(file, "startxref\n{start}\n%%EOF\n").unwrap();
    file
}

#[test]
fn a_filled_form_gives_each_value_beside_its_label() {
    let field = |x: u32, y: u32, width: u32, entries: &str| {
        format!(
            "/Type /Annot /Subtype /Widget /Rect [{x} {} {} {}] {entries}",
            y - 5,
            x + width,
            y + 13
        )
    };
    let labels = [
        at(72, 700, "Name:"),
        at(72, 676, "Strength:"),
        at(72, 652, "Post:"),
        at(72, 628, "Secret:"),
    ];
    let boxes = [at(90, 560, "Can swim"), at(90, 548, "Can row")];
    let fields = [
        field(150, 676, 40, "/FT /Tx /T (b) /V (17)"),
        field(150, 700, 150, "/FT /Tx /T (a) /V <feff97529b3c>"),
        field(150, 652, 90, "/FT /Ch /T (c) /V (2) /Opt [[(1) (Cook)] [(2) (Pilot)]]"),
        field(150, 628, 90, "/FT /Tx /T (d) /Ff 8192 /V (swordfish)"),
        "/Type /Annot /Subtype /Widget /Rect [72 558 82 568] /FT /Btn /T (e) /AS /Yes".into(),
        "/Type /Annot /Subtype /Widget /Rect [72 546 82 556] /FT /Btn /T (f) /AS /Off".into(),
        field(72, 300, 90, "/FT /Tx /T (g) /TU (Motto) /V (Row on)"),
    ];
    let file = form(&(labels.concat() + &boxes.concat()), &fields);
    assert_eq!(
        read(file),
        [
            "[1] Name: | 青鬼\nStrength: | 17\nPost: | Pilot\n\nSecret:\n\n☑ Can swim\n☐ Can row\n\nMotto: Row on"
        ]
    );
}

#[test]
fn no_letter_is_lost_or_made_up_wherever_text_stands() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..80 {
        let (mut operators, mut drawn) = (String::new(), Vec::new());
        for number in 0..random.u32(1..30) {
            let word = format!("w{number}x");
            let place = (40 + 65 * random.u32(..8), 700 - 7 * random.u32(..30));
            operators += &draw("Plain", [8, 10, 10, 10, 11][random.usize(..5)], place, &word);
            drawn.push(word);
        }
        let text = page(&operators);
        let mut found: Vec<&str> =
            text.split_inclusive('x').filter_map(|it| Some(&it[it.find('w')?..])).collect();
        // A header or a heading may be repeated.
        found.sort_unstable();
        found.dedup();
        drawn.sort();
        assert_eq!(found, drawn, "{text}");
    }
}
