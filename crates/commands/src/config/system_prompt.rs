//! `/config system-prompt`: the server's, or one persona's own.

use tabane_domain::{Persona, Upload};
use tabane_prompt::presets::Preset;

use crate::Result;
use crate::prelude::*;

command! {
    "config system-prompt set", Manager, Home, Set {
        #[Asked] text: Option<String> = text(limits::PROMPT_CHARS),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
        #[Target] persona: Option<String> = persona(),
    }
    "config system-prompt preset", Manager, Home, UsePreset {
        name: Preset = choice::<Preset>(),
        #[Target] persona: Option<String> = persona(),
    }
    "config system-prompt remove", Manager, Home, Remove {
        #[Target] persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Set::command(), UsePreset::command(), Remove::command()]
}

impl Run for Set {
    fn has_own(persona: &Persona) -> bool {
        persona.system_prompt.is_some()
    }

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let inherited = || cx.here.settings().system_prompt.clone();
        let current = held(cx)?.or_else(inherited);
        Ok(Subject::of("text", current.unwrap_or_else(|| Preset::Default.text(cx.here.locale))))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.named_persona(self.persona.as_deref())?;
        let prompt = cx.template(self.text, self.file).await?;
        replace(cx, persona.as_deref(), Some(prompt)).await?;
        cx.done_lines(
            persona.map_or([Some(phrase!("system-prompt-set")), None], |it| told_of_own(cx, &it)),
        )
    }
}

impl Run for UsePreset {
    fn has_own(persona: &Persona) -> bool {
        persona.system_prompt.is_some()
    }

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        held(cx).map(Subject::removal)
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.named_persona(self.persona.as_deref())?;
        // A persona's own `default` must still hold when the server's prompt is another.
        let prompt = (self.name != Preset::Default || persona.is_some())
            .then(|| self.name.text(cx.caller.locale));
        let former = replace(cx, persona.as_deref(), prompt).await?;
        let lines = match persona {
            Some(persona) => told_of_own(cx, &persona),
            None => {
                let without_own =
                    cx.here.records.setup.personas.iter().filter(|it| it.system_prompt.is_none());
                let is_crowd = self.name == Preset::Narrator && without_own.count() > 1;
                [
                    Some(phrase!("system-prompt-preset", name = self.name.name())),
                    is_crowd.then(|| phrase!("system-prompt-narrates-all")),
                ]
            }
        };
        cx.done_in_lines_with_copy(lines.into_iter().flatten(), former)
    }
}

impl Run for Remove {
    fn has_own(persona: &Persona) -> bool {
        persona.system_prompt.is_some()
    }

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        held(cx).map(Subject::removal)
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.named_persona(self.persona.as_deref())?;
        let done = match &persona {
            Some(it) if it.system_prompt.is_none() => {
                refuse!("system-prompt-own-absent", name = &it.name)
            }
            Some(it) => phrase!("system-prompt-own-removed", name = &it.name),
            None => phrase!("system-prompt-removed"),
        };
        cx.done_with_copy(done, replace(cx, persona.as_deref(), None).await?)
    }
}

/// The named persona's own, or the server's if none is named.
fn held(cx: &Cx) -> Result<Option<String>> {
    Ok(match cx.named_persona(cx.given::<String>("persona").as_deref())? {
        Some(persona) => persona.system_prompt.clone(),
        None => cx.here.settings().system_prompt.clone(),
    })
}

/// Gives the former one.
async fn replace(
    cx: &Cx<'_>,
    persona: Option<&Persona>,
    prompt: Option<String>,
) -> Result<Option<String>> {
    let swap = |held: &mut Option<String>| std::mem::replace(held, prompt);
    match persona {
        Some(persona) => cx.change_persona(persona.id, |it| Ok(swap(&mut it.system_prompt))).await,
        None => cx.change_settings(|it| swap(&mut it.system_prompt)).await,
    }
}

fn told_of_own(cx: &Cx, persona: &Persona) -> [Option<Phrase>; 2] {
    let is_replaced = cx.here.setting(|it| it.prompt.as_ref()).is_some_and(|it| it.replaces);
    [
        Some(phrase!("system-prompt-own", name = &persona.name)),
        is_replaced.then(|| phrase!("system-prompt-channel-wins")),
    ]
}
