//! What a command answers, already in the caller's language.

use async_trait::async_trait;
use bytes::Bytes;
use tabane_domain::MessageId;
use tabane_engine::{Button, ComponentToken, FrontResult, Post};

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// For the caller alone.
    Answer(Answer),
    /// Asks for texts, and has changed nothing yet.
    Form(Form),
    /// All was said through [`Responder::announce`].
    Announced,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// Discord's Markdown, of any length.
    pub text: String,
    pub failed: bool,
    pub file: Option<File>,
    pub buttons: Vec<Button>,
    /// The buttons are things that can be done next, and ask for no yes or no.
    pub is_menu: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Letters, digits, `-`, `_` and `.` only.
    pub name: String,
    pub bytes: Bytes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub title: String,
    /// One to five.
    pub fields: Vec<Field>,
    pub token: ComponentToken,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The option under which the typed text goes back.
    pub option: &'static str,
    pub label: String,
    /// Never cut. A front whose forms cannot hold it offers it as a file instead.
    pub current: String,
    pub required: bool,
    pub max_chars: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// Both have 100 characters at most.
    pub label: String,
    pub value: String,
}

/// How a running command reaches its caller before it has an answer.
#[async_trait]
pub trait Responder: Send + Sync {
    /// Replaces the last progress line. The front drops lines that come too fast.
    async fn progress(&self, text: String);

    /// Answers in the channel, for everyone to see.
    async fn announce(&self, post: &Post) -> FrontResult<MessageId>;
}
