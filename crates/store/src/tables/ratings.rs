//! Reactions that count as conditioning. A row holds no words, and goes with the reply that it is on.

use tabane_domain::{ChannelId, Message, MessageId, PersonaId, Rating, ServerId, UserId};

use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Result, Store, Tx};

impl Store {
    /// The ratings of a persona's newest rated replies in these channels, newest first.
    pub async fn ratings(
        &self,
        server: ServerId,
        persona: PersonaId,
        among: &[ChannelId],
        limit: usize,
    ) -> Result<Vec<(Message, Rating)>> {
        let find =
            "SELECT (SELECT body FROM messages WHERE id = message_id), user_id, emoji FROM ratings
                    WHERE server_id = $1 AND persona_id = $2 AND channel_id + 0 IN LIST($3)
                    ORDER BY message_id DESC, user_id LIMIT $4";
        let rows = self
            .all(sql!(find, server, persona, list(among.iter().copied()), limit as i64))
            .await?;
        let read =
            |(Json(reply), by, emoji): (_, _, String)| Some((reply, Rating::of(&emoji, by)?));
        Ok(rows.into_iter().filter_map(read).collect())
    }

    /// Each reply that someone has rated, with their emoji.
    pub async fn ratings_by(&self, user: UserId) -> Result<Vec<(MessageId, String)>> {
        self.all(sql!(
            "SELECT message_id, emoji FROM ratings WHERE user_id = $1 ORDER BY message_id",
            user
        ))
        .await
    }
}

impl Tx {
    /// Does nothing if the reply is not stored, or whoever rates it is hidden.
    pub async fn rate(
        &mut self,
        reply: MessageId,
        persona: PersonaId,
        rating: &Rating,
    ) -> Result<()> {
        self.lock_for_storing().await?;
        if self.choices_of([rating.by]).await?.is_hidden(rating.by) {
            return Ok(());
        }
        let save =
            "INSERT INTO ratings (message_id, user_id, server_id, channel_id, persona_id, emoji)
                    SELECT id, $2, server_id, channel_id, $3, $4 FROM messages WHERE id = $1
                    ON CONFLICT (message_id, user_id) DO UPDATE SET emoji = $4";
        self.run(sql!(save, reply, rating.by, persona, &rating.emoji)).await.map(drop)
    }

    /// `None` stands for anyone, and for any emoji.
    pub async fn remove_ratings(
        &mut self,
        reply: MessageId,
        by: Option<UserId>,
        emoji: Option<&str>,
    ) -> Result<()> {
        let remove = "DELETE FROM ratings WHERE message_id = $1
                      AND user_id = COALESCE($2, user_id) AND emoji = COALESCE($3, emoji)";
        self.run(sql!(remove, reply, by, emoji)).await.map(drop)
    }

    pub async fn clear_ratings(&mut self, server: ServerId) -> Result<()> {
        let both = list([server.home(), server.playground()]);
        self.run(sql!("DELETE FROM ratings WHERE server_id IN LIST($1)", both)).await.map(drop)
    }
}
