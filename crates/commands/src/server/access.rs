//! `/server access` and `/server cooldown`: which members may call personas, and how often.

use std::collections::BTreeSet;

use tabane_domain::{RoleAccess, RoleId};
use tabane_engine::access_line;

use crate::prelude::*;
use crate::{Kind, Result};

command! {
    "server access", Manager, Home, SetAccess {
        mode: String = Kind::Choice(&["everyone", "managers", "allow", "deny", "remove"]),
        role: Option<RoleId> = role(),
    }
    "server cooldown", Manager, Home, SetCooldown { seconds: u32 = integer(0, 86_400) }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![SetAccess::command(), SetCooldown::command()]
}

impl Run for SetAccess {
    const NEEDS: &'static [Need] = &[Need::Members];

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        // Discord lists @everyone, whose id is the server's, among no member's roles.
        let role = self.role.filter(|role| role.0 != cx.server().0);
        let mode = match (self.mode.as_str(), role) {
            ("everyone" | "managers", Some(_)) => refuse!("access-takes-no-role"),
            ("remove", None) => refuse!("access-needs-role"),
            ("allow" | "deny", None) if self.role.is_none() => refuse!("access-needs-role"),
            ("allow", None) => "everyone",
            ("deny", None) => "managers",
            (mode, _) => mode,
        };
        let access = cx.change_settings(|settings| {
            change(&mut settings.access, mode, role);
            settings.access.clone()
        });
        cx.done(access_line(&cx.here.server, &access.await?))
    }
}

fn change(access: &mut RoleAccess, mode: &str, role: Option<RoleId>) {
    let Some(role) = role else {
        let allowed = (mode == "managers").then(BTreeSet::new);
        return *access = RoleAccess { allowed, ..RoleAccess::default() };
    };
    access.denied.remove(&role);
    if let Some(allowed) = &mut access.allowed {
        allowed.remove(&role);
    }
    match mode {
        "allow" => drop(access.allowed.get_or_insert_default().insert(role)),
        "deny" => drop(access.denied.insert(role)),
        _ => {}
    }
}

impl Run for SetCooldown {
    const NEEDS: &'static [Need] = &[Need::Members];

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("seconds", cx.here.settings().cooldown_seconds))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        cx.change_settings(|settings| settings.cooldown_seconds = self.seconds).await?;
        cx.done(phrase!("cooldown-set", seconds = self.seconds))
    }
}
