//! The knowledge base on demand, within the same bounds as the `documents` block.

use tabane_domain::{Traced, tool_name};

use super::context::ToolContext;
use super::{Kind, Outcome, Tool, required};
use crate::retrieval::{Consulted, RecallQuery};

pub(super) const SEARCH: Tool = Tool {
    name: tool_name::SEARCH_DOCUMENTS,
    description: "Search this server's documents, such as its rules and FAQ.",
    parameters: &[required(
        "query",
        Kind::Text,
        "Keywords and synonyms, in the documents' language",
    )],
    gate: None,
    is_usable: |here| here.records.setup.documents.iter().any(|it| here.may_hear_document(it)),
    brings_news: true,
    run: |cx| Box::pin(search(cx)),
};

async fn search(cx: ToolContext<'_>) -> Outcome {
    let scene = cx.turn.scene;
    let query = RecallQuery {
        here: cx.turn.here,
        text: &cx.required("query", 1_000)?,
        context: &[],
        asker: &scene.asker,
        persona: &scene.persona,
        now: scene.now,
        is_deliberate: true,
    };
    let found = cx.tools.retrieval.search_documents(&query).await?;
    found.trace(&mut cx.effects.quoted);
    let Consulted { passages, base, .. } = found;
    Ok(match (passages.is_empty(), base.unread.is_empty()) {
        (false, _) => tabane_prompt::passages_found(scene, &passages),
        (true, true) => {
            "Nothing found. Try other words, or say that the documents do not tell.".to_owned()
        }
        (true, false) => {
            "Nothing found, but a channel's document cannot be read just now.".to_owned()
        }
    })
}
