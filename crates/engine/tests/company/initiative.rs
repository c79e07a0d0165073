//! A persona speaks first seldom, at the right moment, and only of what may be heard.

use tabane_testkit::note_taker;
use tabane_testkit::world::Actor;

use super::*;

const EXAM: &str = "open! has an exam on 2027-03-12";

async fn noting() -> World {
    let world = world().await;
    world.model().takes_notes(note_taker::script);
    world
}

/// Has this noted, with a person's line as the channel's last.
async fn tells(world: &World, speaker: &Actor<'_>, plan: &str) {
    speaker.says("@bot hello").await;
    speaker.says(plan).await;
    world.update_notes(speaker.at).await;
}

fn follow_ups(world: &World) -> Vec<String> {
    let all = world.model().requests().into_iter().map(|request| request.text());
    all.filter(|sent| sent.contains("Your notes have this still open")).collect()
}

/// Lets hours pass, and gives the times at which the model was asked to follow up.
async fn follow_up_times(world: &World, hours: usize) -> Vec<String> {
    let mut times = Vec::new();
    for _ in 0..hours {
        let before = follow_ups(world).len();
        let_pass(world, HOUR).await;
        times.extend(
            (follow_ups(world).len() > before)
                .then(|| world.town.clock.now().strftime("%d %R").to_string()),
        );
    }
    times
}

#[tokio::test]
async fn an_open_thread_is_followed_up_once_after_its_day_within_waking_hours_and_without_a_ping() {
    let world = noting().await;
    let ren = world.member("Ren");
    world.manager().runs("/server initiative level:medium").await;
    tells(&world, &ren, EXAM).await;
    world.model().will_say("@ren how did the exam go?");

    assert_eq!(follow_up_times(&world, 72).await, ["13 09:00"]);
    assert!(follow_ups(&world)[0].contains("HAS AN EXAM ON 2027-03-12"));
    let (_, post) = world.town.posts(ren.at).pop().unwrap();
    assert_eq!((&*post.text, post.pings), ("@ren how did the exam go?", vec![]));
    // Hours later, the answer needs no mention.
    ren.says("I passed!").await;
    assert_eq!(replies(&world).len(), 3);
    ren.says("anyway").await;
    assert_eq!(follow_up_times(&world, 72).await, [""; 0]);
}

#[tokio::test]
async fn nothing_is_followed_up_that_is_off_closed_private_hearsay_or_declined() {
    for reason in ["off", "closed", "private", "hearsay", "declined", "left", "last word"] {
        let world = noting().await;
        let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
        if reason != "off" {
            world.manager().runs("/server initiative level:high").await;
        }
        ren.says("@bot hi").await;
        match reason {
            "private" => {
                tells(&world, &ren.visiting(world.town.private_channel("staff")), EXAM).await
            }
            "hearsay" => tells(&world, &aoi, &format!("{EXAM}; about Ren")).await,
            _ => tells(&world, &ren, EXAM).await,
        }
        aoi.says("nice weather").await;
        match reason {
            "closed" => tells(&world, &ren, "fact! the exam is cancelled; replaces exam").await,
            "declined" => drop(ren.runs("/personal initiative enabled:false").await),
            "left" => world.town.shut_out(ren.at, ren.account.id),
            "last word" => drop(ren.says("@bot bye").await),
            _ => {}
        }
        let_pass(&world, DAY * 3).await;
        assert_eq!(follow_ups(&world), [""; 0], "{reason}");
    }
}

#[tokio::test]
async fn in_a_dm_it_takes_opting_in_and_never_writes_twice_unanswered() {
    let world = noting().await;
    let ren = world.member("Ren").in_dm();
    ren.says("open! will paint the fence").await;
    ren.says("open! will call the bank").await;
    ren.runs("/memory notes update").await;
    let_pass(&world, DAY).await;
    assert_eq!(follow_ups(&world).len(), 0);

    ren.runs("/personal timezone zone:Tokyo").await;
    ren.runs("/personal initiative enabled:true").await;
    for _ in 0..4 * 24 {
        let_pass(&world, HOUR).await;
        world.idle(ren.at).await;
    }
    assert_eq!(follow_ups(&world).len(), 1);
    ren.says("still here").await;
    let_pass(&world, DAY - HOUR * 6).await;
    world.idle(ren.at).await;
    assert_eq!(follow_ups(&world).len(), 2);
}

#[tokio::test]
async fn a_manager_can_see_a_follow_up_at_once() {
    let world = noting().await;
    let button = world.manager().runs("/server initiative level:low").await.buttons.remove(0);
    assert!(world.manager().presses(&button).await.text.contains("nothing to follow up"));
    tells(&world, &world.member("Ren"), EXAM).await;
    world.manager().presses(&button).await;
    world.idle(world.general()).await;
    assert_eq!(follow_ups(&world).len(), 1);
}

async fn interested(level: &str) -> World {
    let world = world().await;
    world.manager().runs("/persona attribute add text:Loves chess and old lighthouses").await;
    let answer =
        world.manager().runs(&format!("/server initiative level:{level} hours:0-24")).await;
    assert!(answer.text.contains("chess / old lighthouses"), "{}", answer.text);
    world
}

#[tokio::test]
async fn it_joins_talk_of_its_interests_and_may_stay_silent() {
    let world = interested("high").await;
    let ren = world.member("Ren");
    ren.says("lovely weather").await;
    ren.says("https://example.com/chess").await;
    ren.says("((chess later?))").await;
    assert_eq!(world.model().requests().len(), 0);

    world.model().will_say("[silent]");
    ren.says("anyone for chess?").await;
    assert!(world.model().only_request().text().contains("something that you care about: chess"));
    assert_eq!(world.town.posts(ren.at), []);
    assert!(!world.town.take_calls().contains(&"typing"));

    ren.chatters(20).await;
    let_pass(&world, MINUTE * 15).await;
    ren.says("we saw a lighthouse").await;
    assert_eq!(replies(&world).len(), 1);
}

#[tokio::test]
async fn it_leaves_alone_those_who_opt_out_the_night_and_its_own_conversation() {
    for reason in ["declined", "hidden", "night", "just spoke"] {
        let world = interested("high").await;
        let ren = world.member("Ren");
        match reason {
            "declined" => drop(ren.runs("/personal initiative enabled:false").await),
            "hidden" => drop(ren.runs("/personal privacy hidden:true").await),
            "night" => {
                drop(world.manager().runs("/server initiative level:high hours:13時〜11時").await)
            }
            _ => drop(ren.says("@bot hello").await),
        }
        let before = world.model().requests().len();
        ren.says("anyone for chess?").await;
        assert_eq!(world.model().requests().len(), before, "{reason}");
    }
}

/// Talks of chess for a day, and gives how often the persona joined in.
async fn day_of_chess(world: &World, is_answered: bool) -> usize {
    let (ren, mut joined) = (world.member("Ren"), 0);
    for _ in 0..47 {
        ren.chatters(20).await;
        let before = replies(world).len();
        ren.says("more chess").await;
        if replies(world).len() > before {
            joined += 1;
            if is_answered {
                ren.reacts(world.town.posts(ren.at).pop().unwrap().0, "👍").await;
            }
        }
        world.town.set_time(world.town.clock.now() + MINUTE * 30);
    }
    joined
}

#[tokio::test]
async fn it_keeps_to_its_daily_limit_and_backs_off_when_ignored() {
    assert_eq!(day_of_chess(&interested("high").await, true).await, 10);
    // After half an hour, one, two, and then every four.
    assert_eq!(day_of_chess(&interested("high").await, false).await, 8);
}

#[tokio::test]
async fn the_default_persona_has_no_interests() {
    for language in ["en", "ja"] {
        let world = super::world().await;
        world.manager().runs(&format!("/server language language:{language}")).await;
        assert!(
            world
                .manager()
                .runs("/server initiative level:low")
                .await
                .text
                .contains("names no interests")
        );
    }
}
