//! Templates: the macros and conditionals in saved prompts, attributes, samples, notes, lore and
//! memories. `docs/templates.md` lists them.

mod clock;
mod condition;
mod lexer;
mod output;
mod preset_tags;
#[cfg(test)]
mod preset_tests;
mod renderer;
#[cfg(test)]
mod tests;
mod unfilled;
mod variables;

use jiff::{SignedDuration, ZonedDateTime};
use tabane_domain::{Locale, Phrase, Settings, phrase};

use lexer::{Kind, Syntax, Token};

pub(crate) use preset_tags::Field;
pub(crate) use renderer::render_preset;
pub use unfilled::{unfilled, unfilled_in_preset};
pub(crate) use variables::Value;

const MAX_NESTING: usize = 32;

/// How many bytes the macros of one text may add to it. Those that come later give nothing.
pub const MAX_ADDED_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub bot: &'a str,
    pub user: &'a str,
    /// What the persona calls people, where it has a word of its own for that.
    pub user_term: Option<&'a str>,
    /// The names of the tools in this request.
    pub tools: &'a [&'a str],
    pub settings: &'a Settings,
    pub locale: Locale,
    pub seed: u64,
    /// `None` in blocks that may hold no clock, where clock macros give neutral words.
    pub now: Option<&'a ZonedDateTime>,
    pub last_message: &'a str,
    pub idle: SignedDuration,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rendered {
    pub text: String,
    /// Whether the text depends on the seed, the clock or the last message.
    pub is_volatile: bool,
    pub names_user: bool,
}

/// Refuses a text whose conditionals are malformed, naming the line and column.
pub fn check(text: &str) -> Result<(), Phrase> {
    let Some((offset, problem)) = first_problem(&lexer::tokens(text, Syntax::Plain)) else {
        return Ok(());
    };
    let before = &text[..offset];
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    Err(phrase!("template-malformed", line = line, column = column, problem = problem))
}

/// Fills in `text` in one pass, so that what a macro gives is never read as a template. In a text
/// that [`check`] refuses, as imported ones may be, the conditionals stay as typed.
pub fn render(text: &str, context: &Context) -> Rendered {
    renderer::render(text, context)
}

fn first_problem(tokens: &[Token]) -> Option<(usize, Phrase)> {
    // Where each open conditional began, and whether it has had its `else`.
    let mut open: Vec<(usize, bool)> = Vec::new();
    for token in tokens {
        let problem = match (&token.kind, open.last_mut()) {
            (Kind::Malformed, _) => Some(phrase!("template-bad-condition")),
            (Kind::If(_) | Kind::IfValue(_), _) => {
                open.push((token.offset, false));
                (open.len() > MAX_NESTING)
                    .then(|| phrase!("template-too-deep", limit = MAX_NESTING))
            }
            (Kind::Else, Some((_, has_else))) => {
                std::mem::replace(has_else, true).then(|| phrase!("template-second-else"))
            }
            (Kind::Else | Kind::End, None) => {
                Some(phrase!("template-unopened", tag = token.source))
            }
            (Kind::End, Some(_)) => {
                open.pop();
                None
            }
            (Kind::Text | Kind::Macro(_), _) => None,
        };
        if let Some(problem) = problem {
            return Some((token.offset, problem));
        }
    }
    open.last().map(|&(offset, _)| (offset, phrase!("template-unclosed")))
}
