//! Finding the later message that takes a fact back, though it shares no word with the question:
//! "not Leeds after all, it's York now", after "I'm moving to Leeds".

use crate::entry::{CORRECTION, IndexHeader};
use crate::messages::Ranked;
use crate::query::Query;
use crate::tally::{Lookup, Round};
use crate::{lexicon, stems};

/// So many of the best messages are checked, each by so many of its terms.
const FACTS: usize = 2;
const TERMS: usize = 4;
/// A term that this many corrections hold is not particular to the fact.
const TOO_MANY: usize = 3;

pub struct Corrections {
    pub round: Round,
    /// For each lookup, the fact that it checks.
    facts: Vec<Ranked>,
}

impl Corrections {
    pub fn of(ranked: &[Ranked], query: &Query) -> Self {
        let (mut lookups, mut facts) = (Vec::new(), Vec::new());
        for fact in ranked.iter().take(FACTS) {
            let is_new = |term: &&str| {
                term.chars().count() > 1
                    && !stems::is_stem(term)
                    && !lexicon::is_chatter(term)
                    && query.terms.iter().all(|it| it.text != *term)
            };
            let mut terms: Vec<_> = fact.terms.split_whitespace().filter(is_new).collect();
            terms.sort_unstable_by_key(|term| (std::cmp::Reverse(term.len()), *term));
            terms.dedup();
            for term in terms.into_iter().take(TERMS) {
                let all_of = [term, CORRECTION].map(|it| vec![it.to_owned()]).into();
                lookups.push(Lookup {
                    ids: fact.header.id.0.saturating_add(1)..i64::MAX,
                    ..Lookup::new(all_of, Vec::new())
                });
                facts.push(fact.clone());
            }
        }
        Self { round: Round { lookups, limit: TOO_MANY }, facts }
    }

    /// Takes the round's matches, and puts right after each fact its author's latest correction.
    pub fn insert(&self, found: Vec<Vec<IndexHeader>>, ranked: &mut Vec<Ranked>) {
        for fact in ranked.iter().take(FACTS).cloned().collect::<Vec<_>>() {
            let checks = self
                .facts
                .iter()
                .zip(&found)
                .filter(|(it, heads)| **it == fact && heads.len() < TOO_MANY);
            let own = checks.flat_map(|it| it.1).filter(|it| it.author == fact.header.author);
            let Some(header) = own.max_by_key(|it| it.id) else { continue };
            let position = |ranked: &[Ranked], id| ranked.iter().position(|it| it.header.id == id);
            let Some(after) = position(ranked, fact.header.id).map(|at| at + 1) else { continue };
            if position(ranked, header.id).is_none_or(|at| at > after) {
                ranked.retain(|it| it.header.id != header.id);
                ranked.insert(after, Ranked { header: header.clone(), ..fact });
            }
        }
    }
}
