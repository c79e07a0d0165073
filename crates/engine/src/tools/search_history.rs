//! Recall on demand, within the same bounds as the `recall` block.

use tabane_domain::{Capability, Layout, MessageId, Traced, tool_name};
use tabane_prompt::Source;

use super::context::ToolContext;
use super::{Kind, Outcome, Tool, required};
use crate::gather::recall_scope;
use crate::retrieval::RecallQuery;

const RESULT_TOKENS: usize = 1_000;

pub(super) const SEARCH: Tool = Tool {
    name: tool_name::SEARCH_HISTORY,
    description: "Search older messages of this server.",
    parameters: &[required("query", Kind::Text, "Keywords, names or a date")],
    gate: Some(Capability::Recall),
    run: |cx| Box::pin(search(cx)),
};

async fn search(cx: ToolContext<'_>) -> Outcome {
    let (here, scene) = (cx.turn.here, cx.turn.scene);
    let text = &cx.required("query", 1_000)?;
    let query = RecallQuery {
        here,
        text,
        context: &[],
        asker: &scene.asker,
        persona: &scene.persona,
        now: scene.now,
        is_deliberate: true,
    };
    let before = cx.turn.request.triggers.first().copied().unwrap_or(MessageId(i64::MAX));
    let scope = recall_scope(&query, before);
    let found = cx.tools.retrieval.messages(&query, &scope, RESULT_TOKENS).await?;

    let mut scene = scene.clone();
    scene
        .channel_names
        .extend(found.iter().map(|it| (it.item.channel, here.channel_name(it.item.channel))));
    (scene.recalled, scene.settings.recall_tokens) = (found, RESULT_TOKENS);
    // The `cached` layout would introduce the results as background to a history.
    scene.layout = Layout::Classic;
    let Some(section) = tabane_prompt::search_results(&scene) else {
        return Ok("Nothing found. Try other words, or say that you do not remember.".to_owned());
    };
    let is_quoted = |id| section.pieces.iter().any(|piece| piece.source == Source::Message(id));
    for quoted in scene.recalled.iter().filter(|it| is_quoted(it.item.id)) {
        quoted.trace(&mut cx.effects.quoted);
    }
    Ok(section.text())
}
