//! Where the conversation takes place, and whom the persona is not listening to.

use tabane_domain::{BlockKind, phrase};

use crate::draft::{Block, Item, Tier};
use crate::transcript::inline;
use crate::writer::Writer;
use crate::{BlockId, Source};

const BLOCKS_SHARE: usize = 400;

pub fn server_info(writer: &Writer) -> Block {
    let (server, here) = (&writer.scene.server, &writer.scene.channel);
    let parent = here.thread.and_then(|thread| server.channels.get(&thread.parent));
    let described = |what, about: Option<&String>| match about.map(|it| inline(it)) {
        Some(about) if !about.is_empty() => format!("{} — {about}", writer.say(what)),
        _ => writer.say(what),
    };
    let lines = if server.is_dm {
        vec![writer.say(phrase!("prompt-dm"))]
    } else {
        let channel = parent.unwrap_or(here);
        let thread =
            parent.map(|_| writer.say(phrase!("prompt-thread", name = inline(&here.name))));
        let lines = [
            described(
                phrase!("prompt-server", name = inline(&server.name)),
                server.description.as_ref(),
            ),
            described(
                phrase!("prompt-channel", name = inline(&channel.name)),
                channel.topic.as_ref(),
            ),
        ];
        lines.into_iter().chain(thread).collect()
    };
    let item = Item::new(Source::Text, Tier::Surroundings, lines.join("\n"));
    Block::new(BlockId::ServerInfo, Some(writer.say(phrase!("heading-server-info"))), [item])
}

pub fn user_blocks(writer: &Writer) -> Block {
    let items = writer.scene.blocks.iter().filter_map(|block| {
        let handle = crate::names::handle(&writer.scene.roster.get(block.user)?.account);
        let mut line = writer.say(match block.kind {
            BlockKind::Mute => phrase!("prompt-muted", handle = handle),
            BlockKind::Block => phrase!("prompt-blocked", handle = handle),
        });
        line.extend(block.reason.iter().map(|reason| format!(" ({})", inline(reason))));
        Some(Item::new(Source::Person(block.user), Tier::Surroundings, line))
    });
    let mut block =
        Block::new(BlockId::UserBlocks, Some(writer.say(phrase!("heading-user-blocks"))), items);
    block.hold_to_share(Tier::Surroundings, writer.share(BLOCKS_SHARE));
    block
}
