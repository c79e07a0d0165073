//! Keeping the document that mirrors a channel in step with it.

use std::collections::HashMap;
use std::sync::Arc;

use tabane_documents::message_passages;
use tabane_domain::{ChannelRef, Document, Message, MessageId, PersonaId, Speaker, limits};

use super::Channels;
use super::errand::Errand;
use crate::Result;
use crate::context::ChannelContext;
use crate::front::FrontError;
use crate::windows::DocumentState;

/// The newest messages of a channel that its document holds.
pub const DOCUMENT_MESSAGES: usize = 1_000;
/// A page may be short, so this is more than full ones would take.
const MAX_PAGES: usize = 3 * DOCUMENT_MESSAGES / limits::WINDOW_MESSAGES;
/// Messages in one transaction.
const BATCH: usize = 16;

/// What became of a channel that was made a document.
pub struct Mirrored {
    pub has_replaced: bool,
    pub messages: usize,
    /// Their authors are hidden, or have had them forgotten.
    pub private: usize,
    /// It has older messages than a document holds.
    pub is_cut: bool,
}

struct Past {
    messages: Vec<Message>,
    is_cut: bool,
}

impl Channels {
    /// Reads a channel into a document, which follows it from then on.
    pub async fn mirror(
        self: &Arc<Self>,
        at: ChannelRef,
        name: String,
        persona: Option<PersonaId>,
    ) -> Result<Mirrored> {
        self.wait_for(at, |done| Errand::Mirror(name, persona, done)).await
    }

    pub(super) async fn begin_document(
        &self,
        here: &ChannelContext,
        name: String,
        persona: Option<PersonaId>,
    ) -> Result<Mirrored> {
        let (at, store) = (here.at(), &self.services.store);
        self.windows.begin_document_fetch(at);
        let Past { messages, is_cut } = self.past(here).await??;
        let has_replaced =
            store.add_channel_document(at.server, &here.channel, name, persona).await?;
        let here = self.directory.context(at).await?;
        let (mut kept, mut private) = (0, 0);
        if let Some(document) = here.document_of(at.channel) {
            private = self.save_in_document(&here, document, &Vec::from_iter(&messages)).await?;
            kept = messages.len() - private;
        }
        self.windows.end_document_fetch(at, true);
        Ok(Mirrored { has_replaced, messages: kept, private, is_cut })
    }

    /// Takes a new or edited message into its channel's document, if there is one.
    pub(super) async fn follow_in_document(
        &self,
        here: &ChannelContext,
        message: &Message,
    ) -> Result<()> {
        if let Some(document) = here.document_of(message.channel) {
            let mut known = self.attribute(here, vec![message.clone()]).await?;
            known.retain(belongs_in_document);
            self.save_in_document(here, document, &Vec::from_iter(&known)).await?;
        }
        Ok(())
    }

    /// Compares a channel's document with the front, unless that has been done since the last gap.
    pub(super) async fn sync_document(&self, here: &ChannelContext) -> Result<()> {
        let (at, windows) = (here.at(), &self.windows);
        let Some(document) = here.document_of(at.channel) else { return Ok(()) };
        if !here.front()?.keeps_history()
            || windows.document_state(at) == Some(DocumentState::Current)
        {
            return Ok(());
        }
        windows.begin_document_fetch(at);
        match self.past(here).await? {
            Ok(past) => {
                self.bring_into_line(here, document, &past.messages).await?;
                windows.end_document_fetch(at, true);
            }
            Err(FrontError::Gone) => self.remove_channel(at).await?,
            Err(FrontError::Refused(_)) => windows.end_document_fetch(at, false),
        }
        Ok(())
    }

    async fn bring_into_line(
        &self,
        here: &ChannelContext,
        document: &Document,
        present: &[Message],
    ) -> Result<()> {
        let store = &self.services.store;
        let held = store.document_messages(document.id).await?;
        let mut outdated: HashMap<_, _> = held.iter().map(|it| (it.id, it)).collect();
        let mut changed = Vec::new();
        for message in present {
            match outdated.get(&message.id) {
                Some(held) if held.texts().eq(message.texts()) => _ = outdated.remove(&message.id),
                _ => changed.push(message),
            }
        }
        if !outdated.is_empty() {
            let ids: Vec<_> = outdated.into_keys().collect();
            let mut tx = store.write_in_bulk().await?;
            tx.remove_document_messages(&ids).await?;
            self.drop_requests_with(here.server.id, &mut tx, &ids).await?;
            tx.commit().await?;
        }
        self.save_in_document(here, document, &changed).await.map(drop)
    }

    /// The newest messages that belong in a document, or why the front does not give them.
    async fn past(&self, here: &ChannelContext) -> Result<std::result::Result<Past, FrontError>> {
        let (front, at) = (here.front()?, here.at());
        let (mut messages, mut before, mut has_ended) = (Vec::new(), None, false);
        for _ in 0..MAX_PAGES {
            let page = if front.keeps_history() {
                match front.history(at, before).await {
                    Ok(page) => page,
                    Err(error) => return Ok(Err(error)),
                }
            } else {
                let end = before.unwrap_or(MessageId(i64::MAX));
                self.services
                    .store
                    .messages_before(at.channel, end, limits::WINDOW_MESSAGES)
                    .await?
            };
            before = page.first().map(|message| message.id);
            has_ended = before.is_none();
            let page = self.attribute(here, page).await?.into_iter().rev();
            messages.extend(page.filter(|it| belongs_in_document(it) && !written(it).is_empty()));
            if has_ended || messages.len() > DOCUMENT_MESSAGES {
                break;
            }
        }
        messages.truncate(DOCUMENT_MESSAGES);
        Ok(Ok(Past { messages, is_cut: !has_ended }))
    }

    /// Gives how many were left out for their authors' privacy.
    async fn save_in_document(
        &self,
        here: &ChannelContext,
        document: &Document,
        messages: &[&Message],
    ) -> Result<usize> {
        let mut private = 0;
        for batch in messages.chunks(BATCH) {
            let mut split: Vec<_> =
                batch.iter().map(|&it| (it, message_passages(&written(it)))).collect();
            let mut tx = self.services.store.write_in_bulk().await?;
            let choices = tx.privacy_choices(batch).await?;
            split.retain(|(it, _)| !choices.is_removed(it) && !choices.is_hidden(it.author.id));
            private += batch.len() - split.len();
            if !split.is_empty() {
                tx.save_document_messages(here.server.id, document, split, DOCUMENT_MESSAGES)
                    .await?;
            }
            tx.commit().await?;
        }
        Ok(private)
    }
}

/// A persona's own replies do not, or it would come to cite itself.
fn belongs_in_document(message: &Message) -> bool {
    matches!(message.speaker, Speaker::Member | Speaker::Proxy | Speaker::Bot | Speaker::Webhook)
}

/// A message's words, without the names of its files and stickers.
fn written(message: &Message) -> String {
    let texts = [&message.text].into_iter().chain(&message.forwarded).chain(&message.embeds);
    texts.map(|it| it.trim()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
}
