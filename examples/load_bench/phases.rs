//! The measurements. Each starts a bot of its own, on an empty data directory.

use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use tabane_testkit::discord::Bot;
use tokio::time::sleep;

use crate::Options;
use crate::bench::{Bench, Turn};
use crate::usage::{cpu_ms, resident_mib, rounded};

const DISCORD_ROUND_TRIP: Duration = Duration::from_millis(50);
const RESTARTS: usize = 5;
const SETTLING: Duration = Duration::from_secs(3);
const CHANNELS_PER_SERVER: usize = 10;

pub fn percentile(times: impl IntoIterator<Item = Duration>, percent: usize) -> f64 {
    let mut times = Vec::from_iter(times);
    times.sort_unstable();
    rounded(times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3)
}

fn timings(turns: &[Turn]) -> Value {
    json!({
        "to_request_ms_p50": percentile(turns.iter().map(|turn| turn.to_request), 50),
        "to_request_ms_p95": percentile(turns.iter().map(|turn| turn.to_request), 95),
        "to_reply_ms_p50": percentile(turns.iter().map(|turn| turn.to_reply), 50),
        "request_bytes": turns[turns.len() - 1].request.len(),
    })
}

/// Runs `work`, and adds the bot's CPU time and calls for each of its `turns` to its figures.
async fn metered(
    bench: &Bench,
    bot: &Bot,
    turns: usize,
    work: impl Future<Output = Value>,
) -> Value {
    bench.discord.world().calls.clear();
    let before = cpu_ms(bot.pid());
    let mut figures = work.await;
    let (world, per_turn) = (bench.discord.world(), |total: f64| rounded(total / turns as f64));
    figures["turns"] = turns.into();
    figures["cpu_ms_per_turn"] = before.zip(cpu_ms(bot.pid())).map(|(a, b)| per_turn(b - a)).into();
    figures["discord_calls_per_turn"] = per_turn(world.calls.len() as f64).into();
    figures["refused_calls"] = world.refused().len().into();
    figures
}

pub async fn start(options: &Options) -> Value {
    let bench = Bench::new(&options.binary).await;
    bench.server(CHANNELS_PER_SERVER);
    let ((mut bot, first), mut later) = (bench.start().await, vec![]);
    for _ in 0..RESTARTS {
        bot.kill().await;
        let (next, time) = bench.start().await;
        bot = next;
        later.push(time);
    }
    sleep(SETTLING).await;
    json!({
        "first_start_to_ready_ms": percentile([first], 50),
        "start_to_ready_ms_p50": percentile(later, 50),
        "idle_mib": resident_mib(bot.pid()),
    })
}

pub async fn latency(options: &Options) -> Value {
    let bench = Bench::new(&options.binary).await;
    let conversations = bench.server(options.samples + 1);
    let ((warm_up, conversations), (bot, _)) =
        (conversations.split_first().unwrap(), bench.start().await);
    bench.one_by_one([warm_up; 3]).await;
    bench.discord.world().delay = DISCORD_ROUND_TRIP;
    let mut figures = Map::new();
    for (name, rounds) in [("first_turn", 1), ("later_turns", 3)] {
        let count = conversations.len() * rounds;
        let work =
            async { timings(&bench.one_by_one(conversations.iter().cycle().take(count)).await) };
        figures.insert(name.into(), metered(&bench, &bot, count, work).await);
    }
    figures.into()
}

pub async fn busy(options: &Options) -> Value {
    let bench = Bench::new(&options.binary).await;
    let (conversations, (bot, _)) = (bench.server(options.busy_channels), bench.start().await);
    let in_first_turns =
        bench.swarm(&conversations, conversations.len(), conversations.len()).await;
    let work = async {
        let began = Instant::now();
        let unanswered = bench.swarm(&conversations, conversations.len(), options.busy_turns).await;
        json!({
            "channels": conversations.len(),
            "turns_per_s": rounded((options.busy_turns - unanswered) as f64 / began.elapsed().as_secs_f64()),
            "unanswered": in_first_turns + unanswered,
            "resident_mib": resident_mib(bot.pid()),
        })
    };
    metered(&bench, &bot, options.busy_turns, work).await
}

/// Every channel has a turn. Then turns are timed in channels from all over, the longest idle too.
pub async fn scale(options: &Options) -> Value {
    let mut figures = vec![];
    for servers in [10, options.servers] {
        let bench = Bench::new(&options.binary).await;
        let conversations: Vec<_> =
            (0..servers).flat_map(|_| bench.server(CHANNELS_PER_SERVER)).collect();
        let (bot, _) = bench.start().await;
        let unanswered =
            bench.swarm(&conversations, options.busy_channels, conversations.len()).await;
        sleep(SETTLING).await;
        let count = options.samples.min(conversations.len());
        let sample = || (0..count).map(|index| &conversations[index * conversations.len() / count]);
        let visit = async || {
            metered(&bench, &bot, count, async { timings(&bench.one_by_one(sample()).await) }).await
        };
        figures.push(json!({
            "servers": servers,
            "channels": conversations.len(),
            "unanswered": unanswered,
            "resident_mib": resident_mib(bot.pid()),
            "turn_after_all_others": visit().await,
            "next_turn": visit().await,
        }));
    }
    figures.into()
}

pub async fn endurance(options: &Options) -> Value {
    let bench = Bench::new(&options.binary).await;
    let (conversations, (bot, _)) = (bench.server(options.busy_channels), bench.start().await);
    let (step, mut figures) = (options.endurance_turns / 10, vec![]);
    for tenth in 1..=10 {
        let work = async {
            let unanswered = bench.swarm(&conversations, conversations.len(), step).await;
            json!({"at_turn": tenth * step, "resident_mib": resident_mib(bot.pid()), "unanswered": unanswered})
        };
        figures.push(metered(&bench, &bot, step, work).await);
    }
    figures.into()
}

/// Turns follow each other at once, so a clock in the prompt changes less often than in real talk.
pub async fn prefix(options: &Options) -> Value {
    let bench = Bench::new(&options.binary).await;
    let (_bot, mut figures) = (bench.start().await, vec![]);
    for layout in ["classic", "cached"] {
        for (speakers, recall) in [(3, false), (3, true), (20, false), (20, true)] {
            let guild = bench.discord.world().add_guild("Bench");
            let conversation = bench.conversation(guild, speakers, 0);
            bench.configure(&conversation, "config prompt-layout", json!({"layout": layout})).await;
            bench
                .configure(&conversation, "capabilities manage recall", json!({"enabled": recall}))
                .await;
            let mut prompts = vec![];
            for _ in 0..options.prefix_turns {
                let request =
                    bench.turn(&conversation).await.expect("a mention went unanswered").request;
                prompts.push(
                    serde_json::from_slice::<Value>(&request).unwrap()["messages"].to_string(),
                );
            }
            figures.push(json!({
                "layout": layout,
                "speakers": speakers,
                "recall": recall,
                "reused_percent": reused_percent(&prompts),
                "has_story": prompts.last().is_some_and(|it| it.contains("## The story so far")),
                "in_second_half": reused_percent(&prompts[prompts.len() / 2..]),
            }));
        }
    }
    figures.into()
}

/// The two servers take turns, so that a busy machine slows both alike.
pub async fn preset(options: &Options) -> Value {
    const ROUNDS: usize = 4;
    let bench = Bench::new(&options.binary).await;
    let ([plain, with_preset], _bot) =
        ([(); 2].map(|()| bench.server(options.samples)), bench.start().await);
    let file = bench.discord.world().upload("Large.json", large_preset().to_string());
    bench.configure(&with_preset[0], "config preset import", json!({"file": file})).await;
    bench.configure(&with_preset[0], "config preset use", json!({"name": "Large"})).await;
    bench.one_by_one(plain.iter().chain(&with_preset)).await;
    let (mut without, mut with) = (vec![], vec![]);
    for (one, other) in plain.iter().zip(&with_preset).cycle().take(options.samples * ROUNDS) {
        without.extend(bench.one_by_one([one]).await);
        with.extend(bench.one_by_one([other]).await);
    }
    json!({"turns": with.len(), "without": timings(&without), "with": timings(&with)})
}

/// 200 prompts of some 200 characters, all on. Each has a comment and sets or reads a variable, and a
/// tenth stand in the chat.
fn large_preset() -> Value {
    let prompt = |number: usize| {
        let variable = match number % 2 {
            0 => format!("{{{{setvar::mood{number}::calm}}}}"),
            _ => format!("Stay {{{{getvar::mood{}}}}}. ", number - 1),
        };
        let rule = "Let {{char}} answer {{user}} in plain words, keep to what the scene has shown so far, \
                    and leave each player's deeds and thoughts to that player.";
        json!({
            "identifier": number,
            "content": format!("{{{{// Rule {number} }}}}{{{{trim}}}}\n{variable}{rule}"),
            "injection_position": u8::from(number.is_multiple_of(10)),
            "injection_depth": number % 7,
        })
    };
    let slots = ["charDescription", "personaDescription", "chatHistory"];
    let slots = slots.map(|slot| json!({"identifier": slot, "marker": true}));
    let prompts = (0..190).map(prompt).chain(slots).chain((190..200).map(prompt));
    json!({"prompts": Vec::from_iter(prompts)})
}

/// The mean share of a request's messages, as JSON, that repeats the start of the one before.
fn reused_percent(prompts: &[String]) -> f64 {
    let share = |pair: &[String]| {
        let same = pair[0].bytes().zip(pair[1].bytes()).take_while(|(a, b)| a == b).count();
        same as f64 / pair[1].len() as f64
    };
    rounded(100.0 * prompts.windows(2).map(share).sum::<f64>() / (prompts.len() - 1) as f64)
}
