//! What a turn leaves in the store, in one transaction.

use tabane_domain::{Cause, Message, MessageId, Phrase, ShortTerm, Speaker};
use tabane_store::{Job, PostRecord, PrivacyChoices};

use super::conversation::Conversation;
use super::state::Turn;
use crate::Result;
use crate::context::{QUIET, SPOKE_LATELY};
use crate::util::log_failure;

impl Turn<'_> {
    /// Stores what the turn cost, that the persona spoke, and the request. Gives warnings about
    /// caps.
    pub(super) async fn record(
        &self,
        conversation: &mut Conversation<'_>,
        posts: &[MessageId],
    ) -> Vec<Phrase> {
        log_failure("recording a turn", self.write(conversation, posts).await).unwrap_or_default()
    }

    async fn write(
        &self,
        conversation: &mut Conversation<'_>,
        posts: &[MessageId],
    ) -> Result<Vec<Phrase>> {
        let (at, request, turn_log) = (self.here.at(), self.request, &self.turns.turn_log);
        let mut tx = self.turns.services.store.write_quickly().await?;
        let history = conversation.plan().scene.history.iter();
        let triggers: Vec<_> =
            history.filter(|it| request.triggers.contains(&it.id)).cloned().collect();
        let triggers: Vec<&Message> = triggers.iter().map(AsRef::as_ref).collect();
        let choices = tx.privacy_choices(&triggers).await?;
        let (withdrawn, standing): (Vec<_>, Vec<_>) =
            triggers.into_iter().partition(|it| choices.is_removed(it));
        if request.cause.is_none() {
            tx.evict_person(at.server, &self.here.records.people, request.asker.id).await?;
        }
        let warnings = conversation.meter.settle(&mut tx).await?;
        let plan = conversation.plan();
        if let Some(&spoke_at) = posts.last() {
            let window_start = plan.report.window_start().unwrap_or_default();
            let (channel, persona) = (at.channel, request.persona);
            let entry =
                ShortTerm { channel, persona, spoke_at, window_start, ..ShortTerm::default() };
            tx.note_speech(at.server, &entry).await?;
            match &request.cause {
                None => tx.note_askers(at.server, &[request.asker.id], self.id).await?,
                Some(cause) if cause.is_initiative() => {
                    tx.note_spoke_first(at.channel, spoke_at).await?
                }
                Some(_) => {}
            }
            // Notes cost money, so speaking unasked does not start them. A manager's digest needs them.
            let is_wanted = matches!(request.cause, None | Some(Cause::Schedule { .. }));
            if is_wanted && self.here.notes_model(&self.turns.services.models).is_ok() {
                let now = self.turns.services.clock.now();
                let lately = MessageId::first_at(now - SPOKE_LATELY);
                tx.follow_speech(at, spoke_at, window_start, lately).await?;
                tx.schedule(Job::notes(at), now + QUIET).await?;
            }
        }
        // A reply to several people goes when any of them erases their data.
        for other in standing {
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
        if !withdrawn.is_empty() {
            self.forget_reply(posts, &withdrawn, &choices).await?;
        }
        Ok(warnings)
    }

    /// Forgets a reply to words that were forgotten or erased while it was being written, perhaps
    /// through another process.
    async fn forget_reply(
        &self,
        posts: &[MessageId],
        withdrawn: &[&Message],
        choices: &PrivacyChoices,
    ) -> Result<()> {
        let erased = withdrawn.iter().filter(|it| choices.has_erased(it.author.id, it.id));
        let erased: Vec<_> = erased.map(|message| message.author.id).collect();
        let mut tx = self.turns.services.store.write().await?;
        tx.forget_late_replies(self.here.server.id, posts, &erased).await?;
        tx.commit().await
    }
}
