//! A turn's own time in one server as its archive grows, and whether its oldest fact is found.

use std::time::{Duration, Instant};

use jiff::{Timestamp, ToSpan};

use crate::stage::{Setting, Stage};

pub const CHANNELS: usize = 90;
pub const VOCABULARIES: [(&str, f64); 2] = [("40 words", 40.0), ("50,000 words", 50_000.0)];
const FACT: &str = "the spare key is under the zebra statue";
const SYLLABLES: [&str; 16] = [
    "ba", "ko", "mi", "ru", "ze", "no", "ti", "fa", "gu", "lo", "pe", "sha", "vi", "do", "ka", "wu",
];

/// A few words from a vocabulary of this size, some far more common than others.
pub fn sentence(random: &mut fastrand::Rng, vocabulary: f64) -> String {
    let length = random.usize(4..13);
    let word = |_| {
        let rank = vocabulary.powf(random.f64()) as usize;
        (0..4).map(|place| SYLLABLES[(rank >> (4 * place)) % 16]).collect::<String>()
    };
    (0..length).map(word).collect::<Vec<_>>().join(" ")
}

pub async fn measure(setting: &Setting, sizes: &[usize], turns: usize) {
    for (name, vocabulary) in VOCABULARIES {
        let mut first = None;
        for &size in sizes {
            let (median, slow, saving, is_found) = at_size(setting, size, vocabulary, turns).await;
            let ratio = median.as_secs_f64() / first.get_or_insert(median).as_secs_f64();
            println!(
                "{size} messages of {name}: turn {median:.2?} ({ratio:.2}×), 95th percentile {slow:.2?}, \
                 storing one message {saving:.2?}, oldest fact found: {is_found}"
            );
        }
    }
}

async fn at_size(
    setting: &Setting,
    size: usize,
    vocabulary: f64,
    turns: usize,
) -> (Duration, Duration, Duration, bool) {
    let stage = Stage::new(setting, CHANNELS).await;
    let mut random = fastrand::Rng::with_seed(1);
    let now = Timestamp::now();
    let mut say = |number: usize, channel: usize, ending: &str| {
        let time = now + ((number as i64 - (size + turns) as i64) * 20).seconds();
        let text = sentence(&mut random, vocabulary) + ending;
        stage.message(channel, &format!("Member{}", random.usize(..200)), time, &text)
    };
    stage.store(&[say(0, 1, &format!(". {FACT}"))]).await;
    for start in (1..size).step_by(100) {
        let batch =
            (start..size.min(start + 100)).map(|number| say(number, number / 20 % CHANNELS, ""));
        stage.store(&batch.collect::<Vec<_>>()).await;
    }
    let (mut asking, mut saving) = (Vec::new(), Vec::new());
    for turn in 0..turns {
        let question = [say(size + turn, 0, "?")];
        let began = Instant::now();
        stage.ask(0, &question[0].author.name, &question[0].text).await;
        asking.push(began.elapsed());
        let began = Instant::now();
        stage.store(&question).await;
        saving.push(began.elapsed());
    }

    let prompt = stage.ask(0, "Member1", "where is the spare key?").await;
    stage.close().await;
    asking.sort_unstable();
    saving.sort_unstable();
    (asking[turns / 2], asking[turns * 95 / 100], saving[turns / 2], prompt.text.contains(FACT))
}
