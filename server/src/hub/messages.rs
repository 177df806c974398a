//! What a connection says: its greeting, its hello, and then its messages and requests.

use std::time::Duration;

use counterstack_shared::net::{
    Challenge, Channel, ClientMessage, EventId, EventRequest, Hello, LadderRequest, LobbyRequest,
    Message, MessageFault, Query, Refusal, Request, RoomRequest, ServerMessage, Violation,
    negotiate,
};

use super::entry::Search;
use super::{Handshake, Hub, PendingJoin};
use crate::caller::Caller;
use crate::context::{Context, Output};
use crate::ids::{ConnectionId, RoomId};
use crate::limits::{LISTED_ROOMS, MESSAGES, REQUESTS};
use crate::room::Room;

/// What is left to do for a packet once [`Hub::relay`] has done all that it can.
pub(crate) enum Rest {
    All,
    CatchUp(RoomId),
    Dismiss(Refusal),
}

impl Hub {
    /// Takes a player's actions, which are nearly all packets, while other threads do the same.
    /// Anything else is left for [`Hub::receive`].
    pub(crate) fn relay(
        &self,
        now: Duration,
        id: ConnectionId,
        bytes: &[u8],
        carry_out: impl FnMut(Output),
    ) -> Option<Rest> {
        let connection = self.connections.get(&id)?;
        let play = match connection
            .caller()
            .map(|_| ClientMessage::from_bytes(bytes))
        {
            Some(Ok(ClientMessage::Play(play))) => play,
            _ => return Some(Rest::All),
        };
        {
            let mut pulse = connection.pulse();
            if !pulse.messages.spend(MESSAGES, now) {
                return Some(Rest::Dismiss(Refusal::TooManyMessages));
            }
            pulse.heard_at = now;
            pulse.active_at = now;
        }
        let room = connection.room?;
        let take = |room: &mut Room, context: &mut Context| room.play(context, id, &play);
        match self
            .rooms
            .beside_others((&self.context, now), room, take, carry_out)?
        {
            (Err(fault), _) => Some(Rest::Dismiss(MessageFault::Actions(fault).into())),
            (Ok(()), is_unfinished) => is_unfinished.then_some(Rest::CatchUp(room)),
        }
    }

    pub(crate) fn receive(
        &mut self,
        now: Duration,
        id: ConnectionId,
        (channel, bytes): (Channel, &[u8]),
        rest: Rest,
    ) {
        self.context.now = now;
        let result = match rest {
            Rest::All => self.try_receive(id, channel, bytes),
            Rest::CatchUp(room) => {
                self.rooms.with(&mut self.context, room, |_, _| {});
                Ok(())
            }
            Rest::Dismiss(refusal) => Err(refusal),
        };
        if let Err(refusal) = result {
            self.dismiss(id, refusal);
        }
    }

    /// An error ends the connection.
    fn try_receive(
        &mut self,
        id: ConnectionId,
        channel: Channel,
        bytes: &[u8],
    ) -> Result<(), Refusal> {
        let now = self.context.now;
        let Some(connection) = self.connections.get_mut(&id) else {
            return Ok(());
        };
        if !connection.pulse().messages.spend(MESSAGES, now) {
            return Err(Refusal::TooManyMessages);
        }
        match (&connection.handshake, channel) {
            (Handshake::Done(_), _) => connection.pulse().heard_at = now,
            // A datagram can overtake the hello.
            (_, Channel::Unreliable) => return Ok(()),
            (Handshake::AwaitingGreeting, _) => {
                negotiate(bytes)?;
                let challenge = self.context.new_challenge();
                connection.handshake = Handshake::AwaitingHello(challenge);
                self.context.send(id, &ServerMessage::Challenge(challenge));
                return Ok(());
            }
            (&Handshake::AwaitingHello(challenge), _) => {
                let ClientMessage::Hello(hello) = ClientMessage::from_bytes(bytes)? else {
                    return Err(Refusal::Malformed(Violation::NoHello));
                };
                return self.take_hello(id, *hello, challenge);
            }
        }
        let message = ClientMessage::from_bytes(bytes)?;
        if !matches!(message, ClientMessage::Ping { .. }) {
            connection.pulse().active_at = now;
        }
        match message {
            ClientMessage::Ping {
                sent_ms,
                round_trip_ms,
            } => {
                connection.ping_ms = round_trip_ms;
                let server_ms = now.as_millis() as u64;
                self.context
                    .send(id, &ServerMessage::Pong { sent_ms, server_ms });
                self.in_room(id, |room, _| room.note_ping(id, round_trip_ms));
                self.retry_pending_join(id);
            }
            // It has raced the hello, and will be repeated.
            ClientMessage::Play(_) => {}
            ClientMessage::Resync => _ = self.in_room(id, |room, _| room.resync(id)),
            ClientMessage::Request(Request::Ladder(LadderRequest::Upload(part))) => {
                self.take_upload(id, &part)
            }
            ClientMessage::Request(request) => match &mut connection.held {
                Some((_, held)) if held.len() < REQUESTS.burst as usize => held.push(request),
                Some(_) => return Err(Refusal::TooManyMessages),
                None => self.take_request(id, request),
            },
            ClientMessage::Hello(_) => return Err(Refusal::Malformed(Violation::SecondHello)),
        }
        Ok(())
    }

    fn take_hello(
        &mut self,
        id: ConnectionId,
        hello: Hello,
        challenge: Challenge,
    ) -> Result<(), Refusal> {
        let player = hello.proof.check(self.fingerprint, challenge);
        let earlier = self.archive.as_ref().map(|_| hello.earlier);
        let caller = Caller {
            id: player.ok_or(Refusal::Malformed(Violation::FalseProof))?,
            earlier: earlier.and_then(|proof| proof.check(self.fingerprint, challenge)),
            instance: hello.instance,
            shown: hello.name.clone(),
            name: hello.name,
            cpu: hello.cpu,
            rating: None,
            blocked: Vec::new(),
        };
        if let Some(connection) = self.connections.get_mut(&id) {
            tracing::debug!(connection = id.0, address = %connection.address, name = caller.name.as_str(), "connected");
            connection.handshake = Handshake::Done(Box::new(caller));
        }
        if let Some(page) = self.page_for(id) {
            self.context.send(id, &ServerMessage::Page(page));
        }
        if self.archive.is_some() {
            self.context.send(id, &ServerMessage::KeepsReplays);
        }
        self.begin_sign_in(id);
        Ok(())
    }

    pub(super) fn take_request(&mut self, id: ConnectionId, request: Request) {
        let Some(connection) = self.connections.get_mut(&id) else {
            return;
        };
        let allowed = connection.requests.spend(REQUESTS, self.context.now);
        match request {
            Request::Lobby(request) => self.lobby_request(id, request, allowed),
            Request::Room(request) => self.room_request(id, request, allowed),
            Request::Ladder(LadderRequest::Seek) => self.seek(id),
            Request::Ladder(LadderRequest::StopSeeking) => connection.wait = None,
            Request::Ladder(LadderRequest::Upload(part)) => self.take_upload(id, &part),
            Request::Ladder(LadderRequest::Ask(Query::Replay(replay)))
                if let Some(of_event) = EventId::of_replay(&replay) =>
            {
                self.fetch_event_replay(id, of_event)
            }
            Request::Ladder(LadderRequest::Ask(query)) => self.query(id, query),
        }
    }

    fn room_request(&mut self, id: ConnectionId, request: RoomRequest, allowed: bool) {
        let begins_event = matches!(request, RoomRequest::Event(EventRequest::Plan(_)))
            && !self.is_at_an_event(id);
        let allowance = match (allowed, begins_event) {
            (false, _) => Err(Refusal::TooManyMessages),
            (true, true) => self.way_for_event(id),
            (true, false) => Ok(None),
        };
        let result = allowance.and_then(|spare| {
            self.in_room(id, |room, context| room.request(context, id, request))
                .unwrap_or(Err(Refusal::NotInRoom))?;
            if let Some(spare) = spare {
                self.discard_event(spare);
            }
            Ok(())
        });
        self.report(id, ServerMessage::Refused, result);
    }

    fn lobby_request(&mut self, id: ConnectionId, request: LobbyRequest, allowed: bool) {
        let enters = matches!(request, LobbyRequest::Join { .. } | LobbyRequest::Create);
        // The client has already left, whatever the answer, so this part is never refused.
        if enters || request == LobbyRequest::Leave {
            self.in_room(id, |room, context| room.leave(context, id));
            if let Some(connection) = self.connections.get_mut(&id) {
                connection.wait = None;
                if connection.pending_join.take().is_some() {
                    self.context
                        .send(id, &ServerMessage::Denied(Refusal::Replaced));
                }
            }
        }
        // It has taken a new name likewise, so only showing that can be refused.
        if let LobbyRequest::Rename(name) = &request {
            self.change_caller(id, |caller| caller.name = name.clone());
        }
        let result = match request {
            LobbyRequest::Leave => Ok(()),
            _ if !allowed => Err(Refusal::TooManyMessages),
            LobbyRequest::ListRooms => {
                let mut listings = self.rooms.listings();
                listings.extend(
                    self.records
                        .iter()
                        .flat_map(|it| it.listings.iter().cloned()),
                );
                listings.truncate(LISTED_ROOMS);
                self.context.send(id, &ServerMessage::Rooms(listings));
                Ok(())
            }
            LobbyRequest::Join { room, watch } => {
                let (since, search) = (self.context.now, Search::NotBegun);
                self.join(
                    id,
                    PendingJoin {
                        room,
                        watch,
                        since,
                        search,
                    },
                )
            }
            LobbyRequest::Create => self.create(id, None),
            LobbyRequest::ListReplays(room) => self.list_kept(id, u64::MAX, room.as_ref()),
            LobbyRequest::ListOlderReplays { before, room } => {
                self.list_kept(id, before, room.as_ref())
            }
            LobbyRequest::FetchReplay { id: replay, room } => {
                self.fetch_kept(id, replay, room.as_ref())
            }
            LobbyRequest::Rename(_) => {
                self.begin_rename(id);
                Ok(())
            }
        };
        let answer = if enters {
            ServerMessage::Denied
        } else {
            ServerMessage::Refused
        };
        self.report(id, answer, result);
    }

    /// Changes it here, and in their room.
    pub(super) fn change_caller(&mut self, id: ConnectionId, change: impl FnOnce(&mut Caller)) {
        if let Some(Handshake::Done(caller)) =
            self.connections.get_mut(&id).map(|it| &mut it.handshake)
        {
            change(caller);
            let caller = Caller::clone(caller);
            self.in_room(id, |room, _| room.note_caller(id, caller));
        }
    }

    pub(super) fn report(
        &mut self,
        id: ConnectionId,
        message: fn(Refusal) -> ServerMessage,
        result: Result<(), Refusal>,
    ) {
        if let Err(refusal) = result {
            tracing::debug!(connection = id.0, reason = refusal.to_string(), "refused");
            self.context.refuse(id, message, refusal);
        }
    }
}
