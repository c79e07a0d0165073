//! The servers that the bot is in, kept current by gateway events.

pub(crate) mod access;
pub(crate) mod guild;
pub(crate) mod starters;
mod updates;

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use lru::LruCache;
use parking_lot::{Mutex, RwLock};
use tabane_domain::{Account, Channel, ChannelId, ChannelRef, RoleId, Server, ServerId, UserId};

use crate::wire;
use guild::Guild;

const DMS: usize = 10_000;
const NICKNAMES: usize = 50_000;
const ROLE_HOLDERS: usize = 10_000;
const MANAGERS: usize = 10_000;

pub struct Cache {
    guilds: RwLock<HashMap<ServerId, Guild>>,
    /// The servers that the bot was in when it connected, until the gateway has described them.
    expected: Mutex<HashSet<ServerId>>,
    /// Set in the process that has shard 0.
    pub serves_dms: AtomicBool,
    dms: Mutex<LruCache<ServerId, Arc<Server>>>,
    /// The nicknames that live messages showed, since fetched messages come without them.
    nicknames: Mutex<LruCache<(ServerId, UserId), Box<str>>>,
    managers: Mutex<LruCache<(ServerId, UserId), ()>>,
    roles: Mutex<LruCache<(ServerId, UserId), Vec<RoleId>>>,
    /// Those whom the gateway has said to be no members.
    absent: Mutex<LruCache<(ServerId, UserId), ()>>,
}

/// A cache that takes memory only as it fills.
pub fn bounded<K: std::hash::Hash + Eq, V>(entries: usize) -> Mutex<LruCache<K, V>> {
    Mutex::new(LruCache::sparse(NonZeroUsize::new(entries).unwrap_or(NonZeroUsize::MIN)))
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            guilds: RwLock::default(),
            expected: Mutex::default(),
            serves_dms: AtomicBool::new(false),
            dms: bounded(DMS),
            nicknames: bounded(NICKNAMES),
            managers: bounded(MANAGERS),
            roles: bounded(ROLE_HOLDERS),
            absent: bounded(ROLE_HOLDERS),
        }
    }
}

impl Cache {
    pub fn server(&self, id: ServerId) -> Option<Arc<Server>> {
        self.read(id, Guild::view).or_else(|| self.dms.lock().get(&id).cloned())
    }

    pub fn server_ids(&self) -> Vec<ServerId> {
        self.guilds.read().keys().copied().collect()
    }

    /// Reads from a cached server. `None` for a DM, and for a server that we do not know.
    pub fn read<T>(&self, id: ServerId, look: impl FnOnce(&Guild) -> T) -> Option<T> {
        self.guilds.read().get(&id).map(look)
    }

    pub fn change<T>(&self, id: ServerId, change: impl FnOnce(&mut Guild) -> T) -> Option<T> {
        let mut guilds = self.guilds.write();
        let guild = guilds.get_mut(&id)?;
        guild.drop_view();
        Some(change(guild))
    }

    pub fn expect(&self, servers: &[ServerId]) {
        self.expected.lock().extend(servers);
    }

    /// Gives whether the bot has only now joined it.
    pub fn insert(&self, id: ServerId, guild: Guild) -> bool {
        let was_expected = self.expected.lock().remove(&id);
        self.guilds.write().insert(id, guild).is_none() && !was_expected
    }

    pub fn retain(&self, keeps: impl Fn(ServerId) -> bool) {
        self.guilds.write().retain(|id, _| keeps(*id));
    }

    /// Whether this is a channel of one of our servers that we have no description of.
    pub fn lacks(&self, at: ChannelRef) -> bool {
        self.read(at.server, |guild| !guild.channels.contains_key(&at.channel)).unwrap_or(false)
    }

    /// Adds a channel unless the gateway, which is never behind, has described it.
    pub fn learn(&self, server: ServerId, channel: &wire::Channel) {
        let is_usable =
            !channel.is_category() && channel.is_thread() == channel.thread_parent().is_some();
        if is_usable && self.lacks(ChannelRef { server, channel: channel.id }) {
            self.change(server, |guild| {
                guild.channels.entry(channel.id).or_insert_with(|| channel.clone());
            });
        }
    }

    pub fn thread_parent(&self, at: ChannelRef) -> Option<ChannelId> {
        self.read(at.server, |guild| guild.channels.get(&at.channel)?.thread_parent())?
    }

    /// Notes a DM, and says whether it is new to us.
    pub fn open_dm(&self, channel: ChannelId) -> bool {
        let (id, mut dms) = (ServerId(channel.0), self.dms.lock());
        if dms.get(&id).is_some() {
            return false;
        }
        let name = "DM".to_owned();
        let only = Channel { id: channel, name: name.clone(), ..Channel::default() };
        let channels = HashMap::from([(channel, only)]);
        dms.put(id, Arc::new(Server { id, name, is_dm: true, channels, ..Server::default() }));
        true
    }

    pub fn dms(&self) -> Vec<ServerId> {
        self.dms.lock().iter().map(|(id, _)| *id).collect()
    }

    /// Notes a member's roles, and whether they are a manager. Without the Members intent, only
    /// their own messages and commands show those, and a lookup by id.
    pub fn note_roles(&self, server: ServerId, user: UserId, member: &wire::Member) {
        self.roles.lock().put((server, user), member.roles.clone());
        match self.read(server, |guild| guild.is_managed_by(user, &member.roles)) {
            Some(true) => self.managers.lock().put((server, user), ()),
            _ => self.managers.lock().pop(&(server, user)),
        };
    }

    pub fn note_absence(&self, server: ServerId, user: UserId) {
        self.absent.lock().put((server, user), ());
    }

    /// Whether we have seen someone as a member, and so with their nickname.
    pub fn knows_member(&self, server: ServerId, user: UserId) -> bool {
        self.roles.lock().contains(&(server, user))
    }

    pub fn has_asked_about(&self, server: ServerId, user: UserId) -> bool {
        self.knows_member(server, user) || self.absent.lock().contains(&(server, user))
    }

    pub fn roles(&self, server: ServerId, user: UserId) -> Vec<RoleId> {
        self.roles.lock().get(&(server, user)).cloned().unwrap_or_default()
    }

    pub fn is_manager(&self, server: ServerId, user: UserId) -> bool {
        self.managers.lock().contains(&(server, user)) || self.dms.lock().contains(&server)
    }

    /// A user under the name that they show in this server.
    pub fn account(
        &self,
        server: ServerId,
        user: &wire::User,
        member: Option<&wire::Member>,
    ) -> Account {
        let (key, mut nicknames) = ((server, user.id), self.nicknames.lock());
        match member.map(|member| member.nick.as_deref()) {
            Some(Some(nickname)) => drop(nicknames.put(key, nickname.into())),
            Some(None) => drop(nicknames.pop(&key)),
            None => {}
        }
        user.account(nicknames.get(&key).map(AsRef::as_ref))
    }
}
