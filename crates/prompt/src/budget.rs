//! Makes a draft fit the model's context, giving way in the order of [`Tier`].

use std::collections::HashSet;

use tabane_domain::{Layout, MessageId, Named, Phrase, phrase};

use crate::blocks::recall;
use crate::draft::{Block, Draft, Item, Tier, cut_to, line_tokens};
use crate::writer::Writer;
use crate::{BlockId, DropReason, Source, layout};

/// The newest messages, which have reserved room.
pub const RECENT_MESSAGES: usize = 10;
/// The size below which a message is not shortened, since it would say nothing.
const MIN_MESSAGE_TOKENS: usize = 48;
/// The tokens kept free for tool calls and their results, since the tool loop can only append.
const TOOL_LOOP_SHARE: usize = 2_000;

/// What is always kept does not fit. Sizes are in the model's tokens.
#[derive(Clone, Debug, PartialEq)]
pub struct TooLarge {
    /// The largest of them. `History` stands for the triggering message.
    pub block: BlockId,
    pub tokens: usize,
    pub needed: usize,
    pub room: usize,
}

impl TooLarge {
    pub fn phrase(&self, persona: &str) -> Phrase {
        let phrase = match (self.block, self.block.command()) {
            (BlockId::History, _) | (_, None) => phrase!("too-large-message"),
            // Without its name, the advice would change the main persona.
            (block, Some(command)) if command.starts_with("persona ") => {
                let command = format!("{command} … persona:{persona}");
                phrase!("too-large-block", block = block.name(), command = command)
            }
            (block, Some(command)) => {
                phrase!("too-large-block", block = block.name(), command = command)
            }
        };
        phrase.with("tokens", self.tokens).with("needed", self.needed).with("room", self.room)
    }
}

/// Drops and shortens pieces until the draft fits. With tools this fails early, so that the caller
/// tries without them before more gives way.
pub(crate) fn fit(draft: &mut Draft, writer: &Writer) -> Result<(), TooLarge> {
    let has_tools = !writer.tools.is_empty();
    let for_tools = if has_tools { writer.share(TOOL_LOOP_SHARE) } else { 0 };
    let room = writer.scene.capacity.room().saturating_sub(for_tools);
    let fits = |draft: &Draft| layout::measure(draft, writer) <= room;
    if fits(draft) {
        return Ok(());
    }

    // A message that leaves the history may now be recalled, which takes room in turn.
    while give_up_old_history(draft, writer, &fits) {
        recall_anew(draft, writer);
    }
    if !fits(draft) {
        shorten_recent(draft, |draft| recent_tokens(draft) <= room / 3);
    }
    // So may a message that `short_term` showed from another channel.
    while give_up_other_channels(draft, &fits) {
        recall_anew(draft, writer);
    }
    let last_tier = if has_tools { Tier::LearnedMemories } else { Tier::Notes };
    give_way(draft, |item| item.tier <= last_tier, &fits);
    if !has_tools {
        shorten_recent(draft, fits);
        give_way(draft, |item| item.tier == Tier::RecentHistory, &fits);
    }
    if fits(draft) { Ok(()) } else { Err(too_large(draft, writer)) }
}

fn recall_anew(draft: &mut Draft, writer: &Writer) {
    let (mut shown, other_channels) = (history_ids(draft), message_ids(draft, BlockId::ShortTerm));
    shown.extend(recall::in_other_channels(writer).filter(|id| other_channels.contains(id)));
    for block in draft.blocks.iter_mut().filter(|block| block.id == BlockId::Recall) {
        *block = Block { role: block.role, ..recall::excluding(writer, &shown) };
    }
}

/// Drops other channels' messages as needed, after the tiers before theirs. Gives whether any
/// message went.
fn give_up_other_channels(draft: &mut Draft, fits: &impl Fn(&Draft) -> bool) -> bool {
    let before = message_ids(draft, BlockId::ShortTerm).len();
    if before == 0 || fits(draft) {
        return false;
    }
    give_way(draft, |item| item.tier <= Tier::OtherChannels, fits);
    message_ids(draft, BlockId::ShortTerm).len() < before
}

/// Drops old history as needed. Gives whether anything went.
fn give_up_old_history(draft: &mut Draft, writer: &Writer, fits: &impl Fn(&Draft) -> bool) -> bool {
    let is_old = |item: &Item| item.tier == Tier::OldHistory && item.is_live();
    if fits(draft) || !draft.items().any(is_old) {
        return false;
    }
    if writer.scene.layout == Layout::Classic {
        give_way(draft, is_old, fits);
        return true;
    }
    // To keep the cached prefix, go back to where the last turn began, or else take a large step.
    let start = writer.scene.window_start;
    let precedes_start =
        |item: &Item| matches!(item.piece.source, Source::Message(id) if id < start);
    give_way(draft, |item| is_old(item) && precedes_start(item), &|_| false);
    if !fits(draft) {
        give_way(draft, is_old, fits);
        let half = history_ids(draft).len() / 2;
        give_way(draft, is_old, &|draft| history_ids(draft).len() <= half);
    }
    true
}

/// Drops as few of the `eligible` pieces as makes `is_enough` true, or all of them.
fn give_way(
    draft: &mut Draft,
    eligible: impl Fn(&Item) -> bool,
    is_enough: &impl Fn(&Draft) -> bool,
) {
    let candidates = draft.items().enumerate().filter(|(_, item)| item.is_live() && eligible(item));
    let mut order: Vec<_> =
        candidates.map(|(index, item)| (item.tier, item.worth, index)).collect();
    order.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(b.2.cmp(&a.2)));
    let mut ranks = vec![None; draft.items().count()];
    for (rank, &(_, _, index)) in order.iter().enumerate() {
        ranks[index] = Some(rank);
    }
    let drop_first = |draft: &mut Draft, count: usize| {
        for (item, rank) in draft.items_mut().zip(&ranks) {
            if let Some(rank) = rank {
                item.dropped = (*rank < count).then_some(DropReason::OverBudget);
            }
        }
    };
    let (mut too_few, mut enough) = (0, order.len());
    while too_few < enough {
        let count = too_few.midpoint(enough);
        drop_first(draft, count);
        if is_enough(draft) { enough = count } else { too_few = count + 1 }
    }
    drop_first(draft, enough);
}

/// Cuts the longest of the newest messages down, step by step, until `is_enough`.
fn shorten_recent(draft: &mut Draft, is_enough: impl Fn(&Draft) -> bool) {
    let is_recent = |item: &Item| item.tier == Tier::RecentHistory && item.is_live();
    let mut most =
        draft.items().filter(|it| is_recent(it)).map(|it| it.piece.tokens).max().unwrap_or(0);
    while most > MIN_MESSAGE_TOKENS && !is_enough(draft) {
        most = (most * 3 / 4).max(MIN_MESSAGE_TOKENS);
        for item in draft.items_mut().filter(|item| is_recent(item) && item.piece.tokens > most) {
            item.piece.text = cut_to(&item.piece.text, most);
            let tokens = line_tokens(&item.piece.text);
            item.tokens_cut +=
                std::mem::replace(&mut item.piece.tokens, tokens).saturating_sub(tokens);
        }
    }
}

fn recent_tokens(draft: &Draft) -> usize {
    draft
        .items()
        .filter(|item| item.tier == Tier::RecentHistory)
        .map(|item| item.piece.tokens)
        .sum()
}

fn history_ids(draft: &Draft) -> HashSet<MessageId> {
    message_ids(draft, BlockId::History)
}

fn message_ids(draft: &Draft, block: BlockId) -> HashSet<MessageId> {
    let id = |item: &Item| match item.piece.source {
        Source::Message(id) if item.is_live() => Some(id),
        _ => None,
    };
    draft.items_of(block).filter_map(id).collect()
}

fn too_large(draft: &Draft, writer: &Writer) -> TooLarge {
    let sizes = BlockId::ALL.iter().map(|&block| {
        let kept = draft.items_of(block).filter(|item| item.tier == Tier::Never && item.is_live());
        (kept.map(|item| item.piece.tokens).sum::<usize>(), block)
    });
    let (tokens, block) = sizes.max().unwrap_or((0, BlockId::System));
    let capacity = writer.scene.capacity;
    TooLarge {
        block,
        tokens: capacity.corrected(tokens),
        needed: capacity.corrected(layout::measure(draft, writer)),
        room: capacity.context_tokens.saturating_sub(capacity.reply_tokens),
    }
}
