//! What a persona is made of: its prompt, attributes, sample dialogues and sprites.

use super::prelude::*;
use crate::domain::{Numbered, Persona, Sample, Sprite, Upload, text};
use crate::engine::Result;
use crate::prompt::template;

const SPRITE_NAME_CHARS: usize = 40;
const USAGE_CHARS: usize = 500;

command! {
    "persona prompt set", Manager, SetPrompt {
        text: Option<String> = text(limits::PROMPT_CHARS),
        persona: Option<String> = persona(),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
    }
    "persona prompt remove", Manager, RemovePrompt { persona: Option<String> = persona() }
    "persona attribute add", Manager, AddAttribute {
        text: Option<String> = text(limits::PROMPT_CHARS),
        persona: Option<String> = persona(),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
    }
    "persona attribute edit", Manager, EditAttribute {
        id: String = suggested(Topic::Attribute),
        text: Option<String> = text(limits::PROMPT_CHARS),
        persona: Option<String> = persona(),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
    }
    "persona attribute remove", Manager, RemoveAttribute {
        id: String = suggested(Topic::Attribute),
        persona: Option<String> = persona(),
    }
    "persona sample-dialogue add", Manager, AddSample {
        user_says: Option<String> = text(limits::SAMPLE_CHARS),
        bot_says: Option<String> = text(limits::SAMPLE_CHARS),
        persona: Option<String> = persona(),
    }
    "persona sample-dialogue edit", Manager, EditSample {
        id: String = suggested(Topic::Sample),
        user_says: Option<String> = text(limits::SAMPLE_CHARS),
        bot_says: Option<String> = text(limits::SAMPLE_CHARS),
        persona: Option<String> = persona(),
    }
    "persona sample-dialogue remove", Manager, RemoveSample {
        id: String = suggested(Topic::Sample),
        persona: Option<String> = persona(),
    }
    "persona sprites add", Manager, AddSprite {
        name: String = text(SPRITE_NAME_CHARS),
        image: Upload = file(limits::IMAGE_BYTES),
        usage: Option<String> = text(USAGE_CHARS),
        persona: Option<String> = persona(),
    }
    "persona sprites edit", Manager, EditSprite {
        name: String = suggested(Topic::Sprite),
        image: Option<Upload> = file(limits::IMAGE_BYTES),
        usage: Option<String> = text(USAGE_CHARS),
        persona: Option<String> = persona(),
    }
    "persona sprites remove", Manager, RemoveSprite {
        name: String = suggested(Topic::Sprite),
        persona: Option<String> = persona(),
    }
}

pub(super) fn commands() -> Vec<Command> {
    vec![
        SetPrompt::command(),
        RemovePrompt::command(),
        AddAttribute::command(),
        EditAttribute::command(),
        RemoveAttribute::command(),
        AddSample::command(),
        EditSample::command(),
        RemoveSample::command(),
        AddSprite::command(),
        EditSprite::command(),
        RemoveSprite::command(),
    ]
}

impl Run for SetPrompt {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let prompt = cx
            .template(self.text, self.file, persona.prompt.as_deref().unwrap_or_default())
            .await?;
        cx.change_persona(persona.id, |it| Ok(it.prompt.replace(prompt))).await?;
        cx.done(phrase!("persona-prompt-set", name = &persona.name))
    }
}

impl Run for RemovePrompt {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let former = cx.change_persona(persona.id, |it| Ok(it.prompt.take())).await?;
        cx.done_with_copy(phrase!("persona-prompt-removed", name = &persona.name), former)
    }
}

fn position<T>(list: &[Numbered<T>], id: i64, persona: &str) -> Result<usize> {
    Ok(list.iter().position(|item| i64::from(item.id) == id).ok_or(phrase!(
        "item-unknown",
        id = id.to_string(),
        name = persona
    ))?)
}

fn check_room(length: usize, limit: usize, persona: &str, command: &str) -> Result<()> {
    if length >= limit {
        refuse!("persona-list-full", name = persona, limit = limit, command = command);
    }
    Ok(())
}

fn saved(cx: &Cx, persona: &Persona, id: impl ToString) -> Outcome {
    cx.done(phrase!("item-saved", id = id.to_string(), name = &persona.name))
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
            ("user_says", &sample.user_says, false),
            ("bot_says", &sample.bot_says, true),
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

fn sprite_position(persona: &Persona, name: &str) -> Result<usize> {
    let position =
        persona.sprites.iter().position(|sprite| text::key(&sprite.name) == text::key(name));
    Ok(position.ok_or(phrase!("sprite-unknown", sprite = name, name = &persona.name))?)
}

impl Run for AddSprite {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, name) = (cx.persona(self.persona.as_deref())?, text::one_line(&self.name));
        if name.contains(['(', ')', '（', '）', '{', '}']) || text::key(&name).is_empty() {
            refuse!("sprite-bad-name");
        }
        let usage = self.usage.filter(|usage| !usage.is_empty());
        usage.as_deref().map(template::check).transpose()?;
        let image = cx.image(self.image).await?;
        let mut tx = cx.write().await?;
        let image = tx.add_image(cx.server(), image).await?;
        tx.change_persona(cx.server(), persona.id, |it, _| {
            if sprite_position(it, &name).is_ok() {
                refuse!("sprite-name-taken", sprite = &name, name = &it.name);
            }
            check_room(it.sprites.len(), limits::SPRITES, &it.name, "persona sprites remove")?;
            it.sprites.push(Sprite { name: name.clone(), image, usage });
            Ok(())
        })
        .await?;
        tx.commit().await?;
        cx.done(phrase!("sprite-saved", sprite = name, name = &persona.name))
    }
}

impl Run for EditSprite {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let current = &persona.sprites[sprite_position(&persona, &self.name)?];
        if self.image.is_none() && self.usage.is_none() {
            return Err(cx.form(&[("usage", current.usage.as_deref().unwrap_or_default(), false)]));
        }
        self.usage.as_deref().map(template::check).transpose()?;
        let image = cx.optional_image(self.image).await?;
        let mut tx = cx.write().await?;
        let sprite = Sprite {
            name: current.name.clone(),
            image: cx.add_image(&mut tx, image).await?.unwrap_or(current.image.clone()),
            usage: self.usage.or(current.usage.clone()).filter(|usage| !usage.is_empty()),
        };
        tx.change_persona(cx.server(), persona.id, |it, _| {
            sprite_position(it, &self.name).map(|at| it.sprites[at] = sprite)
        })
        .await?;
        tx.commit().await?;
        cx.done(phrase!("sprite-saved", sprite = &current.name, name = &persona.name))
    }
}

impl Run for RemoveSprite {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let former = cx.change_persona(persona.id, |it| {
            sprite_position(it, &self.name).map(|at| it.sprites.remove(at))
        });
        cx.done(phrase!("sprite-removed", sprite = former.await?.name, name = &persona.name))
    }
}
