//! Spending, summed by day, server and model, beside the caps.

use std::collections::{BTreeMap, HashMap};

use futures_util::future::join_all;
use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;
use tabane_domain::{Cap, Locale, Money, Phrase, Prices, ServerId, UserId, phrase};
use tabane_llm::ModelInfo;
use tabane_store::{Amount, ServerRecord, Spent, SpentRow};

use super::Inspector;
use crate::Result;
use crate::calls::ledger::Counted;
use crate::calls::notes_share;

/// The days that the ledger covers: enough to hold the whole of this month.
const DAYS: usize = 31;

#[derive(Serialize)]
pub struct Ledger {
    /// The days covered, in UTC, ending today.
    pub days: Vec<Date>,
    /// All that the operator pays. Its caps are the operator's: the budget, and one person's daily
    /// share.
    pub total: Line,
    /// The part of that which went on notes, with their share of the budget.
    pub notes: Line,
    pub by_server: Vec<Line>,
    pub by_model: Vec<Line>,
    /// What servers have paid with their own keys, which is in no other line.
    pub own_keys: Vec<Line>,
    /// Which prices are unknown, and what binds those models.
    pub remarks: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Line {
    pub name: String,
    pub by_day: Vec<Spent>,
    pub month: Spent,
    /// What its monthly cap counts, which includes reservations.
    pub counted: Amount,
    /// The part of that which is in the same server's other line: its own key's, or the operator's.
    pub of_other_payer: Spent,
    /// False where nothing has a price above zero, so that no cap in dollars can be reached.
    pub can_cost_money: bool,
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
        let (own_rows, mut rows): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(SpentRow::is_own_key);
        let counted = Counted::read(&self.services.store, today).await?;
        let models = self.services.models.in_use();
        let models = join_all(models.map(|it| async { (it.name(), it.info().await) })).await;
        // Rows that an earlier version wrote do not say which calls had no price.
        for SpentRow { model, spent, .. } in &mut rows {
            let is_unpriced =
                models.iter().any(|(name, info)| name == model && info.prices.is_none());
            if is_unpriced && spent.cost == Money(0) {
                spent.unpriced = spent.calls;
            }
        }
        let is_priced = |info: &ModelInfo| info.prices.is_some_and(|it| it != Prices::default());
        let can_cost_money =
            counted.in_all().cost > Money(0) || models.iter().any(|(_, info)| is_priced(info));
        let servers = self.browsable_servers().await?;
        let servers: HashMap<ServerId, ServerRecord> =
            servers.into_iter().map(|server| (server.id, server)).collect();

        let (mut by_server, mut own_keys) = (Vec::new(), Vec::new());
        // DMs share one line, so that nobody's use of them shows.
        let listed =
            |row: &SpentRow| servers.contains_key(&row.server.home()).then_some(row.server);
        let mut of_servers = lines(&rows, &days, listed);
        let of_own_keys = lines(&own_rows, &days, listed);
        // A server's first call may have been killed, and have left only its reservation.
        for id in servers.keys().flat_map(|id| [*id, id.playground()]) {
            if counted.in_server(id) != Amount::default()
                && of_servers.iter().chain(&of_own_keys).all(|(own, _)| *own != Some(id))
            {
                of_servers.push((Some(id), line([].iter(), &days)));
            }
        }
        let of_servers = of_servers.into_iter().map(|it| (it, false));
        for ((id, mut line), is_own_key) in
            of_servers.chain(of_own_keys.into_iter().map(|it| (it, true)))
        {
            line.name = phrase!("web-unlisted-servers").text(locale);
            if let Some((id, home)) = id.and_then(|id| Some((id, servers.get(&id.home())?))) {
                line.name = match id.is_playground() {
                    true => phrase!("web-playground-of", name = &home.name).text(locale),
                    false => home.name.clone(),
                };
                line.counted = counted.in_server(id);
                let others = if is_own_key { &rows } else { &own_rows };
                line.of_other_payer =
                    self::line(others.iter().filter(|it| it.server == id), &days).month;
                line.can_cost_money = line.counted.cost > Money(0)
                    || if is_own_key { line.month.unpriced == 0 } else { can_cost_money };
                if let Some(records) = self.services.store.records(home.id).await? {
                    line.monthly_cap = records.setup.settings.monthly_cap;
                    line.daily_cap = records.setup.settings.member_daily_cap;
                }
            }
            if is_own_key { own_keys.push(line) } else { by_server.push(line) }
        }
        let by_model = lines(&rows, &days, |row| row.model.clone());
        let policy = &self.services.policy;
        let remarks = models.iter().filter_map(|(name, info)| match info.prices {
            Some(_) => info.price_warning(name),
            None => Some(unpriced(name, policy.budget(), policy.daily_share(), &by_server)),
        });
        Ok(Ledger {
            remarks: remarks.map(|it| it.text(locale)).collect(),
            total: Line {
                counted: counted.in_all(),
                can_cost_money,
                monthly_cap: Some(policy.budget()),
                daily_cap: Some(policy.daily_share()),
                ..line(rows.iter(), &days)
            },
            notes: Line {
                counted: counted.for_notes(),
                can_cost_money,
                monthly_cap: Some(notes_share(policy.budget())),
                ..line(rows.iter().filter(|row| row.user == UserId::NOTES), &days)
            },
            by_server,
            own_keys,
            by_model: by_model.into_iter().map(|(name, line)| Line { name, ..line }).collect(),
            days,
        })
    }
}

/// That a model has no price, and which caps bind it all the same: those in tokens.
fn unpriced(model: &str, budget: Cap, daily_share: Cap, servers: &[Line]) -> Phrase {
    let in_tokens = |cap: &Cap| matches!(cap, Cap::Tokens(_));
    let mut of_servers = servers.iter().flat_map(|it| it.monthly_cap.iter().chain(&it.daily_cap));
    let binding = match () {
        () if in_tokens(&budget) => phrase!("web-bound-by-budget", cap = budget),
        () if in_tokens(&daily_share) => phrase!("web-bound-by-share", cap = daily_share),
        () if of_servers.any(in_tokens) => phrase!("web-bound-by-servers"),
        () => phrase!("web-unbound"),
    };
    phrase!("web-unpriced", model = model, binding = binding)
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
