//! `/conditioning`: rewards and punishments, which a persona counts and reacts to.

use tabane_domain::{Action, Capability, Conditioning, ConditioningId, Message, Speaker, text};
use tabane_engine::{ChannelContext, Engine, Post, TurnRequest};
use tabane_store::PostRecord;

use crate::Result;
use crate::prelude::*;

command! {
    "conditioning", Anyone, Personal, Treat {
        reason: Option<String> = text(limits::REASON_CHARS),
        #[Selected] persona: Option<String> = persona(),
    }
    "conditioning manage", Manager, Local, Manage {
        #[Target] remove: Option<String> = suggested(Topic::Conditioning),
    }
    "conditioning reactions", Manager, Home, CountReactions { enabled: bool = flag() }
}

pub(crate) fn commands() -> Vec<Command> {
    let treat = |action: &Action| {
        Treat::command()
            .named(if action.is_reward() { "reward" } else { "punish" })
            .named(action.name())
    };
    Action::ALL.iter().map(treat).chain([Manage::command(), CountReactions::command()]).collect()
}

impl Run for Treat {
    const NEEDS: &'static [Need] = &[
        Need::Gate(Capability::Conditioning),
        Need::Access,
        Need::Permission(|it| it.members_condition),
    ];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let action = Action::from_name(cx.last_word())
            .ok_or(phrase!("command-unknown", path = cx.spec.path))?;
        let (persona, caller, at) =
            (cx.speaker(self.persona.as_deref())?, &cx.caller.account, cx.here.at());
        if let Some(reminder) = cx.gate_reminder(Capability::Conditioning) {
            return Err(reminder.into());
        }
        if !cx.here.settings().members_condition && !cx.is_manager() {
            refuse!("members-may-not");
        }
        cx.admit_call(&persona)?;
        let reason =
            self.reason.map(|reason| text::one_line(&reason)).filter(|reason| !reason.is_empty());
        let is_hidden = cx.store().privacy_choices([caller.id], &[]).await?.is_hidden(caller.id);
        let entry = Conditioning {
            id: ConditioningId(0),
            persona: persona.id,
            action,
            reason: reason.clone().filter(|_| !is_hidden && !cx.here.hides_past()),
            count: 1,
            by: caller.id,
            channel: at.channel,
        };
        let mut tx = cx.write().await?;
        if entry.reason.is_some() {
            // A prompt quotes a reason under its author's name.
            tx.upsert_people(at.server, &[caller]).await?;
        }
        tx.add_conditioning(at.server, &entry).await?;
        tx.commit().await?;

        let deed = Phrase::new(format!("deed.{}", action.name()))
            .with("name", &caller.name)
            .with("persona", &persona.name);
        let text = cx.say(reason.map_or(deed.clone(), |reason| {
            phrase!("deed-with-reason", deed = deed, reason = reason)
        }));
        let text = tabane_prompt::dice::unmarked(&text).into_owned();
        let id = cx
            .responder
            .announce(&Post { text: text.clone(), is_notice: true, ..Post::default() })
            .await?;
        let (speaker, author) = (Speaker::Event, caller.clone());
        let record = PostRecord { id, speaker, asker: Some(caller.id), ..PostRecord::default() };
        cx.engine
            .channels()
            .store_post(
                at,
                record,
                Message { id, channel: at.channel, author, speaker, text, ..Message::default() },
            )
            .await?;
        cx.engine
            .channels()
            .request_turn(
                at,
                TurnRequest { triggers: vec![id], ..TurnRequest::unprompted(persona.id, caller) },
            )
            .await?;
        Ok(Reply::Announced)
    }
}

/// Each entry as a line, with its reason only where that may be heard.
pub(crate) async fn entries(
    engine: &Engine,
    here: &ChannelContext,
) -> Result<Vec<(ConditioningId, Phrase)>> {
    let all = &here.records.state.conditioning;
    let choices = engine
        .store()
        .privacy_choices(all.iter().map(|entry| entry.by).collect::<Vec<_>>(), &[])
        .await?;
    let line = |entry: &Conditioning| {
        let reason = entry
            .reason
            .as_deref()
            .filter(|_| here.may_hear(entry.channel) && !choices.is_hidden(entry.by));
        let persona = here.records.setup.persona(entry.persona).map(|persona| persona.name.clone());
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
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let Some(typed) = cx.given::<String>("remove") else { return Ok(Subject::default()) };
        let id = ConditioningId(cx.id(&typed)?);
        let entry = entries(cx.engine, &cx.here).await?.into_iter().find(|entry| entry.0 == id);
        let (_, line) = entry.ok_or(phrase!("conditioning-unknown", id = id))?;
        Ok(Subject::removal(Some(cx.say(line))))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let entries = entries(cx.engine, &cx.here).await?;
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

impl Run for CountReactions {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("enabled", cx.here.settings().reactions_condition))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let mut tx = cx.write().await?;
        tx.change_settings(cx.server(), |settings| settings.reactions_condition = self.enabled)
            .await?;
        if !self.enabled {
            // A reaction that is taken back from now on would go unseen.
            tx.clear_ratings(cx.server()).await?;
        }
        tx.commit().await?;
        let gates =
            [Capability::Reactions, Capability::Conditioning].map(|gate| cx.gate_reminder(gate));
        match self.enabled {
            true => cx.done_lines([Some(phrase!("reactions-count"))].into_iter().chain(gates)),
            false => cx.done(phrase!("reactions-do-not-count")),
        }
    }
}
