//! One turn, from the wait for a place to the last word posted.
//!
//! The model writes into a shared text while the speaker shows it. Cancelling ends the model's
//! call and any wait, but never a post or a write that is under way, so nothing is left half done.

mod conversation;
mod notices;
mod speaker;
mod speech;
mod split;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use jiff::Timestamp;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub(super) use notices::notice_locale;
pub(super) use speaker::{Speaker, unless_gone};
pub(super) use speech::without_name;

use super::rooms::{Ask, Window};
use super::{At, Engine, Result, Site, log_failure};
use crate::domain::{Failure, Locale, MessageId, Named, Phrase, ShortTerm, TurnId, phrase};
use crate::store::PostRecord;
use conversation::Conversation;

pub(super) struct Start {
    pub id: TurnId,
    pub at: At,
    /// As the worker has just read it, if it has.
    pub site: Option<Site>,
    pub ask: Ask,
    /// Later messages get a turn of their own.
    pub newest: Option<MessageId>,
    /// Set by whichever comes first: the turn as it begins, or the worker to take it back.
    pub is_claimed: Arc<AtomicBool>,
    pub cancel: CancellationToken,
}

/// What the parts of a turn share.
pub(super) struct Turn<'a> {
    pub engine: &'a Engine,
    pub site: &'a Site,
    pub ask: &'a Ask,
    pub id: TurnId,
    pub cancel: &'a CancellationToken,
    pub locale: Locale,
    pub began: Instant,
}

pub(super) async fn run(engine: Engine, mut start: Start) {
    let began = Instant::now();
    let gate = &engine.0.gate;
    let _pass = match gate.try_enter(start.at.server) {
        Some(pass) => pass,
        None => {
            // Settings and permissions may change while it waits.
            start.site = None;
            let Some(pass) = start.cancel.run_until_cancelled(gate.enter(start.at.server)).await
            else {
                return;
            };
            pass
        }
    };
    if start.is_claimed.swap(true, Ordering::Relaxed) {
        return;
    }
    let (site, window) = match start.cancel.run_until_cancelled(look_around(&engine, &start)).await
    {
        Some(Ok(seen)) => seen,
        Some(Err(failure)) => {
            let locale = engine.front_of(start.at.server).map(|(_, server)| server.locale);
            return engine.remind(start.at, locale.unwrap_or_default(), failure.into_phrase());
        }
        None => return,
    };
    let said =
        window.iter().rfind(|it| it.person() == Some(start.ask.asker.id)).map_or("", |it| &it.text);
    let turn = Turn {
        engine: &engine,
        site: &site,
        ask: &start.ask,
        id: start.id,
        cancel: &start.cancel,
        locale: notice_locale(&site.server, said),
        began,
    };
    let outcome = match turn.take(window).await {
        Ok(()) if turn.cancel.is_cancelled() => "cancelled",
        Ok(()) => "answered",
        // Someone has deleted the reply or its channel, and needs no notice of that.
        Err(Failure::Refused(phrase)) if phrase == phrase!("message-gone") => "cancelled",
        Err(failure) => {
            let phrase = failure.into_phrase();
            tracing::warn!(server = %start.at.server, channel = %start.at.channel, cause = phrase.key(), "a turn failed");
            metrics::counter!("tabane_errors_total", "cause" => phrase.key().to_owned())
                .increment(1);
            match turn.ask.is_automatic {
                true => engine.remind(start.at, turn.locale, phrase),
                false => turn.post_notice(phrase).await,
            }
            "failed"
        }
    };
    metrics::counter!("tabane_turns_total", "outcome" => outcome).increment(1);
    record_stage("turn", began);
}

async fn look_around(engine: &Engine, start: &Start) -> Result<(Site, Window)> {
    let mut window = match engine.0.rooms.windows.get(start.at.channel) {
        Some(window) => window,
        None => engine.window(start.at).await?,
    };
    window.retain(|message| start.newest.is_none_or(|newest| message.id <= newest));
    match &start.site {
        Some(site) => Ok((site.clone(), window)),
        None => Ok((engine.site(start.at).await?, window)),
    }
}

fn record_stage(stage: &'static str, since: Instant) {
    metrics::histogram!("tabane_stage_seconds", "stage" => stage).record(since.elapsed());
}

impl Turn<'_> {
    async fn take(&self, window: Window) -> Result<()> {
        let (site, asker) = (self.site, self.ask.asker.id);
        let is_muted =
            site.blocks(self.ask.persona, Timestamp::now()).any(|block| block.user == asker);
        if is_muted || !site.may_hear(site.place.id) || !site.front()?.may_post(site.at()) {
            return Ok(());
        }
        let Some(mut conversation) = Conversation::begin(self, window).await? else {
            return Ok(());
        };
        self.introduce_starter(&conversation).await?;

        let mut speaker = Speaker::for_turn(self, &conversation.plan().scene)?;
        let (text, written) = watch::channel(String::new());
        let silenced = self.cancel.child_token();
        let (outcome, shown) = tokio::join!(conversation.run(text, &silenced), async {
            // There is no point in paying for words that cannot be posted.
            speaker.follow(written).await.inspect_err(|_| silenced.cancel())
        });

        let speaking = Instant::now();
        let shown = match shown {
            Ok(()) if !self.cancel.is_cancelled() => {
                speaker.finish(conversation.text(), conversation.sticker()).await
            }
            shown => shown,
        };
        speaker.note_posts();
        record_stage("speak", speaking);
        let warnings =
            log_failure("recording a turn", self.record(&mut conversation, &speaker).await);
        if self.cancel.is_cancelled() {
            return Ok(());
        }
        for notice in conversation.take_notices().into_iter().chain(warnings.unwrap_or_default()) {
            self.post_notice(notice).await;
        }
        let report = &conversation.plan().report;
        if report.is_cramped {
            let block = report.largest_block();
            let cramped =
                phrase!("turn-cramped", block = block.name(), tokens = report.tokens_of(block));
            self.engine.remind(site.at(), self.locale, cramped);
        }
        shown.and(outcome)?;
        match speaker.last_post() {
            Some(_) => Ok(()),
            None => Err(crate::llm::ModelError::Empty.phrase().into()),
        }
    }

    async fn introduce_starter(&self, conversation: &Conversation<'_>) -> Result<()> {
        if conversation.plan().model.is_starter() {
            let mut tx = self.engine.store().write_quickly().await?;
            let is_first = tx.is_first(self.site.server.id, "starter").await?;
            tx.commit().await?;
            if is_first {
                self.engine
                    .post_notice(self.site.at(), self.locale, phrase!("turn-starter"), None)
                    .await;
            }
        }
        Ok(())
    }

    /// What the turn cost, that the persona spoke, and the request. Gives warnings about caps.
    async fn record(
        &self,
        conversation: &mut Conversation<'_>,
        speaker: &Speaker<'_>,
    ) -> Result<Vec<Phrase>> {
        let (at, unwritten) = (self.site.at(), &self.engine.0.unwritten_turns);
        let mut tx = self.engine.store().write_quickly().await?;
        tx.make_room(at.server, &self.site.records.people, self.ask.asker.id).await?;
        let warnings = conversation.settle(&mut tx).await?;
        let plan = conversation.plan();
        if let Some(spoke_at) = speaker.last_post() {
            let window_start = plan.report.window_start().unwrap_or_default();
            let (channel, persona) = (at.channel, self.ask.persona);
            let entry =
                ShortTerm { channel, persona, spoke_at, window_start, ..ShortTerm::default() };
            tx.note_speech(at.server, &entry).await?;
            tx.note_askers(at.server, &[self.ask.asker.id], self.id).await?;
        }
        // A reply to several people goes when any of them erases their data.
        for other in plan.scene.history.iter().filter(|it| self.ask.triggers.contains(&it.id)) {
            if other.author.id != self.ask.asker.id {
                let (id, speaker, asker) =
                    (other.id, crate::domain::Speaker::Member, other.person());
                let joined = PostRecord { id, speaker, asker, turn: Some(self.id), sprite: None };
                tx.record_post(at.server, at.channel, &joined).await?;
            }
        }
        let may_be_written = !plan.is_private && self.site.settings().retention_days > 0;
        if may_be_written {
            unwritten.write(self.id, &mut tx).await?;
        }
        tx.commit().await?;
        if may_be_written {
            unwritten.forget(self.id);
        }
        Ok(warnings)
    }

    pub async fn post_notice(&self, phrase: Phrase) {
        let turn = Some((self.id, self.ask.asker.id));
        self.engine.post_notice(self.site.at(), self.locale, phrase, turn).await;
    }
}
