//! Recall on demand, within the same bounds as the `recall` block.

use tabane_domain::{Capability, Layout, MessageId, Traced, tool_name};
use tabane_prompt::Source;

use super::context::ToolContext;
use super::{Kind, Outcome, Tool, required};
use crate::gather::recall_scope;
use crate::retrieval::{RecallQuery, Recalled};

const RESULT_TOKENS: usize = 1_000;

pub(super) const SEARCH: Tool = Tool {
    name: tool_name::SEARCH_HISTORY,
    description: "Search older messages of this server.",
    parameters: &[required("query", Kind::Text, "Keywords, names or a date")],
    gate: Some(Capability::Recall),
    is_usable: |here| here.settings().retention_days > 0,
    brings_news: true,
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
    let Recalled { messages, notes } =
        cx.tools.retrieval.recall(&query, &scope, RESULT_TOKENS).await?;

    let mut scene = scene.clone();
    let channels =
        messages.iter().map(|it| it.item.channel).chain(notes.iter().map(|it| it.item.channel));
    scene.channel_names.extend(channels.map(|channel| (channel, here.channel_name(channel))));
    (scene.recalled, scene.notes, scene.settings.recall_tokens) = (messages, notes, RESULT_TOKENS);
    // A note is a result even if the prompt has it already.
    (scene.lasting, scene.story) = Default::default();
    // The `cached` layout would introduce the results as background to a history.
    scene.layout = Layout::Classic;
    let Some(section) = tabane_prompt::search_results(&scene) else {
        return Ok("Nothing found. Try other words, or say that you do not remember.".to_owned());
    };
    let is_quoted = |source| section.pieces.iter().any(|piece| piece.source == source);
    for quoted in scene.recalled.iter().filter(|it| is_quoted(Source::Message(it.item.id))) {
        quoted.trace(&mut cx.effects.quoted);
    }
    for quoted in scene.notes.iter().filter(|it| is_quoted(Source::Note(it.item.id))) {
        quoted.trace(&mut cx.effects.quoted);
    }
    Ok(section.text())
}
