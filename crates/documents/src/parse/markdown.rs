//! Markdown and plain text, which cannot be told apart and need not be: the text stays as typed,
//! and only headings, paragraph breaks and tables are looked for.

use regex::regex;

use super::{Block, delimited};

/// The level of a chapter's heading in plain text, which has no levels of its own: below
/// Markdown's.
const CHAPTER: u8 = 7;
const SECTION: u8 = 8;

pub fn blocks(text: &str) -> Vec<Block> {
    match delimited::table(text) {
        Some((above, table)) => [prose(above), vec![table]].into_iter().flatten().collect(),
        None => prose(text),
    }
}

fn prose(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut paragraph: Vec<&str> = Vec::new();
    let mut fence: Option<&str> = None;
    let end = |paragraph: &mut Vec<&str>| with_tables(&std::mem::take(paragraph));

    for line in text.lines().map(str::trim_end) {
        let bare = line.trim_start();
        if let Some(mark) = fence {
            fence = fence.filter(|_| !bare.starts_with(mark));
            paragraph.push(line);
        } else if let Some(mark) = opening_fence(bare) {
            fence = Some(mark);
            paragraph.push(line);
        } else if bare.is_empty() {
            blocks.extend(end(&mut paragraph));
        } else if let (Some(level), &[title]) = (underline(bare), paragraph.as_slice()) {
            paragraph.clear();
            blocks.extend(Block::new(Some(level), title));
        } else if let Some((level, title)) =
            hashed(line).or_else(|| plain_heading(bare).filter(|_| paragraph.is_empty()))
        {
            blocks.extend(end(&mut paragraph));
            blocks.extend(Block::new(Some(level), title));
        } else {
            paragraph.push(line);
        }
    }
    blocks.extend(end(&mut paragraph));
    blocks
}

/// Lines that no blank one parts: a paragraph, and any tables among them.
fn with_tables(mut lines: &[&str]) -> Vec<Block> {
    let paragraph = |lines: &[&str]| Block::new(None, &lines.join("\n"));
    if lines.iter().any(|line| opening_fence(line.trim_start()).is_some()) {
        return paragraph(lines).into_iter().collect();
    }
    let is_row = |line: &str| line.contains('|');
    let is_rule = |line: &str| is_row(line) && regex!(r"^[ \t|:]*-[- \t|:]*$").is_match(line);
    let mut blocks = Vec::new();
    while let Some(start) = lines.array_windows().position(|[a, b]| is_row(a) && is_rule(b)) {
        let (header, rest) = lines[start..].split_at(2);
        let (rows, rest) = rest.split_at(rest.iter().take_while(|line| is_row(line)).count());
        blocks.extend(paragraph(&lines[..start]));
        blocks.extend(Block::table(&header.join("\n"), rows.iter()));
        lines = rest;
    }
    let text = lines.join("\n");
    match delimited::table(&text) {
        Some((above, table)) => blocks.extend(Block::new(None, above).into_iter().chain([table])),
        None => blocks.extend(Block::new(None, &text)),
    }
    blocks
}

fn opening_fence(line: &str) -> Option<&str> {
    let first = line.chars().next().filter(|&c| c == '`' || c == '~')?;
    let rest = line.trim_start_matches(first);
    line.strip_suffix(rest).filter(|mark| mark.len() >= 3 && !rest.contains(first))
}

fn underline(line: &str) -> Option<u8> {
    let is_run_of = |mark| line.len() >= 3 && line.bytes().all(|byte| byte == mark);
    [(1, b'='), (2, b'-')].into_iter().find(|&(_, mark)| is_run_of(mark)).map(|(level, _)| level)
}

/// `## Title`, in either width. Without the space it is a Discord channel or a tag.
fn hashed(line: &str) -> Option<(u8, &str)> {
    let line = line.trim_start_matches(' ');
    let level = line.chars().take_while(|c| matches!(c, '#' | '＃')).count();
    let title = line.trim_start_matches(['#', '＃']).strip_prefix(char::is_whitespace)?;
    let title = title.trim_end_matches('#').strip_suffix(' ').unwrap_or(title);
    (1..=6).contains(&level).then_some((level as u8, title))
}

/// `Chapter 3`, `第三章`, `■ 概要` and `【概要】`.
fn plain_heading(line: &str) -> Option<(u8, &str)> {
    if line.chars().nth(60).is_some() || line.ends_with(['。', '.', '、', ',']) {
        return None;
    }
    let is_numeral = |c: char| c.is_numeric() || "一二三四五六七八九十百〇IVXLC".contains(c);
    let after_number = |opening: &str| {
        let numbered = line.strip_prefix(opening).filter(|rest| rest.starts_with(is_numeral))?;
        Some(numbered.trim_start_matches(is_numeral))
    };
    let stands_apart = |rest: &str| !rest.starts_with(char::is_alphanumeric);
    let in_english = after_number("Chapter ").or_else(|| after_number("CHAPTER "));
    let in_japanese = after_number("第").and_then(|rest| rest.strip_prefix(['章', '話', '部']));
    if in_english.or(in_japanese).is_some_and(stands_apart) {
        return Some((CHAPTER, line));
    }
    let bracketed = line.strip_prefix('【').and_then(|rest| rest.strip_suffix('】'));
    let title = bracketed.or_else(|| line.strip_prefix(['■', '◆']))?;
    let is_one_title = !title.contains('】') && title.contains(char::is_alphanumeric);
    is_one_title.then_some((SECTION, title))
}
