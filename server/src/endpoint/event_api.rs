//! Public events, as JSON and as CSV. docs/hosting/api.md describes them.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use counterstack_shared::net::RoomName;
use counterstack_shared::tournament::report;
use serde_json::Value;

use super::api::{Problem, path_of};
use crate::event_record::EventRecord;
use crate::shelf::Catalogue;

pub(super) fn router(events: Catalogue) -> Router {
    Router::new()
        .route("/api/events/{room}", get(event))
        .route("/api/events/{room}/standings.csv", get(standings))
        .route("/api/events/{room}/matches.csv", get(matches))
        .with_state(events)
}

/// A private event is answered as one that does not exist, since its room's name is its password.
fn find(events: &Catalogue, room: &str) -> Result<Arc<EventRecord>, Problem> {
    let missing = || {
        Problem(
            StatusCode::NOT_FOUND,
            "there is no public event in that room".to_owned(),
        )
    };
    events.public(&RoomName::new(room)).ok_or_else(missing)
}

async fn event(
    State(events): State<Catalogue>,
    Path(room): Path<String>,
) -> Result<Json<Value>, Problem> {
    let record = find(&events, &room)?;
    let link = |take| path_of(&record.id.replay(take));
    Ok(Json(report::json(
        &record.tournament,
        record.room.as_str(),
        &link,
    )))
}

fn as_csv(text: String) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], text)
}

async fn standings(
    State(events): State<Catalogue>,
    Path(room): Path<String>,
) -> Result<impl IntoResponse, Problem> {
    Ok(as_csv(report::standings_csv(
        &find(&events, &room)?.tournament,
    )))
}

async fn matches(
    State(events): State<Catalogue>,
    Path(room): Path<String>,
) -> Result<impl IntoResponse, Problem> {
    let record = find(&events, &room)?;
    let link = |take| path_of(&record.id.replay(take));
    Ok(as_csv(report::matches_csv(&record.tournament, &link)))
}
