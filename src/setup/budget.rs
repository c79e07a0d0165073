//! The monthly budget, what it buys, and the layout that makes it go further.

use tabane_domain::{Cap, Layout, Named, Phrase, Prices, Usage, phrase};
use tabane_engine::Policy;

use crate::settings::{Change, General};
use crate::wiring::policy;

/// A full window of short messages with the default prompt and tools, and a short reply.
const TYPICAL: Usage = Usage { prompt: 4_000, cache_read: 0, cache_write: 0, output: 150 };
/// The same in a lively conversation, with the `cached` layout.
const TYPICAL_CACHED: Usage = Usage { cache_read: 3_200, cache_write: 400, ..TYPICAL };

/// The budget for a model with these prices. With none, it can only be kept in tokens.
pub struct Budget<'a> {
    pub general: &'a General,
    pub prices: Option<Prices>,
}

impl Budget<'_> {
    pub fn is_needed(&self) -> bool {
        self.prices != Some(Prices::default())
    }

    pub fn help(&self) -> Phrase {
        match self.prices {
            _ if !self.is_needed() => phrase!("setup-budget-free"),
            Some(_) => phrase!("setup-budget-help"),
            None => phrase!("setup-budget-unpriced"),
        }
    }

    /// The amount to take if no other is named. Empty if there is none.
    pub fn usual(&self) -> String {
        let can_bind = |cap: &Cap| self.prices.is_some() || matches!(cap, Cap::Tokens(_));
        let suggested = self.prices.map(|_| Policy::default().budget());
        self.general.monthly_budget.filter(can_bind).or(suggested).map(written).unwrap_or_default()
    }

    /// `None` leaves the budget as it is.
    pub fn read(&self, typed: &str) -> Result<Option<Cap>, Phrase> {
        match self.prices {
            _ if !self.is_needed() => Ok(None),
            None if typed.is_empty() => Ok(None),
            None => {
                let cap = Cap::parse(&format!("{typed} tokens")).or(Cap::parse(typed));
                // So few tokens were surely meant as dollars.
                let is_plausible =
                    |cap: &Cap| matches!(cap, Cap::Tokens(n) if *n >= TYPICAL.tokens());
                cap.filter(is_plausible).map(Some).ok_or(phrase!("setup-budget-in-tokens"))
            }
            Some(_) => Cap::parse(typed).map(Some).ok_or(phrase!("expected-amount")),
        }
    }

    pub fn buys(&self, cap: Cap) -> Vec<Phrase> {
        let [Some(replies), Some(cached)] =
            [TYPICAL, TYPICAL_CACHED].map(|each| self.replies(cap, each))
        else {
            return Vec::new();
        };
        let share = Policy { monthly_budget: Some(cap), ..policy(self.general) }.daily_share();
        let plain = phrase!("setup-budget-buys", budget = cap, replies = replies, share = share);
        let more =
            (cached > replies).then(|| phrase!("setup-budget-buys-cached", replies = cached));
        [plain].into_iter().chain(more).collect()
    }

    /// How many replies a cap pays for, to two significant digits, as it is only an estimate.
    fn replies(&self, cap: Cap, each: Usage) -> Option<u64> {
        let count = match cap {
            Cap::Tokens(tokens) => tokens / each.tokens(),
            Cap::Money(money) => money.0.checked_div(self.prices?.of(each).0)?.unsigned_abs(),
        };
        let step = 10_u64.pow(count.checked_ilog10().unwrap_or(0).saturating_sub(1));
        Some(count / step * step)
    }

    /// The `cached` layout is suggested unless it was declined before.
    pub fn suggests_cached(&self) -> bool {
        self.general.layout != Some(Layout::Classic)
    }

    pub fn changes(&self, cap: Option<Cap>, is_cached: Option<bool>) -> Vec<Change> {
        let cap = cap.filter(|cap| self.general.monthly_budget != Some(*cap));
        let layout = is_cached.map(|it| if it { Layout::Cached } else { Layout::Classic });
        let layout = layout.filter(|layout| self.general.layout != Some(*layout));
        let cap = cap.map(|cap| ("monthly_budget", Some(written(cap))));
        cap.into_iter().chain(layout.map(|it| ("layout", Some(it.name().to_owned())))).collect()
    }
}

fn written(cap: Cap) -> String {
    match cap {
        Cap::Money(money) => money.dollars().to_string(),
        Cap::Tokens(tokens) => format!("{tokens} tokens"),
    }
}
