//! What a worker does with a new message: who wrote it, and which turns it starts.

use tabane_domain::{Account, Message, Settings, Speaker, aside, phrase};
use tabane_store::PostRecord;

use super::storing::Durability;
use super::sync::Storing;
use super::trigger::Addressing;
use super::worker::Worker;
use crate::Result;
use crate::context::ChannelContext;
use crate::notices::notice_locale;
use crate::util::log_failure;

/// A new message that has yet to be stored.
struct Arrival {
    here: ChannelContext,
    message: Message,
    /// Whose it is, if a proxy posted it.
    repost: Option<PostRecord>,
}

impl Worker {
    pub(super) async fn created(&mut self, message: Message, addressing: Addressing) -> Result<()> {
        let (channels, at) = (self.channels.clone(), self.at);
        let Some((front, server)) = channels.directory.front_of(at.server) else { return Ok(()) };
        self.newest = self.newest.max(Some(message.id));
        let is_direct = server.is_dm
            || addressing != Addressing::AsWritten
            || message.answered.as_ref().is_some_and(|it| it.speaker == Speaker::Ours)
            || message.mentions.iter().any(|it| it.id == front.own_account().id);
        let is_direct = is_direct && message.speaker == Speaker::Member;
        let locale = channels.directory.locale(&server, &Settings::default());
        let locale = notice_locale(locale, &message.text);
        if !channels.services.policy.admits(&server, message.author.id) {
            if is_direct {
                channels.notices.post_throttled(at, locale, phrase!("not-admitted"));
            }
            return Ok(());
        }
        let Arrival { here, message, repost } = match self.take_in(message, addressing).await {
            Ok(Some(arrival)) => arrival,
            // No turn has been queued that could say so.
            Err(failure) if is_direct => {
                channels.windows.mark_stale(at);
                channels.notices.post_soon(at, locale, failure.into_phrase());
                return Ok(());
            }
            outcome => return outcome.map(drop),
        };
        if self.start_next(Some(&here)).await {
            // Yield to the turn before storing the message: it reads the window and not the store.
            tokio::task::yield_now().await;
        }
        self.store(&here, Some(&message), repost.as_ref(), Durability::Quick).await?;
        channels.follow_in_document(&here, &message).await
    }

    /// Puts a new message into the window, and queues its turns. `None` where the channel is off.
    async fn take_in(
        &mut self,
        mut message: Message,
        mut addressing: Addressing,
    ) -> Result<Option<Arrival>> {
        let channels = self.channels.clone();
        self.note_whose_dm(&message).await?;
        let Some(mut here) = self.context().await? else { return Ok(None) };
        if self.ends_visit(&here, &message).await? {
            addressing = Addressing::Nobody;
        }
        if let Some(answered) = message.answered.take() {
            let answered = Message { answered: None, ..Message::clone(&answered) };
            match channels.windows.find(answered.channel, answered.id) {
                // The links to its files may have expired, and these are new.
                Some(held) if held.attachments != answered.attachments => {
                    channels.windows.revise(&Message {
                        attachments: answered.attachments,
                        ..Message::clone(&held)
                    })
                }
                Some(_) => {}
                None => {
                    message.answered =
                        channels.attribute(&here, vec![answered]).await?.pop().map(Into::into)
                }
            }
        }
        let mut repost = None;
        if message.speaker == Speaker::Member {
            let earlier = channels.last_reposts.meant_by(&message, &channels.windows);
            earlier.iter().for_each(|repost| self.originals.note(repost));
            self.originals.note(&message);
        } else if message.speaker == Speaker::Webhook
            && let Some(original) = self.originals.original_of(&message)
        {
            message.speaker = Speaker::Proxy;
            message.author = Account { name: message.author.name, ..original.author };
            // A proxy's tags can hide that the original was an aside.
            if aside::is_aside(&message.text) {
                self.turns.drop_automatic(original.id).await;
            }
            self.turns.redirect(original.id, message.id).await;
            addressing = if original.is_owed_a_turn { addressing } else { Addressing::Nobody };
            let (id, speaker, asker) = (message.id, message.speaker, message.person());
            repost = Some(PostRecord { id, speaker, asker, ..PostRecord::default() });
            channels.last_reposts.note(&message);
            channels.note_channel_of_hidden(&mut here, message.author.id).await?;
        }

        let mut requests = match self.restarts_turn(&here, &message, addressing).await? {
            true => Vec::new(),
            false => channels.requests(&here, &message, addressing).await?,
        };
        // In a playground, a message that wants no reply stands for people's talk among themselves.
        let is_talk = addressing != Addressing::Nobody || self.at.server.is_local();
        if !requests.is_empty() {
            log_failure("noting an answer", channels.note_call(&here).await);
        } else if is_talk && self.turns.is_empty() {
            let joining = channels.joins_talk(&mut here, &message).await;
            requests.extend(log_failure("testing for an interest", joining).flatten());
        }
        if !requests.is_empty() || !here.front()?.keeps_history() {
            if let Some(trouble) = channels.ensure_window(&mut here, Storing::Begin).await? {
                channels.notices.post_throttled(
                    self.at,
                    here.notice_locale(&message.text),
                    trouble,
                );
            }
        } else {
            channels.sync_if_stale(&mut here).await?;
        }
        channels.windows.put(message.clone());
        if requests.is_empty() && addressing != Addressing::Nobody {
            channels.overhear(&here, &message);
        }
        requests.into_iter().for_each(|request| self.turns.queue(&channels, self.at, request));
        Ok(Some(Arrival { here, message, repost }))
    }
}
