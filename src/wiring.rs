//! From settings to the services that the engine and the fronts are made of. Nothing here waits for
//! the network, apart from opening a PostgreSQL database.

use std::collections::BTreeMap;
use std::fs::DirBuilder;
use std::path::Path;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use tabane_documents::{Fetcher, Reader};
use tabane_domain::{Failure, Phrase, ServerId, UserId, phrase, refuse};
use tabane_engine::{Clock, Engine, Policy, Services, tool_names};
use tabane_llm::{Embedder, ModelConfig, Models, OutsideServices, Provider, ServerKeys};
use tabane_store::{Location, Store};

use crate::MANUAL;
use crate::services::outside_services;
use crate::settings::{General, McpSettings, ModelSettings, Settings, shown};

const DATABASE_FILE: &str = "tabane.db";
const SECRET_FILE: &str = "secret";
const MIN_SECRET_CHARS: usize = 32;

/// All that the engine needs besides its store. Making it checks what the types of single
/// settings cannot.
pub struct EngineBuilder {
    pub models: Models,
    pub embedder: Option<Embedder>,
    pub outside: OutsideServices,
    pub mcp: tabane_mcp::Servers,
    fetcher: Fetcher,
    pub reader: Reader,
    pub policy: Policy,
}

impl EngineBuilder {
    pub fn new(settings: &Settings) -> Result<Self, Failure> {
        let general = &settings.general;
        let mut named = named_models(settings);
        let default = take_default(&settings.model, &mut named);
        let embedder =
            general.embedding_model.as_ref().map(|name| embedder(&name.0, settings, &default));
        let reader = Reader::new(std::env::current_exe().map_err(Failure::fault)?);
        Ok(Self {
            models: Models::new(default, named, general.fallback.clone(), settings.model_cache())?
                .with_notes_model(general.notes_model.as_ref().map(|name| name.0.as_str()))?
                .with_server_keys(server_keys(settings)?),
            embedder: embedder.transpose()?,
            outside: outside_services(settings)?,
            mcp: mcp_servers(settings)?,
            fetcher: Fetcher::new(
                reader.clone(),
                general.fetch_allowed.as_deref().unwrap_or_default(),
            )?,
            reader,
            policy: policy(general),
        })
    }

    pub fn start(self, store: Store) -> Engine {
        let Self { models, embedder, outside, mcp, fetcher, reader, policy } = self;
        let (clock, manual) = (Clock::system(), MANUAL);
        Engine::start(Services {
            store,
            models,
            embedder,
            outside,
            fetcher,
            mcp,
            reader,
            policy,
            clock,
            manual,
        })
    }
}

fn server_keys(settings: &Settings) -> Result<ServerKeys, Failure> {
    let General { secret, own_key_url, .. } = &settings.general;
    if secret.as_ref().is_some_and(|it| it.expose_secret().chars().count() < MIN_SECRET_CHARS) {
        refuse!("own-key-short-secret", length = MIN_SECRET_CHARS);
    }
    let (secret_file, url) =
        (settings.data_dir.join(SECRET_FILE), own_key_url.as_ref().map(|url| url.to_string()));
    Ok(ServerKeys { secret: secret.clone(), secret_file, url })
}

/// With no provider outside the tables, `model` names one of them, or else the first one serves.
fn take_default(top: &ModelSettings, named: &mut Vec<ModelConfig>) -> ModelConfig {
    let is_chosen = |table: &ModelConfig| {
        top.model.as_ref().is_none_or(|name| name.0.eq_ignore_ascii_case(&table.name))
    };
    match named.iter().position(is_chosen) {
        Some(index) if top.provider.is_none() && top.url.is_none() => named.remove(index),
        _ => model_config("", top),
    }
}

fn named_models(settings: &Settings) -> Vec<ModelConfig> {
    settings.models.iter().map(|(name, it)| model_config(name, it)).collect()
}

pub fn default_model(settings: &Settings) -> ModelConfig {
    take_default(&settings.model, &mut named_models(settings))
}

/// The embedding model of this name, at the address and price that the settings give.
pub fn embedder(name: &str, settings: &Settings, chat: &ModelConfig) -> Result<Embedder, Phrase> {
    let general = &settings.general;
    let (url, key) = (general.embedding_url.clone(), general.embedding_api_key.clone());
    let embedder = Embedder::new(name, url, key, chat, settings.model_cache())?;
    Ok(embedder.priced(general.embedding_price.map(|price| price.0)))
}

pub fn model_config(name: &str, settings: &ModelSettings) -> ModelConfig {
    let settings = settings.clone();
    let model = settings.model.map(|model| model.0).unwrap_or_default();
    let is_another_starter = model.to_lowercase().contains("smollm2") && settings.url.is_none();
    let implied = Provider::find("starter").ok().filter(|_| is_another_starter);
    ModelConfig {
        name: name.to_owned(),
        provider: settings.provider.or(implied).map(|it| it.name.to_owned()).unwrap_or_default(),
        model,
        url: settings.url,
        api_key: settings.api_key,
        headers: settings.headers.unwrap_or_default(),
        context_tokens: settings.context_tokens.map(|count| count.0 as usize),
        reply_tokens: settings.reply_tokens.map(|count| count.0 as usize),
        vision: settings.vision,
        tools: settings.tools,
        prices: settings.prices,
        timeout_seconds: settings.timeout_seconds.map(|seconds| seconds.0),
        stall_seconds: settings.stall_seconds.map(|seconds| seconds.0),
        extra: settings.extra.unwrap_or_default(),
        omit: settings.omit.unwrap_or_default(),
    }
}

pub fn mcp_servers(settings: &Settings) -> Result<tabane_mcp::Servers, Phrase> {
    let configs = settings.mcp.iter().map(|(name, server)| (name.clone(), mcp_config(server)));
    tabane_mcp::Servers::new(configs.collect(), tool_names())
}

fn mcp_config(settings: &McpSettings) -> tabane_mcp::ServerConfig {
    let settings = settings.clone();
    let exposed = |table: Option<BTreeMap<String, SecretString>>| {
        let pairs = table.into_iter().flatten();
        pairs.map(|(name, value)| (name, value.expose_secret().to_owned())).collect()
    };
    tabane_mcp::ServerConfig {
        command: settings.command.map(|command| command.0),
        args: settings.args.map(|args| args.0).unwrap_or_default(),
        env: exposed(settings.env),
        url: settings.url,
        headers: exposed(settings.headers),
        timeout: settings.timeout_seconds.map(|seconds| Duration::from_secs(seconds.0.into())),
        tools: settings.tools,
    }
}

pub fn policy(general: &General) -> Policy {
    Policy {
        monthly_budget: general.monthly_budget,
        person_daily: general.person_daily_budget,
        servers: general.allowed_servers.ids(ServerId),
        dm_users: general.allowed_dm_users.ids(UserId),
        layout: general.layout.unwrap_or_default(),
        language: general.language,
        concurrent_calls: general.concurrent_calls.0 as usize,
        max_reply_messages: general.max_reply_messages.0 as usize,
        keep_removed_days: general.keep_removed_days.0,
        requires_own_key: general.require_own_key,
    }
}

pub fn discord_config(general: &General, token: SecretString) -> tabane_discord::Config {
    tabane_discord::Config { token, api: general.discord_api.clone(), shards: general.shards }
}

fn location(settings: &Settings) -> Location {
    match &settings.general.database_url {
        Some(url) => Location::Url(url.0.clone()),
        None => Location::File(settings.data_dir.join(DATABASE_FILE)),
    }
}

pub async fn open_store(settings: &Settings) -> Result<Store, Failure> {
    if settings.general.database_url.is_none() {
        prepare_data_dir(&settings.data_dir)?;
    }
    Store::open(&location(settings)).await
}

/// Opens a database only if it exists, so that a nightly backup of a mistyped path fails, rather
/// than saving an empty one.
pub async fn open_existing_store(settings: &Settings) -> Result<Store, Failure> {
    if let Some(file) = location(settings).file().filter(|file| !file.exists()) {
        refuse!("data-dir-empty", path = shown(&file));
    }
    open_store(settings).await
}

/// Creates the folder for its owner alone if it is missing, and tries writing there.
pub fn prepare_data_dir(folder: &Path) -> Result<(), Phrase> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let trial = builder.recursive(true).create(folder).and_then(|()| tempfile::tempfile_in(folder));
    trial.map(drop).map_err(|error| {
        phrase!("data-dir-unwritable", path = shown(folder), cause = error.to_string())
    })
}
