//! The viewer's keys, and the graph, slider and buttons under its boards.

use counterstack_shared::{TICKS_PER_SECOND, Tick};
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::Viewer;
use crate::messages::{clock, tr};
use crate::paint::{Cut, Icon, Style, theme};
use crate::screens::shell::Shell;
use crate::ui::{Intent, Ui};
use crate::view::{color_of, sign};
use counterstack_shared::formats::fumen;

const SKIP_TICKS: Tick = 5 * TICKS_PER_SECOND;
const CLIP_WIDTH: f32 = 96.0;

impl Viewer {
    /// The arrows steer the replay wherever the focus is; Tab moves that.
    pub(super) fn take_keys(&mut self, shell: &mut Shell, ui: &mut Ui) {
        let piece = self.piece();
        let tick = self.player.game().tick();
        let marked = self
            .review()
            .into_iter()
            .flat_map(|review| review.of(self.seat))
            .filter(|it| sign(it).is_some());
        let marked: Vec<usize> = marked.map(|judgement| judgement.piece).collect();
        let moments = self
            .review()
            .map(|review| review.moments(Some(self.seat)))
            .unwrap_or_default();
        let mut wanted = [KeyCode::Key1, KeyCode::Key2, KeyCode::Key3]
            .into_iter()
            .zip(moments);
        // A gamepad has no other quick way along the round.
        let [back, on] =
            [Intent::Up, Intent::Down].map(|intent| self.marked.is_some() && ui.take(intent));
        let jump = if ui.take(Intent::Up) {
            marked.into_iter().rfind(|&marked| marked < piece)
        } else if ui.take(Intent::Down) {
            marked.into_iter().find(|&marked| marked > piece)
        } else {
            wanted.find_map(|(key, moment)| ui.pressed(key).then_some(moment.piece))
        };
        if let Some(piece) = jump {
            self.go_to_piece(piece);
        }
        if ui.take(Intent::Left) {
            self.player.step_back(self.seat);
        } else if ui.take(Intent::Right) {
            self.player.step(self.seat, ui.now);
        } else if back || ui.repeated(KeyCode::PageUp) {
            self.player.seek(tick.saturating_sub(SKIP_TICKS));
        } else if on || ui.repeated(KeyCode::PageDown) {
            self.player.seek(tick + SKIP_TICKS);
        } else if ui.pressed(KeyCode::F) {
            self.copy_fumen(shell);
        }
        self.take_marking_keys(ui);
        self.take_round_and_player_keys(shell, ui);
    }

    pub(super) fn take_round_and_player_keys(&mut self, shell: &mut Shell, ui: &Ui) {
        if ui.pressed(KeyCode::LeftBracket) {
            self.step_round(shell, -1);
        } else if ui.pressed(KeyCode::RightBracket) {
            self.step_round(shell, 1);
        } else if ui.pressed(KeyCode::P) {
            self.step_seat(1);
        }
    }

    pub(super) fn copy_fumen(&self, shell: &mut Shell) {
        let page = fumen::Page::of_seat(&self.player.game().seats()[self.seat]);
        crate::platform::copy(&fumen::encode(&[page]));
        shell.inform(tr("viewer_copied"));
    }

    /// Takes its room from the bottom of `area`.
    pub(super) fn transport(&mut self, ui: &mut Ui, area: &mut Rect) {
        let height = ui.target(42.0);
        let is_narrow = ui.by_touch && area.w < 640.0;
        let mut bar = area
            .cut_bottom(height, 2.0)
            .centred(if ui.by_touch { 700.0 } else { 560.0 }, height);
        let mut line = area.cut_bottom(ui.target(26.0), 0.0);
        // Seven buttons that a finger can hit fill a phone's width.
        let speed = if is_narrow {
            line.cut_right(3.0 * height, 6.0)
        } else {
            bar.cut_right(bar.w * 0.3, 8.0)
        };
        self.buttons(ui, bar, speed);
        let tick = self.player.game().tick();
        let length = self.player.ticks().max(1) as f32;

        let mut graph = area.cut_bottom(ui.target(58.0), 2.0);
        let clip = graph.cut_right(CLIP_WIDTH, 0.0).centred(CLIP_WIDTH, height);
        if !is_narrow {
            line.w -= CLIP_WIDTH - 44.0;
        }
        let clocks = [line.cut_left(44.0, 0.0), line.cut_right(44.0, 0.0)];
        ui.canvas
            .text(clocks[0], &clock(tick), Style::display(15.0));
        ui.canvas.text(
            clocks[1],
            &clock(self.player.ticks()),
            Style::display(15.0).muted().right(),
        );
        let graph = if is_narrow {
            graph
        } else {
            Rect {
                x: line.x,
                w: line.w,
                ..graph
            }
        }
        .inset(10.0, 0.0);
        ui.canvas.card(graph, 6.0, theme::well().with_alpha(0.85));
        let color = |seat| color_of(self.player.game().setup(), Some(self.seat), seat);
        self.player
            .chart
            .draw(&mut ui.canvas, graph, self.seat, color, self.review());
        self.draw_stretch(ui, graph);
        ui.canvas.fill(
            Rect {
                x: graph.x + graph.w * tick as f32 / length,
                w: 1.5,
                ..graph
            },
            theme::TEXT,
        );
        if let Some(position) = ui
            .slider("position", line, tick as f32 / length, 0.0)
            .or(ui.scrub(graph))
        {
            self.player.seek((position * length).round() as Tick);
        }
        self.clip_button(ui, clip);
    }

    fn buttons(&mut self, ui: &mut Ui, row: Rect, speed: Rect) {
        let player = &mut self.player;
        let [start, back, tick_back, play, tick, step, end] = row.columns(4.0);
        if ui.icon_button("start", start, Icon::ToStart) || ui.pressed(KeyCode::Home) {
            player.seek(0);
        }
        if ui.icon_button("step back", back, Icon::StepBack) {
            player.step_back(self.seat);
        }
        if ui.icon_button("tick back", tick_back, Icon::Left) || ui.repeated(KeyCode::Comma) {
            player.stop_at(player.game().tick().saturating_sub(1));
        }
        if ui.icon_button(
            "play",
            play,
            if player.paused {
                Icon::Play
            } else {
                Icon::Pause
            },
        ) || ui.pressed(KeyCode::Space)
        {
            player.play_or_pause();
        }
        if ui.icon_button("tick", tick, Icon::Right) || ui.repeated(KeyCode::Period) {
            player.tick(ui.now);
        }
        if ui.icon_button("step", step, Icon::Step) {
            player.step(self.seat, ui.now);
        }
        if ui.icon_button("end", end, Icon::ToEnd) || ui.pressed(KeyCode::End) {
            player.stop_at(player.ticks());
        }
        let by_key = i32::from(ui.pressed(KeyCode::Equal)) - i32::from(ui.pressed(KeyCode::Minus));
        let step = ui.stepper("speed", speed, "", &format!("{}×", player.speed()));
        player.change_speed(step.unwrap_or(by_key));
    }
}
