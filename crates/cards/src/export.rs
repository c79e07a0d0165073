//! From a persona to a PNG that holds it as both a V2 and a V3 card.

use std::collections::HashMap;

use serde_json::{Value, json};
use tabane_domain::{ImageId, LoreEntry, Persona, Phrase};

use crate::assets::PLACEHOLDER;
use crate::character::V1_FIELDS;
use crate::facets::{Character, Facet, Greetings, Prompt};
use crate::json::{Loose, Object};
use crate::png::{ASSET_KEYWORD, Png};
use crate::{book, character, json};

const V2_TEXTS: [&str; 5] =
    ["creator_notes", "system_prompt", "post_history_instructions", "creator", "character_version"];
const V3_ONLY: [&str; 7] = [
    "assets",
    "nickname",
    "creator_notes_multilingual",
    "source",
    "group_only_greetings",
    "creation_date",
    "modification_date",
];

/// `original` is [`crate::Card::original`], if the persona came from a card.
pub fn export(
    persona: &Persona,
    lore: &[LoreEntry],
    images: &HashMap<ImageId, Vec<u8>>,
    original: Option<&str>,
) -> Result<Vec<u8>, Phrase> {
    let mut envelope: Object =
        original.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
    let mut data = envelope.take_object("data");
    write_persona(persona, &mut data);
    let sprites = write_assets(persona, images, &mut data);
    conform(&mut data);

    let mut older = data.clone();
    older.retain(|field, _| !V3_ONLY.contains(&field.as_str()));
    let v2 = wrap(&envelope, older, lore, 2);
    let v3 = wrap(&envelope, data, lore, 3);
    let mut texts = vec![("chara".to_owned(), v2.as_bytes()), ("ccv3".to_owned(), v3.as_bytes())];
    texts.extend(sprites);
    let picture = persona.avatar.as_ref().and_then(|id| images.get(id)).unwrap_or(&PLACEHOLDER);
    Ok(Png::parse(picture)?.with_texts(&texts))
}

fn write_persona(persona: &Persona, data: &mut Object) {
    data.set("name", persona.name.as_str());
    data.shift_remove("nickname");
    data.extend(persona.nickname.iter().map(|name| ("nickname".to_owned(), json!(name))));

    let mut imported = character::persona(data);
    character::fit(&mut imported, &mut Vec::new());
    let character = |persona: &Persona| Character {
        attributes: persona.attributes.iter().map(|each| each.value.clone()).collect(),
        samples: persona.samples.iter().map(|each| each.value.clone()).collect(),
    };
    character(persona).store(&character(&imported), data);
    persona.note.store(&imported.note, data);
    Greetings(persona.greetings.clone()).store(&Greetings(imported.greetings), data);
    Prompt(persona.prompt.clone()).store(&Prompt(imported.prompt), data);
    json::ours_mut(data).set("triggers", persona.triggers.as_slice());
    if let Some(term) = &persona.user_term {
        json::ours_mut(data).set("user_term", term.as_str());
    }
}

/// Lists the pictures in `data`, and gives the chunks that hold the sprites.
fn write_assets<'a>(
    persona: &Persona,
    images: &'a HashMap<ImageId, Vec<u8>>,
    data: &mut Object,
) -> Vec<(String, &'a [u8])> {
    let asset = |kind: &str, name: &str, uri: &str| json!({ "type": kind, "uri": uri, "name": name, "ext": "png" });
    let mut assets = vec![asset("icon", "main", "ccdefault:")];
    let (mut chunks, mut usages) = (Vec::new(), Object::new());
    for (index, sprite) in persona.sprites.iter().enumerate() {
        let Some(image) = images.get(&sprite.image) else { continue };
        assets.push(asset("emotion", &sprite.name, &format!("__asset:{index}")));
        chunks.push((format!("{ASSET_KEYWORD}{index}"), image.as_slice()));
        usages.extend(sprite.usage.iter().map(|usage| (sprite.name.clone(), json!(usage))));
    }
    for mut other in data.items("assets").iter().cloned() {
        // V3 allows one main icon.
        if other["type"] == "icon" && other["name"] == "main" {
            other["name"] = json!("original");
        }
        assets.push(other);
    }
    data.set("assets", assets);
    json::ours_mut(data).set("sprite_usage", usages);
    chunks
}

/// Gives each field that the specifications require its required type.
fn conform(data: &mut Object) {
    for field in V1_FIELDS.into_iter().chain(V2_TEXTS) {
        if !data.get(field).is_some_and(Value::is_string) {
            data.set(field, data.text(field));
        }
    }
    for field in ["alternate_greetings", "group_only_greetings"] {
        data.set(field, data.texts(field));
    }
    data.set("tags", data.words("tags"));
    data.retain(|field, value| !(value.is_null() && V3_ONLY.contains(&field.as_str())));
}

fn wrap(envelope: &Object, mut data: Object, lore: &[LoreEntry], version: u8) -> String {
    if lore.is_empty() && data.object("character_book").is_none() {
        data.shift_remove("character_book");
    } else {
        book::write(lore, data.object_mut("character_book"), version);
    }
    let mut card = envelope.clone();
    card.set("spec", format!("chara_card_v{version}"));
    card.set("spec_version", format!("{version}.0"));
    card.set("data", data);
    Value::from(card).to_string()
}
