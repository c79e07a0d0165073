//! The lines of one page, or its columns where it is set vertically.

use pdf_oxide::PdfDocument;
use pdf_oxide::geometry::Rect;
use pdf_oxide::layout::TextSpan;
use regex::regex;

use super::characters::is_kana;
use super::fragments::{self, Sheet};
use super::tables::Row;
use super::{drop_caps, fields, layout, spans};
use crate::parse::{Unreadable, is_wide};

/// Distances are in points, and grow in the direction of reading.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub text: String,
    pub size: f32,
    pub is_bold: bool,
    /// Whether it runs in another direction than most of its page.
    pub is_turned: bool,
    /// Where the line stands among the others.
    pub across: f32,
    pub start: f32,
    pub end: f32,
    /// Set if it is a row of a table.
    pub row: Option<Row>,
}

impl Line {
    pub fn width(&self) -> f32 {
        self.end - self.start
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.across - other.across).abs() < 0.7 * self.size.max(other.size)
    }

    /// The gap before the next piece of its line, in ems.
    pub fn gap_to(&self, next: &Self) -> f32 {
        (next.start - self.end) / self.size.max(next.size)
    }
}

pub fn read(document: &PdfDocument, page: usize) -> Result<Vec<Line>, Unreadable> {
    let mut spans = spans::joined(document, page)?;
    let mut is_vertical = false;
    if spans.iter().any(|span| span.text.contains(is_wide)) {
        // The library joins neighbours at one height, which shuffles vertical columns together.
        let pieces = spans::unjoined(document, page)?;
        is_vertical = runs_downwards(&pieces);
        if is_vertical {
            spans = pieces;
        }
    }
    if is_garbled(&spans) {
        let is_vertical = spans.iter().any(|span| span.wmode == 1);
        return Err(if is_vertical { Unreadable::Vertical } else { Unreadable::Garbled });
    }
    if !is_vertical {
        drop_caps::mend(document, page, &mut spans);
        spans = spans::close_letters(document, page, spans)?;
    }
    let usual = |measure: fn(&TextSpan) -> f32| {
        median(
            spans.iter().flat_map(|it| std::iter::repeat_n(measure(it), it.text.chars().count())),
        )
    };
    let (usual_size, rotation) = (usual(|it| it.font_size), usual(|it| it.rotation_degrees));
    let is_japanese = spans.iter().any(|span| span.text.contains(is_kana));

    let arranged = |spans: &[TextSpan], rules: Vec<Rect>| {
        let sheet = Sheet { is_vertical, is_japanese, rotation, rules };
        let spans = spans.iter().filter(|span| !is_furigana(span, usual_size));
        let mut pieces: Vec<Line> = spans.flat_map(|span| sheet.pieces(span)).collect();
        if rotation == 0.0 {
            fields::fill_in(document, page, &mut pieces);
        }
        let fragments = sheet.fragments(pieces);
        if is_vertical { fragments } else { layout::arrange(fragments) }
    };
    let mut fragments = arranged(&spans, Vec::new());
    // Finding what parts close cells takes more passes over the page, which only a table is worth.
    let side_by_side = fragments.array_windows().filter(|[a, b]| a.is_level_with(b)).count();
    let may_hold_table = side_by_side > 1 || fragments.iter().any(|it| it.row.is_some());
    if may_hold_table && rotation == 0.0 && !is_vertical {
        let unjoined = spans::unjoined(document, page)?;
        let mut rules = spans::narrow_gutters(&unjoined);
        spans = spans::part_at(&rules, spans, &unjoined);
        rules.extend(fragments::rules(document, page));
        if !rules.is_empty() {
            rules.sort_by(|a, b| a.x.total_cmp(&b.x));
            fragments = arranged(&spans, rules);
        }
    }
    let is_one_line = |a: &Line, b: &Line| a.row.is_none() && b.row.is_none() && a.is_level_with(b);
    Ok(fragments.chunk_by_mut(is_one_line).filter_map(line).collect())
}

pub fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// Whether text is set vertically: in a vertical font, or as single characters each under the last.
fn runs_downwards(spans: &[TextSpan]) -> bool {
    let stacked = spans.array_windows().filter(|[above, below]| {
        let step = (above.bbox.y - below.bbox.y) / above.font_size;
        above.text.chars().count() == 1
            && (above.bbox.x - below.bbox.x).abs() < above.font_size / 2.0
            && (0.3..2.0).contains(&step)
    });
    let count = |span: &TextSpan| span.text.chars().count();
    let in_vertical_font: usize = spans.iter().filter(|it| it.wmode == 1).map(count).sum();
    2 * (stacked.count() + in_vertical_font) > spans.iter().map(count).sum()
}

/// Whether a page's text is garbled. A font that does not say which characters it shows gives none,
/// or its own numbers for them. Read as characters, those numbers are controls and signs, accents,
/// or consonants in capitals.
fn is_garbled(spans: &[TextSpan]) -> bool {
    let count = |counts: fn(char) -> bool| {
        spans.iter().flat_map(|span| span.text.chars()).filter(|&c| counts(c)).count()
    };
    let all = count(|c| c != ' ');
    let unknown = count(|c| matches!(c, '\u{fffd}' | '\u{e000}'..='\u{efff}'));
    let accents = count(|c| ('\u{a1}'..='\u{ff}').contains(&c) && c != '·');
    let (capitals, vowels) = (count(|c| c.is_ascii_uppercase()), count(|c| "AEIOUY".contains(c)));
    10 * unknown > all
        || 2 * accents > all
        || (count(char::is_control) > 0 && 4 * count(char::is_alphanumeric) < all)
        || (2 * capitals > all.max(80) && 5 * vowels < capitals)
}

fn is_furigana(span: &TextSpan, usual_size: f32) -> bool {
    span.font_size < 0.65 * usual_size && span.text.chars().all(|c| is_kana(c) || c == ' ')
}

/// Whether a line opens an item of a list.
pub fn is_item(text: &str) -> bool {
    let opening = text.trim_start_matches(|c: char| c.is_ascii_digit());
    text.starts_with(['•', '・', '●', '■'])
        || [". ", ".\t", ") ", "- "].iter().any(|mark| opening.starts_with(mark))
}

pub fn line(fragments: &mut [Line]) -> Option<Line> {
    fragments.sort_by(|a, b| a.start.total_cmp(&b.start));
    let (first, rest) = fragments.split_first()?;
    let mut line = first.clone();
    rest.iter().for_each(|piece| append(&mut line, piece));
    line.text = without_leaders(&line.text);
    Some(line).filter(|line| !line.text.is_empty())
}

/// The dots that lead across a table of contents would fill whole passages.
pub fn without_leaders(text: &str) -> String {
    regex!(r" ?([.·] ?){7,}").replace_all(text, "\t").trim().to_owned()
}

pub fn append(line: &mut Line, piece: &Line) {
    let gap = line.gap_to(piece);
    let edges = line.text.chars().next_back().zip(piece.text.chars().next());
    let needs_no_space = edges.is_none_or(|(left, right)| {
        left.is_whitespace()
            || right.is_whitespace()
            || (gap < 0.9 && is_wide(left) | is_wide(right))
    });
    if gap > 1.5 {
        line.text.truncate(line.text.trim_end_matches(' ').len());
        line.text.push('\t');
    } else if gap > 0.15 && !needs_no_space {
        line.text.push(' ');
    }
    line.is_bold &= piece.is_bold;
    if piece.text.len() > line.text.len() {
        (line.size, line.across) = (piece.size, piece.across);
    }
    line.end = line.end.max(piece.end);
    line.text += if line.text.ends_with([' ', '\t']) {
        piece.text.trim_start_matches(' ')
    } else {
        &piece.text
    };
}
