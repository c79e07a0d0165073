//! JSON as models write it when no schema holds them to the rules.

use serde_json::Value;

/// Deeper than any draft, and shallow enough for what reads the result.
const MAX_DEPTH: usize = 16;

/// The object with which `text` opens. Line breaks and quotation marks inside strings, and commas
/// before a closing bracket, are mended. If it breaks off, the values that are whole are kept.
pub(super) fn mended_object(text: &str) -> Option<Value> {
    let (mut json, mut closers, mut in_string) = (String::new(), String::new(), false);
    // How long `json` was after its last whole value, and what would close it there.
    let mut whole = (0, String::new());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match (in_string, c) {
            (true, '\\') => match chars.next() {
                Some(escaped) if "\"\\/bfnrtu".contains(escaped) => json.extend(['\\', escaped]),
                other => json.extend(other.filter(|c| !c.is_control())),
            },
            (true, '"') if !ends_string(chars.as_str()) => json.push_str("\\\""),
            (true, '\n') => json.push_str("\\n"),
            (true, c) if c.is_control() => json.extend((c != '\r').then_some(' ')),
            (_, '"') => {
                in_string = !in_string;
                json.push(c);
            }
            (false, '{' | '[') if closers.len() == MAX_DEPTH => break,
            (false, '{' | '[') => {
                closers.insert(0, if c == '{' { '}' } else { ']' });
                json.push(c);
            }
            (false, '}' | ']') if !closers.is_empty() => {
                json.truncate(json.trim_end_matches(',').len());
                json.push(closers.remove(0));
                whole = (json.len(), closers.clone());
                if closers.is_empty() {
                    break;
                }
            }
            (false, ',') if json.ends_with(',') => {}
            (false, ',') => {
                whole = (json.len(), closers.clone());
                json.push(c);
            }
            (false, c) if c.is_whitespace() => {}
            (_, c) => json.push(c),
        }
    }
    let as_it_ends = || serde_json::from_str(&format!("{json}{closers}")).ok();
    as_it_ends()
        .or_else(|| serde_json::from_str(&format!("{}{}", json.get(..whole.0)?, whole.1)).ok())
}

/// Whether a quotation mark with this after it closes its string, and is not one of a character's
/// speech.
fn ends_string(rest: &str) -> bool {
    let rest = rest.trim_start();
    match rest.strip_prefix(',') {
        Some(next) => next.trim_start().chars().next().is_none_or(|c| "\"{[]}".contains(c)),
        None => rest.chars().next().is_none_or(|c| ":]}".contains(c)),
    }
}
