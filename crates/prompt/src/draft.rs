//! A prompt under construction: every piece that could be said, and how readily each gives way.

use tabane_domain::{LorePlace, Picture, PromptRole, TurnRole, text};

use crate::{BlockId, DropReason, Piece, Source, tokens};

/// What a change of speaker's role costs in a chat template.
pub(crate) const TURN_TOKENS: usize = 4;

/// The order in which pieces give way, first to last. `docs/prompt.md` documents it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    OldHistory,
    Samples,
    Stickers,
    Emojis,
    OtherChannels,
    Conditioning,
    Pictures,
    Recall,
    Documents,
    Lore,
    Story,
    Attachments,
    LastingNotes,
    LearnedMemories,
    /// The tools go before anything from here on.
    Surroundings,
    AddedMemories,
    People,
    Notes,
    RecentHistory,
    Never,
}

/// Where a piece stands among the messages of the history.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Depth {
    /// How many messages follow it.
    pub messages: usize,
    /// At one depth, the lowest comes first, and then the lowest step.
    pub order: i64,
    pub step: Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    Assistant,
    User,
    System,
    BeforeNote,
    Note,
    AfterNote,
}

impl Depth {
    /// SillyTavern's order for whatever states none.
    const USUAL_ORDER: i64 = 100;

    pub fn new(messages: usize, step: Step) -> Self {
        Self { messages, order: Self::USUAL_ORDER, step }
    }
}

impl From<PromptRole> for Step {
    fn from(role: PromptRole) -> Self {
        match role {
            PromptRole::Assistant => Self::Assistant,
            PromptRole::User => Self::User,
            PromptRole::System => Self::System,
        }
    }
}

/// The turn for a text that follows the system prompt, of which providers take only one.
pub(crate) fn turn_for(role: PromptRole) -> TurnRole {
    if role == PromptRole::Assistant { TurnRole::Assistant } else { TurnRole::User }
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub piece: Piece,
    pub tier: Tier,
    /// Within a tier, the least goes first.
    pub worth: f64,
    /// It may differ in the next turn, so the `cached` layout puts it behind the older history.
    pub is_volatile: bool,
    /// Set if it stands in the history, whichever block it belongs to.
    pub depth: Option<Depth>,
    /// The place that a lore entry takes beside another block.
    pub place: Option<LorePlace>,
    /// In the history, whether a blank line precedes it.
    pub stands_apart: bool,
    pub picture: Option<Picture>,
    pub dropped: Option<DropReason>,
    pub tokens_cut: usize,
}

impl Item {
    pub fn new(source: Source, tier: Tier, text: String) -> Self {
        let tokens = line_tokens(&text);
        let piece = Piece { source, label: None, text, tokens, score: None, key: None, role: None };
        let (is_volatile, depth, stands_apart, picture, dropped) = Default::default();
        Self {
            piece,
            tier,
            worth: 0.0,
            is_volatile,
            depth,
            place: None,
            stands_apart,
            picture,
            dropped,
            tokens_cut: 0,
        }
    }

    pub fn worth(self, worth: f64) -> Self {
        Self { worth, ..self }
    }

    pub fn scored(mut self, score: f32) -> Self {
        self.piece.score = Some(score);
        self.worth(score.into())
    }

    pub fn volatile(self) -> Self {
        Self { is_volatile: true, ..self }
    }

    pub fn volatile_if(self, is_volatile: bool) -> Self {
        Self { is_volatile: self.is_volatile || is_volatile, ..self }
    }

    /// Gives the piece a label. Neighbours with the same label show it once.
    pub fn under(mut self, label: impl Into<String>) -> Self {
        self.piece.label = Some(label.into());
        self
    }

    pub fn said_by(mut self, role: TurnRole) -> Self {
        self.piece.role = Some(role);
        self
    }

    pub fn is_live(&self) -> bool {
        self.dropped.is_none()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub id: BlockId,
    pub heading: Option<String>,
    /// Whose turn it is in. `None`: the system prompt.
    pub role: Option<TurnRole>,
    pub items: Vec<Item>,
}

impl Block {
    /// Blank pieces are left out, so that a block with nothing to say vanishes.
    pub fn new(
        id: BlockId,
        heading: Option<String>,
        items: impl IntoIterator<Item = Item>,
    ) -> Self {
        let items = items.into_iter().filter(|item| !item.piece.text.trim().is_empty()).collect();
        Self { id, heading, role: None, items }
    }

    /// Keeps the worthiest of a tier's pieces within `share` tokens. Gives whether all fitted.
    pub fn hold_to_share(&mut self, tier: Tier, share: usize) -> bool {
        let mut ranked: Vec<_> = self.items.iter_mut().filter(|item| item.tier == tier).collect();
        ranked.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let mut left = share;
        let mut all_fit = true;
        for item in ranked {
            match left.checked_sub(item.piece.tokens) {
                Some(rest) => left = rest,
                None => (item.dropped, all_fit) = (Some(DropReason::OverShare), false),
            }
        }
        all_fit
    }
}

/// A text on a line of its own. The line break usually merges with closing punctuation.
pub(crate) fn line_tokens(text: &str) -> usize {
    tokens::estimate(text) + usize::from(text.ends_with(char::is_alphanumeric))
}

/// The start of a line, in at most `most` tokens or as one character.
pub fn cut_to(line: &str, most: usize) -> String {
    let mut cut = line.to_owned();
    loop {
        let (tokens, chars) = (line_tokens(&cut), cut.chars().count());
        if tokens <= most || chars <= 1 {
            return cut;
        }
        cut = text::shorten(&cut, (chars * most / tokens).max(1));
    }
}

pub(crate) struct Draft {
    /// In the order in which they are sent. A block that stands in several places is there as often.
    pub blocks: Vec<Block>,
    /// The cue that ends a request whose last piece is the assistant's.
    pub closing: Option<Item>,
}

impl Draft {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.blocks.iter().flat_map(|block| &block.items)
    }

    pub fn items_of(&self, id: BlockId) -> impl Iterator<Item = &Item> {
        self.blocks.iter().filter(move |block| block.id == id).flat_map(|block| &block.items)
    }

    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.blocks.iter_mut().flat_map(|block| &mut block.items)
    }
}
