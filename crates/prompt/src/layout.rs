//! Makes the request and its report of the pieces that fit.

use tabane_domain::{ImageId, Layout, Named, Part, Request, Turn, TurnRole};

use crate::draft::{Draft, Item, TURN_TOKENS, Tier};
use crate::runs::{Run, Stand, runs};
use crate::writer::Writer;
use crate::{BlockId, DropReason, Dropped, Piece, Prompt, Report, Section, reply_rules};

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
            role: run.role_of(item),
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
            let is_timeless = run.block < BlockId::Participants || run.block == BlockId::Lore;
            is_timeless && run.stand == Stand::System && !run.items.iter().any(|it| it.is_volatile)
        }
    };
    let stable_sections = runs.iter().take_while(is_stable).count();
    let leading = runs.iter().take_while(|run| run.stand == Stand::System).count();
    let identity = format!("{} {} {}", scene.server.id, scene.channel.id, scene.persona.id);
    let request = Request {
        system: system(&sections[..leading], stable_sections),
        turns: turns(&runs[leading..], &sections[leading..], scene.layout),
        tools: writer.tools.to_vec(),
        reply_tokens: capacity.reply_tokens,
        sampling: scene.sampling.clone(),
        cache_key: ImageId::of(identity.as_bytes()).0,
        schema: None,
        rules: Some(reply_rules::of(writer, &sections)),
    };
    let report = Report {
        layout: scene.layout,
        preset: scene.preset.as_ref().map(|preset| preset.name.clone()),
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
    let marked = stable.min(sections.len());
    let mut parts = Vec::new();
    for (section, count) in sections.iter().zip(1..) {
        append(&mut parts, "\n\n", &section.text());
        parts.extend((count == marked).then_some(Part::CacheMark));
    }
    parts
}

fn turns(runs: &[Run], sections: &[Section], layout: Layout) -> Vec<Turn> {
    fn add(turns: &mut Vec<Turn>, role: TurnRole, is_apart: bool, text: &str) {
        if turns.last().is_none_or(|turn| turn.role != role) {
            turns.push(Turn { role, parts: Vec::new() });
        }
        let last = turns.len() - 1;
        append(&mut turns[last].parts, if is_apart { "\n\n" } else { "\n" }, text);
    }
    let cached_runs = runs.iter().take_while(|run| !run.follows_history).count();
    let mut turns = Vec::new();
    // Whether an author's own words came last. Nobody's line may seem to go on from those.
    let mut follows_author = false;
    for ((run, section), count) in runs.iter().zip(sections).zip(1..) {
        if let Stand::Turn(role) = run.stand {
            add(&mut turns, role, true, &section.text());
            follows_author = layout == Layout::Classic;
            continue;
        }
        if let Some(heading) = &run.heading {
            add(&mut turns, TurnRole::User, std::mem::take(&mut follows_author), heading);
        }
        for (item, label, _) in run.entries() {
            if let Some(label) = label {
                add(&mut turns, TurnRole::User, std::mem::take(&mut follows_author), label);
            }
            let role = item.piece.role.unwrap_or(TurnRole::User);
            add(&mut turns, role, item.stands_apart || follows_author, &item.piece.text);
            follows_author = item.stands_apart && item.depth.is_some();
            if let Some(turn) = turns.last_mut() {
                turn.parts.extend(item.picture.clone().map(Part::Picture));
            }
        }
        if layout == Layout::Cached && count == cached_runs {
            mark_for_cache(&mut turns);
        }
    }
    turns
}

/// A provider finds its cache again only where a turn ends in both requests. The newest turn will
/// grow, so the mark goes before it, and a second one where the last request had its own.
fn mark_for_cache(turns: &mut [Turn]) {
    let of_users = turns.iter_mut().rev().skip(1).filter(|turn| turn.role == TurnRole::User);
    for turn in of_users.take(2).filter(|turn| matches!(turn.parts.last(), Some(Part::Text(_)))) {
        turn.parts.push(Part::CacheMark);
    }
}

fn dropped(draft: &Draft, writer: &Writer) -> Vec<Dropped> {
    let mut all = Vec::new();
    for &block in BlockId::ALL {
        for &reason in DropReason::ALL {
            let loss = |item: &Item| match item.dropped {
                Some(own) => (own == reason).then_some(item.piece.tokens + item.tokens_cut),
                None => (reason == DropReason::Shortened && item.tokens_cut > 0)
                    .then_some(item.tokens_cut),
            };
            let losses = draft
                .items_of(block)
                .filter_map(|item| Some((item.piece.source.clone(), loss(item)?)));
            let (sources, tokens): (Vec<_>, Vec<_>) = losses.unzip();
            if !sources.is_empty() {
                let tokens = writer.scene.capacity.corrected(tokens.into_iter().sum());
                all.push(Dropped { block, reason, sources, tokens });
            }
        }
    }
    all
}
