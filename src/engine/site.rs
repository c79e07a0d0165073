//! A channel with all that is known about it right now, and what may be heard there.

use std::sync::Arc;

use jiff::Timestamp;

use super::{At, Engine, Front, Result};
use crate::domain::audience::{Spot, may_surface};
use crate::domain::{
    Capability, ChannelId, ChannelMode, ChannelSettings, MessageId, Persona, PersonaId, Place,
    Reach, Server, ServerId, Settings, UserBlock, phrase,
};
use crate::prompt::presets;
use crate::store::{ChannelRecord, Records};

#[derive(Clone)]
pub struct Site {
    /// `None` for a Discord server seen from a process that is not connected to it.
    front: Option<Arc<dyn Front>>,
    pub server: Arc<Server>,
    pub place: Place,
    pub records: Records,
}

impl Engine {
    pub(super) fn front_of(&self, server: ServerId) -> Option<(Arc<dyn Front>, Arc<Server>)> {
        self.0.fronts.read().iter().find_map(|front| Some((front.clone(), front.server(server)?)))
    }

    /// A server needs no set-up: its first use gives it the default persona.
    pub async fn site(&self, at: At) -> Result<Site> {
        let live = self.front_of(at.server);
        let records = match (self.store().records(at.server).await?, &live) {
            (Some(records), _) => records,
            (None, Some((_, server))) => self.add_server(server).await?,
            (None, None) => return Err(phrase!("server-unknown").into()),
        };
        let (front, server) = match live {
            Some((front, server)) => (Some(front), server),
            None => (None, Arc::new(self.remembered_server(at.server, &records).await?)),
        };
        let place = server.places.get(&at.channel).cloned().unwrap_or_else(|| {
            remembered_place(at.channel, records.state.channels.get(&at.channel))
        });
        Ok(Site { front, server, place, records })
    }

    async fn add_server(&self, server: &Server) -> Result<Records> {
        let persona = || presets::default_persona(server.locale);
        if server.id.is_playground() {
            self.store()
                .add_server(&Server { id: server.id.home(), ..server.clone() }, persona())
                .await?;
        }
        self.store().add_server(server, persona()).await?;
        Ok(self.store().records(server.id).await?.ok_or(phrase!("server-unknown"))?)
    }

    async fn remembered_server(&self, id: ServerId, records: &Records) -> Result<Server> {
        let record = self.store().server(id).await?.ok_or(phrase!("server-unknown"))?;
        let channels = records.state.channels.iter();
        Ok(Server {
            id,
            name: record.name,
            is_dm: record.is_dm,
            locale: record.locale,
            places: channels
                .map(|(&id, record)| (id, remembered_place(id, Some(record))))
                .collect(),
            ..Server::default()
        })
    }
}

fn remembered_place(id: ChannelId, record: Option<&ChannelRecord>) -> Place {
    let name = record.map(|record| record.name.clone()).unwrap_or_default();
    Place { id, name, thread: record.and_then(|record| record.thread), ..Place::default() }
}

impl Site {
    pub fn at(&self) -> At {
        At { server: self.server.id, channel: self.place.id }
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
        let modes = [self.mode(source), self.mode(self.place.id)];
        if source == self.place.id {
            return modes[0] != ChannelMode::Off;
        }
        modes == [ChannelMode::Normal; 2]
            && self
                .spot(source)
                .is_some_and(|source| may_surface(&self.server, source, self.place.spot()))
    }

    pub fn is_reached_by(&self, reach: Reach) -> bool {
        match reach {
            Reach::From(channel) => self.may_hear(channel),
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
        let parent = self.spot(channel)?.thread?.parent;
        let mode = self.records.state.channels.get(&parent)?.settings.mode?;
        (mode == ChannelMode::Off).then_some(parent)
    }

    /// This channel's own setting, or in a thread that has none, its parent's.
    pub fn setting<T>(&self, pick: fn(&ChannelSettings) -> Option<&T>) -> Option<&T> {
        self.setting_of(self.place.id, pick)
    }

    fn setting_of<T>(
        &self,
        channel: ChannelId,
        pick: fn(&ChannelSettings) -> Option<&T>,
    ) -> Option<&T> {
        let own = |id| pick(&self.records.state.channels.get(&id)?.settings);
        own(channel).or_else(|| own(self.spot(channel)?.thread?.parent))
    }

    pub(super) fn spot(&self, channel: ChannelId) -> Option<Spot> {
        let remembered = || {
            let thread = self.records.state.channels.get(&channel)?.thread?;
            Some(Spot { channel, thread: Some(thread) })
        };
        self.server.places.get(&channel).map(Place::spot).or_else(remembered)
    }

    pub fn channel_name(&self, channel: ChannelId) -> String {
        let live = self.server.places.get(&channel).map(|place| &place.name);
        let remembered = || self.records.state.channels.get(&channel).map(|record| &record.name);
        live.or_else(remembered).cloned().unwrap_or_default()
    }

    pub fn is_stored(&self) -> bool {
        self.records.state.channels.get(&self.place.id).is_some_and(|record| record.is_stored)
    }

    /// The first message that retention still covers.
    pub fn oldest_kept(&self, now: Timestamp) -> MessageId {
        self.settings().oldest_kept(now)
    }

    /// The blocks in force. A manager's stay so even while personas may not block anyone.
    pub fn blocks(&self, persona: PersonaId, now: Timestamp) -> impl Iterator<Item = &UserBlock> {
        let counts = move |block: &&UserBlock| {
            block.holds(persona, now)
                && (block.origin.is_none() || self.allows(Capability::UserBlocking))
        };
        self.records.state.blocks.iter().filter(counts)
    }
}
