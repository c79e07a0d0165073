//! Turns, memory and spending, as the engine accounts for them.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};
use tabane_domain::{ChapterId, Locale, NoteId, TurnId, phrase};
use tabane_engine::{Basis, Inspection, Ledger, LoggedTurn, MemoryQuery, MemoryView};
use tabane_prompt::Source;

use crate::chat::Said;
use crate::visit::Visit;
use crate::{App, Refusal};

/// A logged turn in a list.
pub fn listed(LoggedTurn { entry, record, .. }: &LoggedTurn, locale: Locale) -> Value {
    json!({
        "id": entry.id,
        "time": entry.id.began_at(),
        "persona": record.persona,
        "tokens": record.report.tokens(),
        "cost": record.cost,
        "status": record.status.text(locale),
    })
}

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
    let inspection =
        app.engine.inspector().inspect_logged(visit.caller.at, turn, visit.caller.locale).await;
    inspection.map(Json).map_err(|failure| visit.refusal(failure))
}

pub async fn memory(
    State(app): State<Arc<App>>,
    visit: Visit,
    Query(query): Query<MemoryQuery>,
) -> Result<Json<MemoryView>, Refusal> {
    let view = app.engine.inspector().memory(&visit.caller, &query).await;
    view.map(Json).map_err(|failure| visit.refusal(failure))
}

#[derive(Deserialize)]
pub struct SourceQuery {
    note: Option<NoteId>,
    chapter: Option<ChapterId>,
}

pub async fn sources(
    State(app): State<Arc<App>>,
    visit: Visit,
    Query(SourceQuery { note, chapter }): Query<SourceQuery>,
) -> Result<Json<Basis>, Refusal> {
    let source = note.map(Source::Note).or(chapter.map(Source::Chapter)).unwrap_or(Source::Text);
    let basis = app.engine.inspector().source_messages(visit.caller.at, source).await;
    basis.map(Json).map_err(|failure| visit.refusal(failure))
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
