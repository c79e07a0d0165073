//! Lines from a person at a keyboard or from a script, behind one way of asking.

use std::borrow::Cow;
use std::io;
use std::io::{BufReader, IsTerminal, Stdin};
use std::sync::Arc;

use parking_lot::Mutex;
use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::history::MemHistory;
use rustyline::validate::Validator;
use rustyline::{Behavior, CompletionType, Config, Context, Editor, ExternalPrinter, Helper};
use tabane_commands::Spec;
use tabane_domain::{Phrase, phrase, text};

use crate::complete;
use crate::complete::Suggest;
use crate::screen::{Screen, Style, harmless};
use crate::script::Script;

#[derive(Debug, PartialEq)]
pub enum Entry {
    Line(String),
    /// Ctrl-C.
    Interrupted,
    /// Ctrl-D, or the script's end.
    End,
}

#[derive(Default)]
pub struct Question {
    pub prompt: String,
    /// Already on the line, for the person to edit.
    pub draft: String,
    pub is_secret: bool,
    /// With these, commands are completed and the line joins the history.
    pub commands: Option<Commands>,
}

pub struct Commands {
    pub specs: Vec<&'static Spec>,
    pub source: Box<dyn Suggest + Send>,
}

pub struct Input {
    screen: Arc<Screen>,
    source: Arc<Mutex<Source>>,
    /// Writes above a line that is being typed.
    printer: Option<Mutex<Box<dyn ExternalPrinter + Send>>>,
    is_keyboard: bool,
}

enum Source {
    Keyboard(Box<Editor<Assistant, MemHistory>>),
    Script(Script<BufReader<Stdin>>),
}

impl Input {
    pub fn new(screen: Arc<Screen>) -> Self {
        let config = Config::builder()
            .behavior(Behavior::PreferTerm)
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .bell_style(rustyline::config::BellStyle::None)
            .build();
        let editor =
            io::stdin().is_terminal().then(|| Editor::with_history(config, <_>::default()));
        let source = match editor {
            Some(Ok(mut editor)) => {
                measure(&mut editor, &screen);
                Source::Keyboard(Box::new(editor))
            }
            _ => Source::Script(Script::new(BufReader::new(io::stdin()))),
        };
        let is_keyboard = matches!(source, Source::Keyboard(_));
        Self { screen, source: Arc::new(Mutex::new(source)), printer: None, is_keyboard }
    }

    /// From now on, [`Self::interject`] leaves the line that is being typed whole.
    pub(crate) fn with_printer(mut self) -> Self {
        if let Source::Keyboard(editor) = &mut *self.source.lock()
            && let Ok(printer) = editor.create_external_printer()
        {
            self.printer = Some(Mutex::new(Box::new(printer)));
        }
        self
    }

    /// Shows whole lines while a question is open.
    pub(crate) fn interject(&self, lines: &str) {
        if self
            .printer
            .as_ref()
            .is_none_or(|printer| printer.lock().print(lines.to_owned()).is_err())
        {
            self.screen.verbatim(lines);
        }
    }

    pub fn is_keyboard(&self) -> bool {
        self.is_keyboard
    }

    /// Asks for a line. A script is shown no prompt.
    pub async fn ask(&self, question: Question) -> Result<Entry, Phrase> {
        let (source, screen) = (self.source.clone(), self.screen.clone());
        screen.end_line();
        let read = tokio::task::spawn_blocking(move || match &mut *source.lock() {
            Source::Script(script) => Ok(script.next_line()?.map_or(Entry::End, Entry::Line)),
            Source::Keyboard(editor) => match type_in(editor, question, screen) {
                Ok(line) => Ok(Entry::Line(line)),
                Err(ReadlineError::Interrupted) => Ok(Entry::Interrupted),
                Err(ReadlineError::Eof) => Ok(Entry::End),
                Err(error) => Err(phrase!("input-unreadable", cause = error.to_string())),
            },
        });
        read.await.map_err(|error| phrase!("input-unreadable", cause = error.to_string()))?
    }

    /// [`Self::ask`], where a backslash at the end of a line continues it on the next.
    pub(crate) async fn ask_lines(&self, mut question: Question) -> Result<Entry, Phrase> {
        let mut whole = String::new();
        loop {
            match self.ask(question).await? {
                Entry::Line(line) => match line.strip_suffix('\\') {
                    Some(start) => whole.extend([start, "\n"]),
                    None => return Ok(Entry::Line(whole + &line)),
                },
                Entry::End if !whole.is_empty() => return Ok(Entry::Line(whole)),
                other => return Ok(other),
            }
            question = Question { prompt: "… ".to_owned(), ..Question::default() };
        }
    }
}

fn type_in(
    editor: &mut Editor<Assistant, MemHistory>,
    question: Question,
    screen: Arc<Screen>,
) -> rustyline::Result<String> {
    let prompt = (harmless(&question.prompt), screen.paint(Style::Strong, &question.prompt));
    if question.is_secret {
        // The stars show that a paste has arrived.
        let config = rpassword::ConfigBuilder::new().password_feedback_mask('*').build();
        return rpassword::prompt_password_with_config(prompt.1, config).map_err(
            |error| match error.kind() {
                io::ErrorKind::UnexpectedEof => ReadlineError::Eof,
                io::ErrorKind::Interrupted => ReadlineError::Interrupted,
                _ => error.into(),
            },
        );
    }
    let is_remembered = question.commands.is_some();
    editor.set_helper(
        question.commands.map(|commands| Assistant { commands, screen: screen.clone() }),
    );
    let line = editor.readline_with_initial(&prompt, (&harmless(&question.draft), ""))?;
    measure(editor, &screen);
    if is_remembered {
        editor.add_history_entry(&line)?;
    }
    Ok(line)
}

/// Reads the window's width again, since it may have been resized.
fn measure(editor: &mut Editor<Assistant, MemHistory>, screen: &Screen) {
    screen.set_width(editor.dimensions().map(|(columns, _)| columns.into()));
}

struct Assistant {
    commands: Commands,
    screen: Arc<Screen>,
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let found = complete::complete(&line[..at], &self.commands.specs, &*self.commands.source);
        let pairs = found.suggestions.iter().map(|suggestion| Pair {
            display: harmless(&text::one_line(&suggestion.label)),
            replacement: harmless(&suggestion.value),
        });
        Ok((at - found.replaces, pairs.collect()))
    }
}

/// A hint that is only read: the right arrow does not insert it.
struct Usage(String);

impl Hint for Usage {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Usage;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<Usage> {
        complete::hint(line, &self.commands.specs).filter(|_| at == line.len()).map(Usage)
    }
}

impl Highlighter for Assistant {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.screen.paint(Style::Faint, hint).into()
    }
}

impl Validator for Assistant {}

impl Helper for Assistant {}
