//! The engine with a real database and a scripted model, in a server where a test plays the people.

mod actor;
mod town;

use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use tabane_commands::Dispatcher;
use tabane_documents::Reader;
use tabane_domain::{ChannelRef, MessageId};
use tabane_engine::{Engine, Event, Policy, Services};
use tabane_llm::{
    Embedder, ModelConfig, Models, OutsideServices, ServerKeys, ServiceConfig, ServiceKind,
};
use tabane_store::JobKind;

use crate::database::Database;
use crate::provider::{Dialect, MockProvider};
use crate::{binary, note_taker};

pub use actor::Actor;
pub use town::{BOT, SERVER, STAFF, Town};

/// What the operator has set up. It is made again at each restart.
pub struct Operator {
    pub model: ModelConfig,
    pub named_models: Vec<ModelConfig>,
    pub fallback: Option<String>,
    pub notes_model: Option<String>,
    pub embedder: Option<Embedder>,
    pub outside: OutsideServices,
    pub mcp: tabane_mcp::Servers,
    pub allowed_private: Vec<String>,
    pub policy: Policy,
    pub server_keys: ServerKeys,
}

impl Operator {
    pub fn set_up(&mut self, kind: ServiceKind, config: &ServiceConfig) {
        self.outside.set_up(kind, config, &self.model, "".as_ref()).unwrap();
    }
}

/// The index of the manual, and the pages that it lists.
static MANUAL: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let page = |name: &str| &*crate::read(&format!("docs/{name}")).leak();
    let listed =
        page("llms.txt").split(['(', ')']).filter_map(|it| it.strip_prefix("tabane://docs/"));
    listed.chain(["llms.txt"]).map(|name| (name, page(name))).collect()
});

type Adjust = Box<dyn Fn(&mut Operator) + Send + Sync>;

pub struct World {
    pub town: Arc<Town>,
    pub database: Database,
    model: MockProvider,
    adjust: Adjust,
    running: Mutex<Option<(Engine, Dispatcher)>>,
}

impl World {
    pub async fn new() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(adjust: impl Fn(&mut Operator) + Send + Sync + 'static) -> Self {
        Self::speaking(Dialect::Chat, adjust).await
    }

    pub async fn speaking(
        dialect: Dialect,
        adjust: impl Fn(&mut Operator) + Send + Sync + 'static,
    ) -> Self {
        Self::on(Database::fresh().await, dialect, adjust).await
    }

    pub async fn on(
        database: Database,
        dialect: Dialect,
        adjust: impl Fn(&mut Operator) + Send + Sync + 'static,
    ) -> Self {
        let model = MockProvider::start(dialect).await;
        let world = Self {
            town: Town::new(),
            database,
            model,
            adjust: Box::new(adjust),
            running: Mutex::default(),
        };
        world.start().await;
        world
    }

    /// With this persona as the main one, beside the default persona.
    pub async fn with_persona(name: &str) -> Self {
        let world = Self::new().await;
        world.manager().runs(&format!("/persona create name:{name}")).await;
        world.manager().runs(&format!("/persona main persona:{name}")).await;
        world
    }

    /// With the model taking notes as [`note_taker`] describes.
    pub async fn with_notes() -> Self {
        let world = Self::new().await;
        world.model.takes_notes(note_taker::script);
        world
    }

    /// Has a manager get every message of a channel noted, and gives the answer.
    pub async fn update_notes(&self, at: ChannelRef) -> String {
        let manager = self.manager().visiting(at);
        let answer = manager.runs("/memory notes update").await;
        match answer.buttons.first() {
            Some(confirmation) => manager.presses(confirmation).await.text,
            None => answer.text,
        }
    }

    /// Waits until the note-taker has done what is due of its own accord.
    pub async fn finish_notes(&self) {
        self.engine().jobs().run_due(JobKind::Notes).await.unwrap();
    }

    pub async fn start(&self) {
        let engine = self.another_process().await;
        *self.running.lock() = Some((engine.clone(), Dispatcher::new(engine)));
    }

    /// An engine on the same database, which shares no memory and hears no events.
    pub async fn another_process(&self) -> Engine {
        let mut operator = Operator {
            model: self.model.config(),
            named_models: Vec::new(),
            fallback: None,
            notes_model: None,
            embedder: None,
            outside: OutsideServices::default(),
            mcp: tabane_mcp::Servers::default(),
            allowed_private: Vec::new(),
            policy: Policy::default(),
            server_keys: ServerKeys {
                secret: None,
                secret_file: self.database.path("secret"),
                url: Some(self.model.url()),
            },
        };
        (self.adjust)(&mut operator);
        let Operator {
            model, named_models, fallback, embedder, mcp, allowed_private, policy, ..
        } = operator;
        let reader = binary::program().map_or_else(Reader::in_process, Reader::new);
        let engine = Engine::start(Services {
            store: self.database.open().await,
            models: Models::new(model, named_models, fallback, self.database.path("models"))
                .and_then(|models| models.with_notes_model(operator.notes_model.as_deref()))
                .unwrap()
                .with_server_keys(operator.server_keys),
            fetcher: tabane_documents::Fetcher::new(reader.clone(), &allowed_private).unwrap(),
            embedder,
            outside: operator.outside,
            mcp,
            reader,
            policy,
            clock: self.town.clock.clone(),
            manual: &MANUAL,
        });
        engine.attach(self.town.clone());
        engine
    }

    /// Until the next start, people can talk, edit and delete, and the engine hears none of it.
    pub async fn stop(&self) {
        let (engine, _) = self.running.lock().take().unwrap();
        engine.shutdown().await;
    }

    pub async fn restart(&self) {
        self.stop().await;
        self.start().await;
    }

    pub fn engine(&self) -> Engine {
        self.running.lock().clone().expect("the engine is stopped").0
    }

    pub fn dispatcher(&self) -> Dispatcher {
        self.running.lock().clone().expect("the engine is stopped").1
    }

    pub fn model(&self) -> &MockProvider {
        &self.model
    }

    pub fn notify(&self, event: Event) {
        self.running.lock().iter().for_each(|(engine, _)| engine.notify(event.clone()));
    }

    /// Waits until the engine has nothing more to do in this channel.
    pub async fn idle(&self, at: ChannelRef) {
        let running = self.running.lock().clone();
        if let Some((engine, _)) = running {
            engine.channels().idle(at).await;
        }
    }

    pub fn general(&self) -> ChannelRef {
        self.town.channel("general")
    }

    /// The same name gives the same account. They start in #general.
    pub fn member(&self, name: &str) -> Actor<'_> {
        Actor::new(self, self.town.account(name), false)
    }

    pub fn manager(&self) -> Actor<'_> {
        let account = self.town.account("Morgan");
        self.town.promote(account.id);
        Actor::new(self, account, true)
    }

    pub async fn delete(&self, at: ChannelRef, message: MessageId) {
        self.town.remove(at, message);
        self.notify(Event::Deleted(at, vec![message]));
        self.idle(at).await;
    }

    /// The last request in #general, as `/tool prompt snapshot` gives it.
    pub async fn last_snapshot(&self) -> bytes::Bytes {
        self.manager().runs("/tool prompt snapshot format:json turn:last").await.file.unwrap().bytes
    }

    /// Waits for something that the engine does in the background.
    pub async fn until(&self, condition: impl AsyncFn() -> bool) {
        for _ in 0..3000 {
            if condition().await {
                return;
            }
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        panic!("it never happened");
    }
}
