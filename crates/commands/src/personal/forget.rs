//! `/personal forget`: removes what the caller said about one thing, and what was made of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tabane_domain::{
    ChannelId, ConditioningId, Failure, Memory, MemoryId, Message, MessageId, ReminderId, ServerId,
    text,
};
use tabane_engine::Button;
use tabane_search::matches;

use super::forget_noted::Noted;
use crate::prelude::*;
use crate::{Result, Surface};

/// The most of each kind that one confirmation covers. All are listed, so that nothing goes unseen.
pub(super) const MAX_FORGOTTEN: usize = 15;
pub(super) const QUOTE_CHARS: usize = 80;

command! {
    "personal forget", Anyone, Personal, Forget { text: String = text(500) }
    "personal forget confirm", Anyone, Personal, ConfirmForget { matches: String = text(10_000) }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Forget::command(), ConfirmForget::command().on(Surface::Button)]
}

#[derive(Default, Serialize, Deserialize)]
struct Matches {
    /// Whose they are. A button that others can see must not work for them.
    of: tabane_domain::UserId,
    messages: Vec<MessageId>,
    memories: Vec<MemoryId>,
    reasons: Vec<ConditioningId>,
    #[serde(default)]
    reminders: Vec<ReminderId>,
    summaries: Vec<ChannelId>,
    noted: Noted,
}

pub(super) async fn messages_of(
    cx: &Cx<'_>,
    server: Option<ServerId>,
    is_wanted: impl Fn(&Message) -> bool,
) -> Result<Vec<Message>> {
    let (mut found, mut after) = (Vec::new(), MessageId(0));
    loop {
        let page = cx.store().messages_by(cx.caller.account.id, server, after).await?;
        let Some(last) = page.last() else { return Ok(found) };
        after = last.id;
        found.extend(page.into_iter().filter(&is_wanted));
    }
}

/// Whether the caller may read a memory about them. They may not if others taught it in a channel
/// that is closed to them, nor a secret that only came of their words.
pub(super) fn is_theirs_to_see(cx: &Cx, memory: &Memory) -> bool {
    let user = cx.caller.account.id;
    let is_their_word = memory.taught_by.map_or(!memory.is_secret, |teacher| teacher == user);
    (!memory.is_secret
        || memory.concerns(user)
        || cx.is_manager() && cx.here.records.state.memories.contains(memory))
        && (is_their_word || cx.here.may_hear_memory(memory))
}

impl Forget {
    /// The caller's own messages, and the replies to them, which often repeat their words.
    async fn messages(&self, cx: &Cx<'_>) -> Result<Vec<Message>> {
        let (here, user) = (&cx.here, cx.caller.account.id);
        let is_match = |message: &Message| message.texts().any(|text| matches(&self.text, text));
        // The window comes first, as fetching it may bring the store up to date.
        let window = cx.engine.channels().window(here.at()).await.unwrap_or_default();
        let held: Vec<_> = window.iter().filter(|it| is_match(it)).collect();
        let mut theirs = messages_of(cx, Some(cx.server()), is_match).await?;
        theirs.extend(
            held.iter().filter(|it| it.person() == Some(user)).map(|it| Message::clone(it)),
        );
        let mut after = MessageId(0);
        loop {
            let replies = cx.store().replies_to(cx.server(), user, after).await?;
            let Some(&last) = replies.last() else { break };
            theirs.extend(cx.store().messages(&replies).await?.into_iter().filter(is_match));
            theirs.extend(
                held.iter().filter(|it| replies.contains(&it.id)).map(|it| Message::clone(it)),
            );
            after = last;
        }
        let found: BTreeMap<_, _> = theirs.into_iter().map(|it| (it.id, it)).collect();
        let choices = cx.store().privacy_choices([], &found.values().collect::<Vec<_>>()).await?;
        Ok(found.into_values().rev().filter(|message| !choices.is_removed(message)).collect())
    }
}

impl Run for Forget {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (here, user) = (&cx.here, cx.caller.account.id);
        let quote = |text: &str| text::excerpt(text, QUOTE_CHARS);
        let mut chosen = Matches { of: user, ..Matches::default() };
        let mut lines = vec![phrase!("forget-heading")];

        let is_theirs = |it: &&Memory| {
            (it.concerns(user) || it.taught_by == Some(user)) && is_theirs_to_see(cx, it)
        };
        let everywhere = cx.store().everywhere_memories(&[user]).await?;
        let memories = here.records.state.memories.iter().chain(&everywhere).filter(is_theirs);
        let memories: Vec<_> = memories.filter(|it| matches(&self.text, &it.text)).collect();
        for memory in memories.iter().take(MAX_FORGOTTEN) {
            chosen.memories.push(memory.id);
            lines.push(phrase!("forget-memory", id = memory.id, quote = quote(&memory.text)));
        }
        let deeds = here.records.state.conditioning.iter().filter(|it| it.by == user);
        let reasons = deeds.filter_map(|it| Some((it.id, it.reason.as_deref()?)));
        let reasons: Vec<_> = reasons.filter(|(_, reason)| matches(&self.text, reason)).collect();
        for &(id, reason) in reasons.iter().take(MAX_FORGOTTEN) {
            chosen.reasons.push(id);
            lines.push(phrase!("forget-reason", quote = quote(reason)));
        }
        let mut reminders = cx.store().agenda(cx.server(), user).await?.reminders;
        reminders.retain(|it| matches(&self.text, &it.text));
        for reminder in reminders.iter().take(MAX_FORGOTTEN) {
            chosen.reminders.push(reminder.id);
            lines.push(phrase!("forget-reminder", id = reminder.id, quote = quote(&reminder.text)));
        }
        let messages = self.messages(cx).await?;
        for message in messages.iter().take(MAX_FORGOTTEN) {
            chosen.messages.push(message.id);
            lines.push(phrase!(
                "forget-message",
                name = &message.author.name,
                quote = quote(message.texts().next().unwrap_or_default())
            ));
        }
        for entry in cx.store().all_short_terms(cx.server()).await? {
            let is_theirs = here.may_hear(entry.channel)
                || messages.iter().any(|it| it.channel == entry.channel);
            if is_theirs
                && entry.summary.is_some_and(|it| matches(&self.text, &it))
                && !chosen.summaries.contains(&entry.channel)
            {
                chosen.summaries.push(entry.channel);
                lines.push(phrase!("forget-summary", channel = here.channel_name(entry.channel)));
            }
        }
        let more_noted;
        (chosen.noted, more_noted) = Noted::find(cx, &self.text, &mut lines).await?;
        if lines.len() == 1 {
            return cx.done(phrase!("forget-nothing"));
        }
        let found = [memories.len(), reasons.len(), reminders.len(), messages.len()];
        let more: usize = found.iter().map(|count| count.saturating_sub(MAX_FORGOTTEN)).sum();
        let more = more + more_noted;
        lines.extend((more > 0).then(|| phrase!("forget-more", count = more)));
        let chosen = serde_json::to_string(&chosen).map_err(Failure::fault)?;
        let button =
            cx.button(phrase!("button-forget"), "personal forget confirm", &[("matches", chosen)]);
        Ok(Reply::Answer(Answer {
            buttons: vec![Button { is_dangerous: true, ..button }],
            ..cx.answer_lines(lines)
        }))
    }
}

impl Run for ConfirmForget {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let chosen = serde_json::from_str(&self.matches)
            .ok()
            .filter(|it: &Matches| it.of == cx.caller.account.id);
        let Matches { messages, memories, reasons, reminders, summaries, noted, .. } =
            chosen.ok_or(phrase!("ticket-expired"))?;
        // First, so that a batch which loses a message too is still noted again without it.
        noted.remove(cx).await?;
        let mut tx = cx.write().await?;
        tx.forget_messages(cx.server(), &messages).await?;
        tx.remove_memories(cx.server(), &memories).await?;
        tx.forget_reasons(cx.server(), &reasons).await?;
        for &id in &reminders {
            tx.remove_reminder(id).await?;
        }
        tx.clear_short_terms(&summaries).await?;
        cx.engine.turn_log().withdraw(&mut tx, cx.caller.account.id, &[cx.server()]).await?;
        tx.commit().await?;
        let count =
            messages.len() + memories.len() + reasons.len() + reminders.len() + summaries.len();
        cx.done(phrase!("forget-done", count = count + noted.count()))
    }
}
