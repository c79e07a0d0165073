//! Notes and the story: when they are taken, what a prompt gets of them, and when they go.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod commands;
mod inspection;
mod prompts;

use tabane_domain::{ChannelRef, MessageId};
use tabane_testkit::world::{Actor, World};

/// The window of the tests' servers, so that little has to be said for a message to scroll away.
const WINDOW: usize = 20;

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

/// The part of a prompt under the heading that begins with these words.
fn section<'a>(prompt: &'a str, heading: &str) -> &'a str {
    let Some((_, rest)) = prompt.split_once(&format!("## {heading}")) else { return "" };
    rest.split("\n\n").next().unwrap()
}
