//! The product's engine over a fresh database. Messages go into the store, and a question goes
//! through the same gathering and assembly as a turn; only the model is never called. Its address
//! is that of a loopback mock.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tabane_domain::{
    Channel, ChannelRef, Locale, Message, MessageId, Passage, Prices, Reach, ServerId, Settings,
};
use tabane_engine::{Clock, Engine, LocalServer, Policy, Services};
use tabane_llm::ModelConfig;
use tabane_prompt::{BlockId, Report, Source};
use tabane_store::archive::NewDocument;
use tabane_store::{Location, Store};
use tabane_testkit::provider::{Dialect, MockProvider};

const SERVER: ServerId = ServerId::TERMINAL;

#[derive(clap::Args)]
pub struct Setting {
    /// A PostgreSQL URL, in whose database a schema is made and dropped. Otherwise SQLite.
    #[arg(long, global = true)]
    postgres: Option<String>,
    /// As in `TABANE_EMBEDDING_MODEL`. Otherwise full text alone.
    #[arg(long, global = true)]
    embedding_model: Option<String>,
    #[arg(long, global = true, default_value = "target/models")]
    model_cache: PathBuf,
    /// Prints what went wrong.
    #[arg(long, global = true)]
    pub misses: bool,
}

/// What the model would have been sent.
pub struct Seen {
    pub text: String,
    pub recalled: Vec<MessageId>,
    pub passages: usize,
    pub report: Arc<Report>,
}

pub struct Stage {
    pub engine: Engine,
    pub server: Arc<LocalServer>,
    pub channels: Vec<ChannelRef>,
    pub model: MockProvider,
    /// The connection to drop the schema with, and its name.
    schema: Option<(PgConnection, String)>,
    _folder: tempfile::TempDir,
}

async fn execute(connection: &mut PgConnection, statement: String) {
    sqlx::raw_sql(AssertSqlSafe(statement)).execute(connection).await.unwrap();
}

impl Stage {
    pub async fn new(setting: &Setting, channels: usize) -> Self {
        Self::with(setting, channels, Clock::system(), None).await
    }

    /// Without a `notes_model`, the mock is asked for notes.
    pub async fn with(
        setting: &Setting,
        channels: usize,
        clock: Clock,
        notes_model: Option<ModelConfig>,
    ) -> Self {
        let model = MockProvider::start(Dialect::Chat).await;
        let folder = tempfile::tempdir().unwrap();
        let (mut location, mut schema) = (Location::File(folder.path().join("tabane.db")), None);
        if let Some(url) = &setting.postgres {
            let name = format!("bench_{:x}", fastrand::u64(..));
            let mut connection = PgConnection::connect(url).await.unwrap();
            execute(&mut connection, format!("CREATE SCHEMA {name}")).await;
            let mut url: url::Url = url.parse().unwrap();
            url.query_pairs_mut().append_pair("options[search_path]", &format!("{name},public"));
            (location, schema) = (Location::Url(url.as_str().into()), Some((connection, name)));
        }
        let store = Store::open(&location).await.unwrap();
        let engine =
            Engine::start(Services { clock, ..parts(setting, store, &model, notes_model) });
        let (server, _) =
            LocalServer::open(&engine, SERVER, "Bench", Locale::English).await.unwrap();
        let channels: Vec<_> =
            (0..channels).map(|it| server.channel(&format!("room-{it}"))).collect();
        engine.context(channels[0]).await.unwrap();
        let mut tx = engine.store().write().await.unwrap();
        tx.change_settings(SERVER, |it| it.retention_days = 3650).await.unwrap();
        for (number, at) in channels.iter().enumerate() {
            let channel =
                Channel { id: at.channel, name: format!("room-{number}"), ..Channel::default() };
            tx.change_channel(SERVER, &channel, |it| it.is_stored = true).await.unwrap();
        }
        tx.commit().await.unwrap();
        Self { engine, server, channels, model, schema, _folder: folder }
    }

    pub fn message(&self, channel: usize, name: &str, time: Timestamp, text: &str) -> Message {
        let (channel, author) = (self.channels[channel].channel, self.server.person(name));
        Message {
            id: MessageId::first_at(time),
            channel,
            author,
            text: text.into(),
            ..Message::default()
        }
    }

    /// Stores messages, and their authors as a channel's worker does.
    pub async fn store(&self, messages: &[Message]) {
        let roster = self.engine.context(self.channels[0]).await.unwrap().records.people.clone();
        let authors: BTreeMap<_, _> =
            messages.iter().map(|it| (it.author.id, &it.author)).collect();
        let new: Vec<_> = authors.into_values().filter(|it| roster.get(it.id).is_none()).collect();
        let mut tx = self.engine.store().write_quickly().await.unwrap();
        tx.upsert_people(SERVER, &new).await.unwrap();
        tx.save_messages(SERVER, &messages.iter().collect::<Vec<_>>()).await.unwrap();
        tx.commit().await.unwrap();
        self.engine.retrieval().embed_all().await.unwrap();
    }

    pub async fn add_document(&self, name: &str, paragraphs: &[&str]) {
        let passage = |text: &&str| Passage { text: (*text).into(), ..Passage::default() };
        let add = || {
            let passages = paragraphs.iter().map(passage).collect();
            let new =
                NewDocument { name: name.into(), persona: None, reach: Reach::Server, passages };
            self.engine.store().add_document(SERVER, new, |_| ())
        };
        // An engine that has just started sweeps up unfinished documents, and may take this for one.
        if add().await.is_err() {
            add().await.unwrap();
        }
        self.engine.retrieval().embed_all().await.unwrap();
    }

    pub async fn set_recall_tokens(&self, tokens: usize) {
        self.set(|it| it.recall_tokens = tokens).await;
    }

    pub async fn set(&self, change: impl FnOnce(&mut Settings) + Send) {
        let mut tx = self.engine.store().write().await.unwrap();
        tx.change_settings(SERVER, change).await.unwrap();
        tx.commit().await.unwrap();
    }

    /// The prompt for a question, asked now in one of the channels. The question is not stored.
    pub async fn ask(&self, channel: usize, name: &str, question: &str) -> Seen {
        let caller = self.server.caller(self.channels[channel], &self.server.person(name));
        let persona = self.engine.context(caller.at).await.unwrap().records.setup.main_persona().id;
        let plan =
            self.engine.inspector().preview(&caller, persona, Some(question), None).await.unwrap();
        let sections = &plan.report.sections;
        let sources = |block| {
            sections
                .iter()
                .filter(move |it| it.block == block)
                .flat_map(|it| &it.pieces)
                .map(|it| &it.source)
        };
        let recalled = sources(BlockId::Recall).filter_map(|source| match source {
            Source::Message(id) => Some(*id),
            _ => None,
        });
        let text = sections.iter().map(|section| section.text()).collect::<Vec<_>>().join("\n");
        let passages = sources(BlockId::Documents).filter(|it| matches!(it, Source::Passage(_)));
        let (recalled, passages) = (recalled.collect(), passages.count());
        Seen { text, recalled, passages, report: plan.report.clone() }
    }

    pub async fn close(self) {
        self.engine.shutdown().await;
        if let Some((mut connection, name)) = self.schema {
            execute(&mut connection, format!("DROP SCHEMA {name} CASCADE")).await;
        }
    }
}

fn parts(
    setting: &Setting,
    store: Store,
    mock: &MockProvider,
    notes_model: Option<ModelConfig>,
) -> Services {
    let model = ModelConfig {
        model: "gpt-4o".into(),
        context_tokens: Some(128_000),
        // It is free, so that no cap stops the notes.
        prices: Some(Prices::default()),
        ..mock.config()
    };
    let cache = || setting.model_cache.clone();
    let embedder = setting
        .embedding_model
        .as_ref()
        .map(|it| tabane_llm::Embedder::new(it, None, None, &model, cache()).unwrap());
    let reader = tabane_documents::Reader::new(PathBuf::new());
    let for_notes = notes_model.as_ref().map(|it| it.name.clone());
    let models = tabane_llm::Models::new(model, Vec::from_iter(notes_model), None, cache());
    let models = models.and_then(|it| it.with_notes_model(for_notes.as_deref()));
    Services {
        store,
        models: models.unwrap_or_else(|problem| panic!("{}", problem.text(Locale::English))),
        embedder,
        outside: Default::default(),
        fetcher: tabane_documents::Fetcher::new(reader.clone(), &[]).unwrap(),
        mcp: tabane_mcp::Servers::default(),
        reader,
        policy: Policy::default(),
        clock: Clock::system(),
        manual: &[],
    }
}
