//! All that is remembered and may be heard in a channel: its story, and what is known of each person.
//!
//! Nothing that a hidden person said, or that is about one, is in it.

mod entries;
mod hearing;

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tabane_domain::{
    Capability, ChannelRef, Memory, Named, Note, Person, Phrase, UserId, phrase, refuse, text,
};
use tabane_prompt::Source;
use tabane_search::matches;

use crate::Result;
use crate::context::ChannelContext;
use crate::inspection::{Basis, Inspector};
use crate::request::Caller;
use crate::retrieval::FoundNote;
use entries::{Entries, Entry};
use hearing::{Hearing, MAX_NOTES};

const PAGE_SIZE: usize = 20;
const SEARCH_CHARS: usize = 200;

/// What to show. Pages are counted from 0.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MemoryQuery {
    search: String,
    /// Whose entries are wanted. `None`: those about nobody in particular.
    about: Option<UserId>,
    chapters: usize,
    threads: usize,
    people: usize,
    memories: usize,
    notes: usize,
    secrets: usize,
}

#[derive(Serialize)]
pub struct MemoryView {
    /// Why something is not read, not written or not listed.
    remarks: Vec<String>,
    /// Newest first, as are all entries.
    chapters: Page<Entry>,
    threads: Page<Entry>,
    people: Page<Subject>,
    /// The one whom the following are about.
    about: Option<Subject>,
    /// Nickname, aliases and characters.
    profile: Vec<Entry>,
    memories: Page<Entry>,
    /// The lasting ones come first.
    notes: Page<Entry>,
    secrets: Page<Entry>,
}

#[derive(Serialize)]
struct Subject {
    id: UserId,
    name: String,
    handle: String,
    /// How many entries fit the search.
    count: usize,
}

#[derive(Serialize)]
struct Page<T> {
    items: Vec<T>,
    number: usize,
    pages: usize,
    total: usize,
}

impl<T> Page<T> {
    /// A page past the end, as after a removal, gives the last.
    fn of<A>(all: impl IntoIterator<Item = A>, number: usize, show: impl Fn(A) -> T) -> Self {
        let all = Vec::from_iter(all);
        let (total, pages) = (all.len(), all.len().div_ceil(PAGE_SIZE));
        let number = number.min(pages.saturating_sub(1));
        let items = all.into_iter().skip(number * PAGE_SIZE).take(PAGE_SIZE).map(show).collect();
        Self { items, number, pages, total }
    }
}

#[derive(Clone, Copy)]
struct Search<'a>(Option<&'a str>);

impl Search<'_> {
    fn finds(self, text: &str) -> bool {
        self.0.is_none_or(|words| matches(words, text))
    }

    fn names(self, Person { account, nickname, aliases }: &Person) -> bool {
        let mut names = [&account.name, &account.handle].into_iter().chain(nickname).chain(aliases);
        self.0.is_some() && names.any(|name| self.finds(name))
    }
}

impl Inspector {
    pub async fn memory(&self, caller: &Caller, query: &MemoryQuery) -> Result<MemoryView> {
        if query.search.chars().count() > SEARCH_CHARS {
            refuse!("web-search-too-long", limit = SEARCH_CHARS);
        }
        let typed = text::one_line(&query.search);
        let search = Search(Some(typed.as_str()).filter(|it| !text::key(it).is_empty()));
        let hearing = Hearing::of(self, caller.at).await?;
        let (here, locale) = (&hearing.here, caller.locale);
        let (people, (memories, borrowed)) = (hearing.people().await?, hearing.memories().await?);
        let entries = Entries { here, locale, borrowed };

        let (mut notes, mut is_cut) = hearing.notes(None, search.0).await?;
        let subjects = subjects(&entries, &people, &memories, &notes, search);
        let person = people.iter().find(|it| Some(it.account.id) == query.about).copied();
        let about = person.map(|it| it.account.id);
        // Someone who is looked up by name is shown whole.
        let within = if person.is_some_and(|it| search.names(it)) { Search(None) } else { search };
        match about {
            Some(_) => (notes, is_cut) = hearing.notes(about, within.0).await?,
            None => notes.retain(|it| it.note.about.is_none()),
        }
        notes.sort_by_key(|it| (it.replaced_by.is_some(), !it.note.is_lasting()));
        let own = memories.iter().rev().filter(|it| it.about == about && within.finds(&it.text));
        let (secrets, known): (Vec<_>, Vec<_>) = own.partition(|it| it.is_secret);
        let mut profile = person.map(|it| entries.profile(it)).unwrap_or_default();
        profile.retain(|it| within.finds(&it.wording()));

        let (chapters, threads) = (hearing.chapters().await?, hearing.threads().await?);
        let chapters = chapters.iter().rev().filter(|it| search.finds(&it.text));
        let threads = threads.iter().rev().filter(|it| search.finds(&it.text));
        let cut = is_cut.then(|| phrase!("web-notes-cut", limit = MAX_NOTES));
        let remarks = self.hindrances(here).chain(cut);
        let count = profile.len() + known.len() + notes.len() + secrets.len();
        Ok(MemoryView {
            remarks: remarks.map(|it| it.text(locale)).collect(),
            chapters: Page::of(chapters, query.chapters, |it| entries.chapter(it)),
            threads: Page::of(threads, query.threads, |it| entries.thread(it)),
            people: Page::of(subjects, query.people, |it| it),
            about: person.map(|it| Subject::of(it, count)),
            profile,
            memories: Page::of(known, query.memories, |it| entries.memory(it)),
            notes: Page::of(&notes, query.notes, |it| entries.note(&it.note, it.replaced_by)),
            secrets: Page::of(secrets, query.secrets, |it| entries.memory(it)),
        })
    }

    /// The messages behind a note or a chapter of the memory view.
    pub async fn source_messages(&self, at: ChannelRef, source: Source) -> Result<Basis> {
        let hearing = Hearing::of(self, at).await?;
        let mut bases = Vec::new();
        if hearing.shows(&source).await? {
            bases = self.bases_of(&hearing.here, &[&source]).await?;
        }
        Ok(bases.pop().ok_or(phrase!("web-sources-gone"))?)
    }

    /// Why no notes are taken here, and what personas do not read.
    fn hindrances(&self, here: &ChannelContext) -> impl Iterator<Item = Phrase> {
        let gate = Capability::Personalization;
        let all = [
            here.notes_model(&self.services.models).err(),
            (here.settings().story_tokens == 0).then(|| phrase!("story-no-room")),
            (!here.allows(gate)).then(|| phrase!("gate-closed", name = gate.name())),
        ];
        all.into_iter().flatten()
    }
}

impl Subject {
    fn of(Person { account, .. }: &Person, count: usize) -> Self {
        Self { id: account.id, name: account.name.clone(), handle: account.handle.clone(), count }
    }
}

/// Those who have an entry that fits the search, or a name that does. The best known come first.
fn subjects(
    entries: &Entries,
    people: &[&Person],
    memories: &[Memory],
    notes: &[FoundNote],
    search: Search,
) -> Vec<Subject> {
    let of_memories = memories.iter().filter(|it| search.finds(&it.text)).filter_map(|it| it.about);
    let mut counts = HashMap::<UserId, usize>::new();
    for id in of_memories.chain(notes.iter().map(|it| &it.note).flat_map(Note::subjects)) {
        *counts.entry(id).or_default() += 1;
    }
    let subject = |&person: &&Person| {
        let own = entries.profile(person).iter().filter(|it| search.finds(&it.wording())).count();
        let count = own + counts.get(&person.account.id).copied().unwrap_or(0);
        (count > 0 || search.names(person)).then(|| Subject::of(person, count))
    };
    let mut subjects: Vec<_> = people.iter().filter_map(subject).collect();
    subjects.sort_by_cached_key(|it| (Reverse(it.count), text::key(&it.name), it.id));
    subjects
}
