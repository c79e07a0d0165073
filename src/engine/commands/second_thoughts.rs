//! Stopping, retrying, editing and deleting a reply.

use super::Surface;
use super::prelude::*;
use crate::domain::{Message, MessageId, TurnId};
use crate::engine::rooms::Ask;
use crate::engine::turn::unless_gone;
use crate::engine::{Post, Result};
use crate::store::PostRecord;

/// What one Discord message holds.
const EDIT_CHARS: usize = 2_000;

command! {
    "tool stop", Anyone, Stop {}
    "tool retry", Anyone, Retry { hint: Option<String> = text(1_000) }
    "Edit reply", Anyone, Edit {
        message: Option<String> = text(20),
        text: Option<String> = text(EDIT_CHARS),
    }
    "Delete reply", Anyone, Delete { message: Option<String> = text(20) }
}

pub(super) fn commands() -> Vec<Command> {
    vec![
        Stop::command(),
        Retry::command(),
        Edit::command().on(Surface::Message),
        Delete::command().on(Surface::Message),
    ]
}

impl Run for Stop {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let only_of = Some(cx.caller.account.id).filter(|_| !cx.is_manager());
        match cx.engine.stop(cx.site.at(), only_of).await? {
            true => cx.done(phrase!("stopped")),
            false => refuse!("nothing-to-stop"),
        }
    }
}

/// A reply that the caller may change.
struct Target {
    turn: TurnId,
    /// The message that was picked, or else the reply's last.
    picked: PostRecord,
}

impl Target {
    /// The reply that holds the given message, or else the channel's latest.
    async fn find(cx: &Cx<'_>, message: Option<&str>) -> Result<Self> {
        let channel = cx.site.place.id;
        // Posts are recorded in the channel's own order, so this waits for any that are under way.
        cx.engine.window(cx.site.at()).await?;
        let id = message.map(|typed| cx.id(typed).map(MessageId)).transpose()?;
        let turn = match id {
            Some(id) => cx
                .store()
                .posts(channel, &[id])
                .await?
                .pop()
                .and_then(|it| it.turn)
                .ok_or(phrase!("not-a-reply"))?,
            None => cx.store().latest_turn(channel).await?.ok_or(phrase!("no-reply-yet"))?,
        };
        let posts = cx.store().posts_of_turn(channel, turn).await?;
        let spoken = posts.iter().rfind(|post| post.speaker.persona().is_some()).or(posts.last());
        let picked = posts
            .iter()
            .find(|post| Some(post.id) == id)
            .or(spoken)
            .ok_or(phrase!("not-a-reply"))?
            .clone();
        if picked.asker != Some(cx.caller.account.id) && !cx.is_manager() {
            refuse!("reply-not-yours");
        }
        Ok(Self { turn, picked })
    }

    /// What the turn was asked, as far as its posts and the window tell.
    async fn ask(&self, cx: &Cx<'_>) -> Result<Ask> {
        let entries = cx.engine.kept_entries(cx.server()).await?;
        let of_failed_turn =
            || entries.iter().find(|entry| entry.id == self.turn).map(|entry| entry.persona);
        let persona = self.picked.speaker.persona().or_else(of_failed_turn);
        if self.picked.id <= cx.site.records.state.cut(cx.site.place.id) {
            refuse!("no-reply-yet");
        }
        let window = cx.engine.window(cx.site.at()).await?;
        let trigger =
            window.iter().rfind(|it| it.person() == self.picked.asker && it.id < self.picked.id);
        Ok(Ask {
            triggers: trigger.map(|message| message.id).into_iter().collect(),
            ..Ask::unprompted(
                persona.unwrap_or(cx.site.records.setup.main_persona().id),
                trigger.map_or(&cx.caller.account, |message| &message.author),
            )
        })
    }
}

/// Stops the turn if it still runs, deletes all its posts, and takes back what it saved. Gives
/// whether it had saved anything.
async fn remove(cx: &Cx<'_>, turn: TurnId) -> Result<bool> {
    let (at, front) = (cx.site.at(), cx.site.front()?);
    // The second round waits for the posts that it had queued.
    while cx.engine.stop_turn(at, turn).await? {}
    let posts = cx.store().posts_of_turn(at.channel, turn).await?;
    let ids: Vec<_> = posts.iter().map(|post| post.id).collect();
    for &id in &ids {
        front.delete(at, id).await.or_else(unless_gone)?;
    }
    cx.engine.drop_from_memory(at, &ids);
    let mut tx = cx.write().await?;
    tx.remove_messages(at.server, at.channel, &ids).await?;
    let steps = tx.undo_turn((at.server, at.channel), turn).await?;
    tx.commit().await.map(|()| steps > 0)
}

impl Run for Retry {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (at, caller) = (cx.site.at(), cx.caller.account.id);
        // A reply that is slow in coming is the one meant, and not the one before it.
        let running = cx.engine.running_turn(at).await?;
        let (turn, ask) = match running.filter(|it| it.1.asker.id == caller || cx.is_manager()) {
            Some(running) => running,
            None => {
                let target = Target::find(cx, None).await?;
                (target.turn, target.ask(cx).await?)
            }
        };
        cx.check_may_address(cx.site.persona(ask.persona)?)?;
        // A hidden person's turn holds what nobody else may draw out with a hint.
        let asker = ask.asker.id;
        if asker != caller && cx.store().withheld([asker], &[]).await?.is_hidden(asker) {
            refuse!("retry-hidden");
        }
        remove(cx, turn).await?;
        let hint = self.hint.filter(|hint| !hint.is_empty());
        cx.engine.ask(at, Ask { hint, is_automatic: false, ..ask }).await?;
        cx.done(phrase!("retrying"))
    }
}

impl Run for Delete {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let target = Target::find(cx, self.message.as_deref()).await?;
        cx.done(if remove(cx, target.turn).await? {
            phrase!("reply-deleted-and-undone")
        } else {
            phrase!("reply-deleted")
        })
    }
}

impl Run for Edit {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (at, Target { picked, .. }) =
            (cx.site.at(), Target::find(cx, self.message.as_deref()).await?);
        let persona = cx.site.persona(picked.speaker.persona().ok_or(phrase!("not-a-reply"))?)?;
        cx.check_may_address(persona)?;
        let held = cx
            .engine
            .window(at)
            .await?
            .iter()
            .find(|it| it.id == picked.id)
            .map(|it| Message::clone(it));
        let before = held
            .or(cx.store().messages(&[picked.id]).await?.pop())
            .ok_or(phrase!("reply-too-old"))?;
        let text = cx.text(self.text, &before.text)?;
        let voice = cx.engine.voice_for(&cx.site, persona, picked.sprite.as_deref()).await?;
        cx.site
            .front()?
            .edit(at, picked.id, &Post { text: text.clone(), voice, ..Post::default() })
            .await?;
        cx.engine.keep_post(at, picked, Message { text, ..before }).await?;
        cx.done(phrase!("reply-edited"))
    }
}
