//! Getting a connection into a room: as its creator, as a newcomer, or back into its own seat.

use std::time::Duration;

use counterstack_shared::net::{MemberId, Refusal, RoomName, ServerMessage, Whereabouts};

use super::calendar::Reopening;
use super::{Hub, too_many_guesses};
use crate::caller::Caller;
use crate::ids::{ConnectionId, RoomId};
use crate::jobs::Question;
use crate::limits::WRONG_GUESSES;
use crate::room::{Namesake, Room};
use crate::room_names::{RoomDigest, RoomKey, looks_like_a_code};

/// A live client is heard at least twice a second.
pub(super) const DEAD_AFTER: Duration = Duration::from_millis(1500);

/// A request to join, which may have to wait a moment; see [`Membership::Unclear`].
pub(super) struct PendingJoin {
    pub(super) room: RoomName,
    pub(super) watch: bool,
    pub(super) since: Duration,
    pub(super) search: Search,
}

/// How far the other servers have been searched for a room.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    NotBegun,
    For(RoomDigest),
    Failed,
}

/// Whether a client is already a member of the room that it asks for.
enum Membership {
    Newcomer,
    Returning(MemberId, Option<ConnectionId>),
    /// A member has the same key and name, and was heard just now. That is either the same game,
    /// killed and restarted, or a second copy on the same machine. Its next packet, or its silence,
    /// will tell.
    Unclear,
}

impl Hub {
    pub(super) fn create(
        &mut self,
        id: ConnectionId,
        name: Option<RoomName>,
    ) -> Result<(), Refusal> {
        if self.context.shutting_down {
            return Err(Refusal::ShuttingDown);
        } else if !self.may_open_rooms(id) {
            return Err(Refusal::NotOwner);
        }
        let room = self.rooms.open(&mut self.context, name)?;
        self.admit(id, room, false, None)
    }

    pub(super) fn join(&mut self, id: ConnectionId, join: PendingJoin) -> Result<(), Refusal> {
        let key = RoomKey::of(&join.room).ok_or(Refusal::BadRoomName)?;
        let found = self.rooms.find(&key);
        let (Some(caller), Some(connection)) =
            (self.caller(id).cloned(), self.connections.get(&id))
        else {
            return Ok(());
        };
        let address = connection.address;
        let membership = found.and_then(|room| {
            self.rooms
                .read(room, |room| self.membership(room, &caller, &join))
        });
        match (found, membership) {
            (_, Some(Membership::Unclear)) => {
                self.put_off(id, join);
                return Ok(());
            }
            // The request of a connection that its client gave up has arrived after the next one's.
            (_, Some(Membership::Returning(_, Some(newer))))
                if newer > id && self.same_run(newer, &caller) =>
            {
                return Err(Refusal::Replaced);
            }
            (Some(room), Some(Membership::Returning(member, stale))) => {
                self.note_room(id, room);
                self.rooms.with(&mut self.context, room, |room, context| {
                    room.readmit(context, member, id, &caller)
                });
                if let Some(stale) = stale {
                    self.dismiss(stale, Refusal::Replaced);
                }
                return Ok(());
            }
            _ if self.context.shutting_down && self.stored_event(&key).is_some() => {
                return Err(Refusal::ShuttingDown);
            }
            _ if self.context.shutting_down => {
                return self.send_to_refuge(id).ok_or(Refusal::ShuttingDown);
            }
            _ => {}
        }
        // A right guess is refused as well, or the refusals would tell which guesses were wrong.
        let guesses = self.sources.entry(address).or_default().wrong_guesses;
        let wait = guesses.wait(WRONG_GUESSES, self.context.now);
        if !wait.is_zero() {
            return Err(too_many_guesses(wait));
        }
        if let Some(room) = found {
            return self.admit(id, room, join.watch, None);
        } else if let Some(event) = self.stored_event(&key) {
            let room = self.rooms.open(&mut self.context, Some(event.room()))?;
            return self.admit(id, room, join.watch, Some(event));
        }
        let may_open = !(join.watch || looks_like_a_code(&join.room));
        if join.search == Search::NotBegun && self.records.as_ref().is_some_and(|it| it.is_shared())
        {
            let room = key.digest();
            self.put_off(
                id,
                PendingJoin {
                    search: Search::For(room),
                    ..join
                },
            );
            self.ask(id, Question::Locate { room, may_open });
            return Ok(());
        }
        self.spend(id, WRONG_GUESSES, |it| &mut it.wrong_guesses);
        if !(may_open && self.may_open_rooms(id)) {
            return Err(Refusal::NoSuchRoom);
        }
        self.create(id, Some(join.room))
    }

    fn put_off(&mut self, id: ConnectionId, join: PendingJoin) {
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.pending_join = Some(join);
        }
    }

    pub(super) fn retry_pending_join(&mut self, id: ConnectionId) {
        let is_free = |join: &mut PendingJoin| !matches!(join.search, Search::For(_));
        if let Some(join) = self
            .connections
            .get_mut(&id)
            .and_then(|it| it.pending_join.take_if(is_free))
        {
            let result = self.join(id, join);
            self.report(id, ServerMessage::Denied, result);
        }
    }

    pub(super) fn take_location(
        &mut self,
        id: ConnectionId,
        room: RoomDigest,
        found: Option<Whereabouts>,
    ) {
        let is_for_it = |join: &mut PendingJoin| join.search == Search::For(room);
        let join = self
            .connections
            .get_mut(&id)
            .and_then(|it| it.pending_join.take_if(is_for_it));
        match (join, found) {
            (None, _) => {}
            (Some(_), Some(server)) => self.context.send(id, &ServerMessage::Moved(server)),
            (Some(join), None) => {
                self.put_off(
                    id,
                    PendingJoin {
                        search: Search::Failed,
                        ..join
                    },
                );
                self.retry_pending_join(id);
            }
        }
    }

    fn membership(&self, room: &Room, caller: &Caller, join: &PendingJoin) -> Membership {
        let mut membership = Membership::Newcomer;
        for Namesake {
            member,
            instance,
            connection: link,
            is_entered,
        } in room.namesakes(caller)
        {
            let heard_at = link
                .and_then(|link| self.connections.get(&link))
                .map(|connection| connection.pulse().heard_at);
            if instance == caller.instance {
                return Membership::Returning(member, link);
            } else if (is_entered && !join.watch && !caller.cpu)
                || heard_at.is_none_or(|heard_at| self.context.now >= heard_at + DEAD_AFTER)
            {
                membership = Membership::Returning(member, link);
            } else if matches!(membership, Membership::Newcomer) && heard_at <= Some(join.since) {
                membership = Membership::Unclear;
            }
        }
        membership
    }

    fn admit(
        &mut self,
        id: ConnectionId,
        room: RoomId,
        watch: bool,
        event: Option<Reopening>,
    ) -> Result<(), Refusal> {
        let caller = self
            .caller(id)
            .cloned()
            .expect("requests are taken only after a hello");
        let is_owner = self.owner == Some(caller.id);
        self.note_room(id, room);
        self.rooms
            .with(&mut self.context, room, |room, context| {
                if let Some(event) = event {
                    event.move_into(room, context);
                }
                room.admit(context, id, caller, watch)?;
                if is_owner {
                    room.hand_to_newcomer(context);
                }
                Ok(())
            })
            .unwrap_or(Err(Refusal::NoSuchRoom))
    }

    fn note_room(&mut self, id: ConnectionId, room: RoomId) {
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.room = Some(room);
        }
    }

    fn same_run(&self, id: ConnectionId, caller: &Caller) -> bool {
        self.caller(id)
            .is_some_and(|other| other.instance == caller.instance)
    }
}
