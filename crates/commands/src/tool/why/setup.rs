//! What managers have written: prompts, notes, personas, and the server's own descriptions.

use tabane_domain::{Capability, ChannelId, ContextNote, Expression, Persona, tool_name};
use tabane_prompt::presets::Preset;
use tabane_prompt::{BlockId, Source};

use super::{Inquiry, Stored};
use crate::prelude::*;

impl Inquiry<'_> {
    pub(super) fn setup(&self) -> Vec<Stored> {
        let (here, settings) = (self.here, self.here.settings());
        let system =
            settings.system_prompt.clone().unwrap_or_else(|| Preset::Default.text(here.locale));
        let is_replaced = self.scene.channel_prompt.as_ref().is_some_and(|it| it.replaces);
        let system = self.if_in(phrase!("why-system-prompt"), &system).map(|stored| {
            let stored = stored.piece_in(&[BlockId::System], Source::Text);
            let persona = &self.scene.persona;
            let has_own = persona
                .system_prompt
                .is_some()
                .then(|| phrase!("why-own-system-prompt", name = &persona.name));
            stored
                .barred(is_replaced.then(|| phrase!("why-replaced")))
                .barred(has_own)
                .barred(self.yields_to_preset())
        });
        let note = self.note(self.cx.say(phrase!("whole-server")), settings.note.as_ref());
        let mut found: Vec<_> = system.into_iter().chain(note).collect();
        found.extend(here.records.setup.personas.iter().flat_map(|it| self.persona(it)));
        let mut channels: Vec<_> = here.records.state.channels.keys().copied().collect();
        channels.sort_unstable();
        found.extend(channels.into_iter().flat_map(|channel| self.channel(channel)));
        found.extend(self.surroundings());
        found.extend(here.server.emojis.iter().filter_map(|it| self.emoji(it)));
        found.extend(here.server.stickers.iter().filter_map(|it| self.sticker(it)));
        found
    }

    fn note(&self, holder: String, note: Option<&ContextNote>) -> Option<Stored> {
        let stored = self.if_in(phrase!("why-note", holder = holder), &note?.text)?;
        let stored = stored.piece_in(&[BlockId::History], Source::ContextNote);
        let is_beaten = note != self.scene.note.as_ref();
        Some(stored.barred(is_beaten.then(|| phrase!("why-note-beaten"))))
    }

    fn persona(&self, persona: &Persona) -> Vec<Stored> {
        let what =
            |part: &str| Phrase::new(format!("why-persona.{part}")).with("name", &persona.name);
        let piece = |part, text: &str, block, source| {
            Some(self.if_in(what(part), text)?.piece_in(block, source))
        };
        let mut found = Vec::new();
        let is_replaced = self.scene.channel_prompt.as_ref().is_some_and(|it| it.replaces);
        found.extend(persona.system_prompt.iter().filter_map(|prompt| {
            let stored = self
                .if_in(phrase!("why-system-prompt"), prompt)?
                .piece_in(&[BlockId::System], Source::Text);
            Some(stored.barred(is_replaced.then(|| phrase!("why-replaced"))))
        }));
        found.extend(
            persona.prompt.iter().filter_map(|prompt| {
                piece("prompt", prompt, &[BlockId::PersonaPrompt], Source::Text)
            }),
        );
        found.extend(persona.attributes.iter().filter_map(|it| {
            piece("attribute", &it.value, &[BlockId::Attributes], Source::Attribute(it.id))
        }));
        found.extend(persona.samples.iter().filter_map(|it| {
            let mut sides = [&it.value.user_says, &it.value.bot_says].into_iter();
            sides.find_map(|says| piece("sample", says, &[BlockId::Samples], Source::Sample(it.id)))
        }));
        found.extend(persona.sprites.iter().filter_map(|it| {
            let source = || Source::Sprite(it.name.clone());
            let mut texts = [&it.name].into_iter().chain(&it.usage);
            texts.find_map(|text| piece("sprite", text, &[BlockId::Sprites], source()))
        }));
        found.extend(self.note(persona.name.clone(), persona.note.as_ref()));
        let greetings = persona.greetings.iter().filter_map(|it| self.if_in(what("greeting"), it));
        found.extend(
            greetings.map(|stored| stored.otherwise(phrase!("why-greeting", name = &persona.name))),
        );
        if found.is_empty() && self.elsewhere_in_request().is_none() {
            let mut names =
                [&persona.name].into_iter().chain(&persona.nickname).chain(&persona.triggers);
            let name = names.find_map(|name| self.if_in(what("name"), name));
            found.extend(name.map(|stored| stored.otherwise(phrase!("why-trigger"))));
        }
        found
            .into_iter()
            .map(|it| it.barred_above_all(self.others_persona(Some(persona.id))))
            .collect()
    }

    fn channel(&self, channel: ChannelId) -> Vec<Stored> {
        let here = self.here;
        let is_own = [Some(here.channel.id), here.channel.thread.map(|it| it.parent)]
            .contains(&Some(channel));
        let Some(record) = here.records.state.channels.get(&channel) else { return Vec::new() };
        if !is_own && !self.may_tell_of(channel) {
            return Vec::new();
        }
        let name = here.channel_name(channel);
        let prompt = record.settings.prompt.as_ref().and_then(|prompt| {
            let stored =
                self.if_in(phrase!("why-channel-prompt", channel = &name), &prompt.text)?;
            let block: &[_] =
                if prompt.replaces { &[BlockId::System] } else { &[BlockId::ChannelPrompt] };
            let is_replaced = Some(prompt) != self.scene.channel_prompt.as_ref();
            Some(
                stored
                    .piece_in(block, Source::Text)
                    .barred(is_replaced.then(|| phrase!("why-replaced"))),
            )
        });
        let note = self.note(format!("#{name}"), record.settings.note.as_ref());
        let elsewhere = || (!is_own).then(|| phrase!("why-holds-elsewhere", channel = &name));
        prompt.into_iter().chain(note).map(|stored| stored.barred_above_all(elsewhere())).collect()
    }

    fn surroundings(&self) -> Option<Stored> {
        let (server, channel) = (&self.here.server, &self.here.channel);
        let parent = channel.thread.and_then(|thread| server.channels.get(&thread.parent));
        let topic = parent.unwrap_or(channel).topic.iter();
        let mut texts = [&server.name].into_iter().chain(&server.description).chain(topic);
        let stored = texts.find_map(|text| self.if_in(phrase!("why-text"), text))?;
        (!server.is_dm).then(|| stored.piece_in(&[BlockId::ServerInfo], Source::Text))
    }

    fn expression(&self, expression: &Expression) -> Option<Stored> {
        let description = self.here.records.setup.descriptions.get(&expression.id);
        let what = || phrase!("why-expression", name = &expression.name);
        let mut texts = [&expression.name].into_iter().chain(description);
        let stored = texts.find_map(|text| self.if_in(what(), text))?;
        let blocks = &[BlockId::Emojis, BlockId::Stickers];
        Some(stored.piece_in(blocks, Source::Expression(expression.id)))
    }

    fn emoji(&self, emoji: &Expression) -> Option<Stored> {
        Some(self.expression(emoji)?.barred(self.gate(Capability::EmojiUsage)))
    }

    fn sticker(&self, sticker: &Expression) -> Option<Stored> {
        let stored = self.expression(sticker)?.barred(self.gate(Capability::StickerUsage));
        let has_tool = self.next.report.tools.iter().any(|it| it.name == tool_name::SELECT_STICKER);
        Some(stored.barred((!has_tool).then(|| phrase!("why-no-tools"))))
    }
}
