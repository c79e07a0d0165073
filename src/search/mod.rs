//! Search terms and ranking, the same for every database.
