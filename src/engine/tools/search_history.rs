//! Recall on demand, within the same bounds as the `recall` block.

use super::{Kind, Outcome, Tool, Use, required};
use crate::domain::{Capability, Layout, MessageId, tool_name};
use crate::engine::{gather, retrieval};
use crate::prompt::{self, Source};

const RESULT_TOKENS: usize = 1_000;

pub(super) const SEARCH: Tool = Tool {
    name: tool_name::SEARCH_HISTORY,
    description: "Search older messages of this server.",
    parameters: &[required("query", Kind::Text, "Keywords, names or a date")],
    gate: Some(Capability::Recall),
    run: |call| Box::pin(search(call)),
};

async fn search(call: Use<'_>) -> Outcome {
    let (site, scene) = (call.turn.site, &call.plan.scene);
    let text = &call.required("query", 1_000)?;
    let query = retrieval::Query {
        site,
        text,
        context: &[],
        asker: &scene.asker,
        persona: &scene.persona,
        now: scene.now,
    };
    let before = call.turn.ask.triggers.first().copied().unwrap_or(MessageId(i64::MAX));
    let scope = gather::recall_scope(&query, before);
    let found =
        retrieval::messages_on_demand(call.turn.engine, &query, &scope, RESULT_TOKENS).await?;

    let mut scene = scene.clone();
    scene
        .channel_names
        .extend(found.iter().map(|it| (it.item.channel, site.channel_name(it.item.channel))));
    (scene.recalled, scene.settings.recall_tokens) = (found, RESULT_TOKENS);
    // The other layout would introduce them as background to a history.
    scene.layout = Layout::Classic;
    let Some(section) = prompt::search_results(&scene) else {
        return Ok("Nothing found. Try other words, or say that you do not remember.".to_owned());
    };
    let is_quoted = |id| section.pieces.iter().any(|piece| piece.source == Source::Message(id));
    call.effects.quoted =
        scene.recalled.into_iter().map(|it| it.item).filter(|it| is_quoted(it.id)).collect();
    Ok(section.text())
}
