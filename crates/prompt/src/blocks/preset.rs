//! The prompts of a chat-completion preset. `slots` puts the other blocks between them.

use tabane_domain::{Message, Named, PresetPrompt, PromptRole, Slot};

use super::history::spoken;
use super::samples;
use crate::draft::{Block, Depth, Item, Tier, turn_for};
use crate::slots::slot_of;
use crate::template::{Field, Value};
use crate::transcript::{inline, unindented};
use crate::writer::{Position, Writer};
use crate::{BlockId, Source, template};

pub fn preset(writer: &Writer) -> Block {
    let scene = writer.scene;
    let Some(preset) = &scene.preset else { return Block::new(BlockId::Preset, None, []) };
    let numbered = preset.prompts.iter().zip(1..);
    let (prompts, numbers): (Vec<_>, Vec<_>) = numbered
        .filter(|(it, _)| it.is_enabled && it.slot.is_none() && it.is_for(scene.occasion()))
        .unzip();
    let texts: Vec<_> = prompts.iter().map(|prompt| prompt.text.as_str()).collect();
    let context = writer.context(None, Position::Changing);
    let values = template::render_preset(&texts, &context, &|name| field(writer, name));
    let opens_turns = |prompt: &PresetPrompt| {
        let has_own_turn = prompt.is_enabled && prompt.role != PromptRole::System;
        prompt.slot == Some(Slot::History) || has_own_turn && prompt.depth.is_none()
    };
    let in_system = preset.prompts.iter().take_while(|prompt| !opens_turns(prompt)).count();
    let items = prompts.iter().zip(numbers).zip(values).map(|((prompt, number), value)| {
        // Nobody's message may stand in the system prompt, or in the persona's voice.
        let role = if value.quotes_message { PromptRole::User } else { prompt.role };
        let must_move = value.quotes_message && number as usize <= in_system;
        let depth = prompt
            .depth
            .or(must_move.then_some(1))
            .map(|depth| Depth { order: prompt.order, ..Depth::new(depth, role.into()) });
        let text = value.text.trim().to_owned();
        let mut item = Item::new(Source::PresetPrompt(number), Tier::Never, text);
        item.piece.role = (role != PromptRole::System || depth.is_some()).then(|| turn_for(role));
        Item { depth, stands_apart: true, ..item.volatile_if(value.is_volatile) }
    });
    Block::new(BlockId::Preset, None, items)
}

fn field(writer: &Writer, field: Field) -> Value {
    let (scene, persona) = (writer.scene, &writer.scene.persona);
    let joined = |texts: Vec<&str>| {
        let rendered = writer.render(&texts.join("\n"), Position::Timeless);
        Value { text: rendered.text, is_volatile: rendered.is_volatile, quotes_message: false }
    };
    let part = |slot| {
        let parts = persona.attributes.iter().map(|it| slot_of(&it.value));
        joined(parts.filter(|it| it.0 == slot).map(|it| it.1).collect())
    };
    let is_own = |message: &Message| message.persona() == Some(persona.id);
    let last = |is_wanted: &dyn Fn(&Message) -> bool| {
        let message = scene.history.iter().rfind(|it| is_wanted(it));
        // On one line and under its speaker's name, as in the history.
        let text = message.map(|it| inline(&unindented(&spoken(writer, it).1))).unwrap_or_default();
        Value { text, is_volatile: true, quotes_message: true }
    };
    match field {
        Field::Description => part(Slot::Description),
        Field::Personality => part(Slot::Personality),
        Field::Scenario => part(Slot::Scenario),
        Field::Samples => {
            let items = samples::samples(writer).items;
            let texts: Vec<_> = items.iter().map(|it| it.piece.text.as_str()).collect();
            let is_volatile = items.iter().any(|it| it.is_volatile);
            Value { text: texts.join("\n"), is_volatile, quotes_message: false }
        }
        Field::LastMessage => last(&|_| true),
        Field::LastOfOthers => last(&|it| !is_own(it)),
        Field::LastOfOwn => last(&is_own),
        Field::Occasion => Value {
            text: scene.occasion().name().to_owned(),
            is_volatile: true,
            quotes_message: false,
        },
    }
}
