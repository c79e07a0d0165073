//! `/memory notes update`: has all of a channel's messages noted now.

use tabane_domain::Money;
use tabane_engine::{Backlog, Button, Progress};

use crate::Surface;
use crate::prelude::*;

/// Above ten cents, the manager is asked first.
pub(super) const UNASKED: Money = Money(100_000);

command! {
    "memory notes update", Manager, Local, Update {}
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Update::command(), Update::command().named("confirm").on(Surface::Button)]
}

impl Run for Update {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let note_taker = cx.engine.note_taker();
        let Backlog { messages, cost } = note_taker.backlog(&cx.here).await?;
        if let Some(cost) = cost.filter(|&cost| cost > UNASKED && cx.last_word() != "confirm") {
            let button = cx.confirmation(phrase!("button-take-notes"), "confirm");
            let question = phrase!("notes-update-price", count = messages, cost = cost.to_string());
            let buttons = vec![Button { is_dangerous: false, ..button }];
            return Ok(Reply::Answer(Answer { buttons, ..cx.answer(question) }));
        }
        // Even with no message to note, the story may need condensing.
        note_taker.ask(&cx.here).await?;
        let mut reported = None;
        loop {
            match note_taker.progress(&cx.here).await? {
                Progress::Working(left) if reported.replace(left) != Some(left) => {
                    let done = messages.saturating_sub(left);
                    let line = phrase!("notes-update-progress", done = done, count = messages);
                    cx.responder.progress(cx.say(line)).await;
                }
                Progress::Working(_) => {}
                Progress::Done => return cx.done(phrase!("notes-update-done", count = messages)),
                Progress::Stopped(cause) => {
                    let left = note_taker.backlog(&cx.here).await?.messages;
                    refuse!("notes-update-stopped", left = left, cause = cause);
                }
            }
        }
    }
}
