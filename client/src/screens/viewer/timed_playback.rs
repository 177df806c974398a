//! One round of a replay, playing against the clock.

use std::time::Duration;

use counterstack_shared::formats::replay::{Playback, Replay, ReplayError};
use counterstack_shared::sim::Match;
use counterstack_shared::{Tick, tick_at, time_of};

use crate::ui::LONGEST_FRAME;
use crate::view::{Chart, MatchView};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED: usize = 2;

pub(super) struct TimedPlayback {
    pub(super) playback: Playback,
    pub(super) chart: Chart,
    pub(super) view: MatchView,
    pub(super) paused: bool,
    /// Where it is to pause, unless it is moved first.
    pub(super) pauses_at: Option<Tick>,
    position: Duration,
    speed: usize,
    last_frame: Option<Duration>,
}

impl TimedPlayback {
    pub(super) fn new(replay: &Replay) -> Result<Self, ReplayError> {
        let playback = Playback::new(replay.clone().into())?;
        let chart = Chart::of(&playback);
        let view = MatchView::default();
        Ok(Self {
            playback,
            chart,
            view,
            paused: false,
            pauses_at: None,
            position: Duration::ZERO,
            speed: NORMAL_SPEED,
            last_frame: None,
        })
    }

    pub(super) fn game(&self) -> &Match {
        self.playback.game()
    }

    pub(super) fn ticks(&self) -> Tick {
        self.playback.replay().ticks()
    }

    pub(super) fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }

    pub(super) fn change_speed(&mut self, step: i32) {
        self.speed = self
            .speed
            .saturating_add_signed(step as isize)
            .min(SPEEDS.len() - 1);
    }

    pub(super) fn advance(&mut self, now: Duration) {
        let passed = now.saturating_sub(self.last_frame.replace(now).unwrap_or(now));
        if !self.paused {
            self.position += passed.min(LONGEST_FRAME).mul_f32(self.speed());
            let end = self.pauses_at.unwrap_or(self.ticks());
            self.play_until(tick_at(self.position).min(end), now);
            if self.game().tick() >= end {
                self.paused = true;
                self.pauses_at = None;
                self.position = time_of(self.game().tick());
            }
        }
    }

    pub(super) fn play_between(&mut self, from: Tick, to: Tick) {
        self.seek(from);
        self.pauses_at = Some(to);
        self.paused = false;
    }

    fn play_until(&mut self, tick: Tick, now: Duration) {
        while self.game().tick() < tick
            && self
                .playback
                .step(&mut |event| self.view.observe(now, event))
        {}
    }

    /// At the end, playing starts again.
    pub(super) fn play_or_pause(&mut self) {
        if self.game().tick() == self.ticks() {
            self.seek(0);
        }
        self.paused = !self.paused;
    }

    pub(super) fn seek(&mut self, tick: Tick) {
        self.playback.seek(tick);
        self.pauses_at = None;
        self.position = time_of(self.game().tick());
        self.view = MatchView::default();
    }

    pub(super) fn stop_at(&mut self, tick: Tick) {
        self.seek(tick);
        self.paused = true;
    }

    /// Stops after the next placement of `seat`, showing all that it caused.
    pub(super) fn step(&mut self, seat: usize, now: Duration) {
        let piece = self.game().seats()[seat].stats().pieces as usize;
        let lock = self
            .playback
            .steps(seat)
            .get(piece)
            .map_or(self.ticks(), |step| step.tick);
        self.stop_at(lock);
        self.tick(now);
    }

    /// Stops where the piece in play appeared or, from there, where the one before did.
    pub(super) fn step_back(&mut self, seat: usize) {
        let pieces = 0..=self.playback.steps(seat).len();
        let mut starts = pieces.map(|piece| self.playback.start_of(seat, piece));
        let earlier = starts.rfind(|&start| start < self.game().tick());
        self.stop_at(earlier.unwrap_or(0));
    }

    pub(super) fn tick(&mut self, now: Duration) {
        self.play_until(self.game().tick() + 1, now);
        self.position = time_of(self.game().tick());
        self.paused = true;
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::Name;
    use counterstack_shared::rules::Preset;
    use counterstack_shared::sim::{Action, Setup, Timeline};

    use super::*;

    /// Pieces lock on ticks 10, 30, 30 and 70, and the recording stops at 100.
    fn player() -> TimedPlayback {
        let mut game = Timeline::new(
            Setup::free_for_all(Preset::Standard.rules(), 1, [Name::new("A")]).unwrap(),
        );
        for tick in 0..100 {
            [10, 30, 30, 70]
                .iter()
                .filter(|&&at| at == tick)
                .for_each(|_| _ = game.act(0, Action::HardDrop, &mut drop));
            game.end_tick(&mut drop);
        }
        TimedPlayback::new(&Replay::of(&game, 0)).unwrap()
    }

    #[test]
    fn steps_go_from_one_placement_to_the_next_and_back() {
        let mut player = player();
        let mut walk = |step: fn(&mut TimedPlayback)| {
            [(); 5].map(|()| {
                step(&mut player);
                player.game().tick()
            })
        };
        assert_eq!(
            walk(|player| player.step(0, Duration::ZERO)),
            [11, 31, 71, 100, 100]
        );
        assert_eq!(walk(|player| player.step_back(0)), [71, 31, 11, 0, 0]);
    }

    #[test]
    fn a_preview_pauses_at_its_end_and_play_goes_on_from_there() {
        let mut player = player();
        player.play_between(20, 40);
        (0..4).for_each(|second| player.advance(Duration::from_secs(second)));
        assert_eq!((player.game().tick(), player.paused), (40, true));
        player.play_or_pause();
        player.advance(Duration::from_millis(3100));
        assert_eq!((player.game().tick(), player.paused), (46, false));
    }

    #[test]
    fn it_plays_at_its_speed_stops_at_the_end_and_starts_again() {
        let mut player = player();
        player.change_speed(-9);
        (0..=10).for_each(|tenth| player.advance(Duration::from_millis(100 * tenth + tenth)));
        assert_eq!(player.game().tick(), 15);
        player.change_speed(9);
        player.advance(Duration::from_secs(2));
        assert_eq!((player.game().tick(), player.paused), (100, true));
        player.play_or_pause();
        assert_eq!((player.game().tick(), player.paused), (0, false));
    }
}
