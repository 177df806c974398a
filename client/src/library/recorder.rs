//! Writing a set to disk while it is played.

use std::path::{Path, PathBuf};

use counterstack_shared::files::{self, FileError, REPLAY_EXTENSION};
use counterstack_shared::replay::{Journal, Recording, Replay, Summary};
use counterstack_shared::sim::Timeline;
use counterstack_shared::{TICKS_PER_SECOND, Tick};

use super::{Digest, Library, Note};

/// One file at a time. Timelines must be between two ticks.
pub(crate) struct Recorder {
    library: Library,
    path: Option<PathBuf>,
    /// The rounds that are over.
    finished: Option<Recording>,
    /// How each of them ended.
    results: Vec<Summary>,
    open: Option<Open>,
}

/// A round that is being appended to.
struct Open {
    journal: Journal,
    /// The file's length after its last whole entry, and the tick that this was for.
    length: usize,
    tick: Tick,
}

impl Recorder {
    pub(crate) fn new(library: &Library) -> Self {
        Self {
            library: library.clone(),
            path: None,
            finished: None,
            results: Vec::new(),
            open: None,
        }
    }

    /// Goes on with the last round of a file.
    pub(crate) fn resume(
        library: &Library,
        path: PathBuf,
        recording: &Recording,
        digest: &Digest,
    ) -> Self {
        let results = digest.rounds[..digest.rounds.len() - 1].to_vec();
        let mut recorder = Self { path: Some(path), results, ..Self::new(library) };
        for round in recording.rounds().split_last().map_or(&[][..], |(_, earlier)| earlier) {
            recorder.finished = Some(recorder.with(round.clone()));
        }
        recorder
    }

    /// The file, once something is in it.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The rounds of this file that are over.
    pub(crate) fn results(&self) -> &[Summary] {
        &self.results
    }

    /// The next round starts a file of its own.
    pub(crate) fn end_set(&mut self) {
        *self = Self::new(&self.library);
    }

    /// Starts a round, lets `annotate` describe the file, and applies the cap to all but `spared`.
    pub(crate) fn begin(
        &mut self,
        timeline: &Timeline,
        spared: &[&str],
        annotate: impl FnOnce(&mut Note),
    ) -> Result<(), FileError> {
        if self.finished.as_ref().is_some_and(|finished| !finished.has_room()) {
            self.end_set();
        }
        let (recording, is_new) =
            (self.with(Replay::of(timeline, files::unix_time())), self.path.is_none());
        let (journal, bytes) = Journal::begin(&recording);
        let path = self.write(&recording, &bytes)?;

        self.open = Some(Open { journal, length: bytes.len(), tick: timeline.game().tick() });
        self.library.edit(|notes| {
            if is_new {
                *notes.of(&path) =
                    Note { recorded_at: Some(files::unix_time()), ..Note::default() };
            }
            annotate(notes.of(&path));
            self.library.prune(notes, spared);
        })
    }

    /// Appends what has happened, once a second. After a failure the next second's entry is written
    /// in the same place, and holds both.
    pub(crate) fn note(&mut self, timeline: &Timeline) {
        let tick = timeline.game().tick();
        let Some(open) =
            self.open.as_mut().filter(|open| open.tick.abs_diff(tick) >= TICKS_PER_SECOND)
        else {
            return;
        };
        let (journal, entry) = open.journal.entry(Replay::of(timeline, files::unix_time()));
        open.tick = tick;
        if self
            .path
            .as_ref()
            .is_some_and(|path| files::write_after(path, open.length, &entry).is_ok())
        {
            (open.journal, open.length) = (journal, open.length + entry.len());
        }
    }

    /// Ends the round, finished or not. If the compact file cannot be written, the journal stays.
    pub(crate) fn finish(
        &mut self,
        timeline: &Timeline,
    ) -> (Recording, Result<PathBuf, FileError>) {
        let recording = self.with(Replay::of(timeline, files::unix_time()));
        (self.finished, self.open) = (Some(recording.clone()), None);
        self.results.truncate(recording.rounds().len() - 1);
        self.results.push(Summary::of(timeline.game()));
        let saved = self.write(&recording, &recording.to_bytes());
        (recording, saved)
    }

    /// Takes back the round that was begun.
    pub(crate) fn discard(&mut self) {
        // If this fails the file has an unfinished round at its end, which plays like any other.
        match (self.open.take().and(self.path.clone()), &self.finished) {
            (Some(path), Some(finished)) => _ = files::write(&path, &finished.to_bytes()),
            (Some(path), None) => {
                _ = self.library.delete(&path);
                self.end_set();
            }
            (None, _) => {}
        }
    }

    fn with(&self, round: Replay) -> Recording {
        let Some(mut recording) = self.finished.clone() else { return round.into() };
        recording.record(round);
        recording
    }

    fn write(&mut self, recording: &Recording, bytes: &[u8]) -> Result<PathBuf, FileError> {
        let path = match self.path.clone() {
            Some(path) => files::write(&path, bytes).map(|()| path)?,
            None => files::save_new(
                &self.library.folder,
                &files::replay_title(recording.last()),
                REPLAY_EXTENSION,
                bytes,
            )?,
        };
        Ok(self.path.insert(path).clone())
    }
}
