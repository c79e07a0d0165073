//! From the database to a file.

use std::path::Path;

use sqlx::Row as _;
use sqlx::any::AnyRow;

use super::line::{Cell, Marker, Row};
use super::tables::{Kind, Table, describe};
use super::writer::Writer;
use super::{Action, Summary, blocking};
use crate::store::query::{Query, sql};
use crate::store::{Backend, Result, Store};

impl Store {
    /// Saves the data as it is at one moment, holding up no writer. An earlier backup at `file` is
    /// replaced; anything else there is not.
    pub async fn backup(&self, file: &Path) -> Result<Summary> {
        let destination = file.to_owned();
        let mut writer = blocking(move || Writer::create(&destination)).await?;
        let begin = match self.backend() {
            Backend::Sqlite => "BEGIN",
            Backend::Postgres => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        };
        let mut moment = self.readers().begin_with(begin).await?;
        let tables = describe(&mut moment, self.backend()).await?;
        for table in &tables {
            let marker = Marker::Table { table: table.name.into(), columns: table.columns.clone() };
            writer = blocking(move || writer.write(&[marker]).map(|()| writer)).await?;
            let mut last_key = Vec::new();
            loop {
                let (text, arguments) = page(table, last_key).prepare(self.backend())?;
                let found = sqlx::query_with(text, arguments).fetch_all(&mut *moment).await?;
                let rows = found.into_iter().map(|row| cells(table, &row));
                let rows = rows.collect::<sqlx::Result<Vec<Row>>>()?;
                let Some(last) = rows.last() else { break };
                last_key = table.key.iter().map(|&at| last[at].clone()).collect();
                writer = blocking(move || writer.write(&rows).map(|()| writer)).await?;
            }
        }
        moment.rollback().await?;
        let contents = blocking(move || writer.finish(tables)).await?;
        Ok(Summary { action: Action::Saved, file: file.to_owned(), contents })
    }
}

/// The rows that follow a key, or with an empty one the first rows.
fn page(table: &Table, after: Vec<Cell>) -> Query {
    let names: Vec<&str> = table.column_names().collect();
    let key = table.key.iter().map(|&at| names[at]).collect::<Vec<_>>().join(", ");
    let places = (1..=after.len()).map(|place| format!("${place}")).collect::<Vec<_>>().join(", ");
    let condition =
        if after.is_empty() { String::new() } else { format!("WHERE ({key}) > ({places})") };
    let (columns, name, limit) = (names.join(", "), table.name, table.page_rows());
    let query =
        sql!(format!("SELECT {columns} FROM {name} {condition} ORDER BY {key} LIMIT {limit}"));
    after.into_iter().fold(query, |query, cell| cell.bind_to(query))
}

fn cells(table: &Table, row: &AnyRow) -> sqlx::Result<Row> {
    let columns = table.columns.iter().enumerate();
    columns
        .map(|(at, column)| match column.kind {
            Kind::Integer => row.try_get(at).map(Cell::Integer),
            Kind::Text => row.try_get(at).map(Cell::Text),
            Kind::Bytes => row.try_get(at).map(Cell::Bytes),
        })
        .collect()
}
