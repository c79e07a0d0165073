//! Puts the pieces that fit in the order in which they are sent, and makes the request of them.

use tabane_domain::{ImageId, Layout, Named, Part, Request, Turn, TurnRole, phrase};

use crate::draft::{Draft, Item, TURN_TOKENS, Tier, line_tokens};
use crate::writer::Writer;
use crate::{BlockId, DropReason, Dropped, Piece, Prompt, Report, Section, Source, reply_rules};

/// The live pieces of one block that lie on one side of the cached prefix.
struct Run<'a> {
    block: BlockId,
    follows_history: bool,
    heading: Option<String>,
    /// The label under which the block's earlier run has ended.
    label: Option<&'a String>,
    items: Vec<&'a Item>,
}

impl<'a> Run<'a> {
    /// Each piece with its label where that is shown, and what the two cost.
    fn entries(&self) -> impl Iterator<Item = (&'a Item, Option<&'a String>, usize)> {
        let (mut shown, mut speaking) = (self.label, None);
        let is_conversation = self.block == BlockId::History;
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

/// In the `cached` layout: what stays, the older history, what changes, and the newest history.
fn runs<'a>(draft: &'a Draft, writer: &Writer) -> Vec<Run<'a>> {
    let is_cached = writer.scene.layout == Layout::Cached;
    let (mut stable, mut changing) = (Vec::new(), Vec::new());
    for block in &draft.blocks {
        let live: Vec<_> = block.items.iter().filter(|item| item.is_live()).collect();
        let is_late = |item: &&Item| is_cached && item.is_volatile;
        let (late, early) = match block.id {
            BlockId::History => {
                let mut all = with_notes_in_place(live);
                (all.split_off(all.iter().position(is_late).unwrap_or(all.len())), all)
            }
            _ => live.into_iter().partition(is_late),
        };
        let run = |items: Vec<&'a Item>, follows_history, label| {
            let heading = block.heading.clone();
            Some(Run { block: block.id, follows_history, heading, label, items })
                .filter(|it| !it.items.is_empty())
        };
        let history = early.iter().rev().filter(|_| block.id == BlockId::History);
        changing.extend(run(late, true, history.filter_map(|it| it.piece.label.as_ref()).next()));
        stable.extend(run(early, false, None));
    }
    if let [first, .., newest] = &mut changing[..] {
        let opening = format!("[{}]", writer.say(phrase!("prompt-background")));
        first.heading = Some(first.heading.iter().fold(opening, |all, own| all + "\n" + own));
        newest.heading = Some(format!("[{}]", writer.say(phrase!("prompt-background-end"))));
    }
    stable.append(&mut changing);
    stable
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
        // What leads up to a message stays next to it.
        let leads_up = |item: &&&Item| {
            note.depth != Some(0)
                && item.is_volatile
                && item.depth.is_none()
                && !is_message(&(0, item))
        };
        let leading = lines[..position].iter().rev().take_while(leads_up).count();
        lines.insert(position - leading, note);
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
            role: item.piece.role.or(run.follows_history.then_some(TurnRole::User)),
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
        rules: Some(reply_rules::of(writer, &sections)),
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
    for (run, section) in runs.iter().zip(sections) {
        if run.block != BlockId::History {
            if run.follows_history {
                append(parts_of(&mut turns, TurnRole::User), "\n\n", &section.text());
            }
            continue;
        }
        if let Some(heading) = &run.heading {
            append(parts_of(&mut turns, TurnRole::User), "\n", heading);
        }
        for (item, label, _) in run.entries() {
            let separator = if item.stands_apart { "\n\n" } else { "\n" };
            if let Some(label) = label {
                append(parts_of(&mut turns, TurnRole::User), "\n", label);
            }
            let parts = parts_of(&mut turns, item.piece.role.unwrap_or(TurnRole::User));
            append(parts, separator, &item.piece.text);
            parts.extend(item.picture.clone().map(Part::Picture));
        }
        if layout == Layout::Cached && !run.follows_history {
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
