//! Voice messages, whose words become their text.

use crate::{Attachment, Message};

const EXTENSIONS: [&str; 4] = ["ogg", "oga", "opus", "wav"];

impl Message {
    /// The first of its files that could be listened to.
    pub fn recording(&self) -> Option<&Attachment> {
        self.attachments.iter().find(|file| {
            let extension = file.name.rsplit_once('.').map_or("", |(_, extension)| extension);
            EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
        })
    }

    /// Whether it is a member's, and nobody has tried to make out its recording.
    pub fn is_unheard(&self) -> bool {
        self.transcript.is_none() && self.recording().is_some() && self.person().is_some()
    }

    pub fn add_transcript(&mut self, words: &str) {
        if self.transcript.is_some() || self.recording().is_none() {
            return;
        }
        if !self.text.is_empty() && !words.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(words);
        self.transcript = Some(words.to_owned());
    }

    /// Takes over the spoken words that we know of this message, and that its front does not.
    pub fn keep_speech_of(&mut self, known: &Self) {
        let [own, other] = [&*self, known].map(|it| it.recording().map(|file| &file.name));
        match &known.transcript {
            _ if own.is_none() || own != other => {}
            Some(words) => self.add_transcript(words),
            None if known.persona().is_some() => self.text.clone_from(&known.text),
            None => {}
        }
    }
}
