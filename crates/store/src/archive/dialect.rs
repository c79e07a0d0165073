//! The pieces of SQL in which the two databases differ, and the keys of the full-text index.

use std::fmt::Write;

use tabane_domain::ServerId;
use tabane_search::Lookup;

use crate::Backend;

/// A table over a JSON array of arrays. Its one column is `value`, and `value->>0` is a field.
pub(crate) fn rows(backend: Backend, parameter: &str) -> String {
    match backend {
        Backend::Sqlite => format!("jsonb_each({parameter})"),
        Backend::Postgres => format!("jsonb_array_elements(CAST({parameter} AS JSONB))"),
    }
}

/// A field of [`rows`] that holds a number.
pub(crate) fn number(field: usize) -> String {
    format!("CAST(value->>{field} AS BIGINT)")
}

/// A query over a JSON array of numbers. Unlike `IN LIST`, it is read once, not once a row.
pub(super) fn numbers(backend: Backend, parameter: &str) -> String {
    match backend {
        Backend::Sqlite => format!("SELECT value FROM json_each({parameter})"),
        Backend::Postgres => {
            format!(
                "SELECT CAST(value AS BIGINT) FROM json_array_elements_text(CAST({parameter} AS JSON))"
            )
        }
    }
}

/// FNV-1a, which unlike the standard hasher is the same in every release.
pub(super) fn hash(seed: i64, text: &str) -> u64 {
    let bytes = seed.to_le_bytes().into_iter().chain(text.bytes());
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    hash ^ (hash >> 32)
}

/// The term that every text has, for lookups by date alone.
pub(super) const EVERY_TEXT: &str = "*";

/// A key is a hash of a server and a term, so a lookup never wades through another server's
/// texts, and nothing that anyone typed is ever part of a search expression. A server's keys
/// begin alike, which keeps them together on disk.
fn push_key(out: &mut String, server: ServerId, term: &str) {
    let _ = write!(out, "{:04x}{:010x}", area(server), hash(server.0, term) & 0xff_ffff_ffff);
}

/// What a server's keys begin with, as four hexadecimal digits.
pub(super) fn area(server: ServerId) -> u64 {
    hash(server.0, "") & 0xffff
}

pub(super) fn keys(server: ServerId, terms: impl IntoIterator<Item = String>) -> String {
    let mut out = String::new();
    for term in terms {
        push_key(&mut out, server, &term);
        out.push(' ');
    }
    out
}

/// A lookup as an FTS5 query or a `tsquery`.
pub(super) fn expression(backend: Backend, server: ServerId, lookup: &Lookup) -> String {
    let (and, or, not) = match backend {
        Backend::Sqlite => (" AND ", " OR ", " NOT "),
        Backend::Postgres => (" & ", " | ", " & !"),
    };
    let key = |term: &str| keys(server, [term.to_owned()]);
    let any_of = |terms: &Vec<String>| {
        format!("({})", terms.iter().map(|it| key(it)).collect::<Vec<_>>().join(or))
    };
    if lookup.all_of.is_empty() {
        return key(EVERY_TEXT);
    }
    let all = lookup.all_of.iter().map(any_of).collect::<Vec<_>>().join(and);
    lookup.but_not.iter().fold(all, |all, term| all + not + &key(term))
}
