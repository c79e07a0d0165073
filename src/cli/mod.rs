//! Verbs, settings and set-up.
