//! Stored messages and documents, their index, and what of them reaches a prompt. With
//! `TABANE_TEST_POSTGRES` set, these run on PostgreSQL.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod archive;
mod channel_documents;
mod documents;
mod index;
mod knowledge_base;
mod links;
mod turns;
mod vectors;
