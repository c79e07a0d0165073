//! Character cards as their specifications describe them, and as editors really write them.

use image::ImageFormat;
use serde_json::json;
use tabane_cards::Card;
use tabane_domain::{ContextNote, ImageId, Persona, limits};
use zip::CompressionMethod::{Deflated, Stored};

use crate::files::*;

#[track_caller]
fn assert_is_mio(file: &[u8]) -> Card {
    let card = read_card(file);
    assert_eq!(Persona { avatar: None, ..card.persona.clone() }, read_card(&bytes(&v1())).persona);
    card
}

#[test]
fn each_field_lands_in_its_part_of_the_persona() {
    let card = read_card(&full_card());
    let persona = &card.persona;
    assert_eq!((&*persona.name, persona.nickname.as_deref()), ("Mio", Some("Keeper")));
    assert_eq!(persona.prompt.as_deref(), Some("{{original}}\nSpeak as {{char}}."));
    assert_eq!(
        attributes(persona),
        ["{{char}} keeps the 灯台.", "Personality: dry", "Scenario: A storm is coming."]
    );
    assert_eq!(samples(persona), [("Cold?", "Always.")]);
    assert_eq!(persona.greetings, ["Mind the stairs, {{user}}.", "You again."]);
    assert_eq!(persona.note, Some(ContextNote { text: "Stay brief.".to_owned(), depth: 0 }));
    assert_eq!(card.images[persona.avatar.as_ref().unwrap()], plain_png(10));
    assert_eq!(card.images[&persona.sprites[0].image], plain_png(200));
    assert_eq!(card.lore.len(), 2);
    assert!(!format!("{persona:?}").contains("Best at night"));
    assert_mentions(
        &card.remarks,
        &["creator_notes", "other/app", "never fetched: sea", "future_field"],
    );
}

#[test]
fn every_version_and_pygmalion_give_the_same_persona() {
    let pygmalion = json!({
        "char_name": "Mio", "char_persona": v1()["description"], "personality": "dry",
        "world_scenario": v1()["scenario"], "char_greeting": v1()["first_mes"],
        "example_dialogue": "You: Cold?\nMio: Always.\nEND_OF_DIALOG",
    });
    for (json, format) in [
        (v1(), "Character Card V1"),
        (card(2, json!({})), "Character Card V2"),
        (card(3, json!({})), "Character Card V3"),
        (card(4, json!({ "unheard_of": 1 })), "Character Card V3"),
        (pygmalion, "Pygmalion"),
    ] {
        assert_eq!(assert_is_mio(&bytes(&json)).format, format);
        assert!(assert_is_mio(&png(&[card_chunk("chara", &json)])).persona.avatar.is_some());
    }
}

#[test]
fn any_kind_of_text_chunk_imports_alike() {
    let (plain, encoded) = (bytes(&v1()), base64(bytes(&v1())));
    let padded = base64([&plain[..], &b"  "[..(4 - plain.len() % 3) % 3]].concat());
    assert!(padded.ends_with('='));
    for chunk in [
        text_chunk("Chara", &encoded),
        text_chunk("char", &encoded),
        text_chunk("chara", padded.trim_end_matches('=')),
        text_chunk("chara", format!("{}\r\n{}", &encoded[..76], &encoded[76..])),
        text_chunk("chara", &plain),
        chunk("zTXt", &[b"chara\0\0", &deflated(&encoded)]),
        chunk("iTXt", &[b"chara\0\0\0en\0card\0", encoded.as_bytes()]),
        chunk("iTXt", &[b"CCV3\0\x01\0\0\0", &deflated(&encoded)]),
    ] {
        assert_is_mio(&png(&[text_chunk("Software", "an editor"), chunk]));
    }
}

#[test]
fn ccv3_wins_over_chara_in_either_order() {
    let older = card_chunk("chara", &card(2, json!({ "name": "Older" })));
    let newer = card_chunk("ccv3", &card(3, json!({})));
    assert_is_mio(&png(&[older.clone(), newer.clone()]));
    assert_is_mio(&png(&[newer, older]));
}

#[test]
fn data_wins_over_the_fields_repeated_beside_it() {
    let mut file = card(3, json!({}));
    let beside = json!({ "name": "Stale", "description": "stale", "avatar": "none", "fav": false,
        "talkativeness": "0.5", "creatorcomment": "hi", "chat": "Mio - 2024", "create_date": "2024" });
    file.as_object_mut().unwrap().extend(beside.as_object().unwrap().clone());
    assert_is_mio(&bytes(&file));
}

#[test]
fn loose_types_and_missing_fields_import() {
    let persona = read_with(json!({
        "name": 2049, "description": null, "personality": ["dry", "tall"], "scenario": {},
        "alternate_greetings": "Only one, as a string.", "group_only_greetings": ["Hello, all."],
        "character_book": null, "extensions": [], "assets": "none", "tags": "a,b",
    }))
    .persona;
    assert_eq!((&*persona.name, attributes(&persona)), ("2049", vec!["Personality: dry\ntall"]));
    assert_eq!(persona.greetings[1..], ["Only one, as a string.", "Hello, all."]);
    assert_eq!(read_card(br#"{"name":"Mio"}"#).persona.name, "Mio");
    assert_eq!(read_card(br#"{"spec":"chara_card_v2","data":{}}"#).persona, Persona::default());
}

#[test]
fn a_bom_crlf_and_other_encodings_change_nothing() {
    let text = serde_json::to_string_pretty(&v1()).unwrap();
    let text = text.replace('\n', "\r\n").replace("\\n", "\\r\\n");
    let marked = format!("\u{feff}{text}");
    assert_is_mio(marked.as_bytes());
    assert_is_mio(&marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_is_mio(&png(&[text_chunk("chara", base64(&marked))]));

    let japanese = r#"{"name":"澪","description":"岬の灯台をひとりで守っている。"}"#;
    let saved = encoding_rs::SHIFT_JIS.encode(japanese).0;
    assert_eq!(read_card(&saved).persona, read_card(japanese.as_bytes()).persona);
}

#[test]
fn a_card_written_by_hand_may_have_a_fence_comments_and_last_commas() {
    let text =
        "```json\n// Mio's \"card\n{\"name\": \"a//b,]\", \"first_mes\": [\"hi\",], // end\n}\n```";
    let persona = read_card(text.as_bytes()).persona;
    assert_eq!((&*persona.name, &*persona.greetings[0]), ("a//b,]", "hi"));
}

#[test]
fn half_an_emoji_does_not_spoil_a_card() {
    let card = read_card(br#"{"name":"Mio","description":"\ud83c\udf0a \ud83c \\ud83c"}"#);
    assert_eq!(attributes(&card.persona), ["🌊 \u{fffd} \\ud83c"]);
}

#[test]
fn examples_are_read_however_they_are_marked() {
    for (examples, expected) in [
        ("<START>", vec![]),
        ("{{user}}: a\n{{char}}: b\nmore: b\n\nend", vec![("a", "b\nmore: b\n\nend")]),
        ("<start>\n<USER>: a\n<BOT>: b\n<Start>Mio：c", vec![("a", "b"), ("", "c")]),
        ("{{Char}}: a\n{{char}}: b", vec![("", "a"), ("", "b")]),
        ("{{user}}: a\n{{user}}: b\nmio: c\n{{user}}: d", vec![("a\nb", "c"), ("d", "")]),
        ("{{user}}: a\n<START>\n{{char}}: b", vec![("a", ""), ("", "b")]),
        ("\"Tch.\" She looks away.", vec![("", "\"Tch.\" She looks away.")]),
    ] {
        let persona = read_with(json!({ "mes_example": examples })).persona;
        assert_eq!(samples(&persona), expected, "{examples}");
    }
}

#[test]
fn examples_inside_the_description_become_samples() {
    let description = "[Mio: dry]\r\n<START>\r\n{{user}}: Who?\r\n{{char}}: Me.\r\n[Genre: sea]";
    let persona = read_with(json!({ "description": description, "mes_example": "" })).persona;
    assert_eq!(attributes(&persona)[0], "[Mio: dry]\n[Genre: sea]");
    assert_eq!(samples(&persona), [("Who?", "Me.")]);
}

#[test]
fn the_character_note_keeps_its_depth_and_an_outside_book_is_named() {
    let extensions =
        json!({ "depth_prompt": { "prompt": "Rain.", "depth": "3" }, "world": "Coast" });
    let card = read_with(json!({ "extensions": extensions }));
    assert_eq!(card.persona.note, Some(ContextNote { text: "Rain.".to_owned(), depth: 3 }));
    assert_mentions(&card.remarks, &["lorebook Coast"]);

    let both = read_with(json!({ "extensions": extensions, "post_history_instructions": "Hush." }));
    assert_eq!(both.persona.note, Some(ContextNote { text: "Rain.\nHush.".to_owned(), depth: 0 }));
    assert_mentions(&both.remarks, &["one context note"]);
}

#[test]
fn a_charx_gives_its_pictures_with_or_without_a_jpeg_in_front() {
    let assets = json!([
        asset("icon", "other", "embeded://assets/a.png"),
        asset("icon", "main", "embeded://assets/icon/images/main.png"),
        asset("emotion", "joy", "embedded://assets/a.png"),
        asset("emotion", "calm", &format!("data:image/png;base64,{}", base64(plain_png(3)))),
        asset("emotion", "lost", "embeded://assets/A.png"),
        asset("emotion", "JOY", "embeded://assets/a.png"),
        asset("x-script", "run", "embeded://module.lua"),
    ]);
    let charx = zip(
        Deflated,
        &[
            ("module.lua", b"print(1)"),
            ("assets/icon/images/main.png", &plain_png(1)),
            ("assets/a.png", &plain_png(2)),
            ("card.json", &bytes(&card(3, json!({ "assets": assets })))),
        ],
    );
    for file in [charx.clone(), [picture(9, ImageFormat::Jpeg), charx].concat()] {
        let card = read_card(&file);
        let sprites: Vec<_> =
            card.persona.sprites.iter().map(|it| (&*it.name, &it.image)).collect();
        let id = |shade| ImageId::of(&plain_png(shade));
        assert_eq!((card.format, &card.persona.avatar), ("CHARX", &Some(id(1))));
        assert_eq!(sprites, [("joy", &id(2)), ("calm", &id(3))]);
        assert_mentions(&card.remarks, &["other, run", "too large: lost", "100: JOY"]);
    }
}

#[test]
fn the_jpeg_in_front_of_a_charx_is_the_avatar_when_it_has_no_other() {
    let charx = zip(Deflated, &[("card.json", &bytes(&card(3, json!({}))))]);
    let card = assert_is_mio(&[picture(9, ImageFormat::Jpeg), charx].concat());
    assert!(card.persona.avatar.is_some());
}

#[test]
fn a_10_mb_card_and_a_52_mb_charx_are_accepted() {
    let heavy = card(2, json!({ "extensions": { "blob": "x".repeat(8 << 20) } }));
    let file = png(&[card_chunk("chara", &heavy)]);
    assert!(file.len() > 10 << 20);
    assert_is_mio(&file);
    assert_is_mio(&zip(Stored, &[("song.ogg", &vec![7; 52 << 20]), ("card.json", &bytes(&v1()))]));
}

#[test]
fn what_passes_a_limit_is_split_or_named() {
    let card = read_with(json!({
        "name": "n".repeat(200),
        "description": "word\n".repeat(limits::PROMPT_CHARS / 4),
        "mes_example": "{{char}}: hi\n".repeat(limits::SAMPLES + 3),
        "post_history_instructions": "x".repeat(limits::NOTE_CHARS + 1),
    }));
    assert_eq!(card.persona.name.chars().count(), limits::NAME_CHARS);
    assert_eq!(attributes(&card.persona)[..2].join("\n").lines().count(), limits::PROMPT_CHARS / 4);
    assert_eq!((card.persona.samples.len(), card.persona.note), (limits::SAMPLES, None));
    assert_mentions(&card.remarks, &["3 of the sample dialogues", "The note"]);
}
