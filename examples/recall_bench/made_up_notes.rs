//! A note-taker whose answers have a real one's size and no sense: each is drawn from its request's
//! own words. It is for measuring cost, and the harm that bad notes do.

use fastrand::Rng;
use serde_json::{Value, json};
use tabane_testkit::note_taker::{self, Line};
use tabane_testkit::provider::Received;

const MESSAGES_PER_NOTE: usize = 5;
const NOTE_WORDS: usize = 25;
const CUES: usize = 6;
const CHAPTER_SENTENCES: usize = 3;
const SENTENCE_WORDS: usize = 20;

pub fn answer(request: &Received) -> Value {
    with_a_note_for_every(MESSAGES_PER_NOTE, request)
}

pub fn with_a_note_for_every(messages: usize, request: &Received) -> Value {
    if request.schema().as_deref() == Some("chapter") {
        return condensed(request);
    }
    let lines = note_taker::lines(request);
    let mut words = Words::of(lines.iter().map(|line| line.text.as_str()));
    let chapter: Vec<_> = (0..CHAPTER_SENTENCES).map(|_| words.sentence(SENTENCE_WORDS)).collect();
    let text = request.text();
    let mut earlier =
        text.lines().filter_map(|it| it.strip_prefix('#')?.split(' ').next()?.parse().ok());
    let notes = lines.chunks(messages).map(|lines| {
        let replaces = (words.random.u8(..10) == 0).then(|| earlier.next()).flatten();
        note(lines, &mut words, replaces)
    });
    json!({"chapter": chapter.join(" "), "notes": notes.collect::<Vec<_>>()})
}

fn note(lines: &[Line], words: &mut Words, replaces: Option<i64>) -> Value {
    let first = words.random.usize(..lines.len());
    let sources: Vec<_> = lines[first..].iter().take(2).map(|line| line.number).collect();
    let name = &lines[first].name;
    let kind = match words.random.u8(..10) {
        0 => "open",
        1..4 => "lasting",
        _ => "fact",
    };
    json!({
        "text": format!("{name} {}", words.sentence(NOTE_WORDS - 1)),
        "about": name,
        "sources": sources,
        "cues": words.draw(CUES),
        "kind": kind,
        "replaces": replaces,
    })
}

/// A chapter of as many words as the request's last line allows.
fn condensed(request: &Received) -> Value {
    let material = request.turns().last().unwrap()["content"].as_str().unwrap();
    let (chapters, limit) = material.trim_end().rsplit_once('\n').unwrap();
    let most = limit.split_whitespace().find_map(|word| word.parse().ok()).unwrap();
    json!({"chapter": Words::of([chapters].into_iter()).sentence(most)})
}

struct Words<'a> {
    all: Vec<&'a str>,
    random: Rng,
}

impl<'a> Words<'a> {
    fn of(texts: impl Iterator<Item = &'a str>) -> Self {
        let all = texts.flat_map(|text| text.split(|c: char| !c.is_alphabetic() && c != '\''));
        let all: Vec<_> = all.filter(|word| !word.is_empty()).collect();
        Self { random: Rng::with_seed(all.len() as u64), all }
    }

    fn draw(&mut self, count: usize) -> Vec<&'a str> {
        (0..count).filter_map(|_| self.random.choice(&self.all).copied()).collect()
    }

    fn sentence(&mut self, words: usize) -> String {
        self.draw(words).join(" ") + "."
    }
}
