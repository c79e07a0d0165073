//! Dice as tabletop players type them, and the message that tells of a roll. `docs/table.md`
//! gives the notation.

mod parse;
mod roll;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use fastrand::Rng;
use tabane_domain::{Locale, Phrase, markup};

use crate::plain_name;

/// The longest expression, with its label.
pub const TYPED_CHARS: usize = 200;
const MAX_DICE: i64 = 1_000;
const MAX_NUMBER: i64 = 1_000_000;
const MAX_REPEATS: i64 = 20;
/// What opens the message of a roll, and no line of anything else that we post.
const MARK: &str = "🎲";
/// Stands between the roller's name, which cannot hold it, and the result.
const NAME_END: &str = ": ";

/// What someone wants rolled.
#[derive(Clone, Debug, PartialEq)]
struct Throw {
    repeats: i64,
    expression: Expression,
    /// What the total is compared with.
    target: Option<(Comparison, Expression)>,
    label: String,
}

#[derive(Clone, Debug, PartialEq)]
enum Expression {
    Number(i64),
    Dice(Dice),
    Negated(Box<Self>),
    Grouped(Box<Self>),
    Joined(Box<Self>, Operator, Box<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Dice {
    count: i64,
    /// `None`: Fate dice, which show -1, 0 or 1.
    sides: Option<i64>,
    /// Whether a die that shows its highest face is rolled again and added to.
    explodes: bool,
    keep: Option<(End, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Comparison {
    AtMost,
    AtLeast,
    Below,
    Above,
    Equal,
}

/// Rolls what was typed, and gives the message that shows it.
pub fn roll(typed: &str, roller: &str, locale: Locale, rng: &mut Rng) -> Result<String, Phrase> {
    let throw = parse::throw(typed)?;
    let result = roll::written(&throw, locale, rng)?;
    let mut message = format!("{MARK} {}{NAME_END}{result}", markup::literal(&plain_name(roller)));
    if !throw.label.is_empty() {
        // Without its own quotation marks, a label cannot pass for more of the result.
        let label = throw.label.replace(['"', '“', '”'], "'");
        message += &format!(" “{}”", markup::literal(&label));
    }
    Ok(message)
}

/// A roll's message for a model: without the roller, the styles, and what would end a note.
pub fn result_in(message: &str) -> String {
    let result = message.split_once(NAME_END).map_or(message, |(_, result)| result);
    let plain = result.replace(['*', '`', '\\'], "").replace('\n', "; ");
    crate::inline(&plain.replace(['[', '［'], "(").replace([']', '］'], ")"))
}

/// A persona's words, in which no line opens as a roll does. It gets a die of another kind.
pub fn unmarked(speech: &str) -> Cow<'_, str> {
    const MARKS: [&str; 2] = [MARK, ":game_die:"];
    if !MARKS.iter().any(|mark| speech.contains(mark)) {
        return speech.into();
    }
    let is_seen = |c: char| c.is_alphanumeric() && !tabane_domain::text::is_invisible(c);
    let unmark = |line: &str| {
        MARKS.iter().fold(line.to_owned(), |line, mark| {
            let opens = line.find(mark).is_some_and(|start| !line[..start].contains(is_seen));
            if opens { line.replace(mark, "⚄") } else { line }
        })
    };
    speech.split_inclusive('\n').map(unmark).collect()
}
