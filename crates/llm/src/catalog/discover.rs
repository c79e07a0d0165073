//! Asks a provider about its models, by GET and only at the configured origin.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tabane_domain::{Named, Prices, Sampler, text};

use super::config::{MAX_CONTEXT_TOKENS, MIN_CONTEXT_TOKENS};
use super::info::ReportedInfo;
use super::ollama;
use super::providers::Server;
use crate::dialect::gemini_route;
use crate::http::endpoint::Endpoint;
use crate::{Dialect, ModelError};

/// How long a question about a model may take. It is short, since a turn may be waiting.
const ASK_TIMEOUT: Duration = Duration::from_secs(4);
const CHECK_TIMEOUT: Duration = Duration::from_secs(15);
/// The context size that Ollama and LM Studio give a model that nobody has configured.
const UNLOADED_CONTEXT_TOKENS: usize = 4096;

pub(crate) async fn list(endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
    Ok(usable_ids(&listing(endpoint).await?))
}

fn usable_ids(listing: &[u8]) -> Vec<String> {
    let can_talk = |entry: &Value| {
        let methods = entry["supportedGenerationMethods"].as_array();
        !is_retired(entry)
            && methods
                .is_none_or(|methods| methods.iter().any(|method| method == "generateContent"))
    };
    let mut ids: Vec<String> = entries(listing)
        .filter(can_talk)
        .filter_map(|entry| Some(id(&entry)?.to_owned()))
        .collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

fn is_retired(entry: &Value) -> bool {
    entry["lifecycle"] == "retired"
}

pub(crate) async fn check(endpoint: &Endpoint, model: &str) -> Result<(), ModelError> {
    // OpenRouter shows its list to anyone, so that alone would not try the key.
    if endpoint.server == Server::OpenRouter
        && endpoint.get("key", CHECK_TIMEOUT).await == Err(ModelError::BadKey)
    {
        return Err(ModelError::BadKey);
    }
    let listing = listing(endpoint).await?;
    let retired = || ModelError::Retired { model: endpoint.quote(model) };
    if entries(&listing).any(|it| is_retired(&it) && id(&it).is_some_and(|id| is_named(id, model)))
    {
        return Err(retired());
    }
    let ids = usable_ids(&listing);
    // A server with one model commonly serves it under any name.
    let takes_any_name =
        ids.len() == 1 && matches!(endpoint.server, Server::Other | Server::LlamaCpp);
    let is_preset = model.starts_with('@');
    if is_preset || ids.iter().any(|id| is_named(id, model)) {
        return Ok(());
    }
    // Lists leave out aliases and retired models, which the route for one model knows.
    let body = endpoint.get(&own_route(endpoint, model), CHECK_TIMEOUT).await.unwrap_or_default();
    let entry: Value = serde_json::from_slice(&body).unwrap_or_default();
    if is_retired(&entry) {
        return Err(retired());
    }
    if ids.is_empty() || takes_any_name || id(&entry).is_some() {
        return Ok(());
    }
    let near = text::nearest(model, ids.iter().map(String::as_str)).map(|id| endpoint.quote(id));
    Err(ModelError::UnknownModel { model: endpoint.quote(model), near })
}

/// The model list as it came, or nothing where the server has none to show.
async fn listing(endpoint: &Endpoint) -> Result<bytes::Bytes, ModelError> {
    let route = match endpoint.dialect {
        Dialect::Chat | Dialect::Responses => "models",
        Dialect::Anthropic => "models?limit=1000",
        Dialect::Gemini => "models?pageSize=1000",
    };
    match endpoint.get(route, CHECK_TIMEOUT).await {
        // Anthropic has a list, so its objection is to the key or the headers.
        Err(error @ ModelError::Rejected { .. }) if endpoint.server == Server::Anthropic => {
            Err(error)
        }
        Err(ModelError::NotFound { .. } | ModelError::Rejected { .. }) => Ok(bytes::Bytes::new()),
        // OpenAI's restricted keys may generate without being allowed to list.
        Err(ModelError::Forbidden { .. }) if endpoint.server == Server::OpenAi => {
            Ok(bytes::Bytes::new())
        }
        other => other,
    }
}

pub(crate) async fn ask(endpoint: &Endpoint, model: &str) -> ReportedInfo {
    let server = endpoint.server;
    if model.is_empty() || matches!(server, Server::OpenAi | Server::DeepSeek) {
        return ReportedInfo::default();
    }
    let get = async |route: &str, owner: Server| {
        let may_be_there = server == owner || server == Server::Other;
        let body = if may_be_there { endpoint.get(route, ASK_TIMEOUT).await.ok() } else { None };
        serde_json::from_slice::<Value>(&body?).ok()
    };
    let (listed, props, running, studio) = tokio::join!(
        listed(endpoint, model),
        get("/props", Server::LlamaCpp),
        get("/api/ps", Server::Ollama),
        get("/api/v1/models", Server::LmStudio),
    );
    let (llama_cpp, running) =
        (props.and_then(|it| from_llama_cpp(&it)), running.unwrap_or_default());
    if llama_cpp.is_none() && (server == Server::Ollama || running["models"].is_array()) {
        let stored = get("/api/tags", Server::Ollama).await.unwrap_or_default();
        return ollama::report(endpoint, &running, &stored, model);
    }
    let own = llama_cpp.or_else(|| from_lm_studio(&studio?, model));
    match (own, listed) {
        (Some(own), _) => ReportedInfo { is_slow: true, ..own },
        _ if server == Server::LmStudio => loaded(None),
        (None, Ok(reported)) => reported,
        (None, Err(ModelError::NotFound { .. } | ModelError::Rejected { .. })) => {
            ReportedInfo::default()
        }
        (None, Err(_)) => ReportedInfo { is_provisional: true, ..ReportedInfo::default() },
    }
}

async fn listed(endpoint: &Endpoint, model: &str) -> Result<ReportedInfo, ModelError> {
    let entry = if matches!(endpoint.dialect, Dialect::Anthropic | Dialect::Gemini) {
        serde_json::from_slice(&endpoint.get(&own_route(endpoint, model), ASK_TIMEOUT).await?).ok()
    } else {
        let body = endpoint.get("models", ASK_TIMEOUT).await?;
        let exact = entries(&body).find(|entry| id(entry) == Some(model));
        exact.or_else(|| entries(&body).find(|e| id(e).is_some_and(|id| is_named(id, model))))
    };
    Ok(entry.map(|entry| from_entry(&entry)).unwrap_or_default())
}

fn own_route(endpoint: &Endpoint, model: &str) -> String {
    match endpoint.dialect {
        Dialect::Gemini => gemini_route(model),
        _ => format!("models/{}", model.replace('?', "%3F")),
    }
}

/// The entries of a model list, parsed one at a time: OpenRouter's would take tens of megabytes as
/// a tree.
fn entries(body: &[u8]) -> impl Iterator<Item = Value> {
    #[derive(Deserialize)]
    struct List<'a> {
        #[serde(borrow)]
        data: Option<Vec<&'a RawValue>>,
        #[serde(borrow)]
        models: Option<Vec<&'a RawValue>>,
    }
    let wrapped =
        serde_json::from_slice::<List>(body).ok().and_then(|list| list.data.or(list.models));
    let raw = wrapped.or_else(|| serde_json::from_slice(body).ok()).unwrap_or_default();
    raw.into_iter().filter_map(|entry: &RawValue| serde_json::from_str(entry.get()).ok())
}

fn id(entry: &Value) -> Option<&str> {
    let id = ["id", "key", "name"].iter().find_map(|field| entry[field].as_str())?;
    Some(id.strip_prefix("models/").unwrap_or(id))
}

/// Whether a listed id is this model's. Ollama implies the tag `latest`, and OpenRouter takes
/// routing wishes after a colon.
fn is_named(id: &str, model: &str) -> bool {
    let model = model.strip_prefix("models/").unwrap_or(model);
    let wishes = [":nitro", ":floor", ":online", ":exacto", ":latest"];
    let model = wishes.iter().find_map(|wish| model.strip_suffix(wish)).unwrap_or(model);
    id.strip_suffix(":latest").unwrap_or(id).eq_ignore_ascii_case(model)
}

pub(super) fn size(json: &Value, pointers: &[&str]) -> Option<usize> {
    let plausible = MIN_CONTEXT_TOKENS as f64..=MAX_CONTEXT_TOKENS as f64;
    let sizes = pointers.iter().filter_map(|pointer| json.pointer(pointer)?.as_f64());
    sizes.filter(|size| plausible.contains(size)).map(|size| size as usize).min()
}

fn from_entry(entry: &Value) -> ReportedInfo {
    let holds = |pointer: &str, item: &str| {
        Some(entry.pointer(pointer)?.as_array()?.iter().any(|each| each == item))
    };
    let flag = |pointer: &str| entry.pointer(pointer)?.as_bool();
    let contexts = [
        "/context_length",
        "/top_provider/context_length",
        "/context_window",
        "/max_model_len",
        "/max_input_tokens",
        "/inputTokenLimit",
    ];
    let replies = ["/top_provider/max_completion_tokens", "/max_tokens", "/outputTokenLimit"];
    ReportedInfo {
        context_tokens: size(entry, &contexts),
        max_reply_tokens: size(entry, &replies),
        vision: holds("/architecture/input_modalities", "image")
            .or(flag("/capabilities/image_input/supported")),
        tools: holds("/supported_parameters", "tools"),
        unlisted_samplers: std::array::from_fn(|index| {
            holds("/supported_parameters", Sampler::NAMES[index]) == Some(false)
        }),
        reasons: holds("/supported_parameters", "reasoning")
            .or(flag("/capabilities/thinking/supported"))
            .or(flag("/thinking")),
        prices: prices(&entry["pricing"]),
        is_deprecated: entry["lifecycle"] == "deprecated",
        ..ReportedInfo::default()
    }
}

/// Reads prices in OpenRouter's shape: strings, in dollars per token, and negative where it cannot
/// say.
fn prices(pricing: &Value) -> Option<Prices> {
    let price = |field: &str| {
        let per_token: f64 = pricing[field].as_str()?.parse().ok()?;
        (0.0..0.1).contains(&per_token).then(|| (per_token * 1e12).round() / 1e6)
    };
    let input = price("prompt")?;
    Some(Prices {
        input,
        output: price("completion")?,
        cache_read: price("input_cache_read").unwrap_or(input),
        cache_write: price("input_cache_write").unwrap_or(input),
    })
}

fn from_llama_cpp(props: &Value) -> Option<ReportedInfo> {
    Some(ReportedInfo {
        context_tokens: Some(size(props, &["/default_generation_settings/n_ctx", "/n_ctx"])?),
        vision: props["modalities"]["vision"].as_bool(),
        // A template without tools would drop them without a word.
        tools: props["chat_template_caps"]["supports_tools"].as_bool(),
        can_skip_reasoning: true,
        ..ReportedInfo::default()
    })
}

pub(super) fn named<'a>(list: &'a Value, model: &str) -> Option<Option<&'a Value>> {
    let mut entries = list["models"].as_array()?.iter();
    Some(entries.find(|entry| id(entry).is_some_and(|id| is_named(id, model))))
}

fn from_lm_studio(list: &Value, model: &str) -> Option<ReportedInfo> {
    let entry = named(list, model)??;
    let reported = loaded(size(entry, &["/loaded_instances/0/config/context_length"]));
    Some(ReportedInfo { vision: entry["capabilities"]["vision"].as_bool(), ..reported })
}

/// The context size on Ollama and LM Studio, which cut a long prompt silently. It shows only once
/// the model is loaded, so until then we assume their smallest.
pub(super) fn loaded(context_tokens: Option<usize>) -> ReportedInfo {
    ReportedInfo {
        context_tokens: context_tokens.or(Some(UNLOADED_CONTEXT_TOKENS)),
        ceiling: context_tokens,
        is_provisional: context_tokens.is_none(),
        ..ReportedInfo::default()
    }
}
