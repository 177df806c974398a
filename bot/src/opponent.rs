//! The opponents that a player can choose.

#[cfg(feature = "native")]
mod file;

use std::ops::RangeInclusive;
use std::str::FromStr;

use counterstack_shared::{TICKS_PER_SECOND, Tick, text};

use crate::engine::{Habits, Judge, Network, Sight, Style};

/// A strength and a pace.
#[derive(Clone, Debug, PartialEq)]
pub struct Opponent {
    name: String,
    pieces_per_second: f64,
    pub(crate) style: Style,
}

/// Why an opponent cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpponentError {
    /// None has this name.
    #[error("there is no opponent called {0:?}; try {names}", names = names())]
    Unknown(String),
    /// The pace is outside [`Opponent::PACES`].
    #[error("{0}")]
    Pace(String),
    /// Its file cannot be read, or has a mistake.
    #[error("{0}")]
    File(String),
}

fn names() -> String {
    Opponent::all().iter().map(Opponent::name).collect::<Vec<_>>().join(", ")
}

impl Opponent {
    /// The paces that an opponent can be given, in pieces a second.
    pub const PACES: RangeInclusive<f64> = 0.2..=20.0;

    /// Every opponent, weakest first.
    pub fn all() -> Vec<Self> {
        let by_habit = |name: &str, pieces_per_second, habits, depth, nodes, misjudgement| Self {
            name: name.to_owned(),
            pieces_per_second,
            style: Style {
                depth,
                nodes,
                threads: 1,
                misjudgement,
                sight: Sight::Garbage,
                judge: Judge::Habits(habits),
            },
        };
        vec![
            by_habit("easy", 0.7, &Habits::BEGINNER, 1, 0, 2.2),
            by_habit("medium", 1.3, &Habits::STACKER, 2, 430, 0.9),
            Self::strongest(),
        ]
    }

    /// The engine at full strength.
    pub(crate) fn strongest() -> Self {
        let network = Network::embedded();
        let style = Style {
            depth: usize::MAX,
            nodes: 20_000,
            threads: 1,
            misjudgement: 0.02,
            sight: Sight::Rival,
            judge: Judge::Network(network.clone(), network.temper),
        };
        Self { name: "hard".to_owned(), pieces_per_second: 2.4, style }
    }

    /// Its name on the command line and in settings.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its pace.
    pub fn pieces_per_second(&self) -> f64 {
        self.pieces_per_second
    }

    pub(crate) fn ticks_per_piece(&self) -> Tick {
        (f64::from(TICKS_PER_SECOND) / self.pieces_per_second) as Tick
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
        let mut all = Self::all().into_iter();
        let found = all.find(|opponent| opponent.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| OpponentError::Unknown(name.to_owned()))
    }
}
