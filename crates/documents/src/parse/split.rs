//! Headings, paragraphs and tables, packed into passages that each make sense alone.

use tabane_domain::Passage;
use unicode_segmentation::UnicodeSegmentation;

use super::{Block, is_wide};

/// The size of a letter. A Japanese character counts for more, as it says more and costs more
/// tokens.
const LETTER: usize = 4;
const IDEOGRAPH: usize = 7;
/// The size that a passage aims for: 700 letters, or 400 Japanese characters.
const TARGET: usize = 700 * LETTER;
/// A paragraph up to this size is worth more whole than cut to the target.
const WHOLE: usize = TARGET * 5 / 4;
/// The largest header that is repeated above its rows in each passage.
const HEADER: usize = TARGET * 2;

pub fn passages(blocks: Vec<Block>) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut headings: Vec<(u8, String)> = Vec::new();
    // What more fits into the last passage.
    let mut room = 0;
    let mut blocks = blocks.into_iter().peekable();

    while let Some(block) = blocks.next() {
        if let Some(level) = block.level {
            let depth = headings.len();
            headings.retain(|(above, _)| *above < level);
            // A heading with nothing under it would be in no passage, so it is kept as text.
            let has_body = blocks.peek().is_some_and(|next| next.level.is_none_or(|it| it > level));
            if has_body || headings.len() < depth {
                room = 0;
            }
            if has_body && !block.text.is_empty() {
                headings.push((level, block.text));
                continue;
            }
        }
        let pieces = if block.rows.is_empty() {
            pieces(&block.text).into_iter().map(str::to_owned).collect()
        } else {
            table_pieces(&block.text, &block.rows)
        };
        for piece in pieces {
            let size = size(&piece);
            match passages.last_mut().filter(|last| size < room && last.page == block.page) {
                Some(last) => last.text += &format!("\n\n{piece}"),
                None => {
                    room = TARGET;
                    let (page, heading) = (block.page, trail(&headings));
                    passages.push(Passage { page, heading, text: piece, ..<_>::default() });
                }
            }
            room = room.saturating_sub(size + 2 * LETTER);
        }
    }
    passages
}

fn trail(headings: &[(u8, String)]) -> Option<String> {
    let mut titles: Vec<&str> = headings.iter().map(|(_, title)| title.as_str()).collect();
    titles.dedup();
    (!titles.is_empty()).then(|| titles.join(" > "))
}

fn weight(c: char) -> usize {
    if is_wide(c) { IDEOGRAPH } else { LETTER }
}

fn size(text: &str) -> usize {
    text.chars().map(weight).sum()
}

/// A table in pieces that each begin with its header.
fn table_pieces(header: &str, rows: &[String]) -> Vec<String> {
    let (header, unrepeated) = if size(header) > HEADER { ("", header) } else { (header, "") };
    let total = size(header) + rows.iter().map(|row| size(row) + LETTER).sum::<usize>();
    let most = if total <= WHOLE { WHOLE } else { TARGET };
    // Under a wide header, rows still get half of a passage.
    let share = most.saturating_sub(size(header)).max(size(header));
    let mut filled: Vec<String> = Vec::new();
    let mut room = 0;
    for row in [unrepeated].into_iter().chain(rows.iter().map(String::as_str)) {
        for part in if size(row) < share { vec![row] } else { pieces(row) } {
            let size = size(part) + LETTER;
            match filled.last_mut().filter(|_| size <= room) {
                _ if part.is_empty() => continue,
                Some(last) => last.extend(["\n", part]),
                None => {
                    room = share;
                    filled.push(format!("{header}\n{part}").trim_start().to_owned());
                }
            }
            room = room.saturating_sub(size);
        }
    }
    filled
}

/// A paragraph in pieces of much the same size, so that the last is no stray sentence.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut left = size(text);
    while left > WHOLE {
        let share = left.div_ceil(left.div_ceil(TARGET));
        let (piece, rest) = text.split_at(cut(text, share + TARGET / 8));
        pieces.push(piece.trim());
        left -= size(piece);
        text = rest;
    }
    pieces.push(text.trim());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// The most natural place to end a piece of at most `most`.
fn cut(text: &str, most: usize) -> usize {
    let mut total = 0;
    let mut characters = text.char_indices();
    let over = characters.find(|&(_, c)| {
        total += weight(c);
        total > most
    });
    let window = &text[..over.map_or(text.len(), |(at, _)| at)];
    let is_late = |at: &usize| *at > window.len() / 3;

    let lines = || window.match_indices('\n').map(|(at, _)| at + 1).filter(is_late);
    let ends_a_row = |&at: &usize| {
        let line = window[..at].lines().next_back().unwrap_or_default();
        let is_csv = line
            .split(',')
            .skip(1)
            .any(|cell| cell.starts_with(|c: char| c.is_alphabetic() || c == '"'));
        is_csv
            || line.contains(['|', '\t'])
            || line.ends_with(['.', '!', '?', '。', '！', '？', '」'])
    };
    let sentence = || {
        // In hard-wrapped text, the end of a line is not the end of a sentence.
        let flowing = window.replace('\n', " ");
        flowing.split_sentence_bound_indices().map(|(at, _)| at).filter(is_late).last()
    };
    let word = || {
        let mut gaps = window.rmatch_indices([' ', '\t', '　', '、', '，']);
        gaps.next().map(|(at, gap)| at + gap.len()).filter(is_late)
    };
    let grapheme = || window.grapheme_indices(true).map(|(at, _)| at).rfind(is_late);
    (lines().rfind(ends_a_row))
        .or_else(sentence)
        .or_else(|| lines().next_back())
        .or_else(word)
        .or_else(grapheme)
        .unwrap_or(window.len())
}
