//! The notices of playgrounds. They are kept apart from messages, so that no prompt, search or
//! note can reach them.

use serde::{Deserialize, Serialize};
use tabane_domain::{Attachment, ChannelId, ChannelRef, Locale, MessageId, Origin};

use crate::db::query::sql;
use crate::db::value::Json;
use crate::{Result, Store, Tx};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notice {
    pub id: MessageId,
    pub text: String,
    pub translations: Vec<(Locale, String)>,
    pub attachments: Vec<Attachment>,
}

impl Notice {
    pub fn text_in(&self, locale: Locale) -> &str {
        self.translations.iter().find(|it| it.0 == locale).map_or(&self.text, |it| &it.1)
    }
}

impl Store {
    /// A channel's newest `limit` notices before `before`.
    pub async fn notices_before(
        &self,
        channel: ChannelId,
        before: MessageId,
        limit: usize,
    ) -> Result<Vec<Notice>> {
        let find = "SELECT body FROM notices WHERE channel_id = $1 AND id < $2
                    ORDER BY id DESC LIMIT $3";
        let found = self.column(sql!(find, channel, before, limit as i64)).await?;
        Ok(found.into_iter().map(|Json(notice)| notice).collect())
    }
}

impl Tx {
    pub async fn save_notice(&mut self, at: ChannelRef, notice: &Notice) -> Result<()> {
        let save = "INSERT INTO notices (id, server_id, channel_id, body) VALUES ($1, $2, $3, $4)";
        self.run(sql!(save, notice.id, at.server, at.channel, Json(notice))).await.map(drop)
    }

    /// Drops all the notices of a server, or of those that know a person: any may quote anyone there.
    pub(crate) async fn drop_notices(&mut self, origin: Origin) -> Result<()> {
        let drop = match origin {
            Origin::Server(server) => sql!("DELETE FROM notices WHERE server_id = $1", server),
            Origin::Person(user) => sql!(
                "DELETE FROM notices
                 WHERE server_id IN (SELECT server_id FROM people WHERE user_id = $1)",
                user
            ),
            _ => return Ok(()),
        };
        self.run(drop).await.map(|_| ())
    }

    pub async fn delete_notice(&mut self, id: MessageId) -> Result<()> {
        self.run(sql!("DELETE FROM notices WHERE id = $1", id)).await.map(drop)
    }
}
