//! Dice that we roll and show, so that a persona need not make up a result.

use tabane_domain::{Capability, Failure, tool_name};
use tabane_prompt::dice;

use super::context::ToolContext;
use super::{Kind, Outcome, Tool, required};

/// Each is a message of its own.
const MAX_ROLLS: usize = 10;

pub(super) const ROLL: Tool = Tool {
    name: tool_name::ROLL_DICE,
    description: "Roll dice for all to see. Never invent a roll.",
    parameters: &[required("dice", Kind::Text, "e.g. 2d6+3 attack")],
    gate: Some(Capability::Dice),
    is_usable: |_| true,
    brings_news: true,
    run: |cx| Box::pin(roll(cx)),
};

async fn roll(cx: ToolContext<'_>) -> Outcome {
    if cx.effects.rolled == MAX_ROLLS {
        return Err("That is all the rolls for one reply. Go on with the results you have.".into());
    }
    let (typed, scene) = (cx.required("dice", dice::TYPED_CHARS)?, cx.turn.scene);
    let message = dice::roll(&typed, &scene.persona.name, scene.locale, &mut Default::default())
        .map_err(Failure::from)?;
    let result =
        format!("{} (Everyone has seen this. Say what follows.)", dice::result_in(&message));
    cx.effects.rolled += 1;
    cx.effects.roll = Some(message);
    Ok(result)
}
