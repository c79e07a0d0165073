//! What to try after a call has failed: a request that suits what the failure taught us about the
//! model, or the fallback model.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use tabane_llm::{Model, ModelError, Models};

use super::Call;

/// How a request departs from what the settings would choose.
#[derive(Default)]
pub(crate) struct Attempt {
    pub model: Option<Arc<Model>>,
    /// After an overflow, the most tokens that the prompt may have.
    pub max_prompt_tokens: Option<usize>,
    /// The kinds of error met so far. Each is mended only once for a model.
    errors: Vec<Discriminant<ModelError>>,
}

impl Attempt {
    /// Becomes the attempt that follows `error`. False if there is nothing more to try.
    pub(super) async fn advance(
        &mut self,
        error: &ModelError,
        failed: &Call,
        models: &Models,
    ) -> bool {
        let is_new = !self.errors.contains(&discriminant(error));
        self.errors.push(discriminant(error));
        let fallback = models.fallback().filter(|it| it.name() != failed.model.name());
        match error {
            ModelError::Overflow { .. } if is_new => {
                self.max_prompt_tokens = Some(failed.prompt_tokens * 3 / 4)
            }
            ModelError::ToolsUnsupported
            | ModelError::VisionUnsupported
            | ModelError::TemperatureUnsupported
            | ModelError::SamplerUnsupported { .. }
                if is_new => {}
            ModelError::AllowanceSpent if is_new && has_more_room(failed).await => {}
            ModelError::Rejected { .. } if is_new && must_reason(failed).await => {}
            _ if error.may_fall_back() && fallback.is_some() => {
                let (model, cause) = (failed.model.name(), error.phrase());
                tracing::warn!(model, cause = cause.key(), "using the fallback model");
                *self = Self { model: fallback.cloned(), ..Self::default() };
            }
            _ => return false,
        }
        true
    }
}

/// Whether a new request would leave more of its allowance for words than this one did.
async fn has_more_room(failed: &Call) -> bool {
    let (then, now) = (failed.info, failed.model.info().await);
    now.reply_tokens > then.reply_tokens || now.skips_reasoning && !then.skips_reasoning
}

/// Whether the server has just refused to have the model's reasoning switched off.
async fn must_reason(failed: &Call) -> bool {
    failed.info.skips_reasoning && !failed.model.info().await.skips_reasoning
}
