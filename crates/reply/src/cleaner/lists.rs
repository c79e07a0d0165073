//! What tells a list of people from a dialogue that a model has made up.

use super::openings::Who;
use crate::sentences::sentences;
use crate::speakers::Label;

const LEAD_INS: [&str; 8] = [
    "here is the",
    "here's the",
    "here’s the",
    "here are the",
    "as follows",
    "はこちら",
    "以下の",
    "次のとおり",
];

pub(super) fn may_be_value(label: &Label<Who>) -> bool {
    const VALUE_CHARS: usize = 16;
    let words = label.words.split_whitespace().count();
    let is_short = label.words.chars().count() <= VALUE_CHARS && label.remark.is_none();
    match label.speaker {
        Who::Persona => false,
        Who::Other => is_short && words <= 2 && label.words.starts_with(char::is_numeric),
        Who::Role => {
            is_short
                && words == 1
                && label.words.chars().all(|c| c.is_ascii_alphanumeric() || c == '`')
        }
    }
}

/// Whether a line is a short name, a colon and a value.
pub(super) fn is_field(line: &str) -> bool {
    const NAME_CHARS: usize = 40;
    line.split_once([':', '：']).is_some_and(|(name, _)| {
        name.chars().count() <= NAME_CHARS
            && !name.contains(['.', '。', '!', '?'])
            && !name.ends_with(' ')
    })
}

/// Whether a line is a heading, points to what follows, or ends in a colon that is no emoji's.
pub(super) fn announces(line: &str) -> bool {
    let line = line.trim();
    let before_colon = line.trim_end_matches(['*', '_']).strip_suffix([':', '：']);
    let is_emoji = |it: &str| {
        it.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').ends_with(':')
    };
    let last = sentences(line).last().unwrap_or_default().to_lowercase();
    before_colon.is_some_and(|it| !is_emoji(it))
        || LEAD_INS.iter().any(|it| last.contains(it))
        || line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}
