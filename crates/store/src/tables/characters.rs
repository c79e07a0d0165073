//! The characters that members play.

use tabane_domain::limits::{CHARACTERS, MIB, SERVER_CHARACTER_BYTES};
use tabane_domain::{ChannelId, Character, ServerId, UserId, refuse, text};

use crate::db::query::sql;
use crate::{Part, Result, Store, Tx};

type CharacterRow = (ServerId, UserId, ChannelId, String, Option<String>, i64);

fn select(condition: &str) -> String {
    format!(
        "SELECT server_id, user_id, channel_id, name, description, is_played FROM characters
         WHERE {condition} ORDER BY server_id, channel_id, name_key"
    )
}

fn read(row: CharacterRow) -> (ServerId, Character) {
    let (server, player, channel, name, description, is_played) = row;
    let channel = Some(channel).filter(|id| id.0 != 0);
    (server, Character { player, channel, name, description, is_played: is_played != 0 })
}

impl Store {
    pub(crate) async fn characters(&self, server: ServerId) -> Result<Vec<Character>> {
        let rows = self.all(sql!(select("server_id = $1"), server)).await?;
        Ok(rows.into_iter().map(|row| read(row).1).collect())
    }

    /// Someone's characters in every server.
    pub async fn characters_of(&self, player: UserId) -> Result<Vec<(ServerId, Character)>> {
        Ok(self.all(sql!(select("user_id = $1"), player)).await?.into_iter().map(read).collect())
    }
}

impl Tx {
    /// Adds a character, or replaces its namesake. One that is played takes over from any other.
    pub async fn save_character(&mut self, server: ServerId, character: &Character) -> Result<()> {
        self.revise(server, Part::People).await?;
        let Character { player, name, description, is_played, .. } = character;
        let channel = character.channel.unwrap_or_default();
        if *is_played {
            let rest = "UPDATE characters SET is_played = 0
                        WHERE server_id = $1 AND user_id = $2 AND channel_id = $3";
            self.run(sql!(rest, server, *player, channel)).await?;
        }
        self.run(sql!(
            "INSERT INTO characters
             (server_id, user_id, channel_id, name_key, name, description, is_played)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (server_id, user_id, channel_id, name_key)
             DO UPDATE SET name = $5, description = $6, is_played = $7",
            server,
            *player,
            channel,
            &text::key(name),
            name,
            description.as_deref(),
            i64::from(*is_played),
        ))
        .await?;
        let sizes = "SELECT COUNT(CASE WHEN user_id = $2 THEN 1 END),
            CAST(SUM(octet_length(name) + COALESCE(octet_length(description), 0)) AS BIGINT)
            FROM characters WHERE server_id = $1";
        let (own, bytes): (i64, i64) =
            self.first(sql!(sizes, server, *player)).await?.unwrap_or_default();
        if own > CHARACTERS as i64 {
            refuse!("characters-full", limit = CHARACTERS);
        }
        if bytes > SERVER_CHARACTER_BYTES as i64 {
            refuse!("characters-too-large", megabytes = SERVER_CHARACTER_BYTES / MIB);
        }
        Ok(())
    }

    pub async fn remove_character(
        &mut self,
        server: ServerId,
        character: &Character,
    ) -> Result<()> {
        self.revise(server, Part::People).await?;
        let remove = "DELETE FROM characters
                      WHERE server_id = $1 AND user_id = $2 AND channel_id = $3 AND name_key = $4";
        let (channel, key) = (character.channel.unwrap_or_default(), text::key(&character.name));
        self.run(sql!(remove, server, character.player, channel, &key)).await.map(drop)
    }
}
