//! What a player can ask of a server.

use serde::{Deserialize, Serialize};

use super::{ChatText, EventRequest, LadderRequest, MemberId, RoomName, RoomSettings};
use crate::Name;
use crate::cards::Handicap;

/// Any kind of request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    /// For the server as a whole.
    Lobby(LobbyRequest),
    /// For the room that the player is in.
    Room(RoomRequest),
    /// For the server's ladder.
    Ladder(LadderRequest),
}

/// What a player can ask for wherever they are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LobbyRequest {
    /// The listed rooms.
    ListRooms,
    /// Enter a room. A player creates it if there is none of that name, and a person who finds
    /// every seat taken watches instead.
    Join {
        /// Its name or code.
        room: RoomName,
        /// Whether to watch rather than play.
        watch: bool,
    },
    /// Create a room with a generated code.
    Create,
    /// Go back to the lobby. That forfeits a round in progress, and calls off one in its countdown.
    Leave,
    /// The newest of the replays that this player played in or watched. Naming a room leaves out
    /// those of other rooms, and opens none.
    ListReplays(Option<RoomName>),
    /// One of those.
    FetchReplay {
        /// The [`KeptReplay::id`](super::KeptReplay::id).
        id: u64,
        /// As for [`LobbyRequest::ListReplays`].
        room: Option<RoomName>,
    },
    /// Go by another name, on this connection and in its room. A player cannot during their round.
    Rename(Name),
    /// The next page of [`LobbyRequest::ListReplays`], after one of [`KeptReplay::PAGE`](super::KeptReplay::PAGE) rows.
    ListOlderReplays {
        /// The [`KeptReplay::id`](super::KeptReplay::id) of that page's last row.
        before: u64,
        /// As for the first page.
        room: Option<RoomName>,
    },
}

/// What a member can ask of their room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomRequest {
    /// Be ready for the next round, or not.
    Ready(bool),
    /// Become a spectator, or take a seat.
    Watch(bool),
    /// Say something to the room.
    Chat(ChatText),
    /// Put a member on a team: oneself or, as the host, anyone.
    Team {
        /// Who moves.
        member: MemberId,
        /// The team, from 0.
        team: u8,
    },
    /// As the host, change the room.
    Configure(Box<RoomSettings>),
    /// As the host, remove a member.
    Kick {
        /// Who goes.
        member: MemberId,
        /// Whether their key is kept out for as long as the room lasts.
        ban: bool,
    },
    /// Take the card at this place in one's [`Offer`](super::Offer).
    Pick(u8),
    /// Hold a player back: oneself or, as the host, anyone.
    Handicap {
        /// Who.
        member: MemberId,
        /// By how much.
        handicap: Handicap,
    },
    /// As the host, end the set at once. A round in progress has no result.
    Abort,
    /// Stop hearing a member in this room, or hear them again.
    Mute(MemberId, bool),
    /// As the host, give a member a seat or make them a spectator.
    Seat(MemberId, bool),
    /// Something about the room's event.
    Event(EventRequest),
}

impl From<LobbyRequest> for Request {
    fn from(request: LobbyRequest) -> Self {
        Self::Lobby(request)
    }
}

impl From<RoomRequest> for Request {
    fn from(request: RoomRequest) -> Self {
        Self::Room(request)
    }
}

impl From<EventRequest> for Request {
    fn from(request: EventRequest) -> Self {
        Self::Room(RoomRequest::Event(request))
    }
}

impl From<LadderRequest> for Request {
    fn from(request: LadderRequest) -> Self {
        Self::Ladder(request)
    }
}
