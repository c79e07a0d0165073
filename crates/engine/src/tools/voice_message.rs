//! Words that the persona says aloud.

use tabane_domain::{Capability, limits, text, tool_name};
use tabane_llm::Recording;

use super::context::ToolContext;
use super::{Kind, Outcome, Tool, required};
use crate::front::{PostFile, VoiceNote};

pub(super) const SEND: Tool = Tool {
    name: tool_name::SEND_VOICE_MESSAGE,
    description: "Say something aloud as a voice message, when asked to or when it suits the moment.",
    parameters: &[required("text", Kind::Text, "Only the spoken words")],
    gate: Some(Capability::VoiceMessages),
    is_usable: |here| here.front().is_ok_and(|front| front.may_attach(here.at())),
    brings_news: false,
    run: |cx| Box::pin(send(cx)),
};

async fn send(mut cx: ToolContext<'_>) -> Outcome {
    let service = cx.tools.services.outside.speech.as_ref().ok_or("Speech is not set up.")?;
    // A voice would read Markdown's marks out.
    let words = cx.required("text", limits::SPOKEN_CHARS)?.replace(['*', '`'], "");
    let words = text::one_line(&words.replace("~~", "").replace('_', " "));
    if !words.contains(char::is_alphanumeric) {
        return Err("`text` has no words to say.".into());
    }
    // A call that failed may have been billed too.
    if std::mem::replace(&mut cx.effects.has_tried_voice, true) {
        return Err("One voice message for each reply. Write the rest.".into());
    }
    let voice = cx.turn.scene.persona.voice.as_deref();
    let thousands = words.chars().count() as f64 / 1_000.0;
    let Recording { ogg_opus, seconds, waveform } =
        cx.use_service(service.tariff(), thousands, service.speak(&words, voice)).await?;
    cx.effects.files.push(PostFile {
        name: "voice-message.ogg".to_owned(),
        content_type: "audio/ogg".to_owned(),
        bytes: ogg_opus,
        description: Some(words),
        voice: Some(VoiceNote { seconds, waveform }),
    });
    Ok("It will follow your reply. Do not write the same words again.".to_owned())
}
