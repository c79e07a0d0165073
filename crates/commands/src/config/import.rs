//! `/config import`, which merges the settings of a TomoriBot export into those here.

use tabane_cards::{TomoriConfig, all_of};
use tabane_domain::{Settings, Upload};

use crate::framework::import::{TOMORI_BYTES, read_tomori, report, review_templates};
use crate::prelude::*;

command! {
    "config import", Manager, Home, ImportConfig { file: Upload = file(TOMORI_BYTES) }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![ImportConfig::command()]
}

impl Run for ImportConfig {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let data = read_tomori(cx, self.file, |data| data.config.is_some()).await?;
        let config = data.config.unwrap_or_default();
        let note = config.note.iter().map(|note| &note.text);
        let mut remarks = review_templates(config.system_prompt.iter().chain(note));
        if !config.unused.is_empty() {
            remarks.push(phrase!("tomori-unused", names = all_of(&config.unused)));
        }
        remarks.extend(data.server_memories.map(|_| phrase!("import-also-memories")));
        let applied = cx.change_settings(|settings| apply(*config, settings)).await?;
        let mut lines = vec![phrase!("import-config", count = applied.len())];
        lines.extend(applied.into_iter().map(|command| phrase!("import-item", item = command)));
        Ok(Reply::Answer(report(cx, lines, remarks)))
    }
}

/// Gives each setting that it made as the command that would have made it.
fn apply(config: TomoriConfig, settings: &mut Settings) -> Vec<String> {
    let mut commands = Vec::new();
    if let Some(prompt) = config.system_prompt {
        commands.push("config system-prompt set".to_owned());
        settings.system_prompt = Some(prompt);
    }
    if let Some(note) = config.note {
        commands.push(format!("config context-note set depth:{}", note.depth));
        settings.note = Some(note);
    }
    if let Some(limit) = config.fetch_limit {
        commands.push(format!("config message-fetch-limit limit:{limit}"));
        settings.fetch_limit = limit;
    }
    if let Some(zone) = config.zone {
        commands.push(format!("server timezone zone:{}", zone.name()));
        settings.zone = zone;
    }
    if let Some(may_teach) = config.members_teach {
        commands.push(format!("server member-permissions teach:{may_teach}"));
        settings.members_teach = may_teach;
    }
    for (capability, is_on) in config.switches {
        commands.push(format!("capabilities manage {} enabled:{is_on}", capability.name()));
        settings.switched_off.remove(&capability);
        settings.switched_off.extend((!is_on).then_some(capability));
    }
    commands.into_iter().map(|command| format!("`/{command}`")).collect()
}
