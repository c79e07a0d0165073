//! What the note-taker works with in one channel, and what it does next there.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use tabane_domain::{BlockKind, Message, MessageId, Speaker};
use tabane_llm::{Model, ModelError, ModelInfo};
use tabane_prompt::note_taking::Task;
use tabane_prompt::{Capacity, Scene};
use tabane_store::archive::Scope;
use tabane_store::notes::NoteCursor;
use tabane_store::{Lease, Store};

use super::{Attempt, NoteTaker};
use crate::Result;
use crate::calls::{SparePermit, Unanswered};
use crate::context::ChannelContext;

/// How often the model is asked for one answer.
pub(super) const TRIES: usize = 3;
/// The least room for an answer, however short the operator wants replies.
const ANSWER_TOKENS: usize = 4_096;

pub(super) struct Desk<'a> {
    pub taker: &'a NoteTaker,
    pub store: &'a Store,
    pub here: &'a ChannelContext,
    pub model: &'a Arc<Model>,
    pub info: ModelInfo,
    pub now: Timestamp,
    /// What may be heard here, without those whom a manager has blocked: the whole cast shares a story.
    pub scope: Scope,
}

/// What came back from the model.
pub(super) enum Written {
    Whole(String),
    /// The request or its answer did not fit.
    TooLong,
    Nothing,
}

impl<'a> Desk<'a> {
    pub async fn new(
        taker: &'a NoteTaker,
        here: &'a ChannelContext,
        model: &'a Arc<Model>,
    ) -> Self {
        let (store, now) = (&taker.services.store, taker.services.clock.now());
        let blocks = here.records.state.blocks.iter();
        let blocked = blocks.filter(|it| it.kind == BlockKind::Block && it.origin.is_none());
        let scope = here.scope(&here.audible_channels(), blocked.map(|it| it.user).collect(), now);
        Self { taker, store, here, model, info: model.info().await, now, scope }
    }

    /// Makes one call's worth of progress. False if nothing is due.
    pub async fn step(
        &self,
        permit: &SparePermit<'_>,
        lease: Lease,
        cursor: &NoteCursor,
    ) -> Attempt<bool> {
        let due = self.due_batch(cursor).await?;
        // Condensing comes before a new batch, so that a long import never has a story that is far too
        // long, and after one that is noted again, which would undo it.
        let is_redone = due.as_ref().is_some_and(|batch| batch.redone.is_some());
        if !is_redone && self.condense(permit, lease).await? {
            return Ok(true);
        }
        match due {
            Some(batch) => self.take(permit, lease, cursor, batch).await.map(|()| true),
            None => Ok(false),
        }
    }

    /// The moment up to which nothing here counts.
    pub fn floor(&self) -> MessageId {
        self.scope.floor(self.here.channel.id)
    }

    pub fn capacity(&self) -> Capacity {
        let ModelInfo { context_tokens, reply_tokens, .. } = self.info;
        let reply_tokens = reply_tokens.max(ANSWER_TOKENS.min(context_tokens / 3));
        Capacity { context_tokens, reply_tokens, scale: 1.0 }
    }

    /// A scene of this channel with these messages as its history.
    pub fn scene(&self, history: Vec<Arc<Message>>) -> Result<Scene> {
        let (here, setup) = (self.here, &self.here.records.setup);
        Ok(Scene {
            now: self.now,
            locale: here.locale,
            capacity: self.capacity(),
            server: here.server.clone(),
            channel: here.channel.clone(),
            settings: setup.settings.clone(),
            persona: setup.main_persona(),
            personas: setup.personas.clone(),
            bot: here.front()?.own_account().id,
            roster: here.records.people.clone(),
            channel_prompt: here.setting(|it| it.prompt.as_ref()).cloned(),
            history,
            ..Scene::default()
        })
    }

    /// Those of this channel's messages that may be shown to the model. A reply to someone who is left
    /// out often repeats their words, so it is left out too.
    pub async fn readable(&self, messages: &[Message]) -> Result<Vec<Arc<Message>>> {
        let replies: Vec<_> =
            messages.iter().filter(|it| it.persona().is_some()).map(|it| it.id).collect();
        let posts = self.store.posts(self.here.channel.id, &replies).await?;
        let askers: HashMap<_, _> =
            posts.iter().filter_map(|it| Some((it.id, it.asker?))).collect();
        let choices =
            self.store.privacy_choices(askers.values().copied(), &Vec::from_iter(messages)).await?;
        let is_left_out = |user| choices.is_hidden(user) || self.scope.without.contains(&user);
        let is_readable = |it: &&Message| {
            it.speaker != Speaker::Notice
                && !choices.is_removed(it)
                && !is_left_out(it.author.id)
                && !askers
                    .get(&it.id)
                    .is_some_and(|&asker| is_left_out(asker) || choices.has_erased(asker, it.id))
                && it.texts().any(|text| !text.trim().is_empty())
        };
        Ok(messages.iter().filter(is_readable).cloned().map(Arc::new).collect())
    }

    pub async fn ask(&self, permit: &SparePermit<'_>, task: &Task) -> Attempt<Written> {
        let calls = &self.taker.calls;
        match calls.call_for_notes(permit, self.here, self.model, &task.request, task.tokens).await
        {
            Ok(round) if round.cut_off => Ok(Written::TooLong),
            Ok(round) => Ok(Written::Whole(round.text)),
            Err(Unanswered::Model(
                ModelError::Overflow { .. } | ModelError::AllowanceSpent | ModelError::Endless,
            )) => Ok(Written::TooLong),
            // These lie with the batch, which must not hold up those after it.
            Err(Unanswered::Model(
                ModelError::Refusal | ModelError::Empty | ModelError::BadToolCall,
            )) => Ok(Written::Nothing),
            Err(unanswered) => Err(unanswered.into()),
        }
    }
}
