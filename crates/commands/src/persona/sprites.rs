//! `/persona sprites`: the faces under which a persona can speak.

use tabane_domain::{Persona, Sprite, Upload, text};
use tabane_prompt::template;

use super::lists::check_room;
use crate::Result;
use crate::prelude::*;

const SPRITE_NAME_CHARS: usize = 40;
const USAGE_CHARS: usize = 500;

command! {
    "persona sprites add", Manager, Home, AddSprite {
        name: String = text(SPRITE_NAME_CHARS),
        image: Upload = file(limits::IMAGE_BYTES),
        usage: Option<String> = text(USAGE_CHARS),
        #[Selected] persona: Option<String> = persona(),
    }
    "persona sprites edit", Manager, Home, EditSprite {
        #[Target] name: String = suggested(Topic::Sprite),
        image: Option<Upload> = file(limits::IMAGE_BYTES),
        usage: Option<String> = text(USAGE_CHARS),
        #[Selected] persona: Option<String> = persona(),
    }
    "persona sprites remove", Manager, Home, RemoveSprite {
        #[Target] name: String = suggested(Topic::Sprite),
        #[Selected] persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![AddSprite::command(), EditSprite::command(), RemoveSprite::command()]
}

fn sprite_position(persona: &Persona, name: &str) -> Result<usize> {
    let position =
        persona.sprites.iter().position(|sprite| text::key(&sprite.name) == text::key(name));
    Ok(position.ok_or(phrase!("sprite-unknown", sprite = name, name = &persona.name))?)
}

fn given_sprite(cx: &Cx) -> Result<Sprite> {
    let persona = cx.given_persona()?;
    Ok(persona.sprites[sprite_position(&persona, &cx.needed("name")?)?].clone())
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
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::default().with_any("usage", given_sprite(cx)?.usage))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let current = &persona.sprites[sprite_position(&persona, &self.name)?];
        if self.image.is_none() && self.usage.is_none() {
            return Err(Halt::Ask(&["usage"]));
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
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let Sprite { name, usage, .. } = given_sprite(cx)?;
        Ok(Subject::removal(Some(format!("{name}\n{}", usage.unwrap_or_default()).trim())))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?;
        let former = cx.change_persona(persona.id, |it| {
            sprite_position(it, &self.name).map(|at| it.sprites.remove(at))
        });
        cx.done(phrase!("sprite-removed", sprite = former.await?.name, name = &persona.name))
    }
}
