//! `/persona import` and `/persona export`.

use std::collections::{HashMap, HashSet};

use tabane_cards::{Book, Card, Import, short_names, some_of};
use tabane_domain::{LoreEntry, Persona, Upload, is_barred_name, text};
use tabane_search::shared_terms;

use super::lore::check_size;
use super::lore_import::review;
use super::{add, lore_import, offer_as_main};
use crate::framework::import::{belongs_elsewhere, off_thread, read, report, review_templates};
use crate::prelude::*;

command! {
    "persona import", Manager, Home, ImportPersona {
        file: Upload = file(tabane_cards::FILE_BYTES),
        name: Option<String> = text(limits::NAME_CHARS),
        persona: Option<String> = persona(),
        recursive: Option<bool> = flag(),
    }
    "persona export", Manager, Reading, ExportPersona {
        #[Selected] name: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![ImportPersona::command(), ExportPersona::command()]
}

impl Run for ImportPersona {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let owner = cx.persona_scope(self.persona.as_deref())?;
        let stem = self.file.name.rsplit_once('.').map_or(&*self.file.name, |(stem, _)| stem);
        let stem = text::excerpt(stem, limits::NAME_CHARS);
        let name_of = |own: &str| {
            let names = [self.name.as_deref().unwrap_or_default(), own, &stem];
            let name = names.into_iter().find(|name| !text::key(name).is_empty());
            text::one_line(name.unwrap_or_default())
        };
        let set_recursion = |entries: &mut [LoreEntry]| {
            let Some(is_recursive) = self.recursive else { return };
            for entry in entries {
                entry.wakes_others = is_recursive && !tabane_cards::prevents_recursion(entry);
            }
        };
        match read(cx, self.file).await? {
            Import::Card(_) if owner.is_some() => refuse!("import-card-is-new"),
            Import::Card(mut card) => {
                set_recursion(&mut card.lore);
                let name = name_of(&card.persona.name);
                import_card(cx, *card, name).await
            }
            Import::Lorebook(mut book) => {
                set_recursion(&mut book.entries);
                let name = name_of(book.entries.first().map_or("", |entry| &entry.book));
                lore_import::import(cx, book, name, owner).await
            }
            other => Err(belongs_elsewhere(&other).into()),
        }
    }
}

async fn import_card(cx: &Cx<'_>, card: Card, name: String) -> Outcome {
    let Card { format, mut persona, lore, images, original, remarks } = card;
    let Book { entries: mut lore, mut remarks } = review(Book { entries: lore, remarks }).await?;
    remarks.extend(review_templates(templates(&persona)));
    rename(&mut persona, name);
    if is_barred_name(&persona.name) {
        remarks.push(phrase!("import-barred-name", name = &persona.name));
    }

    let mut tx = cx.write().await?;
    let held = tx.lore(cx.server(), &cx.here.records.setup).await?;
    let others = tx.personas(cx.server()).await?;
    if others.iter().any(|other| text::key(&other.name) == text::key(&persona.name)) {
        refuse!("import-name-taken", name = &persona.name);
    }
    remarks.extend(yield_triggers(&mut persona, &others));
    let persona = add(&mut tx, cx.server(), persona).await?;
    for image in images.into_values() {
        tx.add_image(cx.server(), image).await?;
    }
    if let Some(original) = &original {
        tx.save_card(persona.id, original).await?;
    }
    if !lore.is_empty() {
        check_size(held.iter().chain(&lore))?;
        lore.iter_mut().for_each(|entry| entry.persona = Some(persona.id));
        tx.add_lore(cx.server(), &mut lore).await?;
    }
    tx.commit().await?;

    let mut lines = vec![phrase!("import-card", name = &persona.name, format = format)];
    lines.extend(contents(&persona, lore.len()).map(|part| phrase!("import-item", item = part)));
    // Advice among them names the persona, which a card's reader could not know.
    let remarks = remarks.into_iter().map(|it| it.with("persona", &persona.name)).collect();
    let buttons = offer_as_main(cx, &persona).into_iter().collect();
    Ok(Reply::Answer(Answer { buttons, ..report(cx, lines, remarks) }))
}

fn templates(persona: &Persona) -> Vec<&String> {
    let samples = persona.samples.iter().flat_map(|it| [&it.value.user_says, &it.value.bot_says]);
    let attributes = persona.attributes.iter().map(|it| &it.value);
    let note = persona.note.iter().map(|note| &note.text);
    persona
        .prompt
        .iter()
        .chain(attributes)
        .chain(samples)
        .chain(note)
        .chain(&persona.greetings)
        .collect()
}

/// Renames a persona. It answers to its name, nickname and short names, unless its file says otherwise.
fn rename(persona: &mut Persona, name: String) {
    let former = text::key(&std::mem::replace(&mut persona.name, name));
    if persona.triggers.is_empty() {
        persona.triggers.extend([&persona.name].into_iter().chain(&persona.nickname).cloned());
        let about: Vec<_> = templates(persona).into_iter().map(String::as_str).collect();
        let short = short_names(&persona.name, &about.join("\n"));
        // "Will" would be called by half of all that is said.
        let is_distinct = |word: &String| !word.is_ascii() || shared_terms(word, word) > 0;
        persona.triggers.extend(short.into_iter().filter(is_distinct));
    }
    for word in persona.triggers.iter_mut().filter(|word| text::key(word) == former) {
        word.clone_from(&persona.name);
    }
    let mut seen = HashSet::new();
    persona.triggers.retain(|word| !text::key(word).is_empty() && seen.insert(text::key(word)));
}

/// Drops the trigger words that call another persona, which a card cannot take over.
fn yield_triggers(persona: &mut Persona, others: &[Persona]) -> Option<Phrase> {
    let words = others.iter().flat_map(|other| other.triggers.iter().chain([&other.name]));
    let taken: HashSet<_> = words.map(|word| text::key(word)).collect();
    let is_taken = |word: &mut String| taken.contains(&text::key(word));
    let given_up: Vec<_> = persona.triggers.extract_if(.., is_taken).collect();
    if persona.triggers.is_empty() && !taken.contains(&text::key(&persona.name)) {
        persona.triggers.push(persona.name.clone());
    }
    (!given_up.is_empty()).then(|| phrase!("import-triggers-taken", names = some_of(&given_up)))
}

fn contents(persona: &Persona, lore: usize) -> impl Iterator<Item = Phrase> {
    let triggers = phrase!("import-has-triggers", names = some_of(&persona.triggers));
    [
        (persona.triggers.len(), triggers),
        (persona.avatar.iter().len(), phrase!("import-has-avatar")),
        (persona.prompt.iter().len(), phrase!("import-has-prompt")),
        (persona.attributes.len(), phrase!("import-has-attributes")),
        (persona.samples.len(), phrase!("import-has-samples")),
        (persona.note.iter().len(), phrase!("import-has-note")),
        (persona.sprites.len(), phrase!("import-has-sprites")),
        (lore, phrase!("import-has-lore")),
        (persona.greetings.len(), phrase!("import-has-greetings", name = &persona.name)),
    ]
    .into_iter()
    .filter(|&(count, _)| count > 0)
    .map(|(count, part)| part.with("count", count))
}

impl Run for ExportPersona {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.name.as_deref())?;
        let all_lore = cx.here.records.setup.lore.entries().iter();
        let shared = all_lore.clone().filter(|entry| entry.persona.is_none()).count();
        let lore: Vec<_> = all_lore.filter(|it| it.persona == Some(persona.id)).cloned().collect();
        let mut images = HashMap::new();
        for id in persona.images() {
            images
                .extend(cx.store().image(cx.server(), id).await?.map(|it| (id.clone(), it.into())));
        }
        let original = cx.store().card(persona.id).await?;

        let mut lines = vec![phrase!("card-exported", name = &persona.name)];
        lines.extend((shared > 0).then(|| phrase!("card-shared-lore", count = shared)));
        let words = persona.name.split(|c: char| !c.is_ascii_alphanumeric());
        let name =
            words.chain(["card"]).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let png =
            off_thread(move || tabane_cards::export(&persona, &lore, &images, original.as_deref()));
        let file = File { name: format!("{name}.png"), bytes: png.await?.into() };
        Ok(Reply::Answer(Answer { file: Some(file), ..cx.answer_lines(lines) }))
    }
}
