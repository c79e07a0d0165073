//! The playground and inspector: their routes, and the page in a real browser.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod browser;
mod chat_page;
mod chromium;
mod client;
mod conversation;
mod events;
mod forms;
mod forms_in_browser;
mod inspecting;
mod memory;
mod safety;
mod setup;
mod setup_browser;
mod spending;
mod table;
mod turns;
