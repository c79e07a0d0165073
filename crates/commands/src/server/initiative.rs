//! `/server initiative`: whether, and how often, a persona speaks first in a channel.

use tabane_domain::markup::literal;
use tabane_domain::{ChannelId, ChannelRef, Initiative, InitiativeLevel, WakingHours, text};
use tabane_engine::ChannelContext;
use tabane_store::Job;

use crate::Result;
use crate::prelude::*;

const INTERESTS_CHARS: usize = 2_000;
/// Given in place of interests, each of these goes back to the persona's own.
const OWN_INTERESTS: [&str; 2] = ["auto", "自動"];

command! {
    "server initiative", Manager, Local, SetInitiative {
        level: InitiativeLevel = choice::<InitiativeLevel>(),
        #[Target] channel: Option<ChannelId> = channel(),
        persona: Option<String> = persona(),
        hours: Option<String> = text(30),
        interests: Option<String> = text(INTERESTS_CHARS),
    }
    "server initiative try", Manager, Local, TryInitiative { channel: ChannelId = channel() }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetInitiative::command(), TryInitiative::command().on(crate::Surface::Button)]
}

impl Run for SetInitiative {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let initiative = cx.channel_settings(cx.given_channel()).initiative.unwrap_or_default();
        let WakingHours { from, to } = cx.here.settings().waking_hours;
        Ok(Subject::of("level", initiative.level.name())
            .with_any("persona", cx.name_of(initiative.persona))
            .with("hours", format!("{from}-{to}"))
            .with("interests", initiative.interests.join(", ")))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (level, channel) = (self.level, cx.channel(self.channel));
        let hours = self.hours.filter(|it| !it.is_empty());
        let hours = hours
            .map(|typed| WakingHours::parse(&typed).ok_or(phrase!("hours-unreadable")))
            .transpose()?;
        if hours.is_some() && cx.server().is_playground() {
            refuse!("hours-not-in-playground");
        }
        // Whatever is left out stays as it is.
        let mut initiative =
            Initiative { level, ..cx.channel_settings(channel).initiative.unwrap_or_default() };
        if let Some(typed) = self.interests {
            let is_own = OWN_INTERESTS.contains(&text::key(&typed).as_str());
            initiative.interests = if is_own { Vec::new() } else { text::list(&typed) };
        }
        if initiative.interests.len() > limits::INTERESTS {
            refuse!("interests-too-many", limit = limits::INTERESTS);
        }
        let at = ChannelRef { server: cx.server(), channel: channel.id };
        let there = if level == InitiativeLevel::Off {
            cx.engine.context(at).await?
        } else {
            cx.destination(at).await?
        };
        if let Some(typed) = self.persona {
            initiative.persona = cx.chosen_speaker_in(&there, &typed)?;
        }
        save(cx, &there, initiative.clone()).await?;
        if let Some(hours) = hours {
            cx.change_settings(|settings| settings.waking_hours = hours).await?;
        }
        if level == InitiativeLevel::Off {
            return cx.done(phrase!("initiative-off", channel = &channel.name));
        }
        let there = cx.engine.context(at).await?;
        let buttons = vec![cx.button(
            phrase!("button-try-follow-up"),
            "server initiative try",
            &[("channel", channel.id.to_string())],
        )];
        Ok(Reply::Answer(Answer {
            buttons,
            is_menu: true,
            ..cx.answer_lines(described(cx, &there, &initiative))
        }))
    }
}

pub(crate) async fn save(
    cx: &Cx<'_>,
    there: &ChannelContext,
    initiative: Initiative,
) -> Outcome<()> {
    let mut tx = cx.write().await?;
    tx.change_channel(cx.server(), &there.channel, |it| it.settings.initiative = Some(initiative))
        .await?;
    tx.schedule(Job::follow_up(there.at()), cx.now()).await?;
    Ok(tx.commit().await?)
}

fn described(cx: &Cx, there: &ChannelContext, initiative: &Initiative) -> Vec<Phrase> {
    let (settings, persona) = (there.settings(), there.chosen_or_lead(initiative.persona));
    let WakingHours { from, to } = settings.waking_hours;
    let set = phrase!(
        "initiative-set",
        channel = &there.channel.name,
        tries = initiative.level.pace().tries_a_day,
        hours = format!("{from}:00–{to}:00"),
        zone = settings.zone.name()
    );
    let mut interests = initiative.interests.clone();
    if interests.is_empty() {
        let speakers = there
            .present()
            .into_iter()
            .filter(|it| initiative.persona.is_none_or(|own| own == it.id));
        interests.extend(speakers.flat_map(|it| cx.engine.channels().interests_of(it).to_vec()));
    }
    let interests = match interests.is_empty() {
        true => phrase!("initiative-no-interests", persona = &persona.name),
        false => phrase!(
            "initiative-interests",
            interests = literal(&text::shorten(&interests.join(" / "), 600))
        ),
    };
    let no_notes = there.notes_model(&cx.engine.services().models).err();
    [set, interests]
        .into_iter()
        .chain(no_notes.map(|cause| phrase!("initiative-no-notes", cause = cause)))
        .collect()
}

impl Run for TryInitiative {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let there =
            cx.destination(ChannelRef { server: cx.server(), channel: self.channel }).await?;
        cx.engine.follow_ups().try_now(&there).await?;
        cx.done(phrase!("initiative-trying", channel = &there.channel.name))
    }
}
