//! One search among a server's notes, from the first lookup to the ranking.

use std::collections::BTreeMap;

use tabane_domain::{MessageId, Note, NoteId, UserId};

use crate::query::Query;
use crate::tally::{self, Round, Strengths, Tally};
use crate::terms::terms;

/// The matches taken for each term at first, then for all together.
const PROBE_LIMIT: usize = 12;
const MORE_MATCHES: usize = 300;
const SHORTLIST: usize = 60;
/// The terms of a note of the usual length, with its cues.
const USUAL_TERMS: f32 = 30.0;
/// What is added to a score of 1 for the best match by words.
const MEANING: f32 = 0.6;
const ABOUT_ASKER: f32 = 0.3;
const PERIOD: f32 = 0.4;
/// Notes that score less than this share of the best are left out.
const MIN_SHARE: f32 = 0.2;
/// The same for a remark, which asks for nothing.
const MIN_SHARE_OF_REMARK: f32 = 0.6;

/// The terms by which a note is found: its text's, and its cues'.
pub fn note_terms(note: &Note) -> String {
    let texts = [&note.text].into_iter().chain(&note.cues);
    let all = texts.flat_map(|text| terms(text)).map(|term| term.text);
    all.collect::<Vec<_>>().join(" ")
}

/// What ranking needs of a note.
#[derive(Clone, Debug)]
pub struct NoteEntry {
    pub id: NoteId,
    /// Set for a lasting note.
    pub about: Option<UserId>,
    pub said_at: MessageId,
    pub terms: String,
}

pub struct NoteSearch<'q> {
    tally: Tally<'q>,
    rounds: u8,
    matches: BTreeMap<NoteId, Strengths>,
    closeness: BTreeMap<NoteId, f32>,
}

impl<'q> NoteSearch<'q> {
    pub fn new(query: &'q Query) -> Self {
        let (rounds, matches, closeness) = Default::default();
        Self { tally: Tally::new(query), rounds, matches, closeness }
    }

    /// What to look up next, if anything. [`Self::take`] must be given the matches.
    pub fn next_round(&self) -> Option<Round> {
        match self.rounds {
            0 => Some(Round { lookups: self.tally.probe(), limit: PROBE_LIMIT }),
            1 if !self.matches.is_empty() => Some(self.tally.more(MORE_MATCHES)),
            2 => Some(Round { lookups: self.tally.combinations(), limit: PROBE_LIMIT }),
            _ => None,
        }
    }

    /// Takes the matches of each of a round's lookups.
    pub fn take(&mut self, round: &Round, found: Vec<Vec<NoteId>>) {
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

    /// Takes the notes whose vectors are nearest, nearest first, with their cosines.
    pub fn add_similar(&mut self, similar: Vec<(NoteId, f32)>) {
        self.closeness = crate::vector::closeness(similar).into_iter().collect();
    }

    /// The notes whose entries the search needs next.
    pub fn shortlist(&self) -> Vec<NoteId> {
        let by_words =
            self.matches.iter().map(|(&id, it)| (id, tally::total(it, &self.tally.worth)));
        let by_meaning = self.closeness.iter().map(|(&id, &closeness)| (id, closeness));
        let best = [best(by_words.collect(), SHORTLIST), best(by_meaning.collect(), SHORTLIST / 3)];
        best.into_iter().flatten().map(|it| it.0).collect()
    }

    /// Takes the shortlist's entries, and gives at most `limit` notes with scores, best first.
    pub fn rank(&self, entries: &[NoteEntry], asker: UserId, limit: usize) -> Vec<(NoteId, f32)> {
        let query = self.tally.query;
        let by_words = |entry: &NoteEntry| {
            let (matches, length) = self.tally.matches_in(&entry.terms);
            let strengths = tally::strengths(&matches, 0.7 + 0.3 * length as f32 / USUAL_TERMS);
            let has_subject = matches.iter().any(|it| query.terms[it.1].is_content_word);
            let counts = has_subject || query.intent.is_question;
            if counts { tally::total(&strengths, &self.tally.worth) } else { 0.0 }
        };
        let words: Vec<_> = entries.iter().map(by_words).collect();
        let most = words.iter().copied().fold(f32::EPSILON, f32::max);
        let score = |(entry, words): (&NoteEntry, f32)| {
            let meaning = self.closeness.get(&entry.id).filter(|_| query.intent.is_question);
            let relevance = words / most + MEANING * meaning.unwrap_or(&0.0);
            let period = query.period.as_ref().map_or(0.0, |it| it.closeness(entry.said_at));
            let is_askers = f32::from(entry.about == Some(asker));
            (entry.id, relevance * (1.0 + ABOUT_ASKER * is_askers + PERIOD * period))
        };
        let mut ranked = best(entries.iter().zip(words).map(score).collect(), limit);
        let share = if query.intent.is_question { MIN_SHARE } else { MIN_SHARE_OF_REMARK };
        let least = ranked.first().map_or(0.0, |it| it.1 * share);
        ranked.retain(|it| it.1 > 0.0 && it.1 >= least);
        ranked
    }
}

/// The `limit` best notes. Of equals, the newer wins.
fn best(mut scored: Vec<(NoteId, f32)>, limit: usize) -> Vec<(NoteId, f32)> {
    scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    scored.truncate(limit);
    scored
}
