//! SillyTavern's chat-completion presets. Only prompts and sampling are read, so an address, a key
//! or a script in the file goes no further than here.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tabane_domain::limits::{
    MIB, NAME_CHARS, PRESET_FILE_BYTES, PRESET_PROMPTS, PRESET_TEXT_BYTES, PROMPT_CHARS,
};
use tabane_domain::markup::literal;
use tabane_domain::{
    ChatPreset, Named, Occasion, Phrase, PresetPrompt, PromptRole, Sampler, Sampling, Slot, refuse,
    text,
};

use crate::json::{Loose, Object};
use crate::{all_of, json};

/// The `character_id` of the order that SillyTavern uses.
const ORDER_IN_USE: i64 = 100_001;
const DEFAULT_DEPTH: usize = 4;
const DEFAULT_ORDER: i64 = 100;
const IDENTIFIER_CHARS: usize = 100;

/// The fields that we act on, or that change nothing here.
const KNOWN: [&str; 6] =
    ["prompts", "prompt_order", "name", "extensions", "squash_system_messages", "stream_openai"];
#[rustfmt::skip]
const KNOWN_OF_PROMPT: [&str; 12] = [
    "identifier", "name", "role", "content", "marker", "enabled", "system_prompt", "forbid_overrides",
    "injection_position", "injection_depth", "injection_order", "injection_trigger",
];
/// Formats that add nothing to what they wrap.
const BARE_FORMATS: [&str; 3] = ["{0}", "{{scenario}}", "{{personality}}"];
/// Parts of the names of fields that hold an address or a secret.
const CONNECTION: [&str; 8] =
    ["proxy", "url", "password", "key", "secret", "custom_include", "custom_exclude", "endpoint"];

#[derive(Clone, Debug, PartialEq)]
pub struct ReadPreset {
    /// Without an id, and without a name if the file has none.
    pub preset: ChatPreset,
    pub remarks: Vec<Phrase>,
}

/// Whether it is a whole preset, or the list of prompts that SillyTavern exports alone.
pub(crate) fn is_one(root: &Object) -> bool {
    let has_prompts = |holder: &Object| {
        let mut prompts = holder.items("prompts").iter().filter_map(Value::as_object);
        prompts.any(|prompt| prompt.contains_key("identifier"))
    };
    has_prompts(root) || root.object("data").is_some_and(has_prompts)
}

/// `None` if the file is no preset.
pub fn read_preset(bytes: &[u8]) -> Result<Option<ReadPreset>, Phrase> {
    if bytes.len() as u64 > PRESET_FILE_BYTES {
        refuse!("preset-file-too-large", megabytes = PRESET_FILE_BYTES / MIB);
    }
    let mut root = match json::parse(bytes) {
        Ok(root) if is_one(&root) => root,
        Err(problem) if problem.key() != "card-unknown" => return Err(problem),
        _ => return Ok(None),
    };
    if root.field("prompts").is_none() {
        root = root.take_object("data");
    }
    let mut notes = Notes::default();
    let prompts = prompts(&root, &mut notes)?;
    let sampling = sampling(&root, &mut notes);
    note_other_fields(&root, &mut notes);
    let name = text::excerpt(&root.text("name"), NAME_CHARS);
    let preset = ChatPreset { name, prompts, sampling, ..ChatPreset::default() };
    Ok(Some(ReadPreset { preset, remarks: notes.remarks() }))
}

/// The names that each remark concerns, under its id.
#[derive(Default)]
struct Notes {
    names: Vec<(&'static str, Vec<String>)>,
    seen: HashSet<(&'static str, String)>,
}

impl Notes {
    fn add(&mut self, remark: &'static str, name: &str) {
        if !self.seen.insert((remark, name.to_owned())) {
            return;
        }
        let name = literal(&text::excerpt(name, NAME_CHARS));
        match self.names.iter_mut().find(|(own, _)| *own == remark) {
            Some((_, names)) => names.push(name),
            None => self.names.push((remark, vec![name])),
        }
    }

    fn remarks(self) -> Vec<Phrase> {
        let remark = |(id, names): (&str, Vec<String>)| {
            Phrase::new(format!("preset-remark.{id}")).with("names", all_of(&names))
        };
        self.names.into_iter().map(remark).collect()
    }
}

fn objects<'a>(holder: &'a Object, name: &str) -> Vec<&'a Object> {
    holder.items(name).iter().filter_map(Value::as_object).collect()
}

/// Entries with an `identifier` and an `enabled`. `None` if the file has no order.
fn order(root: &Object) -> Option<Vec<&Object>> {
    let entries = objects(root, "prompt_order");
    let orders: Vec<_> = entries.iter().filter(|it| !it.items("order").is_empty()).collect();
    let in_use = orders.iter().find(|it| it.integer("character_id") == Some(ORDER_IN_USE));
    match in_use.or(orders.last()) {
        Some(chosen) => Some(objects(chosen, "order")),
        None => Some(entries).filter(|all| all.iter().any(|it| it.contains_key("identifier"))),
    }
}

fn prompts(root: &Object, notes: &mut Notes) -> Result<Vec<PresetPrompt>, Phrase> {
    let defined = objects(root, "prompts");
    let order = order(root).unwrap_or_else(|| defined.clone());
    let count = defined.len().max(order.len());
    if count > PRESET_PROMPTS {
        refuse!("preset-too-many-prompts", count = count, limit = PRESET_PROMPTS);
    }
    // Of two with one identifier, SillyTavern finds the first.
    let mut unplaced: HashMap<_, _> = defined
        .iter()
        .enumerate()
        .rev()
        .map(|(index, it)| (it.text("identifier"), index))
        .collect();
    let (mut prompts, mut placed) = (Vec::<PresetPrompt>::new(), HashSet::new());
    for entry in order {
        let identifier = entry.text("identifier");
        let slot =
            Slot::ALL.iter().copied().find(|it| text::key(it.name()) == text::key(&identifier));
        let index = unplaced.remove(&identifier);
        let is_new_slot = slot.is_some() && prompts.iter().all(|it| it.slot != slot);
        if !is_new_slot && (slot.is_some() || index.is_none()) {
            notes.add("undefined", &identifier);
            continue;
        }
        placed.extend(index);
        let fields = index.map_or(entry, |index| defined[index]);
        let is_enabled = entry.flag("enabled").unwrap_or(true);
        prompts.push(prompt(fields, slot, is_enabled, notes)?);
    }
    for (_, fields) in defined.iter().enumerate().filter(|(index, _)| !placed.contains(index)) {
        if fields.is_set("content") {
            notes.add("unlisted", &label(fields));
        }
    }
    if prompts.iter().map(|it| it.text.len() as u64).sum::<u64>() > PRESET_TEXT_BYTES {
        refuse!("preset-too-much-text", megabytes = PRESET_TEXT_BYTES / MIB);
    }
    let history = prompts.iter().position(|it| it.slot == Some(Slot::History));
    let after = prompts.iter().skip(history.unwrap_or(prompts.len()));
    for prefill in after.filter(|it| it.role == PromptRole::Assistant && it.depth.is_none()) {
        notes.add("prefill", &prefill.name);
    }
    Ok(prompts)
}

fn label(fields: &Object) -> String {
    let name = fields.some_text("name").unwrap_or_else(|| fields.text("identifier"));
    text::excerpt(&name, NAME_CHARS)
}

fn prompt(
    fields: &Object,
    slot: Option<Slot>,
    is_enabled: bool,
    notes: &mut Notes,
) -> Result<PresetPrompt, Phrase> {
    let (name, content) = (label(fields), fields.text("content"));
    if content.chars().nth(PROMPT_CHARS).is_some() {
        refuse!("preset-prompt-too-long", name = literal(&name), limit = PROMPT_CHARS);
    }
    let text = without_scripts(&content);
    let role = match text::key(&fields.text("role")).as_str() {
        "" => Some(PromptRole::System),
        "model" => Some(PromptRole::Assistant),
        role => PromptRole::from_name(role),
    };
    let is_in_chat = fields.integer("injection_position") == Some(1);
    let depth = fields.count("injection_depth").unwrap_or(DEFAULT_DEPTH);
    let occasions = occasions(fields);
    let is_needed = slot.is_some_and(Slot::is_needed);
    for (remark, applies) in [
        ("scripts", text != content),
        ("role", role.is_none()),
        ("unknown-slot", slot.is_none() && fields.is_on("marker") && text.is_empty()),
        (
            "slot-settings",
            slot.is_some() && (is_in_chat || occasions.is_some() || !text.is_empty()),
        ),
        ("needed", is_needed && !is_enabled),
        ("never", slot.is_none() && occasions.as_ref().is_some_and(Vec::is_empty)),
    ] {
        if applies {
            notes.add(remark, &name);
        }
    }
    fields
        .others(&KNOWN_OF_PROMPT)
        .for_each(|field| notes.add("unused", &format!("prompts.{field}")));
    let prompt = PresetPrompt {
        identifier: text::excerpt(&fields.text("identifier"), IDENTIFIER_CHARS),
        name,
        is_enabled: is_enabled || is_needed,
        role: role.unwrap_or_default(),
        slot,
        ..PresetPrompt::default()
    };
    let order = fields.integer("injection_order").unwrap_or(DEFAULT_ORDER);
    Ok(match slot {
        Some(_) => prompt,
        None => {
            PresetPrompt { text, depth: is_in_chat.then_some(depth), order, occasions, ..prompt }
        }
    })
}

fn occasions(fields: &Object) -> Option<Vec<Occasion>> {
    let triggers = Some(fields.words("injection_trigger")).filter(|all| !all.is_empty())?;
    let is_named = |name: &str| triggers.iter().any(|trigger| text::key(trigger) == name);
    let is_wanted =
        |it: &Occasion| is_named(it.name()) || *it == Occasion::Retry && is_named("regenerate");
    Some(Occasion::ALL.iter().copied().filter(is_wanted).collect())
}

/// A text without the JavaScript that an extension of SillyTavern's runs between `<%` and `%>`.
fn without_scripts(mut rest: &str) -> String {
    let mut kept = String::new();
    while let Some((before, script)) = rest.split_once("<%")
        && let Some((_, after)) = script.split_once("%>")
    {
        kept.push_str(before);
        rest = after;
    }
    kept + rest
}

fn field_of(sampler: Sampler) -> &'static str {
    if sampler == Sampler::MaxTokens { "openai_max_tokens" } else { sampler.name() }
}

/// SillyTavern writes every sampler, so one that changes nothing is taken as not set.
fn sampling(root: &Object, notes: &mut Notes) -> Sampling {
    let read = |&sampler: &Sampler| {
        let field = field_of(sampler);
        root.field(field)?;
        let value = root.number(field).map(|it| if sampler.is_whole() { it.round() } else { it });
        if value.is_some_and(|value| sampler.is_neutral(value)) {
            return None;
        }
        let value = value.filter(|value| sampler.range().contains(value));
        if value.is_none() {
            notes.add("out-of-range", field);
        }
        Some((sampler, value?))
    };
    Sampler::ALL.iter().filter_map(read).collect()
}

fn note_other_fields(root: &Object, notes: &mut Notes) {
    let known: Vec<_> =
        KNOWN.into_iter().chain(Sampler::ALL.iter().map(|&it| field_of(it))).collect();
    for field in root.others(&known) {
        let folded = text::fold(&field);
        if CONNECTION.iter().any(|part| folded.contains(part)) {
            notes.add("connection", &field);
        } else if !BARE_FORMATS.contains(&root.text(&field).as_str()) {
            notes.add("unused", &field);
        }
    }
    for name in root.object("extensions").into_iter().flat_map(|all| all.others(&[])) {
        notes.add("extensions", &name);
    }
}
