//! All that the engine knows of Discord, the terminal or the web.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use tabane_domain::{
    Account, Attachment, ChannelRef, Emoji, ExpressionId, Failure, ImageId, Locale, Message,
    MessageId, Phrase, ReactionChange, RoleId, Server, ServerId, UserId,
};

/// Where people talk. Between a message and the model's request, a turn waits only for
/// `history` and `exists` after a start or a gap, for a new picture's `download`, and for the
/// starter model's one notice.
#[async_trait]
pub trait Front: Send + Sync {
    /// The server as it is now, or `None` if it is not this front's.
    fn server(&self, id: ServerId) -> Option<Arc<Server>>;

    /// The servers that this front has outside this process. DMs are not among them.
    fn servers(&self) -> Vec<ServerId> {
        Vec::new()
    }

    /// The bot's own account, which members mention to reach the main persona.
    fn own_account(&self) -> Account;

    fn pace(&self) -> Pace;

    /// Whether someone had Manage Server when they last wrote here.
    fn is_manager(&self, at: ChannelRef, user: UserId) -> bool;

    /// Whether members would know someone as one who runs or moderates the server.
    fn is_staff(&self, _at: ChannelRef, _user: UserId) -> bool {
        false
    }

    /// Whether `history` gives someone's messages under the name that they show now. If not, the
    /// name that we have stored is the better one.
    fn knows_name_of(&self, _at: ChannelRef, _user: UserId) -> bool {
        false
    }

    /// The roles that someone had when they last wrote here.
    fn roles(&self, _at: ChannelRef, _user: UserId) -> Vec<RoleId> {
        Vec::new()
    }

    /// False if a reply could not be posted, and so is not worth paying for. The front itself
    /// tells the operator why.
    fn may_post(&self, _at: ChannelRef) -> bool {
        true
    }

    /// False if a file could not be posted, and so is not worth paying for.
    fn may_attach(&self, _at: ChannelRef) -> bool {
        true
    }

    /// False if a reaction could not be added.
    fn may_react(&self, _at: ChannelRef) -> bool {
        true
    }

    /// Has `server` describe a DM in which nobody has written since the start. False if DMs are not
    /// this process's to serve.
    fn open_dm(&self, _dm: ServerId) -> bool {
        false
    }

    /// Has `server` describe a channel that it may have left out, such as an archived thread.
    async fn find_channel(&self, at: ChannelRef) -> FrontResult<()> {
        let is_known =
            self.server(at.server).is_some_and(|it| it.channels.contains_key(&at.channel));
        is_known.then_some(()).ok_or(FrontError::Gone)
    }

    /// Whether someone would see a new message here, by their roles as they are now.
    async fn is_seen_by(&self, _at: ChannelRef, _user: UserId) -> FrontResult<bool> {
        Ok(true)
    }

    /// Whether `<@id>` and `<:name:id>` are shown as mentions and emojis.
    fn has_markup(&self) -> bool {
        true
    }

    /// Whether messages can come, change or go here while we are not running. If not, the store is
    /// the whole record, and `history` and `exists` are never called.
    fn keeps_history(&self) -> bool;

    /// Up to 100 messages before `before`, or the newest, oldest first. A page has no holes, so
    /// messages that are no conversation come as notices. A short one says nothing of older
    /// messages. A history that the bot may not read is an error.
    async fn history(&self, at: ChannelRef, before: Option<MessageId>)
    -> FrontResult<Vec<Message>>;

    async fn exists(&self, at: ChannelRef, message: MessageId) -> FrontResult<bool>;

    /// Shows typing for about ten seconds, or until the bot posts.
    async fn typing(&self, at: ChannelRef);

    /// Posts exactly once, whatever has to be retried. An identity that cannot be used falls back to
    /// the bot's own, with the name in front.
    async fn post(&self, at: ChannelRef, post: &Post) -> FrontResult<MessageId>;

    /// Changes the text of a message of ours, whichever identity posted it, before a restart too.
    async fn edit(&self, at: ChannelRef, message: MessageId, post: &Post) -> FrontResult<()>;

    /// Takes the buttons off a reply, in a front where they would stay under it.
    async fn remove_buttons(&self, _at: ChannelRef, _message: MessageId) -> FrontResult<()> {
        Ok(())
    }

    async fn delete(&self, at: ChannelRef, message: MessageId) -> FrontResult<()>;

    async fn react(&self, at: ChannelRef, message: MessageId, emoji: &Emoji) -> FrontResult<()>;

    /// Gives the bot this name and avatar in one server.
    async fn set_profile(&self, server: ServerId, identity: &PostIdentity) -> FrontResult<()>;

    /// As [`Self::download`], for a file on a message. Its link may have expired since.
    async fn download_attachment(
        &self,
        _at: ChannelRef,
        _message: MessageId,
        url: &str,
        max_bytes: u64,
    ) -> FrontResult<Bytes> {
        self.download(url, max_bytes).await
    }

    /// A file, or an expression's picture. The URL must be the front's own.
    async fn download(&self, url: &str, max_bytes: u64) -> FrontResult<Bytes>;
}

/// How a reply appears while it is being written.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// From the first word to the first post, and between edits.
    pub interval: Duration,
    /// The longest message, in UTF-16 units.
    pub message_length: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Post {
    pub text: String,
    /// Who the post appears to be from. `None`: the bot itself.
    pub identity: Option<PostIdentity>,
    /// Whether this is a notice and no speech. The front marks it so that `history` gives it back
    /// as one.
    pub is_notice: bool,
    /// What a notice's text was made from, for a front whose reader can change language.
    pub phrase: Option<Phrase>,
    pub reply_to: Option<MessageId>,
    /// The only people who may be notified.
    pub pings: Vec<UserId>,
    pub sticker: Option<ExpressionId>,
    /// An edit leaves them as they are.
    pub files: Vec<PostFile>,
    pub buttons: Vec<Button>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PostFile {
    pub name: String,
    /// Such as `image/png`.
    pub content_type: String,
    pub bytes: Bytes,
    /// What a picture shows or a recording says, for those who cannot see or hear it and for later
    /// prompts.
    pub description: Option<String>,
    /// Set on Ogg Opus that is to be a voice message. It is then its post's only content.
    pub voice: Option<VoiceNote>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct VoiceNote {
    pub seconds: f64,
    /// The loudness at up to 256 points.
    pub waveform: Vec<u8>,
}

impl Post {
    pub fn notice(phrase: Phrase, locale: Locale) -> Self {
        Self { text: phrase.text(locale), is_notice: true, phrase: Some(phrase), ..Self::default() }
    }
}

impl PostFile {
    /// The file as a stored message has it, under the address that a local front gives it.
    pub fn attachment(&self) -> Attachment {
        Attachment {
            name: self.name.clone(),
            size: self.bytes.len() as u64,
            is_picture: self.content_type.starts_with("image/"),
            url: local_url(&self.bytes),
            description: self.description.clone().filter(|_| self.voice.is_none()),
        }
    }
}

pub(crate) fn local_url(bytes: &[u8]) -> String {
    format!("local:{}", ImageId::of(bytes).0)
}

/// The name and the face under which a message appears.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PostIdentity {
    pub name: String,
    /// A PNG.
    pub avatar: Option<(ImageId, Bytes)>,
}

/// The rest of a command, for a front to hand back to the commands. At most 100 characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComponentToken(pub String);

impl ComponentToken {
    /// The command itself, so that it outlives a restart. `None` if that is too long.
    pub fn of<'a>(
        path: &str,
        options: impl IntoIterator<Item = (&'a str, String)>,
    ) -> Option<Self> {
        let whole = serde_json::to_string(&(path, BTreeMap::from_iter(options))).ok()?;
        (whole.encode_utf16().count() <= 100).then_some(Self(whole))
    }

    /// The path and the options, if [`Self::of`] made it.
    pub fn command(&self) -> Option<(String, BTreeMap<String, String>)> {
        serde_json::from_str(&self.0).ok()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    pub label: String,
    pub is_dangerous: bool,
    pub token: ComponentToken,
}

pub type FrontResult<T> = Result<T, FrontError>;

#[derive(Debug, thiserror::Error)]
pub enum FrontError {
    #[error("the channel or message no longer exists")]
    Gone,
    /// A missing permission, a refused text or an outage, with its remedy.
    #[error("{}", .0.key())]
    Refused(Phrase),
}

impl From<FrontError> for Failure {
    fn from(error: FrontError) -> Self {
        match error {
            FrontError::Gone => tabane_domain::phrase!("message-gone").into(),
            FrontError::Refused(phrase) => phrase.into(),
        }
    }
}

/// Treats a message that is already gone as success, for a deletion.
pub fn unless_gone(error: FrontError) -> std::result::Result<(), FrontError> {
    if matches!(error, FrontError::Gone) { Ok(()) } else { Err(error) }
}

/// What a front tells the engine, each thing once and in the order in which it happened. The front's `server` already
/// knows the channel of a created or edited message.
#[derive(Clone, Debug)]
pub enum Event {
    /// A mention of the bot's own role counts as one of the bot, and is listed in its mentions.
    Created(ServerId, Message),
    /// The whole message as it now is.
    Edited(ServerId, Message),
    Deleted(ChannelRef, Vec<MessageId>),
    Reacted(ChannelRef, MessageId, ReactionChange),
    /// This person has just become a member.
    Joined(ServerId, Account),
    /// The message is answered in the thread that it started, and not here.
    Moved(ChannelRef, MessageId),
    /// A channel, with its threads, or a thread.
    ChannelDeleted(ChannelRef),
    /// The bot is in this server: it joined, connected, or is back after an outage. Events may
    /// have been missed until now.
    Available(ServerId),
    /// In place of `Available`, when the bot joins while it is connected. The channel is one in
    /// which it can greet the server.
    Invited(ChannelRef),
    /// The bot was removed. Never sent for an outage.
    Removed(ServerId),
}
