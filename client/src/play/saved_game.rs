//! What it takes, besides its replay, to go on with a game that was left unfinished.

use std::path::Path;

use counterstack_bot::Cpu;
use counterstack_shared::files::FileError;
use counterstack_shared::formats::replay::Replay;
use counterstack_shared::{Cause, Explain, Tick, cause};
use serde::{Deserialize, Serialize};

use super::{LocalGame, Mode};
use crate::profile::library::Library;
use crate::profile::records::Trial;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    pub(crate) kind: Kind,
    /// Whether a CPU has been late.
    late: bool,
    cpus: Vec<Seated>,
    /// The replay file that a retry restarts from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Vec<u8>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) first_to: Option<u8>,
    /// Whether it is a match of a run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    in_a_run: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Versus,
    Watch,
    Pair,
    Trial(Trial),
    Free,
    Retry { seat: usize, from: Tick },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Seated {
    /// As on the command line.
    cpu: String,
    name: String,
    pace: f64,
}

impl SavedGame {
    pub(crate) fn of(local: &LocalGame) -> Self {
        let seated = |cpu: &Cpu| Seated {
            cpu: cpu.to_string(),
            name: cpu.name().to_owned(),
            pace: cpu.pieces_per_second(),
        };
        let kind = match *local.mode() {
            Mode::Versus { .. } | Mode::Run(_) => Kind::Versus,
            Mode::Watch(_) => Kind::Watch,
            Mode::Pair(_) => Kind::Pair,
            Mode::Trial(trial) => Kind::Trial(trial),
            Mode::Free => Kind::Free,
            Mode::Retry { seat, from, .. } => Kind::Retry { seat, from },
        };
        Self {
            kind,
            late: local.is_late(),
            cpus: local.mode().cpus().iter().map(seated).collect(),
            origin: local.origin.as_ref().map(Replay::to_bytes),
            first_to: local.first_to,
            in_a_run: local.mode().is_a_run(),
        }
    }

    pub(crate) fn save(&self, library: &Library, replay: &Path) -> Result<(), FileError> {
        library.unfinished.note(
            replay,
            serde_json::to_value(self).expect("it is plain data"),
        )
    }

    /// There is none for a replay whose game is over.
    pub(crate) fn load(library: &Library, replay: &Path) -> Option<Self> {
        serde_json::from_value(library.unfinished.of(replay)?).ok()
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.cpus
            .iter()
            .map(|seated| seated.name.as_str())
            .collect()
    }

    pub(crate) fn resume(&self, replay: &Replay) -> Result<LocalGame, Cause> {
        let seat = |Seated { cpu, name, pace }: &Seated| {
            let cpu = cpu.parse::<Cpu>().and_then(|cpu| cpu.at_pace(Some(*pace)));
            cpu.map_err(|error| cause!("{0} cannot take its seat: {1}", name, because error))
        };
        let mut cpus: Vec<Cpu> = self.cpus.iter().map(seat).collect::<Result<_, _>>()?;
        let players = replay.setup().players();
        let mode = match self.kind {
            Kind::Versus if self.in_a_run && cpus.len() == 1 => Mode::Run(Box::new(cpus.remove(0))),
            Kind::Versus => Mode::Versus {
                cpus,
                teamed: players[0].team.is_some(),
            },
            Kind::Watch => Mode::Watch(cpus),
            Kind::Pair => Mode::Pair(players[players.len() - 1].name.clone()),
            Kind::Trial(trial) => Mode::Trial(trial),
            Kind::Free => Mode::Free,
            Kind::Retry { seat, from } => Mode::Retry {
                seat,
                from,
                cpu: cpus.pop().map(Box::new),
            },
        };
        let fits = match mode {
            Mode::Retry { seat, .. } => seat < players.len(),
            _ => players.len() == mode.cpus().len() + mode.people().len(),
        };
        if !fits {
            return Err(cause!("the replay is not of the game that was left"));
        }
        let play = replay
            .resume(mode.own().unwrap_or(0))
            .map_err(|error| error.explain())?;
        let mut local =
            LocalGame::resume(play, mode, self.late).played_to(self.first_to.unwrap_or(0));
        let origin = self
            .origin
            .as_deref()
            .and_then(|bytes| Replay::from_bytes(bytes).ok());
        local.origin =
            origin.filter(|origin| origin.setup() == replay.setup() && origin.verify().is_ok());
        Ok(local)
    }
}
