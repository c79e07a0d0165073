//! Cards, lorebooks, chat logs and TomoriBot's exports, on files that the tests generate.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod bad_files;
mod books;
mod card_commands;
mod cards;
mod chat_logs;
mod dialects;
mod files;
mod lore_commands;
mod lore_in_play;
mod presets;
mod round_trip;
mod tomori;
mod tomori_commands;
mod untidy_cards;
