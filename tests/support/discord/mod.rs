//! A loopback Discord that refuses what the real one refuses.
