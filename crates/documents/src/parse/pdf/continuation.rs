//! A table's rows under its header, which may stand on an earlier page.

use std::ops::Range;

use super::lines::{Line, without_leaders};
use super::words::Words;
use crate::parse::table::{Cell, Table, is_number};

#[derive(Default)]
pub struct Continuation<'a> {
    /// The table that reached the end of a page.
    open: Option<Open<'a>>,
}

#[derive(Clone, Copy)]
struct Open<'a> {
    page: u32,
    header: &'a [Line],
    last_row: &'a Line,
}

impl<'a> Continuation<'a> {
    /// The table that the lines at `place` on a page are, if they are one.
    pub fn table(
        &mut self,
        page: u32,
        lines: &'a [Line],
        place: Range<usize>,
        words: &Words<'_>,
    ) -> Option<Table> {
        let rows = &lines[place.clone()];
        let (first, last_row) = rows.first().zip(rows.last())?;
        // A running head or foot may stand between a table and the edge of its page.
        let is_at_top = match &lines[..place.start] {
            [] => true,
            [head] => !head.is_bold && head.size < 1.1 * first.size,
            _ => false,
        };
        let open = self.open.filter(|it| it.page + 1 == page && is_at_top && it.goes_on_with(rows));
        let carried = open.map(|open| open.header);
        if carried.is_none() && first.row.is_none() {
            return None;
        }
        let has_groups = first.row.iter().flat_map(|row| &row.cells).count() < columns(first)
            && rows.get(1).is_some_and(|second| !has_number(second));
        let header = carried.unwrap_or(&rows[..1 + usize::from(has_groups)]);
        self.open = (lines.len() - place.end <= 1).then_some(Open { page, header, last_row });

        let mut table = Table::default();
        carried.unwrap_or_default().iter().chain(rows).for_each(|row| add(&mut table, row, words));
        Some(table)
    }
}

impl Open<'_> {
    /// Whether the lines atop the next page are further rows, under no header of their own.
    fn goes_on_with(&self, lines: &[Line]) -> bool {
        let (first, last) = (&lines[0], self.last_row);
        let is_header = first.text == self.header[0].text
            || (first.is_bold && !last.is_bold)
            || (has_number(last) && !has_number(first));
        // One row that is left over is not found as a table.
        let is_left_over = lines.len() == 1 && numbers(first).eq(numbers(last));
        (first.row.is_some() || is_left_over) && columns(first) == columns(last) && !is_header
    }
}

fn columns(line: &Line) -> usize {
    line.row.as_ref().map_or_else(|| line.text.split('\t').count(), |row| row.columns)
}

/// Whether each cell is a number.
fn numbers(line: &Line) -> impl Iterator<Item = bool> {
    line.text.split('\t').map(is_number)
}

fn has_number(line: &Line) -> bool {
    numbers(line).any(|is_number| is_number)
}

fn add(table: &mut Table, line: &Line, words: &Words<'_>) {
    for (column, cell) in line.row.iter().flat_map(|row| &row.cells) {
        let mut wrapped = cell.text.lines();
        let mut text = wrapped.next().unwrap_or_default().to_owned();
        wrapped.for_each(|next| words.flow(&mut text, next));
        table.put(*column, Cell { text: without_leaders(&text), ..*cell });
    }
    if line.row.is_none() {
        line.text.split('\t').for_each(|text| table.push(Cell::new(text)));
    }
    table.end_row(1);
}
