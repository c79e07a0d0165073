//! Posting what nobody has just asked for: whole or not at all, and with no ping but the one that is meant.

use tabane_domain::{Cause, Late, Locale, markup, phrase, text};

use super::format::Part;
use super::post::ReplyPoster;
use crate::Result;
use crate::request::TurnRequest;
use crate::windows::Window;

impl ReplyPoster<'_> {
    /// Posts the reply of a request that has a cause. `window` is the channel as it was before.
    pub(crate) async fn finish_caused(
        &mut self,
        request: &TurnRequest,
        window: &Window,
        reply: &str,
        extras: Vec<Part>,
    ) -> Result<()> {
        let Some(cause) = &request.cause else { return Ok(()) };
        let needs_words = matches!(cause, Cause::Reminder { .. }) || extras.is_empty();
        if reply.trim().is_empty() && needs_words || self.cancel.is_cancelled() {
            return Ok(());
        }
        if let Some(delivery) = &request.delivery {
            let after =
                window.iter().rfind(|it| !it.is_imported).map(|it| it.id).unwrap_or_default();
            let check_at = self.services.clock.now() + delivery.pending.pause();
            let mut tx = self.services.store.write().await?;
            if !tx.begin_posting(&delivery.pending, self.turn, after, check_at).await? {
                return Ok(());
            }
            tx.commit().await?;
        }
        let pings = cause.pings_asker() && self.front.has_markup() && !self.here.server.is_dm;
        let pinged = Some(&request.asker).filter(|_| pings);
        self.formatter.people = Vec::from_iter(pinged.cloned());
        self.formatter.must_ping = pinged.map(|it| it.id);
        self.formatter.message_length -= pinged.map_or(0, |it| markup::mention(it.id).len() + 1);
        let posted = self.finish_turn(Ok(()), &self.with_footnotes(reply, cause), extras).await;
        if let Some(delivery) = &request.delivery {
            delivery.has_posted.send_replace(self.last_post().is_some());
        }
        posted
    }

    /// A model may leave out or change what matters most, so that is added in our own words.
    fn with_footnotes(&self, reply: &str, cause: &Cause) -> String {
        let (mut locale, mut footnotes) = (self.here.notice_locale(reply), Vec::new());
        if let Cause::Reminder { text: what, .. } = cause {
            locale = self.here.notice_locale(what);
            footnotes.extend(
                (!text::key(reply).contains(&text::key(what))).then(|| format!("⏰ {what}")),
            );
        }
        footnotes.extend(cause.late().map(|late| self.apology(late, locale)));
        let small = if self.front.has_markup() { "-# " } else { "" };
        footnotes
            .iter()
            .fold(reply.trim_end().to_owned(), |all, line| format!("{all}\n{small}{line}"))
    }

    fn apology(&self, Late { due, covers_repeats }: Late, locale: Locale) -> String {
        let zone = &self.here.settings().zone;
        let time = match self.front.has_markup() {
            true => markup::timestamp(due),
            false => {
                format!("{} ({})", zone.time_zone().to_datetime(due).strftime("%F %R"), zone.name())
            }
        };
        let apology = if covers_repeats { phrase!("late-with-repeats") } else { phrase!("late") };
        apology.with("time", time).text(locale)
    }
}
