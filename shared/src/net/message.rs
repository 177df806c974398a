//! Everything that a client and a server say to each other; docs/contributing/protocol.md gives the order.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Account, Answer, Challenge, Channel, Draft, EventNews, KeptReplay, Listing, MemberId, Message,
    Notice, PageAt, Proof, RatedRoom, Refusal, Request, RoomName, RoomSettings, Roster, Score,
    Whereabouts,
};
use crate::sim::{Checkpoint, Outcome, Setup, Slice};
use crate::{Name, Tick, tick_at, time_of};

/// From a client to the server. None of it names a seat, an attack or a board: a client can only
/// say which keys it pressed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// The answer to the server's challenge.
    Hello(Box<Hello>),
    /// Asks for the server's time.
    Ping {
        /// The client's clock, which the answer echoes.
        sent_ms: u64,
        /// The round trip as the client last measured it, for showing to the room.
        round_trip_ms: u16,
    },
    /// Actions and acknowledgements.
    Play(Play),
    /// Asks for the whole round again, after disagreeing with a checkpoint.
    Resync,
    /// Anything that a player asks for in the lobby or a room.
    Request(Request),
}

/// Who a client is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// That the client has the player's key.
    pub proof: Proof,
    /// The same for [`PlayerKey::as_first_known_to`](super::PlayerKey::as_first_known_to).
    pub earlier: Proof,
    /// Random for each run of the program. It tells a redial from a second window with the same key.
    pub instance: u64,
    /// What to call the player.
    pub name: Name,
    /// Whether a program is playing.
    pub cpu: bool,
}

/// A client's part of a round. It repeats until acknowledged, so losing one costs nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play {
    /// The [`RoundState::sync`] that this builds on.
    pub sync: u8,
    /// The [`RoundClock::serial`] that the client has seen.
    pub clock: u8,
    /// The client's own actions since the last that the server acknowledged.
    pub actions: Option<Slice>,
    /// How many ticks of each seat the client has.
    pub heard: Vec<Tick>,
}

/// From the server to a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The server is closing the connection, and says why.
    Goodbye(Refusal),
    /// The answer to a ping.
    Pong {
        /// The ping's own time.
        sent_ms: u64,
        /// The server's clock.
        server_ms: u64,
    },
    /// Other players' actions.
    Feed(Feed),
    /// A request was turned down, other than one to enter a room.
    Refused(Refusal),
    /// The listed rooms.
    Rooms(Vec<Listing>),
    /// The client is in a room.
    Entered {
        /// The room's name, as its creator spelt it.
        room: RoomName,
        /// The client's member number.
        you: MemberId,
        /// The room's settings.
        settings: Box<RoomSettings>,
        /// Who is there.
        roster: Roster,
        /// The round that is about to be sent, if one is.
        round: Option<RoundId>,
        /// The score, once a round has had a result.
        score: Option<Score>,
        /// What is at stake, if the queue made the room.
        rated: Option<Box<RatedRoom>>,
        /// All of the room's event, if it is holding one.
        event: Option<Box<EventNews>>,
    },
    /// The client was put out of its room, and is in the lobby.
    Removed(Refusal),
    /// The room's settings changed.
    Settings(Box<RoomSettings>),
    /// The members, their readiness or the score changed.
    Roster(Roster),
    /// A line for the room's chat.
    Notice(Notice),
    /// A whole round so far: at its start, and for anyone who joins, returns or disagrees.
    Round(Box<RoundState>),
    /// The round paused or resumed.
    Clock(RoundClock),
    /// The server's figures at one tick, for the client to compare with its own.
    Check(Checkpoint),
    /// The round is over.
    RoundEnded {
        /// Whatever actions the client had not acknowledged.
        rest: Feed,
        /// The final figures.
        last: Checkpoint,
        /// The result.
        outcome: Outcome,
    },
    /// A request to enter a room was turned down. Each such request gets either this or `Entered`,
    /// in order, so that a client can tell which of several an answer is for.
    Denied(Refusal),
    /// The server keeps replays. It says so straight after the hello, or never.
    KeepsReplays,
    /// The answer to [`LobbyRequest::ListReplays`](super::LobbyRequest::ListReplays) or [`LobbyRequest::ListOlderReplays`](super::LobbyRequest::ListOlderReplays), newest first.
    Replays(Vec<KeptReplay>),
    /// A replay file.
    Replay(Vec<u8>),
    /// A draft has begun or moved on. With no offers, it is over.
    Draft(Draft),
    /// The server has a page for browsers. It says so straight after the hello, or never.
    Page(PageAt),
    /// This round is over, and has no result.
    RoundCalledOff(RoundId),
    /// A round has had a result. This comes before its `RoundEnded`.
    Score(Score),
    /// The first message after the greeting.
    Challenge(Challenge),
    /// The server has a ladder. This follows the hello, and comes again when it changes.
    Account(Account),
    /// How many others are waiting or playing in the player's queue, or why the player is not in it.
    Queue(Result<u32, Refusal>),
    /// The wait is over, and the player is to join this room.
    Paired(RoomName),
    /// The rated room has moved on.
    Rated(Box<RatedRoom>),
    /// The answer to the oldest query that has had none.
    Answer(Result<Answer, Refusal>),
    /// The client is to dial this server instead, and ask there for whatever it was waiting for.
    Moved(Whereabouts),
    /// The room's event has begun or changed or, with nothing, has been closed.
    Event(Option<Box<EventNews>>),
    /// The client is now at another of an event's matches, or at none. Any round that it was
    /// following goes on without it.
    Table {
        /// The round wins that take that match.
        first_to: u8,
        /// Its score.
        score: Option<Score>,
    },
}

/// Actions that a client has not acknowledged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feed {
    /// The [`RoundState::sync`] that this builds on.
    pub sync: u8,
    /// How many of the client's own ticks the server has.
    pub acknowledged: Tick,
    /// Seats, each with some of its actions.
    pub slices: Vec<(u8, Slice)>,
}

/// Tells a round from every other, even from one with the same seed. It is random, so that a
/// restarted server does not repeat it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RoundId(pub u64);

/// A round, from its start to now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundState {
    /// Which round it is.
    pub id: RoundId,
    /// Changes each time that a client is sent a round, which voids packets still in flight.
    pub sync: u8,
    /// The rules, seed and players.
    pub setup: Setup,
    /// The member in each seat.
    pub members: Vec<MemberId>,
    /// When its ticks fall.
    pub clock: RoundClock,
    /// Every seat's actions.
    pub tracks: Vec<Slice>,
}

/// How a round's ticks relate to the server's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundClock {
    /// Counts pauses and resumptions.
    pub serial: u8,
    /// The tick at which the round stands paused, or from which it runs.
    pub tick: Tick,
    /// Whether it waits for a player.
    pub paused: bool,
    /// When `tick` begins or, if paused, when the waiting ends.
    pub at_ms: u64,
}

impl RoundClock {
    /// The tick in progress at a time on the server's clock.
    pub fn tick_at(&self, server_time: Duration) -> Tick {
        let running = server_time.saturating_sub(Duration::from_millis(self.at_ms));
        self.tick
            .saturating_add(if self.paused { 0 } else { tick_at(running) })
    }

    /// When `tick` begins on the server's clock, if there is no pause first.
    pub fn time_of(&self, tick: Tick) -> Duration {
        Duration::from_millis(self.at_ms) + time_of(tick.saturating_sub(self.tick))
    }
}

impl Message for ClientMessage {
    /// A room's rules, with their cards, are one message.
    const MAX_BYTES: usize = 17 << 10;

    fn channel(&self) -> Channel {
        match self {
            Self::Ping { .. } | Self::Play(_) => Channel::Unreliable,
            _ => Channel::Reliable,
        }
    }
}

impl Message for ServerMessage {
    /// A whole round is one message.
    const MAX_BYTES: usize = 8 << 20;

    fn channel(&self) -> Channel {
        match self {
            Self::Pong { .. } | Self::Feed(_) => Channel::Unreliable,
            _ => Channel::Reliable,
        }
    }
}
