//! A match for those who only watch, and perhaps from the back of a room: every board at one size,
//! under a large name and score. All words are on a ground, so that they can be read over video.

mod plates;
mod tiles;

use std::time::Duration;

use counterstack_shared::sim::{Event, Setup};
use macroquad::color::Color;
use macroquad::math::Rect;
pub(crate) use plates::name;
use tiles::Tile;

use super::layout::HEADROOM;
use super::{Arrangement, MatchView, Scene, color_of, hud};
use crate::messages::{clock, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::ui::Ui;

/// What lies under words.
pub(crate) fn ground() -> Color {
    theme::panel().with_alpha(0.92)
}
const STRIP: f32 = 30.0;
const GAP: f32 = 4.0;

/// What a wall shows besides the match.
#[derive(Default)]
pub(crate) struct Billing<'a> {
    /// Each seat's score.
    pub(crate) points: &'a [u16],
    pub(crate) first_to: u8,
    /// Which match of an event it is.
    pub(crate) occasion: Option<String>,
    /// Says that this is not the present.
    pub(crate) mark: Option<&'a str>,
    /// The first seat's chance of winning a duel.
    pub(crate) chance: Option<f32>,
}

pub(crate) struct Wall {
    boards: MatchView,
    laid_out: Option<(Arrangement, Vec<Tile>)>,
}

impl Default for Wall {
    fn default() -> Self {
        Self {
            boards: MatchView {
                is_bare: true,
                ..MatchView::default()
            },
            laid_out: None,
        }
    }
}

/// In a crowd with no teams, no seat stands out.
fn color(setup: &Setup, seat: usize) -> Color {
    match setup.players() {
        players @ [_, _, _, ..] if players[seat].team.is_none() => theme::rival(),
        _ => color_of(setup, None, seat),
    }
}

impl Wall {
    pub(crate) fn observe(&mut self, now: Duration, event: Event) {
        self.boards.observe(now, event);
    }

    pub(crate) fn draw(
        &mut self,
        ui: &mut Ui,
        mut area: Rect,
        scene: &Scene<'_>,
        billing: &Billing<'_>,
    ) {
        heading(&mut ui.canvas, area.cut_top(STRIP, GAP), scene, billing);
        if let Some(chance) = billing.chance {
            let colors = [0, 1].map(|seat| color(scene.setup, seat));
            chances(&mut ui.canvas, area.cut_bottom(STRIP, GAP), chance, colors);
        }
        let tiles = self.tiles(area, scene.setup, ui.canvas.pixels_per_unit());
        for tile in tiles.iter().filter(|tile| tile.place.full) {
            let (place, panels) = (&tile.place, tile.place.panels());
            let tall = place.rect(0.0, 0.3 - HEADROOM, 0.0, 19.8 + HEADROOM);
            for Rect { x, w, .. } in [panels.left(0.0, 0.0), panels.right(0.0, 0.0)] {
                let column = Rect { x, w, ..tall }.inset(-0.15 * panels.cell, 0.0);
                ui.canvas.rounded(column, 0.4 * panels.cell, ground());
            }
        }
        let places = Vec::from_iter(tiles.iter().map(|tile| tile.place));
        let look = |seat| (color(scene.setup, seat), false);
        self.boards.draw_at(ui, area, &places, scene, look);
        let canvas = &mut ui.canvas;
        for (seat, (tile, shown)) in tiles.iter().zip(&scene.seats).enumerate() {
            if !tile.place.full {
                hud::trays(canvas, &tile.place.panels(), scene.setup.rules(), shown);
                hud::queues(canvas, &tile.place.panels(), scene.setup.rules(), shown);
            }
            // A duel's two scores meet in the middle.
            let is_mirrored = tiles.len() == 2 && tile.plate.x > area.center().x;
            let points = billing.points.get(seat).copied().unwrap_or(0);
            let color = color(scene.setup, seat);
            plates::plate(canvas, tile.plate, shown, (points, color), is_mirrored);
            plates::figures(canvas, tile, shown);
            plates::note(canvas, &tile.place, &shown.note);
        }
        self.boards.countdown(canvas, &places, scene, ui.now);
    }

    /// By seat. Team mates are side by side.
    fn tiles(&mut self, area: Rect, setup: &Setup, scale: f32) -> Vec<Tile> {
        let players = setup.players();
        let wanted = (area, players.len(), None, setup.has_cards(), scale);
        self.laid_out.take_if(|(made_from, _)| *made_from != wanted);
        let arrange = || {
            (
                wanted,
                tiles::arrange(area, players.len(), setup.has_cards(), scale),
            )
        };
        let (_, tiles) = self.laid_out.get_or_insert_with(arrange);
        let order = |seat: usize| (players[seat].team, seat);
        let seats = 0..players.len();
        let before = |seat| seats.clone().filter(|&it| order(it) < order(seat)).count();
        seats.clone().map(|seat| tiles[before(seat)]).collect()
    }
}

fn heading(canvas: &mut Canvas, strip: Rect, scene: &Scene<'_>, billing: &Billing<'_>) {
    let standing = scene.seats.iter().filter(|it| it.seat.exit().is_none());
    let parts = [
        billing.mark.map(str::to_owned),
        billing.occasion.clone(),
        (billing.first_to > 1).then(|| tr_with("result_first_to", &[("goal", &billing.first_to)])),
        Some(clock(scene.seats[0].tick)),
        (scene.seats.len() > 2).then(|| tr_with("hud_standing", &[("count", &standing.count())])),
    ];
    let text = Vec::from_iter(parts.into_iter().flatten()).join("  ·  ");
    let (ground, ink) = match billing.mark {
        Some(_) => (theme::AMBER, theme::INK),
        None => (ground(), theme::TEXT),
    };
    let style = Style::display(22.0).color(ink).centre();
    let width = billing.mark.map_or(style.width(&text) + 40.0, |_| f32::MAX);
    let pill = strip.centred(width, strip.h);
    canvas.card(pill, 10.0, ground);
    canvas.text(pill.inset(10.0, 0.0), &text, style);
}

/// The figure is rounded to five points and is never certain, since the forecast is no better than that.
fn chances(canvas: &mut Canvas, strip: Rect, chance: f32, colors: [Color; 2]) {
    let first = ((chance * 20.0).round() as u8).clamp(1, 19) * 5;
    canvas.card(strip, 10.0, ground());
    let mut inner = strip.inset(10.0, 0.0);
    let style = Style::display(24.0);
    let [left, right] = [first, 100 - first].map(|percent| format!("{percent}%"));
    canvas.text(inner.cut_left(62.0, 4.0), &left, style.color(colors[0]));
    canvas.text(
        inner.cut_right(62.0, 4.0),
        &right,
        style.color(colors[1]).right(),
    );
    let label = inner.cut_top(18.0, 0.0);
    canvas.text(
        label,
        tr("screen_chance_note"),
        Style::display(13.0).centre(),
    );
    let mut bar = inner.cut_top(8.0, 0.0);
    let share = bar.cut_left(bar.w * chance.clamp(0.02, 0.98), 3.0);
    canvas.rounded(share, 4.0, colors[0]);
    canvas.rounded(bar, 4.0, colors[1]);
}
