//! A preset's variables, which last for one prompt.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// No number, and no word for false, is longer.
const MAX_WORD_BYTES: usize = 40;

/// A text that is filled in already, and is never read as a template again.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Value {
    pub text: String,
    /// Whether it depends on the seed, the clock or the conversation.
    pub is_volatile: bool,
    pub quotes_message: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operation {
    Get,
    Has,
    Set,
    Delete,
    Add,
    Subtract,
    Increment,
    Decrement,
    OrIfFalse,
    OrIfUnset,
    SetIfFalse,
    SetIfUnset,
    Equals,
    Differs,
    Above,
    AtLeast,
    Below,
    AtMost,
}

#[derive(Default)]
pub(super) struct Variables {
    values: HashMap<String, Rc<Value>>,
    /// What an earlier pass ended with, for those that are read before they are set.
    ahead: HashMap<String, Rc<Value>>,
    missed: HashSet<String>,
}

impl Value {
    fn number(&self) -> Option<f64> {
        let word = Some(&self.text).filter(|text| text.len() <= MAX_WORD_BYTES)?;
        word.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub(super) fn is_true(&self) -> bool {
        let is_word = |word: &&str| self.text.trim().eq_ignore_ascii_case(word);
        self.text.len() > MAX_WORD_BYTES || !["", "false", "0", "off", "no"].iter().any(is_word)
    }
}

impl Variables {
    /// The variables for a second pass, if this one read any too early. SillyTavern keeps them from
    /// turn to turn, so there the order of a preset's prompts does not matter.
    pub fn for_second_pass(self) -> Option<Self> {
        let is_needed = self.missed.iter().any(|name| self.values.contains_key(name));
        is_needed.then(|| Self { ahead: self.values, ..Self::default() })
    }

    /// Gives what the macro leaves in the text.
    pub fn apply(&mut self, operation: Operation, name: String, given: Value) -> Option<Rc<Value>> {
        use Operation::*;
        match operation {
            Set => drop(self.values.insert(name, Rc::new(given))),
            Delete => drop((self.values.remove(&name), self.ahead.remove(&name))),
            Add => self.add(name, given),
            Subtract => self.add(name, Value { text: (-given.number()?).to_string(), ..given }),
            Increment | Decrement => {
                let text = if operation == Increment { "1" } else { "-1" }.to_owned();
                self.add(name.clone(), Value { text, ..Value::default() });
                return self.get(&name);
            }
            Get => return self.get(&name),
            OrIfFalse | OrIfUnset | SetIfFalse | SetIfUnset => {
                let held = self.get(&name);
                let is_volatile =
                    given.is_volatile || held.as_ref().is_some_and(|it| it.is_volatile);
                let held =
                    held.filter(|it| matches!(operation, OrIfUnset | SetIfUnset) || it.is_true());
                let value = held.unwrap_or_else(|| Rc::new(Value { is_volatile, ..given }));
                if matches!(operation, SetIfFalse | SetIfUnset) {
                    self.values.insert(name, value.clone());
                }
                return Some(value);
            }
            Has | Equals | Differs | Above | AtLeast | Below | AtMost => {
                let held = self.get(&name);
                let text = holds(operation, held.as_deref(), &given).to_string();
                let is_volatile = given.is_volatile || held.is_some_and(|it| it.is_volatile);
                return Some(Rc::new(Value { text, is_volatile, quotes_message: false }));
            }
        }
        None
    }

    fn get(&mut self, name: &str) -> Option<Rc<Value>> {
        let held = self.values.get(name).or(self.ahead.get(name)).cloned();
        self.missed.extend(held.is_none().then(|| name.to_owned()));
        held
    }

    /// Numbers are summed, and anything else is appended.
    fn add(&mut self, name: String, given: Value) {
        let held = Rc::make_mut(self.values.entry(name).or_default());
        match held.number().or(held.text.is_empty().then_some(0.0)).zip(given.number()) {
            Some((a, b)) => held.text = (a + b).to_string(),
            None => held.text.push_str(&given.text),
        }
        held.is_volatile |= given.is_volatile;
        held.quotes_message |= given.quotes_message;
    }
}

fn holds(comparison: Operation, held: Option<&Value>, given: &Value) -> bool {
    let is_same = held.map_or("", |it| &it.text) == given.text;
    let numbers = held.and_then(Value::number).zip(given.number());
    match (comparison, numbers) {
        (Operation::Has, _) => held.is_some(),
        (Operation::Equals, _) => is_same,
        (Operation::Differs, _) => !is_same,
        (Operation::Above, Some((a, b))) => a > b,
        (Operation::AtLeast, Some((a, b))) => a >= b,
        (Operation::Below, Some((a, b))) => a < b,
        (Operation::AtMost, Some((a, b))) => a <= b,
        _ => false,
    }
}
