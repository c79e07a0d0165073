//! Who may hear what, by Discord's own roles and overwrites as they change.

use tabane_testkit::discord::*;

use crate::stage::Stage;

const SECRET: &str = "the vault code is 7741";
const QUESTION: &str = "what is the vault code?";

async fn tell_secret(stage: &Stage, channel: Id) {
    stage.ask(stage.aoi, channel, SECRET).await;
    // By the next turn, the first has been stored.
    stage.ask(stage.aoi, channel, "got it?").await;
}

async fn surfaces_in(stage: &Stage, channel: Id) -> bool {
    stage.ask(stage.aoi, channel, QUESTION).await.contains("7741")
}

#[tokio::test]
async fn nothing_leaves_a_dm_a_private_thread_or_a_restricted_channel() {
    let (stage, _bot) = Stage::running().await;
    let (closed, other_dm) = {
        let mut world = stage.world();
        let [staff, adults] = ["staff", "adults"].map(|name| world.add_channel(stage.guild, name));
        world.overwrite(staff, BOT, VIEW_CHANNEL, 0);
        world.overwrite(staff, stage.aoi, VIEW_CHANNEL, 0);
        world.overwrite(staff, stage.guild, 0, VIEW_CHANNEL);
        world.change_channel(adults, |channel| channel.nsfw = true);
        let threads =
            [(stage.general, Kind::PrivateThread), (staff, Kind::Thread), (adults, Kind::Thread)];
        let threads = threads.map(|(parent, kind)| world.add_thread(parent, kind));
        ([[staff, adults, world.add_dm()], threads].concat(), world.add_dm())
    };
    for channel in closed {
        tell_secret(&stage, channel).await;
        assert!(!surfaces_in(&stage, stage.general).await);
    }
    assert!(!surfaces_in(&stage, other_dm).await);
}

#[tokio::test]
async fn each_change_of_roles_and_overwrites_counts_from_the_next_turn() {
    let (stage, _bot) = Stage::running().await;
    let (guild, general) = (stage.guild, stage.general);
    let source = stage.world().add_channel(guild, "lounge");
    tell_secret(&stage, source).await;
    assert!(surfaces_in(&stage, general).await);

    let guests = stage.world().add_role(guild, 0);
    stage.world().overwrite(source, guests, 0, VIEW_CHANNEL);
    assert!(!surfaces_in(&stage, general).await);
    // No overwrite binds an administrator.
    stage.world().set_role(guild, guests, ADMINISTRATOR);
    assert!(surfaces_in(&stage, general).await);

    stage.world().overwrite(source, BOT, 0, VIEW_CHANNEL);
    assert!(!surfaces_in(&stage, general).await);
    let own = stage.world().guilds[&guild].bot_role;
    stage.world().join(guild, BOT, &[own, guests]);
    assert!(surfaces_in(&stage, general).await);

    stage.world().delete_channel(source);
    assert!(!surfaces_in(&stage, general).await);
}

#[tokio::test]
async fn after_a_change_that_cannot_be_read_nothing_crosses() {
    let (stage, _bot) = Stage::running().await;
    let source = stage.world().add_channel(stage.guild, "lounge");
    tell_secret(&stage, source).await;
    let mut update = stage.world().channel_json(source);
    update["permission_overwrites"] = serde_json::json!([{"id": "1", "rule": "of a new kind"}]);
    stage.world().emit(Some(stage.guild), "CHANNEL_UPDATE", &update);
    assert!(!surfaces_in(&stage, stage.general).await);
}
