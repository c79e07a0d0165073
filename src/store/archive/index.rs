//! Keeping the index in step with messages and passages.

use super::Corpus;
use super::dialect::{self, EVERY_TEXT, number, rows};
use crate::domain::{DocumentId, Message, Passage, ServerId, Speaker};
use crate::prompt::tokens;
use crate::search::{self, Entry};
use crate::store::query::sql;
use crate::store::value::Json;
use crate::store::{Backend, Result, Store, Tx};

const REBUILD_BATCH: i64 = 500;

impl Store {
    /// Leaves no term of a deleted row in the index. The caller then rewrites the file.
    pub(in crate::store) async fn purge_index(&self) -> Result<()> {
        if self.backend() == Backend::Sqlite {
            // FTS5 only marks what is deleted, until it next merges that part of the index.
            self.run_alone(sql!("INSERT INTO message_index (message_index) VALUES ('optimize')"))
                .await?;
        }
        Ok(())
    }
}

/// The terms of some passages, worked out before a transaction begins.
pub(super) fn passage_entries(document: &str, passages: &[Passage]) -> Vec<(i64, String)> {
    passages.iter().map(|it| (it.id.0, search::passage_terms(document, it))).collect()
}

impl Tx {
    /// The messages are stored, not yet indexed, and in the order of their ids.
    pub(super) async fn index_messages(
        &mut self,
        server: ServerId,
        messages: &[&Message],
    ) -> Result<()> {
        let speech = messages.iter().filter(|it| it.speaker != Speaker::Notice);
        let entries: Vec<_> = speech.map(|it| Entry::of(it, tokens::estimate)).collect();
        let values = entries.iter().map(|Entry { head, terms }| {
            (
                head.id.0,
                head.channel.0,
                head.author.0,
                head.reply_to.map(i64::from),
                head.to_string(),
                terms,
            )
        });
        let [id, channel, author, reply_to] = [0, 1, 2, 3].map(number);
        let insert = format!(
            "INSERT INTO message_terms (id, channel_id, author_id, reply_to, head, terms)
             SELECT {id}, {channel}, {author}, {reply_to}, value->>4, value->>5 FROM {}",
            rows(self.backend(), "$1")
        );
        self.run(sql!(insert, Json(values.collect::<Vec<_>>()))).await?;
        let keys = entries.iter().map(|entry| {
            let terms = search::index_terms(&entry.terms).into_iter().chain(entry.labels());
            (entry.head.id.0, dialect::keys(server, terms.chain([EVERY_TEXT.to_owned()])))
        });
        self.add_keys(Corpus::Messages, keys.collect()).await
    }

    pub(super) async fn index_passages(
        &mut self,
        server: ServerId,
        document: DocumentId,
        entries: &[(i64, String)],
    ) -> Result<()> {
        let insert = format!(
            "INSERT INTO passage_terms (id, document_id, terms) SELECT {}, $2, value->>1 FROM {}",
            number(0),
            rows(self.backend(), "$1")
        );
        self.run(sql!(insert, Json(entries), document)).await?;
        let keys = entries
            .iter()
            .map(|(id, terms)| (*id, dialect::keys(server, search::index_terms(terms))));
        self.add_keys(Corpus::Passages, keys.collect()).await
    }

    async fn add_keys(&mut self, corpus: Corpus, keys: Vec<(i64, String)>) -> Result<()> {
        let value = match self.backend() {
            Backend::Sqlite => "value->>1",
            Backend::Postgres => "CAST(value->>1 AS TSVECTOR)",
        };
        let (corpus, id, rows) = (corpus.prefix(), number(0), rows(self.backend(), "$1"));
        let insert =
            format!("INSERT INTO {corpus}_index (rowid, keys) SELECT {id}, {value} FROM {rows}");
        self.run(sql!(insert, Json(keys))).await.map(drop)
    }

    /// Makes the index anew from the messages and passages, as after a restore. Vectors follow in
    /// the background.
    pub async fn rebuild_index(&mut self) -> Result<()> {
        for statement in [
            "DELETE FROM message_terms",
            "DELETE FROM passage_terms",
            "DELETE FROM document_drafts",
            "DELETE FROM passages WHERE document_id NOT IN (SELECT id FROM documents)",
        ] {
            self.run(sql!(statement)).await?;
        }
        self.reindex_messages().await?;
        let documents = sql!("SELECT id, server_id, name FROM documents");
        for (document, server, name) in
            self.all::<(DocumentId, ServerId, String)>(documents).await?
        {
            for skip in (0..).step_by(REBUILD_BATCH as usize) {
                let page = super::documents::page_of_passages(document, skip, REBUILD_BATCH);
                let passages: Vec<_> =
                    self.all(page).await?.into_iter().map(super::documents::passage).collect();
                if passages.is_empty() {
                    break;
                }
                self.index_passages(server, document, &passage_entries(&name, &passages)).await?;
            }
        }
        Ok(())
    }

    async fn reindex_messages(&mut self) -> Result<()> {
        let mut after = i64::MIN;
        loop {
            let next =
                "SELECT id, server_id, body FROM messages WHERE id > $1 ORDER BY id LIMIT $2";
            let mut batch: Vec<(i64, ServerId, Json<Message>)> =
                self.all(sql!(next, after, REBUILD_BATCH)).await?;
            let Some(last) = batch.last() else { return Ok(()) };
            after = last.0;
            batch.sort_by_key(|row| row.1);
            for of_server in batch.chunk_by(|a, b| a.1 == b.1) {
                let messages: Vec<_> = of_server.iter().map(|row| &row.2.0).collect();
                self.index_messages(of_server[0].1, &messages).await?;
            }
        }
    }
}
