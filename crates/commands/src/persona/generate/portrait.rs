//! An avatar that the picture service draws for a draft.

use bytes::Bytes;
use tabane_domain::{Persona, Upload, text};
use tabane_engine::Payer;
use tabane_llm::{Drawing, Shape};

use crate::Result;
use crate::prelude::*;

/// Enough for the looks, which a draft names first.
const ATTRIBUTES: usize = 2;
const IDEA_CHARS: usize = 1_000;

/// Caps that came near are added to `remarks`.
pub(super) async fn draw(
    cx: &Cx<'_>,
    idea: &str,
    draft: &Persona,
    reference: Option<Bytes>,
    remarks: &mut Vec<Phrase>,
) -> Result<Bytes> {
    let mut references = Vec::new();
    if let Some(png) = reference {
        references.push(cx.picture(Upload::from_bytes("", png), Drawing::REFERENCE_SIDE).await?);
    }
    let looks: Vec<_> = draft.attributes.iter().take(ATTRIBUTES).map(|it| &*it.value).collect();
    let prompt = format!(
        "A head-and-shoulders portrait of one character, centred, on a plain ground, with no text. \
         {}\n{}",
        text::excerpt(idea, IDEA_CHARS),
        looks.join("\n").replace("{bot}", &draft.name),
    );
    let prompt = text::shorten(&prompt, Drawing::MAX_PROMPT_CHARS);
    // An avatar is seen in every channel.
    let drawing = Drawing { prompt, shape: Shape::Square, references, is_safe: true };
    cx.responder.progress(cx.say(phrase!("image-progress"))).await;
    let payer = Payer { here: &cx.here, user: cx.caller.account.id };
    let drawn = cx.engine.calls().draw(payer, &drawing, &Default::default()).await?;
    remarks.extend(drawn.warnings);
    Ok(cx.image(Upload::from_bytes("", drawn.value?.bytes)).await?.into())
}
