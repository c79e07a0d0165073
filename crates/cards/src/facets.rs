//! The parts of a persona that a card's fields hold in another shape.
//!
//! Where the standard fields would blur a part (ten attributes become one description), its exact
//! form also goes in our extension. That counts only while the standard fields still agree with it,
//! so that an edit made in another program is never overruled.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tabane_domain::{ContextNote, Sample, limits, text};

use crate::json::{Loose, Object};
use crate::{examples, greeting, json, scripts, short_names};

pub(crate) trait Facet: PartialEq + Serialize + DeserializeOwned {
    /// Its key in our extension.
    const NAME: &str;

    fn read(data: &Object) -> Self;
    fn write(&self, data: &mut Object);

    fn load(data: &Object) -> Self {
        let plain = Self::read(data);
        let exact = json::ours(data).and_then(|ours| Self::deserialize(ours.get(Self::NAME)?).ok());
        let still_agrees = |exact: &Self| {
            let mut probe = Object::new();
            probe.set("name", data.text("name"));
            probe.set("nickname", data.text("nickname"));
            exact.write(&mut probe);
            Self::read(&probe) == plain
        };
        exact.filter(still_agrees).unwrap_or(plain)
    }

    /// Leaves the card's own fields alone if this is still what was imported from them.
    fn store(&self, imported: &Self, data: &mut Object) {
        if self != imported {
            self.write(data);
            json::ours_mut(data).shift_remove(Self::NAME);
            if *self != Self::read(data) {
                json::ours_mut(data).set(Self::NAME, json!(self));
            }
        }
    }
}

/// A text for the model, without its scripts.
fn prose(holder: &Object, field: &str) -> Option<String> {
    Some(scripts::strip(&holder.text(field))).filter(|text| !text.is_empty())
}

/// A persona's attributes and samples. They are one facet, because a description may hold the
/// examples.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Character {
    pub attributes: Vec<String>,
    pub samples: Vec<Sample>,
}

const LABELLED: [(&str, &str); 2] = [("personality", "Personality: "), ("scenario", "Scenario: ")];

impl Facet for Character {
    const NAME: &str = "character";

    fn read(data: &Object) -> Self {
        let names = ["name", "nickname"].iter().filter_map(|field| data.some_text(field));
        let names = names.chain(short_names(&data.text("name"), ""));
        let names: Vec<String> = names.map(|name| text::key(&name)).collect();
        let mut description = prose(data, "description").unwrap_or_default();
        let mut samples = examples::parse(&prose(data, "mes_example").unwrap_or_default(), &names);
        if samples.is_empty()
            && let Some(parts) = examples::split_off(&description, &names)
        {
            (description, samples) = parts;
        }
        let mut attributes = Vec::from_iter(Some(description).filter(|text| !text.is_empty()));
        for (field, label) in LABELLED {
            attributes.extend(prose(data, field).map(|text| format!("{label}{text}")));
        }
        Self { attributes, samples }
    }

    fn write(&self, data: &mut Object) {
        let mut rest: Vec<&str> = self.attributes.iter().map(String::as_str).collect();
        for (field, label) in LABELLED {
            let own = rest.iter().position(|text| text.starts_with(label));
            data.set(field, own.map_or("", |index| &rest.remove(index)[label.len()..]));
        }
        data.set("description", rest.join("\n\n"));
        data.set("mes_example", examples::write(&self.samples));
    }
}

/// The texts of `post_history_instructions` and of SillyTavern's character note, with their depths.
pub(crate) fn notes(data: &Object) -> [Option<ContextNote>; 2] {
    let at_depth = data.object("extensions").and_then(|all| all.object("depth_prompt"));
    let at_depth = at_depth.and_then(|note| {
        let depth = note.count("depth").unwrap_or(4).min(limits::WINDOW_MESSAGES);
        Some(ContextNote { text: prose(note, "prompt")?, depth })
    });
    [at_depth, prose(data, "post_history_instructions").map(|text| ContextNote { text, depth: 0 })]
}

impl Facet for Option<ContextNote> {
    const NAME: &str = "note";

    fn read(data: &Object) -> Self {
        let join = |first: ContextNote, last: ContextNote| ContextNote {
            text: format!("{}\n{}", first.text, last.text),
            ..last
        };
        notes(data).into_iter().flatten().reduce(join)
    }

    fn write(&self, data: &mut Object) {
        data.set("post_history_instructions", "");
        data.object_mut("extensions").shift_remove("depth_prompt");
        match self {
            Some(ContextNote { text, depth: 0 }) => data.set("post_history_instructions", &**text),
            Some(ContextNote { text, depth }) => {
                let note = json!({ "prompt": text, "depth": depth, "role": "system" });
                data.object_mut("extensions").set("depth_prompt", note);
            }
            None => {}
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Prompt(pub Option<String>);

impl Facet for Prompt {
    const NAME: &str = "prompt";

    fn read(data: &Object) -> Self {
        Self(prose(data, "system_prompt"))
    }

    fn write(&self, data: &mut Object) {
        data.set("system_prompt", self.0.as_deref().unwrap_or_default());
    }
}

/// A card's greetings as they are written.
pub(crate) fn greetings(data: &Object) -> Vec<String> {
    let others = ["alternate_greetings", "group_only_greetings"].map(|field| data.texts(field));
    data.some_text("first_mes").into_iter().chain(others.concat()).collect()
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Greetings(pub Vec<String>);

impl Facet for Greetings {
    const NAME: &str = "greetings";

    fn read(data: &Object) -> Self {
        let plain = greetings(data).into_iter().map(|text| greeting::plain(&text));
        Self(plain.filter(|text| !text.is_empty()).collect())
    }

    fn write(&self, data: &mut Object) {
        data.set("first_mes", self.0.first().map_or("", String::as_str));
        data.set("alternate_greetings", self.0.get(1..).unwrap_or_default());
        data.set("group_only_greetings", json!([]));
    }
}
