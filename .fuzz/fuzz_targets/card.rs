//! No file makes the reader, its lorebook or its preset panic, and every card survives an export.
#![no_main]

use libfuzzer_sys::fuzz_target;
use tabane_cards::{Card, Import};
use tabane_domain::{ChatPreset, LoreClock, LoreEntry, PersonaId, TurnRole};
use tabane_locales as _;
use tabane_prompt::lore::{Lorebook, Scan};
use tabane_prompt::{Scene, assemble, template};

fuzz_target!(|file: &[u8]| {
    if let Ok(Some(read)) = tabane_cards::read_preset(file) {
        return arrange(read.preset);
    }
    let entries = match tabane_cards::read(file) {
        Ok(Import::Card(card)) => survive_export(*card),
        Ok(Import::Lorebook(book)) => book.entries,
        Ok(Import::ChatLog(log)) => return assert!(log.lines.iter().all(|it| !it.text.is_empty())),
        _ => return,
    };
    Lorebook::new(entries).fire(&Scan {
        persona: PersonaId(1),
        persona_name: "Mio",
        user_name: "Ren",
        messages: &["Ren: is the lamp of the 灯台 lit in this fog?".to_owned()],
        seed: 0,
        clock: &LoreClock::default(),
        context_tokens: 100,
    });
});

fn arrange(preset: ChatPreset) {
    preset.prompts.iter().for_each(|prompt| drop(template::unfilled_in_preset(&prompt.text)));
    if let Ok(prompt) = assemble(&Scene { preset: Some(preset.into()), ..Scene::default() }) {
        let turns = prompt.request.turns;
        assert!(turns.len() % 2 == 1 && turns[0].role == TurnRole::User);
    }
}

fn survive_export(card: Card) -> Vec<LoreEntry> {
    let file =
        tabane_cards::export(&card.persona, &card.lore, &card.images, card.original.as_deref());
    let Ok(Import::Card(back)) = file.and_then(|file| tabane_cards::read(&file)) else {
        panic!("the export cannot be imported");
    };
    let settings = |lore: Vec<LoreEntry>| -> Vec<_> {
        lore.into_iter().map(|entry| LoreEntry { foreign: None, ..entry }).collect()
    };
    let lore = settings(card.lore);
    assert_eq!(back.persona, card.persona);
    assert_eq!(settings(back.lore), lore);
    lore
}
