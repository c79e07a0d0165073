//! A persona asks how something went. This picks the open thread, without a model, and the turn may
//! still stay silent.

use std::sync::Arc;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use tabane_domain::{
    Account, Capability, Cause, ChannelRef, InitiativeRecord, MessageId, Note, NoteKind, PersonaId,
    Shared, refuse,
};
use tabane_store::notes::StandingNotes;

use crate::Result;
use crate::channel::{Channels, FOLLOW_UP_EVERY};
use crate::context::{ChannelContext, Directory};
use crate::leases::Next;
use crate::request::TurnRequest;
use crate::retrieval::Retrieval;
use crate::services::Services;
use crate::windows::Window;

const NEWEST_THREADS: usize = 50;
/// A thread that names no day waits for this long.
const UNDATED_WAIT: SignedDuration = SignedDuration::from_hours(20);
/// This long after its time, a thread is left alone.
const STALE_AFTER: SignedDuration = SignedDuration::from_hours(14 * 24);
/// Nobody is interrupted: the channel must have been quiet for this long.
const CALM: SignedDuration = SignedDuration::from_mins(10);

pub struct FollowUps {
    pub(crate) services: Shared<Services>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) retrieval: Arc<Retrieval>,
    pub(crate) channels: Arc<Channels>,
}

impl FollowUps {
    pub(super) async fn run(&self, at: ChannelRef) -> Result<Next> {
        let (here, now) = (self.directory.context(at).await?, self.services.clock.now());
        let again = Next::At(now + FOLLOW_UP_EVERY);
        let Some(level) = here.initiative().filter(|_| here.is_on()).map(|it| it.level) else {
            // A DM's own setting holds again once its guest has gone.
            return Ok(if here.visit.is_some() { again } else { Next::Done });
        };
        let record = self.services.store.initiative(at.channel).await?;
        if !record.may_follow_up(level, now) {
            return Ok(again);
        }
        for (note, person) in self.open_threads(&here, &record).await? {
            let own_zone = self.services.store.agenda(at.server, person.id).await?.zone;
            let zone = own_zone.as_ref().unwrap_or(&here.settings().zone).time_zone();
            // A server has its own hours. A DM's are those of its person.
            let awake_in =
                if here.server.is_dm { zone.clone() } else { here.settings().zone.time_zone() };
            if !here.settings().waking_hours.include(&now.to_zoned_datetime(awake_in)) {
                break;
            }
            let waited = now.duration_since(ripe_at(&note, &zone));
            if waited.is_negative() || waited > STALE_AFTER {
                continue;
            }
            let window = self.channels.window(at).await?;
            if !is_a_good_moment(&here, &window, &record, now)
                || self.raise(&here, &record, &note, &person).await?
            {
                break;
            }
        }
        Ok(again)
    }

    /// Follows up the newest open thread whatever the time, for a manager who wants to see it work.
    pub async fn try_now(&self, here: &ChannelContext) -> Result<()> {
        let record = self.services.store.initiative(here.channel.id).await?;
        for (note, person) in self.open_threads(here, &record).await? {
            if self.raise(here, &record, &note, &person).await? {
                return Ok(());
            }
        }
        refuse!("initiative-nothing-open")
    }

    /// This channel's threads that may be raised, newest first, each with the person to ask.
    async fn open_threads(
        &self,
        here: &ChannelContext,
        record: &InitiativeRecord,
    ) -> Result<Vec<(Note, Account)>> {
        let (store, now, persona) =
            (&self.services.store, self.services.clock.now(), speaker(here));
        let Some(persona) = persona.filter(|_| here.allows(Capability::Notes)) else {
            return Ok(Vec::new());
        };
        let among = here.audible_channels();
        let scope = here.scope(&among, here.blocked(persona, now), now);
        let wanted = StandingNotes {
            server: here.server.id,
            among: &among,
            people: &[],
            threads: (here.channel.id, NEWEST_THREADS),
            window_start: MessageId(i64::MAX),
        };
        let heard =
            self.retrieval.heard_notes(here, &scope, || store.standing_notes(&wanted)).await?;
        let is_fresh = |it: &&Note| {
            it.kind == NoteKind::Open
                && it.channel == here.channel.id
                && !it.is_hearsay
                && !record.raised.contains(&it.said_at())
        };
        let notes: Vec<_> = heard.current().rev().filter(is_fresh).collect();
        let concerned = |note: &Note| note.authors().chain(note.subjects()).collect::<Vec<_>>();
        let everyone: Vec<_> = notes.iter().flat_map(|note| concerned(note)).collect();
        let choices = store.privacy_choices(everyone, &[]).await?;
        // A DM's own setting is its person's choice.
        let allows = |user| {
            if here.server.is_dm {
                !choices.is_hidden(user)
            } else {
                choices.allows_initiative(user)
            }
        };
        let with_person = |note: &Note| {
            let user = note.about.or(note.sources.last().map(|it| it.author))?;
            let is_open = concerned(note).into_iter().all(allows)
                && self.services.policy.admits(&here.server, user)
                && here.blocks(persona, now).all(|block| block.user != user);
            let person = here.records.people.get(user).filter(|_| is_open)?;
            Some((note.clone(), person.account.clone()))
        };
        Ok(notes.into_iter().filter_map(with_person).collect())
    }

    /// Uses up a try on this thread. False if its person is not there to be asked.
    async fn raise(
        &self,
        here: &ChannelContext,
        record: &InitiativeRecord,
        note: &Note,
        person: &Account,
    ) -> Result<bool> {
        let (at, front, clock) = (here.at(), here.front()?, &self.services.clock);
        let is_there = front.may_post(at) && front.is_seen_by(at, person.id).await.unwrap_or(false);
        let Some(persona) = speaker(here).filter(|_| is_there && here.has_access(person.id)) else {
            return Ok(false);
        };
        let mut record = record.clone();
        record.note_try(clock.now(), clock.fresh_id(), Some(note.said_at()));
        let mut tx = self.services.store.write().await?;
        tx.save_initiative(at, &record).await?;
        tx.commit().await?;
        let request = TurnRequest::caused_by(Cause::FollowUp(note.id), persona, person);
        self.channels.request_turn(at, request).await.map(|()| true)
    }
}

fn speaker(here: &ChannelContext) -> Option<PersonaId> {
    match here.initiative()?.persona {
        Some(chosen) => here.is_present(chosen).then_some(chosen),
        None => Some(here.lead().id),
    }
}

/// When there is something to ask about: once the last day that the note names is over.
fn ripe_at(note: &Note, zone: &TimeZone) -> Timestamp {
    let said_at = note.said_at().sent_at();
    let day = tabane_schedule::last_date_in(&note.text, zone.to_datetime(said_at).date());
    let day_after = day.and_then(|day| zone.to_timestamp(day.tomorrow().ok()?.into()).ok());
    day_after.filter(|&it| it > said_at).unwrap_or(said_at + UNDATED_WAIT)
}

fn is_a_good_moment(
    here: &ChannelContext,
    window: &Window,
    record: &InitiativeRecord,
    now: Timestamp,
) -> bool {
    let is_calm = window.last().is_some_and(|last| now.duration_since(last.id.sent_at()) >= CALM);
    let last_person = window.iter().rfind(|it| it.person().is_some()).map(|it| it.id);
    let last_persona = window.iter().rfind(|it| it.persona().is_some()).map(|it| it.id);
    // Where every message gets a reply, a persona always has the last word, so that one does not count.
    let answers_all = here.server.is_dm || here.server.id.is_local();
    is_calm && last_person > if answers_all { Some(record.spoke_at) } else { last_persona }
}
