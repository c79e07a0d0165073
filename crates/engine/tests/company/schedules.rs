//! A manager's timed posts.

use tabane_testkit::provider::Fault;

use super::*;

#[tokio::test]
async fn a_timed_post_is_written_from_its_instructions_and_pings_nobody() {
    let world = world().await;
    let (manager, news) = (world.manager(), world.town.channel("news"));
    world.member("Ren").says("@bot the regatta is on Saturday").await;
    manager.runs("/persona create name:Hina").await;
    manager.runs("/server spending member_daily:1 tokens").await;
    world.member("Ren").is_refused("/server schedule add prompt:spam when:8am").await;
    manager.runs("/server schedule add prompt:As {{char}}, tell of the regatta when:8am repeat:daily channel:news persona:Hina").await;
    assert!(manager.runs("/server schedule list").await.text.contains("every day, in #news"));

    world.model().will_say("Good morning, @morgan and @ren!");
    let_pass(&world, HOUR * 20).await;
    let (_, post) = world.town.posts(news).pop().unwrap();
    assert_eq!(
        (&*post.text, post.pings, post.identity.unwrap().name),
        ("Good morning, @morgan and @ren!", vec![], "Hina".into())
    );
    let sent = world.model().last_request().text();
    assert!(
        sent.contains("As Hina, tell of the regatta") && sent.contains("regatta is on Saturday"),
        "{sent}"
    );

    manager.runs("/server schedule remove id:1").await;
    let_pass(&world, DAY).await;
    assert_eq!(world.town.posts(news).len(), 1);
}

#[tokio::test]
async fn one_that_fails_says_why_never_shows_its_instructions_and_comes_again() {
    let world = world().await;
    world
        .manager()
        .runs("/server schedule add prompt:a secret brief when:13:00 repeat:daily")
        .await;
    world.model().will_keep_failing(Fault::BadKey);
    let_pass(&world, HOUR).await;
    let notices = world.town.notices(world.general());
    assert!(replies(&world).is_empty() && notices.len() == 1 && !notices[0].contains("brief"));
    let_pass(&world, DAY).await;
    assert_eq!(replies(&world).len(), 1);
}
