//! Which persona sent each of our own messages, in which turn, and which are notices. A
//! member's message has a row too if a proxy reposted it, or if it joined someone else's turn.

use super::query::{Query, list, sql};
use super::value::Json;
use super::{Result, Store, Tx};
use crate::domain::{ChannelId, MessageId, ServerId, Speaker, TurnId, UserId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PostRecord {
    pub id: MessageId,
    pub speaker: Speaker,
    pub sprite: Option<String>,
    pub turn: Option<TurnId>,
    /// Who triggered the turn, or did what an event tells of.
    pub asker: Option<UserId>,
}

type PostRow = (MessageId, Json<Speaker>, Option<String>, Option<TurnId>, Option<UserId>);

fn select(condition: &str) -> Query {
    sql!(format!(
        "SELECT id, speaker, sprite, turn_id, asker_id FROM posts WHERE {condition} ORDER BY id"
    ))
}

impl Store {
    pub async fn posts(&self, channel: ChannelId, ids: &[MessageId]) -> Result<Vec<PostRecord>> {
        let find = select("channel_id = $1 AND id IN LIST($2)");
        self.read_posts(find.bind(channel).bind(list(ids.iter().copied()))).await
    }

    /// All that one turn posted, its notices too.
    pub async fn posts_of_turn(&self, channel: ChannelId, turn: TurnId) -> Result<Vec<PostRecord>> {
        let find = select("channel_id = $1 AND turn_id = $2 AND speaker <> $3");
        self.read_posts(find.bind(channel).bind(turn).bind(Json(Speaker::Member))).await
    }

    pub async fn latest_turn(&self, channel: ChannelId) -> Result<Option<TurnId>> {
        let find = "SELECT turn_id FROM posts WHERE channel_id = $1 AND turn_id IS NOT NULL
                    ORDER BY id DESC LIMIT 1";
        Ok(self.first(sql!(find, channel)).await?.map(|(turn,)| turn))
    }

    async fn read_posts(&self, query: Query) -> Result<Vec<PostRecord>> {
        let record = |(id, Json(speaker), sprite, turn, asker): PostRow| PostRecord {
            id,
            speaker,
            sprite,
            turn,
            asker,
        };
        Ok(self.all(query).await?.into_iter().map(record).collect())
    }
}

impl Tx {
    pub async fn record_post(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        post: &PostRecord,
    ) -> Result<()> {
        let record = sql!(
            "INSERT INTO posts (id, server_id, channel_id, speaker, sprite, turn_id, asker_id)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING",
            post.id,
            server,
            channel,
            Json(post.speaker),
            post.sprite.as_deref(),
            post.turn,
            post.asker,
        );
        self.run(record).await.map(drop)
    }
}
