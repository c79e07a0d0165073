//! What a backup does with each table. Columns come from the database's own catalogue, so a new
//! column needs nothing here, and a new table one line.

use serde::{Deserialize, Serialize};

use crate::domain::Failure;
use crate::store::query::sql;
use crate::store::{Backend, Result, Tx};

/// Saved and restored. `servers` is first because every writer locks it first.
pub(super) const SAVED: &[&str] = &[
    "servers",
    "counters",
    "personas",
    "images",
    "lore",
    "expressions",
    "channels",
    "cuts",
    "memories",
    "short_term",
    "conditioning",
    "user_blocks",
    "people",
    "privacy",
    "forgotten",
    "posts",
    "undo_steps",
    "spending",
    "tallies",
    "messages",
    "documents",
    "passages",
];

/// Not saved, and emptied by a restore: whole prompts, which we promise to keep for a day at most.
pub(super) const DISCARDED: &[&str] = &["kept_turns"];

/// A row of these may take megabytes, so they are read singly.
const WITH_LARGE_ROWS: &[&str] = &["personas", "images"];
const PAGE_ROWS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Integer,
    Text,
    /// Written in Base64.
    Bytes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub name: &'static str,
    pub columns: Vec<Column>,
    /// The primary key, as positions in `columns`.
    pub key: Vec<usize>,
    /// Columns that only tell processes when their caches are stale. They are not saved, and a
    /// restore gives them a value that no cache has seen.
    pub revisions: Vec<String>,
}

impl Table {
    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn page_rows(&self) -> usize {
        if WITH_LARGE_ROWS.contains(&self.name) { 1 } else { PAGE_ROWS }
    }
}

pub(super) async fn describe(tx: &mut Tx) -> Result<Vec<Table>> {
    // Each column's name, its type, and its place in the primary key from 1, or else 0.
    let catalogue = match tx.backend() {
        Backend::Sqlite => "SELECT name, lower(type), pk FROM pragma_table_info($1) ORDER BY cid",
        Backend::Postgres => {
            "SELECT CAST(attname AS TEXT), format_type(atttypid, NULL),
                    CAST(COALESCE(array_position(conkey, attnum), 0) AS BIGINT)
             FROM pg_attribute LEFT JOIN pg_constraint ON conrelid = attrelid AND contype = 'p'
             WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
        }
    };
    let mut tables = Vec::new();
    for &name in SAVED {
        tables.push(table(name, tx.all(sql!(catalogue, name)).await?)?);
    }
    Ok(tables)
}

fn table(name: &'static str, catalogue: Vec<(String, String, i64)>) -> Result<Table> {
    let (mut columns, mut key, mut revisions) = (Vec::new(), Vec::new(), Vec::new());
    for (column, declared, place_in_key) in catalogue {
        if column.ends_with("_revision") {
            revisions.push(column);
            continue;
        }
        let kind = match declared.as_str() {
            "integer" | "bigint" => Kind::Integer,
            "text" => Kind::Text,
            "blob" | "bytea" => Kind::Bytes,
            _ => return Err(Failure::fault(format!("cannot back up {name}.{column} {declared}"))),
        };
        if place_in_key > 0 {
            key.push((place_in_key, columns.len()));
        }
        columns.push(Column { name: column, kind });
    }
    if key.is_empty() {
        return Err(Failure::fault(format!("cannot back up {name}, which has no primary key")));
    }
    key.sort_unstable();
    Ok(Table { name, columns, key: key.into_iter().map(|(_, at)| at).collect(), revisions })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Location, Store};

    /// These describe the installation, not its data.
    const UNTOUCHED: &[&str] = &["migrations", "identifies"];
    /// What `Tx::rebuild_index` empties and makes anew.
    const REBUILT: &[&str] = &[
        "document_drafts",
        "message_index",
        "message_terms",
        "message_vectors",
        "passage_index",
        "passage_terms",
        "passage_vectors",
    ];

    #[tokio::test]
    async fn every_table_is_saved_or_left_out_on_purpose() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Location::File(folder.path().join("tabane.db"))).await.unwrap();
        let find = "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual')
                    AND name NOT LIKE 'sqlite_%' ORDER BY name";
        let found: Vec<String> = store.column(sql!(find)).await.unwrap();
        let mut listed = [SAVED, DISCARDED, REBUILT, UNTOUCHED].concat();
        listed.sort_unstable();
        assert_eq!(found, listed, "add the new table to a list in this file");
    }
}
