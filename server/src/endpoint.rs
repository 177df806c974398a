//! The thin layer between QUIC and the [`Hub`]. It all runs on one thread.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use counterstack_shared::net::{Channel, ClientMessage, Message};
use counterstack_shared::quic::{FrameError, read_frame, transport, write_frame};
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{Connection, Endpoint, Incoming};
use socket2::{Domain, Socket, Type};
use tokio::runtime::LocalRuntime;
use tokio::sync::{Notify, mpsc};
use tokio::task::spawn_local;
use tokio::time::{Instant, sleep_until, timeout};

use crate::archive::Archive;
use crate::context::{ConnectionId, Output};
use crate::hub::{Hub, source_of};
use crate::limits::{BACKLOG_BYTES, SILENCE};
use crate::{Limits, Metrics};

/// How long a closing connection gets to read why.
const FAREWELL: Duration = Duration::from_secs(1);
/// How long one message may take to go out. A whole round is the largest.
const BLOCKED_WRITE: Duration = Duration::from_secs(20);
/// With this many handshakes under way, a client must first prove that its address is its own.
const UNPROVEN_HANDSHAKES: usize = 16;
/// Waking costs more than a packet does, so the socket is waited for at most this often.
const BATCH_INTERVAL: Duration = Duration::from_millis(2);
/// What a queued message costs beyond its bytes.
const QUEUE_OVERHEAD_BYTES: usize = 64;

/// What the owner of a server can tell it.
pub(crate) enum Order {
    FinishRounds,
    Stop,
}

struct Peer {
    connection: Connection,
    reliable: mpsc::UnboundedSender<Vec<u8>>,
    backlog_bytes: Rc<Cell<usize>>,
}

struct Switchboard {
    hub: RefCell<Hub>,
    peers: RefCell<HashMap<ConnectionId, Peer>>,
    /// Connections in any state, by source. Those over the hub's limits count too, while they are
    /// being told so.
    open: RefCell<HashMap<IpAddr, usize>>,
    handshakes: Cell<usize>,
    epoch: Instant,
    wakes_at: Cell<Duration>,
    rewind_alarm: Notify,
    metrics: Metrics,
}

/// What a message adds to a backlog. A long round alone can be larger than a backlog may be, and
/// being sent one is no sign of not reading.
fn weight(message: &[u8]) -> usize {
    (message.len() + QUEUE_OVERHEAD_BYTES).min(BACKLOG_BYTES / 3)
}

/// Binds a UDP socket. The IPv6 wildcard takes IPv4 too, or only IPv4 on a system without IPv6.
pub(crate) fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let everywhere = address.is_ipv6() && address.ip().is_unspecified();
    let socket = match Socket::new(Domain::for_address(address), Type::DGRAM, None) {
        Err(_) if everywhere => {
            return bind(SocketAddr::new(Ipv4Addr::UNSPECIFIED.into(), address.port()));
        }
        socket => socket?,
    };
    if everywhere {
        socket.set_only_v6(false)?;
    }
    // Best effort: the default holds only a few milliseconds of a busy server's packets.
    _ = socket.set_recv_buffer_size(4 << 20);
    socket.bind(&address.into())?;
    Ok(socket.into())
}

/// One queue for quinn's tasks and ours. A `LocalSet` would cost system calls at every hand-over.
pub(crate) fn runtime() -> io::Result<LocalRuntime> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let rested_at = Mutex::new(Instant::now());
    builder.on_thread_park(move || {
        let mut rested_at = rested_at.lock().expect("only this thread takes it");
        std::thread::sleep(BATCH_INTERVAL.saturating_sub(rested_at.elapsed()));
        *rested_at = Instant::now();
    });
    builder.enable_all().build_local(Default::default())
}

pub(crate) fn open(socket: UdpSocket, tls: rustls::ServerConfig) -> io::Result<Endpoint> {
    let crypto = QuicServerConfig::try_from(tls).map_err(io::Error::other)?;
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(crypto));
    config.transport_config(Arc::new(transport(1, 4 * ClientMessage::MAX_BYTES as u32)));
    config.max_incoming(1024).incoming_buffer_size(16 << 10).incoming_buffer_size_total(4 << 20);
    Endpoint::new(
        quinn::EndpointConfig::default(),
        Some(config),
        socket,
        Arc::new(quinn::TokioRuntime),
    )
}

/// Serves until it is told to stop, or to finish and has done so. It needs the [`runtime`].
pub(crate) async fn serve(
    endpoint: Endpoint,
    limits: Limits,
    archive: Option<Archive>,
    metrics: Metrics,
    mut orders: mpsc::UnboundedReceiver<Order>,
) {
    let board = Rc::new(Switchboard {
        hub: RefCell::new(Hub::new(
            limits.clone(),
            metrics.clone(),
            counterstack_shared::files::entropy(),
        )),
        peers: RefCell::default(),
        open: RefCell::default(),
        handshakes: Cell::new(0),
        epoch: Instant::now(),
        wakes_at: Cell::default(),
        rewind_alarm: Notify::new(),
        metrics,
    });
    board.hub.borrow_mut().keep_replays(archive);
    while !board.hub.borrow().is_finished() {
        board.wakes_at.set(board.hub.borrow().deadline());
        tokio::select! {
            Some(incoming) = endpoint.accept() => board.screen(incoming, &limits, endpoint.open_connections()),
            () = sleep_until(board.epoch + board.wakes_at.get()) => board.drive(Hub::wake),
            () = board.rewind_alarm.notified() => {}
            order = orders.recv() => match order {
                Some(Order::FinishRounds) => board.drive(Hub::begin_shutdown),
                Some(Order::Stop) | None => break,
            },
        }
    }
    board.drive(Hub::dismiss_everyone);
    _ = timeout(FAREWELL, endpoint.wait_idle()).await;
}

impl Switchboard {
    /// Calls the hub with the time, and carries out what it asks for.
    fn drive<T>(&self, call: impl FnOnce(&mut Hub, Duration) -> T) -> T {
        let (mut hub, mut peers) = (self.hub.borrow_mut(), self.peers.borrow_mut());
        let result = call(&mut hub, self.epoch.elapsed());
        while let Some(output) = hub.poll_output() {
            let (id, packet) = match output {
                Output::Send(id, packet) => (id, packet),
                Output::Close(id) => {
                    peers.remove(&id);
                    continue;
                }
            };
            let Some(peer) = peers.get(&id) else { continue };
            match packet.channel {
                Channel::Unreliable => _ = peer.connection.send_datagram(packet.bytes.into()),
                Channel::Reliable if peer.backlog_bytes.get() > BACKLOG_BYTES => {
                    self.close_slow_reader(id, &peer.connection);
                    peers.remove(&id);
                }
                Channel::Reliable => {
                    peer.backlog_bytes.update(|queued| queued + weight(&packet.bytes));
                    _ = peer.reliable.send(packet.bytes);
                }
            }
        }
        if hub.deadline() < self.wakes_at.get() {
            self.wakes_at.set(hub.deadline());
            self.rewind_alarm.notify_one();
        }
        result
    }

    /// A goodbye would never be read, so the reason goes in QUIC's own close.
    fn close_slow_reader(&self, id: ConnectionId, connection: &Connection) {
        tracing::info!(connection = id.0, "closing a connection that does not read");
        self.metrics.slow_readers.inc();
        connection.close(0u8.into(), b"this client is not reading what it is sent");
    }

    /// A client just over a limit gets a handshake and a reason. One far over it gets QUIC's own
    /// refusal, which costs next to nothing.
    fn screen(self: &Rc<Self>, incoming: Incoming, limits: &Limits, in_all: usize) {
        let source = source_of(incoming.remote_address().ip());
        let from_source = self.open.borrow().get(&source).copied().unwrap_or(0);
        if from_source >= 2 * limits.connections_per_address + 4
            || in_all >= 2 * limits.connections + 4
        {
            return incoming.refuse();
        }
        if self.handshakes.get() >= UNPROVEN_HANDSHAKES && !incoming.remote_address_validated() {
            _ = incoming.retry();
            return;
        }
        self.open.borrow_mut().insert(source, from_source + 1);
        self.handshakes.update(|count| count + 1);
        let board = self.clone();
        spawn_local(async move {
            let handshake = timeout(SILENCE, async { incoming.await }).await;
            board.handshakes.update(|count| count - 1);
            if let Ok(Ok(connection)) = handshake {
                board.converse(&connection).await;
                connection.close(0u8.into(), b"");
            }
            let mut open = board.open.borrow_mut();
            if let Some(count @ 2..) = open.remove(&source) {
                open.insert(source, count - 1);
            }
        });
    }

    async fn converse(self: &Rc<Self>, connection: &Connection) {
        let Ok(Ok((mut send, mut receive))) = timeout(SILENCE, connection.accept_bi()).await else {
            return;
        };
        let (reliable, mut to_send) = mpsc::unbounded_channel();
        let backlog_bytes = Rc::new(Cell::new(0));
        let id =
            self.hub.borrow_mut().connect(self.epoch.elapsed(), connection.remote_address().ip());
        self.peers.borrow_mut().insert(
            id,
            Peer { connection: connection.clone(), reliable, backlog_bytes: backlog_bytes.clone() },
        );
        self.drive(|_, _| {});

        // A task of their own, so that each datagram does not poll the stream as well.
        let (board, datagrams) = (self.clone(), connection.clone());
        spawn_local(async move {
            while let Ok(bytes) = datagrams.read_datagram().await {
                board.drive(|hub, now| hub.receive(now, id, Channel::Unreliable, &bytes));
                tokio::task::consume_budget().await;
            }
        });
        let read = async {
            loop {
                match read_frame(&mut receive, ClientMessage::MAX_BYTES).await {
                    Ok(bytes) => {
                        self.drive(|hub, now| hub.receive(now, id, Channel::Reliable, &bytes))
                    }
                    Err(FrameError::Closed) => {
                        break self.drive(|hub, now| hub.disconnect(now, id));
                    }
                    Err(error) => {
                        break self.drive(|hub, now| hub.reject(now, id, &error.to_string()));
                    }
                }
                tokio::task::consume_budget().await;
            }
            tokio::time::sleep(FAREWELL).await;
        };
        // The hub closes a connection by dropping the other end of `to_send`.
        let write = async {
            while let Some(bytes) = to_send.recv().await {
                backlog_bytes.update(|queued| queued - weight(&bytes));
                if timeout(BLOCKED_WRITE, write_frame(&mut send, &bytes)).await.is_err() {
                    return self.close_slow_reader(id, connection);
                }
            }
            _ = send.finish();
            _ = timeout(FAREWELL, send.stopped()).await;
        };
        tokio::select! {
            () = read => {}
            () = write => {}
        }
        self.drive(|hub, now| hub.disconnect(now, id));
    }
}
