//! A character that the bot can speak as.

use serde::{Deserialize, Serialize};

use crate::{ContextNote, ImageId, ModelChoice, PersonaId, PresetId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Persona {
    pub id: PersonaId,
    pub name: String,
    /// What `{{char}}` stands for, where a card wants something other than the name.
    pub nickname: Option<String>,
    /// What `{user_term}` stands for.
    pub user_term: Option<String>,
    pub triggers: Vec<String>,
    pub avatar: Option<ImageId>,
    /// It takes the place of the server's.
    pub system_prompt: Option<String>,
    pub prompt: Option<String>,
    pub attributes: Vec<Numbered<String>>,
    pub samples: Vec<Numbered<Sample>>,
    #[serde(skip_serializing_if = "RetiredIds::is_empty")]
    pub retired_ids: RetiredIds,
    pub sprites: Vec<Sprite>,
    pub note: Option<ContextNote>,
    pub greetings: Vec<String>,
    pub model: Option<ModelChoice>,
    pub preset: Option<PresetId>,
    /// Its name at the operator's speech service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voice: Option<String>,
}

/// The highest id that each list has lost. No later item gets it, since old turns and buttons
/// still name it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RetiredIds {
    attribute: u32,
    sample: u32,
}

impl RetiredIds {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Persona {
    pub fn add_attribute(&mut self, text: String) -> u32 {
        Numbered::push_above(&mut self.attributes, self.retired_ids.attribute, text)
    }

    pub fn add_sample(&mut self, sample: Sample) -> u32 {
        Numbered::push_above(&mut self.samples, self.retired_ids.sample, sample)
    }

    pub fn remove_attribute(&mut self, index: usize) -> String {
        Numbered::retire(&mut self.attributes, &mut self.retired_ids.attribute, index)
    }

    pub fn remove_sample(&mut self, index: usize) -> Sample {
        Numbered::retire(&mut self.samples, &mut self.retired_ids.sample, index)
    }

    pub fn images(&self) -> impl Iterator<Item = &ImageId> {
        self.avatar.iter().chain(self.sprites.iter().map(|sprite| &sprite.image))
    }
}

/// An item of one of a persona's lists, with the id by which commands name it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Numbered<T> {
    pub id: u32,
    pub value: T,
}

impl<T> Numbered<T> {
    /// Appends `value` to a list that has never lost an item, and gives its id.
    pub fn push(list: &mut Vec<Self>, value: T) -> u32 {
        Self::push_above(list, 0, value)
    }

    fn retire(list: &mut Vec<Self>, retired: &mut u32, index: usize) -> T {
        let Self { id, value } = list.remove(index);
        *retired = id.max(*retired);
        value
    }

    fn push_above(list: &mut Vec<Self>, retired: u32, value: T) -> u32 {
        let id = list.iter().map(|item| item.id).fold(retired, u32::max) + 1;
        list.push(Self { id, value });
        id
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    /// Empty for a line that answers nobody.
    pub user_says: String,
    pub bot_says: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    pub name: String,
    pub image: ImageId,
    pub usage: Option<String>,
}

/// Whether Discord would refuse `name` on a webhook's message.
pub fn is_barred_name(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    ["discord", "clyde", "```"].iter().any(|barred| name.contains(barred))
        || ["everyone", "here"].contains(&name.as_str())
}
