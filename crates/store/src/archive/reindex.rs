//! Indexing stored texts again: after a restore, and when the index's version has changed.
//!
//! The version and the progress are rows of `counters` whose names begin with `index `. A rebuild
//! goes from the newest text to the oldest, a small transaction at a time, so searches work
//! meanwhile, a restart carries on where it stopped, and several processes share the work.

use tabane_domain::{DocumentId, Message, Passage, PassageId, ServerId};
use tabane_search::INDEX_VERSION;

use super::Corpus;
use super::index::passage_entries;
use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Backend, Result, Store, Tx};

const VERSION: &str = "index version";
/// The version of a database that has recorded none.
const FIRST_VERSION: i64 = -8_548_589_508_843_699_545;
const READ_COUNTER: &str = "SELECT value FROM counters WHERE name = $1";
const BATCH: i64 = 200;

/// The counter that holds the id below which a corpus has yet to be indexed again.
fn cursor(corpus: Corpus) -> String {
    format!("index {} below", corpus.prefix())
}

impl Store {
    /// Marks every text to be indexed again, if another version made the index.
    pub async fn check_index_version(&self) -> Result<()> {
        let stored = self.first(sql!(READ_COUNTER, VERSION)).await?;
        if stored.map_or(FIRST_VERSION, |(version,)| version) == INDEX_VERSION {
            return Ok(());
        }
        let mut tx = self.write_quickly().await?;
        tx.begin_reindexing().await?;
        tx.commit().await
    }

    /// Indexes the next few marked texts again. Gives whether there were any.
    pub async fn reindex_some(&self) -> Result<bool> {
        let marks = sql!("SELECT name FROM counters WHERE name LIKE 'index % below'");
        if self.column::<String>(marks).await?.is_empty() {
            return Ok(false);
        }
        let mut tx = self.write_in_bulk().await?;
        // An erase locks the same rows, and must not meet us half way.
        tx.lock_for_storing().await?;
        let has_worked = tx.reindex_batch().await?;
        tx.commit().await.map(|()| has_worked)
    }
}

impl Tx {
    /// Makes the whole index anew, as after a restore. Vectors follow in the background.
    pub async fn rebuild_index(&mut self) -> Result<()> {
        for statement in [
            "DELETE FROM message_terms",
            "DELETE FROM passage_terms",
            "DELETE FROM note_terms",
            "DELETE FROM document_drafts",
            "DELETE FROM passages WHERE document_id NOT IN (SELECT id FROM documents)",
        ] {
            self.run(sql!(statement)).await?;
        }
        self.begin_reindexing().await?;
        while self.reindex_batch().await? {}
        Ok(())
    }

    async fn begin_reindexing(&mut self) -> Result<()> {
        self.set_counter(VERSION, INDEX_VERSION).await?;
        for corpus in Corpus::ALL {
            self.set_counter(&cursor(corpus), i64::MAX).await?;
        }
        Ok(())
    }

    async fn set_counter(&mut self, name: &str, value: i64) -> Result<()> {
        let set = "INSERT INTO counters (name, value) VALUES ($1, $2)
                   ON CONFLICT (name) DO UPDATE SET value = $2";
        self.run(sql!(set, name, value)).await.map(drop)
    }

    async fn reindex_batch(&mut self) -> Result<bool> {
        for corpus in Corpus::ALL {
            let name = cursor(corpus);
            let lock = "UPDATE counters SET value = value WHERE name = $1 RETURNING value";
            let Some((below,)) = self.first(sql!(lock, &name)).await? else { continue };
            // Another process, of another version, has taken the rebuild over.
            if self.first(sql!(READ_COUNTER, VERSION)).await? != Some((INDEX_VERSION,)) {
                return Ok(false);
            }
            let oldest = match corpus {
                Corpus::Messages => self.reindex_messages(below).await?,
                Corpus::Passages => self.reindex_passages(below).await?,
                Corpus::Notes => {
                    let ids = self.take_batch(corpus, below).await?;
                    self.reindex_notes(&ids).await.map(|()| ids.first().copied())?
                }
            };
            match oldest {
                Some(oldest) => self.set_counter(&name, oldest).await?,
                None => drop(self.run(sql!("DELETE FROM counters WHERE name = $1", &name)).await?),
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// The next ids, oldest first. They are locked, so that no edit is indexed as it was before.
    /// Waiting for a lock could deadlock with a deletion, so the batch fails and is tried again.
    async fn take_batch(&mut self, corpus: Corpus, below: i64) -> Result<Vec<i64>> {
        let prefix = corpus.prefix();
        let lock = if self.backend() == Backend::Postgres { "FOR SHARE NOWAIT" } else { "" };
        let texts = match corpus {
            Corpus::Messages => "messages WHERE",
            Corpus::Notes => "notes WHERE",
            // A draft's passages are being indexed by whoever is adding them.
            Corpus::Passages => "passages WHERE document_id IN (SELECT id FROM documents) AND",
        };
        let next = format!("SELECT id FROM {texts} id < $1 ORDER BY id DESC LIMIT $2 {lock}");
        let mut ids: Vec<i64> = self.column(sql!(next, below, BATCH)).await?;
        ids.reverse();
        let drop_keys = format!("DELETE FROM {prefix}_index WHERE rowid IN LIST($1)");
        self.run(sql!(drop_keys, list(ids.iter().copied()))).await?;
        Ok(ids)
    }

    /// Indexes a batch of messages again. Gives its oldest id, unless none was left.
    async fn reindex_messages(&mut self, below: i64) -> Result<Option<i64>> {
        let ids = self.take_batch(Corpus::Messages, below).await?;
        let find =
            "SELECT server_id, body FROM messages WHERE id IN LIST($1) ORDER BY server_id, id";
        let rows: Vec<(ServerId, Json<Message>)> =
            self.all(sql!(find, list(ids.iter().copied()))).await?;
        for of_server in rows.chunk_by(|a, b| a.0 == b.0) {
            let messages: Vec<_> = of_server.iter().map(|(_, Json(message))| message).collect();
            self.index_messages(of_server[0].0, &messages).await?;
        }
        Ok(ids.first().copied())
    }

    /// Indexes a batch of passages again. Gives its oldest id, unless none was left.
    async fn reindex_passages(&mut self, below: i64) -> Result<Option<i64>> {
        type Row = (DocumentId, ServerId, String, PassageId, Option<String>, String);
        let ids = self.take_batch(Corpus::Passages, below).await?;
        let find = "SELECT d.id, d.server_id, d.name, p.id, p.heading, p.body FROM passages p
                    JOIN documents d ON d.id = p.document_id WHERE p.id IN LIST($1) ORDER BY p.id";
        let rows: Vec<Row> = self.all(sql!(find, list(ids.iter().copied()))).await?;
        for of_document in rows.chunk_by(|a, b| a.0 == b.0) {
            let (document, server, name, ..) = &of_document[0];
            let passage = |(.., id, heading, text): &Row| Passage {
                message: None,
                id: *id,
                page: None,
                heading: heading.clone(),
                text: text.clone(),
            };
            let passages: Vec<_> = of_document.iter().map(passage).collect();
            self.index_passages(*server, *document, &passage_entries(name, &passages)).await?;
        }
        Ok(ids.first().copied())
    }
}
