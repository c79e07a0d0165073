//! Web search and pictures, against mocks of their services.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod pictures;
mod search;

use serde_json::Value;
use tabane_domain::audience::Audience;
use tabane_domain::{ChannelRef, Money};
use tabane_llm::{ServiceConfig, ServiceKind};
use tabane_testkit::services::MockService;
use tabane_testkit::world::{Actor, World};

async fn with_service(
    kind: ServiceKind,
    provider: &'static str,
    change: fn(&mut ServiceConfig),
) -> (World, MockService) {
    let service = MockService::start(provider).await;
    let mut config = service.config();
    change(&mut config);
    (World::with(move |operator| operator.set_up(kind, &config)).await, service)
}

/// Has the model call a tool in a turn of `member`'s, which must end in a reply. Gives the result.
async fn result_of(world: &World, member: &Actor<'_>, tool: &str, arguments: Value) -> String {
    world.model().will_call(tool, arguments);
    world.model().will_say("So there.");
    let asked = member.says("@bot please").await;
    let posts = world.town.posts(member.at);
    assert!(posts.iter().any(|(id, post)| *id > asked && post.text == "So there."), "{posts:?}");
    world.model().last_request().tool_results().pop().unwrap()
}

/// The calls and the cost that are listed under this name.
async fn spent(world: &World, name: &str) -> (u64, Money) {
    let rows = world.engine().store().spending(None, jiff::civil::Date::ZERO).await.unwrap();
    let rows = rows.iter().filter(|row| row.model == name);
    rows.fold((0, Money(0)), |(calls, cost), row| (calls + row.spent.calls, cost + row.spent.cost))
}

fn adults_thread(world: &World) -> ChannelRef {
    let adults = world.town.channel("adults");
    let audience = Audience { age_restricted: true, ..Audience::default() };
    world.town.change_channel(adults, |it| it.audience = Some(audience));
    world.town.thread(adults, "late")
}

#[track_caller]
fn assert_holds(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
