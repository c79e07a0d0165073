//! A server sticker to go with the reply.

use tabane_domain::{Capability, text, tool_name};

use super::context::{ToolContext, ToolError};
use super::{Kind, Outcome, Tool, required};

pub(super) const SELECT: Tool = Tool {
    name: tool_name::SELECT_STICKER,
    description: "Send one of the server's stickers with your reply.",
    parameters: &[required("name", Kind::Text, "")],
    gate: Some(Capability::StickerUsage),
    is_usable: |here| !here.server.stickers.is_empty(),
    brings_news: false,
    run: |cx| Box::pin(select(cx)),
};

async fn select(cx: ToolContext<'_>) -> Outcome {
    let name = text::key(cx.required("name", 100)?.trim_matches(':'));
    let stickers = &cx.turn.here.server.stickers;
    let Some(sticker) = stickers.iter().find(|sticker| text::key(&sticker.name) == name) else {
        let near = text::nearest(&name, stickers.iter().map(|sticker| sticker.name.as_str()));
        let hint = near.map_or("Use a name from the prompt's list.".to_owned(), |it| {
            format!("Did you mean {it}?")
        });
        return Err(ToolError(format!("There is no such sticker. {hint}")));
    };
    cx.effects.sticker = Some(sticker.id);
    Ok("It will follow your reply.".to_owned())
}
