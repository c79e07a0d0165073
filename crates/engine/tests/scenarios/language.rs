//! The language of a server's prompt.

use tabane_domain::Locale;
use tabane_testkit::world::{Actor, SERVER, World};

async fn is_japanese(person: &Actor<'_>) -> bool {
    let prompt = person.asks("hello").await;
    let (headings, persona) = (!prompt.contains("## People"), !prompt.contains("keeper of notes"));
    assert_eq!(headings, persona, "{prompt}");
    headings
}

fn speaking(mut person: Actor<'_>, locale: Locale) -> Actor<'_> {
    person.locale = locale;
    person
}

#[tokio::test]
async fn a_server_takes_its_first_managers_language_until_one_is_chosen() {
    let world = World::new().await;
    let ren = speaking(world.member("Ren"), Locale::Japanese);
    ren.runs("/help").await;
    assert!(!is_japanese(&ren).await);
    speaking(world.manager(), Locale::Japanese).runs("/help").await;
    assert!(world.manager().runs("/server language").await.text.contains("Japanese"));
    assert!(is_japanese(&ren).await);
    for (language, expected) in [("en", false), ("auto", true)] {
        world.manager().runs(&format!("/server language language:{language}")).await;
        assert_eq!(is_japanese(&ren).await, expected);
    }
}

#[tokio::test]
async fn the_operators_language_beats_a_managers_but_not_that_of_a_community_server() {
    for (operator, reported) in
        [(Locale::Japanese, Locale::English), (Locale::English, Locale::Japanese)]
    {
        let world = World::with(move |it| it.policy.language = Some(operator)).await;
        world.town.change_server(SERVER, |server| server.locale = reported);
        world.manager().runs("/help").await;
        assert!(is_japanese(&world.member("Ren")).await);
    }
}

#[tokio::test]
async fn a_dm_keeps_its_persons_language_across_a_restart() {
    let world = World::with(|it| it.policy.language = Some(Locale::English)).await;
    let dm = speaking(world.member("Ren"), Locale::Japanese).in_dm();
    dm.runs("/help").await;
    world.restart().await;
    assert!(is_japanese(&dm).await);
}

#[tokio::test]
async fn a_persona_that_someone_has_edited_keeps_its_words() {
    let world = World::new().await;
    world.manager().runs("/persona attribute add text:Fond of herons").await;
    world.manager().runs("/server language language:ja").await;
    let prompt = world.member("Ren").asks("hello").await;
    assert!(prompt.contains("Fond of herons") && prompt.contains("keeper of notes"));
}
