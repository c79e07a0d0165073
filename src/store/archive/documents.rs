//! Stored documents.

use crate::domain::{ChannelId, Document, DocumentId, PersonaId, Reach, ServerId};
use crate::store::query::{list, sql};
use crate::store::{Result, Store, Tx};

type DocumentRow = (DocumentId, String, Option<PersonaId>, Option<ChannelId>, i64, i64);

impl Store {
    /// Those that are stored whole.
    pub(in crate::store) async fn documents(&self, server: ServerId) -> Result<Vec<Document>> {
        let all = "SELECT id, name, persona_id, channel_id, passages, characters FROM documents
                   WHERE server_id = $1 ORDER BY id";
        let document = |(id, name, persona, channel, passages, characters): DocumentRow| Document {
            id,
            name,
            persona,
            reach: channel.map_or(Reach::Server, Reach::From),
            passages: passages as u32,
            characters: characters as u64,
        };
        Ok(self.all(sql!(all, server)).await?.into_iter().map(document).collect())
    }
}

impl Tx {
    /// With their passages, index entries and vectors. The caller revises the server's setup.
    pub(in crate::store) async fn delete_documents(&mut self, ids: &[DocumentId]) -> Result<()> {
        self.run(sql!("DELETE FROM documents WHERE id IN LIST($1)", list(ids.iter().copied())))
            .await
            .map(drop)
    }
}
