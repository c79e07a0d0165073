//! What was filled into a form, which a PDF keeps apart from its pages' text.

use std::collections::HashMap;

use pdf_oxide::PdfDocument;
use pdf_oxide::annotation_types::AnnotationSubtype;
use pdf_oxide::annotations::Annotation;
use pdf_oxide::object::Object;
use pdf_oxide::optional_content::decode_pdf_text_string;
use tabane_domain::text::one_line;

use super::lines::Line;

/// How far a field's ancestry is followed, since it may go in a circle.
const ANCESTORS: usize = 8;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
const TICKED: &str = "☑";
const UNTICKED: &str = "☐";
/// The size of a value that has no label to take one from, and how far off a label may stand.
const SIZE: f32 = 10.0;
const REACH: f32 = 25.0 * SIZE;

/// Puts each value of a page beside its label among `pieces`.
pub fn fill_in(document: &PdfDocument, page: usize, pieces: &mut Vec<Line>) {
    let mut placed: Vec<(usize, Line)> = Vec::new();
    for annotation in document.get_annotations(page).unwrap_or_default() {
        let field = Field { document, annotation: &annotation };
        let Some((text, [x1, y1, x2, y2])) = field.value().zip(annotation.rect) else { continue };
        let (start, end) = (x1.min(x2) as f32, x1.max(x2) as f32);
        let (top, bottom) = (-y1.max(y2) as f32, -y1.min(y2) as f32);
        let across = ((top + bottom) / 2.0 + 0.3 * SIZE).min(top + 1.5 * SIZE);
        let value = Line { text, size: SIZE, across, start, end, ..Line::default() };
        placed.push(match place(&value, top, bottom, pieces) {
            Some((index, label)) => {
                let across = label.filter(|it| it.across > top).map_or(across, |it| it.across);
                (index, Line { across, size: label.map_or(SIZE, |it| it.size), ..value })
            }
            None => {
                let name = field.text("TU").or_else(|| field.text("T"));
                let name = name.filter(|_| annotation.subtype_enum == AnnotationSubtype::Widget);
                let text = name.map(|name| name + ": ").unwrap_or_default() + &value.text;
                (pieces.len(), Line { text, ..value })
            }
        });
    }
    if !placed.is_empty() {
        placed.extend(std::mem::take(pieces).into_iter().enumerate());
        placed.sort_by_key(|(index, _)| *index);
        pieces.extend(placed.into_iter().map(|(_, piece)| piece));
    }
}

/// The index before which a value goes, and its label. A box to tick has that on its right;
/// another field on its left, or else above or below it.
fn place<'a>(
    value: &Line,
    top: f32,
    bottom: f32,
    pieces: &'a [Line],
) -> Option<(usize, Option<&'a Line>)> {
    let nearest = |most: f32, distance: &dyn Fn(&Line) -> Option<f32>| {
        let inked = pieces.iter().enumerate().filter(|(_, it)| !it.text.trim().is_empty());
        let near = inked.filter_map(|(index, it)| Some((distance(it)?, index, it)));
        let nearest = near.filter(|it| it.0 < most).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, index, label)| (index, Some(label)))
    };
    let is_level = |it: &Line| (top..bottom + 0.3 * it.size).contains(&it.across);
    let is_over = |it: &Line| it.start < value.end && value.start < it.end;
    let right = |most| {
        nearest(most, &|it| {
            (is_level(it) && it.start > value.start).then_some(it.start - value.end)
        })
    };
    let left = || {
        let distance = |it: &Line| (value.start - it.end).max(0.0) + (it.across - top) / 10.0;
        nearest(REACH, &|it| (is_level(it) && it.start < value.start).then(|| distance(it)))
    };
    let above =
        || nearest(1.5 * SIZE, &|it| (is_over(it) && it.across <= top).then_some(top - it.across));
    let below = || {
        nearest(2.0 * SIZE, &|it| (is_over(it) && it.across > top).then_some(it.across - bottom))
    };
    let is_box = [TICKED, UNTICKED].contains(&value.text.as_str());
    (is_box.then(|| right(2.0 * SIZE)).flatten())
        .or_else(|| left().or_else(above).map(|(index, label)| (index + 1, label)))
        .or_else(|| below().map(|(index, _)| (index + 1, None)))
        .or_else(|| right(REACH))
}

/// The library's own values lose every character outside ASCII, so these are read again.
struct Field<'a> {
    document: &'a PdfDocument,
    annotation: &'a Annotation,
}

impl Field<'_> {
    fn value(&self) -> Option<String> {
        let flags = self.annotation.field_flags.unwrap_or_default();
        if self.annotation.flags.is_hidden() || flags & (PASSWORD | PUSH_BUTTON) != 0 {
            return None;
        }
        match self.annotation.subtype_enum {
            AnnotationSubtype::FreeText => self.text("Contents"),
            AnnotationSubtype::Widget => match self.entry("FT")?.as_name()? {
                "Btn" => {
                    let state = self.entry("AS").or_else(|| self.entry("V"));
                    let is_on = state.is_some_and(|it| it.as_name().is_some_and(|it| it != "Off"));
                    Some(if is_on { TICKED } else { UNTICKED }.to_owned())
                }
                "Ch" => self.text("V").map(|value| self.label_of(&value).unwrap_or(value)),
                "Tx" => self.text("V"),
                _ => None,
            },
            _ => None,
        }
    }

    /// What a list shows for the code that it stores.
    fn label_of(&self, code: &str) -> Option<String> {
        let options = self.entry("Opt")?;
        options.as_array()?.iter().find_map(|option| match option.as_array()?.as_slice() {
            [stored, shown] if text(stored)? == code => text(shown),
            _ => None,
        })
    }

    fn text(&self, key: &str) -> Option<String> {
        text(&self.entry(key)?).filter(|text| !text.is_empty())
    }

    /// An entry of the field, or of the nearest ancestor that has it.
    fn entry(&self, key: &str) -> Option<Object> {
        let resolved = |dictionary: &HashMap<String, Object>, key: &str| {
            self.document.resolve_object(dictionary.get(key)?).ok()
        };
        let own = self.annotation.raw_dict.as_ref()?;
        let parent = |child: &Object| resolved(child.as_dict()?, "Parent");
        resolved(own, key).or_else(|| {
            let ancestors = std::iter::successors(resolved(own, "Parent"), parent);
            ancestors.take(ANCESTORS).find_map(|it| resolved(it.as_dict()?, key))
        })
    }
}

fn text(object: &Object) -> Option<String> {
    match object {
        Object::String(bytes) => Some(one_line(&decode_pdf_text_string(bytes))),
        Object::Array(all) => Some(all.iter().filter_map(text).collect::<Vec<_>>().join(", ")),
        _ => None,
    }
}
