//! Pictures from the operator's service, which are posted with the reply.

use tabane_domain::{Capability, Message, Named, Picture, limits, text, tool_name};
use tabane_llm::{Drawing, Shape};
use tabane_prompt::RECENT_MESSAGES;

use super::context::{ToolContext, ToolError, TurnView};
use super::{Kind, Outcome, Tool, optional, required};
use crate::calls::{Metered, Payer};

/// Those that fail count too, since they may be paid for.
const MAX_DRAWINGS: usize = 2;
const REFERENCES: &[&str] = &["avatar", "attached", "both"];

pub(super) const GENERATE: Tool = Tool {
    name: tool_name::GENERATE_IMAGE,
    description: "Draw and post a picture, when asked to.",
    parameters: &[
        required("prompt", Kind::Text, "A full visual description, in English"),
        optional(
            "reference",
            Kind::Choice(REFERENCES),
            "Start from your own looks, or the chat's latest picture",
        ),
        optional("shape", Kind::Choice(Shape::NAMES), ""),
    ],
    gate: Some(Capability::ImageGeneration),
    is_usable: |here| here.front().is_ok_and(|front| front.may_attach(here.at())),
    brings_news: false,
    run: |cx| Box::pin(generate(cx)),
};

async fn generate(cx: ToolContext<'_>) -> Outcome {
    let TurnView { here, request, scene, cancel, .. } = cx.turn;
    let prompt = cx.required("prompt", Drawing::MAX_PROMPT_CHARS)?;
    if cx.effects.drawings == MAX_DRAWINGS {
        return Err("That is all the pictures for one reply.".into());
    }
    let choice = |name| cx.text(name).map(|it| text::key(&it)).unwrap_or_default();
    let wants = |reference| [reference, "both"].contains(&choice("reference").as_str());
    let mut references = Vec::new();
    if wants("attached") {
        references.push(attached(&cx).await?);
    }
    if wants("avatar") {
        let side = Drawing::REFERENCE_SIDE;
        let avatar = cx.tools.pictures.avatar(cx.store(), here, &scene.persona, side).await?;
        let lacking = "You have no avatar. Describe your looks in `prompt` instead.";
        references.push(avatar.ok_or(lacking)?);
    }
    let shape = Shape::from_name(&choice("shape")).unwrap_or_default();
    let drawing = Drawing { prompt, shape, references, is_safe: !here.is_age_restricted() };
    cx.effects.drawings += 1;
    let payer = Payer { here, user: here.payer_of(request) };
    let Metered { value, warnings } = cx.tools.calls.draw(payer, &drawing, cancel).await?;
    cx.effects.notices.extend(warnings);
    cx.effects.files.push(value?);
    Ok("Done. It is posted below your reply, so write no link or description of it.".to_owned())
}

/// The picture of the message being answered, else of the one that it replies to, else the newest.
/// Only the scene's messages are looked at, which have passed the privacy filter.
async fn attached(cx: &ToolContext<'_>) -> Result<Picture, ToolError> {
    let scene = cx.turn.scene;
    let triggers: Vec<&Message> = cx.triggers().collect();
    let is_answered = |it: &&Message| triggers.iter().any(|own| own.reply_to == Some(it.id));
    let newest = scene.history.iter().rev().take(RECENT_MESSAGES).map(AsRef::as_ref);
    let (message, file) = (triggers.iter().rev().copied())
        .chain(scene.messages().filter(is_answered))
        .chain(newest)
        .find_map(|it| Some((it.id, it.attachments.iter().find(|file| file.is_picture)?)))
        .ok_or("No recent message has a picture. Ask for one, or leave out `reference`.")?;
    if file.size > limits::IMAGE_BYTES {
        return Err("That picture is too large to start from. Ask for a smaller one.".into());
    }
    let picture = cx
        .tools
        .pictures
        .load(cx.turn.here, Some(message), &file.url, Drawing::REFERENCE_SIDE)
        .await;
    picture.ok_or_else(|| {
        "That picture cannot be opened. Ask them to reply to it, or post it again.".into()
    })
}
