//! `/personal timezone` and `/personal initiative`: someone's own time, and whether they are spoken to first.

use tabane_domain::{Initiative, InitiativeLevel, WakingHours, Zone, text};

use crate::Result;
use crate::prelude::*;
use crate::server::initiative;

/// Given in place of a zone, each of these goes back to the server's.
const NO_ZONE: [&str; 3] = ["server", "none", "なし"];

command! {
    "personal timezone", Anyone, Personal, SetZone { zone: Option<String> = suggested(Topic::Zone) }
    "personal initiative", Anyone, Personal, AllowInitiative { enabled: Option<bool> = flag() }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetZone::command(), AllowInitiative::command()]
}

impl Run for SetZone {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let own = cx.store().agenda(cx.server(), cx.caller.account.id).await?.zone;
        Ok(Subject::of("zone", own.as_ref().map_or(NO_ZONE[0], |it| it.name())))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let user = cx.caller.account.id;
        let agenda = cx.store().agenda(cx.server(), user).await?;
        let mut own = agenda.zone.clone();
        if let Some(typed) = self.zone.filter(|it| !it.is_empty()) {
            own = match NO_ZONE.contains(&text::key(&typed).as_str()) {
                true => None,
                false => Some(
                    Zone::parse(&typed)
                        .ok_or(phrase!("zone-unknown", zone = text::excerpt(&typed, 60)))?,
                ),
            };
            let mut tx = cx.write().await?;
            tx.set_zone(user, own.as_ref()).await?;
            tx.commit().await?;
        }
        let zone = own.as_ref().unwrap_or(&cx.here.settings().zone);
        let told = if own.is_some() { phrase!("own-zone-is") } else { phrase!("own-zone-unset") };
        let time = zone.time_zone().to_datetime(cx.now()).strftime("%F %R").to_string();
        let are_unmoved = own != agenda.zone && !agenda.reminders.is_empty();
        cx.done_lines([
            Some(told.with("zone", zone.name()).with("time", time)),
            are_unmoved.then(|| phrase!("own-zone-reminders-stay")),
        ])
    }
}

impl Run for AllowInitiative {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let user = cx.caller.account.id;
        let is_on = match cx.here.server.is_dm {
            true => cx
                .channel_settings(&cx.here.channel)
                .initiative
                .is_some_and(|it| it.level != InitiativeLevel::Off),
            false => cx.store().privacy_choices([user], &[]).await?.allows_initiative(user),
        };
        Ok(Subject::of("enabled", is_on))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if cx.here.server.is_dm {
            return in_dm(cx, self.enabled).await;
        }
        let user = cx.caller.account.id;
        if let Some(enabled) = self.enabled {
            let mut tx = cx.write().await?;
            tx.allow_initiative(user, enabled).await?;
            tx.commit().await?;
        }
        let choices = cx.store().privacy_choices([user], &[]).await?;
        cx.done(match choices.allows_initiative(user) {
            true => phrase!("own-initiative-allowed"),
            false if choices.is_hidden(user) => phrase!("own-initiative-hidden"),
            false => phrase!("own-initiative-declined"),
        })
    }
}

/// A DM has a setting of its own, which is off until its person asks.
async fn in_dm(cx: &Cx<'_>, enabled: Option<bool>) -> Outcome {
    let before = cx.channel_settings(&cx.here.channel).initiative.unwrap_or_default();
    let was_on = before.level != InitiativeLevel::Off;
    let is_on = enabled.unwrap_or(was_on);
    if is_on != was_on {
        let level = if is_on { InitiativeLevel::Low } else { InitiativeLevel::Off };
        initiative::save(cx, &cx.here, Initiative { level, ..before }).await?;
    }
    if !is_on {
        return cx.done(phrase!("own-initiative-dm-off"));
    }
    let (dm, user) = (cx.engine.directory().own_context(cx.here.at()).await?, cx.caller.account.id);
    let zone =
        cx.store().agenda(cx.server(), user).await?.zone.unwrap_or(dm.settings().zone.clone());
    let WakingHours { from, to } = dm.settings().waking_hours;
    let no_notes = dm.notes_model(&cx.engine.services().models).err();
    cx.done_lines([
        Some(phrase!(
            "own-initiative-dm-on",
            hours = format!("{from}:00–{to}:00"),
            zone = zone.name()
        )),
        no_notes.map(|cause| phrase!("initiative-no-notes", cause = cause)),
    ])
}
