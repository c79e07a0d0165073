//! What the operator decides, and no command can change.

use tabane_domain::{Cap, Layout, Locale, Money, Server, ServerId, UserId};

const DEFAULT_BUDGET: Cap = Cap::Money(Money(20_000_000));
const DAILY_SHARES: u32 = 20;

#[derive(Clone, Debug)]
pub struct Policy {
    /// The monthly cap for all servers and DMs together. `None`: US$20.
    pub monthly_budget: Option<Cap>,
    /// The daily cap for one person in all servers and DMs. `None`: a twentieth of the budget.
    pub person_daily: Option<Cap>,
    /// The servers that may use the bot. `None`: every server that invites it.
    pub servers: Option<Vec<ServerId>>,
    /// The people who may use the bot in a DM. `None`: anyone who writes to it.
    pub dm_users: Option<Vec<UserId>>,
    /// The layout for servers that have not chosen one.
    pub layout: Layout,
    /// The language for servers that have not chosen one.
    pub language: Option<Locale>,
    pub concurrent_calls: usize,
    pub max_reply_messages: usize,
    pub keep_removed_days: u32,
    /// The operator's models answer only in the terminal and the playground.
    pub requires_own_key: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            monthly_budget: None,
            person_daily: None,
            servers: None,
            dm_users: None,
            layout: Layout::default(),
            language: None,
            concurrent_calls: 128,
            max_reply_messages: 8,
            keep_removed_days: 30,
            requires_own_key: false,
        }
    }
}

impl Policy {
    /// The operator's monthly cap. One in money cannot bind a model that has no price.
    pub fn budget(&self) -> Cap {
        self.monthly_budget.unwrap_or(DEFAULT_BUDGET)
    }

    pub fn daily_share(&self) -> Cap {
        self.person_daily.unwrap_or(self.budget().divided_by(DAILY_SHARES))
    }

    pub fn admits(&self, server: &Server, user: UserId) -> bool {
        match server.is_dm && !server.id.is_local() {
            true => self.dm_users.as_ref().is_none_or(|users| users.contains(&user)),
            false => self.admits_server(server.id),
        }
    }

    /// Whether this server may use MCP servers. Whoever writes a DM is its manager, so a DM may
    /// only if the operator has listed who can write one.
    pub fn offers_mcp(&self, server: &Server) -> bool {
        !server.is_dm || server.id.is_local() || self.dm_users.is_some()
    }

    pub(crate) fn admits_server(&self, id: ServerId) -> bool {
        id.is_local() || self.servers.as_ref().is_none_or(|servers| servers.contains(&id))
    }
}
