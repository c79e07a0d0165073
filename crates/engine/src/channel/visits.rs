//! What a DM's worker does about a visit.

use tabane_domain::{Message, phrase};

use super::worker::Worker;
use crate::Result;
use crate::context::ChannelContext;

impl Worker {
    /// A visit is begun in a server, where the DM is not known, so it is found by its person.
    pub(super) async fn note_whose_dm(&self, message: &Message) -> Result<()> {
        let server = self.channels.directory.front_of(self.at.server).map(|(_, server)| server);
        match message.person().filter(|_| server.is_some_and(|it| it.is_dm && !it.id.is_local())) {
            Some(person) => self.channels.services.store.note_dm(self.at.server, person).await,
            None => Ok(()),
        }
    }

    /// Whether a message was meant for a guest who has gone. Its author is then told so, once.
    pub(super) async fn ends_visit(
        &self,
        here: &ChannelContext,
        message: &Message,
    ) -> Result<bool> {
        let Some(visitor) = message.person().filter(|_| here.has_lapsed_visit) else {
            return Ok(false);
        };
        let mut tx = self.channels.services.store.write_quickly().await?;
        tx.end_visit(visitor).await?;
        tx.commit().await?;
        let locale = here.notice_locale(&message.text);
        self.channels.notices.post(self.at, locale, phrase!("visit-lapsed")).await;
        Ok(true)
    }
}
