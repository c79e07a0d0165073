//! Spending, summed by day, server and model, beside the caps.

use std::collections::{BTreeMap, HashMap};

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;
use tabane_domain::{Cap, Locale, ServerId, UserId, phrase};
use tabane_store::{ServerRecord, Spent, SpentRow};

use super::Inspector;
use crate::Result;
use crate::calls::notes_share;

/// The days that the ledger covers: enough to hold the whole of this month.
const DAYS: usize = 31;

#[derive(Serialize)]
pub struct Ledger {
    /// The days covered, in UTC, ending today.
    pub days: Vec<Date>,
    /// All spending together. Its caps are the operator's: the budget, and one person's daily
    /// share.
    pub total: Line,
    /// The part of that which went on notes, with their share of the budget.
    pub notes: Line,
    pub by_server: Vec<Line>,
    pub by_model: Vec<Line>,
}

#[derive(Default, Serialize)]
pub struct Line {
    pub name: String,
    pub by_day: Vec<Spent>,
    pub month: Spent,
    pub monthly_cap: Option<Cap>,
    pub daily_cap: Option<Cap>,
}

impl Inspector {
    pub async fn ledger(&self, locale: Locale) -> Result<Ledger> {
        let today = self.services.clock.today();
        let mut days: Vec<_> = today.series(-1.day()).take(DAYS).collect();
        days.reverse();
        let rows =
            self.services.store.spending(None, days.first().copied().unwrap_or(today)).await?;
        let servers = self.browsable_servers().await?;
        let servers: HashMap<ServerId, ServerRecord> =
            servers.into_iter().map(|server| (server.id, server)).collect();

        let mut by_server = Vec::new();
        // DMs share one line, so that nobody's use of them shows.
        let listed =
            |row: &SpentRow| servers.contains_key(&row.server.home()).then_some(row.server);
        for (id, mut line) in lines(&rows, &days, listed) {
            line.name = phrase!("web-unlisted-servers").text(locale);
            if let Some((id, home)) = id.and_then(|id| Some((id, servers.get(&id.home())?))) {
                line.name = match id.is_playground() {
                    true => phrase!("web-playground-of", name = &home.name).text(locale),
                    false => home.name.clone(),
                };
                if let Some(records) = self.services.store.records(home.id).await? {
                    line.monthly_cap = records.setup.settings.monthly_cap;
                    line.daily_cap = records.setup.settings.member_daily_cap;
                }
            }
            by_server.push(line);
        }
        let by_model = lines(&rows, &days, |row| row.model.clone());
        let policy = &self.services.policy;
        Ok(Ledger {
            total: Line {
                monthly_cap: Some(policy.budget()),
                daily_cap: Some(policy.daily_share()),
                ..line(rows.iter(), &days)
            },
            notes: Line {
                monthly_cap: Some(notes_share(policy.budget())),
                ..line(rows.iter().filter(|row| row.user == UserId::NOTES), &days)
            },
            by_server,
            by_model: by_model.into_iter().map(|(name, line)| Line { name, ..line }).collect(),
            days,
        })
    }
}

/// One line for each key, the dearest first.
fn lines<K: Ord>(rows: &[SpentRow], days: &[Date], key: impl Fn(&SpentRow) -> K) -> Vec<(K, Line)> {
    let mut groups = BTreeMap::<K, Vec<&SpentRow>>::new();
    rows.iter().for_each(|row| groups.entry(key(row)).or_default().push(row));
    let mut lines: Vec<_> =
        groups.into_iter().map(|(key, rows)| (key, line(rows.into_iter(), days))).collect();
    lines.sort_by_key(|(_, it)| std::cmp::Reverse((it.month.cost, it.month.usage.tokens())));
    lines
}

fn line<'a>(rows: impl Iterator<Item = &'a SpentRow>, days: &[Date]) -> Line {
    let mut line = Line { by_day: vec![Spent::default(); days.len()], ..Line::default() };
    let month = days.last().map(|today| today.first_of_month());
    for SpentRow { day, spent, .. } in rows {
        let of_day = days.binary_search(day).ok().and_then(|index| line.by_day.get_mut(index));
        let of_month = (Some(day.first_of_month()) == month).then_some(&mut line.month);
        for sum in of_day.into_iter().chain(of_month) {
            *sum += *spent;
        }
    }
    line
}
