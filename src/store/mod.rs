//! SQL and migrations, for SQLite and PostgreSQL alike.
//!
//! Reads are methods of [`Store`], and writes are methods of a [`Tx`] that the caller commits. A
//! write that needs several transactions, or one of its own, is a method of `Store`.

pub mod archive;
pub mod backup;
mod channels;
mod conditioning;
mod database;
mod failure;
mod identifies;
mod kept;
mod lore;
mod memories;
mod migrate;
mod people;
mod personas;
mod postgres;
mod posts;
mod privacy;
mod query;
mod records;
mod removal;
mod servers;
mod short_term;
mod spending;
mod sqlite;
mod undo;
mod value;

pub use channels::{ChannelRecord, Cut};
pub use database::{Backend, Location, Store, Tx};
pub use kept::{KEPT_PER_CHANNEL, Kept, KeptEntry};
pub use posts::PostRecord;
pub use privacy::{PersonalData, Withheld};
pub use records::{Part, Records, Setup, State};
pub use servers::ServerRecord;
pub use spending::{Amount, Spent, SpentRow, Tally};
pub use undo::Undo;

type Result<T> = std::result::Result<T, crate::domain::Failure>;
