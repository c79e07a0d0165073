//! `generate_image`, `/tool imagine` and drawn avatars.

use futures_util::FutureExt;
use serde_json::json;
use tabane_domain::{Attachment, Message, Money, Upload, phrase};
use tabane_engine::{Button, PostFile};
use tabane_llm::ServiceKind;
use tabane_testkit::provider::Script;
use tabane_testkit::services::{
    Mishap, MockService, REPORTED_COST, drawn_picture, encoded, plain_picture,
};
use tabane_testkit::world::{Actor, World};

use crate::{adults_thread, assert_holds, result_of, spent, with_service};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const OPENAI_MODEL: &str = "gpt-image-2.6-flare";

async fn with_painter(provider: &'static str) -> (World, MockService) {
    with_service(ServiceKind::Image, provider, |_| {}).await
}

async fn draw(world: &World, member: &Actor<'_>, reference: &str) -> String {
    let arguments = json!({"prompt": "a heron", "reference": reference, "shape": "Portrait"});
    result_of(world, member, "generate_image", arguments).await
}

fn posted(world: &World) -> Vec<PostFile> {
    world.town.posts(world.general()).into_iter().flat_map(|(_, post)| post.files).collect()
}

fn upload(colour: [u8; 3]) -> Upload {
    Upload::from_bytes("it.png", plain_picture(colour))
}

fn attach(world: &World, colour: [u8; 3]) -> impl FnOnce(&mut Message) {
    let url = format!("hosted:{colour:?}");
    world.town.host(&url, plain_picture(colour));
    let file = Attachment { name: "it.png".into(), is_picture: true, url, ..Default::default() };
    |message| message.attachments.push(file)
}

/// The colours of the last request's references, each channel rounded to none or all.
fn references(service: &MockService) -> Vec<[u8; 3]> {
    let colour = |bytes: &Vec<u8>| {
        let pixel = image::load_from_memory(bytes).unwrap().to_rgb8().get_pixel(0, 0).0;
        pixel.map(|ink| if ink > 127 { 255 } else { 0 })
    };
    service.last_request().references.iter().map(colour).collect()
}

#[tokio::test]
async fn each_service_draws_a_picture_that_is_posted_and_metered() {
    for (provider, name, dollars) in [
        ("openai", OPENAI_MODEL, 0.2),
        ("gemini", "gemini-3.1-flash-image", 0.2),
        ("openrouter", "google/gemini-3.1-flash-image", REPORTED_COST),
        ("automatic1111", "automatic1111", 0.0),
        ("openai-compatible", "openai-compatible", 0.0),
    ] {
        let (world, service) = with_painter(provider).await;
        let ren = world.member("Ren");
        assert_holds(&draw(&world, &ren, "").await, &["Done"]);
        let [file] = &posted(&world)[..] else { panic!("{provider}") };
        assert_eq!((&*file.name, file.bytes.to_vec()), ("picture.png", drawn_picture()));
        assert_eq!(spent(&world, name).await, (1, Money::from_dollars(dollars)));

        world.manager().uploads("/persona edit name:Tabane", &[("avatar", upload(RED))]).await;
        ren.sends("look", attach(&world, GREEN)).await;
        draw(&world, &ren, "both").await;
        let taken = if provider == "automatic1111" { 1 } else { 2 };
        assert_eq!(references(&service), [GREEN, RED][..taken], "{provider}");
    }
}

#[tokio::test]
async fn a_reference_is_the_picture_replied_to_and_never_a_hidden_persons() {
    let (world, service) = with_painter("openai").await;
    let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
    aoi.runs("/personal privacy hidden:true").await;
    aoi.sends("mine", attach(&world, GREEN)).await;
    assert_holds(&draw(&world, &ren, "attached").await, &["No recent message has a picture"]);
    assert_holds(&draw(&world, &ren, "avatar").await, &["no avatar"]);
    assert!(service.requests().is_empty());

    let older = ren.sends("one", attach(&world, RED)).await;
    ren.sends("two", attach(&world, GREEN)).await;
    world.model().will_call("generate_image", json!({"prompt": "hat", "reference": "attached"}));
    ren.replies_to(older, "@bot give this one a hat").await;
    assert_eq!(references(&service), [RED]);
}

#[tokio::test]
async fn moderation_is_eased_only_under_an_age_restriction() {
    for (provider, field, strict, eased) in [
        ("openai", "/moderation", json!("auto"), json!("low")),
        ("gemini", "/safetySettings/0/threshold", json!("BLOCK_MEDIUM_AND_ABOVE"), json!(null)),
    ] {
        let (world, service) = with_painter(provider).await;
        let ren = world.member("Ren");
        let sent = || service.last_request().fields.pointer(field).cloned().unwrap_or_default();
        for (member, expected) in [(&ren, strict), (&ren.visiting(adults_thread(&world)), eased)] {
            draw(&world, member, "").await;
            assert_eq!(sent(), expected);
            member.runs("/tool imagine prompt:a heron").await;
            assert_eq!(sent(), expected);
        }
    }
}

#[tokio::test]
async fn a_refused_or_unusable_picture_costs_one_error_and_is_billed_once_at_most() {
    let blocked = json!({"error": {"code": "moderation_blocked", "message": "Rejected"}});
    let ended = |reason| Mishap::Answer(200, json!({"candidates": [{"finishReason": reason}]}));
    let given = |data| Mishap::Answer(200, json!({"data": [data]}));
    for (provider, mishap, cause, billed) in [
        ("openai", Mishap::Answer(400, blocked), "content filter", 0),
        ("openai", given(json!({"b64_json": "bm8gcGljdHVyZQ=="})), "no picture", 1),
        ("openai", given(json!({"url": "/elsewhere.png?a"})), "could not be understood", 1),
        ("openai", Mishap::Endless, "larger than 32 MiB", 1),
        ("gemini", ended("IMAGE_SAFETY"), "content filter", 1),
        ("gemini", ended("NO_IMAGE"), "without a picture", 1),
        ("automatic1111", Mishap::Answer(404, json!({"detail": "Not Found"})), "`--api`", 0),
    ] {
        let named = |it: &mut tabane_llm::ServiceConfig| it.model = Some("test-image".into());
        let (world, service) = with_service(ServiceKind::Image, provider, named).await;
        service.will(mishap);
        assert_holds(&draw(&world, &world.member("Ren"), "").await, &[cause]);
        assert_eq!((service.requests().len(), spent(&world, "test-image").await.0), (1, billed));
        assert_eq!(posted(&world), []);
    }
}

#[tokio::test]
async fn a_reply_has_two_pictures_and_a_stop_ends_the_wait_for_one() {
    let (world, service) = with_painter("openai").await;
    let ren = world.member("Ren");
    let again = |script: Script, _| script.and_call("generate_image", json!({"prompt": "a heron"}));
    world.model().will((0..3).fold(Script::empty(), again));
    ren.says("@bot three herons").await;
    assert_eq!(posted(&world).len(), 2);

    service.will(Mishap::Stall);
    world.model().will_call("generate_image", json!({"prompt": "an egret"}));
    ren.posts("@bot one more", |_| {});
    world.until(async || service.requests().len() == 3).await;
    ren.runs("/tool stop").await;
    world.idle(ren.at).await;
    assert_eq!((posted(&world).len(), spent(&world, OPENAI_MODEL).await.0), (2, 3));
}

#[tokio::test]
async fn imagine_posts_for_everyone_or_else_gives_its_caller_the_picture() {
    let (world, service) = with_painter("openai").await;
    let ren = world.member("Ren");
    ren.uploads("/tool imagine prompt:a heron shape:landscape", &[("picture", upload(RED))]).await;
    assert_eq!(world.town.notices(ren.at), ["🎨 Ren: a heron"]);
    assert_eq!((posted(&world).len(), references(&service)), (1, vec![RED]));
    assert_eq!(service.last_request().fields["size"], "1536x1024");

    world.town.refuse("post", phrase!("message-gone"));
    assert_eq!(
        ren.runs("/tool imagine prompt:an egret").await.file.unwrap().bytes,
        drawn_picture()
    );
}

#[tokio::test]
async fn imagine_says_why_it_cannot_before_anything_is_paid() {
    let line = "/tool imagine prompt:a heron";
    assert_holds(&World::new().await.member("Ren").is_refused(line).await, &["tabane setup"]);

    let (world, service) = with_painter("openai").await;
    let ren = world.member("Ren");
    let broken = Upload::from_bytes("it.png", &b"no picture"[..]);
    ren.is_refused_with(line, &[("picture", broken)]).await;
    assert_holds(&ren.is_refused(&format!("{line} persona:Tabane")).await, &["no avatar"]);
    world.manager().runs("/server spending member_daily:0.1").await;
    assert_holds(&ren.is_refused(line).await, &["$0.10"]);
    world.manager().runs("/capabilities manage imagegen enabled:false").await;
    assert_holds(&ren.is_refused(line).await, &["/capabilities manage imagegen"]);
    assert!(service.requests().is_empty());
}

#[tokio::test]
async fn a_draft_outlives_a_failed_avatar_and_keeps_a_drawn_one() {
    let (world, service) = with_painter("openai").await;
    let manager = world.manager().visiting(adults_thread(&world));
    let draft =
        json!({"name": "Sagi", "prompt": "You are {bot}.", "attributes": ["{bot} is grey."]});
    world.model().takes_notes(move |_| Script::say(&draft.to_string()));
    service.will(Mishap::Answer(500, json!({})));
    let button = |buttons: &[Button], label: &str| {
        buttons.iter().find(|it| it.label.contains(label)).unwrap().clone()
    };

    let failed = manager.runs("/persona generate idea:a heron draw_avatar:true").await;
    assert_holds(&failed.text, &["Sagi", "No avatar was drawn"]);
    let drawn = manager.presses(&button(&failed.buttons, "Draw")).await;
    let sent = service.last_request().fields;
    assert_holds(sent["prompt"].as_str().unwrap(), &["a heron", "Sagi is grey."]);
    assert_eq!(sent["moderation"], "auto");

    manager.presses(&button(&drawn.buttons, "Keep")).await;
    let here = world.engine().context(manager.at).await.unwrap();
    let avatar = here.records.setup.personas.iter().find_map(|it| it.avatar.clone()).unwrap();
    let stored = world.engine().store().image(here.server.id, &avatar).await.unwrap();
    assert_eq!(stored, Some(drawn.file.unwrap().bytes));
}

#[tokio::test]
async fn a_picture_too_heavy_for_discord_is_posted_as_a_jpeg() {
    let (world, service) = with_painter("automatic1111").await;
    let heavy = [drawn_picture(), vec![0; 9 << 20]].concat();
    service.will(Mishap::Answer(200, json!({"images": [encoded(&heavy)]})));
    world.member("Ren").runs("/tool imagine prompt:a heron").await;
    let [file] = &posted(&world)[..] else { panic!() };
    assert_eq!((&*file.name, &*file.content_type), ("picture.jpeg", "image/jpeg"));
    assert!(file.bytes.len() < 8 << 20);
}

#[tokio::test]
async fn a_fifth_picture_waits_for_one_of_four_to_end() {
    let (world, _service) = with_painter("openai").await;
    let engine = world.engine();
    let tariff = engine.services().outside.tariff(ServiceKind::Image).unwrap();
    let mut places: Vec<_> = (0..9).map_while(|_| tariff.permit().now_or_never()).collect();
    assert_eq!(places.len(), 4);
    places.pop();
    assert!(tariff.permit().await.is_ok());
}
