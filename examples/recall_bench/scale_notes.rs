//! A turn's own time with many notes, against the same server with none.

use std::time::{Duration, Instant};

use jiff::{Timestamp, ToSpan};
use tabane_domain::{Message, NoteKind};

use crate::scale::{CHANNELS, VOCABULARIES, sentence};
use crate::stage::{Setting, Stage};
use crate::{made_up_notes, note_taking};

/// Channels, and people. In the second, every note is about someone present.
const SHAPES: [(usize, usize); 2] = [(CHANNELS, 200), (1, 3)];

pub async fn measure(setting: &Setting, sizes: &[usize], notes: usize, turns: usize) {
    for &size in sizes {
        for (name, vocabulary) in VOCABULARIES {
            for (channels, people) in SHAPES {
                println!("{size} messages of {name}; channels: {channels}, people: {people}");
                let stages =
                    [Stage::new(setting, channels).await, Stage::new(setting, channels).await];
                let messages = talk(&stages[0], size, turns, vocabulary, people);
                let (stored, questions) = messages.split_at(size);
                for batch in stored.chunks(100) {
                    tokio::join!(stages[0].store(batch), stages[1].store(batch));
                }
                take_notes(&stages[1], (size / notes.max(1)).max(1)).await;
                compare(&stages, questions).await;
                for stage in stages {
                    stage.close().await;
                }
            }
        }
    }
}

/// So many messages, and then the questions, which are all in the first channel.
fn talk(stage: &Stage, size: usize, turns: usize, vocabulary: f64, people: usize) -> Vec<Message> {
    let (mut random, now) = (fastrand::Rng::with_seed(1), Timestamp::now());
    let message = |number: usize| {
        let time = now + ((number as i64 - (size + turns) as i64) * 20).seconds();
        let (channel, ending) =
            if number < size { (number / 20 % stage.channels.len(), "") } else { (0, "?") };
        let text = sentence(&mut random, vocabulary) + ending;
        stage.message(channel, &format!("Member{}", random.usize(..people)), time, &text)
    };
    (0..size + turns).map(message).collect()
}

async fn take_notes(stage: &Stage, every: usize) {
    stage.model.takes_notes(move |it| {
        note_taking::script(&made_up_notes::with_a_note_for_every(every, it))
    });
    note_taking::take_all(stage).await;
    let notes = note_taking::stored(stage).await;
    println!(
        "  {} notes: {} lasting, {} open, {} that replace another",
        notes.len(),
        notes.values().filter(|it| it.is_lasting()).count(),
        notes.values().filter(|it| it.kind == NoteKind::Open).count(),
        notes.values().filter(|it| it.replaces.is_some()).count(),
    );
}

/// The two take turns, so that whatever else the machine is doing slows both alike.
async fn compare(stages: &[Stage; 2], questions: &[Message]) {
    let mut times: [Vec<Duration>; 2] = Default::default();
    for question in questions {
        for (stage, times) in stages.iter().zip(&mut times) {
            let began = Instant::now();
            stage.ask(0, &question.author.name, &question.text).await;
            times.push(began.elapsed());
            stage.store(std::slice::from_ref(question)).await;
        }
    }
    let [without, with] = times.map(|mut times| {
        times.sort_unstable();
        times[times.len() / 2]
    });
    println!(
        "  turn {without:.2?} without notes, {with:.2?} with ({:.2}×)",
        with.div_duration_f64(without)
    );
}
