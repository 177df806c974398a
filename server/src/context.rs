//! What the state machines have in place of the outside world.

use std::collections::VecDeque;
use std::time::Duration;

use counterstack_shared::net::{Challenge, Message, Packet, Refusal, ServerMessage};
use rand::rngs::ChaCha20Rng;
use rand::{Rng, RngExt, SeedableRng};

use crate::events::Event;
use crate::ids::ConnectionId;
use crate::jobs::{Job, Shelving};
use crate::limits::Limits;

/// Something for the transport or the store to do.
#[derive(Debug)]
pub(crate) enum Output {
    Send(ConnectionId, Packet),
    /// Close, after what was sent before has gone out.
    Close(ConnectionId),
    Job(Job),
    Shelve(Shelving),
}

pub(crate) struct Context {
    /// The server's clock, which is also the one that clients are told.
    pub(crate) now: Duration,
    /// When that clock read nothing, in seconds since 1970.
    pub(crate) epoch: i64,
    pub(crate) limits: Limits,
    /// Cryptographic, because players see seeds and must not work out room codes from them.
    pub(crate) random: ChaCha20Rng,
    /// A stream of its own, so that naming a round or a set changes no seed.
    ids: ChaCha20Rng,
    pub(crate) shutting_down: bool,
    /// Whether the server has terms that a player accepts by getting ready, so that nobody may
    /// arrive ready.
    pub(crate) needs_consent: bool,
    pub(crate) outputs: VecDeque<Output>,
    pub(crate) events: VecDeque<Event>,
}

impl Context {
    pub(crate) fn new(limits: Limits, entropy: [u8; 32]) -> Self {
        let mut ids = ChaCha20Rng::from_seed(entropy);
        ids.set_stream(1);
        Self {
            now: Duration::ZERO,
            epoch: 0,
            limits,
            random: ChaCha20Rng::from_seed(entropy),
            ids,
            shutting_down: false,
            needs_consent: false,
            outputs: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    /// Another, for a room to run on while the hub is shared.
    pub(crate) fn fork(&mut self) -> Self {
        Self {
            epoch: self.epoch,
            needs_consent: self.needs_consent,
            ..Self::new(self.limits.clone(), self.ids.random())
        }
    }

    pub(crate) fn new_challenge(&mut self) -> Challenge {
        Challenge(self.ids.random())
    }

    pub(crate) fn unix_time(&self) -> i64 {
        self.epoch + self.now.as_secs() as i64
    }

    pub(crate) fn submit(&mut self, job: Job) {
        self.outputs.push_back(Output::Job(job));
    }

    /// A number for a round or a set.
    pub(crate) fn new_id(&mut self) -> u64 {
        self.ids.next_u64()
    }

    pub(crate) fn emit(&mut self, event: Event) {
        self.events.push_back(event);
    }

    pub(crate) fn send(&mut self, to: ConnectionId, message: &ServerMessage) {
        self.send_packet(to, message.to_packet());
    }

    pub(crate) fn send_packet(&mut self, to: ConnectionId, packet: Packet) {
        self.outputs.push_back(Output::Send(to, packet));
    }

    pub(crate) fn broadcast(
        &mut self,
        to: impl IntoIterator<Item = ConnectionId>,
        message: &ServerMessage,
    ) {
        let packet = message.to_packet();
        for connection in to {
            self.send_packet(connection, packet.clone());
        }
    }

    /// Tells a client why it is turned down; `message` is how final that is.
    pub(crate) fn refuse(
        &mut self,
        to: ConnectionId,
        message: fn(Refusal) -> ServerMessage,
        refusal: Refusal,
    ) {
        self.emit(Event::Refused(refusal.clone()));
        self.send(to, &message(refusal));
    }

    /// A time on the server's clock, as messages carry it.
    pub(crate) fn ms_from_now(&self, wait: Duration) -> u64 {
        (self.now + wait).as_millis() as u64
    }
}
