//! Keeps a channel's messages in step with a reply as it is written.

use std::sync::Arc;
use std::time::Duration;

use tabane_domain::{Account, Capability, LoreClock, Message, MessageId, Persona, Speaker, TurnId};
use tabane_prompt::Scene;
use tabane_store::PostRecord;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::format::{Part, ReplyFormatter};
use super::identity::post_identity;
use super::state::{Commitment, Turn, WorkerLink};
use super::versions::reply_buttons;
use crate::Result;
use crate::context::ChannelContext;
use crate::front::{Button, Front, FrontError, Post, PostFile, unless_gone};
use crate::services::Services;
use crate::util::{log_failure, record_stage};

/// How often typing is sent again. Discord shows it for ten seconds.
const TYPING_EVERY: Duration = Duration::from_secs(8);
/// How long a typing call may take. One that arrives after the reply would show for ten seconds.
const TYPING_TIMEOUT: Duration = Duration::from_secs(1);

pub(crate) struct ReplyPoster<'a> {
    pub(super) services: &'a Services,
    worker: &'a dyn WorkerLink,
    pub(super) here: &'a ChannelContext,
    pub(super) front: &'a Arc<dyn Front>,
    pub(super) formatter: ReplyFormatter<'a>,
    pub(super) turn: TurnId,
    asker: &'a Account,
    reply_to: Option<MessageId>,
    pub(super) cancel: CancellationToken,
    commitment: Commitment,
    typing: Option<JoinHandle<()>>,
    posted: Vec<Posted>,
    lore_clock: Option<Arc<LoreClock>>,
    /// Whether the last post is stored as unfinished, so that it is marked if the process dies.
    is_unfinished: bool,
    /// Whether the reply lacks its end.
    pub is_cut_off: bool,
}

struct Posted {
    id: MessageId,
    part: Part,
    buttons: Vec<Button>,
    /// Whether the window and the store have this text.
    is_noted: bool,
    is_unfinished: bool,
}

impl<'a> ReplyPoster<'a> {
    pub fn new(
        services: &'a Services,
        worker: &'a dyn WorkerLink,
        here: &'a ChannelContext,
        persona: Arc<Persona>,
        turn: TurnId,
        asker: &'a Account,
    ) -> Result<Self> {
        let front = here.front()?;
        let has_emojis = front.has_markup() && here.allows(Capability::EmojiUsage);
        let emojis = if has_emojis { here.server.emojis.as_slice() } else { &[] };
        let formatter = ReplyFormatter {
            persona,
            emojis,
            people: Vec::new(),
            must_ping: None,
            message_length: front.pace().message_length,
            max_messages: services.policy.max_reply_messages,
        };
        let (reply_to, cancel, commitment, typing, posted, is_cut_off) = Default::default();
        Ok(Self {
            services,
            worker,
            here,
            front,
            formatter,
            turn,
            asker,
            reply_to,
            cancel,
            commitment,
            typing,
            posted,
            is_cut_off,
            lore_clock: None,
            is_unfinished: false,
        })
    }

    pub(super) fn for_turn(turn: &'a Turn, scene: &Scene) -> Result<Self> {
        let mut poster = Self::new(
            &turn.turns.services,
            turn.worker,
            &turn.here,
            scene.persona.clone(),
            turn.id,
            &turn.request.asker,
        )?;
        let people = scene.participants.iter().filter(|_| poster.front.has_markup());
        poster.formatter.people =
            people.map(|participant| participant.person.account.clone()).collect();
        poster.reply_to = scene.trigger().map(|it| it.id).filter(|_| !turn.here.server.is_dm);
        poster.lore_clock.clone_from(&scene.lore.clock);
        poster.cancel = turn.cancel.clone();
        poster.commitment = turn.commitment.clone();
        Ok(poster)
    }

    pub fn last_post(&self) -> Option<MessageId> {
        self.posted.last().map(|posted| posted.id)
    }

    pub fn posts(&self) -> Vec<MessageId> {
        self.posted.iter().map(|posted| posted.id).collect()
    }

    /// Shows typing, then the text as it grows, until nothing more will be written. A reply that
    /// is finished within the front's interval is not posted here at all, and so takes one call.
    pub(crate) async fn follow(&mut self, written: &mut watch::Receiver<String>) -> Result<()> {
        let interval = self.front.pace().interval;
        let mut typing_due = Instant::now();
        let mut showing_due = None;
        // A front with a history of its own has the whole text, and the next fetch brings it.
        self.is_unfinished = !self.front.keeps_history();
        loop {
            if self.posted.is_empty() && typing_due <= Instant::now() {
                let (front, at) = (self.front.clone(), self.here.at());
                self.typing = Some(tokio::spawn(async move {
                    // Yield, so that the model's request leaves before the typing call.
                    tokio::task::yield_now().await;
                    front.typing(at).await;
                }));
                typing_due = Instant::now() + TYPING_EVERY;
            }
            tokio::select! {
                changed = written.changed() => match changed {
                    Ok(()) => showing_due = showing_due.or(Some(Instant::now() + interval)),
                    Err(_) => return Ok(()),
                },
                () = tokio::time::sleep_until(showing_due.unwrap_or(typing_due)), if showing_due.is_some() => {
                    let parts = self.formatter.parts_so_far(&written.borrow_and_update());
                    self.show(parts, &[]).await?;
                    showing_due = None;
                }
                () = tokio::time::sleep_until(typing_due), if self.posted.is_empty() => {}
            }
        }
    }

    pub async fn finish(&mut self, text: &str, extras: Vec<Part>) -> Result<()> {
        let (mut parts, is_cut_off) = self.formatter.parts(text, self.is_cut_off);
        (self.is_cut_off, self.is_unfinished) = (is_cut_off, false);
        parts.extend(extras);
        let buttons = reply_buttons(&self.services.store, self.here, self.turn).await?;
        self.show(parts, &buttons).await?;
        if !buttons.is_empty() {
            log_failure("taking buttons off a reply", self.remove_earlier_buttons().await);
        }
        Ok(())
    }

    /// Only the latest reply's buttons work.
    async fn remove_earlier_buttons(&self) -> Result<()> {
        let Some(first) = self.posted.first() else { return Ok(()) };
        if let Some(earlier) =
            self.services.store.latest_speech(self.here.channel.id, first.id).await?
        {
            self.front.remove_buttons(self.here.at(), earlier.id).await.or_else(unless_gone)?;
        }
        Ok(())
    }

    /// Shows the whole reply, unless following it has failed or the turn was cancelled.
    pub(super) async fn finish_turn(
        &mut self,
        followed: Result<()>,
        text: &str,
        extras: Vec<Part>,
    ) -> Result<()> {
        let began = std::time::Instant::now();
        let shown = match followed {
            Ok(()) if !self.cancel.is_cancelled() => self.finish(text, extras).await,
            followed => followed,
        };
        self.note_posts();
        record_stage("speak", began);
        shown
    }

    /// The buttons go under the last part that can have them.
    async fn show(&mut self, parts: Vec<Part>, buttons: &[Button]) -> Result<()> {
        let at = self.here.at();
        let last =
            parts.iter().rposition(|part| part.file.as_ref().is_none_or(|it| it.voice.is_none()));
        // An edit cannot change who posted, so from there on the messages are made anew.
        let same_identity = self.posted.iter().zip(&parts).take_while(|(old, new)| {
            (&old.part.sprite, old.part.sticker, &old.part.file)
                == (&new.sprite, new.sticker, &new.file)
        });
        for old in self.posted.split_off(same_identity.count()) {
            self.worker.note_deletion(at, old.id);
            self.front.delete(at, old.id).await.or_else(unless_gone)?;
        }
        for (index, part) in parts.into_iter().enumerate() {
            let buttons = if Some(index) == last { buttons.to_vec() } else { Vec::new() };
            if self.cancel.is_cancelled()
                || self.posted.get(index).is_some_and(|it| it.part == part && it.buttons == buttons)
            {
                continue;
            }
            let post = Post { buttons, ..self.post_of(&part, index).await? };
            if let Some(old) = self.posted.get_mut(index) {
                self.front.edit(at, old.id, &post).await.inspect_err(|_| old.is_noted = true)?;
                (old.part, old.buttons, old.is_noted) = (part, post.buttons, false);
                continue;
            }
            if let Some(typing) = self.typing.take() {
                let _ = tokio::time::timeout(TYPING_TIMEOUT, typing).await;
            }
            if !self.commitment.commit() {
                return Ok(());
            }
            let id = self.front.post(at, &post).await.inspect_err(|error| {
                if !matches!(error, FrontError::Gone) {
                    self.worker.note_doubt(at);
                }
            })?;
            let buttons = post.buttons;
            self.posted.push(Posted { id, part, buttons, is_noted: false, is_unfinished: false });
            // The post is noted at once, so that a reply to it finds its persona, after a crash too.
            self.note_posts();
        }
        Ok(())
    }

    async fn post_of(&self, part: &Part, index: usize) -> Result<Post> {
        let identity = match part.sticker {
            Some(_) => None,
            None => {
                post_identity(
                    &self.services.store,
                    self.here,
                    &self.formatter.persona,
                    part.sprite.as_deref(),
                )
                .await?
            }
        };
        Ok(Post {
            text: part.text.clone(),
            identity,
            reply_to: self.reply_to.filter(|_| index == 0),
            pings: part.pings.clone(),
            sticker: part.sticker,
            files: Vec::from_iter(part.file.clone()),
            ..Post::default()
        })
    }

    /// Tells the channel's worker what has been posted since the last time.
    fn note_posts(&mut self) {
        let persona = &self.formatter.persona;
        let author = Account { name: persona.name.clone(), ..self.front.own_account() };
        let speaker = Speaker::Persona(persona.id);
        let unfinished = self.last_post().filter(|_| self.is_unfinished);
        for Posted { id, part, is_noted, is_unfinished, .. } in &mut self.posted {
            let was_unfinished = std::mem::replace(is_unfinished, unfinished == Some(*id));
            if *is_noted && was_unfinished == *is_unfinished {
                continue;
            }
            let sticker = self.here.server.stickers.iter().filter(|it| Some(it.id) == part.sticker);
            let spoken = part
                .file
                .as_ref()
                .filter(|it| it.voice.is_some())
                .and_then(|it| it.description.as_ref());
            let message = Message {
                id: *id,
                channel: self.here.channel.id,
                author: author.clone(),
                speaker,
                text: spoken.unwrap_or(&part.text).clone(),
                attachments: part.file.iter().map(PostFile::attachment).collect(),
                mentions: self
                    .formatter
                    .people
                    .iter()
                    .filter(|it| part.pings.contains(&it.id))
                    .cloned()
                    .collect(),
                stickers: sticker.map(|sticker| sticker.name.clone()).collect(),
                sprite: part.sprite.clone(),
                lore_clock: self.lore_clock.clone(),
                is_unfinished: *is_unfinished,
                ..Message::default()
            };
            let (turn, asker) = (Some(self.turn), Some(self.asker.id));
            let record = PostRecord { id: *id, speaker, sprite: part.sprite.clone(), turn, asker };
            self.worker.note_post(self.here.at(), record, Some(message));
            *is_noted = true;
        }
    }
}
