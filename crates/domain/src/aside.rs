//! What role-players say out of character: `((this))`, and lines that open with `//`.

use std::borrow::Cow;

const PARENTHESES: [[char; 2]; 2] = [['(', '（'], [')', '）']];
const SLASHES: [char; 2] = ['/', '／'];

/// Whether a message says nothing in character.
pub fn is_aside(said: &str) -> bool {
    matches!(without_asides(said), Cow::Owned(rest) if !rest.contains(char::is_alphanumeric))
}

/// What is left in character. Code stays as it is, and so does a text that has no aside.
pub fn without_asides(said: &str) -> Cow<'_, str> {
    let (mut kept, mut rest, mut has_aside) = (String::new(), said, false);
    if !said.contains(PARENTHESES[0]) && !said.contains(SLASHES) {
        return said.into();
    }
    // Each is looked for in vain only once, or a long text of openers would take quadratic time.
    let (mut may_close, mut may_end_code) = (true, true);
    let mut opens_line = true;
    while let Some(first) = rest.chars().next() {
        let line = || rest.find('\n').unwrap_or(rest.len());
        let mut aside = None;
        if opens_line && is_pair(rest, SLASHES) {
            aside = Some(line());
        } else if is_pair(rest, PARENTHESES[0]) && !kept.ends_with(continues_a_formula) {
            let closed = may_close.then(|| closed_at(rest)).flatten();
            may_close = closed.is_some();
            // People often leave one open that takes up the line.
            aside = closed.or_else(|| opens_line.then(line));
        }
        if let Some(length) = aside {
            (rest, has_aside) = (&rest[length..], true);
            continue;
        }
        let mut length = first.len_utf8();
        if first == '`' && may_end_code {
            let fence = if rest.starts_with("```") { "```" } else { "`" };
            let end = rest[fence.len()..].find(fence);
            may_end_code = end.is_some();
            length = end.map_or(length, |end| end + 2 * fence.len());
        }
        kept.push_str(&rest[..length]);
        opens_line = first == '\n' || opens_line && first.is_whitespace();
        rest = &rest[length..];
    }
    if has_aside { kept.trim().to_owned().into() } else { said.into() }
}

fn is_pair(text: &str, of: [char; 2]) -> bool {
    text.strip_prefix(of).is_some_and(|rest| rest.starts_with(of))
}

/// As in `f((x))`.
fn continues_a_formula(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '('
}

/// Where the first run of two or more closing parentheses ends.
fn closed_at(text: &str) -> Option<usize> {
    let mut closers = text.match_indices(PARENTHESES[1]);
    let (start, _) = closers.find(|&(at, _)| is_pair(&text[at..], PARENTHESES[1]))?;
    Some(text.len() - text[start..].trim_start_matches(PARENTHESES[1]).len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asides_go_and_the_story_stays() {
        for (said, story) in [
            ("((brb, dinner))", ""),
            ("  （（ちょっと離席））", ""),
            ("// who has the map?", ""),
            ("／／休憩します", ""),
            ("(( back in five", ""),
            ("((one\ntwo (really)))", ""),
            ("I draw my sword. ((nat 20!))", "I draw my sword."),
            ("剣を抜く((眠い))", "剣を抜く"),
            ("I bow.\r\n  // afk\r\nI leave.", "I bow.\r\n  \nI leave."),
        ] {
            assert_eq!(without_asides(said), story);
            assert_eq!(is_aside(said), story.is_empty(), "{said}");
        }
    }

    #[test]
    fn links_code_and_formulas_are_no_asides() {
        for said in [
            "see https://example.org//a",
            "f((x)) is (a (nested) one)",
            "```\n// a comment\n((a))\n```",
            "`((a))` and 4 // 2",
            "sad :(( really",
            "...",
        ] {
            assert_eq!(without_asides(said), said);
            assert!(!is_aside(said), "{said}");
        }
    }

    #[test]
    fn any_text_only_loses_characters() {
        let mut random = fastrand::Rng::with_seed(16);
        let marks = ["((", "))", "（", "）", "//", "／", "`", "```", "\n", " ", "a", "剣"];
        for _ in 0..5_000 {
            let said: String = (0..12).filter_map(|_| random.choice(marks)).collect();
            let mut left = said.chars();
            assert!(without_asides(&said).chars().all(|c| left.any(|it| it == c)), "{said}");
        }
    }
}
