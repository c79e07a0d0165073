//! `/personal forget`, `export` and `erase`: a person's own data, in their own hands.

use std::collections::BTreeMap;
use std::io::Write;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Surface;
use super::prelude::*;
use crate::domain::{
    ChannelId, ConditioningId, Failure, Memory, MemoryId, Message, MessageId, ServerId, text,
};
use crate::engine::{Result, log_failure, retrieval};
use crate::search::matches;

/// All that one confirmation covers is listed, so that nothing goes unseen.
const MOST_FORGOTTEN: usize = 15;
const QUOTE_CHARS: usize = 80;
/// Below the 10 MiB that Discord takes.
const PLAIN_EXPORT_BYTES: usize = 8 << 20;

command! {
    "personal forget", Anyone, Forget { text: String = text(500) }
    "personal forget confirm", Anyone, ConfirmForget { matches: String = text(10_000) }
    "personal export", Anyone, Export {}
    "personal erase", Anyone, Erase {}
}

pub(super) fn commands() -> Vec<Command> {
    vec![
        Forget::command(),
        ConfirmForget::command().on(Surface::Button),
        Export::command(),
        Erase::command(),
        Erase::command().named("confirm").on(Surface::Button),
    ]
}

#[derive(Default, Serialize, Deserialize)]
struct Matches {
    /// Whose they are. A button that others can see must not work for them.
    of: crate::domain::UserId,
    messages: Vec<MessageId>,
    memories: Vec<MemoryId>,
    reasons: Vec<ConditioningId>,
    summaries: Vec<ChannelId>,
}

async fn messages_of(
    cx: &Cx<'_>,
    server: Option<ServerId>,
    keep: impl Fn(&Message) -> bool,
) -> Result<Vec<Message>> {
    let (mut kept, mut after) = (Vec::new(), MessageId(0));
    loop {
        let page = cx.store().messages_by(cx.caller.account.id, server, after).await?;
        let Some(last) = page.last() else { return Ok(kept) };
        after = last.id;
        kept.extend(page.into_iter().filter(&keep));
    }
}

/// What others said about someone in a channel that is closed to them is not theirs to read.
fn is_theirs_to_see(cx: &Cx, memory: &Memory) -> bool {
    memory.taught_by.is_none_or(|teacher| teacher == cx.caller.account.id)
        || cx.site.is_reached_by(memory.reach)
}

impl Forget {
    /// The caller's own, and the replies to them, which often repeat their words.
    async fn messages(&self, cx: &Cx<'_>) -> Result<Vec<Message>> {
        let (site, user) = (&cx.site, cx.caller.account.id);
        let is_match = |message: &Message| message.texts().any(|text| matches(&self.text, text));
        let own = messages_of(cx, Some(cx.server()), is_match).await?;
        let channels: Vec<_> =
            site.records.state.channels.keys().copied().filter(|&it| site.may_hear(it)).collect();
        let mut others =
            retrieval::find(cx.engine, site, &self.text, &channels, &[], 100).await?.messages;
        let window = cx.engine.window(site.at()).await.unwrap_or_default();
        others.extend(window.iter().filter(|it| is_match(it)).map(|it| Message::clone(it)));

        let mut found: BTreeMap<_, _> =
            own.into_iter().map(|message| (message.id, message)).collect();
        for message in others {
            let is_theirs = match message.persona() {
                Some(_) => cx
                    .store()
                    .posts(message.channel, &[message.id])
                    .await?
                    .iter()
                    .any(|it| it.asker == Some(user)),
                None => message.person() == Some(user),
            };
            found.extend(is_theirs.then_some((message.id, message)));
        }
        let withheld = cx.store().withheld([], &found.values().collect::<Vec<_>>()).await?;
        Ok(found.into_values().rev().filter(|message| !withheld.is_removed(message)).collect())
    }
}

impl Run for Forget {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (site, user) = (&cx.site, cx.caller.account.id);
        let quote = |text: &str| text::excerpt(text, QUOTE_CHARS);
        let mut chosen = Matches { of: user, ..Matches::default() };
        let mut lines = vec![phrase!("forget-heading")];

        let is_theirs = |it: &&Memory| {
            [it.about, it.taught_by].contains(&Some(user)) && is_theirs_to_see(cx, it)
        };
        let everywhere = cx.store().everywhere_memories(&[user]).await?;
        let memories = site.records.state.memories.iter().chain(&everywhere).filter(is_theirs);
        let memories: Vec<_> = memories.filter(|it| matches(&self.text, &it.text)).collect();
        for memory in memories.iter().take(MOST_FORGOTTEN) {
            chosen.memories.push(memory.id);
            lines.push(phrase!("forget-memory", id = memory.id, quote = quote(&memory.text)));
        }
        let deeds = site.records.state.conditioning.iter().filter(|it| it.by == user);
        let reasons = deeds.filter_map(|it| Some((it.id, it.reason.as_deref()?)));
        let reasons: Vec<_> = reasons.filter(|(_, reason)| matches(&self.text, reason)).collect();
        for &(id, reason) in reasons.iter().take(MOST_FORGOTTEN) {
            chosen.reasons.push(id);
            lines.push(phrase!("forget-reason", quote = quote(reason)));
        }
        let messages = self.messages(cx).await?;
        for message in messages.iter().take(MOST_FORGOTTEN) {
            chosen.messages.push(message.id);
            lines.push(phrase!(
                "forget-message",
                name = &message.author.name,
                quote = quote(message.texts().next().unwrap_or_default())
            ));
        }
        for entry in cx.store().all_short_terms(cx.server()).await? {
            let is_theirs = site.may_hear(entry.channel)
                || messages.iter().any(|it| it.channel == entry.channel);
            if is_theirs
                && entry.summary.is_some_and(|it| matches(&self.text, &it))
                && !chosen.summaries.contains(&entry.channel)
            {
                chosen.summaries.push(entry.channel);
                lines.push(phrase!("forget-summary", channel = site.channel_name(entry.channel)));
            }
        }
        if lines.len() == 1 {
            return cx.done(phrase!("forget-nothing"));
        }
        let found = [memories.len(), reasons.len(), messages.len()];
        let more: usize = found.iter().map(|count| count.saturating_sub(MOST_FORGOTTEN)).sum();
        lines.extend((more > 0).then(|| phrase!("forget-more", count = more)));
        let chosen = serde_json::to_string(&chosen).map_err(Failure::fault)?;
        let button =
            cx.button(phrase!("button-forget"), "personal forget confirm", &[("matches", chosen)]);
        Ok(Reply::Answer(Answer {
            buttons: vec![super::Button { is_dangerous: true, ..button }],
            ..cx.answer_lines(lines)
        }))
    }
}

impl Run for ConfirmForget {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let chosen = serde_json::from_str(&self.matches)
            .ok()
            .filter(|it: &Matches| it.of == cx.caller.account.id);
        let Matches { messages, memories, reasons, summaries, .. } =
            chosen.ok_or(phrase!("ticket-expired"))?;
        let mut tx = cx.write().await?;
        tx.forget_messages(cx.server(), &messages).await?;
        tx.remove_memories(cx.server(), &memories).await?;
        tx.forget_reasons(cx.server(), &reasons).await?;
        tx.clear_short_terms(&summaries).await?;
        tx.drop_kept_about(cx.caller.account.id).await?;
        tx.commit().await?;
        cx.engine.0.unwritten_turns.drop_holding(&[cx.server().0, cx.caller.account.id.0]);
        let count = messages.len() + memories.len() + reasons.len() + summaries.len();
        cx.done(phrase!("forget-done", count = count))
    }
}

impl Run for Export {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let user = cx.caller.account.id;
        let data = cx.store().personal_data(user).await?;
        let messages = messages_of(cx, None, |_| true).await?;
        let (memories, unseen): (Vec<_>, Vec<_>) =
            data.memories.iter().partition(|it| is_theirs_to_see(cx, it));
        let export = json!({
            "format": "tabane-personal-export",
            "version": 1,
            "exported_at": Timestamp::now(),
            "user": user,
            "hidden": cx.store().withheld([user], &[]).await?.is_hidden(user),
            "profiles": data.profiles.iter().map(|(server, it)| json!({
                "server": server, "name": it.account.name, "handle": it.account.handle, "nickname": it.nickname, "aliases": it.aliases,
            })).collect::<Vec<_>>(),
            "memories": memories.iter().map(|it| json!({
                "id": it.id, "text": it.text, "about_you": it.about == Some(user), "learned": it.is_learned(), "reach": it.reach,
            })).collect::<Vec<_>>(),
            "conditioning": data.conditioning.iter().map(|(server, action, reason, times)| json!({
                "server": server, "action": action, "reason": reason, "times": times,
            })).collect::<Vec<_>>(),
            "messages": messages.iter().map(|it| json!({
                "id": it.id, "channel": it.channel, "sent_at": it.id.sent_at(), "text": it.said(),
            })).collect::<Vec<_>>(),
        });
        let file = export_file(serde_json::to_vec_pretty(&export).map_err(Failure::fault)?)
            .map_err(Failure::fault)?;
        let done = phrase!("export-done", messages = messages.len(), memories = memories.len());
        let lines = [done]
            .into_iter()
            .chain((!unseen.is_empty()).then(|| phrase!("export-unseen", count = unseen.len())));
        Ok(Reply::Answer(Answer { file: Some(file), ..cx.answer_lines(lines) }))
    }
}

fn export_file(json: Vec<u8>) -> std::io::Result<File> {
    if json.len() <= PLAIN_EXPORT_BYTES {
        return Ok(File { name: "my-data.json".to_owned(), bytes: json.into() });
    }
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(&json)?;
    Ok(File { name: "my-data.json.gz".to_owned(), bytes: packed.finish()?.into() })
}

impl Run for Erase {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if cx.last_word() != "confirm" {
            let buttons = vec![cx.confirmation(phrase!("button-erase"), "confirm")];
            return Ok(Reply::Answer(Answer { buttons, ..cx.answer(phrase!("erase-confirm")) }));
        }
        let user = cx.caller.account.id;
        cx.engine.stop_everywhere(user).await?;
        let mut tx = cx.write().await?;
        let dms = tx.erase(user, cx.caller.moment).await?;
        tx.commit().await?;
        cx.engine.0.unwritten_turns.drop_holding(&[user.0]);
        for dm in dms {
            cx.store().remove_server(dm).await?;
            cx.engine.0.rooms.windows.forget_server(dm);
            cx.engine.0.unwritten_turns.drop_holding(&[dm.0]);
        }
        // The erase holds without it, and each sweep tries again.
        log_failure("scrubbing after an erase", cx.store().scrub().await);
        cx.done(phrase!("erase-done"))
    }
}
