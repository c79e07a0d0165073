//! Whether a command would do anything for a caller, where they are.

use tabane_domain::Capability;

use crate::prelude::*;
use crate::{Access, Spec};

/// Each entry of these lists is a command, or the first words of several.
const GATES: [(&str, Capability); 8] = [
    ("conditioning reward", Capability::Conditioning),
    ("conditioning punish", Capability::Conditioning),
    ("memory personal add", Capability::Personalization),
    ("personal nickname", Capability::Personalization),
    ("persona voice", Capability::VoiceMessages),
    ("reminder add", Capability::Reminders),
    ("tool imagine", Capability::ImageGeneration),
    ("tool roll", Capability::Dice),
];
const NEED_MEMBERS: [&str; 7] = [
    "server access",
    "server cooldown",
    "server expressions",
    "server member-permissions",
    "server user-blacklist",
    "server visits",
    "server welcome",
];
const CALL_A_PERSONA: [&str; 8] = [
    "conditioning reward",
    "conditioning punish",
    "persona greet",
    "persona speak",
    "reminder add",
    "tool continue",
    "tool imagine",
    "tool retry",
];

pub(super) fn is_usable(cx: &Cx, spec: &Spec) -> bool {
    let (here, settings) = (&cx.here, cx.here.settings());
    let is = |path: &str| {
        spec.path.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    let is_open = |gate| here.allows(gate) && !cx.engine.services().outside.lacks(gate);
    let is_for_members = || {
        spec.access == Access::Anyone
            && (settings.members_condition || !is("conditioning"))
            && (settings.members_refresh || !is("tool refresh"))
            && (here.has_access(cx.caller.account.id) || !CALL_A_PERSONA.into_iter().any(is))
    };
    GATES.into_iter().all(|(path, gate)| !is(path) || is_open(gate))
        && !(here.server.is_dm && NEED_MEMBERS.into_iter().any(is))
        && (cx.is_manager() || is_for_members())
}
