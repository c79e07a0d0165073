//! `/capabilities`: the gates on blocks and tools.

use tabane_domain::Capability;
use tabane_engine::{capability_line, capability_lines};

use crate::prelude::*;

command! {
    "capabilities manage", Manager, Home, Manage { enabled: Option<bool> = flag() }
    "capabilities list", Manager, Local, List {}
}

pub(crate) fn commands() -> Vec<Command> {
    let each = Capability::NAMES.iter().map(|name| Manage::command().named(name));
    each.chain([List::command()]).collect()
}

impl Run for Manage {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let capability = Capability::from_name(cx.last_word())
            .ok_or(phrase!("command-unknown", path = cx.spec.path))?;
        if let Some(enabled) = self.enabled {
            cx.change_settings(|settings| match enabled {
                true => settings.switch_on(capability),
                false => drop(settings.switched_off.insert(capability)),
            })
            .await?;
        }
        let is_on = self.enabled.unwrap_or(cx.here.allows(capability));
        let mut answer = cx.answer_lines(
            [capability_line(capability, is_on)]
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
        let model = cx.main_model();
        Ok(Reply::Answer(
            cx.answer_lines(capability_lines(cx.engine.services(), &cx.here, model).await),
        ))
    }
}
