//! What nearly every turn and command reads about a server, cached behind revision numbers so
//! that a change by another process is never missed.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{
    ChannelId, ChatPreset, Conditioning, Document, ExpressionId, Memory, MessageId, OwnKey,
    Persona, PersonaId, Roster, ServerId, Settings, UserBlock,
};
use tabane_prompt::lore::Lorebook;

use crate::db::query::sql;
use crate::{ChannelRecord, RefreshMarker, Result, Store, Tx, memory_index};

const CACHED_SERVERS: NonZeroUsize = NonZeroUsize::new(2_500).unwrap();

#[derive(Clone, Debug)]
pub struct Records {
    pub setup: Arc<Setup>,
    pub state: Arc<State>,
    pub people: Arc<Roster>,
}

/// What managers have set up. A playground reads and changes its home server's.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub settings: Settings,
    pub personas: Vec<Arc<Persona>>,
    pub lore: Arc<Lorebook>,
    pub presets: Vec<Arc<ChatPreset>>,
    pub documents: Vec<Document>,
    pub descriptions: HashMap<ExpressionId, String>,
    pub own_key: Option<OwnKey>,
    pub(crate) revision: i64,
}

/// What has come of the conversation.
#[derive(Debug, Default)]
pub struct State {
    pub channels: HashMap<ChannelId, ChannelRecord>,
    /// Each channel's latest refresh.
    pub refreshes: HashMap<ChannelId, RefreshMarker>,
    pub memories: Vec<Memory>,
    pub conditioning: Vec<Conditioning>,
    pub blocks: Vec<UserBlock>,
    /// One for each of `memories`.
    pub(crate) memory_terms: Vec<tabane_search::TextTerms>,
}

/// The parts of [`Records`], each with a revision of its own.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Setup,
    State,
    People,
}

impl Setup {
    pub fn persona(&self, id: PersonaId) -> Option<&Arc<Persona>> {
        self.personas.iter().find(|persona| persona.id == id)
    }

    /// What one persona takes along from here: its lore and how its prompt is made, but no documents.
    pub fn of_guest(&self, persona: &Arc<Persona>, settings: Settings) -> Self {
        let (personas, documents, descriptions) =
            (vec![persona.clone()], Vec::new(), HashMap::new());
        Self { settings, personas, documents, descriptions, ..self.clone() }
    }

    pub fn main_persona(&self) -> Arc<Persona> {
        let main = self.persona(self.settings.main_persona).or(self.personas.first());
        main.cloned().unwrap_or_default()
    }
}

impl State {
    /// Nothing up to this moment in `channel` may reach a prompt.
    pub fn refreshed_at(&self, channel: ChannelId) -> MessageId {
        self.refreshes
            .get(&channel)
            .map_or(MessageId(0), |refresh| refresh.moment.max(refresh.marker.unwrap_or_default()))
    }
}

pub(crate) struct Cache {
    setups: Held<Setup>,
    states: Held<State>,
    rosters: Held<Roster>,
}

impl Default for Cache {
    fn default() -> Self {
        Self { setups: Held::new(), states: Held::new(), rosters: Held::new() }
    }
}

struct Held<T>(Mutex<LruCache<ServerId, (i64, Arc<T>)>>);

impl<T> Held<T> {
    fn new() -> Self {
        Self(Mutex::new(LruCache::sparse(CACHED_SERVERS)))
    }

    /// The cached value at `revision`, or else what `load` gives. The revision was read first, so a
    /// change during `load` is caught by the next call.
    async fn get(
        &self,
        server: ServerId,
        revision: i64,
        load: impl Future<Output = Result<T>>,
    ) -> Result<Arc<T>> {
        if let Some((_, held)) = self.0.lock().get(&server).filter(|held| held.0 == revision) {
            return Ok(held.clone());
        }
        let loaded = Arc::new(load.await?);
        self.0.lock().put(server, (revision, loaded.clone()));
        Ok(loaded)
    }
}

impl Store {
    /// A server's records. `None` until [`Store::add_server`] has been called for it and its home.
    pub async fn records(&self, server: ServerId) -> Result<Option<Records>> {
        let home = server.home();
        let revisions: Vec<(ServerId, i64, i64, i64)> = self
            .all(sql!(
                "SELECT id, setup_revision, state_revision, people_revision FROM servers
                 WHERE id = $1 OR id = $2",
                server,
                home,
            ))
            .await?;
        let of = |id| revisions.iter().find(|row| row.0 == id);
        let (Some(&(_, setup, ..)), Some(&(_, _, state, people))) = (of(home), of(server)) else {
            return Ok(None);
        };
        let cache = self.cache();
        Ok(Some(Records {
            setup: cache.setups.get(home, setup, self.load_setup(home, setup)).await?,
            state: cache.states.get(server, state, self.load_state(server)).await?,
            people: cache.rosters.get(server, people, self.roster(server)).await?,
        }))
    }

    async fn load_setup(&self, server: ServerId, revision: i64) -> Result<Setup> {
        let descriptions =
            sql!("SELECT id, description FROM expressions WHERE server_id = $1", server);
        Ok(Setup {
            settings: self.settings(server).await?,
            personas: self.personas(server).await?,
            lore: Arc::new(self.lorebook(server).await?),
            presets: self.presets(server).await?,
            revision,
            documents: self.documents(server).await?,
            own_key: self.own_key(server).await?,
            descriptions: self.all(descriptions).await?.into_iter().collect(),
        })
    }

    async fn load_state(&self, server: ServerId) -> Result<State> {
        let memories = self.memories(server).await?;
        let former = self.cache().states.0.lock().peek(&server).map(|held| held.1.clone());
        Ok(State {
            memory_terms: memory_index::carried_over(former, &memories),
            memories,
            channels: self.channels(server).await?,
            refreshes: self.latest_refreshes(server).await?,
            conditioning: self.conditioning(server).await?,
            blocks: self.user_blocks(server).await?,
        })
    }
}

impl Tx {
    /// Makes every process read this part again. It also locks the server's row, so whatever is
    /// read after it in this transaction cannot change under us.
    pub(crate) async fn revise(&mut self, server: ServerId, part: Part) -> Result<()> {
        let (statement, server) = match part {
            Part::Setup => ("UPDATE servers SET setup_revision = $2 WHERE id = $1", server.home()),
            Part::State => ("UPDATE servers SET state_revision = $2 WHERE id = $1", server),
            Part::People => ("UPDATE servers SET people_revision = $2 WHERE id = $1", server),
        };
        self.run(sql!(statement, server, fastrand::i64(..))).await.map(drop)
    }
}
