//! Long-term memories, of a server and about people.

use jiff::Timestamp;
use tabane_domain::{ChannelId, Memory, MemoryId, PersonaId, Reach, ServerId, UserId};

use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Part, Result, Store, Tx};

/// The server id under which the personal memories that follow their owner everywhere are stored.
const NO_SERVER: ServerId = ServerId(0);

type MemoryRow = (
    MemoryId,
    ServerId,
    Option<UserId>,
    Option<PersonaId>,
    Option<ChannelId>,
    Option<UserId>,
    String,
    Json<Vec<UserId>>,
    Option<i64>,
    i64,
    Option<String>,
);

pub(crate) fn select_memories(condition: &str) -> Query {
    sql!(format!(
        "SELECT id, server_id, about_id, persona_id, channel_id, taught_by, text, also_about, written_at,
         is_secret, character_name FROM memories WHERE {condition} ORDER BY id"
    ))
}

pub(crate) fn read_memories(rows: Vec<MemoryRow>) -> Vec<Memory> {
    let memory = |(
        id,
        server,
        about,
        persona,
        channel,
        taught_by,
        text,
        Json(also_about),
        written_at,
        is_secret,
        character,
    ): MemoryRow| {
        let wide = if server == NO_SERVER { Reach::Everywhere } else { Reach::Server };
        let reach = channel.map_or(wide, Reach::From);
        let written_at = written_at.and_then(|at| Timestamp::from_millisecond(at).ok());
        let is_secret = is_secret != 0;
        Memory {
            id,
            text,
            about,
            persona,
            reach,
            taught_by,
            also_about,
            written_at,
            is_secret,
            character,
        }
    };
    rows.into_iter().map(memory).collect()
}

impl Store {
    /// The memories that a playground reads from its home: those for all of that server.
    pub async fn borrowed_memories(&self, server: ServerId) -> Result<Vec<Memory>> {
        let home = if server.is_playground() { self.records(server.home()).await? } else { None };
        let all = home.iter().flat_map(|home| home.state.memories.iter());
        Ok(all.filter(|it| it.reach == Reach::Server && it.about.is_none()).cloned().collect())
    }

    pub(crate) async fn memories(&self, server: ServerId) -> Result<Vec<Memory>> {
        self.all(select_memories("server_id = $1").bind(server)).await.map(read_memories)
    }

    /// The memories that follow these people everywhere. They cross servers, and so processes, and
    /// are never cached.
    pub async fn everywhere_memories(&self, people: &[UserId]) -> Result<Vec<Memory>> {
        let find = select_memories("server_id = $1 AND about_id IN LIST($2)");
        self.all(find.bind(NO_SERVER).bind(list(people.iter().copied()))).await.map(read_memories)
    }
}

impl Tx {
    /// The memories about one person that hold in this server, or with `None` the server's own.
    /// Nobody else can add to them until this transaction ends.
    pub async fn memories(
        &mut self,
        server: ServerId,
        about: Option<UserId>,
    ) -> Result<Vec<Memory>> {
        self.revise(server, Part::State).await?;
        let find = select_memories("server_id IN ($1, $2) AND COALESCE(about_id, 0) = $3");
        let find = find.bind(server).bind(NO_SERVER).bind(about.unwrap_or_default());
        self.all(find).await.map(read_memories)
    }

    /// One of the server's own memories. Nobody else can change it until this transaction ends.
    pub async fn memory(&mut self, server: ServerId, id: MemoryId) -> Result<Option<Memory>> {
        self.revise(server, Part::State).await?;
        let find = select_memories("server_id = $1 AND id = $2").bind(server).bind(id);
        Ok(read_memories(self.all(find).await?).pop())
    }

    /// Adds a memory whose id is zero, and otherwise replaces or restores the one with its id.
    pub async fn save_memory(&mut self, server: ServerId, memory: &Memory) -> Result<MemoryId> {
        self.revise(server, Part::State).await?;
        let id = match memory.id {
            MemoryId(0) => MemoryId(self.next_ids("memories", 1).await?),
            id => id,
        };
        let (server, channel) = match memory.reach {
            Reach::From(channel) => (server, Some(channel)),
            Reach::Server => (server, None),
            Reach::Everywhere => (NO_SERVER, None),
        };
        self.run(sql!(
            "INSERT INTO memories
             (id, server_id, about_id, persona_id, channel_id, taught_by, text, also_about, written_at,
              is_secret, character_name)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
             ON CONFLICT (id) DO UPDATE SET server_id = $2,
               persona_id = $4, channel_id = $5, taught_by = $6, text = $7, also_about = $8,
               written_at = $9, is_secret = $10, character_name = $11",
            id,
            server,
            memory.about,
            memory.persona,
            channel,
            memory.taught_by,
            &memory.text,
            Json(&memory.also_about),
            memory.written_at.map(Timestamp::as_millisecond),
i64::from(memory.is_secret),
memory.character.as_deref(),
        ))
        .await?;
        Ok(id)
    }

    pub async fn remove_memories(&mut self, server: ServerId, ids: &[MemoryId]) -> Result<()> {
        self.revise(server, Part::State).await?;
        let remove = "DELETE FROM memories WHERE server_id IN ($1, $2) AND id IN LIST($3)";
        self.run(sql!(remove, server, NO_SERVER, list(ids.iter().copied()))).await.map(drop)
    }
}
