//! Text that stands side by side: either columns, read one after the other, or a table, read by
//! rows. Everything else stays in the order in which it was drawn.
//!
//! The library's own detector misses most small tables, and makes two rows of a wrapped cell.

use super::lines::{Line, is_item, without_leaders};
use super::tables;
use crate::parse::is_wide;

/// How often a page is divided into columns within columns.
const DEPTH: usize = 6;
/// Text that is wider than this, in ems, is more often a column than a cell.
const COLUMN_WIDTH: f32 = 11.0;

/// Text on one line, without a gap as wide as that between two cells.
#[derive(Clone, Debug)]
pub struct Fragment {
    /// Its place in the order of reading.
    pub order: usize,
    pub line: Line,
}

/// Fragments at one height, from the left.
pub type Level = Vec<Fragment>;

pub fn arrange(fragments: Vec<Line>) -> Vec<Line> {
    let fragments = fragments.into_iter().enumerate().map(|(order, line)| Fragment { order, line });
    let (turned, upright): (Vec<_>, Vec<_>) = fragments.partition(|it| it.line.is_turned);
    let mut arranged = divide(upright, DEPTH);
    arranged.extend(turned);
    arranged.sort_by_key(|fragment| fragment.order);
    arranged.into_iter().map(|fragment| fragment.line).collect()
}

fn divide(fragments: Vec<Fragment>, depth: usize) -> Vec<Fragment> {
    let levels = levels(fragments);
    let mut arranged = Vec::new();
    let (mut done, mut start) = (0, 0);
    while start < levels.len() && depth > 0 {
        let (length, strips) = band(&levels[start..]);
        let band = &levels[start..start + length];
        if let Some((left, right)) = columns(band, &strips) {
            arranged.extend(tables::among(&levels[done..start]));
            arranged.extend([left, right].into_iter().flat_map(|it| divide(it, depth - 1)));
            done = start + length;
        }
        start += length;
    }
    arranged.extend(tables::among(&levels[done..]));
    arranged
}

pub fn levels(mut fragments: Vec<Fragment>) -> Vec<Level> {
    fragments.sort_by(|a, b| a.line.across.total_cmp(&b.line.across));
    let mut levels: Vec<Level> = Vec::new();
    for fragment in fragments {
        let is_level = |level: &&mut Level| {
            let top = &level[0].line;
            fragment.line.across - top.across < 0.7 * top.size.min(fragment.line.size)
        };
        match levels.last_mut().filter(is_level) {
            Some(level) => level.push(fragment),
            None => levels.push(vec![fragment]),
        }
    }
    levels.iter_mut().for_each(|it| it.sort_by(|a, b| a.line.start.total_cmp(&b.line.start)));
    levels
}

/// From where to where there is text, across the page.
pub type Strip = (f32, f32);

/// How many levels a gutter runs through, at least one, and the strips of text that it parts.
fn band(levels: &[Level]) -> (usize, Vec<Strip>) {
    let mut strips: Vec<Strip> = Vec::new();
    for (index, level) in levels.iter().enumerate() {
        let (line, above) = (&level[0].line, &levels[index.saturating_sub(1)][0].line);
        let mut wider = strips.clone();
        wider.extend(level.iter().map(|it| (it.line.start, it.line.end)));
        wider.sort_by(|a, b| a.0.total_cmp(&b.0));
        wider.dedup_by(|right, left| {
            let touches = right.0 - left.1 < 0.5 * line.size;
            left.1 = if touches { left.1.max(right.1) } else { left.1 };
            touches
        });
        // A title above columns, or a line below them, may cross only some of their gutters.
        let own: Vec<Strip> = level.iter().map(|it| (it.line.start, it.line.end)).collect();
        let bridges = |spanning: &[Strip], columns: &[Strip]| {
            let is_column = |strip: &Strip| strip.1 - strip.0 > COLUMN_WIDTH * line.size;
            let mut pairs = columns.array_windows().filter(|[a, b]| is_column(a) && is_column(b));
            pairs.any(|[a, b]| spanning.iter().any(|it| it.0 < a.1 && b.0 < it.1))
        };
        let is_over = wider.len() < 2
            || line.across - above.across > 3.5 * line.size
            || bridges(&own, &strips)
            || (strips.len() == 1 && bridges(&strips, &own));
        if index > 0 && is_over {
            return (index, strips);
        }
        strips = wider;
    }
    (levels.len(), strips)
}

/// The two sides of a band's first gutter that parts columns, and not the cells of a table.
fn columns(band: &[Level], strips: &[Strip]) -> Option<(Vec<Fragment>, Vec<Fragment>)> {
    if strips.len() < 2 || band.len() < 2 {
        return None;
    }
    let mut texts: Vec<Vec<&Line>> = vec![Vec::new(); strips.len()];
    for Fragment { line, .. } in band.iter().flatten() {
        let strip = strips.partition_point(|strip| strip.0 <= line.start).saturating_sub(1);
        texts[strip].push(line);
    }
    let mut drawn: Vec<&Fragment> = band.iter().flatten().collect();
    drawn.sort_by_key(|fragment| fragment.order);
    let is_all_prose = texts.iter().all(|lines| is_prose(lines));

    texts.array_windows().zip(&strips[1..]).find_map(|([left, right], &(edge, _))| {
        let is_left = |fragment: &Fragment| fragment.line.start < edge;
        let crossings = drawn.array_windows().filter(|[a, b]| is_left(a) != is_left(b)).count();
        let shorter = left.len().min(right.len());
        let is_drawn_apart = crossings <= 2 || 4 * crossings <= shorter;
        if !(is_all_prose || (is_drawn_apart && !pair_up(left, right, edge, band))) {
            return None;
        }
        let (mut left, mut right): (Vec<_>, Vec<_>) =
            drawn.iter().copied().cloned().partition(is_left);
        if !is_drawn_apart && 2 * crossings >= 3 * shorter {
            for (fragment, place) in left.iter_mut().chain(&mut right).zip(&drawn) {
                fragment.order = place.order;
            }
        }
        Some((left, right))
    })
}

fn widest(lines: &[&Line]) -> f32 {
    lines.iter().map(|line| line.width()).fold(0.0, f32::max)
}

/// Whether sentences run on from line to line.
fn is_prose(lines: &[&Line]) -> bool {
    let widest = widest(lines);
    let running_on = lines.array_windows().filter(|[above, below]| {
        let is_full = |share: f32| above.width() > (share * widest).max(7.0 * above.size);
        !above.text.trim_end().ends_with(['.', '。'])
            && below.across - above.across < 2.2 * above.size
            && ((is_full(0.7) && below.text.starts_with(char::is_lowercase))
                || (is_full(0.9) && below.text.starts_with(is_wide)))
    });
    let has_stops = lines.iter().any(|line| line.text.contains(['.', ',', '。', '、', '，']));
    has_stops && 10 * running_on.count() >= (4 * lines.len().saturating_sub(1)).max(1)
}

/// Whether two neighbours that were drawn one after the other are the columns of a table.
fn pair_up(left: &[&Line], right: &[&Line], edge: f32, band: &[Level]) -> bool {
    let (fewer, more) = if left.len() <= right.len() { (left, right) } else { (right, left) };
    // A cell's neighbour may be empty, so any text beyond the gutter will do.
    let has_partner = |line: &&&Line| {
        let below = band.partition_point(|level| level[0].line.across < line.across - line.size);
        band[below..].iter().take(3).flatten().any(|Fragment { line: other, .. }| {
            (other.start < edge) != (line.start < edge)
                && (other.across - line.across).abs() < 0.4 * line.size
        })
    };
    let is_wide = |lines: &[&Line]| {
        lines.iter().map(|it| it.width() / it.size).sum::<f32>() > COLUMN_WIDTH * lines.len() as f32
    };
    let is_list = |lines: &[&Line]| {
        let is_entry = |text: &str| is_item(text) || without_leaders(text).contains('\t');
        3 * lines.iter().filter(|it| is_entry(&it.text)).count() > lines.len()
    };
    // Beside wrapped cells, the short ones leave lines free.
    let labels_prose = || !is_wide(fewer) && 10 * fewer.len() <= 7 * more.len() && !is_prose(fewer);
    fewer.len() > 1
        && [left, right].iter().any(|it| 10 * it.iter().filter(has_partner).count() >= 7 * it.len())
        && !(is_wide(left) && is_wide(right))
        && !(is_list(left) && is_list(right))
        && (!(is_prose(left) || is_prose(right)) || labels_prose())
}
