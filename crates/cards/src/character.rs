//! From a character card of any version to a persona.

use tabane_domain::{ContextNote, Numbered, Persona, Phrase, limits, phrase, refuse, text};

use crate::assets::Container;
use crate::facets::{Character, Facet, Greetings};
use crate::json::{Loose, Object};
use crate::{Card, assets, book, facets, json, some_of};

/// The fields of a V1 card, each with its name in Pygmalion's format.
pub(crate) const V1_FIELDS: [(&str, &str); 6] = [
    ("name", "char_name"),
    ("description", "char_persona"),
    ("personality", ""),
    ("scenario", "world_scenario"),
    ("first_mes", "char_greeting"),
    ("mes_example", "example_dialogue"),
];
/// The extensions that we act on, or that hold nothing for a bot to do.
const PLAIN_EXTENSIONS: [&str; 5] = ["tabane", "depth_prompt", "world", "talkativeness", "fav"];
const MAX_GREETINGS: usize = 200;

pub(crate) fn read(root: Object, container: &mut Container) -> Result<Card, Phrase> {
    let (format, mut envelope, mut data) = unwrap(root)?;
    let format = if matches!(container, Container::Charx(_)) { "CHARX" } else { format };
    let mut card = Card { format, persona: persona(&data), ..Card::default() };
    if data.object("character_book").is_some() {
        let book = book::read(data.object_mut("character_book"))?;
        (card.lore, card.remarks) = (book.entries, book.remarks);
    }
    assets::read(&mut data, container, &mut card)?;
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
        for (field, _) in V1_FIELDS {
            if let Some(repeated) = root.shift_remove(field)
                && data.field(field).is_none()
            {
                data.set(field, repeated);
            }
        }
        let is_v2 = matches!(spec.as_str(), "" | "chara_card_v2");
        return Ok((if is_v2 { "Character Card V2" } else { "Character Card V3" }, root, data));
    }
    let mut format = "Character Card V1";
    for (field, older) in V1_FIELDS {
        if let Some(value) = root.shift_remove(older) {
            format = "Pygmalion";
            if root.text(field).is_empty() {
                root.set(field, value);
            }
        }
    }
    if format != "Pygmalion" && !is_card(&root) {
        refuse!("card-unknown");
    }
    Ok((format, Object::new(), root))
}

/// Whether an object is a card. Many a JSON file has a name and a description, so those count only
/// where there is nothing else.
fn is_card(data: &Object) -> bool {
    let is_common = |field: &String| field == "name" || field == "description";
    V1_FIELDS[2..].iter().any(|(field, _)| data.contains_key(*field))
        || (!data.is_empty() && data.keys().all(is_common))
}

/// All of a persona but its pictures, before [`fit`].
pub(crate) fn persona(data: &Object) -> Persona {
    let Character { attributes, samples } = Character::load(data);
    Persona {
        name: data.text("name"),
        nickname: data.some_text("nickname"),
        triggers: json::ours(data).map(|ours| ours.words("triggers")).unwrap_or_default(),
        prompt: data.some_text("system_prompt"),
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
    let is_filled = |field: &&str| !data.text(field).is_empty();
    let shelved = ["creator_notes", "creator", "character_version", "tags"].into_iter();
    let unknown = extensions.into_iter().flat_map(Object::keys).map(String::as_str);
    let unknown = unknown.filter(|name| !PLAIN_EXTENSIONS.contains(name));
    let names: Vec<_> = shelved.filter(is_filled).chain(unknown).map(str::to_owned).collect();
    if !names.is_empty() {
        card.remarks.push(phrase!("card-only-kept", names = some_of(&names)));
    }
}

/// Brings a persona within the limits that commands keep, and says what that left out.
pub(crate) fn fit(persona: &mut Persona, remarks: &mut Vec<Phrase>) {
    let is_within = |text: &str, limit| text.chars().nth(limit).is_none();
    persona.name = text::excerpt(&persona.name, limits::NAME_CHARS);
    persona.nickname = persona.nickname.take().map(|name| text::excerpt(&name, limits::NAME_CHARS));
    let pieces = persona.attributes.iter().flat_map(|each| pieces(&each.value));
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

/// `text` in pieces that each fit an attribute, parted at line ends where there are some.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some((most, _)) = text.char_indices().nth(limits::PROMPT_CHARS) {
        let end = text[..most].rfind('\n').filter(|&end| end > most / 2).unwrap_or(most);
        pieces.push(text[..end].trim_end());
        text = text[end..].trim_start();
    }
    pieces.push(text);
    pieces
}
