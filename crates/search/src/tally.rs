//! Asking the index for a bounded number of matches, and judging from them how rare each term is.
//!
//! A probe takes each term's few newest matches, and the next round more of those that had more.
//! A term that has more still is common, and its older matches are reached only in combination
//! with other terms.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::query::{MAX_TERMS, Query};
use crate::{stems, terms};

/// How much an instance ("dog") counts for a general word ("pet"), and a slip for its word.
const INSTANCE: f32 = 0.6;
const SLIP: f32 = 0.7;
/// The same for a stem, which may be that of a language the word is not in.
const STEM: f32 = 0.85;
/// A term with no more matches than this may be mistyped, here or where it was said.
const SCARCE: usize = 2;
const DOUBTED_TERMS: usize = 4;
/// Rarity is judged as if among this many texts: counting them would take longer than the search.
const TYPICAL_TEXTS: f32 = 600.0;

/// How strongly a text matches each of the query's terms, from 0 to about 1.
pub(crate) type Strengths = [f32; MAX_TERMS];

/// A question to the index, to be answered with the newest texts that fit.
#[derive(Clone, Debug)]
pub struct Lookup {
    /// A text must hold one term of each of these lists.
    pub all_of: Vec<Vec<String>>,
    /// And not this one.
    pub but_not: Option<String>,
    pub ids: Range<i64>,
    /// The query's terms that a match is known to hold.
    pub(crate) proves: Vec<(usize, Proof)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Proof {
    Term,
    Instance,
    Skeleton,
}

impl Lookup {
    pub(crate) fn new(all_of: Vec<Vec<String>>, proves: Vec<(usize, Proof)>) -> Self {
        Self { all_of, but_not: None, ids: 0..i64::MAX, proves }
    }
}

#[derive(Clone, Debug)]
pub struct Round {
    pub lookups: Vec<Lookup>,
    /// The most matches for each lookup.
    pub limit: usize,
}

#[derive(Clone, Copy, Default)]
struct Count {
    matches: usize,
    /// If it reached the limit, the oldest match given.
    cut_at: Option<i64>,
    instances: usize,
}

pub(crate) struct Tally<'q> {
    pub query: &'q Query,
    counts: [Count; MAX_TERMS],
    seen: Range<i64>,
    /// What is left of each lookup that reached its limit.
    rests: Vec<Lookup>,
    /// What a full match of each term is worth.
    pub worth: Strengths,
    /// The share of that which an instance gets.
    instance_share: Strengths,
    /// The query's terms that have each stem.
    by_stem: BTreeMap<&'q str, Vec<usize>>,
}

impl<'q> Tally<'q> {
    pub fn new(query: &'q Query) -> Self {
        let (counts, rests, worth, instance_share) = Default::default();
        let seen = Range { start: i64::MAX, end: 0 };
        let mut by_stem: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, term) in query.terms.iter().enumerate() {
            term.stems
                .iter()
                .for_each(|stem| by_stem.entry(stem.as_str()).or_default().push(index));
        }
        Self { query, counts, seen, rests, worth, instance_share, by_stem }
    }

    /// A lookup for each term, and one for each general term's instances.
    pub fn probe(&self) -> Vec<Lookup> {
        let mut lookups = Vec::new();
        for (index, term) in self.query.terms.iter().enumerate() {
            lookups.push(self.together(&[index]));
            if !term.instances.is_empty() {
                let proves = vec![(index, Proof::Instance)];
                lookups.push(Lookup::new(vec![term.instances.to_vec()], proves));
            }
        }
        lookups
    }

    /// Shares about `matches` among the lookups that had more to give, and looks for slips.
    pub fn more(&self, matches: usize) -> Round {
        let doubted =
            self.query.terms.iter().enumerate().filter(|(index, _)| self.may_slip(*index));
        let slips = doubted.filter_map(|(index, term)| {
            let lookup = Lookup::new(
                vec![vec![terms::skeleton(&term.text)?]],
                vec![(index, Proof::Skeleton)],
            );
            Some(Lookup { but_not: Some(term.text.clone()), ..lookup })
        });
        let lookups = self.rests.iter().cloned().chain(slips.take(DOUBTED_TERMS)).collect();
        Round { lookups, limit: matches / self.rests.len().max(3) }
    }

    /// Takes the ids that the probe or the round after it gave, in the order of its lookups.
    pub fn count(&mut self, round: &Round, found: impl Iterator<Item = Vec<i64>>) {
        self.rests.clear();
        for (lookup, ids) in round.lookups.iter().zip(found) {
            let cut_at = ids.iter().copied().min().filter(|_| ids.len() >= round.limit);
            match lookup.proves[..] {
                [(index, Proof::Term)] => {
                    self.counts[index].matches += ids.len();
                    self.counts[index].cut_at = cut_at;
                }
                [(index, Proof::Instance)] => self.counts[index].instances += ids.len(),
                _ => continue,
            }
            self.rests.extend(cut_at.map(|oldest| Lookup { ids: 0..oldest, ..lookup.clone() }));
            for id in ids {
                self.seen = self.seen.start.min(id)..self.seen.end.max(id);
            }
        }
        // Ids rise with time, so the sooner a term reached the limit, the more common it is.
        let reach = |id: i64| (self.seen.end - id) as f32 + 1.0;
        let excess =
            |count: &Count| count.cut_at.map(|id| (reach(self.seen.start) / reach(id)).min(200.0));
        let texts =
            TYPICAL_TEXTS * self.counts.iter().filter_map(excess).reduce(f32::min).unwrap_or(1.0);
        let rarity = |matches: f32| (1.0 + texts / (matches + 0.5)).ln();
        for (index, (term, count)) in self.query.terms.iter().zip(&self.counts).enumerate() {
            let matches = count.matches as f32 * excess(count).unwrap_or(1.0);
            self.worth[index] = term.weight * rarity(matches.max(1.0));
            self.instance_share[index] = INSTANCE
                * rarity(matches.max(count.instances as f32).max(1.0))
                / rarity(matches.max(1.0));
        }
    }

    /// The common terms that are not part of one word, the rarest first.
    pub fn common(&self) -> Vec<usize> {
        let mut all: Vec<_> =
            (0..self.query.terms.len()).filter(|&it| self.counts[it].cut_at.is_some()).collect();
        all.sort_by(|&a, &b| self.worth[b].total_cmp(&self.worth[a]));
        let mut apart: Vec<usize> = Vec::new();
        for index in all {
            let span = |index: usize| &self.query.terms[index].span;
            let overlaps = |&other: &usize| {
                span(other).start < span(index).end && span(index).start < span(other).end
            };
            if !apart.iter().any(overlaps) {
                apart.push(index);
            }
        }
        apart
    }

    /// Whether several terms were found, and each reached its limit at `recent` or later.
    pub fn are_all_common_since(&self, recent: i64) -> bool {
        self.holds_for_several(|count| count.cut_at.is_some_and(|id| id >= recent))
    }

    /// Whether several terms were found, each so many times.
    pub fn have_all_at_least(&self, matches: usize) -> bool {
        self.holds_for_several(|count| count.matches >= matches)
    }

    fn holds_for_several(&self, test: impl Fn(&Count) -> bool) -> bool {
        let found = || self.counts.iter().filter(|count| count.matches > 0);
        found().count() >= 4 && found().all(test)
    }

    pub fn is_common(&self, index: usize) -> bool {
        self.counts[index].cut_at.is_some()
    }

    /// Whether a term may be mistyped. A short word is one letter away from many real ones, so it
    /// is doubted only if it is scarce.
    fn may_slip(&self, index: usize) -> bool {
        let term = &self.query.terms[index];
        term.is_content_word
            && (self.counts[index].matches <= SCARCE
                || term.text.len() >= 7 && !self.is_common(index))
    }

    pub fn together(&self, indices: &[usize]) -> Lookup {
        let terms = indices.iter().map(|&index| &self.query.terms[index]);
        let all_of =
            terms.map(|term| [&term.text].into_iter().chain(&term.stems).cloned().collect());
        Lookup::new(all_of.collect(), indices.iter().map(|&index| (index, Proof::Term)).collect())
    }

    /// The rarest few of the common terms together, and in pairs.
    pub fn combinations(&self) -> Vec<Lookup> {
        let common = self.common();
        let mut sets = match common[..] {
            [] | [_] => Vec::new(),
            [_, _] => vec![common.clone()],
            [a, b, c, ..] => vec![vec![a, b], vec![a, c], vec![b, c], vec![a, b, c]],
        };
        sets.extend((common.len() > 3).then(|| common.iter().copied().take(5).collect()));
        sets.iter().map(|set| self.together(set)).collect()
    }

    /// Adds what a lookup shows about one of its matches.
    pub fn credit(&self, lookup: &Lookup, strengths: &mut Strengths) {
        for &(index, proof) in &lookup.proves {
            strengths[index] = strengths[index].max(match proof {
                Proof::Term => 1.0,
                Proof::Instance => self.instance_share[index],
                Proof::Skeleton => SLIP / 2.0,
            });
        }
    }

    /// Where a text's stored terms match: the position, the query's term, and how closely. Also
    /// the number of its terms.
    pub fn matches_in(&self, stored: &str) -> (Vec<(usize, usize, f32)>, usize) {
        let (mut matches, mut length) = (Vec::new(), 0_usize);
        for held in stored.split_ascii_whitespace() {
            if stems::is_stem(held) {
                // It belongs to the word before it, which counts once for each term.
                let position = length.saturating_sub(1);
                for &index in self.by_stem.get(held).into_iter().flatten() {
                    let mut here =
                        matches.iter().rev().take_while(|it: &&(_, _, _)| it.0 == position);
                    if here.all(|it| it.1 != index) {
                        matches.push((position, index, STEM));
                    }
                }
                continue;
            }
            let position = length;
            length += 1;
            for (index, term) in self.query.terms.iter().enumerate() {
                if term.text == held {
                    matches.push((position, index, 1.0));
                } else if term.instances.iter().any(|it| it == held) {
                    matches.push((position, index, self.instance_share[index]));
                } else if self.may_slip(index) && terms::is_slip(&term.text, held) {
                    matches.push((position, index, SLIP));
                }
            }
        }
        (matches, length)
    }
}

/// BM25's weighing of repeats. `length` is 1 for a text of the usual size, and more for a longer.
pub(crate) fn strengths(matches: &[(usize, usize, f32)], length: f32) -> Strengths {
    const SATURATION: f32 = 1.0;
    let (mut repeats, mut closest) = (Strengths::default(), Strengths::default());
    for &(_, index, likeness) in matches {
        repeats[index] += likeness;
        closest[index] = closest[index].max(likeness);
    }
    for (strength, repeats) in closest.iter_mut().zip(repeats).filter(|(_, it)| *it > 0.0) {
        let count = repeats / *strength;
        *strength *= count * (SATURATION + 1.0) / (count + SATURATION * length);
    }
    closest
}

pub(crate) fn total(strengths: &Strengths, worth: &Strengths) -> f32 {
    strengths.iter().zip(worth).map(|(strength, worth)| strength * worth).sum()
}
