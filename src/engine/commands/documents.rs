//! The knowledge base: `/memory document`.

use super::prelude::*;

pub(super) fn commands() -> Vec<Command> {
    Vec::new()
}
