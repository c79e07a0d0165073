//! Stored messages. The engine decides which may be stored.

use std::collections::BTreeMap;
use std::collections::btree_map::Values;

use tabane_domain::{ChannelId, ChannelRef, Failure, Message, MessageId, ServerId, UserId};

use super::dialect::{number, rows};
use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Result, Store, Tx};

impl Store {
    /// Those of these messages that are stored, oldest first.
    pub async fn messages(&self, ids: &[MessageId]) -> Result<Vec<Message>> {
        // The rows come as one JSON array, because each row fetched costs more than its parsing.
        let find = "SELECT '[' || COALESCE(string_agg(body, ','), '') || ']' FROM messages
                    WHERE id IN LIST($1)";
        let found = self.first(sql!(find, list(ids.iter().copied()))).await?;
        let mut messages: Vec<Message> = found.map(|(Json(all),)| all).unwrap_or_default();
        messages.sort_unstable_by_key(|message| message.id);
        Ok(messages)
    }

    /// A channel's newest `limit` messages before `before`, oldest first.
    pub async fn messages_before(
        &self,
        channel: ChannelId,
        before: MessageId,
        limit: usize,
    ) -> Result<Vec<Message>> {
        let find = "SELECT body FROM messages WHERE channel_id = $1 AND id < $2
                    ORDER BY id DESC LIMIT $3";
        let mut messages = self.read_messages(sql!(find, channel, before, limit as i64)).await?;
        messages.reverse();
        Ok(messages)
    }

    /// The last message that someone wrote in a channel before `before`.
    pub async fn last_message_by(
        &self,
        at: ChannelRef,
        user: UserId,
        before: MessageId,
    ) -> Result<Option<MessageId>> {
        let find = "SELECT id FROM messages WHERE author_id = $1 AND server_id = $2 AND id < $4
                    AND channel_id + 0 = $3 ORDER BY id DESC LIMIT 1";
        Ok(self.column(sql!(find, user, at.server, at.channel, before)).await?.pop())
    }

    pub async fn oldest_message(&self, channel: ChannelId) -> Result<Option<MessageId>> {
        let find = "SELECT id FROM messages WHERE channel_id = $1 ORDER BY id LIMIT 1";
        Ok(self.column(sql!(find, channel)).await?.pop())
    }

    /// A channel's messages from `first` up to but not including `before`, oldest first.
    pub async fn messages_between(
        &self,
        channel: ChannelId,
        first: MessageId,
        before: MessageId,
    ) -> Result<Vec<Message>> {
        let find =
            "SELECT body FROM messages WHERE channel_id = $1 AND id >= $2 AND id < $3 ORDER BY id";
        self.read_messages(sql!(find, channel, first, before)).await
    }

    /// Those of a channel's messages after `after` that came from chat logs, oldest first.
    pub async fn imported_messages(
        &self,
        channel: ChannelId,
        after: MessageId,
    ) -> Result<Vec<Message>> {
        // In anyone's words, JSON would have escaped these quotes.
        let find = r#"SELECT body FROM messages WHERE channel_id = $1 AND id > $2
            AND body LIKE '%"is_imported":true%' ORDER BY id"#;
        self.read_messages(sql!(find, channel, after)).await
    }

    pub(crate) async fn read_messages(&self, query: Query) -> Result<Vec<Message>> {
        Ok(self.column(query).await?.into_iter().map(|Json(message)| message).collect())
    }
}

impl Tx {
    /// Adds messages, or replaces those with the same id. They may be older than what is stored.
    pub async fn save_messages(&mut self, server: ServerId, messages: &[&Message]) -> Result<()> {
        let latest: BTreeMap<_, _> = messages.iter().map(|&it| (it.id, it)).collect();
        let mut changed = self.insert_messages(server, latest.values(), "NOTHING").await?;
        changed.sort_unstable();
        let known = latest.iter().filter(|(id, _)| changed.binary_search(id).is_err());
        let known: BTreeMap<_, _> = known.map(|(&id, &message)| (id, message)).collect();
        if !known.is_empty() {
            changed.extend(self.replace_messages(server, &known).await?);
            changed.sort_unstable();
        }
        let changed: Vec<_> = changed.iter().filter_map(|id| latest.get(id).copied()).collect();
        if changed.is_empty() {
            return Ok(());
        }
        self.index_messages(server, &changed).await
    }

    /// Gives those that differ from what was stored. They are left out of the index.
    async fn replace_messages(
        &mut self,
        server: ServerId,
        latest: &BTreeMap<MessageId, &Message>,
    ) -> Result<Vec<MessageId>> {
        let find =
            sql!("SELECT body FROM messages WHERE id IN LIST($1)", list(latest.keys().copied()));
        let former: Vec<Json<Message>> = self.column(find).await?;
        let reworded = former.iter().filter_map(|Json(it)| {
            it.is_reworded_in(latest.get(&it.id)?).then_some((it.channel, it.id))
        });
        let reworded: Vec<_> = reworded.collect();
        let replace = "UPDATE SET author_id = excluded.author_id, body = excluded.body
                       WHERE messages.body <> excluded.body";
        let changed = self.insert_messages(server, latest.values(), replace).await?;
        if !changed.is_empty() {
            self.withdraw_notes(&reworded).await?;
            let unindex = "DELETE FROM message_terms WHERE id IN LIST($1)";
            self.run(sql!(unindex, list(changed.iter().copied()))).await?;
        }
        Ok(changed)
    }

    /// Gives the messages that it wrote.
    async fn insert_messages(
        &mut self,
        server: ServerId,
        messages: Values<'_, MessageId, &Message>,
        on_conflict: &'static str,
    ) -> Result<Vec<MessageId>> {
        let row =
            |it: &&Message| Ok((it.id.0, it.channel.0, it.author.id.0, serde_json::to_string(it)?));
        let values: serde_json::Result<Vec<_>> = messages.map(row).collect();
        let [id, channel, author] = [0, 1, 2].map(number);
        let insert = format!(
            "INSERT INTO messages (id, server_id, channel_id, author_id, body)
             SELECT {id}, $2, {channel}, {author}, value->>3 FROM {} WHERE TRUE
             ON CONFLICT (id) DO {on_conflict} RETURNING id",
            rows(self.backend(), "$1")
        );
        self.column(sql!(insert, Json(values.map_err(Failure::fault)?), server)).await
    }

    /// Deletes any number of messages, stored or not, with their index entries and vectors, and the
    /// notes, chapters and passages that rest on them.
    pub async fn delete_messages(&mut self, ids: &[MessageId]) -> Result<()> {
        self.remove_document_messages(ids).await?;
        let delete = "DELETE FROM messages WHERE id IN LIST($1) RETURNING channel_id, id";
        let deleted = self.all(sql!(delete, list(ids.iter().copied()))).await?;
        self.withdraw_notes(&deleted).await
    }
}
