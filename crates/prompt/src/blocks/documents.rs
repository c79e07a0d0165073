//! The knowledge base: its documents' names, and passages as quotations with their document and page.

use tabane_domain::{phrase, tool_name};

use crate::draft::{Block, Item, Tier};
use crate::passages::cited;
use crate::transcript::inline;
use crate::writer::Writer;
use crate::{BlockId, Source, tokens};

const NAMES_TOKENS: usize = 200;

pub fn documents(writer: &Writer) -> Block {
    let scene = writer.scene;
    // Even a whole knowledge base is volatile: small talk leaves it out, and would void the cache.
    let passages = scene.passages.iter().map(|found| {
        let (document, passage) = &found.item;
        let (source, text) = cited(writer, document, passage);
        let item = |text| Item::new(Source::Passage(passage.id), Tier::Documents, text);
        // A channel's many short messages would each repeat the same source.
        let item = match scene.knowledge_base.is_whole && passage.message.is_some() {
            true => item(text).under(source),
            false => item(format!("{source}\n{text}")),
        };
        item.scored(found.score).volatile()
    });
    let heading = writer.say(phrase!("heading-documents"));
    let mut block =
        Block::new(BlockId::Documents, Some(heading), names(writer).into_iter().chain(passages));
    if scene.knowledge_base.is_whole {
        // In a small context, passages that match nothing must not push the conversation out.
        let matching = block.items.iter().filter(|it| it.worth > 0.0).map(|it| it.piece.tokens);
        let room = scene.capacity.context_tokens.saturating_sub(scene.capacity.reply_tokens);
        let share = (room / 3).max(matching.sum());
        block.hold_to_share(Tier::Documents, share);
    }
    block
}

/// The same in every turn, so it stays in the cached prefix.
fn names(writer: &Writer) -> Option<Item> {
    let all = &writer.scene.knowledge_base.names;
    if all.is_empty() {
        return None;
    }
    let mut left = writer.share(NAMES_TOKENS);
    let fits = |name: &String| {
        left.checked_sub(tokens::estimate(name) + 1).map(|rest| left = rest).is_some()
    };
    let shown: Vec<_> = all.iter().map(|name| inline(name)).take_while(fits).collect();
    let names =
        phrase!("prompt-documents", names = shown.join(", "), more = all.len() - shown.len());
    let search = writer.has_tool(tool_name::SEARCH_DOCUMENTS);
    let search =
        search.then(|| phrase!("prompt-search-documents", tool = tool_name::SEARCH_DOCUMENTS));
    let lines: Vec<_> = [names].into_iter().chain(search).map(|it| writer.say(it)).collect();
    (!shown.is_empty()).then(|| Item::new(Source::Text, Tier::Documents, lines.join("\n")))
}
