//! Drafting a persona, viewing it, and changing the one that was meant.

use serde_json::json;
use tabane_commands::{Answer, Form, Reply, Values};
use tabane_domain::{Locale, Upload};
use tabane_testkit::provider::Script;
use tabane_testkit::world::{Actor, World};

use crate::button;

async fn form_behind(world: &World, actor: &Actor<'_>, answer: &Answer, label: &str) -> Form {
    let token = &button(&answer.buttons, label).token;
    match world.dispatcher().resume(&actor.caller(), token, Values::new(), actor).await {
        Reply::Form(form) => form,
        other => panic!("{label} opened no form: {other:?}"),
    }
}

fn draft_of(name: &str) -> String {
    json!({
        "name": name, "short_name": "Ida", "prompt": "You are {bot}, who mends clocks.",
        "attributes": ["Always late"], "samples": [{"user_says": "Hi", "bot_says": "Sit."}],
        "greeting": "*looks up* Yes, {user}?",
    })
    .to_string()
}

fn will_draft(world: &World, answers: Vec<String>) {
    let answers = std::sync::Mutex::new(answers.into_iter());
    world.model().takes_notes(move |_| Script::say(&answers.lock().unwrap().next().unwrap()));
}

fn picture() -> [(&'static str, Upload); 1] {
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(8, 8).write_to(&mut png, image::ImageFormat::Png).unwrap();
    [("picture", Upload::from_bytes("ida.png", png.into_inner()))]
}

#[tokio::test]
async fn a_draft_is_saved_only_once_it_is_kept_and_then_speaks_under_its_picture() {
    let world = World::with(|it| it.model.vision = Some(true)).await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    will_draft(&world, vec![draft_of("Otto"), format!("```json\n{}\n```", draft_of("Ida Brandt"))]);
    ren.is_refused("/persona generate idea:a clockmaker").await;
    let first = manager.uploads("/persona generate idea:a clockmaker", &picture()).await;
    let second = manager.presses(button(&first.buttons, "Redo")).await;
    for part in ["Ida Brandt", "mends clocks", "Always late", "Hi → Sit.", "Yes, {user}?"] {
        assert!(second.text.contains(part), "{}", second.text);
    }
    let request = world.model().background().pop().unwrap();
    assert!(request.contains("The idea: a clockmaker") && request.contains("this one: Otto"));
    assert!(request.json.to_string().contains("data:image/jpeg"));
    assert!(manager.runs("/server spending").await.text.contains("2 calls"));
    assert!(!manager.runs("/persona list").await.text.contains("Ida"));

    assert!(ren.presses(button(&second.buttons, "Keep")).await.failed);
    assert!(!manager.presses(button(&second.buttons, "Keep")).await.failed);
    ren.runs("/persona greet persona:Ida Brandt").await;
    let (_, greeting) = world.town.posts(ren.at).pop().unwrap();
    assert_eq!(greeting.text, "*looks up* Yes, Ren?");
    assert!(greeting.identity.unwrap().avatar.is_some());
    ren.says("Ida, the time?").await;
    let prompt = world.model().only_request().text();
    assert!(prompt.contains("You are Ida Brandt, who mends") && prompt.contains("- Always late"));
}

#[tokio::test]
async fn a_draft_is_asked_for_in_the_callers_language_and_says_if_its_picture_went_unseen() {
    let world = World::new().await;
    let mut manager = world.manager();
    manager.locale = Locale::Japanese;
    will_draft(&world, vec![draft_of("イダ")]);
    let answer = manager.uploads("/persona generate idea:時計職人", &picture()).await;
    assert!(answer.text.contains("画像を見られない"), "{}", answer.text);
    let request = world.model().background().pop().unwrap();
    assert!(
        request.contains("日本語で書きます") && !request.json.to_string().contains("data:image")
    );
    manager.presses(button(&answer.buttons, "破棄")).await;
    assert!(!manager.runs("/persona list").await.text.contains("イダ"));
}

#[tokio::test]
async fn a_useless_answer_is_asked_for_once_more_and_a_cap_stops_the_call() {
    let world = World::new().await;
    let manager = world.manager();
    let cut = r#"{"name": "Ida", "prompt": "Mends clocks.", "attributes": ["Late", "Ki"#;
    will_draft(&world, ["No.", "{}", "Sorry", cut].map(str::to_owned).into());
    let Reply::Answer(failed) = manager.tries("/persona generate idea:x", &[]).await else {
        panic!()
    };
    assert!(failed.failed && failed.text.contains("asked twice"));
    let partial = manager.presses(button(&failed.buttons, "Redo")).await;
    assert!(partial.text.contains("left out: Sample dialogues, Greetings"), "{}", partial.text);

    manager.runs("/server spending monthly:100 tokens").await;
    assert!(manager.is_refused("/persona generate idea:x").await.contains("monthly cap"));
    assert_eq!(world.model().background().len(), 4);
}

#[tokio::test]
async fn a_draft_with_a_name_that_is_taken_is_kept_under_another() {
    let world = World::new().await;
    let manager = world.manager();
    will_draft(&world, vec![draft_of("TABANE")]);
    let draft = manager.runs("/persona generate idea:a twin").await;
    let form = form_behind(&world, &manager, &draft, "Keep").await;
    assert!(manager.submits(&form, &[("new_name", "Tabane")]).await.failed);
    assert!(!manager.submits(&form, &[("new_name", "Musubi")]).await.failed);
    assert!(manager.snapshot("persona:Musubi").await.contains("You are Musubi, who mends"));
}

#[tokio::test]
async fn following_the_answer_to_a_new_persona_changes_that_one_and_not_the_main_one() {
    for (locale, prompt) in [(Locale::English, "Prompt"), (Locale::Japanese, "プロンプト")] {
        let world = World::new().await;
        let mut manager = world.manager();
        manager.locale = locale;
        let created = manager.runs("/persona create name:Old Tom").await;
        let advised = created.text.split('`').filter(|it| it.starts_with("/persona"));
        for (command, words) in advised.zip(["Rows the ferry", "Hates geese"]) {
            manager.runs(&format!("{command} text:{words}")).await;
        }
        let form = form_behind(&world, &manager, &created, prompt).await;
        assert!(form.title.starts_with("Old Tom: ") && form.fields[0].current == "Rows the ferry");
        assert!(manager.snapshot("persona:Old Tom").await.contains("Hates geese"));
        let main = manager.snapshot("").await;
        assert!(!main.contains("ferry") && !main.contains("geese"));
    }
}

#[tokio::test]
async fn a_form_changes_the_persona_that_it_names_though_another_has_become_the_main_one() {
    let world = World::new().await;
    let manager = world.manager();
    for command in
        ["prompt set", "attribute add", "sample-dialogue add", "stm edit", "greeting set"]
    {
        assert!(manager.opens(&format!("/persona {command}")).await.title.starts_with("Tabane: "));
    }
    assert!(!manager.opens("/config context-note set").await.title.contains("Tabane"));
    let form = manager.opens("/persona prompt set").await;
    manager.runs("/persona create name:Hina").await;
    manager.runs("/persona main persona:Hina").await;
    manager.submits(&form, &[("text", "Ties ribbons")]).await;
    assert!(manager.snapshot("persona:Tabane").await.contains("Ties ribbons"));
}

#[tokio::test]
async fn a_card_leads_a_manager_to_every_item_and_shows_a_member_none_of_them() {
    let world = World::with_persona("Hina").await;
    let manager = world.manager();
    manager.runs("/persona prompt set text:Keeps the **lighthouse**").await;
    for number in 1..=12 {
        manager
            .runs(&format!("/persona attribute add text:Trait {number} {}", "x".repeat(400)))
            .await;
    }
    let card = manager.runs("/persona view").await;
    assert!(card.text.contains(r"\*\*lighthouse\*\*") && card.text.contains("and 8 more"));
    assert!(card.text.chars().count() < 2_000);
    let first_page = manager.presses(button(&card.buttons, "Attributes")).await;
    let second_page = manager.presses(button(&first_page.buttons, "More")).await;
    let form = form_behind(&world, &manager, &second_page, "Edit 12").await;
    assert!(form.fields[0].current.starts_with("Trait 12"));
    let saved = manager.submits(&form, &[("text", "Loves puns")]).await;
    assert!(manager.presses(button(&saved.buttons, "View Hina")).await.text.contains("lighthouse"));
    assert!(manager.snapshot("").await.contains("- Loves puns"));

    let ren = world.member("Ren");
    let seen = ren.runs("/persona view").await;
    assert!(seen.text.contains("Hina") && seen.buttons.is_empty());
    assert!(!seen.text.contains("lighthouse") && !seen.text.contains("Trait"));
    assert!(ren.presses(button(&card.buttons, "Attributes")).await.failed);
}

#[tokio::test]
async fn a_hand_made_persona_is_given_greetings() {
    let world = World::with_persona("Hina").await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    assert!(ren.is_refused("/persona greet").await.contains("/persona greeting set persona:Hina"));
    manager.runs("/persona greeting set text:Hello").await;
    manager.is_refused("/persona greeting set text:Too far number:3").await;
    manager.runs("/persona greeting set text:Ahoy, {user}! number:2").await;
    let removed = manager.runs("/persona greeting remove").await;
    assert_eq!(removed.file.unwrap().bytes, "Hello");
    ren.runs("/persona greet").await;
    assert_eq!(world.town.replies(ren.at), ["Ahoy, Ren!"]);
}
