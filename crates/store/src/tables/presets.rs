//! Chat-completion presets, each one JSON document.
//!
//! A choice of preset may outlive it. Ids are never used again, so such a choice finds nothing.

use std::sync::Arc;

use tabane_domain::{ChatPreset, Failure, PresetId, ServerId, limits, refuse, text};

use crate::db::query::sql;
use crate::db::value::Json;
use crate::{Part, Result, Store, Tx};

const PRESETS: &str = "SELECT body FROM presets WHERE server_id = $1 ORDER BY id";

impl Store {
    pub(crate) async fn presets(&self, server: ServerId) -> Result<Vec<Arc<ChatPreset>>> {
        let rows = self.read(sql!(PRESETS, server)).await?;
        if rows.rows.is_empty() {
            return Ok(Vec::new());
        }
        // Megabytes of prompts would keep an async thread too long.
        let parse = move || Ok(rows.column()?.into_iter().map(|Json(it)| Arc::new(it)).collect());
        tokio::task::spawn_blocking(parse).await.map_err(Failure::fault)?
    }
}

impl Tx {
    /// Adds a preset, and gives it its id.
    pub async fn add_preset(&mut self, server: ServerId, preset: &mut ChatPreset) -> Result<()> {
        self.revise(server, Part::Setup).await?;
        let held: Vec<Json<ChatPreset>> = self.column(sql!(PRESETS, server.home())).await?;
        if held.iter().any(|Json(it)| text::key(&it.name) == text::key(&preset.name)) {
            refuse!("preset-name-taken");
        }
        if held.len() >= limits::PRESETS {
            refuse!("presets-full", limit = limits::PRESETS);
        }
        preset.id = PresetId(self.next_ids("presets", 1).await?);
        let insert = "INSERT INTO presets (id, server_id, body) VALUES ($1, $2, $3)";
        self.run(sql!(insert, preset.id.0, server.home(), Json(&*preset))).await?;
        self.check_room_for_lore(server).await
    }

    /// Switches the prompt at `index` on or off, or without `is_on` to the other. Gives whether it is on.
    pub async fn switch_preset_prompt(
        &mut self,
        server: ServerId,
        id: PresetId,
        index: usize,
        is_on: Option<bool>,
    ) -> Result<bool> {
        self.revise(server, Part::Setup).await?;
        let read = "SELECT body FROM presets WHERE server_id = $1 AND id = $2";
        let row = self.first(sql!(read, server.home(), id.0)).await?;
        let mut preset = row.map_or_else(ChatPreset::default, |(Json(preset),)| preset);
        let Some(prompt) = preset.prompts.get_mut(index) else { refuse!("preset-gone") };
        let is_on = is_on.unwrap_or(!prompt.is_enabled);
        prompt.is_enabled = is_on;
        self.run(sql!("UPDATE presets SET body = $2 WHERE id = $1", id.0, Json(&preset))).await?;
        Ok(is_on)
    }

    pub async fn remove_preset(&mut self, server: ServerId, id: PresetId) -> Result<()> {
        self.revise(server, Part::Setup).await?;
        let remove = "DELETE FROM presets WHERE server_id = $1 AND id = $2";
        self.run(sql!(remove, server.home(), id.0)).await.map(drop)
    }
}
