//! The XML tags with which a preset marks its parts, and which no message may open or close.

use std::cell::OnceCell;
use std::collections::HashSet;

use tabane_domain::{ChatPreset, text};

const MAX_NAME_CHARS: usize = 60;

pub(crate) struct PresetMarkup<'a> {
    preset: Option<&'a ChatPreset>,
    /// Few messages have a tag, so these are seldom looked for.
    names: OnceCell<HashSet<String>>,
}

impl<'a> PresetMarkup<'a> {
    pub fn new(preset: Option<&'a ChatPreset>) -> Self {
        Self { preset, names: OnceCell::new() }
    }

    pub fn defuse(&self, message: String) -> String {
        let Some(preset) = self.preset.filter(|_| message.contains('<')) else { return message };
        let names = self.names.get_or_init(|| {
            let texts = preset.prompts.iter().filter(|it| it.is_enabled).map(|it| &it.text);
            texts.flat_map(|text| text.split("</").skip(1)).filter_map(name).collect()
        });
        let mut parts = message.split('<');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |so_far, part| {
            let tag = name(part.trim_start().trim_start_matches('/'));
            so_far + if tag.is_some_and(|tag| names.contains(&tag)) { "‹" } else { "<" } + part
        })
    }
}

/// The name of the tag whose bracket comes before `rest`.
fn name(rest: &str) -> Option<String> {
    let letters = rest.trim_start().chars().take_while(|&c| c != '>' && !c.is_whitespace());
    Some(text::fold(&letters.take(MAX_NAME_CHARS).collect::<String>())).filter(|it| !it.is_empty())
}
