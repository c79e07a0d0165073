//! A large first letter with several lines beside it. The library takes those lines for its
//! superscripts and moves them onto one, so they are put together again from their characters.

use pdf_oxide::PdfDocument;
use pdf_oxide::geometry::Rect;
use pdf_oxide::layout::{TextChar, TextSpan};

use crate::parse::is_wide;

pub fn mend(document: &PdfDocument, page: usize, spans: &mut Vec<TextSpan>) {
    let places: Vec<Rect> = spans.iter().filter(|it| may_hold_one(it)).map(|it| it.bbox).collect();
    if places.is_empty() {
        return;
    }
    let characters = document.extract_chars(page).unwrap_or_default();
    for place in places {
        let is_there = |it: &&TextChar| {
            (it.origin_x - place.x).abs() < 1.0 && (it.origin_y - place.y).abs() < 1.0
        };
        if let Some(cap) = characters.iter().find(is_there) {
            replace(spans, cap, &characters);
        }
    }
}

/// Whether a run is one large letter, or too narrow to be large throughout.
fn may_hold_one(span: &TextSpan) -> bool {
    let text = span.text.trim();
    let count = text.chars().count();
    let usual_width = span.font_size * if text.contains(is_wide) { 0.7 } else { 0.36 };
    span.font_size >= 15.0
        && span.rotation_degrees == 0.0
        && text.starts_with(char::is_alphabetic)
        && (count == 1 || span.bbox.width < usual_width * count as f32)
}

fn end(character: &TextChar) -> f32 {
    character.origin_x + character.bbox.width
}

fn replace(spans: &mut Vec<TextSpan>, cap: &TextChar, characters: &[TextChar]) -> Option<()> {
    let heights = cap.origin_y - 0.25 * cap.font_size..cap.origin_y + 0.8 * cap.font_size;
    let is_beside = |it: &&TextChar| {
        heights.contains(&it.origin_y)
            && it.origin_x > cap.origin_x + 0.1 * cap.font_size
            && 1.6 * it.font_size < cap.font_size
    };
    // The library gives characters from the top down.
    let mut beside: Vec<&TextChar> = characters.iter().filter(is_beside).collect();
    let rows = beside.chunk_by_mut(|a, b| a.origin_y - b.origin_y < 0.5 * a.font_size);
    let mut lines: Vec<TextSpan> = rows.filter_map(|row| line(row, cap)).collect();

    let first = lines.first_mut().filter(|it| it.text.starts_with(char::is_alphabetic))?;
    // A letter that marks a question or an index's section is not part of the next word.
    let mut letters = first.text.chars();
    let is_own_word = letters.next()?.is_uppercase() && letters.next()?.is_lowercase();
    first.text.insert_str(0, &format!("{}{}", cap.char, if is_own_word { " " } else { "" }));

    let right = lines.iter().map(|it| it.bbox.x + it.bbox.width).fold(0.0, f32::max);
    let is_replaced = |span: &TextSpan| {
        heights.contains(&span.bbox.y) && (cap.origin_x - 1.0..right).contains(&span.bbox.x)
    };
    let visible = |spans: &mut dyn Iterator<Item = &TextSpan>| {
        let all = spans.flat_map(|span| span.text.chars()).filter(|c| !c.is_whitespace());
        let mut sorted: Vec<char> = all.collect();
        sorted.sort_unstable();
        sorted
    };
    if visible(&mut spans.iter().filter(|it| is_replaced(it))) != visible(&mut lines.iter()) {
        return None;
    }
    // The letter may be drawn long before or after its paragraph.
    let is_body = |span: &TextSpan| is_replaced(span) && span.text.trim().chars().nth(1).is_some();
    let place = spans.iter().position(is_body)?;
    let place = spans[..place].iter().filter(|it| !is_replaced(it)).count();
    spans.retain(|span| !is_replaced(span));
    spans.splice(place..place, lines);
    Some(())
}

/// The characters of a row, from the large letter to the end of its column.
fn line(row: &mut [&TextChar], cap: &TextChar) -> Option<TextSpan> {
    row.sort_by(|a, b| a.origin_x.total_cmp(&b.origin_x));
    let row = row.chunk_by(|a, b| b.origin_x - end(a) < a.font_size).next()?;
    let (first, last) = row.first().zip(row.last())?;
    let mut text = first.char.to_string();
    for [left, right] in row.array_windows() {
        let is_apart = right.origin_x - end(left) > 0.15 * left.font_size && !is_wide(right.char);
        text.extend(is_apart.then_some(' ').into_iter().chain([right.char]));
    }
    (first.origin_x - end(cap) < 1.5 * first.font_size).then(|| TextSpan {
        text,
        bbox: Rect::new(cap.origin_x, first.origin_y, end(last) - cap.origin_x, first.font_size),
        font_size: last.font_size,
        font_weight: last.font_weight,
        ..TextSpan::default()
    })
}
