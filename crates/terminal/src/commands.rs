//! Runs the engine's commands: options go in, and forms, answers, buttons and files come out.

use std::io::Write;
use std::sync::Arc;

use async_trait::async_trait;
use tabane_commands::{Answer, File, Form, Kind, Reply, Responder, Spec, Surface, Value, Values};
use tabane_domain::{ChannelRef, Failure, MessageId, Phrase, phrase, refuse, text};
use tabane_engine::{Button, ComponentToken, Front, FrontResult, LocalServer, Post};

use crate::chat::Chat;
use crate::files;
use crate::input::{Entry, Question};
use crate::parse::Options;
use crate::screen::{Screen, Style};
use crate::transcript::Offer;

/// The command whose file is printed. Other commands' files are saved.
const SNAPSHOT: &str = "tool prompt snapshot";

/// What a line that follows an offer of buttons does with them.
#[derive(Debug, PartialEq)]
pub enum Response {
    Press(Button),
    Decline,
    /// It is an ordinary line, so a script need not know which commands offer buttons.
    Ignore,
}

impl Response {
    pub fn to(Offer { buttons, is_question }: Offer, line: &str) -> Self {
        let typed = text::key(line);
        let is_named = |(number, button): &(usize, &Button)| {
            typed == number.to_string() || typed == text::key(&button.label)
        };
        let named = (1..).zip(&buttons).find(is_named).map(|(_, button)| button);
        match (named, buttons.first().filter(|_| is_question), typed.as_str()) {
            (Some(button), ..) | (_, Some(button), "y" | "yes" | "はい") => {
                Self::Press(button.clone())
            }
            (_, Some(_), "n" | "no" | "いいえ") => Self::Decline,
            _ => Self::Ignore,
        }
    }
}

/// What becomes of an answer's file.
#[derive(Clone, Copy, PartialEq)]
enum Files {
    Save,
    /// The file is printed, if it is text.
    Print,
}

impl Chat {
    pub(crate) async fn run_command(
        &mut self,
        spec: &Spec,
        options: Options,
    ) -> Result<(), Failure> {
        let mut values = Values::new();
        for option in &spec.options {
            let Some(typed) = options.get(option.name) else { continue };
            let value = match option.kind {
                Kind::File { max_bytes } => Value::File(files::upload(typed, max_bytes)?),
                _ => Value::Text(typed.clone()),
            };
            values.insert(option.name.to_owned(), value);
        }
        // There is no menu on a message here, so its commands act on the last reply.
        if spec.surface == Surface::Message && !values.contains_key("message") {
            let conversation = self.server.conversation(self.at).await?;
            let last = conversation.iter().rfind(|message| message.persona().is_some());
            let last = last.ok_or(phrase!("chat-no-reply-yet"))?.id;
            values.insert("message".to_owned(), Value::Text(last.to_string()));
        }
        let (dispatcher, caller, responder) =
            (self.dispatcher.clone(), self.caller(), self.responder());
        let reply = self.watch(dispatcher.run(&caller, spec.path, values, &responder)).await?;
        let files = if spec.path == SNAPSHOT { Files::Print } else { Files::Save };
        Ok(self.present(reply, files).await?)
    }

    pub(crate) async fn press(&mut self, button: Button) -> Result<(), Phrase> {
        let reply = self.resume(&button.token, Values::new()).await?;
        self.present(reply, Files::Save).await
    }

    pub(crate) fn responder(&self) -> impl Responder + use<> {
        Listener { screen: self.screen.clone(), server: self.server.clone(), at: self.at }
    }

    async fn resume(&mut self, token: &ComponentToken, values: Values) -> Result<Reply, Phrase> {
        let (dispatcher, caller, responder) =
            (self.dispatcher.clone(), self.caller(), self.responder());
        self.watch(dispatcher.resume(&caller, token, values, &responder)).await
    }

    async fn present(&mut self, mut reply: Reply, files: Files) -> Result<(), Phrase> {
        loop {
            reply = match reply {
                Reply::Announced => return Ok(()),
                Reply::Answer(answer) => return self.answer(answer, files),
                Reply::Form(form) => {
                    let values = self.fill_in(&form).await?;
                    self.resume(&form.token, values).await?
                }
            };
        }
    }

    async fn fill_in(&self, form: &Form) -> Result<Values, Phrase> {
        if self.input.is_keyboard() {
            self.screen.markdown(Style::Strong, &form.title);
            self.screen.say(Style::Faint, &phrase!("chat-form-help"));
        }
        let mut values = Values::new();
        for field in &form.fields {
            let (prompt, draft) = (format!("{}: ", field.label), field.current.clone());
            let question = Question { prompt, draft, ..Question::default() };
            let Entry::Line(mut typed) = self.input.ask_lines(question).await? else {
                refuse!("chat-cancelled");
            };
            // A script cannot edit the current text, so its empty line keeps it.
            if typed.is_empty() && !self.input.is_keyboard() {
                typed.clone_from(&field.current);
            }
            values.insert(field.option.to_owned(), Value::Text(typed));
        }
        Ok(values)
    }

    fn answer(&mut self, answer: Answer, files: Files) -> Result<(), Phrase> {
        let style = if answer.failed { Style::Bad } else { Style::Plain };
        let printable = |file: &File| String::from_utf8(file.bytes.to_vec()).ok();
        match answer.file.as_ref().filter(|_| files == Files::Print).and_then(printable) {
            // Alone on standard output, the request can go straight to `jq` or to a file.
            Some(json) if json.starts_with('{') && !self.screen.is_terminal() => {
                self.screen.verbatim(&json);
                let _ = writeln!(std::io::stderr(), "{}", crate::harmless(&answer.text));
            }
            Some(content) => {
                self.screen.verbatim(&crate::harmless(&content));
                self.screen.markdown(style, &answer.text);
            }
            None => {
                self.screen.markdown(style, &answer.text);
                if let Some(file) = &answer.file {
                    let path = files::save(file, &std::env::current_dir().unwrap_or_default())?;
                    let saved = phrase!("chat-file-saved", path = path.display().to_string());
                    self.screen.say(Style::Good, &saved);
                }
            }
        }
        self.transcript.offer(Offer { buttons: answer.buttons, is_question: !answer.is_menu });
        Ok(())
    }
}

struct Listener {
    screen: Arc<Screen>,
    server: Arc<LocalServer>,
    at: ChannelRef,
}

#[async_trait]
impl Responder for Listener {
    async fn progress(&self, text: String) {
        self.screen.status(&text);
    }

    async fn announce(&self, post: &Post) -> FrontResult<MessageId> {
        self.server.post(self.at, post).await
    }
}
