//! A note-taker that fails, refuses, or writes what it should not.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tabane_domain::MessageId;
use tabane_testkit::note_taker::{self, lines};
use tabane_testkit::provider::{Dialect, Fault, Script};
use tabane_testkit::world::World;

use crate::{DAY, batches, count, let_pass, noted, world};

fn with_note(change: Value) -> Script {
    let mut note = json!({"text": "Ben is tall", "about": "Ben", "sources": [1], "cues": [], "kind": "fact", "replaces": null});
    note.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    Script::say(&json!({"chapter": "Ben said hello.", "notes": [note]}).to_string())
}

fn bad_answers() -> Vec<Script> {
    vec![
        Script::say("Sorry, I cannot help with that."),
        Script::say(
            r#"{"chapter": "Ben said", "notes": [{"text": "Ben is tall", "sources": [1]}, {"te"#,
        ),
        Script::say(r#"{"chapter": 7, "notes": "none"}"#),
        Script::refusal(),
        with_note(json!({"sources": [1, 99]})),
        with_note(json!({"sources": [0]})),
        with_note(json!({"sources": []})),
        with_note(json!({"about": "Zebedee"})),
        with_note(json!({"replaces": 1})),
        with_note(json!({"text": " "})),
    ]
}

#[tokio::test]
async fn a_bad_answer_stores_no_note_and_is_asked_for_three_times_at_most() {
    for (index, script) in bad_answers().into_iter().enumerate() {
        let world = world().await;
        world.model().takes_notes(move |_| script.clone());
        world.manager().tries("/memory notes update", &[]).await;
        world.member("Ben").says("@bot still there?").await;
        let_pass(&world, DAY / 2);
        world.finish_notes().await;
        assert_eq!((batches(&world).len(), count(&world, "notes").await), (3, 0), "answer {index}");
        assert_eq!(world.town.replies(world.general()).len(), 2);
    }
}

#[tokio::test]
async fn a_good_answer_after_a_bad_one_is_kept() {
    for (index, script) in bad_answers().into_iter().enumerate() {
        let (world, tries) = (world().await, AtomicUsize::new(0));
        world.model().takes_notes(move |_| match tries.fetch_add(1, Ordering::Relaxed) {
            0 => script.clone(),
            _ => with_note(json!({})),
        });
        world.update_notes(world.general()).await;
        assert_eq!((batches(&world).len(), count(&world, "notes").await), (2, 1), "answer {index}");
    }
}

#[tokio::test]
async fn a_batch_without_a_usable_answer_is_reported_and_can_be_asked_for_again() {
    let world = world().await;
    world.model().takes_notes(|_| Script::say("No."));
    let refusal = world.manager().is_refused("/memory notes update").await;
    assert!(
        refusal.contains("no usable answer") && refusal.contains("2 messages left"),
        "{refusal}"
    );
    let failures = async || world.engine().store().note_failures(MessageId(0)).await.unwrap();
    assert!(failures().await.unwrap().1.contains("TABANE_NOTES_MODEL"));

    world.model().takes_notes(|_| with_note(json!({})));
    world.update_notes(world.general()).await;
    assert_eq!((count(&world, "notes").await, failures().await), (1, None));
}

#[tokio::test]
async fn a_model_that_only_writes_nonsense_does_not_get_a_whole_import() {
    for script in [Script::say("No."), with_note(json!({"sources": [999]}))] {
        let world = World::new().await;
        let (ren, manager) = (world.member("Ren"), world.manager());
        world.model().takes_notes(move |_| script.clone());
        world.town.seed_chatter(ren.at, &ren.account, 500, DAY);
        manager.runs("/memory history import").await;
        manager.is_refused("/memory notes update").await;
        assert_eq!(batches(&world).len(), 6);
    }
}

#[tokio::test]
async fn an_answer_that_is_cut_off_is_asked_for_with_half_the_batch() {
    let world = World::new().await;
    let ren = world.member("Ren");
    world.model().takes_notes(|request| match lines(request).len() {
        ..=20 => note_taker::script(request),
        _ => Script::say(r#"{"chapter": "So mu"#).cut_off(),
    });
    ren.says("@bot hello").await;
    ren.chatters(37).await;
    ren.says("fact! the last word").await;
    world.update_notes(ren.at).await;
    let sizes: Vec<_> = batches(&world).iter().map(|request| lines(request).len()).collect();
    assert_eq!((sizes, count(&world, "notes").await), (vec![40, 20, 20], 1));
}

#[tokio::test]
async fn a_notes_model_that_is_down_costs_no_reply_and_no_batch() {
    let world = world().await;
    let ren = world.member("Ren");
    world.model().takes_notes(|_| Script::fault(Fault::NoCredit));
    ren.says("fact! the roof leaks").await;
    for _ in 0..4 {
        ren.chatters(16).await;
        world.finish_notes().await;
    }
    ren.says("@bot hello?").await;
    assert_eq!((world.town.replies(ren.at).len(), world.town.notices(ren.at).len()), (2, 0));
    assert_eq!(batches(&world).len(), 1, "it rests after a failure");
    assert!(world.engine().store().note_failures(MessageId(0)).await.unwrap().is_some());

    world.model().takes_notes(note_taker::script);
    let_pass(&world, DAY / 24);
    world.finish_notes().await;
    assert_eq!(count(&world, "notes").await, 1);
}

#[tokio::test]
async fn notes_are_taken_in_every_dialect_with_or_without_structured_output() {
    for dialect in [Dialect::Chat, Dialect::Responses, Dialect::Anthropic, Dialect::Gemini] {
        for is_refused in [false, true] {
            let world = World::speaking(dialect, |_| {}).await;
            world.model().takes_notes(|request| {
                Script::say(&format!(
                    "Here {{you}} are:\n```json\n{}\n```",
                    note_taker::answer(request)
                ))
            });
            if is_refused {
                world.model().refuse_schemas();
            }
            noted(&world, &world.member("Aoi"), "fact! it works").await;
            assert_eq!((count(&world, "notes").await, world.model().refused()), (1, vec![]));
        }
    }
}

#[tokio::test]
async fn a_story_that_the_model_cannot_condense_still_fits() {
    let world = world().await;
    let aoi = world.member("Aoi");
    world.model().takes_notes(|request| match request.schema().as_deref() {
        Some("chapter") => Script::say("No."),
        _ => {
            Script::say(&json!({"chapter": "Much happened. ".repeat(60), "notes": []}).to_string())
        }
    });
    for _ in 0..5 {
        aoi.says("more").await;
        world.update_notes(aoi.at).await;
    }
    let condensed = count(&world, "chapters WHERE level > 0").await as usize;
    assert!(condensed > 0 && world.model().background().len() == 5 + 3 * condensed);
}
