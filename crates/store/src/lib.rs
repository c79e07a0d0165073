//! SQL and migrations, for SQLite and PostgreSQL alike.
//!
//! Reads are methods of [`Store`], and writes are methods of a [`Tx`] that the caller commits. A
//! write that needs several transactions, or one of its own, is a method of `Store`.
//!
//! `db` reaches either database. `tables` has a file for each kind of record, `archive` the messages
//! and documents with the search index, and `notes` what the note-taker makes of messages. `registry`
//! says how every table is backed up and removed, and `backup` and `removal` carry that out.

pub mod archive;
pub mod backup;
mod db;
mod memory_index;
pub mod notes;
mod records;
mod registry;
mod removal;
mod tables;

#[cfg(test)]
use tabane_locales as _;

pub use db::{Backend, Location, Store, Tx};
pub use records::{Part, Records, Setup, State};
pub use tables::channels::{ChannelRecord, RefreshMarker};
pub use tables::jobs::{Job, JobKind, Lease, Outlook};
pub use tables::notices::Notice;
pub use tables::posts::PostRecord;
pub use tables::privacy::{Erased, PrivacyChoices, Visibility};

pub use tables::reminders::{Agenda, PendingReminder};
pub use tables::servers::ServerRecord;
pub use tables::spending::{Amount, Hold, Spent, SpentRow, Tally};
pub use tables::turn_log::{LOGGED_TURNS_PER_CHANNEL, TurnLogEntry, TurnLogRow};
pub use tables::undo::Undo;
pub use tables::versions::{ReplyVersion, ReplyVersions};
pub use tables::visits::VisitRecord;

type Result<T> = std::result::Result<T, tabane_domain::Failure>;
