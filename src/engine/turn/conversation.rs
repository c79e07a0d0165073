//! The model's side of a turn: its calls, what each costs, and the tool loop, which only appends.

use std::collections::BTreeSet;
use std::time::Instant;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{Turn, record_stage};
use crate::domain::{ExpressionId, Phrase, Reach, ToolCall, ToolResult, Usage, phrase};
use crate::engine::plan::Choices;
use crate::engine::rooms::Window;
use crate::engine::spending::{self, Reservation};
use crate::engine::tools::{self, Effects};
use crate::engine::{KeptTurn, Plan, Result, ToolUse, TurnRecord};
use crate::llm::{Delta, ModelError, Round};
use crate::prompt::{cut_to, tokens};
use crate::store::{KeptEntry, Spent, Tx};

const MOST_TOOL_ROUNDS: usize = 5;
const MOST_CALLS_PER_ROUND: usize = 8;
const LONGEST_RESULT_TOKENS: usize = 6_000;
/// What a call and its result take up apart from their own text.
const CALL_TOKENS: usize = 20;
/// With less room than this, there is no point in another round of tools.
const LEAST_TOOL_ROOM: usize = 200;

pub(super) struct Conversation<'a> {
    turn: &'a Turn<'a>,
    window: Window,
    choices: Choices,
    plan: Plan,
    /// Of all rounds so far.
    text: String,
    effects: Effects,
    /// What the tool loop has added to the request, in tokens of our estimate.
    appended: usize,
    /// The latest call. The turn settles it together with its other records.
    unsettled: Option<(Reservation, Spent)>,
    notices: Vec<Phrase>,
}

impl<'a> Conversation<'a> {
    /// `None` if the turn was cancelled, or every message is gone.
    pub async fn begin(turn: &'a Turn<'a>, window: Window) -> Result<Option<Self>> {
        let choices = Choices::default();
        let planning = turn.engine.plan(turn.site, turn.ask, window.clone(), &choices);
        let Some(plan) = turn.cancel.run_until_cancelled(planning).await.transpose()? else {
            return Ok(None);
        };
        record_stage("prepare", turn.began);
        let is_moot = !turn.ask.triggers.is_empty() && plan.scene.history.is_empty();
        let (text, effects, appended, unsettled, notices) = Default::default();
        Ok((!is_moot).then_some(Self {
            turn,
            window,
            choices,
            plan,
            text,
            effects,
            appended,
            unsettled,
            notices,
        }))
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn sticker(&self) -> Option<ExpressionId> {
        self.effects.sticker
    }

    pub fn take_notices(&mut self) -> Vec<Phrase> {
        self.effects.notices.drain(..).chain(self.notices.drain(..)).collect()
    }

    /// Writes the reply so far into `live` as it comes.
    pub async fn run(
        &mut self,
        live: watch::Sender<String>,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let Some(mut round) = self.first_round(&live, cancel).await? else { return Ok(()) };
        for rounds in 1..=MOST_TOOL_ROUNDS {
            if round.calls.is_empty() {
                break;
            }
            self.use_tools(round, rounds == MOST_TOOL_ROUNDS, cancel).await;
            match self.call(&live, cancel).await? {
                Some(next) => round = next.map_err(|error| error.phrase())?,
                None => return Ok(()),
            }
        }
        Ok(())
    }

    /// Until a tool has run or a word has been shown, the turn can start over: with a prompt that
    /// suits what a refusal taught us about the model, or with the fallback model.
    async fn first_round(
        &mut self,
        live: &watch::Sender<String>,
        cancel: &CancellationToken,
    ) -> Result<Option<Round>> {
        let (engine, mut cured) = (self.turn.engine, Vec::new());
        loop {
            self.keep();
            let error = match self.call(live, cancel).await? {
                None => return Ok(None),
                Some(Ok(round)) => return Ok(Some(round)),
                Some(Err(error)) => error,
            };
            let is_new = !cured.contains(&std::mem::discriminant(&error));
            cured.push(std::mem::discriminant(&error));
            let fallback =
                engine.parts().models.fallback().filter(|it| it.name() != self.plan.model.name());
            match error {
                _ if !self.text.is_empty() => return Err(error.phrase().into()),
                ModelError::Overflow { .. } if is_new => {
                    self.choices.most_tokens = Some(self.plan.report.tokens() * 3 / 4);
                }
                ModelError::ToolsUnsupported
                | ModelError::VisionUnsupported
                | ModelError::TemperatureUnsupported
                    if is_new => {}
                _ if error.may_fall_back() && fallback.is_some() => {
                    tracing::warn!(
                        model = self.plan.model.name(),
                        cause = error.phrase().key(),
                        "using the fallback model"
                    );
                    self.choices = Choices { model: fallback.cloned(), ..Choices::default() };
                    cured.clear();
                }
                _ => return Err(error.phrase().into()),
            }
            self.plan = engine
                .plan(self.turn.site, self.turn.ask, self.window.clone(), &self.choices)
                .await?;
        }
    }

    /// One request, within the caps. `None` if it was cancelled.
    async fn call(
        &mut self,
        live: &watch::Sender<String>,
        cancel: &CancellationToken,
    ) -> Result<Option<std::result::Result<Round, ModelError>>> {
        let Turn { engine, site, ask, id, .. } = *self.turn;
        if self.unsettled.is_some() {
            let mut tx = engine.store().write_quickly().await?;
            let warnings = self.settle(&mut tx).await?;
            tx.commit().await?;
            self.notices.extend(warnings);
        }
        if cancel.is_cancelled() {
            return Ok(None);
        }
        let Plan { model, facts, scene, report, exchange, .. } = &mut self.plan;
        let prompt = (report.tokens() + scene.capacity.corrected(self.appended)) as u64;
        let most = Usage { prompt, output: facts.reply_tokens as u64, ..Usage::default() };
        let reservation =
            engine.reserve(site, ask.asker.id, (model.name(), facts.prices), most).await?;
        engine.0.unwritten_turns.update(id, |kept, _| kept.request = exchange.body());

        let (began, earlier) = (Instant::now(), self.text.len());
        let mut show = |delta| {
            live.send_modify(|text| match delta {
                Delta::Text(more) if text.len() == earlier && earlier > 0 => {
                    text.extend(["\n\n", more.trim_start()])
                }
                Delta::Text(more) => text.push_str(&more),
                Delta::Retract => text.truncate(earlier),
            });
        };
        let outcome = cancel.run_until_cancelled(exchange.send(&mut show)).await;
        record_stage("model", began);
        let output = tokens::estimate(&live.borrow()[earlier..]) as u64;
        if let Some(Err(ModelError::Refusal)) = outcome {
            show(Delta::Retract);
        }
        self.text.clone_from(&live.borrow());

        // A call that was cut short is billed too, but one that was turned away is not.
        let was_taken = output > 0 || !matches!(outcome, Some(Err(_)));
        let spent =
            spending::spent(exchange, facts.prices, was_taken.then_some(Usage { output, ..most }));
        if let (Some(reported), 0, true) =
            (exchange.prompt_tokens(), self.appended, scene.pictures.is_empty())
        {
            engine.0.calibration.learn(
                model.name(),
                site.server.id,
                report.uncorrected_tokens,
                reported,
            );
        }
        engine.0.unwritten_turns.update(id, |kept, _| {
            kept.record.usage += spent.usage;
            let is_known = facts.prices.is_some() || spent.cost.0 > 0;
            kept.record.cost = is_known.then(|| spent.cost + kept.record.cost.unwrap_or_default());
        });
        self.unsettled = Some((reservation, spent));
        if let Some(Ok(Round { cut_off: true, .. })) = outcome {
            self.notices.push(phrase!("turn-cut-off"));
        }
        Ok(outcome)
    }

    pub async fn settle(&mut self, tx: &mut Tx) -> Result<Vec<Phrase>> {
        match self.unsettled.take() {
            Some((reservation, spent)) => reservation.settle(tx, spent).await,
            None => Ok(Vec::new()),
        }
    }

    /// Every call gets a result, shortened so that the next request still fits.
    async fn use_tools(&mut self, round: Round, is_last: bool, cancel: &CancellationToken) {
        let size = |call: &ToolCall| tokens::estimate(&call.arguments) + CALL_TOKENS;
        self.appended +=
            tokens::estimate(&round.text) + round.calls.iter().map(size).sum::<usize>();
        let room =
            self.plan.scene.capacity.room().saturating_sub(self.plan.report.uncorrected_tokens);
        let mut results = Vec::new();
        for (index, call) in round.calls.iter().enumerate() {
            let mut result = match index {
                _ if cancel.is_cancelled() => return,
                ..MOST_CALLS_PER_ROUND => {
                    tools::run(self.turn, &self.plan, &mut self.effects, call).await
                }
                _ => ToolResult {
                    text: "Too many calls at once. This one was not run.".to_owned(),
                    is_error: true,
                },
            };
            let share = room.saturating_sub(self.appended) / (round.calls.len() - index);
            result.text = cut_to(&result.text, share.min(LONGEST_RESULT_TOKENS));
            self.appended += tokens::estimate(&result.text);
            let quoted = std::mem::take(&mut self.effects.quoted);
            self.turn.engine.0.unwritten_turns.update(self.turn.id, |kept, holds| {
                kept.record.tool_uses.push(ToolUse { call: call.clone(), result: result.clone() });
                kept.record.sources.extend(quoted.iter().map(|message| message.channel));
                holds.extend(quoted.iter().flat_map(|it| [it.id.0, it.channel.0, it.author.id.0]));
            });
            results.push(result);
        }
        self.plan
            .exchange
            .answer(results, is_last || room.saturating_sub(self.appended) < LEAST_TOOL_ROOM);
    }

    /// Makes the plan's request the one that inspection shows for this turn.
    fn keep(&self) {
        let Turn { engine, site, ask, id, .. } = *self.turn;
        let Plan { model, facts, scene, report, exchange, is_private, .. } = &self.plan;
        let documents = site.documents_for(ask.persona).filter(|_| !scene.passages.is_empty());
        let reaches =
            scene.memories.iter().map(|it| it.item.reach).chain(documents.map(|it| it.reach));
        let reasoned = || scene.conditioning.iter().filter(|it| it.reason.is_some());
        let sources: BTreeSet<_> = (scene.messages().map(|message| message.channel))
            .chain(reaches.filter_map(Reach::channel))
            .chain(scene.elsewhere.iter().map(|it| it.channel))
            .chain(reasoned().map(|it| it.channel))
            .chain(scene.blocks.iter().filter(|it| it.reason.is_some()).filter_map(|it| it.origin))
            .collect();
        let people = (scene.participants.iter().map(|it| it.person.account.id))
            .chain(scene.memories.iter().filter_map(|it| it.item.taught_by))
            .chain(reasoned().map(|it| it.by));
        let holds: BTreeSet<_> = (scene.messages().flat_map(|it| [it.id.0, it.author.id.0]))
            .chain(people.map(i64::from))
            .chain(sources.iter().map(|channel| channel.0))
            .chain([site.server.id.0, site.place.id.0])
            .collect();

        let record = TurnRecord {
            model: model.name().to_owned(),
            persona: scene.persona.name.clone(),
            report: report.clone(),
            prices: facts.prices,
            sources: sources.into_iter().collect(),
            private_to: is_private.then_some(ask.asker.id),
            ..TurnRecord::default()
        };
        let entry =
            KeptEntry { id, server: site.server.id, channel: site.place.id, persona: ask.persona };
        engine.0.unwritten_turns.begin(
            KeptTurn { entry, request: exchange.body(), record },
            holds.into_iter().collect(),
            self.turn.began,
        );
    }
}
