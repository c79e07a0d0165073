//! The running summary of a channel.

use tabane_domain::{Capability, ShortTerm, limits, text, tool_name};
use tabane_store::Undo;

use super::context::ToolContext;
use super::{Kind, Outcome, Tool, required};

pub(super) const UPDATE: Tool = Tool {
    name: tool_name::UPDATE_SUMMARY,
    description: "Rewrite this channel's running summary when the prompt says it is due.",
    parameters: &[required(
        "summary",
        Kind::Text,
        "Topics, decisions and mood, in a few sentences",
    )],
    gate: Some(Capability::ShortTermMemory),
    is_usable: |_| true,
    brings_news: false,
    run: |cx| Box::pin(update(cx)),
};

async fn update(cx: ToolContext<'_>) -> Outcome {
    let (store, at, persona) = (cx.store(), cx.turn.here.at(), cx.turn.request.persona);
    let written = text::one_line(&cx.required("summary", limits::SUMMARY_CHARS)?);
    if cx.turn.is_private {
        return Err("This person's messages are private, so leave the summary as it is.".into());
    }
    let before = store.short_term(at.channel, persona).await?.unwrap_or_default();
    let (here, models) = (cx.turn.here, &cx.tools.services.models);
    let stands = before.summary_after(here.records.state.refreshed_at(at.channel)).is_some();
    if before.is_managers && stands && here.keeps_story(models) {
        return Err("A manager wrote this summary, so leave it as it is.".into());
    }
    let newest = cx.turn.scene.history.last().map(|message| message.id).unwrap_or_default();
    let summarised_at = newest.max(cx.turn.here.records.state.refreshed_at(at.channel).next());
    let entry = ShortTerm {
        channel: at.channel,
        persona,
        summary: Some(written.clone()),
        summarised_at,
        ..ShortTerm::default()
    };
    let mut tx = cx.write().await?;
    tx.save_summary(at.server, &entry).await?;
    cx.commit(
        tx,
        Undo::RestoreSummary {
            persona,
            before: before.summary,
            at: before.summarised_at,
            written: Some(written),
        },
    )
    .await?;
    Ok("Done.".to_owned())
}
