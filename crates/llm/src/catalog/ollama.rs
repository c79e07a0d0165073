//! What Ollama's own routes tell of a model.

use serde_json::Value;

use super::discover::{loaded, named, size};
use super::info::ReportedInfo;
use crate::http::endpoint::Endpoint;

/// `running` is the answer of `/api/ps`, and `stored` that of `/api/tags`. Either may be null.
pub(super) fn report(
    endpoint: &Endpoint,
    running: &Value,
    stored: &Value,
    model: &str,
) -> ReportedInfo {
    let entry = |list| named(list, model).flatten().unwrap_or(&Value::Null);
    let (running, stored) = (entry(running), entry(stored));
    let can = |what: &str| {
        let listed = stored["capabilities"].as_array().filter(|all| !all.is_empty())?;
        Some(listed.iter().any(|each| each == what))
    };
    let is_cloud = endpoint.is_ollama_cloud()
        || model.ends_with(":cloud")
        || model.ends_with("-cloud")
        || stored["remote_host"].as_str().is_some_and(|host| !host.is_empty());
    // A cloud model is never loaded here, and has its whole context.
    let context = match is_cloud {
        true => ReportedInfo {
            context_tokens: size(stored, &["/details/context_length"]),
            is_relayed: true,
            ..ReportedInfo::default()
        },
        false => loaded(size(running, &["/context_length"])),
    };
    ReportedInfo {
        vision: can("vision"),
        tools: can("tools"),
        reasons: can("thinking"),
        can_skip_reasoning: true,
        is_slow: true,
        ..context
    }
}
