//! The month's tallies: reading them, and having them pay for an engine on a scratch database.

use std::collections::HashMap;

use jiff::civil::Date;
use tabane_domain::{ServerId, UserId};
use tabane_store::{Amount, Spent, SpentRow, Store};

use super::caps::CapScope;
use crate::Result;
use crate::clock::Clock;

/// What the monthly caps count: all that is spent, and what calls have reserved and not settled.
pub(crate) struct Counted {
    today: Date,
    tallies: HashMap<String, Amount>,
}

impl Counted {
    pub async fn read(store: &Store, today: Date) -> Result<Self> {
        Ok(Self { today, tallies: store.monthly_tallies(today).await? })
    }

    pub fn in_all(&self) -> Amount {
        self.of(CapScope::Operator, ServerId::default(), UserId::default())
    }

    pub fn for_notes(&self) -> Amount {
        self.of(CapScope::OperatorNotes, ServerId::default(), UserId::NOTES)
    }

    pub fn in_server(&self, server: ServerId) -> Amount {
        self.of(CapScope::Server, server, UserId::default())
    }

    fn of(&self, scope: CapScope, server: ServerId, user: UserId) -> Amount {
        let name = scope.tally(self.today, server, user);
        name.and_then(|name| self.tallies.get(&name).copied()).unwrap_or_default()
    }
}

fn operators_tally(clock: &Clock) -> Vec<String> {
    Vec::from_iter(CapScope::Operator.tally(clock.today(), ServerId::default(), UserId::default()))
}

/// Has `scratch`, on its own clock, begin with as much of the budget used as `store` has.
pub async fn hand_over(
    store: &Store,
    clock: &Clock,
    scratch: &Store,
    scratch_clock: &Clock,
) -> Result<()> {
    let mut reading = store.write_quickly().await?;
    let tally = reading
        .add_to_tallies(&operators_tally(clock), Amount::default(), clock.now())
        .await?
        .pop();
    let used = tally.map(|tally| tally.total).unwrap_or_default();
    let mut tx = scratch.write_quickly().await?;
    tx.add_to_tallies(&operators_tally(scratch_clock), used, scratch_clock.now()).await?;
    tx.commit().await
}

/// Counts all that `scratch` has spent as spent today, and gives the sum.
pub async fn take_over(store: &Store, clock: &Clock, scratch: &Store) -> Result<Spent> {
    let (rows, mut sum) = (scratch.spending(None, Date::ZERO).await?, Spent::default());
    let mut tx = store.write().await?;
    for row in rows {
        sum += row.spent;
        tx.record_spending(&SpentRow { day: clock.today(), user: UserId::default(), ..row })
            .await?;
    }
    let amount = Amount { cost: sum.cost, tokens: sum.usage.tokens() as i64 };
    tx.add_to_tallies(&operators_tally(clock), amount, clock.now()).await?;
    tx.commit().await.map(|()| sum)
}
