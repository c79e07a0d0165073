//! What a prompt holds and what it lacks, piece by piece. Inspection only reads this.

use serde::{Deserialize, Serialize};
use tabane_domain::{
    Action, ChannelId, ChapterId, ExpressionId, Layout, LoreId, MemoryId, MessageId, Named, NoteId,
    PassageId, Phrase, ReminderId, ToolSpec, TurnRole, UserId, named_enum,
};

use crate::BlockId;

/// Where a piece came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "id")]
pub enum Source {
    /// The block's own text, or words of ours.
    Text,
    Attribute(u32),
    Sample(u32),
    Sprite(String),
    Memory(MemoryId),
    Expression(ExpressionId),
    Person(UserId),
    Summary(ChannelId),
    Note(NoteId),
    Chapter(ChapterId),
    Message(MessageId),
    /// The whole of a message that the one to be answered replies to.
    Answered(MessageId),
    /// A message that the asker has linked to.
    Linked(MessageId),
    /// A picture attached to this message.
    Picture(MessageId),
    /// A file attached to this message, or a part of one.
    Attachment(MessageId),
    Passage(PassageId),
    Lore(LoreId),
    /// By its number in the preset.
    PresetPrompt(u32),
    Conditioning(Action),
    /// A reply whose reactions count as conditioning.
    Rated(MessageId),
    /// The reactions on this message.
    Reactions(MessageId),
    Reminder(ReminderId),
    ContextNote,
    ReunionNote,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub source: Source,
    /// A line that goes above it, such as a change of day.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub text: String,
    pub tokens: usize,
    /// How well it bears on the turn, for what was chosen by relevance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
    /// The key that fired a lore entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Whose turn it is in. `None`: the system prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<TurnRole>,
}

/// A block, or the part of one that stands in one place and on one side of the cached prefix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub block: BlockId,
    /// It follows the older history. The newest messages do too, as a second `history` section.
    pub follows_history: bool,
    pub heading: Option<String>,
    pub pieces: Vec<Piece>,
    pub tokens: usize,
}

impl Section {
    pub fn text(&self) -> String {
        let pieces = self.pieces.iter().flat_map(|piece| piece.label.iter().chain([&piece.text]));
        self.heading.iter().chain(pieces).map(String::as_str).collect::<Vec<_>>().join("\n")
    }
}

named_enum! {
    DropReason {
        /// The prompt would not have fitted the model's context.
        OverBudget = "over-budget",
        /// Its block has a share of the prompt, and other pieces came first.
        OverShare = "over-share",
        /// It is in the prompt, but not whole.
        Shortened = "shortened",
        /// The preset has switched off the slot that it would stand in.
        SlotOff = "slot-off",
    }
}

impl DropReason {
    pub fn phrase(self) -> Phrase {
        Phrase::new(format!("dropped.{}", self.name()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dropped {
    pub block: BlockId,
    pub reason: DropReason,
    pub sources: Vec<Source>,
    pub tokens: usize,
}

/// Token counts are estimates, corrected by what the model has reported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub layout: Layout,
    /// The name of the preset that ordered the prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preset: Option<String>,
    pub context_tokens: usize,
    pub reply_tokens: usize,
    /// In the order in which they are sent.
    pub sections: Vec<Section>,
    pub tools: Vec<ToolSpec>,
    pub tool_tokens: usize,
    /// The tools were left out for want of room.
    pub lacks_tools: bool,
    pub dropped: Vec<Dropped>,
    /// Even some of the newest messages had to go.
    pub is_cramped: bool,
    /// How many sections, from the first, the next turn is likely to repeat.
    pub stable_sections: usize,
    /// The total before correction, against which reported usage is compared.
    pub uncorrected_tokens: usize,
}

impl Report {
    /// What has ordered the prompt: a layout, or a preset.
    pub fn arrangement(&self) -> &'static str {
        if self.preset.is_some() { BlockId::Preset.name() } else { self.layout.name() }
    }

    pub fn tokens(&self) -> usize {
        self.tool_tokens + self.sections.iter().map(|section| section.tokens).sum::<usize>()
    }

    pub fn tokens_of(&self, block: BlockId) -> usize {
        self.sections.iter().filter(|it| it.block == block).map(|section| section.tokens).sum()
    }

    /// The size of the prefix that a provider's cache could serve in the next turn.
    pub fn stable_tokens(&self) -> usize {
        let stable = self.sections.iter().take(self.stable_sections);
        self.tool_tokens + stable.map(|section| section.tokens).sum::<usize>()
    }

    pub fn pieces(&self) -> impl Iterator<Item = (BlockId, &Piece)> {
        self.sections.iter().flat_map(|it| it.pieces.iter().map(|piece| (it.block, piece)))
    }

    pub fn find(&self, source: &Source) -> Option<(BlockId, &Piece)> {
        self.pieces().find(|(_, piece)| piece.source == *source)
    }

    pub fn find_dropped(&self, source: &Source) -> Option<&Dropped> {
        self.dropped.iter().find(|dropped| dropped.sources.contains(source))
    }

    /// The oldest message of the history.
    pub fn window_start(&self) -> Option<MessageId> {
        self.pieces().find_map(|(block, piece)| match piece.source {
            Source::Message(id) if block == BlockId::History => Some(id),
            _ => None,
        })
    }

    pub fn largest_block(&self) -> BlockId {
        BlockId::ALL.iter().copied().max_by_key(|&it| self.tokens_of(it)).unwrap_or(BlockId::System)
    }
}
