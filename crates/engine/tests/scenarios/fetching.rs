//! What a fetch of history may take away, and what it may not.

use jiff::SignedDuration;
use tabane_domain::{MessageId, phrase};
use tabane_testkit::world::World;

const HOUR: SignedDuration = SignedDuration::from_hours(1);

async fn stored(world: &World) -> i64 {
    world.database.number("SELECT COUNT(*) FROM messages").await
}

/// A world with 251 stored messages, and the oldest of them.
async fn with_archive() -> (World, MessageId) {
    let world = World::new().await;
    let ren = world.member("Ren");
    let oldest = world.town.seed(ren.at, &ren.account, "the locker code is ZQ41", HOUR * 9);
    world.town.seed_chatter(ren.at, &ren.account, 250, HOUR);
    world.manager().runs("/memory history import").await;
    (world, oldest)
}

#[tokio::test]
async fn a_short_page_deletes_nothing_older() {
    for longest in [99, 7, 1, 0] {
        let (world, _) = with_archive().await;
        world.town.shorten_pages(longest);
        world.restart().await;
        assert!(world.member("Aoi").asks("what is the locker code?").await.contains("ZQ41"));
        assert_eq!(stored(&world).await, 253, "pages of {longest}");
    }
}

#[tokio::test]
async fn an_import_reads_on_past_short_pages_and_takes_over_deletions() {
    let (world, oldest) = with_archive().await;
    world.town.shorten_pages(40);
    world.town.remove(world.general(), oldest);
    let answer = world.manager().runs("/memory history import").await.text;
    assert!(answer.contains("read: 250") && answer.contains("Stored already: 250"), "{answer}");
    assert_eq!(stored(&world).await, 250);
}

#[tokio::test]
async fn a_channel_that_was_emptied_while_the_bot_was_down_is_emptied_in_the_store() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let said = [ren.says("@bot a quokka").await, ren.says("a numbat").await];
    world.stop().await;
    for id in said.into_iter().chain([world.town.posts(ren.at)[0].0]) {
        world.town.remove(ren.at, id);
    }
    world.start().await;
    world.manager().snapshot("").await;
    assert_eq!(stored(&world).await, 0);
}

#[tokio::test]
async fn an_import_accounts_for_each_message_that_it_does_not_add() {
    let world = World::new().await;
    let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
    aoi.runs("/personal privacy hidden:true").await;
    for (author, days) in [(&ren, 400), (&ren, 1), (&aoi, 1)] {
        world.town.seed(ren.at, &author.account, "hello", HOUR * 24 * days);
    }
    let answer = world.manager().runs("/memory history import").await.text;
    for part in [
        "read: 3. New to recall: 1",
        "Older than 365 days, like all before them: 1",
        "forgotten: 1",
    ] {
        assert!(answer.contains(part), "{answer}");
    }
}

#[tokio::test]
async fn another_channel_is_caught_up_on_before_anything_of_it_is_used() {
    let world = World::new().await;
    let (ren, games) = (world.member("Ren"), world.town.channel("games"));
    ren.visiting(games).says("@bot hello").await;
    let secret = ren.visiting(games).says("my locker code is ZQ41").await;
    ren.visiting(games).says("my locker is the blue one").await;
    world.stop().await;
    world.town.remove(games, secret);
    world.start().await;
    let prompt = ren.asks("what is my locker code?").await;
    assert!(prompt.contains("the blue one") && !prompt.contains("ZQ41"), "{prompt}");
}

#[tokio::test]
async fn a_channel_that_cannot_be_caught_up_on_is_left_out() {
    let world = World::new().await;
    let ren = world.member("Ren");
    ren.visiting(world.town.channel("games")).says("@bot my locker code is ZQ41").await;
    world.restart().await;
    world.town.refuse("history", phrase!("no-history-here"));
    assert!(!ren.asks("what is my locker code?").await.contains("ZQ41"));
}
