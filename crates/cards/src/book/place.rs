//! Where an entry asks to stand: by SillyTavern's number, V2's word or V3's decorators.

use tabane_domain::{LoreEntry, LorePlace, Named, PromptRole, limits, text};

use crate::json::{Loose, Object};

const USUAL_DEPTH: usize = 4;
pub(super) const DECORATORS: [&str; 4] = ["depth", "role", "position", "end"];

/// SillyTavern's numbers are the indexes.
fn places(depth: usize, role: PromptRole) -> [LorePlace; 7] {
    [
        LorePlace::BeforeCharacter,
        LorePlace::AfterCharacter,
        LorePlace::BeforeNote,
        LorePlace::AfterNote,
        LorePlace::AtDepth { depth: depth.min(limits::WINDOW_MESSAGES), role },
        LorePlace::BeforeExamples,
        LorePlace::AfterExamples,
    ]
}

/// `None` if the entry asks for no place, or for one that we lack.
pub(super) fn read(extensions: &Object) -> Option<LorePlace> {
    let position = match text::key(&extensions.text("position")).as_str() {
        "before_char" => 0,
        "after_char" => 1,
        _ => extensions.count("position")?,
    };
    let depth = extensions.count("depth").unwrap_or(USUAL_DEPTH);
    places(depth, role(&extensions.text("role")).unwrap_or_default()).get(position).copied()
}

pub(super) fn role(typed: &str) -> Option<PromptRole> {
    let typed = text::key(typed);
    let by_number = || PromptRole::ALL.get(typed.parse::<usize>().ok()?).copied();
    PromptRole::from_name(&typed).or_else(by_number)
}

/// The place that a decorator other than `@@role` asks for.
pub(super) fn decorated(name: &str, value: &str) -> Option<LorePlace> {
    let at_depth = |depth| places(depth, PromptRole::System)[4];
    match (name, value) {
        ("depth", _) => Some(at_depth(value.parse::<i64>().ok()?.max(0) as usize)),
        ("end", _) => Some(at_depth(0)),
        ("position", "before_desc") => Some(LorePlace::BeforeCharacter),
        ("position", "after_desc" | "personality" | "scenario") => Some(LorePlace::AfterCharacter),
        _ => None,
    }
}

/// The decorators that say what V2's word cannot.
pub(super) fn decorators(place: LorePlace) -> Vec<String> {
    let LorePlace::AtDepth { depth, role } = place else { return Vec::new() };
    let role = (role != PromptRole::System).then(|| format!("@@role {}", role.name()));
    [format!("@@depth {depth}")].into_iter().chain(role).collect()
}

/// Gives the position's number.
pub(super) fn write(entry: &LoreEntry, extensions: &mut Object) -> usize {
    let (mut depth, mut role) = Default::default();
    if let Some(LorePlace::AtDepth { depth: own, role: voice }) = entry.place {
        (depth, role) = (own, voice);
        extensions.set("depth", depth);
        extensions.set("role", role as u8);
    }
    let asked = places(depth, role).iter().position(|&place| Some(place) == entry.place);
    let later = extensions.count("position").unwrap_or(1).max(1);
    let position = asked.unwrap_or(if entry.is_early { 0 } else { later });
    extensions.set("position", position);
    position
}
