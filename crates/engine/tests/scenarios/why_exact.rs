//! In random scenes, the yes of "why" equals a search of the request, and its no always has a cause.

use fastrand::Rng;
use jiff::SignedDuration;
use serde_json::{Value, json};
use tabane_domain::{Capability, Named, Upload, text};
use tabane_testkit::world::World;

const SCENES: u64 = 8;
const QUESTIONS: usize = 24;

/// Makes up texts, and keeps each for the questions.
struct Texts {
    random: Rng,
    stored: Vec<String>,
}

impl Texts {
    fn word(&mut self) -> String {
        let letters = if self.random.u8(..4) == 0 {
            "きなこもちすずめ港村"
        } else {
            "abdegiklmnoprstu"
        };
        let letters: Vec<_> = letters.chars().collect();
        (0..self.random.usize(4..8)).map(|_| self.random.choice(&letters).unwrap()).collect()
    }

    fn next(&mut self, most_words: usize) -> String {
        let words: Vec<_> = (0..self.random.usize(1..=most_words)).map(|_| self.word()).collect();
        self.stored.push(words.join(" "));
        words.join(" ")
    }

    /// A stretch of a stored text, which may begin and end inside a word.
    fn stretch(&mut self) -> String {
        let chars: Vec<_> = self.random.choice(&self.stored).unwrap().chars().collect();
        let length = self.random.usize(4..30).min(chars.len());
        let start = self.random.usize(..=chars.len() - length);
        String::from_iter(&chars[start..start + length]).trim().to_owned()
    }
}

async fn fill(world: &World, texts: &mut Texts) {
    let (manager, games) = (world.manager(), world.town.channel("games"));
    manager.runs("/persona create name:Kuro").await;
    for persona in ["Tabane", "Kuro"] {
        for line in [
            format!("/persona prompt set text:{}", texts.next(20)),
            format!("/persona attribute add text:{}", texts.next(20)),
            format!(
                "/persona sample-dialogue add user_says:{} bot_says:{}",
                texts.next(9),
                texts.next(90)
            ),
            format!("/config context-note set text:{}", texts.next(9)),
            format!("/memory server add text:{}", texts.next(40)),
            format!("/persona stm edit text:{}", texts.next(30)),
            format!("/persona lore add keys:{} text:{}", texts.next(1), texts.next(40)),
            format!("/persona lore add keys:hello text:{}", texts.next(200)),
        ] {
            manager.runs(&format!("{line} persona:{persona}")).await;
        }
    }
    manager.runs(&format!("/config system-prompt set text:{}", texts.next(30))).await;
    let mode = texts.random.choice(["append", "replace"]).unwrap();
    manager.runs(&format!("/server channel-prompt text:{} mode:{mode}", texts.next(9))).await;
    manager.visiting(games).runs(&format!("/server channel-prompt text:{}", texts.next(9))).await;
    let file = Upload::from_bytes("notes.txt", texts.next(100));
    manager.uploads("/memory document add", &[("file", file)]).await;
    for (name, at) in [("Aoi", games), ("Ren", manager.at), ("Kai", manager.at)] {
        let person = world.member(name).visiting(at);
        for hours in (1..12).rev() {
            let age = SignedDuration::from_hours(hours);
            world.town.seed(
                at,
                &person.account,
                &texts.next(if hours % 5 == 1 { 200 } else { 12 }),
                age,
            );
        }
    }
    for (name, at) in [("Aoi", games), ("Ren", manager.at)] {
        let person = world.member(name).visiting(at);
        person.runs(&format!("/personal nickname name:{}", texts.next(1))).await;
        person.runs(&format!("/memory personal add text:{}", texts.next(20))).await;
        let saves = json!({"text": texts.next(20), "about": name});
        world.model().will_call("create_long_term_memory", saves);
        person.runs(&format!("/conditioning reward hug reason:{}", texts.next(9))).await;
        world.idle(at).await;
    }
}

async fn unsettle(world: &World, random: &mut Rng) {
    let gates =
        Capability::NAMES.iter().map(|it| format!("/capabilities manage {it} enabled:false"));
    let others = [
        "/tool refresh",
        "/config prompt-layout layout:cached",
        "/config message-fetch-limit limit:20",
        "/server channel mode:isolated channel:games",
    ];
    for line in gates.chain(others.map(String::from)).filter(|_| random.u8(..4) == 0) {
        world.manager().runs(&line).await;
    }
}

fn strings(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::String(string) => found.push(text::key(string)),
        Value::Array(items) => items.iter().for_each(|it| strings(it, found)),
        Value::Object(fields) => fields.values().for_each(|it| strings(it, found)),
        _ => {}
    }
}

#[tokio::test]
async fn yes_is_a_search_of_the_request_and_no_has_a_cause() {
    let mut answers = [0, 0];
    for seed in 0..SCENES {
        let mut texts = Texts { random: Rng::with_seed(seed), stored: Vec::new() };
        let context = texts.random.choice([4_000, 6_000, 60_000]);
        let world = World::with(move |it| {
            (it.model.context_tokens, it.model.reply_tokens) = (context, Some(500))
        })
        .await;
        fill(&world, &mut texts).await;
        unsettle(&world, &mut texts.random).await;
        // A chapter that came between the snapshot and a question would change the prompt.
        world.finish_notes().await;
        let manager = world.manager();
        let said = format!("message:hello, what about {}?", texts.stretch());
        let options = if texts.random.bool() { said } else { String::new() };
        let request = manager.snapshot(&format!("format:json {options}")).await;
        let mut sent = Vec::new();
        strings(&serde_json::from_str(&request).unwrap(), &mut sent);
        for _ in 0..QUESTIONS {
            let words = texts.stretch();
            let answer =
                manager.runs(&format!("/tool prompt why text:{words} {options}")).await.text;
            let is_sent = sent.iter().any(|string| string.contains(&words));
            assert_eq!(answer.contains('✅'), is_sent, "seed {seed}, {words}: {answer}");
            assert!(is_sent || answer.contains('❌'), "seed {seed}, {words}: {answer}");
            answers[usize::from(is_sent)] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > QUESTIONS), "{answers:?}");
}
