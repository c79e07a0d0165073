//! Cards, lorebooks and exports from other programs.

use super::prelude::*;

pub(super) fn commands() -> Vec<Command> {
    Vec::new()
}
