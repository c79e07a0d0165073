//! What Tab offers, and the hint shown after the cursor.

use tabane_commands::{Kind, OptionSpec, Spec, Suggestion};
use tabane_domain::text;

use crate::parse;
use crate::parse::{Found, Line, Options};

/// Knows the values that depend on what is stored, or on the disk.
pub trait Suggest {
    /// `given` holds what has been typed so far, for `option` too.
    fn suggest(&self, spec: &Spec, option: &OptionSpec, given: &Options) -> Vec<Suggestion>;
}

#[derive(Debug, Default, PartialEq)]
pub struct Completion {
    /// How many bytes before the cursor each suggestion replaces.
    pub replaces: usize,
    pub suggestions: Vec<Suggestion>,
}

pub fn complete(line: &str, specs: &[&Spec], source: &dyn Suggest) -> Completion {
    let Line::Command(typed) = parse::classify(line) else { return Completion::default() };
    let words = next_words(typed, specs);
    match parse::find(typed, specs) {
        Ok(Found::Command(spec, rest)) if !rest.is_empty() => in_options(rest, spec, source),
        _ => offer(last_word(typed), words.iter().map(|word| (word.clone(), format!("{word} ")))),
    }
}

/// What could come next, for a line that ends in a space.
pub fn hint(line: &str, specs: &[&Spec]) -> Option<String> {
    let Line::Command(typed) = parse::classify(line) else { return None };
    let hint = match parse::find(typed, specs) {
        _ if !last_word(typed).is_empty() => return None,
        Ok(Found::Command(spec, rest)) if rest.trim().is_empty() => {
            parse::option_list(&spec.options)
        }
        Ok(Found::Group(_)) => next_words(typed, specs).join(" | "),
        _ => return None,
    };
    Some(hint).filter(|hint| !hint.is_empty())
}

fn last_word(text: &str) -> &str {
    text.rsplit(char::is_whitespace).next().unwrap_or_default()
}

/// The words of commands that can stand where the last word is being typed.
fn next_words(typed: &str, specs: &[&Spec]) -> Vec<String> {
    let finished = text::key(&typed[..typed.len() - last_word(typed).len()]);
    let start = if finished.is_empty() { finished } else { finished + " " };
    let next = |spec: &&Spec| {
        Some(parse::typed_path(spec).strip_prefix(&start)?.split(' ').next()?.to_owned())
    };
    let mut words: Vec<_> = specs.iter().filter_map(next).collect();
    words.sort();
    words.dedup();
    words
}

fn offer(typed: &str, candidates: impl Iterator<Item = (String, String)>) -> Completion {
    let start = text::fold(typed);
    let fitting = candidates.filter(|(label, _)| label.starts_with(&start));
    let suggestions = fitting.map(|(label, value)| Suggestion { label, value }).collect();
    Completion { replaces: typed.len(), suggestions }
}

fn in_options(rest: &str, spec: &Spec, source: &dyn Suggest) -> Completion {
    let parts = parse::parts(rest, spec);
    let unused = parse::unused(&parts, spec);
    let Some(last) = parts.last() else { return Completion::default() };
    let typed = last.value.trim_start();
    let word = last_word(typed);
    let names =
        offer(word, unused.iter().map(|o| (format!("{}:", o.name), format!("{}:", o.name))));
    let is_in_first_word_of_value = last.option.is_some() && word == typed;
    if !is_in_first_word_of_value && !names.suggestions.is_empty() {
        return names;
    }
    let Some(option) = last.option.or_else(|| parse::obvious(typed, &unused)) else {
        return Completion::default();
    };
    let fixed = |all: &[&str]| offer(typed, all.iter().map(|v| (v.to_string(), format!("{v} "))));
    match option.kind {
        Kind::Choice(choices) => fixed(choices),
        Kind::Flag => fixed(&["true", "false"]),
        _ => {
            let named = parts.iter().filter_map(|p| Some((p.option?.name, p.value.trim().into())));
            let given = named.chain([(option.name, typed.to_owned())]).collect();
            Completion { replaces: typed.len(), suggestions: source.suggest(spec, option, &given) }
        }
    }
}
