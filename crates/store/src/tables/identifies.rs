//! Spaces the gateway identifies of shards that share a bucket, across processes.

use std::time::Duration;

use jiff::Timestamp;

use crate::db::query::sql;
use crate::{Result, Store};

/// The time between two identifies of a bucket. Discord allows one in five seconds, and the rest is
/// a margin for clocks.
const SPACING_MS: i64 = 5_500;

impl Store {
    /// Takes the bucket's next free moment, and gives the time until then. A shard does not wait
    /// for itself, so that a restart is instant.
    pub async fn claim_identify(
        &self,
        bucket: u32,
        shard: u32,
        now: Timestamp,
    ) -> Result<Duration> {
        let now = now.as_millisecond();
        let claim = sql!(
            "INSERT INTO identifies (bucket, shard, claimed_at) VALUES ($1, $2, $3)
             ON CONFLICT (bucket) DO UPDATE SET shard = $2, claimed_at = CASE
               WHEN identifies.shard <> $2 AND identifies.claimed_at + $4 > $3
                 THEN identifies.claimed_at + $4
               WHEN identifies.claimed_at > $3 THEN identifies.claimed_at
               ELSE $3 END
             RETURNING claimed_at",
            i64::from(bucket),
            i64::from(shard),
            now,
            SPACING_MS,
        );
        let mut tx = self.write_quickly().await?;
        let claimed_at = tx.first(claim).await?.map_or(now, |(at,)| at);
        tx.commit().await?;
        Ok(Duration::from_millis((claimed_at - now).unsigned_abs()))
    }
}
