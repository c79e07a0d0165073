//! Which persona sent each of our own messages, in which turn, and which are notices. A
//! member's message has a row too if a proxy reposted it, or if it joined someone else's turn.

use tabane_domain::{ChannelId, MessageId, ServerId, Speaker, TurnId, UserId};

use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Result, Store, Tx};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PostRecord {
    pub id: MessageId,
    pub speaker: Speaker,
    pub sprite: Option<String>,
    /// The turn that posted it. The turn that a member's message joined is never read back.
    pub turn: Option<TurnId>,
    /// Who triggered the turn, or did what an event tells of.
    pub asker: Option<UserId>,
}

type PostRow = (MessageId, Json<Speaker>, Option<String>, Option<TurnId>, Option<UserId>);

/// The speakers of rows that are a member's words or deed, and so no part of the turn they joined.
const MEMBERS: [Speaker; 4] = [Speaker::Member, Speaker::Proxy, Speaker::Event, Speaker::Roll];

/// Binds [`MEMBERS`] as the next four values.
fn with_members(query: Query) -> Query {
    MEMBERS.into_iter().fold(query, |query, speaker| query.bind(Json(speaker)))
}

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
        let find = select("channel_id = $1 AND turn_id = $2 AND speaker NOT IN ($3, $4, $5, $6)");
        self.read_posts(with_members(find.bind(channel).bind(turn))).await
    }

    /// A page of what was posted after `after` in the turns that someone asked for, oldest first.
    pub async fn replies_to(
        &self,
        server: ServerId,
        user: UserId,
        after: MessageId,
    ) -> Result<Vec<MessageId>> {
        let find = "SELECT id FROM posts WHERE server_id = $1 AND asker_id = $2 AND id > $3
                    AND speaker NOT IN ($4, $5, $6, $7) ORDER BY id LIMIT 1000";
        self.column(with_members(sql!(find, server, user, after))).await
    }

    pub async fn latest_turn(&self, channel: ChannelId) -> Result<Option<TurnId>> {
        let find = "SELECT turn_id FROM posts WHERE channel_id = $1 AND turn_id IS NOT NULL
                    AND speaker NOT IN ($2, $3, $4, $5) ORDER BY id DESC LIMIT 1";
        Ok(self.first(with_members(sql!(find, channel))).await?.map(|(turn,)| turn))
    }

    /// The last message of any persona before this one.
    pub async fn latest_speech(
        &self,
        channel: ChannelId,
        before: MessageId,
    ) -> Result<Option<PostRecord>> {
        let find = select(
            "id = (SELECT id FROM posts WHERE channel_id = $1 AND id < $2
                   AND speaker LIKE '{\"persona\":%' ORDER BY id DESC LIMIT 1)",
        );
        Ok(self.read_posts(find.bind(channel).bind(before)).await?.pop())
    }

    async fn read_posts(&self, query: Query) -> Result<Vec<PostRecord>> {
        let record = |(id, Json(speaker), sprite, turn, asker): PostRow| PostRecord {
            id,
            speaker,
            sprite,
            turn: turn.filter(|_| !MEMBERS.contains(&speaker)),
            asker,
        };
        Ok(self.all(query).await?.into_iter().map(record).collect())
    }
}

impl Tx {
    /// Someone's own rows, and all that was posted in a turn that they triggered or joined.
    pub(crate) async fn posts_for(
        &mut self,
        server: ServerId,
        user: UserId,
    ) -> Result<Vec<MessageId>> {
        let find = "SELECT id FROM posts WHERE server_id = $1 AND (asker_id = $2
                    OR speaker NOT IN ($3, $4, $5, $6)
                      AND turn_id IN (SELECT turn_id FROM posts WHERE asker_id = $2))";
        self.column(with_members(sql!(find, server, user))).await
    }

    /// Records a post. A row that is already there changes only if it is a member's with no turn,
    /// or a presumed one, which is its own turn.
    pub async fn record_post(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        post: &PostRecord,
    ) -> Result<()> {
        let record = sql!(
            "INSERT INTO posts (id, server_id, channel_id, speaker, sprite, turn_id, asker_id)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id)
             DO UPDATE SET sprite = $5, turn_id = $6, asker_id = $7
             WHERE COALESCE(posts.turn_id, posts.id) = posts.id",
            post.id,
            server,
            channel,
            Json(post.speaker),
            post.sprite.as_deref(),
            post.turn,
            post.asker,
        );
        self.queue(record).await
    }
}
