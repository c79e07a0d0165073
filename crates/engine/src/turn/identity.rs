//! The name and the face under which a persona's message is posted.

use tabane_domain::{ImageId, Persona, ServerId};
use tabane_store::Store;

use crate::Result;
use crate::context::ChannelContext;
use crate::front::PostIdentity;

/// The identity under which a persona posts. `None` where the bot itself speaks.
pub async fn post_identity(
    store: &Store,
    here: &ChannelContext,
    persona: &Persona,
    sprite: Option<&str>,
) -> Result<Option<PostIdentity>> {
    let sprite = persona.sprites.iter().find(|it| Some(it.name.as_str()) == sprite);
    let is_main = persona.id == here.records.setup.main_persona().id && here.visit.is_none();
    if sprite.is_none() && is_main {
        return Ok(None);
    }
    persona_identity(store, here.server.id, persona, sprite.map(|sprite| &sprite.image))
        .await
        .map(Some)
}

/// The persona's name with the given picture, or else with its avatar.
pub async fn persona_identity(
    store: &Store,
    server: ServerId,
    persona: &Persona,
    image: Option<&ImageId>,
) -> Result<PostIdentity> {
    let avatar = match image.or(persona.avatar.as_ref()) {
        Some(id) => store.image(server, id).await?.map(|bytes| (id.clone(), bytes)),
        None => None,
    };
    Ok(PostIdentity { name: persona.name.clone(), avatar })
}
