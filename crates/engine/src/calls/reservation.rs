//! A call's place under the caps, from before it is sent until its cost is known.
//!
//! A call first adds the most that it could cost to each tally, in the database, and afterwards
//! corrects that to what it did cost. So caps hold across turns, processes and crashes. Meanwhile
//! it renews a hold, which tells others that the amount is not spent yet: they wait for it, and
//! neither refuse nor warn on its account. After a crash the hold lapses, and the amount is spent.

use std::time::Duration;

use jiff::Timestamp;
use tabane_domain::{Cap, OWN_KEY_MARK, Phrase, Prices, Shared, Usage, UserId};
use tabane_store::{Amount, Hold, Spent, SpentRow, Tally, Tx};
use tokio::time::{sleep, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::Calls;
use super::caps::{Billing, CapScope, SCOPES, measure};
use crate::Result;
use crate::services::Services;
use crate::util::log_failure;

/// A call is let through if a reply of this length fits. Demanding room for the longest possible
/// one would make a small cap refuse everything.
const USUAL_REPLY_TOKENS: u64 = 500;
const WARN_AT_PERCENT: i64 = 80;
const RENEW_HOLD_EVERY: Duration = Duration::from_secs(3);
const HOLD_LAPSES_AFTER: Duration = Duration::from_secs(10);
/// How often a waiting call looks whether another process has settled.
const POLL: Duration = Duration::from_secs(1);

/// What a call asks room for.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub billing: Billing,
    pub model: &'a str,
    pub prices: Option<Prices>,
    /// The prompt and the whole reply allowance.
    pub most: Usage,
}

pub(super) enum Admission {
    Reserved(Reservation),
    /// Only what other calls have reserved is in the way.
    Crowded {
        by: Vec<Hold>,
    },
    /// What is spent leaves no room under this cap.
    Capped(CapScope, Cap),
}

pub(super) struct Reservation {
    hold: Hold,
    model: String,
    /// The caps that bind this call. With none, nothing is reserved.
    caps: Vec<(CapScope, Cap)>,
    reserved: Amount,
    _renewal: Option<DropGuard>,
    /// Other calls had to settle first.
    pub was_delayed: bool,
}

/// A cap with its tally, in the cap's own unit.
struct Standing<'a> {
    scope: CapScope,
    cap: Cap,
    tally: &'a Tally,
    total: i64,
    limit: i64,
}

impl Calls {
    /// Reserves a call's cost, and waits for other calls to settle if they crowd it out. `None` if
    /// it was cancelled meanwhile.
    pub(super) async fn reserve(
        &self,
        claim: Claim<'_>,
        cancel: &CancellationToken,
    ) -> Result<Option<Reservation>> {
        let mut was_delayed = false;
        while !cancel.is_cancelled() {
            let settled = self.settled.notified();
            match self.try_reserve(claim).await? {
                Admission::Reserved(it) => return Ok(Some(Reservation { was_delayed, ..it })),
                Admission::Capped(scope, cap) => return Err(scope.reached(cap).into()),
                Admission::Crowded { by } => self.notes_calls.free_holds(&by),
            }
            cancel.run_until_cancelled(timeout(POLL, settled)).await;
            was_delayed = true;
        }
        Ok(None)
    }

    pub(super) async fn try_reserve(&self, claim: Claim<'_>) -> Result<Admission> {
        let (Claim { billing, model, prices, most }, services) = (claim, &self.services);
        let amount = |usage: Usage| Amount {
            cost: prices.map(|it| it.of(usage)).unwrap_or_default(),
            tokens: usage.tokens() as i64,
        };
        let (id, day) = (services.clock.fresh_id().0, services.clock.today());
        if let Some(lack) = billing.lack {
            return Err(lack.phrase().into());
        }
        let is_own_key = model.starts_with(OWN_KEY_MARK);
        let hold = Hold { id, day, server: billing.server, user: billing.user, is_own_key };
        let binding = |scope: CapScope| {
            let cap = billing.cap(scope, &services.policy)?;
            let binds = tally_of(scope, hold).is_some() && measure(amount(most), cap).0 > 0;
            binds.then_some((scope, cap))
        };
        let caps: Vec<_> = SCOPES.into_iter().filter_map(binding).collect();
        let (model, reserved) = (model.to_owned(), Amount::default());
        let mut reservation =
            Reservation { hold, model, caps, reserved, _renewal: None, was_delayed: false };
        if reservation.caps.is_empty() {
            return Ok(Admission::Reserved(reservation));
        }

        reservation.reserved = amount(most);
        let needed = match billing.user {
            // Notes can wait, so they never risk what is kept for replies.
            UserId::NOTES => reservation.reserved,
            _ => amount(Usage { output: most.output.min(USUAL_REPLY_TOKENS), ..most }),
        };
        let names = [reservation.tallies(), vec![hold.name()]].concat();
        let mut tx = services.store.write_quickly().await?;
        let now = services.clock.now();
        let totals = tx.add_to_tallies(&names, reservation.reserved, now).await?;
        let fits = |taken: i64, it: &Standing| taken + measure(needed, it.cap).0 <= it.limit;
        let mut tight = reservation.standings(&totals);
        tight.retain(|it| !fits(it.total - measure(reservation.reserved, it.cap).0, it));
        if !tight.is_empty() {
            let holds = live_holds(&mut tx, now).await?;
            if let Some(reached) = tight.iter().find(|it| !fits(it.spent(&holds), it)) {
                return Ok(Admission::Capped(reached.scope, reached.cap));
            }
            let in_the_way = |held: &Hold| tight.iter().any(|it| it.counts(*held));
            let by = holds.iter().map(|(held, _)| *held).filter(in_the_way).collect();
            return Ok(Admission::Crowded { by });
        }
        tx.commit().await?;
        reservation._renewal = Some(keep_renewing(services.clone(), hold));
        Ok(Admission::Reserved(reservation))
    }

    /// Corrects the tallies to what was spent, and gives them.
    pub(super) async fn settle(
        &self,
        reservation: &Reservation,
        spent: Spent,
        tx: &mut Tx,
    ) -> Result<Vec<Tally>> {
        let Reservation { hold, model, caps, reserved, .. } = reservation;
        let mut correction = Amount { cost: spent.cost, tokens: spent.usage.tokens() as i64 };
        correction.cost.0 -= reserved.cost.0;
        correction.tokens -= reserved.tokens;
        let now = self.services.clock.now();
        let totals = tx.add_to_tallies(&reservation.tallies(), correction, now).await?;
        if !caps.is_empty() {
            tx.release_hold(*hold).await?;
            // Those who wake wait for this transaction, since they need the same rows.
            self.settled.notify_waiters();
        }
        if spent.calls > 0 {
            count_tokens(model, spent.usage);
            let Hold { day, server, user, .. } = *hold;
            tx.record_spending(&SpentRow { day, server, user, model: model.clone(), spent })
                .await?;
        }
        Ok(totals)
    }
}

impl Reservation {
    /// A warning for each cap that has just come near. `totals` are those of its settling.
    pub async fn warnings(
        &self,
        totals: &[Tally],
        tx: &mut Tx,
        now: Timestamp,
    ) -> Result<Vec<Phrase>> {
        let is_near = |used: i64, it: &Standing| {
            used.saturating_mul(100) >= it.limit.saturating_mul(WARN_AT_PERCENT)
        };
        let mut near = self.standings(totals);
        near.retain(|it| is_near(it.total, it) && it.tally.warned_of != it.limit);
        if !near.is_empty() {
            let holds = live_holds(tx, now).await?;
            near.retain(|it| is_near(it.spent(&holds), it));
        }
        for Standing { scope, cap, tally, limit, .. } in &near {
            tx.note_warning(&tally.name, *limit).await?;
            tracing::warn!(?scope, ?cap, "{WARN_AT_PERCENT}% of a spending cap is used");
        }
        Ok(near.iter().map(|it| it.scope.near(it.cap)).collect())
    }

    fn tallies(&self) -> Vec<String> {
        SCOPES.into_iter().filter_map(|scope| tally_of(scope, self.hold)).collect()
    }

    fn standings<'a>(&self, totals: &'a [Tally]) -> Vec<Standing<'a>> {
        let standing = |&(scope, cap): &(CapScope, Cap)| {
            let name = tally_of(scope, self.hold)?;
            let tally = totals.iter().find(|it| it.name == name)?;
            let (total, whole) = measure(tally.total, cap);
            Some(Standing { scope, cap, tally, total, limit: scope.limit(whole, self.hold.user) })
        };
        self.caps.iter().filter_map(standing).collect()
    }
}

impl Standing<'_> {
    fn counts(&self, hold: Hold) -> bool {
        tally_of(self.scope, hold).is_some_and(|name| name == self.tally.name)
    }

    /// The total without what running calls have reserved.
    fn spent(&self, holds: &[(Hold, Amount)]) -> i64 {
        let held = holds.iter().filter(|(hold, _)| self.counts(*hold));
        self.total - held.map(|(_, amount)| measure(*amount, self.cap).0).sum::<i64>()
    }
}

fn tally_of(scope: CapScope, hold: Hold) -> Option<String> {
    scope
        .tally(hold.day, hold.server, hold.user)
        .filter(|_| !(hold.is_own_key && scope.is_operators()))
}

async fn live_holds(tx: &mut Tx, now: Timestamp) -> Result<Vec<(Hold, Amount)>> {
    tx.holds(now.saturating_sub(HOLD_LAPSES_AFTER).unwrap_or(now)).await
}

/// Renews a hold until the guard is dropped.
fn keep_renewing(services: Shared<Services>, hold: Hold) -> DropGuard {
    let ended = CancellationToken::new();
    let guard = ended.clone().drop_guard();
    tokio::spawn(async move {
        while ended.run_until_cancelled(sleep(RENEW_HOLD_EVERY)).await.is_some() {
            log_failure("renewing a reservation", renew(&services, hold).await);
        }
    });
    guard
}

async fn renew(services: &Services, hold: Hold) -> Result<()> {
    let mut tx = services.store.write_quickly().await?;
    tx.renew_hold(hold, services.clock.now()).await?;
    tx.commit().await
}

fn count_tokens(model: &str, Usage { prompt, cache_read, cache_write, output }: Usage) {
    let counts = [
        ("prompt", prompt),
        ("cache_read", cache_read),
        ("cache_write", cache_write),
        ("output", output),
    ];
    // Servers choose their own models, and each label takes memory for good.
    let model = if model.starts_with(OWN_KEY_MARK) { "own-key" } else { model };
    for (kind, count) in counts {
        metrics::counter!("tabane_tokens_total", "model" => model.to_owned(), "kind" => kind)
            .increment(count);
    }
}
