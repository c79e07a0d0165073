//! Cuts a long reply into messages, each with its code fences closed.
//!
//! A cut depends only on the text before it, so messages already posted stay as they are while
//! the reply grows.

use unicode_segmentation::UnicodeSegmentation;

const FENCE: &str = "```";
const MAX_LANGUAGE_BYTES: usize = 20;

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Cuts `text` into messages, none of them blank or longer than `limit` UTF-16 units.
pub(super) fn split(text: &str, limit: usize) -> Vec<String> {
    let mut messages = Vec::new();
    let (mut reopening, mut rest) = (String::new(), text.trim_end());
    while !rest.is_empty() {
        let room = limit.saturating_sub(length(&reopening));
        let fits_whole = first_beyond(rest, room).is_none();
        let (head, tail) = rest.split_at(if fits_whole {
            rest.len()
        } else {
            cut(rest, room.saturating_sub(FENCE.len() + 1))
        });
        let mut message = reopening + head.trim_end();
        let language = open_fence(&message).filter(|_| !fits_whole);
        reopening = language.map(|language| format!("{FENCE}{language}\n")).unwrap_or_default();
        if !reopening.is_empty() {
            message.extend(["\n", FENCE]);
        }
        messages.extend(Some(message).filter(|message| !message.trim().is_empty()));
        rest = if reopening.is_empty() { tail.trim_start() } else { tail };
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
fn cut(text: &str, room: usize) -> usize {
    let Some((at, beyond)) = first_beyond(text, room) else { return text.len() };
    let reached = &text[..at + beyond.len_utf8()];
    let end = reached.grapheme_indices(true).next_back().map_or(0, |it| it.0);
    // One character can have any number of marks piled on it.
    let end = if end == 0 { text.floor_char_boundary(room.max(4)) } else { end };
    let breaks: [&[&str]; 4] =
        [&["\n\n"], &["\n"], &[". ", "! ", "? ", "。", "！", "？"], &[" ", "、"]];
    let last_of = |marks: &&[&str]| {
        marks.iter().filter_map(|mark| Some(text[..end].rfind(mark)? + mark.len())).max()
    };
    let natural = breaks.iter().filter_map(last_of).find(|&at| at > end / 2);
    let outside_fence = Some(text[..end].trim_end_matches('`').len()).filter(|&at| at > 0);
    natural.or(outside_fence).unwrap_or(end)
}

/// The language of the code block that is open at the end of `text`.
fn open_fence(text: &str) -> Option<&str> {
    let (count, last) = text.split(FENCE).enumerate().last()?;
    let first_line = last.lines().next().unwrap_or_default().trim();
    let is_language = |c: char| c.is_ascii_alphanumeric() || "+#-_.".contains(c);
    let has_language =
        first_line.len() <= MAX_LANGUAGE_BYTES && first_line.chars().all(is_language);
    (count % 2 == 1).then_some(if has_language { first_line } else { "" })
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
                |text: &str| text.replace(|c: char| c.is_whitespace() || "`rsx".contains(c), "");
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
