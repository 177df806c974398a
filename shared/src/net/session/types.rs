//! What goes into a session, and what comes out of it.

use std::sync::Arc;
use std::time::Duration;

use crate::Name;
use crate::net::{
    Answer, Draft, KeptReplay, Listing, LiveEvent, Member, MemberId, Notice, Packet, PlayerKey,
    Query, RatedRoom, Refusal, RoomName, RoomSettings, Roster, Score,
};
use crate::sim::{Event, Timeline};
use crate::tournament::EntrantId;

/// Who is playing.
#[derive(Clone, Debug)]
pub struct Profile {
    /// What to call them.
    pub name: Name,
    /// Their identity.
    pub key: PlayerKey,
    /// Whether they are a program.
    pub cpu: bool,
}

/// What a session wants of its transport.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Drop any connection and make a new one, to [`Session::detour`](super::Session::detour) if there is one; then call [`Session::connected`](super::Session::connected) or
    /// [`Session::disconnected`](super::Session::disconnected).
    Dial,
    /// Send this.
    Send(Packet),
    /// Close the connection for good.
    HangUp,
}

/// Something for the player to be shown.
#[derive(Clone, Debug)]
pub enum SessionEvent {
    /// The player is now in a room.
    Entered,
    /// A request was turned down.
    Refused(Refusal),
    /// The player was put out of the room, and is in the lobby.
    Removed(Refusal),
    /// The player is back in the room, but their round went on or was lost without them: they were
    /// away too long, or the server restarted.
    RoundMissed,
    /// The listed rooms.
    Rooms(Vec<Listing>),
    /// A line for the room's chat.
    Notice(Notice),
    /// A round has begun, or the player has come upon one.
    RoundStarted {
        /// The player's seat, unless they only watch.
        seat: Option<usize>,
    },
    /// Something happened in the round.
    Game(Event),
    /// The record of a round that has ended or, if the player left it, as far as it is known.
    /// Every `RoundStarted` is followed by exactly one of this and `RoundCalledOff`.
    RoundOver(Box<Timeline>),
    /// The round has no result: the server called it off, or the player left before its first
    /// tick. The session no longer has it.
    RoundCalledOff {
        /// The unfinished record, if any of it was played before the host stopped it.
        played: Option<Box<Timeline>>,
    },
    /// A page of the replays that the server keeps and the player may see.
    Replays(Vec<KeptReplay>),
    /// One of them, as a file that has not been checked.
    Replay(Vec<u8>),
    /// A query, and what came of it. Each gets one of these.
    Answer(Query, Result<Answer, Refusal>),
}

/// A wait for a rated set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seeking {
    /// How long it has lasted.
    pub waited: Duration,
    /// How many others are waiting or playing, once the server has said.
    pub others: Option<u32>,
}

/// The room that a session is in.
#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    /// Its name or code.
    pub name: RoomName,
    /// This player's number in it.
    pub you: MemberId,
    /// What the host has chosen.
    pub settings: RoomSettings,
    /// Who is there.
    pub roster: Roster,
    /// The cards on offer before the next round, if any are.
    pub draft: Draft,
    /// The score after the latest result, if there has been one.
    pub score: Option<Score>,
    /// What is at stake, if the queue made it.
    pub rated: Option<Box<RatedRoom>>,
    /// The event that it is holding. The settings' first-to, the score and the draft are then
    /// those of the match that this player is at, or was last.
    pub event: Option<Arc<LiveEvent>>,
}

impl Room {
    /// This player, as the roster has them.
    pub fn me(&self) -> Option<&Member> {
        self.roster.member(self.you)
    }

    /// This player's place in the room's event, if they have one.
    pub fn own_entry(&self) -> Option<EntrantId> {
        self.event.as_ref()?.tournament.find(&self.me()?.name)
    }

    /// Whether this player has neither a seat nor a place in the room's event.
    pub fn only_watches(&self) -> bool {
        self.me().is_some_and(|me| me.watching) && self.own_entry().is_none()
    }

    /// Whether the room is holding an event that is not over.
    pub fn is_mid_event(&self) -> bool {
        self.event
            .as_ref()
            .is_some_and(|it| !it.tournament.is_over())
    }
}
