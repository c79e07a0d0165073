//! A lore entry's place, as the options of `/persona lore` name it.

use tabane_domain::{LoreEntry, LorePlace, Named, PromptRole, named_enum};

use crate::framework::options::FromValue;
use crate::prelude::*;
use crate::{Result, Value};

named_enum! {
    Place {
        Lore = "lore",
        BeforeCharacter = "before-char",
        AfterCharacter = "after-char",
        BeforeExamples = "before-examples",
        AfterExamples = "after-examples",
        BeforeNote = "before-note",
        AfterNote = "after-note",
    }
}

impl FromValue for Place {
    fn from_value(value: Option<Value>) -> Option<Self> {
        Self::from_name(&String::from_value(value)?)
    }
}

impl Place {
    fn meaning(self) -> Option<LorePlace> {
        Some(match self {
            Self::Lore => return None,
            Self::BeforeCharacter => LorePlace::BeforeCharacter,
            Self::AfterCharacter => LorePlace::AfterCharacter,
            Self::BeforeExamples => LorePlace::BeforeExamples,
            Self::AfterExamples => LorePlace::AfterExamples,
            Self::BeforeNote => LorePlace::BeforeNote,
            Self::AfterNote => LorePlace::AfterNote,
        })
    }
}

pub(super) fn set(
    entry: &mut LoreEntry,
    place: Option<Place>,
    depth: Option<usize>,
    role: Option<PromptRole>,
) -> Result<()> {
    let (former_depth, former_role) = match entry.place {
        Some(LorePlace::AtDepth { depth, role }) => (Some(depth), role),
        _ => (None, PromptRole::default()),
    };
    entry.place = match (place, depth.or(former_depth), depth.is_some() || role.is_some()) {
        (None, _, false) => return Ok(()),
        (Some(place), _, false) => place.meaning(),
        (None, Some(depth), true) => {
            Some(LorePlace::AtDepth { depth, role: role.unwrap_or(former_role) })
        }
        (_, _, true) => refuse!("lore-place-or-depth"),
    };
    entry.is_early = entry.place == Some(LorePlace::BeforeCharacter);
    Ok(())
}

/// The options that would put an entry there.
pub(super) fn as_options(place: LorePlace) -> String {
    if let LorePlace::AtDepth { depth, role } = place {
        return format!("`depth:{depth} role:{}`", role.name());
    }
    format!("`place:{}`", name_of(Some(place)))
}

/// Adds the same options to a subject.
pub(super) fn add_to(subject: Subject, place: Option<LorePlace>) -> Subject {
    match place {
        Some(LorePlace::AtDepth { depth, role }) => {
            subject.with("depth", depth).with("role", role.name())
        }
        _ => subject.with("place", name_of(place)),
    }
}

fn name_of(place: Option<LorePlace>) -> &'static str {
    Place::ALL.iter().find(|it| it.meaning() == place).unwrap_or(&Place::Lore).name()
}
