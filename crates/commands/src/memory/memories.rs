//! `/memory server` and `/memory personal`: long-term memories, by hand.

use tabane_domain::{Capability, Memory, MemoryId, Person, Reach, UserId, text};
use tabane_engine::{Caller, ChannelContext, Engine};
use tabane_search::same_fact;
use tabane_store::Tx;

use crate::Result;
use crate::prelude::*;

command! {
    "memory server add", Manager, Local, AddServer {
        #[Asked] text: Option<String> = text(limits::MEMORY_CHARS),
        persona: Option<String> = persona(),
        only_here: Option<bool> = flag(),
    }
    "memory server edit", Manager, Local, EditServer {
        #[Target] id: String = suggested(Topic::ServerMemory),
        #[Asked] text: Option<String> = text(limits::MEMORY_CHARS),
        persona: Option<String> = persona(),
        only_here: Option<bool> = flag(),
    }
    "memory server remove", Manager, Local, RemoveServer {
        #[Target] id: String = suggested(Topic::ServerMemory),
    }
    "memory server list", Anyone, Reading, ListServer { persona: Option<String> = persona() }
    "memory personal add", Anyone, Personal, AddPersonal {
        #[Asked] text: Option<String> = text(limits::MEMORY_CHARS),
        everywhere: Option<bool> = flag(),
        persona: Option<String> = persona(),
    }
    "memory personal edit", Anyone, Personal, EditPersonal {
        #[Target] id: String = suggested(Topic::PersonalMemory),
        #[Asked] text: Option<String> = text(limits::MEMORY_CHARS),
        everywhere: Option<bool> = flag(),
        persona: Option<String> = persona(),
    }
    "memory personal remove", Anyone, Personal, RemovePersonal {
        #[Target] id: String = suggested(Topic::PersonalMemory),
    }
    "memory personal list", Anyone, Personal, ListPersonal { persona: Option<String> = persona() }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![
        AddServer::command(),
        EditServer::command(),
        RemoveServer::command(),
        ListServer::command(),
        AddPersonal::command(),
        EditPersonal::command(),
        RemovePersonal::command(),
        ListPersonal::command(),
    ]
}

/// What a caller may see from here, of the server's memories or of those that concern one person.
pub(crate) async fn visible(
    engine: &Engine,
    here: &ChannelContext,
    viewer: &Caller,
    about: Option<UserId>,
) -> Result<Vec<Memory>> {
    let sees_secrets = viewer.is_manager || here.server.is_dm;
    let is_wanted = |it: &Memory| match about {
        Some(person) => it.concerns(person),
        None => it.about.is_none() && (sees_secrets || !it.is_secret),
    };
    let mut memories = heard(engine, here, viewer.account.id, is_wanted).await?;
    memories.extend(engine.store().everywhere_memories(about.as_slice()).await?);
    memories.sort_by_key(|memory| memory.id);
    Ok(memories)
}

/// The secrets that a manager may see from here, whomever they are about.
pub(crate) async fn secrets(
    engine: &Engine,
    here: &ChannelContext,
    manager: UserId,
) -> Result<Vec<Memory>> {
    heard(engine, here, manager, |it| it.is_secret).await
}

/// Those who may read a secret because it plainly names them.
pub(crate) fn members_named_in(here: &ChannelContext, secret: &str) -> Vec<UserId> {
    let is_plainly_named = |&user: &UserId| {
        let Some(Person { account, .. }) = here.records.people.get(user) else { return false };
        // Nicknames and aliases do not count: anyone could choose those that a secret is likely to hold.
        let name = account.name.trim_matches(|c: char| !c.is_alphanumeric());
        text::find_name(secret, name).is_some()
            || text::find_name(&text::fold(secret), &format!("@{}", text::fold(&account.handle)))
                .is_some()
    };
    let mut named = here.records.people.named_in(secret, here.settings());
    named.retain(is_plainly_named);
    named
}

async fn heard(
    engine: &Engine,
    here: &ChannelContext,
    viewer: UserId,
    is_wanted: impl Fn(&Memory) -> bool,
) -> Result<Vec<Memory>> {
    let heard = here
        .records
        .state
        .memories
        .iter()
        .filter(|it| is_wanted(it))
        // Where a channel has come to hide its past, people still see what they taught there.
        .filter(|it| {
            here.may_hear_memory(it) || it.taught_by == Some(viewer) && here.is_reached_by(it.reach)
        });
    let mut memories: Vec<_> = heard.cloned().collect();
    let others = |memory: &Memory| {
        memory.taught_by.into_iter().chain(memory.about).filter(|&it| it != viewer)
    };
    let choices = engine
        .store()
        .privacy_choices(Vec::from_iter(memories.iter().flat_map(others)), &[])
        .await?;
    memories.retain(|it| !others(it).any(|person| choices.is_hidden(person)));
    Ok(memories)
}

/// Whether the others in `held` leave no room for `memory`.
pub(crate) fn is_full(held: &[Memory], memory: &Memory) -> bool {
    added_beside(held, memory).count() >= limits::memories(memory.about)
}

fn added_beside<'a>(held: &'a [Memory], memory: &Memory) -> impl Iterator<Item = &'a Memory> {
    held.iter().filter(|it| it.id != memory.id && !it.is_learned())
}

/// Saves a memory that a person has written, within the cap. `held` is what `Tx::memories` gave,
/// and is kept up to date. If the same fact is already held as widely, that one's id is the error.
pub(crate) async fn save(
    cx: &Cx<'_>,
    tx: &mut Tx,
    held: &mut Vec<Memory>,
    memory: Memory,
) -> Result<std::result::Result<MemoryId, MemoryId>> {
    let is_same = |it: &&Memory| {
        (it.reach, it.persona, it.is_secret) == (memory.reach, memory.persona, memory.is_secret)
            && same_fact(&it.text, &memory.text)
    };
    if let Some(known) = added_beside(held, &memory).find(is_same) {
        return Ok(Err(known.id));
    }
    if is_full(held, &memory) {
        let command =
            if memory.about.is_some() { "memory personal remove" } else { "memory server remove" };
        refuse!("memories-full", limit = limits::memories(memory.about), command = command);
    }
    if memory.about.is_some() {
        tx.upsert_people(cx.server(), &[&cx.caller.account]).await?;
    }
    let id = tx.save_memory(cx.server(), &memory).await?;
    held.push(Memory { id, ..memory });
    Ok(Ok(id))
}

/// What `add` and `edit` have in common.
struct Change {
    about: Option<UserId>,
    /// `None` adds one.
    id: Option<String>,
    text: Option<String>,
    persona: Option<String>,
    reach: Option<Reach>,
}

async fn find(cx: &Cx<'_>, about: Option<UserId>, typed: &str) -> Result<Memory> {
    let id = MemoryId(cx.id(typed)?);
    let memories = visible(cx.engine, &cx.here, cx.caller, about).await?;
    let command = if about.is_some() { "memory personal list" } else { "memory server list" };
    if let Some(memory) = memories.into_iter().find(|it| it.id == id) {
        return Ok(memory);
    }
    if cx.store().borrowed_memories(cx.server()).await?.iter().any(|it| it.id == id) {
        refuse!("memory-of-real-server", id = id);
    }
    // All of a playground's people are its one owner, who can speak as any of them.
    let all = cx.here.records.state.memories.iter().filter(|_| cx.server().is_playground());
    let mut others = all.filter(|it| it.id == id).filter_map(|it| it.about);
    let other =
        others.find(|&it| it != cx.caller.account.id).and_then(|it| cx.here.records.people.get(it));
    match other {
        Some(person) => refuse!("memory-of-another-person", name = &person.account.name),
        None => refuse!("memory-unknown", id = id, command = command),
    }
}

/// The memory that the `id` option names, as the subject of an edit.
async fn edited(cx: &Cx<'_>, about: Option<UserId>) -> Result<Subject> {
    let memory = find(cx, about, &cx.needed("id")?).await?;
    let subject = Subject::of("text", memory.text).with_any("persona", cx.name_of(memory.persona));
    Ok(match about {
        Some(_) => subject.with("everywhere", memory.reach == Reach::Everywhere),
        None => subject.with("only_here", memory.reach.channel().is_some()),
    })
}

impl Change {
    async fn apply(self, cx: &Cx<'_>) -> Outcome {
        let about = self.about;
        let before = match &self.id {
            Some(id) => find(cx, about, id).await?,
            None => Memory::blank(about),
        };
        if before.about != about {
            refuse!("memory-not-own", id = before.id);
        }
        let only_moves = self.id.is_some() && (self.reach.is_some() || self.persona.is_some());
        let typed = self.text.or(only_moves.then(|| before.text.clone()));
        let (persona, reach) =
            (cx.persona_scope(self.persona.as_deref())?, self.reach.unwrap_or(before.reach));
        if reach == Reach::Everywhere && persona.is_some() {
            refuse!("memory-everywhere-persona");
        }
        let kept = before.persona.filter(|_| self.persona.is_none());
        let persona = persona.or(kept).filter(|_| reach != Reach::Everywhere);
        let text = cx.template(typed, None).await?;
        let written_at = if text == before.text { before.written_at } else { Some(cx.now()) };

        let is_secret = before.is_secret && about.is_none();
        let also_about = if is_secret { members_named_in(&cx.here, &text) } else { Vec::new() };
        let (id, character) = (before.id, before.character);
        let memory = Memory {
            id,
            text,
            about,
            persona,
            reach,
            taught_by: None,
            also_about,
            written_at,
            is_secret,
            character,
        };
        let mut tx = cx.write().await?;
        let mut held = tx.memories(cx.server(), about).await?;
        let id = match save(cx, &mut tx, &mut held, memory).await? {
            Ok(id) => id,
            Err(known) => return cx.done(phrase!("memory-known", id = known)),
        };
        if let Some(person) = about.filter(|_| self.id.is_some()) {
            cx.engine.turn_log().withdraw(&mut tx, person, &[]).await?;
        }
        tx.commit().await?;
        let done = match (reach, about) {
            (Reach::From(channel), _) => {
                phrase!("memory-saved-here", channel = cx.here.channel_name(channel))
            }
            (Reach::Everywhere, _) => phrase!("memory-saved-everywhere"),
            (Reach::Server, _) if cx.here.server.is_dm => phrase!("memory-saved-dm"),
            (Reach::Server, Some(_)) => phrase!("memory-saved-personal"),
            (Reach::Server, None) => phrase!("memory-saved-server"),
        };
        let done = done.with("id", id).with("personas", cx.scope_name(persona));
        if about.is_some() {
            cx.done_under(Capability::Personalization, done)
        } else {
            cx.done(done)
        }
    }
}

pub(crate) async fn remove(cx: &Cx<'_>, memory: Memory) -> Outcome {
    let mut tx = cx.write().await?;
    tx.remove_memories(cx.server(), &[memory.id]).await?;
    for &person in memory.about.iter().chain(&memory.also_about) {
        cx.engine.turn_log().withdraw(&mut tx, person, &[]).await?;
    }
    tx.commit().await?;
    cx.done(phrase!("memory-removed", id = memory.id, text = memory.text))
}

async fn list(cx: &Cx<'_>, about: Option<UserId>, persona: Option<&str>) -> Outcome {
    let persona = cx.persona_scope(persona)?;
    let memories = visible(cx.engine, &cx.here, cx.caller, about).await?;
    let borrowed =
        if about.is_none() { cx.store().borrowed_memories(cx.server()).await? } else { Vec::new() };
    let is_wanted = |it: &&Memory| persona.is_none_or(|id| it.is_for(id));
    let borrowed = borrowed
        .iter()
        .filter(is_wanted)
        .map(|it| cx.say(phrase!("memory-borrowed", line = line_of(cx, it))));
    let lines = borrowed.chain(memories.iter().filter(is_wanted).map(|it| line_of(cx, it)));
    match about {
        None => cx.list(phrase!("memories-heading"), lines, phrase!("memories-empty")),
        Some(_) => {
            cx.list(phrase!("memories-personal-heading"), lines, phrase!("memories-personal-empty"))
        }
    }
}

/// A memory in a list.
pub(crate) fn line_of(cx: &Cx, memory: &Memory) -> String {
    let subject = memory
        .about
        .filter(|&it| it != cx.caller.account.id)
        .and_then(|it| cx.here.records.people.get(it));
    let remarks = [
        memory.is_secret.then(|| cx.say(phrase!("memory-secret"))),
        subject
            .filter(|_| memory.is_secret)
            .map(|it| cx.say(phrase!("secret-about", name = &it.account.name))),
        memory.character.as_ref().map(|name| cx.say(phrase!("memory-of-character", name = name))),
        memory.taught_by.map(|teacher| cx.say(learned_from(cx, memory, teacher))),
        memory.persona.map(|_| cx.scope_name(memory.persona)),
        memory.reach.channel().map(|channel| format!("#{}", cx.here.channel_name(channel))),
        (memory.reach == Reach::Everywhere).then(|| cx.say(phrase!("memory-everywhere"))),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let line = format!("[{}] {}", memory.id, text::one_line(&memory.text));
    if remarks.is_empty() { line } else { format!("{line} ({remarks})") }
}

fn learned_from(cx: &Cx, memory: &Memory, teacher: UserId) -> Phrase {
    match cx.here.records.people.get(teacher).filter(|_| memory.is_hearsay()) {
        Some(Person { account, .. }) => {
            phrase!("memory-hearsay", name = &account.name, handle = &account.handle)
        }
        None => phrase!("memory-learned"),
    }
}

fn server_reach(cx: &Cx, only_here: Option<bool>) -> Result<Option<Reach>> {
    only_here
        .map(|only_here| if only_here { cx.reach_here() } else { Ok(Reach::Server) })
        .transpose()
}

fn personal_reach(everywhere: Option<bool>) -> Option<Reach> {
    everywhere.map(|everywhere| if everywhere { Reach::Everywhere } else { Reach::Server })
}

impl Run for AddServer {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let Self { text, persona, only_here } = self;
        Change { about: None, id: None, text, persona, reach: server_reach(cx, only_here)? }
            .apply(cx)
            .await
    }
}

impl Run for EditServer {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        edited(cx, None).await
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let Self { id, text, persona, only_here } = self;
        Change { about: None, id: Some(id), text, persona, reach: server_reach(cx, only_here)? }
            .apply(cx)
            .await
    }
}

impl Run for RemoveServer {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::removal(Some(find(cx, None, &cx.needed("id")?).await?.text)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        remove(cx, find(cx, None, &self.id).await?).await
    }
}

impl Run for ListServer {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        list(cx, None, self.persona.as_deref()).await
    }
}

impl Run for AddPersonal {
    const NEEDS: &'static [Need] = &[Need::Gate(Capability::Personalization)];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (Self { text, persona, everywhere }, about) = (self, Some(cx.caller.account.id));
        Change { about, id: None, text, persona, reach: personal_reach(everywhere) }.apply(cx).await
    }
}

impl Run for EditPersonal {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        edited(cx, Some(cx.caller.account.id)).await
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (Self { id, text, persona, everywhere }, about) = (self, Some(cx.caller.account.id));
        Change { about, id: Some(id), text, persona, reach: personal_reach(everywhere) }
            .apply(cx)
            .await
    }
}

impl Run for RemovePersonal {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let memory = find(cx, Some(cx.caller.account.id), &cx.needed("id")?).await?;
        Ok(Subject::removal(Some(memory.text)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        remove(cx, find(cx, Some(cx.caller.account.id), &self.id).await?).await
    }
}

impl Run for ListPersonal {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        list(cx, Some(cx.caller.account.id), self.persona.as_deref()).await
    }
}
