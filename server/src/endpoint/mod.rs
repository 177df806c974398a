//! The thin layer between the network and the [`Hub`]. Every transport ends in the same conversation.

mod api;
mod dispatcher;
mod event_api;
mod permits;
mod quic;
mod routes;
mod web;
mod websocket;

use std::cell::Cell;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, UdpSocket};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use counterstack_shared::files;
use counterstack_shared::net::Presence;
use dispatcher::Dispatcher;
use quinn::Endpoint;
use socket2::{Domain, Socket, Type};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep, timeout};
pub(crate) use {quic::open, routes::Site, web::WebServer};

use crate::hub::Hub;
use crate::jobs::{Job, Reply};
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::reach::Publicity;
use crate::shelf::ShelfLine;

/// How long a closing connection gets to read why.
const CLOSE_GRACE: Duration = Duration::from_secs(1);
/// Waking costs more than a packet does, so the socket is waited for at most this often.
const BATCH_INTERVAL: Duration = Duration::from_millis(2);
/// The default holds only a few milliseconds of a busy server's packets.
const UDP_BUFFER_BYTES: usize = 4 << 20;
const TCP_BACKLOG: i32 = 1024;

/// Where clients arrive.
pub(crate) struct Listeners {
    pub(crate) quic: Endpoint,
    pub(crate) web: Option<WebServer>,
    pub(crate) publicity: Publicity,
}

/// The ways to the store's thread and back.
pub(crate) type StoreLine = (mpsc::UnboundedSender<Job>, mpsc::UnboundedReceiver<Reply>);

/// What the owner of a server can tell it.
pub(crate) enum Control {
    FinishRounds,
    Stop,
}

/// The IPv6 wildcard takes IPv4 too, or only IPv4 on a system without IPv6.
fn bind(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let everywhere = address.is_ipv6() && address.ip().is_unspecified();
    let socket = match Socket::new(Domain::for_address(address), kind, None) {
        Err(_) if everywhere => {
            return bind(
                SocketAddr::new(Ipv4Addr::UNSPECIFIED.into(), address.port()),
                kind,
            );
        }
        socket => socket?,
    };
    if everywhere {
        socket.set_only_v6(false)?;
    }
    // Or a restart would have to wait for old connections. On Windows it would share the port.
    socket.set_reuse_address(kind == Type::STREAM && cfg!(unix))?;
    socket.bind(&address.into())?;
    Ok(socket)
}

pub(crate) fn bind_udp(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = bind(address, Type::DGRAM)?;
    // A system that allows less still works.
    _ = socket.set_recv_buffer_size(UDP_BUFFER_BYTES);
    Ok(socket.into())
}

pub(crate) fn bind_tcp(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = bind(address, Type::STREAM)?;
    socket.listen(TCP_BACKLOG)?;
    socket.set_nonblocking(true)?;
    Ok(socket.into())
}

pub(crate) fn runtime(threads: NonZeroUsize) -> io::Result<Runtime> {
    thread_local!(static RESTED_AT: Cell<Instant> = Cell::new(Instant::now()));
    let mut builder = match threads.get() {
        1 => Builder::new_current_thread(),
        _ => Builder::new_multi_thread(),
    };
    builder.on_thread_park(|| {
        std::thread::sleep(BATCH_INTERVAL.saturating_sub(RESTED_AT.get().elapsed()));
        RESTED_AT.set(Instant::now());
    });
    builder
        .worker_threads(threads.get())
        .thread_name("rooms")
        .enable_all()
        .build()
}

/// Serves until it is told to stop, or to finish and has done so. It needs the [`runtime`].
pub(crate) async fn serve(
    listeners: Listeners,
    (hub, store, (shelf, mut shelved)): (Hub, Option<StoreLine>, ShelfLine),
    limits: Limits,
    metrics: Metrics,
    mut controls: mpsc::UnboundedReceiver<Control>,
    presence: watch::Sender<Arc<Presence>>,
) {
    let (jobs, replies) = store.unzip();
    let mut replies = replies.unwrap_or_else(|| mpsc::unbounded_channel().1);
    let dispatcher = Arc::new(Dispatcher::new(hub, jobs, shelf, &limits, metrics.clone()));
    let endpoint = listeners.quic;
    let mut publicity = listeners.publicity;

    let web = listeners
        .web
        .map(|web| tokio::spawn(web.serve(dispatcher.clone())));
    while !dispatcher.is_finished() {
        tokio::select! {
            Some(incoming) = endpoint.accept() => quic::accept(&dispatcher, incoming),
            Some(reply) = replies.recv() => dispatcher.drive(|hub, now| hub.take_reply(now, reply)),
            Some(reply) = shelved.recv() => dispatcher.drive(|hub, now| hub.take_from_shelf(now, reply)),
            // The hub wakes at least twice a second.
            () = dispatcher.wake_when_due() => {
                metrics.woke_at.set(files::unix_time());
                dispatcher.drive(|hub, now| hub.publicise(now, &mut publicity));
                if let Some(latest) = dispatcher.drive(|hub, _| hub.presence()) {
                    presence.send_replace(Arc::new(latest));
                }
            }
            control = controls.recv() => match control {
                Some(Control::FinishRounds) => {
                    metrics.draining.set(1);
                    dispatcher.drive(Hub::begin_shutdown);
                }
                Some(Control::Stop) | None => break,
            },
        }
    }
    if let Some(task) = web {
        task.abort();
    }
    dispatcher.drive(Hub::dismiss_everyone);
    let farewells = async {
        endpoint.wait_idle().await;
        while dispatcher.has_links() {
            sleep(BATCH_INTERVAL).await;
        }
    };
    _ = timeout(CLOSE_GRACE, farewells).await;
}
