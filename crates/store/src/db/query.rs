//! One SQL text for both databases.

use std::borrow::Cow;

use super::value::{FromRow, FromValue, IntoValue, Json, Value};
use crate::{Backend, Result};

/// A statement with its values. `x IN LIST($n)` takes a [`list`].
pub(crate) struct Query {
    text: Cow<'static, str>,
    values: Result<Vec<Value>>,
}

/// A query in the SQL of one database.
pub(crate) struct Statement {
    pub text: Cow<'static, str>,
    pub values: Vec<Value>,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub rows: Vec<Vec<Value>>,
    /// The number of rows changed, for an insert, an update or a deletion.
    pub changed: u64,
}

/// `sql!("SELECT name FROM servers WHERE id = $1", server)`
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::db::query::Query::new($text)$(.bind($value))*
    };
}
pub(crate) use sql;

impl Query {
    /// `text` must be ours alone: whatever comes from outside goes through `bind`.
    pub fn new(text: impl Into<Cow<'static, str>>) -> Self {
        Self { text: text.into(), values: Ok(Vec::new()) }
    }

    pub fn bind(self, value: impl IntoValue) -> Self {
        self.push(value.into_value())
    }

    fn push(mut self, value: Result<Value>) -> Self {
        self.values = self.values.and_then(|mut all| value.map(|it| all.push(it)).map(|()| all));
        self
    }

    pub fn prepare(self, backend: Backend) -> Result<Statement> {
        let text = match self.text.contains(LIST) {
            true => expand_lists(&self.text, backend).into(),
            false => self.text,
        };
        Ok(Statement { text, values: self.values? })
    }
}

impl Outcome {
    pub fn all<T: FromRow>(self) -> Result<Vec<T>> {
        self.rows.into_iter().map(T::from_row).collect()
    }

    pub fn first<T: FromRow>(self) -> Result<Option<T>> {
        self.rows.into_iter().next().map(T::from_row).transpose()
    }

    pub fn column<T: FromValue>(self) -> Result<Vec<T>> {
        self.rows.into_iter().map(|row| <(T,)>::from_row(row).map(|(value,)| value)).collect()
    }
}

const LIST: &str = " IN LIST(";

fn expand_lists(text: &str, backend: Backend) -> String {
    let mut pieces = text.split(LIST);
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for (list, rest) in pieces.filter_map(|piece| piece.split_once(')')) {
        out += &match backend {
            Backend::Sqlite => format!(" IN (SELECT value FROM json_each({list})){rest}"),
            Backend::Postgres => {
                format!(" = ANY(CAST(translate({list}, '[]', '{{}}') AS BIGINT[])){rest}")
            }
        };
    }
    out
}

/// Ids as one value, so that a statement's text does not depend on how many there are.
pub(crate) fn list<Id: Into<i64>>(ids: impl IntoIterator<Item = Id>) -> Json<Vec<i64>> {
    Json(ids.into_iter().map(Into::into).collect())
}

impl Statement {
    /// Several writes as one statement of PostgreSQL's. They run in order, so they lock rows in
    /// order, but none sees what another has written.
    pub fn joined(writes: Vec<Self>) -> Self {
        let (mut tables, mut counts, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (n, write) in writes.into_iter().enumerate() {
            tables.push(format!("w{n} AS ({} RETURNING 1)", renumbered(&write.text, values.len())));
            counts.push(format!("(SELECT COUNT(*) FROM w{n})"));
            values.extend(write.values);
        }
        let text = format!("WITH {} SELECT {}", tables.join(", "), counts.join(", "));
        Self { text: text.into(), values }
    }
}

/// A text whose `$1` follows `before` other values.
fn renumbered(text: &str, before: usize) -> String {
    let mut pieces = text.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |out, piece| {
        let rest = piece.trim_start_matches(|it: char| it.is_ascii_digit());
        match piece[..piece.len() - rest.len()].parse::<usize>() {
            Ok(number) => format!("{out}${}{rest}", number + before),
            Err(_) => format!("{out}${rest}"),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_writes_keep_their_own_values() {
        let first = (0..9).fold(sql!("DELETE FROM a WHERE x = $9"), |query, n: i64| query.bind(n));
        let second = sql!("UPDATE b SET y = $2, z = '$' WHERE x = $1", 20_i64, 21_i64);
        let writes = [first, second].map(|it| it.prepare(Backend::Postgres).unwrap());
        let Statement { text, values } = Statement::joined(writes.into());
        assert_eq!(
            text,
            "WITH w0 AS (DELETE FROM a WHERE x = $9 RETURNING 1), \
             w1 AS (UPDATE b SET y = $11, z = '$' WHERE x = $10 RETURNING 1) \
             SELECT (SELECT COUNT(*) FROM w0), (SELECT COUNT(*) FROM w1)"
        );
        assert!(matches!(values[9..], [Value::Integer(Some(20)), Value::Integer(Some(21))]));
    }
}
