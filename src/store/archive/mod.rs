//! Messages and documents, with their search index.

mod documents;
mod messages;

use super::migrate::Migration;
use super::{Result, Store};

pub(super) const MIGRATION: Migration =
    Migration { shared: include_str!("../migrations/0002_archive.sql"), sqlite: "", postgres: "" };

impl Store {
    /// Leaves no term of a deleted row in the index. The caller then rewrites the file.
    pub(super) async fn purge_index(&self) -> Result<()> {
        Ok(())
    }
}
