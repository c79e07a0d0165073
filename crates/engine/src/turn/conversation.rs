//! The model's side of a turn: its calls, their entry in the turn log, and the tools' results.

use tabane_domain::{ChannelRef, PersonaId, Phrase, ToolCall, ToolResult, phrase};
use tabane_llm::{NextRound, PriceSource, Round};
use tabane_prompt::{Lapse, cut_to, tokens};
use tabane_store::{Spent, TurnLogEntry};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::format::Part;
use super::lapse::Lapses;
use super::plan::Plan;
use super::state::Turn;
use crate::Result;
use crate::calls::{Attempt, Call, CallPermit, Meter, Payer, Requester};
use crate::tools::{Effects, TurnView};
use crate::turn_log::{LoggedTurn, Progress, Status, ToolUse, TurnRecord};

const MAX_TOOL_ROUNDS: usize = 5;
const MAX_CALLS_PER_ROUND: usize = 8;
const MAX_RESULT_TOKENS: usize = 6_000;
/// What a call and its result take up apart from their own text.
const CALL_TOKENS: usize = 20;
/// With less room than this, there is no point in another round of tools.
const MIN_TOOL_ROOM: usize = 200;

pub(super) struct Conversation<'a> {
    pub meter: Meter<'a>,
    request: GrowingRequest<'a>,
    effects: Effects,
    lapses: Lapses,
    pub is_cut_off: bool,
}

/// A turn's request to the model. The prompt is built once, and the tool loop only appends.
struct GrowingRequest<'a> {
    turn: &'a Turn<'a>,
    plan: Plan,
    tool_rounds: usize,
    /// What later rounds have added, in tokens of our estimate.
    appended: usize,
}

impl<'a> Conversation<'a> {
    pub fn begin(turn: &'a Turn<'a>, plan: Plan, permit: &'a CallPermit<'_>) -> Self {
        let payer = Payer { here: &turn.here, user: turn.here.payer_of(turn.request) };
        let request = GrowingRequest { turn, plan, tool_rounds: 0, appended: 0 };
        request.begin_log();
        Self {
            meter: Meter::new(&turn.turns.calls, permit, payer),
            request,
            effects: Effects::default(),
            lapses: Lapses::default(),
            is_cut_off: false,
        }
    }

    pub fn plan(&self) -> &Plan {
        &self.request.plan
    }

    /// The messages that tools have added to the reply.
    pub fn extras(&self) -> Vec<Part> {
        let files =
            self.effects.files.iter().map(|it| Part { file: Some(it.clone()), ..Part::default() });
        files
            .chain(self.effects.sticker.map(|it| Part { sticker: Some(it), ..Part::default() }))
            .collect()
    }

    /// Whether a tool has done what an answer would, so that words are not needed.
    fn has_answered_by_tool(&self) -> bool {
        self.effects.next_persona.is_some() || !self.effects.files.is_empty() || self.has_reacted()
    }

    pub fn has_reacted(&self) -> bool {
        self.effects.reactions > 0
    }

    /// Whether the model has said that a reaction is its whole answer.
    pub fn is_finished(&self) -> bool {
        self.effects.is_finished
    }

    /// Whom a tool has handed over to.
    pub fn next_persona(&self) -> Option<PersonaId> {
        self.effects.next_persona
    }

    pub fn may_use_tools(&self) -> bool {
        self.request.tool_rounds < MAX_TOOL_ROUNDS
    }

    pub fn take_notices(&mut self) -> Vec<Phrase> {
        let cut_off = self.is_cut_off.then(|| phrase!("turn-cut-off"));
        let unkept = self.lapses.has_left_promise.then(|| phrase!("turn-promise-unkept"));
        let notices = self.effects.notices.drain(..).chain(self.meter.warnings.drain(..));
        notices.chain(cut_off.or(unkept)).collect()
    }

    /// Calls the model, and adds its words to `text` as they come. `None` if it was cancelled.
    pub async fn call(
        &mut self,
        text: &watch::Sender<String>,
        cancel: &CancellationToken,
    ) -> Result<Option<Round>> {
        let round = self.meter.call(&mut self.request, text, cancel).await?;
        // Tools can take long, and other calls should not wait for room under a cap meanwhile.
        if round.as_ref().is_some_and(|round| !round.calls.is_empty()) {
            self.meter.settle_now().await?;
        }
        self.is_cut_off |= round.as_ref().is_some_and(|round| round.cut_off);
        Ok(round)
    }

    /// Adds a request to put the last round right, if it needs one. Gives whether it did.
    pub fn ask_again(&mut self, round: &Round) -> bool {
        let has_tools = !self.plan().report.tools.is_empty();
        let Some(lapse) = self.lapses.of_last_round(round, has_tools) else { return false };
        let correction = tabane_prompt::correction(&self.plan().scene, lapse);
        let may_call = lapse != Lapse::UnparsedCall && self.may_use_tools();
        let next = if may_call { NextRound::MayCallTools } else { NextRound::WordsOnly };
        self.request.plan.call.exchange.ask_again(&round.text, &correction, next);
        self.request.appended +=
            tokens::estimate(&round.text) + tokens::estimate(&correction) + CALL_TOKENS;
        self.request.count_appended();
        true
    }

    /// Runs a round's tool calls. Each gets a result, shortened so that the next request still
    /// fits. False if the turn has been stopped or taken back.
    pub async fn run_tools(&mut self, round: Round, cancel: &CancellationToken) -> bool {
        let GrowingRequest { turn, plan, tool_rounds, appended } = &mut self.request;
        if !turn.commitment.commit() {
            return false;
        }
        self.lapses.note_tool_round(&round);
        let size = |call: &ToolCall| tokens::estimate(&call.arguments) + CALL_TOKENS;
        *tool_rounds += 1;
        *appended += tokens::estimate(&round.text) + round.calls.iter().map(size).sum::<usize>();
        let room = plan.scene.capacity.room().saturating_sub(plan.report.uncorrected_tokens);
        let view = TurnView {
            id: turn.id,
            here: &turn.here,
            request: turn.request,
            scene: &plan.scene,
            report: &plan.report,
            model: &plan.call.model,
            is_private: plan.is_private,
            cancel: turn.cancel,
        };
        let mut results = Vec::new();
        for (index, call) in round.calls.iter().enumerate() {
            let mut result = match index {
                _ if cancel.is_cancelled() => return false,
                ..MAX_CALLS_PER_ROUND => turn.turns.tools.run(view, &mut self.effects, call).await,
                _ => ToolResult {
                    text: "Too many calls at once. This one was not run.".to_owned(),
                    is_error: true,
                },
            };
            if let Some(roll) = self.effects.roll.take() {
                result = turn.show_roll(roll, result).await;
            }
            let share = room.saturating_sub(*appended) / (round.calls.len() - index);
            result.text = cut_to(&result.text, share.min(MAX_RESULT_TOKENS));
            *appended += tokens::estimate(&result.text);
            let tool_use = ToolUse { call: call.clone(), result: result.clone() };
            turn.turns.turn_log.add_tool_use(
                turn.id,
                tool_use,
                &std::mem::take(&mut self.effects.quoted),
            );
            turn.worker.note_progress(turn.here.at());
            results.push(result);
        }
        let is_last =
            *tool_rounds == MAX_TOOL_ROUNDS || room.saturating_sub(*appended) < MIN_TOOL_ROOM;
        plan.call
            .exchange
            .answer(results, if is_last { NextRound::WordsOnly } else { NextRound::MayCallTools });
        self.request.count_appended();
        if self.has_answered_by_tool() {
            self.request.plan.call.exchange.allow_silence();
        }
        true
    }
}

impl GrowingRequest<'_> {
    fn count_appended(&mut self) {
        let Plan { call, report, scene, .. } = &mut self.plan;
        call.prompt_tokens = report.tokens() + scene.capacity.corrected(self.appended);
        call.uncorrected_tokens = None;
    }

    /// Makes the plan's request the one that inspection shows for this turn.
    fn begin_log(&self) {
        let Turn { turns, here, request, id, began, .. } = self.turn;
        let Plan { call, scene, report, provenance, is_private, .. } = &self.plan;
        let record = TurnRecord {
            model: call.model.name().to_owned(),
            persona: scene.persona.name.clone(),
            report: report.clone(),
            status: Status::running(request.cause.as_ref()),
            switched_off: here.settings().switched_off.clone(),
            prices: call.info.prices,
            is_price_assumed: call.info.price_source == PriceSource::Assumed,
            private_to: is_private.then_some(request.asker.id),
            limited_to: here.hides_past().then_some(request.asker.id),
            ..TurnRecord::default()
        };
        let ChannelRef { server, channel } = here.at();
        let entry = TurnLogEntry { id: *id, server, channel, persona: request.persona };
        let turn = LoggedTurn { entry, request: call.exchange.body(), record };
        turns.turn_log.begin(turn, provenance.clone(), *began);
        self.turn.worker.note_progress(self.turn.here.at());
    }
}

impl Requester for GrowingRequest<'_> {
    fn call(&mut self) -> &mut Call {
        &mut self.plan.call
    }

    /// A turn can start over only until its request has grown: a tool cannot be run again.
    fn may_start_over(&self) -> bool {
        self.appended == 0
    }

    async fn start_over(&mut self, attempt: &Attempt) -> Result<()> {
        self.plan = self.turn.plan_again(attempt).await?;
        self.begin_log();
        Ok(())
    }

    fn on_sending(&self) {
        self.turn.turns.turn_log.update(self.turn.id, |it| {
            it.request = self.plan.call.exchange.body();
            it.record.status.reach(Progress::Sent);
        });
    }

    fn on_spent(&self, spent: Spent) {
        self.turn.turns.turn_log.update(self.turn.id, |it| it.record.add_spent(spent));
    }
}
