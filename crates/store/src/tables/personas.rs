//! Personas, each one JSON document, and their pictures.

use std::sync::Arc;

use bytes::Bytes;
use tabane_domain::{ImageId, Persona, PersonaId, ServerId, phrase};

use super::room::Texts;
use crate::db::query::sql;
use crate::db::value::Json;
use crate::{Part, Result, Store, Tx};

const PERSONAS: &str = "SELECT body FROM personas WHERE server_id = $1 ORDER BY id";

impl Store {
    pub(crate) async fn personas(&self, server: ServerId) -> Result<Vec<Arc<Persona>>> {
        Ok(self.column(sql!(PERSONAS, server)).await?.into_iter().map(|Json(it)| it).collect())
    }

    pub async fn image(&self, server: ServerId, image: &ImageId) -> Result<Option<Bytes>> {
        let find = "SELECT bytes FROM images WHERE server_id = $1 AND id = $2";
        let row: Option<(Vec<u8>,)> = self.first(sql!(find, server.home(), &image.0)).await?;
        Ok(row.map(|(bytes,)| bytes.into()))
    }

    /// The card that a persona was imported from.
    pub async fn card(&self, persona: PersonaId) -> Result<Option<String>> {
        let row = self.first(sql!("SELECT card FROM personas WHERE id = $1", persona)).await?;
        Ok(row.and_then(|(card,)| card))
    }
}

impl Tx {
    /// The server's personas, which nobody else can change until this transaction ends.
    pub async fn personas(&mut self, server: ServerId) -> Result<Vec<Persona>> {
        self.revise(server, Part::Setup).await?;
        let rows = self.column(sql!(PERSONAS, server.home())).await?;
        Ok(rows.into_iter().map(|Json(persona)| persona).collect())
    }

    /// Adds a persona, and gives it back with its id.
    pub async fn add_persona(&mut self, server: ServerId, persona: Persona) -> Result<Persona> {
        self.revise(server, Part::Setup).await?;
        let persona = Persona { id: PersonaId(self.next_ids("personas", 1).await?), ..persona };
        let add = "INSERT INTO personas (id, server_id, body) VALUES ($1, $2, $3)";
        self.run(sql!(add, persona.id, server.home(), Json(&persona))).await?;
        self.check_room_for_prompts(server).await?;
        Ok(persona)
    }

    /// Changes a persona. `change` also sees the other personas, so that it can refuse a name that
    /// one of them has.
    pub async fn change_persona<T>(
        &mut self,
        server: ServerId,
        id: PersonaId,
        change: impl FnOnce(&mut Persona, &[Persona]) -> Result<T>,
    ) -> Result<T> {
        let (mut persona, others) = self.single_out(server, id).await?;
        let former_images: Vec<_> = persona.images().cloned().collect();
        let former_bytes = persona.text_bytes();
        let outcome = change(&mut persona, &others)?;
        self.run(sql!("UPDATE personas SET body = $2 WHERE id = $1", id, Json(&persona))).await?;
        if persona.text_bytes() > former_bytes {
            self.check_room_for_prompts(server).await?;
        }
        let remaining: Vec<_> = others.into_iter().chain([persona]).collect();
        self.release_images(server, &former_images, &remaining).await?;
        Ok(outcome)
    }

    /// Removes a persona with its lore, memories, documents, conditioning and blocks. What it said
    /// stays.
    pub async fn remove_persona(&mut self, server: ServerId, id: PersonaId) -> Result<()> {
        let (persona, others) = self.single_out(server, id).await?;
        self.run(sql!("DELETE FROM personas WHERE id = $1", id)).await?;
        let documents =
            self.column(sql!("SELECT id FROM documents WHERE persona_id = $1", id)).await?;
        self.delete_documents(&documents).await?;
        for owner in [server.home(), server.playground()] {
            self.revise(owner, Part::State).await?;
            for table in
                ["lore", "memories", "short_term", "conditioning", "ratings", "user_blocks"]
            {
                let delete =
                    format!("DELETE FROM {table} WHERE server_id = $1 AND persona_id = $2");
                self.run(sql!(delete, owner, id)).await?;
            }
        }
        self.release_images(server, &persona.images().cloned().collect::<Vec<_>>(), &others).await
    }

    pub async fn save_card(&mut self, persona: PersonaId, card: &str) -> Result<()> {
        let save = "UPDATE personas SET card = $2 WHERE id = $1 RETURNING server_id";
        let Some((server,)) = self.first(sql!(save, persona, card)).await? else { return Ok(()) };
        self.check_room_for_files(server).await
    }

    pub async fn add_image(&mut self, server: ServerId, bytes: Vec<u8>) -> Result<ImageId> {
        let id = ImageId::of(&bytes);
        let add = "INSERT INTO images (server_id, id, bytes) VALUES ($1, $2, $3)
                   ON CONFLICT (server_id, id) DO NOTHING";
        if self.run(sql!(add, server.home(), &id.0, bytes)).await? > 0 {
            self.check_room_for_files(server).await?;
        }
        Ok(id)
    }

    async fn single_out(
        &mut self,
        server: ServerId,
        id: PersonaId,
    ) -> Result<(Persona, Vec<Persona>)> {
        let mut all = self.personas(server).await?;
        let position = all.iter().position(|it| it.id == id).ok_or(phrase!("persona-gone"))?;
        Ok((all.remove(position), all))
    }

    async fn release_images(
        &mut self,
        server: ServerId,
        images: &[ImageId],
        remaining: &[Persona],
    ) -> Result<()> {
        for image in images {
            if !remaining.iter().any(|persona| persona.images().any(|used| used == image)) {
                let delete = "DELETE FROM images WHERE server_id = $1 AND id = $2";
                self.run(sql!(delete, server.home(), &image.0)).await?;
            }
        }
        Ok(())
    }
}
