//! `/tool estimate cost`: the next request by block, and what a reply costs.

use tabane_domain::{Layout, Money, Prices, Usage, text};
use tabane_engine::Plan;
use tabane_llm::PriceSource;
use tabane_prompt::BlockId;

use crate::prelude::*;

const BAR_CELLS: usize = 12;
const USUAL_REPLY_TOKENS: u64 = 150;

command! {
    "tool estimate cost", Anyone, Reading, Estimate {
        #[Selected] persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Estimate::command()]
}

impl Run for Estimate {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona_or_lead(self.persona.as_deref())?;
        let plan = cx.engine.inspector().preview(cx.caller, persona.id, None, None).await?;
        let other =
            if plan.report.layout == Layout::Classic { Layout::Cached } else { Layout::Classic };
        let other = match plan.report.preset {
            // No layout would take a preset's place.
            Some(_) => None,
            None => {
                cx.engine.inspector().preview(cx.caller, persona.id, None, Some(other)).await.ok()
            }
        };
        let (report, info) = (&plan.report, &plan.call.info);

        let heading = phrase!(
            "estimate-heading",
            name = &persona.name,
            model = plan.call.model.id(),
            tokens = report.tokens(),
            context = report.context_tokens
        );
        let mut lines = Vec::new();
        for plan in [&plan].into_iter().chain(&other) {
            let layout = plan.report.layout;
            let label = if layout == report.layout {
                phrase!("estimate-in-use")
            } else {
                phrase!("estimate-other")
            };
            let line = match info.prices {
                Some(prices) => {
                    let (cold, warm) = costs(plan, prices);
                    phrase!("estimate-priced", cold = cold, warm = warm)
                }
                None => phrase!("estimate-unpriced-layout"),
            };
            lines.push(
                line.with("layout", label.with("layout", plan.report.arrangement()))
                    .with("tokens", plan.report.tokens())
                    .with("stable", plan.report.stable_tokens()),
            );
        }
        lines.push(match info.prices {
            None => phrase!("estimate-unknown-price"),
            Some(_) if info.price_source == PriceSource::Table => phrase!(
                "estimate-dated-price",
                reply = USUAL_REPLY_TOKENS,
                date = tabane_llm::PRICES_DATE
            ),
            Some(_) => phrase!("estimate-price", reply = USUAL_REPLY_TOKENS),
        });
        lines.extend(info.price_warning(plan.call.model.id()));
        lines.push(if plan.is_calibrated {
            phrase!("estimate-corrected")
        } else {
            phrase!("estimate-approximate")
        });
        let text = format!(
            "{}\n```\n{}\n```\n{}",
            cx.say(heading),
            table(&plan),
            cx.answer_lines(lines).text
        );
        Ok(Reply::Answer(Answer { text, ..Answer::default() }))
    }
}

/// A reply's price with nothing cached, and right after another one.
fn costs(plan: &Plan, prices: Prices) -> (Money, Money) {
    let stable = Some(plan.report.stable_tokens())
        .filter(|&size| size >= plan.call.info.cache_min_tokens)
        .unwrap_or(0) as u64;
    let usage = Usage {
        prompt: plan.report.tokens() as u64,
        output: USUAL_REPLY_TOKENS,
        ..Usage::default()
    };
    (
        prices.of(Usage { cache_write: stable, ..usage }),
        prices.of(Usage { cache_read: stable, ..usage }),
    )
}

fn table(plan: &Plan) -> String {
    let report = &plan.report;
    let blocks = BlockId::ALL.iter().map(|&block| (block.name(), report.tokens_of(block)));
    let rows: Vec<_> =
        blocks.chain([("tools", report.tool_tokens)]).filter(|&(_, tokens)| tokens > 0).collect();
    let largest = rows.iter().map(|row| row.1).max().unwrap_or(1);
    let line = |(name, tokens): (&str, usize)| {
        let bar = "█".repeat((tokens * BAR_CELLS).div_ceil(largest));
        let share = tokens as f64 * 100.0 / report.context_tokens as f64;
        let price = plan
            .call
            .info
            .prices
            .map(|it| it.of(Usage { prompt: tokens as u64, ..Usage::default() }).to_string());
        let line = format!(
            "{name:<15} {bar:<BAR_CELLS$} {:>7} {share:>5.1}% {}",
            text::grouped(tokens as i64),
            price.unwrap_or_default()
        );
        line.trim_end().to_owned()
    };
    rows.into_iter().map(line).collect::<Vec<_>>().join("\n")
}
