//! Turns and spending, as the engine accounts for them.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::{Extension, Json};
use serde::Deserialize;
use tabane_domain::{Locale, TurnId, phrase};
use tabane_engine::{Inspection, Ledger};

use crate::chat::Said;
use crate::visit::Visit;
use crate::{App, Refusal};

pub async fn next(
    State(app): State<Arc<App>>,
    visit: Visit,
    Json(draft): Json<Said>,
) -> Result<Json<Inspection>, Refusal> {
    let inspecting = async {
        let persona = draft.persona.ok_or(phrase!("persona-gone"))?;
        app.engine.inspector().inspect_next(&visit.caller, persona, draft.checked()?).await
    };
    inspecting.await.map(Json).map_err(|failure| visit.refusal(failure))
}

#[derive(Deserialize)]
pub struct TurnQuery {
    turn: TurnId,
}

pub async fn logged(
    State(app): State<Arc<App>>,
    visit: Visit,
    Query(TurnQuery { turn }): Query<TurnQuery>,
) -> Result<Json<Inspection>, Refusal> {
    let inspection = app.engine.inspector().inspect_logged(visit.caller.at, turn).await;
    inspection.map(Json).map_err(|failure| visit.refusal(failure))
}

pub async fn spending(
    State(app): State<Arc<App>>,
    Extension(locale): Extension<Locale>,
) -> Result<Json<Ledger>, Refusal> {
    app.engine
        .inspector()
        .ledger(locale)
        .await
        .map(Json)
        .map_err(|failure| Refusal::of(failure, locale))
}
