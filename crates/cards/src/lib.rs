//! Character cards, lorebooks, chat logs and TomoriBot's exports, told apart by their content.
//! `docs/cards.md` says where each field goes.

mod assets;
mod book;
mod character;
mod charx;
mod chat_log;
mod dialects;
mod examples;
mod export;
mod facets;
mod greeting;
mod json;
mod png;
mod preset;
mod scripts;
mod short_names;
mod tomori;
mod yaml;

use std::collections::HashMap;

use tabane_domain::limits::MIB;
use tabane_domain::{ImageId, LoreEntry, Persona, Phrase, phrase, refuse};

use assets::Container;
use json::{Loose, Object};

pub use book::prevents_recursion;
pub use chat_log::{ChatLog, Said};
pub use export::export;
pub use json::JSON_BYTES;
pub use preset::{ReadPreset, read_preset};
pub use short_names::short_names;
pub use tomori::{TomoriConfig, TomoriData};

pub const FILE_BYTES: u64 = 100 * MIB;

#[derive(Clone, Debug, PartialEq)]
pub enum Import {
    Card(Box<Card>),
    Lorebook(Book),
    Tomori(TomoriData),
    ChatLog(ChatLog),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub format: &'static str,
    /// Without an id, and without a name if the card has none.
    pub persona: Persona,
    pub lore: Vec<LoreEntry>,
    /// The avatar and the sprites, as PNG.
    pub images: HashMap<ImageId, Vec<u8>>,
    /// The card's JSON, less its lore entries and pictures, for [`export`] to start from.
    pub original: Option<String>,
    /// What was left out or changed, and why.
    pub remarks: Vec<Phrase>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Book {
    pub entries: Vec<LoreEntry>,
    pub remarks: Vec<Phrase>,
}

pub fn read(bytes: &[u8]) -> Result<Import, Phrase> {
    if bytes.len() as u64 > FILE_BYTES {
        refuse!("card-too-large", megabytes = FILE_BYTES / MIB);
    }
    if bytes.starts_with(tabane_images::png::SIGNATURE) {
        let png = png::Png::parse(bytes)?;
        return interpret(json::parse(&png.card()?)?, Container::Png(png));
    }
    let is_picture = image::guess_format(bytes).is_ok_and(|format| format.reading_enabled());
    if (is_picture || bytes.starts_with(b"PK"))
        && let Some(mut archive) = charx::Archive::open(bytes)?
    {
        return interpret(json::parse(&archive.card()?)?, Container::Charx(archive));
    }
    if is_picture {
        refuse!("card-only-a-picture");
    }
    let text = json::text_of(bytes)?;
    if chat_log::is_one(&text) {
        return chat_log::read(&text).map(Import::ChatLog);
    }
    let is_yaml = !json::is_one(&text) && yaml::is_one(&text);
    interpret(if is_yaml { yaml::parse(&text)? } else { json::parse_text(text)? }, Container::None)
}

fn interpret(mut root: Object, mut container: Container) -> Result<Import, Phrase> {
    if preset::is_one(&root) {
        refuse!("import-is-a-preset");
    }
    if root.text("spec").to_lowercase().starts_with("lorebook") {
        root = root.take_object("data");
    }
    let mut card = if let Some(card) = tomori::persona(&root) {
        card
    } else if let Some(data) = tomori::data(&root) {
        return Ok(Import::Tomori(data));
    } else if let Some(mut book) = book::unwrap(&mut root) {
        return book::read(&mut book).map(Import::Lorebook);
    } else {
        character::read(root, &mut container)?
    };
    container.add_own_picture(&mut card);
    character::fit(&mut card.persona, &mut card.remarks);
    Ok(Import::Card(Box::new(card)))
}

/// A few names, for a remark that may concern thousands.
pub fn some_of(names: &[String]) -> Phrase {
    first_of(names, 5)
}

/// The names of fields or macros, of which no real file has more than are shown.
pub fn all_of(names: &[String]) -> Phrase {
    first_of(names, 60)
}

fn first_of(names: &[String], count: usize) -> Phrase {
    let shown = names.iter().take(count).map(|name| tabane_domain::text::excerpt(name, 40));
    let shown = shown.collect::<Vec<_>>();
    phrase!("card-some-of", names = shown.join(", "), more = names.len() - shown.len())
}

/// `text` in pieces of at most `max_chars`, parted after a line, a sentence or a word if possible.
fn pieces(mut text: &str, max_chars: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some((most, _)) = text.char_indices().nth(max_chars) {
        let after = |gap: &&str| Some(text[..most].rfind(gap)? + gap.len());
        let mut ends = ["\n", ". ", "。", " "].iter().filter_map(after);
        let end = ends.find(|&end| end > most / 2).unwrap_or(most);
        pieces.push(text[..end].trim_end());
        text = text[end..].trim_start();
    }
    pieces.push(text);
    pieces
}
