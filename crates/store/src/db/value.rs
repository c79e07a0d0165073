//! Our types as the values of statements and rows.

use std::convert::identity;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tabane_domain::{
    ChannelId, ChapterId, ConditioningId, DocumentId, ExpressionId, Failure, LoreId, MemoryId,
    MessageId, NoteId, PassageId, PersonaId, ReminderId, ServerId, TurnId, UserId,
};

use crate::Result;

/// A null keeps its column's type, which PostgreSQL needs to be told.
#[derive(Clone)]
pub(crate) enum Value {
    Integer(Option<i64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

/// A value kept as JSON in a text column.
pub(crate) struct Json<T>(pub T);

pub(crate) trait IntoValue {
    const NULL: Value;

    fn into_value(self) -> Result<Value>;
}

pub(crate) trait FromValue: Sized {
    fn from_value(value: Value) -> Result<Self>;
}

pub(crate) trait FromRow: Sized {
    fn from_row(row: Vec<Value>) -> Result<Self>;
}

fn mismatch() -> Failure {
    Failure::fault("a column is missing, or has the wrong type")
}

impl IntoValue for Value {
    const NULL: Value = Self::Integer(None);

    fn into_value(self) -> Result<Value> {
        Ok(self)
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    const NULL: Value = T::NULL;

    fn into_value(self) -> Result<Value> {
        self.map_or(Ok(T::NULL), T::into_value)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Integer(None) | Value::Text(None) | Value::Bytes(None) => Ok(None),
            value => T::from_value(value).map(Some),
        }
    }
}

impl<T: Serialize> IntoValue for Json<T> {
    const NULL: Value = String::NULL;

    fn into_value(self) -> Result<Value> {
        serde_json::to_string(&self.0).map_err(Failure::fault)?.into_value()
    }
}

impl<T: DeserializeOwned> FromValue for Json<T> {
    fn from_value(value: Value) -> Result<Self> {
        // The parser's own message could quote stored text into the log.
        let unreadable = |error: serde_json::Error| {
            Failure::fault(format!("unreadable JSON at {}", error.column()))
        };
        serde_json::from_str(&String::from_value(value)?).map(Self).map_err(unreadable)
    }
}

/// `Kind: types that are written => types that are read, each with its maker`
macro_rules! values {
    ($kind:ident: $($written:ty),+ => $($read:ty: $make:expr),+) => {
        $(impl IntoValue for $written {
            const NULL: Value = Value::$kind(None);

            fn into_value(self) -> Result<Value> {
                Ok(Value::$kind(Some(self.into())))
            }
        })+
        $(impl FromValue for $read {
            fn from_value(value: Value) -> Result<Self> {
                match value {
                    Value::$kind(Some(held)) => Ok($make(held)),
                    _ => Err(mismatch()),
                }
            }
        })+
    };
    ($($id:ident),+) => {
        values!(Integer: $($id),+ => $($id: $id),+);
    };
}
values!(Integer: i64 => i64: identity);
values!(Text: String, &str, &String => String: identity);
values!(Bytes: Vec<u8>, &[u8] => Vec<u8>: identity);
values!(ServerId, ChannelId, UserId, MessageId, ExpressionId, PersonaId, MemoryId, LoreId);
values!(DocumentId, PassageId, ConditioningId, TurnId, NoteId, ChapterId, ReminderId);

impl FromRow for Vec<Value> {
    fn from_row(row: Vec<Value>) -> Result<Self> {
        Ok(row)
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: FromValue, $($rest: FromValue),*> FromRow for ($first, $($rest),*) {
            fn from_row(row: Vec<Value>) -> Result<Self> {
                let mut row = row.into_iter();
                let mut next = || row.next().ok_or_else(mismatch);
                Ok(($first::from_value(next()?)?, $($rest::from_value(next()?)?),*))
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L);
