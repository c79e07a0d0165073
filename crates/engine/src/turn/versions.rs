//! What a turn does about the earlier versions of its reply, and the buttons under a reply.

use tabane_domain::{Named, TurnId, named_enum, phrase};
use tabane_store::Store;

use super::state::Turn;
use crate::Result;
use crate::context::ChannelContext;
use crate::front::{Button, ComponentToken};
use crate::util::log_failure;

/// The command that all buttons under a reply run.
const PRESS: &str = "tool reply press";

named_enum! {
    ReplyButton {
        Previous = "previous",
        Versions = "versions",
        Next = "next",
        Retry = "retry",
        Continue = "continue",
    }
}

/// The buttons under the last message of a turn's reply. None, unless a manager has asked for them.
pub async fn reply_buttons(
    store: &Store,
    here: &ChannelContext,
    turn: TurnId,
) -> Result<Vec<Button>> {
    if !here.settings().reply_buttons {
        return Ok(Vec::new());
    }
    let versions = store.reply_versions(here.channel.id).await?.filter(|it| it.turn == turn);
    Ok(buttons_at(here, turn, versions.map_or((1, 1), |it| it.position())))
}

/// [`reply_buttons`] for a reply that is version `number` of `count`.
pub fn buttons_at(
    here: &ChannelContext,
    turn: TurnId,
    (number, count): (usize, usize),
) -> Vec<Button> {
    let button = |&does: &ReplyButton| {
        let label = match does {
            ReplyButton::Retry => phrase!("button-retry").text(here.locale),
            ReplyButton::Continue => phrase!("button-continue").text(here.locale),
            _ if count == 1 => return None,
            ReplyButton::Previous => "◀".to_owned(),
            ReplyButton::Versions => format!("{number}/{count}"),
            ReplyButton::Next => "▶".to_owned(),
        };
        let options = [("does", does.name().to_owned()), ("turn", turn.to_string())];
        Some(Button { label, is_dangerous: false, token: ComponentToken::of(PRESS, options)? })
    };
    ReplyButton::ALL.iter().filter(|_| here.settings().reply_buttons).filter_map(button).collect()
}

impl Turn<'_> {
    /// Makes this turn's reply the next version of the one that it replaces.
    pub(super) async fn take_over_versions(&self) -> Result<()> {
        let Some(replaced) = self.request.replaces else { return Ok(()) };
        let mut tx = self.turns.services.store.write_quickly().await?;
        tx.hand_on_versions(self.here.channel.id, replaced, self.id).await?;
        tx.commit().await
    }

    /// After a retry that failed, says how to get back what it was to replace.
    pub(super) async fn offer_earlier_version(&self) {
        if self.request.replaces.is_none() {
            return;
        }
        let versions = self.turns.services.store.reply_versions(self.here.channel.id).await;
        let versions = log_failure("reading a reply's versions", versions).flatten();
        if let Some(versions) = versions.filter(|it| it.turn == self.id) {
            self.post_notice(phrase!("retry-failed", number = versions.all.len())).await;
        }
    }
}
