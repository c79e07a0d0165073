//! Stored documents.
//!
//! A document's passages go in and out in small transactions, so that no turn waits long to
//! write. Meanwhile it is a draft: it has no row in `documents`, so nothing can see it, and a row
//! in `document_drafts`, so that what a crash leaves is swept up at the next start.

use tabane_domain::{
    ChannelId, Document, DocumentId, MessageId, Passage, PassageId, PersonaId, Reach, ServerId,
    UserId, refuse, text,
};

use super::dialect::{number, rows};
use super::index::passage_entries;
use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Part, Result, Store, Tx};

/// Passages in one transaction.
const BATCH: usize = 16;

type DocumentRow = (DocumentId, String, Option<PersonaId>, Option<ChannelId>, i64, i64, i64);
type PassageRow =
    (PassageId, Option<i64>, Option<String>, String, DocumentId, Option<MessageId>, Option<UserId>);

#[derive(Clone, Debug)]
pub struct NewDocument {
    pub name: String,
    /// `None`: all personas.
    pub persona: Option<PersonaId>,
    pub reach: Reach,
    pub passages: Vec<Passage>,
}

/// Sweeps up a draft if the work on it fails or is cancelled.
struct Draft {
    store: Option<Store>,
    id: DocumentId,
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let (Some(store), Ok(runtime)) =
            (self.store.take(), tokio::runtime::Handle::try_current())
        {
            let id = self.id;
            runtime.spawn(async move { store.sweep_draft(id).await });
        }
    }
}

fn passage(row: PassageRow) -> (DocumentId, Passage) {
    let (id, page, heading, text, document, message, author) = row;
    let (page, message) = (page.map(|page| page as u32), message.zip(author));
    (document, Passage { id, page, heading, text, message })
}

/// A statement that reads passages, which `rest` knows as `p`.
fn select_passages(rest: &str) -> String {
    format!(
        "SELECT p.id, p.page, p.heading, p.body, p.document_id, p.message_id, m.author_id
         FROM passages p LEFT JOIN document_messages m ON m.id = p.message_id {rest}"
    )
}

impl Store {
    /// A server's documents that are stored whole.
    pub(crate) async fn documents(&self, server: ServerId) -> Result<Vec<Document>> {
        let all = "SELECT id, name, persona_id, channel_id, passages, characters, is_channel FROM documents
                   WHERE server_id = $1 ORDER BY id";
        let document =
            |(id, name, persona, channel, passages, characters, is_channel): DocumentRow| {
                Document {
                    id,
                    name,
                    persona,
                    reach: channel.map_or(Reach::Server, Reach::From),
                    passages: passages as u32,
                    characters: characters as u64,
                    is_channel: is_channel != 0,
                }
            };
        Ok(self.all(sql!(all, server)).await?.into_iter().map(document).collect())
    }

    /// Up to `limit` of a document's passages after the first `skip`, in their order.
    pub async fn document_passages(
        &self,
        document: DocumentId,
        skip: usize,
        limit: usize,
    ) -> Result<Vec<Passage>> {
        let [skip, limit] = [skip, limit].map(|it| it.try_into().unwrap_or(i64::MAX));
        let page = select_passages("WHERE p.document_id = $1 ORDER BY p.id LIMIT $2 OFFSET $3");
        let found = self.all(sql!(page, document, limit, skip)).await?;
        Ok(found.into_iter().map(|row| passage(row).1).collect())
    }

    /// Up to `limit` passages of these documents, in the order in which they are read. For few
    /// passages only, since all are sorted.
    pub async fn all_passages(
        &self,
        documents: &[DocumentId],
        limit: usize,
    ) -> Result<Vec<(DocumentId, Passage)>> {
        let all = select_passages(
            "WHERE p.document_id IN LIST($1) ORDER BY p.document_id, p.message_id, p.id LIMIT $2",
        );
        let limit = i64::try_from(limit).unwrap_or(i64::MAX);
        let found = self.all(sql!(all, list(documents.iter().copied()), limit)).await?;
        Ok(found.into_iter().map(passage).collect())
    }

    /// In a channel's document, the first passage of the message after this one.
    pub async fn passage_after(
        &self,
        document: DocumentId,
        message: MessageId,
    ) -> Result<Option<Passage>> {
        let next = select_passages(
            "WHERE p.message_id = (SELECT MIN(id) FROM document_messages WHERE document_id = $1 AND id > $2)
             AND m.document_id = p.document_id ORDER BY p.id LIMIT 1",
        );
        Ok(self.first(sql!(next, document, message)).await?.map(|row| passage(row).1))
    }

    /// Those of these passages that are stored, each with its document, in the order of their ids.
    pub async fn passages(&self, ids: &[PassageId]) -> Result<Vec<(DocumentId, Passage)>> {
        let find = select_passages("WHERE p.id IN LIST($1) ORDER BY p.id");
        let found: Vec<PassageRow> = self.all(sql!(find, list(ids.iter().copied()))).await?;
        Ok(found.into_iter().map(passage).collect())
    }

    /// Stores a document, all at once as far as anyone can see, in place of any with the same
    /// name, and gives whether there was one. `progress` is told how many passages are done.
    pub async fn add_document(
        &self,
        server: ServerId,
        mut new: NewDocument,
        mut progress: impl FnMut(usize) + Send,
    ) -> Result<bool> {
        let server = server.home();
        let mut tx = self.write_quickly().await?;
        let id = DocumentId(tx.next_ids("documents", 1).await?);
        let first = tx.next_ids("passages", new.passages.len() as i64).await?;
        tx.run(sql!("INSERT INTO document_drafts (id) VALUES ($1)", id)).await?;
        tx.commit().await?;
        let mut draft = Draft { store: Some(self.clone()), id };
        // PostgreSQL refuses a NUL.
        new.name.retain(|c| c != '\0');
        for (passage, id) in new.passages.iter_mut().zip(first..) {
            passage.id = PassageId(id);
            passage
                .heading
                .iter_mut()
                .chain([&mut passage.text])
                .for_each(|it| it.retain(|c| c != '\0'));
        }
        let mut done = 0;
        for batch in new.passages.chunks(BATCH) {
            let entries = passage_entries(&new.name, batch);
            let mut tx = self.write_in_bulk().await?;
            tx.hold_draft(id).await?;
            tx.save_passages(id, batch).await?;
            tx.index_passages(server, id, &entries).await?;
            tx.commit().await?;
            done += batch.len();
            progress(done);
        }
        let NewDocument { name, persona, reach, passages } = new;
        let characters = passages.iter().map(|it| it.text.chars().count() as u64).sum();
        let document = Document {
            id,
            name,
            persona,
            reach,
            passages: passages.len() as u32,
            characters,
            is_channel: false,
        };
        let mut tx = self.write().await?;
        let replaced = tx.publish(server, &document).await?;
        tx.commit().await?;
        draft.store = None;
        for &old in &replaced {
            self.sweep_draft(old).await?;
        }
        Ok(!replaced.is_empty())
    }

    /// Removes a document. Gives whether the server had it.
    pub async fn remove_document(&self, server: ServerId, id: DocumentId) -> Result<bool> {
        let mut tx = self.write().await?;
        tx.revise(server, Part::Setup).await?;
        let was_there = tx.withdraw(server.home(), id).await?;
        tx.commit().await?;
        if was_there {
            self.sweep_draft(id).await?;
        }
        Ok(was_there)
    }

    /// Deletes what a crash left of documents that were being added or removed. If another
    /// process is adding one at this moment, it is told to try again.
    pub async fn sweep_drafts(&self) -> Result<()> {
        for id in self.column(sql!("SELECT id FROM document_drafts")).await? {
            self.sweep_draft(id).await?;
        }
        Ok(())
    }

    pub(super) async fn sweep_draft(&self, id: DocumentId) -> Result<()> {
        loop {
            let mut tx = self.write_in_bulk().await?;
            if tx.run(sql!("UPDATE document_drafts SET is_given_up = 1 WHERE id = $1", id)).await?
                == 0
            {
                return Ok(());
            }
            let some = "DELETE FROM passages WHERE id IN (SELECT id FROM passages WHERE document_id = $1 LIMIT $2)";
            if tx.run(sql!(some, id, BATCH as i64 * 4)).await? == 0 {
                tx.run(sql!("DELETE FROM document_drafts WHERE id = $1", id)).await?;
            }
            tx.commit().await?;
        }
    }
}

impl Tx {
    /// Locks a draft, unless it is being swept up.
    async fn hold_draft(&mut self, id: DocumentId) -> Result<()> {
        let hold = "UPDATE document_drafts SET is_given_up = 0 WHERE id = $1 AND is_given_up = 0";
        if self.run(sql!(hold, id)).await? == 0 {
            refuse!("recall-document-interrupted");
        }
        Ok(())
    }

    pub(super) async fn save_passages(
        &mut self,
        document: DocumentId,
        passages: &[Passage],
    ) -> Result<()> {
        let values: Vec<_> = passages
            .iter()
            .map(|it| (it.id.0, it.page, &it.heading, &it.text, it.message.map(|it| it.0.0)))
            .collect();
        let save = format!(
            "INSERT INTO passages (id, document_id, page, heading, body, message_id)
             SELECT {}, $2, {}, value->>2, value->>3, {} FROM {}",
            number(0),
            number(1),
            number(4),
            rows(self.backend(), "$1")
        );
        self.run(sql!(save, Json(values), document)).await.map(drop)
    }

    /// Makes a draft a document, and those with its name drafts. Gives their ids.
    pub(super) async fn publish(
        &mut self,
        server: ServerId,
        document: &Document,
    ) -> Result<Vec<DocumentId>> {
        self.revise(server, Part::Setup).await?;
        self.hold_draft(document.id).await?;
        self.run(sql!("DELETE FROM document_drafts WHERE id = $1", document.id)).await?;
        let held: Vec<(DocumentId, String)> =
            self.all(sql!("SELECT id, name FROM documents WHERE server_id = $1", server)).await?;
        let namesakes = held.into_iter().filter(|it| text::key(&it.1) == text::key(&document.name));
        let replaced: Vec<_> = namesakes.map(|it| it.0).collect();
        for &old in &replaced {
            self.withdraw(server, old).await?;
        }
        let add = sql!(
            "INSERT INTO documents (id, server_id, persona_id, channel_id, name, passages, characters, is_channel)
             SELECT $1, id, NULLIF($3, 0), NULLIF($4, 0), $5, $6, $7, $8 FROM servers WHERE id = $2
             AND ($3 = 0 OR EXISTS (SELECT 1 FROM personas WHERE id = $3 AND server_id = $2))",
            document.id,
            server,
            document.persona.unwrap_or_default(),
            document.reach.channel().unwrap_or_default(),
            &document.name,
            i64::from(document.passages),
            document.characters as i64,i64::from(document.is_channel),
        );
        if self.run(add).await? == 0 {
            refuse!("recall-document-ownerless");
        }
        Ok(replaced)
    }

    /// Makes a document a draft that is given up. Gives whether the server had it.
    pub(super) async fn withdraw(&mut self, server: ServerId, id: DocumentId) -> Result<bool> {
        let was_there = self
            .run(sql!("DELETE FROM documents WHERE id = $1 AND server_id = $2", id, server))
            .await?
            > 0;
        if was_there {
            self.run(sql!("INSERT INTO document_drafts (id, is_given_up) VALUES ($1, 1)", id))
                .await?;
        }
        Ok(was_there)
    }

    /// Deletes documents with their passages, index entries and vectors. The caller revises the
    /// server's setup.
    pub(crate) async fn delete_documents(&mut self, ids: &[DocumentId]) -> Result<()> {
        let ids = || list(ids.iter().copied());
        self.run(sql!("DELETE FROM passages WHERE document_id IN LIST($1)", ids())).await?;
        self.run(sql!("DELETE FROM documents WHERE id IN LIST($1)", ids())).await.map(drop)
    }
}
