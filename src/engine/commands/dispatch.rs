//! From a front's call to a handler, and from every failure to an answer.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;

use super::context::{Cx, Halt, Outcome};
use super::{Access, Answer, Caller, Reply, Responder, Spec, Surface, Ticket, Values, options};
use crate::domain::{Failure, phrase, refuse, text};
use crate::engine::{Engine, Result, Site, log_failure};

/// Open even to those whom the operator's lists shut out, since we may still hold their data.
const ALWAYS_OPEN: &str = "personal ";

impl Engine {
    pub async fn run_command(
        &self,
        caller: &Caller,
        path: &str,
        values: Values,
        responder: &dyn Responder,
    ) -> Reply {
        let is_offered =
            super::find(path).is_none_or(|command| command.spec.surface != Surface::Button);
        let path = if is_offered { path } else { "" };
        self.dispatch(caller, path, values, responder).await
    }

    /// For a pressed button, or a form with what was typed into it.
    pub async fn resume(
        &self,
        caller: &Caller,
        ticket: &Ticket,
        typed: Values,
        responder: &dyn Responder,
    ) -> Reply {
        let Some((path, mut values)) = self.0.tickets.redeem(caller.account.id, ticket) else {
            return failed(caller, phrase!("ticket-expired").into());
        };
        values.extend(typed);
        self.dispatch(caller, &path, values, responder).await
    }

    async fn dispatch(
        &self,
        caller: &Caller,
        path: &str,
        values: Values,
        responder: &dyn Responder,
    ) -> Reply {
        let running = self.0.tasks.track_future(self.attempt(caller, path, values, responder));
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
        values: Values,
        responder: &dyn Responder,
    ) -> Outcome {
        let Some(command) = super::find(path) else {
            refuse!("command-unknown", path = text::excerpt(path, 60));
        };
        let site = self.admit(caller, &command.spec).await?;
        if site.server.is_dm && !site.server.id.is_local() {
            // On a full disk, the commands that only read must still work.
            let noted = self.store().note_dm(site.server.id, caller.account.id).await;
            log_failure("noting whose DM it is", noted);
        }
        let values = options::check(&command.spec, &site, values)?;
        let cx = Cx {
            engine: self,
            caller,
            site,
            responder,
            spec: &command.spec,
            values: values.clone(),
        };
        (command.run)(&cx, values).await
    }

    pub(super) async fn admit(&self, caller: &Caller, spec: &Spec) -> Result<Site> {
        let server = self.front_of(caller.at.server).map(|(_, server)| server);
        let is_shut_out =
            server.is_some_and(|it| !self.parts().policy.admits(&it, caller.account.id));
        if is_shut_out && !spec.path.starts_with(ALWAYS_OPEN) {
            refuse!("not-admitted");
        }
        let site = self.site(caller.at).await?;
        if spec.access == Access::Manager && !caller.is_manager && !site.server.is_dm {
            refuse!("managers-only");
        }
        Ok(site)
    }
}

fn failed(caller: &Caller, failure: Failure) -> Reply {
    Reply::Answer(Answer {
        text: failure.into_phrase().text(caller.locale),
        failed: true,
        ..Answer::default()
    })
}
