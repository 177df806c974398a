//! Keeping a set on disk. It is written as it happens, so leaving has little left to do, and a kill
//! or a closed tab loses at most a second of running play.

use std::path::Path;
use std::time::Duration;

use counterstack_shared::{Cause, Explain, cause, files};

use super::{COUNTDOWN, LocalSet, Phase, RoundResult, SetEvent};
use crate::play::{FinishedRound, SavedGame};
use crate::profile::{Profile, library};

impl LocalSet {
    /// It starts paused, since the position is by now a strange one.
    pub(crate) fn resume(profile: &mut Profile, replay: &Path) -> Result<Self, Cause> {
        // First, so that no other copy can be changing what is read next.
        let claim = library::claim(replay).map_err(|error| error.explain())?;
        let saved = SavedGame::load(&profile.library, replay)
            .ok_or_else(|| cause!("that game has been finished meanwhile"))?;
        let recording = files::load_recording(replay).map_err(|error| error.explain())?;
        let round = saved.resume(recording.last())?;
        let recorder = profile
            .library
            .recorder()
            .resume(replay.to_owned(), claim, &recording);

        let mut set = Self::recorded_by(recorder.map_err(|error| error.explain())?, round);
        for (wins, player) in set
            .score
            .wins
            .iter_mut()
            .zip(recording.last().setup().players())
        {
            *wins = library::wins(set.recorder.results(), &player.name);
        }
        set.begin(profile, COUNTDOWN);
        set.phase = Phase::Paused;
        if !set.is_free_play() {
            set.go_past_a_result(profile);
        }
        Ok(set)
    }

    /// For a set that was left after the last tick of a round.
    fn go_past_a_result(&mut self, profile: &mut Profile) {
        let Some(outcome) = self.round.game().outcome() else {
            return;
        };
        let mut score = self.score.clone();
        score.count(outcome);
        if score.first_to.is_none() || score.is_won() {
            // Otherwise it would not have been on offer: the result was never reached.
            return self.end_round(profile);
        }
        self.score = score;
        profile.note_write(self.recorder.finish(self.round.timeline()).1);
        self.go_on(profile);
    }

    pub(in crate::play) fn replay(&self) -> Option<&Path> {
        self.recorder.path()
    }

    /// Whether another tab has resumed it. Nothing more is saved from here.
    pub(crate) fn is_taken_over(&self) -> bool {
        self.recorder.is_lost()
    }

    pub(super) fn begin(&mut self, profile: &mut Profile, countdown: Duration) {
        profile.begin_recording(
            &mut self.recorder,
            self.round.timeline(),
            self.round.mode().own(),
        );
        self.note_as_unfinished(profile);
        self.count_down(countdown);
    }

    /// Saves the round to its last key, with its marks.
    pub(super) fn save_progress(&mut self, profile: &mut Profile) {
        if !self.is_past_its_round() {
            self.recorder.flush(self.round.timeline());
            self.note_as_unfinished(profile);
        }
    }

    fn note_as_unfinished(&self, profile: &mut Profile) {
        if let Some(path) = self.recorder.path() {
            profile.note_write(SavedGame::of(&self.round).save(&profile.library, path));
        }
    }

    fn note_as_finished(&self, profile: &Profile) {
        if let Some(path) = self.recorder.path() {
            profile.library.unfinished.forget(path);
        }
    }

    /// The replay is saved before the records, and those before the offer goes, so that a kill
    /// between any two loses nothing.
    pub(super) fn end_round(&mut self, profile: &mut Profile) {
        profile.settings.welcomed = true;
        let outcome = self.round.game().outcome();
        if let Some(outcome) = outcome {
            self.score.count(outcome);
        }
        let finished = FinishedRound::save(
            profile,
            &mut self.recorder,
            self.round.timeline(),
            self.round.mode().own(),
        );
        self.phase = Phase::Over(Box::new(RoundResult::record(
            profile,
            &self.round,
            finished,
        )));
        self.events.push(SetEvent::RoundOver);
        if outcome.is_none() || !self.is_mid_set() {
            self.note_as_finished(profile);
        }
    }

    /// Throws away a round that is not over.
    pub(in crate::play) fn drop_round(&mut self, profile: &mut Profile) {
        if !self.is_past_its_round() {
            self.note_as_finished(profile);
            self.recorder.discard();
        }
        self.phase = Phase::Closed;
    }

    pub(super) fn quit(&mut self, profile: &mut Profile) {
        if self.round.mode().is_a_set() && self.round.has_begun() && !self.is_past_its_round() {
            self.round.settle();
            self.end_round(profile);
        }
        self.note_as_finished(profile);
        self.drop_round(profile);
    }

    pub(super) fn leave(&mut self, profile: &mut Profile) {
        if self.is_past_its_round() || self.is_taken_over() {
            self.phase = Phase::Closed;
            return;
        }
        if !self.round.has_begun() && !self.is_mid_set() && !self.round.mode().is_a_run() {
            return self.drop_round(profile);
        }
        self.round.settle();
        let is_over_for_good = self.is_out() && self.score.first_to.is_none();
        if self.round.game().outcome().is_some() || is_over_for_good {
            self.end_round(profile);
        } else {
            self.note_as_unfinished(profile);
            profile.note_write(self.recorder.finish(self.round.timeline()).1);
        }
        self.phase = Phase::Closed;
    }
}
