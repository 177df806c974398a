//! One match of an event.

use serde::{Deserialize, Serialize};

use super::EntrantId;

/// A match's place in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MatchId(pub u16);

/// The part of an event that a match is in, in the order in which they end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    /// Any that is in none of the others.
    Main,
    /// Among those who have lost once, in a double elimination.
    Losers,
    /// The last of a bracket.
    Final,
    /// The final again, if it was its loser's first loss.
    Reset,
    /// Between two who share a place. It counts for nothing else.
    PlayOff,
}

/// One side of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    /// It waits for an earlier match.
    Unknown,
    /// Nobody is coming.
    Empty,
    /// Who plays.
    Taken(EntrantId),
}

impl Slot {
    /// Who plays, if anyone is known to.
    pub fn entrant(self) -> Option<EntrantId> {
        match self {
            Self::Taken(id) => Some(id),
            Self::Unknown | Self::Empty => None,
        }
    }
}

/// The earlier match that fills a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feed {
    /// Which match.
    pub from: MatchId,
    /// Whether with its winner, or else its loser.
    pub is_winner: bool,
}

/// How a match came to be decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Way {
    /// On the boards.
    Played,
    /// A player was on the bench when it came up.
    Walkover,
    /// By the organiser.
    Overruled,
    /// A slot is empty, so it is no match at all.
    Bye,
}

/// The result of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// The side, 0 or 1. There is none if neither came.
    pub winner: Option<u8>,
    /// How.
    pub way: Way,
}

/// One match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    /// Where it is.
    pub section: Section,
    /// Within its section, from 1.
    pub round: u16,
    /// Its two sides.
    pub players: [Slot; 2],
    /// Where they come from, in a bracket.
    pub feeds: [Option<Feed>; 2],
    /// The rounds that each has won on the boards.
    pub score: [u8; 2],
    /// Set when the players first sit down. A match that is played again gets another, and each has a replay.
    pub take: Option<u32>,
    /// Whether a round of that take has been played to its end.
    pub has_replay: bool,
    /// Its result.
    pub decision: Option<Decision>,
}

impl Pairing {
    pub(super) fn new(section: Section, round: u16, players: [Slot; 2]) -> Self {
        Self {
            section,
            round,
            players,
            feeds: [None; 2],
            score: [0; 2],
            take: None,
            has_replay: false,
            decision: None,
        }
    }

    /// Both players, if both are known.
    pub fn pair(&self) -> Option<[EntrantId; 2]> {
        Some([self.players[0].entrant()?, self.players[1].entrant()?])
    }

    /// The side on which an entrant plays.
    pub fn side_of(&self, id: EntrantId) -> Option<usize> {
        self.players.iter().position(|&it| it == Slot::Taken(id))
    }

    /// Whether a slot is empty, so that it will never be played.
    pub fn is_bye(&self) -> bool {
        self.players.contains(&Slot::Empty)
    }

    /// Who has won it, or has the bye.
    pub fn winner(&self) -> Option<EntrantId> {
        self.yields(true).entrant()
    }

    /// Who has lost it.
    pub fn loser(&self) -> Option<EntrantId> {
        self.yields(false).entrant()
    }

    /// Whether it has been begun or has a result, which a change of its players would undo.
    pub fn is_touched(&self) -> bool {
        self.take.is_some() || self.decision.is_some_and(|it| it.way != Way::Bye)
    }

    /// What it sends on: its winner, or its loser.
    pub(super) fn yields(&self, is_winner: bool) -> Slot {
        match self.decision.map(|it| it.winner) {
            Some(Some(side)) => self.players[usize::from(side) ^ usize::from(!is_winner)],
            Some(None) => Slot::Empty,
            // So that a bracket shows from the start which of its matches will be played.
            None if self.is_bye() && !is_winner => Slot::Empty,
            None => Slot::Unknown,
        }
    }

    /// Makes it a match between `players` that has not been begun.
    pub(super) fn reset(&mut self, players: [Slot; 2]) {
        *self = Self {
            feeds: self.feeds,
            ..Self::new(self.section, self.round, players)
        };
    }

    pub(super) fn decide(&mut self, winner: Option<usize>, way: Way) {
        let winner = winner.map(|side| side as u8);
        self.decision = Some(Decision { winner, way });
    }
}
