//! `/server spending`: what the server has used, and its caps.

use std::collections::BTreeMap;

use tabane_domain::{Cap, Money, UserId, text};
use tabane_store::{Spent, SpentRow};

use crate::Result;
use crate::prelude::*;

const LISTED: usize = 5;

command! {
    "server spending", Manager, Home, Spending {
        monthly: Option<String> = text(40),
        member_daily: Option<String> = text(40),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Spending::command()]
}

impl Run for Spending {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let it = cx.here.settings();
        Ok(Subject::of("monthly", as_typed(it.monthly_cap))
            .with("member_daily", as_typed(it.member_daily_cap)))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let monthly = self.monthly.as_deref().map(cap).transpose()?;
        let daily = self.member_daily.as_deref().map(cap).transpose()?;
        let is_change = monthly.is_some() || daily.is_some();
        let mut caps = (cx.here.settings().monthly_cap, cx.here.settings().member_daily_cap);
        if is_change {
            let changed = cx.change_settings(|settings| {
                settings.monthly_cap = monthly.unwrap_or(settings.monthly_cap);
                settings.member_daily_cap = daily.unwrap_or(settings.member_daily_cap);
                (settings.monthly_cap, settings.member_daily_cap)
            });
            caps = changed.await?;
            // Notes that the old cap had paused need not wait out their rest.
            let mut tx = cx.write().await?;
            tx.resume_notes(cx.server()).await?;
            tx.commit().await?;
        }
        let mut lines = if is_change { Vec::new() } else { usage(cx).await? };
        let shown = |cap: Option<Cap>| {
            cap.map_or(phrase!("spending-no-cap").into(), tabane_domain::locale::Argument::from)
        };
        let policy = &cx.engine.services().policy;
        lines.push(phrase!("spending-caps", monthly = shown(caps.0), daily = shown(caps.1)));
        lines.push(match &cx.here.records.setup.own_key {
            Some(own) if !cx.server().is_local() => {
                phrase!("spending-own-key", provider = &own.provider)
            }
            _ => {
                phrase!("spending-operator", budget = policy.budget(), daily = policy.daily_share())
            }
        });
        let model = cx.main_model();
        let info = model.info().await;
        lines.extend(match info.prices {
            None => Some(phrase!("spending-unpriced", model = model.id())),
            Some(_) => info.price_warning(model.id()),
        });
        cx.done_lines(lines.into_iter().map(Some))
    }
}

fn as_typed(cap: Option<Cap>) -> String {
    match cap {
        Some(Cap::Money(money)) => money.to_string(),
        Some(Cap::Tokens(tokens)) => format!("{tokens} tokens"),
        None => "off".to_owned(),
    }
}

/// Reads a typed cap. `None` removes the cap.
pub(super) fn cap(typed: &str) -> Outcome<Option<Cap>> {
    if ["off", "none", "なし", "オフ"].contains(&text::key(typed).as_str()) {
        return Ok(None);
    }
    let cap = Cap::parse(typed).ok_or(phrase!("spending-bad-cap", typed = typed))?;
    Ok(Some(cap).filter(|cap| ![Cap::Money(Money(0)), Cap::Tokens(0)].contains(cap)))
}

async fn usage(cx: &Cx<'_>) -> Outcome<Vec<Phrase>> {
    let rows =
        cx.store().spending(Some(cx.server()), cx.engine.clock().today().first_of_month()).await?;
    let line = |name: String, spent: Spent| {
        let cached = (spent.usage.cache_read * 100).checked_div(spent.usage.prompt).unwrap_or(0);
        let cost = match (spent.unpriced, spent.cost) {
            (0, cost) => phrase!("spending-cost", cost = cost),
            (_, Money(0)) => phrase!("spending-cost-unknown"),
            (_, cost) => phrase!("spending-cost-at-least", cost = cost),
        };
        phrase!(
            "spending-line",
            name = name,
            cost = cost,
            calls = spent.calls,
            tokens = spent.usage.tokens(),
            cached = cached
        )
    };
    let largest = |name: &dyn Fn(&SpentRow) -> Option<String>| {
        let mut sums = BTreeMap::<String, Spent>::new();
        for (name, row) in rows.iter().filter_map(|row| Some((name(row)?, row))) {
            *sums.entry(name).or_default() += row.spent;
        }
        let mut sums: Vec<_> = sums.into_iter().collect();
        sums.sort_by_key(|(_, spent)| std::cmp::Reverse((spent.cost, spent.usage.tokens())));
        sums.into_iter().take(LISTED).map(|(name, spent)| line(name, spent)).collect::<Vec<_>>()
    };
    if rows.is_empty() {
        return Ok(vec![phrase!("spending-none")]);
    }
    let member = |row: &SpentRow| match cx.here.records.people.get(row.user) {
        Some(person) => format!("@{}", person.account.handle),
        None if row.user == UserId::UNASKED => cx.say(phrase!("spending-on-unasked")),
        None => cx.say(phrase!("spending-others")),
    };
    let is_notes = |row: &SpentRow| row.user == UserId::NOTES;
    let whole = largest(&|_| Some(cx.say(phrase!("whole-server"))));
    let notes = largest(&|row| is_notes(row).then(|| cx.say(phrase!("spending-on-notes"))));
    let sections = [
        (phrase!("spending-month"), [whole, notes].concat()),
        (phrase!("spending-by-model"), largest(&|row| Some(row.model.clone()))),
        (phrase!("spending-by-member"), largest(&|row| (!is_notes(row)).then(|| member(row)))),
    ];
    Ok(sections
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .flat_map(|(heading, lines)| [heading].into_iter().chain(lines))
        .collect())
}
