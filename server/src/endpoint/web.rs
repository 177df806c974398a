//! The web port's connections: whose each one is, and how much it may send and for how long.

use std::convert::Infallible;
use std::io;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::dispatcher::Dispatcher;
use super::permits::Permit;
use super::routes::{self, Site, Upgrades};
use super::websocket;
use crate::limits::SILENCE;
use crate::proxies::Proxies;

/// Enough for the whole page at 10 KB a second.
const LONGEST_VISIT: Duration = Duration::from_secs(180);
const MAX_HEADER_BYTES: usize = 16 << 10;
/// Out of descriptors, accepting again at once would spin.
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

pub(crate) struct WebServer {
    listener: TcpListener,
    proxies: Proxies,
    router: TowerToHyperService<Router>,
}

impl WebServer {
    /// It needs the runtime.
    pub(crate) fn new(
        listener: std::net::TcpListener,
        proxies: Proxies,
        site: Site,
    ) -> io::Result<Self> {
        Ok(Self {
            listener: TcpListener::from_std(listener)?,
            proxies,
            router: TowerToHyperService::new(routes::router(site)),
        })
    }

    pub(super) async fn serve(self, dispatcher: Arc<Dispatcher>) {
        let server = Arc::new(self);
        loop {
            let Ok((stream, peer)) = server.listener.accept().await else {
                sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
                continue;
            };
            let peer = peer.ip();
            let permit = if server.proxies.trusts(peer) {
                dispatcher.permits.for_proxy()
            } else {
                dispatcher.permits.for_address(peer)
            };
            let Some(permit) = permit else { continue };
            let server = server.clone();
            let dispatcher = dispatcher.clone();
            tokio::spawn(async move {
                server
                    .serve_connection(&dispatcher, peer, permit, stream)
                    .await
            });
        }
    }

    async fn serve_connection(
        &self,
        dispatcher: &Dispatcher,
        peer: IpAddr,
        permit: Permit,
        stream: TcpStream,
    ) {
        _ = stream.set_nodelay(true);
        let visitor = &Mutex::new((peer, permit));
        let visitor = || visitor.lock().expect("nothing panics while holding it");
        let (upgrades, mut upgraded) = mpsc::channel(1);
        // A proxy may use one connection for many clients in turn.
        let service = service_fn(move |mut request: Request<Incoming>| {
            let forwarded = request.headers().get_all("x-forwarded-for").iter();
            let (client, permit) = &mut *visitor();
            *client = self
                .proxies
                .client(peer, forwarded.map(|line| line.as_bytes()));
            let has_room = permit.count_against(*client);
            request.extensions_mut().insert(Upgrades(upgrades.clone()));
            let is_for_anyone = routes::is_for_any_origin(request.uri().path());
            async move {
                let response = if has_room {
                    self.router.call(request).await?
                } else {
                    routes::too_many_connections()
                };
                Ok::<_, Infallible>(routes::with_common_headers(response, is_for_anyone))
            }
        });
        let requests = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(SILENCE)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades();
        // The service goes with `requests`, so without an upgrade the channel is then closed.
        let served = timeout(LONGEST_VISIT, requests).await;
        if let Ok(Ok(())) = served
            && let Some(socket) = upgraded.recv().await
        {
            let client = visitor().0;
            websocket::serve(dispatcher, client, socket).await;
        }
    }
}
