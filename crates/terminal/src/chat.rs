//! The conversation: a line is read, answered in full, and the next one is read.

use std::sync::Arc;

use tabane_commands::{Dispatcher, Spec, Surface, Values};
use tabane_domain::limits::{ATTACHMENT_BYTES, LOCAL_MESSAGE_CHARS, LOCAL_MESSAGE_FILES};
use tabane_domain::{
    Account, ChannelRef, FIRST_CHANNEL, Failure, Phrase, ServerId, TERMINAL_NAME, Upload, phrase,
    refuse, text,
};
use tabane_engine::{Addressing, Caller, Engine, LocalEvent, LocalServer};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::commands::Response;
use crate::input::{Commands, Entry, Input, Question};
use crate::own::Own;
use crate::parse::{Found, Line};
use crate::screen::{Screen, Style};
use crate::suggest::Suggester;
use crate::transcript::Transcript;
use crate::{files, own, parse};

const RECAP_MESSAGES: usize = 6;

pub(crate) struct Chat {
    pub engine: Engine,
    pub dispatcher: Dispatcher,
    pub server: Arc<LocalServer>,
    pub screen: Arc<Screen>,
    pub input: Input,
    pub transcript: Transcript,
    pub at: ChannelRef,
    events: UnboundedReceiver<LocalEvent>,
    specs: Vec<&'static Spec>,
    channel: String,
    speaker: Account,
    /// The files that go with the next message.
    attached: Vec<Upload>,
    has_quit: bool,
}

pub async fn chat(engine: &Engine, screen: Arc<Screen>) -> Result<(), Failure> {
    let (server, events) =
        LocalServer::open(engine, ServerId::TERMINAL, TERMINAL_NAME, screen.locale()).await?;
    let offered = tabane_commands::specs().filter(|spec| spec.surface != Surface::Button);
    let mut chat = Chat {
        engine: engine.clone(),
        dispatcher: Dispatcher::new(engine.clone()),
        input: Input::new(screen.clone()).with_printer(),
        transcript: Transcript::new(screen.clone()),
        at: server.channel(FIRST_CHANNEL),
        specs: offered.chain(own::specs()).collect(),
        channel: FIRST_CHANNEL.to_owned(),
        speaker: server.person(&login_name()),
        has_quit: false,
        attached: Vec::new(),
        server,
        screen,
        events,
    };
    if chat.input.is_keyboard() {
        chat.welcome().await?;
    }
    chat.converse().await
}

/// A name that stays the same from one start to the next.
fn login_name() -> String {
    let login = ["USER", "USERNAME"].iter().find_map(|name| std::env::var(name).ok());
    let login = login.filter(|login| !["", "root"].contains(&&*text::key(login)));
    let mut letters = login.as_deref().unwrap_or("guest").chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Chat {
    async fn welcome(&self) -> Result<(), Failure> {
        let here = self.engine.context(self.at).await?;
        let persona = &here.records.setup.main_persona().name;
        self.screen.say(Style::Plain, &phrase!("chat-welcome", persona = persona));
        self.screen.say(Style::Faint, &phrase!("chat-keys"));
        self.recap().await
    }

    async fn recap(&self) -> Result<(), Failure> {
        let conversation = self.server.conversation(self.at).await?;
        let said = conversation.iter().filter(|it| it.person().is_some() || it.persona().is_some());
        let latest: Vec<_> = said.rev().take(RECAP_MESSAGES).collect();
        if !latest.is_empty() && self.input.is_keyboard() {
            self.screen.blank_line();
            latest.iter().rev().for_each(|message| self.transcript.recap(message));
        }
        Ok(())
    }

    async fn converse(&mut self) -> Result<(), Failure> {
        let mut was_interrupted = false;
        while !self.has_quit && !self.screen.is_closed() {
            if self.input.is_keyboard() {
                self.screen.blank_line();
            }
            let entry = self.next_entry().await?;
            match &entry {
                Entry::End => break,
                Entry::Interrupted if was_interrupted => break,
                Entry::Interrupted => self.screen.say(Style::Faint, &phrase!("chat-how-to-leave")),
                Entry::Line(line) if text::key(line).is_empty() => {}
                Entry::Line(line) => {
                    if let Err(failure) = self.take(line).await {
                        self.screen.say(Style::Bad, &failure.into_phrase());
                    }
                }
            }
            was_interrupted = entry == Entry::Interrupted;
        }
        Ok(())
    }

    /// Waits for a line, and meanwhile shows above it what nobody has asked for, such as a reminder.
    async fn next_entry(&mut self) -> Result<Entry, Failure> {
        let mut asking = std::pin::pin!(self.input.ask_lines(self.question()));
        loop {
            let event = tokio::select! {
            entry = &mut asking => return Ok(entry?),
            Some(event) = self.events.recv() => event,
            };
            let LocalEvent::Posted(at, ..) = event else { continue };
            let channel = self.engine.context(at).await?.channel.name;
            self.input.interject(&self.screen.capture(|| {
                if at != self.at {
                    self.screen.say(Style::Faint, &phrase!("chat-meanwhile-in", channel = channel));
                }
                self.transcript.show(event);
                self.transcript.finish();
            }));
        }
    }

    fn question(&self) -> Question {
        let prompt = match self.channel.as_str() {
            FIRST_CHANNEL => format!("{}> ", self.speaker.name),
            channel => format!("{} #{channel}> ", self.speaker.name),
        };
        let commands =
            Commands { specs: self.specs.clone(), source: Box::new(Suggester::new(self)) };
        Question { prompt, commands: Some(commands), ..Question::default() }
    }

    pub fn caller(&self) -> Caller {
        self.server.caller(self.at, &self.speaker)
    }

    async fn take(&mut self, line: &str) -> Result<(), Failure> {
        match (Response::to(self.transcript.take_offer(), line), parse::classify(line)) {
            (Response::Press(button), _) => self.press(button).await?,
            (Response::Decline, _) => self.screen.say(Style::Faint, &phrase!("chat-cancelled")),
            (Response::Ignore, Line::Command(typed)) => self.command(typed).await?,
            (Response::Ignore, Line::Speech(said))
                if said.chars().count() > LOCAL_MESSAGE_CHARS =>
            {
                refuse!(
                    "message-too-long",
                    length = said.chars().count(),
                    limit = LOCAL_MESSAGE_CHARS
                )
            }
            (Response::Ignore, Line::Speech(said)) => {
                let files = std::mem::take(&mut self.attached);
                self.server.say(self.at, &self.speaker, said, &files, Addressing::Always);
            }
        }
        let (engine, at) = (self.engine.clone(), self.at);
        self.watch(engine.channels().idle(at)).await?;
        self.transcript.offer_reply_buttons();
        Ok(())
    }

    async fn command(&mut self, typed: &str) -> Result<(), Failure> {
        let typed = if text::key(typed) == "exit" { "quit" } else { typed };
        let (spec, rest) = match parse::find(typed, &self.specs)? {
            Found::Command(spec, rest) => (spec, rest),
            Found::Group(specs) => {
                self.list(specs);
                return Ok(());
            }
        };
        let options = parse::options(rest, spec)?;
        match (Own::of(spec), options.get("name")) {
            (Some(Own::Quit), _) => self.has_quit = true,
            (Some(Own::Attach), _) => self.attach(options.get("file"))?,
            (Some(Own::React), _) => self.react(options.get("emoji")).await?,
            (Some(Own::Channel), Some(name)) => {
                self.at = self.server.channel(named(name.trim_start_matches(['#', '＃']))?);
                self.channel = self.engine.context(self.at).await?.channel.name;
                self.screen.say(Style::Faint, &phrase!("chat-now-in", channel = &self.channel));
                self.recap().await?;
            }
            (Some(Own::Channel), None) => {
                let all = format!("#{}", self.server.channel_names().join(", #"));
                self.screen.say(
                    Style::Plain,
                    &phrase!("chat-channels", channel = &self.channel, all = all),
                );
            }
            (Some(Own::As), name) => {
                let name = name
                    .map_or_else(login_name, |name| name.trim_start_matches(['@', '＠']).into());
                self.speaker = self.server.person(named(&name)?);
                self.screen.say(Style::Faint, &phrase!("chat-now-as", name = &self.speaker.name));
            }
            (None, _) => self.run_command(spec, options).await?,
        }
        if spec.path == "help" {
            self.screen.blank_line();
            self.screen.say(Style::Strong, &phrase!("chat-help-heading"));
            self.list(own::specs().collect());
            self.screen.say(Style::Plain, &phrase!("chat-help"));
        }
        Ok(())
    }

    fn attach(&mut self, typed: Option<&String>) -> Result<(), Phrase> {
        if self.attached.len() == LOCAL_MESSAGE_FILES {
            refuse!("message-too-many-files", limit = LOCAL_MESSAGE_FILES);
        }
        let file = files::upload(
            typed.ok_or(phrase!("option-missing", name = "file"))?,
            ATTACHMENT_BYTES,
        )?;
        self.screen.say(Style::Faint, &phrase!("chat-attached", name = &file.name));
        self.attached.push(file);
        Ok(())
    }

    async fn react(&self, emoji: Option<&String>) -> Result<(), Failure> {
        let emoji = emoji.ok_or(phrase!("option-missing", name = "emoji"))?;
        let conversation = self.server.conversation(self.at).await?;
        let last = conversation
            .iter()
            .rfind(|it| it.persona().is_some())
            .ok_or(phrase!("chat-no-reply-yet"))?;
        let done =
            match self.server.toggle_reaction(self.at, self.speaker.id, last.id, emoji).await? {
                true => phrase!("chat-reacted", emoji = emoji),
                false => phrase!("chat-reaction-removed", emoji = emoji),
            };
        self.screen.say(Style::Faint, &done);
        Ok(())
    }

    fn list(&self, specs: Vec<&Spec>) {
        for spec in specs {
            let help = Own::of(spec)
                .map_or_else(|| tabane_commands::description(spec.path), Own::description);
            let line =
                format!("`/{}`  {}", parse::typed_path(spec), help.text(self.screen.locale()));
            self.screen.markdown(Style::Plain, &line);
        }
    }

    /// Shows what the bot posts until `work` is done. Ctrl-C drops the work and ends the reply.
    pub async fn watch<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Phrase> {
        let is_keyboard = self.input.is_keyboard();
        // A script has nobody to go on with, so there Ctrl-C ends the program.
        let interrupted = async { is_keyboard && tokio::signal::ctrl_c().await.is_ok() };
        let outcome = {
            tokio::pin!(work, interrupted);
            let mut may_be_interrupted = true;
            loop {
                tokio::select! {
                    biased;
                    is_so = &mut interrupted, if may_be_interrupted => match is_so {
                        true => break None,
                        false => may_be_interrupted = false,
                    },
                    Some(event) = self.events.recv() => self.transcript.show(event),
                    outcome = &mut work => break Some(outcome),
                }
            }
        };
        if outcome.is_none() {
            self.dispatcher
                .run(&self.caller(), "tool stop", Values::new(), &self.responder())
                .await;
            self.engine.channels().idle(self.at).await;
        }
        while let Ok(event) = self.events.try_recv() {
            self.transcript.show(event);
        }
        self.transcript.finish();
        outcome.ok_or(phrase!("chat-stopped"))
    }
}

fn named(name: &str) -> Result<&str, Phrase> {
    Some(name).filter(|name| !text::key(name).is_empty()).ok_or(phrase!("chat-name-needed"))
}
