//! Search terms and ranking, the same for every database.

mod compare;
pub mod lexicon;
mod shelf;
mod terms;

pub use compare::{matches, same_fact};
pub use shelf::{Shelf, rank_texts};
pub use terms::{Term, terms};
