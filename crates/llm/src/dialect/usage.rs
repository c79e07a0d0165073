//! What a provider reports of tokens and money, read so that none of it goes missing.

use serde_json::Value;
use tabane_domain::{Money, Usage};

use super::count;
use crate::Charge;

const MAX_DOLLARS: f64 = 1e4;

/// The usage of both OpenAI APIs, which differ only in what they call the two sides. True if it
/// tells of reasoning.
pub(crate) fn openai(usage: &Value, input: &str, output: &str, charge: &mut Charge) -> bool {
    let details = &usage[format!("{input}_tokens_details")];
    let reasoning = count(&usage[format!("{output}_tokens_details")]["reasoning_tokens"])
        .max(count(&usage["reasoning_tokens"]));
    let parts = Usage {
        prompt: count(&usage[format!("{input}_tokens")]),
        cache_read: count(&details["cached_tokens"]).max(count(&usage["prompt_cache_hit_tokens"])),
        cache_write: count(&details["cache_write_tokens"]),
        output: including(count(&usage[format!("{output}_tokens")]), reasoning),
    };
    note_tokens(parts, count(&usage["total_tokens"]), charge);
    note_cost(usage, charge);
    reasoning > 0
}

/// A count with a part that should be in it. A part that is the larger was left out.
fn including(whole: u64, part: u64) -> u64 {
    if part > whole { whole + part } else { whole }
}

/// Keeps a report of tokens. What `total` has beyond the parts is reasoning, unless the prompt is
/// the part that is missing.
pub(super) fn note_tokens(mut usage: Usage, total: u64, charge: &mut Charge) {
    usage.prompt = including(usage.prompt, usage.cache_read + usage.cache_write);
    let rest = total.saturating_sub(usage.tokens());
    *(if usage.prompt == 0 { &mut usage.prompt } else { &mut usage.output }) += rest;
    // Some servers send zeros for what they did not count, or leave out what they have sent before.
    if usage.tokens() > 0 {
        charge.is_final |= usage.output > 0;
        charge.usage = Usage { output: usage.output.max(charge.usage.output), ..usage };
    }
}

/// Keeps a router's report of money. With the operator's own key at the maker, `cost` is only the
/// router's fee, and the maker bills the rest. Otherwise the upstream figure is a part of `cost`.
pub(super) fn note_cost(usage: &Value, charge: &mut Charge) {
    let money = |value: &Value| {
        let dollars = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
        (dollars > 0.0 && dollars < MAX_DOLLARS).then(|| Money::from_dollars(dollars))
    };
    let details = &usage["cost_details"];
    let sides = details.as_object().into_iter().flatten();
    let sides = sides.filter(|(name, _)| name.starts_with("upstream_inference_"));
    let sides = sides.filter(|(name, _)| *name != "upstream_inference_cost");
    let sides = sides.filter_map(|(_, value)| money(value)).reduce(|sum, side| sum + side);
    let upstream = money(&details["upstream_inference_cost"]).or(sides);
    let (cost, is_own_key) = (&usage["cost"], usage["is_byok"].as_bool());
    // Zero is what some servers send for unknown, but from a router that names the key it means free.
    let free = (cost.as_f64() == Some(0.0) && is_own_key == Some(false)).then(Money::default);
    let own = money(cost).or(money(&cost["total_cost"])).or(free);
    match (upstream, is_own_key.unwrap_or(upstream > own)) {
        (Some(upstream), true) => charge.cost = Some(upstream + own.unwrap_or_default()),
        (None, true) => charge.fee = own.unwrap_or(charge.fee),
        (_, false) => charge.cost = own.max(upstream).or(charge.cost),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(usage: &Value) -> Charge {
        let mut charge = Charge::default();
        openai(usage, "prompt", "completion", &mut charge);
        charge
    }

    #[test]
    fn tokens_that_a_server_reports_outside_the_two_counts_are_added() {
        let reasoning = |count: u64| json!({"reasoning_tokens": count});
        for (mut usage, expected) in [
            (json!({"total_tokens": 110}), (100, 10)),
            (json!({"total_tokens": 50}), (100, 10)),
            (json!({"total_tokens": 900}), (100, 800)),
            (json!({"completion_tokens_details": reasoning(8)}), (100, 10)),
            (json!({"completion_tokens_details": reasoning(70)}), (100, 80)),
            (json!({"completion_tokens_details": reasoning(70), "total_tokens": 180}), (100, 80)),
            (json!({"prompt_tokens_details": {"cached_tokens": 400}}), (500, 10)),
            (json!({"prompt_tokens": 0}), (0, 10)),
            (json!({"prompt_tokens": null, "total_tokens": 60}), (50, 10)),
        ] {
            let fields = usage.as_object_mut().unwrap();
            fields.entry("prompt_tokens").or_insert(100.into());
            fields.insert("completion_tokens".into(), 10.into());
            let Usage { prompt, output, .. } = read(&usage).usage;
            assert_eq!((prompt, output), expected, "{usage}");
        }
    }

    #[test]
    fn an_upstream_charge_is_counted_once() {
        let upstream = json!({"upstream_inference_cost": 0.3});
        let sides = json!({"upstream_inference_prompt_cost": 0.1,
                           "upstream_inference_completions_cost": 0.2});
        for (usage, cost, fee) in [
            (json!({"cost": 0, "is_byok": true, "cost_details": upstream}), Some(0.3), 0.0),
            (json!({"cost": 0.01, "is_byok": true, "cost_details": upstream}), Some(0.31), 0.0),
            (json!({"cost": 0.01, "is_byok": true, "cost_details": sides}), Some(0.31), 0.0),
            (json!({"cost": 0.01, "cost_details": upstream}), Some(0.31), 0.0),
            (json!({"cost": 0.3, "is_byok": false, "cost_details": upstream}), Some(0.3), 0.0),
            (json!({"cost": "0.3", "cost_details": upstream}), Some(0.3), 0.0),
            (json!({"cost": 0.01, "is_byok": true}), None, 0.01),
            (json!({"cost": 0}), None, 0.0),
            (json!({"cost": 0, "is_byok": false}), Some(0.0), 0.0),
            (json!({"cost": {"total_cost": 0.3}}), Some(0.3), 0.0),
            (json!({"cost": -1}), None, 0.0),
        ] {
            let expected = (cost.map(Money::from_dollars), Money::from_dollars(fee));
            assert_eq!((read(&usage).cost, read(&usage).fee), expected, "{usage}");
        }
    }
}
