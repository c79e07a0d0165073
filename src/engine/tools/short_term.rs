//! The running summary of a channel.

use super::{Kind, Outcome, Tool, Use, required};
use crate::domain::{Capability, ShortTerm, limits, text, tool_name};
use crate::store::Undo;

pub(super) const UPDATE: Tool = Tool {
    name: tool_name::UPDATE_SUMMARY,
    description: "Rewrite this channel's running summary when the prompt says it is due.",
    parameters: &[required(
        "summary",
        Kind::Text,
        "Topics, decisions and mood, in a few sentences",
    )],
    gate: Some(Capability::ShortTermMemory),
    run: |call| Box::pin(update(call)),
};

async fn update(call: Use<'_>) -> Outcome {
    let (store, at, persona) =
        (call.turn.engine.store(), call.turn.site.at(), call.turn.ask.persona);
    let written = text::one_line(&call.required("summary", limits::SUMMARY_CHARS)?);
    if call.plan.is_private {
        return Err("This person's messages are private, so leave the summary as it is.".into());
    }
    let before = store.short_term(at.channel, persona).await?.unwrap_or_default();
    let newest = call.plan.scene.history.last().map(|message| message.id).unwrap_or_default();
    let summarised_at = newest.max(call.turn.site.records.state.cut(at.channel).next());
    let entry = ShortTerm {
        channel: at.channel,
        persona,
        summary: Some(written.clone()),
        summarised_at,
        ..ShortTerm::default()
    };
    let mut tx = call.write().await?;
    tx.save_summary(at.server, &entry).await?;
    call.commit(
        tx,
        Undo::RestoreSummary { persona, before: before.summary, at: before.summarised_at, written },
    )
    .await?;
    Ok("Done.".to_owned())
}
