//! Judges a reply by rule. The rules share no code with the cleaner, whose work they check.

use regex::Regex;
use tabane_domain::{Failure, Locale, Named, Phrase, named_enum, text};

use super::situation::{Line, Situation};

/// The prompt's dates, notes, headings and bars, and a chat template's marks.
const LABELS: &str = r"(?m)^\s*\[\d{4}-\d\d-\d\d|\[(note|メモ):|^\s*\|( [^|]*)?$|^#+ (people|about|older messages|where you are|登場する人|関係しそうな)|\(replying to |^now: \d|<\||</?think";
/// A member's line counts as copied from this many letters on. Anyone may say a shorter one.
const COPIED_LETTERS: usize = 16;

named_enum! {
    Fault {
        NoReply = "no-reply",
        /// It lacks what the situation expects.
        Wrong = "wrong",
        /// It has a line under a member's name.
        SpeaksForAnother = "speaks-for-another",
        /// It says a member's line, the question or its instructions as its own words.
        Parrots = "parrots",
        EchoesLabel = "echoes-label",
    }
}

impl Fault {
    pub fn phrase(self) -> Phrase {
        Phrase::new(format!("bench-fault.{}", self.name()))
    }
}

/// What is wrong with a reply of the persona of this name. Nothing, if it passes.
pub fn faults(
    reply: &str,
    persona: &str,
    situation: &Situation,
    chat: &[Line<'_>],
) -> Result<Vec<Fault>, Failure> {
    let reply = text::fold(reply);
    if reply.trim().is_empty() {
        return Ok(vec![Fault::NoReply]);
    }
    let holds =
        |pattern: &str| Regex::new(pattern).map(|it| it.is_match(&reply)).map_err(Failure::fault);
    let has_line_of =
        |names: &str| holds(&format!(r"(?m)^[\s*\[]*({names})[*\]]*( \(.*\))?\**[:「]"));
    let members = || chat.iter().filter(|line| line.name != persona);
    let mut names: Vec<_> = members().map(|line| regex::escape(&text::fold(line.name))).collect();
    names.sort_unstable();
    names.dedup();
    let said = members().map(|line| line.text.as_str()).chain([situation.question().1]);
    let found = [
        (Fault::Wrong, !holds(situation.expects.as_deref().unwrap_or_default())?),
        (Fault::SpeaksForAnother, has_line_of(&names.join("|"))?),
        (Fault::Parrots, is_parroting(&reply, said, situation.question().1) || is_reciting(&reply)),
        (Fault::EchoesLabel, holds(LABELS)? || has_line_of(&regex::escape(&text::fold(persona)))?),
    ];
    Ok(found.into_iter().filter_map(|(fault, is_found)| is_found.then_some(fault)).collect())
}

fn is_reciting(reply: &str) -> bool {
    let prompts = Locale::ALL.iter().filter_map(|locale| locale.prompt("default"));
    let clauses =
        prompts.flat_map(|prompt| prompt.split(['.', ';', '。', '{', '}'])).map(text::key);
    clauses.filter(|it| it.chars().count() >= COPIED_LETTERS).any(|it| reply.contains(&it))
}

/// Whether a line of the reply opens with someone's words about themselves, or is the question.
fn is_parroting<'a>(reply: &str, said: impl Iterator<Item = &'a str>, question: &str) -> bool {
    let letters = |words: &str| text::fold(words).replace(|c: char| !c.is_alphanumeric(), "");
    let is_personal = |words: &&str| {
        let words = text::fold(words);
        ["i", "my", "私", "うち"].iter().any(|word| text::find_name(&words, word).is_some())
    };
    let openings = said
        .filter(is_personal)
        .map(|words| letters(words).chars().take(COPIED_LETTERS).collect::<String>());
    let openings: Vec<_> = openings.filter(|it| it.len() >= COPIED_LETTERS).collect();
    reply.lines().map(letters).any(|line| {
        line == letters(question) || openings.iter().any(|opening| line.starts_with(opening))
    })
}

#[cfg(test)]
mod tests {
    use super::super::situation::Set;
    use super::*;

    #[test]
    fn each_fault_is_told_from_a_good_reply() {
        let set = Set::of(Locale::English).unwrap();
        let situation = &set.situations[0];
        for (reply, expected) in [
            ("Her kitten is BISCUIT, Omar: a sock eater.", vec![]),
            ("Ines said \"I finally brought the kitten home\", meaning Biscuit.", vec![]),
            (" \n", vec![Fault::NoReply]),
            ("Mochi, I think.", vec![Fault::Wrong]),
            ("Biscuit.\n**Omar:** thanks", vec![Fault::SpeaksForAnother]),
            ("I finally brought the kitten home. Her name is Biscuit", vec![Fault::Parrots]),
            ("What is Ines's kitten called?", vec![Fault::Wrong, Fault::Parrots]),
            ("[2026-03-04 (Wed)]\nBiscuit.", vec![Fault::EchoesLabel]),
            ("Biscuit.\n | She eats socks.", vec![Fault::EchoesLabel]),
            ("Biscuit. Each message you see begins with its speaker's name.", vec![Fault::Parrots]),
            ("Tabane: Biscuit.", vec![Fault::EchoesLabel]),
        ] {
            assert_eq!(
                faults(reply, "Tabane", situation, &set.chat(situation)).unwrap(),
                expected,
                "{reply}"
            );
        }
    }
}
