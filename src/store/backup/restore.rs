//! From a file to the database.

use std::path::Path;

use super::reader::{Batch, Reader};
use super::tables::{DISCARDED, SAVED, describe};
use super::{Action, Summary, blocking};
use crate::domain::refuse;
use crate::store::failure::breaks_constraint;
use crate::store::query::{Query, sql};
use crate::store::value::Value;
use crate::store::{Backend, Result, Store, Tx};

impl Store {
    /// Replaces all data with a backup's, or changes nothing. The whole file is checked before
    /// the database is locked, and once more as it is read in.
    pub async fn restore(&self, file: &Path, overwrite: bool) -> Result<Summary> {
        let tables = describe(&mut self.snapshot().await?).await?;
        let path = file.to_owned();
        let (contents, mut reader) = blocking(move || {
            Ok((Reader::open(&path, tables.clone())?.check()?, Reader::open(&path, tables)?))
        })
        .await?;

        let mut tx = self.write().await?;
        tx.empty_tables(overwrite).await?;
        while let (Some(batch), rest) = blocking(move || Ok((reader.next_batch()?, reader))).await?
        {
            reader = rest;
            if !tx.insert_batch(batch).await? {
                refuse!("backup-damaged", file = file.display().to_string());
            }
        }
        tx.rebuild_index().await?;
        tx.commit().await?;
        Ok(Summary { action: Action::Restored, file: file.to_owned(), contents })
    }
}

impl Tx {
    async fn empty_tables(&mut self, overwrite: bool) -> Result<()> {
        let tables = [SAVED, DISCARDED].concat();
        if self.backend() == Backend::Postgres {
            // As in SQLite: other writers wait, and readers see the old data until the commit.
            self.run(sql!(format!("LOCK TABLE {} IN EXCLUSIVE MODE", tables.join(", ")))).await?;
        }
        for table in tables {
            let any_row = sql!(format!("SELECT CAST(1 AS BIGINT) FROM {table} LIMIT 1"));
            if !overwrite && self.first::<(i64,)>(any_row).await?.is_some() {
                refuse!("backup-would-overwrite");
            }
            self.run(sql!(format!("DELETE FROM {table}"))).await?;
        }
        Ok(())
    }

    /// False if the rows break a constraint, as no rows from a real database do.
    async fn insert_batch(&mut self, Batch { table, rows }: Batch) -> Result<bool> {
        let names = table.column_names().chain(table.revisions.iter().map(String::as_str));
        let names: Vec<&str> = names.collect();
        let places: Vec<String> =
            (1..=rows.len() * names.len()).map(|at| format!("${at}")).collect();
        let tuples: Vec<String> = places.chunks(names.len()).map(|row| row.join(", ")).collect();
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
