//! The prompts of chat-completion presets.

use tabane_domain::markup::literal;
use tabane_domain::{ChatPreset, PresetPrompt};
use tabane_prompt::{BlockId, Source, presets};

use super::{Inquiry, Stored};
use crate::prelude::*;

impl Inquiry<'_> {
    pub(super) fn presets(&self) -> Vec<Stored> {
        let prompts = self.here.records.setup.presets.iter().flat_map(|preset| {
            let numbered = preset.prompts.iter().zip(1..);
            numbered.filter_map(|(prompt, number)| self.preset_prompt(preset, prompt, number))
        });
        prompts.collect()
    }

    /// Set if the words are in that part of the default system prompt which a preset replaces.
    pub(super) fn yields_to_preset(&self) -> Option<Phrase> {
        let is_cut = self.scene.preset.is_some() && self.here.settings().system_prompt.is_none();
        let is_kept = || self.is_in(&presets::beside_chat_preset(self.here.locale));
        (is_cut && !is_kept()).then(|| phrase!("why-preset-replaces"))
    }

    fn preset_prompt(
        &self,
        preset: &ChatPreset,
        prompt: &PresetPrompt,
        number: u32,
    ) -> Option<Stored> {
        let what = phrase!("why-preset", name = literal(&preset.name), number = number);
        let is_unused = self.scene.preset.as_ref().is_none_or(|it| it.id != preset.id);
        let stored = self.if_in(what, &prompt.text)?;
        Some(
            (stored.piece_in(&[BlockId::Preset], Source::PresetPrompt(number)))
                .barred(is_unused.then(|| phrase!("why-preset-unused")))
                .barred((!prompt.is_enabled).then(|| phrase!("why-preset-off", number = number)))
                .barred(
                    (!prompt.is_for(self.scene.occasion())).then(|| phrase!("why-preset-occasion")),
                )
                .otherwise(phrase!("why-preset-no-text")),
        )
    }
}
