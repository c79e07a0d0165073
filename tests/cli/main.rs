//! The built program, as an operator runs it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod bench;
mod chat;
mod drawing;
mod run;
mod services;
mod setup;
mod verbs;

use tabane_testkit::binary::Tabane;
use tabane_testkit::discord::{self, Discord};
use tabane_testkit::provider::{self, Dialect, MockProvider};

/// An installation whose model is the mock.
async fn with_model() -> (Tabane, MockProvider) {
    let model = MockProvider::start(Dialect::Chat).await;
    let tabane = Tabane::new()
        .with("TABANE_PROVIDER", model.provider_name())
        .with("TABANE_MODEL_URL", model.url())
        .with("TABANE_MODEL", provider::MODEL)
        .with("TABANE_API_KEY", provider::API_KEY);
    (tabane, model)
}

/// The same, with a Discord too.
async fn with_discord() -> (Tabane, MockProvider, Discord) {
    let ((tabane, model), discord) = (with_model().await, Discord::start().await);
    let tabane =
        tabane.with("DISCORD_TOKEN", discord::TOKEN).with("TABANE_DISCORD_API", &discord.url);
    (tabane, model, discord)
}

#[track_caller]
fn assert_holds(output: &str, expected: &[&str]) {
    for text in expected {
        assert!(output.contains(text), "no {text:?} in:\n{output}");
    }
}
