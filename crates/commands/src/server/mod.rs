//! `/server`: channels, time, retention, and what members may do.

mod access;
mod cast;
mod expressions;
pub(crate) mod initiative;
pub(crate) mod language;
mod provider;
mod schedule;
mod spending;
mod stm;
mod user_blacklist;
mod visits;
mod welcome;

use tabane_domain::{
    AutoReply, ChannelId, ChannelMode, ChannelPrompt, ChannelRef, Upload, Zone, text,
};
use tabane_engine::on_or_off;

use crate::Result;
use crate::prelude::*;

command! {
    "server channel-prompt", Manager, Local, SetChannelPrompt {
        #[Asked] text: Option<String> = text(limits::PROMPT_CHARS),
        mode: Option<String> = crate::Kind::Choice(&["append", "replace", "remove"]),
        #[Target] channel: Option<ChannelId> = channel(),
        file: Option<Upload> = file(limits::TEXT_FILE_BYTES),
    }
    "server timezone", Manager, Home, SetZone { zone: String = suggested(Topic::Zone) }
    "server channel", Manager, Local, SetMode {
        mode: ChannelMode = choice::<ChannelMode>(),
        #[Target] channel: Option<ChannelId> = channel(),
    }
    "server auto-reply", Manager, Local, SetAutoReply {
        every: u32 = integer(0, 1000),
        persona: Option<String> = persona(),
        #[Target] channel: Option<ChannelId> = channel(),
    }
    "server retention", Manager, Home, SetRetention { days: u32 = integer(0, 3650) }
    "server member-permissions", Manager, Home, SetPermissions {
        teach: Option<bool> = flag(),
        condition: Option<bool> = flag(),
        refresh: Option<bool> = flag(),
    }
    "server mcp", Manager, Home, SwitchMcp {
        #[Target] name: String = suggested(Topic::McpServer),
        enabled: bool = flag(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    [
        own_commands(),
        access::commands(),
        cast::commands(),
        visits::commands(),
        language::commands(),
        user_blacklist::commands(),
        expressions::commands(),
        spending::commands(),
        provider::commands(),
        stm::commands(),
        welcome::commands(),
        initiative::commands(),
        schedule::commands(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn own_commands() -> Vec<Command> {
    vec![
        SetChannelPrompt::command(),
        SetZone::command(),
        SetMode::command(),
        SetAutoReply::command(),
        SetRetention::command(),
        SetPermissions::command(),
        SwitchMcp::command(),
    ]
}

impl Run for SetChannelPrompt {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let prompt = cx.channel_settings(cx.given_channel()).prompt;
        let (text, replaces) = prompt.map(|it| (it.text, it.replaces)).unwrap_or_default();
        Ok(Subject::of("text", text).with("mode", if replaces { "replace" } else { "append" }))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let channel = cx.channel(self.channel);
        let current = cx.channel_settings(channel).prompt;
        let replaces = match self.mode.as_deref() {
            Some("remove") => {
                let Some(former) = current else {
                    refuse!("channel-prompt-absent", channel = &channel.name)
                };
                cx.change_channel(channel, |settings| settings.prompt = None).await?;
                return cx.done_with_copy(
                    phrase!("channel-prompt-removed", channel = &channel.name),
                    Some(former.text),
                );
            }
            Some(mode) => mode == "replace",
            None => current.as_ref().is_some_and(|prompt| prompt.replaces),
        };
        let text = cx.template(self.text, self.file).await?;
        cx.change_channel(channel, |settings| {
            settings.prompt = Some(ChannelPrompt { text, replaces })
        })
        .await?;
        cx.done(match replaces {
            true => phrase!("channel-prompt-replaces", channel = &channel.name),
            false => phrase!("channel-prompt-appends", channel = &channel.name),
        })
    }
}

impl Run for SetZone {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("zone", cx.here.settings().zone.name()))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let zone = Zone::parse(&self.zone)
            .ok_or(phrase!("zone-unknown", zone = text::excerpt(&self.zone, 60)))?;
        let time = zone.time_zone().to_datetime(cx.now()).strftime("%Y-%m-%d %H:%M").to_string();
        let done = phrase!("zone-set", zone = zone.name(), time = time);
        cx.change_settings(|settings| settings.zone = zone).await?;
        cx.done(done)
    }
}

impl Run for SetMode {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("mode", cx.here.mode(cx.given_channel().id).name()))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let channel = cx.channel(self.channel);
        let at = ChannelRef { server: cx.server(), channel: channel.id };
        cx.change_channel(channel, |settings| settings.mode = Some(self.mode)).await?;
        if self.mode == ChannelMode::Off {
            // Deletions there would go unseen from now on, so no copy may stay.
            let recorded = cx.here.records.state.channels.iter();
            let threads =
                recorded.filter(|(_, it)| it.thread.is_some_and(|it| it.parent == channel.id));
            for channel in threads.map(|(&id, _)| id).chain([channel.id]).collect::<Vec<_>>() {
                cx.engine.channels().stop(ChannelRef { channel, ..at }, None).await?;
            }
            let threads = cx.store().empty_channel(at.server, at.channel).await?;
            cx.engine.channels().forget_channels(at, &threads);
        }
        if [self.mode, cx.here.mode(channel.id)].contains(&ChannelMode::Off) {
            cx.engine.channels().mark_gap(at.server);
        }
        let done = match cx.here.off_parent(channel.id).filter(|_| self.mode != ChannelMode::Off) {
            Some(parent) => phrase!("channel-parent-off", parent = cx.here.channel_name(parent)),
            None => Phrase::new(format!("channel-mode-set.{}", self.mode.name())),
        };
        cx.done(done.with("channel", &channel.name))
    }
}

impl Run for SetAutoReply {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let rule = cx.channel_settings(cx.given_channel()).auto_reply;
        let (every, persona) = rule.map(|it| (it.every, it.persona)).unwrap_or_default();
        Ok(Subject::of("every", every).with_any("persona", cx.name_of(persona)).set_whole())
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let channel = cx.channel(self.channel);
        let rule =
            AutoReply { every: self.every, persona: cx.persona_scope(self.persona.as_deref())? };
        cx.change_channel(channel, |settings| settings.auto_reply = Some(rule)).await?;
        let there = cx
            .engine
            .context(tabane_domain::ChannelRef { channel: channel.id, ..cx.here.at() })
            .await?;
        let persona = cx.named_persona(self.persona.as_deref())?.unwrap_or_else(|| there.lead());
        cx.done(phrase!(
            "auto-reply-set",
            every = self.every,
            persona = &persona.name,
            channel = &channel.name
        ))
    }
}

impl Run for SetRetention {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        Ok(Subject::of("days", cx.here.settings().retention_days))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        cx.change_settings(|settings| settings.retention_days = self.days).await?;
        // A server and its playground share the setting.
        for server in [cx.server().home(), cx.server().playground()] {
            cx.store().apply_retention(server, cx.now()).await?;
            // What the store holds of each window has changed, or may now.
            cx.engine.channels().mark_gap(server);
        }
        cx.done(phrase!("retention-set", days = self.days))
    }
}

impl Run for SetPermissions {
    const NEEDS: &'static [Need] = &[Need::Members];

    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let it = cx.here.settings();
        Ok(Subject::of("teach", it.members_teach)
            .with("condition", it.members_condition)
            .with("refresh", it.members_refresh))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let now = cx.change_settings(|it| {
            it.members_teach = self.teach.unwrap_or(it.members_teach);
            it.members_condition = self.condition.unwrap_or(it.members_condition);
            it.members_refresh = self.refresh.unwrap_or(it.members_refresh);
            [it.members_teach, it.members_condition, it.members_refresh]
        });
        let [teach, condition, refresh] = now.await?.map(on_or_off);
        cx.done(phrase!(
            "member-permissions",
            teach = teach,
            condition = condition,
            refresh = refresh
        ))
    }
}

impl Run for SwitchMcp {
    async fn subject(cx: &Cx<'_>) -> Result<Subject> {
        let name = text::key(&cx.needed("name")?);
        let is_on = cx.here.settings().mcp_servers.iter().any(|it| text::key(it) == name);
        Ok(Subject::of("enabled", is_on))
    }

    async fn run(self, cx: &Cx<'_>) -> Outcome {
        if self.enabled && !cx.engine.services().policy.offers_mcp(&cx.here.server) {
            refuse!("mcp-not-in-open-dms");
        }
        let mcp = &cx.engine.services().mcp;
        let names = mcp.names();
        let mut known =
            names.iter().chain(cx.here.settings().mcp_servers.iter().filter(|_| !self.enabled));
        let Some(name) = known.find(|name| text::key(name) == text::key(&self.name)) else {
            refuse!("mcp-server-unknown", count = names.len(), names = names.join(", "));
        };
        cx.change_settings(|settings| match self.enabled {
            true => settings.mcp_servers.insert(name.clone()),
            false => settings.mcp_servers.remove(name),
        })
        .await?;
        cx.done(match self.enabled {
            false => phrase!("mcp-switched-off", name = name),
            true => match mcp.check(name).await {
                Ok(tools) => phrase!("mcp-switched-on", name = name, tools = tools),
                Err(_) => phrase!("mcp-switched-on-but-away", name = name),
            },
        })
    }
}
