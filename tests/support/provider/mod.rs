//! Loopback model providers that refuse what the real ones refuse.
