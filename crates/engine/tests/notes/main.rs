//! Notes and the story: when they are taken, what a prompt gets of them, and when they go.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod audience;
mod bad_answers;
mod commands;
mod inspection;
mod jobs;
mod money;
mod prompts;
mod removal;
mod timing;

use jiff::SignedDuration;
use tabane_domain::{ChannelRef, MessageId};
use tabane_testkit::provider::Received;
use tabane_testkit::world::{Actor, World};

/// The window of the tests' servers, so that little has to be said for a message to scroll away.
const WINDOW: usize = 20;
const DAY: SignedDuration = SignedDuration::from_hours(24);

async fn world() -> World {
    let world = World::with_notes().await;
    world.manager().runs(&format!("/config message-fetch-limit limit:{WINDOW}")).await;
    world.member("Ben").says("@bot hello").await;
    world
}

/// Has someone say this, has it noted, and lets it scroll out of the window.
async fn noted(world: &World, speaker: &Actor<'_>, text: &str) -> MessageId {
    let ben = world.member("Ben").visiting(speaker.at);
    if !world.engine().context(speaker.at).await.unwrap().is_stored() {
        ben.says("@bot hello").await;
    }
    let id = speaker.says(text).await;
    scroll(world, speaker.at).await;
    world.update_notes(speaker.at).await;
    id
}

async fn scroll(world: &World, at: ChannelRef) {
    world.member("Ben").visiting(at).chatters(WINDOW).await;
}

/// The prompt for a question, which is not stored.
async fn prompt(world: &World, asker: &Actor<'_>, question: &str) -> String {
    let (engine, caller) = (world.engine(), asker.caller());
    let persona = engine.context(caller.at).await.unwrap().records.setup.main_persona().id;
    let plan = engine.inspector().preview(&caller, persona, Some(question), None).await.unwrap();
    plan.report.sections.iter().map(|section| section.text() + "\n\n").collect()
}

/// The requests that were for a batch, and not for condensing.
fn batches(world: &World) -> Vec<Received> {
    let all = world.model().background().into_iter();
    all.filter(|request| request.schema().as_deref() == Some("notes")).collect()
}

async fn count(world: &World, rows: &str) -> i64 {
    world.database.number(&format!("SELECT COUNT(*) FROM {rows}")).await
}

fn let_pass(world: &World, time: SignedDuration) {
    world.town.set_time(world.town.clock.now() + time);
}

/// The part of a prompt under the heading that begins with these words.
fn section<'a>(prompt: &'a str, heading: &str) -> &'a str {
    let Some((_, rest)) = prompt.split_once(&format!("## {heading}")) else { return "" };
    rest.split("\n\n").next().unwrap()
}
