//! The reads and writes of each kind of record. Every table also has an entry in `registry`.

pub(crate) mod channels;
pub(crate) mod characters;
pub(crate) mod conditioning;
pub(crate) mod identifies;
pub(crate) mod initiatives;
pub(crate) mod jobs;
pub(crate) mod lore;
pub(crate) mod memories;
pub(crate) mod notices;
mod own_keys;
pub(crate) mod people;
pub(crate) mod personas;
pub(crate) mod posts;
pub(crate) mod presets;
pub(crate) mod privacy;
pub(crate) mod ratings;
pub(crate) mod reminders;
mod room;
pub(crate) mod servers;
pub(crate) mod short_term;
pub(crate) mod spending;
pub(crate) mod turn_log;
pub(crate) mod undo;
pub(crate) mod versions;
pub(crate) mod visits;
