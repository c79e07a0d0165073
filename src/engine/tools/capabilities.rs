//! What is on and off here, so that the persona need not guess.

use super::{Outcome, Tool, Use};
use crate::domain::{Locale, tool_name};
use crate::engine::commands::capability_lines;

pub(super) const REVIEW: Tool = Tool {
    name: tool_name::REVIEW_CAPABILITIES,
    description: "List what you can and cannot do here, and the commands that change it.",
    parameters: &[],
    gate: None,
    run: |call| Box::pin(review(call)),
};

async fn review(call: Use<'_>) -> Outcome {
    let lines = capability_lines(call.turn.engine, call.turn.site, &call.plan.model).await;
    let mut lines: Vec<_> = lines.iter().map(|line| line.text(Locale::English)).collect();
    let tools: Vec<_> = call.plan.report.tools.iter().map(|tool| tool.name.as_str()).collect();
    lines.push(format!("Your tools: {}. You cannot search the web, hear audio or make pictures unless one of them does.", tools.join(", ")));
    Ok(lines.join("\n"))
}
