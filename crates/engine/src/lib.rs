//! What happens, and in what order.
//!
//! A front's event goes to its channel's worker in `channel`, which keeps the window and decides
//! whether a persona is addressed. `turn/mod.rs` names each step from there to the reply.
//!
//! Each module owns its state, and is handed the modules that it uses. It may use only those that
//! are listed after it in `tests/project/layers.rs`.

mod calls;
mod channel;
mod clock;
mod context;
mod engine;
mod front;
mod gather;
mod heavy;
mod inspection;
mod jobs;
mod leases;
mod local;
mod notes;
mod notices;
mod policy;
mod request;
mod retrieval;
mod services;
mod tasks;
mod tools;
mod turn;
mod turn_log;
mod util;
mod windows;

#[cfg(test)]
use tabane_locales as _;

pub use calls::{Call, Payer, ledger};
pub use channel::{Addressing, DOCUMENT_MESSAGES, Intake};
pub use clock::Clock;
pub use context::{
    ChannelContext, HeardNotes, VISIT_LASTS, Visit, access_line, capability_line, capability_lines,
    on_or_off,
};
pub use engine::Engine;
pub use front::{
    Button, ComponentToken, Event, Front, FrontError, FrontResult, Pace, Post, PostFile,
    PostIdentity, VoiceNote, unless_gone,
};
pub use gather::OPEN_THREADS;
pub use inspection::{Basis, Inspection, Ledger, MemoryQuery, MemoryView};
pub use local::{Entry, LocalEvent, LocalServer, TranscriptPage};
pub use notes::{Backlog, Digest, Progress};
pub use policy::Policy;
pub use request::{Caller, MAX_HAND_OVERS, TurnRequest};
pub use retrieval::{FoundNote, FoundNotes, NoteQuery};
pub use services::{Manual, Services};
pub use tools::tool_names;
pub use turn::{Plan, persona_identity, post_identity};
pub use turn::{ReplyButton, buttons_at, reply_buttons};
pub use turn_log::{LoggedTurn, StatusText};
pub use util::{log_failure, lru};

type Result<T> = std::result::Result<T, tabane_domain::Failure>;
