//! What is on and off in a channel, in words for managers and for the model.

use std::collections::BTreeSet;

use tabane_domain::{
    Capability, ChannelMode, InitiativeLevel, Named, Phrase, RoleAccess, RoleId, Server, Settings,
    phrase,
};
use tabane_llm::Model;

use super::ChannelContext;
use crate::services::Services;

pub fn on_or_off(is_on: bool) -> Phrase {
    if is_on { phrase!("switch-on") } else { phrase!("switch-off") }
}

pub fn capability_line(services: &Services, capability: Capability, is_on: bool) -> Phrase {
    let name = capability.name();
    let what = Phrase::new(format!("command-capabilities-manage-{name}"));
    match is_on && services.outside.lacks(capability) {
        true => phrase!("capability-not-set-up", name = name, what = what),
        false => phrase!("capability-line", name = name, state = on_or_off(is_on), what = what),
    }
}

/// Who may call personas, and how often, unless that is everyone at any time.
fn call_limit_lines(here: &ChannelContext) -> impl Iterator<Item = Phrase> {
    let Settings { access, cooldown_seconds: seconds, .. } = here.settings();
    let access = (*access != RoleAccess::default()).then(|| access_line(&here.server, access));
    access.into_iter().chain((*seconds > 0).then(|| phrase!("cooldown-set", seconds = *seconds)))
}

pub fn access_line(server: &Server, access: &RoleAccess) -> Phrase {
    let names = |roles: &BTreeSet<RoleId>| {
        let roles = server.roles.iter().filter(|role| roles.contains(&role.id));
        roles.map(|role| role.name.as_str()).collect::<Vec<_>>().join(", ")
    };
    let who = match access.allowed.as_ref().map(names) {
        None => phrase!("access-everyone"),
        Some(roles) if roles.is_empty() => phrase!("access-managers"),
        Some(roles) => phrase!("access-roles", roles = roles),
    };
    match names(&access.denied) {
        roles if roles.is_empty() => who,
        roles => phrase!("access-except", who = who, roles = roles),
    }
}

/// What is on and off here, why, and which command changes it: for managers and the model alike.
pub async fn capability_lines(
    services: &Services,
    here: &ChannelContext,
    model: &Model,
) -> Vec<Phrase> {
    let (settings, info) = (here.settings(), model.info().await);
    let mut lines = vec![phrase!("capabilities-heading")];
    lines.extend(
        Capability::ALL
            .iter()
            .map(|&capability| capability_line(services, capability, here.allows(capability))),
    );
    lines.push(phrase!(
        "capabilities-model",
        model = model.id(),
        tools = on_or_off(info.tools),
        vision = on_or_off(info.vision)
    ));
    lines.push(phrase!(
        "capabilities-memory",
        window = settings.fetch_limit,
        recall = settings.recall_tokens,
        story = settings.story_tokens,
        days = settings.retention_days
    ));
    let [teach, condition, refresh] =
        [settings.members_teach, settings.members_condition, settings.members_refresh]
            .map(on_or_off);
    lines.push(phrase!(
        "member-permissions",
        teach = teach,
        condition = condition,
        refresh = refresh
    ));
    let mode = here.mode(here.channel.id);
    lines.extend(
        (mode != ChannelMode::Normal).then(|| phrase!("capabilities-channel", mode = mode.name())),
    );
    lines.extend(here.hides_past().then(|| phrase!("channel-hides-past")));
    let is_starter = |reason: &Phrase| reason.key() == "notes-starter";
    lines.extend(here.notes_model(&services.models).err().filter(is_starter));
    let level = here.initiative().map_or(InitiativeLevel::Off, |it| it.level);
    lines.push(phrase!("capabilities-initiative", level = level.name()));
    lines.extend(here.lack_of_key());
    lines.extend(call_limit_lines(here));
    lines.extend(services.mcp.names().into_iter().map(|name| {
        phrase!(
            "capabilities-mcp",
            state = on_or_off(settings.mcp_servers.contains(&name)),
            name = name
        )
    }));
    lines
}
