//! What a turn leaves in the store, in one transaction.

use tabane_domain::{MessageId, Phrase, ShortTerm, Speaker};
use tabane_store::PostRecord;

use super::conversation::Conversation;
use super::state::Turn;
use crate::Result;
use crate::util::log_failure;

impl Turn<'_> {
    /// Stores what the turn cost, that the persona spoke, and the request. Gives warnings about
    /// caps.
    pub(super) async fn record(
        &self,
        conversation: &mut Conversation<'_>,
        last_post: Option<MessageId>,
    ) -> Vec<Phrase> {
        log_failure("recording a turn", self.write(conversation, last_post).await)
            .unwrap_or_default()
    }

    async fn write(
        &self,
        conversation: &mut Conversation<'_>,
        last_post: Option<MessageId>,
    ) -> Result<Vec<Phrase>> {
        let (at, request, turn_log) = (self.here.at(), self.request, &self.turns.turn_log);
        let mut tx = self.turns.services.store.write_quickly().await?;
        tx.evict_person(at.server, &self.here.records.people, request.asker.id).await?;
        let warnings = conversation.meter.settle(&mut tx).await?;
        let plan = conversation.plan();
        if let Some(spoke_at) = last_post {
            let window_start = plan.report.window_start().unwrap_or_default();
            let (channel, persona) = (at.channel, request.persona);
            let entry =
                ShortTerm { channel, persona, spoke_at, window_start, ..ShortTerm::default() };
            tx.note_speech(at.server, &entry).await?;
            tx.note_askers(at.server, &[request.asker.id], self.id).await?;
        }
        // A reply to several people goes when any of them erases their data.
        for other in plan.scene.history.iter().filter(|it| request.triggers.contains(&it.id)) {
            if other.author.id != request.asker.id {
                let (id, speaker, asker) = (other.id, Speaker::Member, other.person());
                let joined = PostRecord { id, speaker, asker, turn: Some(self.id), sprite: None };
                tx.record_post(at.server, at.channel, &joined).await?;
            }
        }
        let may_be_written = !plan.is_private && self.here.settings().retention_days > 0;
        if may_be_written {
            turn_log.write(self.id, &mut tx).await?;
        }
        tx.commit().await?;
        if may_be_written {
            turn_log.mark_written(self.id);
        }
        Ok(warnings)
    }
}
