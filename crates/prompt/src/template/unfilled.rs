//! The macros of other programs that a text holds and we have no value for.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use tabane_domain::text;

use super::lexer::{Kind, Macro, Syntax};
use super::preset_tags::{Access, PresetMacro};
use super::renderer::MAX_ARGUMENT_DEPTH;
use super::{first_problem, lexer};

/// The start of a macro in double braces, or a tool's in single ones.
static FOREIGN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"\{\{ *([^\s{}"'/:|(][^\s{}:|(]*)|\{ *([A-Za-z_]+_tool) *\}"#).ok()
});

/// Each such macro of `text` once, without its arguments: `{{getglobalvar}}`, `{gif_tool}`.
pub fn unfilled(text: &str) -> Vec<String> {
    names_in(text, Syntax::Plain)
}

/// [`unfilled`] for a preset's prompt. Conditionals that are malformed count too.
pub fn unfilled_in_preset(text: &str) -> Vec<String> {
    let problem = first_problem(&lexer::tokens(text, Syntax::Preset));
    names_in(text, Syntax::Preset).into_iter().chain(problem.map(|_| "{{if}}".to_owned())).collect()
}

fn names_in(text: &str, syntax: Syntax) -> Vec<String> {
    let (mut names, mut seen) = (Vec::new(), HashSet::new());
    collect(text, syntax, 0, &mut names);
    names.retain(|name| seen.insert(text::fold(name)));
    names
}

fn collect(text: &str, syntax: Syntax, depth: usize, names: &mut Vec<String>) {
    let last_end = text.rfind("}}").unwrap_or(0);
    for token in lexer::tokens(text, syntax) {
        match token.kind {
            Kind::Macro(Macro::AbsentTool) => names.push(token.source.to_owned()),
            Kind::Macro(
                Macro::Random(inner)
                | Macro::Pick(inner)
                | Macro::Reverse(inner)
                | Macro::Preset(
                    PresetMacro::When { text: inner, .. }
                    | PresetMacro::Variable(Access { value: inner, .. }),
                ),
            )
            | Kind::IfValue(inner)
                if depth < MAX_ARGUMENT_DEPTH =>
            {
                collect(inner, syntax, depth + 1, names);
            }
            Kind::Text => {
                for found in FOREIGN.iter().flat_map(|it| it.captures_iter(token.source)) {
                    let closed = found.get(1).filter(|it| token.offset + it.start() < last_end);
                    names.extend(closed.map(|name| format!("{{{{{}}}}}", name.as_str())));
                    names.extend(found.get(2).map(|name| format!("{{{}}}", name.as_str())));
                }
            }
            _ => {}
        }
    }
}
