//! Long-term memories that the model saves and corrects for itself.

use tabane_domain::{
    Account, Capability, Memory, MemoryId, Message, Reach, UserId, limits, markup, names_character,
    phrase, text, tool_name,
};
use tabane_prompt::{RECENT_MESSAGES, Source, characters_present};
use tabane_search::{same_fact, shared_terms};
use tabane_store::Undo;

use super::context::{ToolContext, ToolError};
use super::{Kind, Outcome, Tool, find_person, optional, required};

const NOTICE_CHARS: usize = 200;
/// A message that the turn does not answer needs this many terms in common with a fact to be its
/// source. A name alone is not enough.
const MIN_SHARED_TERMS: usize = 2;

pub(super) const CREATE: Tool = Tool {
    name: tool_name::CREATE_MEMORY,
    description: "Remember a lasting fact.",
    parameters: &[
        required(
            "text",
            Kind::Text,
            "One self-contained sentence. Give dates as YYYY-MM-DD, never as \"tomorrow\"",
        ),
        optional(
            "about",
            Kind::Text,
            "The @handle of the person or the name of the player's character; omit for a server fact",
        ),
        optional("secret", Kind::Flag, "Only for a plot twist or surprise: nobody is told"),
    ],
    gate: Some(Capability::SelfTeaching),
    is_usable: |_| true,
    brings_news: false,
    run: |cx| Box::pin(create(cx)),
};

pub(super) const UPDATE: Tool = Tool {
    name: tool_name::UPDATE_MEMORY,
    description: "Rewrite or forget a memory that you learned.",
    parameters: &[
        required("id", Kind::Integer, ""),
        required("text", Kind::Text, "The new text, with absolute dates; empty to forget"),
    ],
    gate: Some(Capability::SelfTeaching),
    is_usable: |_| true,
    brings_news: false,
    run: |cx| Box::pin(update(cx)),
};

async fn create(cx: ToolContext<'_>) -> Outcome {
    let (here, request) = (cx.turn.here, cx.turn.request);
    let fact = text::one_line(&cx.required("text", limits::MEMORY_CHARS)?);
    let about =
        cx.text("about").filter(|it| !["server", "none", "null"].contains(&text::key(it).as_str()));
    let (person, character) = about.map(|given| subject(&cx, &given, &fact)).transpose()?.unzip();
    let (about, character) = (person.as_ref().map(|person| person.id), character.flatten());
    let (persona, is_secret) = (Some(request.persona), cx.flag("secret"));
    let memory =
        learned(&cx, Memory { persona, is_secret, character, ..Memory::blank(about) }, fact);
    check_allowed(&cx, &memory)?;

    let mut tx = cx.write().await?;
    let held = tx.memories(here.server.id, about).await?;
    // A memory that cannot be heard here is no duplicate: saying so would give it away.
    // Nor is hearsay, once its subject says the same.
    let is_known = |it: &&Memory| {
        cx.is_in_scene(it.id)
            && it.character == memory.character
            && same_fact(&it.text, &memory.text)
            && (memory.is_hearsay() || !it.is_hearsay())
    };
    if let Some(known) = held.iter().find(is_known) {
        return Ok(format!("Already known, as memory {}.", known.id));
    }
    if held.iter().filter(|memory| memory.is_learned()).count() >= limits::LEARNED_MEMORIES {
        return Err("Memory is full. Forget or update one instead.".into());
    }
    let id = tx.save_memory(here.server.id, &memory).await?;
    cx.commit(tx, Undo::RemoveMemory(id)).await?;

    cx.effects.saved.push(id);
    if is_secret {
        return Ok(format!("Saved as memory {id}, and nobody has been told."));
    }
    let shown = text::shorten(&memory.text, NOTICE_CHARS);
    let teacher = cx.participants().find(|it| Some(it.account.id) == memory.taught_by);
    let teacher = teacher.map(|it| it.account.name.clone()).unwrap_or_default();
    let name = person.map(|person| memory.character.clone().unwrap_or(person.name));
    cx.effects.notices.push(match name {
        Some(name) if memory.about != memory.taught_by => {
            phrase!("turn-remembered-hearsay", name = name, source = teacher, id = id, text = shown)
        }
        Some(name) => phrase!("turn-remembered-about", name = name, id = id, text = shown),
        None => phrase!("turn-remembered", id = id, text = shown),
    });
    Ok(format!("Saved as memory {id}."))
}

async fn update(cx: ToolContext<'_>) -> Outcome {
    const UNKNOWN: &str = "No memory with that id is in your prompt.";
    let here = cx.turn.here;
    let id = MemoryId(cx.integer("id")?.ok_or("`id` is required.")?);
    if !cx.arguments.get("text").is_some_and(|text| text.is_string()) {
        return Err("`text` is required, as a string. An empty one forgets the memory.".into());
    }
    let written = cx.text("text").map(|_| cx.required("text", limits::MEMORY_CHARS)).transpose()?;
    let written = written.map(|fact| text::one_line(&fact));
    if cx.turn.report.find(&Source::Memory(id)).is_none() && !cx.effects.saved.contains(&id) {
        return Err(UNKNOWN.into());
    }

    let mut tx = cx.write().await?;
    let before = tx.memory(here.server.id, id).await?.filter(Memory::is_learned);
    let before = before.ok_or(
        "That memory is not yours to change: a person added it by command, or it is gone.",
    )?;
    let after = learned(&cx, before.clone(), written.clone().unwrap_or(before.text.clone()));
    let is_their_word = after.taught_by == before.about
        && (cx.triggers().any(|it| it.person() == before.about)
            || Some(cx.turn.request.asker.id) == before.about);
    if before.about.is_some() && before.about == before.taught_by && !is_their_word {
        return Err("They told you that themselves, so only they can change it.".into());
    }
    check_allowed(&cx, &after)?;
    let notice = match &written {
        Some(fact) => {
            tx.save_memory(here.server.id, &after).await?;
            phrase!("turn-memory-updated", id = id, text = text::shorten(fact, NOTICE_CHARS))
        }
        None => {
            tx.remove_memories(here.server.id, &[id]).await?;
            phrase!("turn-memory-forgotten", id = id)
        }
    };
    cx.commit(tx, Undo::RestoreMemory { before, written }).await?;
    cx.effects.notices.extend((!after.is_secret).then_some(notice));
    Ok("Done.".to_owned())
}

/// Whom a fact is about, and which of their characters, if it is about one. Models often give the
/// player's handle for a character, so the fact's own words count too.
fn subject(
    cx: &ToolContext,
    given: &str,
    fact: &str,
) -> Result<(Account, Option<String>), ToolError> {
    let (scene, name) =
        (cx.turn.scene, text::key(given.split(['(', '@']).next().unwrap_or_default()));
    let roles =
        |person: &Account| characters_present(scene, person.id).into_iter().map(|it| it.name);
    let is_persona = scene.personas.iter().any(|it| text::key(&it.name) == name);
    let players =
        cx.participants().map(|person| &person.account).filter(|_| !is_persona && !name.is_empty());
    let mut fitting: Vec<_> =
        players.flat_map(|player| roles(player).map(move |role| (player, role))).collect();
    fitting.retain(|(_, role)| text::key(role).starts_with(&name) && names_character(&name, role));
    let person = match (find_person(given, cx.participants()), &fitting[..]) {
        (Ok(person), _) => person,
        // Anyone can take a name like another's, and would be shown the secrets saved under it.
        (Err(_), [(player, _), others @ ..]) if others.iter().all(|it| it.0.id == player.id) => {
            player
        }
        (Err(error), _) => return Err(error),
    };
    fitting.retain(|(player, _)| player.id == person.id);
    if let Some((_, role)) = fitting.iter().min_by_key(|(_, role)| role.len()) {
        return Ok((person.clone(), Some((*role).to_owned())));
    }
    let fact = text::fold(fact);
    let role = roles(person).find(|role| names_character(&fact, role));
    Ok((person.clone(), role.map(str::to_owned)))
}

/// A memory with a text that was learned in this turn, and so with this channel's reach.
fn learned(cx: &ToolContext, memory: Memory, text: String) -> Memory {
    let teacher = teacher_of(cx, &text, memory.about);
    // Other memories are announced to their teacher, who would not otherwise know of this one.
    let is_untold = memory.is_secret && memory.about != Some(teacher);
    let mut also_about = people_named(cx, &text, [(!is_untold).then_some(teacher), memory.about]);
    also_about.extend((is_untold && text.contains("{user}")).then_some(teacher));
    also_about.sort_unstable();
    also_about.dedup();
    let reach = Reach::From(cx.turn.here.channel.id);
    Memory {
        text,
        reach,
        taught_by: Some(teacher),
        also_about,
        written_at: Some(cx.now()),
        ..memory
    }
}

/// Who said a fact: the asker whose words it shares most, unless another recent statement shares
/// clearly more. Between equals it is not its subject, so that a doubt makes it hearsay.
fn teacher_of(cx: &ToolContext, fact: &str, about: Option<UserId>) -> UserId {
    let recent = cx.turn.scene.history.iter().rev().take(RECENT_MESSAGES).map(AsRef::as_ref);
    // A hidden asker's turn must leave nothing under another's name, where others would hear it.
    let statements = recent.filter(|it: &&Message| {
        !cx.turn.is_private && it.person().is_some() && !it.text.trim_end().ends_with(['?', '？'])
    });
    let statements = statements.map(|it| (it, shared_terms(fact, &it.said()), false));
    let statements = statements.filter(|&(_, shared, _)| shared >= MIN_SHARED_TERMS);
    let triggers = cx.triggers().map(|it| (it, shared_terms(fact, &it.said()), true));
    let rank = |&(it, shared, is_trigger): &(&Message, usize, bool)| {
        (shared, is_trigger, it.person() != about)
    };
    let best = statements.chain(triggers).max_by_key(rank);
    best.map_or(cx.turn.request.asker.id, |(message, ..)| message.author.id)
}

/// Whom a fact plainly names, apart from those in `known`. Nicknames and aliases do not count, and
/// a name only in its own case: anyone can choose those, and would gain a say over others' memories.
fn people_named(cx: &ToolContext, fact: &str, known: [Option<UserId>; 2]) -> Vec<UserId> {
    let (roster, folded) = (&cx.turn.here.records.people, text::fold(fact));
    let candidates = roster.named_in(fact, cx.turn.here.settings());
    let candidates =
        candidates.iter().filter_map(|&user| roster.get(user)).chain(cx.participants());
    let (own, others): (Vec<_>, Vec<_>) =
        candidates.map(|person| &person.account).partition(|it| known.contains(&Some(it.id)));
    let is_named = |account: &&Account| {
        let name = account.name.trim_matches(|c: char| !c.is_alphanumeric());
        let is_by_name =
            text::find_name(fact, name).is_some() && !own.iter().any(|it| it.name.contains(name));
        is_by_name
            || text::find_name(&folded, &format!("@{}", text::fold(&account.handle))).is_some()
            || markup::mention_forms(account.id).iter().any(|mention| fact.contains(mention))
    };
    others.into_iter().filter(is_named).map(|account| account.id).collect()
}

fn check_allowed(cx: &ToolContext, memory: &Memory) -> Result<(), ToolError> {
    let (here, asker) = (cx.turn.here, cx.turn.request.asker.id);
    let mut askers =
        cx.triggers().map(|message| message.author.id).chain([asker]).chain(memory.taught_by);
    let may_teach = here.settings().members_teach || askers.all(|it| cx.is_manager(it));
    Err(match memory.about {
        Some(_) if !here.allows(Capability::Personalization) => {
            "Memories about people are switched off here."
        }
        None if !may_teach => "In this server, only managers can teach you server facts.",
        _ if memory.is_hearsay() && !may_teach => {
            "In this server, members can teach you only about themselves."
        }
        // Its subject could not be told whose word it is.
        _ if memory.is_hearsay() && cx.turn.is_private => {
            "This person's messages are private, so save nothing from them about others."
        }
        _ => return Ok(()),
    }
    .into())
}

impl ToolContext<'_> {
    fn is_in_scene(&self, id: MemoryId) -> bool {
        self.effects.saved.contains(&id)
            || self.turn.scene.memories.iter().any(|it| it.item.id == id)
    }
}
