//! Reads a reply off the wire, streamed or whole, within bounds on size and silence.

use std::pin::Pin;
use std::time::Duration;

use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use reqwest::Response;
use serde_json::Value;
use sse_stream::SseByteStream;
use tabane_reply::{Cleaner, Delta};
use tokio::time::{Instant, timeout, timeout_at};

use super::classify::ErrorBody;
use super::endpoint::{Endpoint, MAX_BODY_BYTES};
use super::retry::{Failed, Retry};
use crate::ModelError;
use crate::dialect::{Decoder, Finish, ReplyProgress};

const BOM: &[u8] = b"\xEF\xBB\xBF";
const MAX_SPEECH_BYTES: usize = 1 << 20;
const MAX_REPLY: Duration = Duration::from_secs(3600);
/// How long to wait for the usage that follows a finished reply.
const USAGE_WAIT: Duration = Duration::from_secs(10);

/// How long a model may be silent. Keep-alives do not count as breaking the silence.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeouts {
    pub before_speech: Duration,
    pub during_speech: Duration,
}

pub(crate) struct Listener<'a, 'r> {
    pub endpoint: &'a Endpoint,
    pub timeouts: Timeouts,
    pub decoder: &'a mut dyn Decoder,
    pub reading: &'a mut ReplyProgress,
    pub cleaner: &'a mut Cleaner<'r>,
    pub on: &'a mut (dyn FnMut(Delta) + Send),
    /// What an error in the stream allows.
    pub retry: Retry,
}

type Chunks = Pin<Box<dyn Stream<Item = Result<Bytes, ModelError>> + Send>>;

impl Listener<'_, '_> {
    pub async fn listen(&mut self, response: Response) -> Result<(), Failed> {
        let read = timeout(MAX_REPLY, self.read(bounded(response))).await;
        match read.unwrap_or(Err(ModelError::Endless)) {
            // With its finish marker the reply is whole, whatever became of the usage after it.
            Ok(()) | Err(ModelError::Broken | ModelError::Silent { .. })
                if self.reading.finish.is_some() =>
            {
                Ok(())
            }
            Ok(()) => Err(ModelError::Broken.into()),
            Err(error) => Err(Failed { retry: self.retry, ..error.into() }),
        }
    }

    /// Reads a reply as a stream or whole. It goes by the first byte, since servers ignore `stream`
    /// and mislabel their content.
    async fn read(&mut self, mut chunks: Chunks) -> Result<(), ModelError> {
        let timeouts = self.timeouts.before_speech;
        let deadline = Instant::now() + timeouts;
        let mut body = Vec::new();
        loop {
            let next = timeout_at(deadline, chunks.next()).await;
            let Some(chunk) = next.map_err(|_| ModelError::silent(timeouts))?.transpose()? else {
                return self.read_whole(&body);
            };
            let is_lead = |byte: &&u8| byte.is_ascii_whitespace() || BOM.contains(byte);
            let lead = if body.is_empty() { chunk.iter().take_while(is_lead).count() } else { 0 };
            body.extend_from_slice(&chunk[lead..]);
            match body.first() {
                None | Some(b'{' | b'[') => {}
                // A comment, `data`, `event`, `id` or `retry`.
                Some(b':' | b'd' | b'e' | b'i' | b'r') => break,
                Some(_) => return Err(self.not_a_model()),
            }
        }
        // The parser drops a last event that lacks its blank line, which some servers leave out.
        let (start, end) = (Bytes::from(body), Bytes::from_static(b"\n\n"));
        let whole = stream::iter([Ok(start)]).chain(chunks).chain(stream::iter([Ok(end)]));
        self.read_events(Box::pin(whole), deadline).await
    }

    fn read_whole(&mut self, body: &[u8]) -> Result<(), ModelError> {
        let json: Value = serde_json::from_slice(body).map_err(|_| ModelError::Broken)?;
        self.decoder.whole(&json, self.reading);
        self.pass_on(&json)?;
        self.reading.finish.map(drop).ok_or_else(|| self.not_a_model())
    }

    async fn read_events(
        &mut self,
        chunks: Chunks,
        mut deadline: Instant,
    ) -> Result<(), ModelError> {
        let mut events = SseByteStream::new(chunks);
        let mut timeouts = self.timeouts.before_speech;
        while !self.reading.is_over {
            let next = timeout_at(deadline, events.next()).await;
            let Some(event) = next.map_err(|_| ModelError::silent(timeouts))? else {
                return Ok(());
            };
            let event = event.map_err(cause)?;
            match event.data.unwrap_or_default().trim() {
                data if data.is_empty() || event.event.as_deref() == Some("ping") => continue,
                "[DONE]" => self.decoder.done(self.reading),
                data => {
                    let mut json: Value =
                        serde_json::from_str(data).map_err(|_| ModelError::Broken)?;
                    if let (Some("error"), Some(fields)) =
                        (event.event.as_deref(), json.as_object_mut())
                    {
                        fields.insert("object".into(), "error".into());
                    }
                    self.decoder.event(&json, self.reading);
                    self.pass_on(&json)?;
                }
            }
            // Closing the connection stops the model, and so the cost of what nobody will read.
            if self.cleaner.has_read_enough() && self.reading.finish.is_none() {
                self.reading.finish = Some(Finish::Whole);
                return Ok(());
            }
            timeouts = match (self.reading.finish, self.cleaner.shown().is_empty()) {
                (Some(_), _) => USAGE_WAIT.min(self.timeouts.during_speech),
                (None, true) => self.timeouts.before_speech,
                (None, false) => self.timeouts.during_speech,
            };
            deadline = Instant::now() + timeouts;
        }
        // The rest of the body is read, which leaves the connection fit for the next request.
        tokio::spawn(timeout(Duration::from_secs(1), events.count()));
        Ok(())
    }

    fn pass_on(&mut self, json: &Value) -> Result<(), ModelError> {
        self.reading.charge.written.push_str(&self.reading.text);
        let json = json.get(0).unwrap_or(json);
        let is_flat = json["type"] == "error" || json["object"] == "error";
        let nested = [json, &json["response"], &json["choices"][0]];
        let holder = nested.into_iter().find(|holder| !holder["error"].is_null());
        if let Some(holder) = holder.or(is_flat.then_some(json)) {
            let (error, retry) = ErrorBody::of_event(holder).judge(self.endpoint);
            self.retry = retry;
            return Err(error);
        }
        // A report that comes before the reply's end is only of what has been written so far.
        self.reading.charge.is_final &= self.reading.finish.is_some();
        let spoken = self.cleaner.shown().len();
        self.cleaner.push(&std::mem::take(&mut self.reading.text), self.on);
        if self.cleaner.shown().len() > spoken {
            let now = std::time::Instant::now();
            self.reading.spoke.get_or_insert(now..now).end = now;
        }
        if self.cleaner.shown().len() > MAX_SPEECH_BYTES {
            return Err(ModelError::Endless);
        }
        Ok(())
    }

    fn not_a_model(&self) -> ModelError {
        ModelError::NotAModel { origin: self.endpoint.origin() }
    }
}

fn bounded(response: Response) -> Chunks {
    let mut total = 0;
    Box::pin(response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|_| ModelError::Broken)?;
        total += chunk.len();
        if total > MAX_BODY_BYTES { Err(ModelError::Endless) } else { Ok(chunk) }
    }))
}

fn cause(error: sse_stream::Error) -> ModelError {
    match error {
        sse_stream::Error::Body(cause) => cause.downcast().map_or(ModelError::Broken, |ours| *ours),
        _ => ModelError::Broken,
    }
}
