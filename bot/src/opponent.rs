//! The opponents that a player can choose.

use std::ops::RangeInclusive;
use std::str::FromStr;

use counterstack_shared::text;

use crate::engine::{Style, Weights};

/// A strength and a pace.
#[derive(Clone, Debug, PartialEq)]
pub struct Opponent {
    name: &'static str,
    pieces_per_second: f64,
    pub(crate) style: Style,
}

const OPPONENTS: [Opponent; 3] = [
    Opponent {
        name: "easy",
        pieces_per_second: 0.7,
        style: Style { depth: 1, width: 1, misjudgement: 220, weights: Weights::BEGINNER },
    },
    Opponent {
        name: "medium",
        pieces_per_second: 1.3,
        style: Style { depth: 2, width: 8, misjudgement: 90, weights: Weights::STACKER },
    },
    Opponent {
        name: "hard",
        pieces_per_second: 2.4,
        style: Style { depth: 6, width: 250, misjudgement: 12, weights: Weights::FIGHTER },
    },
];

/// Why an opponent cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpponentError {
    /// None has this name.
    #[error("there is no opponent called {0:?}; try {names}", names = OPPONENTS.map(|opponent| opponent.name).join(", "))]
    Unknown(String),
    /// The pace is outside [`Opponent::PACES`].
    #[error("{0}")]
    Pace(String),
}

impl Opponent {
    /// The paces that an opponent can be given, in pieces a second.
    pub const PACES: RangeInclusive<f64> = 0.2..=20.0;

    /// Every opponent, weakest first.
    pub fn all() -> Vec<Self> {
        OPPONENTS.to_vec()
    }

    /// Its name on the command line and in settings.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Its pace.
    pub fn pieces_per_second(&self) -> f64 {
        self.pieces_per_second
    }

    /// The same opponent at another pace.
    ///
    /// # Errors
    /// If the pace is outside [`Opponent::PACES`].
    pub fn at_pace(self, pieces_per_second: f64) -> Result<Self, OpponentError> {
        text::within("the pace", pieces_per_second, Self::PACES).map_err(OpponentError::Pace)?;
        Ok(Self { pieces_per_second, ..self })
    }
}

impl FromStr for Opponent {
    type Err = OpponentError;

    fn from_str(name: &str) -> Result<Self, OpponentError> {
        let found =
            OPPONENTS.into_iter().find(|opponent| opponent.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| OpponentError::Unknown(name.to_owned()))
    }
}
