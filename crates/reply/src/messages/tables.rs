//! Discord shows no tables. A narrow, plain one becomes a code block, and any other a list.

use std::borrow::Cow;

use super::FENCE;

/// What a code block shows without wrapping in a narrow window.
const MAX_WIDTH: usize = 56;
/// A heading is repeated in every row of a list, so a long one would swell the reply.
const MAX_HEADING_CHARS: usize = 40;

/// Stands for `||` while a row is taken apart. No reply holds it.
const SPOILER: &str = "\0";

pub fn without_tables(reply: &str) -> Cow<'_, str> {
    if !reply.contains('|') {
        return reply.into();
    }
    let lines: Vec<_> = reply.split('\n').collect();
    let (mut out, mut at, mut is_in_code) = (Vec::new(), 0, false);
    while let Some(line) = lines.get(at) {
        let is_head =
            !is_in_code && is_row(line) && lines.get(at + 1).is_some_and(|it| is_rule(it));
        if !is_head {
            is_in_code ^= line.matches(FENCE).count() % 2 == 1;
            out.push((*line).to_owned());
            at += 1;
            continue;
        }
        let rows: Vec<_> =
            lines[at + 2..].iter().take_while(|it| is_row(it)).map(|it| cells(it)).collect();
        let head = cells(line);
        out.push(as_block(&head, &rows).unwrap_or_else(|| as_list(&head, &rows)));
        at += 2 + rows.len();
    }
    out.join("\n").into()
}

/// A reply that is still being written, without the rows at its end, whose form is not yet known.
pub fn without_unfinished_table(reply: &str) -> &str {
    let is_unfinished =
        |line: &&str| line.trim_start().starts_with('|') && !line.trim_start().starts_with("||");
    let rows = reply.split_inclusive('\n').rev().take_while(is_unfinished);
    &reply[..reply.len() - rows.map(str::len).sum::<usize>()]
}

fn is_row(line: &str) -> bool {
    with_spoilers_hidden(line).contains('|') && !line.contains(FENCE)
}

/// A row in which the marks of spoilers cannot pass for the edges of empty cells.
fn with_spoilers_hidden(row: &str) -> String {
    let (mut out, mut rest) = (String::new(), row);
    while let Some((before, after)) = rest.split_once("||") {
        let is_words = |it: &&str| !it.is_empty() && it.trim() == *it && !it.contains('|');
        let secret = after.split_once("||").map(|it| it.0).filter(is_words);
        out.push_str(before);
        rest = match secret {
            Some(secret) => {
                out.extend([SPOILER, secret, SPOILER]);
                &after[secret.len() + 2..]
            }
            None => {
                out.push('|');
                &rest[before.len() + 1..]
            }
        };
    }
    out + rest
}

fn is_rule(line: &str) -> bool {
    let is_dashes =
        |cell: &String| cell.contains('-') && cell.chars().all(|c| matches!(c, '-' | ':'));
    is_row(line) && cells(line).iter().all(is_dashes)
}

fn cells(row: &str) -> Vec<String> {
    let row = with_spoilers_hidden(row.trim());
    let row = row.as_str();
    let row = row.strip_prefix('|').unwrap_or(row);
    let mut cells = vec![String::new()];
    for piece in row.split_inclusive('|') {
        let Some(cell) = cells.last_mut() else { break };
        match piece.strip_suffix('|') {
            Some(escaped) if escaped.ends_with('\\') => {
                cell.extend([&escaped[..escaped.len() - 1], "|"])
            }
            Some(whole) => {
                cell.push_str(whole);
                cells.push(String::new());
            }
            None => cell.push_str(piece),
        }
    }
    if cells.len() > 1 {
        cells.pop_if(|last| last.is_empty());
    }
    cells.iter().map(|cell| cell.trim().replace("<br>", ", ").replace(SPOILER, "||")).collect()
}

/// `None` if it is too wide, or holds what a code block would misalign or show as markup.
fn as_block(head: &[String], rows: &[Vec<String>]) -> Option<String> {
    let is_plain = |cell: &String| {
        cell.is_ascii()
            && !cell.contains(['*', '`', '<', '@', '[', '~', '|'])
            && !cell.contains("://")
            && !cell.starts_with(':')
    };
    let all = || [head].into_iter().chain(rows.iter().map(Vec::as_slice));
    if !all().all(|row| row.len() == head.len() && row.iter().all(is_plain)) {
        return None;
    }
    let widths: Vec<_> = (0..head.len())
        .map(|column| all().map(|row| row[column].len()).max().unwrap_or(0))
        .collect();
    if widths.iter().map(|width| width + 2).sum::<usize>() > MAX_WIDTH {
        return None;
    }
    let line = |row: &[String]| {
        let padded: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        padded.trim_end().to_owned() + "\n"
    };
    let rule: Vec<_> = widths.iter().map(|&width| "-".repeat(width)).collect();
    let body: String =
        [head, &rule].into_iter().chain(rows.iter().map(Vec::as_slice)).map(line).collect();
    Some(format!("{FENCE}\n{body}{FENCE}"))
}

fn as_list(head: &[String], rows: &[Vec<String>]) -> String {
    let headings: Vec<_> = head.iter().map(|it| it.replace("**", "")).collect();
    let are_repeated =
        !rows.is_empty() && headings.iter().all(|it| it.chars().count() <= MAX_HEADING_CHARS);
    let item = |row: &Vec<String>| {
        let cell = |(column, cell): (usize, &String)| match headings.get(column) {
            Some(heading) if are_repeated && !heading.is_empty() => {
                format!("**{heading}:** {cell}")
            }
            _ => cell.clone(),
        };
        let filled = row.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        format!("- {}", filled.map(cell).collect::<Vec<_>>().join(" · "))
    };
    let title = (!are_repeated).then(|| format!("**{}**", headings.join(" · ")));
    title.into_iter().chain(rows.iter().map(item)).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_becomes_a_block_or_a_list_and_code_stays() {
        for (written, shown) in [
            (
                "Times:\n| Pier | Leaves |\n|:--|--:|\n| North | 6:00 |\n| Old | 7:30 |\nBye",
                "Times:\n```\nPier   Leaves\n-----  ------\nNorth  6:00\nOld    7:30\n```\nBye",
            ),
            (
                "桟橋 | 時刻\n--- | ---\n北 | 6:00\n南 |",
                "- **桟橋:** 北 · **時刻:** 6:00\n- **桟橋:** 南",
            ),
            (
                "| **Map** | |\n|-|-|\n| [here](https://a.example) | a \\| b | c |",
                "- **Map:** [here](https://a.example) · a | b · c",
            ),
            (
                "|Who|Fate|\n|-|-|\n|Kai|||dies|||\nEnd: ||sad||",
                "- **Who:** Kai · **Fate:** ||dies||\nEnd: ||sad||",
            ),
            ("| 名前 |\n|---|", "**名前**"),
        ] {
            assert_eq!(without_tables(written), shown);
        }
        for kept in ["```\n| a | b |\n|---|---|\n```", "a | b\nc | d", "||secret||\n---"] {
            assert_eq!(without_tables(kept), kept);
        }
    }

    #[test]
    fn rows_wait_until_their_table_has_ended() {
        assert_eq!(without_unfinished_table("Times:\n| a | b |\n|--"), "Times:\n");
        assert_eq!(without_unfinished_table("| a |\n\n||boo||"), "| a |\n\n||boo||");
    }
}
