//! A server's persona as the guest in a member's DM.
//!
//! The DM keeps its own messages, memories and people, and only borrows a set-up. So nothing that was
//! said or learned in either place can reach the other.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tabane_domain::{Persona, ServerId, Settings};
use tabane_store::VisitRecord;

use super::{ChannelContext, Directory};
use crate::Result;

/// Discord does not tell us when someone leaves a server, so they have to show that they are still there.
pub const VISIT_LASTS: SignedDuration = SignedDuration::from_hours(7 * 24);
/// Nor does it tell us when someone loses a role.
const MANAGING_LASTS: SignedDuration = SignedDuration::from_hours(1);

#[derive(Debug)]
pub struct Visit {
    /// The guest's own server, which pays.
    pub host: ServerId,
    pub host_name: String,
    pub guest: Arc<Persona>,
    pub until: Timestamp,
    /// Whether the visitor manages the host.
    pub is_manager: bool,
}

impl ChannelContext {
    /// The server against whose caps someone's calls count here. [`Self::settings`] has those caps. Notes
    /// and indexing stay the DM's: they count against no member, so a visitor could use the host's up.
    pub(crate) fn paying_server(&self) -> ServerId {
        self.visit.as_ref().map_or(self.server.id, |visit| visit.host)
    }
}

impl Directory {
    /// Gives a DM its guest, if it has one.
    pub(super) async fn with_guest(&self, mut dm: ChannelContext) -> Result<ChannelContext> {
        let Some(record) = self.services.store.visit_in(dm.server.id).await? else { return Ok(dm) };
        let Some((visit, host)) = self.standing_visit(&record).await? else {
            return Ok(ChannelContext { has_lapsed_visit: true, ..dm });
        };
        let settings = guest_settings(&visit.guest, dm.settings(), host.settings());
        dm.records.setup = Arc::new(host.records.setup.of_guest(&visit.guest, settings));
        Ok(ChannelContext { visit: Some(Arc::new(visit)), supply: host.supply, ..dm })
    }

    /// The visit with its host's context, unless it has lapsed or its host no longer allows it.
    async fn standing_visit(
        &self,
        record: &VisitRecord,
    ) -> Result<Option<(Visit, ChannelContext)>> {
        let VisitRecord { visitor, host, persona, renewed_at, is_manager, ref roles } = *record;
        let (now, until) = (self.services.clock.now(), renewed_at + VISIT_LASTS);
        let has_bot =
            self.services.store.server(host).await?.is_some_and(|it| it.removed_at.is_none());
        if now >= until || !has_bot || !self.services.policy.admits_server(host) {
            return Ok(None);
        }
        let there = self.own_context(host.as_a_whole()).await?;
        let is_allowed = there.settings().visitable.contains(&persona)
            && (is_manager || there.settings().access.admits(roles))
            && !there.blocks(persona, now).any(|block| block.user == visitor);
        let Some(guest) = there.persona(persona).ok().filter(|_| is_allowed).cloned() else {
            return Ok(None);
        };
        let is_manager = is_manager
            && now < renewed_at + MANAGING_LASTS
            && there.front().ok().is_none_or(|front| front.is_manager(there.at(), visitor));
        let host_name = there.server.name.clone();
        Ok(Some((Visit { host, host_name, guest, until, is_manager }, there)))
    }
}

/// How the guest speaks, and what it may cost, are its server's to say. Language, time and what is kept
/// stay the visitor's, and either of them can switch a capability off.
fn guest_settings(guest: &Persona, dm: &Settings, host: &Settings) -> Settings {
    Settings {
        main_persona: guest.id,
        note: None,
        zone: dm.zone.clone(),
        language: dm.language,
        client_language: dm.client_language,
        retention_days: dm.retention_days,
        members_teach: true,
        members_condition: true,
        members_refresh: true,
        switched_off: &dm.switched_off | &host.switched_off,
        asked_for_notes: dm.asked_for_notes && host.asked_for_notes,
        // Its tools may reach what is the server's alone.
        mcp_servers: Default::default(),
        ..host.clone()
    }
}
