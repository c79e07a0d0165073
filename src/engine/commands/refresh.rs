//! `/tool refresh`: a marker, before which nothing in this channel reaches a prompt.

use super::Surface;
use super::prelude::*;
use crate::domain::{MessageId, UserBlock};
use crate::engine::turn::unless_gone;
use crate::engine::{Post, Result};
use crate::store::Cut;

const UNDO: &str = "tool refresh undo";

command! {
    "tool refresh", Anyone, Refresh {}
    "tool refresh undo", Anyone, Undo { moment: String = text(20) }
}

pub(super) fn commands() -> Vec<Command> {
    vec![Refresh::command(), Undo::command().on(Surface::Button)]
}

impl Run for Refresh {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if !cx.site.settings().members_refresh && !cx.is_manager() {
            refuse!("members-may-not");
        }
        let is_barred = |block: &UserBlock| {
            block.user == cx.caller.account.id && block.persona.is_none() && block.origin.is_none()
        };
        if cx.site.records.state.blocks.iter().any(is_barred) && !cx.is_manager() {
            refuse!("refresh-blocked");
        }
        // The cut is saved before its marker shows, so that no crash leaves a marker without one.
        let mut cut = Cut { moment: cx.caller.moment, marker: None, by: cx.caller.account.id };
        save(cx, cut).await?;
        cx.engine.stop(cx.site.at(), None).await?;
        let marker = Post {
            text: cx.say(phrase!("refresh-marker", name = &cx.caller.account.name)),
            is_notice: true,
            buttons: vec![cx.button(
                phrase!("button-undo"),
                UNDO,
                &[("moment", cut.moment.to_string())],
            )],
            ..Post::default()
        };
        match cx.responder.announce(&marker).await {
            Ok(id) => cut.marker = Some(id),
            Err(error) => {
                lift(cx, cut).await?;
                return Err(error.into());
            }
        }
        save(cx, cut).await?;
        Ok(Reply::Announced)
    }
}

async fn save(cx: &Cx<'_>, cut: Cut) -> Result<()> {
    let mut tx = cx.write().await?;
    tx.change_channel(cx.server(), &cx.site.place, |_| {}).await?;
    tx.save_cut(cx.server(), cx.site.place.id, cut).await?;
    tx.commit().await
}

async fn lift(cx: &Cx<'_>, cut: Cut) -> Result<()> {
    let mut tx = cx.write().await?;
    tx.lift_cuts(cx.server(), cx.site.place.id, &[cut.moment]).await?;
    tx.commit().await
}

impl Run for Undo {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let at = cx.site.at();
        let cut = cx
            .store()
            .cut(at.channel, MessageId(cx.id(&self.moment)?))
            .await?
            .ok_or(phrase!("refresh-already-undone"))?;
        if cut.by != cx.caller.account.id && !cx.is_manager() {
            refuse!("refresh-not-yours");
        }
        lift(cx, cut).await?;
        if let Some(marker) = cut.marker {
            cx.site.front()?.delete(at, marker).await.or_else(unless_gone)?;
        }
        cx.done(phrase!("refresh-undone"))
    }
}
