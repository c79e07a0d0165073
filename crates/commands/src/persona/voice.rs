//! `/persona voice`: how a persona sounds in voice messages.

use tabane_domain::{Capability, text};
use tabane_llm::Voice;

use crate::Result;
use crate::prelude::*;

const DEFAULT: [&str; 2] = ["default", "既定"];

command! {
    "persona voice", Manager, Home, SetVoice {
        voice: Option<String> = text(limits::NAME_CHARS),
        #[Selected] persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetVoice::command()]
}

impl Run for SetVoice {
    const NEEDS: &'static [Need] = &[Need::Gate(Capability::VoiceMessages)];

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::default().with_any("voice", cx.given_persona()?.voice.as_ref()))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let name = &persona.name;
        let typed = self.voice.as_deref().map(text::one_line).filter(|it| !it.is_empty());
        if typed.as_ref().is_some_and(|it| DEFAULT.contains(&text::key(it).as_str())) {
            cx.change_persona(persona.id, |it| Ok(it.voice.take())).await?;
            return cx.done(phrase!("persona-voice-default", name = name));
        }
        let Some(service) = &cx.engine.services().outside.speech else {
            refuse!("persona-voice-not-set-up");
        };
        let voices = service.voices().await.map_err(|error| error.problem)?;
        let Some(typed) = typed else {
            let current = match &persona.voice {
                Some(voice) => phrase!("persona-voice-is", name = name, voice = voice),
                None => phrase!("persona-voice-default", name = name),
            };
            let heading = phrase!("persona-voice-choices", current = current.clone());
            let names = voices.into_iter().flatten().map(|voice| voice.name);
            return cx.list(heading, names, phrase!("persona-voice-unlisted", current = current));
        };
        let voice = match voices.as_deref().map(|voices| Voice::find(voices, &typed)) {
            Some(Some(voice)) => voice.name.clone(),
            Some(None) => refuse!("persona-voice-unknown", voice = typed),
            None => typed,
        };
        let done = phrase!("persona-voice-is", name = name, voice = &voice);
        cx.change_persona(persona.id, |it| Ok(it.voice.replace(voice))).await?;
        cx.done(done)
    }
}
