//! Noting one batch: the request, its tries, and storing what is valid.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use tabane_domain::{Message, MessageId, Note, aside, phrase};
use tabane_prompt::note_taking::{Answer, notes_request, read_notes};
use tabane_prompt::{Scene, Scored};
use tabane_search::{BatchTerms, same_fact};
use tabane_store::Lease;
use tabane_store::notes::{NoteCursor, StandingNotes, TakenNotes};

use super::batch::DueBatch;
use super::desk::{Desk, TRIES, Written};
use super::{Attempt, Halt};
use crate::Result;
use crate::calls::SparePermit;
use crate::context::ChannelContext;
use crate::gather::OPEN_THREADS;
use crate::leases::lease_end;

/// How many of each speaker's newest lasting notes are considered, whatever their words.
const LASTING_PER_SPEAKER: usize = 10;
/// A note at the end of so long a chain of replacements is not offered for another.
const MAX_CITATIONS: usize = 200;
/// A run ends after this many batches in a row without a usable answer.
const MAX_UNUSABLE: i64 = 2;

impl Desk<'_> {
    pub async fn take(
        &self,
        permit: &SparePermit<'_>,
        lease: Lease,
        cursor: &NoteCursor,
        mut batch: DueBatch,
    ) -> Attempt<()> {
        let survivors = self.store.notes_of_messages(&batch.messages).await?;
        let (mut scene, mut answer) = (Scene::default(), None);
        for tries in 1..=TRIES {
            scene = self.scene(in_character(self.readable(&batch.messages).await?))?;
            scene.history.retain(|message| !message.is_panel());
            if scene.history.is_empty() {
                answer = Some(Answer::default());
                break;
            }
            self.add_background(&mut scene).await?;
            let task = notes_request(&mut scene);
            answer = match self.ask(permit, &task).await? {
                Written::Whole(text) => read_notes(&scene, &text),
                // A batch that has been noted keeps its span.
                Written::TooLong if batch.redone.is_none() && tries < TRIES => {
                    batch.messages.truncate(batch.messages.len().div_ceil(2));
                    None
                }
                Written::TooLong | Written::Nothing => None,
            };
            // An answer that is mostly invalid is asked for again, and kept only if it is the last.
            if answer.as_ref().is_some_and(|it| it.invalid <= it.notes.len()) {
                break;
            }
            // Words may have been taken back during the call, and must not be sent again.
            if tries < TRIES && !self.is_unchanged(&batch.messages).await? {
                return self.discard(cursor).await;
            }
        }
        let is_usable = answer.as_ref().is_some_and(|it| it.invalid == 0 || !it.notes.is_empty());
        if let Some(answer) = &mut answer {
            answer.notes.retain(|note| !is_known(note, &scene, &survivors));
        }
        let taken = TakenNotes {
            at: self.here.at(),
            redone: batch.redone.as_ref(),
            messages: &batch.messages,
            authors: scene.history.iter().map(|message| message.author.id).collect(),
            earlier_notes: &Vec::from_iter(scene.notes.iter().map(|it| it.item.clone())),
            earlier_chapters: &scene.story.chapters,
            answer: answer.as_ref().map(|it| (it.chapter.as_str(), it.notes.as_slice())),
            is_usable,
            window_start: match cursor.asked_until {
                // A manager who asks wants to see it at once.
                Some(_) => MessageId(0),
                None => self.store.window_start(self.here.channel.id).await?,
            },
        };
        self.save(lease, cursor, &taken).await
    }

    /// Adds the story before the scene's batch, and the earlier notes that it might change.
    async fn add_background(&self, scene: &mut Scene) -> Result<()> {
        let (store, scope, channel) = (self.store, &self.scope, self.here.channel.id);
        let first = scene.history.first().map(|it| it.id).unwrap_or_default();
        scene.story.chapters = store.chapters_between(channel, self.floor(), first, 4).await?;
        scene.story.chapters.retain(|chapter| scope.admits_chapter(chapter));

        let terms = BatchTerms::of(scene.history.iter().flat_map(|message| message.texts()));
        let candidates = BatchTerms::candidates(store.look_up_notes(scope, &terms.round()).await?);
        let speakers: BTreeSet<_> = scene.history.iter().filter_map(|it| it.person()).collect();
        let standing = StandingNotes {
            server: scope.server,
            among: &Vec::from_iter(scope.channels.keys().copied()),
            people: &Vec::from_iter(speakers.into_iter().map(|id| (id, LASTING_PER_SPEAKER))),
            threads: (channel, OPEN_THREADS),
            window_start: MessageId(i64::MAX),
        };
        let read = || async {
            Ok([store.notes(&candidates, &[]).await?, store.standing_notes(&standing).await?]
                .concat())
        };
        let heard = self.taker.retrieval.heard_notes(self.here, scope, read).await?;
        // Another channel's note may have been said while this batch was.
        let last = scene.history.last().map(|it| it.id).unwrap_or_default();
        let is_earlier = |it: &&Note| {
            it.said_at() < if it.channel == channel { first } else { last }
                && it.citations().count() < MAX_CITATIONS
        };
        let ranked = terms.rank(heard.current().filter(is_earlier).cloned().collect());
        scene.notes = ranked.into_iter().map(|item| Scored { item, score: 0.0 }).collect();
        Ok(())
    }

    /// Whether these messages are stored as they were, and all that decides who hears them is too.
    async fn is_unchanged(&self, messages: &[Message]) -> Result<bool> {
        let stored = self.store.messages(&Vec::from_iter(messages.iter().map(|it| it.id))).await?;
        let is_same = |(read, now): (&Message, &Message)| !read.is_reworded_in(now);
        let are_same = stored.len() == messages.len() && messages.iter().zip(&stored).all(is_same);
        Ok(are_same && self.is_still_allowed().await?)
    }

    /// Whether notes are still taken here, from the same people and since the same moment.
    pub async fn is_still_allowed(&self) -> Result<bool> {
        let here = self.taker.directory.context(self.here.at()).await?;
        if here.notes_model(&self.taker.services.models).is_err() {
            return Ok(false);
        }
        let mut now = Desk::new(self.taker, &here, self.model).await.scope;
        now.without.retain(|user| !self.scope.without.contains(user));
        let refreshed_at =
            |here: &'_ ChannelContext, channel| here.records.state.refreshed_at(channel);
        let is_heard_alike = |&channel| {
            now.channels.contains_key(&channel)
                && refreshed_at(&here, channel) == refreshed_at(self.here, channel)
        };
        Ok(now.without.is_empty()
            && self.scope.channels.keys().all(is_heard_alike)
            && here.settings().members_teach == self.here.settings().members_teach)
    }

    /// Counts an answer that came too late. Otherwise a message that keeps changing would have its batch
    /// paid for without end.
    async fn discard(&self, cursor: &NoteCursor) -> Attempt<()> {
        let mut tx = self.store.write_quickly().await?;
        tx.set_note_outcome(self.here.channel.id, cursor.unusable + 1, cursor.failure.as_deref())
            .await?;
        tx.commit().await?;
        if cursor.unusable >= MAX_UNUSABLE {
            Err(Halt::Failed(phrase!("notes-overtaken")))
        } else {
            Ok(())
        }
    }

    /// Stores the outcome, unless anything that it rests on has changed. The batch is then still due.
    async fn save(&self, lease: Lease, cursor: &NoteCursor, taken: &TakenNotes<'_>) -> Attempt<()> {
        let (at, clock) = (self.here.at(), &self.taker.services.clock);
        if !self.is_still_allowed().await? {
            return self.discard(cursor).await;
        }
        let mut tx = self.store.write_in_bulk().await?;
        if !tx.save_batch(taken, clock.now()).await? {
            drop(tx);
            return self.discard(cursor).await;
        }
        if let Some(last) = taken.messages.last().filter(|_| taken.redone.is_none()) {
            tx.advance_notes(at.channel, cursor.next, last.id.next()).await?;
        }
        let unusable = phrase!("notes-unusable", tries = TRIES);
        let failure = (!taken.is_usable).then(|| unusable.text(self.here.locale));
        let unusable_in_a_row = if taken.is_usable { 0 } else { cursor.unusable + 1 };
        tx.set_note_outcome(at.channel, unusable_in_a_row, failure.as_deref()).await?;
        if !tx.renew(lease, lease_end(clock)).await? {
            return Err(Halt::Yielded);
        }
        tx.commit().await?;
        self.taker.tasks.jobs.send_replace(());
        if unusable_in_a_row >= MAX_UNUSABLE { Err(Halt::Failed(unusable)) } else { Ok(()) }
    }
}

/// Whether a note only repeats an earlier one, or one that its batch already has.
fn is_known(note: &Note, scene: &Scene, survivors: &[Note]) -> bool {
    let is_covered = |source| survivors.iter().any(|it| it.sources.contains(source));
    let earlier = scene.notes.iter().map(|it| &it.item).filter(|_| note.replaces.is_none());
    note.sources.iter().all(is_covered)
        || earlier.chain(survivors).any(|it| same_fact(&it.text, &note.text))
}

/// The messages without their asides, which are no part of the story.
fn in_character(messages: Vec<Arc<Message>>) -> Vec<Arc<Message>> {
    let in_story = |message: Arc<Message>| match aside::without_asides(&message.text) {
        Cow::Borrowed(_) => Some(message),
        Cow::Owned(text) => (!aside::is_aside(&message.text))
            .then(|| Arc::new(Message { text, ..Message::clone(&message) })),
    };
    messages.into_iter().filter_map(in_story).collect()
}
