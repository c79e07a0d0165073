//! `/persona prompt`: a persona's own instructions.

use tabane_domain::Upload;

use super::view::changed;
use crate::Result;
use crate::prelude::*;

command! {
    "persona prompt set", Manager, Home, SetPrompt {
        #[Asked] text: Option<String> = text(limits::PROMPT_CHARS),
        #[Selected] persona: Option<String> = persona(),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
    }
    "persona prompt remove", Manager, Home, RemovePrompt {
        #[Selected] persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetPrompt::command(), RemovePrompt::command()]
}

impl Run for SetPrompt {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::default().with_any("text", cx.given_persona()?.prompt.as_ref()))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let prompt = cx.template(self.text, self.file).await?;
        cx.change_persona(persona.id, |it| Ok(it.prompt.replace(prompt))).await?;
        changed(cx, &persona, cx.answer(phrase!("persona-prompt-set", name = &persona.name)))
    }
}

impl Run for RemovePrompt {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::removal(cx.given_persona()?.prompt.as_ref()))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let former = cx.change_persona(persona.id, |it| Ok(it.prompt.take())).await?;
        cx.done_with_copy(phrase!("persona-prompt-removed", name = &persona.name), former)
    }
}
