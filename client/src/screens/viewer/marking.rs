//! Marking the stretch that a clip is to show.

use counterstack_shared::{TICKS_PER_SECOND, files};
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::Viewer;
use super::saving_clip::SavingClip;
use crate::messages::{stopwatch, tr, tr_with};
use crate::paint::{Cut, Icon, Style, theme};
use crate::play::clip::{Stretch, Subject};
use crate::screens::Next;
use crate::screens::shell::Shell;
use crate::ui::{GAP, Intent, Ui};

impl Viewer {
    fn begin_marking(&mut self, ui: &mut Ui) {
        self.marked = Stretch::up_to(self.player.game().tick(), self.player.ticks());
        self.player.paused = true;
        ui.change_screen(Some("save clip"));
    }

    fn end_marking(&mut self, ui: &mut Ui) {
        self.marked = None;
        self.player.pauses_at = None;
        ui.change_screen(Some("clip"));
    }

    /// Starts marking, or gives it up.
    pub(super) fn clip_button(&mut self, ui: &mut Ui, rect: Rect) {
        let label = match self.marked {
            Some(_) => tr("cancel").to_owned(),
            None => ui.with_key(tr("clip"), "G"),
        };
        if ui.button("clip", rect, &label) || ui.pressed(KeyCode::G) {
            match self.marked {
                Some(_) => self.end_marking(ui),
                None => self.begin_marking(ui),
            }
        }
    }

    /// These two work before marking has begun, and begin it.
    pub(super) fn take_marking_keys(&mut self, ui: &mut Ui) {
        let [starts, ends] = [KeyCode::I, KeyCode::O].map(|key| ui.pressed(key));
        if (starts || ends) && self.marked.is_none() {
            let was_paused = self.player.paused;
            self.begin_marking(ui);
            self.player.paused = was_paused;
        }
        self.mark(starts, ends);
    }

    fn mark(&mut self, starts: bool, ends: bool) {
        let tick = self.player.game().tick();
        match &mut self.marked {
            Some(stretch) if starts => stretch.start_at(tick, self.player.ticks()),
            Some(stretch) if ends => stretch.end_at(tick),
            _ => return,
        }
        self.player.pauses_at = None;
    }

    /// Over the graph of the whole round.
    pub(super) fn draw_stretch(&self, ui: &mut Ui, graph: Rect) {
        let Some(Stretch { from, to }) = self.marked else {
            return;
        };
        let [x, right] =
            [from, to].map(|tick| graph.x + graph.w * tick as f32 / self.player.ticks() as f32);
        let band = Rect {
            x,
            w: right - x,
            ..graph
        }
        .inset(-2.0, -2.0);
        ui.canvas.rounded(band, 4.0, theme::AMBER.with_alpha(0.2));
        ui.canvas.outline(band, 4.0, 2.0, theme::AMBER);
    }

    pub(super) fn marking_page(
        &mut self,
        shell: &mut Shell,
        ui: &mut Ui,
        stretch: Stretch,
    ) -> Next {
        let mut area = ui.canvas.bounds().inset(10.0, 8.0);
        self.take_keys(shell, ui);
        let height = ui.target(42.0);
        let is_roomy = area.w > 600.0;
        // Under the boards, they would leave a phone on its side too little of them.
        let [start, end, preview, save] = if ui.canvas.is_short() {
            let mut side = area
                .cut_right(200.0, GAP)
                .centred(200.0, 4.0 * (height + GAP));
            [(); 4].map(|()| side.cut_top(height, GAP))
        } else {
            let row = area.cut_bottom(height, 6.0);
            row.centred(700.0, height).columns(6.0)
        };
        self.transport(ui, &mut area);
        let tenths = (10 * stretch.ticks()).div_ceil(TICKS_PER_SECOND);
        let summary = tr_with(
            "clip_stretch",
            &[
                ("from", &stopwatch(stretch.from)),
                ("to", &stopwatch(stretch.to)),
                ("seconds", &format!("{}.{}", tenths / 10, tenths % 10)),
            ],
        );
        let style = Style::display(17.0).color(theme::AMBER).centre();
        ui.canvas.text(area.cut_bottom(26.0, 0.0), &summary, style);
        self.draw_boards(ui, area);

        let mut button = |id, rect, label: &str, key| match is_roomy {
            true => ui.button(id, rect, &ui.with_key(label, key)),
            false => ui.button(id, rect, label),
        };
        let starts = button("clip start", start, tr("clip_start"), "I");
        let ends = button("clip end", end, tr("clip_end"), "O");
        let previews = button("preview", preview, tr("clip_preview"), "L");
        let saves = button("save clip", save, tr("clip_save"), "S");
        self.mark(starts, ends);
        if previews || ui.pressed(KeyCode::L) {
            self.player.play_between(stretch.from, stretch.to);
        }
        if ui.corner_button(ui.corner(), Icon::Left) || ui.take(Intent::Back) {
            self.end_marking(ui);
        }
        match self.marked {
            Some(stretch) if saves || ui.pressed(KeyCode::S) => self.save_clip(ui, stretch),
            _ => Next::Stay,
        }
    }

    fn save_clip(&mut self, ui: &Ui, stretch: Stretch) -> Next {
        self.player.paused = true;
        let playback = self.player.playback.clone();
        let [from, to] = [stretch.from, stretch.to].map(|tick| tick / TICKS_PER_SECOND);
        let title = format!("{}_{from}-{to}s", files::replay_title(playback.replay()));
        let subject = Subject {
            playback,
            stretch,
            followed: Some(self.seat),
            look: ui.canvas.look.clone(),
        };
        Next::open(SavingClip::start(subject, title))
    }
}
