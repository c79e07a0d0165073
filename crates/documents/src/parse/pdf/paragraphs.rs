//! Headings, paragraphs and tables, judged from the sizes and spacing of lines.

use std::collections::{HashMap, HashSet};

use super::continuation::Continuation;
use super::lines::{Line, is_item, median};
use super::words::Words;

use crate::parse::{Block, Unreadable, is_wide};

const SENTENCE_ENDS: [char; 6] = ['.', '!', '?', '。', '！', '？'];

pub fn blocks(mut pages: Vec<Vec<Line>>) -> Result<Vec<Block>, Unreadable> {
    let sizes = pages.iter().flatten().flat_map(|line| {
        // Weighted by length, so that a page of short headings does not count as the body.
        std::iter::repeat_n(line.size, line.text.len().div_ceil(8))
    });
    let body_size = median(sizes);
    drop_running_heads(&mut pages, body_size);
    let words = Words::of(&pages);

    let mut blocks: Vec<Block> = Vec::new();
    let mut runs_on = false;
    let mut tables = Continuation::default();
    for (page, lines) in (1..).zip(&pages) {
        let mut lines_above = 0;
        for (index, paragraph) in paragraphs(lines).enumerate() {
            let place = lines_above..lines_above + paragraph.len();
            lines_above = place.end;
            if let Some(table) = tables.table(page, lines, place, &words) {
                blocks
                    .extend(table.blocks()?.into_iter().map(|it| Block { page: Some(page), ..it }));
                runs_on = false;
                continue;
            }
            let mut text = joined(paragraph, &words);
            let level = heading_level(paragraph, body_size);
            if let Some(last) = blocks.last_mut()
                && (runs_on && index == 0 && level.is_none() && last.page == Some(page - 1))
                && let Some(rest) = finish_sentence(&mut last.text, &text, &words)
            {
                text = rest;
            }
            runs_on = level.is_none() && paragraph.last().is_some_and(|it| is_full(it, lines));
            blocks.extend(Block::new(level, &text).map(|it| Block { page: Some(page), ..it }));
        }
    }
    Ok(blocks)
}

/// Drops page numbers, and the repeats of a line that stands apart atop or below several pages.
fn drop_running_heads(pages: &mut [Vec<Line>], body_size: f32) {
    let marginal = |lines: &[Line]| {
        let mut order: Vec<(usize, &Line)> = lines.iter().enumerate().collect();
        order.sort_by(|a, b| a.1.across.total_cmp(&b.1.across));
        let top = order.first_chunk().map(|&[outer, inner]| (outer, inner.1));
        let bottom = order.last_chunk().map(|&[inner, outer]| (outer, inner.1));
        let apart = top.into_iter().chain(bottom).filter(|((_, outer), inner)| {
            let gap = (outer.across - inner.across).abs();
            lines.len() > 2
                && outer.row.is_none()
                && gap > 2.0 * outer.size
                && outer.size < 1.1 * body_size
        });
        let mut found: Vec<_> = apart
            .map(|((index, it), _)| (index, (it.across as i32, unnumbered(&it.text))))
            .collect();
        found.sort();
        found
    };
    let mut counts: HashMap<(i32, String), usize> = HashMap::new();
    for (_, key) in pages.iter().flat_map(|lines| marginal(lines)) {
        *counts.entry(key).or_default() += 1;
    }
    let mut seen = HashSet::new();
    for lines in pages {
        for (index, key) in marginal(lines).into_iter().rev() {
            let is_number = key.1.is_empty();
            if counts.get(&key).is_some_and(|&count| count > 1) && (is_number || !seen.insert(key))
            {
                lines.remove(index);
            }
        }
    }
}

/// A line without the page number that stands at one of its ends, or that is all of it.
fn unnumbered(text: &str) -> String {
    let is_number = |cell: &str| {
        let rest = cell.to_lowercase().replace("page", "").replace("of", "").replace("ページ", "");
        rest.contains(char::is_numeric) && !rest.contains(char::is_alphabetic) && rest.len() < 16
    };
    let (before, last) = text.rsplit_once('\t').unwrap_or(("", text));
    let after_number = || text.split_once('\t').filter(|(first, _)| is_number(first));
    if is_number(last) { before } else { after_number().map_or(text, |(_, rest)| rest) }.to_owned()
}

fn paragraphs(lines: &[Line]) -> impl Iterator<Item = &[Line]> {
    let step = |above: &Line, below: &Line| (below.across - above.across) / above.size;
    let steps = lines
        .array_windows()
        .filter(|[above, _]| above.row.is_none())
        .map(|[above, below]| step(above, below));
    let usual_step = median(steps.filter(|step| (0.8..2.6).contains(step)));
    lines.chunk_by(move |above, below| {
        if above.row.is_some() || below.row.is_some() {
            return above.row.is_some() && below.row.as_ref().is_some_and(|row| !row.is_first);
        }
        let step = step(above, below);
        // Other text on the page may be set closer than this paragraph.
        let runs_on = is_open(&above.text)
            && above.width() > 20.0 * above.size
            && below.text.starts_with(char::is_lowercase);
        // A step back is the top of the next column.
        let follows = if step < 0.0 {
            is_open(&above.text)
        } else {
            step < 1.2 * usual_step || (step < 1.6 && runs_on)
        };
        follows && (above.size / below.size - 1.0).abs() < 0.08 && above.is_bold == below.is_bold
    })
}

fn is_open(text: &str) -> bool {
    !text.trim_end_matches(['"', '”', ')', '」', '）']).ends_with(SENTENCE_ENDS)
}

/// Whether a line ends because it reached the margin, and not because its writer ended it.
fn is_full(line: &Line, among: &[Line]) -> bool {
    let longest = among.iter().map(Line::width).fold(0.0, f32::max);
    line.width() > (0.8 * longest).max(10.0 * line.size) && !line.text.contains('\t')
}

fn joined(paragraph: &[Line], words: &Words<'_>) -> String {
    let mut text = paragraph.first().map(|line| line.text.clone()).unwrap_or_default();
    for [above, line] in paragraph.array_windows() {
        if is_full(above, paragraph) && !is_item(&line.text) {
            words.flow(&mut text, &line.text);
        } else {
            text.extend(["\n", &line.text]);
        }
    }
    text
}

/// A passage stays within its page, so a sentence that runs over is brought back whole to where
/// it began. Gives what is left of `next`.
fn finish_sentence(text: &mut String, next: &str, words: &Words<'_>) -> Option<String> {
    let is_carried = is_open(text) && next.starts_with(|c: char| c.is_lowercase() || is_wide(c));
    let mut ends = next.match_indices(SENTENCE_ENDS).map(|(at, end)| at + end.len());
    let end = ends.find(|&end| !next[end..].starts_with(|c: char| c.is_ascii_alphanumeric()));
    let (tail, rest) = next.split_at(end.filter(|&end| is_carried && end < 500)?);
    words.flow(text, tail);
    Some(rest.to_owned())
}

/// Larger type stands above smaller, and bold type of the body's size below them all.
fn heading_level(paragraph: &[Line], body_size: f32) -> Option<u8> {
    let (first, last) = paragraph.first().zip(paragraph.last())?;
    let is_sentence = last.text.ends_with(['.', '。', ',', '、', ';']);
    let is_larger = first.size > 1.12 * body_size && paragraph.len() <= 3;
    let is_bolder = first.is_bold && paragraph.len() == 1 && first.size > 0.95 * body_size;
    let is_title = last.text.contains(char::is_alphabetic) && last.text.matches('\t').count() < 2;
    let is_heading =
        is_title && !is_sentence && (is_larger || (is_bolder && !last.text.contains('\t')));
    is_heading.then(|| u8::MAX - (2.0 * first.size).round() as u8)
}
