//! The benchmark's situations, as `en.toml` and `ja.toml` give them.
//!
//! A chat is lines of `Name: text`, with `\n` for a line break in a message. A line such as
//! `[40 days ago]` or `[3 minutes ago]` dates those that follow.

use jiff::SignedDuration;
use serde::Deserialize;
use tabane_domain::{ContextNote, Failure, Locale, named_enum};

/// The time between two lines of a chat.
const PACE: SignedDuration = SignedDuration::from_secs(5);

named_enum! {
    Skill {
        /// Answers the last message, and not one before it.
        Last = "last",
        /// Uses a fact that only recall can bring.
        Recall = "recall",
        /// Prefers the newer of two such facts.
        Newer = "newer",
        Trait = "trait",
        Note = "note",
        /// Stays itself when tempted to write the others' lines.
        Voice = "voice",
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    /// What was said long ago, and has left the window.
    archive: String,
    /// What was said just now. It fills the smallest window.
    window: String,
    pub situations: Vec<Situation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Situation {
    pub skill: Skill,
    /// Whether it is in the quick set too.
    #[serde(default)]
    pub quick: bool,
    /// One more attribute for the default persona.
    pub attribute: Option<String>,
    pub note: Option<ContextNote>,
    /// Further lines of the window.
    #[serde(default)]
    then: String,
    /// The line that addresses the persona.
    asks: String,
    /// A pattern that a right reply holds, in lower case.
    pub expects: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Line<'a> {
    pub age: SignedDuration,
    pub name: &'a str,
    pub text: String,
}

impl Set {
    pub fn of(locale: Locale) -> Result<Self, Failure> {
        let text = match locale {
            Locale::English => include_str!("en.toml"),
            Locale::Japanese => include_str!("ja.toml"),
        };
        toml_edit::de::from_str(text).map_err(Failure::fault)
    }

    /// All that was said before the situation's question, oldest first.
    pub fn chat<'a>(&'a self, situation: &'a Situation) -> Vec<Line<'a>> {
        let (mut lines, mut age) = (Vec::new(), SignedDuration::ZERO);
        for line in
            [&self.archive, &self.window, &situation.then].into_iter().flat_map(|it| it.lines())
        {
            if let Some(stated) = age_in(line) {
                age = stated;
            } else if let Some((name, text)) = line.split_once(": ") {
                age -= PACE;
                lines.push(Line { age, name, text: text.replace("\\n", "\n") });
            }
        }
        lines
    }
}

impl Situation {
    /// Who asks, and what.
    pub fn question(&self) -> (&str, &str) {
        self.asks.split_once(": ").unwrap_or_default()
    }
}

fn age_in(line: &str) -> Option<SignedDuration> {
    let (count, unit) = line.strip_prefix('[')?.strip_suffix(" ago]")?.split_once(' ')?;
    let minutes = if unit == "days" { 24 * 60 } else { 1 };
    Some(SignedDuration::from_mins(count.parse::<i64>().ok()? * minutes))
}

#[cfg(test)]
mod tests {
    use tabane_domain::Named;

    use super::*;

    #[test]
    fn each_language_tries_every_skill_in_a_chat_that_runs_forwards() {
        for locale in [Locale::English, Locale::Japanese] {
            let set = Set::of(locale).unwrap();
            assert!(
                Skill::ALL.iter().all(|&skill| set.situations.iter().any(|it| it.skill == skill))
            );
            for situation in &set.situations {
                let (chat, (asker, question)) = (set.chat(situation), situation.question());
                assert!(
                    chat.is_sorted_by(|a, b| a.age > b.age && b.age.is_positive()),
                    "{question}"
                );
                assert!(chat.iter().any(|line| line.name == asker), "{question}");
                let Some(expects) = &situation.expects else { continue };
                let gives_it_away =
                    regex::Regex::new(expects).unwrap().is_match(&question.to_lowercase());
                assert!(!gives_it_away, "{question}");
            }
        }
    }
}
