//! The model layer against loopback providers, and against a real `llama-server`.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/provider/mod.rs"]
mod provider;

/// Makes a test of each scenario in each dialect.
macro_rules! in_every_dialect {
    ($($scenario:ident),+ $(,)?) => {$(
        mod $scenario {
            in_every_dialect!(@ $scenario: chat Chat, responses Responses, anthropic Anthropic, gemini Gemini);
        }
    )+};
    (@ $scenario:ident: $($name:ident $dialect:ident),+) => {$(
        #[tokio::test]
        async fn $name() {
            use $crate::provider::{Dialect, MockProvider};
            let provider = MockProvider::start(Dialect::$dialect).await;
            super::$scenario(&provider).await;
            assert_eq!(provider.refused(), [""; 0]);
        }
    )+};
}

mod common;
mod dialects;
mod embeddings;
mod facts;
mod faults;
#[cfg(feature = "local-models")]
mod in_process;
mod llama;
mod presets;
mod settings;
