//! Who is in a channel's scene: the personas that are present, and the players' characters.

use std::sync::Arc;

use tabane_domain::{Characters, Persona, PersonaId};

use super::ChannelContext;

impl ChannelContext {
    /// The personas that a manager has chosen for this channel, the lead first. Empty if all may speak.
    pub fn cast(&self) -> Vec<&Arc<Persona>> {
        let chosen = self.setting(|it| it.cast.as_ref()).into_iter().flatten();
        chosen.filter_map(|&id| self.records.setup.persona(id)).collect()
    }

    /// The personas that can be called here.
    pub fn present(&self) -> Vec<&Arc<Persona>> {
        let cast = self.cast();
        if cast.is_empty() { self.records.setup.personas.iter().collect() } else { cast }
    }

    pub fn is_present(&self, persona: PersonaId) -> bool {
        self.present().iter().any(|it| it.id == persona)
    }

    /// The persona that answers here when no other is named.
    pub fn lead(&self) -> Arc<Persona> {
        self.cast().first().map_or_else(|| self.records.setup.main_persona(), |&it| it.clone())
    }

    /// The persona that was chosen for a later post, or the lead if it is no longer here.
    pub fn chosen_or_lead(&self, chosen: Option<PersonaId>) -> Arc<Persona> {
        let present = self.present().into_iter().find(|it| Some(it.id) == chosen);
        present.map_or_else(|| self.lead(), Arc::clone)
    }

    pub fn characters(&self) -> Characters<'_> {
        Characters::new(&self.records.people, &self.channel, self.settings())
    }
}
