//! Long-term memories that the model saves and corrects for itself.

use tabane_domain::{Capability, Memory, MemoryId, Reach, UserId, limits, phrase, text, tool_name};
use tabane_prompt::Source;
use tabane_search::same_fact;
use tabane_store::Undo;

use super::context::{ToolContext, ToolError};
use super::{Kind, Outcome, Tool, find_person, optional, required};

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
    run: |cx| Box::pin(create(cx)),
};

pub(super) const UPDATE: Tool = Tool {
    name: tool_name::UPDATE_MEMORY,
    description: "Rewrite or forget a memory that you learned.",
    parameters: &[
        required("id", Kind::Integer, ""),
        required("text", Kind::Text, "The new text; empty to forget"),
    ],
    gate: Some(Capability::SelfTeaching),
    run: |cx| Box::pin(update(cx)),
};

async fn create(cx: ToolContext<'_>) -> Outcome {
    let (here, request) = (cx.turn.here, cx.turn.request);
    let fact = text::one_line(&cx.required("text", limits::MEMORY_CHARS)?);
    let about =
        cx.text("about").filter(|it| !["server", "none", "null"].contains(&text::key(it).as_str()));
    let person = about.map(|given| find_person(&given, cx.participants()).cloned()).transpose()?;
    let about = person.as_ref().map(|person| person.id);
    check_allowed(&cx, about)?;

    let mut tx = cx.write().await?;
    let held = tx.memories(here.server.id, about).await?;
    // A memory that cannot be heard here is no duplicate: saying so would give it away.
    let is_known = |it: &&Memory| cx.is_in_scene(it.id) && same_fact(&it.text, &fact);
    if let Some(known) = held.iter().find(is_known) {
        return Ok(format!("Already known, as memory {}.", known.id));
    }
    if held.iter().filter(|memory| memory.is_learned()).count() >= limits::LEARNED_MEMORIES {
        return Err("Memory is full. Forget or update one instead.".into());
    }
    let (persona, reach, taught_by) =
        (Some(request.persona), Reach::From(here.channel.id), Some(request.asker.id));
    let memory = Memory { id: MemoryId(0), text: fact, about, persona, reach, taught_by };
    let id = tx.save_memory(here.server.id, &memory).await?;
    cx.commit(tx, Undo::RemoveMemory(id)).await?;

    let shown = text::shorten(&memory.text, NOTICE_CHARS);
    cx.effects.saved.push(id);
    cx.effects.notices.push(match person {
        Some(person) => phrase!("turn-remembered-about", name = person.name, id = id, text = shown),
        None => phrase!("turn-remembered", id = id, text = shown),
    });
    Ok(format!("Saved as memory {id}."))
}

async fn update(cx: ToolContext<'_>) -> Outcome {
    const UNKNOWN: &str = "No memory with that id is in your prompt.";
    let (here, request) = (cx.turn.here, cx.turn.request);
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
    check_allowed(&cx, before.about)?;
    let notice = match &written {
        Some(fact) => {
            // The new text may hold what was said here, so the memory takes this channel's reach.
            let (reach, taught_by) = (Reach::From(here.channel.id), Some(request.asker.id));
            tx.save_memory(
                here.server.id,
                &Memory { text: fact.clone(), reach, taught_by, ..before },
            )
            .await?;
            phrase!("turn-memory-updated", id = id, text = text::shorten(fact, NOTICE_CHARS))
        }
        None => {
            tx.remove_memories(here.server.id, &[id]).await?;
            phrase!("turn-memory-forgotten", id = id)
        }
    };
    cx.commit(tx, Undo::RestoreMemory { before, written }).await?;
    cx.effects.notices.push(notice);
    Ok("Done.".to_owned())
}

fn check_allowed(cx: &ToolContext, about: Option<UserId>) -> Result<(), ToolError> {
    let (here, asker) = (cx.turn.here, cx.turn.request.asker.id);
    let front = here.front()?;
    let triggers =
        cx.turn.scene.history.iter().filter(|it| cx.turn.request.triggers.contains(&it.id));
    let mut askers = triggers.map(|message| message.author.id).chain([asker]);
    let may_teach = here.settings().members_teach
        || here.server.is_dm
        || askers.all(|it| front.is_manager(here.at(), it));
    match about {
        None if !may_teach => {
            Err("In this server, only managers can teach you server facts.".into())
        }
        Some(_) if !here.allows(Capability::Personalization) => {
            Err("Memories about people are switched off here.".into())
        }
        _ => Ok(()),
    }
}

impl ToolContext<'_> {
    fn is_in_scene(&self, id: MemoryId) -> bool {
        self.effects.saved.contains(&id)
            || self.turn.scene.memories.iter().any(|it| it.item.id == id)
    }
}
