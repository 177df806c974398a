//! The whole server as a state machine: packets and the time go in; packets, events and a
//! deadline come out. This file keeps the connections, and holds each to the limits.

mod calendar;
mod connection;
mod entry;
mod messages;
mod owner;
mod queue;
mod reach;
mod records;
mod rooms;

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use calendar::Calendar;
use connection::{Connection, Handshake, SourceUsage};
use counterstack_shared::net::{
    Entrance, Fingerprint, MessageFault, Packet, PageAt, PlayerId, Refusal, ServerMessage,
};
use entry::PendingJoin;
pub(crate) use records::Records;
use rooms::Rooms;

use crate::archive::Archive;
use crate::caller::Caller;
use crate::context::{Context, Output};
use crate::events::Event;
use crate::ids::ConnectionId;
use crate::jobs::{Deed, Job};
use crate::limits::{Limits, SILENCE};
use crate::room::Room;

const SWEEP_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Hub {
    context: Context,
    /// What players sign for.
    fingerprint: Fingerprint,
    connections: BTreeMap<ConnectionId, Connection>,
    sources: HashMap<IpAddr, SourceUsage>,
    rooms: Rooms,
    calendar: Calendar,
    /// If it has a store.
    records: Option<Records>,
    /// If it keeps the replays of ordinary rooms.
    archive: Option<Archive>,
    connections_made: u64,
    sweep_at: Duration,
    page: Option<PageAt>,
    /// The way in from outside, if the router has given one.
    entrance: Option<Entrance>,
    /// The only player who may open rooms, if not everyone may.
    owner: Option<PlayerId>,
}

/// One subscriber has one IPv4 address but a whole IPv6 /64.
pub(crate) fn source_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

/// The wait is rounded up, so that a client that keeps to it is not refused again.
fn too_many_guesses(wait: Duration) -> Refusal {
    Refusal::TooManyGuesses(wait.as_secs() as u32 + 1)
}

impl Hub {
    pub(crate) fn new(limits: Limits, fingerprint: Fingerprint, entropy: [u8; 32]) -> Self {
        Self {
            context: Context::new(limits, entropy),
            connections: BTreeMap::new(),
            sources: HashMap::new(),
            rooms: Rooms::default(),
            calendar: Calendar::default(),
            fingerprint,
            records: None,
            archive: None,
            connections_made: 0,
            sweep_at: Duration::ZERO,
            page: None,
            entrance: None,
            owner: None,
        }
    }

    /// `epoch` is when its clock read nothing, in seconds since 1970.
    pub(crate) fn set_epoch(&mut self, epoch: i64) {
        self.context.epoch = epoch;
    }

    pub(crate) fn keep_records(&mut self, records: Records) {
        self.context.needs_consent = self.context.limits.replays_mib > 0;
        self.archive = self.context.needs_consent.then(Archive::default);
        self.records = Some(records);
    }

    pub(crate) fn announce_page(&mut self, page: Option<PageAt>) {
        self.page = page;
    }

    pub(crate) fn poll_output(&mut self) -> Option<Output> {
        self.context.outputs.pop_front()
    }

    /// The next thing that has happened. The archive and the calendar are shown it on the way out, so take them all
    /// after every call, and before the outputs.
    pub(crate) fn poll_event(&mut self) -> Option<Event> {
        let event = self.context.events.pop_front()?;
        if let Some(set) = self.archive.as_mut().and_then(|it| it.record(&event)) {
            self.context.submit(Job::Save(Deed::Keep(set)));
        }
        self.note_for_calendar(&event);
        Some(event)
    }

    /// When [`Hub::wake`] is next needed.
    pub(crate) fn deadline(&self) -> Duration {
        self.rooms
            .deadline()
            .map_or(self.sweep_at, |deadline| deadline.min(self.sweep_at))
    }

    /// Takes a new connection. If there is no room for it, it is told why and closed.
    pub(crate) fn connect(&mut self, now: Duration, address: IpAddr) -> ConnectionId {
        self.context.now = now;
        self.connections_made += 1;
        let id = ConnectionId(self.connections_made);
        let address = source_of(address);
        let source = self.sources.entry(address).or_default();
        source.connections += 1;
        let crowded = source.connections > self.context.limits.connections_per_address;
        self.connections.insert(id, Connection::new(address, now));
        self.context.emit(Event::Connected);
        self.context.send_packet(id, Packet::greeting());
        if crowded {
            self.dismiss(id, Refusal::TooManyConnections);
        } else if self.connections.len() > self.context.limits.connections {
            self.dismiss(id, Refusal::ServerFull);
        }
        id
    }

    /// The transport has lost a connection. Its seat, if it has one, is kept for a while.
    pub(crate) fn disconnect(&mut self, now: Duration, id: ConnectionId) {
        self.context.now = now;
        self.close(id);
    }

    /// The transport has found that a connection's bytes are not messages.
    pub(crate) fn reject(&mut self, now: Duration, id: ConnectionId, fault: MessageFault) {
        self.context.now = now;
        self.dismiss(id, fault.into());
    }

    pub(crate) fn wake(&mut self, now: Duration) {
        self.context.now = now;
        self.rooms.wake(&mut self.context);
        if now >= self.sweep_at {
            self.sweep_at = now + SWEEP_INTERVAL;
            self.sweep();
            self.tend_records();
        }
    }

    /// Starts no more rounds but those of rated sets that have begun, and closes each connection
    /// once it has none to play.
    pub(crate) fn begin_shutdown(&mut self, now: Duration) {
        self.context.now = now;
        if !std::mem::replace(&mut self.context.shutting_down, true) {
            for id in self.rooms.ids() {
                self.rooms
                    .with(&mut self.context, id, Room::announce_shutdown);
            }
            self.sweep();
        }
    }

    /// Whether a shutdown has no round left to wait for.
    pub(crate) fn is_finished(&self) -> bool {
        let now = self.context.now;
        self.context.shutting_down && !self.rooms.each(|room| room.is_busy(now)).any(|it| it)
    }

    pub(crate) fn dismiss_everyone(&mut self, now: Duration) {
        self.context.now = now;
        while let Some((&id, _)) = self.connections.first_key_value() {
            self.dismiss(id, self.reason_for_stopping());
        }
    }

    fn caller(&self, id: ConnectionId) -> Option<&Caller> {
        self.connections.get(&id)?.caller()
    }

    fn is_in_a_room(&self, id: ConnectionId) -> bool {
        let room = self.connections.get(&id).and_then(|it| it.room);
        room.and_then(|room| self.rooms.read(room, |room| room.holds(id))) == Some(true)
    }

    fn in_room<T>(
        &mut self,
        id: ConnectionId,
        action: impl FnOnce(&mut Room, &mut Context) -> T,
    ) -> Option<T> {
        self.rooms
            .with(&mut self.context, self.connections.get(&id)?.room?, action)
    }

    /// Closes a connection on purpose. Its player leaves their room, and forfeits.
    fn dismiss(&mut self, id: ConnectionId, refusal: Refusal) {
        let Some(connection) = self.connections.get(&id) else {
            return;
        };
        tracing::info!(connection = id.0, address = %connection.address, reason = refusal.to_string(), "closing a connection");
        // Being turned out by a shutdown loses nobody a round.
        let forfeits = !matches!(refusal, Refusal::ShuttingDown | Refusal::HostingStopped);
        // No other server has their event.
        if forfeits || self.is_at_an_event(id) || self.send_to_refuge(id).is_none() {
            self.context.refuse(id, ServerMessage::Goodbye, refusal);
        }
        if forfeits {
            self.in_room(id, |room, context| room.leave(context, id));
        }
        self.close(id);
    }

    fn close(&mut self, id: ConnectionId) {
        self.in_room(id, |room, context| room.lose_link(context, id));
        if let Some(connection) = self.connections.remove(&id) {
            self.sources
                .entry(connection.address)
                .and_modify(|source| source.connections -= 1);
            self.context.emit(Event::Disconnected);
            self.context.outputs.push_back(Output::Close(id));
        }
    }

    fn sweep(&mut self) {
        let now = self.context.now;
        let idle = Duration::from_secs(60 * self.context.limits.idle_minutes);
        // Closing one can end a round, so all are judged before any is closed.
        let mut closing = Vec::new();
        for (&id, connection) in &self.connections {
            let pulse = *connection.pulse();
            let is_busy = connection
                .room
                .and_then(|it| self.rooms.read(it, |room| room.is_busy(now)));
            // One that has not entered a room yet may be a player on the way back to a round.
            let has_business = is_busy.unwrap_or(now < pulse.active_at + SILENCE);
            if now >= pulse.heard_at + SILENCE {
                closing.push((id, None));
            } else if now >= pulse.active_at + idle
                && !connection.is_seeking()
                && !self.is_at_an_event(id)
            {
                closing.push((id, Some(Refusal::Idle)));
            } else if self.context.shutting_down && !has_business {
                closing.push((id, Some(Refusal::ShuttingDown)));
            }
        }
        for (id, refusal) in closing {
            match refusal {
                Some(refusal) => self.dismiss(id, refusal),
                None => self.close(id),
            }
        }
        self.sources
            .retain(|_, source| source.is_worth_keeping(now));
    }
}
