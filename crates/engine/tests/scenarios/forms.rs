//! Forms open on what there is, and never overwrite what they did not show.

use tabane_commands::{Kind, Purpose, Surface, specs};
use tabane_testkit::world::World;

#[tokio::test]
async fn a_form_does_not_overwrite_what_changed_while_it_was_open_and_both_texts_are_kept() {
    let world = World::new().await;
    let manager = world.manager();
    manager.runs("/persona prompt set text:First").await;
    let form = manager.opens("/persona prompt set").await;
    manager.runs("/persona prompt set text:Theirs").await;
    world.restart().await;

    let refusal = manager.submits(&form, &[("text", "Mine")]).await;
    assert!(refusal.failed && refusal.text.contains("Theirs"), "{refusal:?}");
    let copy = String::from_utf8(refusal.file.unwrap().bytes.to_vec()).unwrap();
    assert!(copy.contains("Mine") && copy.contains("Theirs"), "{copy}");
    assert_eq!(manager.opens("/persona prompt set").await.fields[0].current, "Theirs");

    assert!(!manager.presses(&refusal.buttons[0]).await.failed);
    assert_eq!(manager.opens("/persona prompt set").await.fields[0].current, "Mine");
    assert!(!manager.submits(&form, &[("text", "Mine")]).await.failed, "it was sent twice");
}

#[tokio::test]
async fn of_two_forms_sent_at_once_only_one_is_saved() {
    let world = World::new().await;
    let manager = world.manager();
    let form = manager.opens("/config context-note set").await;
    let (one, other) = tokio::join!(
        manager.submits(&form, &[("text", "One")]),
        manager.submits(&form, &[("text", "Other")])
    );
    assert_ne!(one.failed, other.failed);
}

#[tokio::test]
async fn a_form_whose_subject_is_gone_gives_the_typed_text_back() {
    let world = World::new().await;
    let manager = world.manager();
    manager.runs("/memory server add text:Tea at four").await;
    let form = manager.opens("/memory server edit id:1").await;
    manager.runs("/memory server remove id:1").await;
    let refusal = manager.submits(&form, &[("text", "Tea at five")]).await;
    assert!(refusal.failed);
    assert_eq!(refusal.file.unwrap().bytes, "Tea at five");
}

#[tokio::test]
async fn the_id_of_something_removed_is_never_given_to_another() {
    let world = World::with_persona("Hina").await;
    let manager = world.manager();
    for (group, option) in [
        ("persona attribute", "text"),
        ("persona sample-dialogue", "bot_says"),
        ("persona lore", "keys:bell text"),
        ("memory server", "text"),
        ("memory personal", "text"),
    ] {
        manager.runs(&format!("/{group} add {option}:Old")).await;
        let offered = manager.is_offered(&format!("/{group} remove"), "id").await;
        let label = offered.iter().find(|it| it.contains("Old")).unwrap();
        let remove = format!("/{group} remove id:{}", label.split(' ').next().unwrap());
        manager.runs(&remove).await;
        world.restart().await;
        manager.runs(&format!("/{group} add {option}:New")).await;
        manager.is_refused(&remove).await;
    }
}

#[tokio::test]
async fn a_lore_entry_is_added_and_edited_by_a_form_with_its_keys() {
    let world = World::new().await;
    let manager = world.manager();
    let form = manager.opens("/persona lore add").await;
    assert!(!manager.submits(&form, &[("keys", "bell, tower"), ("text", "It rings")]).await.failed);
    let form = manager.opens("/persona lore edit id:1").await;
    let shown: Vec<_> = form.fields.iter().map(|it| it.current.as_str()).collect();
    assert_eq!(shown, ["It rings", "bell, tower"]);
}

#[test]
fn every_id_and_name_that_an_edit_or_a_removal_takes_is_a_target() {
    let changes_one = |path: &str| path.ends_with(" edit") || path.ends_with(" remove");
    for spec in specs().filter(|it| it.surface == Surface::Slash && changes_one(it.path)) {
        let naming = spec.options.iter().filter(|it| it.name != "persona");
        for option in naming.filter(|it| matches!(it.kind, Kind::Suggested(_))) {
            assert_ne!(option.purpose, Purpose::Plain, "/{} {}", spec.path, option.name);
        }
    }
}
