//! What authors have asked of a prompt's order: lore at a depth, and SillyTavern's presets.

use serde_json::{Value, json};
use tabane_domain::{Upload, limits};
use tabane_testkit::provider::Dialect;
use tabane_testkit::world::{Actor, World};

fn attached(bytes: impl Into<bytes::Bytes>) -> [(&'static str, Upload); 1] {
    [("file", Upload::from_bytes("Harbour.json", bytes))]
}

/// A preset with these prompts in this order, all on but those marked `off`.
fn preset(prompts: Value, mut fields: Value) -> Value {
    let entry =
        |it: &Value| json!({"identifier": it["identifier"], "enabled": it["name"] != "off"});
    let order: Vec<_> = prompts.as_array().unwrap().iter().map(entry).collect();
    let unused = json!({"character_id": 100_000, "order": order[..1]});
    fields["prompt_order"] = json!([{"character_id": 100_001, "order": order}, unused]);
    fields["prompts"] = prompts.as_array().unwrap().iter().rev().cloned().collect();
    fields
}

fn harbour(fields: Value) -> Value {
    let prompts = json!([
        {"identifier": "a", "name": "Past tense", "content": "{{// pick one }}{{setvar::tense::past}}{{trim}}"},
        {"identifier": "b", "name": "off", "content": "{{setvar::tense::future}}"},
        {"identifier": "main", "name": "Main", "role": "system", "content": "Tell of {{char}} in the {{getvar::tense}}."},
        {"identifier": "charDescription", "marker": true},
        {"identifier": "personaDescription", "marker": true},
        {"identifier": "c", "name": "Weather", "content": "Mind the fog.", "injection_position": 1, "injection_depth": 1},
        {"identifier": "chatHistory", "name": "Chat", "marker": true},
        {"identifier": "jailbreak", "name": "Last", "content": "Keep it short."},
        {"identifier": "d", "name": "Again", "content": "Be bolder.", "injection_trigger": ["regenerate"]},
        {"identifier": "e", "name": "Prefill", "role": "assistant", "content": "Aye."},
    ]);
    preset(prompts, fields)
}

async fn import(manager: &Actor<'_>, options: &str, file: &Value) -> String {
    let line = format!("/config preset import {options}");
    manager.uploads(&line, &attached(file.to_string())).await.text
}

async fn with_harbour(world: World, fields: Value) -> World {
    import(&world.manager(), "", &harbour(fields)).await;
    world.manager().runs("/config preset use name:ＨＡＲＢＯＵＲ").await;
    world
}

#[track_caller]
fn assert_in_order(text: &str, marks: &[&str]) {
    let mut rest = text;
    for mark in marks {
        rest = rest.split_once(mark).unwrap_or_else(|| panic!("{mark} is amiss in:\n{text}")).1;
    }
}

#[tokio::test]
async fn an_imported_entry_at_depth_0_follows_the_newest_message() {
    let world = World::new().await;
    let manager = world.manager();
    let entry = json!({"key": [], "content": "Name the wind.", "constant": true, "position": 4, "depth": 0, "role": 0});
    manager
        .uploads("/persona import", &attached(json!({"entries": {"0": entry}}).to_string()))
        .await;
    for layout in ["classic", "cached"] {
        manager.runs(&format!("/config prompt-layout layout:{layout}")).await;
        let prompt = world.member("Ren").asks("do we sail?").await;
        assert!(prompt.ends_with("do we sail?\n[Note: Name the wind.]"), "{prompt}");
        assert_eq!(prompt.matches("Name the wind").count(), 1);
        let why = manager.runs("/tool prompt why text:Name the wind").await.text;
        assert!(why.contains("✅ In the prompt, in `lore`"), "{why}");
    }
}

#[tokio::test]
async fn every_dialect_takes_a_presets_order_roles_and_sampling() {
    for dialect in [Dialect::Chat, Dialect::Responses, Dialect::Anthropic, Dialect::Gemini] {
        let sampling = json!({"temperature": 0.8, "top_p": 0.9, "top_k": 40, "min_p": 0.05, "frequency_penalty": 0.2});
        let world = with_harbour(World::speaking(dialect, |_| {}).await, sampling).await;
        world.manager().runs("/config prompt-layout layout:cached").await;
        world.model().will_say("We sailed.");
        let prompt = world.member("Ren").asks("ahoy").await;
        let order = [
            "Tell of Tabane in the past.",
            "## About",
            "## People",
            "Mind the fog.",
            "ahoy",
            "Keep it short.",
        ];
        assert_in_order(&prompt, &order);
        assert!(!prompt.contains("{{") && !prompt.contains("bolder"), "{prompt}");
        let request = world.model().only_request();
        assert_eq!(
            (request.temperature(), request.assistant_texts()),
            (Some(0.8), vec!["Aye.".to_owned()])
        );
        assert_eq!(world.town.notices(world.general()), [""; 0]);
        assert_eq!(world.last_snapshot().await, request.raw);
    }
}

#[tokio::test]
async fn a_prompt_is_toggled_and_why_and_the_estimate_follow() {
    let world = with_harbour(World::new().await, json!({})).await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    let why = async |text| manager.runs(&format!("/tool prompt why text:{text}")).await.text;
    assert!(why("the fog").await.contains("✅ In the prompt, in `preset`"));
    assert!(why("Be brief").await.contains("❌ A preset is in use"));
    assert!(why("future").await.contains("`/config preset toggle prompt:2`"));
    assert_eq!(
        manager.is_offered("/config preset toggle prompt:wea", "prompt").await,
        ["[6] ✅ Weather"]
    );
    for prompt in ["2", "weath", "charDescription enabled:false"] {
        manager.runs(&format!("/config preset toggle prompt:{prompt}")).await;
    }
    manager.is_refused("/config preset toggle prompt:Chat").await;
    ren.is_refused("/config preset toggle prompt:2").await;
    world.restart().await;
    let prompt = ren.asks("ahoy").await;
    assert!(
        prompt.contains("in the future.") && !prompt.contains("fog") && !prompt.contains("keeper")
    );
    assert!(why("keeper of notes").await.contains("switched off the slot"));
    let estimate = manager.runs("/tool estimate cost").await.text;
    assert!(estimate.contains("\npreset ") && estimate.contains("`preset` (in use)"), "{estimate}");

    ren.runs("/tool retry").await;
    world.idle(world.general()).await;
    assert_in_order(&world.model().last_request().text(), &["taken back", "ahoy", "Be bolder."]);
}

#[tokio::test]
async fn a_channels_choice_beats_the_servers_and_a_removed_preset_is_passed_over() {
    let world = with_harbour(World::new().await, json!({"temperature": 0.8, "top_p": 0.9})).await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    let other = preset(json!([{"identifier": "main", "content": "Whisper."}]), json!({}));
    import(&manager, "name:Quiet", &other).await;
    manager.runs("/config model temperature:0.2").await;
    for (line, opening) in [
        ("use name:Quiet persona:Tabane", "Whisper."),
        ("use name:none channel:general", "You are Tabane"),
        ("use name:inherit channel:general", "Whisper."),
        ("remove name:quiet", "Tell of"),
    ] {
        manager.runs(&format!("/config preset {line}")).await;
        assert!(ren.asks("ahoy").await.starts_with(opening), "{line}");
    }
    let body = world.model().last_request().json;
    assert_eq!((&body["temperature"], &body["top_p"]), (&json!(0.2), &json!(0.9)));
    let list = manager.runs("/config preset list").await.text;
    assert!(list.contains("**Harbour**: 9 of 10 prompts on") && !list.contains("Quiet"), "{list}");
}

#[tokio::test]
async fn addresses_keys_and_scripts_are_named_and_never_stored() {
    let world = World::new().await;
    let mut file = harbour(json!({
        "reverse_proxy": "http://SECRET.invalid", "proxy_password": "SECRET", "custom_url": "SECRET",
        "custom_include_headers": "SECRET", "assistant_prefill": "SECRET", "top_k": 0, "top_p": 7, "min_p": "0.1",
        "extensions": {"regex_scripts": [{"findRegex": "SECRET"}]}, "wi_format": "{0}", "novelty": true,
    }));
    file["prompts"][0]["content"] = json!("<% SECRET() %>{{model}}");
    file["prompts"]
        .as_array_mut()
        .unwrap()
        .push(json!({"identifier": "z", "name": "Spare", "content": "SECRET"}));
    let answer = import(&world.manager(), "", &file).await.replace('\\', "");
    for named in "reverse_proxy proxy_password custom_url custom_include_headers assistant_prefill top_p min_p regex_scripts novelty {{model}} Spare Prefill".split(' ') {
        assert!(answer.contains(named), "{named} in {answer}");
    }
    assert!(!["SECRET", "top_k", "wi_format"].iter().any(|it| answer.contains(it)), "{answer}");
    assert!(!world.database.data().await.concat().contains("SECRET"));
}

#[tokio::test]
async fn a_file_that_is_no_preset_or_past_a_limit_is_refused_with_its_cause() {
    let world = with_harbour(World::new().await, json!({})).await;
    let manager = world.manager();
    let many = |count: usize, chars: usize| {
        let prompts = (0..count).map(|id| json!({"identifier": id, "content": "x".repeat(chars)}));
        json!({"prompts": Vec::from_iter(prompts)}).to_string()
    };
    let whole = harbour(json!({})).to_string();
    for (file, cause) in [
        (whole.clone(), "already a preset"),
        (whole[..200].to_owned(), "cut"),
        (json!({"temp": 1, "rep_pen": 1.1}).to_string(), "no chat-completion preset"),
        (json!({"name": "Mio", "first_mes": "Hi"}).to_string(), "`/persona import`"),
        (many(limits::PRESET_PROMPTS + 1, 1), "1,000"),
        (many(1, limits::PROMPT_CHARS + 1), "100,000"),
        (many(22, limits::PROMPT_CHARS), "2 MB"),
    ] {
        let refusal = manager.is_refused_with("/config preset import", &attached(file)).await;
        assert!(refusal.contains(cause), "{cause} in {refusal}");
    }
    let refusal = manager.is_refused_with("/persona import", &attached(whole)).await;
    assert!(refusal.contains("`/config preset import`"), "{refusal}");
}

#[test]
fn no_damage_to_a_preset_makes_the_reader_panic_or_keep_its_password() {
    let whole = harbour(json!({"proxy_password": "SECRET", "top_k": 40})).to_string().into_bytes();
    let (mut random, mut read) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..1_000 {
        let mut file = whole.clone();
        for _ in 0..random.usize(1..4) {
            file[random.usize(..whole.len())] = *random.choice(b"{}[]\",:-019ae \xff").unwrap();
        }
        if let Ok(Some(found)) = tabane_cards::read_preset(&file) {
            assert!(!format!("{found:?}").contains("SECRET"));
            read += 1;
        }
    }
    assert!(read > 100, "{read}");
}
