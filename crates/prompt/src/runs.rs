//! A draft's live pieces in the order in which they are sent, in runs of one block each.

use std::cmp::Reverse;

use tabane_domain::{Layout, Phrase, TurnRole, phrase};

use crate::draft::{Block, Draft, Item, TURN_TOKENS, line_tokens};
use crate::writer::Writer;
use crate::{BlockId, Source};

/// Neighbouring pieces of one block, on one side of the cached prefix.
pub(crate) struct Run<'a> {
    pub block: BlockId,
    pub follows_history: bool,
    pub heading: Option<String>,
    pub stand: Stand,
    /// The label under which the history's earlier runs have ended.
    label: Option<&'a String>,
    pub items: Vec<&'a Item>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stand {
    System,
    /// As a whole in one turn.
    Turn(TurnRole),
    /// Among the messages, where each piece has its own role.
    Talk,
}

impl<'a> Run<'a> {
    fn new(block: BlockId, stand: Stand, items: Vec<&'a Item>) -> Self {
        Self { block, follows_history: false, heading: None, stand, label: None, items }
    }

    /// Each piece with its label where that is shown, and what the two cost.
    pub fn entries(&self) -> impl Iterator<Item = (&'a Item, Option<&'a String>, usize)> {
        let (mut shown, mut speaking) = (self.label, None);

        self.items.iter().map(move |&item| {
            let label =
                item.piece.label.as_ref().filter(|&label| shown.replace(label) != Some(label));
            let above = label.filter(|_| self.stand == Stand::Talk).map(|_| TurnRole::User);
            let roles =
                above.into_iter().chain(item.piece.role.filter(|_| self.stand != Stand::System));
            let turns = roles.filter(|&role| speaking.replace(role) != Some(role)).count();
            let label_tokens = label.map_or(0, |label| line_tokens(label));
            (item, label, item.piece.tokens + label_tokens + turns * TURN_TOKENS)
        })
    }

    /// `None`: the piece is in the system prompt.
    pub fn role_of(&self, item: &Item) -> Option<TurnRole> {
        match self.stand {
            Stand::System => None,
            Stand::Turn(role) => Some(role),
            Stand::Talk => item.piece.role.or(Some(TurnRole::User)),
        }
    }

    pub fn tokens(&self) -> usize {
        let heading = self.heading.as_deref().map_or(0, line_tokens);
        heading + self.entries().map(|(_, _, tokens)| tokens).sum::<usize>()
    }

    fn opens_as_assistant(&self) -> bool {
        self.entries().next().is_some_and(|(item, label, _)| {
            // Among the messages, a heading or a label is the user's.
            let has_lead = self.stand == Stand::Talk && (self.heading.is_some() || label.is_some());
            !has_lead && self.role_of(item) == Some(TurnRole::Assistant)
        })
    }
}

/// In the `cached` layout: what stays, the older history, what changes, and the newest history.
pub(crate) fn runs<'a>(draft: &'a Draft, writer: &Writer) -> Vec<Run<'a>> {
    let is_late = |item: &Item| writer.scene.layout == Layout::Cached && item.is_volatile;
    let bracketed = |phrase: Phrase| format!("[{}]", writer.say(phrase));
    let (mut runs, mut background) = (Vec::new(), Vec::new());
    for block in &draft.blocks {
        if block.id != BlockId::History {
            let listed = block.items.iter().filter(|it| it.is_live() && it.depth.is_none());
            let (late, early): (Vec<_>, Vec<_>) = listed.partition(|item| is_late(item));
            runs.extend(listed_run(block, block.role.map_or(Stand::System, Stand::Turn), early));
            background.extend(listed_run(block, Stand::Turn(TurnRole::User), late));
            continue;
        }
        let talk = talk(draft, block);
        let split = talk.iter().position(|(_, item)| is_late(item)).unwrap_or(talk.len());
        let mut label = None;
        runs.extend(talk_runs(&talk[..split], &mut label));
        let mut newest = talk_runs(&talk[split..], &mut label);
        if let ([first, ..], [end, ..]) = (&mut background[..], &mut newest[..]) {
            let opening = bracketed(phrase!("prompt-background"));
            first.heading = Some(first.heading.iter().fold(opening, |all, own| all + "\n" + own));
            end.heading = Some(bracketed(phrase!("prompt-background-end")));
        }
        let late = background.drain(..).chain(newest);
        runs.extend(late.map(|run| Run { follows_history: true, ..run }));
    }

    // Providers refuse turns that begin or end with the assistant's.
    let first = runs.iter().position(|run| run.stand != Stand::System);
    if let Some(index) = first.filter(|&index| runs[index].opens_as_assistant()) {
        let heading = Some(bracketed(phrase!("prompt-opening")));
        runs.insert(index, Run { heading, ..Run::new(BlockId::History, Stand::Talk, Vec::new()) });
    }
    if let (Some(last), Some(closing)) = (runs.last(), &draft.closing)
        && last.items.last().and_then(|item| last.role_of(item)) == Some(TurnRole::Assistant)
    {
        let closing = Run::new(BlockId::History, Stand::Talk, vec![closing]);
        runs.push(Run { follows_history: true, ..closing });
    }
    runs
}

fn listed_run<'a>(block: &Block, stand: Stand, items: Vec<&'a Item>) -> Option<Run<'a>> {
    (!items.is_empty())
        .then(|| Run { heading: block.heading.clone(), ..Run::new(block.id, stand, items) })
}

fn talk_runs<'a>(talk: &[(BlockId, &'a Item)], label: &mut Option<&'a String>) -> Vec<Run<'a>> {
    let run = |pieces: &[(BlockId, &'a Item)]| {
        let items: Vec<_> = pieces.iter().map(|&(_, item)| item).collect();
        let before = *label;
        *label = items.iter().rev().find_map(|item| item.piece.label.as_ref()).or(before);
        Run { label: before, ..Run::new(pieces[0].0, Stand::Talk, items) }
    };
    talk.chunk_by(|a, b| a.0 == b.0).map(run).collect()
}

/// The history, with the pieces of any block that have a depth.
fn talk<'a>(draft: &'a Draft, history: &'a Block) -> Vec<(BlockId, &'a Item)> {
    let lines: Vec<_> =
        history.items.iter().filter(|it| it.is_live() && it.depth.is_none()).collect();
    let is_message = |item: &Item| matches!(item.piece.source, Source::Message(_));
    // Where each depth is. What leads up to a message stays next to it.
    let start_of = |index: usize| {
        let leading =
            lines[..index].iter().rev().take_while(|it| it.is_volatile && !is_message(it));
        index - leading.count()
    };
    let messages = (0..lines.len()).rev().filter(|&index| is_message(lines[index]));
    let positions: Vec<_> = [lines.len()].into_iter().chain(messages.map(start_of)).collect();

    let deep = draft.blocks.iter().flat_map(|block| {
        block
            .items
            .iter()
            .filter(|it| it.is_live())
            .filter_map(|it| Some((it.depth?, block.id, it)))
    });
    let mut deep: Vec<_> = deep.collect();
    deep.sort_by_key(|(depth, ..)| (Reverse(depth.messages), depth.order, depth.step));
    let (mut talk, mut done) = (Vec::with_capacity(lines.len() + deep.len()), 0);
    let of_history = |&item: &&'a Item| (BlockId::History, item);
    for (depth, block, item) in deep {
        let position = positions.get(depth.messages).copied().unwrap_or(0);
        talk.extend(lines[std::mem::replace(&mut done, position)..position].iter().map(of_history));
        talk.push((block, item));
    }
    talk.extend(lines[done..].iter().map(of_history));
    talk
}
