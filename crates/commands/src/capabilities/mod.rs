//! `/capabilities`: the gates on blocks and tools.

use tabane_domain::{Capability, Settings};
use tabane_engine::{capability_line, capability_lines};

use crate::Result;
use crate::prelude::*;

command! {
    "capabilities manage", Manager, Home, Manage { enabled: Option<bool> = flag() }
    "capabilities list", Manager, Reading, List {}
}

pub(crate) fn commands() -> Vec<Command> {
    let each = Capability::NAMES.iter().map(|name| Manage::command().named(name));
    each.chain([List::command()]).collect()
}

impl Run for Manage {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let is_on = Capability::from_name(cx.last_word()).map(|it| cx.here.allows(it));
        Ok(Subject::default().with_any("enabled", is_on))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let capability = Capability::from_name(cx.last_word())
            .ok_or(phrase!("command-unknown", path = cx.spec.path))?;
        let mut notes_followed = None;
        if let Some(enabled) = self.enabled {
            let switch = |settings: &mut Settings| {
                let took_notes = settings.allows(Capability::Notes);
                match enabled {
                    true => settings.switch_on(capability),
                    false => drop(settings.switched_off.insert(capability)),
                }
                took_notes != settings.allows(Capability::Notes)
            };
            if cx.change_settings(switch).await? && capability != Capability::Notes {
                notes_followed = Some(match enabled {
                    true => phrase!("notes-followed-on"),
                    false => phrase!("notes-followed-off"),
                });
            }
        }
        let is_on = self.enabled.unwrap_or(cx.here.allows(capability));
        let mut answer = cx.answer_lines(
            [capability_line(cx.engine.services(), capability, is_on)]
                .into_iter()
                .chain((!is_on).then(|| phrase!("capability-data-kept")))
                .chain(notes_followed),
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
