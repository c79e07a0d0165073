//! The Discord front.
