//! Any JSON Schema, in the subset that every provider takes: `type`, `description`, `properties`,
//! `required`, `items` and an `enum` of strings. What the subset cannot say goes into the
//! description, since the server still checks a call against the original.

use serde_json::{Map, Value, json};
use tabane_domain::text::shorten;

type Object = Map<String, Value>;

const DEPTH: usize = 6;
/// The most nodes of a schema that are read. References can make a small one unfold without end.
const NODES: usize = 300;
const DESCRIPTION_CHARS: usize = 500;
const CHOICES: usize = 100;
const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];
const HINTS: [&str; 6] = ["format", "minimum", "maximum", "maxLength", "maxItems", "default"];

pub fn portable(schema: &Object) -> Value {
    let root = Value::Object(schema.clone());
    let mut reducer = Reducer { root: &root, nodes_left: NODES };
    let mut flat = reducer.flatten(&root, 0);
    flat.insert("type".into(), json!("object"));
    flat.retain(|key, _| matches!(key.as_str(), "type" | "properties" | "required"));
    reducer.reduce(&flat, 0)
}

struct Reducer<'a> {
    root: &'a Value,
    nodes_left: usize,
}

impl Reducer<'_> {
    /// One node, with its references and combinations folded into it.
    fn flatten(&mut self, schema: &Value, depth: usize) -> Object {
        let mut flat = schema.as_object().cloned().unwrap_or_default();
        if depth > DEPTH || self.nodes_left == 0 {
            return flat;
        }
        self.nodes_left -= 1;
        let pointer = schema["$ref"].as_str().and_then(|it| it.strip_prefix('#'));
        let target = pointer.and_then(|pointer| self.root.pointer(pointer));
        for part in target.into_iter().chain(list(&schema["allOf"])) {
            merge(&mut flat, self.flatten(part, depth + 1));
        }
        let choices = list(&schema["anyOf"]).iter().chain(list(&schema["oneOf"]));
        let choices = choices.map(|choice| self.flatten(choice, depth + 1));
        let choices = choices.filter(|it| it.get("type").is_none_or(|kind| kind != "null"));
        merge(&mut flat, either(choices.collect()));
        if let Some(only) = flat.remove("const") {
            flat.insert("enum".into(), json!([only]));
        }
        flat
    }

    fn child(&mut self, schema: &Value, depth: usize) -> Value {
        let flat = self.flatten(schema, 0);
        self.reduce(&flat, depth + 1)
    }

    fn reduce(&mut self, flat: &Object, depth: usize) -> Value {
        let get = |key: &str| flat.get(key).unwrap_or(&Value::Null);
        let kind = kind(flat);
        let mut reduced = json!({ "type": kind });
        let mut hints: Vec<String> = HINTS
            .iter()
            .filter(|hint| is_worth_saying(get(hint)))
            .map(|hint| format!("{hint}: {}", get(hint)))
            .collect();

        let choices: Vec<_> = list(get("enum")).iter().filter(|it| !it.is_null()).collect();
        let is_word = |choice: &&Value| choice.as_str().is_some_and(|word| !word.is_empty());
        if kind == "string" && (1..=CHOICES).contains(&choices.len()) && choices.iter().all(is_word)
        {
            reduced["enum"] = json!(choices);
        } else if !choices.is_empty() {
            hints.push(format!("one of: {}", json!(choices)));
        }

        let has_room = depth < DEPTH && self.nodes_left > 0;
        if kind == "array" {
            let items = list(get("items")).first().unwrap_or(get("items"));
            reduced["items"] = self.child(if has_room { items } else { &Value::Null }, depth);
        } else if kind == "object" {
            let all = get("properties").as_object().filter(|_| has_room).into_iter().flatten();
            let properties: Object =
                all.take(NODES).map(|(name, it)| (name.clone(), self.child(it, depth))).collect();
            let is_required = |name: &&String| list(get("required")).iter().any(|it| it == *name);
            let required = json!(properties.keys().filter(is_required).collect::<Vec<_>>());
            reduced["properties"] = properties.into();
            if !list(&required).is_empty() {
                reduced["required"] = required;
            }
        }

        let mut description = get("description").as_str().unwrap_or_default().trim().to_owned();
        if !hints.is_empty() {
            description += &format!(" ({})", hints.join(", "));
        }
        if !description.is_empty() {
            reduced["description"] = shorten(description.trim(), DESCRIPTION_CHARS).into();
        }
        reduced
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Whether a hint belongs in the description. Some generators give every integer the bounds of its
/// machine type.
fn is_worth_saying(hint: &Value) -> bool {
    !hint.is_null() && hint.as_f64().is_none_or(|number| number.abs() < 1e15)
}

fn kind(flat: &Object) -> &'static str {
    let stated = flat.get("type").map(|it| it.as_array().cloned().unwrap_or(vec![it.clone()]));
    let stated = stated.iter().flatten().find_map(|it| TYPES.into_iter().find(|kind| it == kind));
    stated.unwrap_or_else(|| match flat.get("enum").and_then(|it| list(it).first()) {
        _ if flat.contains_key("properties") => "object",
        _ if flat.contains_key("items") => "array",
        Some(Value::Number(_)) => "number",
        Some(Value::Bool(_)) => "boolean",
        _ => "string",
    })
}

/// Adds what `part` says and `flat` does not.
fn merge(flat: &mut Object, part: Object) {
    for (key, value) in part {
        match (flat.get_mut(&key), value) {
            (None, value) => drop(flat.insert(key, value)),
            (Some(Value::Object(ours)), Value::Object(theirs)) if key == "properties" => {
                for (name, schema) in theirs {
                    ours.entry(name).or_insert(schema);
                }
            }
            (Some(Value::Array(ours)), Value::Array(theirs)) if key == "required" => {
                ours.extend(theirs);
            }
            _ => {}
        }
    }
}

/// One schema for several alternatives: the first, widened by the others of its type.
fn either(choices: Vec<Object>) -> Object {
    let mut choices = choices.into_iter();
    let mut widest = choices.next().unwrap_or_default();
    let first_kind = kind(&widest);
    for other in choices.filter(|other| kind(other) == first_kind) {
        widen(&mut widest, other);
    }
    widest
}

fn widen(ours: &mut Object, mut theirs: Object) {
    match (ours.get_mut("enum"), theirs.remove("enum")) {
        (Some(Value::Array(known)), Some(Value::Array(more))) => {
            let new: Vec<_> = more.into_iter().filter(|it| !known.contains(it)).collect();
            known.extend(new);
        }
        _ => drop(ours.remove("enum")),
    }
    let required = theirs.remove("required").unwrap_or_default();
    if let Some(Value::Array(names)) = ours.get_mut("required") {
        names.retain(|name| list(&required).contains(name));
    }
    // The property that tells alternatives apart has a different constant in each.
    for (name, schema) in theirs.get("properties").and_then(Value::as_object).into_iter().flatten()
    {
        if let Some(shared) = ours.get_mut("properties").and_then(|all| all.get_mut(name))
            && shared != schema
        {
            *shared = json!({ "anyOf": [shared.take(), schema] });
        }
    }
    merge(ours, theirs);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reduced(property: Value) -> Value {
        let colour = json!({ "enum": ["red", "blue"], "description": "A colour" });
        let schema = json!({ "properties": { "it": property }, "$defs": { "Colour": colour } });
        portable(schema.as_object().unwrap())["properties"]["it"].clone()
    }

    #[test]
    fn each_construct_keeps_what_a_model_needs_of_it() {
        let word = json!({ "type": "string" });
        for (original, expected) in [
            (json!({ "type": ["null", "integer"] }), json!({ "type": "integer" })),
            (json!({ "anyOf": [{ "type": "null" }, word], "default": null }), word.clone()),
            (json!(true), word.clone()),
            (json!({ "type": "array" }), json!({ "type": "array", "items": word })),
            (
                json!({ "$ref": "#/$defs/Colour", "description": "Ink" }),
                json!({ "type": "string", "enum": ["red", "blue"], "description": "Ink" }),
            ),
            (
                json!({ "oneOf": [{ "const": "a" }, { "const": "b" }] }),
                json!({ "type": "string", "enum": ["a", "b"] }),
            ),
            (
                json!({ "enum": [1, 2] }),
                json!({ "type": "number", "description": "(one of: [1,2])" }),
            ),
            (
                json!({ "type": "string", "format": "uri", "description": "Where" }),
                json!({ "type": "string", "description": "Where (format: \"uri\")" }),
            ),
            (
                json!({ "allOf": [
                    { "properties": { "a": word }, "required": ["a", "ghost"] },
                    { "properties": { "b": word }, "additionalProperties": false },
                ] }),
                json!({ "type": "object", "properties": { "a": word, "b": word }, "required": ["a"] }),
            ),
            (
                json!({ "oneOf": [
                    { "properties": { "do": { "const": "add" }, "a": word }, "required": ["do", "a"] },
                    { "properties": { "do": { "const": "list" } }, "required": ["do"] },
                ] }),
                json!({ "type": "object", "required": ["do"], "properties": {
                    "do": { "type": "string", "enum": ["add", "list"] }, "a": word,
                } }),
            ),
        ] {
            assert_eq!(reduced(original.clone()), expected, "{original}");
        }
    }

    fn random_schema(random: &mut fastrand::Rng, depth: usize) -> Value {
        let leaves = [json!("#"), json!("object"), json!("array"), json!(["a", 1]), json!(null)];
        if depth == 0 || random.u8(..4) == 0 {
            return leaves[random.usize(..leaves.len())].clone();
        }
        let keys = "$ref type enum const properties required items anyOf oneOf allOf format a";
        let keys: Vec<_> = keys.split(' ').collect();
        let entry = |_| {
            let value = random_schema(random, depth - 1);
            let value = if random.u8(..3) == 0 { json!([value, { "$ref": "#" }]) } else { value };
            (keys[random.usize(..keys.len())].to_owned(), value)
        };
        Value::Object((0..5).map(entry).collect())
    }

    fn assert_portable(schema: &Value) {
        assert!(TYPES.iter().any(|kind| schema["type"] == *kind), "{schema}");
        for (key, value) in schema.as_object().unwrap() {
            match key.as_str() {
                "properties" => value.as_object().unwrap().values().for_each(assert_portable),
                "items" => assert_portable(value),
                "enum" | "required" => assert!(list(value).iter().all(Value::is_string)),
                other => assert!(matches!(other, "type" | "description"), "{other}"),
            }
        }
    }

    #[test]
    fn any_schema_comes_out_portable_and_bounded() {
        let mut random = fastrand::Rng::with_seed(3);
        let again = json!({ "$ref": "#" });
        let endless = json!({ "properties": { "a": again, "b": again, "c": again, "d": again } });
        let schemas = (0..100).map(|_| random_schema(&mut random, 3)).chain([endless]);
        for schema in schemas.filter(Value::is_object) {
            let reduced = portable(schema.as_object().unwrap());
            assert_eq!(reduced["type"], "object");
            assert_portable(&reduced);
            assert!(reduced.to_string().len() < 100_000);
        }
    }
}
