//! A server that pays for its own calls.

/// Begins the name of every model that is called with a server's own key. Spending is stored under
/// that name, so it also tells which of it was not the operator's.
pub const OWN_KEY_MARK: &str = "🔑 ";

#[derive(Clone, Debug, PartialEq)]
pub struct OwnKey {
    pub provider: String,
    pub model: String,
    /// It can be read only with the operator's secret, and only for its server and provider.
    pub sealed: Vec<u8>,
}
