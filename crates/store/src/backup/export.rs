//! From the database to a file.

use std::path::Path;

use super::layout::{Table, describe};
use super::line::{Marker, Row};
use super::writer::Writer;
use super::{Action, Summary, blocking};
use crate::db::query::{Query, sql};
use crate::db::value::Value;
use crate::{Result, Store};

impl Store {
    /// Saves the data as it is at one moment, holding up no writer. An earlier backup at `file` is
    /// replaced; anything else there is not.
    pub async fn backup(&self, file: &Path) -> Result<Summary> {
        let destination = file.to_owned();
        let mut writer = blocking(move || Writer::create(&destination)).await?;
        let mut moment = self.snapshot().await?;
        let tables = describe(&mut moment).await?;
        for table in &tables {
            let marker = Marker::Table { table: table.name.into(), columns: table.columns.clone() };
            writer = blocking(move || writer.write(&[marker]).map(|()| writer)).await?;
            let mut last_key = Vec::new();
            loop {
                let rows: Vec<Row> = moment.all(page(table, last_key)).await?;
                let Some(last) = rows.last() else { break };
                last_key = table.key.iter().map(|&at| last[at].clone()).collect();
                writer = blocking(move || writer.write(&rows).map(|()| writer)).await?;
            }
        }
        moment.commit().await?;
        let contents = blocking(move || writer.finish(tables)).await?;
        Ok(Summary { action: Action::Saved, file: file.to_owned(), contents })
    }
}

/// The rows that follow a key, or with an empty one the first rows.
fn page(table: &Table, after: Vec<Value>) -> Query {
    let names: Vec<&str> = table.column_names().collect();
    let key = table.key.iter().map(|&at| names[at]).collect::<Vec<_>>().join(", ");
    let parameters =
        (1..=after.len()).map(|place| format!("${place}")).collect::<Vec<_>>().join(", ");
    let start =
        if after.is_empty() { String::new() } else { format!("AND ({key}) > ({parameters})") };
    let rows = table.backup.rows();
    let (columns, name, limit) = (names.join(", "), table.name, table.page_rows());
    let query = sql!(format!(
        "SELECT {columns} FROM {name} WHERE {rows} {start} ORDER BY {key} LIMIT {limit}"
    ));
    after.into_iter().fold(query, Query::bind)
}
