//! `/tool prompt snapshot`: the prompt, as a file.

use std::sync::Arc;

use bytes::Bytes;
use tabane_domain::{ChannelId, PersonaId, text};
use tabane_engine::{LoggedTurn, StatusText};
use tabane_prompt::{Report, Source};

use crate::prelude::*;
use crate::{Kind, Result};

/// As long as a draft on the web page.
pub(crate) const MESSAGE_CHARS: usize = limits::LOCAL_MESSAGE_CHARS;
/// How much of a note or a chapter is repeated above its messages.
const OPENING_CHARS: usize = 80;

command! {
    "tool prompt snapshot", Manager, Reading, Snapshot {
        #[Selected] persona: Option<String> = persona(),
        format: Option<String> = Kind::Choice(&["text", "json"]),
        turn: Option<String> = Kind::Choice(&["next", "last"]),
        message: Option<String> = text(MESSAGE_CHARS),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Snapshot::command()]
}

impl Run for Snapshot {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let said = self.message.as_deref().filter(|said| !said.is_empty());
        let (done, request, report, tool_uses): (Phrase, Bytes, Arc<Report>, _) =
            if self.turn.as_deref() == Some("last") {
                if said.is_some() {
                    refuse!("snapshot-last-with-message");
                }
                let LoggedTurn { request, record, .. } =
                    last_turn(cx, cx.persona_scope(self.persona.as_deref())?).await?;
                let status = record.status.text(cx.caller.locale);
                (heading_of_last(record.persona, status), request, record.report, record.tool_uses)
            } else {
                let persona = cx.persona_or_lead(self.persona.as_deref())?;
                let plan = cx.engine.inspector().preview(cx.caller, persona.id, said, None).await?;
                (
                    phrase!("snapshot-next", name = &persona.name),
                    plan.call.exchange.body(),
                    plan.report,
                    Vec::new(),
                )
            };
        let file = match self.format.as_deref() {
            Some("json") => File { name: "prompt.json".to_owned(), bytes: request },
            _ => {
                let uses = tool_uses.iter().map(|it| {
                    format!(
                        "\n===== {} {} =====\n{}\n",
                        it.call.name, it.call.arguments, it.result.text
                    )
                });
                let text = tabane_prompt::snapshot::text(&report, cx.caller.locale)
                    + &uses.collect::<String>()
                    + &bases(cx, &report).await?;
                File { name: "prompt.txt".to_owned(), bytes: text.into() }
            }
        };
        Ok(Reply::Answer(Answer {
            file: Some(file),
            ..cx.answer(done.with("tokens", report.tokens()))
        }))
    }
}

fn heading_of_last(persona: String, status: StatusText) -> Phrase {
    let heading = match status.was_received {
        true => phrase!("snapshot-last"),
        false => phrase!("snapshot-last-unread"),
    };
    let state = [Some(status.label), status.cause].into_iter().flatten().collect::<Vec<_>>();
    let lines = [Some(state.join(" · ")), status.problem].into_iter().flatten();
    heading.with("name", persona).with("status", lines.collect::<Vec<_>>().join("\n"))
}

/// The messages behind the prompt's notes and chapters, as a last part of the file.
async fn bases(cx: &Cx<'_>, report: &Report) -> Result<String> {
    // A preview may have brought the channel up to date.
    let here = cx.engine.context(cx.here.at()).await?;
    let mut lines = Vec::new();
    for basis in cx.engine.inspector().bases(&here, report).await? {
        let (title, id) = match basis.source {
            Source::Note(id) => (phrase!("snapshot-basis-note"), id.0),
            Source::Chapter(id) => (phrase!("snapshot-basis-chapter"), id.0),
            _ => continue,
        };
        let Some((block, piece)) = report.find(&basis.source) else { continue };
        let title =
            title.with("id", id.to_string()).with("block", block.name()).with("count", basis.count);
        let opening = text::excerpt(&piece.text, OPENING_CHARS);
        lines.push(cx.say(title.with("text", opening)));
        let quotes = basis.quotes.iter();
        lines.extend(
            quotes.map(|it| format!("  [{} #{}] {}: {}", it.time, it.channel, it.name, it.text)),
        );
    }
    Ok(match lines.is_empty() {
        true => String::new(),
        false => {
            format!("\n===== {} =====\n{}\n", cx.say(phrase!("snapshot-bases")), lines.join("\n"))
        }
    })
}

async fn last_turn(cx: &Cx<'_>, persona: Option<PersonaId>) -> Result<LoggedTurn> {
    let log = cx.engine.turn_log();
    let mut here = (log.entries(cx.server()).await?.into_iter())
        .filter(|it| it.channel == cx.here.channel.id && persona.is_none_or(|id| id == it.persona));
    let entry = here.next().ok_or(phrase!("snapshot-none-kept"))?;
    // A guest's prompt is its own server's to show, after the visit too.
    if cx.here.server.is_dm && cx.here.persona(entry.persona).is_err() {
        refuse!("snapshot-withheld");
    }
    let sources = log.turn(entry).await?.map(|turn| turn.record.sources).unwrap_or_default();
    // Catching up drops the turn if a message in it was changed while we were away.
    cx.engine.channels().window(cx.here.at()).await?;
    let behind = cx.engine.retrieval().catch_up(&cx.here, sources).await;
    let turn = log.turn(entry).await?.ok_or(phrase!("snapshot-none-kept"))?;
    let is_anothers = turn.record.private_to.is_some_and(|person| person != cx.caller.account.id);
    let is_own_talk = turn.record.limited_to == Some(cx.caller.account.id);
    let may_show = |&source: &ChannelId| {
        cx.here.may_hear(source) || is_own_talk && source == cx.here.channel.id
    };
    if is_anothers || !behind.is_empty() || !turn.record.sources.iter().all(may_show) {
        refuse!("snapshot-withheld");
    }
    Ok(turn)
}
