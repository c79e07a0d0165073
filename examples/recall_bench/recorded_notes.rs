//! A note-taker that answers each request with the recorded notes whose first source is in its batch.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use tabane_testkit::note_taker;
use tabane_testkit::provider::Received;

use crate::conversations::{Conversation, Line};

/// No chapters were recorded.
const CHAPTER: &str = "People talked.";

#[derive(Deserialize)]
struct Recorded {
    /// The conversation's.
    id: String,
    about: Option<String>,
    text: String,
    sources: Vec<String>,
    cues: Vec<String>,
    lasting: bool,
}

pub struct Recording {
    messages: Vec<Line>,
    notes: Vec<Recorded>,
}

impl Recording {
    pub fn read(file: &Path, conversation: &Conversation) -> Self {
        let mut notes = crate::read_lines::<Recorded>(file);
        notes.retain(|note| note.id == conversation.id);
        let mut messages = conversation.messages.clone();
        // These are in no request.
        messages.retain(|message| !message.text.trim().is_empty());
        Self { messages, notes }
    }

    pub fn answer(&self, request: &Received) -> Value {
        if request.schema().as_deref() == Some("chapter") {
            return json!({"chapter": CHAPTER});
        }
        let batch = self.batch(&note_taker::lines(request));
        let number = |id: &String| Some(batch.iter().position(|it| it.id == *id)? + 1);
        let notes = self.notes.iter().filter(|it| it.sources.first().and_then(number).is_some());
        let notes = notes.map(|note| {
            json!({
                "text": note.text,
                "about": note.about,
                "sources": note.sources.iter().filter_map(number).collect::<Vec<_>>(),
                "cues": note.cues,
                "kind": if note.lasting { "lasting" } else { "fact" },
                "replaces": null,
            })
        });
        json!({"chapter": CHAPTER, "notes": notes.collect::<Vec<_>>()})
    }

    /// The run of messages that is most like a request's lines, which have no ids and may be cut.
    fn batch(&self, lines: &[note_taker::Line]) -> &[Line] {
        let likeness =
            |run: &&[Line]| run.iter().zip(lines).filter(|(a, b)| a.text == b.text).count();
        self.messages.windows(lines.len()).max_by_key(likeness).unwrap()
    }
}
