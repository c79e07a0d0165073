//! Guarded downloads of public pages.
