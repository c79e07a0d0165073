//! Whether a turn takes place, and its wait for a permit.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tabane_domain::{Cause, Settings};

use super::plan::{Plan, PlanInput};
use super::state::{Start, Turn, Turns};
use crate::Result;
use crate::calls::{Attempt, CallPermit};
use crate::context::ChannelContext;
use crate::util::record_stage;
use crate::windows::Window;

/// How long a proxy bot is given to repost. Its repost takes the turn over at once.
const REPOST_WAIT: Duration = Duration::from_secs(2);

impl Turns {
    /// Waits for a permit, and reads the channel. `None` if the turn was cancelled or taken back
    /// meanwhile, or its channel cannot be read.
    pub(super) async fn admit<'a>(
        &'a self,
        start: &'a Start,
    ) -> Option<(Turn<'a>, CallPermit<'a>)> {
        let Start { id, at, request, cancel, commitment, .. } = start;
        if request.awaits_repost {
            cancel.run_until_cancelled(tokio::time::sleep(REPOST_WAIT)).await?;
        }
        let has_waited = cancel.run_until_cancelled(start.worker.listen(*at, request)).await?
            || request.awaits_repost;
        let (began, limiter) = (Instant::now(), &self.calls.limiter);
        let (permit, known) = match limiter.try_acquire(at.server) {
            Some(permit) => (permit, start.here.clone().filter(|_| !has_waited)),
            // Settings and permissions may change during the wait, so they are read again.
            None => (cancel.run_until_cancelled(limiter.acquire(at.server)).await?, None),
        };
        if start.is_claimed.swap(true, Ordering::Relaxed) {
            return None;
        }
        let (here, window) =
            match cancel.run_until_cancelled(self.load_context(start, known)).await? {
                Ok(loaded) => loaded,
                Err(failure) => {
                    let (_, server) = self.directory.front_of(at.server)?;
                    let locale = self.directory.locale(&server, &Settings::default());
                    match request.is_automatic {
                        _ if request.fails_quietly() => {
                            tracing::warn!(%failure, "a turn could not begin")
                        }
                        true => self.notices.post_throttled(*at, locale, failure.into_phrase()),
                        false => self.notices.post_soon(*at, locale, failure.into_phrase()),
                    }
                    return None;
                }
            };
        let said = window.iter().rfind(|it| it.person() == Some(request.asker.id));
        let locale = here.notice_locale(said.map_or("", |it| &it.text));
        let worker = start.worker.as_ref();
        Some((
            Turn {
                turns: self,
                worker,
                id: *id,
                request,
                here,
                window,
                cancel,
                commitment,
                locale,
                began,
            },
            permit,
        ))
    }

    async fn load_context(
        &self,
        start: &Start,
        known: Option<ChannelContext>,
    ) -> Result<(ChannelContext, Window)> {
        let mut window = match self.windows.get(start.at.channel) {
            Some(window) => window,
            None => start.worker.load_window(start.at).await?,
        };
        window.retain(|message| start.newest.is_none_or(|newest| message.id <= newest));
        match known {
            Some(here) => Ok((here, window)),
            None => Ok((self.directory.context(start.at).await?, window)),
        }
    }
}

impl Turn<'_> {
    /// The turn's first plan. `None` if the persona may not speak, the turn was cancelled, or what it
    /// is about has gone.
    pub(super) async fn first_plan(&self) -> Result<Option<Plan>> {
        let (here, request) = (&self.here, self.request);
        if self.is_asker_muted() || !here.is_on() || !here.front()?.may_post(here.at()) {
            return Ok(None);
        }
        let attempt = Attempt::default();
        let Some(plan) = self
            .cancel
            .run_until_cancelled(self.plan(&attempt, self.window.clone()))
            .await
            .transpose()?
        else {
            return Ok(None);
        };
        record_stage("prepare", self.began);
        let has_lost_subject = match request.cause {
            Some(Cause::FollowUp(_)) => plan.scene.followed_up.is_none(),
            Some(Cause::Interest(_)) => plan.scene.trigger().is_none(),
            _ => !request.triggers.is_empty() && plan.scene.history.is_empty(),
        };
        Ok((!has_lost_subject).then_some(plan))
    }

    pub(super) fn is_asker_muted(&self) -> bool {
        let (request, now) = (self.request, self.turns.services.clock.now());
        self.here.blocks(request.persona, now).any(|block| block.user == request.asker.id)
    }

    /// Another plan, without what has been deleted or edited away since the first.
    pub(super) async fn plan_again(&self, attempt: &Attempt) -> Result<Plan> {
        let newest = self.window.last().map(|message| message.id);
        let mut window =
            self.turns.windows.get(self.here.channel.id).unwrap_or(self.window.clone());
        window.retain(|message| Some(message.id) <= newest);
        self.plan(attempt, window).await
    }

    async fn plan(&self, attempt: &Attempt, window: Window) -> Result<Plan> {
        let (here, request) = (&self.here, self.request);
        self.turns.planner.plan(PlanInput { here, request, window, attempt, layout: None }).await
    }
}
