//! The network protocol, and a player's side of it. Nothing here touches a socket or a clock.

mod clock;
#[cfg(test)]
mod encoding_tests;
mod event;
mod identity;
mod invite;
mod ladder;
mod message;
mod move_code;
mod pace;
mod playout;
mod predicted_seat;
mod presence;
mod query;
mod reach;
mod refusal;
mod replay_link;
mod request;
mod room;
mod round;
mod score;
mod session;
mod settings;
mod wire;

use std::time::Duration;

pub use event::{Call, EventId, EventNews, EventRequest, Floor, LiveEvent, Ruling, Viewing};
pub use identity::{Challenge, Fingerprint, PlayerId, PlayerKey, Proof};
pub use invite::{Address, DEFAULT_PORT, Invite, InviteError, PageAt, Whereabouts};
pub use ladder::{
    Account, BestRun, Board, Career, Leaders, PAGE_ROWS, Rank, RatedRoom, RatedSet, RatedSide,
    RatedStage, Standing,
};
pub use message::{
    ClientMessage, Feed, Hello, Play, RoundClock, RoundId, RoundState, ServerMessage,
};
pub use move_code::{MoveCode, Parcel, ParcelTag};
pub use presence::{Presence, RoomPresence, Visitor};
pub use query::{Answer, Holdings, LadderRequest, MAX_UPLOAD_BYTES, Published, Query};
pub use reach::{Entrance, MappingProtocol, NearbyRoom, Obstacle, Reach};
pub use refusal::{Refusal, Violation};
pub use replay_link::{ReplayId, ReplayLink};
pub use request::{LobbyRequest, Request, RoomRequest};
pub use room::{
    ChatText, Draft, KeptReplay, Listing, Member, MemberId, Notice, Offer, RoomName, Roster,
};
pub use round::{Round, RoundStatus};
pub use score::{Score, ScoreLine};
pub use session::{Command, Profile, Room, Seeking, Session, SessionError, SessionEvent};
pub use settings::{RoomSettings, SettingsError};
pub use wire::{Channel, Message, MessageFault, Packet, WireError, negotiate};

/// How long a player whose link is down keeps their seat.
pub const RETURN_GRACE: Duration = Duration::from_secs(30);
