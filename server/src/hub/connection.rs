//! What the hub remembers of each connection, and of each address.

use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use counterstack_shared::net::{Challenge, Refusal, Request};

use super::PendingJoin;
use super::queue::Wait;
use crate::caller::Caller;
use crate::ids::RoomId;
use crate::limits::RateLimiter;

pub(super) struct Connection {
    pub(super) address: IpAddr,
    pub(super) handshake: Handshake,
    /// The last room that it entered. The room knows whether it is still there.
    pub(super) room: Option<RoomId>,
    pub(super) pending_join: Option<PendingJoin>,
    pulse: Mutex<Pulse>,
    pub(super) requests: RateLimiter,
    /// The round trip that it last reported.
    pub(super) ping_ms: u16,
    /// Requests that wait for the store to say who the caller is, and when they stop waiting.
    pub(super) held: Option<(Duration, Vec<Request>)>,
    /// Whether the store has said that the caller is on the ladder.
    pub(super) is_enrolled: bool,
    /// Whether the room has yet to be told of a name that they have asked for.
    pub(super) is_renaming: bool,
    pub(super) is_querying: bool,
    /// The file for its next query, or why that will be refused.
    pub(super) upload: Option<Result<Vec<u8>, Refusal>>,
    pub(super) wait: Option<Wait>,
}

/// What changes with every packet, and so while the hub is shared.
#[derive(Clone, Copy)]
pub(super) struct Pulse {
    pub(super) heard_at: Duration,
    /// When it last did more than ping.
    pub(super) active_at: Duration,
    pub(super) messages: RateLimiter,
}

pub(super) enum Handshake {
    AwaitingGreeting,
    AwaitingHello(Challenge),
    Done(Box<Caller>),
}

impl Connection {
    pub(super) fn new(address: IpAddr, now: Duration) -> Self {
        Self {
            address,
            handshake: Handshake::AwaitingGreeting,
            room: None,
            pending_join: None,
            pulse: Mutex::new(Pulse {
                heard_at: now,
                active_at: now,
                messages: RateLimiter::default(),
            }),
            requests: RateLimiter::default(),
            ping_ms: 0,
            held: None,
            is_enrolled: false,
            is_renaming: false,
            is_querying: false,
            upload: None,
            wait: None,
        }
    }

    pub(super) fn pulse(&self) -> MutexGuard<'_, Pulse> {
        self.pulse.lock().expect("nothing panics while holding it")
    }

    pub(super) fn caller(&self) -> Option<&Caller> {
        match &self.handshake {
            Handshake::Done(caller) => Some(caller),
            _ => None,
        }
    }

    pub(super) fn is_seeking(&self) -> bool {
        self.wait.is_some()
    }
}

/// What is remembered of one source of connections.
#[derive(Default)]
pub(super) struct SourceUsage {
    pub(super) connections: usize,
    pub(super) wrong_guesses: RateLimiter,
    pub(super) downloads: RateLimiter,
    pub(super) queries: RateLimiter,
    pub(super) identities: RateLimiter,
    pub(super) uploads: RateLimiter,
    pub(super) events: RateLimiter,
}

impl SourceUsage {
    pub(super) fn is_worth_keeping(&self, now: Duration) -> bool {
        let limiters = [
            self.wrong_guesses,
            self.downloads,
            self.queries,
            self.identities,
            self.uploads,
            self.events,
        ];
        self.connections > 0 || !limiters.iter().all(|it| it.is_full(now))
    }
}
