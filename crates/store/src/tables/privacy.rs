//! People's privacy choices, and all that is held about one person.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::tz::TimeZone;
use tabane_domain::{Action, Memory, Message, MessageId, Person, ServerId, UserId};

use super::memories::{read_memories, select_memories};
use super::people::{PersonRow, person};
use crate::db::Lock;
use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::registry::OfPerson;
use crate::removal::Rows;
use crate::{Part, Result, Store, Tx};

/// What must stay out of the store and out of prompts, among the people and messages asked about.
#[derive(Clone, Debug, Default)]
pub struct PrivacyChoices {
    hidden: HashSet<UserId>,
    decline_initiative: HashSet<UserId>,
    erased_at: HashMap<UserId, MessageId>,
    forgotten: HashSet<MessageId>,
}

impl PrivacyChoices {
    pub fn is_hidden(&self, user: UserId) -> bool {
        self.hidden.contains(&user)
    }

    /// Whether a persona may speak first to them, or about them.
    pub fn allows_initiative(&self, user: UserId) -> bool {
        !self.is_hidden(user) && !self.decline_initiative.contains(&user)
    }

    pub fn is_removed(&self, message: &Message) -> bool {
        self.forgotten.contains(&message.id)
            || self.forgotten.contains(&message.original_id())
            || self.has_erased(message.author.id, message.id)
    }

    /// Whether someone has erased their data since `moment`.
    pub fn has_erased(&self, user: UserId, moment: MessageId) -> bool {
        self.erased_at.get(&user).is_some_and(|&at| moment <= at)
    }

    fn query(people: impl IntoIterator<Item = UserId>, messages: &[&Message]) -> Query {
        let people: BTreeSet<_> =
            people.into_iter().chain(messages.iter().map(|it| it.author.id)).collect();
        sql!(
            "SELECT user_id, is_hidden, declines_initiative, erased_at FROM privacy WHERE user_id IN LIST($1)
             UNION ALL SELECT 0, 0, 0, message_id FROM forgotten WHERE message_id IN LIST($2)",
            list(people),
            list(messages.iter().flat_map(|message| [message.id, message.original_id()])),
        )
    }

    fn read(rows: Vec<(UserId, i64, i64, MessageId)>) -> Self {
        let mut choices = Self::default();
        for (user, is_hidden, declines, moment) in rows {
            if user == UserId(0) {
                choices.forgotten.insert(moment);
            } else {
                choices.erased_at.insert(user, moment);
                choices.hidden.extend((is_hidden != 0).then_some(user));
                choices.decline_initiative.extend((declines != 0).then_some(user));
            }
        }
        choices
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Visible,
    Hidden,
}

/// Where an erase found someone.
pub struct Erased {
    pub servers: Vec<ServerId>,
    pub dms: Vec<ServerId>,
}

/// From every server and DM.
#[derive(Debug, Default)]
pub struct PersonalData {
    pub profiles: Vec<(ServerId, Person)>,
    /// About them, learned from them, or saved in their DM.
    pub memories: Vec<Memory>,
    pub conditioning: Vec<(ServerId, Action, String, i64)>,
}

/// A counter that exists from an erase until its scrub is done.
const SCRUB_DUE: &str = "scrub due";

const THEIR_MEMORIES: &str = "(about_id = $1 OR taught_by = $1)";

/// The name of the counter whose value is the person that a DM is with.
pub(super) fn dm_owner(dm: ServerId) -> String {
    format!("dm {dm}")
}

/// Finds someone's DMs by the [`dm_owner`] counter, or else by what only a DM's own person can have
/// done there. A row in `people` proves nothing, since anyone can be put on a DM's blacklist.
fn dms_of(user: UserId) -> Query {
    let find = "SELECT id FROM servers WHERE is_dm = 1 AND id > $2 AND (
        ('dm ' || CAST(id AS TEXT)) IN (SELECT name FROM counters WHERE value = $1) OR id IN (
          SELECT server_id FROM messages WHERE author_id = $1
          UNION SELECT server_id FROM posts WHERE asker_id = $1
          UNION SELECT server_id FROM spending WHERE user_id = $1
          UNION SELECT server_id FROM cuts WHERE user_id = $1
          UNION SELECT server_id FROM memories WHERE COALESCE(taught_by, about_id) = $1
          UNION SELECT server_id FROM people
            WHERE user_id = $1 AND (asked_at > 0 OR nickname IS NOT NULL)))";
    sql!(find, user, ServerId::TERMINAL)
}

impl Store {
    /// Notes whose DM this is, since most of what commands save there does not name them.
    pub async fn note_dm(&self, dm: ServerId, user: UserId) -> Result<()> {
        let find = sql!("SELECT value FROM counters WHERE name = $1", &dm_owner(dm));
        if self.first::<(UserId,)>(find).await?.is_some() {
            return Ok(());
        }
        let mut tx = self.write_quickly().await?;
        tx.note_dm(dm, user).await?;
        tx.commit().await
    }

    /// The privacy choices that bear on these people and messages. They cross servers, and so
    /// processes, and are never cached.
    pub async fn privacy_choices(
        &self,
        people: impl IntoIterator<Item = UserId>,
        messages: &[&Message],
    ) -> Result<PrivacyChoices> {
        self.all(PrivacyChoices::query(people, messages)).await.map(PrivacyChoices::read)
    }

    pub async fn personal_data(&self, user: UserId) -> Result<PersonalData> {
        let profiles = "SELECT server_id, name, handle, nickname, aliases FROM people
                        WHERE user_id = $1 ORDER BY server_id";
        let profile = |(server, name, handle, nickname, aliases)| {
            let row: PersonRow = (user, name, handle, nickname, aliases);
            (server, person(row))
        };
        let conditioning = "SELECT server_id, action, reason, times FROM conditioning
                            WHERE user_id = $1 ORDER BY id";
        let counted = |(server, Json(action), reason, times)| (server, action, reason, times);
        let dms: Vec<ServerId> = self.column(dms_of(user)).await?;
        let memories = select_memories(&format!("{THEIR_MEMORIES} OR server_id IN LIST($2)"));
        Ok(PersonalData {
            profiles: self.all(sql!(profiles, user)).await?.into_iter().map(profile).collect(),
            memories: read_memories(self.all(memories.bind(user).bind(list(dms))).await?),
            conditioning: self
                .all(sql!(conditioning, user))
                .await?
                .into_iter()
                .map(counted)
                .collect(),
        })
    }

    /// A page of someone's stored messages after `after`, oldest first, in one server or in all. Those
    /// that only a channel's document keeps are among them.
    pub async fn messages_by(
        &self,
        user: UserId,
        server: Option<ServerId>,
        after: MessageId,
    ) -> Result<Vec<Message>> {
        let theirs = "author_id = $1 AND (server_id = $2 OR $2 = 0) AND id > $3";
        let find = format!(
            "SELECT body FROM (
                SELECT id, body FROM messages WHERE id IN
                    (SELECT id FROM messages WHERE {theirs} ORDER BY id LIMIT 1000)
                UNION ALL SELECT id, body FROM document_messages d WHERE {theirs}
                    AND NOT EXISTS (SELECT 1 FROM messages m WHERE m.id = d.id)
            ) AS held ORDER BY id LIMIT 1000"
        );
        self.read_messages(sql!(find, user, server.unwrap_or_default(), after)).await
    }

    /// After an erase, clears what lingers in the index and in the database's free space.
    /// It stays due until it has worked, through a crash or a full disk too.
    pub async fn scrub(&self) -> Result<()> {
        let due = sql!("SELECT value FROM counters WHERE name = $1", SCRUB_DUE);
        let Some((erasures,)): Option<(i64,)> = self.first(due).await? else { return Ok(()) };
        self.purge_index().await?;
        if self.clear_free_space().await? {
            let mut tx = self.write().await?;
            tx.run(sql!(
                "DELETE FROM counters WHERE name = $1 AND value = $2",
                SCRUB_DUE,
                erasures
            ))
            .await?;
            tx.commit().await?;
        }
        Ok(())
    }
}

impl Tx {
    pub async fn privacy_choices(&mut self, messages: &[&Message]) -> Result<PrivacyChoices> {
        self.lock_for_storing().await?;
        self.all(PrivacyChoices::query([], messages)).await.map(PrivacyChoices::read)
    }

    pub(crate) async fn choices_of(
        &mut self,
        people: impl IntoIterator<Item = UserId>,
    ) -> Result<PrivacyChoices> {
        self.all(PrivacyChoices::query(people, &[])).await.map(PrivacyChoices::read)
    }

    /// Hiding also removes the messages stored so far, and what was made from them. Neither those
    /// nor what is said while hidden comes back afterwards. Gives the servers that it removed from.
    pub async fn set_visibility(
        &mut self,
        user: UserId,
        visibility: Visibility,
        now: MessageId,
    ) -> Result<Vec<ServerId>> {
        let hidden = visibility == Visibility::Hidden;
        self.lock_choices(Lock::Exclusive).await?;
        let was_hidden = self.choices_of([user]).await?.is_hidden(user);
        let save = "INSERT INTO privacy (user_id, is_hidden) VALUES ($1, $2)
                    ON CONFLICT (user_id) DO UPDATE SET is_hidden = $2,
                      erased_at = CASE WHEN privacy.is_hidden > $2 THEN $3 ELSE privacy.erased_at END";
        self.run(sql!(save, user, i64::from(hidden), now)).await?;
        if hidden && !was_hidden {
            return Ok(self.remove_talk_of(user, now).await?.servers);
        }
        Ok(Vec::new())
    }

    pub async fn allow_initiative(&mut self, user: UserId, is_allowed: bool) -> Result<()> {
        let save = "INSERT INTO privacy (user_id, declines_initiative) VALUES ($1, $2)
                    ON CONFLICT (user_id) DO UPDATE SET declines_initiative = $2";
        self.run(sql!(save, user, i64::from(!is_allowed))).await.map(drop)
    }

    /// Removes messages for good: no later fetch or import brings them back.
    pub async fn forget_messages(&mut self, server: ServerId, ids: &[MessageId]) -> Result<()> {
        self.lock_choices(Lock::Exclusive).await?;
        // A thread's starter and its copy are one message to whoever wrote it.
        let twins: Vec<_> = ids.iter().map(|id| id.twin()).collect();
        let find = "SELECT id FROM channels WHERE id IN LIST($1) AND parent_id IS NOT NULL";
        let originals: Vec<MessageId> = self.column(sql!(find, list(twins))).await?;
        let ids = &[self.with_copies(ids).await?, originals].concat();
        for &id in ids {
            let note = "INSERT INTO forgotten (message_id, server_id) VALUES ($1, $2)
                        ON CONFLICT (message_id) DO NOTHING";
            self.run(sql!(note, id, server)).await?;
        }
        self.delete_messages(ids).await?;
        self.remove_reminders_from(ids).await?;
        self.drop_copies(server).await
    }

    /// Removes all that is held by or about someone, and the replies to them, which often repeat
    /// their words. Blocks on them stay, without reasons, and so do the day's spending tallies:
    /// erasing is no way round either. [`Store::remove_server`] on each of their DMs, and then
    /// [`Store::scrub`], finish the job.
    pub async fn erase(&mut self, user: UserId, now: MessageId) -> Result<Erased> {
        self.lock_choices(Lock::Exclusive).await?;
        let dms: Vec<ServerId> = self.column(dms_of(user)).await?;
        // The other traces are about to go, and a second attempt must still find these.
        for &dm in &dms {
            self.note_dm(dm, user).await?;
        }
        let note = "INSERT INTO privacy (user_id, erased_at) VALUES ($1, $2)
                    ON CONFLICT (user_id) DO UPDATE SET erased_at = $2";
        self.run(sql!(note, user, now)).await?;
        let person = self.remove_talk_of(user, now).await?;
        for &server in &person.servers {
            let replies = self.posts_for(server, user).await?;
            self.forget_messages(server, &replies).await?;
            self.revise(server, Part::State).await?;
            self.revise(server, Part::People).await?;
        }
        if self.remove(&person, Rows::Others).await? > 0 || !person.servers.is_empty() {
            self.next_ids(SCRUB_DUE, 1).await?;
        }
        Ok(Erased { servers: person.servers, dms })
    }

    /// Forgets replies that an erase could not find, as they were still being written or had no
    /// record. `erased` are those of their askers who have erased their data.
    pub async fn forget_late_replies(
        &mut self,
        server: ServerId,
        replies: &[MessageId],
        erased: &[UserId],
    ) -> Result<()> {
        self.forget_messages(server, replies).await?;
        let records = sql!("DELETE FROM posts WHERE id IN LIST($1)", list(replies.iter().copied()));
        self.run(records).await?;
        for &user in erased {
            self.make_spending_anonymous(user).await?;
            self.next_ids(SCRUB_DUE, 1).await?;
        }
        Ok(())
    }

    async fn note_dm(&mut self, dm: ServerId, user: UserId) -> Result<()> {
        let note =
            "INSERT INTO counters (name, value) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING";
        self.run(sql!(note, &dm_owner(dm), user)).await.map(drop)
    }

    /// Forgets whose DM a removed server was. If it was anyone's, a scrub becomes due.
    pub(crate) async fn forget_dm(&mut self, server: ServerId) -> Result<u64> {
        let removed =
            self.run(sql!("DELETE FROM counters WHERE name = $1", &dm_owner(server))).await?;
        if removed > 0 {
            self.next_ids(SCRUB_DUE, 1).await?;
        }
        Ok(removed)
    }

    /// Removes someone's messages and whatever may hold a copy.
    async fn remove_talk_of(&mut self, user: UserId, now: MessageId) -> Result<OfPerson> {
        let traces = format!(
            "SELECT server_id FROM messages WHERE author_id = $1
             UNION SELECT server_id FROM posts WHERE asker_id = $1
             UNION SELECT server_id FROM conditioning WHERE user_id = $1
             UNION SELECT server_id FROM reminders WHERE user_id = $1
             UNION SELECT server_id FROM document_messages WHERE author_id = $1
             UNION SELECT server_id FROM people WHERE user_id = $1
             UNION SELECT server_id FROM notes WHERE id IN
               (SELECT note_id FROM note_origins WHERE kind = 'person' AND origin_id = $1)
             UNION SELECT server_id FROM memories WHERE server_id <> 0 AND {THEIR_MEMORIES}
             ORDER BY server_id"
        );
        let servers: Vec<ServerId> = self.column(sql!(traces, user)).await?;
        let person =
            OfPerson { user, servers, today: TimeZone::UTC.to_datetime(now.sent_at()).date() };
        self.remove(&person, Rows::Talk).await?;
        Ok(person)
    }

    /// Holds off hiding, forgetting and erasing until this transaction ends.
    pub(crate) async fn lock_for_storing(&mut self) -> Result<()> {
        self.lock_choices(Lock::Shared).await
    }

    /// Keeps a removal and the storing of messages from passing each other. It comes before any
    /// other lock.
    async fn lock_choices(&mut self, kind: Lock) -> Result<()> {
        self.lock("privacy", kind).await
    }
}
