//! `/conditioning`: rewards and punishments, which a persona counts and reacts to.

use super::prelude::*;
use crate::domain::{Action, Capability, Conditioning, ConditioningId, Message, Speaker, text};
use crate::engine::rooms::Ask;
use crate::engine::{Engine, Post, Result, Site};
use crate::store::PostRecord;

command! {
    "conditioning", Anyone, Treat {
        reason: Option<String> = text(limits::REASON_CHARS),
        persona: Option<String> = persona(),
    }
    "conditioning manage", Manager, Manage { remove: Option<String> = suggested(Topic::Conditioning) }
}

pub(super) fn commands() -> Vec<Command> {
    let treat = |action: &Action| {
        Treat::command()
            .named(if action.is_reward() { "reward" } else { "punish" })
            .named(action.name())
    };
    Action::ALL.iter().map(treat).chain([Manage::command()]).collect()
}

impl Run for Treat {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let action = Action::from_name(cx.last_word())
            .ok_or(phrase!("command-unknown", path = cx.spec.path))?;
        let (persona, caller, at) =
            (cx.persona(self.persona.as_deref())?, &cx.caller.account, cx.site.at());
        if let Some(reminder) = cx.gate_reminder(Capability::Conditioning) {
            return Err(reminder.into());
        }
        if !cx.site.settings().members_condition && !cx.is_manager() {
            refuse!("members-may-not");
        }
        cx.check_may_address(&persona)?;
        let reason =
            self.reason.map(|reason| text::one_line(&reason)).filter(|reason| !reason.is_empty());
        let is_hidden = cx.store().withheld([caller.id], &[]).await?.is_hidden(caller.id);
        let entry = Conditioning {
            id: ConditioningId(0),
            persona: persona.id,
            action,
            reason: reason.clone().filter(|_| !is_hidden),
            count: 1,
            by: caller.id,
            channel: at.channel,
        };
        let mut tx = cx.write().await?;
        tx.condition(at.server, &entry).await?;
        tx.commit().await?;

        let deed = Phrase::new(format!("deed.{}", action.name()))
            .with("name", &caller.name)
            .with("persona", &persona.name);
        let text = cx.say(reason.map_or(deed.clone(), |reason| {
            phrase!("deed-with-reason", deed = deed, reason = reason)
        }));
        let id = cx
            .responder
            .announce(&Post { text: text.clone(), is_notice: true, ..Post::default() })
            .await?;
        let (speaker, author) = (Speaker::Event, caller.clone());
        let record = PostRecord { id, speaker, asker: Some(caller.id), ..PostRecord::default() };
        cx.engine
            .keep_post(
                at,
                record,
                Message { id, channel: at.channel, author, speaker, text, ..Message::default() },
            )
            .await?;
        cx.engine
            .ask(at, Ask { triggers: vec![id], ..Ask::unprompted(persona.id, caller) })
            .await?;
        Ok(Reply::Announced)
    }
}

/// Each entry as a line, with its reason only where that may be heard.
pub(super) async fn entries(engine: &Engine, site: &Site) -> Result<Vec<(ConditioningId, Phrase)>> {
    let all = &site.records.state.conditioning;
    let withheld =
        engine.store().withheld(all.iter().map(|entry| entry.by).collect::<Vec<_>>(), &[]).await?;
    let line = |entry: &Conditioning| {
        let reason = entry
            .reason
            .as_deref()
            .filter(|_| site.may_hear(entry.channel) && !withheld.is_hidden(entry.by));
        let persona = site.records.setup.persona(entry.persona).map(|persona| persona.name.clone());
        let action = Phrase::new(format!("action.{}", entry.action.name()));
        let line = phrase!(
            "conditioning-entry",
            persona = persona.unwrap_or_default(),
            action = action,
            count = entry.count,
            reason = reason.unwrap_or("—")
        );
        (entry.id, line)
    };
    Ok(all.iter().map(line).collect())
}

impl Run for Manage {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let entries = entries(cx.engine, &cx.site).await?;
        let Some(typed) = self.remove else {
            let lines = entries.into_iter().map(|(id, line)| format!("[{id}] {}", cx.say(line)));
            return cx.list(phrase!("conditioning-heading"), lines, phrase!("conditioning-empty"));
        };
        let id = ConditioningId(cx.id(&typed)?);
        let (_, line) = entries
            .into_iter()
            .find(|entry| entry.0 == id)
            .ok_or(phrase!("conditioning-unknown", id = id))?;
        let mut tx = cx.write().await?;
        tx.remove_conditioning(cx.server(), id).await?;
        tx.commit().await?;
        cx.done(phrase!("conditioning-removed", entry = line))
    }
}
