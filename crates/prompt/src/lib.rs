//! From a scene to a prompt, without I/O or a clock: the same scene gives the same bytes.
//!
//! `blocks` writes every piece that could be said, `places` orders the blocks, `budget` decides
//! which pieces fit, and `layout` makes a request of those. `docs/prompt.md` describes the result.

mod blocks;
mod budget;
pub mod dice;
mod draft;
pub mod drafting;
mod layout;
pub mod lore;
mod markup;
mod names;
pub mod note_taking;
mod passages;
mod places;
mod preset_markup;
pub mod presets;
mod reply_rules;
mod report;
mod runs;
mod scene;
mod slots;
pub mod snapshot;
pub mod template;
#[cfg(test)]
mod tests;
pub mod tokens;
mod transcript;
mod window;
mod writer;

#[cfg(test)]
use tabane_locales as _;

pub use blocks::BlockId;
pub use blocks::conditioning::shown_reasons;
pub use blocks::cues::{Lapse, correction};
pub use budget::RECENT_MESSAGES;
pub(crate) use budget::TooLarge;
pub use draft::cut_to;
pub use names::plain_name;
pub use passages::passages_found;
pub use report::*;
pub use scene::*;
pub use transcript::{indented, inline, unindented};
pub use window::window;

use tabane_domain::{Request, ToolSpec};

use writer::Writer;

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub request: Request,
    pub report: Report,
}

/// The only way to a prompt, for a reply, a snapshot, an estimate and a "why" alike.
pub fn assemble(scene: &Scene) -> Result<Prompt, TooLarge> {
    let attempt = |tools: &[ToolSpec]| {
        let writer = Writer::new(scene, tools);
        let mut draft = places::draft(blocks::write(&writer), &writer);
        budget::fit(&mut draft, &writer).map(|()| layout::arrange(draft, &writer))
    };
    // The system prompt's conditions follow the tools, so without them everything is written again.
    attempt(&scene.tools)
        .or_else(|too_large| if scene.tools.is_empty() { Err(too_large) } else { attempt(&[]) })
}

/// The scene's recalled messages alone, written as in a prompt, whether or not other blocks
/// have them too. `None` if there are none.
pub fn search_results(scene: &Scene) -> Option<Section> {
    let writer = Writer::new(scene, &[]);
    let block = blocks::recall::excluding(&writer, &Default::default());
    layout::arrange(draft::Draft { blocks: vec![block], closing: None }, &writer)
        .report
        .sections
        .pop()
}
