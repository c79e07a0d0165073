//! The made-up server of `data/server.txt`, buried in idle chatter.

use std::collections::HashMap;

use jiff::{Timestamp, ToSpan};
use tabane_domain::{Message, MessageId};

use crate::stage::{Setting, Stage};

/// Small talk is made in the first, where nothing was said.
const CHANNELS: [&str; 6] = ["lobby", "general", "gaming", "books", "art", "雑談"];
const PEOPLE: [&str; 9] = ["Ren", "Mika", "Dev", "Tomas", "Priya", "Ben", "Sasha", "Jo", "Kai"];
const JAPANESE_PEOPLE: [&str; 4] = ["ユウキ", "さくら", "田中", "アオイ"];
const IDLE_LINES: i64 = 3_000;

pub async fn measure(setting: &Setting) {
    let lines = crate::listed(include_str!("data/server.txt"));
    let (mut questions, script): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with('?'));
    // What leads up to a follow-up is stored, so those go last, each in a channel of its own.
    questions.sort_by_key(|question| question.contains(" // "));
    let stage = Stage::new(setting, CHANNELS.len() + questions.len()).await;
    let now = Timestamp::now();
    let (mut messages, tags) = play(&stage, &script, now);
    messages.extend(idle_chatter(&stage, now));
    stage.store(&messages).await;

    let (mut english, mut japanese, mut recalled) = (Vec::new(), Vec::new(), 0);
    let quiet = crate::small_talk::say_all(setting, &stage).await;
    for (channel, question) in (CHANNELS.len()..).zip(&questions) {
        let (exchange, evidence) = question[2..].split_once(" => ").unwrap();
        let mut lines: Vec<_> =
            exchange.split(" // ").map(|it| it.split_once(": ").unwrap()).collect();
        let (asker, asked) = lines.pop().unwrap();
        for (number, (name, text)) in (channel as i64 * 10..).zip(lines) {
            stage
                .store(&[stage.message(
                    channel,
                    name,
                    now - 1.minute() + number.milliseconds(),
                    text,
                )])
                .await;
        }
        let prompt = stage.ask(channel, asker, asked).await;
        let found = evidence.split(' ').filter(|tag| prompt.recalled.contains(&tags[tag]));
        let score = found.count() as f64 / evidence.split(' ').count() as f64;
        if score < 1.0 && setting.misses {
            println!("{score:.1} among {} for: {exchange}", prompt.recalled.len());
        }
        recalled += prompt.recalled.len();
        if exchange.is_ascii() { &mut english } else { &mut japanese }.push(score);
    }
    stage.close().await;
    println!("Made-up server, English: {}", crate::percent(&english));
    println!("Made-up server, Japanese: {}", crate::percent(&japanese));
    println!("  messages recalled: mean {}", recalled / questions.len());
    println!("  small talk that brings back nothing: {}", crate::percent(&quiet));
}

fn play<'a>(
    stage: &Stage,
    script: &[&'a str],
    now: Timestamp,
) -> (Vec<Message>, HashMap<&'a str, MessageId>) {
    let (mut messages, mut tags) = (Vec::new(), HashMap::new());
    let (mut channel, mut time) = (0, now);
    for line in script {
        if let Some((name, days)) = line.strip_prefix("= ").and_then(|it| it.split_once(' ')) {
            channel = CHANNELS.iter().position(|it| *it == name).unwrap();
            time = now - (days.parse::<i64>().unwrap() * 24).hours() + (channel as i64).seconds();
            continue;
        }
        let (label, line) =
            line.strip_prefix('[').and_then(|it| it.split_once("] ")).unwrap_or(("", line));
        let (tag, answered) = label.split_once('>').unwrap_or((label, "nothing"));
        let (name, text) = line.split_once(": ").unwrap();
        time += 41.seconds();
        let message = Message {
            reply_to: tags.get(answered).copied(),
            ..stage.message(channel, name, time, text)
        };
        tags.insert(tag, message.id);
        messages.push(message);
    }
    (messages, tags)
}

fn idle_chatter(stage: &Stage, now: Timestamp) -> Vec<Message> {
    let lines: Vec<_> = crate::listed(include_str!("data/filler.txt")).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut time = now - (175 * 24).hours();
    let say = |_| {
        time += (1000
            * if random.u8(..10) == 0 { random.i64(0..90_000) } else { random.i64(5..200) }
            + 1)
        .milliseconds();
        let line = *random.choice(&lines).unwrap();
        let (channel, people) = if line.is_ascii() {
            (random.usize(1..3), &PEOPLE[..])
        } else {
            (5, &JAPANESE_PEOPLE[..])
        };
        stage.message(channel, random.choice(people).unwrap(), time, line)
    };
    (0..IDLE_LINES).map(say).filter(|it| it.id.sent_at() < now).collect()
}
