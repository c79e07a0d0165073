//! `/persona attribute` and `/persona sample-dialogue`: a persona's numbered lists.

use tabane_domain::{Numbered, Persona, Sample, Upload};
use tabane_prompt::template;

use super::view::changed;
use crate::Result;
use crate::prelude::*;

command! {
    "persona attribute add", Manager, Home, AddAttribute {
        #[Asked] text: Option<String> = text(limits::PROMPT_CHARS),
        #[Selected] persona: Option<String> = persona(),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
    }
    "persona attribute edit", Manager, Home, EditAttribute {
        #[Target] id: String = suggested(Topic::Attribute),
        #[Asked] text: Option<String> = text(limits::PROMPT_CHARS),
        #[Selected] persona: Option<String> = persona(),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
    }
    "persona attribute remove", Manager, Home, RemoveAttribute {
        #[Target] id: String = suggested(Topic::Attribute),
        #[Selected] persona: Option<String> = persona(),
    }
    "persona sample-dialogue add", Manager, Home, AddSample {
        user_says: Option<String> = text(limits::SAMPLE_CHARS),
        #[Asked] bot_says: Option<String> = text(limits::SAMPLE_CHARS),
        #[Selected] persona: Option<String> = persona(),
    }
    "persona sample-dialogue edit", Manager, Home, EditSample {
        #[Target] id: String = suggested(Topic::Sample),
        user_says: Option<String> = text(limits::SAMPLE_CHARS),
        #[Asked] bot_says: Option<String> = text(limits::SAMPLE_CHARS),
        #[Selected] persona: Option<String> = persona(),
    }
    "persona sample-dialogue remove", Manager, Home, RemoveSample {
        #[Target] id: String = suggested(Topic::Sample),
        #[Selected] persona: Option<String> = persona(),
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

/// The item that the options name.
fn given_item<T: Clone>(cx: &Cx, list: fn(&Persona) -> &[Numbered<T>]) -> Result<T> {
    let (persona, id) = (cx.given_persona()?, cx.id(&cx.needed("id")?)?);
    Ok(list(&persona)[position(list(&persona), id, &persona.name)?].value.clone())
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
        let attribute = cx.template(self.text, self.file).await?;
        let id = cx.change_persona(persona.id, |it| {
            check_room(
                it.attributes.len(),
                limits::ATTRIBUTES,
                &it.name,
                "persona attribute remove",
            )?;
            Ok(it.add_attribute(attribute))
        });
        saved(cx, &persona, id.await?)
    }
}

impl Run for EditAttribute {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("text", given_item(cx, |it| &it.attributes)?))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, id) = (cx.persona(self.persona.as_deref())?, cx.id(&self.id)?);
        let attribute = cx.template(self.text, self.file).await?;
        cx.change_persona(persona.id, |it| {
            position(&it.attributes, id, &it.name).map(|at| it.attributes[at].value = attribute)
        })
        .await?;
        saved(cx, &persona, id)
    }
}

impl Run for RemoveAttribute {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::removal(Some(given_item(cx, |it| &it.attributes)?)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, id) = (cx.persona(self.persona.as_deref())?, cx.id(&self.id)?);
        let former = cx.change_persona(persona.id, |it| {
            position(&it.attributes, id, &it.name).map(|at| it.remove_attribute(at))
        });
        cx.done_with_copy(
            phrase!("item-removed", id = id.to_string(), name = &persona.name),
            Some(former.await?),
        )
    }
}

/// What was typed over what there is, or a form while the persona's side is missing.
fn sample(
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
        return Err(Halt::Ask(&["user_says", "bot_says"]));
    }
    template::check(&sample.user_says).and(template::check(&sample.bot_says))?;
    Ok(sample)
}

impl Run for AddSample {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let sample = sample(self.user_says, self.bot_says, &Sample::default())?;
        let id = cx.change_persona(persona.id, |it| {
            check_room(
                it.samples.len(),
                limits::SAMPLES,
                &it.name,
                "persona sample-dialogue remove",
            )?;
            Ok(it.add_sample(sample))
        });
        saved(cx, &persona, id.await?)
    }
}

impl Run for EditSample {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let Sample { user_says, bot_says } = given_item(cx, |it| &it.samples)?;
        Ok(Subject::of("user_says", user_says).with("bot_says", bot_says))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, id) = (cx.persona(self.persona.as_deref())?, cx.id(&self.id)?);
        let current = &persona.samples[position(&persona.samples, id, &persona.name)?].value;
        let sample = sample(self.user_says, self.bot_says, current)?;
        cx.change_persona(persona.id, |it| {
            position(&it.samples, id, &it.name).map(|at| it.samples[at].value = sample)
        })
        .await?;
        saved(cx, &persona, id)
    }
}

impl Run for RemoveSample {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let Sample { user_says, bot_says } = given_item(cx, |it| &it.samples)?;
        Ok(Subject::removal(Some(format!("{user_says}\n{bot_says}").trim())))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, id) = (cx.persona(self.persona.as_deref())?, cx.id(&self.id)?);
        let former = cx.change_persona(persona.id, |it| {
            position(&it.samples, id, &it.name).map(|at| it.remove_sample(at))
        });
        let Sample { user_says, bot_says } = former.await?;
        cx.done_with_copy(
            phrase!("item-removed", id = id.to_string(), name = &persona.name),
            Some(format!("{user_says}\n{bot_says}")),
        )
    }
}
