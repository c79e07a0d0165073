//! One search among a server's notes, from the first lookup to the ranking.

use std::collections::BTreeMap;

use tabane_domain::{MessageId, Note, NoteId, UserId};

use crate::entry::account;
use crate::query::Query;
use crate::stems::is_stem;
use crate::tally::{self, Lookup, Round, Strengths, Tally};
use crate::terms::terms;

/// The matches taken for each term at first, then for all together.
const PROBE_LIMIT: usize = 12;
const MORE_MATCHES: usize = 150;
/// A term that reaches the probe's limit among so many notes is said all the time.
const RECENT_NOTES: i64 = 100;
/// The notes about so many people are looked up, with so many of the common terms.
const MAX_PEOPLE: usize = 3;
const TERMS_WITH_PEOPLE: usize = 2;
const SHORTLIST: usize = 30;
/// The terms of a note of the usual length, with its cues.
const USUAL_TERMS: f32 = 30.0;
/// The weight of a name as a word. Every note about that person has it.
const NAME_WORTH: f32 = 0.3;
/// What is added to a score of 1 for the best match by words.
const MEANING: f32 = 0.6;
/// The share of its score that a note gains by being about one of the query's people, by being a
/// lasting one about them that advice should heed, by being so about the asker, and by its date.
const THEIRS: f32 = 1.0;
const HEEDED: f32 = 1.0;
const ABOUT_ASKER: f32 = 0.3;
const PERIOD: f32 = 0.4;
/// Notes that score less than this share of the best are left out.
const MIN_SHARE: f32 = 0.3;
/// The same for a remark, which asks for nothing, and the most that it brings back.
const MIN_SHARE_OF_REMARK: f32 = 0.6;
const NOTES_FOR_REMARK: usize = 3;

/// The terms by which a note is found: its text's, its cues', and the accounts of its people.
pub fn note_terms(note: &Note) -> String {
    let texts = [&note.text].into_iter().chain(&note.cues);
    let all = texts.flat_map(|text| terms(text)).map(|term| term.text);
    all.chain(note.subjects().map(account)).collect::<Vec<_>>().join(" ")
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

#[derive(Default)]
struct Match {
    strengths: Strengths,
    /// A lookup has shown that it is about one of the query's people.
    is_theirs: bool,
}

pub struct NoteSearch<'q> {
    tally: Tally<'q>,
    rounds: u8,
    /// The accounts of those whom the query is about.
    people: Vec<String>,
    /// The query's terms that name them.
    name_terms: Vec<usize>,
    matches: BTreeMap<NoteId, Match>,
    closeness: BTreeMap<NoteId, f32>,
}

impl<'q> NoteSearch<'q> {
    /// `named` has each name of each person whom the query's text names.
    pub fn new(query: &'q Query, named: &[(UserId, &str)]) -> Self {
        let names: Vec<_> = named.iter().flat_map(|it| terms(it.1)).map(|it| it.text).collect();
        let is_name = |term: &str| term.starts_with('@') || names.iter().any(|it| it == term);
        let name_terms = (0..query.terms.len()).filter(|&it| is_name(&query.terms[it].text));
        let mentioned = query.terms.iter().map(|it| &it.text).filter(|it| it.starts_with('@'));
        let mut people: Vec<_> =
            named.iter().map(|it| account(it.0)).chain(mentioned.cloned()).collect();
        people.dedup();
        people.extend(query.asker.map(account));
        let (rounds, matches, closeness) = Default::default();
        Self {
            tally: Tally::new(query),
            rounds,
            people,
            name_terms: name_terms.collect(),
            matches,
            closeness,
        }
    }

    /// What to look up next, if anything. [`Self::take`] must be given the matches.
    pub fn next_round(&self) -> Option<Round> {
        let mut round = match self.rounds {
            0 => Round { lookups: self.tally.probe(), limit: PROBE_LIMIT },
            1 if self.matches.is_empty() => return None,
            1 if self.is_vague() => Round { lookups: Vec::new(), limit: PROBE_LIMIT },
            1 => self.tally.more(MORE_MATCHES),
            2 => Round { lookups: self.combinations(), limit: PROBE_LIMIT },
            _ => return None,
        };
        // Notes are indexed without the stems of other languages, which would multiply their terms.
        for any_of in round.lookups.iter_mut().flat_map(|lookup| &mut lookup.all_of) {
            any_of.retain(|term| !is_stem(term));
        }
        Some(round)
    }

    /// Whether all its words are in every few notes, so that more matches of any one would add nothing.
    fn is_vague(&self) -> bool {
        let newest = self.matches.keys().next_back();
        newest.is_some_and(|id| self.tally.are_all_common_since(id.0 - RECENT_NOTES))
    }

    /// Common terms with one another, and with whoever the query is about.
    fn combinations(&self) -> Vec<Lookup> {
        let common = self.tally.common().into_iter().filter(|it| !self.name_terms.contains(it));
        let with_people = |term| {
            let mut lookup = self.tally.together(&[term]);
            lookup.all_of.push(self.people.iter().take(MAX_PEOPLE).cloned().collect());
            lookup
        };
        let theirs = common.take(if self.people.is_empty() { 0 } else { TERMS_WITH_PEOPLE });
        self.tally.combinations().into_iter().chain(theirs.map(with_people)).collect()
    }

    /// Takes the matches of each of a round's lookups.
    pub fn take(&mut self, round: &Round, found: Vec<Vec<NoteId>>) {
        if self.rounds < 2 {
            self.tally.count(round, found.iter().map(|ids| ids.iter().map(|id| id.0).collect()));
        }
        self.rounds += 1;
        for (lookup, ids) in round.lookups.iter().zip(found) {
            let is_theirs = lookup.all_of.iter().flatten().any(|it| self.people.contains(it));
            for id in ids {
                let found = self.matches.entry(id).or_default();
                self.tally.credit(lookup, &mut found.strengths);
                found.is_theirs |= is_theirs;
            }
        }
    }

    /// Takes the notes whose vectors are nearest, nearest first, with their cosines.
    pub fn add_similar(&mut self, similar: Vec<(NoteId, f32)>) {
        self.closeness = crate::vector::closeness(similar).into_iter().collect();
    }

    fn worth(&self) -> Strengths {
        let mut worth = self.tally.worth;
        self.name_terms.iter().for_each(|&index| worth[index] *= NAME_WORTH);
        worth
    }

    /// Whether a term says what the query is about, rather than whom.
    fn is_subject(&self, index: usize) -> bool {
        self.tally.query.terms[index].is_content_word && !self.name_terms.contains(&index)
    }

    /// The notes whose entries the search needs next.
    pub fn shortlist(&self) -> Vec<NoteId> {
        let worth = self.worth();
        let promise = |it: &Match| {
            tally::total(&it.strengths, &worth) * (1.0 + THEIRS * f32::from(it.is_theirs))
        };
        let by_words = self.matches.iter().map(|(&id, it)| (id, promise(it)));
        let by_meaning = self.closeness.iter().map(|(&id, &closeness)| (id, closeness));
        let best = [best(by_words.collect(), SHORTLIST), best(by_meaning.collect(), SHORTLIST / 2)];
        best.into_iter().flatten().map(|it| it.0).collect()
    }

    /// Takes the shortlist's entries, and gives at most `limit` notes with scores, best first.
    pub fn rank(&self, entries: &[NoteEntry], asker: UserId, limit: usize) -> Vec<(NoteId, f32)> {
        let (query, worth) = (self.tally.query, self.worth());
        let by_words = |entry: &NoteEntry| {
            let (matches, length) = self.tally.matches_in(&entry.terms);
            let strengths = tally::strengths(&matches, 0.7 + 0.3 * length as f32 / USUAL_TERMS);
            let words = tally::total(&strengths, &worth);
            let has_subject = matches.iter().any(|it| self.is_subject(it.1));
            if has_subject || query.intent.is_question { words } else { 0.0 }
        };
        let words: Vec<_> = entries.iter().map(by_words).collect();
        let most = words.iter().copied().fold(f32::EPSILON, f32::max);
        let score = |(entry, words): (&NoteEntry, f32)| {
            let meaning = self.closeness.get(&entry.id).filter(|_| query.intent.is_question);
            let relevance = words / most + MEANING * meaning.unwrap_or(&0.0);
            let period = query.period.as_ref().map_or(0.0, |it| it.closeness(entry.said_at));
            let mut accounts = entry.terms.rsplit(' ').take_while(|it| it.starts_with('@'));
            let is_theirs = accounts.any(|held| self.people.iter().any(|it| it == held));
            let is_heeded = is_theirs && entry.about.is_some() && query.intent.wants_advice;
            let weight = 1.0
                + THEIRS * f32::from(is_theirs)
                + HEEDED * f32::from(is_heeded)
                + ABOUT_ASKER * f32::from(entry.about == Some(asker))
                + PERIOD * period;
            (entry.id, relevance * weight)
        };
        let (share, limit) = match query.intent.is_question {
            true => (MIN_SHARE, limit),
            false => (MIN_SHARE_OF_REMARK, limit.min(NOTES_FOR_REMARK)),
        };
        let mut ranked = best(entries.iter().zip(words).map(score).collect(), limit);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::QueryInput;

    const AOI: UserId = UserId(1);
    const REN: UserId = UserId(2);

    /// The texts that Aoi's words bring back, of these lasting notes, oldest first.
    fn found<'a>(said: &str, notes: &[(UserId, &'a str)]) -> Vec<&'a str> {
        let entry = |(&(about, text), id): (&(UserId, &str), i64)| {
            let note = Note { text: text.into(), about: Some(about), ..Note::default() };
            NoteEntry {
                id: NoteId(id),
                about: note.about,
                said_at: MessageId(id),
                terms: note_terms(&note),
            }
        };
        let mut entries: Vec<_> = notes.iter().zip(0..).map(entry).collect();
        let now = &"2026-03-11T12:00Z[UTC]".parse().unwrap();
        let input = QueryInput {
            text: said,
            context: &[],
            continues: false,
            asker: Some(AOI),
            addressee: &[],
            now,
            is_deliberate: false,
        };
        let Some(query) = Query::read(input) else { return Vec::new() };
        let named = Vec::from_iter(said.contains("Ren").then_some((REN, "Ren")));
        let mut search = NoteSearch::new(&query, &named);
        while let Some(round) = search.next_round() {
            let newest = |lookup: &Lookup| {
                let fits = |it: &&NoteEntry| {
                    let is_held = |term: &String| it.terms.split(' ').any(|held| held == term);
                    lookup.ids.contains(&it.id.0)
                        && lookup.all_of.iter().all(|any| any.iter().any(is_held))
                };
                entries.iter().rev().filter(fits).map(|it| it.id).take(round.limit).collect()
            };
            search.take(&round, round.lookups.iter().map(newest).collect());
        }
        let shortlist = search.shortlist();
        entries.retain(|it| shortlist.contains(&it.id));
        search.rank(&entries, AOI, 10).into_iter().map(|(id, _)| notes[id.0 as usize].1).collect()
    }

    #[test]
    fn a_name_or_a_mention_puts_that_persons_note_first() {
        let notes = [(REN, "Ren owns a kayak"), (AOI, "Aoi sold a kayak"), (REN, "Ren likes jazz")];
        for said in ["which kayak does Ren have?", "which kayak does <@2> have?"] {
            assert_eq!(found(said, &notes)[0], "Ren owns a kayak", "{said}");
        }
    }

    #[test]
    fn advice_reaches_the_askers_old_note_behind_many_about_others() {
        let mut notes = vec![(AOI, "Aoi cannot eat curry")];
        notes.extend([(REN, "Ren cooks curry"); 300]);
        assert_eq!(found("recommend a curry", &notes)[0], "Aoi cannot eat curry");
    }

    #[test]
    fn a_remark_brings_back_few_notes_and_none_for_a_name_alone() {
        let notes = [(REN, "Ren owns a kayak"); 8];
        assert_eq!(found("the kayak leaks", &notes).len(), NOTES_FOR_REMARK);
        assert_eq!(found("Ren brought tulips", &notes), [""; 0]);
    }
}
