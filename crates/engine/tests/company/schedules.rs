//! A manager's timed posts.

use tabane_domain::UserId;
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

#[tokio::test]
async fn it_holds_nothing_of_the_manager_who_added_it_and_may_have_nothing_to_say() {
    let world = world().await;
    world.manager().runs("/memory personal add text:has asthma").await;
    world.manager().runs("/server schedule add prompt:a digest when:13:00").await;
    world.model().will_say("[silent]");
    let_pass(&world, HOUR).await;
    assert!(!world.model().only_request().text().contains("asthma"));
    assert_eq!(world.town.posts(world.general()), []);
}

#[tokio::test]
async fn it_is_the_servers_cost_but_a_retry_or_one_in_a_dm_is_its_persons() {
    let world = world().await;
    let (manager, ren) = (world.manager(), world.member("Ren").in_dm());
    for owner in [&manager, &ren] {
        owner.runs("/server schedule add prompt:a digest when:13:00").await;
    }
    let_pass(&world, HOUR).await;
    world.idle(ren.at).await;
    let calls = async |user| count(&world, &format!("spending WHERE user_id = {user}")).await;
    assert_eq!(
        [
            calls(UserId::UNASKED).await,
            calls(ren.account.id).await,
            calls(manager.account.id).await
        ],
        [1, 1, 0]
    );
    manager.runs("/tool retry").await;
    world.idle(manager.at).await;
    assert_eq!(calls(manager.account.id).await, 1);
}
