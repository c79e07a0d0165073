//! Proxy bots such as PluralKit delete a member's message and post it again through a webhook, in
//! either order. The repost is that member's message, and must not start a second turn.

use std::collections::VecDeque;
use std::time::Duration;

use tabane_domain::{Account, Message, MessageId};
use tokio::time::Instant;

pub(super) const REPOST_WITHIN: Duration = Duration::from_secs(10);
const MAX_REMEMBERED: usize = 30;
/// The most that a proxy's tags can take up, such as `mia:` in front.
const TAG_BYTES: usize = 100;

pub(super) struct Original {
    pub id: MessageId,
    pub author: Account,
    /// The original was deleted while its turn was still waiting, so the repost gets that turn.
    pub is_owed_a_turn: bool,
    text: String,
    files: Vec<String>,
    heard: Instant,
}

#[derive(Default)]
pub(super) struct Originals(VecDeque<Original>);

impl Originals {
    pub fn note(&mut self, message: &Message) {
        if self.0.len() == MAX_REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(Original {
            id: message.id,
            author: message.author.clone(),
            is_owed_a_turn: false,
            text: message.text.clone(),
            files: file_names(message),
            heard: Instant::now(),
        });
    }

    pub fn owe_a_turn(&mut self, id: MessageId) {
        self.0.iter_mut().filter(|it| it.id == id).for_each(|it| it.is_owed_a_turn = true);
    }

    pub fn take_original_of(&mut self, repost: &Message) -> Option<Original> {
        let (said, files) = (repost.text.trim(), file_names(repost));
        let is_it = |original: &Original| {
            original.heard.elapsed() < REPOST_WITHIN
                && original.text.contains(said)
                && original.text.len() - said.len() <= TAG_BYTES
                && original.files == files
                && !(said.is_empty() && files.is_empty())
        };
        self.0.remove(self.0.iter().rposition(is_it)?)
    }
}

fn file_names(message: &Message) -> Vec<String> {
    message.attachments.iter().map(|file| file.name.clone()).collect()
}
