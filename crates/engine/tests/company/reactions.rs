//! Reactions in the prompt, from the persona, and as conditioning.

use serde_json::json;
use tabane_testkit::provider::Script;

use super::*;

#[tokio::test]
async fn reactions_show_at_the_end_and_leave_the_cached_prefix_alone() {
    let world = world().await;
    let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
    let news = ren.says("@bot I got the job").await;
    let before = aoi.asks("did you hear?").await;
    aoi.reacts(news, "🎉").await;
    aoi.reacts(news, "🎉").await;
    world.member("Lurker").reacts(news, "🎉").await;
    ren.edits(news, "<@900000000000002> I got the job").await;

    let after = ren.asks("well?").await;
    assert!(after.contains("🎉 ×2 (Aoi)]"), "{after}");
    let shared =
        before.split("did you hear?").next().unwrap().split("I got the job").next().unwrap();
    assert!(after.starts_with(shared) && after.find("🎉") > after.find("did you hear?"), "{after}");

    aoi.runs("/personal privacy hidden:true").await;
    assert!(ren.asks("and now?").await.contains("🎉 ×1]"));
    world.manager().runs("/capabilities manage reactions enabled:false").await;
    assert!(!ren.asks("and now?").await.contains("🎉"));
}

#[tokio::test]
async fn a_reaction_may_be_the_whole_answer() {
    for (arguments, calls) in
        [(json!({"emoji": "❤️", "only": true}), 1), (json!({"emoji": "❤️"}), 2)]
    {
        let world = world().await;
        world.model().will_call("react", arguments);
        (1..calls).for_each(|_| world.model().will(Script::empty()));
        let thanks = world.member("Ren").says("@bot thanks!").await;
        assert_eq!(world.town.reactions(), [(thanks, "❤️".to_owned())]);
        assert_eq!(
            (world.town.posts(world.general()), world.model().requests().len()),
            (vec![], calls)
        );
        assert!(world.member("Ren").asks("bye").await.contains("❤️ (you)"));
    }
}

#[tokio::test]
async fn what_is_no_emoji_is_refused_and_words_follow() {
    let world = world().await;
    for emoji in [":thumbsup:", "a", "あ", "👍👍", "../@me"] {
        world.model().will_call("react", json!({"emoji": emoji, "only": true}));
        world.member("Ren").says("@bot thanks!").await;
    }
    assert_eq!((world.town.reactions(), replies(&world).len()), (vec![], 5));
}

#[tokio::test]
async fn reactions_of_those_present_count_as_conditioning_if_the_server_wants() {
    let world = world().await;
    let (ren, staff) = (world.member("Ren"), world.town.private_channel("staff"));
    let reply = async |asker: &tabane_testkit::world::Actor<'_>, text| {
        world.model().will_say(text);
        asker.says("@bot a pun, please").await;
        world.town.posts(asker.at).pop().unwrap().0
    };
    let (good, bad) = (reply(&ren, "A fine pun.").await, reply(&ren, "A poor pun.").await);
    let secret = reply(&ren.visiting(staff), "A staff pun.").await;
    ren.reacts(good, "👍").await;
    assert_eq!(count(&world, "ratings").await, 0);

    world.manager().runs("/conditioning reactions enabled:true").await;
    ren.reacts(good, "😂").await;
    ren.reacts(bad, "👎").await;
    ren.visiting(staff).reacts(secret, "👍").await;
    world.member("Lurker").reacts(bad, "👍").await;
    world.restart().await;
    let sent = ren.asks("another").await;
    assert!(
        sent.contains("liked:\n- 😂 ×1: \"A fine pun.\"")
            && sent.contains("not like:\n- 👎 ×1: \"A poor pun.\""),
        "{sent}"
    );
    assert!(!sent.contains("staff pun") && !sent.contains('👍'), "{sent}");

    ren.takes_back(bad, "👎").await;
    world.delete(ren.at, good).await;
    assert!(!ren.asks("another").await.contains("Replies of yours"));
    ren.runs("/personal privacy hidden:true").await;
    assert_eq!(count(&world, "ratings").await, 0);
}
