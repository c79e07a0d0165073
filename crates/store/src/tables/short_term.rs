//! Each persona's running summary of each channel, and when it last spoke there.

use tabane_domain::{ChannelId, MessageId, PersonaId, ServerId, ShortTerm, UserId};

use crate::db::query::{Query, list, sql};
use crate::{Result, Store, Tx};

type ShortTermRow = (ChannelId, PersonaId, Option<String>, MessageId, i64, MessageId, MessageId);

const COLUMNS: &str =
    "channel_id, persona_id, summary, summarised_at, is_managers, spoke_at, window_start";

impl Store {
    pub async fn short_term(
        &self,
        channel: ChannelId,
        persona: PersonaId,
    ) -> Result<Option<ShortTerm>> {
        let find =
            format!("SELECT {COLUMNS} FROM short_term WHERE channel_id = $1 AND persona_id = $2");
        Ok(self.read_short_terms(sql!(find, channel, persona)).await?.pop())
    }

    /// A persona's entry for `here`, if any, then the others in which it spoke since `since`,
    /// latest first. Only channels `among` are looked at.
    pub async fn short_terms(
        &self,
        at: (ServerId, ChannelId),
        persona: PersonaId,
        among: &[ChannelId],
        since: MessageId,
        others: usize,
    ) -> Result<Vec<ShortTerm>> {
        // `+ 0` keeps SQLite from walking the list.
        let find = format!(
            "SELECT {COLUMNS} FROM short_term WHERE channel_id = $2 AND persona_id = $3
             UNION ALL SELECT * FROM (
               SELECT {COLUMNS} FROM short_term
               WHERE server_id = $1 AND persona_id = $3 AND spoke_at > $5 AND channel_id <> $2
                 AND channel_id + 0 IN LIST($4)
               ORDER BY spoke_at DESC LIMIT $6) others"
        );
        let among = list(among.iter().copied());
        self.read_short_terms(sql!(find, at.0, at.1, persona, among, since, others as i64)).await
    }

    /// The latest point at which any persona's history of a channel has begun.
    pub async fn window_start(&self, channel: ChannelId) -> Result<MessageId> {
        let find = "SELECT COALESCE(MAX(window_start), 0) FROM short_term WHERE channel_id = $1";
        Ok(self.column(sql!(find, channel)).await?.pop().unwrap_or_default())
    }

    pub async fn all_short_terms(&self, server: ServerId) -> Result<Vec<ShortTerm>> {
        let find =
            format!("SELECT {COLUMNS} FROM short_term WHERE server_id = $1 ORDER BY spoke_at DESC");
        self.read_short_terms(sql!(find, server)).await
    }

    async fn read_short_terms(&self, query: Query) -> Result<Vec<ShortTerm>> {
        let entry = |row: ShortTermRow| {
            let (channel, persona, summary, summarised_at, by_manager, spoke_at, window_start) =
                row;
            let is_managers = by_manager != 0;
            ShortTerm {
                channel,
                persona,
                summary,
                summarised_at,
                is_managers,
                spoke_at,
                window_start,
            }
        };
        Ok(self.all(query).await?.into_iter().map(entry).collect())
    }
}

impl Tx {
    /// Writes the entry's summary and leaves the rest.
    pub async fn save_summary(&mut self, server: ServerId, entry: &ShortTerm) -> Result<()> {
        let save = sql!(
            "INSERT INTO short_term (channel_id, persona_id, server_id, summary, summarised_at, is_managers)
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (channel_id, persona_id)
             DO UPDATE SET summary = $4, summarised_at = $5, is_managers = $6",
            entry.channel,
            entry.persona,
            server,
            entry.summary.as_deref(),
            entry.summarised_at,
            i64::from(entry.is_managers),
        );
        self.run(save).await.map(drop)
    }

    /// Writes when the persona spoke and where its window began, and leaves the summary.
    pub async fn note_speech(&mut self, server: ServerId, entry: &ShortTerm) -> Result<()> {
        let save = sql!(
            "INSERT INTO short_term (channel_id, persona_id, server_id, spoke_at, window_start)
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT (channel_id, persona_id)
             DO UPDATE SET spoke_at = $4, window_start = $5",
            entry.channel,
            entry.persona,
            server,
            entry.spoke_at,
            entry.window_start,
        );
        self.queue(save).await
    }

    /// Clears the summaries that may hold someone's words: one persona's, or with `None` those of
    /// all. A channel with no stored messages to tell who wrote there is among them. Gives how many.
    pub async fn clear_summaries_of(
        &mut self,
        server: ServerId,
        user: UserId,
        persona: Option<PersonaId>,
    ) -> Result<u64> {
        let clear = "UPDATE short_term SET summary = NULL
            WHERE server_id = $1 AND summary IS NOT NULL AND (persona_id = $3 OR $3 = 0) AND (
              channel_id IN (SELECT channel_id FROM messages WHERE author_id = $2 AND server_id = $1)
              OR NOT EXISTS (SELECT 1 FROM messages WHERE channel_id = short_term.channel_id))";
        self.run(sql!(clear, server, user, persona.unwrap_or_default())).await
    }

    pub async fn clear_short_terms(&mut self, channels: &[ChannelId]) -> Result<()> {
        let clear = "DELETE FROM short_term WHERE channel_id IN LIST($1)";
        self.run(sql!(clear, list(channels.iter().copied()))).await.map(drop)
    }
}
