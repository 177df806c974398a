//! Whoever plays in the CPU's seat: one of our opponents, or another program.

use std::path::Path;
use std::str::FromStr;

use counterstack_shared::rules::Rules;

use crate::tbp::CommandLine;
use crate::{Guest, Opponent, OpponentError, Pilot, Threaded};

/// A program has no pace of its own.
const PROGRAM_PACE: f64 = 2.0;

/// An [`Opponent`], or a program that speaks the Tetris Bot Protocol.
///
/// It is parsed from an opponent's name, the path of an opponent's file, or `tbp:COMMAND`.
#[derive(Clone, Debug, PartialEq)]
pub struct Cpu {
    /// For a program, this gives only the pace.
    pub(crate) opponent: Opponent,
    pub(crate) program: Option<CommandLine>,
}

impl Cpu {
    /// The opponent's name, or the program's command without its folders.
    pub fn name(&self) -> &str {
        self.program.as_ref().map_or(self.opponent.name(), CommandLine::name)
    }

    /// The same player at another pace, in pieces a second, or at its own.
    ///
    /// # Errors
    /// If the pace is outside [`Opponent::PACES`].
    pub fn at_pace(self, pace: Option<f64>) -> Result<Self, OpponentError> {
        let pace = pace.unwrap_or(self.opponent.pieces_per_second());
        Ok(Self { opponent: self.opponent.at_pace(pace)?, ..self })
    }

    /// The opponent, unless this is a program.
    pub fn opponent(&self) -> Option<&Opponent> {
        self.program.is_none().then_some(&self.opponent)
    }

    /// A pilot for one round in real time. A program is started now, and ends with the pilot.
    pub fn pilot(&self, rules: &Rules, seed: u64) -> Pilot<Threaded> {
        Pilot::new(self.opponent.clone(), rules, seed, self.mind())
    }

    /// A guest for a room. A program is started afresh for each round.
    pub fn into_guest(self, seed: u64) -> Guest<Threaded> {
        Guest::new(self.opponent.clone(), seed, move || self.mind())
    }

    fn mind(&self) -> Threaded {
        self.program.clone().map_or_else(Threaded::spawn, Threaded::asking)
    }
}

impl From<Opponent> for Cpu {
    fn from(opponent: Opponent) -> Self {
        Self { opponent, program: None }
    }
}

impl FromStr for Cpu {
    type Err = OpponentError;

    fn from_str(given: &str) -> Result<Self, OpponentError> {
        if let Some(command) = given.strip_prefix("tbp:") {
            let program = Some(command.parse().map_err(OpponentError::File)?);
            return Ok(Self { opponent: Opponent::strongest().at_pace(PROGRAM_PACE)?, program });
        }
        let path = Path::new(given);
        let is_path = path.exists() || given.contains(['.', '/', '\\']);
        let by_name = given.parse::<Opponent>();
        let is_toml =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let read = || {
            Opponent::from_file(path).map_err(|error| match is_toml {
                true => error,
                false => {
                    OpponentError::File(format!("{error} (if it is a program, put tbp: before it)"))
                }
            })
        };
        by_name.or_else(|unknown| if is_path { read() } else { Err(unknown) }).map(Self::from)
    }
}
