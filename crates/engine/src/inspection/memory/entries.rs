//! Each remembered thing as the page shows it, with the commands that change it or why none can.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Serialize;
use tabane_domain::{
    ChannelId, Chapter, Character, Characters, Locale, Memory, MemoryId, Named, Note, NoteId,
    Person, Phrase, Reach, ServerId, Settings, limits, phrase, text,
};
use tabane_prompt::Source;

use crate::context::ChannelContext;

#[derive(Default, Serialize)]
pub(super) struct Entry {
    /// Tells it from the others on the page.
    key: String,
    title: Option<String>,
    text: String,
    marks: Vec<String>,
    /// Who said it, if that is not the one whom it is about.
    hearsay: Option<String>,
    /// A later note has replaced it.
    is_closed: bool,
    /// Set if it rests on messages that can be shown.
    source: Option<Source>,
    edit: Option<Edit>,
    remove: Option<Action>,
    /// Why it cannot be edited here, or not removed.
    limitation: Option<String>,
}

#[derive(Serialize)]
struct Edit {
    action: Action,
    /// The option that takes the new text.
    option: &'static str,
    max_chars: usize,
}

#[derive(Clone, Default, Serialize)]
struct Action {
    path: &'static str,
    values: BTreeMap<&'static str, String>,
    /// The server in which it must be run, if a playground only borrows the entry.
    server: Option<ServerId>,
    /// The playground's person who must run it.
    person: Option<String>,
}

impl Entry {
    /// All that a search may find in it.
    pub fn wording(&self) -> String {
        format!("{} {}", self.title.as_deref().unwrap_or_default(), self.text)
    }
}

impl Action {
    fn new(path: &'static str) -> Self {
        Self { path, ..Self::default() }
    }

    fn with(mut self, option: &'static str, value: impl ToString) -> Self {
        self.values.insert(option, value.to_string());
        self
    }

    fn editing(self, option: &'static str, max_chars: usize) -> Edit {
        Edit { action: self, option, max_chars }
    }
}

pub(super) struct Entries<'a> {
    pub here: &'a ChannelContext,
    pub locale: Locale,
    /// The memories that a playground has from its server.
    pub borrowed: BTreeSet<MemoryId>,
}

impl Entries<'_> {
    pub fn chapter(&self, chapter: &Chapter) -> Entry {
        let zone = self.here.settings().zone.time_zone();
        let [first, last] = [chapter.first, chapter.last].map(|it| zone.to_datetime(it.sent_at()));
        let end = last.strftime(if first.date() == last.date() { "%R" } else { "%F %R" });
        let edit = Action::new("memory story edit").with("chapter", chapter.id);
        Entry {
            key: format!("chapter-{}", chapter.id),
            title: Some(format!("{} – {end}", first.strftime("%F %R"))),
            text: chapter.text.clone(),
            marks: self.marks([(chapter.level > 0).then(|| phrase!("web-condensed"))]),
            source: Some(Source::Chapter(chapter.id)),
            edit: Some(edit.editing("text", limits::CHAPTER_CHARS)),
            limitation: Some(self.say(phrase!("web-chapters-stay"))),
            ..Entry::default()
        }
    }

    /// An open note in the story. It is among its person's notes too, so it needs a key of its own.
    pub fn thread(&self, note: &Note) -> Entry {
        Entry { key: format!("thread-{}", note.id), ..self.note(note, None) }
    }

    pub fn note(&self, note: &Note, replaced_by: Option<NoteId>) -> Entry {
        let names: Vec<_> = note.tellers.iter().map(|it| text::one_line(&it.author.name)).collect();
        let names = names.join(", ");
        let mut marks = vec![self.day(note.said_at().sent_at())];
        marks.extend(self.marks([
            Some(match replaced_by {
                Some(_) => phrase!("web-replaced"),
                None => Phrase::new(format!("noted-kind.{}", note.kind.name())),
            }),
            (!note.is_hearsay).then(|| phrase!("noted-said-by", name = &names)),
            (note.channel != self.here.channel.id).then(|| self.place(note.channel)),
        ]));
        let action = |path| Action::new(path).with("id", note.id);
        Entry {
            key: format!("note-{}", note.id),
            text: note.text.clone(),
            marks,
            hearsay: note.is_hearsay.then(|| self.say(phrase!("noted-hearsay", name = &names))),
            is_closed: replaced_by.is_some(),
            source: Some(Source::Note(note.id)),
            edit: Some(action("memory notes edit").editing("text", limits::TAKEN_NOTE_CHARS)),
            remove: Some(action("memory notes remove")),
            ..Entry::default()
        }
    }

    pub fn memory(&self, memory: &Memory) -> Entry {
        let records = &self.here.records;
        let persona = memory.persona.and_then(|id| records.setup.persona(id));
        let server = self.borrowed.contains(&memory.id).then(|| self.here.server.id.home());
        let mut marks = Vec::from_iter(memory.written_at.map(|at| self.day(at)));
        marks.extend(self.marks([
            memory.is_learned().then(|| phrase!("memory-learned")),
            memory.character.as_ref().map(|name| phrase!("memory-of-character", name = name)),
            persona.map(|it| phrase!("web-known-to", name = &it.name)),
            memory.reach.channel().map(|channel| self.place(channel)),
            (memory.reach == Reach::Everywhere).then(|| phrase!("memory-everywhere")),
            server.map(|_| phrase!("web-borrowed")),
        ]));
        let teacher = memory.taught_by.and_then(|id| records.people.get(id));
        let hearsay = match teacher {
            Some(teacher) => phrase!("noted-hearsay", name = &teacher.account.name),
            None => phrase!("web-hearsay"),
        };
        let entry = Entry {
            key: format!("memory-{}", memory.id),
            text: memory.text.clone(),
            marks,
            hearsay: memory.is_hearsay().then(|| self.say(hearsay)),
            ..Entry::default()
        };
        let action = |path| Action { server, ..Action::new(path).with("id", memory.id) };
        let changed_by = |edit, remove, entry| Entry {
            edit: Some(action(edit).editing("text", limits::MEMORY_CHARS)),
            remove: Some(action(remove)),
            ..entry
        };
        match memory.about.and_then(|id| records.people.get(id)) {
            None => changed_by("memory server edit", "memory server remove", entry),
            // The only command that could reword it would make it known.
            Some(_) if memory.is_secret => Entry {
                remove: Some(action("persona secret remove")),
                limitation: Some(self.say(phrase!("web-secrets-stay"))),
                ..entry
            },
            Some(person) => self.owned_by(
                person,
                changed_by("memory personal edit", "memory personal remove", entry),
            ),
        }
    }

    /// Someone's nickname and aliases, and their characters that hold here.
    pub fn profile(&self, person: &Person) -> Vec<Entry> {
        let names = |option, title, text: String, max_chars| Entry {
            key: format!("{option}-{}-{}", self.here.server.id, person.account.id),
            title: Some(self.say(title)),
            text,
            edit: Some(Action::new("personal nickname").editing(option, max_chars)),
            remove: Some(Action::new("personal nickname").with(option, "")),
            ..Entry::default()
        };
        let nickname = person.nickname.clone();
        let nickname =
            nickname.map(|it| names("name", phrase!("web-nickname"), it, limits::NICKNAME_CHARS));
        let aliases = (!person.aliases.is_empty()).then(|| {
            let max_chars = limits::ALIASES * (limits::NICKNAME_CHARS + 2);
            names("aliases", phrase!("web-aliases"), person.aliases.join(", "), max_chars)
        });
        // They are listed even while personalization is off. The nearer of two namesakes counts.
        let all =
            Characters::new(&self.here.records.people, &self.here.channel, &Settings::default());
        let mut seen = BTreeSet::new();
        let characters = all.of(person.account.id).filter(|it| seen.insert(text::key(&it.name)));
        let entries =
            nickname.into_iter().chain(aliases).chain(characters.map(|it| self.character(it)));
        entries.map(|entry| self.owned_by(person, entry)).collect()
    }

    fn character(&self, character: &Character) -> Entry {
        let action = |path| {
            let named = Action::new(path).with("name", &character.name);
            character.channel.iter().fold(named, |it, channel| it.with("channel", channel))
        };
        let edit = action("personal character set").with("proxy", !character.is_played);
        Entry {
            key: format!(
                "character-{}-{}-{}",
                self.here.server.id,
                character.player,
                text::hex(character.name.as_bytes())
            ),
            title: Some(self.say(phrase!("web-character", name = &character.name))),
            text: character.description.clone().unwrap_or_default(),
            marks: self.marks([
                character.is_played.then(|| phrase!("character-played")),
                character.channel.map(|channel| self.place(channel)),
            ]),
            edit: Some(edit.editing("description", limits::CHARACTER_CHARS)),
            remove: Some(action("personal character remove")),
            ..Entry::default()
        }
    }

    /// What only its person may change. The page can be anyone in a playground, and no real member.
    fn owned_by(&self, person: &Person, mut entry: Entry) -> Entry {
        if !self.here.server.id.is_playground() {
            let limitation =
                Some(self.say(phrase!("web-only-its-person", name = &person.account.name)));
            return Entry { edit: None, remove: None, limitation, ..entry };
        }
        for action in entry.edit.iter_mut().map(|it| &mut it.action).chain(&mut entry.remove) {
            action.person = Some(person.account.name.clone());
        }
        entry
    }

    fn place(&self, channel: ChannelId) -> Phrase {
        phrase!("character-in-channel", channel = self.here.channel_name(channel))
    }

    /// In the server's time zone.
    fn day(&self, time: Timestamp) -> String {
        self.here.settings().zone.time_zone().to_datetime(time).date().to_string()
    }

    fn marks(&self, marks: impl IntoIterator<Item = Option<Phrase>>) -> Vec<String> {
        marks.into_iter().flatten().map(|it| self.say(it)).collect()
    }

    fn say(&self, phrase: Phrase) -> String {
        phrase.text(self.locale)
    }
}
