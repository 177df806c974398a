//! A note of the game that was left unfinished, so that the menu can offer it again. The game
//! itself is an ordinary replay, which the note names.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use counterstack_bot::Cpu;
use counterstack_shared::files::{self, FileError, Home};
use serde::{Deserialize, Serialize};

use super::{Bout, Mode, Trial};

const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Suspended {
    version: u32,
    /// A file in the folder of replays.
    replay: String,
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
    Trial(Trial),
    Free,
}

#[derive(Debug, Serialize, Deserialize)]
struct Seated {
    /// As on the command line.
    cpu: String,
    name: String,
    pace: f64,
}

fn path(home: &Home) -> PathBuf {
    home.path("suspended.toml")
}

/// Notes that `bout` has been saved as `replay`, in place of any game noted before.
pub(crate) fn remember(home: &Home, bout: &Bout, replay: &Path) -> Result<(), FileError> {
    let seated = |cpu: &Cpu| Seated {
        cpu: cpu.to_string(),
        name: cpu.name().to_owned(),
        pace: cpu.pieces_per_second(),
    };
    let note = Suspended {
        version: VERSION,
        replay: replay.file_name().unwrap_or_default().to_string_lossy().into(),
        kind: match bout.mode() {
            Mode::Versus { .. } => Kind::Versus,
            Mode::Watch(_) => Kind::Watch,
            Mode::Trial(trial) => Kind::Trial(*trial),
            Mode::Free => Kind::Free,
        },
        late: bout.is_late(),
        cpus: bout.mode().cpus().iter().map(seated).collect(),
    };
    let text = toml::to_string(&note).map_err(|error| FileError::contents(&path(home), error))?;
    files::write(&path(home), text.as_bytes())
}

/// Takes back the offer of the game in `replay`.
pub(crate) fn forget(home: &Home, replay: &Path) {
    if recall(home).is_some_and(|note| note.replay(home) == replay) {
        // At worst the menu offers a game that cannot be resumed, and says why.
        _ = std::fs::remove_file(path(home));
    }
}

/// The note, if there is one that this release can read and its replay is still there.
pub(crate) fn recall(home: &Home) -> Option<Suspended> {
    let note: Suspended = files::read_toml(&path(home)).ok()?;
    (note.version == VERSION && note.replay(home).is_file()).then_some(note)
}

impl Suspended {
    pub(crate) fn replay(&self, home: &Home) -> PathBuf {
        home.path("replays").join(Path::new(&self.replay).file_name().unwrap_or_default())
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.cpus.iter().map(|seated| seated.name.as_str()).collect()
    }

    pub(crate) fn resume(&self, home: &Home) -> anyhow::Result<Bout> {
        let path = self.replay(home);
        let replay = files::load_replay(&path)?;
        let play = replay.resume().map_err(|error| FileError::contents(&path, error))?;
        let seat = |Seated { cpu, name, pace }: &Seated| {
            let cpu = cpu.parse::<Cpu>().and_then(|cpu| cpu.at_pace(Some(*pace)));
            cpu.with_context(|| format!("{name} cannot take its seat"))
        };
        let cpus = self.cpus.iter().map(seat).collect::<anyhow::Result<_>>()?;
        let players = replay.setup().players();
        let mode = match self.kind {
            Kind::Versus => Mode::Versus { cpus, teamed: players[0].team.is_some() },
            Kind::Watch => Mode::Watch(cpus),
            Kind::Trial(trial) => Mode::Trial(trial),
            Kind::Free => Mode::Free,
        };
        let fits = players.len() == mode.cpus().len() + usize::from(mode.own().is_some())
            && play.timeline().game().outcome().is_none();
        ensure!(fits, FileError::contents(&path, "it is not the game that was left"));
        Ok(Bout::resume(play, mode, self.late))
    }
}
