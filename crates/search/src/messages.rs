//! One search among stored messages, from the first lookup to the ranking.

use std::collections::{BTreeMap, HashMap, HashSet};

use tabane_domain::{ChannelId, MessageId, UserId};

use crate::entry::{Entry, IndexHeader};
use crate::query::Query;
use crate::relevance::{Candidate, Relevance};
use crate::tally::{Lookup, Round, Tally};
use crate::{entry, relevance, tally};

/// The most short lines that are recalled only for who said them. They are cheap, and would fill the block.
const MAX_AIMLESS: usize = 6;
/// The matches taken for each term at first, then for all together in each of the next rounds.
const PROBE_LIMIT: usize = 12;
const MORE_MATCHES: usize = 330;
const COMBINED_MATCHES: usize = 240;
/// With fewer, whatever the person named said, or was said in the period named, is worth a look.
const FEW_MATCHES: usize = 80;
/// The tastes and limits of so many people are looked up: the newest so many of each kind.
const MAX_PEOPLE: usize = 3;
const PERSONAL_MATCHES: usize = 40;
/// With fewer matches a word is not common, however small the archive.
const FEWEST_COMMON: usize = 5;
const FEWEST_CENTRES: usize = 8;
/// The shortlist has a message with its neighbours for every so many tokens, and one without:
/// the size of the median candidate, within these bounds.
const TOKENS_PER_SHORTLISTED: (u32, u32) = (18, 33);
/// How much a message's length counts against it. At 1, one twice as long must be twice as likely.
const LENGTH_PENALTY: f32 = 0.8;
const USUAL_TERMS: f32 = 12.0;
/// The weight of a speaker's name where it occurs in a text, which says little about the subject.
const NAME_WORTH: f32 = 0.3;
/// Most hiragana in a question are endings, which any line of chat may share with it.
const HIRAGANA_WORTH: f32 = 0.5;
/// The silence after which the next message is no answer to the last.
const NEIGHBOUR_MINUTES: i64 = 6 * 60;
/// How far a message's odds may lie below the best one's. A remark asked for nothing, so it
/// brings back only what clearly belongs to it.
const QUESTION_MARGIN: f32 = 8.0;
const REMARK_MARGIN: f32 = 2.5;
/// What vectors add to the margin at most, since they spread the odds further apart.
const MEANING_MARGIN: f32 = 3.0;
/// Of messages that say the same, this many are kept, each by another author.
const SAME_WORDS: usize = 3;

/// The messages whose terms the search needs next.
#[derive(Debug, Default)]
pub struct Shortlist {
    /// Each with the messages just before and after it, and the first replies to it.
    pub with_neighbours: Vec<(MessageId, ChannelId)>,
    pub alone: Vec<MessageId>,
}

impl Shortlist {
    pub const BEFORE: usize = 2;
    pub const AFTER: usize = 3;
    pub const REPLIES: usize = 2;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ranked {
    pub header: IndexHeader,
    /// Its odds for each token that it costs, on a logarithmic scale.
    pub score: f32,
    pub(crate) terms: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Probe,
    More,
    Combinations,
    Personal,
    Done,
}

pub struct MessageSearch<'q> {
    tally: Tally<'q>,
    stage: Stage,
    /// All its words are in every few messages, so only all of them together can mean something.
    is_vague: bool,
    /// Sorted by channel, then id.
    candidates: Vec<Candidate>,
    named: HashSet<UserId>,
    /// The query's terms that name them.
    name_terms: HashSet<usize>,
}

impl<'q> MessageSearch<'q> {
    pub fn new(query: &'q Query) -> Self {
        let (is_vague, candidates, named, name_terms) = Default::default();
        let (tally, stage) = (Tally::new(query), Stage::Probe);
        Self { tally, stage, is_vague, candidates, named, name_terms }
    }

    /// What to look up next, if anything. [`Self::take`] must be given the matches.
    pub fn next_round(&self) -> Option<Round> {
        Some(match self.stage {
            Stage::Probe => {
                let sample = Lookup::new(vec![vec![entry::SAMPLE.to_owned()]], Vec::new());
                Round { lookups: [self.tally.probe(), vec![sample]].concat(), limit: PROBE_LIMIT }
            }
            Stage::More => self.tally.more(MORE_MATCHES),
            Stage::Combinations if self.is_vague => {
                let rarest: Vec<_> = self.tally.common().into_iter().take(3).collect();
                Round { lookups: vec![self.tally.together(&rarest)], limit: PROBE_LIMIT }
            }
            Stage::Combinations => self.combinations(),
            Stage::Personal => Round { lookups: self.personal_lookups(), limit: PERSONAL_MATCHES },
            Stage::Done => return None,
        })
    }

    /// Takes the matches of each of a round's lookups.
    pub fn take(&mut self, round: &Round, mut found: Vec<Vec<IndexHeader>>) {
        let sample = if self.stage == Stage::Probe { found.pop() } else { None };
        if matches!(self.stage, Stage::Probe | Stage::More) {
            self.tally
                .count(round, found.iter().map(|heads| heads.iter().map(|it| it.id.0).collect()));
        }
        let matches = round
            .lookups
            .iter()
            .zip(found)
            .flat_map(|(lookup, heads)| heads.into_iter().map(move |header| (header, lookup)));
        self.merge(matches, |tally, candidate, lookup| {
            tally.credit(lookup, &mut candidate.strengths)
        });
        if let Some(sample) = sample {
            // The sample's last marks off the newest few hundred messages.
            let last =
                sample.iter().map(|it| it.id.0).min().filter(|_| sample.len() >= round.limit);
            self.is_vague = self.named.is_empty()
                && !self.tally.query.intent.wants_advice
                && match last {
                    Some(last) => self.tally.are_all_common_since(last),
                    // In a smaller archive, fewer matches are as large a share.
                    None => self.tally.have_all_at_least(sample.len().max(FEWEST_COMMON)),
                };
        }
        self.stage = match self.stage {
            Stage::Probe if !self.is_vague => Stage::More,
            Stage::Probe | Stage::More => Stage::Combinations,
            Stage::Combinations if self.tally.query.intent.personal != 0 => Stage::Personal,
            Stage::Combinations | Stage::Personal | Stage::Done => Stage::Done,
        };
    }

    /// Common terms with one another, with whoever is asked about, and within the period named.
    fn combinations(&self) -> Round {
        let (query, mut lookups) = (self.tally.query, self.tally.combinations());
        let common = self.tally.common().into_iter();
        let subjects: Vec<_> = common.filter(|it| !self.name_terms.contains(it)).take(2).collect();
        let authors = self.possible_authors();
        let has_little =
            self.candidates.len() < FEW_MATCHES || query.terms.len() <= self.name_terms.len() + 1;
        if !authors.is_empty() {
            let by_them = |terms: &[usize]| {
                let mut lookup = self.tally.together(terms);
                lookup.all_of.push(authors.clone());
                lookup
            };
            lookups.extend(subjects.iter().map(|&term| by_them(&[term])));
            lookups.extend((has_little && query.intent.wants_facts).then(|| by_them(&[])));
        }
        if let Some(period) = query.period.as_ref().filter(|_| query.intent.is_question) {
            let ids = period.ids.start.0..period.ids.end.0;
            let then = |terms: &[usize]| Lookup { ids: ids.clone(), ..self.tally.together(terms) };
            lookups.extend(subjects.iter().map(|&term| then(&[term])));
            lookups.extend((has_little || period.days <= 2).then(|| then(&[])));
        }
        Round { limit: COMBINED_MATCHES / lookups.len().max(2), lookups }
    }

    /// The tastes and limits of the asker and of those named.
    fn personal_lookups(&self) -> Vec<Lookup> {
        let query = self.tally.query;
        let mut named: Vec<_> =
            self.named.iter().copied().filter(|&it| Some(it) != query.asker).collect();
        named.sort_unstable();
        let signs = || entry::PERSONAL.into_iter().filter(|sign| query.intent.personal & sign != 0);
        let people = query.asker.into_iter().chain(named).take(MAX_PEOPLE);
        let labels = people.flat_map(|it| signs().map(move |sign| entry::personal_label(sign, it)));
        labels.map(|label| Lookup::new(vec![vec![label]], Vec::new())).collect()
    }

    /// The index terms of whoever the query may be about. A name is seldom a common word.
    fn possible_authors(&self) -> Vec<String> {
        let query = self.tally.query;
        let mut accounts: Vec<_> = self.named.iter().copied().chain(query.asker).collect();
        accounts.sort_unstable();
        let could_be_name = |(index, term): &(usize, &crate::query::QueryTerm)| {
            self.named.is_empty() && term.is_content_word && !self.tally.is_common(*index)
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

    /// [`Query::meaning`] without speakers' names, which would draw it to all that they ever said.
    pub fn meaning(&self) -> String {
        let query = self.tally.query;
        let is_name =
            |at: &usize| self.name_terms.iter().any(|&it| query.terms[it].span.contains(at));
        let rest = query.meaning.char_indices().filter(|(at, _)| !is_name(at));
        tabane_domain::text::one_line(&rest.map(|it| it.1).collect::<String>())
    }

    /// Takes the messages whose vectors are nearest, with their cosines.
    pub fn add_similar(&mut self, similar: Vec<(IndexHeader, f32)>) {
        let similar = crate::vector::closeness(similar);
        self.merge(similar, |_, candidate, closeness| candidate.meaning = closeness);
    }

    fn merge<T>(
        &mut self,
        found: impl IntoIterator<Item = (IndexHeader, T)>,
        note: impl Fn(&Tally<'_>, &mut Candidate, T),
    ) {
        let key = |header: &IndexHeader| (header.channel, header.id);
        let mut positions: BTreeMap<_, _> =
            self.candidates.iter().enumerate().map(|(at, it)| (key(&it.header), at)).collect();
        let mut met = HashSet::new();
        for (header, detail) in found {
            let at = *positions.entry(key(&header)).or_insert(self.candidates.len());
            if at == self.candidates.len() {
                if met.insert((header.author, header.names.len())) {
                    self.note_name(&header);
                }
                self.candidates.push(Candidate { header, ..Candidate::default() });
            }
            note(&self.tally, &mut self.candidates[at], detail);
        }
        self.candidates.sort_by_cached_key(|it| key(&it.header));
    }

    fn note_name(&mut self, header: &IndexHeader) {
        let terms = &self.tally.query.terms;
        let position =
            |part: &str| terms.iter().position(|it| it.text == part && it.is_content_word);
        let account = entry::account(header.author);
        for name in header.names.split('/').chain([account.as_str()]) {
            if let Some(parts) = name.split('+').map(position).collect::<Option<Vec<_>>>() {
                self.named.insert(header.author);
                self.name_terms.extend(parts);
            }
        }
    }

    fn judge(&self) -> Vec<Relevance> {
        let mut worth = self.tally.worth;
        self.name_terms.iter().for_each(|&index| worth[index] *= NAME_WORTH);
        let terms = worth.iter_mut().zip(&self.tally.query.terms);
        terms.filter(|it| it.1.is_hiragana).for_each(|(worth, _)| *worth *= HIRAGANA_WORTH);
        relevance::judge(&self.candidates, self.tally.query, &worth, &self.named)
    }

    /// Whether a remark is about nothing but the people whom it greets, or one everyday word.
    pub fn is_idle(&self) -> bool {
        let query = self.tally.query;
        let is_subject =
            |index: &usize| query.terms[*index].is_content_word && !self.name_terms.contains(index);
        match (0..query.terms.len()).filter(is_subject).collect::<Vec<_>>()[..] {
            [] => !query.intent.wants_facts && !query.intent.wants_advice,
            [only] => !query.intent.is_question && self.tally.is_common(only),
            _ => false,
        }
    }

    /// Whether its matches can be particular facts, rather than what is said all the time.
    pub fn is_specific(&self) -> bool {
        !self.is_vague
    }

    /// Enough of the best candidates to fill `tokens`.
    pub fn shortlist(&self, tokens: usize) -> Shortlist {
        let mut sizes: Vec<_> = self.candidates.iter().map(|it| it.header.tokens).collect();
        sizes.sort_unstable();
        let median = sizes.get(sizes.len() / 2).copied().unwrap_or_default();
        let each = median.clamp(TOKENS_PER_SHORTLISTED.0, TOKENS_PER_SHORTLISTED.1);
        let wanted = if self.is_vague { 0 } else { tokens / each as usize };
        let count = wanted.clamp(FEWEST_CENTRES, 100);
        let mut best: Vec<_> =
            self.candidates.iter().map(|it| &it.header).zip(self.judge()).collect();
        best.sort_unstable_by(|a, b| b.1.lead.total_cmp(&a.1.lead).then(b.0.id.cmp(&a.0.id)));
        best.retain({
            let mut is_fresh = repeat_filter();
            move |it| is_fresh(it.0)
        });
        let mut rest = best.split_off(count.min(best.len()));
        rest.sort_unstable_by(|a, b| b.1.odds.total_cmp(&a.1.odds).then(b.0.id.cmp(&a.0.id)));
        let answered = best.iter().filter_map(|it| it.0.reply_to);
        Shortlist {
            with_neighbours: best.iter().map(|it| (it.0.id, it.0.channel)).collect(),
            alone: rest.iter().take(count).map(|it| it.0.id).chain(answered).collect(),
        }
    }

    /// Takes the shortlist's entries, and gives those that bear on the query, best first.
    pub fn rank(mut self, shortlist: &Shortlist, entries: Vec<Entry>) -> Vec<Ranked> {
        self.merge(
            entries.into_iter().map(|it| (it.header, it.terms)),
            |tally, candidate, terms| {
                let (matches, length) = tally.matches_in(&terms);
                candidate.strengths =
                    tally::strengths(&matches, 0.5 + 0.5 * length as f32 / USUAL_TERMS);
                candidate.has_phrase = matches.windows(2).any(|pair| {
                    pair[0].0 + 1 == pair[1].0 && tally.query.is_phrase(pair[0].1, pair[1].1)
                });
                candidate.terms = Some(terms);
            },
        );
        self.link(shortlist);
        let judged = self.candidates.iter().zip(self.judge());
        let mut judged: Vec<_> = judged.filter(|(it, _)| it.terms.is_some()).collect();
        judged.retain(|(_, relevance)| !relevance.is_filler);
        let query = self.tally.query;
        let is_about = |author| self.named.contains(&author) || query.asker == Some(author);
        judged.retain(|(it, relevance)| relevance.subject > 0.0 || is_about(it.header.author));
        let nearest = self.candidates.iter().map(|it| it.meaning).fold(0.0, f32::max);
        let margin = if query.intent.is_question {
            QUESTION_MARGIN + MEANING_MARGIN * nearest
        } else {
            REMARK_MARGIN
        };
        let least = judged.iter().map(|it| it.1.odds).fold(f32::MIN, f32::max) - margin;
        judged.retain(|(_, relevance)| relevance.odds >= least);
        let per_token = |it: &Candidate, odds: f32| {
            odds - LENGTH_PENALTY * (it.header.tokens as f32 + 4.0).ln()
        };
        let score = |(it, relevance): (_, Relevance)| {
            (it, per_token(it, relevance.odds), relevance.is_aimless)
        };
        let mut scored: Vec<_> = judged.into_iter().map(score).collect();
        scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.header.id.cmp(&a.0.header.id)));
        let mut aimless = 0;
        scored.retain(|it| {
            aimless += usize::from(it.2);
            !it.2 || aimless <= MAX_AIMLESS
        });
        let mut is_fresh = repeat_filter();
        scored
            .into_iter()
            .filter(|it| is_fresh(&it.0.header))
            .map(|(it, score, _)| Ranked {
                header: it.header.clone(),
                score,
                terms: it.terms.clone().unwrap_or_default(),
            })
            .collect()
    }

    /// Marks the candidates that follow one another. Only around the shortlisted is it known that
    /// no message lies between two.
    fn link(&mut self, shortlist: &Shortlist) {
        for &(id, channel) in &shortlist.with_neighbours {
            let Ok(at) = self
                .candidates
                .binary_search_by_key(&(channel, id), |it| (it.header.channel, it.header.id))
            else {
                continue;
            };
            for later in at.saturating_sub(Shortlist::BEFORE) + 1
                ..(at + Shortlist::AFTER + 1).min(self.candidates.len())
            {
                let (a, b) = (&self.candidates[later - 1].header, &self.candidates[later].header);
                self.candidates[later].follows = a.channel == b.channel
                    && relevance::minutes_between(a.id, b.id) < NEIGHBOUR_MINUTES;
            }
        }
    }
}

/// A test that turns down what has been said too often already, lest it crowd out the rest.
fn repeat_filter() -> impl FnMut(&IndexHeader) -> bool {
    let mut authors: HashMap<_, Vec<UserId>> = HashMap::new();
    move |header| {
        let authors = authors.entry(header.terms_checksum).or_default();
        let is_fresh = authors.len() < SAME_WORDS && !authors.contains(&header.author);
        authors.extend(is_fresh.then_some(header.author));
        // "yes" and "no" have no terms, and each answers something else.
        is_fresh || header.terms_checksum == 0
    }
}
