//! Two bots side by side, of which one has a great many reminders.

use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tabane_domain::{Account, ChannelId, ChannelRef, PersonaId, ServerId, UserId, limits};
use tabane_schedule::{Reminder, Timing};
use tabane_store::Store;
use tabane_testkit::database::location;
use tabane_testkit::discord::Bot;
use tokio::time::sleep;

use crate::Options;
use crate::bench::{Bench, Conversation};
use crate::phases::percentile;
use crate::usage::{exact_cpu_ms, rounded};

const PENDING: usize = 100_000;
const SERVERS: usize = 20;
const CHANNELS_PER_SERVER: usize = 10;
const IDLE: Duration = Duration::from_secs(90);
/// Long enough for the catch-up after a start to end.
const SETTLING: Duration = Duration::from_secs(15);

pub async fn compare(options: &Options) -> Value {
    let mut sides = Vec::new();
    for pending in [0, PENDING] {
        let bench = Bench::new(&options.binary).await;
        let rooms: Vec<_> = (0..SERVERS).flat_map(|_| bench.server(CHANNELS_PER_SERVER)).collect();
        bench.start().await.0.kill().await;
        fill(&bench, &rooms, pending).await;
        let (bot, _) = bench.start().await;
        sides.push((bench, rooms, bot, Vec::new()));
    }
    sleep(SETTLING).await;
    let before: Vec<_> = sides.iter().map(|side| exact_cpu_ms(side.2.pid())).collect();
    sleep(IDLE).await;
    let used = |(side, before): (&(_, _, Bot, _), Option<f64>)| {
        Some(rounded((exact_cpu_ms(side.2.pid())? - before?) * 60.0 / IDLE.as_secs_f64()))
    };
    let idle: Vec<_> = sides.iter().zip(before).map(used).collect();
    for _ in 0..options.samples * 4 {
        for (bench, rooms, _, turns) in &mut sides {
            turns.extend(bench.one_by_one(&rooms[..1]).await);
        }
    }
    let turns: Vec<_> =
        sides.iter().map(|side| percentile(side.3.iter().map(|it| it.to_reply), 50)).collect();
    let delays = delays(&sides[1].0, &sides[1].1).await;
    json!({
        "pending": [0, PENDING],
        "idle_cpu_ms_per_minute": idle,
        "to_reply_ms_p50": turns,
        "posted_late_ms_p50": percentile(delays.iter().copied(), 50),
        "posted_late_ms_max": percentile(delays, 100),
    })
}

/// Spreads reminders over the channels and the coming year. Each owner has as many as one may.
async fn fill(bench: &Bench, rooms: &[Conversation], pending: usize) {
    let store =
        Store::open(&location(&format!("sqlite:{}", bench.database().display()))).await.unwrap();
    let (mut tx, now) = (store.write_in_bulk().await.unwrap(), Timestamp::now());
    for number in 0..pending {
        let person = number / limits::REMINDERS;
        let channel = rooms[person % rooms.len()].channel;
        let server = bench.discord.world().guild_of(channel).unwrap();
        let at = ChannelRef { server: ServerId(server as i64), channel: ChannelId(channel as i64) };
        let owner = Account { id: UserId(1_000 + person as i64), ..Account::default() };
        let first = now + SignedDuration::from_hours(1 + (number % 8_760) as i64);
        let (timing, text) =
            (Timing { first, repeat: None, depends_on_zone: false }, "Water the ferns".to_owned());
        tx.add_reminder(&mut Reminder::new(at, &owner, PersonaId(1), text, &timing, now))
            .await
            .unwrap();
    }
    tx.commit().await.unwrap();
    store.close().await;
}

/// From the time of a reminder to its post, in one channel after another.
async fn delays(bench: &Bench, rooms: &[Conversation]) -> Vec<Duration> {
    let mut delays = Vec::new();
    for (room, seconds) in rooms.iter().skip(1).zip(2..12) {
        let (now, began) = (Timestamp::now(), Instant::now());
        let due = Timestamp::from_second(now.as_second() + seconds).unwrap();
        let options = json!({"text": "kettle", "when": format!("<t:{}:f>", due.as_second())});
        bench.discord.world().slash(room.people[0], room.channel, "reminder add", options);
        bench.discord.said(room.channel, "kettle").await;
        delays.push(began.elapsed().saturating_sub(due.duration_since(now).unsigned_abs()));
    }
    delays
}
