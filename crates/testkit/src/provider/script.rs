//! What the mock does with one request.

use std::time::Duration;

use serde_json::Value;
use tabane_domain::Usage;
use tokio::sync::watch;

use super::Fault;

#[derive(Clone, Default)]
pub struct Script {
    pub(super) hold: Option<Gate>,
    pub(super) fault: Option<Fault>,
    pub(super) raw: Option<(u16, String)>,
    pub(super) headers: Vec<(&'static str, String)>,
    pub(super) thinking: Option<String>,
    pub(super) speech: Vec<Piece>,
    /// Names and arguments.
    pub(super) calls: Vec<(String, String)>,
    pub(super) end: End,
    pub(super) usage: Option<Usage>,
    pub(super) is_unstreamed: bool,
    pub(super) chunk_bytes: Option<usize>,
}

#[derive(Clone)]
pub(super) enum Piece {
    Text(String),
    Pause(Gate),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum End {
    #[default]
    Whole,
    CutOff,
    Refusal,
    Stall,
    Break,
    Error,
}

impl Script {
    /// Status 200, with no text and no call.
    pub fn empty() -> Self {
        Self::default()
    }

    /// Streams `text` a word at a time.
    pub fn say(text: &str) -> Self {
        Self::empty().and_say(text)
    }

    /// Streams exactly these pieces.
    pub fn pieces<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Self {
        let speech = pieces.into_iter().map(|piece| Piece::Text(piece.into())).collect();
        Self { speech, ..Self::empty() }
    }

    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::empty().and_call(tool, arguments)
    }

    pub fn refusal() -> Self {
        Self { end: End::Refusal, ..Self::empty() }
    }

    /// An error status with the dialect's own body. See also `MockProvider::will_keep_failing`.
    pub fn fault(fault: Fault) -> Self {
        Self { fault: Some(fault), ..Self::empty() }
    }

    /// Exactly this status and body.
    pub fn raw(status: u16, body: impl ToString) -> Self {
        Self { raw: Some((status, body.to_string())), ..Self::empty() }
    }

    /// Accepts the request and never answers it.
    pub fn silence() -> Self {
        Self::empty().held_by(&Gate::new())
    }

    pub fn and_say(mut self, text: &str) -> Self {
        self.speech.extend(text.split_inclusive(' ').map(|word| Piece::Text(word.into())));
        self
    }

    /// A JSON string stands for arguments exactly as written, so that they can be malformed.
    pub fn and_call(mut self, tool: &str, arguments: Value) -> Self {
        let written = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
        self.calls.push((tool.into(), written));
        self
    }

    /// Reasons first, in the dialect's own field for that.
    pub fn thinking(self, reasoning: &str) -> Self {
        Self { thinking: Some(reasoning.into()), ..self }
    }

    /// Sends nothing at all until `gate` is released.
    pub fn held_by(self, gate: &Gate) -> Self {
        Self { hold: Some(gate.clone()), ..self }
    }

    /// Waits for `gate` after the text so far.
    pub fn pause(mut self, gate: &Gate) -> Self {
        self.speech.push(Piece::Pause(gate.clone()));
        self
    }

    /// Ends as a reply does that ran into its token limit.
    pub fn cut_off(self) -> Self {
        Self { end: End::CutOff, ..self }
    }

    /// Sends only keep-alives from here on.
    pub fn then_stall(self) -> Self {
        Self { end: End::Stall, ..self }
    }

    /// Closes the stream without its finish marker.
    pub fn then_break(self) -> Self {
        Self { end: End::Break, ..self }
    }

    /// Sends an error event under status 200.
    pub fn then_error(self) -> Self {
        Self { end: End::Error, ..self }
    }

    /// Reports this in place of the mock's own count.
    pub fn usage(self, usage: Usage) -> Self {
        Self { usage: Some(usage), ..self }
    }

    /// Answers with one JSON body, as a server does that ignores `stream`.
    pub fn unstreamed(self) -> Self {
        Self { is_unstreamed: true, ..self }
    }

    /// Writes this many bytes at a time, whatever they cut through.
    pub fn in_chunks_of(self, bytes: usize) -> Self {
        Self { chunk_bytes: Some(bytes), ..self }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub(super) fn text(&self) -> String {
        let texts = self.speech.iter().filter_map(|piece| match piece {
            Piece::Text(text) => Some(text.as_str()),
            Piece::Pause(_) => None,
        });
        texts.collect()
    }
}

/// Holds a reply until the test lets it go.
#[derive(Clone, Default)]
pub struct Gate {
    is_reached: watch::Sender<bool>,
    is_open: watch::Sender<bool>,
}

impl Gate {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn release(&self) {
        self.is_open.send_replace(true);
    }

    /// Waits until a reply is being held here.
    pub async fn reached(&self) {
        let mut is_reached = self.is_reached.subscribe();
        let wait = tokio::time::timeout(Duration::from_secs(60), is_reached.wait_for(|yes| *yes));
        wait.await.expect("no reply reached the gate").unwrap();
    }

    pub(crate) async fn pass(&self) {
        self.is_reached.send_replace(true);
        self.is_open.subscribe().wait_for(|yes| *yes).await.unwrap();
    }
}
