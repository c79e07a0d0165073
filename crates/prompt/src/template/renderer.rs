//! Gives each macro its value, and each conditional its branch.

use fastrand::Rng;
use tabane_domain::phrase;
use unicode_segmentation::UnicodeSegmentation;

use super::lexer::{Dice, Kind, Macro};
use super::output::Output;
use super::{Context, MAX_ADDED_BYTES, Rendered, first_problem, lexer};

/// How deep macros may lie in one another's arguments. Deeper ones stay as typed.
pub(super) const MAX_ARGUMENT_DEPTH: usize = 8;

pub(super) fn render(text: &str, context: &Context) -> Rendered {
    // The text is part of the seed, or every text of a prompt would roll the same numbers.
    let text_seed = u64::from(crc32fast::hash(text.as_bytes()));
    let mut renderer = Renderer {
        context,
        rolls: Rng::with_seed(context.seed ^ text_seed),
        picks: Rng::with_seed(text_seed),
        room: MAX_ADDED_BYTES,
        is_volatile: false,
        names_user: false,
    };
    let text = renderer.render(text, 0);
    Rendered { text, is_volatile: renderer.is_volatile, names_user: renderer.names_user }
}

struct Renderer<'a> {
    context: &'a Context<'a>,
    rolls: Rng,
    /// The dice for `pick`. They depend on the text alone, so that a pick holds from turn to turn.
    picks: Rng,
    room: usize,
    is_volatile: bool,
    names_user: bool,
}

impl Renderer<'_> {
    fn render(&mut self, text: &str, depth: usize) -> String {
        if depth > MAX_ARGUMENT_DEPTH {
            return text.to_owned();
        }
        let tokens = lexer::tokens(text);
        let is_sound = first_problem(&tokens).is_none();
        let mut output = Output::default();
        // Whether each open conditional is in the branch that holds.
        let mut branches: Vec<bool> = Vec::new();
        for token in tokens {
            match token.kind {
                Kind::If(condition) if is_sound => {
                    branches.push(condition.holds(self.context));
                    output.mark();
                }
                Kind::Else | Kind::End if is_sound => {
                    let held = branches.pop();
                    branches.extend(held.filter(|_| matches!(token.kind, Kind::Else)).map(|b| !b));
                    output.mark();
                }
                _ if branches.contains(&false) => {}
                Kind::Macro(found) => self.expand(found, depth, &mut output),
                _ => output.push(token.source),
            }
        }
        output.finish()
    }

    fn expand(&mut self, found: Macro, depth: usize, output: &mut Output) {
        let context = self.context;
        match found {
            Macro::Bot => self.add(context.bot, output),
            Macro::UserTerm if let Some(term) = context.user_term => self.add(term, output),
            Macro::User | Macro::UserTerm => {
                self.names_user = true;
                self.add(context.user, output)
            }
            Macro::AbsentTool => {
                self.add(&phrase!("template-absent-tool").text(context.locale), output)
            }
            Macro::Fixed(text) => self.add(text, output),
            Macro::Nothing => output.mark(),
            Macro::Trim => output.trim(),
            Macro::Clock(clock) => {
                self.is_volatile |= context.now.is_some();
                self.add(&clock.read(context), output);
            }
            Macro::LastMessage => {
                self.is_volatile = true;
                self.add(context.last_message, output);
            }
            Macro::Roll(Dice { count, sides, bonus }) => {
                self.is_volatile = true;
                let sum: i64 = (0..count).map(|_| i64::from(self.rolls.u32(1..=sides))).sum();
                self.add(&(sum + i64::from(bonus)).to_string(), output);
            }
            Macro::Random(list) | Macro::Pick(list) => {
                let is_random = matches!(found, Macro::Random(_));
                self.is_volatile |= is_random;
                let source = if is_random { &mut self.rolls } else { &mut self.picks };
                let options = options(list);
                let chosen = options[source.u32(..options.len() as u32) as usize];
                output.push(&self.render(&chosen.trim().replace("\\,", ","), depth + 1));
            }
            Macro::Reverse(text) => {
                output
                    .push(&self.render(text, depth + 1).graphemes(true).rev().collect::<String>());
            }
        }
    }

    fn add(&mut self, value: &str, output: &mut Output) {
        if let Some(room) = self.room.checked_sub(value.len()) {
            self.room = room;
            output.push(value);
        }
    }
}

/// The one or more items of `a,b` or `:a::b`. Separators inside other macros do not count.
fn options(list: &str) -> Vec<&str> {
    let (list, separator) = list.strip_prefix(':').map_or((list, ","), |list| (list, "::"));
    let (mut options, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (offset, c) in list.char_indices() {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 || offset < start || list[..offset].ends_with('\\') => {}
            _ if list[offset..].starts_with(separator) => {
                options.push(&list[start..offset]);
                start = offset + separator.len();
            }
            _ => {}
        }
    }
    options.push(&list[start..]);
    options
}
