//! Servers and their settings.

use jiff::Timestamp;
use tabane_domain::{ExpressionId, Locale, Persona, Server, ServerId, Settings};

use super::room::Texts;
use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Part, Result, Store, Tx};

#[derive(Clone, Debug, PartialEq)]
pub struct ServerRecord {
    pub id: ServerId,
    pub name: String,
    pub is_dm: bool,
    pub locale: Locale,
    pub removed_at: Option<Timestamp>,
}

type ServerRow = (ServerId, String, i64, Json<Locale>, Option<i64>);

const SERVERS: &str = "SELECT id, name, is_dm, locale, removed_at FROM servers";
const SETTINGS: &str = "SELECT settings FROM servers WHERE id = $1";

impl Store {
    /// Gives a server that is new to us its row and, unless it is a playground, its first persona.
    pub async fn add_server(&self, server: &Server, first_persona: Persona) -> Result<()> {
        let mut tx = self.write_quickly().await?;
        let added = tx
            .run(sql!(
                "INSERT INTO servers
                 (id, name, is_dm, locale, settings, setup_revision, state_revision, people_revision)
                 VALUES ($1, $2, $3, $4, $5, $6, $6, $6) ON CONFLICT (id) DO NOTHING",
                server.id,
                &server.name,
                i64::from(server.is_dm),
                Json(server.locale),
                Json(Settings::default()),
                fastrand::i64(..),
            ))
            .await?;
        if added > 0 && !server.id.is_playground() {
            let persona = tx.add_persona(server.id, first_persona).await?;
            tx.change_settings(server.id, |settings| settings.main_persona = persona.id).await?;
        }
        tx.commit().await
    }

    pub async fn servers(&self) -> Result<Vec<ServerRecord>> {
        self.server_records(sql!(format!("{SERVERS} ORDER BY id"))).await
    }

    pub async fn server(&self, id: ServerId) -> Result<Option<ServerRecord>> {
        Ok(self.server_records(sql!(format!("{SERVERS} WHERE id = $1"), id)).await?.pop())
    }

    async fn server_records(&self, query: Query) -> Result<Vec<ServerRecord>> {
        let rows = self.all(query).await?;
        let record = |(id, name, is_dm, Json(locale), removed_at): ServerRow| {
            let removed_at = removed_at.and_then(|at| Timestamp::from_millisecond(at).ok());
            ServerRecord { id, name, is_dm: is_dm != 0, locale, removed_at }
        };
        Ok(rows.into_iter().map(record).collect())
    }

    pub async fn settings(&self, server: ServerId) -> Result<Settings> {
        let row = self.first(sql!(SETTINGS, server.home())).await?;
        Ok(row.map_or_else(Settings::default, |(Json(settings),)| settings))
    }
}

impl Tx {
    pub async fn change_settings<T>(
        &mut self,
        server: ServerId,
        change: impl FnOnce(&mut Settings) -> T,
    ) -> Result<T> {
        self.revise(server, Part::Setup).await?;
        let row = self.first(sql!(SETTINGS, server.home())).await?;
        let mut settings = row.map_or_else(Settings::default, |(Json(settings),)| settings);
        let former_bytes = settings.text_bytes();
        let outcome = change(&mut settings);
        let save = "UPDATE servers SET settings = $2 WHERE id = $1";
        self.run(sql!(save, server.home(), Json(&settings))).await?;
        if settings.text_bytes() > former_bytes {
            self.check_room_for_prompts(server).await?;
        }
        Ok(outcome)
    }

    /// Notes that the bot is in this server, and how it is called now.
    pub async fn mark_present(&mut self, server: &Server) -> Result<()> {
        let update = "UPDATE servers SET name = $2, locale = $3, removed_at = NULL WHERE id = $1";
        self.run(sql!(update, server.id, &server.name, Json(server.locale))).await.map(drop)
    }

    /// True the first time that it is asked about `occasion` in this server.
    pub async fn is_first(&mut self, server: ServerId, occasion: &str) -> Result<bool> {
        Ok(self.next_ids(&format!("{occasion} {server}"), 1).await? == 1)
    }

    pub async fn mark_removed(&mut self, servers: &[ServerId], now: Timestamp) -> Result<()> {
        let update =
            "UPDATE servers SET removed_at = $2 WHERE id IN LIST($1) AND removed_at IS NULL";
        self.run(sql!(update, list(servers.iter().copied()), now.as_millisecond())).await.map(drop)
    }

    pub async fn describe_expression(
        &mut self,
        server: ServerId,
        expression: ExpressionId,
        description: &str,
    ) -> Result<()> {
        self.revise(server, Part::Setup).await?;
        let save = "INSERT INTO expressions (server_id, id, description) VALUES ($1, $2, $3)
                    ON CONFLICT (server_id, id) DO UPDATE SET description = $3";
        self.run(sql!(save, server.home(), expression, description)).await.map(drop)
    }
}
