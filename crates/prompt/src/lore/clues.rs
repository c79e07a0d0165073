//! Words of which one must occur wherever a pattern matches. A pattern is compiled and run only
//! once one has, so thousands of patterns cost a turn no more than as many plain keys.

use std::iter::Peekable;
use std::str::Chars;

use tabane_domain::text;

const MAX_DEPTH: usize = 16;

/// The folded words of which one must occur where a pattern matches. Empty where none are known.
pub(super) fn clues(source: &str) -> Vec<String> {
    alternatives(&mut source.chars().peekable(), 0).unwrap_or_default()
}

/// Reads to the end of the group. `None`: it has syntax that this does not follow.
fn alternatives(source: &mut Peekable<Chars>, depth: usize) -> Option<Vec<String>> {
    let mut branches = vec![sequence(source, depth)?];
    while source.next() == Some('|') {
        branches.push(sequence(source, depth)?);
    }
    Some(if branches.iter().any(Vec::is_empty) { Vec::new() } else { branches.concat() })
}

/// Of the parts that a branch requires, the one whose shortest word is longest.
fn sequence(source: &mut Peekable<Chars>, depth: usize) -> Option<Vec<String>> {
    let (mut parts, mut run) = (Vec::new(), String::new());
    while let Some(c) = source.next_if(|c| !"|)".contains(*c)) {
        let (mut literal, mut group) = (None, Vec::new());
        match c {
            '\\' => match source.next()? {
                'b' | 'B' | 'd' | 'D' | 's' | 'S' | 'w' | 'W' | 'n' | 'r' | 't' => {}
                other if other.is_ascii_alphanumeric() => return None,
                other => literal = Some(other),
            },
            '[' => skip_class(source)?,
            '(' if depth == MAX_DEPTH => return None,
            '(' if source.next_if_eq(&'?').is_some() && source.next() != Some(':') => return None,
            '(' => group = alternatives(source, depth + 1)?,
            '.' | '^' | '$' => {}
            '{' => return None,
            _ => literal = Some(c),
        }
        let (mut is_repeated, mut is_optional) = (false, false);
        while let Some(quantifier) = source.next_if(|c| "+*?{".contains(*c)) {
            if quantifier == '{' {
                source.find(|c| !c.is_ascii_digit() && *c != ',').filter(|&c| c == '}')?;
            }
            (is_repeated, is_optional) = (true, is_optional || quantifier != '+');
        }
        if !is_optional {
            run.extend(literal);
            parts.push(group);
        }
        if is_repeated || literal.is_none() {
            parts.push(vec![text::fold(&std::mem::take(&mut run))]);
        }
    }
    parts.push(vec![text::fold(&run)]);
    let shortest = |words: &Vec<String>| words.iter().map(String::len).min().unwrap_or(0);
    Some(parts.into_iter().filter(|it| shortest(it) > 0).max_by_key(shortest).unwrap_or_default())
}

fn skip_class(source: &mut Peekable<Chars>) -> Option<()> {
    source.next_if_eq(&'^');
    if source.peek() == Some(&']') {
        return None;
    }
    loop {
        match source.next()? {
            ']' => return Some(()),
            '\\' => drop(source.next()),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::lore::Patterns;

    #[test]
    fn common_patterns_have_telling_clues() {
        assert_eq!(clues(r"\bIsle 7s?\b"), ["isle 7"]);
        assert_eq!(clues(r"(?:old )?(light|灯台)\w*|beacon"), ["light", "灯台", "beacon"]);
        assert!(clues(r"sea|\d+").is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_match_lacks_a_clue(
            source in r"(([abB.|]|\(a\|bb\)|\(\?:b\|\)|\[a\|\]|\\\.|\\w)([?*+]|\{0,2\})?){1,4}",
            texts in prop::collection::vec("[ab.]{0,5}", 20),
        ) {
            let (clues, regex) = (clues(&source), Patterns::default().compile(&source, "i"));
            for text in texts.iter().filter(|text| regex.as_ref().is_ok_and(|it| it.is_match(text))) {
                prop_assert!(clues.is_empty() || clues.iter().any(|clue| text.contains(clue)));
            }
        }
    }
}
