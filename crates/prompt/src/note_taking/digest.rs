//! What someone missed in a channel, from the scene's missed chapters and its history.

use tabane_domain::phrase;

use super::Task;
use super::request::lines;
use crate::Scene;
use crate::blocks::notes::chapter_line;
use crate::draft::line_tokens;
use crate::writer::Writer;

/// The most tokens of material. The oldest gives way.
const MATERIAL_TOKENS: usize = 12_000;

/// The chapters and then the messages, a line for each, within `tokens`.
pub fn digest_material(scene: &Scene, tokens: usize) -> Vec<String> {
    let writer = Writer::new(scene, &[]);
    let chapters = scene.story.missed.iter().flat_map(|missed| &missed.chapters);
    let chapters: Vec<_> = chapters.map(|it| chapter_line(&writer, it)).collect();
    let messages = lines(&writer, |_| String::new());
    let newest = |lines: Vec<String>, left: &mut usize| -> Vec<String> {
        let fits =
            |line: &&String| left.checked_sub(line_tokens(line)).map(|rest| *left = rest).is_some();
        let count = lines.iter().rev().take_while(fits).count();
        lines[lines.len() - count..].to_vec()
    };
    let mut left = tokens / 2;
    let chapters = newest(chapters, &mut left);
    left += tokens / 2;
    [chapters, newest(messages, &mut left)].concat()
}

pub fn digest_request(scene: &Scene) -> Task {
    let lines = digest_material(scene, MATERIAL_TOKENS.min(scene.capacity.room() * 3 / 4));
    let writer = Writer::new(scene, &[]);
    let closing = writer.say(phrase!("notes-digest", name = writer.names.person(&scene.asker)));
    Task::new(scene, "digest", format!("{}\n\n{closing}", lines.join("\n")), None)
}
