//! What a turn does about the earlier versions of its reply, and the buttons under a reply.

use tabane_domain::{ChannelId, Locale, Named, TurnId, named_enum, phrase};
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
    match here.settings().reply_buttons {
        true => ReplyButton::under(store, here.channel.id, turn, here.locale).await,
        false => Ok(Vec::new()),
    }
}

/// [`reply_buttons`] for a reply that is version `number` of `count`.
pub fn buttons_at(here: &ChannelContext, turn: TurnId, position: (usize, usize)) -> Vec<Button> {
    match here.settings().reply_buttons {
        true => ReplyButton::at(turn, position, here.locale),
        false => Vec::new(),
    }
}

impl ReplyButton {
    /// [`reply_buttons`], whether or not a manager has asked for them.
    pub async fn under(
        store: &Store,
        channel: ChannelId,
        turn: TurnId,
        locale: Locale,
    ) -> Result<Vec<Button>> {
        let versions = store.reply_versions(channel).await?.filter(|it| it.turn == turn);
        Ok(Self::at(turn, versions.map_or((1, 1), |it| it.position()), locale))
    }

    fn at(turn: TurnId, (number, count): (usize, usize), locale: Locale) -> Vec<Button> {
        let button = |&does: &Self| {
            let label = match does {
                Self::Retry => phrase!("button-retry").text(locale),
                Self::Continue => phrase!("button-continue").text(locale),
                _ if count == 1 => return None,
                Self::Previous => "◀".to_owned(),
                Self::Versions => format!("{number}/{count}"),
                Self::Next => "▶".to_owned(),
            };
            let options = [("does", does.name().to_owned()), ("turn", turn.to_string())];
            Some(Button { label, is_dangerous: false, token: ComponentToken::of(PRESS, options)? })
        };
        Self::ALL.iter().filter_map(button).collect()
    }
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
