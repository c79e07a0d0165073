//! A reminder comes at its time, in character if it can, and pings its owner alone.

use tabane_domain::{Phrase, limits, markup};
use tabane_testkit::provider::{Fault, Script};

use super::*;

#[tokio::test]
async fn the_persona_delivers_a_reminder_at_its_time_and_the_prompt_says_why() {
    let world = world().await;
    let ren = world.member("Ren");
    let set = ren.runs("/reminder add text:feed the cat when:in 20 minutes").await.text;
    let due = time("2027-03-10T12:20:00Z");
    assert!(set.contains(&markup::timestamp(due)) && set.contains("#general"), "{set}");

    let_pass(&world, MINUTE * 19).await;
    assert_eq!(replies(&world), [""; 0]);
    world.model().will_say("Dinner time for a certain someone!");
    let_pass(&world, MINUTE).await;

    let mention = markup::mention(ren.account.id);
    assert_eq!(
        replies(&world),
        [format!("{mention} Dinner time for a certain someone!\n-# ⏰ feed the cat")]
    );
    let sent = world.model().only_request().text();
    assert!(
        sent.contains("a reminder that Ren asked for on 2027-03-10 (Wed")
            && sent.contains("\"feed the cat\""),
        "{sent}"
    );
    assert!(String::from_utf8_lossy(&world.last_snapshot().await).contains("feed the cat"));
    let_pass(&world, DAY).await;
    assert_eq!(
        (
            replies(&world).len(),
            count(&world, "reminders").await,
            count(&world, "jobs").await - count(&world, "jobs WHERE kind <> 'reminders'").await
        ),
        (1, 0, 0)
    );
}

#[tokio::test]
async fn a_week_of_repeats_follows_each_owners_summer_time() {
    let world = world().await;
    let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
    ren.runs("/personal timezone zone:new york").await;
    aoi.runs("/personal timezone zone:東京").await;
    ren.runs("/reminder add text:stand-up when:9am repeat:weekdays").await;
    aoi.runs("/reminder add text:ゴミ出し when:明日９時 repeat:毎週").await;

    let mut fired = Vec::new();
    for _ in 0..9 * 24 {
        let before = replies(&world).len();
        let_pass(&world, HOUR).await;
        let now = world.town.clock.now().strftime("%a %d %R").to_string();
        fired.extend(
            replies(&world)[before..]
                .iter()
                .map(|it| format!("{now} {}", it.rsplit(' ').next().unwrap())),
        );
    }
    let expected = [
        "Wed 10 14:00 stand-up",
        "Thu 11 00:00 ゴミ出し",
        "Thu 11 14:00 stand-up",
        "Fri 12 14:00 stand-up",
        "Mon 15 13:00 stand-up",
        "Tue 16 13:00 stand-up",
        "Wed 17 13:00 stand-up",
        "Thu 18 00:00 ゴミ出し",
        "Thu 18 13:00 stand-up",
    ];
    assert_eq!(fired, expected);
}

#[tokio::test]
async fn after_downtime_a_run_of_missed_repeats_comes_once_and_says_that_it_is_late() {
    let world = world().await;
    world.member("Ren").runs("/reminder add text:pills when:13:00 repeat:daily").await;
    world.stop().await;
    world.town.set_time(time("2027-03-13T20:00:00Z"));
    world.start().await;
    let_pass(&world, MINUTE).await;

    let due = markup::timestamp(time("2027-03-10T13:00:00Z"));
    let [late] = &replies(&world)[..] else { panic!("{:?}", replies(&world)) };
    assert!(
        late.ends_with(&format!("It was due {due}, and stands for the repeats since.")),
        "{late}"
    );
    assert!(world.model().only_request().text().contains("comes late"));
    let_pass(&world, HOUR * 17 - MINUTE).await;
    assert!(replies(&world)[1].ends_with("⏰ pills"));
}

#[tokio::test]
async fn it_is_plain_text_when_the_model_fails_breaks_off_or_says_nothing_or_a_cap_is_reached() {
    for trouble in ["fails", "breaks off", "says nothing", "cap"] {
        let world = world().await;
        let ren = world.member("Ren");
        match trouble {
            "fails" => world.model().will_keep_failing(Fault::BadKey),
            "breaks off" => world.model().will(Script::say("Half a").then_break()),
            "says nothing" => (0..3).for_each(|_| world.model().will(Script::empty())),
            _ => drop(world.manager().runs("/server spending member_daily:1 tokens").await),
        }
        ren.runs("/reminder add text:call Mum when:in 5 minutes").await;
        let_pass(&world, MINUTE * 5).await;
        let plain = format!("{} ⏰ call Mum", markup::mention(ren.account.id));
        assert_eq!(replies(&world), [plain], "{trouble}");
        assert_eq!(world.town.notices(ren.at), [""; 0], "{trouble}");
    }
}

#[tokio::test]
async fn neither_its_text_nor_the_model_can_ping_anyone_else() {
    let world = world().await;
    let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
    aoi.says("@bot hello").await;
    ren.runs(&format!(
        "/reminder add text:wake @aoi <@{}> @everyone when:in 5 minutes",
        aoi.account.id
    ))
    .await;
    world.model().will_say("Up you get, @aoi! @ren said so.");
    let_pass(&world, MINUTE * 5).await;
    let (_, post) = world.town.posts(ren.at).pop().unwrap();
    assert!(post.text.starts_with("Up you get, @aoi! <@"), "{}", post.text);
    assert_eq!(post.pings, [ren.account.id]);
}

#[tokio::test]
async fn a_doubtful_time_is_asked_about_and_a_bad_one_refused() {
    let world = world().await;
    let ren = world.member("Ren");
    let question = ren.runs("/reminder add text:bins when:tomorrow at nine").await;
    assert_eq!((question.buttons.len(), count(&world, "reminders").await), (2, 0));
    let set = ren.presses(&question.buttons[1]).await.text;
    assert!(set.contains(&markup::timestamp(time("2027-03-11T21:00:00Z"))), "{set}");
    assert!(set.contains("read in UTC"), "{set}");

    ren.runs("/personal timezone zone:New York").await;
    assert!(!ren.runs("/reminder add text:x when:2027-03-14 02:30").await.buttons.is_empty());
    assert!(ren.is_refused("/reminder add text:x when:2020-01-01 09:00").await.contains("pas"));
    assert!(
        ren.is_refused("/reminder add text:x when:in 1 hour repeat:every 5 minutes")
            .await
            .contains("30")
    );
    ren.is_refused("/reminder add text:x when:when pigs fly").await;
    ren.is_refused("/personal timezone zone:Atlantis").await;
    for _ in 1..limits::REMINDERS {
        ren.runs("/reminder add text:x when:in 1 day").await;
    }
    assert!(
        ren.is_refused("/reminder add text:x when:in 1 day").await.contains("/reminder remove")
    );
}

#[tokio::test]
async fn only_its_owner_lists_and_removes_it() {
    let world = world().await;
    let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
    ren.runs("/reminder add text:buy a ring when:in 2 hours").await;
    assert!(!aoi.runs("/reminder list").await.text.contains("ring"));
    aoi.is_refused("/reminder remove id:1").await;
    assert_eq!(ren.is_offered("/reminder remove", "id").await, ["[1] 2027-03-10 14:00 buy a ring"]);
    assert!(ren.runs("/reminder remove id:1").await.text.contains("buy a ring"));
    let_pass(&world, DAY).await;
    assert_eq!(replies(&world), [""; 0]);
}

#[tokio::test]
async fn it_is_dropped_where_its_channel_has_gone_or_its_owner_cannot_see_it() {
    for trouble in ["gone", "unseen", "off", "muted"] {
        let world = world().await;
        let ren = world.member("Ren").visiting(world.town.channel("plans"));
        ren.says("@bot hello").await;
        ren.runs("/reminder add text:the surprise when:in 5 minutes").await;
        match trouble {
            "gone" => world.town.archive(ren.at),
            "unseen" => world.town.shut_out(ren.at, ren.account.id),
            "off" => drop(world.manager().runs("/server channel mode:off channel:plans").await),
            _ => drop(world.manager().runs("/server user-blacklist add user:ren kind:mute").await),
        }
        let_pass(&world, HOUR).await;
        assert_eq!(
            (
                world.town.replies(ren.at).len(),
                replies(&world).len(),
                count(&world, "reminders").await
            ),
            (1, 0, 0),
            "{trouble}"
        );
    }
}

#[tokio::test]
async fn it_waits_while_its_gate_is_closed() {
    let world = world().await;
    let ren = world.member("Ren");
    ren.runs("/reminder add text:tea when:in 5 minutes").await;
    world.manager().runs("/capabilities manage reminders enabled:false").await;
    assert!(ren.is_refused("/reminder add text:x when:in 1 day").await.contains("reminders"));
    let sent = ren.asks("remind me at five").await;
    assert!(sent.contains("promise none") && !sent.contains("tea\n"), "{sent}");
    let_pass(&world, HOUR).await;
    assert_eq!(replies(&world).len(), 1);
    world.manager().runs("/capabilities manage reminders enabled:true").await;
    let_pass(&world, MINUTE * 10).await;
    assert!(replies(&world)[1].contains("⏰ tea\n-# This is late"));
}

#[tokio::test]
async fn it_is_held_back_while_nobody_can_tell_who_sees_the_channel_and_given_up_after_a_day() {
    let world = world().await;
    world.member("Ren").runs("/reminder add text:tea when:in 5 minutes").await;
    world.town.refuse("is_seen_by", Phrase::new("shutting-down"));
    // Time in which the bot was down does not count.
    let_pass(&world, DAY * 3).await;
    for _ in 0..23 * 6 {
        let_pass(&world, MINUTE * 10).await;
    }
    assert_eq!(count(&world, "reminders").await, 1);
    for _ in 0..12 * 6 {
        let_pass(&world, MINUTE * 10).await;
    }
    assert_eq!((replies(&world).len(), count(&world, "reminders").await), (0, 0));
}

#[tokio::test]
async fn many_that_are_due_together_each_get_their_own_post() {
    let world = world().await;
    for name in ["Ren", "Aoi", "Ren"] {
        world.member(name).runs("/reminder add text:raid when:13:00").await;
    }
    let_pass(&world, HOUR).await;
    let pinged: Vec<_> =
        world.town.posts(world.general()).into_iter().flat_map(|it| it.1.pings).collect();
    assert_eq!(pinged, ["Ren", "Aoi", "Ren"].map(|name| world.member(name).account.id));
}

#[tokio::test]
async fn after_a_restart_a_retry_does_not_replace_a_reminder_with_an_answer() {
    let world = world().await;
    let ren = world.member("Ren");
    ren.runs("/reminder add text:feed the cat when:in 20 minutes").await;
    let_pass(&world, MINUTE * 20).await;
    world.restart().await;
    assert!(ren.is_refused("/tool retry").await.contains("answered no message"));
    assert!(replies(&world).pop().unwrap().contains("feed the cat"));
}
