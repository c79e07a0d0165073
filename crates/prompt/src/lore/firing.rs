//! One turn's pass over a book: keys, chance, groups, budget, and then the same for recursion.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use fastrand::Rng;
use tabane_domain::{KeyLogic, LoreClock, LoreEntry, LoreId, PersonaId};

use super::keys::KeyId;
use super::timing::{Phase, phase};
use super::{Fired, Firing, Lorebook, Miss, Scan};

/// How long a chain of entries that wake one another can be, after the first.
const RECURSION_ROUNDS: usize = 5;
/// Lore takes at most one part in this many of the context.
const CONTEXT_PARTS: usize = 4;
/// What a snapshot names in place of a key.
const STICKY: &str = "(sticky)";

pub(super) fn fire(book: &Lorebook, scan: &Scan) -> Firing {
    let mut pass = Pass { book, scan, state: State::default() };
    pass.read_messages();
    for round in 0..=RECURSION_ROUNDS {
        let matches = pass.new_matches(round > 0);
        let winners = pass.one_of_each_group(matches);
        let admitted_before = pass.state.admitted.len();
        pass.admit(winners);
        if !pass.read_entries(admitted_before) {
            break;
        }
    }
    let clock = (!book.timed.is_empty()).then(|| Arc::new(pass.next_clock()));
    let State { admitted, over_budget, missed, .. } = pass.state;
    let sticky = admitted.iter().filter_map(|each| Some((each.entry.id, each.stays?))).collect();
    let [fired, over_budget] = [admitted, over_budget].map(in_prompt_order);
    Firing { fired, over_budget, missed, sticky, clock }
}

struct Pass<'a> {
    book: &'a Lorebook,
    scan: &'a Scan<'a>,
    state: State<'a>,
}

#[derive(Default)]
struct State<'a> {
    sightings: HashMap<KeyId, Sighting>,
    /// Entries that have had their one chance.
    decided: HashSet<usize>,
    taken_groups: HashSet<&'a str>,
    admitted: Vec<Match<'a>>,
    over_budget: Vec<Match<'a>>,
    missed: HashMap<LoreId, Miss>,
    spent: usize,
    spent_by_book: HashMap<(Option<PersonaId>, &'a str), usize>,
    is_full: bool,
}

#[derive(Clone, Copy, Default)]
struct Sighting {
    /// How many messages follow the newest one that holds the key.
    age: Option<usize>,
    is_in_entry: bool,
}

#[derive(Clone, Copy)]
struct Match<'a> {
    index: usize,
    entry: &'a LoreEntry,
    key: Option<&'a str>,
    /// Set while it is sticky: for how many further messages.
    stays: Option<usize>,
}

impl<'a> Pass<'a> {
    fn read_messages(&mut self) {
        let Self { book, scan, state } = self;
        for (age, message) in scan.messages.iter().rev().take(book.reach).enumerate() {
            let is_wanted = |key: KeyId| age < book.uses[key].reach;
            book.keys.search(message, scan, is_wanted, |key| {
                state.sightings.entry(key).or_default().age.get_or_insert(age);
            });
        }
    }

    /// Searches the entries admitted from `start` on. Tells whether any of them wakes others.
    fn read_entries(&mut self, start: usize) -> bool {
        let Self { book, scan, state } = self;
        let waking = state.admitted[start..].iter().filter(|each| each.entry.wakes_others);
        let texts: Vec<&str> = waking.map(|each| each.entry.text.as_str()).collect();
        if texts.is_empty() {
            return false;
        }
        let found = |key| state.sightings.entry(key).or_default().is_in_entry = true;
        book.keys.search(&texts.join("\n"), scan, |_| true, found);
        true
    }

    /// The timed entries that fired in earlier turns, each with the length at which it did.
    fn running(&self) -> impl Iterator<Item = (usize, usize)> {
        let fired_at = self.scan.clock.fired_at.iter();
        fired_at.filter_map(|(id, &at)| Some((*self.book.timed.get(id)?, at)))
    }

    fn next_clock(&self) -> LoreClock {
        let length = self.scan.clock.length;
        let earlier = self.running().map(|(index, at)| (&self.book.entries[index], at));
        let new = self.state.admitted.iter().filter(|each| each.stays.is_none());
        let all = earlier.chain(new.map(|each| (each.entry, length)));
        let lasting = all.filter(|(entry, at)| length.saturating_sub(*at) < entry.timer());
        LoreClock { length, fired_at: lasting.map(|(entry, at)| (entry.id, at)).collect() }
    }

    /// The entries that fire now for the first time, most important first.
    fn new_matches(&mut self, is_recursion: bool) -> Vec<Match<'a>> {
        let keyed = self.state.sightings.keys().flat_map(|&key| &self.book.uses[key].entries);
        let mut candidates: Vec<usize> = keyed.chain(&self.book.constants).copied().collect();
        candidates.extend(self.running().map(|(index, _)| index));
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|index| !self.state.decided.contains(index));
        let mut matches = Vec::new();
        for index in candidates {
            let Some(outcome) = self.matching(index, is_recursion) else { continue };
            let outcome = outcome.and_then(|each| {
                self.state.decided.insert(index);
                let is_lucky = each.stays.is_some()
                    || self.dice(index as u64).u8(..100) < each.entry.probability;
                is_lucky.then_some(each).ok_or(Miss::LostRoll)
            });
            let id = self.book.entries[index].id;
            self.state.missed.remove(&id);
            match outcome {
                Ok(each) => matches.push(each),
                Err(miss) => drop(self.state.missed.insert(id, miss)),
            }
        }
        matches.sort_by_key(|each| {
            Reverse((each.stays.is_some(), each.entry.rank(), each.entry.is_constant))
        });
        matches
    }

    /// `None` if nothing calls for the entry.
    fn matching(&self, index: usize, is_recursion: bool) -> Option<Result<Match<'a>, Miss>> {
        let (entry, compiled) = (&self.book.entries[index], &self.book.compiled[index]);
        if !entry.is_for(self.scan.persona) {
            return None;
        }
        let phase = phase(entry, self.scan.clock);
        if let Phase::Sticky(left) = phase {
            return Some(Ok(Match { index, entry, key: Some(STICKY), stays: Some(left) }));
        }
        let occurs = |key: &KeyId| {
            self.state.sightings.get(key).is_some_and(|seen| {
                seen.age.is_some_and(|age| age < entry.scan_depth)
                    || (seen.is_in_entry && entry.can_be_woken)
            })
        };
        let key = match entry.is_constant {
            true => None,
            false => Some(entry.keys[compiled.keys.iter().position(occurs)?].as_str()),
        };
        match phase {
            Phase::Delayed(left) => return Some(Err(Miss::Delayed(left))),
            Phase::CoolingDown(left) => return Some(Err(Miss::CoolingDown(left))),
            Phase::Free | Phase::Sticky(_) => {}
        }
        if entry.must_be_woken && !is_recursion {
            return Some(Err(Miss::NotWoken));
        }
        let mut secondary = compiled.secondary_keys.iter();
        let is_met = match entry.logic {
            _ if compiled.secondary_keys.is_empty() => true,
            KeyLogic::Any => secondary.any(occurs),
            KeyLogic::NotAll => !secondary.all(occurs),
            KeyLogic::None => !secondary.any(occurs),
            KeyLogic::All => secondary.all(occurs),
        };
        if is_met {
            return Some(Ok(Match { index, entry, key, stays: None }));
        }
        let those = |were_said: bool| {
            let keys = compiled.secondary_keys.iter().zip(&entry.secondary_keys);
            keys.filter(|(id, _)| occurs(id) == were_said).map(|(_, key)| key.clone()).collect()
        };
        let key = key.unwrap_or_default().to_owned();
        Some(Err(match entry.logic {
            KeyLogic::Any | KeyLogic::All => Miss::LacksKeys {
                key,
                missing: those(false),
                needs_all: entry.logic == KeyLogic::All,
            },
            KeyLogic::NotAll | KeyLogic::None => Miss::BarredByKeys { key, said: those(true) },
        }))
    }

    /// Dice of its own for each decision, so that one entry's luck does not change another's.
    fn dice(&self, decision: u64) -> Rng {
        Rng::with_seed(self.scan.seed ^ Rng::with_seed(decision).u64(..))
    }

    fn one_of_each_group(&mut self, matches: Vec<Match<'a>>) -> Vec<Match<'a>> {
        let mut groups: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for each in &matches {
            if let Some(group) = &each.entry.group {
                groups.entry(&group.name).or_default().push((each.index, group));
            }
        }
        let mut winners = HashSet::new();
        for (name, members) in groups {
            if !self.state.taken_groups.insert(name) {
                continue;
            }
            let total: u64 = members.iter().map(|(_, group)| u64::from(group.weight)).sum();
            let drawn = self.dice(!(members[0].0 as u64)).u64(..total.max(1));
            let mut passed = 0;
            let by_chance = members.iter().find(|(_, group)| {
                passed += u64::from(group.weight);
                drawn < passed
            });
            let preferred = members.iter().find(|(_, group)| group.is_preferred);
            let sticky = members.iter().find(|(index, _)| {
                matches!(phase(&self.book.entries[*index], self.scan.clock), Phase::Sticky(_))
            });
            winners.insert(sticky.or(preferred).or(by_chance).unwrap_or(&members[0]).0);
        }
        let (won, lost): (Vec<_>, Vec<_>) = (matches.into_iter())
            .partition(|each| each.entry.group.is_none() || winners.contains(&each.index));
        self.state.missed.extend(lost.iter().map(|each| (each.entry.id, Miss::LostGroup)));
        won
    }

    fn admit(&mut self, matches: Vec<Match<'a>>) {
        let (state, budget) = (&mut self.state, self.scan.context_tokens / CONTEXT_PARTS);
        for each in matches {
            let tokens = self.book.compiled[each.index].tokens;
            // An entry that could never fit does not shut out those below it.
            state.is_full |= tokens <= budget && state.spent + tokens > budget;
            if !state.is_full && tokens <= budget && state.charge_book(each.entry, tokens) {
                state.spent += tokens;
                state.admitted.push(each);
            } else {
                state.over_budget.push(each);
            }
        }
    }
}

impl<'a> State<'a> {
    /// Whether the entry fits its own book's budget. The first always does, because editors write
    /// small budgets by default that their authors never see.
    fn charge_book(&mut self, entry: &'a LoreEntry, tokens: usize) -> bool {
        let Some(budget) = entry.book_budget else { return true };
        let spent = self.spent_by_book.entry((entry.persona, &entry.book)).or_default();
        *spent += tokens;
        *spent == tokens || *spent <= budget
    }
}

fn in_prompt_order(mut matches: Vec<Match>) -> Vec<Fired> {
    matches.sort_unstable_by_key(|each| (!each.entry.is_early, each.entry.order, each.index));
    let fired = |Match { entry, key, .. }| Fired {
        id: entry.id,
        text: entry.text.clone(),
        key: key.map(str::to_owned),
        priority: entry.rank(),
        place: entry.place,
        is_steady: entry.is_constant
            && entry.probability >= 100
            && entry.group.is_none()
            && entry.cooldown == 0
            && !entry.must_be_woken,
    };
    matches.into_iter().map(fired).collect()
}
