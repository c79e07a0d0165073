use std::sync::Arc;

use serde_json::{Value, json};
use tabane_domain::{
    Account, Chapter, ChapterId, Citation, Locale, Message, MessageId, Note, NoteId, NoteKind,
    Person, Roster, UserId,
};

use super::*;
use crate::{Capacity, Scored};

fn account(id: i64, name: &str) -> Account {
    Account { id: UserId(id), name: name.into(), handle: format!("user{id}") }
}

/// Ren 🌸 and two people called Aoi have spoken, and Ben has not.
fn scene() -> Scene {
    let people = [account(1, "Ren 🌸"), account(2, "Aoi"), account(3, "Aoi"), account(4, "Ben")];
    let start = MessageId::first_at("2026-03-04T12:00:00Z".parse().unwrap()).0;
    let said = ["Ben and Captain Vey are here", "I like tea", "I like coffee"];
    let message = |((author, text), place): ((&Account, &str), i64)| {
        Arc::new(Message {
            id: MessageId(start + place),
            author: author.clone(),
            text: text.into(),
            ..Message::default()
        })
    };
    let source = Citation { message: MessageId(5), channel: Default::default(), author: UserId(4) };
    let earlier = Note {
        id: NoteId(57),
        text: "Ben is away".into(),
        sources: vec![source],
        ..Note::default()
    };
    Scene {
        history: people.iter().zip(said).zip(0..).map(message).collect(),
        roster: Arc::new(Roster::new(
            people.into_iter().map(|account| Person { account, ..Person::default() }),
        )),
        notes: vec![Scored { item: earlier, score: 0.0 }],
        bot: UserId(9),
        ..Scene::default()
    }
}

fn read(change: Value) -> Option<Note> {
    let mut note = json!({"text": "It is so", "about": null, "sources": [1], "cues": [], "kind": "fact", "replaces": null});
    note.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    read_notes(&scene(), &json!({"chapter": "", "notes": [note]}).to_string()).unwrap().notes.pop()
}

#[test]
fn a_name_stands_for_the_one_member_who_is_meant_or_for_nobody() {
    for (about, line, expected) in [
        ("Ren 🌸", 1, Some((Some(1), false))),
        (" ＲＥＮ ", 1, Some((Some(1), false))),
        ("@user1", 2, Some((Some(1), true))),
        ("Aoi", 3, Some((Some(3), false))),
        ("Aoi (@user2)", 3, Some((Some(2), true))),
        ("Aoi", 1, Some((None, false))),
        ("Ben", 1, Some((Some(4), true))),
        ("Captain Vey", 1, Some((None, false))),
        ("null", 1, Some((None, false))),
        ("Ren's sister", 1, None),
        ("Zebedee", 1, None),
    ] {
        let note = read(json!({"about": about, "sources": [line]}));
        assert_eq!(note.map(|it| (it.about.map(|id| id.0), it.is_hearsay)), expected, "{about}");
    }
}

#[test]
fn a_note_about_nobody_is_hearsay_if_it_names_a_member_who_did_not_speak() {
    for (text, named, is_hearsay) in [
        ("Ren likes the ben and the glen", vec![1], false),
        ("Ren says that Ben's leaving", vec![1, 4], true),
        ("Benは引っ越す", vec![4], true),
    ] {
        let note = read(json!({"text": text})).unwrap();
        assert_eq!(
            (Vec::from_iter(note.also_about.iter().map(|it| it.0)), note.is_hearsay),
            (named, is_hearsay)
        );
    }
}

#[test]
fn numbers_and_kinds_are_read_as_models_write_them_without_a_schema() {
    let note =
        read(json!({"sources": ["[2]", 1, "1"], "replaces": "#57", "kind": "Open", "cues": null}))
            .unwrap();
    assert_eq!(
        (note.sources.len(), note.replaces, note.kind),
        (2, Some(NoteId(57)), NoteKind::Open)
    );
    assert_eq!(note.inherited, scene().notes[0].item.sources);
}

#[test]
fn no_answer_however_damaged_gives_a_note_that_rests_on_anything_but_the_request() {
    let note = json!({"text": "Aoi likes 茶\u{0}", "about": "Aoi", "sources": [2, 3], "cues": ["drink"], "kind": "lasting", "replaces": 57});
    let whole: Vec<_> =
        json!({"chapter": "Tea.", "notes": [note, note]}).to_string().chars().collect();
    let (scene, mut random, mut kept) = (scene(), fastrand::Rng::with_seed(3), 0);
    for _ in 0..3_000 {
        let mut damaged = whole.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..damaged.len());
            match random.u8(..3) {
                0 => drop(damaged.remove(at)),
                1 => damaged
                    .insert(at, random.choice("0123456789-e".chars().collect::<Vec<_>>()).unwrap()),
                _ => damaged[at] = whole[random.usize(..whole.len())],
            }
        }
        for note in
            read_notes(&scene, &String::from_iter(damaged)).into_iter().flat_map(|it| it.notes)
        {
            kept += 1;
            assert!(!note.sources.is_empty() && !note.text.contains(char::is_control));
            assert!(
                note.sources
                    .iter()
                    .all(|it| scene.history.iter().any(|line| line.id == it.message))
            );
            assert!(
                note.replaces.is_none_or(|id| id.0 == 57)
                    && note.about.is_none_or(|id| (1..=4).contains(&id.0))
            );
        }
    }
    assert!(kept > 300, "{kept}");
}

#[test]
fn a_request_takes_no_more_than_its_frame_beside_the_batch_and_offers_only_what_it_shows() {
    for locale in [Locale::English, Locale::Japanese] {
        let mut scene = Scene { locale, ..scene() };
        let note = |id| Scored {
            item: Note { id: NoteId(id), ..scene.notes[0].item.clone() },
            score: 0.0,
        };
        scene.notes = (1..200).map(note).collect();
        scene.story.chapters =
            vec![Chapter { text: "Much happened. ".repeat(20), ..Chapter::default() }; 9];
        let batch: usize = scene.history.iter().map(|it| line_tokens(it)).sum();
        let task = notes_request(&mut scene);
        assert!(task.tokens <= FRAME_TOKENS + batch, "{}", task.tokens);
        let Part::Text(material) = &task.request.turns[0].parts[0] else { panic!() };
        assert_eq!(material.matches("Ben is away").count(), scene.notes.len());
        assert_eq!(material.matches("] Much").count(), scene.story.chapters.len());
    }
}

#[test]
fn however_long_a_story_grows_it_fits_and_its_start_is_retold_only_a_few_times() {
    let (mut scene, mut calls) = (scene(), 0);
    for id in 0..200 {
        let text = "They went on, and much happened to them. ".repeat(7);
        scene.story.chapters.push(Chapter { id: ChapterId(id), text, ..Chapter::default() });
        while let Some(condensing) = condensing(&mut scene, Capacity::default()) {
            let (parts, chapters) = (&condensing.parts, &mut scene.story.chapters);
            let start = chapters.iter().position(|it| *it == parts[0]).unwrap();
            let level = parts.iter().map(|it| it.level + 1).max().unwrap();
            let whole = Chapter { text: condensing.openings(), level, ..parts[0].clone() };
            assert!(chapters.splice(start..start + parts.len(), [whole]).eq(parts.iter().cloned()));
            calls += 1;
        }
    }
    let levels: Vec<_> = scene.story.chapters.iter().map(|it| it.level).collect();
    assert!(
        calls < 140 && levels[0] <= 8 && levels.last() == Some(&0),
        "{calls} calls, {levels:?}"
    );
}
