//! Database errors, sorted into those that the operator can mend and faults of ours.

use crate::domain::{Failure, Phrase, phrase};

impl From<sqlx::Error> for Failure {
    fn from(error: sqlx::Error) -> Self {
        match remedy(&error) {
            Some(phrase) => {
                tracing::warn!(%error, "the database failed");
                phrase.into()
            }
            None => Self::fault(error),
        }
    }
}

fn remedy(error: &sqlx::Error) -> Option<Phrase> {
    use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls};
    let code = match error {
        Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed => {
            return Some(phrase!("database-away"));
        }
        Database(error) => error.code()?,
        _ => return None,
    };
    // PostgreSQL's codes have five characters. SQLite's are shorter, with the kind in the low byte.
    if code.len() == 5 {
        return match (&*code, code.get(..2)?) {
            ("53100", _) => Some(phrase!("database-full")),
            ("3D000", _) | (_, "28") => Some(phrase!("database-login")),
            ("25006" | "42501", _) => Some(phrase!("database-unwritable")),
            (_, "08" | "40" | "53" | "57") => Some(phrase!("database-away")),
            _ => None,
        };
    }
    match code.parse::<u32>().ok()? & 0xff {
        5 | 6 => Some(phrase!("database-away")),
        3 | 8 | 14 => Some(phrase!("database-unwritable")),
        10 | 13 => Some(phrase!("database-full")),
        11 | 26 => Some(phrase!("database-damaged")),
        _ => None,
    }
}
