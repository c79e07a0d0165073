//! Which of a channel's messages are noted, and which are yet to be.

use std::collections::BTreeSet;

use jiff::Timestamp;
use tabane_domain::{ChannelId, ChapterId, Message, MessageId};

use super::{REDO, REDO_IF_ASKED};
use crate::db::query::sql;
use crate::db::value::Json;
use crate::{Result, Store};

/// The record of some consecutive messages that were noted together.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub id: ChapterId,
    pub first: MessageId,
    pub last: MessageId,
    pub(super) redone_at: i64,
    /// The sources of its notes that were removed or corrected.
    pub struck: BTreeSet<MessageId>,
}

/// Stored messages that are in no batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub first: MessageId,
    /// Where the next batch begins. `None` for the channel's newest messages.
    pub before: Option<MessageId>,
}

impl Batch {
    /// Its messages, as if they had not been noted.
    pub fn as_gap(&self) -> Gap {
        Gap { first: self.first, before: Some(self.last.next()) }
    }
}

impl Gap {
    fn end(self) -> MessageId {
        self.before.unwrap_or(MessageId(i64::MAX))
    }
}

impl Store {
    /// The first gap at or after `from`.
    pub async fn next_gap(&self, channel: ChannelId, mut from: MessageId) -> Result<Option<Gap>> {
        loop {
            let next =
                "SELECT id FROM messages WHERE channel_id = $1 AND id >= $2 ORDER BY id LIMIT 1";
            let Some((first,)) = self.first(sql!(next, channel, from)).await? else {
                return Ok(None);
            };
            let batch = "SELECT first_id, last_id FROM chapters
                         WHERE channel_id = $1 AND level = 0 AND last_id >= $2 ORDER BY last_id LIMIT 1";
            match self.first::<(MessageId, MessageId)>(sql!(batch, channel, first)).await? {
                Some((start, last)) if start <= first => from = last.next(),
                later => return Ok(Some(Gap { first, before: later.map(|it| it.0) })),
            }
        }
    }

    /// Every gap at or after `from`, with its number of messages.
    pub async fn gaps(&self, channel: ChannelId, from: MessageId) -> Result<Vec<(Gap, usize)>> {
        let (mut gaps, mut from) = (Vec::new(), Some(from));
        while let Some(start) = from
            && let Some(gap) = self.next_gap(channel, start).await?
        {
            gaps.push((gap, self.size_of_gap(channel, gap).await?));
            from = gap.before;
        }
        Ok(gaps)
    }

    /// A gap's first `limit` messages, oldest first.
    pub async fn messages_of_gap(
        &self,
        channel: ChannelId,
        gap: Gap,
        limit: usize,
    ) -> Result<Vec<Message>> {
        let find = "SELECT body FROM messages WHERE channel_id = $1 AND id >= $2 AND id < $3
                    ORDER BY id LIMIT $4";
        let rows = self.column(sql!(find, channel, gap.first, gap.end(), limit as i64)).await?;
        Ok(rows.into_iter().map(|Json(message)| message).collect())
    }

    pub async fn size_of_gap(&self, channel: ChannelId, gap: Gap) -> Result<usize> {
        let count = "SELECT COUNT(*) FROM messages WHERE channel_id = $1 AND id >= $2 AND id < $3";
        let count = self.first(sql!(count, channel, gap.first, gap.end())).await?;
        Ok(count.map_or(0, |(count,): (i64,)| count as usize))
    }

    /// The oldest batch after `floor` that is to be noted again, unless that was last done after `since`.
    /// Later ones wait for it, since their notes may replace its own.
    pub async fn batch_to_redo(
        &self,
        channel: ChannelId,
        floor: MessageId,
        since: Timestamp,
    ) -> Result<Option<Batch>> {
        let oldest = self.batches(channel, floor, REDO).await?.into_iter().next();
        Ok(oldest.filter(|batch| batch.redone_at < since.as_millisecond()))
    }

    /// The batches after `floor` that would be noted again if a manager asked.
    pub async fn unfinished_batches(
        &self,
        channel: ChannelId,
        floor: MessageId,
    ) -> Result<Vec<Batch>> {
        self.batches(channel, floor, REDO_IF_ASKED).await
    }

    /// Whether a batch after `floor` has had no usable answer.
    pub async fn has_given_up_batch(&self, channel: ChannelId, floor: MessageId) -> Result<bool> {
        let any = "SELECT id FROM chapters WHERE channel_id = $1 AND redo > 0 AND first_id > $2 AND redo = $3";
        Ok(!self.column::<ChapterId>(sql!(any, channel, floor, REDO_IF_ASKED)).await?.is_empty())
    }

    async fn batches(&self, channel: ChannelId, floor: MessageId, redo: i64) -> Result<Vec<Batch>> {
        let find =
            "SELECT id, first_id, last_id, redone_at, struck FROM chapters WHERE channel_id = $1
                    AND redo > 0 AND first_id > $2 AND redo <= $3 ORDER BY first_id";
        let batch = |(id, first, last, redone_at, Json(struck))| Batch {
            id,
            first,
            last,
            redone_at,
            struck,
        };
        Ok(self.all(sql!(find, channel, floor, redo)).await?.into_iter().map(batch).collect())
    }
}
