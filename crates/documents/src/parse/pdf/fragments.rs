//! A page's text in fragments: what stands on one line, up to where a cell might end.

use pdf_oxide::PdfDocument;
use pdf_oxide::geometry::Rect;
use pdf_oxide::layout::TextSpan;
use regex::regex;

use super::characters::{is_kana, typed_form};
use super::lines::{Line, append, line};
use super::spans;

/// The least gap between two cells that no rule parts, in ems.
pub const CELL_GAP: f32 = 0.8;

/// The upright lines that are drawn on a page.
pub fn rules(document: &PdfDocument, page: usize) -> Vec<Rect> {
    let paths = document.extract_paths(page).unwrap_or_default();
    let boxes =
        paths.iter().filter(|it| it.bbox.width < 2.0 || (it.has_stroke() && it.is_rectangle()));
    let sides = boxes.flat_map(|it| [it.bbox, Rect { x: it.bbox.x + it.bbox.width, ..it.bbox }]);
    sides.filter(|side| side.height > 5.0).collect()
}

/// What holds for a whole page.
pub struct Sheet {
    pub is_vertical: bool,
    pub is_japanese: bool,
    pub rotation: f32,
    /// From the left.
    pub rules: Vec<Rect>,
}

impl Sheet {
    /// Whether a rule crosses the line at `across` between two places.
    fn is_ruled(&self, across: f32, from: f32, to: f32) -> bool {
        let first = self.rules.partition_point(|rule| rule.x < from - 0.2);
        let mut between = self.rules[first..].iter().take_while(|rule| rule.x < to + 0.2);
        from + 0.5 < to && between.any(|it| (it.y..it.y + it.height).contains(&(2.0 - across)))
    }

    pub fn pieces(&self, span: &TextSpan) -> Vec<Line> {
        let (x, y, size) = (span.bbox.x, span.bbox.y, span.font_size.abs());
        let (sine, cosine) = span.rotation_degrees.to_radians().sin_cos();
        let (start, across) = if self.is_vertical {
            (-y, -x)
        } else {
            (x * cosine + y * sine, x * sine - y * cosine)
        };
        let parts = spans::parts(span, |from, to| self.is_ruled(across, start + from, start + to));
        let pieces = parts.into_iter().map(|part| {
            let mut text = typed_form(&part.text, self.is_japanese);
            let is_pair = span.wmode == 0 && text.chars().count() == 2;
            if self.is_vertical && is_pair && !text.starts_with(is_kana) {
                // Furigana that the library glued to the kanji beside it.
                text.retain(|c| !is_kana(c));
            }
            Line {
                text,
                size,
                is_bold: span.font_weight.is_bold(),
                is_turned: span.rotation_degrees != self.rotation,
                across,
                start: start + part.start,
                end: start + part.end,
                row: None,
            }
        });
        pieces.filter(|piece| (piece.size + piece.across + piece.width()).is_finite()).collect()
    }

    /// `pieces` are in the order of drawing.
    pub fn fragments(&self, mut pieces: Vec<Line>) -> Vec<Line> {
        let drawn = pieces.chunk_by_mut(Line::is_level_with).map(|pieces| self.joined(pieces));
        let mut lines: Vec<Vec<Line>> = drawn.filter(|line| !line.is_empty()).collect();
        close_justified(&mut lines);
        lines.into_iter().flatten().collect()
    }

    /// The pieces of a line, joined except where a cell may end.
    fn joined(&self, pieces: &mut [Line]) -> Vec<Line> {
        // Characters from a fallback font are drawn after the rest of their line.
        pieces.sort_by(|a, b| a.start.total_cmp(&b.start));
        let mut fragments: Vec<Line> = Vec::new();
        for piece in pieces.iter() {
            let is_blank = piece.text.trim().is_empty();
            let continues = |last: &&mut Line| {
                let most = if is_marker(last.text.trim()) { 3.0 } else { CELL_GAP };
                last.gap_to(piece) < most && !self.is_ruled(last.across, last.end, piece.start)
            };
            match fragments.last_mut() {
                Some(last) if is_blank && last.text.ends_with(' ') => {}
                Some(last) if is_blank => last.text += &piece.text,
                None if is_blank => {}
                last => match last.filter(continues) {
                    Some(last) => append(last, piece),
                    None => fragments.push(piece.clone()),
                },
            }
        }
        fragments
    }
}

/// A bullet, or the number of an item.
fn is_marker(text: &str) -> bool {
    text.len() < 8 && regex!(r"^([•・●■◦▪☐☑*–-]|\(?([0-9]{1,3}|[a-z])[.)])$").is_match(text)
}

/// Justified prose has wide spaces too. Its lines end together, and some have no such space.
fn close_justified(lines: &mut [Vec<Line>]) {
    let is_one_block = |above: &Vec<Line>, below: &Vec<Line>| {
        above.last().zip(below.last()).is_some_and(|(upper, lower)| {
            (upper.end - lower.end).abs() < 0.3 * upper.size
                && (above[0].start - below[0].start).abs() < 4.0 * upper.size
                && (0.0..1.8 * upper.size).contains(&(lower.across - upper.across))
        })
    };
    for block in lines.chunk_by_mut(is_one_block) {
        if !block.iter().any(|it| matches!(&it[..], [whole] if whole.width() > 7.0 * whole.size)) {
            continue;
        }
        for fragments in block {
            let gaps: Vec<f32> = fragments.array_windows().map(|[a, b]| a.gap_to(b)).collect();
            if !gaps.is_empty() && gaps.iter().all(|gap| *gap < 8.0 && (gap - gaps[0]).abs() < 0.2)
            {
                let whole =
                    line(fragments).map(|it| Line { text: it.text.replace('\t', " "), ..it });
                *fragments = whole.into_iter().collect();
            }
        }
    }
}
