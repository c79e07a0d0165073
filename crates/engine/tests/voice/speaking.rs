use serde_json::json;
use tabane_audio::Sound;
use tabane_domain::Money;
use tabane_engine::PostFile;
use tabane_llm::ServiceKind;
use tabane_testkit::voice::{Answer, SPOKEN_SECONDS, hum};
use tabane_testkit::world::World;

use crate::{spent, with_service};

const TOOL: &str = "send_voice_message";

/// Has the persona say this aloud in a turn that must end in a reply. Gives the tool's result.
pub async fn say_aloud(world: &World, words: &str) -> String {
    world.model().will_call(TOOL, json!({"text": words}));
    world.model().will_say("There.");
    let asked = world.member("Ren").says("@bot say it").await;
    let posts = world.town.posts(world.general());
    assert!(posts.iter().any(|(id, post)| *id > asked && post.text == "There."), "{posts:?}");
    world.model().last_request().tool_results().pop().unwrap()
}

pub fn files(world: &World) -> Vec<PostFile> {
    world.town.posts(world.general()).into_iter().flat_map(|(_, post)| post.files).collect()
}

#[tokio::test]
async fn every_kind_of_server_gives_a_voice_message_at_the_price_of_its_length() {
    for provider in ["piper", "voicevox", "openrouter", "openai-compatible"] {
        let (world, service) = with_service(ServiceKind::Speech, provider, None).await;
        let result = say_aloud(&world, "**Tea** & 餅?!!").await;
        let [file] = &files(&world)[..] else { panic!("{provider}: {result}") };
        let note = file.voice.as_ref().unwrap();
        assert_eq!((note.seconds, note.waveform.len()), (SPOKEN_SECONDS, 5));
        assert!(file.bytes.starts_with(b"OggS"));
        assert_eq!(Sound::read(&file.bytes, 1).unwrap().seconds(), SPOKEN_SECONDS);
        assert!(service.requests()[0].to_string().contains("\"Tea & 餅?!!\""), "{provider}");
        assert_eq!(spent(&world).await, (1, Money::from_dollars(0.01)));
    }
}

#[tokio::test]
async fn what_a_persona_said_aloud_is_its_words_after_a_restart_too() {
    let (world, _service) = with_service(ServiceKind::Speech, "piper", None).await;
    say_aloud(&world, "The owls are back.").await;
    world.restart().await;
    world.member("Ren").asks("what was that?").await;
    let request = world.model().last_request();
    let turns = request.json["messages"].as_array().unwrap();
    let own = turns.iter().find(|it| it["role"] == "assistant").unwrap()["content"].to_string();
    assert!(own.contains("The owls are back.") && !own.contains('['), "{own}");
}

#[tokio::test]
async fn the_tool_is_offered_only_with_a_service_and_its_gate() {
    let is_offered = async |world: &World| {
        world.member("Ren").asks("hello").await;
        world.model().last_request().json.to_string().contains(TOOL)
    };
    let bare = World::new().await;
    assert!(!is_offered(&bare).await);
    assert!(bare.manager().is_refused("/persona voice").await.contains("tabane setup"));
    let (world, _service) = with_service(ServiceKind::Speech, "piper", None).await;
    assert!(is_offered(&world).await);
    world.manager().runs("/capabilities manage voicemessage enabled:false").await;
    assert!(!is_offered(&world).await);
}

#[tokio::test]
async fn a_persona_speaks_in_the_voice_that_was_chosen_for_it() {
    for (provider, typed, field, sent) in [
        ("piper", "ＢＯ", "voice", "en_GB-bo-high"),
        ("voicevox", "みどり", "speaker", "3"),
        ("voicevox", "みどり　ささやき", "speaker", "7"),
        ("voicevox", "7", "speaker", "7"),
        ("compatible", "af_bella", "voice", "af_bella"),
    ] {
        let (world, service) = with_service(ServiceKind::Speech, provider, None).await;
        world.manager().runs(&format!("/persona voice voice:{typed}")).await;
        say_aloud(&world, "Hello.").await;
        world.manager().runs("/persona voice voice:Default").await;
        say_aloud(&world, "Goodbye.").await;
        let requests = service.requests();
        assert!(requests[0][field] == sent && requests[1][field] != sent, "{requests:?}");
    }
}

#[tokio::test]
async fn voices_are_listed_and_an_unknown_one_is_refused() {
    let (world, _service) = with_service(ServiceKind::Speech, "voicevox", None).await;
    assert!(world.manager().runs("/persona voice").await.text.contains("- みどり (ささやき)"));
    assert!(world.manager().is_refused("/persona voice voice:あか").await.contains("no voice"));
}

#[tokio::test]
async fn a_failing_service_costs_one_tool_error_and_is_billed_once() {
    let cases = [
        ("piper", Answer::Stall, Some(2.0), "no answer came"),
        ("piper", Answer::Endless, None, "32 MiB"),
        ("piper", Answer::Raw(200, hum(301.0, 4_000).to_wav()), None, "5 minutes"),
        ("openrouter", Answer::Raw(200, b"{\"error\": 1}".into()), None, "not be understood"),
    ];
    for (provider, answer, timeout, cause) in cases {
        let (world, service) = with_service(ServiceKind::Speech, provider, timeout).await;
        service.will(answer);
        world.model().will_call(TOOL, json!({"text": "Hello."}));
        say_aloud(&world, "Hello again.").await;
        let results = world.model().last_request().tool_results();
        assert!(results[0].contains(cause) && results[1].contains("One voice"), "{results:?}");
        assert_eq!((spent(&world).await.0, files(&world).len()), (1, 0));
    }
}

#[tokio::test]
async fn a_text_that_is_too_long_or_has_no_words_is_not_sent() {
    let (world, service) = with_service(ServiceKind::Speech, "piper", None).await;
    assert!(say_aloud(&world, &"la ".repeat(400)).await.contains("1000 characters"));
    assert!(say_aloud(&world, "*…*").await.contains("no words"));
    assert!(service.requests().is_empty());
}
