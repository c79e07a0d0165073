//! `NAME=value` lines as people write them. A backslash is no escape, so Windows paths survive.

use tabane_domain::text;

const QUOTES: [(char, char); 8] = [
    ('"', '"'),
    ('\'', '\''),
    ('“', '”'),
    ('”', '”'),
    ('‘', '’'),
    ('’', '’'),
    ('＂', '＂'),
    ('「', '」'),
];
const COMMENT_MARKS: [char; 2] = ['#', '＃'];

#[derive(Debug, PartialEq)]
pub struct Assignment<'a> {
    pub name: &'a str,
    pub value: &'a str,
    /// Counted from 1.
    pub line: usize,
}

/// All assignments, or the number of the first line that is none.
pub fn parse(file: &str) -> Result<Vec<Assignment<'_>>, usize> {
    let mut assignments = Vec::new();
    let (mut rest, mut line) = (file, 1);
    while !rest.is_empty() {
        let (first, mut after) = split_line(rest);
        if !is_blank(first) {
            let (name, value, following) = assignment(rest).ok_or(line)?;
            assignments.push(Assignment { name, value, line });
            after = following;
        }
        line += rest[..rest.len() - after.len()].matches('\n').count();
        rest = after;
    }
    Ok(assignments)
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || text::is_invisible(c)
}

fn is_blank(line: &str) -> bool {
    let line = line.trim_start_matches(is_space);
    line.is_empty() || line.starts_with(COMMENT_MARKS)
}

/// The name and value that `text` begins with, and the lines after them.
pub fn assignment(text: &str) -> Option<(&str, &str, &str)> {
    let start = text.trim_start_matches(is_space);
    let start = ["export ", "set ", "$env:"]
        .iter()
        .find_map(|shell| {
            start.get(..shell.len())?.eq_ignore_ascii_case(shell).then(|| &start[shell.len()..])
        })
        .unwrap_or(start);
    let (name, after) = start.split_once(['=', '＝', ':', '：'])?;
    let is_name_part = |c: char| c.is_alphanumeric() || "_-.＿－".contains(c);
    if name.contains('\n') || !name.trim_matches(is_space).chars().all(is_name_part) {
        return None;
    }
    let (value, rest) = value(after)?;
    Some((name.trim_matches(is_space), value, rest))
}

fn value(text: &str) -> Option<(&str, &str)> {
    let start = text.trim_start_matches(|c| c != '\n' && is_space(c));
    let quoted = QUOTES.iter().find_map(|(open, close)| Some((start.strip_prefix(*open)?, *close)));
    if let Some((inside, close)) = quoted {
        return inside.match_indices(close).find_map(|(end, mark)| {
            let (tail, rest) = split_line(&inside[end + mark.len()..]);
            is_blank(tail).then_some((&inside[..end], rest))
        });
    }
    let (line, rest) = split_line(text);
    let mut marks = line.match_indices(COMMENT_MARKS).map(|(at, _)| at);
    let end = marks.find(|&at| line[..at].ends_with(is_space)).unwrap_or(line.len());
    Some((line[..end].trim_matches(is_space), rest))
}

/// A value without the spaces and quotes that some shells and `docker --env-file` leave on it.
pub fn unquoted(value: &str) -> &str {
    let value = value.trim_matches(is_space);
    let inside = QUOTES.iter().find_map(|(a, z)| value.strip_prefix(*a)?.strip_suffix(*z));
    inside.map_or(value, |inside| inside.trim_matches(is_space))
}
