//! One turn's talk with one model: a request that only ever grows, and the bytes that it makes.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use serde_json::{Map, Value};
use tabane_domain::{Money, ToolCall, ToolResult, Usage};

use crate::dialect::{Finish, FinishedReply, ReplyProgress};
use crate::http::endpoint::Endpoint;
use crate::http::stream::{Listener, Timeouts};
use crate::model::Link;
use crate::output_filter::OutputFilter;
use crate::{Model, ModelError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delta {
    /// More speech; never reasoning.
    Text(String),
    /// All the text of this round so far was reasoning after all.
    Retract,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Round {
    /// The deltas since the last retraction, joined. Empty only beside calls, or when an earlier
    /// round has already spoken.
    pub text: String,
    /// The tool calls. Empty if the reply was cut off, or in a round of words only.
    pub calls: Vec<ToolCall>,
    pub cut_off: bool,
}

/// What the model may do once it has its tools' results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextRound {
    MayCallTools,
    WordsOnly,
}

pub struct Exchange {
    model: Arc<Model>,
    timeouts: Timeouts,
    fields: Map<String, Value>,
    body: Bytes,
    /// The latest reply, until its calls are answered.
    said: FinishedReply,
    has_spoken: bool,
    is_last: bool,
    /// One for each billable attempt of the latest send. They are kept here so that what a
    /// cancelled send had used is still known.
    readings: Vec<ReplyProgress>,
}

impl Exchange {
    pub(crate) fn new(model: Arc<Model>, timeouts: Timeouts, fields: Map<String, Value>) -> Self {
        Self {
            model,
            timeouts,
            body: serialise(&fields),
            fields,
            said: FinishedReply::default(),
            has_spoken: false,
            is_last: false,
            readings: Vec::new(),
        }
    }

    /// Exactly what the next [`send`](Self::send) sends, retries included.
    pub fn body(&self) -> Bytes {
        self.body.clone()
    }

    /// What the latest send used, failed or not, as far as the provider reported it.
    pub fn usage(&self) -> Option<Usage> {
        self.readings.iter().filter_map(|reading| reading.usage).reduce(|mut sum, usage| {
            sum += usage;
            sum
        })
    }

    /// The size of the latest send's prompt, counted once however many attempts were billed.
    pub fn prompt_tokens(&self) -> Option<u64> {
        self.readings.iter().rev().find_map(|reading| Some(reading.usage?.prompt))
    }

    /// What the latest send cost, where the provider itself says.
    pub fn cost(&self) -> Option<Money> {
        let costs = self.readings.iter().filter_map(|reading| reading.cost);
        costs.reduce(|sum, cost| Money(sum.0.saturating_add(cost.0)))
    }

    /// Asks for the next round. Dropping the future ends the call.
    pub fn send<'a>(
        &'a mut self,
        on: &'a mut (dyn FnMut(Delta) + Send),
    ) -> BoxFuture<'a, Result<Round, ModelError>> {
        Box::pin(async move {
            self.readings.clear();
            let mut outcome = self.attempt(on).await;
            if outcome == Err(ModelError::Empty) {
                outcome = self.attempt(on).await;
            }
            outcome.inspect_err(|error| self.model.learn_from(error))
        })
    }

    /// Appends the latest reply as it came, and a result for each of its calls, in their order.
    pub fn answer(&mut self, results: Vec<ToolResult>, next: NextRound) {
        let is_last = next == NextRound::WordsOnly;
        let codec = self.model.dialect().codec();
        let FinishedReply { turns, calls } = std::mem::take(&mut self.said);
        // Every provider refuses a call that has no result, and some refuse a blank one.
        let not_run = || ToolResult { text: "This call was not run.".into(), is_error: true };
        let results =
            results.into_iter().chain(std::iter::repeat_with(not_run)).map(|mut result| {
                if result.text.trim().is_empty() {
                    result.text = "(nothing)".into();
                }
                result
            });
        let answered: Vec<_> = calls.into_iter().zip(results).collect();
        if let Some(Value::Array(all)) = self.fields.get_mut(codec.turns_field())
            && !answered.is_empty()
        {
            all.extend(turns);
            all.extend(codec.results(&answered));
        }
        if is_last && self.fields.contains_key("tools") {
            let (field, none) = codec.no_more_tools();
            self.fields.insert(field.into(), none);
            self.model.omit_from(&mut self.fields);
        }
        self.is_last = is_last;
        self.body = serialise(&self.fields);
    }

    async fn attempt(&mut self, on: &mut (dyn FnMut(Delta) + Send)) -> Result<Round, ModelError> {
        let model = Arc::clone(&self.model);
        let mut speech = OutputFilter::default();
        self.said = FinishedReply::default();
        let mut said = match model.link() {
            Link::Remote(endpoint) => self.call(endpoint, &mut speech, on).await?,
            Link::Starter(starter) => {
                let mut on_text = |text: &str| speech.push(text, on);
                self.readings.push(starter.generate(self.body(), &mut on_text).await?);
                FinishedReply::default()
            }
        };
        let reading = self.readings.last();
        model.note_reply(speech.has_reasoned || reading.is_some_and(|r| r.has_reasoned));
        let cut_off = match reading.and_then(|reading| reading.finish) {
            Some(Finish::Whole) => false,
            Some(Finish::CutOff) => true,
            Some(Finish::Refused) => return Err(ModelError::Refusal),
            Some(Finish::BadCall) => return Err(ModelError::BadToolCall),
            Some(Finish::Failed) | None => return Err(ModelError::Broken),
        };
        speech.finish(on);
        // Not every server obeys the tool choice.
        if cut_off || self.is_last {
            said.calls.clear();
        }
        self.has_spoken |= !speech.text.is_empty();
        if !self.has_spoken && said.calls.is_empty() {
            return Err(if cut_off { ModelError::AllowanceSpent } else { ModelError::Empty });
        }
        let calls = said.calls.iter().map(|each| each.call.clone()).collect();
        self.said = said;
        Ok(Round { text: speech.text, calls, cut_off })
    }

    async fn call(
        &mut self,
        endpoint: &Endpoint,
        speech: &mut OutputFilter,
        on: &mut (dyn FnMut(Delta) + Send),
    ) -> Result<FinishedReply, ModelError> {
        let codec = endpoint.dialect.codec();
        let route = codec.route(self.model.chosen_id()?);
        let response = endpoint.post(&route, &self.body, self.timeouts.before_speech).await?;
        let turns = self.fields.get(codec.turns_field()).and_then(Value::as_array);
        let mut decoder = codec.decoder(turns.map_or(&[], Vec::as_slice));
        let (timeouts, reading) = (self.timeouts, self.readings.push_mut(ReplyProgress::default()));
        let mut listener =
            Listener { endpoint, timeouts, decoder: decoder.as_mut(), reading, speech, on };
        listener.listen(response).await?;
        Ok(decoder.said())
    }
}

fn serialise(fields: &Map<String, Value>) -> Bytes {
    // JSON values under string keys always serialise.
    serde_json::to_vec(fields).unwrap_or_default().into()
}
