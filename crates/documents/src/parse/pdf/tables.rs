//! Tables, found by the gaps that their rows share.

use super::layout::{Fragment, Level, Strip, levels};
use super::lines::{Line, median};
use crate::parse::table::{Cell, is_number};

/// The farthest that a line of a table stands from the one above, in ems: in a row like the last,
/// in any other, and in a wrapped cell.
const ROW_STEP: f32 = 4.5;
const LOOSE_STEP: f32 = 2.8;
const WRAP_STEP: f32 = 1.6;

#[derive(Clone, Debug)]
pub struct Row {
    pub is_first: bool,
    /// How many columns its table has.
    pub columns: usize,
    /// Each with its column. The lines of a wrapped cell are not yet joined.
    pub cells: Vec<(usize, Cell)>,
}

/// These levels' fragments, with those of each table made into its rows.
pub fn among(levels: &[Level]) -> Vec<Fragment> {
    let mut found = Vec::new();
    let (mut done, mut start) = (0, 0);
    while start < levels.len() {
        let Some(length) = table_length(&levels[start..]) else {
            start += 1;
            continue;
        };
        // A wrapped cell may begin higher than its row's first, and groups of columns have names.
        let table = &levels[start..start + length];
        let first = table[0].iter().map(|it| it.order).min();
        let is_gutter = |gap: &Strip| table.iter().flat_map(gaps).any(|it| overlap(it, *gap));
        let higher = (done..start).rev().take_while(|&index| {
            let (level, step) = (&levels[index], step(&levels[index], &levels[index + 1]));
            match level.as_slice() {
                [only] => Some(only.order) > first && step < WRAP_STEP,
                _ => step < LOOSE_STEP && !has_number(level) && gaps(level).iter().all(is_gutter),
            }
        });
        let top = higher.last().unwrap_or(start);
        found.extend(levels[done..top].concat());
        start += length;
        found.extend(rows(&levels[top..start]));
        done = start;
    }
    found.extend(levels[done..].concat());
    found
}

fn step(above: &Level, below: &Level) -> f32 {
    let lowest = above.iter().map(|it| it.line.across).fold(f32::MIN, f32::max);
    let highest = below.iter().map(|it| it.line.across).fold(f32::MAX, f32::min);
    (highest - lowest) / above[0].line.size.max(below[0].line.size)
}

fn gaps(level: &Level) -> Vec<Strip> {
    let gaps = level.array_windows().map(|[left, right]| (left.line.end, right.line.start));
    gaps.filter(|(start, end)| start < end).collect()
}

fn has_number(level: &Level) -> bool {
    level.iter().any(|it| is_number(&it.line.text))
}

fn overlap(a: Strip, b: Strip) -> bool {
    a.0 < b.1 && b.0 < a.1
}

/// How many of these levels are one table, if one begins here.
fn table_length(levels: &[Level]) -> Option<usize> {
    let mut known = gaps(levels.first()?);
    let size = levels[0][0].line.size;
    let is_roomy = known.len() > 1 || known.first().map(|gap| gap.1 - gap.0)? > 1.5 * size;
    let mut last_drawn = levels[0].iter().map(|it| it.order).max();
    let (mut length, mut rows, mut last_row) = (1, 1, 0);
    for (index, [above, level]) in (1..).zip(levels.array_windows()) {
        let (own, step) = (gaps(level), step(above, level));
        let shared = own.iter().filter(|&&it| known.iter().any(|&gap| overlap(it, gap))).count();
        let is_alike = shared == known.len() && shared == own.len();
        let line = &level[0].line;
        if step > if is_alike { ROW_STEP } else { LOOSE_STEP }
            || !(0.7..1.4).contains(&(line.size / size))
        {
            break;
        }
        if own.is_empty() {
            if known.iter().any(|gap| line.start < gap.0 && gap.1 < line.end) {
                break;
            }
            // A line by itself is the rest of a cell, or else counts only if more rows follow.
            let is_indented = known.first().is_some_and(|gap| line.start > gap.0);
            if Some(level[0].order) < last_drawn
                || (length == index && is_indented && step < WRAP_STEP)
            {
                length = index + 1;
            }
            continue;
        }
        let is_interrupted =
            length < index && level.iter().all(|it| it.order > levels[length][0].order);
        let is_another = (!is_alike && step > WRAP_STEP)
            || (has_number(&levels[last_row]) && !has_number(level));
        if 2 * shared <= own.len().min(known.len()) || (is_interrupted && is_another) {
            break;
        }
        last_drawn = last_drawn.max(level.iter().map(|it| it.order).max());
        if own.len() >= known.len() || shared < own.len() {
            known = own;
        }
        (length, rows, last_row) = (index + 1, rows + 1, index);
    }
    // Two lines of prose may have a wide space in the same place.
    (rows > 2 || (rows == 2 && is_roomy)).then_some(length)
}

/// The strips that the cells stand in. Narrow cells settle them, since wide ones may cover several.
fn columns(levels: &[Level]) -> Vec<Strip> {
    let mut lines: Vec<&Line> = levels.iter().flatten().map(|it| &it.line).collect();
    lines.sort_by(|a, b| a.width().total_cmp(&b.width()));
    let mut strips: Vec<Strip> = Vec::new();
    for line in lines {
        let covered = covered(&strips, line);
        if covered.is_empty() {
            strips.insert(covered.start, (line.start, line.end));
        } else if let [strip] = &mut strips[covered] {
            *strip = (strip.0.min(line.start), strip.1.max(line.end));
        }
    }
    // A label on the left and its numbers on the right are one column: no row has both.
    strips.dedup_by(|right, left| {
        let has_both = |level: &Level| {
            level.array_windows().any(|[a, b]| {
                overlap(*left, (a.line.start, a.line.end))
                    && overlap(*right, (b.line.start, b.line.end))
            })
        };
        let is_one = !levels.iter().any(has_both);
        left.1 = if is_one { right.1 } else { left.1 };
        is_one
    });
    strips
}

fn covered(strips: &[Strip], line: &Line) -> std::ops::Range<usize> {
    let first = strips.partition_point(|strip| strip.1 <= line.start);
    first..strips.partition_point(|strip| strip.0 < line.end).max(first)
}

fn rows(table: &[Level]) -> Vec<Fragment> {
    let strips = columns(table);
    let column = |it: &Fragment| covered(&strips, &it.line).start.min(strips.len() - 1);
    let mut drawn: Vec<Fragment> = table.concat();
    drawn.sort_by_key(|fragment| fragment.order);
    let order = drawn[0].order;

    let returns = drawn.array_windows().filter(|[a, b]| column(b) < column(a)).count();
    let full_levels = table.iter().filter(|level| level.len() > 1).count();
    let is_drawn_by_row = returns > 1 || returns + 1 >= full_levels;
    let is_in_order = || {
        let mut starts = drawn.array_windows().filter(|[a, b]| column(b) < column(a));
        starts.all(|[a, b]| b.line.across > a.line.across)
    };
    let mut rows: Vec<Vec<Fragment>> = if is_drawn_by_row && is_in_order() {
        // The order of drawing tells a wrapped cell's lines from the next row.
        let is_same_row = |a: &Fragment, b: &Fragment| {
            let step = (b.line.across - a.line.across) / a.line.size;
            let strip = strips[column(a)];
            let may_wrap =
                column(a) > 0 || (step < WRAP_STEP && 2.0 * a.line.width() > strip.1 - strip.0);
            let is_wrapped = may_wrap
                && a.line.is_bold == b.line.is_bold
                && !(is_number(&a.line.text) && is_number(&b.line.text));
            column(b) > column(a) || (column(b) == column(a) && (step < 0.5 || is_wrapped))
        };
        drawn.chunk_by(is_same_row).map(<[_]>::to_vec).collect()
    } else {
        levels(drawn)
    };
    rows.dedup_by(|row, above| {
        let runs_on = |it: &Fragment| {
            let upper = above.iter().rfind(|upper| column(upper) == column(it));
            column(it) > 0
                && !is_number(&it.line.text)
                && upper.is_some_and(|upper| {
                    let Line { size, across, .. } = upper.line;
                    upper.line.width() > 7.0 * size && it.line.across - across < WRAP_STEP * size
                })
        };
        let is_wrapped = row.iter().all(runs_on);
        if is_wrapped {
            above.append(row);
        }
        is_wrapped
    });

    let rows = rows.into_iter().enumerate().map(|(index, mut row)| {
        row.sort_by_key(column);
        let cells = row.chunk_by(|a, b| column(a) == column(b)).map(|parts| {
            let texts: Vec<&str> = parts.iter().map(|it| it.line.text.trim()).collect();
            let across = covered(&strips, &parts[0].line).len();
            (column(&parts[0]), Cell { text: texts.join("\n"), across, down: 1 })
        });
        let cells: Vec<(usize, Cell)> = cells.collect();
        let texts: Vec<&str> = cells.iter().map(|(_, cell)| cell.text.as_str()).collect();
        let line = Line {
            text: texts.join("\t"),
            size: median(row.iter().map(|it| it.line.size)),
            row: Some(Row { is_first: index == 0, columns: strips.len(), cells }),
            ..row[0].line.clone()
        };
        Fragment { order, line }
    });
    rows.collect()
}
