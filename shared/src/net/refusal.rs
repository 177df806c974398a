//! Why a server says no.

use serde::{Deserialize, Serialize};

use super::{ChatText, MAX_UPLOAD_BYTES, MessageFault, SettingsError, WireError};
use crate::tournament::TournamentError;
use crate::{Cause, Explain, cause, errors};

/// Why the server turned something down, or put someone out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each one's cause says it")]
pub enum Refusal {
    RoomFull,
    NoSuchRoom,
    BadRoomName,
    TooManyGuesses(u32),
    NoSpectators,
    SpectatorsFull,
    TooManyRooms,
    ServerFull,
    TooManyConnections,
    Kicked,
    Banned,
    NotHost,
    RoundInProgress,
    NotInRoom,
    BadSettings(SettingsError),
    ChatTooFast,
    TooManyMessages,
    Malformed(Violation),
    Idle,
    Replaced,
    ShuttingDown,
    NoSuchReplay,
    NoFreeSeat,
    RenameTooFast,
    NotOwner,
    HostingStopped,
    NoLadder,
    RecordsAway,
    BannedFromServer(ChatText),
    TooManyIdentities,
    TooManyUploads,
    UploadTooLarge,
    NotAReplay,
    RunRejected,
    HoldingsFull,
    NoSuchPlayer,
    NoSuchParcel,
    NotConfirmed,
    RivalNotConfirmed,
    RoomIsRated,
    SeekingElsewhere,
    LeaveRoomFirst,
    Event(TournamentError),
}

impl Explain for Refusal {
    fn explain(&self) -> Cause {
        match self {
            Self::RoomFull => cause!("the room is full"),
            Self::NoSuchRoom => cause!("there is no such room; check the name or code"),
            Self::BadRoomName => cause!("a room's name needs a letter or a digit"),
            Self::TooManyGuesses(seconds) => cause!(
                "too many wrong room names from this address; try again in {0} s",
                seconds
            ),
            Self::NoSpectators => cause!("this room does not allow spectators"),
            Self::SpectatorsFull => cause!("this room has as many spectators as the server allows"),
            Self::TooManyRooms => cause!("the server has as many rooms as it allows"),
            Self::ServerFull => cause!("the server is full"),
            Self::TooManyConnections => {
                cause!("the server has too many connections from this address")
            }
            Self::Kicked => cause!("the host removed you from the room"),
            Self::Banned => cause!("the host banned you from the room"),
            Self::NotHost => cause!("only the host can do that"),
            Self::RoundInProgress => cause!("that cannot change during a round"),
            Self::NotInRoom => cause!("you are not in a room"),
            Self::BadSettings(why) => cause!("those settings are not allowed: {0}", because why),
            Self::ChatTooFast => cause!("you are chatting too fast"),
            Self::TooManyMessages => {
                cause!("this client sent more messages than the server allows")
            }
            Self::Malformed(why) => {
                cause!("the server could not understand this client: {0}", because why)
            }
            Self::Idle => cause!("the connection was idle for too long"),
            Self::Replaced => cause!("you connected again from somewhere else"),
            Self::ShuttingDown => cause!("the server is shutting down"),
            Self::NoSuchReplay => cause!("the server has no such replay, or none that you may see"),
            Self::NoFreeSeat => cause!("every seat is taken"),
            Self::RenameTooFast => cause!("you are changing your name too often"),
            Self::NotOwner => cause!("only the player who runs this server can open a room on it"),
            Self::HostingStopped => cause!("the player who ran this server has stopped hosting"),
            Self::NoLadder => cause!("this server has no ladder"),
            Self::RecordsAway => {
                cause!("the server cannot reach its records just now; try again shortly")
            }
            Self::TooManyIdentities => {
                cause!("too many new players have come from this address today")
            }
            Self::TooManyUploads => {
                cause!("too many uploads have come from this address; try again later")
            }
            Self::NotAReplay => cause!("the server could not verify that replay"),
            Self::RunRejected => cause!(
                "the run does not count: it must be on the seed that was dealt, with no long pause"
            ),
            Self::HoldingsFull => cause!("the server holds no more of these; take one back first"),
            Self::NoSuchPlayer => cause!("the server knows no such player"),
            Self::NoSuchParcel => cause!("that code is wrong, used or too old"),
            Self::NotConfirmed => cause!("you did not confirm in time, so you have left the queue"),
            Self::RivalNotConfirmed => cause!("the other player did not confirm"),
            Self::RoomIsRated => cause!("that cannot be done in a rated set"),
            Self::SeekingElsewhere => {
                cause!("the same player has joined the queue from somewhere else")
            }
            Self::Event(error) => error.explain(),
            Self::LeaveRoomFirst => cause!("leave your room first"),
            Self::BannedFromServer(why) if why.is_empty() => {
                cause!("you are banned from this server")
            }
            Self::BannedFromServer(why) => cause!("you are banned from this server: {0}", why),
            Self::UploadTooLarge => cause!(
                "a server takes no replay over {0} KiB",
                MAX_UPLOAD_BYTES >> 10
            ),
        }
    }
}

errors!(Refusal);

/// How a client broke the protocol.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Violation {
    /// Its greeting or a message could not be read.
    Wire(WireError),
    /// A message was too long to be read, or holds what no game would send.
    Message(MessageFault),
    /// Its first message was not a hello.
    NoHello,
    /// It sent another.
    SecondHello,
    /// Its hello does not answer this server's challenge.
    FalseProof,
}

impl Explain for Violation {
    fn explain(&self) -> Cause {
        match self {
            Self::Wire(error) => error.explain(),
            Self::Message(fault) => fault.explain(),
            Self::NoHello => cause!("it did not start with a hello"),
            Self::SecondHello => cause!("it said hello twice"),
            Self::FalseProof => {
                cause!("it signed for another server; if this is a page, load it again")
            }
        }
    }
}

errors!(Violation);

impl From<SettingsError> for Refusal {
    fn from(error: SettingsError) -> Self {
        Self::BadSettings(error)
    }
}

impl From<TournamentError> for Refusal {
    fn from(error: TournamentError) -> Self {
        Self::Event(error)
    }
}

impl From<WireError> for Refusal {
    fn from(error: WireError) -> Self {
        Self::Malformed(Violation::Wire(error))
    }
}

impl From<MessageFault> for Refusal {
    fn from(fault: MessageFault) -> Self {
        Self::Malformed(Violation::Message(fault))
    }
}
