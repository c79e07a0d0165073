//! Cards, lorebooks and TomoriBot's exports, on files that the tests generate.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod bad_files;
mod books;
mod cards;
mod files;
mod round_trip;
mod tomori;
