//! The total size of what a server's managers set up.
//!
//! Only a write that adds text is checked, and after it is made, so its transaction must not be
//! committed if that fails. A server that is already over a limit keeps working, and can shrink.

use tabane_domain::limits::{MIB, SERVER_FILE_BYTES, SERVER_PROMPT_BYTES, SERVER_TEXT_BYTES};
use tabane_domain::{ChannelSettings, LoreEntry, Persona, ServerId, Settings, refuse};

use crate::db::query::sql;
use crate::{Result, Tx};

/// What a change is measured by. Switches and numbers do not count, so they can always be changed.
pub(super) trait Texts {
    fn texts(&self) -> impl Iterator<Item = &String>;

    fn text_bytes(&self) -> usize {
        self.texts().map(String::len).sum()
    }
}

impl Texts for Persona {
    fn texts(&self) -> impl Iterator<Item = &String> {
        let samples = self.samples.iter().flat_map(|it| [&it.value.user_says, &it.value.bot_says]);
        let sprites = self.sprites.iter().flat_map(|it| it.usage.iter().chain([&it.name]));
        (self.prompt.iter().chain(&self.system_prompt).chain(&self.greetings).chain(&self.triggers))
            .chain(self.note.iter().map(|note| &note.text))
            .chain(self.attributes.iter().map(|it| &it.value))
            .chain(samples)
            .chain(sprites)
    }
}

impl Texts for Settings {
    fn texts(&self) -> impl Iterator<Item = &String> {
        self.system_prompt.iter().chain(self.note.iter().map(|note| &note.text))
    }
}

impl Texts for ChannelSettings {
    fn texts(&self) -> impl Iterator<Item = &String> {
        (self.prompt.iter().map(|prompt| &prompt.text))
            .chain(self.note.iter().map(|note| &note.text))
            .chain(self.welcome.iter().flat_map(|it| &it.prompt))
            .chain(self.initiative.iter().flat_map(|it| &it.interests))
    }
}

impl Texts for LoreEntry {
    fn texts(&self) -> impl Iterator<Item = &String> {
        self.all_keys().chain([&self.text])
    }
}

const PROMPTS: &str = "SELECT octet_length(body) AS bytes FROM personas WHERE server_id = $1
    UNION ALL SELECT octet_length(settings) FROM servers WHERE id = $1
    UNION ALL SELECT octet_length(settings) FROM channels WHERE server_id IN ($1, -$1)";
const LORE: &str = "SELECT octet_length(body) AS bytes FROM lore WHERE server_id = $1
    UNION ALL SELECT octet_length(body) FROM presets WHERE server_id = $1";
const FILES: &str = "SELECT octet_length(bytes) AS bytes FROM images WHERE server_id = $1
    UNION ALL SELECT octet_length(card) FROM personas WHERE server_id = $1";

impl Tx {
    pub(super) async fn check_room_for_prompts(&mut self, server: ServerId) -> Result<()> {
        if self.bytes(PROMPTS, server).await? > SERVER_PROMPT_BYTES {
            refuse!("server-prompts-full", megabytes = SERVER_PROMPT_BYTES / MIB);
        }
        self.check_room_for_lore(server).await
    }

    pub(super) async fn check_room_for_lore(&mut self, server: ServerId) -> Result<()> {
        if self.bytes(&format!("{PROMPTS} UNION ALL {LORE}"), server).await? > SERVER_TEXT_BYTES {
            refuse!("lore-too-much-text", megabytes = SERVER_TEXT_BYTES / MIB);
        }
        Ok(())
    }

    pub(super) async fn check_room_for_files(&mut self, server: ServerId) -> Result<()> {
        if self.bytes(FILES, server).await? > SERVER_FILE_BYTES {
            refuse!("server-files-full", megabytes = SERVER_FILE_BYTES / MIB);
        }
        Ok(())
    }

    async fn bytes(&mut self, sizes: &str, server: ServerId) -> Result<u64> {
        let add_up = format!("SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM ({sizes}) sizes");
        let total = self.first(sql!(add_up, server.home())).await?;
        Ok(total.map_or(0, |(bytes,): (i64,)| bytes.unsigned_abs()))
    }
}
