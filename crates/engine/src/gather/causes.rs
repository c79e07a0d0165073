//! The asker's reminders, and what a turn is about when no message has called it.

use tabane_domain::{Capability, Cause, Note};
use tabane_store::Agenda;
use tabane_store::archive::Scope;

use super::GatherInput;
use crate::Result;
use crate::request::TurnRequest;

/// The asker's zone, and those of their reminders that may be heard here.
pub(super) async fn agenda(input: &GatherInput<'_>) -> Result<Agenda> {
    let GatherInput { gatherer, here, request, .. } = *input;
    if matches!(request.cause, Some(Cause::Schedule { .. })) {
        return Ok(Agenda::default());
    }
    let mut agenda = gatherer.store.agenda(here.server.id, request.asker.id).await?;
    let are_shown = request.cause.is_none() && here.allows(Capability::Reminders);
    agenda
        .reminders
        .retain(|it| are_shown && (it.channel == here.channel.id || here.may_hear(it.channel)));
    Ok(agenda)
}

/// The note that the turn follows up, if that is still open and may be heard.
pub(super) async fn followed_up(input: &GatherInput<'_>, scope: &Scope) -> Result<Option<Note>> {
    let GatherInput { gatherer, here, request, .. } = *input;
    let Some(Cause::FollowUp(id)) = request.cause else { return Ok(None) };
    let ids = [id];
    let heard =
        gatherer.retrieval.heard_notes(here, scope, || gatherer.store.notes(&ids, &[])).await?;
    Ok(heard.current().find(|note| note.id == id).cloned())
}

/// What recall and memories are chosen by, in place of a message.
pub(super) fn subject<'a>(
    request: &'a TurnRequest,
    followed_up: Option<&'a Note>,
) -> Option<&'a str> {
    match request.cause.as_ref()? {
        Cause::Reminder { text, .. } | Cause::Schedule { prompt: text, .. } => Some(text),
        Cause::Welcome { prompt } => Some(prompt.as_deref().unwrap_or_default()),
        Cause::FollowUp(_) => Some(followed_up.map_or("", |note| &note.text)),
        Cause::Interest(_) => None,
    }
}
