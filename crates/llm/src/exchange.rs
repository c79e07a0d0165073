//! One turn's talk with one model: a request that only ever grows, and the bytes that it makes.

use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use serde_json::{Map, Value};
use tabane_domain::{Part, ReplyRules, Request, ToolCall, ToolResult, ToolSpec, Turn, TurnRole};
use tabane_reply::{Cleaner, Cut, Delta};

use crate::dialect::{Finish, FinishedReply, ReplyProgress};
use crate::http::retry::{Failed, Retries, Retry};
use crate::http::stream::{Listener, Timeouts};
use crate::model::Link;
use crate::{Charge, Model, ModelError};

/// Stands for a round without words. No provider takes a blank turn, and some want one of the
/// model's after a tool's result.
const NOTHING_SAID: &str = "…";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Round {
    /// What the deltas add up to. Empty only beside calls, when an earlier round has already spoken,
    /// where the model may stay silent, or for one of the two reasons below.
    pub text: String,
    /// The tool calls. Empty if the reply was cut off, or in a round of words only.
    pub calls: Vec<ToolCall>,
    /// The model had more to say than it may, or than may be posted.
    pub cut_off: bool,
    pub has_unparsed_call: bool,
    pub spoke_as_another: bool,
}

/// What the model may do once it has its tools' results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextRound {
    MayCallTools,
    WordsOnly,
}

/// What a request asks for.
pub(crate) enum Answer {
    Speech {
        /// Set for a persona's reply.
        rules: Option<Arc<ReplyRules>>,
        tools: Vec<ToolSpec>,
    },
    Json {
        /// The fields to send if the server refuses the schema.
        without_schema: Option<Map<String, Value>>,
    },
}

pub struct Exchange {
    model: Arc<Model>,
    timeouts: Timeouts,
    /// The model may reason without streaming all of it.
    hides_reasoning: bool,
    fields: Map<String, Value>,
    body: Bytes,
    answer: Answer,
    /// The latest reply, until its calls are answered.
    said: FinishedReply,
    has_spoken: bool,
    is_last: bool,
    /// One for each billable attempt of the latest send, with its start. They are kept here so
    /// that what a cancelled send had used is still known.
    readings: Vec<(Instant, ReplyProgress)>,
}

impl Exchange {
    pub(crate) fn new(
        model: Arc<Model>,
        timeouts: Timeouts,
        hides_reasoning: bool,
        fields: Map<String, Value>,
        answer: Answer,
    ) -> Self {
        Self {
            model,
            timeouts,
            hides_reasoning,
            body: serialise(&fields),
            fields,
            answer,
            said: FinishedReply::default(),
            has_spoken: false,
            is_last: false,
            readings: Vec::new(),
        }
    }

    /// Has an empty round count as an answer from now on, and not be asked for again.
    pub fn allow_silence(&mut self) {
        self.has_spoken = true;
    }

    /// Exactly what the next [`send`](Self::send) sends, retries included, unless the server
    /// refuses its schema.
    pub fn body(&self) -> Bytes {
        self.body.clone()
    }

    /// A charge for each attempt of the latest send that may be billed, however it ended. They
    /// are given once, so that a send which never began is not charged with those of the one before.
    pub fn take_charges(&mut self) -> Vec<Charge> {
        let charge = |(began, reading): (Instant, ReplyProgress)| {
            let spoke = reading.spoke.map(|it| it.end - it.start).unwrap_or_default();
            let silent =
                (reading.ended_at.unwrap_or_else(Instant::now) - began).saturating_sub(spoke);
            Charge {
                is_final: reading.finish.is_some() && reading.charge.is_final,
                unseen: if self.hides_reasoning { silent } else { Default::default() },
                ..reading.charge
            }
        };
        self.readings.drain(..).map(charge).collect()
    }

    /// The size of the latest send's prompt, counted once however many attempts were billed.
    pub fn prompt_tokens(&self) -> Option<u64> {
        self.readings.iter().map(|(_, it)| it.charge.usage.prompt).rfind(|&size| size > 0)
    }

    /// Asks for the next round. Dropping the future ends the call.
    pub fn send<'a>(
        &'a mut self,
        on: &'a mut (dyn FnMut(Delta) + Send),
    ) -> BoxFuture<'a, Result<Round, ModelError>> {
        Box::pin(async move {
            self.readings.clear();
            let (mut retries, mut was_empty) = (Retries::default(), false);
            let mut has_dropped_schema = false;
            loop {
                let Failed { error, retry, .. } = match self.attempt(on).await {
                    Ok(round) => {
                        // Only this proves that the schema was what the server objected to.
                        if has_dropped_schema {
                            self.model.note_schema_refusal();
                        }
                        return Ok(round);
                    }
                    Err(failed) => failed,
                };
                if error.may_be_about_schema() && self.drop_schema() {
                    has_dropped_schema = true;
                    continue;
                }
                let is_first_empty =
                    error == ModelError::Empty && !std::mem::replace(&mut was_empty, true);
                if !is_first_empty && !retries.wait(retry).await {
                    self.model.learn_from(&error, &self.answer);
                    return Err(error);
                }
            }
        })
    }

    /// Appends the latest reply as it came, and a result for each of its calls, in their order.
    pub fn answer(&mut self, results: Vec<ToolResult>, next: NextRound) {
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
        let results = if answered.is_empty() {
            Vec::new()
        } else {
            [turns, codec.results(&answered)].concat()
        };
        self.append(results, next);
    }

    /// Appends what the model has `said`, and a request to put that right. If the next reply opens
    /// under someone else's name too, only the name is taken off.
    pub fn ask_again(&mut self, said: &str, request: &str, next: NextRound) {
        let Answer::Speech { rules, tools } = &mut self.answer else { return };
        if let Some(rules) = rules.as_mut().map(Arc::make_mut) {
            rules.mends_opening = true;
            rules.headings.push(NOTHING_SAID.to_owned());
        }
        let said = Some(said.trim()).filter(|it| !it.is_empty()).unwrap_or(NOTHING_SAID);
        let turn = |role, text: &str| Turn { role, parts: vec![Part::Text(text.to_owned())] };
        let turns = vec![turn(TurnRole::Assistant, said), turn(TurnRole::User, request)];
        let turns =
            self.model.encode_turns(&Request { turns, tools: tools.clone(), ..Request::default() });
        self.append(turns, if self.is_last { NextRound::WordsOnly } else { next });
    }

    fn append(&mut self, turns: Vec<Value>, next: NextRound) {
        let (codec, is_last) = (self.model.dialect().codec(), next == NextRound::WordsOnly);
        if let Some(Value::Array(all)) = self.fields.get_mut(codec.turns_field()) {
            all.extend(turns);
        }
        if is_last && self.fields.contains_key("tools") {
            let (field, none) = codec.no_more_tools();
            self.fields.insert(field.into(), none);
            self.model.omit_from(&mut self.fields);
        }
        self.is_last = is_last;
        self.body = serialise(&self.fields);
    }

    fn rules(&self) -> Option<&Arc<ReplyRules>> {
        match &self.answer {
            Answer::Speech { rules, .. } => rules.as_ref(),
            Answer::Json { .. } => None,
        }
    }

    /// False if the request has no schema to drop.
    fn drop_schema(&mut self) -> bool {
        let Answer::Json { without_schema } = &mut self.answer else { return false };
        let Some(fields) = without_schema.take() else { return false };
        (self.body, self.fields) = (serialise(&fields), fields);
        true
    }

    /// One request. Its reading is kept unless it was turned away.
    async fn attempt(&mut self, on: &mut (dyn FnMut(Delta) + Send)) -> Result<Round, Failed> {
        let rules = self.rules().cloned();
        let mut cleaner = match &rules {
            Some(rules) => Cleaner::for_reply(rules, self.model.reasoning.lock().expected()),
            None => Cleaner::for_task(matches!(self.answer, Answer::Json { .. })),
        };
        self.said = FinishedReply::default();
        let said = self.call(&mut cleaner, on).await;
        let has_shown = !cleaner.shown().is_empty();
        let mut outcome = match said {
            Ok(said) => self.conclude(said, cleaner, on),
            Err(failed) => {
                // What has been shown stays, so it gets the words that were being held back.
                has_shown.then(|| cleaner.finish(true, on));
                Err(failed)
            }
        };
        // While they are shared, changing the rules would copy the prompt in them.
        drop(rules);
        if let (Ok(round), Answer::Speech { rules: Some(rules), .. }) = (&outcome, &mut self.answer)
        {
            let rules = Arc::make_mut(rules);
            rules.said_before.extend(["\n", &round.text]);
            rules.max_chars =
                rules.max_chars.map(|it| it.saturating_sub(round.text.chars().count()));
        }
        if let Some((_, reading)) = self.readings.last_mut() {
            reading.ended_at = Some(Instant::now());
        }
        if let Err(failed) = &mut outcome {
            self.readings.pop_if(|(_, it)| {
                !failed.may_be_billed && it.finish.is_none() && it.charge == Charge::default()
            });
            if has_shown {
                failed.retry = Retry::No;
            }
        }
        outcome
    }

    async fn call(
        &mut self,
        cleaner: &mut Cleaner<'_>,
        on: &mut (dyn FnMut(Delta) + Send),
    ) -> Result<FinishedReply, Failed> {
        let (_, reading) = self.readings.push_mut((Instant::now(), ReplyProgress::default()));
        let endpoint = match self.model.link() {
            Link::Remote(endpoint) => endpoint,
            Link::Starter(starter) => {
                let mut on_text = |text: &str| {
                    reading.charge.written.push_str(text);
                    cleaner.push(text, on);
                };
                *reading = starter.generate(self.body.clone(), &mut on_text).await?;
                return Ok(FinishedReply::default());
            }
        };
        let (codec, timeouts) = (endpoint.dialect.codec(), self.timeouts);
        let route = codec.route(self.model.chosen_id()?);
        let response = endpoint.post(&route, &self.body, timeouts.before_speech).await?;
        let turns = self.fields.get(codec.turns_field()).and_then(Value::as_array);
        let mut decoder = codec.decoder(turns.map_or(&[], Vec::as_slice));
        let retry = Retry::No;
        let mut listener =
            Listener { endpoint, timeouts, decoder: decoder.as_mut(), reading, cleaner, on, retry };
        listener.listen(response).await?;
        // A call at the end of a stream that we have left may not be whole.
        Ok(if cleaner.has_read_enough() { FinishedReply::default() } else { decoder.said() })
    }

    /// Makes a round of a reply that has come to its end.
    fn conclude(
        &mut self,
        mut said: FinishedReply,
        cleaner: Cleaner<'_>,
        on: &mut (dyn FnMut(Delta) + Send),
    ) -> Result<Round, Failed> {
        let reading = self.readings.last().map(|(_, reading)| reading);
        self.model.note_reply(cleaner.has_reasoned() || reading.is_some_and(|r| r.has_reasoned));
        let has_run_out = match reading.and_then(|reading| reading.finish) {
            Some(Finish::Whole) => false,
            Some(Finish::CutOff) => true,
            Some(Finish::Refused) => return Err(ModelError::Refusal.into()),
            Some(Finish::BadCall) => return Err(ModelError::BadToolCall.into()),
            Some(Finish::Overloaded) => {
                return Err(Failed { retry: Retry::Soon, ..ModelError::Broken.into() });
            }
            Some(Finish::Failed) | None => return Err(ModelError::Broken.into()),
        };
        let cleaned = cleaner.finish(has_run_out, on);
        self.model.reasoning.lock().note(cleaned.reasoning);
        // Not every server obeys the tool choice.
        if has_run_out || self.is_last {
            said.calls.clear();
        }
        let round = Round {
            calls: said.calls.iter().map(|each| each.call.clone()).collect(),
            cut_off: cleaned.cut.map_or(has_run_out, |cut| cut == Cut::TooLong),
            has_unparsed_call: cleaned.has_unparsed_call && self.rules().is_some(),
            spoke_as_another: cleaned.spoke_as_another,
            text: cleaned.text,
        };
        self.has_spoken |= !round.text.is_empty();
        let has_reason =
            !round.calls.is_empty() || round.has_unparsed_call || round.spoke_as_another;
        let may_stay_silent = self.rules().is_some_and(|rules| rules.silence.is_some());
        if !self.has_spoken && !has_reason && (round.cut_off || !may_stay_silent) {
            return Err(
                if round.cut_off { ModelError::AllowanceSpent } else { ModelError::Empty }.into()
            );
        }
        self.said = said;
        Ok(round)
    }
}

fn serialise(fields: &Map<String, Value>) -> Bytes {
    // JSON values under string keys always serialise.
    serde_json::to_vec(fields).unwrap_or_default().into()
}
