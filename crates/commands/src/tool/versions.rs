//! `/tool version`: stepping between the versions of the latest reply, which calls no model.

use tabane_domain::{MessageId, TurnId};
use tabane_engine::{Button, TurnRequest, buttons_at};
use tabane_store::{ReplyVersion, ReplyVersions};

use super::shown::{Shown, announce_saved};
use crate::prelude::*;
use crate::{Result, Surface};

const MAX_VERSIONS: usize = 20;

command! {
    "tool version", Anyone, Local, Version {
        number: Option<usize> = integer(1, MAX_VERSIONS as i64),
    }
    "tool version step", Anyone, Local, StepButton { reply: String = text(20), back: bool = flag() }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Version::command(), StepButton::command().on(Surface::Button)]
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Back,
    Forward,
    To(usize),
}

/// Deletes a reply that is to be retried, takes back what it saved, and keeps both as a version.
/// Gives the versions that the retry's will follow, if there are any.
pub(super) async fn set_aside(
    cx: &Cx<'_>,
    shown: &Shown,
    request: &TurnRequest,
) -> Result<Option<ReplyVersions>> {
    let (at, turn, asker) = (cx.here.at(), shown.turn, request.asker.id);
    // A retry that never began has left the versions with the turn before it.
    let is_own = |it: &ReplyVersions| {
        it.turn == turn || it.shown.is_none() && Some(it.turn) == request.replaces
    };
    let earlier = cx.store().reply_versions(at.channel).await?.filter(is_own);
    let first = shown.first_post().unwrap_or_default();
    let mut versions = earlier.unwrap_or(ReplyVersions { first, asker, ..Default::default() });

    let deleted = shown.delete_after(cx, 0).await?;
    let (mut tx, may_keep) = shown.write_change(cx, &deleted).await?;
    let saved = tx.undo_turn((at.server, at.channel), turn).await?;
    versions.set_aside(ReplyVersion { said: shown.said.clone(), saved });
    versions.all.drain(..versions.all.len().saturating_sub(MAX_VERSIONS - 1));
    versions.turn = turn;
    let is_retained = versions.first >= cx.here.oldest_retained(cx.now());
    let kept = Some(versions).filter(|it| may_keep && is_retained && !it.all.is_empty());
    if let Some(versions) = &kept {
        tx.save_versions(at, versions).await?;
    }
    tx.commit().await.map(|()| kept)
}

pub(super) fn step_buttons(cx: &Cx, versions: &ReplyVersions) -> Vec<Button> {
    let button = |(label, back): (Phrase, bool)| {
        let options = [("reply", versions.first.to_string()), ("back", back.to_string())];
        cx.button(label, "tool version step", &options)
    };
    [(phrase!("button-previous"), true), (phrase!("button-next"), false)].map(button).into()
}

/// The turn in which a persona last spoke here, unless a refresh has cut that off.
pub(super) async fn latest_spoken(cx: &Cx<'_>) -> Result<Option<TurnId>> {
    // Posts are recorded in the channel's own order, so this waits for any that are under way.
    cx.engine.channels().window(cx.here.at()).await?;
    let channel = cx.here.channel.id;
    let post = cx.store().latest_speech(channel, MessageId(i64::MAX)).await?;
    Ok(post.filter(|it| it.id > cx.here.records.state.refreshed_at(channel)).and_then(|it| it.turn))
}

/// The versions of the latest reply, if the caller may step between them.
async fn current(cx: &Cx<'_>) -> Result<ReplyVersions> {
    let (channel, latest) = (cx.here.channel.id, latest_spoken(cx).await?);
    let oldest = cx.here.oldest_retained(cx.now()).max(cx.here.records.state.refreshed_at(channel));
    let is_current = |it: &ReplyVersions| Some(it.turn) >= latest && it.first > oldest;
    let Some(versions) = cx.store().reply_versions(channel).await?.filter(is_current) else {
        match cx.here.settings().retention_days {
            0 => refuse!("versions-not-stored"),
            _ => refuse!("versions-none"),
        }
    };
    if versions.asker != cx.caller.account.id && !cx.is_manager() {
        refuse!("reply-not-yours");
    }
    Ok(versions)
}

/// Shows another version. The caller holds the lock on the channel's replies.
pub(super) async fn step(cx: &Cx<'_>, step: Step) -> Result<()> {
    let (at, channels) = (cx.here.at(), cx.engine.channels());
    let before = current(cx).await?;
    for persona in before.all.iter().flat_map(|it| &it.said).filter_map(|it| it.persona()) {
        cx.check_may_address(cx.here.persona(persona)?)?;
    }
    if let Some((turn, request)) = channels.running_turn(at).await? {
        if turn != before.turn && request.replaces != Some(before.turn) {
            refuse!("version-busy");
        }
        Shown::stopped(cx, turn).await?;
    }
    let mut versions = current(cx).await?;
    let shown = Shown::read(cx, versions.turn).await?;
    let (number, count) = versions.position();
    let count = if shown.has_speech() { count } else { versions.all.len() };
    let wanted = match step {
        Step::To(wanted) if wanted > count => refuse!("version-unknown", count = count),
        Step::To(wanted) => wanted,
        Step::Back if number == 1 => count,
        Step::Back => number - 1,
        Step::Forward if number >= count => 1,
        Step::Forward => number + 1,
    };
    let Some(version) = versions.all.get(wanted - 1).filter(|_| wanted != number).cloned() else {
        return Ok(());
    };

    let buttons = buttons_at(&cx.here, versions.turn, (wanted, count));
    let replaced = shown.replace_with(cx, &version.said, versions.asker, buttons).await;
    if replaced.is_err() && Shown::read(cx, shown.turn).await?.said == shown.said {
        return replaced.map(drop);
    }
    // A change that broke off leaves a mix on show, which saves nothing and spoils no version.
    let (mut tx, may_keep) =
        shown.write_change(cx, replaced.as_deref().unwrap_or_default()).await?;
    let saved = tx.undo_turn((at.server, at.channel), shown.turn).await?;
    versions.set_aside(ReplyVersion { said: shown.said, saved });
    if may_keep {
        if replaced.is_ok() {
            tx.redo_turn((at.server, at.channel), shown.turn, version.saved.clone()).await?;
            // The turn's own steps hold this now, and go when a memory is forgotten.
            versions.all[wanted - 1].saved.clear();
            versions.shown = Some(wanted - 1);
        }
        tx.save_versions(at, &versions).await?;
    }
    tx.commit().await?;
    replaced?;
    announce_saved(cx, &versions, if may_keep { &version.saved } else { &[] }).await
}

/// Says which version is on show, with buttons for the others.
pub(super) async fn panel(cx: &Cx<'_>) -> Outcome {
    let versions = current(cx).await?;
    let (number, count) = versions.position();
    let told = match Shown::read(cx, versions.turn).await?.has_speech() {
        true => phrase!("version-shown", number = number, count = count),
        false => phrase!("version-none-shown", count = versions.all.len()),
    };
    let buttons = step_buttons(cx, &versions);
    Ok(Reply::Answer(Answer { buttons, is_menu: true, ..cx.answer(told) }))
}

impl Run for Version {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let _lock = cx.engine.channels().lock_replies(cx.here.channel.id).await;
        if let Some(number) = self.number {
            step(cx, Step::To(number)).await?;
        }
        panel(cx).await
    }
}

impl Run for StepButton {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let _lock = cx.engine.channels().lock_replies(cx.here.channel.id).await;
        if current(cx).await?.first != MessageId(cx.id(&self.reply)?) {
            refuse!("reply-not-latest");
        }
        step(cx, if self.back { Step::Back } else { Step::Forward }).await?;
        panel(cx).await
    }
}
