//! From a front's call to a handler, and from every failure to an answer.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use async_trait::async_trait;
use futures_util::FutureExt;
use lru::LruCache;
use tabane_domain::{Failure, MessageId, ServerId, phrase, refuse, text};
use tabane_engine::{
    Caller, ChannelContext, ComponentToken, Engine, FrontError, FrontResult, Post, log_failure,
};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::framework::context::{Cx, Halt};
use crate::framework::tokens::Tokens;
use crate::framework::{forms, options};
use crate::server::language::note_client_language;
use crate::visiting::{self, Venue};
use crate::{Access, Answer, Reply, Responder, Result, SEEN, Spec, Surface, Values};

/// The commands that are open even to those whom the operator's lists shut out, since we may still
/// hold their data.
const ALWAYS_OPEN: &str = "personal ";

/// A front's way to the commands.
#[derive(Clone)]
pub struct Dispatcher {
    pub(crate) engine: Engine,
    tokens: Arc<Tokens>,
    form_locks: Arc<parking_lot::Mutex<LruCache<ServerId, Arc<Mutex<()>>>>>,
}

impl Dispatcher {
    pub fn new(engine: Engine) -> Self {
        Self { engine, tokens: Arc::default(), form_locks: Arc::new(tabane_engine::lru(200)) }
    }

    pub async fn run(
        &self,
        caller: &Caller,
        path: &str,
        values: Values,
        responder: &dyn Responder,
    ) -> Reply {
        let is_offered =
            crate::find(path).is_none_or(|command| command.spec.surface != Surface::Button);
        let path = if is_offered { path } else { "" };
        self.dispatch(caller, path, values, false, responder).await
    }

    /// Runs the rest of a command, for a pressed button or for a form with what was typed into it.
    pub async fn resume(
        &self,
        caller: &Caller,
        token: &ComponentToken,
        typed: Values,
        responder: &dyn Responder,
    ) -> Reply {
        let Some((path, mut values)) = self.tokens.redeem(caller.account.id, token) else {
            return failed(caller, phrase!("ticket-expired").into());
        };
        values.extend(typed);
        self.dispatch(caller, &path, values, true, responder).await
    }

    async fn dispatch(
        &self,
        caller: &Caller,
        path: &str,
        values: Values,
        is_resumed: bool,
        responder: &dyn Responder,
    ) -> Reply {
        let running = self.engine.track(self.attempt(caller, path, values, is_resumed, responder));
        let outcome = AssertUnwindSafe(running).catch_unwind().await;
        let outcome = outcome.unwrap_or_else(|_| Err(Failure::fault(format!("/{path} panicked"))));
        outcome.unwrap_or_else(|failure| failed(caller, failure))
    }

    async fn attempt(
        &self,
        caller: &Caller,
        path: &str,
        mut values: Values,
        is_resumed: bool,
        responder: &dyn Responder,
    ) -> Result<Reply> {
        let Some(command) = crate::find(path) else {
            refuse!("command-unknown", path = text::excerpt(path, 60));
        };
        let seen = values.remove(SEEN).as_ref().and_then(options::as_text);
        let _lock = match seen {
            Some(_) => Some(self.lock_forms(caller.at.server).await),
            None => None,
        };
        let Venue { caller, mut here, remark } =
            self.admit(caller, &command.spec, &mut values).await?;
        let caller = &caller;
        let noted = note_client_language(&self.engine, &here, caller).await;
        if log_failure("noting a language", noted) == Some(true) {
            let directory = self.engine.directory();
            here = match here.visit {
                Some(_) => directory.context(caller.at).await?,
                None => directory.own_context(caller.at).await?,
            };
        }
        let cx = Cx { is_resumed, ..self.context(caller, here, &command.spec, values, responder)? };
        if let Some(seen) = seen
            && let Some(refusal) = forms::refusal_if_stale(&cx, &seen, (command.subject)(&cx).await)
        {
            return Ok(Reply::Answer(refusal));
        }
        let outcome = (command.run)(&cx, cx.values.clone()).await;
        if outcome.is_ok() && command.spec.scope != crate::Scope::Reading {
            self.engine.channels().note_command();
        }
        let mut reply = match outcome {
            Ok(reply) => reply,
            Err(Halt::Failed(failure)) => return Err(failure),
            Err(Halt::Ask(options)) => {
                Reply::Form(forms::form(&cx, options, &(command.subject)(&cx).await?))
            }
        };
        if let (Reply::Answer(answer), Some(remark)) = (&mut reply, remark) {
            answer.text.extend(["\n", &cx.say(remark)]);
        }
        Ok(reply)
    }

    /// Has a server's forms take turns, so that each is checked against what the last one saved.
    async fn lock_forms(&self, server: ServerId) -> OwnedMutexGuard<()> {
        let lock = self.form_locks.lock().get_or_insert(server.home(), Arc::default).clone();
        lock.lock_owned().await
    }

    /// Checks the values against the spec.
    pub(crate) fn context<'a>(
        &'a self,
        caller: &'a Caller,
        here: ChannelContext,
        spec: &'static Spec,
        values: Values,
        responder: &'a dyn Responder,
    ) -> Result<Cx<'a>> {
        Ok(Cx {
            engine: &self.engine,
            tokens: &self.tokens,
            values: options::check(spec, &here, values)?,
            caller,
            here,
            responder,
            spec,
            is_resumed: false,
            first_persona: Default::default(),
        })
    }

    pub(crate) async fn admit(
        &self,
        caller: &Caller,
        spec: &Spec,
        values: &mut Values,
    ) -> Result<Venue> {
        let server = self.engine.directory().front_of(caller.at.server).map(|(_, server)| server);
        let is_shut_out = server
            .as_ref()
            .is_some_and(|it| !self.engine.services().policy.admits(it, caller.account.id));
        if is_shut_out && !spec.path.starts_with(ALWAYS_OPEN) {
            refuse!("not-admitted");
        }
        if server.is_some_and(|it| it.is_dm && !it.id.is_local()) {
            // On a full disk, the commands that only read must still work.
            let noted = self.engine.store().note_dm(caller.at.server, caller.account.id).await;
            log_failure("noting whose DM it is", noted);
        }
        let here = self.engine.context(caller.at).await?;
        if spec.access == Access::Manager && !caller.is_manager && !here.server.is_dm {
            refuse!("managers-only");
        }
        visiting::venue(&self.engine, caller, here, spec, values).await
    }
}

/// For looking at a subject, which says nothing.
pub(crate) struct Silent;

#[async_trait]
impl Responder for Silent {
    async fn progress(&self, _: String) {}

    async fn announce(&self, _: &Post) -> FrontResult<MessageId> {
        Err(FrontError::Gone)
    }
}

fn failed(caller: &Caller, failure: Failure) -> Reply {
    Reply::Answer(Answer {
        text: failure.into_phrase().text(caller.locale),
        failed: true,
        ..Answer::default()
    })
}
