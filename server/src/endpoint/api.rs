//! The read-only JSON API, and the replays that have a link. docs/hosting/api.md describes them.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use counterstack_shared::TICKS_PER_SECOND;
use counterstack_shared::files::REPLAY_EXTENSION;
use counterstack_shared::net::{
    BestRun, Board, EventId, PAGE_ROWS, RatedSet, Refusal, ReplayId, Standing,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::event_api;
use crate::shelf::Catalogue;
use crate::store::Reader;

pub(super) struct Problem(pub(super) StatusCode, pub(super) String);

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::RecordsAway => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::NOT_FOUND,
        };
        Self(status, refusal.to_string())
    }
}

impl From<QueryRejection> for Problem {
    fn from(rejection: QueryRejection) -> Self {
        Self(StatusCode::BAD_REQUEST, rejection.body_text())
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

/// A server with no ladder has only its events.
pub(super) fn router(reader: Option<Reader>, events: Catalogue) -> Router {
    let ladder = Router::new()
        .route("/api/leaderboard", get(leaderboard))
        .route("/api/matches", get(matches))
        .route("/api/players/{id}", get(player));
    Router::new()
        .route(
            "/api/{*other}",
            get(async || Problem(StatusCode::NOT_FOUND, "there is no such route".to_owned())),
        )
        .route("/replays/{file}", get(replay))
        .with_state((reader.clone(), events.clone()))
        .merge(reader.map(|it| ladder.with_state(it)).unwrap_or_default())
        .merge(event_api::router(events))
}

pub(super) fn path_of(replay: &ReplayId) -> String {
    format!("/replays/{replay}.{REPLAY_EXTENSION}")
}

fn of_standing(standing: &Standing) -> Value {
    json!({
        "id": standing.player,
        "name": standing.name,
        "rating": standing.rating,
        "provisional": standing.provisional,
        "rank": standing.rank(),
        "wins": standing.wins,
        "losses": standing.losses,
    })
}

fn of_run(board: Board, run: &BestRun) -> Value {
    let mut entry =
        json!({ "id": run.player, "name": run.name, "at": run.at, "replay": path_of(&run.replay) });
    match board {
        Board::Sprint => entry["seconds"] = json!(run.result as f64 / f64::from(TICKS_PER_SECOND)),
        _ => entry["score"] = json!(run.result),
    }
    entry
}

fn of_set(set: &RatedSet) -> Value {
    let sides = set.sides.each_ref();
    json!({
        "id": set.number,
        "kind": set.board,
        "at": set.ended_at,
        "players": sides.map(|side| &side.name),
        "winners": Vec::from_iter((!set.void).then_some(&sides[0].name)),
        "player_ids": sides.map(|side| side.player),
        "rounds": sides.map(|side| side.rounds),
        "ratings_before": sides.map(|side| side.before),
        "ratings_after": sides.map(|side| side.after),
        "walkover": set.walkover,
        "void": set.void,
        "replay": path_of(&set.replay()),
    })
}

#[derive(Deserialize)]
struct BoardPage {
    #[serde(default)]
    kind: Board,
    season: Option<u32>,
    page: Option<std::num::NonZeroU32>,
}

async fn leaderboard(
    State(reader): State<Reader>,
    query: Result<Query<BoardPage>, QueryRejection>,
) -> Result<Json<Value>, Problem> {
    let Query(BoardPage { kind, season, page }) = query?;
    let page = page.map_or(1, u32::from);
    let leaders = reader.leaders(kind, season, page - 1).await?;
    let runs = leaders.runs.iter().map(|run| of_run(kind, run));
    let players = Vec::from_iter(leaders.standings.iter().map(of_standing).chain(runs));
    let (name, season) = (kind.name(), leaders.season);
    let next = (players.len() == PAGE_ROWS).then(|| {
        format!(
            "/api/leaderboard?kind={name}&season={season}&page={}",
            page + 1
        )
    });
    Ok(Json(
        json!({ "kind": kind, "season": season, "players": players, "next": next }),
    ))
}

#[derive(Deserialize)]
struct MatchPage {
    player: Option<i64>,
    before: Option<i64>,
}

async fn matches(
    State(reader): State<Reader>,
    query: Result<Query<MatchPage>, QueryRejection>,
) -> Result<Json<Value>, Problem> {
    let Query(MatchPage { player, before }) = query?;
    let sets = reader.sets(player, before.unwrap_or(i64::MAX)).await?;
    let whose = player.map(|it| format!("player={it}&")).unwrap_or_default();
    let next = sets
        .get(PAGE_ROWS - 1)
        .map(|last| format!("/api/matches?{whose}before={}", last.number));
    Ok(Json(
        json!({ "matches": Vec::from_iter(sets.iter().map(of_set)), "next": next }),
    ))
}

#[derive(Deserialize)]
struct Against {
    against: Option<i64>,
}

async fn player(
    State(reader): State<Reader>,
    Path(id): Path<String>,
    query: Result<Query<Against>, QueryRejection>,
) -> Result<Json<Value>, Problem> {
    let against = query?.against;
    let career = reader
        .career(id.parse().map_err(|_| Refusal::NoSuchPlayer)?, against)
        .await?;
    let mut entry = of_standing(&career.standing);
    entry["bests"] = career
        .bests
        .iter()
        .map(|(board, run)| (board.name(), of_run(*board, run)))
        .collect();
    if against.is_some() {
        let [losses, wins] = career.head_to_head;
        entry["against"] = json!({ "wins": wins, "losses": losses });
    }
    Ok(Json(entry))
}

async fn replay(
    State((reader, events)): State<(Option<Reader>, Catalogue)>,
    Path(file): Path<String>,
) -> Result<Response, Problem> {
    let id = file
        .rsplit_once('.')
        .filter(|(_, extension)| *extension == REPLAY_EXTENSION);
    let id = ReplayId::new(id.ok_or(Refusal::NoSuchReplay)?.0);
    let file = match EventId::of_replay(&id) {
        Some((event, take)) => {
            let read = tokio::task::spawn_blocking(move || events.replay(event, take));
            read.await.ok().flatten().ok_or(Refusal::NoSuchReplay)?
        }
        None => reader.ok_or(Refusal::NoSuchReplay)?.replay(id).await?,
    };
    Ok(([(header::CONTENT_TYPE, "application/octet-stream")], file).into_response())
}
