//! The model, the preset and the sampling that hold in a channel. A thread's choice beats its
//! parent's, a channel's a persona's, and that the server's.

use std::sync::Arc;

use tabane_domain::{ChannelSettings, ChatPreset, ModelChoice, PersonaId, PresetId, Sampling};
use tabane_llm::{Model, Models};

use super::ChannelContext;

impl ChannelContext {
    /// What each has chosen, the strongest first. A DM has no say about a guest, whose server pays.
    fn choices(
        &self,
        persona: PersonaId,
    ) -> impl DoubleEndedIterator<Item = (Option<&ModelChoice>, Option<PresetId>)> {
        let parent = self.lineage(self.channel.id).and_then(|it| Some(it.thread?.parent));
        let of_channel = |id| {
            let ChannelSettings { model, preset, .. } =
                &self.records.state.channels.get(&id).filter(|_| self.visit.is_none())?.settings;
            Some((model.as_ref(), *preset))
        };
        let of_persona =
            self.records.setup.persona(persona).map(|it| (it.model.as_ref(), it.preset));
        let of_server = (self.settings().model.as_ref(), self.settings().preset);
        [of_channel(self.channel.id), parent.and_then(of_channel), of_persona, Some(of_server)]
            .into_iter()
            .flatten()
    }

    pub fn model<'a>(&'a self, operators: &'a Models, persona: PersonaId) -> &'a Arc<Model> {
        self.chosen_among(self.models(operators), persona)
    }

    pub(super) fn chosen_among<'a>(
        &self,
        models: &'a Models,
        persona: PersonaId,
    ) -> &'a Arc<Model> {
        models.get(self.choices(persona).find_map(|(model, _)| model?.name.as_deref()))
    }

    pub fn preset(&self, persona: PersonaId) -> Option<&Arc<ChatPreset>> {
        let find = |id| self.records.setup.presets.iter().find(|preset| preset.id == id);
        let mut chosen = self.choices(persona).filter_map(|(_, preset)| preset);
        chosen.find(|&id| id == PresetId::NONE || find(id).is_some()).and_then(find)
    }

    /// The preset's, and over that what `/config model` has set. What was set with a model's name
    /// goes with that choice.
    pub(crate) fn sampling(&self, persona: PersonaId) -> Sampling {
        let models = || self.choices(persona).filter_map(|(model, _)| model);
        let named = models().find(|choice| choice.name.is_some());
        let holding = models().filter(|choice| choice.name.is_none() || Some(*choice) == named);
        let of_preset = self.preset(persona).map(|preset| &preset.sampling);
        let all = of_preset.into_iter().chain(holding.rev().map(|choice| &choice.sampling));
        all.flat_map(|sampling| sampling.iter()).collect()
    }
}
