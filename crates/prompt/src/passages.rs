//! A passage as a model reads it, in a prompt or in a tool's result.

use tabane_domain::{Message, Passage, phrase};

use crate::transcript::{day_at, indented, inline};
use crate::writer::Writer;
use crate::{Scene, Scored, markup};

/// The line that says where a passage is from, and its text behind a bar.
pub(crate) fn cited(writer: &Writer, document: &str, passage: &Passage) -> (String, String) {
    let page = passage.page.map(|page| writer.say(phrase!("prompt-page", page = page.to_string())));
    let day = passage.message.map(|(id, _)| day_at(writer, id).to_string());
    let parts = [Some(document.to_owned()), page, day, passage.heading.clone()];
    let source = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let [source, text] = [&source, &passage.text].map(|text| match passage.message {
        Some(_) => {
            let resolved = markup::resolve(writer, &Message::default(), text).into_owned();
            writer.preset_markup.defuse(resolved)
        }
        None => text.clone(),
    });
    (format!("[{}]", inline(&source)), format!(" | {}", indented(&text)))
}

/// The passages of a search, written as in a prompt.
pub fn passages_found(scene: &Scene, found: &[Scored<(String, Passage)>]) -> String {
    let writer = Writer::new(scene, &[]);
    found.iter().fold(writer.say(phrase!("heading-documents")), |all, found| {
        let (source, text) = cited(&writer, &found.item.0, &found.item.1);
        format!("{all}\n{source}\n{text}")
    })
}
