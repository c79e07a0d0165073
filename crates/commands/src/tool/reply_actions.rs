//! Stopping, retrying, editing and deleting a reply.

use tabane_domain::{Message, MessageId, TurnId};
use tabane_engine::{Caller, Payer, Post, TurnRequest, post_identity, reply_buttons};
use tabane_prompt::dice::unmarked;
use tabane_store::{PostRecord, ReplyVersions};

use super::shown::Shown;
use super::versions::{set_aside, step_buttons};
use crate::prelude::*;
use crate::{Result, Surface};

/// The longest edited text: what one Discord message holds.
const EDIT_CHARS: usize = 2_000;

command! {
    "tool stop", Anyone, Local, Stop {}
    "tool retry", Anyone, Local, Retry { hint: Option<String> = text(1_000) }
    "Edit reply", Anyone, Local, Edit {
        #[Target] message: Option<String> = text(20),
        #[Asked] text: Option<String> = text(EDIT_CHARS),
    }
    "Delete reply", Anyone, Local, Delete { #[Target] message: Option<String> = text(20) }
}

pub(crate) fn commands() -> Vec<Command> {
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
        match cx.engine.channels().stop(cx.here.at(), only_of).await? {
            true => cx.done(phrase!("stopped")),
            false => refuse!("nothing-to-stop"),
        }
    }
}

/// A reply that the caller may change.
pub(super) struct Target {
    turn: TurnId,
    /// The message that was picked, or else the reply's last.
    picked: PostRecord,
}

impl Target {
    /// The reply that holds the given message, or else the channel's latest.
    async fn find(cx: &Cx<'_>, message: Option<&str>) -> Result<Self> {
        let channel = cx.here.channel.id;
        // Posts are recorded in the channel's own order, so this waits for any that are under way.
        cx.engine.channels().window(cx.here.at()).await?;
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
        Self::of(cx, turn, id).await
    }

    pub async fn of(cx: &Cx<'_>, turn: TurnId, id: Option<MessageId>) -> Result<Self> {
        let posts = cx.store().posts_of_turn(cx.here.channel.id, turn).await?;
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
    pub async fn request(&self, cx: &Cx<'_>) -> Result<TurnRequest> {
        let entries = cx.engine.turn_log().entries(cx.server()).await?;
        let entry = entries.into_iter().find(|entry| entry.id == self.turn);
        let persona = self.picked.speaker.persona().or(entry.map(|it| it.persona));
        if self.picked.id <= cx.here.records.state.refreshed_at(cx.here.channel.id) {
            refuse!("no-reply-yet");
        }
        let asked = cx.engine.channels().request_of(cx.here.channel.id, self.turn);
        if let Some(request) = asked.filter(|request| request.triggers.is_empty()) {
            return Ok(request);
        }
        // An answer to some older message would take the place of a reminder or a welcome.
        if let Some(entry) = entry
            && cx
                .engine
                .turn_log()
                .turn(entry)
                .await?
                .is_some_and(|it| it.record.status.has_cause())
        {
            refuse!("retry-unasked");
        }
        let window = cx.engine.channels().window(cx.here.at()).await?;
        let trigger =
            window.iter().rfind(|it| it.person() == self.picked.asker && it.id < self.picked.id);
        Ok(TurnRequest {
            triggers: trigger.map(|message| message.id).into_iter().collect(),
            ..TurnRequest::unprompted(
                persona.unwrap_or_else(|| cx.here.lead().id),
                trigger.map_or(&cx.caller.account, |message| &message.author),
            )
        })
    }
}

impl Run for Retry {
    const NEEDS: &'static [Need] = &[Need::Access];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (at, caller) = (cx.here.at(), cx.caller.account.id);
        let channels = cx.engine.channels();
        let _lock = channels.lock_replies(at.channel).await;
        // A reply that is slow in coming, or never came, is the one meant, and not the one before it.
        let only_of = Some(caller).filter(|_| !cx.is_manager());
        let running = channels.running_turn(at).await?;
        let unfinished = match running.filter(|it| only_of.is_none_or(|own| own == it.1.asker.id)) {
            Some(running) => Some(running),
            None => channels.unanswered(&cx.here, only_of).await?,
        };
        let (turn, request) = match unfinished {
            Some(unfinished) => unfinished,
            None => {
                let target = Target::find(cx, None).await?;
                (target.turn, target.request(cx).await?)
            }
        };
        Ok(Reply::Answer(match retry(cx, turn, request, self.hint).await? {
            Some(versions) => Answer {
                buttons: step_buttons(cx, &versions),
                is_menu: true,
                ..cx.answer(phrase!("retrying-and-keeping"))
            },
            None => cx.answer(phrase!("retrying")),
        }))
    }
}

/// Has a turn taken again, under the lock on the channel's replies. Gives the versions that are kept.
pub(super) async fn retry(
    cx: &Cx<'_>,
    turn: TurnId,
    request: TurnRequest,
    hint: Option<String>,
) -> Result<Option<ReplyVersions>> {
    let caller = cx.caller.account.id;
    // A hidden person's turn holds what nobody else may draw out with a hint.
    let asker = request.asker.id;
    if asker != caller && cx.store().privacy_choices([asker], &[]).await?.is_hidden(asker) {
        refuse!("retry-hidden");
    }
    // The reply is kept if the caps would leave nothing in its place.
    let as_asker = Caller { account: request.asker.clone(), ..cx.caller.clone() };
    let plan = cx.engine.inspector().preview(&as_asker, request.persona, None, None).await?;
    cx.engine.calls().check_caps(Payer { here: &cx.here, user: asker }, &plan.call).await?;
    cx.check_present(cx.here.persona(request.persona)?)?;
    cx.admit_call(cx.here.persona(request.persona)?)?;
    let shown = Shown::stopped(cx, turn).await?;
    let versions = set_aside(cx, &shown, &request).await?;
    let (hint, draft) = (hint.filter(|hint| !hint.is_empty()), shown.speech());
    let replaces = versions.as_ref().map(|it| it.turn);
    let request =
        TurnRequest { hint, draft, replaces, is_retry: true, is_automatic: false, ..request };
    cx.engine.channels().request_turn(cx.here.at(), request).await?;
    Ok(versions)
}

async fn message(cx: &Cx<'_>, id: MessageId) -> Result<Option<Message>> {
    let window = cx.engine.channels().window(cx.here.at()).await?;
    let held = window.iter().find(|it| it.id == id).map(|it| Message::clone(it));
    Ok(held.or(cx.store().messages(&[id]).await?.pop()))
}

/// The message that the `message` option names, or else the latest reply's last, with its text.
async fn given_message(cx: &Cx<'_>) -> Result<(MessageId, Option<String>)> {
    let id = Target::find(cx, cx.given::<String>("message").as_deref()).await?.picked.id;
    Ok((id, message(cx, id).await?.map(|it| it.text)))
}

impl Run for Delete {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let (id, text) = given_message(cx).await?;
        Ok(Subject::removal(text).at("message", id))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let _lock = cx.engine.channels().lock_replies(cx.here.channel.id).await;
        let target = Target::find(cx, self.message.as_deref()).await?;
        let shown = Shown::stopped(cx, target.turn).await?;
        let (mut tx, _) = shown.write_change(cx, &shown.delete_after(cx, 0).await?).await?;
        let undone = tx.undo_turn((cx.server(), cx.here.channel.id), shown.turn).await?;
        tx.commit().await?;
        cx.done(match undone.is_empty() {
            true => phrase!("reply-deleted"),
            false => phrase!("reply-deleted-and-undone"),
        })
    }
}

impl Run for Edit {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let (id, text) = given_message(cx).await?;
        Ok(Subject::of("text", text.ok_or(phrase!("reply-too-old"))?).at("message", id))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (at, Target { turn, picked }) =
            (cx.here.at(), Target::find(cx, self.message.as_deref()).await?);
        let persona = cx.here.persona(picked.speaker.persona().ok_or(phrase!("not-a-reply"))?)?;
        cx.check_may_address(persona)?;
        let before = message(cx, picked.id).await?.ok_or(phrase!("reply-too-old"))?;
        let text = unmarked(&cx.text(self.text)?).into_owned();
        let latest = cx.store().latest_speech(at.channel, MessageId(i64::MAX)).await?;
        let buttons = match latest.is_some_and(|it| it.id == picked.id) {
            true => reply_buttons(cx.store(), &cx.here, turn).await?,
            false => Vec::new(),
        };
        let identity =
            post_identity(cx.store(), &cx.here, persona, picked.sprite.as_deref()).await?;
        cx.here
            .front()?
            .edit(at, picked.id, &Post { text: text.clone(), identity, buttons, ..Post::default() })
            .await?;
        let edited = Message { text, is_unfinished: false, ..before };
        cx.engine.channels().store_post(at, picked, edited).await?;
        cx.done(phrase!("reply-edited"))
    }
}
