//! The bot introduces itself once, and a persona greets new members.

use tabane_domain::markup;
use tabane_engine::Event;
use tabane_testkit::world::SERVER;

use super::*;

#[tokio::test]
async fn the_bot_introduces_itself_once_and_not_where_it_already_was() {
    let world = world().await;
    world.member("Ren").says("@bot hello").await;
    let new = world.town.another_server("Lighthouse");
    for at in [world.general(), new, new] {
        world.notify(Event::Invited(at));
    }
    world.stop().await;
    let [said] = &world.town.notices(new)[..] else { panic!() };
    assert!(
        said.contains("mention the bot")
            && said.contains("365 days")
            && said.contains("/personal privacy"),
        "{said}"
    );
    assert_eq!(world.town.notices(world.general()), [""; 0]);
}

#[tokio::test]
async fn a_new_member_is_greeted_in_the_one_chosen_channel() {
    let world = world().await;
    let (lobby, mio) = (world.town.channel("lobby"), world.town.account("Mio"));
    world.manager().runs("/server welcome prompt:Point {{user}} to the rules").await;
    world.manager().runs("/server welcome channel:lobby").await;
    world.model().will_say("Welcome aboard!");
    world.notify(Event::Joined(SERVER, mio.clone()));
    world.until(async || !world.town.posts(lobby).is_empty()).await;

    let (_, post) = world.town.posts(lobby).remove(0);
    assert_eq!(
        (post.text, post.pings),
        (format!("{} Welcome aboard!", markup::mention(mio.id)), vec![mio.id])
    );
    assert!(world.model().only_request().text().contains("Point Mio to the rules"));

    world.idle(lobby).await;
    world.member("Mio").visiting(lobby).says("thanks! where are the rules?").await;
    assert_eq!(world.town.replies(lobby).len(), 2);

    world.manager().runs("/server welcome enabled:false").await;
    world.notify(Event::Joined(SERVER, world.town.account("Sora")));
    world.stop().await;
    assert_eq!(world.model().requests().len(), 2);
}

#[tokio::test]
async fn a_raid_gets_only_a_few_welcomes() {
    let world = world().await;
    world.manager().runs("/server welcome").await;
    let join = |name: &str| world.notify(Event::Joined(SERVER, world.town.account(name)));
    (0..80).for_each(|number| join(&format!("Raider {}", number / 2)));
    world.until(async || replies(&world).len() >= 12).await;
    let_pass(&world, MINUTE).await;
    assert_eq!(replies(&world).len(), 12);
    let_pass(&world, HOUR).await;
    join("Mio");
    world.until(async || replies(&world).len() == 13).await;
}

#[tokio::test]
async fn a_manager_can_try_it_and_is_told_if_joins_cannot_be_seen() {
    let world = world().await;
    world.town.change_server(SERVER, |server| server.hides_joins = true);
    let answer = world.manager().runs("/server welcome").await;
    assert!(answer.text.contains("System Messages Channel"));
    assert!(world.member("Ren").presses(&answer.buttons[0]).await.failed);
    world.manager().presses(&answer.buttons[0]).await;
    world.idle(world.general()).await;
    assert!(world.model().only_request().text().contains("A new member, Morgan,"));
}
