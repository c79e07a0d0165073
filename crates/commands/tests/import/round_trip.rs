//! An export follows the specifications, and loses nothing on the way back in.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use tabane_cards::Card;
use tabane_domain::{ContextNote, LoreEntry, Numbered, Sample};

use crate::files::*;

fn export(card: &Card) -> Vec<u8> {
    tabane_cards::export(&card.persona, &card.lore, &card.images, card.original.as_deref()).unwrap()
}

#[track_caller]
fn assert_survives(card: &Card) {
    let settings = |card: &Card| -> Vec<_> {
        card.lore.iter().map(|entry| LoreEntry { foreign: None, ..entry.clone() }).collect()
    };
    let back = read_card(&export(card));
    assert_eq!((&back.persona, &back.images), (&card.persona, &card.images));
    assert_eq!(settings(&back), settings(card));
}

#[test]
fn import_export_import_changes_nothing() {
    let inline = json!({ "description": "Dry.\n<START>\nMio: Hm.", "mes_example": "",
        "post_history_instructions": "a", "extensions": { "depth_prompt": { "prompt": "b" } } });
    for file in [full_card(), bytes(&v1()), bytes(&card(2, inline))] {
        assert_survives(&read_card(&file));
    }
}

#[test]
fn both_chunks_hold_every_required_field_in_its_type() {
    let loose = json!({ "personality": null, "alternate_greetings": "Hi", "tags": "a, b",
        "nickname": "Keeper", "character_book": { "entries": [{ "key": "k", "content": "@@depth 1\nc" }] } });
    let file = export(&read_with(loose));
    image::load_from_memory(&file).unwrap();
    let (v2, v3) = (json_in(&file, "chara"), json_in(&file, "ccv3"));
    for (card, version) in [(&v2, 2), (&v3, 3)] {
        assert_eq!(card["spec"], format!("chara_card_v{version}"));
        assert_eq!(card["spec_version"], format!("{version}.0"));
        let (data, book) = (&card["data"], &card["data"]["character_book"]);
        let texts = "name description personality scenario first_mes mes_example creator_notes \
            system_prompt post_history_instructions creator character_version";
        texts.split(' ').for_each(|field| assert!(data[field].is_string(), "{field}"));
        assert_eq!(
            (&data["tags"], &data["alternate_greetings"]),
            (&json!(["a", "b"]), &json!(["Hi"]))
        );
        let entry = &book["entries"][0];
        assert!([data, book, entry].iter().all(|each| each["extensions"].is_object()));
        let fields = ["keys", "enabled", "insertion_order", "use_regex"].map(|field| &entry[field]);
        assert_eq!(json!(fields), json!([["k"], true, 100, false]));
    }
    assert_eq!(v3["data"]["group_only_greetings"], json!([]));
    assert_eq!(v3["data"]["assets"], json!([asset("icon", "main", "ccdefault:")]));
    assert_eq!(v3["data"]["character_book"]["entries"][0]["content"], "@@depth 1\nc");
    assert_eq!(v2["data"]["character_book"]["entries"][0]["content"], "c");
    assert!(v2["data"].get("nickname").is_none());
}

#[test]
fn what_we_do_not_use_is_still_there_after_two_exports() {
    let again = export(&read_card(&export(&read_card(&full_card()))));
    let (before, after) = (json_in(&full_card(), "ccv3"), json_in(&again, "ccv3"));
    for path in [
        "/extensions/other~1app",
        "/future_field",
        "/creator_notes",
        "/description",
        "/mes_example",
        "/assets/2",
        "/character_book/extensions",
        "/character_book/entries/0/content",
        "/character_book/entries/0/extensions/other~1app",
    ] {
        assert_eq!(
            after["data"].pointer(path),
            Some(before["data"].pointer(path).unwrap()),
            "{path}"
        );
    }
}

fn edited() -> Card {
    let mut card = read_card(&full_card());
    let persona = &mut card.persona;
    persona.name = "Mio II".to_owned();
    persona.triggers = vec!["keeper".to_owned()];
    persona.prompt = None;
    persona.note = Some(ContextNote { text: "Fog.".to_owned(), depth: 2 });
    persona.sprites[0].usage = Some("when the ship is safe".to_owned());
    Numbered::push(&mut persona.attributes, "Hates gulls.".to_owned());
    let quoting =
        Sample { user_says: "Say it".to_owned(), bot_says: "So:\n{{user}}: no".to_owned() };
    Numbered::push(&mut persona.samples, quoting);
    card.lore[1].secondary_keys.clear();
    card.lore[1].book_budget = Some(300);
    card.lore[0].place = None;
    card.persona.user_term = Some("matey".to_owned());
    card.lore.push(LoreEntry { text: "Gulls.".to_owned(), is_constant: true, ..<_>::default() });
    card
}

#[test]
fn later_edits_survive_and_other_programs_see_them() {
    assert_survives(&edited());
    let data = &json_in(&export(&edited()), "chara")["data"];
    assert_eq!(data["description"], "{{char}} keeps the 灯台.\n\nHates gulls.");
    assert_eq!((&data["personality"], &data["system_prompt"]), (&json!("dry"), &json!("")));
}

#[test]
fn an_edit_in_another_program_beats_our_own_extension() {
    let mut card = json_in(&export(&edited()), "ccv3");
    card["data"]["description"] = json!("Retired.");
    assert_eq!(attributes(&read_card(&bytes(&card)).persona)[0], "Retired.");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_persona_made_by_command_survives_whatever_its_texts(
        texts in prop::collection::vec(r"(Scenario: )?a(\n|<START>|\{\{user\}\}:|Mio: |\[x\]|猫){0,6}z", 0..7)
    ) {
        let mut card = Card::default();
        card.persona.name = "Mio".to_owned();
        for group in texts.chunks(3) {
            Numbered::push(&mut card.persona.attributes, group[0].clone());
            if let [_, user_says, bot_says] = group {
                let sample = Sample { user_says: user_says.clone(), bot_says: bot_says.clone() };
                Numbered::push(&mut card.persona.samples, sample);
            }
        }
        assert_survives(&card);
    }
}
