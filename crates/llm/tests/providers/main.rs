//! The model layer against loopback providers, and against a real `llama-server`.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

/// Makes a test of each scenario in each dialect. `$stage` sets up what the scenario takes.
macro_rules! in_every_dialect {
    ($stage:ident: $($scenario:ident),+ $(,)?) => {$(
        mod $scenario {
            in_every_dialect!(@ $stage $scenario: chat Chat, responses Responses);
            in_every_dialect!(@ $stage $scenario: anthropic Anthropic, gemini Gemini);
        }
    )+};
    (@ $stage:ident $scenario:ident: $($name:ident $dialect:ident),+) => {$(
        #[tokio::test]
        async fn $name() {
            super::$stage(tabane_testkit::provider::Dialect::$dialect, super::$scenario).await;
        }
    )+};
}

mod charges;
mod common;
mod dialects;
mod embeddings;
mod faults;
mod headers;
#[cfg(feature = "local-models")]
mod in_process;
mod info;
mod llama;
mod ollama;
mod presets;
mod sampling;
mod schemas;
mod settings;
mod turns;
