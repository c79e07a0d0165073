//! The two ways in which something can go wrong for a user.

use std::error::Error;

use crate::{Locale, Phrase, phrase};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The user or the operator can mend this, and the phrase says how.
    #[error("{}", .0.text(Locale::English))]
    Refused(Phrase),
    /// A fault of ours. Users see only a short id, under which the log holds the cause.
    #[error("{0}")]
    Fault(Box<dyn Error + Send + Sync>),
}

impl Failure {
    pub fn fault(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Fault(cause.into())
    }

    /// What to tell the user. A fault is logged here, so call this once.
    pub fn into_phrase(self) -> Phrase {
        match self {
            Self::Refused(phrase) => phrase,
            Self::Fault(cause) => {
                let id = format!("{:06x}", fastrand::u32(..1 << 24));
                tracing::error!(fault = id, %cause, "unexpected fault");
                phrase!("fault", id = id)
            }
        }
    }
}

impl From<Phrase> for Failure {
    fn from(phrase: Phrase) -> Self {
        Self::Refused(phrase)
    }
}
