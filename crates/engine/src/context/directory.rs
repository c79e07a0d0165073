//! Finds a server's front, and puts a channel's context together from the front and the store.

use std::sync::Arc;

use parking_lot::RwLock;
use tabane_domain::{
    Channel, ChannelId, ChannelRef, Locale, Server, ServerId, Settings, Shared, phrase,
};
use tabane_prompt::presets;
use tabane_store::{ChannelRecord, Records};

use super::ChannelContext;
use super::supply::OwnModels;
use crate::Result;
use crate::front::Front;
use crate::services::Services;

pub struct Directory {
    pub(super) services: Shared<Services>,
    fronts: RwLock<Vec<Arc<dyn Front>>>,
    pub(super) own_models: OwnModels,
}

impl Directory {
    pub(crate) fn new(services: Shared<Services>) -> Self {
        Self { services, fronts: RwLock::default(), own_models: OwnModels::default() }
    }

    pub(crate) fn attach(&self, front: Arc<dyn Front>) {
        self.fronts.write().push(front);
    }

    pub(crate) fn detach_all(&self) {
        self.fronts.write().clear();
    }

    /// Whether this process has a front that reaches beyond it.
    pub(crate) fn is_connected(&self) -> bool {
        self.fronts.read().iter().any(|front| front.keeps_history())
    }

    /// See [`Front::open_dm`].
    pub(crate) fn open_dm(&self, dm: ServerId) -> bool {
        self.fronts.read().iter().any(|front| front.open_dm(dm))
    }

    /// See [`Front::servers`].
    pub(crate) fn connected_servers(&self) -> Vec<ServerId> {
        self.fronts.read().iter().flat_map(|front| front.servers()).collect()
    }

    pub fn front_of(&self, server: ServerId) -> Option<(Arc<dyn Front>, Arc<Server>)> {
        self.fronts.read().iter().find_map(|front| Some((front.clone(), front.server(server)?)))
    }

    /// Puts a channel's context together. A server's first use gives it the default persona.
    pub async fn context(&self, at: ChannelRef) -> Result<ChannelContext> {
        let here = self.own_context(at).await?;
        if here.server.is_dm && !at.server.is_local() {
            self.with_guest(here).await
        } else {
            Ok(here)
        }
    }

    /// [`Self::context`], but a DM has its own set-up even during a visit.
    pub async fn own_context(&self, at: ChannelRef) -> Result<ChannelContext> {
        let live = self.front_of(at.server);
        let records = match (self.services.store.records(at.server).await?, &live) {
            (Some(records), _) => records,
            (None, Some((_, server))) => self.add_server(server).await?,
            (None, None) => return Err(phrase!("server-unknown").into()),
        };
        let (front, server) = match live {
            Some((front, server)) => (Some(front), server),
            None => (None, Arc::new(self.remembered_server(at.server, &records).await?)),
        };
        let channel = server.channels.get(&at.channel).cloned().unwrap_or_else(|| {
            remembered_channel(at.channel, records.state.channels.get(&at.channel))
        });
        let locale = self.locale(&server, &records.setup.settings);
        let supply = self.supply(at.server, &records.setup);
        Ok(ChannelContext {
            front,
            server,
            channel,
            records,
            locale,
            visit: None,
            has_lapsed_visit: false,
            notes_supply: supply.clone(),
            supply,
        })
    }

    /// A server's language: the first of these that is known.
    pub fn locale(&self, server: &Server, settings: &Settings) -> Locale {
        // Discord reports English wherever no language can be set, so that tells nothing.
        let is_terminal = server.id.home() == ServerId::TERMINAL;
        let reported = Some(server.locale).filter(|&it| it != Locale::English || is_terminal);
        let of_dm = settings.client_language.filter(|_| server.is_dm);
        let known = settings.language.or(of_dm).or(reported).or(self.services.policy.language);
        known.or(settings.client_language).unwrap_or_default()
    }

    async fn add_server(&self, server: &Server) -> Result<Records> {
        let persona = || presets::default_persona(self.locale(server, &Settings::default()));
        if server.id.is_playground() {
            self.services
                .store
                .add_server(&Server { id: server.id.home(), ..server.clone() }, persona())
                .await?;
        }
        self.services.store.add_server(server, persona()).await?;
        Ok(self.services.store.records(server.id).await?.ok_or(phrase!("server-unknown"))?)
    }

    async fn remembered_server(&self, id: ServerId, records: &Records) -> Result<Server> {
        let record = self.services.store.server(id).await?.ok_or(phrase!("server-unknown"))?;
        let channels = records.state.channels.iter();
        Ok(Server {
            id,
            name: record.name,
            is_dm: record.is_dm,
            locale: record.locale,
            channels: channels
                .map(|(&id, record)| (id, remembered_channel(id, Some(record))))
                .collect(),
            ..Server::default()
        })
    }
}

fn remembered_channel(id: ChannelId, record: Option<&ChannelRecord>) -> Channel {
    let name = record.map(|record| record.name.clone()).unwrap_or_default();
    Channel { id, name, thread: record.and_then(|record| record.thread), ..Channel::default() }
}
