//! Shows what the bot posts. A reply grows by edits, of which only the new end is printed.

use std::sync::Arc;

use tabane_commands::File;
use tabane_domain::{Message, MessageId, phrase, text};
use tabane_engine::{Button, LocalEvent, Post, PostFile};

use crate::files;
use crate::screen::{Screen, Style};

/// What the engine appends to close a code block that is still being written.
const CLOSING_FENCE: &str = "\n```";
const RECAP_CHARS: usize = 300;

pub struct Transcript {
    screen: Arc<Screen>,
    growing: Option<Growing>,
    /// The latest reply's buttons, until its notices have been shown too.
    under_reply: Vec<Button>,
    offer: Offer,
}

struct Growing {
    id: MessageId,
    printed: String,
    text: String,
}

/// The buttons that the next line can press.
#[derive(Default)]
pub struct Offer {
    pub buttons: Vec<Button>,
    /// They came with a command's answer, so that yes and no can only refer to them.
    pub is_question: bool,
}

impl Transcript {
    pub fn new(screen: Arc<Screen>) -> Self {
        Self { screen, growing: None, under_reply: Vec::new(), offer: Offer::default() }
    }

    pub fn show(&mut self, event: LocalEvent) {
        match event {
            LocalEvent::Typing(_) => self.screen.status("…"),
            LocalEvent::Deleted(..) => self.finish(),
            LocalEvent::Reacted(_, _, emoji) => {
                self.finish();
                self.screen.say(Style::Persona, &phrase!("chat-reaction", emoji = emoji));
            }
            LocalEvent::Posted(_, id, mut post) if !post.files.is_empty() => {
                let files = std::mem::take(&mut post.files);
                let spoken = files
                    .iter()
                    .filter(|it| it.voice.is_some())
                    .filter_map(|it| it.description.as_deref());
                post.text.extend(spoken);
                match post.text.is_empty() {
                    true => self.under_reply = post.buttons,
                    false => self.post(id, post),
                }
                files.into_iter().for_each(|file| self.save(file));
            }
            LocalEvent::Posted(_, id, post) | LocalEvent::Edited(_, id, post) => {
                self.post(id, post)
            }
        }
    }

    fn post(&mut self, id: MessageId, post: Post) {
        match &post.identity {
            Some(identity) => {
                self.speech(id, &identity.name, &post.text);
                self.under_reply = post.buttons;
            }
            None => self.notice(post),
        }
    }

    fn save(&mut self, PostFile { name, bytes, .. }: PostFile) {
        self.finish();
        match files::save(&File { name, bytes }, &std::env::current_dir().unwrap_or_default()) {
            Ok(path) => self
                .screen
                .say(Style::Good, &phrase!("chat-file-saved", path = path.display().to_string())),
            Err(why) => self.screen.say(Style::Bad, &why),
        }
    }

    fn notice(&mut self, post: Post) {
        self.finish();
        self.screen.markdown(Style::Warning, &post.text);
        self.offer(Offer { buttons: post.buttons, is_question: false });
    }

    fn speech(&mut self, id: MessageId, speaker: &str, text: &str) {
        let is_continued = |it: &Growing| it.id == id && text.starts_with(&it.printed);
        if !self.growing.as_ref().is_some_and(is_continued) {
            self.finish();
            self.screen.write(Style::Persona, &label(speaker));
        }
        let printed = self.growing.take().map_or(0, |growing| growing.printed.len());
        let mut settled = text.strip_suffix(CLOSING_FENCE).unwrap_or(text);
        if self.screen.is_terminal() {
            // Only a whole word tells whether it fits on the line.
            settled = settled.trim_end_matches(|c: char| c.is_ascii_graphic());
        }
        let settled = settled.len().max(printed);
        self.screen.write(Style::Plain, &text[printed..settled]);
        self.growing = Some(Growing { id, printed: text[..settled].into(), text: text.into() });
    }

    /// Prints what was held back, and ends the line.
    pub fn finish(&mut self) {
        if let Some(Growing { printed, text, .. }) = self.growing.take() {
            self.screen.write(Style::Plain, &text[printed.len()..]);
        }
        self.screen.end_line();
    }

    pub fn recap(&self, message: &Message) {
        let said = text::excerpt(&message.text, RECAP_CHARS);
        self.screen.write(Style::Faint, &(label(&message.author.name) + &said));
        self.screen.end_line();
    }

    pub fn offer(&mut self, offer: Offer) {
        if offer.buttons.is_empty() {
            return;
        }
        for (number, button) in (1..).zip(&offer.buttons) {
            let style = if button.is_dangerous { Style::Bad } else { Style::Code };
            self.screen.write(style, &format!("[{number}] {}  ", button.label));
        }
        self.screen.write(Style::Faint, &phrase!("chat-buttons-help").text(self.screen.locale()));
        self.screen.end_line();
        (self.offer, self.under_reply) = (offer, Vec::new());
    }

    /// Offers the buttons of the reply that has just been shown, unless others have been since.
    pub fn offer_reply_buttons(&mut self) {
        let buttons = std::mem::take(&mut self.under_reply);
        self.offer(Offer { buttons, is_question: false });
    }

    pub fn take_offer(&mut self) -> Offer {
        std::mem::take(&mut self.offer)
    }
}

fn label(speaker: &str) -> String {
    format!("{}: ", text::one_line(speaker))
}
