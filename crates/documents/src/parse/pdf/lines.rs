//! The lines of one page, or its columns where it is set vertically.

use pdf_oxide::PdfDocument;
use pdf_oxide::extractors::SpanMergingConfig;
use pdf_oxide::layout::TextSpan;
use regex::regex;
use unicode_normalization::UnicodeNormalization;

use crate::parse::{Unreadable, is_wide};

/// Distances are in points, and grow in the direction of reading.
#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    pub size: f32,
    pub is_bold: bool,
    /// Where the line stands among the others.
    pub across: f32,
    pub start: f32,
    pub end: f32,
}

pub fn read(document: &PdfDocument, page: usize) -> Result<Vec<Line>, Unreadable> {
    let mut spans = spans(document, page, SpanMergingConfig::default())?;
    let mut is_vertical = false;
    if spans.iter().any(|span| span.text.contains(is_wide)) {
        // The library joins neighbours at one height, which shuffles vertical columns together.
        let never = f32::INFINITY;
        let apart = SpanMergingConfig { severe_overlap_threshold_pt: never, ..<_>::default() };
        let pieces = self::spans(document, page, apart)?;
        is_vertical = runs_downwards(&pieces);
        if is_vertical {
            spans = pieces;
        }
    }
    if is_garbled(&spans) {
        let is_vertical = spans.iter().any(|span| span.wmode == 1);
        return Err(if is_vertical { Unreadable::Vertical } else { Unreadable::Garbled });
    }

    let usual_size = median(spans.iter().flat_map(|it| it.text.chars().map(|_| it.font_size)));
    let spans = spans.iter().filter(|span| !is_furigana(span, usual_size));
    let mut pieces: Vec<Line> = spans.map(|span| piece(span, is_vertical)).collect();
    let rows = pieces.chunk_by_mut(|a, b| (a.across - b.across).abs() < 0.7 * a.size.max(b.size));
    Ok(rows.filter_map(line).collect())
}

/// A page's pieces of text in the order of drawing, which is the order of reading in what word
/// processors and browsers write, through columns and tables too.
fn spans(
    document: &PdfDocument,
    page: usize,
    merging: SpanMergingConfig,
) -> Result<Vec<TextSpan>, Unreadable> {
    let spans = document.extract_spans_with_config(page, merging);
    let mut spans = spans.map_err(|_| Unreadable::Damaged)?;
    spans.sort_by_key(|span| span.sequence);
    Ok(spans)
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

fn is_kana(c: char) -> bool {
    ('ぁ'..='ー').contains(&c)
}

fn piece(span: &TextSpan, is_vertical: bool) -> Line {
    let (x, y, size) = (span.bbox.x, span.bbox.y, span.font_size.abs());
    let (sine, cosine) = span.rotation_degrees.to_radians().sin_cos();
    let (start, across) =
        if is_vertical { (-y, -x) } else { (x * cosine + y * sine, x * sine - y * cosine) };
    let mut text = typed_form(&span.text);
    if is_vertical && span.wmode == 0 && text.chars().count() == 2 && !text.starts_with(is_kana) {
        // Furigana that the library glued to the kanji beside it.
        text.retain(|c| !is_kana(c));
    }
    Line {
        text,
        size,
        is_bold: span.font_weight.is_bold(),
        across,
        start,
        end: start + span.bbox.width.abs(),
    }
}

/// Fonts name some glyphs by characters that nobody types, and that a search would miss:
/// ligatures, radicals in place of kanji, and the vertical forms of punctuation.
fn typed_form(text: &str) -> String {
    let mut typed = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{2e80}'..='\u{2fdf}' | '\u{fb00}'..='\u{fb06}' | '\u{fe10}'..='\u{fe4f}' => {
                typed.extend([c].into_iter().nfkc());
            }
            // Word draws its bullets from a symbol font.
            '\u{f0a7}' | '\u{f0b7}' => typed.push('•'),
            '\u{fffd}' => {}
            _ if c.is_whitespace() && c != '　' => {
                typed.extend((!typed.ends_with(' ')).then_some(' '))
            }
            _ => typed.push(c),
        }
    }
    typed
}

fn line(pieces: &mut [Line]) -> Option<Line> {
    // Characters from a fallback font are drawn after the rest of their line.
    pieces.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut pieces = pieces.iter().skip_while(|piece| piece.text.trim().is_empty());
    let mut line = pieces.next()?.clone();
    pieces.for_each(|piece| append(&mut line, piece));
    // The dots that lead across a table of contents would fill whole passages.
    line.text = regex!(r" ?([.·] ?){7,}").replace_all(&line.text, "\t").trim().to_owned();
    Some(line).filter(|line| !line.text.is_empty())
}

fn append(line: &mut Line, piece: &Line) {
    let gap = (piece.start - line.end) / line.size.max(piece.size);
    let edges = line.text.chars().next_back().zip(piece.text.chars().next());
    let needs_no_space = edges.is_none_or(|(left, right)| {
        left.is_whitespace()
            || right.is_whitespace()
            || (gap < 0.9 && is_wide(left) | is_wide(right))
    });
    if gap > 1.5 {
        line.text.push('\t');
    } else if gap > 0.15 && !needs_no_space {
        line.text.push(' ');
    }
    if !piece.text.trim().is_empty() {
        line.is_bold &= piece.is_bold;
        if piece.text.len() > line.text.len() {
            (line.size, line.across) = (piece.size, piece.across);
        }
    }
    line.end = line.end.max(piece.end);
    line.text += &piece.text;
}
