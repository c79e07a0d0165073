//! Passages of the knowledge base, as quotations with their document and page.

use tabane_domain::phrase;

use crate::draft::{Block, Item, Tier};
use crate::transcript::{indented, inline};
use crate::writer::Writer;
use crate::{BlockId, Source};

pub fn documents(writer: &Writer) -> Block {
    let items = writer.scene.passages.iter().map(|found| {
        let (document, passage) = &found.item;
        let page =
            passage.page.map(|page| writer.say(phrase!("prompt-page", page = page.to_string())));
        let cited = [Some(document.clone()), page, passage.heading.clone()];
        let cited = inline(&cited.into_iter().flatten().collect::<Vec<_>>().join(", "));
        let text = format!("[{cited}]\n | {}", indented(&passage.text));
        Item::new(Source::Passage(passage.id), Tier::Documents, text).scored(found.score).volatile()
    });
    Block::new(BlockId::Documents, Some(writer.say(phrase!("heading-documents"))), items)
}
