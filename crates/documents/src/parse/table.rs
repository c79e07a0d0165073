//! A grid of cells from any format, as rows under their header.

use std::collections::{BTreeMap, BTreeSet};

use tabane_domain::text::one_line;

use super::{Block, MAX_CELLS, MAX_CHARACTERS, Unreadable};

/// Cells that average more characters than this are no labels.
const LABEL_CHARACTERS: usize = 80;

#[derive(Clone, Debug)]
pub struct Cell {
    pub text: String,
    /// How many columns and rows it covers.
    pub across: usize,
    pub down: usize,
}

impl Cell {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), across: 1, down: 1 }
    }
}

/// The cells that hold text, each with its column. A sheet may use its first and its last column
/// and none between.
type Row = Vec<(usize, Cell)>;

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    open: Row,
    /// The column of the next cell.
    column: usize,
    /// Cells of earlier rows that reach down into the open one.
    reaching: BTreeMap<usize, Cell>,
    cells: usize,
    characters: usize,
}

impl Table {
    pub fn is_at_first_column(&self) -> bool {
        self.column == 0
    }

    /// Adds a cell in the next column that no cell from above covers.
    pub fn push(&mut self, cell: Cell) {
        while let Some(above) = self.reaching.get(&self.column) {
            self.column = self.column.saturating_add(above.across);
        }
        self.put(self.column, cell);
    }

    pub fn put(&mut self, column: usize, mut cell: Cell) {
        cell.across = cell.across.max(1);
        self.column = column.saturating_add(cell.across);
        let is_empty = cell.text.trim().is_empty();
        if (!is_empty || cell.down > 1) && self.admits(&cell) {
            self.open.push((column, cell));
        }
    }

    /// Adds a cell that is merged with the one above it.
    pub fn push_merged(&mut self, across: usize) {
        let above = self.rows.last().and_then(|row| cell_at(row, self.column));
        let text = above.map(|cell| cell.text.clone()).unwrap_or_default();
        self.push(Cell { text, across, down: 1 });
    }

    /// Ends a row that stands `times` in succession.
    pub fn end_row(&mut self, times: usize) {
        let mut row = std::mem::take(&mut self.open);
        let own = row.len();
        // A merged cell is written in each of its rows, so that each can be read alone.
        for (column, cell) in std::mem::take(&mut self.reaching) {
            if own > 0 && self.admits(&cell) {
                row.push((column, cell.clone()));
            }
            self.reach(column, cell, times);
        }
        for (column, cell) in row.iter().take(own).filter(|(_, cell)| cell.down > 1) {
            self.reach(*column, cell.clone(), times);
        }
        row.retain(|(_, cell)| !cell.text.trim().is_empty());
        row.sort_by_key(|(column, _)| *column);
        for _ in 1..times {
            if row.is_empty() || !row.iter().all(|(_, cell)| self.admits(cell)) {
                break;
            }
            self.rows.push(row.clone());
        }
        self.rows.push(row);
        self.column = 0;
    }

    fn reach(&mut self, column: usize, cell: Cell, rows_done: usize) {
        if cell.down > rows_done {
            self.reaching.insert(column, Cell { down: cell.down - rows_done, ..cell });
        }
    }

    /// A few bytes can repeat a cell a billion times, so nothing is kept past the limits.
    fn admits(&mut self, cell: &Cell) -> bool {
        if self.check().is_ok() {
            self.cells += 1;
            self.characters += cell.text.chars().count();
        }
        self.check().is_ok()
    }

    pub fn check(&self) -> Result<(), Unreadable> {
        match (self.cells > MAX_CELLS, self.characters > MAX_CHARACTERS) {
            (true, _) => Err(Unreadable::TooManyCells),
            (_, true) => Err(Unreadable::TooMuchText),
            _ => Ok(()),
        }
    }

    /// A sheet often has a title above its header, and several tables under each other.
    pub fn blocks(self) -> Result<Vec<Block>, Unreadable> {
        self.check()?;
        let mut blocks = Vec::new();
        let mut rest = self.rows.as_slice();
        while let Some((first, below)) = rest.split_first() {
            if is_title(first, below.first()) {
                let texts: Vec<&str> = first.iter().map(|(_, cell)| cell.text.trim()).collect();
                blocks.extend(Block::new(None, &texts.join(" | ")));
                rest = below;
            } else {
                let (rows, next) = rest.split_at(table_length(rest));
                blocks.extend(block(rows)?);
                rest = next;
            }
        }
        Ok(blocks)
    }
}

/// An amount, a date or the like, with its sign or unit.
pub fn is_number(text: &str) -> bool {
    text.contains(char::is_numeric)
        && !text.trim_start().starts_with(char::is_alphabetic)
        && text.chars().filter(|c| c.is_alphabetic()).nth(3).is_none()
}

fn has_number(row: &Row) -> bool {
    row.iter().any(|(_, cell)| is_number(&cell.text))
}

/// The cell that covers a column.
fn cell_at(row: &Row, column: usize) -> Option<&Cell> {
    let (start, cell) = row.get(row.partition_point(|(it, _)| *it <= column).checked_sub(1)?)?;
    (column - start < cell.across).then_some(cell)
}

fn is_title(row: &Row, below: Option<&Row>) -> bool {
    match (row.as_slice(), below.map(Vec::as_slice)) {
        // The header of two columns, with an empty corner.
        ([(column, _)], Some([_, (second, _)])) => column != second,
        // Something like a date of export, right above a much longer header.
        ([_, _, ..], Some(_)) => {
            below.is_some_and(|below| 2 * row.len() < below.len() && !has_number(below))
                && row.iter().all(|(_, cell)| cell.across == 1 && cell.down <= 1)
        }
        _ => row.len() < 2,
    }
}

/// How many rows come before a break that another header follows.
fn table_length(rows: &[Row]) -> usize {
    let last_column = |row: &Row| row.last().map(|(column, _)| *column);
    let mut last = 0;
    for (index, row) in rows.iter().enumerate().skip(1).filter(|(_, row)| row.len() > 1) {
        let labels_numbers = || {
            let neighbours = [rows.get(last), rows.get(index + 1)].into_iter().flatten().flatten();
            let mut numbers = neighbours.filter(|(_, cell)| is_number(&cell.text));
            numbers.any(|(column, _)| cell_at(row, *column).is_some())
        };
        let is_wider = last_column(row) > last_column(&rows[0]).max(last_column(&rows[last]));
        if index > last + 1 && !has_number(row) && (is_wider || labels_numbers()) {
            return last + 1;
        }
        last = index;
    }
    rows.len()
}

fn block(rows: &[Row]) -> Result<Option<Block>, Unreadable> {
    let rows: Vec<&Row> = rows.iter().filter(|row| !row.is_empty()).collect();
    let columns: BTreeSet<usize> = rows.iter().copied().flatten().map(|(it, _)| *it).collect();
    if rows.len().saturating_mul(columns.len()) > MAX_CELLS {
        return Err(Unreadable::TooManyCells);
    }
    let line = |text_at: &dyn Fn(usize) -> String| {
        let mut cells: Vec<String> = columns.iter().map(|&column| text_at(column)).collect();
        cells.truncate(cells.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1));
        cells.join(" | ")
    };
    let (header, body) = rows.split_at(header_length(&rows));
    let header = line(&|column| {
        let cells = header.iter().filter_map(|row| cell_at(row, column));
        let mut labels: Vec<String> = cells.map(written).collect();
        labels.dedup();
        labels.join(" ")
    });
    let body = body.iter().map(|row| {
        line(&|column| match row.binary_search_by_key(&column, |(it, _)| *it) {
            Ok(index) => written(&row[index].1),
            Err(_) => String::new(),
        })
    });
    Ok(Block::table(&header, body))
}

fn written(cell: &Cell) -> String {
    one_line(&cell.text).replace('|', "\\|")
}

/// None for a form or a page's layout, and two rows where the first names groups of columns.
fn header_length(rows: &[&Row]) -> usize {
    let Some(first) = rows.first() else { return 0 };
    let characters: usize = first.iter().map(|(_, cell)| cell.text.chars().count()).sum();
    let is_field = first.first().is_some_and(|(_, it)| it.text.trim().ends_with([':', '：']));
    if is_field || characters > LABEL_CHARACTERS * first.len() {
        return 0;
    }
    let has_groups = |second: &Row| {
        let under_group = |column| cell_at(first, column).is_some_and(|cell| cell.across > 1);
        let grouped = second.iter().filter(|(column, _)| under_group(*column)).count();
        // A PDF does not say which cells are merged, but leaves this one empty.
        let lacks_corner = first.first().is_some_and(|(it, _)| cell_at(second, *it).is_none());
        !has_number(second) && (grouped > 1 || (lacks_corner && has_number(rows[2])))
    };
    if rows.len() > 2 && has_groups(rows[1]) { 2 } else { 1 }
}
