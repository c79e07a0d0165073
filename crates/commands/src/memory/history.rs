//! `/memory history import`: reads a channel's past, or a chat log, into recall.

use tabane_domain::{Capability, Upload};
use tabane_engine::Intake;

use super::chat_log;
use crate::prelude::*;

const USUAL_MESSAGES: usize = 5_000;

command! {
    "memory history import", Manager, Local, Import {
        messages: Option<usize> = integer(1, 100_000),
        file: Option<Upload> = file(tabane_cards::JSON_BYTES),
        persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Import::command()]
}

impl Run for Import {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (wanted, days) =
            (self.messages.unwrap_or(USUAL_MESSAGES), cx.here.settings().retention_days);
        if days == 0 {
            refuse!("import-no-retention");
        }
        match (self.file, self.messages, cx.persona_scope(self.persona.as_deref())?) {
            (Some(file), None, persona) => return chat_log::import(cx, file, persona).await,
            (None, _, None) => {}
            _ => refuse!("log-or-past"),
        }
        let oldest = cx.here.oldest_retained(cx.now());
        let (mut read, mut intake, mut before) = (0, Intake::default(), None);
        // A page at a time, so that turns in this channel get their place in between.
        while read < wanted {
            let page =
                match cx.engine.channels().import_page(cx.here.at(), before, wanted - read).await {
                    Ok(page) => page,
                    Err(failure) if read == 0 => return Err(failure.into()),
                    Err(failure) => {
                        refuse!("import-interrupted", read = read, cause = failure.into_phrase())
                    }
                };
            (read, before) = (read + page.fetched, page.next);
            intake += page.intake;
            if before.is_none_or(|next| next < oldest) {
                break;
            }
            cx.responder
                .progress(cx.say(phrase!("import-progress", read = read, wanted = wanted)))
                .await;
        }
        let (at, mut tx) = (cx.here.at(), cx.write().await?);
        tx.begin_notes_after(at, cx.caller.moment).await?;
        tx.commit().await?;
        let Intake { added, known, expired, private, notices } = intake;
        cx.done_lines([
            Some(phrase!("import-done", read = read, added = added)),
            (known > 0).then(|| phrase!("import-stored-already", count = known)),
            (expired > 0).then(|| phrase!("import-retention", count = expired, days = days)),
            (private > 0).then(|| phrase!("import-private", count = private)),
            (notices > 0).then(|| phrase!("import-notices", count = notices)),
            cx.here.hides_past().then(|| phrase!("channel-hides-past")),
            (added > 0 && cx.here.notes_model(&cx.engine.services().models).is_ok())
                .then(|| phrase!("import-notes-next")),
            cx.gate_reminder(Capability::Recall),
        ])
    }
}
