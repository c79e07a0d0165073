//! TomoriBot's exports: a persona in either of its shapes, memories, and settings.

use serde_json::Value;
use tabane_domain::{Capability, ContextNote, Persona, Sample, Zone, limits, phrase, text};

use crate::character::numbered;
use crate::json::{Loose, Object, as_text};
use crate::{Card, all_of};

/// What stands in for the user's line before one that answers nobody.
const UNPAIRED: [&str; 2] = ["__UNPAIRED_SAMPLE_DIALOGUE__", "__TOMORI_UNPAIRED_SAMPLE__"];
const DATA_FIELDS: [&str; 4] = ["server_memories", "personal_memories", "user_nickname", "config"];
/// A persona's fields that we act on, or that only TomoriBot's database needs.
#[rustfmt::skip]
const PERSONA_FIELDS: &[&str] = &[
    "tomori_nickname", "attribute_list", "sample_dialogues_in", "sample_dialogues_out",
    "sample_dialogues", "trigger_words", "alter_triggers", "is_alter", "persona_prompt",
    "naming_config", "webhook_avatar_url", "tomori_id", "persona_id", "persona_lineage_id",
];
const PERSONAL_FIELDS: [&str; 5] =
    ["personal_memories", "server_memories", "user_nickname", "privacy_level", "config"];
const SWITCHES: [(&str, Capability); 9] = [
    ("user_blocking_enabled", Capability::UserBlocking),
    ("short_term_memory_enabled", Capability::ShortTermMemory),
    ("self_teaching_enabled", Capability::SelfTeaching),
    ("personal_memories_enabled", Capability::Personalization),
    ("emoji_usage_enabled", Capability::EmojiUsage),
    ("sticker_usage_enabled", Capability::StickerUsage),
    ("web_search_enabled", Capability::WebSearch),
    ("imagegen_enabled", Capability::ImageGeneration),
    ("voice_message_enabled", Capability::VoiceMessages),
];

/// A memory or settings export. Each part is `None` in a file of a type that lacks it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TomoriData {
    /// Oldest first, as are the personal ones.
    pub server_memories: Option<Vec<String>>,
    pub personal_memories: Option<Vec<String>>,
    /// Where a file keeps several personas' memories apart: each one's name, and how many of the
    /// memories, in their order, are its own. Those that all share have no name.
    pub buckets: Vec<(String, usize)>,
    pub nickname: Option<String>,
    /// Whether its owner had asked TomoriBot for more privacy than the default.
    pub wants_privacy: bool,
    pub config: Option<Box<TomoriConfig>>,
    /// The names of what else the file holds, outside `config`.
    pub unused: Vec<String>,
}

/// The settings that have a counterpart here. `None` leaves ours as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TomoriConfig {
    pub system_prompt: Option<String>,
    pub note: Option<ContextNote>,
    pub fetch_limit: Option<usize>,
    pub zone: Option<Zone>,
    pub members_teach: Option<bool>,
    pub switches: Vec<(Capability, bool)>,
    /// The names of the other settings, and of those whose value is out of range.
    pub unused: Vec<String>,
}

pub(crate) fn persona(root: &Object) -> Option<Card> {
    let data = ["data", "persona"].into_iter().filter_map(|field| root.object(field));
    let data = data.chain([root]).find(|data| {
        ["tomori_nickname", "attribute_list"].iter().any(|field| data.contains_key(*field))
    })?;
    let mut triggers = data.words("trigger_words");
    // An alter answers to its own triggers, while `trigger_words` are then the main persona's.
    if data.is_on("is_alter") && !data.words("alter_triggers").is_empty() {
        triggers = data.words("alter_triggers");
    }
    let mut naming = data.object("naming_config").cloned().unwrap_or_default();
    let terms = naming.take_object("addressTerms");
    // We do not know anyone's gender.
    let user_term = terms.some_text("neutral").map(|it| text::excerpt(&it, limits::NAME_CHARS));
    let persona = Persona {
        name: data.text("tomori_nickname"),
        user_term,
        triggers,
        prompt: data.some_text("persona_prompt"),
        attributes: numbered(data.texts("attribute_list")),
        samples: numbered(samples(data)),
        ..Persona::default()
    };
    let mut remarks = Vec::new();
    let terms = terms.others(&["neutral"]).map(|term| format!("addressTerms.{term}"));
    let unused: Vec<_> =
        data.others(PERSONA_FIELDS).chain(naming.others(&[])).chain(terms).collect();
    if !unused.is_empty() {
        remarks.push(phrase!("tomori-unused", names = all_of(&unused)));
    }
    if data.some_text("webhook_avatar_url").is_some() {
        remarks.push(phrase!("card-assets-linked", names = "webhook_avatar_url"));
    }
    Some(Card { format: "TomoriBot", persona, remarks, ..Card::default() })
}

fn samples(data: &Object) -> Vec<Sample> {
    let (inputs, outputs) = (data.items("sample_dialogues_in"), data.items("sample_dialogues_out"));
    let at = |list: &[Value], index: usize| list.get(index).map(as_text).unwrap_or_default();
    let mut pairs: Vec<_> =
        (0..inputs.len().max(outputs.len())).map(|it| (at(inputs, it), at(outputs, it))).collect();
    if pairs.is_empty() {
        let readable = data.items("sample_dialogues").iter().filter_map(Value::as_object);
        pairs.extend(readable.map(|pair| (pair.text("user_input"), pair.text("persona_output"))));
    }
    let sample = |(input, bot_says): (String, String)| Sample {
        user_says: if UNPAIRED.contains(&input.as_str()) { String::new() } else { input },
        bot_says,
    };
    pairs.into_iter().map(sample).filter(|sample| *sample != Sample::default()).collect()
}

pub(crate) fn data(root: &Object) -> Option<TomoriData> {
    let data = root.object("data").filter(|_| !root.contains_key("spec"))?;
    match root.text("type").as_str() {
        "workspace_config" => {
            Some(TomoriData { config: Some(config(&flat(data)).into()), ..TomoriData::default() })
        }
        "personal_config" => Some(fields(&flat(data))),
        kind if data.contains_key("buckets") => Some(buckets(data, kind.contains("personal"))),
        _ => DATA_FIELDS.iter().any(|field| data.contains_key(*field)).then(|| fields(data)),
    }
}

/// Version 2 sorts the fields of version 1 into sections.
fn flat(data: &Object) -> Object {
    data.values().filter_map(Value::as_object).flat_map(Object::clone).collect()
}

fn fields(data: &Object) -> TomoriData {
    let mut unused: Vec<_> = data.others(&PERSONAL_FIELDS).collect();
    let mut listed = |field| data.contains_key(field).then(|| memories(data, field, &mut unused));
    TomoriData {
        server_memories: listed("server_memories"),
        personal_memories: listed("personal_memories"),
        buckets: Vec::new(),
        nickname: data.some_text("user_nickname"),
        wants_privacy: data.is_on("privacy_level"),
        config: data.object("config").map(|fields| Box::new(config(fields))),
        unused,
    }
}

fn buckets(data: &Object, is_personal: bool) -> TomoriData {
    let (mut read, mut all) = (TomoriData::default(), Vec::new());
    for bucket in data.items("buckets").iter().filter_map(Value::as_object) {
        let own = memories(bucket, "memories", &mut read.unused);
        let is_shared = text::key(&bucket.text("name")) == "global";
        read.buckets
            .push((if is_shared { String::new() } else { bucket.text("label") }, own.len()));
        all.extend(own);
    }
    if read.buckets.len() == 1 {
        read.buckets.clear();
    }
    *(if is_personal { &mut read.personal_memories } else { &mut read.server_memories }) =
        Some(all);
    read
}

/// Oldest first. Later versions write each memory as an object with tags.
fn memories(holder: &Object, field: &str, unused: &mut Vec<String>) -> Vec<String> {
    let listed = holder.items(field);
    let has_tags = listed.iter().filter_map(Value::as_object).any(|it| it.is_set("tags"));
    if has_tags && !unused.iter().any(|name| name == "tags") {
        unused.push("tags".to_owned());
    }
    let text = |it: &Value| it.as_object().map_or_else(|| as_text(it), |it| it.text("content"));
    listed.iter().rev().map(text).filter(|text| !text.is_empty()).collect()
}

fn config(fields: &Object) -> TomoriConfig {
    let within = |name, limit| fields.some_text(name).filter(|it| it.chars().count() <= limit);
    let depth = fields.count("context_note_depth").unwrap_or(0).min(limits::WINDOW_MESSAGES);
    let switch = |&(name, capability)| Some((capability, fields.flag(name)?));
    let config = TomoriConfig {
        system_prompt: within("system_prompt", limits::PROMPT_CHARS),
        note: within("context_note", limits::NOTE_CHARS).map(|text| ContextNote { text, depth }),
        fetch_limit: (fields.count("message_fetch_limit"))
            .filter(|limit| (20..=limits::WINDOW_MESSAGES).contains(limit)),
        zone: fields.number("timezone_offset").and_then(|hours| Zone::parse(&format!("{hours:+}"))),
        members_teach: fields.flag("server_memteaching_enabled"),
        switches: SWITCHES.iter().filter_map(switch).collect(),
        unused: Vec::new(),
    };
    let is_used = |name: &str| match name {
        "system_prompt" => config.system_prompt.is_some(),
        "context_note" => config.note.is_some(),
        "context_note_depth" => true,
        "message_fetch_limit" => config.fetch_limit.is_some(),
        "timezone_offset" => config.zone.is_some(),
        "server_memteaching_enabled" => config.members_teach.is_some(),
        _ => SWITCHES.iter().any(|each| each.0 == name) && fields.flag(name).is_some(),
    };
    let is_set = |name: &str| fields.is_set(name) || !fields.text(name).is_empty();
    let unused = fields.keys().filter(|name| is_set(name) && !is_used(name)).cloned().collect();
    TomoriConfig { unused, ..config }
}
