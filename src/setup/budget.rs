//! The monthly budget, what it buys, and the layout that makes it go further.

use tabane_domain::{Cap, Layout, Named, Phrase, Prices, Usage, phrase, refuse};
use tabane_engine::Policy;
use tabane_llm::Model;

use super::dialogue::Dialogue;
use crate::settings::{Change, General};
use crate::wiring::policy;

/// A full window of short messages with the default prompt and tools, and a short reply.
const TYPICAL: Usage = Usage { prompt: 4_000, cache_read: 0, cache_write: 0, output: 150 };
/// The same in a lively conversation, with the `cached` layout.
const TYPICAL_CACHED: Usage = Usage { cache_read: 3_200, cache_write: 400, ..TYPICAL };

pub async fn choose(
    dialogue: &Dialogue,
    general: &General,
    model: &Model,
) -> Result<Vec<Change>, Phrase> {
    let info = model.info().await;
    let prices = info.prices;
    info.price_warning(model.id()).iter().for_each(|warning| dialogue.tell(warning));
    let mut changes = Vec::new();
    if prices == Some(Prices::default()) {
        dialogue.tell(&phrase!("setup-budget-free"));
    } else if let Some(cap) = ask_budget(dialogue, general.monthly_budget, prices).await? {
        if let [Some(replies), Some(cached)] =
            [TYPICAL, TYPICAL_CACHED].map(|it| replies(cap, prices, it))
        {
            let share = Policy { monthly_budget: Some(cap), ..policy(general) }.daily_share();
            dialogue.tell(&phrase!(
                "setup-budget-buys",
                budget = cap,
                replies = replies,
                share = share
            ));
            if cached > replies {
                dialogue.tell(&phrase!("setup-budget-buys-cached", replies = cached));
            }
        }
        if general.monthly_budget != Some(cap) {
            changes.push(("monthly_budget", Some(written(cap))));
        }
    }
    if !model.is_starter() {
        dialogue.screen.blank_line();
        dialogue.tell(&phrase!("setup-layout-help"));
        let was_declined = general.layout == Some(Layout::Classic);
        let is_cached = dialogue.confirm(&phrase!("setup-layout"), !was_declined).await?;
        let layout = if is_cached { Layout::Cached } else { Layout::Classic };
        if general.layout != Some(layout) {
            changes.push(("layout", Some(layout.name().to_owned())));
        }
    }
    Ok(changes)
}

async fn ask_budget(
    dialogue: &Dialogue,
    current: Option<Cap>,
    prices: Option<Prices>,
) -> Result<Option<Cap>, Phrase> {
    let (help, label, suggested) = match prices {
        Some(_) => (
            phrase!("setup-budget-help"),
            phrase!("setup-budget"),
            written(Policy::default().budget()),
        ),
        None => (phrase!("setup-budget-unpriced"), phrase!("setup-budget-tokens"), String::new()),
    };
    dialogue.tell(&help);
    let can_bind = |cap: &Cap| prices.is_some() || matches!(cap, Cap::Tokens(_));
    let default = current.filter(can_bind).map_or(suggested, written);
    let read = |typed: &str| match prices {
        None if typed.is_empty() => Ok(None),
        None => {
            let cap = Cap::parse(&format!("{typed} tokens")).or(Cap::parse(typed));
            // So few tokens were surely meant as dollars.
            let is_plausible = |cap: &Cap| matches!(cap, Cap::Tokens(n) if *n >= TYPICAL.tokens());
            cap.filter(is_plausible).map(Some).ok_or(phrase!("setup-budget-in-tokens"))
        }
        Some(_) => match Cap::parse(typed) {
            None => refuse!("expected-amount"),
            cap => Ok(cap),
        },
    };
    dialogue.ask(&label, &default, read).await
}

fn written(cap: Cap) -> String {
    match cap {
        Cap::Money(money) => money.dollars().to_string(),
        Cap::Tokens(tokens) => format!("{tokens} tokens"),
    }
}

/// How many replies a cap pays for, to two significant digits, as it is only an estimate.
fn replies(cap: Cap, prices: Option<Prices>, each: Usage) -> Option<u64> {
    let count = match cap {
        Cap::Tokens(tokens) => tokens / each.tokens(),
        Cap::Money(money) => money.0.checked_div(prices?.of(each).0)?.unsigned_abs(),
    };
    let step = 10_u64.pow(count.checked_ilog10().unwrap_or(0).saturating_sub(1));
    Some(count / step * step)
}
