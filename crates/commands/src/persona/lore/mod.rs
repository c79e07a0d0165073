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
    ($path:literal, $name:ident, $persona:ident $(, $id:ident)?) => {
        command! {
            $path, Manager, Home, $name {
                $(#[Target] $id: String = suggested(Topic::Lore),)?
                keys: Option<String> = text(KEYS_CHARS),
                #[Asked] text: Option<String> = text(limits::PROMPT_CHARS),
                file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
                #[$persona] persona: Option<String> = persona(),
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
                if self.persona.is_some() {
                    entry.persona = cx.persona_scope(self.persona.as_deref())?;
                }
                // An imported key may hold a comma, and must survive a form that left it alone.
                if self.keys != Some(entry.keys.join(", ")) {
                    set(&mut entry.keys, keys(&self.keys)?);
                }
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

entry_command!("persona lore add", AddLore, Plain);
entry_command!("persona lore edit", EditLore, Plain, id);

command! {
    "persona lore remove", Manager, Home, RemoveLore {
        #[Target] id: Option<String> = suggested(Topic::Lore),
        #[Target] book: Option<String> = text(limits::NAME_CHARS),
        #[Target] persona: Option<String> = persona(),
    }
    "persona lore list", Manager, Reading, ListLore {
        #[Selected] persona: Option<String> = persona(),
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

fn find<'a>(cx: &'a Cx, typed: &str) -> Result<&'a LoreEntry> {
    let entries = cx.here.records.setup.lore.entries();
    Ok(&entries[position(entries, LoreId(cx.id(typed)?))?])
}

fn saved(cx: &Cx, entry: &LoreEntry) -> Outcome {
    cx.done(phrase!("lore-saved", entry = line(cx, entry)))
}

impl Run for AddLore {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if self.keys.is_none()
            && self.constant != Some(true)
            && self.text.is_none()
            && self.file.is_none()
        {
            cx.named_persona(self.persona.as_deref())?;
            return Err(Halt::Ask(&["keys", "text"]));
        }
        let mut entry = LoreEntry::default();
        self.apply(cx, &mut entry)?;
        entry.text = cx.template(self.text, self.file).await?;
        let mut tx = cx.write().await?;
        check_size(tx.lore(cx.server(), &cx.here.records.setup).await?.iter().chain([&entry]))?;
        tx.add_lore(cx.server(), std::slice::from_mut(&mut entry)).await?;
        tx.commit().await?;
        saved(cx, &entry)
    }
}

impl Run for EditLore {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let entry = find(cx, &cx.needed("id")?)?;
        let subject = Subject::of("text", &entry.text)
            .with("keys", entry.keys.join(", "))
            .with_any("persona", cx.name_of(entry.persona))
            .with("constant", entry.is_constant)
            .with("secondary_keys", entry.secondary_keys.join(", "))
            .with("logic", entry.logic.name())
            .with("scan_depth", entry.scan_depth)
            .with("whole_words", entry.matches_whole_words)
            .with("case_sensitive", entry.is_case_sensitive)
            .with("probability", entry.probability)
            .with("recursive", entry.wakes_others)
            .with("order", entry.order)
            .with("enabled", entry.is_enabled)
            .with("sticky", entry.sticky)
            .with("cooldown", entry.cooldown)
            .with("delay", entry.delay);
        Ok(place::add_to(subject, entry.place))
    }

    async fn run(mut self, cx: &Cx<'_>) -> Outcome {
        let current = find(cx, &self.id)?;
        let (id, has_only_id) = (current.id, cx.values.len() == 1);
        if has_only_id {
            let keys_fit = current.keys.join(", ").encode_utf16().count() <= KEYS_CHARS;
            // A terminal's script gives one line for this form.
            let asks_keys = keys_fit && cx.server() != tabane_domain::ServerId::TERMINAL;
            return Err(Halt::Ask(if asks_keys { &["text", "keys"] } else { &["text"] }));
        }
        let text = if self.text.is_some() || self.file.is_some() {
            Some(cx.template(self.text.take(), self.file.take()).await?)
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

impl RemoveLore {
    /// The entries that are meant, and what to say once they are gone.
    fn entries<'a>(self, cx: &'a Cx) -> Result<(Vec<&'a LoreEntry>, Phrase)> {
        let Self { id, book, persona } = self;
        let entries = cx.here.records.setup.lore.entries();
        let persona = cx.persona_scope(persona.as_deref())?;
        Ok(match (id, book.filter(|book| !book.is_empty())) {
            (Some(id), None) => {
                let entry = find(cx, &id)?;
                (vec![entry], phrase!("lore-removed", entry = line(cx, entry)))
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
                let found: Vec<_> = of_book.filter(|it| it.persona == owner).collect();
                let done = phrase!(
                    "lore-book-removed",
                    count = found.len(),
                    book = &book,
                    scope = cx.scope_name(owner)
                );
                (found, done)
            }
            _ => refuse!("lore-id-or-book"),
        })
    }
}

impl Run for RemoveLore {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let given =
            Self { id: cx.given("id"), book: cx.given("book"), persona: cx.given("persona") };
        if given.id.is_none() && given.book.is_none() {
            return Ok(Subject::default());
        }
        Ok(Subject::removal(Some(match &given.entries(cx)?.0[..] {
            [only] => format!("{}\n{}", only.keys.join(", "), only.text).trim().to_owned(),
            several => several.iter().map(|it| line(cx, it)).collect::<Vec<_>>().join("\n"),
        })))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (entries, done) = self.entries(cx)?;
        let ids: Vec<_> = entries.iter().map(|it| it.id).collect();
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
