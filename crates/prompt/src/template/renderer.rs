//! Gives each macro its value, and each conditional its branch.

use std::collections::HashMap;
use std::mem::take;
use std::rc::Rc;

use fastrand::Rng;
use tabane_domain::phrase;
use unicode_segmentation::UnicodeSegmentation;

use super::lexer::{Dice, Kind, Macro, Syntax};
use super::output::Output;
use super::preset_tags::{Access, Field, PresetMacro};
use super::variables::{Value, Variables};
use super::{Context, MAX_ADDED_BYTES, Rendered, first_problem, lexer};

/// How deep macros may lie in one another's arguments. Deeper ones stay as typed.
pub(super) const MAX_ARGUMENT_DEPTH: usize = 8;

/// How many bytes the macros of all a preset's prompts may give.
const MAX_PRESET_BYTES: usize = 8 * MAX_ADDED_BYTES;

pub(super) fn render(text: &str, context: &Context) -> Rendered {
    let mut renderer = Renderer::new(context, None);
    let Value { text, is_volatile, .. } = renderer.render_whole(text);
    Rendered { text, is_volatile, names_user: renderer.names_user }
}

/// Fills in a preset's prompts, which share their variables.
pub(crate) fn render_preset(
    texts: &[&str],
    context: &Context,
    field: &dyn Fn(Field) -> Value,
) -> Vec<Value> {
    let pass = |variables| {
        let mut renderer = Renderer::new(context, Some(field));
        (renderer.variables, renderer.room) = (variables, MAX_PRESET_BYTES);
        let values: Vec<_> = texts.iter().map(|text| renderer.render_whole(text)).collect();
        (values, renderer.variables)
    };
    let (values, variables) = pass(Variables::default());
    variables.for_second_pass().map_or(values, |variables| pass(variables).0)
}

struct Renderer<'a> {
    context: &'a Context<'a>,
    rolls: Rng,
    /// The dice for `pick`. They depend on the text alone, so that a pick holds from turn to turn.
    picks: Rng,
    room: usize,
    is_volatile: bool,
    names_user: bool,
    quotes_message: bool,
    /// Set in a preset.
    field: Option<&'a dyn Fn(Field) -> Value>,
    fields: HashMap<Field, Rc<Value>>,
    variables: Variables,
}

impl<'a> Renderer<'a> {
    fn new(context: &'a Context<'a>, field: Option<&'a dyn Fn(Field) -> Value>) -> Self {
        let (is_volatile, names_user, quotes_message, fields, variables) = Default::default();
        let (rolls, picks, room) = (Rng::with_seed(0), Rng::with_seed(0), MAX_ADDED_BYTES);
        Self {
            context,
            rolls,
            picks,
            room,
            is_volatile,
            names_user,
            quotes_message,
            field,
            fields,
            variables,
        }
    }

    fn render_whole(&mut self, text: &str) -> Value {
        if !text.contains(lexer::OPENERS) {
            return Value { text: text.to_owned(), ..Value::default() };
        }
        // The text is part of the seed, or every text of a prompt would roll the same numbers.
        let text_seed = u64::from(crc32fast::hash(text.as_bytes()));
        self.rolls.seed(self.context.seed ^ text_seed);
        self.picks.seed(text_seed);
        self.value(text, 0)
    }

    /// Fills in a text that counts for the text around it only if it is used there.
    fn value(&mut self, text: &str, depth: usize) -> Value {
        let around = (take(&mut self.is_volatile), take(&mut self.quotes_message));
        let text = self.render(text, depth);
        let value =
            Value { text, is_volatile: self.is_volatile, quotes_message: self.quotes_message };
        (self.is_volatile, self.quotes_message) = around;
        value
    }

    fn syntax(&self) -> Syntax {
        if self.field.is_some() { Syntax::Preset } else { Syntax::Plain }
    }

    fn render(&mut self, text: &str, depth: usize) -> String {
        if depth > MAX_ARGUMENT_DEPTH {
            return text.to_owned();
        }
        let tokens = lexer::tokens(text, self.syntax());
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
                Kind::IfValue(condition) if is_sound => {
                    branches.push(!branches.contains(&false) && self.holds(condition, depth));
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
            Macro::ServiceTool(name) if context.tools.contains(&name) => self.add(name, output),
            Macro::AbsentTool | Macro::ServiceTool(_) => {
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
            Macro::Preset(found) => self.expand_in_preset(found, depth, output),
            Macro::Reverse(text) => {
                output
                    .push(&self.render(text, depth + 1).graphemes(true).rev().collect::<String>());
            }
        }
    }

    fn expand_in_preset(&mut self, found: PresetMacro, depth: usize, output: &mut Output) {
        output.mark();
        let value = match found {
            PresetMacro::Field(name) => self.field.map(|field| {
                self.fields.entry(name).or_insert_with(|| Rc::new(field(name))).clone()
            }),
            PresetMacro::Variable(Access { operation, is_global, name, value }) => {
                let sigil = if is_global { "$" } else { "." };
                let name = format!("{sigil}{}", self.render(name, depth + 1).trim());
                let value = self.value(value, depth + 1);
                self.variables.apply(operation, name, value)
            }
            PresetMacro::When { condition, text } => {
                self.holds(condition, depth).then(|| Rc::new(self.value(text.trim(), depth + 1)))
            }
        };
        if let Some(value) = value {
            self.is_volatile |= value.is_volatile;
            self.quotes_message |= value.quotes_message;
            self.add(&value.text, output);
        }
    }

    /// A condition is a text, or a macro that may go without its braces.
    fn holds(&mut self, condition: &str, depth: usize) -> bool {
        let condition = condition.trim();
        let positive = condition.strip_prefix('!').unwrap_or(condition).trim_start();
        let braced = format!("{{{{{positive}}}}}");
        let is_macro = |token: &lexer::Token| {
            matches!(token.kind, Kind::Macro(_)) && token.source.len() == braced.len()
        };
        let is_macro = lexer::tokens(&braced, Syntax::Preset).iter().any(is_macro);
        let value = self.value(if is_macro { &braced } else { positive }, depth + 1);
        self.is_volatile |= value.is_volatile;
        value.is_true() != condition.starts_with('!')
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
