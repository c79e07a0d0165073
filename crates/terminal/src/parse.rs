//! Reads `/memory server add text:…` as people type it.

use std::collections::BTreeMap;

use tabane_commands::{Kind, OptionSpec, Spec};
use tabane_domain::{Phrase, phrase, refuse, text};

const COLONS: [char; 2] = [':', '：'];
const QUOTES: [(char, char); 6] =
    [('"', '"'), ('\'', '\''), ('“', '”'), ('”', '”'), ('‘', '’'), ('＂', '＂')];

pub type Options = BTreeMap<&'static str, String>;

#[derive(Debug, PartialEq)]
pub enum Line<'a> {
    Speech(&'a str),
    /// A command, without its slash.
    Command(&'a str),
}

/// Tells a command from speech. Two slashes begin a message that begins with one.
pub fn classify(line: &str) -> Line<'_> {
    let slashes = ['/', '／'];
    match line.trim_start().strip_prefix(slashes) {
        Some(rest) if rest.starts_with(slashes) => Line::Speech(rest),
        Some(rest) => Line::Command(rest),
        None => Line::Speech(line),
    }
}

pub enum Found<'a, 's> {
    /// With the rest of the line, which holds its options.
    Command(&'s Spec, &'a str),
    /// The commands that begin with the typed words, such as those of `/memory`.
    Group(Vec<&'s Spec>),
}

/// A command's path as it is typed here.
pub fn typed_path(spec: &Spec) -> String {
    spec.path.to_lowercase()
}

pub fn find<'a, 's>(typed: &'a str, specs: &[&'s Spec]) -> Result<Found<'a, 's>, Phrase> {
    let matches = specs.iter().filter_map(|spec| Some((*spec, after_path(typed, spec)?)));
    if let Some((spec, rest)) = matches.max_by_key(|(spec, _)| spec.path.len()) {
        return Ok(Found::Command(spec, rest));
    }
    let words = text::key(&text::shorten(typed, 100));
    let start = if words.is_empty() { String::new() } else { format!("{words} ") };
    let group: Vec<_> =
        specs.iter().copied().filter(|spec| typed_path(spec).starts_with(&start)).collect();
    if !group.is_empty() {
        return Ok(Found::Group(group));
    }
    let paths: Vec<_> = specs.iter().map(|spec| typed_path(spec)).collect();
    let words: Vec<_> = words.split(' ').take_while(|word| !word.contains(':')).take(3).collect();
    let nearest = (1..=words.len())
        .rev()
        .find_map(|count| text::nearest(&words[..count].join(" "), paths.iter().map(|p| &**p)));
    let typed = text::shorten(&words.join(" "), 40);
    match nearest {
        Some(nearest) => refuse!("chat-command-misspelt", typed = typed, nearest = nearest),
        None => refuse!("chat-command-unknown", typed = typed),
    }
}

fn after_path<'a>(typed: &'a str, spec: &Spec) -> Option<&'a str> {
    spec.path.split(' ').try_fold(typed, |rest, expected| {
        let rest = rest.trim_start();
        let (word, rest) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
        (plain_name(word) == plain_name(expected)).then_some(rest)
    })
}

fn plain_name(name: &str) -> String {
    text::fold(name).replace('-', "_")
}

/// A stretch of the line: a value, and the option that was named before it, if any.
pub struct Part<'a, 's> {
    pub option: Option<&'s OptionSpec>,
    /// As typed, quotes and all.
    pub value: &'a str,
}

/// Cuts the line wherever a word is an option's name with a colon. An option is named only once,
/// so that its name can occur in its own value. The first part is what stands before any name.
pub fn parts<'a, 's>(line: &'a str, spec: &'s Spec) -> Vec<Part<'a, 's>> {
    let mut unused: Vec<_> = spec.options.iter().collect();
    let mut parts = Vec::new();
    let (mut option, mut rest) = (None, line);
    loop {
        let quoted = quoted_length(rest, &unused).unwrap_or(0);
        let next = word_starts(rest)
            .filter(|&start| start >= quoted)
            .find_map(|start| Some((start, label(&rest[start..], &unused)?)));
        let Some((start, (named, after))) = next else {
            parts.push(Part { option, value: rest });
            return parts;
        };
        parts.push(Part { option, value: &rest[..start] });
        unused.retain(|each| each.name != named.name);
        (option, rest) = (Some(named), after);
    }
}

fn word_starts(line: &str) -> impl Iterator<Item = usize> {
    let spaces = line.char_indices().filter(|(_, c)| c.is_whitespace());
    [0].into_iter().chain(spaces.map(|(index, space)| index + space.len_utf8()))
}

/// The word at the start of `text`, if a colon ends it, and what follows the colon.
fn labelled(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c: char| c.is_whitespace() || COLONS.contains(&c))?;
    Some((&text[..end], text[end..].strip_prefix(COLONS)?))
}

fn label<'a, 's>(text: &'a str, among: &[&'s OptionSpec]) -> Option<(&'s OptionSpec, &'a str)> {
    let (word, after) = labelled(text)?;
    let name = plain_name(word);
    Some((among.iter().find(|option| plain_name(option.name) == name)?, after))
}

/// The length of a quoted value. Quotes count only if they hold the whole value, so `"Hi" means
/// hello` keeps its own.
fn quoted_length(text: &str, unused: &[&OptionSpec]) -> Option<usize> {
    let (_, after) = split_quoted(text.trim_start())?;
    let is_whole = after.trim().is_empty() || label(after.trim_start(), unused).is_some();
    is_whole.then_some(text.len() - after.len())
}

fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let (inside, close) =
        QUOTES.iter().find_map(|(open, close)| Some((text.strip_prefix(*open)?, *close)))?;
    let mut is_escaped = false;
    let end = inside.find(|c| {
        let closes = c == close && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    })?;
    Some((&inside[..end], &inside[end + close.len_utf8()..]))
}

/// The options in the rest of a command's line. A value with no name goes to the obvious option.
pub fn options(line: &str, spec: &Spec) -> Result<Options, Phrase> {
    let parts = parts(line, spec);
    let unused = unused(&parts, spec);
    let mut options = Options::new();
    for part in &parts {
        let typed = part.value.trim();
        if typed.is_empty() {
            continue;
        }
        let quoted = split_quoted(typed).filter(|(_, after)| after.is_empty());
        if quoted.is_none() {
            refuse_stray_names(typed, part.option.is_none(), &unused, spec)?;
        }
        let Some(option) = part.option.or_else(|| obvious(typed, &unused)) else {
            refuse!("chat-value-stray", usage = usage(spec));
        };
        let value = match quoted {
            // A backslash in a path is no escape.
            Some((inside, _)) if matches!(option.kind, Kind::File { .. }) => inside.to_owned(),
            Some((inside, _)) => unescape(inside),
            None => typed.to_owned(),
        };
        options.insert(option.name, value);
    }
    Ok(options)
}

pub fn unused<'s>(parts: &[Part], spec: &'s Spec) -> Vec<&'s OptionSpec> {
    let is_named = |name| parts.iter().any(|part| part.option.is_some_and(|o| o.name == name));
    spec.options.iter().filter(|option| !is_named(option.name)).collect()
}

/// The option that a value typed without a name is meant for.
pub fn obvious<'s>(typed: &str, unused: &[&'s OptionSpec]) -> Option<&'s OptionSpec> {
    let typed = text::key(typed);
    let first = |wanted: &dyn Fn(&OptionSpec) -> bool| unused.iter().copied().find(|o| wanted(o));
    first(&|option| option.required)
        .or_else(|| first(&|o| matches!(o.kind, Kind::Choice(all) if all.contains(&&*typed))))
        .or_else(|| first(&|option| option.name == "text"))
        .or_else(|| first(&|_| true))
}

/// Refuses a value with what looks like an option's name in it. A misspelt `only_her:true` would
/// otherwise be saved as part of a memory for everyone.
fn refuse_stray_names(
    value: &str,
    is_bare: bool,
    unused: &[&OptionSpec],
    spec: &Spec,
) -> Result<(), Phrase> {
    for start in word_starts(value) {
        let Some((word, after)) = labelled(&value[start..]) else { continue };
        let name = plain_name(word);
        let is_prose = after.starts_with(|c: char| c.is_whitespace() || c == '/' || c == '\\');
        if is_prose || name.len() > 30 || !name.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        {
            continue;
        }
        let is_slip = |option: &&&OptionSpec| {
            strsim::damerau_levenshtein(option.name, &name) <= option.name.len() / 4
        };
        if let Some(meant) = unused.iter().find(is_slip) {
            refuse!("chat-option-misspelt", typed = word, nearest = meant.name);
        }
        if is_bare && start == 0 && name.len() > 1 && !word.starts_with(char::is_uppercase) {
            return Err(phrase!("chat-option-unknown", typed = word, usage = usage(spec)));
        }
    }
    Ok(())
}

fn unescape(quoted: &str) -> String {
    let mut out = String::with_capacity(quoted.len());
    let mut chars = quoted.chars();
    while let Some(c) = chars.next() {
        match (c, chars.clone().next()) {
            ('\\', Some(escaped @ ('n' | '\\' | '"' | '\''))) => {
                out.push(if escaped == 'n' { '\n' } else { escaped });
                chars.next();
            }
            _ => out.push(c),
        }
    }
    out
}

/// `name:… [other:…]`
pub fn option_list<'s>(options: impl IntoIterator<Item = &'s OptionSpec>) -> String {
    let written = options.into_iter().map(|option| match option.required {
        true => format!("{}:…", option.name),
        false => format!("[{}:…]", option.name),
    });
    written.collect::<Vec<_>>().join(" ")
}

fn usage(spec: &Spec) -> String {
    format!("/{} {}", typed_path(spec), option_list(&spec.options)).trim_end().to_owned()
}
