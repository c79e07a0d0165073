//! Lorebooks in cards, on their own, and as world-info files.

use serde_json::{Value, json};
use tabane_cards::{Book, Import};
use tabane_domain::{KeyLogic, LoreEntry, LoreGroup, LorePlace, PromptRole};

use crate::files::*;

fn read_book(json: Value) -> Book {
    let Ok(Import::Lorebook(mut book)) = tabane_cards::read(&bytes(&json)) else {
        panic!("{json}")
    };
    book.entries.iter_mut().for_each(|entry| entry.foreign = None);
    book
}

fn read_entry(fields: Value) -> LoreEntry {
    read_book(json!({ "entries": [fields] })).entries.remove(0)
}

fn lamp() -> LoreEntry {
    LoreEntry {
        keys: vec!["lamp".to_owned()],
        text: "Oil.".to_owned(),
        matches_whole_words: true,
        wakes_others: true,
        ..LoreEntry::default()
    }
}

fn at_depth(depth: usize, role: PromptRole) -> LoreEntry {
    LoreEntry { place: Some(LorePlace::AtDepth { depth, role }), ..lamp() }
}

#[test]
fn a_books_settings_reach_its_entries_wherever_it_comes_from() {
    let book = json!({ "name": "Coast", "scan_depth": "5", "token_budget": 300,
        "recursive_scanning": false, "entries": [{ "keys": ["lamp"], "content": "Oil.", "id": "a1" }] });
    let expected =
        LoreEntry { book: "Coast".to_owned(), scan_depth: 5, wakes_others: false, ..lamp() };
    let embedded = read_with(json!({ "character_book": book })).lore.remove(0);
    assert_eq!(LoreEntry { foreign: None, ..embedded }, expected);
    assert_eq!(read_book(json!({ "spec": "lorebook_v3", "data": book })).entries[0], expected);
    assert_eq!(read_book(book).entries, [expected]);
}

#[test]
fn world_info_and_a_cards_extensions_say_the_same() {
    let expected = LoreEntry {
        name: "Lamp".to_owned(),
        secondary_keys: vec!["fog".to_owned()],
        logic: KeyLogic::All,
        is_enabled: false,
        is_case_sensitive: true,
        matches_whole_words: false,
        scan_depth: 7,
        sticky: 3,
        cooldown: 5,
        delay: 8,
        place: Some(LorePlace::BeforeCharacter),
        probability: 40,
        is_early: true,
        order: 12,
        can_be_woken: false,
        group: Some(LoreGroup { name: "g".to_owned(), weight: 5, is_preferred: false }),
        ..lamp()
    };
    let in_card = json!({ "keys": ["lamp"], "secondary_keys": ["fog"], "selective": true,
        "content": "Oil.", "comment": "Lamp", "enabled": false, "insertion_order": "12",
        "position": "after_char", "use_regex": true, "extensions": { "position": 0,
        "selectiveLogic": 3, "case_sensitive": true, "match_whole_words": false, "scan_depth": 7,
        "sticky": 3, "cooldown": 5, "delay": 8,
        "probability": 40, "useProbability": true, "exclude_recursion": true,
        "group": "g", "group_weight": 5 } });
    let world_info = json!({ "entries": { "0": { "uid": 0, "key": ["lamp"], "keysecondary": ["fog"],
        "selective": true, "content": "Oil.", "comment": "Lamp", "disable": true, "order": 12,
        "position": 0, "selectiveLogic": 3, "caseSensitive": true, "matchWholeWords": false,
        "scanDepth": 7, "sticky": 3, "cooldown": 5, "delay": 8,
        "probability": 40, "useProbability": true,
        "excludeRecursion": true, "group": "g", "groupWeight": 5 } } });
    assert_eq!(read_entry(in_card), expected);
    assert_eq!(read_book(world_info).entries, [expected]);
}

#[test]
fn nulls_and_settings_that_are_switched_off_change_nothing() {
    let entry = json!({ "keys": "lamp", "content": "Oil.", "secondary_keys": ["fog"],
        "selective": false, "enabled": "true", "case_sensitive": null, "extensions": {
        "probability": 5, "useProbability": false, "scan_depth": null, "group": "", "role": null } });
    assert_eq!(read_entry(entry), lamp());
}

#[test]
fn use_regex_does_not_void_a_constant() {
    let entry = json!({ "keys": ["lamp"], "content": "Oil.", "constant": true, "use_regex": true });
    assert_eq!(read_entry(entry), LoreEntry { is_constant: true, ..lamp() });
}

#[test]
fn decorators_act_and_leave_the_text() {
    let fog = vec!["fog".to_owned()];
    for (lines, expected) in [
        ("@@activate", LoreEntry { is_constant: true, ..lamp() }),
        ("@@dont_activate", LoreEntry { is_enabled: false, ..lamp() }),
        ("@@dont_activate\r\n@@activate", LoreEntry { is_constant: true, ..lamp() }),
        ("@@exclude_keys fog", LoreEntry { secondary_keys: fog, logic: KeyLogic::None, ..lamp() }),
        ("@@unheard_of 1\n@@@scan_depth 9", LoreEntry { scan_depth: 9, ..lamp() }),
        ("@@scan_depth 9\n@@@activate", LoreEntry { scan_depth: 9, ..lamp() }),
        ("@@role user\n@@depth 4", at_depth(4, PromptRole::User)),
        ("@@position after_desc", LoreEntry { place: Some(LorePlace::AfterCharacter), ..lamp() }),
        ("@@activate_only_after 6", LoreEntry { delay: 6, ..lamp() }),
        ("@@x 4\n @@scan_depth 9 ", LoreEntry { scan_depth: 9, ..lamp() }),
        ("@@x 4\n\u{3000}@@scan_depth\u{3000}9", LoreEntry { scan_depth: 9, ..lamp() }),
        ("@@scan_depth\t9\n\t@@@activate", LoreEntry { scan_depth: 9, ..lamp() }),
    ] {
        let entry = json!({ "keys": ["lamp"], "content": format!("{lines}\nOil.") });
        assert_eq!(read_entry(entry), expected, "{lines}");
    }
}

#[test]
fn what_a_book_loses_is_named() {
    let book = read_book(json!({ "entries": [
        { "key": ["lamp"], "content": "Oil.", "position": 7, "vectorized": true, "triggers": [] },
        { "key": ["heading"], "content": " " },
        null,
        { "comment": "Saga", "content": "x".repeat(100_001) },
    ] }));
    assert_eq!(book.entries, [lamp()]);
    assert_mentions(
        &book.remarks,
        &["without text: 2", "characters: Saga", "here: position, vectorized."],
    );
}

#[test]
fn every_position_is_read_and_survives_an_export() {
    let expected = [
        LorePlace::BeforeCharacter,
        LorePlace::AfterCharacter,
        LorePlace::BeforeNote,
        LorePlace::AfterNote,
        LorePlace::AtDepth { depth: 0, role: PromptRole::Assistant },
        LorePlace::BeforeExamples,
        LorePlace::AfterExamples,
    ];
    let entry = |position| json!({ "content": "x", "position": position, "depth": 0, "role": 2 });
    let entries: Value = (0..7).map(entry).collect();
    let card = read_with(json!({ "character_book": { "entries": entries } }));
    let file = tabane_cards::export(&card.persona, &card.lore, &card.images, None).unwrap();
    for lore in [card.lore, read_card(&file).lore] {
        assert_eq!(Vec::from_iter(lore.iter().filter_map(|entry| entry.place)), expected);
    }
    let by_word = read_entry(json!({ "content": "x", "position": "after_char" }));
    assert_eq!(by_word.place, Some(LorePlace::AfterCharacter));
}
