//! Tables in plain text, with commas, semicolons or tabs between their cells. Rows stay as typed,
//! so a text that only looks like one loses nothing.

use std::collections::BTreeMap;

use super::Block;

/// How many records may stand above the header, as a title and a date do.
const PREAMBLE: usize = 10;
/// How many records decide whether a text is a table.
const SAMPLE: usize = 200;

/// What stands above the header, and the table. `None` unless the text is a table with a header.
pub fn table(text: &str) -> Option<(&str, Block)> {
    text.lines().nth(2)?;
    b"\t;,".iter().find_map(|&delimiter| table_with(text, delimiter))
}

struct Record {
    /// Where in the text it begins. A quoted cell may hold line breaks.
    start: usize,
    cells: usize,
    filled: usize,
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes()).into_byte_records().flatten().map(|record| Record {
        start: record.position().map_or(0, |position| position.byte() as usize),
        cells: record.len(),
        filled: record.iter().filter(|cell| !cell.trim_ascii().is_empty()).count(),
    })
}

fn table_with(text: &str, delimiter: u8) -> Option<(&str, Block)> {
    // Spares most paragraphs the building of a parser.
    let delimited = text.lines().take(SAMPLE).filter(|line| line.as_bytes().contains(&delimiter));
    if delimited.count() < 3 {
        return None;
    }
    let mut rest = records(text, delimiter);
    let mut all: Vec<Record> = rest.by_ref().take(SAMPLE).collect();
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    all.iter().for_each(|record| *counts.entry(record.cells).or_default() += 1);
    let (width, _) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    let fullest = all.iter().take(PREAMBLE).map(|record| record.filled).max()?;
    let is_header =
        |it: &Record| it.cells == width && it.filled > 1 && 3 * it.filled >= 2 * fullest;
    let first = all.iter().take(PREAMBLE).position(is_header)?;
    let is_regular = |all: &[Record]| {
        let regular = all[first..].iter().filter(|record| record.cells == width).count();
        regular >= 3 && 5 * regular >= 4 * (all.len() - first)
    };
    if !is_regular(&all) {
        return None;
    }
    all.extend(rest);

    let ends = all.iter().skip(first + 1).map(|record| record.start).chain([text.len()]);
    let mut rows = (all[first..].iter().zip(ends))
        .filter(|(record, _)| record.filled > 0)
        .filter_map(|(record, end)| text.get(record.start..end));
    let header = rows.next()?.trim();
    // Logs, lists and JSON are as regular, but their first line names nothing.
    let is_data = header.starts_with(|c: char| c.is_numeric() || "[{<>|*-`".contains(c))
        || header.ends_with(['.', '。']);
    if is_data || !is_regular(&all) {
        return None;
    }
    Some((text.get(..all[first].start)?, Block::table(header, rows)?))
}
