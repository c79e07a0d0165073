//! Long-term memories that the model saves and corrects for itself.

use tabane_domain::{
    Capability, Memory, MemoryId, Message, Reach, limits, phrase, text, tool_name,
};
use tabane_prompt::Source;
use tabane_search::{same_fact, shared_terms};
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
    let memory =
        learned(&cx, Memory { persona: Some(request.persona), ..Memory::blank(about) }, fact);
    check_allowed(&cx, &memory)?;

    let mut tx = cx.write().await?;
    let held = tx.memories(here.server.id, about).await?;
    // A memory that cannot be heard here is no duplicate: saying so would give it away.
    // Nor is hearsay, once its subject says the same.
    let is_known = |it: &&Memory| {
        cx.is_in_scene(it.id)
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

    let shown = text::shorten(&memory.text, NOTICE_CHARS);
    cx.effects.saved.push(id);
    let teacher = cx.participants().find(|it| Some(it.account.id) == memory.taught_by);
    let teacher = teacher.map(|it| it.account.name.clone()).unwrap_or_default();
    cx.effects.notices.push(match person {
        Some(person) if memory.about != memory.taught_by => phrase!(
            "turn-remembered-hearsay",
            name = person.name,
            source = teacher,
            id = id,
            text = shown
        ),
        Some(person) => phrase!("turn-remembered-about", name = person.name, id = id, text = shown),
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
    if before.about.is_some() && before.about == before.taught_by && after.about != after.taught_by
    {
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
    cx.effects.notices.push(notice);
    Ok("Done.".to_owned())
}

/// A memory with a text that was learned in this turn, and so with this channel's reach.
fn learned(cx: &ToolContext, memory: Memory, text: String) -> Memory {
    let here = cx.turn.here;
    // Of several askers, the one whose words it shares most. If that leaves a doubt, it is hearsay.
    let likeness = |it: &&Message| (shared_terms(&text, &it.said()), it.person() != memory.about);
    let teacher =
        cx.triggers().max_by_key(likeness).map_or(cx.turn.request.asker.id, |it| it.author.id);
    let mut also_about = here.records.people.named_in(&text, here.settings());
    also_about.retain(|&user| user != teacher && Some(user) != memory.about);
    let reach = Reach::From(here.channel.id);
    Memory { text, reach, taught_by: Some(teacher), also_about, ..memory }
}

fn check_allowed(cx: &ToolContext, memory: &Memory) -> Result<(), ToolError> {
    let (here, asker) = (cx.turn.here, cx.turn.request.asker.id);
    let mut askers = cx.triggers().map(|message| message.author.id).chain([asker]);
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
