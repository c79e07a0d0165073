//! Which samplers each server takes, and under which names.

use serde_json::{Map, Value};
use tabane_domain::Sampler::{
    FrequencyPenalty, MinP, PresencePenalty, RepetitionPenalty, Seed, Temperature, TopA, TopK, TopP,
};
use tabane_domain::{Named, Sampler, Sampling};

use crate::Dialect;
use crate::catalog::providers::Server;

/// OpenAI's, which is all that a server that we do not know can be trusted to take.
const COMMON: &[Sampler] = &[Temperature, TopP, FrequencyPenalty, PresencePenalty, Seed];

/// What the server takes for a model that samples at all.
pub(crate) fn taken(dialect: Dialect, server: Server, sampler: Sampler) -> bool {
    let (base, more): (&[Sampler], &[Sampler]) = match (dialect, server) {
        (Dialect::Responses, _) => (&[Temperature, TopP], &[]),
        (Dialect::Anthropic, _) => (&[Temperature, TopP, TopK], &[]),
        (Dialect::Gemini, _) => (&[Temperature, TopP, TopK, Seed], &[]),
        (Dialect::Chat, Server::Starter) => (&[Temperature, Seed], &[]),
        (Dialect::Chat, Server::DeepSeek) => {
            (&[Temperature, TopP, FrequencyPenalty, PresencePenalty], &[])
        }
        (Dialect::Chat, Server::OpenRouter) => (COMMON, &[TopK, MinP, TopA, RepetitionPenalty]),
        (Dialect::Chat, Server::LlamaCpp | Server::Vllm) => {
            (COMMON, &[TopK, MinP, RepetitionPenalty])
        }
        (Dialect::Chat, Server::LmStudio) => (COMMON, &[TopK, RepetitionPenalty]),
        (Dialect::Chat, _) => (COMMON, &[]),
    };
    base.contains(&sampler) || more.contains(&sampler)
}

/// Whether a value would be refused for what it is, or for what stands beside it.
pub(crate) fn clashes(dialect: Dialect, sampling: &Sampling, sampler: Sampler) -> bool {
    match (dialect, sampler) {
        (Dialect::Anthropic, TopP) => sampling.get(Temperature).is_some(),
        // Only Chat Completions has 0 for no limit.
        (Dialect::Anthropic | Dialect::Gemini, TopK) => sampling.get(TopK) == Some(0.0),
        _ => false,
    }
}

/// The request's fields for samplers that the server takes.
pub(crate) fn fields(dialect: Dialect, server: Server, sampling: &Sampling) -> Map<String, Value> {
    let field = |(sampler, value): (Sampler, f64)| {
        let name = match (dialect, server, sampler) {
            (Dialect::Gemini, _, TopP) => "topP",
            (Dialect::Gemini, _, TopK) => "topK",
            (_, Server::LlamaCpp | Server::LmStudio, RepetitionPenalty) => "repeat_penalty",
            _ => sampler.name(),
        };
        let value = match (dialect, sampler) {
            // Anthropic's temperature ends at 1, where the others' go to 2.
            (Dialect::Anthropic, Temperature) => value.min(1.0).into(),
            _ if sampler.is_whole() => (value as i64).into(),
            _ => Value::from(value),
        };
        (name.to_owned(), value)
    };
    let fields: Map<_, _> = sampling.iter().map(field).collect();
    match dialect {
        Dialect::Gemini => Map::from_iter([("generationConfig".to_owned(), fields.into())]),
        _ => fields,
    }
}

/// How errors name the samplers other than the temperature, in lower case.
pub(crate) const ERROR_NAMES: &[&str] = &[
    "top_p",
    "topp",
    "top_k",
    "topk",
    "min_p",
    "top_a",
    "seed",
    "frequency_penalty",
    "presence_penalty",
    "repetition_penalty",
    "repeat_penalty",
];
