//! What is on and off in a channel, in words for managers and for the model.

use tabane_domain::{Capability, ChannelMode, Named, Phrase, phrase};
use tabane_llm::Model;

use super::ChannelContext;
use crate::services::Services;

pub fn on_or_off(is_on: bool) -> Phrase {
    if is_on { phrase!("switch-on") } else { phrase!("switch-off") }
}

pub fn capability_line(capability: Capability, is_on: bool) -> Phrase {
    let what = Phrase::new(format!("command-capabilities-manage-{}", capability.name()));
    phrase!("capability-line", name = capability.name(), state = on_or_off(is_on), what = what)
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
            .map(|&capability| capability_line(capability, here.allows(capability))),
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
    lines.extend(services.mcp.names().into_iter().map(|name| {
        phrase!(
            "capabilities-mcp",
            state = on_or_off(settings.mcp_servers.contains(&name)),
            name = name
        )
    }));
    lines
}
