//! What a call is counted at: the provider's word where that is complete, and otherwise no less
//! than the call may have cost.

use tabane_domain::Usage;
use tabane_llm::Charge;
use tabane_prompt::tokens;
use tabane_store::Spent;

use super::reservation::Claim;

/// How fast a model is taken to reason while it shows nothing. Few hosted ones are faster.
const UNSEEN_TOKENS_PER_SECOND: f64 = 200.0;

/// The sum of a call's attempts. `scale` is the model's tokens for each one of our estimate.
pub(super) fn spent(
    charges: &[Charge],
    Claim { prices, most, .. }: Claim<'_>,
    scale: f64,
) -> Spent {
    let mut sum = Spent::default();
    for charge in charges {
        let usage = usage(charge, most, scale);
        let priced = prices.map(|prices| prices.of(usage)).unwrap_or_default() + charge.fee;
        let cost = match charge.cost {
            Some(reported) if charge.is_final => reported,
            reported => reported.unwrap_or_default().max(priced),
        };
        let estimated = u64::from(!charge.is_final || charge.usage.prompt == 0);
        let unpriced = u64::from(prices.is_none() && charge.cost.is_none());
        sum += Spent { calls: 1, usage, cost, estimated, unpriced };
    }
    sum
}

fn usage(charge: &Charge, most: Usage, scale: f64) -> Usage {
    let mut usage = charge.usage;
    if usage.prompt == 0 {
        usage.prompt = most.prompt;
    }
    if !charge.is_final {
        let seen = (tokens::estimate(&charge.written) as f64 * scale.max(1.0)) as u64;
        let unseen = (charge.unseen.as_secs_f64() * UNSEEN_TOKENS_PER_SECOND) as u64;
        usage.output = usage.output.max(seen).max((seen + unseen).min(most.output));
    }
    usage
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tabane_domain::{Money, Prices};

    use super::*;

    #[test]
    fn what_was_not_reported_is_estimated_from_above() {
        let tokens = |prompt, output| Usage { prompt, output, ..Usage::default() };
        let prices = Some(Prices { input: 1.0, output: 10.0, ..Prices::default() });
        let claim =
            Claim { billing: Default::default(), model: "", prices, most: tokens(900, 4000) };
        let nothing = Charge::default;
        let wrote = || Charge { written: "123".repeat(100), ..nothing() };
        let whole = || Charge { usage: tokens(800, 50), is_final: true, ..wrote() };
        let seconds = Duration::from_secs;
        for (charge, usage, cost) in [
            (nothing(), tokens(900, 0), 900),
            (wrote(), tokens(900, 150), 2400),
            (Charge { usage: tokens(800, 1), ..wrote() }, tokens(800, 150), 2300),
            (Charge { usage: tokens(800, 700), ..wrote() }, tokens(800, 700), 7800),
            (Charge { unseen: seconds(2), ..wrote() }, tokens(900, 550), 6400),
            (Charge { unseen: seconds(120), ..nothing() }, tokens(900, 4000), 40_900),
            (Charge { cost: Some(Money(7)), ..wrote() }, tokens(900, 150), 2400),
            (Charge { unseen: seconds(120), ..whole() }, tokens(800, 50), 1300),
            (Charge { cost: Some(Money(7)), ..whole() }, tokens(800, 50), 7),
            (Charge { fee: Money(7), ..whole() }, tokens(800, 50), 1307),
        ] {
            let estimated = u64::from(!charge.is_final);
            let expected = Spent { calls: 1, usage, cost: Money(cost), estimated, unpriced: 0 };
            assert_eq!(spent(std::slice::from_ref(&charge), claim, 1.5), expected, "{charge:?}");
        }
    }
}
