//! What every HTTP client here has in common.

mod form;

use std::error::Error;

use reqwest::{Client, ClientBuilder};
use url::{Host, Url};

pub use form::Form;

/// Starts an HTTP client. It also chooses the process's cryptography, which Discord's gateway then
/// uses too.
pub fn client() -> ClientBuilder {
    #[allow(deprecated, reason = "the other provider needs more than a C compiler")]
    let _already_installed = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
}

/// A client for one server, with no proxy if that is on this machine: a proxy cannot reach it, and
/// would be shown its key.
pub fn client_for(url: &Url) -> ClientBuilder {
    if is_loopback(url) { client().no_proxy() } else { client() }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The innermost error's message. The errors around it add only the names of types, and the URL
/// with whatever key is in it.
pub fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
