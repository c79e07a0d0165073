//! What a note, a model or a preset is chosen for.

use std::sync::Arc;

use tabane_domain::{Channel, ChannelId, ContextNote, ModelChoice, Persona, PresetId};
use tabane_llm::Model;

use crate::Result;
use crate::prelude::*;

pub(super) enum Holder<'a> {
    Server,
    Persona(Arc<Persona>),
    Channel(&'a Channel),
}

impl<'a> Holder<'a> {
    pub fn of(cx: &'a Cx, persona: Option<&str>, channel: Option<ChannelId>) -> Result<Self> {
        Ok(match (cx.named_persona(persona)?, channel) {
            (Some(_), Some(_)) => refuse!("persona-or-channel"),
            (Some(persona), None) => Self::Persona(persona),
            (None, Some(_)) => Self::Channel(cx.channel(channel)),
            (None, None) => Self::Server,
        })
    }

    /// The one that the `persona` and `channel` options name.
    pub fn given(cx: &'a Cx) -> Result<Self> {
        Self::of(cx, cx.given::<String>("persona").as_deref(), cx.given("channel"))
    }

    /// A playground shares no channel's settings with its home.
    pub fn holds(&self, subject: Subject) -> Subject {
        subject.local_if(matches!(self, Self::Channel(_)))
    }

    pub fn preset(&self, cx: &Cx) -> Option<PresetId> {
        match self {
            Self::Server => cx.here.settings().preset,
            Self::Persona(persona) => persona.preset,
            Self::Channel(channel) => cx.channel_settings(channel).preset,
        }
    }

    pub fn name(&self, cx: &Cx) -> String {
        match self {
            Self::Server => cx.say(phrase!("whole-server")),
            Self::Persona(persona) => persona.name.clone(),
            Self::Channel(channel) => format!("#{}", channel.name),
        }
    }

    pub fn note(&self, cx: &Cx) -> Option<ContextNote> {
        match self {
            Self::Server => cx.here.settings().note.clone(),
            Self::Persona(persona) => persona.note.clone(),
            Self::Channel(channel) => cx.channel_settings(channel).note,
        }
    }

    pub fn model(&self, cx: &Cx) -> Option<ModelChoice> {
        match self {
            Self::Server => cx.here.settings().model.clone(),
            Self::Persona(persona) => persona.model.clone(),
            Self::Channel(channel) => cx.channel_settings(channel).model,
        }
    }

    /// The model that answers for it, if `own` is its own choice.
    pub fn answering_model<'c>(&self, cx: &'c Cx, own: Option<&ModelChoice>) -> &'c Arc<Model> {
        let setup = &cx.here.records.setup;
        let (main, mut inherited) = (setup.main_persona(), Vec::new());
        if let Self::Channel(channel) = self {
            let parent =
                channel.thread.and_then(|it| cx.here.records.state.channels.get(&it.parent));
            inherited.extend(parent.iter().flat_map(|it| &it.settings.model).chain(&main.model));
        }
        inherited.extend(setup.settings.model.iter().filter(|_| !matches!(self, Self::Server)));
        let name = own.into_iter().chain(inherited).find_map(|choice| choice.name.as_deref());
        cx.here.models(&cx.engine.services().models).get(name)
    }

    pub async fn choose_preset(&self, cx: &Cx<'_>, preset: Option<PresetId>) -> Outcome<()> {
        match self {
            Self::Server => cx.change_settings(|it| it.preset = preset).await?,
            Self::Channel(channel) => cx.change_channel(channel, |it| it.preset = preset).await?,
            Self::Persona(persona) => {
                cx.change_persona(persona.id, |it| {
                    it.preset = preset;
                    Ok(())
                })
                .await?;
            }
        }
        Ok(())
    }

    pub async fn change(
        &self,
        cx: &Cx<'_>,
        change: impl FnOnce(&mut Option<ContextNote>, &mut Option<ModelChoice>) + Send,
    ) -> Outcome<()> {
        match self {
            Self::Server => cx.change_settings(|it| change(&mut it.note, &mut it.model)).await?,
            Self::Channel(channel) => {
                cx.change_channel(channel, |it| change(&mut it.note, &mut it.model)).await?
            }
            Self::Persona(persona) => {
                cx.change_persona(persona.id, |it| {
                    change(&mut it.note, &mut it.model);
                    Ok(())
                })
                .await?;
            }
        }
        Ok(())
    }
}
