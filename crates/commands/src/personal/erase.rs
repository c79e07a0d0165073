//! `/personal erase`: removes all that is held by or about the caller.

use tabane_engine::log_failure;

use crate::Surface;
use crate::prelude::*;

command! {
    "personal erase", Anyone, Personal, Erase {}
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Erase::command(), Erase::command().named("confirm").on(Surface::Button)]
}

impl Run for Erase {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if cx.last_word() != "confirm" {
            let buttons = vec![cx.confirmation(phrase!("button-erase"), "confirm")];
            return Ok(Reply::Answer(Answer { buttons, ..cx.answer(phrase!("erase-confirm")) }));
        }
        let user = cx.caller.account.id;
        cx.engine.channels().stop_everywhere(user).await?;
        let mut tx = cx.write().await?;
        let erased = tx.erase(user, cx.caller.moment).await?;
        cx.engine.turn_log().withdraw(&mut tx, user, &erased.servers).await?;
        tx.commit().await?;
        for dm in erased.dms {
            cx.store().remove_server(dm).await?;
            cx.engine.channels().forget_server(dm);
        }
        // The erase holds without the scrub, and each sweep tries again.
        log_failure("scrubbing after an erase", cx.store().scrub().await);
        cx.done(phrase!("erase-done"))
    }
}
