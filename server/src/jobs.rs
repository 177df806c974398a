//! What the hub has the store do, and what comes back. The hub never waits for any of it.

use std::sync::Arc;

use counterstack_shared::Name;
use counterstack_shared::net::{
    Account, Answer, Board, ChatText, EventId, KeptReplay, Listing, PlayerId, Query, RatedSet,
    Refusal, RoomName, ServerMessage, Whereabouts,
};
use serde::{Deserialize, Serialize};

use crate::caller::Caller;
use crate::event_record::EventRecord;
use crate::events::RoundResult;
use crate::ids::{ConnectionId, RoomId};
use crate::matchmaking::Seeker;
use crate::room_names::{RoomDigest, RoomKey};

#[derive(Debug)]
pub(crate) enum Job {
    /// It is tried once, and always gets a reply.
    Ask(ConnectionId, Box<Caller>, Question),
    /// It is tried until it has been done.
    Save(Deed),
    /// A server that shares its database says how it stands.
    Beat(Option<Box<NodeReport>>),
}

/// Work for the shelf of events, which every server has. A number is the take of a match.
#[derive(Debug)]
pub(crate) enum Shelving {
    Save(Arc<EventRecord>),
    Remove(EventId),
    Round(EventId, u32, Arc<RoundResult>),
    Fetch(ConnectionId, EventId, u32),
}

#[derive(Debug)]
pub(crate) enum Shelved {
    /// Writing has begun to fail, or works again.
    IsFailing(bool),
    Replay(ConnectionId, Option<Vec<u8>>),
}

#[derive(Debug)]
pub(crate) enum Question {
    SignIn,
    /// Put the caller on the ladder, if they are not, and give what the queue needs.
    Enrol,
    /// Whether another server has this room. If none has, this one may be about to.
    Locate {
        room: RoomDigest,
        may_open: bool,
    },
    ListKept {
        before: u64,
        room: Option<RoomKey>,
    },
    FetchKept {
        id: u64,
        room: Option<RoomKey>,
    },
    /// With the file that was uploaded for it, and the member whom it names.
    Query(Query, Vec<u8>, Option<Subject>),
}

/// Someone who is blocked or reported.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub(crate) id: PlayerId,
    pub(crate) name: Name,
    /// The last that they said in the room.
    pub(crate) said: Vec<ChatText>,
}

/// Doing one twice is the same as doing it once. They wait on disk in this form, under a version.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Deed {
    Rate(Verdict),
    Keep(KeptSet),
}

/// A rated set that has been decided.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Verdict {
    /// Random, and so the same for no other set.
    pub(crate) key: i64,
    /// Who is waiting to hear that it is stored, unless the server has restarted.
    #[serde(skip)]
    pub(crate) room: Option<RoomId>,
    pub(crate) board: Board,
    pub(crate) ended_at: i64,
    /// The winner, and then the loser.
    pub(crate) sides: [VerdictSide; 2],
    pub(crate) walkover: bool,
    pub(crate) file: Vec<u8>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct VerdictSide {
    pub(crate) id: PlayerId,
    pub(crate) player: i64,
    pub(crate) seat: u8,
    pub(crate) rounds: u8,
    /// In all the set's rounds.
    pub(crate) pieces: u32,
    pub(crate) ticks: u32,
}

/// A set from an ordinary room, as far as it has been played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct KeptSet {
    /// The same for each longer version of it.
    pub(crate) key: i64,
    /// The store gives it its id.
    pub(crate) listing: KeptReplay,
    /// By seat.
    pub(crate) players: Vec<PlayerId>,
    pub(crate) watchers: Vec<PlayerId>,
    pub(crate) file: Vec<u8>,
}

/// What one server tells the others that share its database.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct NodeReport {
    pub(crate) whereabouts: Whereabouts,
    pub(crate) is_draining: bool,
    pub(crate) seekers: Vec<Seeker>,
    /// The board of each who is in a rated room.
    pub(crate) playing: Vec<Board>,
    pub(crate) listings: Vec<Listing>,
    pub(crate) rooms: Vec<RoomDigest>,
}

#[derive(Debug)]
pub(crate) enum Reply {
    To(ConnectionId, Response),
    Stored(Option<RoomId>, [PlayerId; 2], Box<RatedSet>),
    /// There is none if the database is away.
    Beat(Option<Box<News>>),
}

#[derive(Debug)]
pub(crate) enum Response {
    SignedIn(Result<SignedIn, Refusal>),
    Enrolled(Result<Box<Seeker>, Refusal>),
    Located(RoomDigest, Option<Whereabouts>),
    /// It is passed on as it is.
    Kept(Box<ServerMessage>),
    Answer(Result<Answer, Refusal>),
}

#[derive(Debug)]
pub(crate) struct SignedIn {
    pub(crate) shown: Name,
    pub(crate) blocked: Vec<PlayerId>,
    pub(crate) account: Account,
}

/// What has happened outside this server.
#[derive(Debug, Default)]
pub(crate) struct News {
    /// Lately, and why.
    pub(crate) banned: Vec<(PlayerId, ChatText)>,
    /// Rooms that this server is to open.
    pub(crate) hosted: Vec<(RoomName, [Seeker; 2])>,
    /// Those of its own who are to play on another.
    pub(crate) summoned: Vec<(PlayerId, RoomName)>,
    pub(crate) listings: Vec<Listing>,
    /// The board of each who waits or plays on another.
    pub(crate) others: Vec<Board>,
    /// Where to send players if this server is drained.
    pub(crate) refuge: Option<Whereabouts>,
}
