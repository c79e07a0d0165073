//! The web playground and prompt inspector.
