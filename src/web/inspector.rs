//! Turns and spending, as the engine accounts for them.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::{Extension, Json};
use serde::Deserialize;

use super::chat::Said;
use super::places::Visit;
use super::{App, Refusal};
use crate::domain::{Locale, TurnId, phrase};
use crate::engine::inspection::{Inspection, Ledger};

pub async fn next(
    State(app): State<Arc<App>>,
    visit: Visit,
    Json(draft): Json<Said>,
) -> Result<Json<Inspection>, Refusal> {
    let inspecting = async {
        let persona = draft.persona.ok_or(phrase!("persona-gone"))?;
        app.engine.inspect_next(&visit.caller, persona, draft.checked()?).await
    };
    inspecting.await.map(Json).map_err(|failure| visit.refusal(failure))
}

#[derive(Deserialize)]
pub struct Kept {
    turn: TurnId,
}

pub async fn kept(
    State(app): State<Arc<App>>,
    visit: Visit,
    Query(Kept { turn }): Query<Kept>,
) -> Result<Json<Inspection>, Refusal> {
    let inspection = app.engine.inspect_kept(visit.caller.at, turn).await;
    inspection.map(Json).map_err(|failure| visit.refusal(failure))
}

pub async fn spending(
    State(app): State<Arc<App>>,
    Extension(locale): Extension<Locale>,
) -> Result<Json<Ledger>, Refusal> {
    app.engine.ledger(locale).await.map(Json).map_err(|failure| Refusal::of(failure, locale))
}
