//! The caps on what model calls may cost, and which of them bind whom.

use jiff::civil::Date;
use tabane_domain::{Cap, Phrase, ServerId, Settings, UserId, phrase};
use tabane_store::Amount;

use super::Payer;
use crate::context::Lack;
use crate::policy::Policy;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CapScope {
    Operator,
    Server,
    /// One person in one server.
    Member,
    /// One person in all servers.
    Person,
    /// What one server's personas say unasked. It has a day's share, as a person does.
    Unasked,
    /// The part of the operator's budget that notes may take.
    OperatorNotes,
    /// The part of a server's cap that its notes may take.
    ServerNotes,
}

pub(super) const SCOPES: [CapScope; 7] = [
    CapScope::Operator,
    CapScope::Server,
    CapScope::Member,
    CapScope::Person,
    CapScope::Unasked,
    CapScope::OperatorNotes,
    CapScope::ServerNotes,
];

/// Notes may take one of this many parts of a monthly cap.
const NOTES_SHARES: u32 = 4;
/// What is left of a cap beyond this is kept for replies.
const NOTES_STOP_AT_PERCENT: i64 = 90;

impl CapScope {
    /// The name of the tally. `None` for work that has no server, or no person, to count against.
    pub fn tally(self, day: Date, server: ServerId, user: UserId) -> Option<String> {
        let month = day.strftime("%Y-%m");
        match self {
            Self::Operator => Some(month.to_string()),
            Self::OperatorNotes | Self::ServerNotes if user != UserId::NOTES => None,
            Self::OperatorNotes => Some(format!("{month} notes")),
            _ if server == ServerId::default() => None,
            Self::Server => Some(format!("{month} server {server}")),
            Self::ServerNotes => Some(format!("{month} server {server} notes")),
            // A server's indexing has a day's share as a person does, or one stranger's uploads could
            // use up the budget.
            Self::Person if user == UserId::default() => Some(format!("{day} indexing {server}")),
            Self::Unasked => (user == UserId::UNASKED).then(|| format!("{day} unasked {server}")),
            _ if [UserId::default(), UserId::NOTES, UserId::UNASKED].contains(&user) => None,
            Self::Member => Some(format!("{day} server {server} member {user}")),
            Self::Person => Some(format!("{day} person {user}")),
        }
    }

    /// Whether it guards the operator's money, which a server's own key does not touch.
    pub fn is_operators(self) -> bool {
        matches!(self, Self::Operator | Self::OperatorNotes | Self::Person | Self::Unasked)
    }

    /// How far `user`'s calls may take the tally, under a cap of `whole`.
    pub fn limit(self, whole: i64, user: UserId) -> i64 {
        match self {
            Self::OperatorNotes | Self::ServerNotes => whole / i64::from(NOTES_SHARES),
            _ if user == UserId::NOTES => whole.saturating_mul(NOTES_STOP_AT_PERCENT) / 100,
            _ => whole,
        }
    }

    /// Why notes have stopped.
    pub fn reached_by_notes(self, cap: Cap) -> Phrase {
        match self {
            Self::Operator => phrase!("cap-notes-headroom-operator", cap = cap),
            Self::Server => phrase!("cap-notes-headroom-server", cap = cap),
            _ => self.reached(cap),
        }
    }

    pub fn reached(self, cap: Cap) -> Phrase {
        match self {
            Self::Operator => phrase!("cap-reached-operator", cap = cap),
            Self::Server => phrase!("cap-reached-server", cap = cap),
            Self::Member => phrase!("cap-reached-member", cap = cap),
            Self::Person => phrase!("cap-reached-person", cap = cap),
            Self::Unasked => phrase!("cap-reached-unasked", cap = cap),
            Self::OperatorNotes => phrase!("cap-notes-share-operator", cap = cap),
            Self::ServerNotes => phrase!("cap-notes-share-server", cap = cap),
        }
    }

    pub fn near(self, cap: Cap) -> Phrase {
        match self {
            Self::Operator | Self::OperatorNotes => phrase!("cap-near-operator", cap = cap),
            Self::Server | Self::ServerNotes => phrase!("cap-near-server", cap = cap),
            Self::Unasked => phrase!("cap-near-unasked", cap = cap),
            Self::Member | Self::Person => phrase!("cap-near-daily", cap = cap),
        }
    }
}

/// The most that notes may take of a monthly cap.
pub(crate) fn notes_share(cap: Cap) -> Cap {
    cap.divided_by(NOTES_SHARES)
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
    pub(super) lack: Option<Lack>,
}

impl Billing {
    /// For a server's work that no one person asked for.
    pub fn of_server(server: ServerId, settings: &Settings) -> Self {
        Self { server, monthly_cap: settings.monthly_cap, ..Self::default() }
    }

    pub(super) fn of_notes(server: ServerId, settings: &Settings) -> Self {
        Self { user: UserId::NOTES, ..Self::of_server(server, settings) }
    }

    pub(super) fn cap(&self, scope: CapScope, policy: &Policy) -> Option<Cap> {
        match scope {
            CapScope::Operator | CapScope::OperatorNotes => Some(policy.budget()),
            CapScope::Server | CapScope::ServerNotes => self.monthly_cap,
            CapScope::Member => self.member_daily_cap,
            // The daily share is for strangers. Whoever is at the terminal is the operator.
            CapScope::Person | CapScope::Unasked => {
                (!self.server.is_local()).then(|| policy.daily_share())
            }
        }
    }
}

impl From<Payer<'_>> for Billing {
    fn from(Payer { here, user }: Payer<'_>) -> Self {
        let member_daily_cap = here.settings().member_daily_cap;
        Self {
            user,
            member_daily_cap,
            lack: here.supply.lack(),
            ..Self::of_server(here.paying_server(), here.settings())
        }
    }
}
