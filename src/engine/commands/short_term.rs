//! `/persona stm` and `/server stm`: seeing and changing short-term memory.

use jiff::Timestamp;

use super::prelude::*;
use crate::domain::{Capability, ChannelId, PersonaId, ShortTerm, text};
use crate::engine::Result;

command! {
    "persona stm view", Anyone, View { persona: Option<String> = persona() }
    "persona stm edit", Manager, Edit {
        text: Option<String> = text(limits::SUMMARY_CHARS),
        persona: Option<String> = persona(),
    }
    "server stm manage", Manager, Manage { clear: Option<ChannelId> = channel() }
}

pub(super) fn commands() -> Vec<Command> {
    vec![View::command(), Edit::command(), Manage::command()]
}

async fn summary_here(cx: &Cx<'_>, persona: PersonaId) -> Result<Option<String>> {
    let channel = cx.site.place.id;
    let (entry, cut) =
        (cx.store().short_term(channel, persona).await?, cx.site.records.state.cut(channel));
    Ok(entry.and_then(|it| it.summary_after(cut).map(str::to_owned)))
}

impl Run for View {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let done = match summary_here(cx, persona.id).await? {
            Some(summary) => phrase!("stm-summary", name = &persona.name, text = summary),
            None => phrase!("stm-no-summary", name = &persona.name),
        };
        cx.done_under(Capability::ShortTermMemory, done)
    }
}

impl Run for Edit {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let summary =
            cx.text(self.text, &summary_here(cx, persona.id).await?.unwrap_or_default())?;
        let channel = cx.site.place.id;
        let summarised_at = cx.caller.moment.max(cx.site.records.state.cut(channel).next());
        let entry = ShortTerm {
            channel,
            persona: persona.id,
            summary: Some(summary),
            summarised_at,
            ..ShortTerm::default()
        };
        let mut tx = cx.write().await?;
        tx.change_channel(cx.server(), &cx.site.place, |_| {}).await?;
        tx.save_summary(cx.server(), &entry).await?;
        tx.commit().await?;
        cx.done_under(Capability::ShortTermMemory, phrase!("stm-saved", name = &persona.name))
    }
}

impl Run for Manage {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if let Some(channel) = self.clear {
            let mut tx = cx.write().await?;
            tx.clear_short_terms(&[channel]).await?;
            tx.commit().await?;
            return cx.done(phrase!("stm-cleared", channel = &cx.place(self.clear).name));
        }
        let (entries, now) = (cx.store().all_short_terms(cx.server()).await?, Timestamp::now());
        let lines =
            entries.iter().filter(|entry| cx.site.may_hear(entry.channel)).filter_map(|entry| {
                let cut = cx.site.records.state.cut(entry.channel);
                let latest =
                    Some(entry.spoke_at.max(entry.summarised_at)).filter(|&latest| latest > cut)?;
                Some(cx.say(phrase!(
                "stm-entry",
                channel = cx.site.channel_name(entry.channel),
                name = cx.scope_name(Some(entry.persona)),
                hours = now.duration_since(latest.sent_at()).as_hours().max(0),
                text = entry.summary_after(cut).map_or("—".to_owned(), |it| text::excerpt(it, 150)),
            )))
            });
        cx.list(phrase!("stm-heading"), lines, phrase!("stm-empty"))
    }
}
