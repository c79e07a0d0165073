//! How likely each candidate message is to hold the answer, as log-odds.
//!
//! An answer often shares no word with the question, but follows a message that does. So a message
//! is judged with its neighbours and the same hour's talk, and by who said it and when.

use std::collections::{HashMap, HashSet};

use tabane_domain::{MessageId, UserId};

use crate::entry::IndexHeader;
use crate::query::Query;
use crate::tally::{Strengths, total};
use crate::traits;

const OWN: f32 = 1.7;
const WITH_NEIGHBOURS: f32 = 3.1;
const ANSWERS_A_MATCH: f32 = 1.2;
const TWO_AFTER: f32 = 0.9;
const JUST_BEFORE: f32 = 0.3;
const SITTING: f32 = 1.9;
const PHRASE: f32 = 0.6;
const MEANING: f32 = 3.0;
const NEIGHBOURS_MEANING: f32 = 0.12;
const NAMED_AUTHOR: f32 = 2.6;
const ASKER: f32 = 1.5;
/// What advice should heed, though it may share no word with the request.
const ADVICE_NEED: f32 = 5.0;
const ADVICE_LIMIT: f32 = 4.0;
const ADVICE_TASTE: f32 = 2.5;
/// A taste or a limit, when the question is what someone likes or dislikes.
const ASKED_FOR: f32 = 1.0;
/// The penalty on a line that is said again and again, for each doubling.
const REPEATED: f32 = 0.5;
/// The share of a neighbour's match that counts, by its distance: three before, to two after.
const NEIGHBOURS: [(isize, f32); 5] = [(-3, 0.55), (-2, 0.7), (-1, 1.0), (1, 0.7), (2, 0.5)];
const SITTING_MINUTES: i64 = 60;
const SHORT_TOKENS: u32 = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    pub header: IndexHeader,
    pub strengths: Strengths,
    /// How near its vector is, from 0 to 1.
    pub meaning: f32,
    /// Whether two of the query's words stand side by side in it.
    pub has_phrase: bool,
    /// Whether the candidate before it is the message before it.
    pub follows: bool,
    /// Its terms, if it was shortlisted.
    pub terms: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Relevance {
    /// By its words, meaning, place and date alone: 0 if nothing ties it to the query.
    pub subject: f32,
    /// How promising the messages around it are.
    pub lead: f32,
    /// With its author and the signs that it tells something.
    pub odds: f32,
    /// It is only a reaction, and neither asked about nor the answer to a question that is.
    pub is_filler: bool,
    /// It is a short line, and nothing but its author ties it to the query.
    pub is_aimless: bool,
}

pub(crate) fn minutes_between(earlier: MessageId, later: MessageId) -> i64 {
    later.sent_at().duration_since(earlier.sent_at()).as_mins()
}

/// The relevance of each candidate. `all` is sorted by channel, then id.
pub(crate) fn judge(
    all: &[Candidate],
    query: &Query,
    worth: &Strengths,
    named: &HashSet<UserId>,
) -> Vec<Relevance> {
    let own: Vec<f32> = all.iter().map(|it| total(&it.strengths, worth)).collect();
    let best = own.iter().copied().fold(f32::EPSILON, f32::max);
    let session_scores = session_scores(all, worth);
    let best_sitting = session_scores.iter().copied().fold(f32::EPSILON, f32::max);
    let newest = all.iter().map(|it| it.header.id).max().unwrap_or_default();
    let mut repeats: HashMap<u32, f32> = HashMap::new();
    all.iter()
        .filter(|it| it.header.terms_checksum != 0)
        .for_each(|it| *repeats.entry(it.header.terms_checksum).or_default() += 1.0);
    let judge_one = |(at, candidate): (usize, &Candidate)| {
        let header = &candidate.header;
        let before = answered(all, at).or_else(|| neighbour(all, at, -1));
        let near = NEIGHBOURS.map(|(step, share)| {
            (if step == -1 { before } else { neighbour(all, at, step) }, share)
        });
        let mut pooled = candidate.strengths;
        let mut meaning = candidate.meaning;
        for (other, share) in near.iter().filter_map(|&(other, share)| Some((&all[other?], share)))
        {
            pooled
                .iter_mut()
                .zip(other.strengths)
                .for_each(|(own, its)| *own = own.max(its * share));
            meaning += other.meaning * share * NEIGHBOURS_MEANING;
        }
        let own_of = |other: Option<usize>| other.map_or(0.0, |other| own[other]);
        let question = before.filter(|&other| all[other].header.has(traits::ASKS));
        let words = OWN * own[at]
            + WITH_NEIGHBOURS * total(&pooled, worth)
            + ANSWERS_A_MATCH * own_of(question)
            + TWO_AFTER * own_of(near[1].0)
            + JUST_BEFORE * own_of(near[3].0);
        let subject = words / best
            + SITTING * session_scores[at] / best_sitting
            + PHRASE * f32::from(candidate.has_phrase)
            + MEANING * meaning
            + dated(query, header.id);
        let author = match query.asker {
            _ if named.contains(&header.author) => NAMED_AUTHOR,
            Some(asker) if asker == header.author => ASKER,
            _ => 0.0,
        };
        let personal = if author > 0.0 { personal(header, query) } else { 0.0 };
        // Of two that say much the same, the later may be a correction.
        let recency =
            0.2 / (1.0 + minutes_between(header.id, newest) as f32 / (30.0 * 24.0 * 60.0));
        let informativeness = informativeness(header, query) + 0.4 * f32::from(question.is_some());
        let repeat_penalty =
            REPEATED * repeats.get(&header.terms_checksum).map_or(0.0, |times| times.log2());
        Relevance {
            subject,
            lead: subject + 0.3 * author - repeat_penalty,
            odds: subject + author + personal + recency + informativeness - repeat_penalty,
            is_filler: header.has(traits::IDLE) && own[at] == 0.0 && own_of(question) == 0.0,
            is_aimless: subject == 0.0 && personal == 0.0 && header.tokens < SHORT_TOKENS,
        }
    };
    all.iter().enumerate().map(judge_one).collect()
}

fn neighbour(all: &[Candidate], at: usize, step: isize) -> Option<usize> {
    let other = at.checked_add_signed(step)?;
    all.get(at.min(other) + 1..=at.max(other))?.iter().all(|it| it.follows).then_some(other)
}

/// The candidate that a message replies to. In a busy channel it answers that, not what came before
/// it.
fn answered(all: &[Candidate], at: usize) -> Option<usize> {
    let key = (all[at].header.channel, all[at].header.reply_to?);
    all.binary_search_by_key(&key, |it| (it.header.channel, it.header.id)).ok()
}

/// For each candidate, how much of the query was said within the same hour in its channel.
fn session_scores(all: &[Candidate], worth: &Strengths) -> Vec<f32> {
    let mut scores = Vec::with_capacity(all.len());
    while let Some(first) = all.get(scores.len()).map(|it| &it.header) {
        let session = all[scores.len()..].iter().take_while(|it| {
            it.header.channel == first.channel
                && minutes_between(first.id, it.header.id) < SITTING_MINUTES
        });
        let (mut said, mut length) = (Strengths::default(), 0);
        for candidate in session {
            said.iter_mut().zip(candidate.strengths).for_each(|(said, its)| *said = said.max(its));
            length += 1;
        }
        scores.resize(scores.len() + length, total(&said, worth));
    }
    scores
}

fn dated(query: &Query, message: MessageId) -> f32 {
    let Some(period) = &query.period else { return 0.0 };
    let weight = match period.days {
        _ if !query.intent.is_question => 1.0,
        ..=2 => 4.5,
        3..=31 => 3.4,
        _ => 0.5,
    };
    weight * period.closeness(message)
}

/// What a message gains by telling a taste or a limit of someone whom the query is about.
fn personal(header: &IndexHeader, query: &Query) -> f32 {
    let is_wanted = |sign| header.has(sign & query.intent.personal);
    match query.intent.wants_advice {
        true if is_wanted(traits::NEED) => ADVICE_NEED,
        true if is_wanted(traits::LIMIT) => ADVICE_LIMIT,
        true if is_wanted(traits::TASTE) => ADVICE_TASTE,
        false if is_wanted(traits::NEED | traits::LIMIT | traits::TASTE) => ASKED_FOR,
        _ => 0.0,
    }
}

fn informativeness(header: &IndexHeader, query: &Query) -> f32 {
    let signs = [
        (traits::ASKS, -0.3),
        (traits::FIRST_PERSON, 0.3),
        (traits::DATED, if query.intent.asks_when { 2.0 } else { 0.4 }),
        (traits::SPECIFIC, 0.6),
        (traits::ONLY_CHATTER, -1.0),
    ];
    signs.into_iter().filter(|sign| header.has(sign.0)).map(|sign| sign.1).sum()
}
