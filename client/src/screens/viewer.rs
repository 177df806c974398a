//! Watching a replay.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use counterstack_shared::files::{self, FileError};
use counterstack_shared::replay::{Playback, Replay, ReplayError};
use counterstack_shared::{TICKS_PER_SECOND, Tick, tick_at, time_of};
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::{Next, Screen};
use crate::messages::{clock, tr};
use crate::paint::{Cut, Icon, Style};
use crate::shell::Shell;
use crate::stage::{Scene, Stage};
use crate::ui::{Intent, Ui};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED: usize = 2;
const SKIP_TICKS: Tick = 5 * TICKS_PER_SECOND;

pub(crate) struct Viewer {
    playback: Playback,
    stage: Stage,
    position: Duration,
    speed: usize,
    paused: bool,
    last_frame: Option<Duration>,
}

impl Viewer {
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        Self::new(Arc::new(files::load_replay(path)?))
            .map_err(|error| FileError::contents(path, error))
    }

    pub(super) fn new(replay: Arc<Replay>) -> Result<Self, ReplayError> {
        Ok(Self {
            playback: Playback::new(replay)?,
            stage: Stage::default(),
            position: Duration::ZERO,
            speed: NORMAL_SPEED,
            paused: false,
            last_frame: None,
        })
    }

    fn seek(&mut self, tick: Tick) {
        self.playback.seek(tick);
        (self.position, self.stage) = (time_of(self.playback.game().tick()), Stage::default());
    }

    fn advance(&mut self, now: Duration) {
        let passed = now.saturating_sub(self.last_frame.replace(now).unwrap_or(now));
        if !self.paused {
            self.position += passed.mul_f32(SPEEDS[self.speed]);
        }
        while self.playback.game().tick() < tick_at(self.position)
            && self.playback.step(&mut |event| self.stage.observe(now, event))
        {}
    }

    fn controls(&mut self, ui: &mut Ui, mut bar: Rect) -> bool {
        let (tick, ticks) = (self.playback.game().tick(), self.playback.replay().ticks());
        let (mut line, length) = (bar.cut_top(32.0, 4.0), ticks.max(1) as f32);
        ui.canvas.text(line.cut_left(52.0, 0.0), &clock(tick), Style::display(16.0));
        ui.canvas.text(
            line.cut_right(52.0, 0.0),
            &clock(ticks),
            Style::display(16.0).muted().right(),
        );
        if let Some(position) =
            ui.slider("position", line, tick as f32 / length, SKIP_TICKS as f32 / length)
        {
            self.seek((position * length).round() as Tick);
        }

        let mut row = bar.centred(448.0, bar.h);
        let [back, start, play, end] = [
            Icon::Left,
            Icon::ToStart,
            if self.paused || tick == ticks { Icon::Play } else { Icon::Pause },
            Icon::ToEnd,
        ];
        let back = ui.icon_button("back", row.cut_left(48.0, 16.0), back);
        if ui.icon_button("start", row.cut_left(48.0, 6.0), start) || ui.pressed(KeyCode::Home) {
            self.seek(0);
        }
        if ui.icon_button("play", row.cut_left(60.0, 6.0), play) || ui.pressed(KeyCode::Space) {
            self.paused = !self.paused && tick < ticks;
            if tick == ticks {
                self.seek(0);
            }
        }
        if ui.icon_button("end", row.cut_left(48.0, 16.0), end) || ui.pressed(KeyCode::End) {
            self.seek(ticks);
        }
        let by_key = i32::from(ui.pressed(KeyCode::Equal)) - i32::from(ui.pressed(KeyCode::Minus));
        let step = ui
            .stepper("speed", row, tr("speed"), &format!("{}×", SPEEDS[self.speed]))
            .unwrap_or(by_key);
        self.speed = self.speed.saturating_add_signed(step as isize).min(SPEEDS.len() - 1);
        back
    }
}

impl Screen for Viewer {
    fn frame(&mut self, _: &mut Shell, ui: &mut Ui) -> Next {
        self.advance(ui.now);
        let mut area = ui.canvas.bounds().inset(6.0, 8.0);
        let back =
            self.controls(ui, area.cut_bottom(76.0, 0.0).inset(10.0, 0.0).centred(1000.0, 76.0));
        self.stage.draw(&mut ui.canvas, area, &Scene::of(self.playback.game(), None), ui.now);
        Next::back_if(back || ui.take(Intent::Back))
    }
}
