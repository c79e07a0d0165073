//! What is known of the cost of one request that a provider may bill.

use std::time::Duration;

use tabane_domain::{Money, Usage};

/// Whatever the provider has not reported is left for the caller to estimate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Charge {
    /// The provider's counts. A zero was not reported.
    pub usage: Usage,
    /// The whole cost, where the provider says.
    pub cost: Option<Money>,
    /// What a router took on top of a price that it did not tell.
    pub fee: Money,
    /// The counts cover the whole reply.
    pub is_final: bool,
    /// All that the model was seen to write: speech, reasoning and tool calls.
    pub written: String,
    /// How long the model may have reasoned without showing it.
    pub unseen: Duration,
}
