//! Making one chapter of several, once the story has outgrown its tokens.
//!
//! Chapters are condensed with others of their own level, so an old event is retold a few times in
//! all, and not once for every new chapter.

use serde_json::json;
use tabane_domain::{Chapter, limits, phrase};

use super::request::object;
use super::{Task, object_in, tidy};
use crate::blocks::notes::chapter_line;
use crate::blocks::story::room_for_chapters;
use crate::draft::{cut_to, line_tokens};
use crate::writer::Writer;
use crate::{Capacity, Scene};

const MAX_PARTS: usize = 6;
/// A condensed chapter gets this share of the chapters' room, but no fewer tokens than can say anything.
const ROOM_SHARES: usize = 4;
const MIN_TOKENS: usize = 30;

pub struct Condensing {
    /// Neighbours in the story, oldest first.
    pub parts: Vec<Chapter>,
    pub task: Task,
    tokens: usize,
}

/// What to condense next. `None` while the scene's story fits its tokens in a prompt for `reader`.
pub fn condensing(scene: &mut Scene, reader: Capacity) -> Option<Condensing> {
    let own = std::mem::replace(&mut scene.capacity, reader);
    let room = room_for_chapters(&Writer::new(scene, &[]));
    scene.capacity = own;
    let (writer, chapters) = (Writer::new(scene, &[]), &scene.story.chapters);
    let size = |chapters: &[Chapter]| -> usize {
        chapters.iter().map(|it| line_tokens(&chapter_line(&writer, it))).sum()
    };
    if size(chapters) <= room || room < 2 * MIN_TOKENS {
        return None;
    }
    // The newest chapter stays as it is, unless it is one of only two.
    let older = chapters.get(..(chapters.len() - 1).max(2))?;
    let longest = older.chunk_by(|a, b| a.level == b.level).rev().max_by_key(|run| run.len())?;
    let mut parts = if longest.len() > 1 { longest } else { &older[older.len() - 2..] };
    while parts.len() > MAX_PARTS || parts.len() > 2 && size(parts) > scene.capacity.room() / 2 {
        parts = &parts[..parts.len() - 1];
    }
    let tokens = (room / ROOM_SHARES).min(size(parts) / 2).max(MIN_TOKENS);
    let lines: Vec<_> = parts.iter().map(|it| chapter_line(&writer, it)).collect();
    // Models keep to a count of words or characters better than to one of tokens.
    let limit = phrase!("notes-condense", words = tokens * 2 / 3, characters = tokens);
    let material = format!("{}\n\n{}", lines.join("\n"), writer.say(limit));
    let schema = object(json!({"chapter": {"type": "string"}}));
    let task = Task::new(scene, "chapter", material, Some(("chapter", schema)));
    Some(Condensing { parts: parts.to_vec(), task, tokens })
}

impl Condensing {
    /// The condensed chapter in an answer, cut if it is far too long. `None` if there is none.
    pub fn read(&self, answer: &str) -> Option<String> {
        let text = tidy(object_in(answer)?["chapter"].as_str()?, limits::CHAPTER_CHARS);
        (!text.is_empty()).then(|| cut_to(&text, self.tokens * 3 / 2))
    }

    /// The opening of each part, for when the model gives nothing usable.
    pub fn openings(&self) -> String {
        let each = self.tokens / self.parts.len();
        self.parts.iter().map(|it| cut_to(&it.text, each)).collect::<Vec<_>>().join(" ")
    }
}
