//! TomoriBot's exports: a persona in either of its shapes, memories, and settings.

use serde_json::Value;
use tabane_domain::{Capability, ContextNote, Persona, Sample, Zone, limits, phrase};

use crate::character::numbered;
use crate::json::{Loose, Object, as_text};
use crate::{Card, some_of};

/// What stands in for the user's line before one that answers nobody.
const UNPAIRED: [&str; 2] = ["__UNPAIRED_SAMPLE_DIALOGUE__", "__TOMORI_UNPAIRED_SAMPLE__"];
const DATA_FIELDS: [&str; 4] = ["server_memories", "personal_memories", "user_nickname", "config"];
const SWITCHES: [(&str, Capability); 4] = [
    ("self_teaching_enabled", Capability::SelfTeaching),
    ("personal_memories_enabled", Capability::Personalization),
    ("emoji_usage_enabled", Capability::EmojiUsage),
    ("sticker_usage_enabled", Capability::StickerUsage),
];

/// A memory or settings export. Each part is `None` in a file of a type that lacks it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TomoriData {
    /// Oldest first, as are the personal ones.
    pub server_memories: Option<Vec<String>>,
    pub personal_memories: Option<Vec<String>>,
    pub nickname: Option<String>,
    /// Whether its owner had asked TomoriBot for more privacy than the default.
    pub wants_privacy: bool,
    pub config: Option<Box<TomoriConfig>>,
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
    let persona = Persona {
        name: data.text("tomori_nickname"),
        triggers,
        prompt: data.some_text("persona_prompt"),
        attributes: numbered(data.texts("attribute_list")),
        samples: numbered(samples(data)),
        ..Persona::default()
    };
    let mut remarks = Vec::new();
    let novelai =
        data.keys().filter(|name| name.starts_with("nai_") && !data.text(name).is_empty());
    let novelai: Vec<String> = novelai.cloned().collect();
    if !novelai.is_empty() {
        remarks.push(phrase!("tomori-unused", names = some_of(&novelai)));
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
    let holds_data = |data: &&Object| DATA_FIELDS.iter().any(|field| data.contains_key(*field));
    let data = root.object("data").filter(|_| !root.contains_key("spec")).filter(holds_data)?;
    let memories = |field: &str| {
        // Later versions write each memory as an object with tags.
        let text = |it: &Value| it.as_object().map_or_else(|| as_text(it), |it| it.text("content"));
        let texts = data.items(field).iter().rev().map(text).filter(|text| !text.is_empty());
        data.contains_key(field).then(|| texts.collect())
    };
    Some(TomoriData {
        server_memories: memories("server_memories"),
        personal_memories: memories("personal_memories"),
        nickname: data.some_text("user_nickname"),
        wants_privacy: data.is_on("privacy_level"),
        config: data.object("config").map(|fields| Box::new(config(fields))),
    })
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
    let is_set = |name: &str| fields.is_on(name) || !fields.text(name).is_empty();
    let unused = fields.keys().filter(|name| is_set(name) && !is_used(name)).cloned().collect();
    TomoriConfig { unused, ..config }
}
