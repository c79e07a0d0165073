//! One search among stored messages, from the first lookup to the ranking.

use std::collections::{BTreeMap, HashSet};

use super::entry::{self, Entry, Head};
use super::query::Query;
use super::relevance::{self, Candidate, Relevance};
use super::tally::{self, Lookup, Round, Tally};
use crate::domain::{ChannelId, MessageId, UserId};

const FIRST_ROUND_MATCHES: usize = 480;
const USUAL_TERMS: f32 = 12.0;
/// The name of a speaker says little about the subject where it occurs in a text.
const NAME_WORTH: f32 = 0.4;
/// After such a silence, the next message is no answer to the last.
const NEIGHBOUR_MINUTES: i64 = 6 * 60;
/// How far a message's odds may lie below the best one's. A remark asked for nothing, so it
/// brings back only what clearly belongs to it.
const QUESTION_MARGIN: f32 = 8.0;
const REMARK_MARGIN: f32 = 2.5;

/// The messages whose terms the search needs next.
#[derive(Debug, Default)]
pub struct Shortlist {
    /// Each with the two messages before it, the two after it, and the first replies to it.
    pub with_neighbours: Vec<(MessageId, ChannelId)>,
    pub alone: Vec<MessageId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ranked {
    pub head: Head,
    /// Its odds for each token that it costs, on a logarithmic scale.
    pub score: f32,
}

pub struct MessageSearch<'q> {
    tally: Tally<'q>,
    /// Sorted by channel, then id.
    candidates: Vec<Candidate>,
    named: HashSet<UserId>,
    /// The query's terms that name them.
    name_terms: HashSet<usize>,
}

impl<'q> MessageSearch<'q> {
    pub fn new(query: &'q Query) -> Self {
        let (candidates, named, name_terms) = Default::default();
        Self { tally: Tally::new(query), candidates, named, name_terms }
    }

    pub fn first_round(&self) -> Round {
        self.tally.first_round(FIRST_ROUND_MATCHES)
    }

    /// Takes the first round's matches, and gives the lookups that they call for.
    pub fn second_round(&mut self, first: &Round, found: Vec<Vec<Head>>) -> Round {
        self.tally.count(first, found.iter().map(|heads| heads.iter().map(|it| it.id.0).collect()));
        self.add(first, found);
        let (query, common) = (self.tally.query, self.tally.common());
        let mut round = self.tally.second_round();
        let subjects: Vec<_> =
            common.into_iter().filter(|it| !self.name_terms.contains(it)).take(2).collect();
        let authors = self.possible_authors();
        let has_little =
            self.candidates.len() < first.limit || query.terms.len() <= self.name_terms.len() + 1;
        if !authors.is_empty() {
            let by_them = |terms: &[usize]| {
                let mut lookup = self.tally.together(terms);
                lookup.all_of.push(authors.clone());
                lookup
            };
            round.lookups.extend(subjects.iter().map(|&term| by_them(&[term])));
            round.lookups.extend((has_little && query.intent.wants_facts).then(|| by_them(&[])));
        }
        if let Some(period) = query.period.as_ref().filter(|_| query.intent.is_question) {
            let ids = period.ids.start.0..period.ids.end.0;
            let then = |terms: &[usize]| Lookup { ids: ids.clone(), ..self.tally.together(terms) };
            round.lookups.extend(subjects.iter().map(|&term| then(&[term])));
            round.lookups.extend((has_little || period.days <= 2).then(|| then(&[])));
        }
        if has_little {
            round.limit *= 4;
        }
        round
    }

    /// The index terms of whoever the query may be about. A name is seldom a common word.
    fn possible_authors(&self) -> Vec<String> {
        let query = self.tally.query;
        let mut accounts: Vec<_> = self.named.iter().copied().chain(query.asker).collect();
        accounts.sort_unstable();
        let could_be_name = |(index, term): &(usize, &super::query::Wanted)| {
            self.named.is_empty() && term.is_solid && !self.tally.is_common(*index)
        };
        let names = query
            .terms
            .iter()
            .enumerate()
            .filter(could_be_name)
            .take(6)
            .map(|it| it.1.text.clone());
        accounts.into_iter().map(entry::account).chain(names).map(|it| entry::by(&it)).collect()
    }

    /// Takes a round's matches.
    pub fn add(&mut self, round: &Round, found: Vec<Vec<Head>>) {
        let matches = round
            .lookups
            .iter()
            .zip(found)
            .flat_map(|(lookup, heads)| heads.into_iter().map(move |head| (head, lookup)));
        self.merge(matches, |tally, candidate, lookup| {
            tally.credit(lookup, &mut candidate.strengths)
        });
    }

    /// [`Query::meaning`] without speakers' names, which would draw it to all that they ever said.
    pub fn meaning(&self) -> String {
        let query = self.tally.query;
        let is_name =
            |at: &usize| self.name_terms.iter().any(|&it| query.terms[it].span.contains(at));
        let rest = query.meaning.char_indices().filter(|(at, _)| !is_name(at));
        crate::domain::text::one_line(&rest.map(|it| it.1).collect::<String>())
    }

    /// Takes the messages whose vectors are nearest, with their cosines.
    pub fn add_similar(&mut self, similar: Vec<(Head, f32)>) {
        let similar = super::vector::closeness(similar);
        self.merge(similar, |_, candidate, closeness| candidate.meaning = closeness);
    }

    fn merge<T>(
        &mut self,
        found: impl IntoIterator<Item = (Head, T)>,
        note: impl Fn(&Tally<'_>, &mut Candidate, T),
    ) {
        let key = |head: &Head| (head.channel, head.id);
        let mut places: BTreeMap<_, _> =
            self.candidates.iter().enumerate().map(|(at, it)| (key(&it.head), at)).collect();
        let mut met = HashSet::new();
        for (head, detail) in found {
            let at = *places.entry(key(&head)).or_insert(self.candidates.len());
            if at == self.candidates.len() {
                if met.insert((head.author, head.names.len())) {
                    self.note_name(&head);
                }
                self.candidates.push(Candidate { head, ..Candidate::default() });
            }
            note(&self.tally, &mut self.candidates[at], detail);
        }
        self.candidates.sort_by_cached_key(|it| key(&it.head));
    }

    fn note_name(&mut self, head: &Head) {
        let terms = &self.tally.query.terms;
        let position = |part: &str| terms.iter().position(|it| it.text == part && it.is_solid);
        let account = entry::account(head.author);
        for name in head.names.split('/').chain([account.as_str()]) {
            if let Some(parts) = name.split('+').map(position).collect::<Option<Vec<_>>>() {
                self.named.insert(head.author);
                self.name_terms.extend(parts);
            }
        }
    }

    fn judge(&self) -> Vec<Relevance> {
        let mut worth = self.tally.worth;
        self.name_terms.iter().for_each(|&index| worth[index] *= NAME_WORTH);
        relevance::judge(&self.candidates, self.tally.query, &worth, &self.named)
    }

    /// Whether a remark is about nothing but the people whom it greets.
    pub fn is_greeting(&self) -> bool {
        let query = self.tally.query;
        let mut solid = query.terms.iter().enumerate().filter(|(_, term)| term.is_solid);
        !query.intent.wants_facts && solid.all(|(index, _)| self.name_terms.contains(&index))
    }

    /// Enough of the best candidates to fill `tokens`.
    pub fn shortlist(&self, tokens: usize) -> Shortlist {
        let count = (tokens / 50).clamp(8, 100);
        let mut best: Vec<_> =
            self.candidates.iter().map(|it| &it.head).zip(self.judge()).collect();
        best.sort_unstable_by(|a, b| b.1.subject.total_cmp(&a.1.subject).then(b.0.id.cmp(&a.0.id)));
        let mut rest = best.split_off(count.min(best.len()));
        rest.sort_unstable_by(|a, b| b.1.odds.total_cmp(&a.1.odds).then(b.0.id.cmp(&a.0.id)));
        let answered = best.iter().filter_map(|it| it.0.reply_to);
        Shortlist {
            with_neighbours: best.iter().map(|it| (it.0.id, it.0.channel)).collect(),
            alone: rest.iter().take(count * 2).map(|it| it.0.id).chain(answered).collect(),
        }
    }

    /// Takes the shortlist's entries, and gives those that bear on the query, best first.
    pub fn rank(mut self, shortlist: &Shortlist, entries: Vec<Entry>) -> Vec<Ranked> {
        self.merge(entries.into_iter().map(|it| (it.head, it.terms)), |tally, candidate, terms| {
            let (matches, length) = tally.matches_in(&terms);
            candidate.strengths =
                tally::strengths(&matches, 0.5 + 0.5 * length as f32 / USUAL_TERMS);
            candidate.has_phrase = matches.windows(2).any(|pair| {
                pair[0].0 + 1 == pair[1].0 && tally.query.is_phrase(pair[0].1, pair[1].1)
            });
            candidate.terms = Some(terms);
        });
        self.link(shortlist);
        let judged = self.candidates.iter().zip(self.judge());
        let mut judged: Vec<_> = judged.filter(|(it, _)| it.terms.is_some()).collect();
        let query = self.tally.query;
        let is_about = |author| self.named.contains(&author) || query.asker == Some(author);
        judged.retain(|(it, relevance)| relevance.subject > 0.0 || is_about(it.head.author));
        let margin = if query.intent.is_question { QUESTION_MARGIN } else { REMARK_MARGIN };
        let least = judged.iter().map(|it| it.1.odds).fold(f32::MIN, f32::max) - margin;
        judged.retain(|(_, relevance)| relevance.odds >= least);
        let per_token = |it: &Candidate, odds: f32| odds - 0.8 * (it.head.tokens as f32 + 4.0).ln();
        let mut scored: Vec<_> =
            judged.into_iter().map(|(it, relevance)| (it, per_token(it, relevance.odds))).collect();
        scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.head.id.cmp(&a.0.head.id)));
        // What someone has said over and over goes last, lest it crowd out the rest.
        let mut said = HashSet::new();
        let (fresh, repeats): (Vec<_>, Vec<_>) =
            scored.into_iter().partition(|(it, _)| said.insert((it.head.author, &it.terms)));
        fresh
            .into_iter()
            .chain(repeats)
            .map(|(it, score)| Ranked { head: it.head.clone(), score })
            .collect()
    }

    /// Only around the shortlisted is it known that no message lies between two candidates.
    fn link(&mut self, shortlist: &Shortlist) {
        for &(id, channel) in &shortlist.with_neighbours {
            let Ok(at) = self
                .candidates
                .binary_search_by_key(&(channel, id), |it| (it.head.channel, it.head.id))
            else {
                continue;
            };
            for later in at.saturating_sub(1).max(1)..(at + 3).min(self.candidates.len()) {
                let (a, b) = (&self.candidates[later - 1].head, &self.candidates[later].head);
                self.candidates[later].follows = a.channel == b.channel
                    && relevance::minutes_between(a.id, b.id) < NEIGHBOUR_MINUTES;
            }
        }
    }
}
