//! The check of the models at a start.

use std::sync::Arc;
use std::time::Duration;

use tabane_domain::{Phrase, phrase};
use tabane_llm::{Model, ModelError, Models};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::report::{Report, model_failure};
use crate::settings::General;

/// How long the start waits for the model's check. After that, the check can only warn.
const MODEL_TIMEOUT: Duration = Duration::from_secs(3);

/// Fails only for a mistake in the default model's settings, which no waiting would mend.
pub async fn check_models(
    models: &Models,
    general: &General,
    report: &Report,
    stop: &CancellationToken,
) -> Result<(), Phrase> {
    let default = models.get(None);
    let check = |model: &Arc<Model>| {
        let (model, general, report) = (model.clone(), general.clone(), report.clone());
        let models = models.clone();
        async move {
            match model.check().await {
                Ok(()) => report.working_model(&model, &general).await,
                Err(error @ ModelError::UnknownModel { .. }) => {
                    let failure = model_failure(&models, &model, &error);
                    report.unlisted_model(&model, &failure, &general).await
                }
                Err(error) => {
                    let problem = model_failure(&models, &model, &error);
                    if is_mistake(&error) {
                        return Err(problem);
                    }
                    report.warning(&phrase!("run-model-down", problem = problem));
                }
            }
            Ok(())
        }
    };
    let in_background = |checking| {
        let report = report.clone();
        let checking: futures_util::future::BoxFuture<Result<(), Phrase>> = checking;
        let warning = async move { checking.await.unwrap_or_else(|it| report.warning(&it)) };
        tokio::spawn(stop.clone().run_until_cancelled_owned(warning));
    };
    // A starter model that nobody has chosen yet is not worth its download.
    let others = models.in_use().filter(|it| !Arc::ptr_eq(it, default) && !it.is_starter());
    others.for_each(|model| in_background(Box::pin(check(model))));
    let mut checking = Box::pin(check(default));
    match timeout(MODEL_TIMEOUT, &mut checking).await {
        Ok(outcome) => return outcome,
        Err(_) => in_background(checking),
    }
    Ok(())
}

fn is_mistake(error: &ModelError) -> bool {
    use ModelError::{BadKey, NoKey, NoModel};
    matches!(error, BadKey | NoKey { .. } | NoModel)
}
