//! What a worker does when someone adds to their call: with a further line, or by an edit.

use tabane_domain::{Message, Speaker, aside};

use super::sync::Storing;
use super::trigger::Addressing;
use super::worker::Worker;
use crate::Result;
use crate::context::ChannelContext;
use crate::request::TurnRequest;

impl Worker {
    /// Whether a message is a further line of the running turn's asker, with which that turn now begins
    /// again. So nobody has to wait in case more is coming.
    pub(super) async fn restarts_turn(
        &mut self,
        here: &ChannelContext,
        message: &Message,
        addressing: Addressing,
    ) -> Result<bool> {
        let open =
            self.turns.open_to(message.author.id).filter(|_| message.speaker == Speaker::Member);
        let Some(persona) = open else { return Ok(false) };
        let called = match addressing {
            Addressing::Nobody => return Ok(false),
            Addressing::Persona(persona) => vec![persona],
            Addressing::AsWritten | Addressing::Always => {
                self.channels.addressed(here, message).await?
            }
        };
        let is_further_line = match called.is_empty() {
            true => !aside::is_aside(&message.text) && !self.channels.is_for_another(here, message),
            false => called.iter().all(|&it| it == persona) && here.has_access(message.author.id),
        };
        Ok(is_further_line && self.turns.restart_with(message, !called.is_empty()).await)
    }

    /// Queues the turns of a message that an edit has made call a persona.
    pub(super) async fn answer_edit(
        &mut self,
        mut here: ChannelContext,
        before: Option<&Message>,
        edited: &Message,
    ) -> Result<()> {
        let channels = self.channels.clone();
        if !channels.is_called_by_edit(&here, before, edited).await? {
            return Ok(());
        }
        channels.ensure_window(&mut here, Storing::Begin).await?;
        let window = channels.windows.get(self.at.channel).unwrap_or_default();
        let Some(place) = window.iter().position(|it| it.id == edited.id) else { return Ok(()) };
        // If its former text is unknown, this may be a link's preview on a message long answered.
        if before.is_none() && window[place..].iter().any(|it| it.persona().is_some()) {
            return Ok(());
        }
        self.newest = self.newest.map(|newest| newest.max(edited.id));
        // A proxy's repost is let through on its original's account, but this call is a new one.
        let as_own = Message { speaker: Speaker::Member, ..edited.clone() };
        for request in channels.requests(&here, &as_own, Addressing::AsWritten).await? {
            self.turns.queue(&channels, self.at, TurnRequest { awaits_repost: false, ..request });
        }
        Ok(())
    }
}
