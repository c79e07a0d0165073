//! The lines of a backup, each one JSON value:
//!
//! ```text
//! {"tabane_backup":1,"schema":2,"made_at":"2026-01-02T03:04:05Z"}
//! {"table":"counters","columns":[{"name":"name","type":"text"},{"name":"value","type":"integer"}]}
//! ["memories",12]
//! {"sha256":"…"}
//! ```
//!
//! The checksum covers all earlier lines, without their line ends.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use jiff::Timestamp;
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};
use tabane_domain::text;

use super::layout::{Column, Kind};
use crate::db::value::Value;

/// The version of this layout. The tables' version is the header's `schema`.
pub(super) const FORMAT: i64 = 1;
/// How every header starts, in any version.
pub(super) const SIGNATURE: &[u8] = br#"{"tabane_backup":"#;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub tabane_backup: i64,
    pub schema: i64,
    pub made_at: Timestamp,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Marker {
    Table { table: String, columns: Vec<Column> },
    End { sha256: String },
}

pub(super) fn checksum(hasher: &Sha256) -> String {
    text::hex(&hasher.clone().finalize())
}

pub(super) type Row = Vec<Value>;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Integer(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Bytes(bytes) => bytes.as_ref().map(|it| BASE64.encode(it)).serialize(serializer),
        }
    }
}

/// Reads exactly one value of the right type per column, so that no line grows in being parsed.
pub(super) fn parse_row(line: &[u8], columns: &[Column]) -> serde_json::Result<Row> {
    let mut json = serde_json::Deserializer::from_slice(line);
    let row = json.deserialize_seq(RowOf(columns))?;
    json.end().map(|()| row)
}

struct RowOf<'a>(&'a [Column]);

impl<'de> Visitor<'de> for RowOf<'_> {
    type Value = Row;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a row")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Row, A::Error> {
        let cell = |column: &Column| {
            values.next_element_seed(column.kind)?.ok_or_else(|| Error::custom("a short row"))
        };
        self.0.iter().map(cell).collect()
    }
}

impl<'de> DeserializeSeed<'de> for Kind {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Value, D::Error> {
        Ok(match self {
            Self::Integer => Value::Integer(Option::deserialize(value)?),
            Self::Text => Value::Text(Option::deserialize(value)?),
            Self::Bytes => {
                let bytes = Option::<String>::deserialize(value)?.map(|text| BASE64.decode(text));
                Value::Bytes(bytes.transpose().map_err(Error::custom)?)
            }
        })
    }
}
