//! All stored data as one file that either database can take back.
//!
//! `layout` has the tables and columns of a backup, and `line` what a line of it looks like.
//! `writer` and `reader`
//! handle the file on a blocking thread, a few rows at a time, while `export` and `restore` talk
//! to the database.

mod export;
mod layout;
mod line;
mod reader;
mod restore;
mod writer;

use std::collections::HashMap;
use std::path::PathBuf;

use jiff::Timestamp;
use tabane_domain::{Failure, Phrase, phrase};

pub use restore::ExistingData;

/// What a backup holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    action: Action,
    file: PathBuf,
    contents: Contents,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Saved,
    Restored,
}

#[derive(Clone, Debug, PartialEq)]
struct Contents {
    made_at: Timestamp,
    rows: HashMap<&'static str, u64>,
}

impl Summary {
    pub fn rows(&self, table: &str) -> u64 {
        self.contents.rows.get(table).copied().unwrap_or(0)
    }

    /// What was done, for the operator.
    pub fn phrase(&self) -> Phrase {
        let file = self.file.display().to_string();
        let contents = phrase!(
            "backup-contents",
            personas = self.rows("personas"),
            memories = self.rows("memories"),
            documents = self.rows("documents"),
            messages = self.rows("messages"),
        );
        match self.action {
            Action::Saved => phrase!("backup-saved", file = file, contents = contents),
            Action::Restored => {
                let time = self.contents.made_at.strftime("%Y-%m-%d %H:%M UTC").to_string();
                phrase!("backup-restored", file = file, time = time, contents = contents)
            }
        }
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Phrase> + Send + 'static,
) -> Result<T, Failure> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(Failure::fault)??)
}
