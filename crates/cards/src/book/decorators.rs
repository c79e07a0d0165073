//! The `@@` lines of a V3 entry, which are instructions and no part of its text.

use tabane_domain::{KeyLogic, LoreEntry, LorePlace, split_keys};

use super::place;

/// A decorator's name and value.
pub(super) fn parts(line: &str) -> (&str, &str) {
    let words = line.trim().trim_start_matches('@');
    let (name, value) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
    (name, value.trim())
}

#[derive(Default)]
pub(super) struct Leftovers {
    /// The lines that an export gives back.
    pub kept: Vec<String>,
    pub ignored: Vec<String>,
}

/// Gives `entry` its text and the effect of the decorators in `content`.
pub(super) fn apply(entry: &mut LoreEntry, content: &str) -> Leftovers {
    let (lines, text): (Vec<&str>, Vec<&str>) =
        content.lines().partition(|it| it.trim_start().starts_with("@@"));
    entry.text = text.join("\n").trim().to_owned();
    let (mut leftovers, mut is_forced, mut is_barred) = (Leftovers::default(), false, false);
    let (mut was_understood, mut voice) = (false, None);
    for line in lines.into_iter().map(str::trim) {
        let is_fallback = line.starts_with("@@@");
        if is_fallback && was_understood {
            continue;
        }
        let (name, value) = parts(line);
        was_understood = true;
        match (name, value.parse::<usize>()) {
            ("activate", _) => is_forced = true,
            ("dont_activate", _) => is_barred = true,
            ("scan_depth", Ok(depth)) => entry.scan_depth = depth,
            ("probability", Ok(percent)) => entry.probability = percent.min(100) as u8,
            ("activate_only_after", Ok(count)) => entry.delay = count.min(LoreEntry::MAX_TIMER),
            ("keep_activate_after_match", _) => entry.sticky = LoreEntry::MAX_TIMER,
            ("dont_activate_after_match", _) => entry.cooldown = LoreEntry::MAX_TIMER,
            ("additional_keys" | "exclude_keys", _) if entry.secondary_keys.is_empty() => {
                entry.secondary_keys = split_keys(value);
                entry.logic = if name == "exclude_keys" { KeyLogic::None } else { KeyLogic::Any };
            }
            ("role", _) if let Some(role) = place::role(value) => voice = Some(role),
            _ if let Some(place) = place::decorated(name, value) => {
                entry.place = Some(place);
                leftovers.kept.push(line.to_owned());
            }
            _ => {
                was_understood = false;
                leftovers.kept.push(line.to_owned());
                leftovers.ignored.push(format!("@@{name}"));
            }
        }
    }
    match (&mut entry.place, voice) {
        (Some(LorePlace::AtDepth { role, .. }), Some(voice)) => *role = voice,
        (_, Some(_)) => leftovers.ignored.push("@@role".to_owned()),
        (_, None) => {}
    }
    entry.is_constant |= is_forced;
    entry.is_enabled &= is_forced || !is_barred;
    leftovers
}
