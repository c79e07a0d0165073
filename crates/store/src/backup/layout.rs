//! The tables of a backup with their columns. Those come from the database's own catalogue, so a
//! new column needs nothing here.

use serde::{Deserialize, Serialize};
use tabane_domain::Failure;

use crate::db::query::sql;
use crate::registry::{self, Backup, TABLES};
use crate::{Backend, Result, Tx};

const PAGE_ROWS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Integer,
    Text,
    /// Written in Base64.
    Bytes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub name: &'static str,
    pub backup: Backup,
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
        if self.backup == Backup::SavedSingly { 1 } else { PAGE_ROWS }
    }
}

pub(crate) async fn describe(tx: &mut Tx) -> Result<Vec<Table>> {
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
    for listed in TABLES.iter().filter(|it| it.backup.is_saved()) {
        tables.push(table(listed, tx.all(sql!(catalogue, listed.name)).await?)?);
    }
    Ok(tables)
}

fn table(listed: &registry::Table, catalogue: Vec<(String, String, i64)>) -> Result<Table> {
    let registry::Table { name, backup, .. } = *listed;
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
    Ok(Table { name, backup, columns, key: key.into_iter().map(|(_, at)| at).collect(), revisions })
}
