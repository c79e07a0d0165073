//! Choosing the earlier notes that a batch of messages might change: those that share its rarer terms.

use std::collections::{BTreeMap, BTreeSet};

use tabane_domain::{Note, NoteId, NoteKind};

use crate::notes::note_terms;
use crate::tally::{Lookup, Round};
use crate::{lexicon, terms};

/// The most terms that are looked up, and the matches taken for each.
const MAX_LOOKUPS: usize = 400;
const MATCHES: usize = 6;
const MAX_CANDIDATES: usize = 200;
/// How much more a note counts that stays in prompts until something replaces it.
const STANDING: f32 = 1.5;

/// Each distinct term of a batch, with how much of a word it is.
pub struct BatchTerms(BTreeMap<String, f32>);

impl BatchTerms {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let all = texts.into_iter().flat_map(terms::essential);
        Self(
            all.filter(|it| !lexicon::is_chatter(&it.text))
                .map(|it| (it.text, it.weight))
                .collect(),
        )
    }

    /// What to ask the index of notes.
    pub fn round(&self) -> Round {
        let mut all: Vec<_> = self.0.iter().collect();
        all.sort_by(|a, b| b.1.total_cmp(a.1).then(b.0.len().cmp(&a.0.len())));
        let lookup = |(term, _): (&String, _)| Lookup::new(vec![vec![term.clone()]], Vec::new());
        Round { lookups: all.into_iter().take(MAX_LOOKUPS).map(lookup).collect(), limit: MATCHES }
    }

    /// The notes to read, given the round's matches: those of the rarest terms.
    pub fn candidates(mut found: Vec<Vec<NoteId>>) -> Vec<NoteId> {
        found.sort_by_key(Vec::len);
        let mut seen = BTreeSet::new();
        found.into_iter().flatten().filter(|&id| seen.insert(id)).take(MAX_CANDIDATES).collect()
    }

    /// These notes, the likeliest to be changed first.
    pub fn rank(&self, notes: Vec<Note>) -> Vec<Note> {
        let shared = |note: &Note| -> BTreeSet<&String> {
            let held = note_terms(note);
            held.split(' ').filter_map(|term| Some(self.0.get_key_value(term)?.0)).collect()
        };
        let shared: Vec<_> = notes.iter().map(shared).collect();
        let mut holders = BTreeMap::<&String, f32>::new();
        shared.iter().flatten().for_each(|term| *holders.entry(term).or_default() += 1.0);
        let count = notes.len() as f32;
        let scored = notes.into_iter().zip(&shared).map(|(note, shared)| {
            let worth =
                shared.iter().map(|&term| self.0[term] * (1.0 + count / holders[term]).ln());
            let weight = if note.kind == NoteKind::Fact { 1.0 } else { STANDING };
            (weight * (1.0 + worth.sum::<f32>()), note)
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.id.cmp(&a.1.id)));
        scored.into_iter().map(|it| it.1).collect()
    }
}
