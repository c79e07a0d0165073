//! One search among the passages of documents, from the first lookup to the ranking.

use std::collections::BTreeMap;

use tabane_domain::PassageId;

use crate::query::Query;
use crate::tally;
use crate::tally::{Round, Strengths, Tally};

/// The matches taken for each term at first, then for all together.
const PROBE_LIMIT: usize = 80;
const MORE_MATCHES: usize = 900;
const SHORTLIST: usize = 40;
/// About a sentence, in terms. Matches that lie this close count again.
const SENTENCE: usize = 30;
const MEANING: f32 = 0.35;
/// The share of the query that the best passage must hold, or none is given.
const QUESTION_COVERAGE: f32 = 0.25;
const REMARK_COVERAGE: f32 = 0.45;
/// A long message is about several things, so coverage is of this many words at most.
const COVERED_WORDS: f32 = 4.0;
/// A vector this near makes up for a question's words being absent.
const SAME_MEANING: f32 = 0.4;
/// Passages that score less than this share of the best are left out.
const MIN_SHARE: f32 = 0.4;

pub struct PassageSearch<'q> {
    tally: Tally<'q>,
    rounds: u8,
    matches: BTreeMap<PassageId, Strengths>,
    closeness: BTreeMap<PassageId, f32>,
    best_cosine: f32,
}

impl<'q> PassageSearch<'q> {
    pub fn new(query: &'q Query) -> Self {
        let (rounds, matches, closeness, best_cosine) = Default::default();
        Self { tally: Tally::new(query), rounds, matches, closeness, best_cosine }
    }

    /// What to look up next, if anything. [`Self::take`] must be given the matches.
    pub fn next_round(&self) -> Option<Round> {
        match self.rounds {
            0 => Some(Round { lookups: self.tally.probe(), limit: PROBE_LIMIT }),
            1 => Some(self.tally.more(MORE_MATCHES)),
            2 => Some(Round { lookups: self.tally.combinations(), limit: PROBE_LIMIT }),
            _ => None,
        }
    }

    /// Takes the matches of each of a round's lookups.
    pub fn take(&mut self, round: &Round, found: Vec<Vec<PassageId>>) {
        if self.rounds < 2 {
            self.tally.count(round, found.iter().map(|ids| ids.iter().map(|id| id.0).collect()));
        }
        self.rounds += 1;
        for (lookup, ids) in round.lookups.iter().zip(found) {
            for id in ids {
                self.tally.credit(lookup, self.matches.entry(id).or_default());
            }
        }
    }

    /// Takes the passages whose vectors are nearest, nearest first, with their cosines.
    pub fn add_similar(&mut self, similar: Vec<(PassageId, f32)>) {
        self.best_cosine = similar.first().map_or(0.0, |it| it.1);
        self.closeness = crate::vector::closeness(similar).into_iter().collect();
    }

    /// The passages whose terms the search needs next.
    pub fn shortlist(&self) -> Vec<PassageId> {
        let by_words =
            self.matches.iter().map(|(&id, it)| (id, tally::total(it, &self.tally.worth)));
        let by_meaning = self.closeness.iter().map(|(&id, &closeness)| (id, closeness));
        let best = [best(by_words.collect(), SHORTLIST), best(by_meaning.collect(), SHORTLIST / 4)];
        best.into_iter().flatten().map(|it| it.0).collect()
    }

    /// Takes the shortlist's terms, and gives at most `limit` passages with scores, best first.
    pub fn rank(self, entries: &[(PassageId, String)], limit: usize) -> Vec<(PassageId, f32)> {
        let worth = &self.tally.worth;
        let read: Vec<_> =
            entries.iter().map(|(id, terms)| (*id, self.tally.matches_in(terms))).collect();
        if !self.is_answered(read.iter().map(|it| it.1.0.as_slice())) {
            return Vec::new();
        }
        let usual = read.iter().map(|it| it.1.1).sum::<usize>().max(1) as f32 / read.len() as f32;
        let by_words = |(id, (matches, length)): &(PassageId, (Vec<_>, usize))| {
            let strengths = tally::strengths(matches, 0.3 + 0.7 * *length as f32 / usual);
            (*id, tally::total(&strengths, worth) + 0.5 * best_sentence(matches, worth))
        };
        let mut scored: Vec<_> = read.iter().map(by_words).collect();
        let most = scored.iter().map(|it| it.1).fold(f32::EPSILON, f32::max);
        // Words that are hardly there should not outrank a passage that means the same.
        let scale = most.max(self.whole() * QUESTION_COVERAGE * 3.0);
        for (id, score) in &mut scored {
            *score = *score / scale + MEANING * self.closeness.get(id).unwrap_or(&0.0);
        }
        let mut ranked = best(scored, limit);
        let least = ranked.first().map_or(0.0, |it| it.1 * MIN_SHARE);
        ranked.retain(|it| it.1 >= least);
        ranked
    }

    /// The worth of each term, with little for chatter and grammar.
    fn content_word_weights(&self) -> Strengths {
        let mut worth = self.tally.worth;
        worth
            .iter_mut()
            .zip(&self.tally.query.terms)
            .for_each(|(worth, term)| *worth *= if term.is_content_word { 1.0 } else { 0.3 });
        worth
    }

    /// What a passage that held the whole query would be worth.
    fn whole(&self) -> f32 {
        let words: f32 = self.tally.query.terms.iter().map(|term| term.weight).sum();
        self.content_word_weights().iter().sum::<f32>() * (COVERED_WORDS / words.max(COVERED_WORDS))
    }

    fn is_answered<'a>(
        &self,
        mut passages: impl Iterator<Item = &'a [(usize, usize, f32)]>,
    ) -> bool {
        let is_question = self.tally.query.intent.is_question;
        let needed = match is_question {
            // A model searches with synonyms, most of which no passage has, and judges the results.
            _ if self.tally.query.is_deliberate => 0.0,
            true => self.whole() * QUESTION_COVERAGE,
            false => self.whole() * REMARK_COVERAGE,
        };
        let worth = self.content_word_weights();
        is_question && self.best_cosine >= SAME_MEANING
            || passages.any(|matches| {
                !matches.is_empty() && tally::total(&held(matches), &worth) >= needed
            })
    }
}

fn held(matches: &[(usize, usize, f32)]) -> Strengths {
    let mut held = Strengths::default();
    matches.iter().for_each(|&(_, index, likeness)| held[index] = held[index].max(likeness));
    held
}

fn best_sentence(matches: &[(usize, usize, f32)], worth: &Strengths) -> f32 {
    let from = |(start, first): (usize, &(usize, usize, f32))| {
        let end = matches.partition_point(|it| it.0 < first.0 + SENTENCE);
        tally::total(&held(&matches[start..end]), worth)
    };
    matches.iter().enumerate().map(from).fold(0.0, f32::max)
}

/// The `limit` best passages. Of equals, the earlier wins.
fn best(mut scored: Vec<(PassageId, f32)>, limit: usize) -> Vec<(PassageId, f32)> {
    scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scored.truncate(limit);
    scored
}
