//! Having a model draft a persona from an idea: what it is asked, and what is kept of its answer.

mod answer;
mod json;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::{Value, json};
use tabane_domain::{
    AnswerSchema, Locale, Part, Persona, Picture, Request, Turn, TurnRole, phrase,
};

use crate::draft::TURN_TOKENS;
use crate::note_taking::{Task, object};
use crate::{indented, inline, tokens};

pub use answer::read_draft;

const PICTURE_TOKENS: usize = 400;

pub struct Idea<'a> {
    pub text: &'a str,
    pub picture: Option<Picture>,
    /// The names of the server's personas.
    pub taken_names: Vec<&'a str>,
    /// The gist of the draft that was turned down, if one was.
    pub rejected: Option<&'a str>,
    pub locale: Locale,
}

pub fn draft_request(idea: Idea, reply_tokens: usize) -> Task {
    let instructions = idea.locale.prompt("draft").unwrap_or_default().trim_end().to_owned();
    let names: Vec<_> = idea.taken_names.iter().map(|name| inline(name)).collect();
    let lines = [
        Some(phrase!("draft-ask-taken", names = names.join(", "))),
        idea.rejected.map(|gist| phrase!("draft-ask-another", gist = inline(gist))),
        idea.picture.as_ref().map(|_| phrase!("draft-ask-picture")),
        Some(phrase!("draft-ask-idea", idea = indented(idea.text))),
    ];
    let lines: Vec<_> = lines.iter().flatten().map(|line| line.text(idea.locale)).collect();
    let (material, schema) = (lines.join("\n\n"), schema());
    let texts = [&instructions, &material, &schema.to_string()].map(|it| tokens::estimate(it));
    let tokens =
        3 * TURN_TOKENS + texts.iter().sum::<usize>() + idea.picture.iter().len() * PICTURE_TOKENS;
    let parts = idea.picture.map(Part::Picture).into_iter().chain([Part::Text(material)]).collect();
    let request = Request {
        system: vec![Part::Text(instructions)],
        turns: vec![Turn { role: TurnRole::User, parts }],
        reply_tokens,
        schema: Some(AnswerSchema { name: "character", schema: Arc::new(schema) }),
        cache_key: "draft".to_owned(),
        ..Request::default()
    };
    Task { request, tokens }
}

/// Enough of a draft for the next to differ from it.
pub fn gist(draft: &Persona) -> String {
    let prompt = draft.prompt.as_deref().unwrap_or_default();
    format!("{}: {}", draft.name, tabane_domain::text::excerpt(prompt, 300))
}

fn schema() -> Value {
    let text = json!({"type": "string"});
    let sample = object(json!({"user_says": text, "bot_says": text}));
    object(json!({
        "name": text,
        "short_name": text,
        "prompt": text,
        "attributes": {"type": "array", "items": text},
        "samples": {"type": "array", "items": sample},
        "greeting": text,
    }))
}
