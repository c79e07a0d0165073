//! The people of a server, and the mutes and blocks on them.

use jiff::Timestamp;
use tabane_domain::{
    Account, BlockKind, ChannelId, MessageId, Person, PersonaId, Roster, ServerId, TurnId,
    UserBlock, UserId,
};

use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Part, Result, Store, Tx};

/// The most people in a server's roster. Beyond this, those who have not talked with a persona for
/// longest are not found by name.
const PEOPLE_IN_ROSTER: i64 = 10_000;

pub(crate) type PersonRow = (UserId, String, String, Option<String>, Json<Vec<String>>);
type BlockRow =
    (UserId, PersonaId, Json<BlockKind>, Option<i64>, Option<String>, Option<ChannelId>);

pub(crate) fn person((id, name, handle, nickname, Json(aliases)): PersonRow) -> Person {
    Person { account: Account { id, name, handle }, nickname, aliases }
}

fn block((user, persona, Json(kind), ends_at, reason, origin): BlockRow) -> UserBlock {
    let until = ends_at.and_then(|at| Timestamp::from_millisecond(at).ok());
    UserBlock { user, persona: Some(persona).filter(|id| id.0 != 0), kind, until, reason, origin }
}

impl Store {
    pub(crate) async fn roster(&self, server: ServerId) -> Result<Roster> {
        let all = "SELECT user_id, name, handle, nickname, aliases FROM people WHERE server_id = $1
                   ORDER BY asked_at DESC LIMIT $2";
        let people = self.all(sql!(all, server, PEOPLE_IN_ROSTER)).await?.into_iter().map(person);
        Ok(Roster::new(people).with_characters(self.characters(server).await?))
    }

    /// When someone last triggered a turn here, or wrote a stored message before `before`.
    pub async fn last_seen(
        &self,
        server: ServerId,
        user: UserId,
        before: MessageId,
    ) -> Result<Option<MessageId>> {
        let find = "SELECT MAX(seen) FROM (
            SELECT asked_at AS seen FROM people WHERE server_id = $1 AND user_id = $2 AND asked_at > 0
            UNION ALL
            SELECT MAX(id) FROM messages WHERE author_id = $2 AND server_id = $1 AND id < $3) sightings";
        Ok(self.first(sql!(find, server, user, before)).await?.and_then(|(seen,)| seen))
    }

    pub(crate) async fn user_blocks(&self, server: ServerId) -> Result<Vec<UserBlock>> {
        let all = "SELECT user_id, persona_id, kind, ends_at, reason, channel_id FROM user_blocks
                   WHERE server_id = $1 ORDER BY user_id, persona_id";

        Ok(self.all(sql!(all, server)).await?.into_iter().map(block).collect())
    }
}

impl Tx {
    /// Adds people, or notes the names that they go by now.
    pub async fn upsert_people(&mut self, server: ServerId, accounts: &[&Account]) -> Result<()> {
        if accounts.is_empty() {
            return Ok(());
        }
        // Stored names are compared first: those beyond the roster's size are noted at each
        // message, which must not reload it.
        let held =
            "SELECT user_id, name, handle FROM people WHERE server_id = $1 AND user_id IN LIST($2)";
        let held = self.all(sql!(held, server, list(accounts.iter().map(|it| it.id)))).await?;
        let held: Vec<_> =
            held.into_iter().map(|(id, name, handle)| Account { id, name, handle }).collect();
        let news: Vec<_> = accounts.iter().filter(|account| !held.contains(account)).collect();
        if !news.is_empty() {
            self.revise(server, Part::People).await?;
        }
        for account in news {
            let save =
                "INSERT INTO people (server_id, user_id, name, handle) VALUES ($1, $2, $3, $4)
                        ON CONFLICT (server_id, user_id) DO UPDATE SET name = $3, handle = $4";
            self.run(sql!(save, server, account.id, &account.name, &account.handle)).await?;
        }
        Ok(())
    }

    pub async fn save_person(&mut self, server: ServerId, person: &Person) -> Result<()> {
        self.revise(server, Part::People).await?;
        self.upsert_people(server, &[&person.account]).await?;
        let save =
            "UPDATE people SET nickname = $3, aliases = $4 WHERE server_id = $1 AND user_id = $2";
        let (nickname, aliases) = (person.nickname.as_deref(), Json(&person.aliases));
        self.run(sql!(save, server, person.account.id, nickname, aliases)).await.map(drop)
    }

    /// Where `user` is beyond a full roster, has it loaded again, so that they take the place of
    /// whoever has been quiet longest. It locks the server's row, so it comes first in a transaction.
    pub async fn evict_person(
        &mut self,
        server: ServerId,
        roster: &Roster,
        user: UserId,
    ) -> Result<()> {
        if roster.get(user).is_none() && roster.all().count() >= PEOPLE_IN_ROSTER as usize {
            self.revise(server, Part::People).await?;
        }
        Ok(())
    }

    pub async fn note_askers(
        &mut self,
        server: ServerId,
        users: &[UserId],
        turn: TurnId,
    ) -> Result<()> {
        let note = "UPDATE people SET asked_at = $3 WHERE server_id = $1 AND user_id IN LIST($2)";
        self.queue(sql!(note, server, list(users.iter().copied()), turn)).await
    }

    /// The block that one persona holds on someone.
    pub(crate) async fn block(
        &mut self,
        server: ServerId,
        user: UserId,
        persona: PersonaId,
    ) -> Result<Option<UserBlock>> {
        let find = "SELECT user_id, persona_id, kind, ends_at, reason, channel_id FROM user_blocks
                    WHERE server_id = $1 AND user_id = $2 AND persona_id = $3";
        Ok(self.first(sql!(find, server, user, persona)).await?.map(block))
    }

    pub async fn save_block(&mut self, server: ServerId, block: &UserBlock) -> Result<()> {
        self.revise(server, Part::State).await?;
        let save = sql!(
            "INSERT INTO user_blocks (server_id, user_id, persona_id, kind, ends_at, reason, channel_id)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (server_id, user_id, persona_id)
             DO UPDATE SET kind = $4, ends_at = $5, reason = $6, channel_id = $7",
            server,
            block.user,
            block.persona.unwrap_or_default(),
            Json(block.kind),
            block.until.map(|until| until.as_millisecond()),
            block.reason.as_deref(),
            block.origin,
        );
        self.run(save).await.map(drop)
    }

    /// Removes blocks: with `persona`, only the one that it holds on its own; without, all of the
    /// person's.
    pub async fn remove_blocks(
        &mut self,
        server: ServerId,
        user: UserId,
        persona: Option<PersonaId>,
    ) -> Result<u64> {
        self.revise(server, Part::State).await?;
        let remove = "DELETE FROM user_blocks
                      WHERE server_id = $1 AND user_id = $2 AND (persona_id = $3 OR $3 = 0)";
        self.run(sql!(remove, server, user, persona.unwrap_or_default())).await
    }
}
