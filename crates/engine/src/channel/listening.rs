//! Which voice messages are listened to, and when.
//!
//! A turn has those heard that it needs. A model in this process also hears each as it arrives,
//! since that sends nothing anywhere. Each is a task of its own, which outlives a turn that is
//! stopped or begun again, so that it is paid for once.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{Capability, ChannelRef, Message, MessageId, UserId};
use tabane_prompt::RECENT_MESSAGES;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::Channels;
use super::errand::Errand;
use super::transcription::Heard;
use crate::Result;
use crate::context::ChannelContext;
use crate::request::TurnRequest;
use crate::util::{log_failure, lru};
use crate::windows::Window;

const MAX_PER_TURN: usize = 3;
/// Downloaded, decoded and transcribed at once.
const AT_ONCE: usize = 4;
/// Past this many, a message that calls nobody is left until a turn needs it.
const MAX_UNASKED: usize = 8;
/// After this, a turn goes on without the words, which later turns get.
const MAX_WAIT: Duration = Duration::from_secs(150);
const TYPING_EVERY: Duration = Duration::from_secs(8);

pub(crate) struct Listening {
    /// The messages that are being heard or have been paid for. Each token is cancelled when done.
    begun: Mutex<LruCache<MessageId, CancellationToken>>,
    pub(super) places: Semaphore,
    unasked: Arc<Semaphore>,
    /// Those take one of the places at most, so that they cannot keep a turn waiting.
    overhearing: Semaphore,
}

impl Default for Listening {
    fn default() -> Self {
        let unasked = Arc::new(Semaphore::new(MAX_UNASKED));
        Self {
            begun: lru(5_000),
            places: Semaphore::new(AT_ONCE),
            unasked,
            overhearing: Semaphore::new(1),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum HeardFor {
    /// This person's turn, at their cost.
    Turn(UserId),
    /// Nobody has asked, so its words may yet call a persona.
    Triggers,
}

impl Channels {
    /// For a new message that calls nobody as it is written.
    pub(super) fn overhear(self: &Arc<Self>, here: &ChannelContext, message: &Message) {
        let transcriber = self.services.outside.transcription.as_ref();
        if transcriber.is_some_and(|it| it.is_in_process())
            && message.is_unheard()
            && here.allows(Capability::Transcription)
            && let Ok(place) = self.listening.unasked.clone().try_acquire_owned()
        {
            let done = self.hear(here, Arc::new(message.clone()), HeardFor::Triggers);
            self.tasks.spawn_background(async move {
                done.cancelled().await;
                drop(place);
            });
        }
    }

    /// Returns once the window has the words that a turn needs. Gives whether there were any to wait for.
    pub(super) async fn listen_for(
        self: &Arc<Self>,
        at: ChannelRef,
        request: &TurnRequest,
    ) -> Result<bool> {
        if self.services.outside.transcription.is_none() {
            return Ok(false);
        }
        let unheard = unheard(&self.windows.get(at.channel).unwrap_or_default(), request);
        if unheard.is_empty() {
            return Ok(false);
        }
        let here = self.directory.context(at).await?;
        let hear = |message| self.hear(&here, message, HeardFor::Turn(request.asker.id));
        let mut allowed = self.audible(&here, request, unheard).await?;
        allowed.truncate(MAX_PER_TURN);
        let hear_whole = |message: Arc<Message>| async move {
            let was_begun = self.listening.begun.lock().contains(&message.id);
            hear(message.clone()).cancelled().await;
            // One that was only overheard fails in silence.
            let is_unheard =
                self.windows.find(at.channel, message.id).is_some_and(|it| it.is_unheard());
            if was_begun && is_unheard {
                hear(message).cancelled().await;
            }
        };
        let front = here.front()?;
        let typing = async {
            loop {
                tokio::join!(front.typing(at), tokio::time::sleep(TYPING_EVERY));
            }
        };
        tokio::select! {
            biased;
            _ = join_all(allowed.into_iter().map(hear_whole)) => {}
            _ = tokio::time::timeout(MAX_WAIT, typing) => {}
        }
        Ok(true)
    }

    /// Those that this turn's prompt could hold, if it takes place at all.
    async fn audible(
        &self,
        here: &ChannelContext,
        request: &TurnRequest,
        mut messages: Window,
    ) -> Result<Window> {
        let (asker, now) = (request.asker.id, self.services.clock.now());
        if !here.allows(Capability::Transcription)
            || !here.is_on()
            || !here.front()?.may_post(here.at())
            || here.blocks(request.persona, now).any(|block| block.user == asker)
        {
            return Ok(Vec::new());
        }
        let all: Vec<&Message> = messages.iter().map(AsRef::as_ref).collect();
        let choices = self.services.store.privacy_choices([asker], &all).await?;
        let blocked = here.blocked(request.persona, now);
        messages.retain(|message| {
            let author = message.author.id;
            (author == asker || !(choices.is_hidden(author) || here.hides_past()))
                && !blocked.contains(&author)
                && !choices.is_removed(message)
                && message.id > here.records.state.refreshed_at(message.channel)
        });
        Ok(messages)
    }

    /// Begins to hear a message, unless that has been done.
    fn hear(
        self: &Arc<Self>,
        here: &ChannelContext,
        message: Arc<Message>,
        purpose: HeardFor,
    ) -> CancellationToken {
        let mut begun = self.listening.begun.lock();
        if let Some(done) = begun.get(&message.id) {
            return done.clone();
        }
        let (done, id) = (CancellationToken::new(), message.id);
        begun.put(id, done.clone());
        let (channels, here, guard) = (self.clone(), here.clone(), done.clone().drop_guard());
        self.tasks.spawn(async move {
            let was_sent = channels.hear_and_keep(&here, message, purpose).await;
            if !was_sent {
                channels.listening.begun.lock().pop(&id);
            }
            drop(guard);
        });
        done
    }

    /// Gives whether it may have been sent to a service.
    async fn hear_and_keep(
        self: &Arc<Self>,
        here: &ChannelContext,
        message: Arc<Message>,
        purpose: HeardFor,
    ) -> bool {
        let Some(transcriber) = &self.services.outside.transcription else { return false };
        let payer = if let HeardFor::Turn(asker) = purpose { asker } else { message.author.id };
        let _place = match purpose {
            HeardFor::Triggers => Some(self.listening.overhearing.acquire().await),
            HeardFor::Turn(_) => None,
        };
        let Some(Heard { words, warnings }) =
            self.transcribe(here, transcriber, &message, payer).await
        else {
            return false;
        };
        let (at, locale) = (here.at(), here.notice_locale(&message.text));
        if words.is_err() && purpose == HeardFor::Triggers {
            // Nobody has asked. A turn that needs it tries again, and says what is wrong.
            return false;
        }
        for notice in words.as_ref().err().cloned().into_iter().chain(warnings) {
            self.notices.post(at, locale, notice).await;
        }
        let errand = |kept| Errand::Heard(message, words.unwrap_or_default(), purpose, kept);
        log_failure("keeping a transcript", self.wait_for(at, errand).await);
        !transcriber.is_in_process()
    }
}

/// The triggers, then what they reply to, then the newest messages.
fn unheard(window: &Window, request: &TurnRequest) -> Window {
    let find = |id: MessageId| window.iter().find(|it| it.id == id);
    let triggers = || request.triggers.iter().rev().filter_map(|&id| find(id));
    let answered = triggers().filter_map(|it| find(it.reply_to?).or(it.answered.as_ref()));
    // Later messages are left to the turns that they ask for.
    let is_earlier = |it: &&Arc<Message>| request.triggers.last().is_none_or(|&id| it.id <= id);
    let newest = window.iter().rev().filter(is_earlier).take(RECENT_MESSAGES);
    let mut unheard = Window::new();
    for message in triggers().chain(answered).chain(newest).filter(|it| it.is_unheard()) {
        if unheard.iter().all(|other| other.id != message.id) {
            unheard.push(message.clone());
        }
    }
    unheard
}
