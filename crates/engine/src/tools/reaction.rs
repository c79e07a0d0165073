//! An emoji on the message that is being answered.

use tabane_domain::{Capability, Emoji, ReactionChange, text, tool_name};

use super::context::{Outcome, ToolContext, ToolError};
use super::{Kind, Tool, optional, required};
use crate::util::one_emoji;

const MAX_REACTIONS: usize = 3;

pub(super) const REACT: Tool = Tool {
    name: tool_name::REACT,
    description: "React to their message.",
    parameters: &[
        required("emoji", Kind::Text, ""),
        optional("only", Kind::Flag, "No reply follows"),
    ],
    gate: Some(Capability::Reactions),
    is_usable: |here| here.front().is_ok_and(|front| front.may_react(here.at())),
    brings_news: false,
    run: |cx| Box::pin(react(cx)),
};

async fn react(cx: ToolContext<'_>) -> Outcome {
    let (here, scene) = (cx.turn.here, cx.turn.scene);
    let latest =
        || scene.history.last().filter(|it| it.person().is_some() && scene.cause.is_none());
    let target =
        scene.trigger().or_else(latest).ok_or("There is no message to react to. Use words.")?;
    if cx.effects.reactions == MAX_REACTIONS {
        return Err("That is all the reactions for one reply.".into());
    }
    let (emoji, front) = (named(&cx, &cx.required("emoji", 100)?)?, here.front()?);
    let reacted = front.react(here.at(), target.id, &emoji).await;
    reacted.map_err(|_| "That reaction could not be added. Use words.")?;
    // The front's own report of it may come too late for the next turn.
    let change = ReactionChange::Added { emoji: emoji.label(), by: scene.bot };
    cx.tools.windows.react(target.channel, target.id, &change);
    cx.effects.reactions += 1;
    cx.effects.is_finished = cx.flag("only");
    Ok("Done. Add words only if they are needed.".to_owned())
}

fn named(cx: &ToolContext, given: &str) -> Result<Emoji, ToolError> {
    let here = cx.turn.here;
    let name = text::key(given.split(':').nth(1).unwrap_or(given));
    let mut custom = here.server.emojis.iter().filter(|_| here.allows(Capability::EmojiUsage));
    let custom = custom.find(|it| text::key(&it.name) == name).cloned().map(Emoji::Custom);
    custom.or_else(|| one_emoji(given).map(Emoji::Unicode)).ok_or_else(|| {
        "Give one emoji itself, such as 👍, or the name of one of the server's.".into()
    })
}
