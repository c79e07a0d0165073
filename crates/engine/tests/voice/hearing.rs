use tabane_domain::{Message, Money};
use tabane_llm::ServiceKind;
use tabane_testkit::voice::{Answer, MockVoice, hum, voice_message};
use tabane_testkit::world::World;
use tokio::sync::oneshot;

use crate::{spent, with_recording, with_service};

const WORDS: &str = "The spare key is under the blue flowerpot.";

async fn listening() -> (World, MockVoice) {
    let (world, service) = with_service(ServiceKind::Transcription, "compatible", None).await;
    service.will(Answer::Words(WORDS));
    (world, service)
}

fn spoken(world: &World) -> impl FnOnce(&mut Message) {
    with_recording(world, voice_message())
}

#[tokio::test]
async fn every_kind_of_server_gives_the_members_words_at_the_price_of_their_length() {
    for provider in ["openai", "openrouter", "whisper.cpp", "openai-compatible"] {
        let (world, service) = with_service(ServiceKind::Transcription, provider, None).await;
        service.will(Answer::Words(WORDS));
        world.member("Ren").in_dm().sends("", spoken(&world)).await;
        let prompt = world.model().only_request().text();
        assert!(prompt.contains(&format!("Ren: {WORDS} [voice message]")), "{provider}: {prompt}");
        assert_eq!(spent(&world).await, (1, Money::from_dollars(0.01)));
    }
}

#[tokio::test]
async fn a_server_is_sent_a_recording_only_once_a_turn_needs_it() {
    let (world, service) = listening().await;
    let ren = world.member("Ren");
    ren.asks("hello").await;
    let old = ren.sends("", spoken(&world)).await;
    ren.chatters(12).await;
    assert!(ren.asks("anything new?").await.contains("you have not heard"));
    world.manager().snapshot("").await;
    assert!(service.requests().is_empty());

    ren.replies_to(old, "@bot what about this?").await;
    assert!(world.model().last_request().contains(WORDS));
}

#[tokio::test]
async fn a_turn_has_only_the_newest_three_heard() {
    let (world, service) = listening().await;
    let ren = world.member("Ren");
    for _ in 0..5 {
        ren.sends("", spoken(&world)).await;
    }
    let prompt = ren.asks("well?").await;
    assert_eq!((service.requests().len(), prompt.matches("you have not heard").count()), (3, 2));
}

#[tokio::test]
async fn a_transcript_outlasts_edits_and_restarts_and_is_paid_for_once() {
    let (world, service) = listening().await;
    let ren = world.member("Ren");
    let id = ren.sends("listen", spoken(&world)).await;
    assert!(ren.asks("well?").await.contains(WORDS));
    ren.edits(id, "hark").await;
    world.restart().await;
    let prompt = ren.asks("again?").await;
    assert!(prompt.contains("Ren: hark") && prompt.matches(WORDS).count() == 1, "{prompt}");
    assert_eq!(service.requests().len(), 1);
}

#[tokio::test]
async fn a_transcript_is_recalled_until_its_message_is_deleted() {
    let (world, _service) = listening().await;
    let ren = world.member("Ren");
    let id = ren.sends("", spoken(&world)).await;
    ren.asks("got that?").await;
    ren.chatters(120).await;
    assert!(ren.asks("where is the spare key?").await.contains("blue flowerpot"));
    world.delete(ren.at, id).await;
    assert!(!ren.asks("where is the spare key?").await.contains("blue flowerpot"));
}

#[tokio::test]
async fn a_message_that_is_deleted_while_it_is_heard_stays_gone() {
    let (world, service) = with_service(ServiceKind::Transcription, "compatible", None).await;
    let (ren, (go_on, signal)) = (world.member("Ren"), oneshot::channel());
    service.will(Answer::WordsAfter(WORDS, signal));
    let id = ren.sends("", spoken(&world)).await;
    ren.posts("@bot well?", |_| {});
    world.until(async || !service.requests().is_empty()).await;
    world.town.remove(ren.at, id);
    world.notify(tabane_engine::Event::Deleted(ren.at, vec![id]));
    // The worker answers while the service does not.
    world.engine().channels().window(ren.at).await.unwrap();
    drop(go_on);
    world.idle(ren.at).await;
    assert!(!world.model().only_request().contains(WORDS));
    assert_eq!(world.engine().store().messages(&[id]).await.unwrap(), []);
}

#[tokio::test]
async fn a_turn_that_begins_again_waits_for_the_same_call() {
    let (world, service) = with_service(ServiceKind::Transcription, "compatible", None).await;
    let (ren, (go_on, signal)) = (world.member("Ren").in_dm(), oneshot::channel());
    service.will(Answer::WordsAfter(WORDS, signal));
    ren.posts("", spoken(&world));
    world.until(async || !service.requests().is_empty()).await;
    ren.posts("and hurry", |_| {});
    world.engine().channels().window(ren.at).await.unwrap();
    drop(go_on);
    world.idle(ren.at).await;
    let request = world.model().only_request();
    assert!(request.contains(WORDS) && request.contains("and hurry"));
    assert_eq!(service.requests().len(), 1);
}

#[tokio::test]
async fn a_hidden_members_recording_is_sent_only_for_their_own_turn_and_never_stored() {
    let (world, service) = listening().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    aoi.runs("/personal privacy hidden:true").await;
    let id = aoi.sends("", spoken(&world)).await;
    ren.replies_to(id, "@bot what did she say?").await;
    assert!(service.requests().is_empty());

    assert!(aoi.asks("what did I say?").await.contains(WORDS));
    assert!(!ren.asks("and now?").await.contains(WORDS));
    assert_eq!(world.engine().store().messages(&[id]).await.unwrap(), []);
    world.engine().channels().mark_gap(aoi.at.server);
    assert!(aoi.asks("once more?").await.contains(WORDS));
    assert_eq!(service.requests().len(), 1);
}

#[tokio::test]
async fn nothing_is_sent_with_the_gate_off_or_from_before_a_refresh() {
    for command in ["/capabilities manage transcription enabled:false", "/tool refresh"] {
        let (world, service) = listening().await;
        let ren = world.member("Ren");
        ren.sends("", spoken(&world)).await;
        world.manager().runs(command).await;
        assert!(!ren.asks("well?").await.contains(WORDS));
        assert!(service.requests().is_empty(), "{command}");
    }
}

#[tokio::test]
async fn with_nothing_set_up_the_model_is_told_that_it_has_not_heard() {
    let world = World::new().await;
    world.member("Ren").in_dm().sends("", spoken(&world)).await;
    assert!(world.model().only_request().contains("[voice message that you have not heard"));
}

#[tokio::test]
async fn a_bad_recording_costs_one_notice_and_no_money() {
    let cases = [
        (voice_message()[..300].to_vec(), "damaged"),
        (b"ID3 and so on".to_vec(), "format"),
        (hum(601.0, 4_000).to_wav(), "10 minutes"),
        (vec![0; 26 << 20], "25 MiB"),
    ];
    for (file, cause) in cases {
        let (world, service) = listening().await;
        let ren = world.member("Ren");
        ren.sends("", with_recording(&world, file)).await;
        ren.asks("well?").await;
        assert!(ren.asks("hello?").await.contains("could make out no words"));
        let notices = world.town.notices(ren.at);
        assert!(notices.len() == 1 && notices[0].contains(cause), "{notices:?}");
        assert!(service.requests().is_empty());
    }
}

#[tokio::test]
async fn a_failing_service_costs_one_notice_and_is_never_asked_again() {
    let cases = [
        (Answer::Stall, Some(1.0), 1),
        (Answer::Endless, None, 1),
        (Answer::Raw(200, b"<html>".into()), None, 1),
        (Answer::Raw(401, b"{}".into()), None, 0),
    ];
    for (answer, timeout, billed) in cases {
        let (world, service) = with_service(ServiceKind::Transcription, "custom", timeout).await;
        let ren = world.member("Ren");
        service.will(answer);
        ren.sends("", spoken(&world)).await;
        ren.asks("well?").await;
        world.restart().await;
        ren.asks("hello?").await;
        assert_eq!(world.town.notices(ren.at).len(), 1);
        assert_eq!((service.requests().len(), spent(&world).await.0), (1, billed));
    }
}
