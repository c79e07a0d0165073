//! What is on and off here, so that the persona need not guess.

use tabane_domain::{Locale, tool_name};

use super::context::ToolContext;
use super::{Outcome, Tool};
use crate::context::capability_lines;

pub(super) const REVIEW: Tool = Tool {
    name: tool_name::REVIEW_CAPABILITIES,
    description: "List what you can and cannot do here, and the commands that change it.",
    parameters: &[],
    gate: None,
    is_usable: |_| true,
    brings_news: true,
    run: |cx| Box::pin(review(cx)),
};

async fn review(cx: ToolContext<'_>) -> Outcome {
    let lines = capability_lines(&cx.tools.services, cx.turn.here, cx.turn.model).await;
    let mut lines: Vec<_> = lines.iter().map(|line| line.text(Locale::English)).collect();
    let tools: Vec<_> = cx.turn.report.tools.iter().map(|tool| tool.name.as_str()).collect();
    lines.push(format!("Your tools: {}. You cannot search the web, draw or speak aloud unless one of them does. You hear voice messages only while `transcription` is on.", tools.join(", ")));
    Ok(lines.join("\n"))
}
