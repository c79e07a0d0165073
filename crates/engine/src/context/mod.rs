//! A channel with all that is known about it right now, and what may be heard there.

mod capabilities;
mod cast;
mod choices;
mod directory;
mod notes;
mod reminders;
mod supply;
mod visit;

use std::sync::Arc;

use jiff::Timestamp;
use tabane_domain::audience::{Audience, ChannelLineage, hides_past, may_surface};
use tabane_domain::{
    BlockKind, Capability, Cause, Channel, ChannelId, ChannelMode, ChannelRef, ChannelSettings,
    Document, Initiative, InitiativeLevel, Locale, Memory, MessageId, Persona, PersonaId, Reach,
    Server, Settings, UserBlock, UserId, phrase,
};
use tabane_store::Records;

use crate::Result;
use crate::front::Front;
use crate::request::TurnRequest;

pub use capabilities::{access_line, capability_line, capability_lines, on_or_off};
pub use directory::Directory;
pub use notes::HeardNotes;
pub(crate) use notes::{QUIET, SPOKE_LATELY};
pub(crate) use supply::{Lack, Supply};
pub use visit::{VISIT_LASTS, Visit};

/// Named `here` wherever it is the channel of the turn or the command at hand.
#[derive(Clone)]
pub struct ChannelContext {
    /// `None` for a Discord server seen from a process that is not connected to it.
    front: Option<Arc<dyn Front>>,
    pub server: Arc<Server>,
    pub channel: Channel,
    pub records: Records,
    /// The language of notices and of the prompt's own words.
    pub locale: Locale,
    /// Set in a DM where a server's persona is the guest. The set-up in `records` is then its.
    pub visit: Option<Arc<Visit>>,
    /// This DM's visit is over, and its person has yet to be told.
    pub(crate) has_lapsed_visit: bool,
    /// For replies: during a visit, the host's.
    pub(crate) supply: Supply,
    /// For notes, which stay the DM's own even then.
    pub(crate) notes_supply: Supply,
}

impl ChannelContext {
    pub fn at(&self) -> ChannelRef {
        ChannelRef { server: self.server.id, channel: self.channel.id }
    }

    pub fn front(&self) -> Result<&Arc<dyn Front>> {
        Ok(self.front.as_ref().ok_or(phrase!("server-not-connected"))?)
    }

    pub fn settings(&self) -> &Settings {
        &self.records.setup.settings
    }

    pub fn allows(&self, capability: Capability) -> bool {
        self.settings().allows(capability)
    }

    pub fn persona(&self, id: PersonaId) -> Result<&Arc<Persona>> {
        Ok(self.records.setup.persona(id).ok_or(phrase!("persona-gone"))?)
    }

    /// Whether something said or learned in `source` may surface here. Every prompt, tool, list
    /// and suggestion asks this, and nothing else decides it.
    pub fn may_hear(&self, source: ChannelId) -> bool {
        self.is_in_reach_of(source) && !self.is_past_hidden_in(source)
    }

    /// Whether the bot is not switched off here.
    pub fn is_on(&self) -> bool {
        self.mode(self.channel.id) != ChannelMode::Off
    }

    /// Whether someone could be here who may not read this channel's past. A prompt then holds only
    /// the asker's own conversation, and nothing is recalled, summarised or learned.
    pub fn hides_past(&self) -> bool {
        self.is_past_hidden_in(self.channel.id)
    }

    pub fn is_past_hidden_in(&self, channel: ChannelId) -> bool {
        let lineage = self.lineage(channel).unwrap_or(ChannelLineage { channel, thread: None });
        // Without a front, as in the terminal and the playground, there is only the operator.
        self.front.is_some() && !self.server.id.is_local() && hides_past(&self.server, lineage)
    }

    pub fn may_hear_memory(&self, memory: &Memory) -> bool {
        match memory.reach {
            Reach::From(channel) if memory.is_learned() => self.may_hear(channel),
            reach => self.is_reached_by(reach),
        }
    }

    pub fn may_hear_document(&self, document: &Document) -> bool {
        document
            .channel()
            .map_or_else(|| self.is_reached_by(document.reach), |it| self.may_hear(it))
    }

    fn is_in_reach_of(&self, source: ChannelId) -> bool {
        let modes = [self.mode(source), self.mode(self.channel.id)];
        if source == self.channel.id {
            return modes[0] != ChannelMode::Off;
        }
        modes == [ChannelMode::Normal; 2]
            && self
                .lineage(source)
                .is_some_and(|source| may_surface(&self.server, source, self.channel.lineage()))
    }

    /// Whether what a manager added with this reach holds here.
    pub fn is_reached_by(&self, reach: Reach) -> bool {
        match reach {
            Reach::From(channel) => self.is_in_reach_of(channel),
            Reach::Server | Reach::Everywhere => true,
        }
    }

    pub fn mode(&self, channel: ChannelId) -> ChannelMode {
        if self.off_parent(channel).is_some() {
            return ChannelMode::Off;
        }
        self.setting_of(channel, |settings| settings.mode.as_ref()).copied().unwrap_or_default()
    }

    /// A thread's parent, if that is off. The thread is then off too, whatever its own mode.
    pub fn off_parent(&self, channel: ChannelId) -> Option<ChannelId> {
        let parent = self.lineage(channel)?.thread?.parent;
        let mode = self.records.state.channels.get(&parent)?.settings.mode?;
        (mode == ChannelMode::Off).then_some(parent)
    }

    /// This channel's own setting, or in a thread that has none, its parent's. A DM's do not hold for
    /// a guest, whom they would change and whose server pays.
    pub fn setting<T>(&self, pick: fn(&ChannelSettings) -> Option<&T>) -> Option<&T> {
        self.setting_of(self.channel.id, pick).filter(|_| self.visit.is_none())
    }

    fn setting_of<T>(
        &self,
        channel: ChannelId,
        pick: fn(&ChannelSettings) -> Option<&T>,
    ) -> Option<&T> {
        let own = |id| pick(&self.records.state.channels.get(&id)?.settings);
        own(channel).or_else(|| own(self.lineage(channel)?.thread?.parent))
    }

    /// How personas may speak first here. A thread does not take it from its parent, or each would
    /// have a day's limit of its own.
    pub fn initiative(&self) -> Option<&Initiative> {
        let own = self.records.state.channels.get(&self.channel.id)?.settings.initiative.as_ref();
        own.filter(|it| it.level != InitiativeLevel::Off && self.visit.is_none())
    }

    /// A thread's is its parent's. A DM has none.
    pub(crate) fn audience(&self) -> Option<&Audience> {
        let parent = self.channel.thread.and_then(|it| self.server.channels.get(&it.parent));
        parent.unwrap_or(&self.channel).audience.as_ref()
    }

    pub fn is_age_restricted(&self) -> bool {
        self.audience().is_some_and(|it| it.age_restricted)
    }

    /// Whose caps a turn counts against. What no member has asked for is the server's. In a DM it is
    /// its person who has arranged for it.
    pub(crate) fn payer_of(&self, request: &TurnRequest) -> UserId {
        let is_unasked = !matches!(request.cause, None | Some(Cause::Reminder { .. }));
        if is_unasked && !request.is_retry && !self.server.is_dm {
            UserId::UNASKED
        } else {
            request.asker.id
        }
    }

    pub fn lineage(&self, channel: ChannelId) -> Option<ChannelLineage> {
        let remembered = || {
            let thread = self.records.state.channels.get(&channel)?.thread?;
            Some(ChannelLineage { channel, thread: Some(thread) })
        };
        self.server.channels.get(&channel).map(Channel::lineage).or_else(remembered)
    }

    pub fn channel_name(&self, channel: ChannelId) -> String {
        let live = self.server.channels.get(&channel).map(|channel| &channel.name);
        let remembered = || self.records.state.channels.get(&channel).map(|record| &record.name);
        live.or_else(remembered).cloned().unwrap_or_default()
    }

    pub fn is_stored(&self) -> bool {
        self.records.state.channels.get(&self.channel.id).is_some_and(|record| record.is_stored)
    }

    /// The first message that retention still covers.
    pub fn oldest_retained(&self, now: Timestamp) -> MessageId {
        self.settings().oldest_retained(now)
    }

    /// Whether someone's roles let them call a persona.
    pub fn has_access(&self, member: UserId) -> bool {
        let (Ok(front), at) = (self.front(), self.at()) else { return true };
        front.is_manager(at, member) || self.settings().access.admits(&front.roles(at, member))
    }

    /// The blocks in force. A manager's stay so even while personas may not block anyone.
    pub fn blocks(&self, persona: PersonaId, now: Timestamp) -> impl Iterator<Item = &UserBlock> {
        let counts = move |block: &&UserBlock| {
            block.holds(persona, now)
                && (block.origin.is_none() || self.allows(Capability::UserBlocking))
        };
        self.records.state.blocks.iter().filter(counts)
    }

    /// The people whose words the persona does not see.
    pub fn blocked(&self, persona: PersonaId, now: Timestamp) -> Vec<UserId> {
        let blocks = self.blocks(persona, now).filter(|block| block.kind == BlockKind::Block);
        blocks.map(|block| block.user).collect()
    }

    pub(crate) fn documents_for(&self, persona: PersonaId) -> impl Iterator<Item = &Document> {
        let is_own = move |document: &&Document| document.persona.is_none_or(|own| own == persona);
        self.records.setup.documents.iter().filter(is_own).filter(|it| self.may_hear_document(it))
    }

    /// The document that mirrors a channel, whether or not it may be heard here.
    pub(crate) fn document_of(&self, channel: ChannelId) -> Option<&Document> {
        self.records.setup.documents.iter().find(|it| it.channel() == Some(channel))
    }
}
