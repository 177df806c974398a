//! The player's replays: the folder, and what is noted about each file in it.
//!
//! Only a file that is noted as automatic is ever removed unasked. So one that was copied in by hand
//! is safe, and so is every file if the notes are lost.

mod digest;
mod recorder;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use counterstack_shared::Name;
use counterstack_shared::files::{self, FileError, Home, REPLAY_EXTENSION};
use counterstack_shared::replay::{MAX_FILE_BYTES, Replay};
use counterstack_shared::text::Line;
pub(crate) use digest::{Digest, wins};
pub(crate) use recorder::Recorder;
use serde::{Deserialize, Serialize};

use crate::offline::suspended::Suspended;
use crate::stored::{self, Stored, Trouble};

/// The most automatic replays that are kept.
pub(crate) const CAP: usize = if crate::platform::IS_BROWSER { 200 } else { 500 };

pub(crate) type Title = Line<60>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Note {
    /// When the game began to record it, in seconds since 1970. An imported file has none.
    pub(crate) recorded_at: Option<i64>,
    /// The name that the player had in it.
    pub(crate) own: Option<Name>,
    /// Whether it goes on from the middle of another replay.
    pub(crate) retry: bool,
    pub(crate) starred: bool,
    pub(crate) title: Option<Title>,
    /// The player's, for each round that has been reviewed.
    pub(crate) accuracy: Vec<Option<f32>>,
    /// How to go on with it, if it was left unfinished.
    pub(crate) suspended: Option<Suspended>,
}

impl Note {
    pub(crate) fn set_accuracy(&mut self, round: usize, accuracy: Option<f32>) {
        self.accuracy.resize(self.accuracy.len().max(round + 1), None);
        self.accuracy[round] = accuracy;
    }
}

/// By file name.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Notes {
    pub(crate) replays: BTreeMap<String, Note>,
}

impl Stored for Notes {
    const VERSION: u32 = 1;
}

impl Notes {
    pub(crate) fn of(&mut self, replay: &Path) -> &mut Note {
        self.replays.entry(name_of(replay)).or_default()
    }
}

pub(crate) fn name_of(replay: &Path) -> String {
    replay.file_name().unwrap_or_default().to_string_lossy().into()
}

pub(crate) fn is_replay(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(REPLAY_EXTENSION))
}

#[derive(Clone)]
pub(crate) struct Library {
    pub(crate) folder: PathBuf,
    notes: PathBuf,
}

impl Library {
    pub(crate) fn new(home: &Home) -> Self {
        Self { folder: home.path("replays"), notes: home.path("library.json") }
    }

    /// The file in the folder that a note or a record names.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name_of(name.as_ref()))
    }

    /// Newest first.
    pub(crate) fn files(&self) -> Result<Vec<PathBuf>, FileError> {
        let mut paths = files::list(&self.folder)?;
        paths.retain(|path| is_replay(path));
        paths.sort_by_cached_key(|path| std::cmp::Reverse((files::modified(path), path.clone())));
        Ok(paths)
    }

    pub(crate) fn notes(&self) -> Result<Notes, FileError> {
        Notes::read(&self.notes).map_err(Trouble::cause)
    }

    /// Changes the notes as they now are, since another copy of the game may have written to them.
    pub(crate) fn edit(&self, change: impl FnOnce(&mut Notes)) -> Result<(), FileError> {
        let mut notes = match Notes::read(&self.notes) {
            Err(Trouble::Damaged(_)) => stored::set_aside(&self.notes).map(|_| Notes::default())?,
            notes => notes.map_err(Trouble::cause)?,
        };
        change(&mut notes);
        notes.write(&self.notes)
    }

    /// Removes the oldest automatic replays beyond [`CAP`]. Those that are starred, unfinished or
    /// `spared` are not counted.
    fn prune(&self, notes: &mut Notes, spared: &[&str]) {
        let is_loose = |name: &str, note: &Note| {
            !(note.starred || note.suspended.is_some() || spared.contains(&name))
        };
        let loose = notes.replays.iter().filter(|(name, note)| is_loose(name, note));
        let mut automatic: Vec<(i64, String)> =
            loose.filter_map(|(name, note)| Some((note.recorded_at?, name.clone()))).collect();
        automatic.retain(|(_, name)| {
            files::exists(&self.path(name)) || notes.replays.remove(name).is_none()
        });
        automatic.sort();
        for (_, name) in automatic.iter().rev().skip(CAP) {
            // One that cannot be removed now is tried again next time.
            if files::remove(&self.path(name)).is_ok() {
                notes.replays.remove(name);
            }
        }
    }

    pub(crate) fn delete(&self, replay: &Path) -> Result<(), FileError> {
        files::remove(replay)?;
        self.edit(|notes| _ = notes.replays.remove(&name_of(replay)))
    }

    /// Copies a replay in from anywhere, if it plays. Returns where it is.
    pub(crate) fn import(&self, source: &Path) -> Result<PathBuf, FileError> {
        self.import_bytes(&files::read_up_to(source, MAX_FILE_BYTES)?, source)
    }

    /// `source` is what an error calls it.
    pub(crate) fn import_bytes(&self, bytes: &[u8], source: &Path) -> Result<PathBuf, FileError> {
        let (recording, _) =
            Digest::check(bytes).map_err(|error| FileError::contents(source, error))?;
        // Each player's copy of a set, and the server's, has its own times.
        let alike = |a: &Replay, b: &Replay| (a.setup(), a.log()) == (b.setup(), b.log());
        let is_same = |path: &PathBuf| {
            files::load_recording(path).is_ok_and(|known| {
                known.rounds().len() == recording.rounds().len()
                    && known.rounds().iter().zip(recording.rounds()).all(|(a, b)| alike(a, b))
            })
        };
        let title = files::replay_title(&recording.rounds()[0]);
        let save = || files::save_new(&self.folder, &title, REPLAY_EXTENSION, bytes);
        let known = self.files()?.into_iter().find(is_same);
        let path = known.clone().map_or_else(save, Ok)?;
        self.edit(|notes| match known {
            // It was already here, and must now outlast the cap.
            Some(_) => notes.of(&path).starred |= notes.of(&path).recorded_at.is_some(),
            // The name may be that of an automatic replay that was removed by hand.
            None => *notes.of(&path) = Note::default(),
        })?;
        Ok(path)
    }
}
