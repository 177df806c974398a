//! The hub's connections, whatever carries them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use counterstack_shared::net::{Channel, Packet};
use counterstack_shared::quic::FrameError;
use tokio::sync::{Notify, mpsc};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::CLOSE_GRACE;
use super::permits::Permits;
use crate::context::Output;
use crate::hub::Hub;
use crate::ids::ConnectionId;
use crate::jobs::{Job, Shelving};
use crate::limits::BACKLOG_BYTES;
use crate::limits::Limits;
use crate::metrics::Metrics;

/// How long one message may take to go out. A whole round is the largest.
const BLOCKED_WRITE: Duration = Duration::from_secs(20);
/// What a queued message costs beyond its bytes.
const QUEUE_OVERHEAD_BYTES: usize = 64;
/// On a transport without datagrams, what may be lost is dropped rather than queued behind this.
const STALE_BEHIND_BYTES: usize = 8 << 10;

/// A transport's messages from a client.
pub(super) trait PacketSource {
    fn next(&mut self) -> impl Future<Output = Result<Packet, FrameError>> + Send;
}

/// A transport's ordered messages to a client.
pub(super) trait PacketSink {
    /// If the connection is gone, its source will say so.
    fn put(&mut self, packet: Packet) -> impl Future<Output = ()> + Send;
    /// Resolves once the client has all that was put.
    fn finish(&mut self) -> impl Future<Output = ()> + Send;
}

/// Sends at once what may be lost.
pub(super) type Datagrams = Box<dyn Fn(Vec<u8>) + Send + Sync>;

/// One client's connection, as a transport hands it over.
pub(super) struct Link<I, O> {
    pub(super) address: IpAddr,
    /// The transport's name in the metrics.
    pub(super) transport: &'static str,
    pub(super) source: I,
    pub(super) sink: O,
    pub(super) datagrams: Option<Datagrams>,
}

/// How a connection ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Closed,
    /// The client is not reading, so a goodbye would never reach it.
    SlowReader,
}

struct Peer {
    datagrams: Option<Datagrams>,
    queue: mpsc::UnboundedSender<Packet>,
    backlog: Arc<Backlog>,
}

#[derive(Default)]
struct Backlog {
    bytes: AtomicUsize,
    overflowed: Notify,
}

/// What a message adds to a backlog. A long round alone can be larger than a backlog may be, and
/// being sent one is no sign of not reading.
fn weight(message: &Packet) -> usize {
    (message.bytes.len() + QUEUE_OVERHEAD_BYTES).min(BACKLOG_BYTES / 3)
}

impl Peer {
    fn send(&self, packet: Packet) {
        let queued_bytes = self.backlog.bytes.load(Relaxed);
        match (packet.channel, &self.datagrams) {
            (Channel::Unreliable, Some(send)) => send(packet.bytes),
            (Channel::Unreliable, None) if queued_bytes > STALE_BEHIND_BYTES => {}
            _ if queued_bytes > BACKLOG_BYTES => self.backlog.overflowed.notify_one(),
            _ => {
                self.backlog.bytes.fetch_add(weight(&packet), Relaxed);
                _ = self.queue.send(packet);
            }
        }
    }
}

const UNPOISONED: &str = "a panic stops the server";

/// Any number of threads read it to play rounds, each in another room. One at a time writes it for all else.
struct State {
    hub: Hub,
    peers: HashMap<ConnectionId, Peer>,
    /// Where the store takes its work, if there is one.
    jobs: Option<mpsc::UnboundedSender<Job>>,
    shelf: std::sync::mpsc::Sender<Shelving>,
    wakes_at: Duration,
}

/// Carries packets between the hub and its connections, its jobs to the store and its events to the metrics.
pub(super) struct Dispatcher {
    state: RwLock<State>,
    pub(super) permits: Permits,
    /// Those that the hub has closed count too, until they have been told so.
    links: AtomicUsize,
    pub(super) handshakes: AtomicUsize,
    epoch: Instant,
    rewind_alarm: Notify,
    metrics: Metrics,
}

impl Dispatcher {
    pub(super) fn new(
        hub: Hub,
        jobs: Option<mpsc::UnboundedSender<Job>>,
        shelf: std::sync::mpsc::Sender<Shelving>,
        limits: &Limits,
        metrics: Metrics,
    ) -> Self {
        Self {
            state: RwLock::new(State {
                hub,
                peers: HashMap::new(),
                jobs,
                shelf,
                wakes_at: Duration::ZERO,
            }),
            permits: Permits::new(limits),
            links: AtomicUsize::new(0),
            handshakes: AtomicUsize::new(0),
            epoch: Instant::now(),
            rewind_alarm: Notify::new(),
            metrics,
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, State> {
        self.state.read().expect(UNPOISONED)
    }

    fn write(&self) -> RwLockWriteGuard<'_, State> {
        self.state.write().expect(UNPOISONED)
    }

    pub(super) fn is_finished(&self) -> bool {
        self.read().hub.is_finished()
    }

    pub(super) fn has_links(&self) -> bool {
        self.links.load(Relaxed) > 0
    }

    /// Resolves early if the hub's deadline comes forward.
    pub(super) async fn wake_when_due(&self) {
        let wakes_at = {
            let state = &mut *self.write();
            state.wakes_at = state.hub.deadline();
            state.wakes_at
        };
        tokio::select! {
            () = sleep_until(self.epoch + wakes_at) => self.drive(Hub::wake),
            () = self.rewind_alarm.notified() => {}
        }
    }

    /// Calls the hub with the time, and carries out what it asks for.
    pub(super) fn drive<T>(&self, call: impl FnOnce(&mut Hub, Duration) -> T) -> T {
        let state = &mut *self.write();
        let result = call(&mut state.hub, self.epoch.elapsed());
        self.drain(state);
        result
    }

    fn drain(&self, state: &mut State) {
        while let Some(event) = state.hub.poll_event() {
            self.metrics.record(&event);
        }
        while let Some(output) = state.hub.poll_output() {
            match output {
                Output::Close(id) => _ = state.peers.remove(&id),
                output => self.pass_on(state, output),
            }
        }
        if state.hub.deadline() < state.wakes_at {
            state.wakes_at = state.hub.deadline();
            self.rewind_alarm.notify_one();
        }
    }

    fn pass_on(&self, state: &State, output: Output) {
        match output {
            Output::Send(id, packet) => {
                self.metrics.messages_sent.inc();
                if let Some(peer) = state.peers.get(&id) {
                    peer.send(packet);
                }
            }
            Output::Job(job) => {
                if let Some(jobs) = &state.jobs {
                    _ = jobs.send(job);
                }
            }
            Output::Shelve(job) => _ = state.shelf.send(job),
            Output::Close(_) => unreachable!("a room closes no connection"),
        }
    }

    pub(super) fn receive(&self, id: ConnectionId, channel: Channel, bytes: &[u8]) {
        self.metrics.messages_received.inc();
        let state = self.read();
        let rest = state.hub.relay(self.epoch.elapsed(), id, bytes, |output| {
            self.pass_on(&state, output)
        });
        drop(state);
        if let Some(rest) = rest {
            self.drive(|hub, now| hub.receive(now, id, (channel, bytes), rest));
        }
    }

    fn connect(&self, address: IpAddr, peer: Peer) -> ConnectionId {
        let state = &mut *self.write();
        let id = state.hub.connect(self.epoch.elapsed(), address);
        state.peers.insert(id, peer);
        self.drain(state);
        id
    }

    /// Joins a client to the hub until either has finished. `begun` is told its number.
    pub(super) async fn run(
        &self,
        link: Link<impl PacketSource, impl PacketSink>,
        begun: impl FnOnce(ConnectionId),
    ) -> Ending {
        let Link {
            address,
            transport,
            mut source,
            mut sink,
            datagrams,
        } = link;
        let (queue, mut to_send) = mpsc::unbounded_channel();
        let backlog = Arc::<Backlog>::default();
        let peer = Peer {
            datagrams,
            queue,
            backlog: backlog.clone(),
        };
        let id = self.connect(address, peer);
        self.metrics.count_connection(transport);
        self.links.fetch_add(1, Relaxed);
        begun(id);

        let read = async {
            loop {
                match source.next().await {
                    Ok(packet) => self.receive(id, packet.channel, &packet.bytes),
                    Err(FrameError::Closed) => {
                        break self.drive(|hub, now| hub.disconnect(now, id));
                    }
                    Err(FrameError::Malformed(fault)) => {
                        break self.drive(|hub, now| hub.reject(now, id, fault));
                    }
                }
                tokio::task::consume_budget().await;
            }
            sleep(CLOSE_GRACE).await;
        };
        // The hub closes a connection by dropping the other end of `to_send`.
        let write = async {
            while let Some(packet) = to_send.recv().await {
                backlog.bytes.fetch_sub(weight(&packet), Relaxed);
                timeout(BLOCKED_WRITE, sink.put(packet)).await.ok()?;
            }
            _ = timeout(CLOSE_GRACE, sink.finish()).await;
            Some(())
        };
        let is_slow = tokio::select! {
            () = read => false,
            written = write => written.is_none(),
            () = backlog.overflowed.notified() => true,
        };
        self.drive(|hub, now| hub.disconnect(now, id));
        self.links.fetch_sub(1, Relaxed);
        if !is_slow {
            return Ending::Closed;
        }
        tracing::info!(connection = id.0, "closing a connection that does not read");
        self.metrics.slow_readers.inc();
        Ending::SlowReader
    }
}
