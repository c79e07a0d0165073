//! Stored messages. The engine decides which may be stored.

use crate::domain::{ChannelId, Message, MessageId, ServerId};
use crate::store::query::{Json, Query, list, sql};
use crate::store::{Result, Store, Tx};

impl Store {
    /// Those that are stored, oldest first.
    pub async fn messages(&self, ids: &[MessageId]) -> Result<Vec<Message>> {
        let find = "SELECT body FROM messages WHERE id IN LIST($1) ORDER BY id";
        self.read_messages(sql!(find, list(ids.iter().copied()))).await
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

    async fn read_messages(&self, query: Query) -> Result<Vec<Message>> {
        Ok(self.column(query).await?.into_iter().map(|Json(message)| message).collect())
    }
}

impl Tx {
    /// Adds messages, or replaces those with the same id. They may be older than what is stored.
    pub async fn save_messages(&mut self, server: ServerId, messages: &[&Message]) -> Result<()> {
        for message in messages {
            let save = "INSERT INTO messages (id, server_id, channel_id, author_id, body)
                        VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO UPDATE SET author_id = $4, body = $5";
            self.run(sql!(
                save,
                message.id,
                server,
                message.channel,
                message.author.id,
                Json(message)
            ))
            .await?;
        }
        Ok(())
    }

    /// Any number of them, stored or not, with their index entries and vectors.
    pub(in crate::store) async fn delete_messages(&mut self, ids: &[MessageId]) -> Result<()> {
        self.run(sql!("DELETE FROM messages WHERE id IN LIST($1)", list(ids.iter().copied())))
            .await
            .map(drop)
    }
}
