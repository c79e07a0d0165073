//! `/tool imagine`: a picture for everyone to see.

use tabane_domain::{Capability, Upload, markup, text};
use tabane_engine::{Payer, Post};
use tabane_llm::{Drawing, Shape};

use crate::File;
use crate::prelude::*;

const CAPTION_CHARS: usize = 300;

command! {
    "tool imagine", Anyone, Local, Imagine {
        prompt: String = text(Drawing::MAX_PROMPT_CHARS),
        picture: Option<Upload> = file(limits::IMAGE_BYTES),
        #[Selected] persona: Option<String> = persona(),
        shape: Option<Shape> = choice::<Shape>(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Imagine::command()]
}

impl Run for Imagine {
    const NEEDS: &'static [Need] = &[Need::Gate(Capability::ImageGeneration), Need::Access];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (here, calls) = (&cx.here, cx.engine.calls());
        calls.painter(here)?;
        if !here.front()?.may_attach(here.at()) {
            refuse!("image-cannot-attach");
        }
        let mut references = Vec::new();
        if let Some(persona) = cx.named_persona(self.persona.as_deref())? {
            let side = Drawing::REFERENCE_SIDE;
            let avatar = cx.engine.pictures().avatar(cx.store(), here, &persona, side).await?;
            references.push(avatar.ok_or(phrase!("image-no-avatar", name = &persona.name))?);
        }
        cx.admit_call(&here.records.setup.main_persona())?;
        if let Some(upload) = self.picture {
            references.insert(0, cx.picture(upload, Drawing::REFERENCE_SIDE).await?);
        }
        cx.responder.progress(cx.say(phrase!("image-progress"))).await;
        let caption = phrase!(
            "image-caption",
            name = markup::literal(&cx.caller.account.name),
            prompt = markup::literal(&text::excerpt(&self.prompt, CAPTION_CHARS))
        );
        let (shape, is_safe) = (self.shape.unwrap_or_default(), !here.is_age_restricted());
        let drawing = Drawing { prompt: self.prompt, shape, references, is_safe };
        let payer = Payer { here, user: cx.caller.account.id };
        let drawn = calls.draw(payer, &drawing, &Default::default()).await?;
        let file = match drawn.value {
            Ok(file) => file,
            Err(failure) => {
                let lines = [failure.into_phrase()].into_iter().chain(drawn.warnings);
                return Ok(Reply::Answer(Answer { failed: true, ..cx.answer_lines(lines) }));
            }
        };
        let own = File { name: file.name.clone(), bytes: file.bytes.clone() };
        let text = cx.answer_lines([caption].into_iter().chain(drawn.warnings)).text;
        let post = Post { text, is_notice: true, files: vec![file], ..Post::default() };
        match cx.responder.announce(&post).await {
            Ok(_) => Ok(Reply::Announced),
            // It has been paid for, so its caller gets it at least.
            Err(error) => {
                let cause = tabane_domain::Failure::from(error).into_phrase();
                let answer = cx.answer(phrase!("image-unposted", cause = cause));
                Ok(Reply::Answer(Answer { file: Some(own), ..answer }))
            }
        }
    }
}
