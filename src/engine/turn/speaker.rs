//! Keeps a channel's messages in step with a reply as it is written.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::Turn;
use super::speech::{Part, Stage};
use crate::domain::{self, Account, Capability, ExpressionId, Message, MessageId, Persona, TurnId};
use crate::engine::{Engine, Front, FrontError, Post, Result, Site, Voice};
use crate::prompt::Scene;
use crate::store::PostRecord;

/// Discord shows typing for ten seconds.
const TYPING_EVERY: Duration = Duration::from_secs(8);
/// Typing that arrives after the reply would show for those ten seconds.
const TYPING_PATIENCE: Duration = Duration::from_secs(1);

pub struct Speaker<'a> {
    engine: &'a Engine,
    site: &'a Site,
    front: &'a Arc<dyn Front>,
    stage: Stage<'a>,
    turn: TurnId,
    asker: &'a Account,
    reply_to: Option<MessageId>,
    cancel: CancellationToken,
    typing: Option<JoinHandle<()>>,
    posted: Vec<Posted>,
}

struct Posted {
    id: MessageId,
    part: Part,
    /// Whether the window and the store have this text.
    is_noted: bool,
}

impl<'a> Speaker<'a> {
    pub fn new(
        engine: &'a Engine,
        site: &'a Site,
        persona: Arc<Persona>,
        turn: TurnId,
        asker: &'a Account,
    ) -> Result<Self> {
        let front = site.front()?;
        let has_emojis = front.has_markup() && site.allows(Capability::EmojiUsage);
        let emojis = if has_emojis { site.server.emojis.as_slice() } else { &[] };
        let stage = Stage {
            persona,
            emojis,
            people: Vec::new(),
            message_length: front.pace().message_length,
        };
        let (reply_to, cancel, typing, posted) = Default::default();
        Ok(Self { engine, site, front, stage, turn, asker, reply_to, cancel, typing, posted })
    }

    pub(super) fn for_turn(turn: &'a Turn, scene: &Scene) -> Result<Self> {
        let mut speaker =
            Self::new(turn.engine, turn.site, scene.persona.clone(), turn.id, &turn.ask.asker)?;
        let people = scene.participants.iter().filter(|_| speaker.front.has_markup());
        speaker.stage.people =
            people.map(|participant| participant.person.account.clone()).collect();
        speaker.reply_to = scene.trigger.filter(|_| !turn.site.server.is_dm);
        speaker.cancel = turn.cancel.clone();
        Ok(speaker)
    }

    pub fn last_post(&self) -> Option<MessageId> {
        self.posted.last().map(|posted| posted.id)
    }

    /// Shows typing, then the text as it grows, until nothing more will be written. A reply that
    /// is finished within the front's interval is not posted here at all, and so takes one call.
    pub(super) async fn follow(&mut self, mut written: watch::Receiver<String>) -> Result<()> {
        let interval = self.front.pace().interval;
        let mut typing_due = Instant::now();
        let mut showing_due = None;
        loop {
            if self.posted.is_empty() && typing_due <= Instant::now() {
                let (front, at) = (self.front.clone(), self.site.at());
                self.typing = Some(tokio::spawn(async move {
                    // The model's request leaves first.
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
                    let parts = self.stage.parts(&written.borrow_and_update(), false);
                    self.show(parts).await?;
                    showing_due = None;
                }
                () = tokio::time::sleep_until(typing_due), if self.posted.is_empty() => {}
            }
        }
    }

    pub async fn finish(&mut self, text: &str, sticker: Option<ExpressionId>) -> Result<()> {
        let mut parts = self.stage.parts(text, true);
        parts.extend(sticker.map(|_| Part { sticker, ..Part::default() }));
        self.show(parts).await
    }

    async fn show(&mut self, parts: Vec<Part>) -> Result<()> {
        let at = self.site.at();
        // An edit cannot change who posted, so from there on the messages are made anew.
        let same_voice = self.posted.iter().zip(&parts).take_while(|(old, new)| {
            old.part.sprite == new.sprite && old.part.sticker == new.sticker
        });
        for old in self.posted.split_off(same_voice.count()) {
            self.engine.note_deletion(at, vec![old.id]);
            self.front.delete(at, old.id).await.or_else(unless_gone)?;
        }
        for (index, part) in parts.into_iter().enumerate() {
            if self.cancel.is_cancelled()
                || self.posted.get(index).is_some_and(|it| it.part == part)
            {
                continue;
            }
            let post = self.post_of(&part, index).await?;
            if let Some(old) = self.posted.get_mut(index) {
                self.front.edit(at, old.id, &post).await.inspect_err(|_| old.is_noted = true)?;
                (old.part, old.is_noted) = (part, false);
                continue;
            }
            if let Some(typing) = self.typing.take() {
                let _ = tokio::time::timeout(TYPING_PATIENCE, typing).await;
            }
            let id = self.front.post(at, &post).await?;
            self.posted.push(Posted { id, part, is_noted: false });
            // At once, so that a reply to it finds its persona, after a crash too.
            self.note_posts();
        }
        Ok(())
    }

    async fn post_of(&self, part: &Part, index: usize) -> Result<Post> {
        let voice = match part.sticker {
            Some(_) => None,
            None => {
                self.engine
                    .voice_for(self.site, &self.stage.persona, part.sprite.as_deref())
                    .await?
            }
        };
        Ok(Post {
            text: part.text.clone(),
            voice,
            reply_to: self.reply_to.filter(|_| index == 0),
            pings: part.pings.clone(),
            sticker: part.sticker,
            ..Post::default()
        })
    }

    /// Tells the channel's worker what has been posted since the last time.
    pub fn note_posts(&mut self) {
        let persona = &self.stage.persona;
        let author = Account { name: persona.name.clone(), ..self.front.own_account() };
        let speaker = domain::Speaker::Persona(persona.id);
        for Posted { id, part, is_noted } in
            self.posted.iter_mut().filter(|posted| !posted.is_noted)
        {
            let sticker = self.site.server.stickers.iter().filter(|it| Some(it.id) == part.sticker);
            let message = Message {
                id: *id,
                channel: self.site.place.id,
                author: author.clone(),
                speaker,
                text: part.text.clone(),
                mentions: self
                    .stage
                    .people
                    .iter()
                    .filter(|it| part.pings.contains(&it.id))
                    .cloned()
                    .collect(),
                stickers: sticker.map(|sticker| sticker.name.clone()).collect(),
                sprite: part.sprite.clone(),
                ..Message::default()
            };
            let (turn, asker) = (Some(self.turn), Some(self.asker.id));
            let record = PostRecord { id: *id, speaker, sprite: part.sprite.clone(), turn, asker };
            self.engine.note_post(self.site.at(), record, Some(message));
            *is_noted = true;
        }
    }
}

pub fn unless_gone(error: FrontError) -> std::result::Result<(), FrontError> {
    if matches!(error, FrontError::Gone) { Ok(()) } else { Err(error) }
}

impl Engine {
    /// `None` where the bot itself speaks.
    pub(in crate::engine) async fn voice_for(
        &self,
        site: &Site,
        persona: &Persona,
        sprite: Option<&str>,
    ) -> Result<Option<Voice>> {
        let sprite = persona.sprites.iter().find(|it| Some(it.name.as_str()) == sprite);
        if sprite.is_none() && persona.id == site.records.setup.main_persona().id {
            return Ok(None);
        }
        self.voice(site, persona, sprite.map(|sprite| &sprite.image)).await.map(Some)
    }

    /// With the given picture, or else the persona's avatar.
    pub(in crate::engine) async fn voice(
        &self,
        site: &Site,
        persona: &Persona,
        image: Option<&domain::ImageId>,
    ) -> Result<Voice> {
        let avatar = match image.or(persona.avatar.as_ref()) {
            Some(id) => {
                self.store().image(site.server.id, id).await?.map(|bytes| (id.clone(), bytes))
            }
            None => None,
        };
        Ok(Voice { name: persona.name.clone(), avatar })
    }
}
