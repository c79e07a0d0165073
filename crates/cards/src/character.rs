//! From a character card of any version to a persona.

use std::collections::HashSet;

use tabane_domain::{ContextNote, Numbered, Persona, Phrase, limits, phrase, refuse, text};

use crate::assets::Container;
use crate::facets::{Character, Facet, Greetings, Prompt};
use crate::json::{Loose, Object};
use crate::{Card, all_of, assets, book, dialects, facets, json, pieces, scripts, some_of};

pub(crate) const V1_FIELDS: [&str; 6] =
    ["name", "description", "personality", "scenario", "first_mes", "mes_example"];
const LATER_TEXTS: [&str; 4] =
    ["system_prompt", "post_history_instructions", "alternate_greetings", "group_only_greetings"];
/// The other fields that we act on, or that only an editor needs.
#[rustfmt::skip]
const PLAIN_FIELDS: &[&str] = &[
    "nickname", "character_book", "extensions", "assets", "avatar", "chat", "fav",
    "talkativeness", "create_date", "creation_date", "modification_date", "metadata", "kind", "spec",
    "spec_version", "scenarioVersion",
];
/// The extensions that we act on, or that hold nothing for a bot to do.
const PLAIN_EXTENSIONS: [&str; 5] = ["tabane", "depth_prompt", "world", "talkativeness", "fav"];
const MAX_GREETINGS: usize = 200;

pub(crate) fn read(root: Object, container: &mut Container) -> Result<Card, Phrase> {
    let (format, mut envelope, mut data) = unwrap(root)?;
    let format = if matches!(container, Container::Charx(_)) { "CHARX" } else { format };
    let mut card = Card { format, persona: persona(&data), ..Card::default() };
    if let Some(lexicon) = data.shift_remove("lexicon") {
        data.object_mut("character_book").entry("lexicon").or_insert(lexicon);
    }
    if data.object("character_book").is_some() {
        let book = book::read(data.object_mut("character_book"))?;
        (card.lore, card.remarks) = (book.entries, book.remarks);
    }
    assets::read(&mut data, container, &mut card)?;
    if matches!(container, Container::Charx(archive) if archive.has_module()) {
        card.remarks.push(phrase!("card-assets-unused", names = "module.risum"));
    }
    remark_on(&data, &mut card);
    envelope.set("data", data);
    card.original = serde_json::to_string(&envelope).ok();
    Ok(card)
}

/// The format's name, what surrounds the card's data, and that data under V2's field names.
fn unwrap(mut root: Object) -> Result<(&'static str, Object, Object), Phrase> {
    let spec = text::key(&root.text("spec"));
    let is_wrapped =
        root.object("data").is_some_and(|data| spec.starts_with("chara_card") || is_card(data));
    if is_wrapped {
        let mut data = root.take_object("data");
        for field in V1_FIELDS {
            if let Some(repeated) = root.shift_remove(field)
                && data.field(field).is_none()
            {
                data.set(field, repeated);
            }
        }
        let is_v2 = matches!(spec.as_str(), "" | "chara_card_v2");
        return Ok((if is_v2 { "Character Card V2" } else { "Character Card V3" }, root, data));
    }
    let format = match dialects::translate(&mut root) {
        Some(format) => format,
        None if is_card(&root) => "Character Card V1",
        None => refuse!("card-unknown"),
    };
    Ok((format, Object::new(), root))
}

/// Whether an object is a card. Many a JSON file has a name and a description, so those count only
/// where there is nothing else.
fn is_card(data: &Object) -> bool {
    let is_common = |field: &String| field == "name" || field == "description";
    V1_FIELDS[2..].iter().any(|field| data.contains_key(*field))
        || (!data.is_empty() && data.keys().all(is_common))
}

/// All of a persona but its pictures, before [`fit`].
pub(crate) fn persona(data: &Object) -> Persona {
    let Character { attributes, samples } = Character::load(data);
    Persona {
        name: data.text("name"),
        nickname: data.some_text("nickname"),
        triggers: json::ours(data).map(|ours| ours.words("triggers")).unwrap_or_default(),
        user_term: json::ours(data).and_then(|ours| ours.some_text("user_term")),
        prompt: Prompt::load(data).0,
        attributes: numbered(attributes),
        samples: numbered(samples),
        note: Option::<ContextNote>::load(data),
        greetings: Greetings::load(data).0,
        ..Persona::default()
    }
}

pub(crate) fn numbered<T>(values: impl IntoIterator<Item = T>) -> Vec<Numbered<T>> {
    (1..).zip(values).map(|(id, value)| Numbered { id, value }).collect()
}

fn remark_on(data: &Object, card: &mut Card) {
    if facets::notes(data).iter().all(Option::is_some) {
        card.remarks.push(phrase!("card-notes-joined"));
    }
    let extensions = data.object("extensions");
    if let Some(name) = extensions.and_then(|all| all.some_text("world"))
        && card.lore.is_empty()
    {
        card.remarks.push(phrase!("card-outside-book", name = some_of(&[name])));
    }
    let unknown = extensions.into_iter().flat_map(|all| all.others(&PLAIN_EXTENSIONS));
    let known = [&V1_FIELDS[..], &LATER_TEXTS, PLAIN_FIELDS].concat();
    let names: Vec<_> = data.others(&known).chain(unknown).collect();
    if !names.is_empty() {
        card.remarks.push(phrase!("card-only-kept", names = all_of(&names)));
    }
    let texts = V1_FIELDS.iter().chain(&LATER_TEXTS).map(|&field| (field, data.text(field)));
    let note = extensions.and_then(|all| all.object("depth_prompt"));
    let texts = texts.chain(note.map(|note| ("depth_prompt", note.text("prompt"))));
    let scripted: Vec<_> =
        texts.filter(|(_, text)| scripts::are_in(text)).map(|it| it.0.to_owned()).collect();
    if !scripted.is_empty() {
        card.remarks.push(phrase!("card-scripts", names = all_of(&scripted)));
    }
    let as_written = facets::greetings(data);
    let shown: HashSet<_> = card.persona.greetings.iter().collect();
    let count = as_written.iter().filter(|text| !shown.contains(text)).count();
    if count > 0 {
        card.remarks.push(phrase!("card-greeting-markup", count = count));
    }
}

/// Brings a persona within the limits that commands keep, and says what that left out.
pub(crate) fn fit(persona: &mut Persona, remarks: &mut Vec<Phrase>) {
    let is_within = |text: &str, limit| text.chars().nth(limit).is_none();
    persona.name = text::excerpt(&persona.name, limits::NAME_CHARS);
    persona.nickname = persona.nickname.take().map(|name| text::excerpt(&name, limits::NAME_CHARS));
    let pieces =
        persona.attributes.iter().flat_map(|each| pieces(&each.value, limits::PROMPT_CHARS));
    persona.attributes = numbered(pieces.map(str::to_owned));

    if persona.prompt.take_if(|prompt| !is_within(prompt, limits::PROMPT_CHARS)).is_some() {
        remarks.push(phrase!("card-prompt-too-long", limit = limits::PROMPT_CHARS));
    }
    if persona.note.take_if(|note| !is_within(&note.text, limits::NOTE_CHARS)).is_some() {
        remarks.push(phrase!("card-note-too-long", limit = limits::NOTE_CHARS));
    }
    let cuts = [
        cut(&mut persona.attributes, limits::ATTRIBUTES, limits::PROMPT_CHARS, |each| {
            each.value.chars().count()
        }),
        cut(&mut persona.samples, limits::SAMPLES, limits::SAMPLE_CHARS, |each| {
            each.value.user_says.chars().count().max(each.value.bot_says.chars().count())
        }),
        cut(&mut persona.greetings, MAX_GREETINGS, limits::SAMPLE_CHARS, |it| it.chars().count()),
        cut(&mut persona.triggers, limits::TRIGGERS, limits::NAME_CHARS, |it| it.chars().count()),
    ];
    let parts = [
        phrase!("card-part-attributes"),
        phrase!("card-part-samples"),
        phrase!("card-part-greetings"),
        phrase!("card-part-triggers"),
    ];
    remarks.extend(
        cuts.into_iter().zip(parts).filter_map(|(cut, part)| Some(cut?.with("part", part))),
    );
}

fn cut<T>(
    list: &mut Vec<T>,
    limit: usize,
    chars: usize,
    length: fn(&T) -> usize,
) -> Option<Phrase> {
    let before = list.len();
    list.retain(|item| length(item) <= chars);
    list.truncate(limit);
    let count = before - list.len();
    (count > 0).then(|| phrase!("card-over-limit", count = count, limit = limit, chars = chars))
}
