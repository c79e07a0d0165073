//! From a front's call to a handler, and from every failure to an answer.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use tabane_domain::{Failure, phrase, refuse, text};
use tabane_engine::{Caller, ComponentToken, Engine, log_failure};

use crate::framework::context::{Cx, Halt, Outcome};
use crate::framework::options;
use crate::framework::tokens::Tokens;
use crate::server::language::note_client_language;
use crate::visiting::{self, Venue};
use crate::{Access, Answer, Reply, Responder, Result, Spec, Surface, Values};

/// The commands that are open even to those whom the operator's lists shut out, since we may still
/// hold their data.
const ALWAYS_OPEN: &str = "personal ";

/// A front's way to the commands.
#[derive(Clone)]
pub struct Dispatcher {
    pub(crate) engine: Engine,
    tokens: Arc<Tokens>,
}

impl Dispatcher {
    pub fn new(engine: Engine) -> Self {
        Self { engine, tokens: Arc::default() }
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
        match outcome.unwrap_or_else(|_| Err(Failure::fault(format!("/{path} panicked")).into())) {
            Ok(reply) => reply,
            Err(Halt::Form(form)) => Reply::Form(form),
            Err(Halt::Failed(failure)) => failed(caller, failure),
        }
    }

    async fn attempt(
        &self,
        caller: &Caller,
        path: &str,
        mut values: Values,
        is_resumed: bool,
        responder: &dyn Responder,
    ) -> Outcome {
        let Some(command) = crate::find(path) else {
            refuse!("command-unknown", path = text::excerpt(path, 60));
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
        let values = options::check(&command.spec, &here, values)?;
        let cx = Cx {
            engine: &self.engine,
            tokens: &self.tokens,
            caller,
            here,
            responder,
            spec: &command.spec,
            values: values.clone(),
            is_resumed,
            subject: Default::default(),
        };
        let mut reply = (command.run)(&cx, values).await?;
        if let (Reply::Answer(answer), Some(remark)) = (&mut reply, remark) {
            answer.text.extend(["\n", &cx.say(remark)]);
        }
        Ok(reply)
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

fn failed(caller: &Caller, failure: Failure) -> Reply {
    Reply::Answer(Answer {
        text: failure.into_phrase().text(caller.locale),
        failed: true,
        ..Answer::default()
    })
}
