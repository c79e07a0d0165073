//! The settings that the page cannot change, because they are set outside the file that it writes.

use tabane_domain::{Phrase, phrase};

use crate::settings::{Change, Sources, variable};

/// Each of these chooses a server, or is a secret for it. While one is set elsewhere, a change to
/// another could send that secret to a new address, so they are locked together.
const CONNECTIONS: [&[&str]; 6] = [
    &["provider", "url", "api_key", "headers"],
    &["embedding_model", "embedding_url", "embedding_api_key"],
    &["search_provider", "search_url", "search_api_key"],
    &["image_provider", "image_url", "image_api_key"],
    &["transcription_provider", "transcription_url", "transcription_api_key"],
    &["speech_provider", "speech_url", "speech_api_key"],
];

/// Why this setting cannot be changed, if it cannot.
pub fn lock(key: &str, sources: &Sources) -> Option<Phrase> {
    let companions: &[&str] = match key {
        // The file's model is ignored if the file names another provider.
        "model" => &["provider"],
        _ => CONNECTIONS.into_iter().find(|keys| keys.contains(&key)).unwrap_or_default(),
    };
    [key].iter().chain(companions).find_map(|key| {
        let place = sources.set_elsewhere(key)?.phrase();
        Some(phrase!("setup-locked", name = variable(key), place = place))
    })
}

pub fn check(changes: &[Change], sources: &Sources) -> Result<(), Phrase> {
    changes.iter().find_map(|(key, _)| lock(key, sources)).map_or(Ok(()), Err)
}
