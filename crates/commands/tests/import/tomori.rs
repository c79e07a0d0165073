//! TomoriBot's exports.

use serde_json::{Value, json};
use tabane_cards::{Import, TomoriData};
use tabane_domain::{Capability, Zone};

use crate::files::*;

fn read_data(kind: &str, data: Value) -> TomoriData {
    let Ok(Import::Tomori(data)) = tabane_cards::read(&tomori_export(kind, data)) else {
        panic!("{kind}")
    };
    data
}

fn preset() -> Value {
    json!({ "version": "1.0.0", "type": "preset", "exported_at": "2026-05-09T10:00:00Z", "data": {
        "tomori_nickname": "ともり", "attribute_list": ["{bot}は猫が好き", "Calls {user} senpai"],
        "sample_dialogues_in": ["元気？", "__UNPAIRED_SAMPLE_DIALOGUE__", "__TOMORI_UNPAIRED_SAMPLE__"],
        "sample_dialogues_out": ["うん！", "ふぁ…", "ねむい"], "trigger_words": ["tomo", "ともり"],
        "persona_prompt": "短く話す。", "persona_lineage_id": "12", "nai_tags": ["cat ears"],
    } })
}

#[test]
fn a_preset_is_read_from_raw_utf8_in_a_png_or_from_json() {
    let card = read_card(&png(&[text_chunk("TomoriPreset", bytes(&preset()))]));
    let mut persona = card.persona;
    assert_eq!((&*persona.name, persona.prompt.as_deref()), ("ともり", Some("短く話す。")));
    assert_eq!(attributes(&persona), ["{bot}は猫が好き", "Calls {user} senpai"]);
    assert_eq!(samples(&persona), [("元気？", "うん！"), ("", "ふぁ…"), ("", "ねむい")]);
    assert_eq!(persona.triggers, ["tomo", "ともり"]);
    assert_mentions(&card.remarks, &["nai_tags"]);
    assert!(persona.avatar.take().is_some());
    assert_eq!(read_card(&bytes(&preset())).persona, persona);
}

#[test]
fn the_readable_shape_imports_and_its_avatar_link_is_only_named() {
    let card = read_card(&bytes(&json!({
        "export_type": "persona_readable", "import_compatible": false, "note": "For reading.",
        "persona": { "tomori_id": 4, "tomori_nickname": "Aya", "attribute_list": ["Shy"],
            "is_alter": true, "trigger_words": ["tomo"], "alter_triggers": ["aya"],
            "persona_prompt": null, "webhook_avatar_url": "https://example.invalid/a.png",
            "sample_dialogues": [{ "user_input": "Hi", "persona_output": "…hi" }] },
    })));
    assert_eq!(samples(&card.persona), [("Hi", "…hi")]);
    assert_eq!((card.persona.triggers, card.persona.avatar), (vec!["aya".to_owned()], None));
    assert_mentions(&card.remarks, &["never fetched"]);
}

#[test]
fn memories_come_oldest_first_from_every_type_that_holds_them() {
    let listed = json!(["new", "", { "content": "old", "tags": [] }]);
    let expected = Some(vec!["old".to_owned(), "new".to_owned()]);
    for kind in ["server_memories", "server"] {
        let data = read_data(kind, json!({ "server_memories": listed }));
        assert_eq!((&data.server_memories, data.personal_memories), (&expected, None));
    }
    for kind in ["personal_memories", "global_personal_memories", "personal"] {
        let data = read_data(kind, json!({ "personal_memories": listed }));
        assert_eq!((&data.personal_memories, data.server_memories), (&expected, None));
    }
}

#[test]
fn settings_without_a_counterpart_or_out_of_range_are_named() {
    let config = json!({ "llm_temperature": 1.2, "humanizer_degree": 2, "timezone_offset": "-5",
        "message_fetch_limit": 500, "system_prompt": null, "emoji_usage_enabled": false,
        "imagegen_enabled": false });
    let config = read_data("server_config", json!({ "config": config })).config.unwrap();
    assert_eq!((config.zone, config.fetch_limit), (Zone::parse("UTC-5"), None));
    assert_eq!(
        (config.system_prompt, config.switches),
        (None, vec![(Capability::EmojiUsage, false), (Capability::ImageGeneration, false)])
    );
    assert_eq!(config.unused, ["llm_temperature", "humanizer_degree", "message_fetch_limit"]);
}
