//! This channel's running summary, and excerpts of the persona's other recent conversations.

use tabane_domain::{phrase, text, tool_name};

use super::notes::chapter_line;
use crate::draft::{Block, Item, Tier};
use crate::transcript::inline;
use crate::writer::Writer;
use crate::{BlockId, Source, transcript};

pub const LINE_CHARS: usize = 300;
const CHAPTER_CHARS: usize = 800;

pub fn short_term(writer: &Writer) -> Block {
    let scene = writer.scene;
    let summary_line = |summary| writer.say(phrase!("prompt-summary", text = inline(summary)));
    let mut items = Vec::new();
    if let Some(summary) = &scene.summary {
        items.push(Item::new(
            Source::Summary(scene.channel.id),
            Tier::Surroundings,
            summary_line(summary),
        ));
    }
    if scene.wants_summary && writer.has_tool(tool_name::UPDATE_SUMMARY) {
        let request = writer.say(phrase!("prompt-summary-due", tool = tool_name::UPDATE_SUMMARY));
        items.push(Item::new(Source::Text, Tier::OtherChannels, request));
    }
    for (rank, other_channels) in scene.other_channels.iter().enumerate() {
        let name = scene.channel_names.get(&other_channels.channel).map(|name| inline(name));
        let label = writer.say(phrase!("prompt-elsewhere", channel = name.unwrap_or_default()));
        let summary = other_channels
            .summary
            .iter()
            .map(|it| (Source::Summary(other_channels.channel), summary_line(it)));
        let chapter = other_channels.chapter.iter();
        let summary = summary.chain(chapter.map(|it| {
            (Source::Chapter(it.id), text::shorten(&chapter_line(writer, it), CHAPTER_CHARS))
        }));
        let messages = other_channels.messages.iter().map(|message| {
            let line = transcript::line(writer, message, None);
            (Source::Message(message.id), text::shorten(&line, LINE_CHARS))
        });
        let item =
            |(source, line)| Item::new(source, Tier::OtherChannels, line).worth(-1.0 - rank as f64);
        items.extend(summary.chain(messages).map(|entry| item(entry).under(&label)));
    }
    let items = items.into_iter().map(|item| item.volatile());
    Block::new(BlockId::ShortTerm, Some(writer.say(phrase!("heading-short-term"))), items)
}
