//! Whether a command would do anything for a caller, where they are.

use crate::Access;
use crate::prelude::*;

pub(super) fn is_usable(cx: &Cx, path: &str) -> bool {
    let here = &cx.here;
    let is_met = |&need: &Need| match need {
        Need::Gate(gate) => here.allows(gate) && !cx.engine.services().outside.lacks(gate),
        Need::Discord => !here.server.id.is_local(),
        Need::Members => !here.server.is_dm,
        Need::Access => cx.is_manager() || here.has_access(cx.caller.account.id),
        Need::Permission(is_given) => cx.is_manager() || is_given(here.settings()),
    };
    crate::find(path).is_some_and(|command| {
        (cx.is_manager() || command.spec.access == Access::Anyone)
            && command.needs.iter().all(is_met)
    })
}
