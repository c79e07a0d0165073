//! Caps on what model calls may cost.
//!
//! A call first adds the most that it could cost to each tally, in the database, and afterwards
//! corrects that to what it did cost. So caps hold across turns, processes and crashes.

use jiff::Timestamp;
use jiff::civil::Date;
use tabane_domain::{Cap, Phrase, Prices, ServerId, Usage, UserId, phrase};
use tabane_store::{Amount, Spent, SpentRow, Tally, Tx};

use super::Payer;
use crate::Result;
use crate::services::Services;

/// A call is let through if a reply of this length fits. Demanding room for the longest possible
/// one would make a small cap refuse everything.
const USUAL_REPLY_TOKENS: u64 = 500;
const WARN_AT_PERCENT: i64 = 80;

#[derive(Clone, Copy, Debug, PartialEq)]
enum CapScope {
    Operator,
    Server,
    /// One person in one server.
    Member,
    /// One person in all servers.
    Person,
}

const SCOPES: [CapScope; 4] =
    [CapScope::Operator, CapScope::Server, CapScope::Member, CapScope::Person];

impl CapScope {
    fn tally(self, day: Date, server: ServerId, user: UserId) -> String {
        let month = day.strftime("%Y-%m");
        match self {
            Self::Operator => month.to_string(),
            Self::Server => format!("{month} server {server}"),
            Self::Member => format!("{day} server {server} member {user}"),
            Self::Person => format!("{day} person {user}"),
        }
    }

    fn reached(self, cap: Cap) -> Phrase {
        match self {
            Self::Operator => phrase!("cap-reached-operator", cap = cap),
            Self::Server => phrase!("cap-reached-server", cap = cap),
            Self::Member => phrase!("cap-reached-member", cap = cap),
            Self::Person => phrase!("cap-reached-person", cap = cap),
        }
    }

    fn near(self, cap: Cap) -> Phrase {
        match self {
            Self::Operator => phrase!("cap-near-operator", cap = cap),
            Self::Server => phrase!("cap-near-server", cap = cap),
            Self::Member | Self::Person => phrase!("cap-near-daily", cap = cap),
        }
    }
}

/// How much of `cap` an amount uses, and the cap itself, in the cap's own unit.
fn measure(amount: Amount, cap: Cap) -> (i64, i64) {
    match cap {
        Cap::Money(money) => (amount.cost.0, money.0),
        Cap::Tokens(tokens) => (amount.tokens, tokens as i64),
    }
}

pub(crate) struct Reservation {
    row: SpentRow,
    tallies: Vec<String>,
    caps: Vec<(CapScope, String, Cap)>,
    reserved: Amount,
}

/// Reserves a call's cost against every cap. `most` is the prompt and the whole reply allowance.
pub(super) async fn reserve(
    services: &Services,
    Payer { here, user }: Payer<'_>,
    (model, prices): (&str, Option<Prices>),
    most: Usage,
) -> Result<Reservation> {
    let (policy, settings, server) = (&services.policy, here.settings(), here.server.id);
    let day = services.clock.today();
    let amount = |usage: Usage| Amount {
        cost: prices.map(|it| it.of(usage)).unwrap_or_default(),
        tokens: usage.tokens() as i64,
    };
    let cap = |scope| match scope {
        CapScope::Operator => Some(policy.budget()),
        CapScope::Server => settings.monthly_cap,
        CapScope::Member => settings.member_daily_cap,
        // The daily share is for strangers. Whoever is at the terminal is the operator.
        CapScope::Person => (!server.is_local()).then(|| policy.daily_share()),
    };
    let binds = |cap: &Cap| measure(amount(most), *cap).0 > 0;
    let tallies = SCOPES.map(|scope| scope.tally(day, server, user));
    let caps = SCOPES.into_iter().zip(tallies.clone());
    let caps: Vec<_> =
        caps.filter_map(|(scope, name)| Some((scope, name, cap(scope).filter(binds)?))).collect();

    let reserved = if caps.is_empty() { Amount::default() } else { amount(most) };
    if !caps.is_empty() {
        let usual = amount(Usage { output: most.output.min(USUAL_REPLY_TOKENS), ..most });
        let mut tx = services.store.write_quickly().await?;
        let totals = tx.add_to_tallies(&tallies, reserved, services.clock.now()).await?;
        for (scope, tally, cap) in capped(&caps, &totals) {
            let (total, limit) = measure(tally.total, cap);
            if total - measure(reserved, cap).0 + measure(usual, cap).0 > limit {
                return Err(scope.reached(cap).into());
            }
        }
        tx.commit().await?;
    }
    let row = SpentRow { day, server, user, model: model.to_owned(), spent: Spent::default() };
    Ok(Reservation { row, tallies: tallies.into(), caps, reserved })
}

fn capped<'a>(
    caps: &'a [(CapScope, String, Cap)],
    totals: &'a [Tally],
) -> impl Iterator<Item = (CapScope, &'a Tally, Cap)> {
    caps.iter().filter_map(|(scope, name, cap)| {
        Some((*scope, totals.iter().find(|it| it.name == *name)?, *cap))
    })
}

impl Reservation {
    /// Corrects the tallies to what was spent. Gives a warning for each cap that has just come
    /// near.
    pub async fn settle(self, tx: &mut Tx, spent: Spent, now: Timestamp) -> Result<Vec<Phrase>> {
        let mut correction = Amount { cost: spent.cost, tokens: spent.usage.tokens() as i64 };
        correction.cost.0 -= self.reserved.cost.0;
        correction.tokens -= self.reserved.tokens;
        let totals = tx.add_to_tallies(&self.tallies, correction, now).await?;
        if spent.calls > 0 {
            let Usage { prompt, cache_read, cache_write, output } = spent.usage;
            let counts = [
                ("prompt", prompt),
                ("cache_read", cache_read),
                ("cache_write", cache_write),
                ("output", output),
            ];
            for (kind, count) in counts {
                metrics::counter!("tabane_tokens_total", "model" => self.row.model.clone(), "kind" => kind).increment(count);
            }
            tx.record_spending(&SpentRow { spent, ..self.row }).await?;
        }
        let mut warnings = Vec::new();
        for (scope, tally, cap) in capped(&self.caps, &totals).collect::<Vec<_>>() {
            let (total, limit) = measure(tally.total, cap);
            if total.saturating_mul(100) >= limit.saturating_mul(WARN_AT_PERCENT)
                && tally.warned_of != limit
            {
                tx.note_warning(&tally.name, limit).await?;
                tracing::warn!(?scope, ?cap, "{WARN_AT_PERCENT}% of a spending cap is used");
                warnings.push(scope.near(cap));
            }
        }
        Ok(warnings)
    }
}
