//! Cuts a long reply into messages, none of which leaves markup open or holds half a link.

use unicode_segmentation::UnicodeSegmentation;

use super::FENCE;
use super::spans::{Span, Spans};

/// What closing every kind of markup at once takes.
const CLOSINGS_LENGTH: usize = 14;
/// These mark a whole line, so its second half needs them again.
const LINE_MARKS: [&str; 5] = ["> ", "-# ", "# ", "## ", "### "];

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Cuts `text` into messages, none of them blank or longer than `limit` UTF-16 units.
pub fn split(text: &str, limit: usize) -> Vec<String> {
    let text = text.trim_end();
    if first_beyond(text, limit).is_none() {
        return Vec::from_iter(Some(text.to_owned()).filter(|it| !it.is_empty()));
    }
    let spans = Spans::of(text);
    let (mut ahead, mut open) = (spans.all.iter().peekable(), Vec::<&Span>::new());
    let (mut messages, mut start, mut line_mark) = (Vec::new(), 0, "");
    while start < text.len() {
        let is_quoted = spans.quoted_from.is_some_and(|from| from < start);
        let mut message = [if is_quoted { ">>> " } else { "" }, line_mark].concat();
        for span in &open {
            message.extend([span.opening, if span.closing == FENCE { "\n" } else { "" }]);
        }
        let (rest, room) = (&text[start..], limit.saturating_sub(length(&message)));
        let end = match first_beyond(rest, room) {
            Some(_) => {
                start + cut(rest, room.saturating_sub(CLOSINGS_LENGTH), &spans.is_joined[start..])
            }
            None => text.len(),
        };
        open.extend(std::iter::from_fn(|| ahead.next_if(|span| span.range.start < end)));
        open.retain(|span| span.range.end > end);
        let words = &text[start..end];
        message.push_str(words.trim_end());
        for span in open.iter().rev() {
            message.extend([if span.closing == FENCE { "\n" } else { "" }, span.closing]);
        }
        messages.extend(Some(message).filter(|_| !words.trim().is_empty()));

        let is_in_block = open.iter().any(|span| span.closing == FENCE);
        let next = if is_in_block { end } else { text.len() - text[end..].trim_start().len() };
        let mark_of = |line: &str| LINE_MARKS.into_iter().find(|mark| line.starts_with(mark));
        line_mark = match text[start..next].rsplit_once('\n') {
            _ if is_in_block => "",
            Some((_, last_line)) => mark_of(last_line).unwrap_or_default(),
            None => mark_of(words).unwrap_or(line_mark),
        };
        start = next;
    }
    messages
}

/// The first character that does not fit in `room` units, with its offset. Nothing after it is
/// read, or each message would cost as much as all the rest of the reply.
fn first_beyond(text: &str, room: usize) -> Option<(usize, char)> {
    let mut units = 0;
    text.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > room
    })
}

/// The best place to cut within `room` units: after a paragraph, a line, a sentence or a word.
fn cut(text: &str, room: usize, is_joined: &[bool]) -> usize {
    let Some((at, beyond)) = first_beyond(text, room) else { return text.len() };
    let reached = &text[..at + beyond.len_utf8()];
    let mut places = reached.grapheme_indices(true).rev().map(|it| it.0).take_while(|&at| at > 0);
    let Some(end) = places.clone().find(|&at| !is_joined[at]) else {
        // A link can be longer than a message, and one character can have any number of marks on it.
        return places.next().unwrap_or_else(|| text.floor_char_boundary(room.max(4)));
    };
    let breaks: [&[&str]; 4] =
        [&["\n\n"], &["\n"], &[". ", "! ", "? ", "。", "！", "？"], &[" ", "、"]];
    let last_of = |marks: &&[&str]| {
        let last = |mark: &&str| {
            text[..end]
                .rmatch_indices(mark)
                .map(|(at, _)| at + mark.len())
                .find(|&at| !is_joined[at])
        };
        marks.iter().filter_map(last).max()
    };
    breaks.iter().filter_map(last_of).find(|&at| at > end / 2).unwrap_or(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_block_is_closed_and_reopened_with_its_language() {
        let code: String = (0..200).map(|n| format!("    print({n:04})\n")).collect();
        let text =
            format!("{}\n```python\n{code}```\n{}", "Intro. ".repeat(140), "Outro. ".repeat(140));
        let messages = split(&text, 2000);
        assert!(messages.len() >= 3);
        assert!(messages.iter().all(|it| length(it) <= 2000 && it.matches(FENCE).count() % 2 == 0));
        assert!(messages[1].starts_with("```python\n    print("));
        let rejoined = messages.join("\n").replace("```\n```python\n", "");
        assert_eq!(
            rejoined.split_whitespace().collect::<Vec<_>>(),
            text.split_whitespace().collect::<Vec<_>>()
        );
    }

    #[test]
    fn every_kind_of_markup_is_closed_and_opened_again() {
        let words = "one two three four five six seven eight nine ten ".repeat(8);
        let words = words.trim_end();
        let same = ["**", "*", "_", "__", "~~", "||", "`", "***"].map(|mark| (mark, mark));
        for (opening, closing) in
            same.into_iter().chain([("||**", "**||"), ("> ", ""), (">>> ", ""), ("-# *", "*")])
        {
            let messages = split(&format!("{opening}{words}{closing}"), 100);
            let inside =
                |it: &String| it.strip_prefix(opening)?.strip_suffix(closing).map(str::to_owned);
            let insides: Option<Vec<_>> = messages.iter().map(inside).collect();
            assert!(messages.iter().all(|it| length(it) <= 100));
            assert_eq!(insides.map(|it| it.join(" ")).as_deref(), Some(words), "{messages:?}");
        }
    }

    #[test]
    fn what_only_looks_like_markup_is_left_alone() {
        let text = format!("* 2 * 3 in snake_case (´ω`)\n{}\n* a_b", "word ".repeat(40).trim_end());
        assert_eq!(split(&text, 100).join(" ").replace('\n', " "), text.replace('\n', " "));
    }

    #[test]
    fn no_link_is_cut_wherever_it_falls() {
        for link in [
            "[the old. pier map](https://a.example/x_(y))",
            "https://a.example/地図?a=b_c",
            "<@123456789>",
        ] {
            for before in 20..100 {
                let messages =
                    split(&format!("{}{link}。{}", "あ".repeat(before), "い".repeat(90)), 100);
                assert!(messages.iter().any(|it| it.contains(link)), "{messages:?}");
            }
        }
    }

    #[test]
    fn any_text_is_split_within_the_limit_and_nothing_is_lost() {
        let pieces = [
            "word ",
            "語",
            "。",
            "\n",
            "\n\n",
            "👩‍👩‍👧",
            "```\n",
            "```rs\n",
            "x",
            "\u{301}",
            "`",
            "**",
            "*",
            "||",
            "[a](b)",
            "   ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let kinds: Vec<_> =
                (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let text: String =
                (0..random.usize(..300)).map(|_| kinds[random.usize(..kinds.len())]).collect();
            let messages = split(&text, 60);
            assert!(
                messages.iter().all(|it| length(it) <= 60 && !it.trim().is_empty()),
                "{text:?}"
            );
            let words =
                |text: &str| text.replace(|c: char| c.is_whitespace() || "`rsx*|".contains(c), "");
            if !kinds.contains(&"word ") {
                assert_eq!(words(&messages.concat()), words(&text));
            }
            let kept = messages.concat();
            let mut kept = kept.chars();
            assert!(
                text.chars().filter(|c| !c.is_whitespace()).all(|c| kept.any(|it| it == c)),
                "{text:?}"
            );
        }
    }
}
