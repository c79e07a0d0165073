//! `/tool refresh`: a marker, before which nothing in this channel reaches a prompt.

use tabane_domain::{MessageId, UserBlock};
use tabane_engine::{Post, unless_gone};
use tabane_store::RefreshMarker;

use crate::prelude::*;
use crate::{Result, Surface};

const UNDO: &str = "tool refresh undo";

command! {
    "tool refresh", Anyone, Local, Refresh {}
    "tool refresh undo", Anyone, Local, Undo { moment: String = text(20) }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Refresh::command(), Undo::command().on(Surface::Button)]
}

impl Run for Refresh {
    const NEEDS: &'static [Need] = &[Need::Permission(|it| it.members_refresh)];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if !cx.here.settings().members_refresh && !cx.is_manager() {
            refuse!("members-may-not");
        }
        let is_barred = |block: &UserBlock| {
            block.user == cx.caller.account.id && block.persona.is_none() && block.origin.is_none()
        };
        if cx.here.records.state.blocks.iter().any(is_barred) && !cx.is_manager() {
            refuse!("refresh-blocked");
        }
        // The refresh is saved before its marker shows, so that no crash leaves a marker without one.
        let mut refresh =
            RefreshMarker { moment: cx.caller.moment, marker: None, by: cx.caller.account.id };
        save(cx, refresh).await?;
        cx.engine.channels().stop(cx.here.at(), None).await?;
        let marker = Post {
            text: cx.say(phrase!("refresh-marker", name = &cx.caller.account.name)),
            is_notice: true,
            buttons: vec![cx.button(
                phrase!("button-undo"),
                UNDO,
                &[("moment", refresh.moment.to_string())],
            )],
            ..Post::default()
        };
        match cx.responder.announce(&marker).await {
            Ok(id) => refresh.marker = Some(id),
            Err(error) => {
                lift(cx, refresh).await?;
                return Err(error.into());
            }
        }
        save(cx, refresh).await?;
        Ok(Reply::Announced)
    }
}

async fn save(cx: &Cx<'_>, refresh: RefreshMarker) -> Result<()> {
    let mut tx = cx.write().await?;
    tx.change_channel(cx.server(), &cx.here.channel, |_| {}).await?;
    tx.save_refresh(cx.server(), cx.here.channel.id, refresh).await?;
    tx.commit().await
}

async fn lift(cx: &Cx<'_>, refresh: RefreshMarker) -> Result<()> {
    let mut tx = cx.write().await?;
    tx.lift_refreshes(cx.server(), cx.here.channel.id, &[refresh.moment]).await?;
    tx.commit().await
}

impl Run for Undo {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let at = cx.here.at();
        let refresh = cx
            .store()
            .refresh(at.channel, MessageId(cx.id(&self.moment)?))
            .await?
            .ok_or(phrase!("refresh-already-undone"))?;
        if refresh.by != cx.caller.account.id && !cx.is_manager() {
            refuse!("refresh-not-yours");
        }
        lift(cx, refresh).await?;
        if let Some(marker) = refresh.marker {
            cx.here.front()?.delete(at, marker).await.or_else(unless_gone)?;
        }
        cx.done(phrase!("refresh-undone"))
    }
}
