//! Puts the pieces that fit in the order in which they are sent, and makes the request of them.

use tabane_domain::{ImageId, Layout, Named, Part, Request, Turn, TurnRole, phrase};

use crate::draft::{Block, Draft, Item, TURN_TOKENS, Tier, line_tokens};
use crate::writer::Writer;
use crate::{BlockId, DropReason, Dropped, Piece, Prompt, Report, Section, Source};

/// The live pieces of one block that lie on one side of the history.
struct Run<'a> {
    block: BlockId,
    follows_history: bool,
    heading: Option<String>,
    items: Vec<&'a Item>,
}

impl<'a> Run<'a> {
    /// Each piece with its label where that is shown, and what the two cost.
    fn entries(&self) -> impl Iterator<Item = (&'a Item, Option<&'a String>, usize)> {
        let (mut shown, mut speaking) = (None, None);
        let is_conversation = self.block == BlockId::History && !self.follows_history;
        self.items.iter().map(move |&item| {
            let label =
                item.piece.label.as_ref().filter(|&label| shown.replace(label) != Some(label));
            let roles = label.map(|_| TurnRole::User).into_iter().chain(item.piece.role);
            let turns = roles
                .filter(|&role| is_conversation && speaking.replace(role) != Some(role))
                .count();
            let label_tokens = label.map_or(0, |label| line_tokens(label));
            (item, label, item.piece.tokens + label_tokens + turns * TURN_TOKENS)
        })
    }

    fn tokens(&self) -> usize {
        let heading = self.heading.as_deref().map_or(0, line_tokens);
        heading + self.entries().map(|(_, _, tokens)| tokens).sum::<usize>()
    }
}

fn runs<'a>(draft: &'a Draft, writer: &Writer) -> Vec<Run<'a>> {
    let is_cached = writer.scene.layout == Layout::Cached;
    let side = |follows_history: bool| {
        draft.blocks.iter().filter_map(move |block: &'a Block| {
            let is_here =
                |item: &&Item| item.is_live() && (is_cached && item.is_volatile) == follows_history;
            let mut items: Vec<_> = block.items.iter().filter(is_here).collect();
            if block.id == BlockId::History && !follows_history {
                items = with_notes_in_place(items);
            }
            let heading = || block.heading.clone();
            (!items.is_empty()).then(|| Run {
                block: block.id,
                follows_history,
                heading: heading(),
                items,
            })
        })
    };
    let mut runs: Vec<_> = [false, true].into_iter().flat_map(side).collect();
    if let Some(first) = runs.iter_mut().find(|run| run.follows_history) {
        let opening = writer.say(phrase!("prompt-background"));
        first.heading =
            Some(first.heading.iter().fold(format!("[{opening}]"), |all, own| all + "\n" + own));
    }
    runs
}

fn with_notes_in_place(items: Vec<&Item>) -> Vec<&Item> {
    let (notes, mut lines): (Vec<_>, Vec<_>) =
        items.into_iter().partition(|item| item.depth.is_some());
    for note in notes {
        let is_message =
            |(_, item): &(usize, &&Item)| matches!(item.piece.source, Source::Message(_));
        let position = match note.depth.and_then(|depth| depth.checked_sub(1)) {
            Some(later) => {
                lines.iter().enumerate().rev().filter(is_message).nth(later).map_or(0, |it| it.0)
            }
            None => lines.len(),
        };
        lines.insert(position, note);
    }
    lines
}

/// The system prompt's own turn, one that a trailing part may open, and the reply's opening.
const FRAME_TOKENS: usize = 3 * TURN_TOKENS;

/// The draft's size, in tokens of our estimate.
pub(crate) fn measure(draft: &Draft, writer: &Writer) -> usize {
    FRAME_TOKENS + writer.tool_tokens + runs(draft, writer).iter().map(Run::tokens).sum::<usize>()
}

pub(crate) fn arrange(draft: Draft, writer: &Writer) -> Prompt {
    let scene = writer.scene;
    let capacity = scene.capacity;
    let runs = runs(&draft, writer);
    let sizes: Vec<_> = runs
        .iter()
        .zip(0..)
        .map(|(run, index)| run.tokens() + if index == 0 { FRAME_TOKENS } else { 0 })
        .collect();
    let tool_tokens = writer.tool_tokens;
    let section = |(run, &size): (&Run, &usize)| {
        let piece = |(item, label, tokens): (&Item, Option<&String>, usize)| Piece {
            label: label.cloned(),
            tokens: capacity.corrected(tokens),
            role: if run.follows_history { Some(TurnRole::User) } else { item.piece.role },
            ..item.piece.clone()
        };
        Section {
            block: run.block,
            follows_history: run.follows_history,
            heading: run.heading.clone(),
            pieces: run.entries().map(piece).collect(),
            tokens: capacity.corrected(size),
        }
    };
    let sections: Vec<_> = runs.iter().zip(&sizes).map(section).collect();
    let is_stable = |run: &&Run| match scene.layout {
        Layout::Cached => !run.follows_history,
        Layout::Classic => {
            run.block < BlockId::Participants && !run.items.iter().any(|it| it.is_volatile)
        }
    };
    let stable_sections = runs.iter().take_while(is_stable).count();
    let identity = format!("{} {} {}", scene.server.id, scene.channel.id, scene.persona.id);
    let request = Request {
        system: system(&sections, stable_sections),
        turns: turns(&runs, &sections, scene.layout),
        tools: writer.tools.to_vec(),
        reply_tokens: capacity.reply_tokens,
        temperature: scene.temperature,
        cache_key: ImageId::of(identity.as_bytes()).0,
        schema: None,
    };
    let report = Report {
        layout: scene.layout,
        context_tokens: capacity.context_tokens,
        reply_tokens: capacity.reply_tokens,
        sections,
        tools: writer.tools.to_vec(),
        tool_tokens: capacity.corrected(tool_tokens),
        lacks_tools: writer.tools.len() < scene.tools.len(),
        dropped: dropped(&draft, writer),
        is_cramped: draft.items().any(|item| item.tier == Tier::RecentHistory && !item.is_live()),
        stable_sections,
        uncorrected_tokens: tool_tokens + sizes.iter().sum::<usize>(),
    };
    Prompt { request, report }
}

fn append(parts: &mut Vec<Part>, separator: &str, text: &str) {
    match parts.last_mut() {
        Some(Part::Text(so_far)) => so_far.extend([separator, text]),
        Some(_) => parts.push(Part::Text(format!("{separator}{text}"))),
        None => parts.push(Part::Text(text.to_owned())),
    }
}

fn system(sections: &[Section], stable: usize) -> Vec<Part> {
    let leading =
        sections.iter().take_while(|it| it.block != BlockId::History && !it.follows_history);
    let marked = stable.min(leading.clone().count());
    let mut parts = Vec::new();
    for (section, count) in leading.zip(1..) {
        append(&mut parts, "\n\n", &section.text());
        parts.extend((count == marked).then_some(Part::CacheMark));
    }
    parts
}

fn turns(runs: &[Run], sections: &[Section], layout: Layout) -> Vec<Turn> {
    fn parts_of(turns: &mut Vec<Turn>, role: TurnRole) -> &mut Vec<Part> {
        if turns.last().is_none_or(|turn| turn.role != role) {
            turns.push(Turn { role, parts: Vec::new() });
        }
        let last = turns.len() - 1;
        &mut turns[last].parts
    }
    let mut turns = Vec::new();
    let conversation =
        runs.iter().filter(|run| run.block == BlockId::History && !run.follows_history);
    for (item, label, _) in conversation.flat_map(Run::entries) {
        if let Some(label) = label {
            append(parts_of(&mut turns, TurnRole::User), "\n", label);
        }
        let parts = parts_of(&mut turns, item.piece.role.unwrap_or(TurnRole::User));
        append(parts, "\n", &item.piece.text);
        parts.extend(item.picture.clone().map(Part::Picture));
    }
    if layout == Layout::Cached {
        // The newest turn may yet grow, so the one before it is marked as well.
        let of_users = turns.iter_mut().rev().filter(|turn| turn.role == TurnRole::User).take(2);
        for turn in of_users.filter(|turn| matches!(turn.parts.last(), Some(Part::Text(_)))) {
            turn.parts.push(Part::CacheMark);
        }
    }
    for section in sections.iter().filter(|section| section.follows_history) {
        append(parts_of(&mut turns, TurnRole::User), "\n\n", &section.text());
    }
    turns
}

fn dropped(draft: &Draft, writer: &Writer) -> Vec<Dropped> {
    let mut all = Vec::new();
    for block in &draft.blocks {
        for &reason in DropReason::ALL {
            let loss = |item: &Item| match item.dropped {
                Some(own) => (own == reason).then_some(item.piece.tokens + item.tokens_cut),
                None => (reason == DropReason::Shortened && item.tokens_cut > 0)
                    .then_some(item.tokens_cut),
            };
            let losses = block
                .items
                .iter()
                .filter_map(|item| Some((item.piece.source.clone(), loss(item)?)));
            let (sources, tokens): (Vec<_>, Vec<_>) = losses.unzip();
            if !sources.is_empty() {
                let tokens = writer.scene.capacity.corrected(tokens.into_iter().sum());
                all.push(Dropped { block: block.id, reason, sources, tokens });
            }
        }
    }
    all
}
