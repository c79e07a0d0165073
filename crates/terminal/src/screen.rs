//! Standard output: styled for a person, plain for a pipe, and never steered by what it shows.

use std::io;
use std::io::{IsTerminal, Write};

use parking_lot::Mutex;
use tabane_domain::{Locale, Phrase, text};

use crate::markdown;
use crate::wrap::Wrapper;

/// The longest status: short enough that it never wraps, even in wide characters.
const STATUS_CHARS: usize = 38;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Strong,
    Faint,
    Code,
    Persona,
    Good,
    Warning,
    Bad,
}

impl Style {
    fn code(self) -> &'static str {
        match self {
            Self::Plain => "0",
            Self::Strong => "1",
            Self::Faint => "2",
            Self::Code => "36",
            Self::Persona => "1;35",
            Self::Good => "32",
            Self::Warning => "33",
            Self::Bad => "31",
        }
    }
}

/// `text` without the control characters by which it could move the cursor, retitle the window,
/// fill the clipboard or reverse what is shown.
pub fn harmless(text: &str) -> String {
    let is_reordering = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_kept = |&c: &char| c == '\n' || c == '\t' || !(c.is_control() || is_reordering(c));
    text.chars().filter(is_kept).collect()
}

pub struct Screen {
    locale: Mutex<Locale>,
    is_terminal: bool,
    is_coloured: bool,
    cursor: Mutex<Cursor>,
}

#[derive(Default)]
struct Cursor {
    is_mid_line: bool,
    has_status: bool,
    is_closed: bool,
    /// While this is set, it gets the output.
    captured: Option<Vec<u8>>,
    wrapper: Wrapper,
}

/// Where the next text will begin.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    LineStart,
    MidLine,
}

impl Ending {
    fn of(text: &str) -> Self {
        if text.ends_with('\n') { Self::LineStart } else { Self::MidLine }
    }
}

impl Screen {
    pub fn new(locale: Locale) -> Self {
        let is_terminal = io::stdout().is_terminal();
        let is_coloured = is_terminal && has_colours();
        Self { locale: locale.into(), is_terminal, is_coloured, cursor: Mutex::default() }
    }

    pub fn locale(&self) -> Locale {
        *self.locale.lock()
    }

    pub fn set_locale(&self, locale: Locale) {
        *self.locale.lock() = locale;
    }

    /// From now on, lines are broken between words to fit.
    pub(crate) fn set_width(&self, columns: Option<usize>) {
        self.cursor.lock().wrapper.width = columns.filter(|_| self.is_terminal);
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Whether the reader has gone, as `head` does.
    pub(crate) fn is_closed(&self) -> bool {
        self.cursor.lock().is_closed
    }

    pub(crate) fn paint(&self, style: Style, text: &str) -> String {
        match self.is_coloured && style != Style::Plain {
            true => format!("\x1b[{}m{}\x1b[0m", style.code(), harmless(text)),
            false => harmless(text),
        }
    }

    fn fitted(&self, style: Style, text: &str) -> String {
        self.paint(style, &self.cursor.lock().wrapper.wrap(text))
    }

    /// Continues the current line.
    pub fn write(&self, style: Style, text: &str) {
        if !text.is_empty() {
            self.emit(self.fitted(style, text).as_bytes(), Ending::of(text));
        }
    }

    /// Ends the current line, if one is open.
    pub fn end_line(&self) {
        let is_mid_line = self.cursor.lock().is_mid_line;
        self.emit(if is_mid_line { b"\n" } else { b"" }, Ending::LineStart);
    }

    pub fn blank_line(&self) {
        self.end_line();
        self.emit(b"\n", Ending::LineStart);
    }

    /// Writes Discord's Markdown on lines of its own.
    pub(crate) fn markdown(&self, style: Style, text: &str) {
        self.spans(markdown::spans(text, style));
    }

    pub fn say(&self, style: Style, phrase: &Phrase) {
        self.markdown(style, &phrase.text(self.locale()));
    }

    /// [`Self::markdown`] behind a mark, which alone has the style.
    pub fn marked(&self, style: Style, mark: &str, text: &str) {
        self.spans(
            [vec![(style, format!("{mark} "))], markdown::spans(text, Style::Plain)].concat(),
        );
    }

    fn spans(&self, spans: Vec<(Style, String)>) {
        self.end_line();
        let painted = spans.into_iter().map(|(style, span)| match style {
            Style::Code if !self.is_coloured => self.fitted(style, &format!("`{span}`")),
            _ => self.fitted(style, &span),
        });
        self.emit((painted.collect::<String>() + "\n").as_bytes(), Ending::LineStart);
    }

    /// Exactly these bytes, so that they can be compared, parsed or copied. A terminal must be
    /// given only what is [`harmless`].
    pub fn verbatim(&self, text: &str) {
        self.end_line();
        self.emit(text.as_bytes(), Ending::of(text));
        self.end_line();
    }

    /// A passing line that whatever is written next replaces. A pipe does not get it.
    pub fn status(&self, text: &str) {
        if self.is_terminal && !self.cursor.lock().is_mid_line {
            let line = self.paint(Style::Faint, &text::excerpt(text, STATUS_CHARS));
            self.emit(line.as_bytes(), Ending::LineStart);
            self.cursor.lock().has_status = true;
        }
    }

    /// Gives what `write` would have shown.
    pub(crate) fn capture(&self, write: impl FnOnce()) -> String {
        self.cursor.lock().captured = Some(Vec::new());
        write();
        String::from_utf8_lossy(&self.cursor.lock().captured.take().unwrap_or_default())
            .into_owned()
    }

    fn emit(&self, bytes: &[u8], ending: Ending) {
        let mut cursor = self.cursor.lock();
        let wipe = match std::mem::take(&mut cursor.has_status) {
            true if self.is_coloured => "\r\x1b[K".to_owned(),
            true => format!("\r{}\r", "  ".repeat(STATUS_CHARS)),
            false => String::new(),
        };
        if let Some(captured) = &mut cursor.captured {
            captured.extend(bytes);
        } else {
            let mut out = io::stdout().lock();
            let written = out.write_all(wipe.as_bytes()).and_then(|()| out.write_all(bytes));
            cursor.is_closed |= written.and_then(|()| out.flush()).is_err();
        }
        cursor.is_mid_line = ending == Ending::MidLine;
        if ending == Ending::LineStart {
            cursor.wrapper.column = 0;
        }
    }
}

/// Whether a terminal here would show colours, rather than the codes for them.
pub fn has_colours() -> bool {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let is_capable = match variable("TERM") {
        Some(kind) => kind != "dumb",
        None => variable("WT_SESSION").is_some(),
    };
    is_capable && variable("NO_COLOR").is_none()
}
