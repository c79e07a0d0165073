//! `/capabilities`: the gates on blocks and tools.

use super::prelude::*;
use super::server::on_or_off;
use crate::domain::{Capability, ChannelMode};
use crate::engine::{Engine, Site};
use crate::llm::Model;

command! {
    "capabilities manage", Manager, Manage { enabled: Option<bool> = flag() }
    "capabilities list", Manager, List {}
}

pub(super) fn commands() -> Vec<Command> {
    let each = Capability::NAMES.iter().map(|name| Manage::command().named(name));
    each.chain([List::command()]).collect()
}

fn line(capability: Capability, is_on: bool) -> Phrase {
    let what = super::description(&format!("capabilities manage {}", capability.name()));
    phrase!("capability-line", name = capability.name(), state = on_or_off(is_on), what = what)
}

impl Run for Manage {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let capability = Capability::from_name(cx.last_word())
            .ok_or(phrase!("command-unknown", path = cx.spec.path))?;
        if let Some(enabled) = self.enabled {
            cx.change_settings(|settings| match enabled {
                true => settings.switched_off.remove(&capability),
                false => settings.switched_off.insert(capability),
            })
            .await?;
        }
        let is_on = self.enabled.unwrap_or(cx.site.allows(capability));
        let mut answer = cx.answer_lines(
            [line(capability, is_on)]
                .into_iter()
                .chain((!is_on).then(|| phrase!("capability-data-kept"))),
        );
        if self.enabled.is_none() {
            let label =
                if is_on { phrase!("button-switch-off") } else { phrase!("button-switch-on") };
            answer.buttons.push(cx.button(
                label,
                cx.spec.path,
                &[("enabled", (!is_on).to_string())],
            ));
        }
        Ok(Reply::Answer(answer))
    }
}

impl Run for List {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let model = cx.engine.model_for(&cx.site, cx.site.records.setup.main_persona().id);
        Ok(Reply::Answer(cx.answer_lines(capability_lines(cx.engine, &cx.site, model).await)))
    }
}

/// What is on and off here, why, and which command changes it: for managers and the model alike.
pub async fn capability_lines(engine: &Engine, site: &Site, model: &Model) -> Vec<Phrase> {
    let (settings, facts) = (site.settings(), model.facts().await);
    let mut lines = vec![phrase!("capabilities-heading")];
    lines.extend(
        Capability::ALL.iter().map(|&capability| line(capability, site.allows(capability))),
    );
    lines.push(phrase!(
        "capabilities-model",
        model = model.id(),
        tools = on_or_off(facts.tools),
        vision = on_or_off(facts.vision)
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
    let mode = site.mode(site.place.id);
    lines.extend(
        (mode != ChannelMode::Normal).then(|| phrase!("capabilities-channel", mode = mode.name())),
    );
    lines.extend(engine.parts().mcp.names().into_iter().map(|name| {
        phrase!(
            "capabilities-mcp",
            state = on_or_off(settings.mcp_servers.contains(&name)),
            name = name
        )
    }));
    lines
}
