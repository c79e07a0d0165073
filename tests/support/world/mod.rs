//! The engine with a real database and a scripted model, in a server where a test plays the people.
//!
//! A test crate declares `mod provider` and `mod world` at its root.
#![allow(dead_code, unused_imports)]

mod actor;
#[path = "../database.rs"]
pub mod database;
mod town;

use std::sync::Arc;

use parking_lot::Mutex;
use tabane::domain::MessageId;
use tabane::engine::{At, Engine, Event, Parts, Policy};
use tabane::llm::{Embedder, ModelConfig, Models};
use tabane::{fetch, mcp};

pub use actor::Actor;
pub use town::{BOT, SERVER, Town};

use crate::provider::{Dialect, MockProvider};
use database::Database;

/// What the operator has set up. It is made again at each restart.
pub struct Operator {
    pub model: ModelConfig,
    pub named_models: Vec<ModelConfig>,
    pub fallback: Option<String>,
    pub embedder: Option<Embedder>,
    pub mcp: mcp::Servers,
    pub allowed_private: Vec<String>,
    pub policy: Policy,
}

type Adjust = Box<dyn Fn(&mut Operator) + Send + Sync>;

pub struct World {
    pub town: Arc<Town>,
    pub database: Database,
    model: MockProvider,
    adjust: Adjust,
    engine: Mutex<Option<Engine>>,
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
        let (model, database) = (MockProvider::start(dialect).await, Database::fresh().await);
        let world = Self {
            town: Town::new(),
            database,
            model,
            adjust: Box::new(adjust),
            engine: Mutex::default(),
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

    pub async fn start(&self) {
        let mut operator = Operator {
            model: self.model.config(),
            named_models: Vec::new(),
            fallback: None,
            embedder: None,
            mcp: mcp::Servers::default(),
            allowed_private: Vec::new(),
            policy: Policy::default(),
        };
        (self.adjust)(&mut operator);
        let Operator { model, named_models, fallback, embedder, mcp, allowed_private, policy } =
            operator;
        let reader = fetch::Reader::new(env!("CARGO_BIN_EXE_tabane").into());
        let engine = Engine::start(Parts {
            store: self.database.open().await,
            models: Models::new(model, named_models, fallback, self.database.path("models"))
                .unwrap(),
            fetcher: fetch::Fetcher::new(reader.clone(), &allowed_private).unwrap(),
            embedder,
            mcp,
            reader,
            policy,
        });
        engine.attach(self.town.clone());
        *self.engine.lock() = Some(engine);
    }

    /// Until the next start, people can talk, edit and delete, and the engine hears none of it.
    pub async fn stop(&self) {
        let engine = self.engine.lock().take();
        engine.unwrap().shutdown().await;
    }

    pub async fn restart(&self) {
        self.stop().await;
        self.start().await;
    }

    pub fn engine(&self) -> Engine {
        self.engine.lock().clone().expect("the engine is stopped")
    }

    pub fn model(&self) -> &MockProvider {
        &self.model
    }

    pub fn notify(&self, event: Event) {
        self.engine.lock().iter().for_each(|engine| engine.notify(event.clone()));
    }

    /// Waits until the engine has nothing more to do in this channel.
    pub async fn idle(&self, at: At) {
        let engine = self.engine.lock().clone();
        if let Some(engine) = engine {
            engine.idle(at).await;
        }
    }

    pub fn general(&self) -> At {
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

    pub async fn delete(&self, at: At, message: MessageId) {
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
