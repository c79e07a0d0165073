//! Chooses each token of a reply.
//!
//! A model this small wanders when it is given much freedom, and repeats itself when it is given
//! little. So unlikely tokens are cut off hard, and only the continuation of a phrase that it has
//! said before is penalised. A penalty on single tokens would also keep it from quoting a name or
//! a fact out of its prompt.

use std::collections::HashMap;

use super::chat::Prompt;

pub(crate) const DEFAULT_TEMPERATURE: f32 = 0.5;
/// A token must be at least this likely, as a share of the likeliest.
const MIN_SHARE: f32 = 0.1;
/// Phrases up to this many tokens may be said again freely.
const FREE_REPEAT: usize = 3;
/// What the first token past that costs in logits, and how the cost grows with each further one.
const REPEAT_COST: f32 = 0.8;
const REPEAT_GROWTH: f32 = 1.75;
const MAX_COUNTED_REPEAT: usize = 16;

pub(crate) struct Sampler {
    temperature: f32,
    random: fastrand::Rng,
    earlier_replies: Vec<Vec<u32>>,
    reply: Vec<u32>,
}

impl Sampler {
    pub fn new(prompt: &Prompt, temperature: f32, seed: u64) -> Self {
        let replies = prompt.replies.iter().filter_map(|reply| prompt.tokens.get(reply.clone()));
        Self {
            temperature: temperature.clamp(1e-4, 2.0),
            random: fastrand::Rng::with_seed(seed),
            earlier_replies: replies.map(<[u32]>::to_vec).collect(),
            reply: Vec::new(),
        }
    }

    /// Chooses the next token. `None` if no logit is a number, which damaged weights can cause.
    pub fn next(&mut self, mut logits: Vec<f32>, forbidden: &[u32]) -> Option<u32> {
        let forbidden = forbidden.iter().map(|&token| (token, f32::INFINITY));
        for (token, cost) in self.repeat_costs().into_iter().chain(forbidden) {
            if let Some(logit) = logits.get_mut(token as usize) {
                *logit -= cost;
            }
        }
        let best = logits.iter().copied().fold(f32::MIN, f32::max);
        let floor = best + MIN_SHARE.ln();
        let candidates: Vec<(u32, f32)> = (0..)
            .zip(logits)
            .filter(|&(_, logit)| logit >= floor)
            .map(|(token, logit)| (token, ((logit - best) / self.temperature).exp()))
            .filter(|&(_, weight)| weight > 0.0)
            .collect();
        let mut left = self.random.f32() * candidates.iter().map(|(_, weight)| weight).sum::<f32>();
        let drawn = candidates.iter().find(|(_, weight)| {
            left -= weight;
            left <= 0.0
        });
        let &(token, _) = drawn.or(candidates.last())?;
        self.reply.push(token);
        Some(token)
    }

    /// The tokens that would lengthen a repeated phrase, and what each costs.
    fn repeat_costs(&self) -> HashMap<u32, f32> {
        let mut costs = HashMap::new();
        for said in self.earlier_replies.iter().chain([&self.reply]) {
            for (position, &token) in said.iter().enumerate() {
                let backwards = said[..position].iter().rev().zip(self.reply.iter().rev());
                let repeated =
                    backwards.take(MAX_COUNTED_REPEAT).take_while(|(a, b)| a == b).count();
                if let Some(excess) = repeated.checked_sub(FREE_REPEAT) {
                    let cost: &mut f32 = costs.entry(token).or_default();
                    *cost = cost.max(REPEAT_COST * REPEAT_GROWTH.powi(excess as i32));
                }
            }
        }
        costs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sampler(tokens: &[u32], is_own_reply: bool, temperature: f32) -> Sampler {
        let replies = is_own_reply.then_some(0..tokens.len()).into_iter().collect();
        Sampler::new(
            &Prompt { tokens: tokens.to_vec(), replies, openings: Vec::new() },
            temperature,
            7,
        )
    }

    /// Twelve tokens from a model that likes to count upwards from 1, with 0 a close second.
    fn count_up(mut sampler: Sampler) -> Vec<u32> {
        let step = |expected: usize| {
            let mut logits = vec![0.0; 16];
            (logits[expected], logits[0]) = (10.0, 8.0);
            sampler.next(logits, &[]).unwrap()
        };
        (1..=12).map(step).collect()
    }

    #[test]
    fn it_quotes_others_freely_but_does_not_repeat_itself_at_length() {
        let phrase: Vec<u32> = (1..=12).collect();
        assert_eq!(count_up(sampler(&phrase, false, 0.0)), phrase);
        assert_eq!(count_up(sampler(&phrase, true, 0.0))[..6], [1, 2, 3, 4, 5, 0]);
    }

    #[test]
    fn unlikely_and_forbidden_tokens_are_never_drawn() {
        let mut drawn = [0; 4];
        let mut sampler = sampler(&[], false, 2.0);
        for _ in 0..200 {
            sampler.reply.clear();
            drawn[sampler.next(vec![9.0, 5.0, 4.5, 2.0], &[0]).unwrap() as usize] += 1;
        }
        assert!(matches!(drawn, [0, (50..), (50..), 0]), "{drawn:?}");
    }

    #[test]
    fn logits_that_are_not_numbers_give_no_token() {
        assert_eq!(sampler(&[], false, 0.5).next(vec![f32::NAN; 4], &[]), None);
    }
}
