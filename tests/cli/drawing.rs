//! A drawn picture, from the service to a Discord channel and to the terminal.

use serde_json::json;
use tabane_testkit::discord::{ATTACH_FILES, TIMEOUT, World};
use tabane_testkit::services::{MockService, SERVICE_KEY, drawn_picture};

use crate::{assert_holds, with_discord, with_model};

#[tokio::test]
async fn pictures_reach_discord_and_are_not_paid_for_where_they_could_not() {
    let ((tabane, model, discord), service) =
        (with_discord().await, MockService::start("gemini").await);
    let tabane = tabane
        .with("TABANE_IMAGE_PROVIDER", "gemini")
        .with("TABANE_IMAGE_URL", &service.url)
        .with("TABANE_IMAGE_API_KEY", SERVICE_KEY);
    let (ren, art, plain) = {
        let mut world = discord.world();
        world.callback_time = Some(TIMEOUT);
        let guild = world.add_guild("Harbour");
        let (art, plain) = (world.add_channel(guild, "art"), world.add_channel(guild, "plain"));
        world.overwrite(plain, guild, 0, ATTACH_FILES);
        (world.add_member(guild, "Ren", &[]), art, plain)
    };
    let bot = tabane.start(&["run"]);
    bot.wait_for("is online").await;
    let has_pictures = |count| {
        move |world: &World| {
            let posts = world.ours(art).into_iter().filter(|it| !it.files.is_empty());
            let drawn = posts.filter(|it| !it.is_private() && world.file(it) == drawn_picture());
            (drawn.count() == count).then_some(())
        }
    };
    model.will_call("generate_image", json!({"prompt": "a heron"}));
    discord.world().mention(ren, art, "draw a heron");
    discord.until("the persona's picture", has_pictures(1)).await;
    discord.until("commands", |world| world.commands.first().map(drop)).await;
    discord.world().slash(ren, art, "tool imagine", json!({"prompt": "an egret"}));
    discord.until("the command's picture", has_pictures(2)).await;

    let refused = discord.world().slash(ren, plain, "tool imagine", json!({"prompt": "a crane"}));
    discord.answer(refused, "Attach Files").await;
    assert_eq!(service.requests().len(), 2);
    assert_eq!(discord.world().refused(), []);
}

#[tokio::test]
async fn the_terminal_names_a_drawn_picture() {
    let ((tabane, _model), service) =
        (with_model().await, MockService::start("automatic1111").await);
    let tabane =
        tabane.with("TABANE_IMAGE_PROVIDER", "A1111").with("TABANE_IMAGE_URL", &service.url);
    assert_holds(&tabane.chat("/tool imagine prompt:a heron").await, &["a heron", "picture.png"]);
}
