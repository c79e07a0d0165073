//! Documents that mirror a channel. Each message has passages of its own, which go when it does.

use std::collections::BTreeSet;

use tabane_domain::{
    Channel, ChannelId, Document, DocumentId, Failure, Message, MessageId, Passage, PassageId,
    PersonaId, Reach, ServerId, UserId,
};

use super::index::passage_entries;
use crate::db::query::{Query, list, sql};

use crate::{Part, Result, Store, Tx};

impl Store {
    /// Adds a channel's document, as yet empty, in place of any that has its name or its channel.
    /// Gives whether there was one.
    pub async fn add_channel_document(
        &self,
        server: ServerId,
        channel: &Channel,
        name: String,
        persona: Option<PersonaId>,
    ) -> Result<bool> {
        let mut tx = self.write().await?;
        // Deletions and proxies are followed only in a channel that has a row.
        tx.change_channel(server, channel, |_| {}).await?;
        let id = DocumentId(tx.next_ids("documents", 1).await?);
        tx.run(sql!("INSERT INTO document_drafts (id) VALUES ($1)", id)).await?;
        let former =
            "SELECT id FROM documents WHERE server_id = $1 AND channel_id = $2 AND is_channel = 1";
        let mut replaced = tx.column(sql!(former, server, channel.id)).await?;
        for &old in &replaced {
            tx.withdraw(server, old).await?;
        }
        let reach = Reach::From(channel.id);
        let document =
            Document { id, name, persona, reach, passages: 0, characters: 0, is_channel: true };
        replaced.extend(tx.publish(server, &document).await?);
        tx.commit().await?;
        for &old in &replaced {
            self.sweep_draft(old).await?;
        }
        Ok(!replaced.is_empty())
    }

    /// Oldest first.
    pub async fn document_messages(&self, document: DocumentId) -> Result<Vec<Message>> {
        let all = "SELECT body FROM document_messages WHERE document_id = $1 ORDER BY id";
        self.read_messages(sql!(all, document)).await
    }
}

impl Tx {
    /// Adds messages to their channel's document, or replaces them there. One without passages is taken
    /// out, as are all but the newest `most`.
    pub async fn save_document_messages(
        &mut self,
        server: ServerId,
        document: &Document,
        messages: Vec<(&Message, Vec<Passage>)>,
        most: usize,
    ) -> Result<()> {
        self.revise(server, Part::Setup).await?;
        let is_there = sql!("SELECT id FROM documents WHERE id = $1", document.id);
        if self.first::<(DocumentId,)>(is_there).await?.is_none() {
            return Ok(());
        }
        self.delete_with_passages(&Vec::from_iter(messages.iter().map(|it| it.0.id))).await?;
        let mut all = Vec::new();
        for (message, passages) in messages.into_iter().filter(|it| !it.1.is_empty()) {
            let (id, author) = (message.id, message.author.id);
            let body = serde_json::to_string(message).map_err(Failure::fault)?;
            let add = "INSERT INTO document_messages (id, document_id, server_id, channel_id, author_id, body)
                       VALUES ($1, $2, $3, $4, $5, $6)";
            self.run(sql!(add, id, document.id, server, message.channel, author, body)).await?;
            all.extend(
                passages.into_iter().map(|it| Passage { message: Some((id, author)), ..it }),
            );
        }
        let first = self.next_ids("passages", all.len() as i64).await?;
        all.iter_mut().zip(first..).for_each(|(passage, id)| passage.id = PassageId(id));
        self.save_passages(document.id, &all).await?;
        self.index_passages(server, document.id, &passage_entries(&document.name, &all)).await?;
        let past_limit = "SELECT id FROM document_messages WHERE document_id = $1 ORDER BY id DESC LIMIT $2 OFFSET $3";
        let oldest = self.column(sql!(past_limit, document.id, i64::MAX, most as i64)).await?;
        self.delete_with_passages(&oldest).await?;
        self.recount(document.id).await
    }

    /// Takes these messages out of whichever documents have them.
    pub async fn remove_document_messages(&mut self, ids: &[MessageId]) -> Result<()> {
        self.remove_found(sql!(find_where("id IN LIST($1)"), list(ids.iter().copied())))
            .await
            .map(drop)
    }

    pub(crate) async fn remove_document_messages_by(&mut self, user: UserId) -> Result<u64> {
        self.remove_found(sql!(find_where("author_id = $1"), user)).await
    }

    pub(crate) async fn remove_document_messages_in(
        &mut self,
        channels: &[ChannelId],
    ) -> Result<u64> {
        let among = "document_id IN (SELECT id FROM documents WHERE channel_id IN LIST($1))";
        self.remove_found(sql!(find_where(among), list(channels.iter().copied()))).await
    }

    async fn remove_found(&mut self, find: Query) -> Result<u64> {
        let found: Vec<(MessageId, ServerId, DocumentId)> = self.all(find).await?;
        let documents: BTreeSet<_> = found.iter().map(|it| (it.1, it.2)).collect();
        for &(server, _) in &documents {
            self.revise(server, Part::Setup).await?;
        }
        self.delete_with_passages(&Vec::from_iter(found.iter().map(|it| it.0))).await?;
        for (_, document) in documents {
            self.recount(document).await?;
        }
        Ok(found.len() as u64)
    }

    async fn delete_with_passages(&mut self, ids: &[MessageId]) -> Result<()> {
        if !ids.is_empty() {
            let ids = || list(ids.iter().copied());
            self.run(sql!("DELETE FROM passages WHERE message_id IN LIST($1)", ids())).await?;
            self.run(sql!("DELETE FROM document_messages WHERE id IN LIST($1)", ids())).await?;
        }
        Ok(())
    }

    async fn recount(&mut self, document: DocumentId) -> Result<()> {
        let count = "UPDATE documents SET (passages, characters) =
            (SELECT COUNT(*), COALESCE(SUM(LENGTH(body)), 0) FROM passages WHERE document_id = $1)
            WHERE id = $1";
        self.run(sql!(count, document)).await.map(drop)
    }
}

fn find_where(condition: &str) -> String {
    format!("SELECT id, server_id, document_id FROM document_messages WHERE {condition}")
}
