//! The cards and lorebooks of NovelAI, Agnai, RisuAI and Wyvern, and cards in YAML.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tabane_cards::{Book, Import};
use tabane_domain::KeyLogic;
use tabane_testkit::world::World;

use crate::files::*;

fn read_book(file: &[u8]) -> Book {
    match tabane_cards::read(file) {
        Ok(Import::Lorebook(book)) => book,
        other => panic!("no book: {other:?}"),
    }
}

fn novelai() -> Value {
    json!({ "lorebookVersion": 5, "categories": [{ "id": "c", "enabled": false }], "entries": [
        { "text": "Oil.", "displayName": "Lamp", "keys": ["lamp", "wick & flame"], "enabled": true,
          "searchRange": 1000, "contextConfig": { "budgetPriority": 7 } },
        { "text": "Always.", "keys": [], "forceActivation": true },
        { "text": "Shelved.", "keys": ["lamp"], "enabled": true, "category": "c" },
    ] })
}

#[tokio::test]
async fn each_programs_lorebook_imports_and_fires() {
    let agnai = json!({ "kind": "memory", "name": "Coast", "entries": [
        { "name": "Lamp", "entry": "Oil.", "keywords": ["la?p*"], "weight": 7, "enabled": true }] });
    let risu = json!({ "type": "risu", "ver": 1, "data": [
        { "key": "wick, lamp", "secondkey": "", "insertorder": 7, "comment": "Lamp",
          "content": "Oil.", "mode": "normal", "alwaysActive": false, "selective": false }] });
    let wyvern =
        json!([{ "keys": ["lamp"], "name": "Lamp", "content": "Oil.", "insertion_order": 7 }]);
    let in_picture = png(&[card_chunk("naidata", &novelai())]);
    for file in [novelai(), agnai, risu, wyvern].iter().map(bytes).chain([in_picture]) {
        let first = read_book(&file).entries.remove(0);
        assert_eq!((&*first.name, first.order), ("Lamp", 7));
        let world = World::new().await;
        world.manager().uploads("/persona import", &attached(file)).await;
        assert!(!world.member("Ren").asks("a clamp").await.contains("Oil."));
        let sent = world.member("Ren").asks("the lamp").await;
        assert!(sent.contains("Oil.") && !sent.contains("Shelved."), "{sent}");
    }
}

#[test]
fn novelais_own_settings_are_followed_or_named() {
    let book = read_book(&bytes(&novelai()));
    assert_eq!(book.entries[0].keys[1], "/wick.*flame|flame.*wick/is");
    assert!(book.entries[1].is_constant);
    assert_mentions(&book.remarks, &["here: searchRange."]);
}

#[test]
fn a_wyvern_lexicon_joins_the_entries_that_it_does_not_repeat() {
    let lamp = json!({ "keys": ["lamp"], "content": "Oil." });
    let gull = json!({ "keys": ["gull"], "content": "Loud.", "secondary_keys": ["night"],
        "key_logic": "NOT_ANY", "exclude_from_recursion": true, "ignored_characters": ["x"] });
    let card =
        read_with(json!({ "character_book": { "entries": [lamp], "lexicon": [lamp, gull] } }));
    let [lamp, gull] = &card.lore[..] else { panic!("{:?}", card.lore) };
    assert_eq!((&*lamp.text, &*gull.text), ("Oil.", "Loud."));
    assert_eq!(
        (gull.logic, gull.secondary_keys.len(), gull.can_be_woken),
        (KeyLogic::None, 1, false)
    );
    assert_mentions(&card.remarks, &["ignored_characters"]);
}

#[test]
fn an_agnai_card_brings_its_persona_greeting_samples_and_book() {
    let card = read_card(&bytes(&json!({
        "kind": "character", "name": "Mio", "description": "Thanks for downloading!",
        "persona": { "kind": "wpp", "attributes": { "job": ["keeper"], "likes": ["fog", "tea"] } },
        "greeting": "Mind the stairs.", "alternateGreetings": ["You again."], "scenario": "Dusk.",
        "sampleChat": "{{user}}: Cold?\n{{char}}: Always.", "appearance": "grey coat",
        "characterBook": { "kind": "memory", "entries": [{ "entry": "Oil.", "keywords": ["lamp"] }] },
    })));
    assert_eq!(attributes(&card.persona), ["job: keeper\nlikes: fog, tea", "Scenario: Dusk."]);
    assert_eq!(card.persona.greetings, ["Mind the stairs.", "You again."]);
    assert_eq!((samples(&card.persona), &*card.lore[0].text), (vec![("Cold?", "Always.")], "Oil."));
    assert_mentions(&card.remarks, &["creator_notes", "appearance"]);
}

#[test]
fn risuais_own_card_and_a_novelai_scenario_become_personas() {
    let risu = json!({ "name": "Mio", "desc": "A keeper.", "firstMessage": "Hello.",
        "globalLore": [{ "key": "lamp", "content": "Oil." }] });
    let scenario = json!({ "scenarioVersion": 3, "title": "Mio", "prompt": "Hello.",
        "context": [{ "text": "A keeper." }, { "text": "" }], "lorebook": novelai() });
    for file in [risu, scenario] {
        let card = read_card(&bytes(&file));
        assert_eq!((&*card.persona.name, attributes(&card.persona)), ("Mio", vec!["A keeper."]));
        assert_eq!((&*card.persona.greetings[0], &*card.lore[0].text), ("Hello.", "Oil."));
    }
}

const YAML: &str =
    "# By hand\nName: Mio\ngreeting: \"*waves* Hello.\"\ncontext: |\n  A keeper.\n  灯台守。
example_dialogue: |-\n  {{user}}: Cold?\n  {{char}}: Always.\nvoice: low\n";

#[test]
fn a_yaml_card_imports_however_it_was_saved() {
    for text in [YAML.to_owned(), format!("\u{feff}---\r\n{}", YAML.replace('\n', "\r\n"))] {
        let card = read_card(text.as_bytes());
        let persona = &card.persona;
        assert_eq!((&*persona.name, &*persona.greetings[0]), ("Mio", "*waves* Hello."));
        assert_eq!(attributes(persona), ["A keeper.\n灯台守。"]);
        assert_eq!(samples(persona), [("Cold?", "Always.")]);
        assert_mentions(&card.remarks, &["voice"]);
    }
}

#[test]
fn bad_yaml_is_refused_with_its_cause() {
    for (text, cause) in [
        ("name: Mio\ngreeting: Look: a gull".to_owned(), "invalid at line 2"),
        ("name: Mio\ngreeting: {{char}}".to_owned(), "invalid at line 2"),
        ("name: &a Mio\ngreeting: *a".to_owned(), "Line 2 of this YAML has an alias"),
        ("name: ci\non: push".to_owned(), "no character card"),
        (format!("name: Mio\nx:\n{}a", "- ".repeat(500)), "nested too deep"),
        (format!("name: {}", "a".repeat(4 << 20)), "larger than 4 MB"),
    ] {
        assert_mentions(&[tabane_cards::read(text.as_bytes()).map(drop).unwrap_err()], &[cause]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_card_says_the_same_in_yaml_as_in_json(text in r#"[a 猫:#*&{}\[\]"'\n-]{0,20}"#) {
        let yaml = format!("name: Mio\ncontext: {}", json!(text));
        let json = json!({ "name": "Mio", "context": text });
        prop_assert_eq!(read_card(yaml.as_bytes()).persona, read_card(&bytes(&json)).persona);
    }
}
