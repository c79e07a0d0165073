//! The files that people have just sent, as quotations, or why they cannot be read.

use tabane_domain::{Phrase, phrase, tool_name};

use crate::draft::{Block, Item, Tier};
use crate::transcript::{indented, inline};
use crate::writer::Writer;
use crate::{AttachedFile, BlockId, FileText, Scored, Source};

/// The most tokens for files. Twice that while one of them is what the turn is about.
const SHARE: usize = 3_000;

pub fn attachments(writer: &Writer) -> Block {
    let files = &writer.scene.files;
    let items = files.iter().flat_map(|file| parts(writer, file)).map(Item::volatile);
    let mut block =
        Block::new(BlockId::Attachments, Some(writer.say(phrase!("heading-attachments"))), items);
    let is_asked_about = files.iter().any(|it| it.is_asked_about && it.text.is_ok());
    block.hold_to_share(Tier::Attachments, writer.share(SHARE) << usize::from(is_asked_about));
    block
}

fn parts(writer: &Writer, file: &AttachedFile) -> Vec<Item> {
    let (source, sender) =
        (Source::Attachment(file.message.id), writer.names.speaker(&file.message));

    let line = |remark: Phrase| {
        let line = writer.say(remark.with("file", &file.name).with("name", &sender));
        // It outlasts the parts, or the model would not know that some are missing.
        Item::new(source.clone(), Tier::Surroundings, format!("[{line}]"))
    };
    let FileText { parts, count, is_cut } = match &file.text {
        Ok(text) => text,
        Err(why) => return vec![line(phrase!("prompt-file-unread", why = why.clone()))],
    };
    let opening = match (count, writer.has_tool(tool_name::READ_ATTACHMENT)) {
        (1, _) => phrase!("prompt-file-whole"),
        (_, true) => {
            phrase!("prompt-file-parts-tool", count = *count, tool = tool_name::READ_ATTACHMENT)
        }
        (_, false) => phrase!("prompt-file-parts", count = *count),
    };
    let mut quoted: Vec<_> = parts
        .iter()
        .zip(0..)
        .map(|(Scored { item: (number, part), score }, rank)| {
            let place =
                (*count > 1).then(|| writer.say(phrase!("prompt-file-part", number = *number)));
            let page =
                part.page.map(|page| writer.say(phrase!("prompt-page", page = page.to_string())));
            let place = Vec::from_iter([place, page, part.heading.clone()].into_iter().flatten())
                .join(", ");
            let place = if place.is_empty() { place } else { format!("[{}]\n", inline(&place)) };
            let mut item = Item::new(
                source.clone(),
                Tier::Attachments,
                format!("{place} | {}", indented(&part.text)),
            );
            item.piece.score = Some(*score).filter(|&it| it > 0.0);
            // The files take turns, and one that is asked about takes more of them.
            let worth =
                if file.is_asked_about { -f64::from(rank) } else { -4.0 * f64::from(rank) - 0.5 };
            (*number, item.worth(worth))
        })
        .collect();
    quoted.sort_by_key(|(number, _)| *number);
    let quoted = quoted.into_iter().map(|(_, item)| item);
    let cut = is_cut.then(|| line(phrase!("prompt-file-cut")));
    [line(opening)].into_iter().chain(quoted).chain(cut).collect()
}
