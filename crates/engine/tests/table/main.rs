//! Making a persona, rolling dice and choosing between replies: the engine on a real database.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod dice;
mod persona_cards;
mod versions;

use tabane_engine::Button;

fn button<'a>(buttons: &'a [Button], label: &str) -> &'a Button {
    let found = buttons.iter().find(|it| it.label.contains(label));
    found.unwrap_or_else(|| panic!("no {label} in {buttons:?}"))
}
