//! Database errors, sorted into those that the operator can mend and faults of ours.

use std::error::Error;

use rusqlite::ErrorCode;
use tabane_domain::{Failure, Phrase, phrase};

pub(crate) fn of_postgres(error: sqlx::Error) -> Failure {
    sorted(postgres_remedy(&error), error)
}

pub(crate) fn of_sqlite(error: rusqlite::Error) -> Failure {
    sorted(error.sqlite_error_code().and_then(sqlite_remedy), error)
}

fn sorted(remedy: Option<Phrase>, error: impl Error + Send + Sync + 'static) -> Failure {
    match remedy {
        Some(phrase) => {
            tracing::warn!(%error, "the database failed");
            phrase.into()
        }
        None => Failure::fault(error),
    }
}

fn postgres_remedy(error: &sqlx::Error) -> Option<Phrase> {
    use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls};
    let code = match error {
        Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed => {
            return Some(phrase!("database-away"));
        }
        Database(error) => error.code()?,
        _ => return None,
    };
    match (&*code, code.get(..2)?) {
        ("53100", _) => Some(phrase!("database-full")),
        ("3D000", _) | (_, "28") => Some(phrase!("database-login")),
        ("25006" | "42501", _) => Some(phrase!("database-unwritable")),
        (_, "08" | "40" | "53" | "57") => Some(phrase!("database-away")),
        _ => None,
    }
}

fn sqlite_remedy(code: ErrorCode) -> Option<Phrase> {
    match code {
        ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked => Some(phrase!("database-away")),
        ErrorCode::PermissionDenied | ErrorCode::ReadOnly | ErrorCode::CannotOpen => {
            Some(phrase!("database-unwritable"))
        }
        ErrorCode::SystemIoFailure | ErrorCode::DiskFull => Some(phrase!("database-full")),
        ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase => Some(phrase!("database-damaged")),
        _ => None,
    }
}

pub(crate) fn breaks_constraint(failure: &Failure) -> bool {
    let Failure::Fault(cause) = failure else { return false };
    let of_sqlite = cause.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    let of_postgres = cause.downcast_ref().and_then(sqlx::Error::as_database_error);
    of_sqlite == Some(ErrorCode::ConstraintViolation)
        || of_postgres.is_some_and(|error| error.kind() != sqlx::error::ErrorKind::Other)
}
