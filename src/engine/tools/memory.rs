//! Long-term memories that the model saves and corrects for itself.

use super::{Kind, Mistake, Outcome, Tool, Use, find_person, optional, required};
use crate::domain::{Capability, Memory, MemoryId, Reach, UserId, limits, phrase, text, tool_name};
use crate::prompt::Source;
use crate::search::same_fact;
use crate::store::Undo;

const NOTICE_CHARS: usize = 200;

pub(super) const CREATE: Tool = Tool {
    name: tool_name::CREATE_MEMORY,
    description: "Remember a lasting fact.",
    parameters: &[
        required("text", Kind::Text, "One self-contained sentence"),
        optional(
            "about",
            Kind::Text,
            "The @handle of the person it concerns; omit for a server fact",
        ),
    ],
    gate: Some(Capability::SelfTeaching),
    run: |call| Box::pin(create(call)),
};

pub(super) const UPDATE: Tool = Tool {
    name: tool_name::UPDATE_MEMORY,
    description: "Rewrite or forget a memory that you learned.",
    parameters: &[
        required("id", Kind::Integer, ""),
        required("text", Kind::Text, "The new text; empty to forget"),
    ],
    gate: Some(Capability::SelfTeaching),
    run: |call| Box::pin(update(call)),
};

async fn create(call: Use<'_>) -> Outcome {
    let (site, ask) = (call.turn.site, call.turn.ask);
    let fact = text::one_line(&call.required("text", limits::MEMORY_CHARS)?);
    let about = call
        .text("about")
        .filter(|it| !["server", "none", "null"].contains(&text::key(it).as_str()));
    let person =
        about.map(|given| find_person(&given, call.participants()).cloned()).transpose()?;
    let about = person.as_ref().map(|person| person.id);
    check_allowed(&call, about)?;

    let mut tx = call.write().await?;
    let held = tx.memories(site.server.id, about).await?;
    // One that cannot be heard here is no duplicate, and saying so would give it away.
    let is_known = |it: &&Memory| call.is_in_scene(it.id) && same_fact(&it.text, &fact);
    if let Some(known) = held.iter().find(is_known) {
        return Ok(format!("Already known, as memory {}.", known.id));
    }
    if held.iter().filter(|memory| memory.is_learned()).count() >= limits::LEARNED_MEMORIES {
        return Err("Memory is full. Forget or update one instead.".into());
    }
    let (persona, reach, taught_by) =
        (Some(ask.persona), Reach::From(site.place.id), Some(ask.asker.id));
    let memory = Memory { id: MemoryId(0), text: fact, about, persona, reach, taught_by };
    let id = tx.save_memory(site.server.id, &memory).await?;
    call.commit(tx, Undo::RemoveMemory(id)).await?;

    let shown = text::shorten(&memory.text, NOTICE_CHARS);
    call.effects.saved.push(id);
    call.effects.notices.push(match person {
        Some(person) => phrase!("turn-remembered-about", name = person.name, id = id, text = shown),
        None => phrase!("turn-remembered", id = id, text = shown),
    });
    Ok(format!("Saved as memory {id}."))
}

async fn update(call: Use<'_>) -> Outcome {
    const UNKNOWN: &str = "No memory with that id is in your prompt.";
    let (site, ask) = (call.turn.site, call.turn.ask);
    let id = MemoryId(call.integer("id")?.ok_or("`id` is required.")?);
    if !call.arguments.get("text").is_some_and(|text| text.is_string()) {
        return Err("`text` is required, as a string. An empty one forgets the memory.".into());
    }
    let written =
        call.text("text").map(|_| call.required("text", limits::MEMORY_CHARS)).transpose()?;
    let written = written.map(|fact| text::one_line(&fact));
    if call.plan.report.find(&Source::Memory(id)).is_none() && !call.effects.saved.contains(&id) {
        return Err(UNKNOWN.into());
    }

    let mut tx = call.write().await?;
    let before = tx.memory(site.server.id, id).await?.filter(Memory::is_learned);
    let before = before.ok_or(
        "That memory is not yours to change: a person added it by command, or it is gone.",
    )?;
    check_allowed(&call, before.about)?;
    let notice = match &written {
        Some(fact) => {
            // The new text may hold what was said here, so from now on it travels as that does.
            let (reach, taught_by) = (Reach::From(site.place.id), Some(ask.asker.id));
            tx.save_memory(
                site.server.id,
                &Memory { text: fact.clone(), reach, taught_by, ..before },
            )
            .await?;
            phrase!("turn-memory-updated", id = id, text = text::shorten(fact, NOTICE_CHARS))
        }
        None => {
            tx.remove_memories(site.server.id, &[id]).await?;
            phrase!("turn-memory-forgotten", id = id)
        }
    };
    call.commit(tx, Undo::RestoreMemory { before, written }).await?;
    call.effects.notices.push(notice);
    Ok("Done.".to_owned())
}

fn check_allowed(call: &Use, about: Option<UserId>) -> Result<(), Mistake> {
    let (site, asker) = (call.turn.site, call.turn.ask.asker.id);
    let front = site.front()?;
    let triggers =
        call.plan.scene.history.iter().filter(|it| call.turn.ask.triggers.contains(&it.id));
    let mut askers = triggers.map(|message| message.author.id).chain([asker]);
    let may_teach = site.settings().members_teach
        || site.server.is_dm
        || askers.all(|it| front.is_manager(site.at(), it));
    match about {
        None if !may_teach => {
            Err("In this server, only managers can teach you server facts.".into())
        }
        Some(_) if !site.allows(Capability::Personalization) => {
            Err("Memories about people are switched off here.".into())
        }
        _ => Ok(()),
    }
}

impl Use<'_> {
    fn is_in_scene(&self, id: MemoryId) -> bool {
        self.effects.saved.contains(&id)
            || self.plan.scene.memories.iter().any(|it| it.item.id == id)
    }
}
