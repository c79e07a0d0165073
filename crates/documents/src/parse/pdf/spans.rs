//! The library's runs of text, with its wrong guesses undone.

use pdf_oxide::PdfDocument;
use pdf_oxide::extractors::SpanMergingConfig;
use pdf_oxide::geometry::Rect;
use pdf_oxide::layout::TextSpan;

use super::fragments::CELL_GAP;
use super::lines::median;
use crate::parse::table::is_number;
use crate::parse::{Unreadable, is_wide};

/// The widest gap between the letters of one word, in ems.
const LETTER_SPACING: f32 = 0.6;

/// A page's runs in the order of drawing, which is the order of reading in most of what word
/// processors and browsers write. Neighbours at one height are joined.
pub fn joined(document: &PdfDocument, page: usize) -> Result<Vec<TextSpan>, Unreadable> {
    read(document, page, SpanMergingConfig::default())
}

pub fn unjoined(document: &PdfDocument, page: usize) -> Result<Vec<TextSpan>, Unreadable> {
    let never = f32::INFINITY;
    read(document, page, SpanMergingConfig { severe_overlap_threshold_pt: never, ..<_>::default() })
}

fn read(
    document: &PdfDocument,
    page: usize,
    merging: SpanMergingConfig,
) -> Result<Vec<TextSpan>, Unreadable> {
    // Otherwise a gap of up to three ems leaves no trace, and the cells 3 and 0 are 30.
    let merging = SpanMergingConfig { merge_tm_tj_runs: false, ..merging };
    let spans = document.extract_spans_with_config(page, merging);
    let mut spans = spans.map_err(|_| Unreadable::Damaged)?;
    spans.sort_by_key(|span| span.sequence);
    Ok(spans)
}

fn end(span: &TextSpan) -> f32 {
    span.bbox.x + span.bbox.width
}

/// Closes up words that are set with spaced letters, which the library gives as `W O R D`.
pub fn close_letters(
    document: &PdfDocument,
    page: usize,
    spans: Vec<TextSpan>,
) -> Result<Vec<TextSpan>, Unreadable> {
    let is_near = |left: &TextSpan, right: &TextSpan| {
        (left.bbox.y - right.bbox.y).abs() < 1.0
            && (left.bbox.x..end(left) + LETTER_SPACING * left.font_size).contains(&right.bbox.x)
    };
    if !spans.chunk_by(is_near).any(is_spaced_out) {
        return Ok(spans);
    }
    let glyphs = unjoined(document, page)?;
    let closed = spans.chunk_by(is_near).flat_map(|run| {
        let closed = is_spaced_out(run).then(|| closed_up(run, &glyphs)).flatten();
        closed.map_or_else(|| run.to_vec(), |span| vec![span])
    });
    Ok(closed.collect())
}

fn is_spaced_out(run: &[TextSpan]) -> bool {
    let words = || run.iter().flat_map(|span| span.text.split_whitespace());
    let letters = || words().filter_map(|word| word.parse::<char>().ok());
    let count = letters().filter(|c| c.is_alphabetic()).count();
    // A few small letters in a row are more often the variables of a formula.
    let least = if letters().any(char::is_lowercase) { 5 } else { 3 };
    count >= least && 10 * letters().count() >= 7 * words().count()
}

/// Words end where a space is drawn, or where the gap is wider than between most letters.
fn closed_up(run: &[TextSpan], glyphs: &[TextSpan]) -> Option<TextSpan> {
    let (first, last) = run.first().zip(run.last())?;
    let is_inside = |it: &&TextSpan| {
        (it.bbox.y - first.bbox.y).abs() < 1.0
            && (first.bbox.x - 0.1..end(last)).contains(&it.bbox.x)
            && !it.offset_semantic
    };
    let glyphs: Vec<&TextSpan> = glyphs.iter().filter(is_inside).collect();
    let gaps = || glyphs.array_windows().map(|[left, right]| right.bbox.x - end(left));
    let widest = median(gaps()) + 0.17 * first.font_size;
    let mut text = glyphs.first()?.text.clone();
    for (gap, glyph) in gaps().zip(&glyphs[1..]) {
        text.extend([if gap > widest { " " } else { "" }, &glyph.text]);
    }

    let mut span = TextSpan { text, char_widths: Vec::new(), ..first.clone() };
    span.bbox.width = end(last) - first.bbox.x;
    (visible(std::slice::from_ref(&span)) == visible(run)).then_some(span)
}

/// A part of a run, with where its ink begins and ends, counted from the run's start.
pub struct Part {
    pub text: String,
    pub start: f32,
    pub end: f32,
}

/// Cuts a run where it hides the gap between two cells: in wide spaces, in the spacing after a
/// character, at a space that `is_ruled` between two places, or in a point that nobody wrote.
pub fn parts(span: &TextSpan, is_ruled: impl Fn(f32, f32) -> bool) -> Vec<Part> {
    let (em, width) = (span.font_size.abs(), span.bbox.width.abs());
    let mut glyphs: Vec<(char, f32)> = span.text.chars().zip(span.char_widths.clone()).collect();
    if span.wmode != 0 || span.text.chars().count() != span.char_widths.len() {
        return vec![Part { text: span.text.clone(), start: 0.0, end: width }];
    }
    // The library takes two numbers that are half an em to one apart for one with decimals.
    for index in 1..glyphs.len().saturating_sub(1) {
        let [(before, digit), (c, advance), (after, _)] =
            [0, 1, 2].map(|it| glyphs[index + it - 1]);
        let is_between_digits = before.is_ascii_digit() && after.is_ascii_digit();
        if c == '.' && is_between_digits && advance > 0.4 * em && (advance - digit).abs() > 0.02 {
            glyphs[index].0 = '\t';
        }
    }

    let mut parts = Vec::new();
    let mut part = Part { text: String::new(), start: 0.0, end: 0.0 };
    let mut at = 0.0;
    for run in glyphs.chunk_by(|a, b| a.0.is_whitespace() && b.0.is_whitespace()) {
        let advance: f32 = run.iter().map(|(_, advance)| advance).sum();
        let c = run.first().map_or(' ', |(c, _)| *c);
        let is_blank = part.text.trim().is_empty();
        part.text.extend(run.iter().map(|(c, _)| c));
        let is_cut = if c.is_whitespace() {
            let least = if run.len() > 1 || c == '　' { 1.5 } else { CELL_GAP };
            !is_blank && (c == '\t' || advance > least * em || is_ruled(part.end, at + advance))
        } else {
            let ink = em * if c.is_alphabetic() || is_wide(c) || !c.is_ascii() { 1.0 } else { 0.6 };
            let is_spaced = advance > ink + 0.65 * em;
            part.start = if is_blank { at } else { part.start };
            part.end = at + if is_spaced { ink } else { advance };
            is_spaced
        };
        at += advance;
        if is_cut {
            parts.push(std::mem::replace(
                &mut part,
                Part { text: String::new(), start: at, end: at },
            ));
        }
    }
    // The advances leave out the kerning where runs were joined.
    if part.end > part.start {
        part.end = (part.end + width - at).max(part.start);
    }
    parts.push(part);
    parts.retain(|part| !part.text.is_empty());
    parts
}

/// Where cells all but touch: they are drawn apart, with no space between, at a place where other
/// rows have a wide gap, or where several have a number before a word, as in a spreadsheet.
pub fn narrow_gutters(unjoined: &[TextSpan]) -> Vec<Rect> {
    let width = |[left, right]: &[TextSpan; 2]| (right.bbox.x - end(left)) / left.font_size;
    let is_gap = |pair: &&[TextSpan; 2]| {
        (pair[0].bbox.y - pair[1].bbox.y).abs() < 1.0
            && width(pair) > 0.08
            && !pair[1].text.starts_with(' ')
    };
    let is_roomy = |pair: &[TextSpan; 2]| width(pair) >= CELL_GAP;
    let follows_number = |[left, right]: &[TextSpan; 2]| {
        is_number(&left.text) && right.text.starts_with(char::is_alphabetic)
    };
    let mut gaps: Vec<&[TextSpan; 2]> = unjoined.array_windows().filter(is_gap).collect();
    gaps.retain(|pair| is_roomy(pair) || !pair[0].text.ends_with([' ', '•']));
    gaps.sort_by(|a, b| a[1].bbox.x.total_cmp(&b[1].bbox.x));

    let mut gutters = Vec::new();
    for aligned in gaps.chunk_by(|a, b| b[1].bbox.x - a[1].bbox.x < 0.3) {
        let numbers = aligned.iter().filter(|it| follows_number(it)).count();
        for pair @ [_, right] in aligned.iter().copied().filter(|pair| !is_roomy(pair)) {
            let is_near = |it: &TextSpan| (it.bbox.y - right.bbox.y).abs() < 8.0 * right.font_size;
            let is_ordinal = pair[0].text.ends_with(['.', ')']);
            if aligned.iter().any(|it| is_roomy(it) && is_near(&it[1]))
                || (numbers > 2 && follows_number(pair) && !is_ordinal)
            {
                gutters.push(Rect::new(right.bbox.x, right.bbox.y, 0.0, right.font_size));
            }
        }
    }
    gutters
}

/// Takes apart again the runs that were joined across a gutter.
pub fn part_at(gutters: &[Rect], joined: Vec<TextSpan>, unjoined: &[TextSpan]) -> Vec<TextSpan> {
    let parted = joined.into_iter().flat_map(|span| {
        let holds = |it: &Rect| {
            (it.y - span.bbox.y).abs() < 1.0 && (span.bbox.x..end(&span)).contains(&it.x)
        };
        if !gutters.iter().any(holds) {
            return vec![span];
        }
        let parts: Vec<TextSpan> = unjoined.iter().filter(|it| holds(&it.bbox)).cloned().collect();
        if visible(&parts) == visible(std::slice::from_ref(&span)) { parts } else { vec![span] }
    });
    parted.collect()
}

fn visible(spans: &[TextSpan]) -> String {
    spans.iter().flat_map(|span| span.text.split_whitespace()).collect()
}
