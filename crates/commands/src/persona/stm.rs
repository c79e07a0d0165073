//! `/persona stm`: seeing and changing a persona's summary of this channel.

use tabane_domain::{Capability, PersonaId, ShortTerm};

use crate::Result;
use crate::prelude::*;

command! {
    "persona stm view", Anyone, Reading, View { #[Selected] persona: Option<String> = persona() }
    "persona stm edit", Manager, Local, Edit {
        #[Asked] text: Option<String> = text(limits::SUMMARY_CHARS),
        #[Selected] persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![View::command(), Edit::command()]
}

async fn summary_here(cx: &Cx<'_>, persona: PersonaId) -> Result<Option<String>> {
    if cx.here.hides_past() {
        refuse!("channel-hides-past");
    }
    let channel = cx.here.channel.id;
    let (entry, refreshed_at) = (
        cx.store().short_term(channel, persona).await?,
        cx.here.records.state.refreshed_at(channel),
    );
    Ok(entry.and_then(|it| it.summary_after(refreshed_at).map(str::to_owned)))
}

impl Run for View {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona_or_lead(self.persona.as_deref())?;
        let done = match summary_here(cx, persona.id).await? {
            Some(summary) => phrase!("stm-summary", name = &persona.name, text = summary),
            None => phrase!("stm-no-summary", name = &persona.name),
        };
        cx.done_under(Capability::ShortTermMemory, done)
    }
}

impl Run for Edit {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let persona = cx.persona_or_lead(cx.given::<String>("persona").as_deref())?;
        Ok(Subject::default().with_any("text", summary_here(cx, persona.id).await?))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona_or_lead(self.persona.as_deref())?;
        if cx.here.hides_past() {
            refuse!("channel-hides-past");
        }
        let summary = cx.text(self.text)?;
        let channel = cx.here.channel.id;
        let summarised_at =
            cx.caller.moment.max(cx.here.records.state.refreshed_at(channel).next());
        let entry = ShortTerm {
            channel,
            persona: persona.id,
            summary: Some(summary),
            summarised_at,
            is_managers: true,
            ..ShortTerm::default()
        };
        let mut tx = cx.write().await?;
        tx.change_channel(cx.server(), &cx.here.channel, |_| {}).await?;
        tx.save_summary(cx.server(), &entry).await?;
        tx.commit().await?;
        cx.done_under(Capability::ShortTermMemory, phrase!("stm-saved", name = &persona.name))
    }
}
