//! One SQL text for both databases, and our types as its values.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::any::{AnyArguments, AnyTypeInfo, AnyValueRef};
use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::{Any, Arguments, AssertSqlSafe, Database, Decode, Encode, SqlSafeStr, SqlStr, Type};

use super::Backend;
use crate::domain::{
    ChannelId, ConditioningId, DocumentId, ExpressionId, LoreId, MemoryId, MessageId, PassageId,
    PersonaId, ServerId, TurnId, UserId,
};

/// A statement with its values. `x IN LIST($n)` takes a [`list`].
pub(super) struct Query {
    text: Cow<'static, str>,
    arguments: Result<AnyArguments, BoxDynError>,
}

/// `sql!("SELECT name FROM servers WHERE id = $1", server)`
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::store::query::Query::new($text)$(.bind($value))*
    };
}
pub(super) use sql;

impl Query {
    /// `text` must be ours alone: whatever comes from outside goes through `bind`.
    pub fn new(text: impl Into<Cow<'static, str>>) -> Self {
        Self { text: text.into(), arguments: Ok(AnyArguments::default()) }
    }

    pub fn bind<'a>(mut self, value: impl Encode<'a, Any> + Type<Any>) -> Self {
        self.arguments = self.arguments.and_then(|mut all| all.add(value).map(|()| all));
        self
    }

    pub fn prepare(self, backend: Backend) -> sqlx::Result<(SqlStr, AnyArguments)> {
        let text = match self.text {
            Cow::Borrowed(text) if !text.contains(LIST) => text.into_sql_str(),
            text => AssertSqlSafe(expand_lists(&text, backend)).into_sql_str(),
        };
        Ok((text, self.arguments.map_err(sqlx::Error::Encode)?))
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
pub(super) fn list<Id: Into<i64>>(ids: impl IntoIterator<Item = Id>) -> Json<Vec<i64>> {
    Json(ids.into_iter().map(Into::into).collect())
}

/// A value kept as JSON in a text column.
pub(super) struct Json<T>(pub T);

type Buffer = <Any as Database>::ArgumentBuffer;

impl<T> Type<Any> for Json<T> {
    fn type_info() -> AnyTypeInfo {
        <String as Type<Any>>::type_info()
    }
}

impl<T: Serialize> Encode<'_, Any> for Json<T> {
    fn encode_by_ref(&self, buffer: &mut Buffer) -> Result<IsNull, BoxDynError> {
        <String as Encode<Any>>::encode(serde_json::to_string(&self.0)?, buffer)
    }
}

impl<'r, T: DeserializeOwned> Decode<'r, Any> for Json<T> {
    fn decode(value: AnyValueRef<'r>) -> Result<Self, BoxDynError> {
        // The parser's own message could quote stored text into the log.
        let unreadable =
            |error: serde_json::Error| format!("unreadable JSON at {}", error.column());
        Ok(Self(serde_json::from_str(<&str as Decode<Any>>::decode(value)?).map_err(unreadable)?))
    }
}

macro_rules! id_columns {
    ($($id:ident),+) => {$(
        impl Type<Any> for $id {
            fn type_info() -> AnyTypeInfo {
                <i64 as Type<Any>>::type_info()
            }

            fn compatible(other: &AnyTypeInfo) -> bool {
                <i64 as Type<Any>>::compatible(other)
            }
        }

        impl Encode<'_, Any> for $id {
            fn encode_by_ref(&self, buffer: &mut Buffer) -> Result<IsNull, BoxDynError> {
                <i64 as Encode<Any>>::encode(self.0, buffer)
            }
        }

        impl<'r> Decode<'r, Any> for $id {
            fn decode(value: AnyValueRef<'r>) -> Result<Self, BoxDynError> {
                <i64 as Decode<Any>>::decode(value).map(Self)
            }
        }
    )+};
}
id_columns!(ServerId, ChannelId, UserId, MessageId, ExpressionId, PersonaId, MemoryId, LoreId);
id_columns!(DocumentId, PassageId, ConditioningId, TurnId);
