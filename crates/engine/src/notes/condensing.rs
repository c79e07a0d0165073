//! Keeping a channel's story within its tokens.

use tabane_domain::{MessageId, Note, NoteKind};
use tabane_prompt::Capacity;
use tabane_prompt::note_taking::condensing;
use tabane_store::Lease;
use tabane_store::notes::StandingNotes;

use super::desk::{Desk, TRIES, Written};
use super::{Attempt, Halt};
use crate::calls::SparePermit;
use crate::context::HeardNotes;
use crate::gather::OPEN_THREADS;
use crate::leases::lease_end;

impl Desk<'_> {
    /// Condenses some chapters into one. False if the story fits.
    pub async fn condense(&self, permit: &SparePermit<'_>, lease: Lease) -> Attempt<bool> {
        let (at, services) = (self.here.at(), &self.taker.services);
        let mut scene = self.scene(Vec::new())?;
        scene.story.chapters = self.store.story(at.channel, self.floor(), None).await?;
        scene.story.chapters.retain(|chapter| self.scope.admits_chapter(chapter));
        let Some(cause) = scene.story.chapters.iter().map(|it| it.shown_from).max() else {
            return Ok(false);
        };
        let threads = StandingNotes {
            server: at.server,
            among: &[],
            people: &[],
            threads: (at.channel, OPEN_THREADS),
            window_start: MessageId(i64::MAX),
        };
        let threads =
            HeardNotes::new(self.here, &self.scope, self.store.standing_notes(&threads).await?);
        let is_open = |it: &&Note| it.kind == NoteKind::Open && it.channel == at.channel;
        scene.story.threads = threads.current().filter(is_open).cloned().collect();
        // The story has to fit the model that replies, whichever takes the notes.
        let replying = self.here.model(&services.models, scene.persona.id).info().await;
        let reader = Capacity {
            context_tokens: replying.context_tokens,
            reply_tokens: replying.reply_tokens,
            scale: 1.0,
        };
        let Some(condensing) = condensing(&mut scene, reader) else { return Ok(false) };

        let mut text = None;
        for _ in 0..TRIES {
            if let Written::Whole(answer) = self.ask(permit, &condensing.task).await? {
                text = condensing.read(&answer);
            }
            let story = self.store.story(at.channel, self.floor(), None).await?;
            if !condensing.parts.iter().all(|it| story.contains(it))
                || !self.is_still_allowed().await?
            {
                return Ok(true);
            }
            if text.is_some() {
                break;
            }
        }
        let text = text.unwrap_or_else(|| condensing.openings());
        let mut tx = self.store.write_quickly().await?;
        if tx.condense(at, &condensing.parts, &text, cause).await? {
            if !tx.renew(lease, lease_end(&services.clock)).await? {
                return Err(Halt::Yielded);
            }
            tx.commit().await?;
        }
        Ok(true)
    }
}
