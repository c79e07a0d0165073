//! What goes into planning a request and what comes out, and how a scene is fitted to its model.

use std::sync::Arc;

use tabane_domain::{Layout, Provenance, Shared, tool_name};
use tabane_llm::{Model, ModelInfo};
use tabane_prompt::{Capacity, Prompt, Report, Scene};

use crate::Result;
use crate::calls::{Attempt, Call, Calls};
use crate::context::ChannelContext;
use crate::gather::{GatherInput, Gathered, Gatherer, gather};
use crate::request::TurnRequest;
use crate::services::Services;
use crate::tools::{Tools, withhold_unless_needed};
use crate::windows::Window;

pub(crate) struct Planner {
    pub services: Shared<Services>,
    pub gatherer: Gatherer,
    pub tools: Arc<Tools>,
    pub calls: Arc<Calls>,
}

pub(crate) struct PlanInput<'a> {
    pub here: &'a ChannelContext,
    pub request: &'a TurnRequest,
    pub window: Window,
    pub attempt: &'a Attempt,
    /// A layout in place of the one, or the preset, that the settings choose.
    pub layout: Option<Layout>,
}

/// A turn that is ready to be sent, or to be looked at.
pub struct Plan {
    pub call: Call,
    pub scene: Scene,
    pub report: Arc<Report>,
    pub(crate) provenance: Provenance,
    /// Whether the model has reported usage, by which the token counts are corrected.
    pub is_calibrated: bool,
    /// The asker is hidden, so this holds what nobody else's turn may.
    pub(crate) is_private: bool,
}

/// The model that a request is made for.
pub(super) struct Target {
    model: Arc<Model>,
    info: ModelInfo,
    /// The model's tokens for each of our estimate's. `None` until it has reported once.
    pub scale: Option<f64>,
}

impl Planner {
    /// Chooses the model. On a model's first use, this asks the provider about it.
    pub(super) async fn target(&self, input: &PlanInput<'_>) -> Target {
        let chosen = || input.here.model(&self.services.models, input.request.persona);
        let model = input.attempt.model.as_ref().unwrap_or_else(chosen).clone();
        let info = model.info().await;
        Target {
            scale: self.calls.calibration.scale(model.name(), input.here.server.id),
            info,
            model,
        }
    }

    pub(super) async fn gather(&self, input: PlanInput<'_>, target: &Target) -> Result<Gathered> {
        let PlanInput { here, request, window, attempt, layout } = input;
        let Target { model, info, scale } = target;
        let preset = here.preset(request.persona).filter(|_| layout.is_none()).cloned();
        let layout = layout.unwrap_or(match model.is_starter() || preset.is_some() {
            // The starter model gets the classic layout, since it copies whatever follows the
            // question rather than answering it. A preset has an order of its own.
            true => Layout::Classic,
            false => here.settings().layout.unwrap_or(self.services.policy.layout),
        });
        let keeps_story = here.keeps_story(&self.services.models);
        let input =
            GatherInput { gatherer: &self.gatherer, here, request, info, layout, keeps_story };
        let (gathered, tools) =
            tokio::join!(gather(&input, window), self.tools.offered(here, info));
        let mut gathered = gathered?;
        let sampling = here.sampling(request.persona);
        let reply_tokens = info.reply_tokens_for(&sampling);
        let max_context = attempt.max_prompt_tokens.map_or(usize::MAX, |it| it + reply_tokens);
        let scene = &mut gathered.scene;
        scene.tools = tools;
        withhold_unless_needed(scene);
        if here.documents_for(request.persona).next().is_none() {
            scene.tools.retain(|tool| tool.name != tool_name::SEARCH_DOCUMENTS);
        }
        scene.has_hourly_clock = model.is_starter();
        (scene.sampling, scene.preset) = (sampling, preset);
        let message_length = here.front()?.pace().message_length;
        scene.max_reply_chars = message_length.checked_mul(self.services.policy.max_reply_messages);
        scene.capacity = Capacity {
            context_tokens: info.context_tokens.min(max_context),
            reply_tokens,
            scale: scale.unwrap_or(1.0),
        };
        Ok(gathered)
    }
}

impl Target {
    pub async fn encode(&self, scene: &Scene, Prompt { request, report }: &Prompt) -> Call {
        let info = ModelInfo { reply_tokens: request.reply_tokens, ..self.info };
        let mut call = Call::encode(self.model.clone(), info, request, report.tokens()).await;
        // A prompt with pictures does not calibrate: their cost differs too much between models.
        call.uncorrected_tokens = scene.pictures.is_empty().then_some(report.uncorrected_tokens);
        call
    }
}
