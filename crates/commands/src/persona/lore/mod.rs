//! `/persona lore`.

mod place;

use std::collections::BTreeSet;

use tabane_domain::{KeyLogic, LoreEntry, LoreId, LoreSize, PromptRole, Upload, split_keys, text};
use tabane_prompt::lore::Patterns;

use crate::Result;
use crate::prelude::*;
use place::Place;

const KEYS_CHARS: usize = 4_000;
/// The most entries listed in an answer. A longer list comes as a file.
const LISTED: usize = 15;
/// Discord cannot send an empty option, so this stands for no keys.
const NO_KEYS: &str = "-";

pub(crate) fn commands() -> Vec<Command> {
    vec![AddLore::command(), EditLore::command(), RemoveLore::command(), ListLore::command()]
}

/// Declares a command with the options that set up an entry, after its id if it has one.
macro_rules! entry_command {
    ($path:literal, $name:ident $(, $id:ident)?) => {
        command! {
            $path, Manager, Home, $name {
                $($id: String = suggested(Topic::Lore),)?
                keys: Option<String> = text(KEYS_CHARS),
                text: Option<String> = text(limits::PROMPT_CHARS),
                file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
                persona: Option<String> = persona(),
                constant: Option<bool> = flag(),
                secondary_keys: Option<String> = text(KEYS_CHARS),
                logic: Option<KeyLogic> = choice::<KeyLogic>(),
                scan_depth: Option<usize> = integer(0, limits::WINDOW_MESSAGES as i64),
                whole_words: Option<bool> = flag(),
                case_sensitive: Option<bool> = flag(),
                probability: Option<u32> = integer(0, 100),
                recursive: Option<bool> = flag(),
                order: Option<u32> = integer(0, 1_000_000),
                enabled: Option<bool> = flag(),
                place: Option<Place> = choice::<Place>(),
                depth: Option<usize> = integer(0, limits::WINDOW_MESSAGES as i64),
                role: Option<PromptRole> = choice::<PromptRole>(),
                sticky: Option<usize> = integer(0, LoreEntry::MAX_TIMER as i64),
                cooldown: Option<usize> = integer(0, LoreEntry::MAX_TIMER as i64),
                delay: Option<usize> = integer(0, LoreEntry::MAX_TIMER as i64),
            }
        }

        impl $name {
            /// Sets all that was given but the text.
            fn apply(&self, cx: &Cx, entry: &mut LoreEntry) -> Result<()> {
                entry.persona = cx.persona_scope(self.persona.as_deref())?.or(entry.persona);
                set(&mut entry.keys, keys(&self.keys)?);
                set(&mut entry.secondary_keys, keys(&self.secondary_keys)?);
                set(&mut entry.is_constant, self.constant);
                set(&mut entry.logic, self.logic);
                set(&mut entry.scan_depth, self.scan_depth);
                set(&mut entry.matches_whole_words, self.whole_words);
                set(&mut entry.is_case_sensitive, self.case_sensitive);
                set(&mut entry.probability, self.probability.map(|percent| percent as u8));
                set(&mut entry.wakes_others, self.recursive);
                set(&mut entry.order, self.order.map(i64::from));
                set(&mut entry.is_enabled, self.enabled);
                set(&mut entry.sticky, self.sticky);
                set(&mut entry.cooldown, self.cooldown);
                set(&mut entry.delay, self.delay);
                place::set(entry, self.place, self.depth, self.role)?;
                if entry.keys.is_empty() && !entry.is_constant && entry.is_enabled {
                    refuse!("lore-needs-keys");
                }
                Ok(())
            }
        }
    };
}

entry_command!("persona lore add", AddLore);
entry_command!("persona lore edit", EditLore, id);

command! {
    "persona lore remove", Manager, Home, RemoveLore {
        id: Option<String> = suggested(Topic::Lore),
        book: Option<String> = text(limits::NAME_CHARS),
        persona: Option<String> = persona(),
    }
    "persona lore list", Manager, Local, ListLore {
        persona: Option<String> = persona(),
        search: Option<String> = text(200),
    }
}

fn set<T>(setting: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *setting = given;
    }
}

fn keys(typed: &Option<String>) -> Result<Option<Vec<String>>> {
    let Some(typed) = typed else { return Ok(None) };
    let keys = if text::key(typed) == NO_KEYS { Vec::new() } else { split_keys(typed) };
    let mut patterns = Patterns::default();
    keys.iter().try_for_each(|key| patterns.check(key))?;
    Ok(Some(keys))
}

/// Refuses a server's entries if together they are more than it holds.
pub(crate) fn check_size<'a>(entries: impl IntoIterator<Item = &'a LoreEntry>) -> Result<()> {
    let mut size = LoreSize::default();
    Ok(entries.into_iter().try_for_each(|entry| size.add(entry))?)
}

fn position(entries: &[LoreEntry], id: LoreId) -> Result<usize> {
    Ok(entries.iter().position(|entry| entry.id == id).ok_or(phrase!("lore-unknown", id = id))?)
}

fn saved(cx: &Cx, entry: &LoreEntry) -> Outcome {
    cx.done(phrase!("lore-saved", entry = line(cx, entry)))
}

impl Run for AddLore {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let mut entry = LoreEntry::default();
        self.apply(cx, &mut entry)?;
        entry.text = cx.template(self.text, self.file, "").await?;
        let mut tx = cx.write().await?;
        check_size(tx.lore(cx.server(), &cx.here.records.setup).await?.iter().chain([&entry]))?;
        tx.add_lore(cx.server(), std::slice::from_mut(&mut entry)).await?;
        tx.commit().await?;
        saved(cx, &entry)
    }
}

impl Run for EditLore {
    async fn run(mut self, cx: &Cx<'_>) -> Outcome {
        let (id, known) = (LoreId(cx.id(&self.id)?), cx.here.records.setup.lore.entries());
        let current = &known[position(known, id)?];
        let has_only_id = cx.values.len() == 1;
        let text = if has_only_id || self.text.is_some() || self.file.is_some() {
            Some(cx.template(self.text.take(), self.file.take(), &current.text).await?)
        } else {
            None
        };
        let mut tx = cx.write().await?;
        let entries = tx.lore(cx.server(), &cx.here.records.setup).await?;
        let former = &entries[position(&entries, id)?];
        let mut entry = former.clone();
        self.apply(cx, &mut entry)?;
        set(&mut entry.text, text);
        // Lore that is already over a limit can still be shortened. The store checks the text.
        if !entry.all_keys().eq(former.all_keys()) {
            check_size(entries.iter().filter(|it| it.id != id).chain([&entry]))?;
        }
        tx.replace_lore(cx.server(), &entry).await?;
        tx.commit().await?;
        saved(cx, &entry)
    }
}

impl Run for RemoveLore {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let entries = cx.here.records.setup.lore.entries();
        let persona = cx.persona_scope(self.persona.as_deref())?;
        let (ids, done) = match (self.id, self.book.filter(|book| !book.is_empty())) {
            (Some(id), None) => {
                let entry = &entries[position(entries, LoreId(cx.id(&id)?))?];
                (vec![entry.id], phrase!("lore-removed", entry = line(cx, entry)))
            }
            (None, Some(book)) => {
                let of_book = entries.iter().filter(|it| text::key(&it.book) == text::key(&book));
                // Cards often share a book's name, and one slip should not strip them all.
                let mut owners: BTreeSet<_> = of_book.clone().map(|entry| entry.persona).collect();
                owners.retain(|&owner| persona.is_none() || owner == persona);
                let owner = match owners.first() {
                    None => refuse!("lore-book-unknown", book = book),
                    Some(Some(_)) if owners.len() > 1 => {
                        refuse!("lore-book-ambiguous", book = book)
                    }
                    Some(&owner) => owner,
                };
                let ids: Vec<_> =
                    of_book.filter(|it| it.persona == owner).map(|it| it.id).collect();
                let done = phrase!(
                    "lore-book-removed",
                    count = ids.len(),
                    book = &book,
                    scope = cx.scope_name(owner)
                );
                (ids, done)
            }
            _ => refuse!("lore-id-or-book"),
        };
        let mut tx = cx.write().await?;
        tx.remove_lore(cx.server(), &ids).await?;
        tx.commit().await?;
        cx.done(done)
    }
}

impl Run for ListLore {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona_scope(self.persona.as_deref())?;
        let search = text::key(&self.search.unwrap_or_default());
        let is_shown = |entry: &&LoreEntry| {
            let mut texts = entry.all_keys().chain([&entry.name, &entry.book, &entry.text]);
            persona.is_none_or(|id| entry.is_for(id))
                && (search.is_empty() || texts.any(|it| text::fold(it).contains(&search)))
        };
        let shown = cx.here.records.setup.lore.entries().iter().filter(is_shown);
        let lines: Vec<_> = shown.map(|entry| line(cx, entry)).collect();
        let heading = phrase!("lore-list", count = lines.len());
        let mut reply =
            cx.list(heading, lines.iter().take(LISTED).cloned(), phrase!("lore-none"))?;
        if let (Reply::Answer(answer), true) = (&mut reply, lines.len() > LISTED) {
            answer.text += &format!("\n{}", cx.say(phrase!("lore-list-attached")));
            answer.file =
                Some(File { name: "lore.txt".to_owned(), bytes: lines.join("\n").into() });
        }
        Ok(reply)
    }
}

fn line(cx: &Cx, entry: &LoreEntry) -> String {
    let mut notes = vec![cx.scope_name(entry.persona)];
    notes.extend((!entry.book.is_empty()).then(|| cx.say(phrase!("lore-of", book = &entry.book))));
    notes.extend(entry.place.map(place::as_options));
    let timers = [("sticky", entry.sticky), ("cooldown", entry.cooldown), ("delay", entry.delay)];
    notes.extend(
        timers.iter().filter(|it| it.1 > 0).map(|(name, count)| format!("`{name}:{count}`")),
    );
    notes.extend((!entry.is_enabled).then(|| cx.say(phrase!("lore-off"))));
    let keys = match entry.is_constant {
        true => cx.say(phrase!("lore-always")),
        false => format!("`{}`", text::excerpt(&entry.keys.join(", ").replace('`', "'"), 60)),
    };
    format!("[{}] {keys} → {} ({})", entry.id, text::excerpt(&entry.text, 60), notes.join(", "))
}
