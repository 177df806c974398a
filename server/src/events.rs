//! What the hub reports. Whatever counts or keeps games takes these, and never looks into
//! a room.

use std::collections::BTreeSet;
use std::sync::Arc;

use counterstack_shared::net::{EventId, PlayerId, Refusal, RoomName, RoundId};
use counterstack_shared::sim::{SetScore, Timeline};

use crate::event_record::EventRecord;
use crate::limits::WATCHERS_PER_REPLAY;

/// Tells a set from every other. It is random, as a [`RoundId`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SetId(pub(crate) u64);

/// Something that has happened. Every `RoundStarted` is followed by one `RoundEnded` or
/// `RoundCalledOff`, and a set's last round by one `SetEnded`, unless the server stops first.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    Connected,
    Disconnected,
    /// A request or a connection was turned down.
    Refused(Refusal),
    RoomOpened,
    RoomClosed,
    RoundStarted(SetId),
    /// A duel began to wait for a player.
    RoundPaused,
    /// A member was sent a round again, on returning or disagreeing.
    RoundResent,
    RoundEnded(Arc<RoundResult>),
    RoundCalledOff,
    /// The host put someone out of the room during this set.
    MemberPutOut(SetId),
    SetEnded(SetResult),
    /// A room's event now stands like this.
    BracketChanged(Arc<EventRecord>),
    /// A round of this take of an event's match has ended.
    BracketRound(EventId, u32, Arc<RoundResult>),
}

/// A round that was played to its end.
#[derive(Debug)]
pub(crate) struct RoundResult {
    pub(crate) id: RoundId,
    pub(crate) set: SetId,
    /// In seconds since 1970.
    pub(crate) ended_at: i64,
    pub(crate) is_rated: bool,
    /// The server's own copy of the match, with its log and its outcome.
    pub(crate) recording: Timeline,
    pub(crate) attendance: Attendance,
    /// The set's score with this round counted, by this round's seats.
    pub(crate) score: SetScore,
}

/// A set that was won, drawn or called off.
#[derive(Clone, Debug)]
#[cfg_attr(
    not(test),
    expect(dead_code, reason = "the archive needs only part of it")
)]
pub(crate) struct SetResult {
    pub(crate) id: SetId,
    /// Its last round with a result, whose score is final. Draws can make a set endless, so the
    /// earlier rounds are reported as they end and not held until now.
    pub(crate) last_round: Option<Arc<RoundResult>>,
}

/// Who was at a round.
#[derive(Clone, Debug)]
pub(crate) struct Attendance {
    pub(crate) room: RoomName,
    /// By seat.
    pub(crate) players: Vec<PlayerId>,
    /// Everyone else who was in the room during it.
    pub(crate) watchers: BTreeSet<PlayerId>,
    pub(crate) spectators_allowed: bool,
}

impl Attendance {
    pub(crate) fn add_watcher(&mut self, player: PlayerId) {
        if self.watchers.len() < WATCHERS_PER_REPLAY && !self.players.contains(&player) {
            self.watchers.insert(player);
        }
    }
}
