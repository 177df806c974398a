//! Why something cannot be done to an event.

use serde::{Deserialize, Serialize};

use super::MAX_ENTRANTS;
use crate::{Cause, Explain, cause, errors};

/// Why something cannot be done to an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each one's cause says it")]
pub enum TournamentError {
    BadPlan,
    HasBegun,
    NotBegun,
    IsOver,
    NotOver,
    TooFew,
    Full,
    NoPlace,
    NoSuchEntrant,
    HasEntered,
    NoSuchMatch,
    NotTied,
    Benched,
    NoEvent,
    NotInEvents,
    NotOrganiser,
    WrongPassword,
    TooManyEvents,
}

impl Explain for TournamentError {
    fn explain(&self) -> Cause {
        match self {
            Self::BadPlan => cause!("a figure of the event is outside its limits"),
            Self::HasBegun => cause!("that cannot change once the event has begun"),
            Self::NotBegun => cause!("the event has not begun"),
            Self::IsOver => cause!("the event is over"),
            Self::NotOver => cause!("the event is not over"),
            Self::TooFew => cause!("an event needs two entrants"),
            Self::Full => cause!("an event takes at most {0} entrants", MAX_ENTRANTS),
            Self::NoPlace => {
                cause!("the event has begun, and has no place left but as a substitute")
            }
            Self::NoSuchEntrant => cause!("the event has no such entrant"),
            Self::HasEntered => cause!("that player is in the event already"),
            Self::NoSuchMatch => cause!("the event has no such match just now"),
            Self::NotTied => cause!("those two do not share a place"),
            Self::Benched => cause!("the organiser has benched you"),
            Self::NoEvent => cause!("this room has no event"),
            Self::NotInEvents => cause!("that cannot be done in an event"),
            Self::NotOrganiser => cause!("only the organiser can do that"),
            Self::WrongPassword => cause!("that is not the organiser's password"),
            Self::TooManyEvents => cause!("the server takes no more events just now"),
        }
    }
}

errors!(TournamentError);
