//! This channel's running summary, and a glimpse of the persona's other recent conversations.

use crate::domain::{phrase, text, tool_name};
use crate::prompt::draft::{Block, Item, Tier};
use crate::prompt::transcript::{self, inline};
use crate::prompt::writer::Writer;
use crate::prompt::{BlockId, Source};

pub const LINE_CHARS: usize = 300;

pub fn short_term(writer: &Writer) -> Block {
    let scene = writer.scene;
    let summary_line = |summary| writer.say(phrase!("prompt-summary", text = inline(summary)));
    let mut items = Vec::new();
    if let Some(summary) = &scene.summary {
        items.push(Item::new(
            Source::Summary(scene.place.id),
            Tier::Surroundings,
            summary_line(summary),
        ));
    }
    if scene.wants_summary && writer.has_tool(tool_name::UPDATE_SUMMARY) {
        let request = writer.say(phrase!("prompt-summary-due", tool = tool_name::UPDATE_SUMMARY));
        items.push(Item::new(Source::Text, Tier::OtherChannels, request));
    }
    for (rank, elsewhere) in scene.elsewhere.iter().enumerate() {
        let name = scene.channel_names.get(&elsewhere.channel).map(|name| inline(name));
        let label = writer.say(phrase!("prompt-elsewhere", channel = name.unwrap_or_default()));
        let summary = elsewhere
            .summary
            .iter()
            .map(|it| (Source::Summary(elsewhere.channel), summary_line(it)));
        let messages = elsewhere.messages.iter().map(|message| {
            let line = transcript::line(writer, message, None);
            (Source::Message(message.id), text::shorten(&line, LINE_CHARS))
        });
        let item =
            |(source, line)| Item::new(source, Tier::OtherChannels, line).worth(-1.0 - rank as f64);
        items.extend(summary.chain(messages).map(|entry| item(entry).under(&label)));
    }
    let items = items.into_iter().map(|item| item.volatile(true));
    Block::new(BlockId::ShortTerm, Some(writer.say(phrase!("heading-short-term"))), items)
}
