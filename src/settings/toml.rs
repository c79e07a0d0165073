//! `tabane.toml` as people write it: the slips that can mean only one thing are mended.

use regex::{Captures, regex};
use serde_json::Value as Json;
use toml_edit::{Document, Item, Value};
use unicode_normalization::UnicodeNormalization;

use super::dotenv;
use super::sources::key;

/// The most repairs to one file, since each parses it again.
const MAX_REPAIRS: usize = 200;

/// The line at fault, counted from 1. The parser's own message is dropped, as it quotes the line.
#[derive(Debug, PartialEq)]
pub enum Fault {
    Unreadable(usize),
    Repeated(usize),
}

pub fn parse(file: &str) -> Result<Document<String>, Fault> {
    let mut lines = lines_with_literal_paths(file);
    let mut repaired = Vec::new();
    loop {
        let file = lines.join("\n");
        let error = match Document::parse(file.clone()) {
            Ok(document) => return Ok(document),
            Err(error) => error,
        };
        let number = line_at(&file, error.span().map_or(0, |span| span.start));
        if error.message().contains("duplicate") {
            return Err(Fault::Repeated(number));
        }
        let line = lines.get_mut(number - 1).ok_or(Fault::Unreadable(number))?;
        if repaired.contains(&number) || repaired.len() == MAX_REPAIRS {
            return Err(Fault::Unreadable(number));
        }
        repaired.push(number);
        *line = mended(line);
    }
}

pub fn line_at(file: &str, offset: usize) -> usize {
    file.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// The file's lines with backslashes in paths escaped. `extra` is left as it is: it holds no paths,
/// and `"Q:\n"` there is a stop sequence.
fn lines_with_literal_paths(file: &str) -> Vec<String> {
    // Compiled, the patterns would take half a megabyte for as long as the bot runs.
    if !file.contains('\\') {
        return file.split('\n').map(str::to_owned).collect();
    }
    let named = regex!(r"^\s*(\[)?\s*([\w-][\w. -]*?)\s*[=\]]");
    let (mut is_extra_table, mut is_extra_key) = (false, false);
    let read = |line: &str| {
        // A line with no name continues the value above it.
        if let Some(found) = named.captures(line) {
            let parts: Vec<_> = found[2].split('.').map(key).collect();
            let table_and_name = if matches!(&*parts[0], "mcp" | "models") { 2 } else { 0 };
            let is_extra = parts.iter().skip(table_and_name).any(|part| part == "extra");
            is_extra_key = is_extra;
            if found.get(1).is_some() || (is_extra && line.trim_end().ends_with('{')) {
                is_extra_table = is_extra;
            }
        }
        is_extra_table &= !line.starts_with('}');
        if is_extra_table || is_extra_key { line.to_owned() } else { with_literal_paths(line) }
    };
    file.split('\n').map(read).collect()
}

/// Escapes the backslashes of a line's paths. `"C:\temp\new"` is valid TOML, with a tab and a line
/// break in it, so this cannot wait for an error.
fn with_literal_paths(line: &str) -> String {
    let rooted = regex!(r#"(")((?:[A-Za-z]:|\.\.?|~|\\\\[\w.$?-]+)\\[^\\"][^"]*")"#);
    let of_a_folder = regex!(r#"(?i)^(\s*\w*(?:data_dir|cache)\s*=\s*")([^\\"]+\\[^\\"][^"]*")"#);
    let literal = |found: &Captures| format!("{}{}", &found[1], found[2].replace('\\', r"\\"));
    let path = line
        .contains('\\')
        .then(|| [rooted, of_a_folder].into_iter().find(|path| path.is_match(line)));
    path.flatten().map_or_else(|| line.to_owned(), |path| path.replace_all(line, literal).into())
}

/// The line with its value quoted, or else with full-width and typographic marks made plain.
fn mended(line: &str) -> String {
    let plain: String = line.nfkc().collect();
    match dotenv::assignment(line) {
        Some((name, value, _)) if !value.starts_with(['[', '{', '［', '｛']) => {
            let name: String = name.nfkc().collect();
            let comment = line.rsplit_once(value).and_then(|(_, tail)| tail.split_once('#'));
            let comment = comment.map_or(String::new(), |(_, words)| format!(" #{words}"));
            format!("{name} = {}{comment}", Json::from(value))
        }
        _ => plain.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('、', ","),
    }
}

pub fn to_json(item: &Item) -> Json {
    match item {
        Item::None => Json::Null,
        Item::Value(value) => value_to_json(value),
        Item::Table(table) => table.iter().map(|(key, item)| (key, to_json(item))).collect(),
        Item::ArrayOfTables(tables) => {
            tables.iter().map(|table| to_json(&Item::Table(table.clone()))).collect()
        }
    }
}

fn value_to_json(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
        Value::Array(items) => items.iter().map(value_to_json).collect(),
        Value::InlineTable(table) => table.iter().map(|(k, v)| (k, value_to_json(v))).collect(),
    }
}
