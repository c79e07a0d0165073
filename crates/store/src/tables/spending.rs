//! What model calls cost: the record by day, and the tallies that caps are checked against.
//!
//! A tally includes what running calls have reserved. Each such call also has a row of its own
//! among them, a [`Hold`], by which that part is told from what is spent.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use tabane_domain::{Money, OWN_KEY_MARK, ServerId, Usage, UserId};

use crate::db::query::sql;
use crate::{Result, Store, Tx};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Amount {
    pub cost: Money,
    pub tokens: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub name: String,
    pub total: Amount,
    pub warned_of: i64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spent {
    pub calls: u64,
    pub usage: Usage,
    pub cost: Money,
    /// The calls whose usage the provider did not report in full.
    pub estimated: u64,
    /// The calls whose price is unknown, and so is missing from the cost.
    pub unpriced: u64,
}

impl std::ops::AddAssign for Spent {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.usage += other.usage;
        self.cost = self.cost + other.cost;
        self.estimated += other.estimated;
        self.unpriced += other.unpriced;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpentRow {
    /// In UTC.
    pub day: Date,
    pub server: ServerId,
    pub user: UserId,
    pub model: String,
    pub spent: Spent,
}

impl SpentRow {
    /// Whether its server paid for it, and not the operator.
    pub fn is_own_key(&self) -> bool {
        self.model.starts_with(OWN_KEY_MARK)
    }
}

/// Whose reservation a running call is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub id: i64,
    pub day: Date,
    pub server: ServerId,
    pub user: UserId,
    /// The server pays for it with its own key.
    pub is_own_key: bool,
}

impl Hold {
    /// Its row's name. It begins and ends as a member's tally does, so it expires and is erased as
    /// one.
    pub fn name(&self) -> String {
        let Self { id, day, server, user, is_own_key } = self;
        let word = if *is_own_key { "paying-server" } else { "server" };
        format!("{day} call {id} {word} {server} member {user}")
    }

    fn parse(name: &str) -> Option<Self> {
        let [day, _, id, word, server, _, user] = name.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (server, user) = (ServerId(server.parse().ok()?), UserId(user.parse().ok()?));
        Some(Self {
            id: id.parse().ok()?,
            day: day.parse().ok()?,
            server,
            user,
            is_own_key: word != "server",
        })
    }
}

type Row = (String, ServerId, UserId, String, i64, i64, i64, i64, i64, i64, i64, i64);

impl Store {
    /// Of one server, or of all.
    pub async fn spending(&self, server: Option<ServerId>, since: Date) -> Result<Vec<SpentRow>> {
        let scope = if server.is_some() { "server_id = $2" } else { "$2 = 0" };
        let find = format!(
            "SELECT day, server_id, user_id, model, calls, prompt, cache_read, cache_write, output, cost,
             estimated, unpriced FROM spending WHERE day >= $1 AND {scope} ORDER BY day"
        );
        let rows = self.all(sql!(find, since.to_string(), server.unwrap_or_default())).await?;
        let row = |(
            day,
            server,
            user,
            model,
            calls,
            prompt,
            read,
            write,
            output,
            cost,
            estimated,
            unpriced,
        ): Row| {
            let [calls, prompt, cache_read, cache_write, output, estimated, unpriced] =
                [calls, prompt, read, write, output, estimated, unpriced].map(i64::unsigned_abs);
            let usage = Usage { prompt, cache_read, cache_write, output };
            let spent = Spent { calls, usage, cost: Money(cost), estimated, unpriced };
            Some(SpentRow { day: day.parse().ok()?, server, user, model, spent })
        };
        Ok(rows.into_iter().filter_map(row).collect())
    }

    /// The tallies of the month that holds `day`, by name.
    pub async fn monthly_tallies(&self, day: Date) -> Result<HashMap<String, Amount>> {
        let month = day.strftime("%Y-%m").to_string();
        let find = "SELECT name, cost, tokens FROM tallies WHERE name = $1 OR name LIKE $2";
        let rows = self.all(sql!(find, &month, &format!("{month} %"))).await?;
        let tally = |(name, cost, tokens)| (name, Amount { cost: Money(cost), tokens });
        Ok(rows.into_iter().map(tally).collect())
    }
}

impl Tx {
    /// Adds `amount`, which may be negative, to each tally, and gives the new totals. The rows stay
    /// locked, so callers name them in one fixed order.
    pub async fn add_to_tallies(
        &mut self,
        names: &[String],
        amount: Amount,
        now: Timestamp,
    ) -> Result<Vec<Tally>> {
        let rows: Vec<_> = (4..4 + names.len()).map(|n| format!("(${n}, $1, $2, $3)")).collect();
        let add = format!(
            "INSERT INTO tallies (name, cost, tokens, touched_at) VALUES {} ON CONFLICT (name)
             DO UPDATE SET cost = tallies.cost + $1, tokens = tallies.tokens + $2, touched_at = $3
             RETURNING name, cost, tokens, warned_of",
            rows.join(", ")
        );
        let add = sql!(add, amount.cost.0, amount.tokens, now.as_millisecond());
        let rows = self.all(names.iter().fold(add, |add, name| add.bind(name))).await?;
        let tally = |(name, cost, tokens, warned_of)| Tally {
            name,
            total: Amount { cost: Money(cost), tokens },
            warned_of,
        };
        Ok(rows.into_iter().map(tally).collect())
    }

    /// The holds that were made or renewed since then, with their amounts.
    pub async fn holds(&mut self, since: Timestamp) -> Result<Vec<(Hold, Amount)>> {
        let find = "SELECT name, cost, tokens FROM tallies WHERE touched_at >= $1 AND name LIKE '% call %'";
        let rows = self.all(sql!(find, since.as_millisecond())).await?;
        let hold = |(name, cost, tokens): (String, i64, i64)| {
            Some((Hold::parse(&name)?, Amount { cost: Money(cost), tokens }))
        };
        Ok(rows.into_iter().filter_map(hold).collect())
    }

    pub async fn renew_hold(&mut self, hold: Hold, now: Timestamp) -> Result<()> {
        let renew = "UPDATE tallies SET touched_at = $2 WHERE name = $1";
        self.run(sql!(renew, &hold.name(), now.as_millisecond())).await.map(drop)
    }

    pub async fn release_hold(&mut self, hold: Hold) -> Result<()> {
        self.queue(sql!("DELETE FROM tallies WHERE name = $1", &hold.name())).await
    }

    pub async fn note_warning(&mut self, tally: &str, cap: i64) -> Result<()> {
        self.run(sql!("UPDATE tallies SET warned_of = $2 WHERE name = $1", tally, cap))
            .await
            .map(drop)
    }

    /// Deletes someone's tallies but those of `today`, which caps still need.
    pub(crate) async fn drop_past_tallies(&mut self, user: UserId, today: Date) -> Result<u64> {
        let past = "DELETE FROM tallies WHERE (name LIKE $1 OR name LIKE $2) AND name NOT LIKE $3";
        let (member, person) = (format!("% member {user}"), format!("% person {user}"));
        self.run(sql!(past, &member, &person, &format!("{today} %"))).await
    }

    pub async fn record_spending(&mut self, row: &SpentRow) -> Result<()> {
        let add = "INSERT INTO spending
            (day, server_id, user_id, model, cost, calls, prompt, cache_read, cache_write, output,
             estimated, unpriced)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
            ON CONFLICT (server_id, day, user_id, model) DO UPDATE
            SET cost = spending.cost + $5, calls = spending.calls + $6, prompt = spending.prompt + $7,
                cache_read = spending.cache_read + $8, cache_write = spending.cache_write + $9,
                output = spending.output + $10, estimated = spending.estimated + $11,
                unpriced = spending.unpriced + $12";
        let Spent { calls, usage, cost, estimated, unpriced } = row.spent;
        let add = sql!(add, row.day.to_string(), row.server, row.user, &row.model, cost.0);
        let counts = [
            calls,
            usage.prompt,
            usage.cache_read,
            usage.cache_write,
            usage.output,
            estimated,
            unpriced,
        ];
        self.queue(counts.into_iter().fold(add, |add, count| add.bind(count as i64))).await
    }

    pub(crate) async fn make_spending_anonymous(&mut self, user: UserId) -> Result<()> {
        let merge = "INSERT INTO spending
            (day, server_id, user_id, model, cost, calls, prompt, cache_read, cache_write, output,
             estimated, unpriced)
            SELECT day, server_id, 0, model, cost, calls, prompt, cache_read, cache_write, output,
              estimated, unpriced
            FROM spending WHERE user_id = $1 ON CONFLICT (server_id, day, user_id, model) DO UPDATE
            SET cost = spending.cost + excluded.cost, calls = spending.calls + excluded.calls,
                prompt = spending.prompt + excluded.prompt, output = spending.output + excluded.output,
                cache_read = spending.cache_read + excluded.cache_read,
                cache_write = spending.cache_write + excluded.cache_write,
                estimated = spending.estimated + excluded.estimated,
                unpriced = spending.unpriced + excluded.unpriced";
        self.run(sql!(merge, user)).await?;
        self.run(sql!("DELETE FROM spending WHERE user_id = $1", user)).await.map(drop)
    }
}
