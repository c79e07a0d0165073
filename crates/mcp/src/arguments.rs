//! The names under which a model sees a tool's arguments. Anthropic refuses a whole request for one
//! property name outside `[a-zA-Z0-9_.-]{1,64}`, such as `$filter`.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Value};

const LENGTH: usize = 64;

/// A schema of [`crate::schema::portable`], with only names that every provider takes.
pub fn renamed(mut schema: Arc<Value>) -> Arc<Value> {
    if needs_renaming(&schema) {
        rename(Arc::make_mut(&mut schema));
    }
    schema
}

/// Gives the model's arguments the names of `schema`, which is the server's own.
pub fn restore(arguments: &mut Value, schema: &Value) {
    match (arguments, schema["properties"].as_object()) {
        (Value::Array(items), _) => items.iter_mut().for_each(|it| restore(it, &schema["items"])),
        (Value::Object(given), Some(properties)) => {
            let shown = shown_names(properties);
            for (name, mut value) in std::mem::take(given) {
                let own = properties.keys().zip(&shown).find(|(_, shown)| **shown == name);
                let name = own.map_or(name, |(own, _)| own.clone());
                restore(&mut value, &schema["properties"][&name]);
                given.insert(name, value);
            }
        }
        _ => {}
    }
}

fn needs_renaming(schema: &Value) -> bool {
    let mut properties = schema["properties"].as_object().into_iter().flatten();
    properties.any(|(name, it)| !is_portable(name) || needs_renaming(it))
        || schema.get("items").is_some_and(needs_renaming)
}

fn rename(schema: &mut Value) {
    if let Some(items) = schema.get_mut("items") {
        rename(items);
    }
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    let (shown, mut changed) = (shown_names(properties), Vec::new());
    for ((own, mut property), shown) in std::mem::take(properties).into_iter().zip(shown) {
        rename(&mut property);
        if own != shown {
            // The tool's description and its errors use the server's name.
            let said = property["description"].as_str().unwrap_or_default();
            property["description"] = format!("{said} (also called `{own}`)").trim_start().into();
            changed.push((own, shown.clone()));
        }
        properties.insert(shown, property);
    }
    for name in schema.get_mut("required").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some((_, shown)) = changed.iter().find(|(own, _)| name == own) {
            *name = shown.as_str().into();
        }
    }
}

/// A name for each property, in their order. One that needs no change is never displaced.
fn shown_names(properties: &Map<String, Value>) -> Vec<String> {
    let mut taken: HashSet<_> = properties.keys().filter(|it| is_portable(it)).cloned().collect();
    let name = |own: &String| {
        if is_portable(own) {
            return own.clone();
        }
        let plain = own.chars().map(|c| if is_allowed(c) { c } else { '_' });
        let plain: String = plain.take(LENGTH - 8).collect();
        let stem = Some(plain.trim_matches('_')).filter(|it| !it.is_empty()).unwrap_or("argument");
        let numbered = (2_u32..).map(|number| format!("{stem}_{number}"));
        let mut candidates = [stem.to_owned()].into_iter().chain(numbered);
        candidates.find(|it| taken.insert(it.clone())).unwrap_or_default()
    };
    properties.keys().map(name).collect()
}

fn is_portable(name: &str) -> bool {
    (1..=LENGTH).contains(&name.len()) && name.chars().all(is_allowed)
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.-".contains(c)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_are_changed_at_any_depth_and_changed_back() {
        let (word, long) = (json!({ "type": "string" }), "x".repeat(70));
        let row =
            json!({ "properties": { "都市": word, "": word, &long: word }, "required": ["都市"] });
        let own = json!({ "required": ["$filter", "a.b"], "properties": {
            "$filter": word, "filter": word, "a.b": word, "rows[]": { "items": row },
        } });

        let shown = renamed(Arc::new(own.clone()));
        assert!(needs_renaming(&own) && !needs_renaming(&shown));
        assert_eq!(shown["required"], json!(["filter_2", "a.b"]));
        assert_eq!(shown["properties"]["filter_2"]["description"], "(also called `$filter`)");
        assert_eq!(shown["properties"]["rows"]["items"]["required"], json!(["argument"]));

        let row = json!({ "argument": "港", "argument_2": "b", &long[..56]: "c" });
        let mut given =
            json!({ "filter_2": "$1", "filter": "2", "rows": [row], "more": { "rows": 3 } });
        restore(&mut given, &own);
        let row = json!({ "都市": "港", "": "b", &long: "c" });
        assert_eq!(
            given,
            json!({ "$filter": "$1", "filter": "2", "rows[]": [row], "more": { "rows": 3 } })
        );
    }
}
