//! A round as pictures in memory, drawn as the viewer draws it.

use counterstack_shared::formats::replay::Playback;
use counterstack_shared::{TICKS_PER_SECOND, Tick, time_of};

use crate::paint::{Canvas, Cut, Look, Raster, Weather};
use crate::ui::Ui;
use crate::view::{MatchView, Scene};

/// No effect outlasts this.
const LEAD_IN: Tick = 2 * TICKS_PER_SECOND;

pub(super) struct Film {
    playback: Playback,
    followed: Option<usize>,
    view: MatchView,
    ui: Ui,
}

impl Film {
    pub(super) fn new(
        playback: Playback,
        followed: Option<usize>,
        look: Look,
        [width, height]: [u16; 2],
    ) -> Self {
        let mut ui = Ui::on(Canvas::in_memory(width, height));
        ui.canvas.look = look;
        let mut film = Self {
            playback,
            followed,
            view: MatchView::default(),
            ui,
        };
        film.playback.seek(0);
        film
    }

    /// The picture at the start of `tick`, with the effects of what led up to it. Past the end of
    /// the round only they go on. Each call is for a later tick than the last.
    pub(super) fn frame(&mut self, tick: Tick) -> &Raster {
        let Self {
            playback, view, ui, ..
        } = self;
        if playback.game().tick() + LEAD_IN < tick {
            playback.seek(tick - LEAD_IN);
            *view = MatchView::default();
        }
        while playback.game().tick() < tick.min(playback.replay().ticks()) {
            let now = time_of(playback.game().tick() + 1);
            if !playback.step(&mut |event| view.observe(now, event)) {
                break;
            }
        }
        ui.now = time_of(tick);
        ui.canvas.look.theme.apply();
        // It stands still, since a GIF pays for every pixel that changes.
        ui.canvas
            .scenery(&Weather::over_boards(playback.game().seats().len()));
        let all = ui.canvas.bounds();
        let scene = Scene::of(playback.game(), self.followed);
        view.draw(ui, all.inset(10.0, 8.0), &scene);
        ui.sounds.clear();
        ui.canvas.develop()
    }
}
