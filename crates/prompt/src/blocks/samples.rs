//! Sample dialogues. They stay in the system prompt, where they cannot be taken for real turns.

use tabane_domain::phrase;

use crate::draft::{Block, Item, Tier};
use crate::transcript::indented;
use crate::writer::{Position, Writer};
use crate::{BlockId, Source};

pub fn samples(writer: &Writer) -> Block {
    let persona = &writer.scene.persona;
    let someone = writer.say(phrase!("prompt-someone"));
    let items = persona.samples.iter().enumerate().map(|(index, sample)| {
        let sides = [(&someone, &sample.value.user_says), (&persona.name, &sample.value.bot_says)];
        let mut is_volatile = false;
        let mut lines = vec![writer.say(phrase!("prompt-sample", number = index + 1))];
        for (name, says) in sides {
            let rendered = writer.render(says, Position::Stable);
            is_volatile |= rendered.is_volatile;
            lines.extend(
                (!rendered.text.is_empty())
                    .then(|| format!("{name}: {}", indented(&rendered.text))),
            );
        }
        let item = Item::new(Source::Sample(sample.id), Tier::Samples, lines.join("\n"));
        item.worth(-(index as f64)).volatile_if(is_volatile)
    });
    Block::new(
        BlockId::Samples,
        Some(writer.say(phrase!("heading-samples", name = &persona.name))),
        items,
    )
}
