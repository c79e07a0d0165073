//! What a note or a model is chosen for.

use tabane_domain::{Channel, ChannelId, ContextNote, ModelChoice, Persona};

use crate::prelude::*;

pub(super) enum Holder<'a> {
    Server,
    Persona(std::sync::Arc<Persona>),
    Channel(&'a Channel),
}

impl<'a> Holder<'a> {
    pub fn of(cx: &'a Cx, persona: Option<&str>, channel: Option<ChannelId>) -> Outcome<Self> {
        Ok(match (cx.named_persona(persona)?, channel) {
            (Some(_), Some(_)) => refuse!("persona-or-channel"),
            (Some(persona), None) => Self::Persona(persona),
            (None, Some(_)) => Self::Channel(cx.channel(channel)),
            (None, None) => Self::Server,
        })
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
