//! A room as its members see it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cards::{Card, Handicap};
use crate::text::ShortText;
use crate::tournament::Act;
use crate::{Explain, Name};

/// A room's name or code, as someone typed it. The server decides which spellings are one room.
pub type RoomName = ShortText<40>;

/// One line of chat.
pub type ChatText = ShortText<140>;

/// A member's number in a room. It stays theirs through a dropped link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MemberId(pub u32);

/// Who is in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    /// Everyone, longest present first.
    pub members: Vec<Member>,
    /// Who may configure, kick and ban.
    pub host: MemberId,
    /// Whether a set has begun and is not yet won.
    pub mid_set: bool,
}

impl Roster {
    /// The member with this number.
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    /// The members who have a seat.
    pub fn players(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !member.watching)
    }
}

/// One person or program in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Their number.
    pub id: MemberId,
    /// Their name, which no other member has.
    pub name: Name,
    /// Whether they said that they are a program.
    pub cpu: bool,
    /// Whether they are a spectator.
    pub watching: bool,
    /// Their team, if the room has teams.
    pub team: Option<u8>,
    /// Whether they are ready for the next round.
    pub ready: bool,
    /// Whether their link is down. Their place is kept for a while.
    pub away: bool,
    /// Rounds won in the current set, or in the one just finished.
    pub wins: u8,
    /// Sets won in this room.
    pub sets: u16,
    /// Their round trip to the server.
    pub ping_ms: u16,
    /// How much they are held back.
    pub handicap: Handicap,
}

/// The choice of cards between two rounds of a set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    /// Each loser's, in the order of the roster.
    pub offers: Vec<Offer>,
    /// When the server takes the first card for whoever has not chosen, on its own clock.
    pub ends_at_ms: u64,
}

/// One player's part of a [`Draft`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// Who chooses.
    pub member: MemberId,
    /// From what.
    pub cards: Vec<Card>,
    /// The place in `cards` of their choice, once they have made it.
    pub picked: Option<u8>,
}

impl Draft {
    /// A member's offer, if they have yet to choose from it.
    pub fn open_to(&self, member: MemberId) -> Option<&Offer> {
        self.offers
            .iter()
            .find(|offer| offer.member == member && offer.picked.is_none())
    }
}

/// A room in the lobby's list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// What to join.
    pub room: RoomName,
    /// Its host.
    pub host: Name,
    /// The name of its rules.
    pub rules: Name,
    /// Seats taken.
    pub players: u8,
    /// Seats in all.
    pub seats: u8,
    /// Whether people may watch.
    pub spectators: bool,
    /// Whether a round is in progress.
    pub playing: bool,
}

/// A set whose replay a server keeps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptReplay {
    /// What to ask for.
    pub id: u64,
    /// When its last round ended, in seconds since 1970, UTC.
    pub ended_at: i64,
    /// Where it was played.
    pub room: RoomName,
    /// Who played.
    pub players: Vec<Name>,
    /// How many rounds it has.
    pub rounds: u8,
    /// How many of them each of `players` won.
    pub wins: Vec<u8>,
    /// The player or team that won the most of them, unless another did as well.
    pub winners: Vec<Name>,
}

impl KeptReplay {
    /// The most in one answer. Older ones may follow a page that has this many.
    pub const PAGE: usize = 100;
}

/// Something that the members of a room are told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notice {
    /// A member said this.
    Chat(Name, ChatText),
    /// A member came in.
    Joined(Name),
    /// A member left.
    Left(Name),
    /// A member's link went down.
    Dropped(Name),
    /// They came back in time.
    Returned(Name),
    /// They did not.
    TimedOut(Name),
    /// The host removed a member.
    Kicked(Name),
    /// A member became the host.
    NewHost(Name),
    /// The server will close once the round is over.
    ShuttingDown,
    /// A member drafted the card of this name.
    Drafted(Name, Name),
    /// The host changed the terms of play, which ends any set. These are the rules' name.
    NewTerms(Name),
    /// A member's handicap changed.
    Handicap(Name, Handicap),
    /// The round is off, because this player left or dropped before playing any of it.
    CalledOff(Name),
    /// The host, who has this name, ended the set and any round in progress.
    Aborted(Name),
    /// A member's old name, and their new one.
    Renamed(Name, Name),
    /// The one who is told asked for a seat, and watches because none is free.
    WatchingInstead,
    /// The host gave a member a seat, or took it.
    Seated(Name, bool),
    /// Something was done to the room's event.
    Act(Act),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chat(name, text) => write!(f, "<{name}> {text}"),
            Self::Joined(name) => write!(f, "{name} joined"),
            Self::Left(name) => write!(f, "{name} left"),
            Self::Dropped(name) => write!(f, "{name} lost the connection"),
            Self::Returned(name) => write!(f, "{name} is back"),
            Self::TimedOut(name) => write!(f, "{name} did not return"),
            Self::Kicked(name) => write!(f, "{name} was removed by the host"),
            Self::NewHost(name) => write!(f, "{name} is now the host"),
            Self::Drafted(name, card) => write!(f, "{name} took {card}"),
            Self::NewTerms(rules) => write!(f, "the host changed the game; the rules are {rules}"),
            Self::Handicap(name, handicap) => write!(f, "{name} has handicap {}", handicap.level()),
            Self::CalledOff(name) => write!(f, "the round is off: {name} was gone at the start"),
            Self::Aborted(name) => write!(f, "{name} stopped the game; it has no result"),
            Self::Renamed(old, new) => write!(f, "{old} is now called {new}"),
            Self::WatchingInstead => write!(f, "every seat is taken, so you are watching"),
            Self::Seated(name, true) => write!(f, "the host seated {name}"),
            Self::Seated(name, false) => write!(f, "the host benched {name}"),
            Self::Act(act) => act.explain().fmt(f),
            Self::ShuttingDown => write!(f, "the server will shut down after this round"),
        }
    }
}
