//! Which lorebook entries a conversation fires.
