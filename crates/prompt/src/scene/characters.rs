//! Which of a player's characters are in a scene.

use tabane_domain::{UserId, names_character, text};

use crate::{RECENT_MESSAGES, Scene};

#[derive(Clone, Copy, Debug)]
pub struct PresentCharacter<'a> {
    pub name: &'a str,
    pub description: Option<&'a str>,
}

/// The one that they play, those that they have spoken as, and those that were just spoken of.
pub fn characters_present(scene: &Scene, player: UserId) -> Vec<PresentCharacter<'_>> {
    let characters = scene.characters();
    let own = scene.history.iter().filter(|message| message.person() == Some(player));
    let spoken_as = own.filter_map(|message| characters.speaking_in(message));
    let is_spoken_of = |name: &str| {
        let mut recent = scene.history.iter().rev().take(RECENT_MESSAGES);
        recent.any(|message| names_character(&text::fold(&message.text), name))
    };
    let spoken_of = characters.of(player).filter(|it| !it.is_played && is_spoken_of(&it.name));
    let set_up = characters.played_by(player).into_iter().chain(spoken_of);
    let mut names: Vec<_> = set_up.map(|it| it.name.as_str()).chain(spoken_as).collect();
    // By name, so that the order does not change with who spoke last.
    names.sort_unstable();
    names.dedup();
    let described = |name| {
        let description = characters.called(player, name).and_then(|it| it.description.as_deref());
        PresentCharacter { name, description }
    };
    names.into_iter().map(described).collect()
}
