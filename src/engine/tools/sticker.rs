//! A server sticker to go with the reply.

use super::{Kind, Mistake, Outcome, Tool, Use, required};
use crate::domain::{Capability, text, tool_name};

pub(super) const SELECT: Tool = Tool {
    name: tool_name::SELECT_STICKER,
    description: "Send one of the server's stickers with your reply.",
    parameters: &[required("name", Kind::Text, "")],
    gate: Some(Capability::StickerUsage),
    run: |call| Box::pin(select(call)),
};

async fn select(call: Use<'_>) -> Outcome {
    let name = text::key(call.required("name", 100)?.trim_matches(':'));
    let stickers = &call.turn.site.server.stickers;
    let Some(sticker) = stickers.iter().find(|sticker| text::key(&sticker.name) == name) else {
        let near = text::nearest(&name, stickers.iter().map(|sticker| sticker.name.as_str()));
        let hint = near.map_or("Use a name from the prompt's list.".to_owned(), |it| {
            format!("Did you mean {it}?")
        });
        return Err(Mistake(format!("There is no such sticker. {hint}")));
    };
    call.effects.sticker = Some(sticker.id);
    Ok("It will follow your reply.".to_owned())
}
