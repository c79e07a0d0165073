//! `/tool catch-up`: what the caller missed in this channel.

use tabane_domain::{MessageId, markup, text};
use tabane_engine::Digest;

use crate::Result;
use crate::prelude::*;

command! {
    "tool catch-up", Anyone, Reading, CatchUp { since: Option<String> = text(100) }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![CatchUp::command()]
}

impl Run for CatchUp {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let typed = self.since.as_deref().filter(|typed| !typed.is_empty());
        let since = typed.map(|typed| start(cx, typed)).transpose()?;
        if cx.here.hides_past() {
            refuse!("channel-hides-past");
        }
        cx.admit_call(&cx.here.records.setup.main_persona())?;
        let Digest { since, text, remarks } =
            cx.engine.note_taker().digest(&cx.here, cx.caller, since).await?;
        let told = match text.is_empty() {
            true => phrase!("catch-up-nothing"),
            false => phrase!("catch-up-told", text = markup::literal(&text)),
        };
        let told = told.with("time", markup::timestamp(since.sent_at()));
        Ok(Reply::Answer(cx.answer_lines([told].into_iter().chain(remarks))))
    }
}

/// The moment in the past that someone has typed.
fn start(cx: &Cx, typed: &str) -> Result<MessageId> {
    let now = cx.now().to_zoned_datetime(cx.here.settings().zone.time_zone());
    let start = tabane_search::start_named_in(typed, &now);
    let shown = markup::literal(&text::one_line(typed));
    match start {
        _ if looks_ahead(typed) => refuse!("catch-up-future", typed = shown),
        Some(start) if start.sent_at() > cx.now() => refuse!("catch-up-future", typed = shown),
        Some(start) => Ok(start),
        None => refuse!("catch-up-unreadable", typed = shown),
    }
}

/// "In 3 hours" would otherwise be read as three hours ago, and "next Monday" as the last one.
fn looks_ahead(typed: &str) -> bool {
    let typed = text::key(typed);
    let counts_on = typed.strip_prefix("in ").is_some_and(|it| it.starts_with(char::is_numeric));
    let words = ["tomorrow", "next ", "from now", "later", "明日", "あした", "来週", "来月"];
    let units = ["分後", "時間後", "日後", "週間後"];
    counts_on || words.iter().chain(&units).any(|it| typed.contains(it))
}
