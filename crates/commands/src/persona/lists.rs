//! `/persona attribute` and `/persona sample-dialogue`: a persona's numbered lists.

use tabane_domain::{Numbered, Persona, Sample, Upload};
use tabane_prompt::template;

use super::view::changed;
use crate::Result;
use crate::prelude::*;

command! {
    "persona attribute add", Manager, Home, AddAttribute {
        text: Option<String> = text(limits::PROMPT_CHARS),
        persona: Option<String> = persona(),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
    }
    "persona attribute edit", Manager, Home, EditAttribute {
        id: String = suggested(Topic::Attribute),
        text: Option<String> = text(limits::PROMPT_CHARS),
        persona: Option<String> = persona(),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
    }
    "persona attribute remove", Manager, Home, RemoveAttribute {
        id: String = suggested(Topic::Attribute),
        persona: Option<String> = persona(),
    }
    "persona sample-dialogue add", Manager, Home, AddSample {
        user_says: Option<String> = text(limits::SAMPLE_CHARS),
        bot_says: Option<String> = text(limits::SAMPLE_CHARS),
        persona: Option<String> = persona(),
    }
    "persona sample-dialogue edit", Manager, Home, EditSample {
        id: String = suggested(Topic::Sample),
        user_says: Option<String> = text(limits::SAMPLE_CHARS),
        bot_says: Option<String> = text(limits::SAMPLE_CHARS),
        persona: Option<String> = persona(),
    }
    "persona sample-dialogue remove", Manager, Home, RemoveSample {
        id: String = suggested(Topic::Sample),
        persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![
        AddAttribute::command(),
        EditAttribute::command(),
        RemoveAttribute::command(),
        AddSample::command(),
        EditSample::command(),
        RemoveSample::command(),
    ]
}

fn position<T>(list: &[Numbered<T>], id: i64, persona: &str) -> Result<usize> {
    Ok(list.iter().position(|item| i64::from(item.id) == id).ok_or(phrase!(
        "item-unknown",
        id = id.to_string(),
        name = persona
    ))?)
}

pub(super) fn check_room(length: usize, limit: usize, persona: &str, command: &str) -> Result<()> {
    if length >= limit {
        refuse!("persona-list-full", name = persona, limit = limit, command = command);
    }
    Ok(())
}

fn saved(cx: &Cx, persona: &Persona, id: impl ToString) -> Outcome {
    changed(
        cx,
        persona,
        cx.answer(phrase!("item-saved", id = id.to_string(), name = &persona.name)),
    )
}

impl Run for AddAttribute {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let attribute = cx.template(self.text, self.file, "").await?;
        let id = cx.change_persona(persona.id, |it| {
            check_room(
                it.attributes.len(),
                limits::ATTRIBUTES,
                &it.name,
                "persona attribute remove",
            )?;
            Ok(Numbered::push(&mut it.attributes, attribute))
        });
        saved(cx, &persona, id.await?)
    }
}

impl Run for EditAttribute {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, id) = (cx.persona(self.persona.as_deref())?, cx.id(&self.id)?);
        let current = &persona.attributes[position(&persona.attributes, id, &persona.name)?].value;
        let attribute = cx.template(self.text, self.file, current).await?;
        cx.change_persona(persona.id, |it| {
            position(&it.attributes, id, &it.name).map(|at| it.attributes[at].value = attribute)
        })
        .await?;
        saved(cx, &persona, id)
    }
}

impl Run for RemoveAttribute {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, id) = (cx.persona(self.persona.as_deref())?, cx.id(&self.id)?);
        let former = cx.change_persona(persona.id, |it| {
            position(&it.attributes, id, &it.name).map(|at| it.attributes.remove(at))
        });
        cx.done_with_copy(
            phrase!("item-removed", id = id.to_string(), name = &persona.name),
            Some(former.await?.value),
        )
    }
}

/// What was typed over what there is, or a form while the persona's side is missing.
fn sample(
    cx: &Cx,
    user_says: Option<String>,
    bot_says: Option<String>,
    current: &Sample,
) -> Outcome<Sample> {
    let is_untouched = user_says.is_none() && bot_says.is_none();
    let sample = Sample {
        user_says: user_says.unwrap_or_else(|| current.user_says.clone()),
        bot_says: bot_says.unwrap_or_else(|| current.bot_says.clone()),
    };
    if is_untouched || sample.bot_says.is_empty() {
        return Err(cx.form(&[
            ("user_says", &sample.user_says, Need::Optional),
            ("bot_says", &sample.bot_says, Need::Required),
        ]));
    }
    template::check(&sample.user_says).and(template::check(&sample.bot_says))?;
    Ok(sample)
}

impl Run for AddSample {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let sample = sample(cx, self.user_says, self.bot_says, &Sample::default())?;
        let id = cx.change_persona(persona.id, |it| {
            check_room(
                it.samples.len(),
                limits::SAMPLES,
                &it.name,
                "persona sample-dialogue remove",
            )?;
            Ok(Numbered::push(&mut it.samples, sample))
        });
        saved(cx, &persona, id.await?)
    }
}

impl Run for EditSample {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, id) = (cx.persona(self.persona.as_deref())?, cx.id(&self.id)?);
        let current = &persona.samples[position(&persona.samples, id, &persona.name)?].value;
        let sample = sample(cx, self.user_says, self.bot_says, current)?;
        cx.change_persona(persona.id, |it| {
            position(&it.samples, id, &it.name).map(|at| it.samples[at].value = sample)
        })
        .await?;
        saved(cx, &persona, id)
    }
}

impl Run for RemoveSample {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, id) = (cx.persona(self.persona.as_deref())?, cx.id(&self.id)?);
        let former = cx.change_persona(persona.id, |it| {
            position(&it.samples, id, &it.name).map(|at| it.samples.remove(at))
        });
        let Sample { user_says, bot_says } = former.await?.value;
        cx.done_with_copy(
            phrase!("item-removed", id = id.to_string(), name = &persona.name),
            Some(format!("{user_says}\n{bot_says}")),
        )
    }
}
