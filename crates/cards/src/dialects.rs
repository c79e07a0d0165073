//! The cards of programs that have field names of their own, put under those of a V2 card.

use serde_json::{Value, json};

use crate::json::{Loose, Object};

type Names = &'static [(&'static str, &'static str)];

const PYGMALION: Names = &[
    ("char_name", "name"),
    ("char_persona", "description"),
    ("world_scenario", "scenario"),
    ("char_greeting", "first_mes"),
    ("example_dialogue", "mes_example"),
];
const WEB_UI: Names = &[("context", "description"), ("greeting", "first_mes")];
const AGNAI: Names =
    &[("description", "creator_notes"), ("greeting", "first_mes"), ("sampleChat", "mes_example")];
const RISU: Names = &[
    ("desc", "description"),
    ("firstMessage", "first_mes"),
    ("exampleMessage", "mes_example"),
    ("replaceGlobalNote", "post_history_instructions"),
    ("creatorNotes", "creator_notes"),
];
/// What Agnai and RisuAI took from V2.
const CAMEL_CASE: Names = &[
    ("alternateGreetings", "alternate_greetings"),
    ("systemPrompt", "system_prompt"),
    ("postHistoryInstructions", "post_history_instructions"),
    ("characterBook", "character_book"),
    ("characterVersion", "character_version"),
];
const NOVELAI: Names = &[
    ("title", "name"),
    ("description", "creator_notes"),
    ("prompt", "first_mes"),
    ("author", "creator"),
    ("lorebook", "character_book"),
];

/// Gives the name of the program, or `None` if `card` is in no such dialect.
pub(crate) fn translate(card: &mut Object) -> Option<&'static str> {
    let has = |names: Names| names.iter().any(|(theirs, _)| card.contains_key(*theirs));
    if card.object("persona").is_some_and(|persona| persona.contains_key("attributes"))
        || card.contains_key("sampleChat")
    {
        agnai(card);
        Some("Agnai")
    } else if card.contains_key("firstMessage") {
        card.rename(RISU);
        card.rename(CAMEL_CASE);
        if let Some(entries) = card.shift_remove("globalLore") {
            card.object_mut("character_book").set("entries", entries);
        }
        Some("RisuAI")
    } else if card.contains_key("scenarioVersion") {
        novelai(card);
        Some("NovelAI")
    } else if card.contains_key("name")
        && WEB_UI.iter().any(|(theirs, _)| card.field(theirs).is_some_and(Value::is_string))
    {
        card.rename(WEB_UI);
        card.rename(PYGMALION);
        Some("Text Generation Web UI")
    } else if has(PYGMALION) {
        card.rename(PYGMALION);
        Some("Pygmalion")
    } else {
        None
    }
}

fn agnai(card: &mut Object) {
    card.rename(AGNAI);
    card.rename(CAMEL_CASE);
    let attributes = card.take_object("persona").take_object("attributes");
    let line = |name: &String| match name.as_str() {
        "text" => attributes.text(name),
        _ => format!("{name}: {}", attributes.texts(name).join(", ")),
    };
    let filled = attributes.keys().filter(|name| attributes.is_set(name));
    card.set("description", filled.map(line).collect::<Vec<_>>().join("\n"));
    if let Some(note) = card.shift_remove("insert") {
        card.object_mut("extensions").set("depth_prompt", note);
    }
    if let Some(uri) = card.shift_remove("avatar").filter(Value::is_string) {
        card.set("assets", json!([{ "type": "icon", "name": "main", "uri": uri }]));
    }
}

/// A scenario's `context` is its memory and then its author's note.
fn novelai(card: &mut Object) {
    card.rename(NOVELAI);
    let texts = card.items("context").iter().map(|part| part["text"].clone());
    let texts: Vec<_> = texts.collect();
    card.shift_remove("context");
    for (text, field) in texts.into_iter().zip(["description", "post_history_instructions"]) {
        card.set(field, text);
    }
}
