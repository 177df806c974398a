//! What has been done to an event other than playing, which everyone is shown.

use serde::{Deserialize, Serialize};

use crate::cards::Handicap;
use crate::{Cause, Explain, Name, cause};

/// Why an entrant is not playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bench {
    /// They chose to sit out.
    Own,
    /// They did not get ready in time.
    NoShow,
    /// The organiser benched them, and nobody else can seat them again.
    Organiser,
}

/// One entry in an event's record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each one's cause says it")]
pub enum Act {
    Started,
    Paused,
    Interrupted,
    Resumed(Name),
    Stopped,
    Published(bool),
    Organises(Name),
    CameLate(Name),
    Seated(Name),
    Benched(Name, Bench),
    Returned(Name),
    Substituted {
        out: Name,
        by: Name,
    },
    Handicapped(Name, Handicap),
    /// `undone` counts the later matches whose players changed by it after they had begun.
    Replayed {
        players: [Name; 2],
        undone: u16,
    },
    Overruled {
        winner: Name,
        loser: Name,
        undone: u16,
    },
    PlayOff([Name; 2]),
}

impl Act {
    pub(super) fn is_players_own(&self) -> bool {
        matches!(
            self,
            Self::Benched(_, Bench::Own | Bench::NoShow) | Self::Returned(_)
        )
    }
}

impl Explain for Act {
    fn explain(&self) -> Cause {
        let with_undone = |ruling: Cause, undone: u16| match undone {
            0 => ruling,
            _ => cause!("{0}; later matches undone: {1}", because ruling, undone),
        };
        match self {
            Self::Started => cause!("the event began"),
            Self::Paused => cause!("the organiser paused the event"),
            Self::Interrupted => cause!("the event was interrupted, and is paused"),
            Self::Resumed(name) => cause!("the event was resumed by {0}", name),
            Self::Stopped => cause!("the organiser ended the event"),
            Self::Published(true) => cause!("the organiser made the results public"),
            Self::Published(false) => cause!("the organiser made the results private"),
            Self::Organises(name) => cause!("the organiser is now {0}", name),
            Self::CameLate(name) => cause!("a late entry: {0}", name),
            Self::Seated(name) => cause!("the organiser seated {0}", name),
            Self::Benched(name, Bench::Own) => cause!("sitting out: {0}", name),
            Self::Benched(name, Bench::NoShow) => {
                cause!("benched for not being ready in time: {0}", name)
            }
            Self::Benched(name, Bench::Organiser) => cause!("the organiser benched {0}", name),
            Self::Returned(name) => cause!("back in: {0}", name),
            Self::Substituted { out, by } => {
                cause!("the organiser put {0} in the place of {1}", by, out)
            }
            Self::Handicapped(name, handicap) => {
                cause!(
                    "the organiser gave {0} handicap {1}",
                    name,
                    handicap.level()
                )
            }
            Self::Replayed {
                players: [one, other],
                undone,
            } => with_undone(
                cause!(
                    "the organiser ordered {0} and {1} to play again",
                    one,
                    other
                ),
                *undone,
            ),
            Self::Overruled {
                winner,
                loser,
                undone,
            } => with_undone(
                cause!(
                    "the organiser gave {0} the match against {1}",
                    winner,
                    loser
                ),
                *undone,
            ),
            Self::PlayOff([one, other]) => {
                cause!(
                    "the organiser ordered a play-off between {0} and {1}",
                    one,
                    other
                )
            }
        }
    }
}
