//! A message, as any front reports it.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::{ChannelId, LoreClock, MessageId, PersonaId, Reaction, UserId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub id: UserId,
    /// The name shown in this server. Anyone can take any name, so it identifies nobody.
    pub name: String,
    /// The unique user name, without `@`.
    pub handle: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    #[default]
    Member,
    /// Another bot's account.
    Bot,
    /// A webhook that is not ours.
    Webhook,
    /// A member's message as a proxy bot reposted it: their account under the repost's name.
    Proxy,
    /// Ours, as a front sees it. The engine works out which persona it was.
    Ours,
    Persona(PersonaId),
    /// Something that a member did with a command, such as a headpat. The author is that member.
    Event,
    /// Dice that we rolled for a member, who is the author.
    Roll,
    /// Dice that we rolled for a persona. They are part of its turn, but not of its speech.
    PersonaRoll(PersonaId),
    /// Ours, but no speech: an error, a marker, a command's answer. It never enters a prompt.
    Notice,
}

impl Speaker {
    pub fn persona(self) -> Option<PersonaId> {
        match self {
            Self::Persona(id) => Some(id),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    pub id: MessageId,
    pub channel: ChannelId,
    pub author: Account,
    pub speaker: Speaker,
    /// As typed, with `<@id>` and the like still in it.
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<Account>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_to: Option<MessageId>,
    /// The message answered, where the front sent it along. It is never stored, so that deleting
    /// a message leaves no copy inside its replies.
    #[serde(skip)]
    pub answered: Option<Arc<Message>>,
    /// The text of a forwarded message. Its embeds, files and stickers join this message's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forwarded: Option<String>,
    /// Each embed or poll, as plain text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub embeds: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stickers: Vec<String>,
    /// The words in a member's recording, with which `text` ends. Empty if none could be made out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// The sprite under which a persona said this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprite: Option<String>,
    /// On a persona's reply, in a server that has timed lore.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lore_clock: Option<Arc<LoreClock>>,
    /// It is from a chat log, so no front has it. Whoever speaks, its author is the importer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_imported: bool,
    /// On a local server's reply: it is being written, or was stopped or killed before its end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unfinished: bool,
    /// They are never stored: each fetch brings their counts anew.
    #[serde(skip)]
    pub reactions: Vec<Reaction>,
}

impl Message {
    /// The member whose words or deed this is.
    pub fn person(&self) -> Option<UserId> {
        let is_person = matches!(
            self.speaker,
            Speaker::Member | Speaker::Proxy | Speaker::Event | Speaker::Roll
        );
        is_person.then_some(self.author.id)
    }

    pub fn persona(&self) -> Option<PersonaId> {
        self.speaker.persona()
    }

    /// This message as the first of the thread that it started.
    pub fn into_thread(self) -> Self {
        let (id, channel) = (self.id.twin(), self.id.thread());
        Self { id, channel, reply_to: None, answered: None, ..self }
    }

    /// Its own id, or for the copy atop a thread, that of the message that started the thread.
    pub fn original_id(&self) -> MessageId {
        if self.id == self.channel.starter_copy() { self.id.twin() } else { self.id }
    }

    /// Whether `edit` lacks some of these words. One that only adds, as a link's preview does, takes
    /// nothing back.
    pub fn loses_words_in(&self, edit: &Self) -> bool {
        self.texts().any(|old| !edit.texts().any(|new| new.contains(old)))
    }

    /// Whether this is another bot's embed, such as a scoreboard, which may change every few seconds.
    /// No notes are taken from it.
    pub fn is_panel(&self) -> bool {
        self.speaker == Speaker::Bot && !self.embeds.is_empty()
    }

    /// Whether `edit` outdates notes of this. Words that its author adds can, unlike a link's preview.
    pub fn is_reworded_in(&self, edit: &Self) -> bool {
        !(self.is_panel() && edit.is_panel())
            && (self.text != edit.text || self.loses_words_in(edit))
    }

    /// Every text in the message that someone could later look for.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let files = self.attachments.iter().map(|file| &file.name);
        let all = [&self.text].into_iter().chain(&self.forwarded).chain(&self.embeds);
        all.chain(files).chain(&self.stickers).map(String::as_str).filter(|text| !text.is_empty())
    }

    /// [`Self::texts`], each on a line.
    pub fn said(&self) -> String {
        self.texts().collect::<Vec<_>>().join("\n")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attachment {
    pub name: String,
    pub size: u64,
    pub is_picture: bool,
    /// Where the file is. Discord's links expire after about a day.
    pub url: String,
    /// What it shows, as its sender describes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// A file given to a command.
#[derive(Clone, Debug)]
pub struct Upload {
    pub name: String,
    pub size: u64,
    pub content: UploadContent,
}

#[derive(Clone, Debug)]
pub enum UploadContent {
    Bytes(Bytes),
    /// A link for the front to download, once the caller's access and the size have been checked.
    Url(String),
}

impl Upload {
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        Self { name: name.into(), size: bytes.len() as u64, content: UploadContent::Bytes(bytes) }
    }
}

/// An attachment's link without its query, a signature that changes with each fetch.
pub fn unsigned(url: &str) -> &str {
    url.split('?').next().unwrap_or_default()
}
