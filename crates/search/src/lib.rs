//! Search terms and ranking, the same for every database.
//!
//! A text is stored with its terms. To search, a [`Query`] is read from what someone said; a
//! [`MessageSearch`] or [`PassageSearch`] names the [`Lookup`]s that it wants from the index, takes
//! the store's answers, asks for a shortlist in full, and ranks that. `docs/recall.md` has the rules.

mod compare;
mod corrections;
mod earlier_notes;
mod entry;
mod in_memory;
mod intent;
mod interests;
mod lexicon;
mod messages;
mod missed;
mod notes;
mod passages;
mod period;
mod query;
mod relevance;
mod stems;
mod tally;
mod terms;
mod traits;
pub mod vector;
mod version;

pub use compare::{matches, quotes, same_fact, shared_terms};
pub use corrections::Corrections;
pub use earlier_notes::BatchTerms;
pub use entry::{Entry, IndexHeader, index_terms, passage_terms};
pub use in_memory::{TextTerms, rank_texts};
pub use interests::{interests_in, touched_interest};
pub use messages::{MessageSearch, Ranked, Shortlist};
pub use missed::{asks_what_was_missed, speaks_of_what_is_open, start_named_in};
pub use notes::{NoteEntry, NoteSearch, note_terms};
pub use passages::PassageSearch;
pub use query::{Query, QueryInput};
pub use tally::{Lookup, Round};
pub use version::INDEX_VERSION;
