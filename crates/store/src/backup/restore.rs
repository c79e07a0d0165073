//! From a file to the database.

use std::path::Path;

use tabane_domain::refuse;

use super::layout::describe;
use super::reader::{Batch, Reader};
use super::{Action, Summary, blocking};
use crate::db::failure::breaks_constraint;
use crate::db::query::{Query, sql};
use crate::db::value::Value;
use crate::registry::{Backup, TABLES, Table};
use crate::{Backend, Result, Store, Tx};

/// What a restore does if the database is not empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExistingData {
    Refuse,
    Overwrite,
}

impl Store {
    /// Replaces all data with a backup's, or changes nothing. The whole file is checked before
    /// the database is locked, and once more as it is read in.
    pub async fn restore(&self, file: &Path, existing: ExistingData) -> Result<Summary> {
        let tables = describe(&mut self.snapshot().await?).await?;
        let path = file.to_owned();
        let (contents, mut reader) = blocking(move || {
            Ok((Reader::open(&path, tables.clone())?.check()?, Reader::open(&path, tables)?))
        })
        .await?;

        let mut tx = self.write().await?;
        tx.empty_tables(existing).await?;
        while let (Some(batch), rest) = blocking(move || Ok((reader.next_batch()?, reader))).await?
        {
            reader = rest;
            if !tx.insert_batch(batch).await? {
                refuse!("backup-damaged", file = file.display().to_string());
            }
        }
        tx.schedule_reminders().await?;
        tx.rebuild_index().await?;
        tx.commit().await?;
        Ok(Summary { action: Action::Restored, file: file.to_owned(), contents })
    }
}

impl Tx {
    async fn empty_tables(&mut self, existing: ExistingData) -> Result<()> {
        let is_replaced =
            |table: &&Table| table.backup.is_saved() || table.backup == Backup::Discarded;
        let tables: Vec<_> = TABLES.iter().filter(is_replaced).collect();
        if self.backend() == Backend::Postgres {
            // As in SQLite: other writers wait, and readers see the old data until the commit.
            let names: Vec<_> = tables.iter().map(|table| table.name).collect();
            self.run(sql!(format!("LOCK TABLE {} IN EXCLUSIVE MODE", names.join(", ")))).await?;
        }
        for table in tables {
            let rows = format!("{} WHERE {}", table.name, table.backup.rows());
            let any_row = sql!(format!("SELECT CAST(1 AS BIGINT) FROM {rows} LIMIT 1"));
            if existing == ExistingData::Refuse && self.first::<(i64,)>(any_row).await?.is_some() {
                refuse!("backup-would-overwrite");
            }
            self.run(sql!(format!("DELETE FROM {}", table.name))).await?;
        }
        Ok(())
    }

    /// Inserts a batch. False if the rows break a constraint, as no rows from a real database do.
    async fn insert_batch(&mut self, Batch { table, rows }: Batch) -> Result<bool> {
        let names = table.column_names().chain(table.revisions.iter().map(String::as_str));
        let names: Vec<&str> = names.collect();
        let parameters: Vec<String> =
            (1..=rows.len() * names.len()).map(|at| format!("${at}")).collect();
        let tuples: Vec<String> =
            parameters.chunks(names.len()).map(|row| row.join(", ")).collect();
        let (name, names, tuples) = (table.name, names.join(", "), tuples.join("), ("));
        let mut insert = sql!(format!("INSERT INTO {name} ({names}) VALUES ({tuples})"));
        for row in rows {
            let revisions = table.revisions.iter().map(|_| Value::Integer(Some(fastrand::i64(..))));
            insert = row.into_iter().chain(revisions).fold(insert, Query::bind);
        }
        match self.run(insert).await {
            Err(failure) if breaks_constraint(&failure) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }
}
