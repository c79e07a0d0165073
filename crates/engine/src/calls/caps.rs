//! The caps on what model calls may cost, and which of them bind whom.

use jiff::civil::Date;
use tabane_domain::{Cap, Phrase, ServerId, Settings, UserId, phrase};
use tabane_store::Amount;

use super::Payer;
use crate::policy::Policy;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CapScope {
    Operator,
    Server,
    /// One person in one server.
    Member,
    /// One person in all servers.
    Person,
}

pub(super) const SCOPES: [CapScope; 4] =
    [CapScope::Operator, CapScope::Server, CapScope::Member, CapScope::Person];

impl CapScope {
    /// The name of the tally. `None` for work that has no server, or no person, to count against.
    pub fn tally(self, day: Date, server: ServerId, user: UserId) -> Option<String> {
        let month = day.strftime("%Y-%m");
        match self {
            Self::Operator => Some(month.to_string()),
            _ if server == ServerId::default() => None,
            Self::Server => Some(format!("{month} server {server}")),
            // A server's indexing has a day's share as a person does, or one stranger's uploads could
            // use up the budget.
            Self::Person if user == UserId::default() => Some(format!("{day} indexing {server}")),
            _ if user == UserId::default() => None,
            Self::Member => Some(format!("{day} server {server} member {user}")),
            Self::Person => Some(format!("{day} person {user}")),
        }
    }

    pub fn reached(self, cap: Cap) -> Phrase {
        match self {
            Self::Operator => phrase!("cap-reached-operator", cap = cap),
            Self::Server => phrase!("cap-reached-server", cap = cap),
            Self::Member => phrase!("cap-reached-member", cap = cap),
            Self::Person => phrase!("cap-reached-person", cap = cap),
        }
    }

    pub fn near(self, cap: Cap) -> Phrase {
        match self {
            Self::Operator => phrase!("cap-near-operator", cap = cap),
            Self::Server => phrase!("cap-near-server", cap = cap),
            Self::Member | Self::Person => phrase!("cap-near-daily", cap = cap),
        }
    }
}

/// How much of `cap` an amount uses, and the cap itself, in the cap's own unit.
pub(super) fn measure(amount: Amount, cap: Cap) -> (i64, i64) {
    match cap {
        Cap::Money(money) => (amount.cost.0, money.0),
        Cap::Tokens(tokens) => (amount.tokens, tokens as i64),
    }
}

/// Who a cost is put down to, with their server's caps. The default is the operator alone.
#[derive(Clone, Copy, Default)]
pub(crate) struct Billing {
    pub(super) server: ServerId,
    pub(super) user: UserId,
    monthly_cap: Option<Cap>,
    member_daily_cap: Option<Cap>,
}

impl Billing {
    /// For a server's work that no one person asked for.
    pub fn of_server(server: ServerId, settings: &Settings) -> Self {
        Self { server, monthly_cap: settings.monthly_cap, ..Self::default() }
    }

    pub(super) fn cap(&self, scope: CapScope, policy: &Policy) -> Option<Cap> {
        match scope {
            CapScope::Operator => Some(policy.budget()),
            CapScope::Server => self.monthly_cap,
            CapScope::Member => self.member_daily_cap,
            // The daily share is for strangers. Whoever is at the terminal is the operator.
            CapScope::Person => (!self.server.is_local()).then(|| policy.daily_share()),
        }
    }
}

impl From<Payer<'_>> for Billing {
    fn from(Payer { here, user }: Payer<'_>) -> Self {
        let member_daily_cap = here.settings().member_daily_cap;
        Self { user, member_daily_cap, ..Self::of_server(here.server.id, here.settings()) }
    }
}
