//! Answers one interaction, by whichever call its stage allows.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tabane_commands::{Answer, File, Responder};
use tabane_domain::{ChannelRef, Locale, MessageId, text};
use tabane_engine::{Caller, Front, FrontError, FrontResult, Post};
use twilight_http::routing::Route;

use super::input::Interaction;
use super::late::LateAnswers;
use super::pages::{Page, paginate};
use crate::cache::access::Need;
use crate::delivery::payload;
use crate::delivery::sent::Sender;
use crate::front::Discord;
use crate::rest::{Body, RestError, code, raw};
use crate::wire;
use crate::wire::flag;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);
const USUAL_FILE_LIMIT: usize = 10 << 20;
/// The largest file sent as a first answer. A larger one may not be uploaded in time.
const QUICK_FILE: usize = 256 << 10;

#[derive(Clone, Copy)]
pub enum Callback {
    Message = 4,
    Thinking = 5,
    UpdateLater = 6,
    Update = 7,
    Suggestions = 8,
    Form = 9,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Unanswered,
    /// A private message is there, for the answer to replace.
    Deferred,
    /// Anything more is a message of its own.
    Answered,
}

/// The message whose button led here.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    None,
    /// The answer takes its place.
    Private,
    /// It stays, and loses its buttons.
    Public(MessageId),
    /// A persona's reply, which no answer may change. Whatever is answered is a message of its own.
    Reply,
}

pub struct Exchange {
    discord: Arc<Discord>,
    id: MessageId,
    token: String,
    at: ChannelRef,
    locale: Locale,
    source: Source,
    is_submitted_form: bool,
    file_limit: usize,
    stage: tokio::sync::Mutex<Stage>,
    last_progress: parking_lot::Mutex<Option<Instant>>,
    /// Discord has refused the token. Trying it again and again would get our address banned.
    has_expired: AtomicBool,
}

#[derive(Deserialize)]
struct Acknowledgement {
    resource: Option<Resource>,
}

#[derive(Deserialize)]
struct Resource {
    message: Option<wire::Message>,
}

impl Exchange {
    pub fn new(discord: Arc<Discord>, interaction: &Interaction, caller: &Caller) -> Self {
        Self {
            discord,
            id: interaction.id,
            token: interaction.token.clone(),
            at: caller.at,
            locale: caller.locale,
            source: match &interaction.message {
                None => Source::None,
                Some(message) if message.is_private() => Source::Private,
                Some(message) if message.is_notice() => Source::Public(message.id),
                Some(_) => Source::Reply,
            },
            is_submitted_form: interaction.is_submitted_form(),
            file_limit: interaction.attachment_size_limit.unwrap_or(USUAL_FILE_LIMIT),
            stage: tokio::sync::Mutex::new(Stage::Unanswered),
            last_progress: parking_lot::Mutex::default(),
            has_expired: AtomicBool::new(false),
        }
    }

    pub fn is_under_reply(&self) -> bool {
        self.source == Source::Reply
    }

    /// Asks for more time, unless there has been an answer.
    pub async fn defer(&self) -> Result<(), RestError> {
        let mut stage = self.stage.lock().await;
        if *stage == Stage::Unanswered {
            *stage = if self.is_under_reply() { Stage::Answered } else { Stage::Deferred };
            match self.source {
                Source::Private | Source::Reply => {
                    self.call_back(Callback::UpdateLater, json!({}), None).await?
                }
                _ => {
                    self.call_back(Callback::Thinking, json!({"flags": flag::PRIVATE}), None)
                        .await?
                }
            };
        }
        Ok(())
    }

    /// Opens a form as the first answer. Gives whether that was still possible.
    pub async fn open_form(&self, modal: Value) -> Result<bool, RestError> {
        let mut stage = self.stage.lock().await;
        if *stage != Stage::Unanswered || self.is_submitted_form {
            return Ok(false);
        }
        *stage = Stage::Answered;
        self.call_back(Callback::Form, modal, None).await.map(|_| true)
    }

    pub async fn answer(&self, answer: Answer) -> Result<(), RestError> {
        // After a failure, the buttons are still good for another try, or for someone else.
        let has_failed = answer.failed;
        let keeps_source = has_failed && self.source == Source::Private;
        for page in paginate(answer, self.file_limit, self.locale) {
            if page.file.as_ref().is_some_and(|file| file.bytes.len() > QUICK_FILE) {
                self.defer().await?;
            }
            self.show(page, keeps_source).await?;
        }
        if has_failed { Ok(()) } else { self.clear_public_buttons().await }
    }

    /// Answers, or offers the answer in the channel if the token has run out.
    pub async fn answer_or_offer(
        &self,
        answer: Answer,
        caller: &Caller,
        late: &LateAnswers,
    ) -> Result<(), RestError> {
        if !self.has_expired.load(Ordering::Relaxed) {
            match self.answer(answer.clone()).await {
                Err(error) if error.is_dead_token() => {}
                outcome => return outcome,
            }
        }
        let notice = late.offer(answer, caller);
        if let Err(FrontError::Refused(reason)) = self.discord.post(self.at, &notice).await {
            let (channel, reason) = (self.at.channel.0, reason.key());
            tracing::warn!(channel, reason, "a command's late answer could not be offered");
        }
        Ok(())
    }

    /// Ends an exchange whose answer was for everyone.
    pub async fn conclude(&self) -> Result<(), RestError> {
        let stage = *self.stage.lock().await;
        match stage {
            Stage::Unanswered => return self.answer(Answer::default()).await,
            Stage::Deferred => {
                let (application_id, interaction_token) = self.credentials();
                let route = Route::DeleteInteractionOriginal { application_id, interaction_token };
                match self.discord.rest.send::<IgnoredAny>(route, Body::Empty).await {
                    Err(error) if !error.is_dead_token() => return Err(error),
                    _ => {}
                }
            }
            Stage::Answered => {}
        }
        self.clear_public_buttons().await
    }

    /// Sends the interaction's first answer. Gives the message that it made, if Discord says which.
    pub async fn call_back(
        &self,
        kind: Callback,
        data: Value,
        file: Option<&File>,
    ) -> Result<Option<MessageId>, RestError> {
        let with_response = matches!(kind, Callback::Message);
        let route = Route::InteractionCallback {
            interaction_id: raw(self.id),
            interaction_token: &self.token,
            with_response,
        };
        let json = json!({"type": kind as u8, "data": data});
        match self
            .discord
            .rest
            .send::<Option<Acknowledgement>>(route, Body::with(&json, file))
            .await
        {
            Ok(told) => Ok(told.and_then(|it| Some(it.resource?.message?.id))),
            // The first try did arrive, and only its answer was lost.
            Err(error) if error.code() == Some(code::ALREADY_ACKNOWLEDGED) => Ok(None),
            Err(error) => Err(error),
        }
    }

    async fn show(&self, page: Page, keeps_source: bool) -> Result<(), RestError> {
        let (mut data, file) =
            (payload::message(&page.text, &[], &page.buttons), page.file.as_ref());
        data["attachments"] =
            file.iter().map(|file| json!({"id": 0, "filename": file.name})).collect();
        let mut stage = self.stage.lock().await;
        let before = std::mem::replace(&mut *stage, Stage::Answered);
        let replaces = !keeps_source
            && (before == Stage::Deferred
                || before == Stage::Unanswered && self.source == Source::Private);
        data["flags"] = (flag::NO_PREVIEWS | if replaces { 0 } else { flag::PRIVATE }).into();
        match (before, replaces) {
            (Stage::Unanswered, true) => {
                self.call_back(Callback::Update, data, file).await.map(drop)
            }
            (Stage::Unanswered, false) => {
                self.call_back(Callback::Message, data, file).await.map(drop)
            }
            (_, true) => self.replace(&data, file).await,
            (_, false) => {
                let (webhook_id, token) = self.credentials();
                let route = Route::ExecuteWebhook {
                    webhook_id,
                    token,
                    thread_id: None,
                    wait: None,
                    with_components: None,
                };
                self.discord
                    .rest
                    .send_once(route, Body::with(&data, file))
                    .await
                    .map(|IgnoredAny| ())
            }
        }
    }

    async fn replace(&self, data: &Value, file: Option<&File>) -> Result<(), RestError> {
        let (application_id, interaction_token) = self.credentials();
        let route = Route::UpdateInteractionOriginal { application_id, interaction_token };
        self.discord.rest.send(route, Body::with(data, file)).await.map(|IgnoredAny| ())
    }

    async fn clear_public_buttons(&self) -> Result<(), RestError> {
        let Source::Public(message) = self.source else { return Ok(()) };
        if self.discord.sent.was_deleted(message) {
            return Ok(());
        }
        let route =
            Route::UpdateMessage { channel_id: raw(self.at.channel), message_id: raw(message) };
        let data = json!({"components": [], "allowed_mentions": {"parse": []}});
        self.discord.rest.send(route, Body::Json(&data)).await.map(|IgnoredAny| ())
    }

    /// Makes the post the interaction's own first answer, if it can be.
    async fn announce_at_once(&self, post: &Post) -> Result<Option<MessageId>, RestError> {
        let mut stage = self.stage.lock().await;
        // Speech has to be a message of its own, since a command's answer reads as a notice.
        let is_plain = post.is_notice
            && post.identity.is_none()
            && post.sticker.is_none()
            && post.files.is_empty();
        if *stage != Stage::Unanswered || self.source == Source::Private || !is_plain {
            return Ok(None);
        }
        *stage = Stage::Answered;
        let message =
            match self.call_back(Callback::Message, payload::post(post, &post.text), None).await? {
                Some(message) => message,
                None => {
                    let (application_id, interaction_token) = self.credentials();
                    let route = Route::GetInteractionOriginal { application_id, interaction_token };
                    self.discord.rest.get::<wire::Message>(route).await?.id
                }
            };
        self.discord.sent.record(message, Sender::Bot);
        Ok(Some(message))
    }

    fn credentials(&self) -> (u64, &str) {
        (raw(self.discord.application), &self.token)
    }
}

#[async_trait]
impl Responder for Exchange {
    async fn progress(&self, line: String) {
        {
            let mut last = self.last_progress.lock();
            let is_too_soon = last.is_some_and(|last| last.elapsed() < PROGRESS_INTERVAL);
            if is_too_soon || self.has_expired.load(Ordering::Relaxed) {
                return;
            }
            *last = Some(Instant::now());
        }
        // A progress line that is lost harms nothing, and the answer reports what is wrong.
        if self.defer().await.is_ok() && *self.stage.lock().await == Stage::Deferred {
            let line = text::shorten(&line, payload::MESSAGE_LENGTH / 2);
            let shown = self.replace(&payload::message(&line, &[], &[]), None).await;
            self.has_expired.store(shown.is_err_and(|it| it.is_dead_token()), Ordering::Relaxed);
        }
    }

    async fn announce(&self, post: &Post) -> FrontResult<MessageId> {
        if let Some(message) = self.announce_at_once(post).await? {
            return Ok(message);
        }
        self.discord.require(self.at, Need::Send)?;
        self.defer().await?;
        self.discord.deliver(self.at, post).await
    }
}
