//! What the note-taker is asked, and what is kept of its answer. `docs/notes.md` describes both.
//!
//! Each takes a [`Scene`](crate::Scene) whose history is the batch, whose story is the story so far,
//! and whose notes are those that the batch might change.

mod answer;
mod condensing;
mod digest;
mod request;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::Value;
use tabane_domain::{AnswerSchema, Part, Request, Turn, TurnRole};

use crate::draft::TURN_TOKENS;
use crate::{Scene, tokens};

pub use answer::{Answer, read_notes};
pub use condensing::{Condensing, condensing};
pub use digest::{digest_material, digest_request};
pub(crate) use request::object;
pub use request::{FRAME_TOKENS, line_tokens, notes_request};

/// A request outside a turn, with its size by our estimate.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub request: Request,
    pub tokens: usize,
}

impl Task {
    /// `name` is that of the instructions among the locale's prompts.
    fn new(
        scene: &Scene,
        name: &str,
        material: String,
        schema: Option<(&'static str, Value)>,
    ) -> Self {
        let instructions = scene.locale.prompt(name).unwrap_or_default().trim_end().to_owned();
        let schema_text = schema.as_ref().map(|it| it.1.to_string()).unwrap_or_default();
        let texts = [&instructions, &material, &schema_text];
        let tokens = 3 * TURN_TOKENS + texts.map(|it| tokens::estimate(it)).iter().sum::<usize>();
        let request = Request {
            system: vec![Part::Text(instructions)],
            turns: vec![Turn { role: TurnRole::User, parts: vec![Part::Text(material)] }],
            reply_tokens: scene.capacity.reply_tokens,
            schema: schema.map(|(name, schema)| AnswerSchema { name, schema: Arc::new(schema) }),
            cache_key: name.to_owned(),
            ..Request::default()
        };
        Self { request, tokens }
    }
}

/// The first JSON object in a model's answer that has a `chapter` or `notes`. Without structured
/// output, models put it in a code fence or after a sentence.
fn object_in(answer: &str) -> Option<Value> {
    /// The opening braces that are tried. A cut-off answer has one for each note.
    const MAX_STARTS: usize = 8;
    answer.match_indices('{').take(MAX_STARTS).find_map(|(start, _)| {
        let value: Value =
            serde_json::Deserializer::from_str(&answer[start..]).into_iter().next()?.ok()?;
        (value["chapter"].is_string() || value["notes"].is_array()).then_some(value)
    })
}

/// A model's text as one line that is fit to store.
fn tidy(text: &str, max_chars: usize) -> String {
    tabane_domain::text::excerpt(&text.replace(char::is_control, " "), max_chars)
}
