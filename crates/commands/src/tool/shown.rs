//! A reply as it stands in its channel: reading it, deleting it, and putting a version in its place.

use tabane_domain::{Memory, Message, MessageId, Speaker, TurnId, UserId, text};
use tabane_engine::{Button, Post, post_identity, unless_gone};
use tabane_store::{PostRecord, ReplyVersions, Tx, Undo};

use crate::Result;
use crate::prelude::*;

const NOTICE_CHARS: usize = 200;

pub(super) struct Shown {
    pub turn: TurnId,
    posts: Vec<PostRecord>,
    /// Its speech and its rolls, without what has been forgotten.
    pub said: Vec<Message>,
}

impl Shown {
    /// Stops the turn if it still runs, and reads what it has posted.
    pub async fn stopped(cx: &Cx<'_>, turn: TurnId) -> Result<Self> {
        // The second round waits for the posts that it had queued.
        while cx.engine.channels().stop_turn(cx.here.at(), turn).await? {}
        Self::read(cx, turn).await
    }

    pub async fn read(cx: &Cx<'_>, turn: TurnId) -> Result<Self> {
        let window = cx.engine.channels().window(cx.here.at()).await?;
        let posts = cx.store().posts_of_turn(cx.here.channel.id, turn).await?;
        let ids: Vec<_> = posts.iter().map(|post| post.id).collect();
        let stored = cx.store().messages(&ids).await?;
        let find = |id: &MessageId| {
            window.iter().map(AsRef::as_ref).chain(&stored).find(|it| it.id == *id).cloned()
        };
        let mut said: Vec<Message> = ids.iter().filter_map(find).collect();
        let choices = cx.store().privacy_choices([], &Vec::from_iter(&said)).await?;
        said.retain(|message| !choices.is_removed(message));
        Ok(Self { turn, posts, said })
    }

    pub fn has_speech(&self) -> bool {
        self.said.iter().any(|message| message.persona().is_some())
    }

    pub fn first_post(&self) -> Option<MessageId> {
        self.posts.first().map(|post| post.id)
    }

    pub fn speech(&self) -> Option<String> {
        let spoken = self.said.iter().filter(|it| it.persona().is_some() && !it.text.is_empty());
        spoken.map(|message| message.text.clone()).reduce(|all, text| all + "\n" + &text)
    }

    /// Deletes its posts from the `kept`th on, and gives them.
    pub async fn delete_after(&self, cx: &Cx<'_>, kept: usize) -> Result<Vec<MessageId>> {
        let (at, front) = (cx.here.at(), cx.here.front()?);
        let ids: Vec<_> = self.posts.iter().skip(kept).map(|post| post.id).collect();
        for &id in &ids {
            front.delete(at, id).await.or_else(unless_gone)?;
        }
        cx.engine.channels().forget_messages(at, &ids);
        Ok(ids)
    }

    /// Shows these messages in its place, and gives the posts that it deleted for that. An edit
    /// cannot change who posted, so only those of the same speaker and face are edited.
    pub async fn replace_with(
        &self,
        cx: &Cx<'_>,
        wanted: &[Message],
        asker: UserId,
        buttons: Vec<Button>,
    ) -> Result<Vec<MessageId>> {
        let (at, front) = (cx.here.at(), cx.here.front()?);
        let look = |it: &Message| (it.speaker, it.sprite.clone(), it.stickers.clone());
        let alike =
            (self.posts.iter().zip(&self.said).zip(wanted)).take_while(|((post, old), new)| {
                post.id == old.id
                    && look(old) == look(new)
                    && old.attachments.is_empty()
                    && new.attachments.is_empty()
            });
        let kept = alike.count();
        let last_speech = wanted.iter().rposition(|it| {
            it.persona().is_some() && (!it.text.is_empty() || it.attachments.is_empty())
        });
        for (index, message) in wanted.iter().enumerate() {
            let Some(mut post) = post_of(cx, message).await? else { continue };
            if Some(index) == last_speech {
                post.buttons.clone_from(&buttons);
            }
            let id = match self.posts.get(index).filter(|_| index < kept) {
                Some(old) => front.edit(at, old.id, &post).await.map(|()| old.id)?,
                None => front.post(at, &post).await?,
            };
            let (speaker, sprite) = (message.speaker, message.sprite.clone());
            let record =
                PostRecord { id, speaker, sprite, turn: Some(self.turn), asker: Some(asker) };
            cx.engine
                .channels()
                .store_post(at, record, Message { id, attachments: Vec::new(), ..message.clone() })
                .await?;
        }
        self.delete_after(cx, kept).await
    }

    /// Begins the write that records a change of this reply. False with it if some of the reply
    /// has been forgotten or erased since it was read, and so no version may be kept.
    pub async fn write_change(&self, cx: &Cx<'_>, deleted: &[MessageId]) -> Result<(Tx, bool)> {
        let (at, mut tx) = (cx.here.at(), cx.write().await?);
        let choices = tx.privacy_choices(&Vec::from_iter(&self.said)).await?;
        tx.remove_messages(at.server, at.channel, deleted).await?;
        Ok((tx, !self.said.iter().any(|message| choices.is_removed(message))))
    }
}

/// `None` for a sticker that the server no longer has, and for a picture, of which we keep no copy.
async fn post_of(cx: &Cx<'_>, message: &Message) -> Result<Option<Post>> {
    let text = message.text.clone();
    let Some(persona) = message.persona() else {
        return Ok(Some(Post { text, is_notice: true, ..Post::default() }));
    };
    if text.is_empty() {
        let sticker = cx.here.server.stickers.iter().find(|it| message.stickers.contains(&it.name));
        return Ok(sticker.map(|it| Post { sticker: Some(it.id), ..Post::default() }));
    }
    let (persona, sprite) = (cx.here.persona(persona)?, message.sprite.as_deref());
    let identity = post_identity(cx.store(), &cx.here, persona, sprite).await?;
    Ok(Some(Post { text, identity, ..Post::default() }))
}

/// Says again what a version had remembered, since its notices went with it.
pub(super) async fn announce_saved(cx: &Cx<'_>, of: &ReplyVersions, saved: &[Undo]) -> Result<()> {
    let (at, front) = (cx.here.at(), cx.here.front()?);
    for step in saved.iter().rev() {
        let Undo::RestoreMemory { before: memory, written } = step else { continue };
        if memory.is_secret {
            continue;
        }
        let notice =
            if written.is_some() { phrase!("turn-memory-updated") } else { remembered(cx, memory) };
        let notice =
            notice.with("id", memory.id).with("text", text::shorten(&memory.text, NOTICE_CHARS));
        let post = Post::notice(notice, cx.here.locale);
        let (id, turn, asker) = (front.post(at, &post).await?, Some(of.turn), Some(of.asker));
        let record = PostRecord { id, speaker: Speaker::Notice, sprite: None, turn, asker };
        let mut tx = cx.write().await?;
        tx.record_post(at.server, at.channel, &record).await?;
        tx.commit().await?;
    }
    Ok(())
}

fn remembered(cx: &Cx, memory: &Memory) -> Phrase {
    let name = |user: Option<UserId>| Some(&cx.here.records.people.get(user?)?.account.name);
    match (memory.character.as_ref().or(name(memory.about)), name(memory.taught_by)) {
        (Some(name), Some(source)) if memory.about != memory.taught_by => {
            phrase!("turn-remembered-hearsay", name = name, source = source)
        }
        (Some(name), _) => phrase!("turn-remembered-about", name = name),
        (None, _) => phrase!("turn-remembered"),
    }
}
