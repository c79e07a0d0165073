//! The few things that a caller most likely wants, by who they are and what has been set up.

use tabane_domain::Zone;

use super::is_usable;
use crate::Result;
use crate::prelude::*;

const STEPS: usize = 5;

pub(super) async fn of_caller(cx: &Cx<'_>) -> Result<Vec<Phrase>> {
    let (here, is_manager) = (&cx.here, cx.is_manager());
    let (is_dm, is_local, name) = (here.server.is_dm, cx.server().is_local(), &here.lead().name);
    let agenda = cx.store().agenda(cx.server(), cx.caller.account.id).await?;
    let is_new = here.records.setup.personas.len() == 1;
    let lacks_zone = here.settings().zone == Zone::default();
    let runs_server = is_manager && !is_dm && !is_local;
    // The most wanted first, each with its command and whether it suits this caller.
    let candidates = [
        ("persona", "persona import", is_new),
        ("shape", "persona view", !is_new && is_manager),
        ("server-zone", "server timezone", runs_server && lacks_zone),
        ("why", "tool prompt why", !is_dm),
        ("spending", "server spending", runs_server),
        ("reminders", "reminder list", !agenda.reminders.is_empty()),
        ("remind", "reminder add", agenda.reminders.is_empty()),
        ("initiative", "server initiative", runs_server),
        ("own-zone", "personal timezone", is_dm && lacks_zone && agenda.zone.is_none()),
        ("check-in", "personal initiative", is_dm && here.initiative().is_none()),
        ("catch-up", "tool catch-up", !is_dm && !is_local),
        ("retry", "tool retry", true),
        ("privacy", "personal privacy", true),
        ("export", "personal export", true),
    ];
    let talk = match () {
        () if is_local || is_dm => phrase!("help-talk-directly", name = name),
        () if is_manager || here.has_access(cx.caller.account.id) => {
            phrase!("help-talk", name = name)
        }
        () => phrase!("access-refused"),
    };
    let suited = candidates.into_iter().filter(|&(_, path, suits)| suits && is_usable(cx, path));
    let steps =
        suited.map(|(step, ..)| Phrase::new(format!("help-step.{step}")).with("name", name));
    Ok([talk].into_iter().chain(steps).take(STEPS).collect())
}
