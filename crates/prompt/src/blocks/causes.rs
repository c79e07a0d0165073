//! What tells the model why it is to speak, when no message has called it.

use tabane_domain::{Cause, Message, Phrase, phrase};

use super::cues::SILENCE;
use super::notes::dated;
use super::reminders::{asker_zone, moment};
use crate::transcript::{indented, inline, quotable};
use crate::writer::{Position, Writer};
use crate::{Source, markup};

/// The cue, and what it is made from.
pub(super) fn cue(writer: &Writer, cause: &Cause) -> (Source, Phrase) {
    let scene = writer.scene;
    let instructions = |prompt: &str| indented(&writer.render(prompt, Position::Changing).text);
    let mut source = Source::Text;
    let phrase = match cause {
        Cause::Reminder { text, set_at, .. } => {
            let set_at = moment(writer, &asker_zone(writer), *set_at);
            phrase!(
                "prompt-cause-reminder",
                text = quotable(&inline(&markup::resolve(writer, &Message::default(), text))),
                time = set_at
            )
        }
        Cause::Schedule { prompt, .. } => {
            phrase!("prompt-cause-schedule", text = instructions(prompt))
        }
        Cause::Welcome { prompt: None } => phrase!("prompt-cause-welcome"),
        Cause::Welcome { prompt: Some(prompt) } => {
            phrase!("prompt-cause-welcome-as-told", text = instructions(prompt))
        }
        Cause::FollowUp(id) => {
            source = Source::Note(*id);
            let note =
                scene.followed_up.as_ref().map(|note| dated(writer, note)).unwrap_or_default();
            phrase!("prompt-cause-follow-up", text = quotable(&note))
        }
        Cause::Interest(interest) => {
            phrase!("prompt-cause-interest", text = quotable(&inline(interest)))
        }
    };
    let phrase = phrase
        .with("name", writer.names.person(&scene.asker))
        .with("persona", &scene.persona.name)
        .with("mark", SILENCE);
    let late = |due| {
        phrase!(
            "prompt-cause-late",
            cue = phrase.clone(),
            time = moment(writer, &asker_zone(writer), due)
        )
    };
    (source, cause.late().map_or(phrase.clone(), |it| late(it.due)))
}
