//! What people and the operator are told of a turn, beside its reply.

use tabane_domain::{Failure, Named, Phrase, Speaker, phrase};
use tabane_store::PostRecord;

use super::conversation::Conversation;
use super::plan::Plan;
use super::state::{Ending, Turn};
use crate::Result;
use crate::turn_log::TurnState;
use crate::util::record_stage;

impl Turn<'_> {
    pub(super) async fn introduce_starter(&self, plan: &Plan) -> Result<()> {
        if plan.call.model.is_starter() {
            let mut tx = self.turns.services.store.write_quickly().await?;
            let is_first = tx.is_first(self.here.server.id, "starter").await?;
            tx.commit().await?;
            if is_first {
                self.turns.notices.post(self.here.at(), self.locale, phrase!("turn-starter")).await;
            }
        }
        Ok(())
    }

    pub(super) async fn post_notices(
        &self,
        conversation: &mut Conversation<'_>,
        warnings: Vec<Phrase>,
    ) {
        for notice in conversation.take_notices().into_iter().chain(warnings) {
            self.post_notice(notice).await;
        }
        let report = &conversation.plan().report;
        if report.is_cramped {
            let block = report.largest_block();
            let cramped =
                phrase!("turn-cramped", block = block.name(), tokens = report.tokens_of(block));
            self.turns.notices.post_throttled(self.here.at(), self.locale, cramped);
        }
    }

    /// Notes the ending in the turn log, and gives it back with any fault put into words.
    pub(super) fn log_ending(&self, ending: Result<Ending>, has_answered: bool) -> Result<Ending> {
        let ending = ending.map_err(Failure::into_phrase);
        let (state, problem) = match &ending {
            _ if self.cancel.is_cancelled() => (TurnState::Stopped, None),
            Err(phrase) if *phrase == phrase!("message-gone") => (TurnState::Stopped, None),
            Err(phrase) => (TurnState::Failed, Some(phrase)),
            Ok(_) if has_answered => (TurnState::Answered, None),
            Ok(_) => (TurnState::Silent, None),
        };
        self.turns.turn_log.end(self.id, state, problem);
        ending.map_err(Failure::Refused)
    }

    /// Says why the turn failed, if it did, and counts it.
    pub(super) async fn conclude(&self, outcome: Result<Ending>) -> Ending {
        let is_own_cap = |phrase: &Phrase| {
            [phrase!("cap-reached-member").key(), phrase!("cap-reached-person").key()]
                .contains(&phrase.key())
        };
        let ending = match &outcome {
            Err(Failure::Refused(phrase)) if is_own_cap(phrase) => Ending::AskerRefused,
            _ if self.is_asker_muted() => Ending::AskerRefused,
            Ok(ending) => *ending,
            Err(_) => Ending::Done,
        };
        let outcome = match outcome {
            Ok(_) if self.cancel.is_cancelled() => "cancelled",
            Ok(Ending::Silent) => "silent",
            Ok(_) => "answered",
            // Someone has deleted the reply or its channel, and needs no notice of that.
            Err(Failure::Refused(phrase)) if phrase == phrase!("message-gone") => "cancelled",
            Err(failure) => {
                let (at, phrase) = (self.here.at(), failure.into_phrase());
                tracing::warn!(server = %at.server, channel = %at.channel, cause = phrase.key(), "a turn failed");
                metrics::counter!("tabane_errors_total", "cause" => phrase.key().to_owned())
                    .increment(1);
                match self.request.is_automatic {
                    _ if self.request.fails_quietly() => {}
                    true => self.turns.notices.post_throttled(at, self.locale, phrase),
                    false => self.post_notice(phrase).await,
                }
                self.offer_earlier_version().await;
                "failed"
            }
        };
        metrics::counter!("tabane_turns_total", "outcome" => outcome).increment(1);
        record_stage("turn", self.began);
        ending
    }

    /// Posts a notice as part of this turn, so that retrying or deleting the turn takes it away
    /// too.
    pub(super) async fn post_notice(&self, phrase: Phrase) {
        let at = self.here.at();
        if let Some(id) = self.turns.notices.post(at, self.locale, phrase).await {
            let (turn, asker) = (Some(self.id), Some(self.request.asker.id));
            let record = PostRecord { id, speaker: Speaker::Notice, sprite: None, turn, asker };
            self.worker.note_post(at, record, None);
        }
    }
}
