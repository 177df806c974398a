//! What it takes, besides its replay, to go on with a game that was left unfinished.

use std::path::PathBuf;

use anyhow::Context;
use counterstack_bot::Cpu;
use counterstack_shared::Tick;
use counterstack_shared::replay::{Playback, Replay};
use serde::{Deserialize, Serialize};

use super::{Bout, Mode, Trial};
use crate::library::Library;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Suspended {
    pub(crate) kind: Kind,
    /// Whether a CPU has been late.
    late: bool,
    cpus: Vec<Seated>,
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

impl Suspended {
    pub(crate) fn of(bout: &Bout) -> Self {
        let seated = |cpu: &Cpu| Seated {
            cpu: cpu.to_string(),
            name: cpu.name().to_owned(),
            pace: cpu.pieces_per_second(),
        };
        let kind = match *bout.mode() {
            Mode::Versus { .. } => Kind::Versus,
            Mode::Watch(_) => Kind::Watch,
            Mode::Pair(_) => Kind::Pair,
            Mode::Trial(trial) => Kind::Trial(trial),
            Mode::Free => Kind::Free,
            Mode::Retry { seat, from, .. } => Kind::Retry { seat, from },
        };
        Self { kind, late: bout.is_late(), cpus: bout.mode().cpus().iter().map(seated).collect() }
    }

    /// The last game that was left, and its file.
    pub(crate) fn latest(library: &Library) -> Option<(PathBuf, Self)> {
        let notes = library.notes().ok()?.replays.into_iter();
        let left = notes.filter_map(|(name, note)| {
            Some((note.recorded_at, library.path(&name), note.suspended?))
        });
        let latest = left
            .filter(|(_, path, _)| counterstack_shared::files::exists(path))
            .max_by_key(|&(at, ..)| at);
        latest.map(|(_, path, suspended)| (path, suspended))
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.cpus.iter().map(|seated| seated.name.as_str()).collect()
    }

    pub(crate) fn resume(&self, replay: &Replay) -> anyhow::Result<Bout> {
        const ANOTHER: &str = "the replay is not of the game that was left";
        let seat = |Seated { cpu, name, pace }: &Seated| {
            let cpu = cpu.parse::<Cpu>().and_then(|cpu| cpu.at_pace(Some(*pace)));
            cpu.with_context(|| format!("{name} cannot take its seat"))
        };
        let mut cpus: Vec<Cpu> = self.cpus.iter().map(seat).collect::<anyhow::Result<_>>()?;
        let players = replay.setup().players();
        let mode = match self.kind {
            Kind::Versus => Mode::Versus { cpus, teamed: players[0].team.is_some() },
            Kind::Watch => Mode::Watch(cpus),
            Kind::Pair => Mode::Pair(players[players.len() - 1].name.clone()),
            Kind::Trial(trial) => Mode::Trial(trial),
            Kind::Free => Mode::Free,
            Kind::Retry { seat, from } => {
                let mut playback = Playback::new(replay.clone().into())?;
                playback.seek(replay.ticks());
                let play = (seat < players.len())
                    .then(|| playback.branch(seat))
                    .flatten()
                    .context(ANOTHER)?;
                let mode = Mode::Retry { seat, from, cpu: Box::new(cpus.pop().context(ANOTHER)?) };
                return Ok(Bout::resume(play, mode, self.late));
            }
        };
        let fits = players.len() == mode.cpus().len() + mode.people().len();
        Ok(Bout::resume(Some(replay.resume()?).filter(|_| fits).context(ANOTHER)?, mode, self.late))
    }
}
