//! What the operator may look at, and a turn as the inspector shows it.
//!
//! Members' DMs and hidden people's turns are not browsable: to these functions they do not exist.

mod basis;
mod comparison;
mod edits;
mod ledger;
mod memory;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;
use tabane_domain::{
    Account, Capability, ChannelId, ChannelRef, Layout, Locale, Message, Money, PersonaId, Prices,
    ServerId, Shared, TurnId, Usage, phrase, refuse, text,
};
use tabane_llm::PriceSource;
use tabane_prompt::Report;
use tabane_store::{ServerRecord, TurnLogEntry};

use crate::Result;
use crate::calls::Attempt;
use crate::channel::Channels;
use crate::context::{ChannelContext, Directory};
use crate::request::{Caller, TurnRequest};
use crate::retrieval::Retrieval;
use crate::services::Services;
use crate::turn::{Plan, PlanInput, Planner};
use crate::turn_log::{LoggedTurn, StatusText, ToolUse, TurnLog, TurnRecord};
use comparison::Comparison;
use edits::Edits;

pub use basis::Basis;
pub use ledger::Ledger;
pub use memory::{MemoryQuery, MemoryView};

/// A turn that is logged, or the one that would be next.
#[derive(Serialize)]
pub struct Inspection {
    pub model: String,
    pub persona: String,
    /// Commands need this, since the name may have changed.
    pub persona_id: PersonaId,
    pub report: Arc<Report>,
    pub tokens: usize,
    pub stable_tokens: usize,
    pub prices: Option<Prices>,
    /// The price is unknown, and a high one stands in.
    pub is_price_assumed: bool,
    /// The gates that are off in this turn.
    pub switched_off: BTreeSet<Capability>,
    /// What feeds each piece, section by section.
    pub edits: Vec<Vec<Edits>>,
    /// The messages behind its notes and chapters.
    pub bases: Vec<Basis>,
    /// The comparison with the same persona's last turn in this channel that a model received.
    pub comparison: Option<Comparison>,
    pub request: String,
    pub sent: Option<Sent>,
}

/// What is known only of a logged turn.
#[derive(Serialize)]
pub struct Sent {
    pub status: StatusText,
    pub usage: Usage,
    pub is_estimated: bool,
    pub cost: Option<Money>,
    pub tool_uses: Vec<ToolUse>,
}

pub struct Inspector {
    pub(crate) services: Shared<Services>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) turn_log: Arc<TurnLog>,
    pub(crate) channels: Arc<Channels>,
    pub(crate) planner: Arc<Planner>,
    pub(crate) retrieval: Arc<Retrieval>,
}

impl Inspector {
    /// What would be sent now: with `said`, as if the caller had just said it. Changes nothing.
    pub async fn preview(
        &self,
        caller: &Caller,
        persona: PersonaId,
        said: Option<&str>,
        layout: Option<Layout>,
    ) -> Result<Plan> {
        let mut window = self.channels.window(caller.at).await?;
        let here = self.directory.context(caller.at).await?;
        if !here.is_on() {
            refuse!("channel-is-off");
        }
        let mut request = TurnRequest::unprompted(persona, &caller.account);
        if let Some(said) = said {
            let id = window.last().map_or(caller.moment, |last| caller.moment.max(last.id.next()));
            let (channel, author, text) =
                (here.channel.id, caller.account.clone(), text::clean(said));
            window.push(Arc::new(Message { id, channel, author, text, ..Message::default() }));
            request.triggers.push(id);
        }
        let attempt = &Attempt::default();
        self.planner
            .plan(PlanInput { here: &here, request: &request, window, attempt, layout })
            .await
    }

    pub async fn browsable_servers(&self) -> Result<Vec<ServerRecord>> {
        let mut servers = self.services.store.servers().await?;
        let stored: std::collections::HashSet<_> = servers.iter().map(|it| it.id).collect();
        let mut unused = self.directory.connected_servers();
        unused.retain(|id| !stored.contains(id));
        unused.sort_unstable();
        servers.extend(unused.into_iter().filter_map(|id| self.connected_server(id)));
        servers.retain(is_browsable);
        Ok(servers)
    }

    pub async fn browsable_server(&self, id: ServerId) -> Result<ServerRecord> {
        let record = self.services.store.server(id).await?.or_else(|| self.connected_server(id));
        Ok(record.filter(is_browsable).ok_or(phrase!("web-no-such-place"))?)
    }

    /// For a server that has no record yet, because nobody has used the bot there.
    fn connected_server(&self, id: ServerId) -> Option<ServerRecord> {
        let (_, server) = self.directory.front_of(id)?;
        let (name, is_dm, locale) = (server.name.clone(), server.is_dm, server.locale);
        Some(ServerRecord { id, name, is_dm, locale, removed_at: None })
    }

    /// The operator as a manager of a real server, under an id that is nobody's.
    pub async fn operator_in(
        &self,
        server: ServerId,
        channel: Option<ChannelId>,
        locale: Locale,
    ) -> Result<Caller> {
        self.browsable_server(server).await?;
        let at = channel.map_or(server.as_a_whole(), |channel| ChannelRef { server, channel });
        // Another server's channel is refused: windows are kept by channel alone, so it could open
        // a DM.
        if at != server.as_a_whole() {
            let here = self.directory.context(at).await?;
            if !here.server.channels.contains_key(&at.channel) && !here.is_stored() {
                refuse!("web-no-such-place");
            }
        }
        let name = phrase!("web-operator").text(locale);
        let account = Account { id: Caller::OPERATOR, name, handle: "operator".to_owned() };
        let moment = self.services.clock.fresh_id();
        Ok(Caller { account, at, is_manager: true, locale, moment })
    }

    /// A channel's logged turns, newest first.
    pub async fn browsable_turns(&self, at: ChannelRef) -> Result<Vec<LoggedTurn>> {
        self.turns_among(at, |_| true, |_| true, usize::MAX).await
    }

    /// The turn that would follow, if the caller said `draft` now.
    pub async fn inspect_next(
        &self,
        caller: &Caller,
        persona: PersonaId,
        draft: Option<&str>,
    ) -> Result<Inspection> {
        let plan = self.preview(caller, persona, draft, None).await?;
        let here = self.directory.context(caller.at).await?;
        let before = self.last_received(caller.at, |it| it.persona == persona).await?;
        let model = plan.call.model.name().to_owned();
        Ok(Inspection {
            comparison: before.map(|before| Comparison::of(&plan.report, &model, &before)),
            edits: self.edits_of(&here, &plan.report).await?,
            bases: self.bases(&here, &plan.report).await?,
            persona: plan.scene.persona.name.clone(),
            persona_id: plan.scene.persona.id,
            tokens: plan.report.tokens(),
            stable_tokens: plan.report.stable_tokens(),
            prices: plan.call.info.prices,
            is_price_assumed: plan.call.info.price_source == PriceSource::Assumed,
            switched_off: here.settings().switched_off.clone(),
            request: String::from_utf8_lossy(&plan.call.exchange.body()).into_owned(),
            report: plan.report,
            model,
            sent: None,
        })
    }

    pub async fn inspect_logged(
        &self,
        at: ChannelRef,
        id: TurnId,
        locale: Locale,
    ) -> Result<Inspection> {
        let turn = self.turns_among(at, |it| it.id == id, |_| true, 1).await?.pop();
        let LoggedTurn { entry, request, record } = turn.ok_or(phrase!("web-turn-gone"))?;
        let is_earlier = |it: &TurnLogEntry| it.id < id && it.persona == entry.persona;
        let before = self.last_received(at, is_earlier).await?;
        let here = self.directory.context(at).await?;
        Ok(Inspection {
            comparison: before.map(|before| Comparison::of(&record.report, &record.model, &before)),
            edits: self.edits_of(&here, &record.report).await?,
            bases: self.bases(&here, &record.report).await?,
            model: record.model,
            persona: record.persona,
            persona_id: entry.persona,
            tokens: record.report.tokens(),
            stable_tokens: record.report.stable_tokens(),
            prices: record.prices,
            is_price_assumed: record.is_price_assumed,
            switched_off: record.switched_off,
            request: String::from_utf8_lossy(&request).into_owned(),
            report: record.report,
            sent: Some(Sent {
                status: record.status.text(locale),
                usage: record.usage,
                is_estimated: record.is_estimated,
                cost: record.cost,
                tool_uses: record.tool_uses,
            }),
        })
    }

    /// Only such a turn can have filled a cache.
    async fn last_received(
        &self,
        at: ChannelRef,
        is_wanted: impl Fn(&TurnLogEntry) -> bool,
    ) -> Result<Option<LoggedTurn>> {
        Ok(self.turns_among(at, is_wanted, |it| it.status.was_received(), 1).await?.pop())
    }

    async fn turns_among(
        &self,
        at: ChannelRef,
        is_wanted: impl Fn(&TurnLogEntry) -> bool,
        is_kept: impl Fn(&TurnRecord) -> bool,
        max_turns: usize,
    ) -> Result<Vec<LoggedTurn>> {
        let mut turns = Vec::new();
        for entry in self.turn_log.entries(at.server).await? {
            if turns.len() < max_turns && entry.channel == at.channel && is_wanted(&entry) {
                let turn = self.turn_log.turn(entry).await?;
                turns.extend(
                    turn.filter(|turn| turn.record.private_to.is_none() && is_kept(&turn.record)),
                );
            }
        }
        Ok(turns)
    }
}

impl ChannelContext {
    /// Each channel with its name: first those where a persona has been addressed.
    pub fn browsable_channels(&self) -> Vec<(ChannelId, String)> {
        let records = &self.records.state.channels;
        let is_stored = |id: &ChannelId| records.get(id).is_some_and(|it| it.is_stored);
        let known = self.server.channels.keys().chain(records.keys().filter(|id| is_stored(id)));
        let mut channels: Vec<_> = known.map(|&id| (id, self.channel_name(id))).collect();
        channels.sort_by_cached_key(|(id, name)| (!is_stored(id), name.clone(), *id));
        channels.dedup();
        channels
    }
}

fn is_browsable(server: &ServerRecord) -> bool {
    !server.is_dm && !server.id.is_playground() && server.removed_at.is_none()
}
