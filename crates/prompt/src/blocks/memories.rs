//! Long-term memories. They keep their ids, so that the model can name one to update or forget.

use tabane_domain::{Memory, phrase};

use crate::draft::{Block, Item, Tier};
use crate::transcript::indented;
use crate::writer::{Position, Writer};
use crate::{BlockId, Scored, Source};

/// The most tokens for the server's learned memories, and as many again for those about people.
const LEARNED_SHARE: usize = 1_500;

pub fn server_memories(writer: &Writer) -> Block {
    let scene = writer.scene;
    let own = scene.memories.iter().filter(|memory| memory.item.about.is_none());
    let (secrets, own): (Vec<_>, Vec<_>) = own.partition(|memory| memory.item.is_secret);
    let (learned, added): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|memory| memory.item.is_learned());
    let learned_label = writer.say(phrase!("prompt-learned-memories"));
    let items = added.into_iter().chain(learned).filter_map(|memory| {
        let Some(teacher) = memory.item.taught_by else {
            return memory_item(writer, memory, None, Position::Timeless, ["", ""]);
        };
        let name = writer.roster_name(teacher);
        let credit = match memory.item.is_hearsay() {
            true => phrase!("prompt-hearsay", name = &name),
            false => phrase!("prompt-taught-by", name = &name),
        };
        let credit = format!(" ({})", writer.say(credit));
        let item = memory_item(writer, memory, Some(&name), Position::Timeless, ["", &credit])?;
        Some(item.under(&learned_label))
    });
    let secrets = secrets.into_iter().filter_map(|memory| {
        let teacher = memory.item.taught_by.map(|teacher| writer.roster_name(teacher));
        let item = memory_item(writer, memory, teacher.as_deref(), Position::Timeless, ["", ""])?;
        Some(item.under(writer.say(phrase!("prompt-secrets"))))
    });
    let heading = writer.say(phrase!("heading-server-memories"));
    choose_learned(writer, Block::new(BlockId::ServerMemories, Some(heading), items.chain(secrets)))
}

/// `user` is whom `{user}` stands for, if not the asker.
pub fn memory_item(
    writer: &Writer,
    Scored { item: memory, score }: &Scored<Memory>,
    user: Option<&str>,
    position: Position,
    [before, after]: [&str; 2],
) -> Option<Item> {
    let rendered = writer.render_for(user, &memory.text, position);
    if rendered.text.is_empty() {
        return None;
    }
    let day = memory.written_at.map(|at| writer.zone.to_datetime(at).date().to_string());
    let day = day.map(|day| format!(" ({})", writer.say(phrase!("prompt-written-on", day = day))));
    let line = format!(
        "{before}[{}] {}{after}{}",
        memory.id,
        indented(&rendered.text),
        day.unwrap_or_default()
    );
    let source = Source::Memory(memory.id);
    // Among equally relevant memories, the newer are kept.
    let age = 1.0 / (2.0 + memory.id.0 as f64);
    let item = match memory.is_learned() {
        true => Item::new(source, Tier::LearnedMemories, line)
            .scored(*score)
            .worth(f64::from(*score) - age * 1e-3),
        false => Item::new(source, Tier::AddedMemories, line).worth(-age),
    };
    Some(item.volatile_if(rendered.is_volatile))
}

/// Holds the learned memories to their share. While they fit they are all there, and as stable as
/// the others.
pub fn choose_learned(writer: &Writer, mut block: Block) -> Block {
    let all_fit = block.hold_to_share(Tier::LearnedMemories, writer.share(LEARNED_SHARE));
    for item in block.items.iter_mut().filter(|item| item.tier == Tier::LearnedMemories) {
        item.is_volatile |= !all_fit;
        item.piece.score = item.piece.score.filter(|_| !all_fit);
    }
    block
}
