//! A persona written out as a card, for a draft and for `/persona view`.

use tabane_domain::{Persona, markup, named_enum, text};

use crate::prelude::*;

/// A card that would be longer shows only the start of each part.
const WHOLE_CARD_CHARS: usize = 3_500;

named_enum! {
    Part {
        Prompt = "prompt",
        Attributes = "attributes",
        Samples = "samples",
        Greetings = "greetings",
    }
}

impl Part {
    pub fn title(self) -> Phrase {
        Phrase::new(format!("view-part.{}", self.name()))
    }

    /// Each text with the number by which commands name it.
    pub fn items(self, persona: &Persona) -> Vec<(u32, String)> {
        match self {
            Self::Prompt => (1..).zip(persona.prompt.clone()).collect(),
            Self::Greetings => (1..).zip(persona.greetings.clone()).collect(),
            Self::Attributes => {
                persona.attributes.iter().map(|it| (it.id, it.value.clone())).collect()
            }
            Self::Samples => {
                let samples = persona.samples.iter().map(|it| (it.id, &it.value));
                samples
                    .map(|(id, it)| (id, format!("{} → {}", it.user_says, it.bot_says)))
                    .collect()
            }
        }
    }

    /// How many items a shortened card shows, and how many characters of each.
    fn share(self) -> (usize, usize) {
        match self {
            Self::Prompt => (1, 400),
            Self::Attributes => (4, 110),
            Self::Samples => (2, 150),
            Self::Greetings => (1, 200),
        }
    }
}

pub(super) fn item_line(number: u32, words: &str) -> String {
    format!("`{number}` {}", markup::literal(words))
}

pub(super) fn heading(cx: &Cx, persona: &Persona) -> String {
    let is_main = persona.id == cx.here.records.setup.main_persona().id;
    let line = if is_main { phrase!("view-name-main") } else { phrase!("view-name") };
    let triggers = markup::literal(&super::triggers_of(cx, persona));
    cx.say(line.with("name", markup::literal(&persona.name)).with("triggers", triggers))
}

/// Every part in full.
pub(super) fn whole(cx: &Cx, persona: &Persona) -> String {
    parts(cx, persona, false)
}

/// [`whole`], unless that is too long to take in.
pub(super) fn fitted(cx: &Cx, persona: &Persona) -> String {
    let items = Part::ALL.iter().flat_map(|part| part.items(persona));
    parts(cx, persona, items.map(|it| it.1.chars().count()).sum::<usize>() > WHOLE_CARD_CHARS)
}

fn parts(cx: &Cx, persona: &Persona, is_shortened: bool) -> String {
    let section = |&part: &Part| {
        let items = part.items(persona);
        let (most, chars) = if is_shortened { part.share() } else { (usize::MAX, usize::MAX) };
        let mut lines = vec![format!("**{}**", cx.say(part.title()))];
        lines.extend(items.iter().take(most).map(|(number, words)| match part {
            Part::Prompt => markup::literal(&text::shorten(words, chars)),
            _ => item_line(*number, &text::shorten(words, chars)),
        }));
        lines.extend(items.is_empty().then(|| cx.say(phrase!("view-empty"))));
        let more = items.len().checked_sub(most).filter(|&count| count > 0);
        lines.extend(more.map(|count| cx.say(phrase!("view-more", count = count))));
        lines.join("\n")
    };
    Part::ALL.iter().map(section).collect::<Vec<_>>().join("\n\n")
}
