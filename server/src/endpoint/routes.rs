//! What the web port answers: the page's own files, how to reach the game, WebSocket, and the API.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use counterstack_shared::files::unix_time;
use counterstack_shared::net::Fingerprint;
use tokio::sync::mpsc;

use super::{api, websocket};
use crate::browser_certificates::BrowserCertificates;
use crate::health::health_routes;
use crate::metrics::Metrics;
use crate::page::Page;
use crate::reach::Reachability;
use crate::shelf::Catalogue;
use crate::store::Reader;

/// WebTransport is on another port, which makes it another origin, and a room may be on another server.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
                      connect-src 'self' http: https: ws: wss:; img-src 'self' data:";

/// All that the routes serve.
pub(crate) struct Site {
    pub(crate) page: Page,
    pub(crate) reachability: Reachability,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) certificates: Arc<BrowserCertificates>,
    pub(crate) metrics: Metrics,
    /// If the server has a ladder.
    pub(crate) reader: Option<Reader>,
    pub(crate) events: Catalogue,
}

/// Where an upgraded socket goes: back to its connection's task, which holds its permit and can
/// reach the hub. Every request carries one.
#[derive(Clone)]
pub(super) struct Upgrades(pub(super) mpsc::Sender<WebSocket>);

pub(super) fn router(site: Site) -> Router {
    let others =
        health_routes(&site.metrics).merge(api::router(site.reader.clone(), site.events.clone()));
    Router::new()
        .route("/play", get(play))
        .route("/server.json", get(describe_server))
        .fallback(get(page_file).fallback(method_not_allowed))
        .with_state(Arc::new(site))
        .merge(others)
        .method_not_allowed_fallback(method_not_allowed)
}

async fn play(
    Extension(Upgrades(upgrades)): Extension<Upgrades>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let Ok(upgrade) = upgrade else {
        return not_found();
    };
    websocket::with_limits(upgrade).on_upgrade(async move |socket| _ = upgrades.send(socket).await)
}

async fn describe_server(State(site): State<Arc<Site>>, headers: HeaderMap) -> impl IntoResponse {
    let host = headers.get(header::HOST);
    let host = host.and_then(|it| Authority::try_from(it.as_bytes()).ok());
    let body = serde_json::json!({
        "port": site.reachability.port_for(host.as_ref().map_or("", Authority::host)),
        "fingerprint": site.fingerprint.to_string(),
        "ladder": site.reader.is_some(),
        "certificates": site.certificates.hashes(unix_time()),
    });
    (
        [(header::CONTENT_TYPE, "application/json")],
        body.to_string(),
    )
}

async fn page_file(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    let Some(file) = site.page.file(uri.path()) else {
        return not_found();
    };
    let tag = (header::ETAG, file.tag.as_str());
    let cached_tag = headers.get(header::IF_NONE_MATCH);
    if cached_tag.is_some_and(|cached| *cached == file.tag) {
        return (StatusCode::NOT_MODIFIED, [tag]).into_response();
    }
    (
        [(header::CONTENT_TYPE, file.kind), tag],
        file.contents.clone(),
    )
        .into_response()
}

async fn method_not_allowed() -> impl IntoResponse {
    (
        StatusCode::METHOD_NOT_ALLOWED,
        [(header::ALLOW, "GET, HEAD")],
    )
}

fn not_found() -> Response {
    let headers = [(header::CONTENT_TYPE, "text/plain")];
    (StatusCode::NOT_FOUND, headers, "Not found.\n").into_response()
}

pub(super) fn too_many_connections() -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/plain"),
        (header::CONNECTION, "close"),
    ];
    let why = "Too many connections from this address.\n";
    (StatusCode::TOO_MANY_REQUESTS, headers, why).into_response()
}

/// Other sites read the API, and another server's page reads how to reach this one. None of it
/// depends on who asks, and there are no cookies.
pub(super) fn is_for_any_origin(path: &str) -> bool {
    ["/api/", "/replays/", "/server.json"]
        .iter()
        .any(|start| path.starts_with(start))
}

/// Adds the headers that every response has.
pub(super) fn with_common_headers(mut response: Response, is_for_any_origin: bool) -> Response {
    if is_for_any_origin {
        let anyone = HeaderValue::from_static("*");
        response
            .headers_mut()
            .insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, anyone);
    }
    for (name, value) in [
        // Asking each time costs a round trip, and means that a new version is never missed.
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}
