//! Giving the floor to another persona of the cast.

use tabane_domain::{limits, text, tool_name};

use super::context::{ToolContext, ToolError};
use super::{Kind, Outcome, Tool, required};

pub(super) const HAND_OVER: Tool = Tool {
    name: tool_name::HAND_OVER,
    description: "Have another persona in this scene speak after you, when it is their turn to answer or act.",
    parameters: &[required("persona", Kind::Text, "")],
    gate: None,
    is_usable: |here| here.cast().len() > 1,
    brings_news: false,
    run: |cx| Box::pin(hand_over(cx)),
};

async fn hand_over(cx: ToolContext<'_>) -> Outcome {
    let (here, request) = (cx.turn.here, cx.turn.request);
    let given = cx.required("persona", limits::NAME_CHARS + 1)?;
    let given = text::key(given.trim_start_matches('@'));
    if !request.may_hand_over() {
        return Err(
            "The personas have spoken enough in a row. Leave the floor to the players.".into()
        );
    }
    if cx.effects.next_persona.is_some() {
        return Err("You have handed over already. They can hand over in their turn.".into());
    }
    let mut others = here.cast();
    others.retain(|it| it.id != request.persona);
    let by_name = others.iter().find(|it| text::key(&it.name) == given);
    let by_trigger =
        || others.iter().find(|it| it.triggers.iter().any(|it| text::key(it) == given));
    let Some(next) = by_name.or_else(by_trigger) else {
        let names: Vec<_> = others.iter().map(|it| it.name.as_str()).collect();
        return Err(ToolError(format!("Choose from: {}.", names.join(", "))));
    };
    cx.effects.next_persona = Some(next.id);
    Ok(format!(
        "{} speaks after you. Finish your own part, if any, and write none of theirs.",
        next.name
    ))
}
