//! What is on and off here, so that the persona need not guess.

use tabane_domain::{Capability, Locale, tool_name};

use super::context::ToolContext;
use super::{Outcome, Tool};
use crate::context::capability_lines;

/// What people ask for, with the tool that it takes.
const ABILITIES: [(&str, &str); 13] = [
    (tool_name::CREATE_REMINDER, "remind anyone"),
    (tool_name::CREATE_MEMORY, "save a memory"),
    (tool_name::SEARCH_HISTORY, "search older messages"),
    (tool_name::SEARCH_DOCUMENTS, "search documents"),
    (tool_name::WEB_SEARCH, "search the web, or know today's news or weather"),
    (tool_name::FETCH_URL, "open links"),
    (tool_name::GENERATE_IMAGE, "draw"),
    (tool_name::SEND_VOICE_MESSAGE, "speak aloud"),
    (tool_name::REACT, "add reactions"),
    (tool_name::SELECT_STICKER, "send stickers"),
    (tool_name::ROLL_DICE, "roll dice"),
    (tool_name::BLOCK_USER, "mute or block anyone"),
    (tool_name::HAND_OVER, "hand over to another persona"),
];
const NEVER: &str = "Unless a tool above does it, you can never: remind, ping or pass a message to anyone later \
but the person who asks; watch for something, or go on working after your reply; post in another channel or \
open a DM; join a call, play music or watch a video; run code or make a file; kick, ban, give roles, pin or \
delete; make channels, threads, polls or events; change your own settings. Promise none of these. A manager \
can set timed posts with `/server schedule add`, and welcomes with `/server welcome`.";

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
    lines.push(format!("Your tools: {}.", tools.join(", ")));
    let lacking = ABILITIES.iter().filter(|(tool, _)| !tools.contains(tool)).map(|it| it.1);
    let (here, services) = (cx.turn.here, &cx.tools.services);
    let hears = here.allows(Capability::Transcription)
        && !services.outside.lacks(Capability::Transcription);
    let others = [
        (hears, "hear voice messages"),
        (cx.turn.scene.sees_pictures, "see pictures"),
        (here.initiative().is_some(), "start a conversation or check in on anyone by yourself"),
    ];
    let lacking: Vec<_> = lacking.chain(others.iter().filter(|it| !it.0).map(|it| it.1)).collect();
    lines
        .extend((!lacking.is_empty()).then(|| format!("Here you cannot: {}.", lacking.join("; "))));
    lines.push(NEVER.to_owned());
    Ok(lines.join("\n"))
}
