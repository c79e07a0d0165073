//! Turns that no message calls for, and reactions.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod exactly_once;
mod help;
mod initiative;
mod reactions;
mod reminder_privacy;
mod reminder_tools;
mod reminders;
mod schedules;
mod welcomes;

use jiff::{SignedDuration, Timestamp};
use tabane_store::JobKind;
use tabane_testkit::world::World;

const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const HOUR: SignedDuration = SignedDuration::from_hours(1);
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// Noon in UTC on the Wednesday before New York's clocks go forward.
const START: &str = "2027-03-10T12:00:00Z";

fn time(text: &str) -> Timestamp {
    text.parse().unwrap()
}

async fn world() -> World {
    let world = World::new().await;
    world.town.set_time(time(START));
    world
}

/// Moves the clock on, and waits for all that has become due.
async fn let_pass(world: &World, span: SignedDuration) {
    world.town.set_time(world.town.clock.now() + span);
    for kind in [JobKind::Reminders, JobKind::FollowUp] {
        world.engine().jobs().run_due(kind).await.unwrap();
    }
    world.idle(world.general()).await;
}

fn replies(world: &World) -> Vec<String> {
    world.town.replies(world.general())
}

async fn count(world: &World, rows: &str) -> i64 {
    world.database.number(&format!("SELECT COUNT(*) FROM {rows}")).await
}
