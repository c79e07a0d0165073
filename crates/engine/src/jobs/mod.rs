//! Work that no message starts.

mod follow_ups;
mod indexing;
mod reminders;
mod runner;
mod upkeep;
mod welcomes;

pub use follow_ups::FollowUps;
pub(crate) use indexing::keep_indexed;
pub(crate) use reminders::Reminders;
pub use runner::Runner;
pub use upkeep::Upkeep;
pub(crate) use welcomes::Welcomes;
