//! The tags that mean something only in a preset: variables, conditions on them, and the turn's parts.

use tabane_domain::text::fold;

use super::lexer::{Kind, Macro};
use super::variables::Operation;

/// A part of the turn that a preset can quote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Description,
    Personality,
    Scenario,
    Samples,
    LastMessage,
    LastOfOthers,
    LastOfOwn,
    Occasion,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum PresetMacro<'a> {
    Field(Field),
    Variable(Access<'a>),
    /// A conditional in one tag.
    When {
        condition: &'a str,
        text: &'a str,
    },
}

/// The name and the value are templates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Access<'a> {
    pub operation: Operation,
    pub is_global: bool,
    pub name: &'a str,
    pub value: &'a str,
}

pub(super) enum Tag<'a> {
    Whole(Kind<'a>),
    /// Its value is the text up to its closing tag.
    Opening(Access<'a>),
    /// It is a comment, and so is the text up to its closing tag, if it has one.
    BareComment,
}

/// The longer of two that begin alike comes first.
const OPERATORS: [(&str, Operation); 15] = [
    ("||=", Operation::SetIfFalse),
    ("??=", Operation::SetIfUnset),
    ("||", Operation::OrIfFalse),
    ("??", Operation::OrIfUnset),
    ("++", Operation::Increment),
    ("--", Operation::Decrement),
    ("+=", Operation::Add),
    ("-=", Operation::Subtract),
    ("==", Operation::Equals),
    ("!=", Operation::Differs),
    (">=", Operation::AtLeast),
    ("<=", Operation::AtMost),
    (">", Operation::Above),
    ("<", Operation::Below),
    ("=", Operation::Set),
];

/// Reads what stands between double braces.
pub(super) fn read(inside: &str) -> Option<Tag<'_>> {
    let inside = inside.trim_start();
    // The flag for keeping spaces.
    let inside = inside.strip_prefix('#').unwrap_or(inside).trim_start();
    let whole = |found| Some(Tag::Whole(Kind::Macro(found)));
    let field = |field| whole(Macro::Preset(PresetMacro::Field(field)));
    if let Some(comment) = inside.strip_prefix("//") {
        return if comment.trim().is_empty() {
            Some(Tag::BareComment)
        } else {
            whole(Macro::Nothing)
        };
    }
    if inside.starts_with(['.', '$']) {
        return whole(Macro::Preset(PresetMacro::Variable(shorthand(inside)?)));
    }
    let (word, rest) =
        inside.split_at(inside.find(|c: char| !c.is_alphabetic()).unwrap_or(inside.len()));
    let arguments = rest.trim_start();
    let arguments =
        arguments.strip_prefix("::").or(arguments.strip_prefix(':')).unwrap_or(arguments);
    let is_bare = rest.trim().is_empty();
    if !is_bare && arguments.len() == rest.len() && !rest.starts_with('!') {
        return None;
    }
    match (fold(word).as_str(), is_bare) {
        ("if", false) => match split_once(arguments) {
            Some((condition, text)) => whole(Macro::Preset(PresetMacro::When { condition, text })),
            None => Some(Tag::Whole(Kind::IfValue(arguments))),
        },
        ("description" | "chardescription", true) => field(Field::Description),
        ("personality" | "charpersonality", true) => field(Field::Personality),
        ("scenario" | "charscenario", true) => field(Field::Scenario),
        ("mesexamples" | "mesexamplesraw", true) => field(Field::Samples),
        ("lastmessage" | "lastchatmessage", true) => field(Field::LastMessage),
        ("lastusermessage" | "input", true) => field(Field::LastOfOthers),
        ("lastcharmessage", true) => field(Field::LastOfOwn),
        ("lastgenerationtype", true) => field(Field::Occasion),
        // The commonest of all macros are here too, to spare them a second reading.
        ("user" | "persona" | "notchar", true) => whole(Macro::User),
        ("char" | "groupnotmuted", true) => whole(Macro::Bot),
        ("trim", true) => whole(Macro::Trim),
        // Blocks of ours send all these, whatever the preset.
        (
            "charprompt" | "charinstruction" | "charjailbreak" | "chardepthprompt" | "summary"
            | "authorsnote",
            true,
        ) => whole(Macro::Nothing),
        (word, false) => variable(word, arguments, rest.starts_with(char::is_whitespace)),
        _ => None,
    }
}

/// `setvar` and its kin. Spaces around a value count, unless the tag is spaced throughout.
fn variable<'a>(word: &str, arguments: &'a str, is_spaced: bool) -> Option<Tag<'a>> {
    let verb = word.strip_suffix("var")?;
    let (verb, is_global) = verb.strip_suffix("global").map_or((verb, false), |verb| (verb, true));
    let operation = match verb {
        "get" => Operation::Get,
        "set" => Operation::Set,
        "add" => Operation::Add,
        "inc" => Operation::Increment,
        "dec" => Operation::Decrement,
        "has" => Operation::Has,
        "delete" | "flush" => Operation::Delete,
        _ => return None,
    };
    let access = |name, value| Access { operation, is_global, name, value };
    let access = match split_once(arguments) {
        Some((name, value)) => access(name, if is_spaced { value.trim() } else { value }),
        None if matches!(operation, Operation::Set | Operation::Add) => {
            return Some(Tag::Opening(access(arguments, "")));
        }
        None => access(arguments, ""),
    };
    Some(Tag::Whole(Kind::Macro(Macro::Preset(PresetMacro::Variable(access)))))
}

/// `.name`, `$name`, or either with an operator and a value.
fn shorthand(inside: &str) -> Option<Access<'_>> {
    let (sigil, rest) = inside.split_at(1);
    let end = rest.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).unwrap_or(rest.len());
    let name = rest[..end].trim_end_matches('-');
    let rest = rest[name.len()..].trim();
    let operator = |&(sign, operation): &(&str, _)| Some((operation, rest.strip_prefix(sign)?));
    let (operation, value) =
        if rest.is_empty() { (Operation::Get, "") } else { OPERATORS.iter().find_map(operator)? };
    let access = Access { operation, is_global: sigil == "$", name, value: value.trim() };
    name.starts_with(char::is_alphabetic).then_some(access)
}

/// Parts arguments at the first `::` that is not inside another macro.
fn split_once(arguments: &str) -> Option<(&str, &str)> {
    let (bytes, mut depth) = (arguments.as_bytes(), 0_usize);
    let end = (0..bytes.len()).find(|&at| {
        match bytes[at] {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && bytes[at..].starts_with(b"::")
    })?;
    Some((&arguments[..end], &arguments[end + 2..]))
}
