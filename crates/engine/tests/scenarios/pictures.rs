//! Avatars, sprites, emojis, stickers, and pictures in messages.

use serde_json::json;
use tabane_domain::{Attachment, Expression, ExpressionId, Upload};
use tabane_testkit::world::{SERVER, World};

pub fn picture(shade: u8) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_pixel(8, 8, [shade].into())
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

pub fn upload(shade: u8) -> Upload {
    Upload::from_bytes("face.png", picture(shade))
}

pub fn expression(id: i64, name: &str) -> Expression {
    Expression {
        id: ExpressionId(id),
        name: name.into(),
        animated: false,
        url: Some(format!("cdn/{id}")),
    }
}

fn attached_picture() -> Attachment {
    Attachment {
        name: "a.png".into(),
        size: 100,
        is_picture: true,
        url: "cdn/a".into(),
        ..Attachment::default()
    }
}

#[tokio::test]
async fn a_sprite_line_goes_out_with_its_picture_and_returns_in_the_history_as_written() {
    let world = World::new().await;
    let manager = world.manager();
    manager
        .uploads("/persona sprites add name:happy usage:good news", &[("image", upload(1))])
        .await;
    world.restart().await;
    world.model().will_say("Oh?\nTabane (happy): Yay!");
    manager.says("@bot I passed").await;

    let posts = world.town.posts(world.general());
    let avatars: Vec<_> = posts
        .iter()
        .map(|(_, post)| post.identity.as_ref().map(|it| it.avatar.is_some()))
        .collect();
    assert_eq!(avatars, [None, Some(true)]);
    assert!(manager.asks("thanks").await.contains("Oh?\nTabane (happy): Yay!"));
}

#[tokio::test]
async fn a_file_that_is_no_image_changes_nothing() {
    let world = World::new().await;
    let text = [("avatar", Upload::from_bytes("me.png", &b"not a picture"[..]))];
    world.manager().is_refused_with("/persona create name:Hina", &text).await;
    assert!(!world.manager().runs("/persona list").await.text.contains("Hina"));
}

#[tokio::test]
async fn five_hundred_emojis_stay_within_their_share_and_all_of_them_work() {
    let world = World::new().await;
    world.town.change_server(SERVER, |it| {
        it.emojis = (1..=500).map(|id| expression(id, &format!("blob_{id}"))).collect()
    });
    world.model().will_say("Hi :blob_1: @ren");
    let prompt = world.member("Ren").asks("hi").await;
    assert!(prompt.contains(":blob_500:") && !prompt.contains(":blob_1:"));
    assert!(world.manager().snapshot("").await.contains("beyond the block's share"));
    let (_, post) = &world.town.posts(world.general())[0];
    assert_eq!(post.text, format!("Hi <:blob_1:1> <@{}>", post.pings[0]));
}

#[tokio::test]
async fn expressions_are_described_from_pictures_where_the_model_can_see() {
    for vision in [false, true] {
        let world = World::with(move |it| it.model.vision = Some(vision)).await;
        world.town.change_server(SERVER, |it| {
            (it.emojis, it.stickers) = (vec![expression(1, "blob")], vec![expression(2, "wave")])
        });
        world.town.host("cdn/1", picture(1));
        world.model().will_say("1. blob: a happy blob\n2. wave: saying hello");
        let manager = world.manager();
        manager.runs("/server expressions initialize").await;
        assert_eq!(
            (world.model().only_request().pictures(), manager.progress.lock().len()),
            (usize::from(vision), 1)
        );
        let snapshot = manager.snapshot("").await;
        assert!(
            snapshot.contains(":blob: — a happy blob")
                && snapshot.contains("- wave — saying hello")
        );
    }
}

#[tokio::test]
async fn a_sticker_follows_the_reply_and_comes_from_the_bot() {
    let world = World::new().await;
    world.town.change_server(SERVER, |server| server.stickers = vec![expression(2, "wave")]);
    world.manager().runs("/persona create name:Kuro").await;
    world.model().will_call("select_sticker_for_response", json!({"name": "Wave"}));
    world.member("Ren").says("bye Kuro").await;
    let posts = world.town.posts(world.general());
    let sent: Vec<_> =
        posts.iter().map(|(_, post)| (post.identity.is_some(), post.sticker)).collect();
    assert_eq!(sent, [(true, None), (false, Some(ExpressionId(2)))]);
}

#[tokio::test]
async fn the_newest_pictures_reach_a_model_that_can_see_and_are_a_note_for_others() {
    for (vision, pictures, note) in
        [(true, 3, "[picture: 4.png]"), (false, 0, "[picture that you cannot see: 4.png]")]
    {
        let world = World::with(move |it| it.model.vision = Some(vision)).await;
        for number in 0..5 {
            let url = format!("cdn/{number}");
            world.town.host(&url, picture(number));
            let file = Attachment {
                name: format!("{number}.png"),
                size: 100,
                is_picture: true,
                url,
                ..Attachment::default()
            };
            world.member("Ren").sends("look", |message| message.attachments = vec![file]).await;
        }
        assert!(world.member("Ren").asks("well?").await.contains(note));
        assert_eq!(world.model().only_request().pictures(), pictures);
    }
}

#[tokio::test]
async fn a_picture_that_could_not_be_downloaded_is_tried_again_in_the_next_turn() {
    let world = World::with(|it| it.model.vision = Some(true)).await;
    let file = attached_picture();
    world.member("Ren").sends("@bot look", |message| message.attachments = vec![file]).await;
    assert_eq!(world.model().last_request().pictures(), 0);
    world.town.host("cdn/a", picture(1));
    world.member("Ren").asks("and now?").await;
    assert_eq!(world.model().last_request().pictures(), 1);
}

#[tokio::test]
async fn a_picture_that_stalled_is_not_waited_for_again() {
    let world = World::with(|it| it.model.vision = Some(true)).await;
    let file = attached_picture();
    world.town.host("cdn/a", picture(1));
    world.town.stall("cdn/a");
    world.member("Ren").sends("@bot look", |message| message.attachments = vec![file]).await;
    world.member("Ren").asks("and now?").await;
    assert_eq!(world.town.replies(world.general()).len(), 2);
    assert_eq!(world.model().last_request().pictures(), 0);
}
