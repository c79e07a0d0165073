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

    /// These notes, the likeliest to be changed first. The kinds take turns: a move or a kept promise is
    /// often told in new words, and its note would lose to any fact that shares the batch's.
    pub fn rank(&self, notes: Vec<Note>) -> Vec<Note> {
        let held: Vec<_> = notes.iter().map(note_terms).collect();
        let held: Vec<BTreeSet<_>> = held.iter().map(|terms| terms.split(' ').collect()).collect();
        let mut holders = BTreeMap::<&str, f32>::new();
        held.iter().flatten().for_each(|term| *holders.entry(term).or_default() += 1.0);
        let worth =
            |term: &&str| Some(self.0.get(*term)? * (1.0 + held.len() as f32 / holders[term]).ln());
        // A long note shares more terms by chance.
        let score = |terms: &BTreeSet<_>| {
            terms.iter().filter_map(worth).sum::<f32>() / (terms.len() as f32).sqrt()
        };
        let mut scored: Vec<_> = held.iter().map(score).zip(notes).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.id.cmp(&a.1.id)));
        let mut taken = BTreeMap::<NoteKind, usize>::new();
        let place = |(_, note): (f32, Note)| {
            (*taken.entry(note.kind).and_modify(|count| *count += 1).or_default(), note)
        };
        let mut placed: Vec<_> = scored.into_iter().map(place).collect();
        placed.sort_by_key(|it| it.0);
        placed.into_iter().map(|it| it.1).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lasting_note_is_offered_early_although_facts_share_more_words() {
        let note = |(id, (kind, text)): (i64, (NoteKind, &str))| Note {
            id: NoteId(id),
            kind,
            text: text.into(),
            ..Note::default()
        };
        let notes = [
            (NoteKind::Lasting, "Aoi lives in Kobe"),
            (NoteKind::Fact, "The ferry leaves the harbour at noon"),
            (NoteKind::Fact, "Ren painted a fence"),
            (NoteKind::Fact, "The ferry is blue"),
        ];
        let batch = BatchTerms::of(["I moved, so I take the noon ferry from the harbour"]);
        let ranked = batch.rank((1..).zip(notes).map(note).collect());
        assert_eq!(Vec::from_iter(ranked.iter().map(|it| it.id.0)), [2, 1, 4, 3]);
    }
}
