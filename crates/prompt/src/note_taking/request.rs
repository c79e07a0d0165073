//! The request for a batch's notes and chapter.

use jiff::SignedDuration;
use serde_json::{Value, json};
use tabane_domain::{Message, Named, NoteKind, phrase};

use super::Task;
use crate::blocks::notes::chapter_line;
use crate::draft::{self, cut_to};
use crate::transcript::{self, inline};
use crate::writer::Writer;
use crate::{Scene, Scored, tokens};

/// The most that a request takes beside its batch.
pub const FRAME_TOKENS: usize = 1_700;
/// A longer message is cut. Discord's longest takes about a thousand.
const LINE_TOKENS: usize = 1_200;
/// The time is given again after a pause of this length.
const PAUSE: SignedDuration = SignedDuration::from_hours(1);
const STORY_TOKENS: usize = 200;
const EARLIER_NOTES_TOKENS: usize = 500;
/// The start of a note is enough to tell whether it has changed, and more notes then fit.
const EARLIER_NOTE_TOKENS: usize = 32;

/// About what a message adds to a request.
pub fn line_tokens(message: &Message) -> usize {
    (8 + message.texts().map(tokens::estimate).sum::<usize>()).min(LINE_TOKENS)
}

/// The request for the scene's batch. The scene keeps only the chapters and notes that fitted in.
pub fn notes_request(scene: &mut Scene) -> Task {
    let writer = Writer::new(scene, &[]);
    let chapters = scene
        .story
        .chapters
        .iter()
        .rev()
        .map(|it| cut_to(&chapter_line(&writer, it), STORY_TOKENS));
    let mut story = first_within(chapters, STORY_TOKENS);
    story.reverse();
    let earlier = scene.notes.iter().map(|Scored { item: note, .. }| {
        let text = cut_to(&inline(&note.text), EARLIER_NOTE_TOKENS);
        let remarks = [(note.kind == NoteKind::Open, " (open)"), (note.is_hearsay, " (hearsay)")];
        let remarks: String = remarks.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        format!("#{} {text}{remarks}", note.id)
    });
    let earlier = first_within(earlier, EARLIER_NOTES_TOKENS);

    let sections = [
        (phrase!("notes-story-so-far"), &story),
        (phrase!("notes-earlier"), &earlier),
        (phrase!("notes-messages"), &lines(&writer, |number| format!("[{number}] "))),
    ];
    let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
    let sections = sections
        .map(|(heading, lines)| format!("{}\n{}\n\n", writer.say(heading), lines.join("\n")));
    let material = sections.collect::<String>() + &writer.say(phrase!("notes-closing"));
    let task = Task::new(scene, "notes", material, Some(("notes", schema())));

    scene.story.chapters.drain(..scene.story.chapters.len() - story.len());
    scene.notes.truncate(earlier.len());
    task
}

fn first_within(lines: impl Iterator<Item = String>, tokens: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |line: &String| {
        used += draft::line_tokens(line);
        used <= tokens
    };
    lines.take_while(fits).collect()
}

/// The history, with the date and time on a line of its own wherever they have moved on.
pub(super) fn lines(writer: &Writer, prefix: fn(usize) -> String) -> Vec<String> {
    let (mut lines, mut previous) = (Vec::new(), None::<&Message>);
    let most = LINE_TOKENS.min(writer.scene.capacity.room() / 4);
    for (message, number) in writer.scene.history.iter().zip(1..) {
        let (time, day) = (message.id.sent_at(), transcript::day_of(writer, message));
        let follows_on = |it: &Message| {
            transcript::day_of(writer, it) == day && time.duration_since(it.id.sent_at()) < PAUSE
        };
        if !previous.replace(message).is_some_and(follows_on) {
            let clock = time.to_zoned_datetime(writer.zone.clone()).strftime("%H:%M").to_string();
            lines.push(format!("{day} ({}) {clock}", transcript::weekday(writer, day)));
        }
        lines.push(prefix(number) + &cut_to(&transcript::line(writer, message, None), most));
    }
    lines
}

fn schema() -> Value {
    let list = |of: Value| json!({"type": "array", "items": of});
    let note = object(json!({
        "text": {"type": "string"},
        "about": {"type": ["string", "null"]},
        "sources": list(json!({"type": "integer"})),
        "cues": list(json!({"type": "string"})),
        "kind": {"type": "string", "enum": NoteKind::NAMES},
        "replaces": {"type": ["integer", "null"]},
    }));
    object(json!({"chapter": {"type": "string"}, "notes": list(note)}))
}

/// The schema of an object with all of these properties and no other, as strict modes demand.
pub(crate) fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|it| it.keys()).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
