//! What surrounds a well: hold, the next queue, streaks and the player's name.

use counterstack_shared::rules::{Block, Facing, Piece, Rules};
use counterstack_shared::sim::Seat;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::SeatView;
use super::effects::callouts::tag;
use super::layout::{Place, SidePanels};
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Joins, Style, theme};

pub(super) fn name_plate(canvas: &mut Canvas, place: &Place, shown: &SeatView<'_>, color: Color) {
    let size = (place.cell * if place.full { 0.8 } else { 1.3 }).max(11.0);
    let tall = if place.full {
        1.35
    } else {
        (size / place.cell * 1.2).max(1.6)
    };
    let mut plate = place.rect(-0.85, 20.5, 11.0, tall);
    let margin = 0.35 * plate.h;
    let name_style = Style::display(size).color(theme::INK).centre();
    let note_style = Style::display(size * 0.7).centre();
    let name = shown.player.name.as_str();
    let name = shown.player.team.map_or(name.to_owned(), |team| {
        format!("{} · {name}", super::team_letter(team))
    });
    // The name comes first. A note that would be unreadable beside it is left out.
    let spare = plate.w - name_style.width(&name).min(plate.w * 0.42) - 4.0 * margin;
    if !shown.note.is_empty() && note_style.width(&shown.note) * 0.7 <= spare {
        let width = spare.min(note_style.width(&shown.note) + 1.0) + 2.0 * margin;
        let beside = plate.cut_right(width, -0.1 * plate.h);
        canvas.plate(beside, theme::well());
        canvas.text(beside.inset(margin, 0.0), &shown.note, note_style);
    }
    let faded = if super::field::has_lost(shown.seat) {
        0.35
    } else {
        0.0
    };
    canvas.plate(plate, theme::mix(color, theme::line(), faded));
    canvas.text(plate.inset(margin, 0.0), &name, name_style);
}

/// The cells from one piece of the next queue to the next.
fn pitch(seat: &Seat) -> f32 {
    (13.5 / seat.previews().len() as f32).min(2.7)
}

/// What the held and the coming pieces lie on.
pub(super) fn trays(canvas: &mut Canvas, panels: &SidePanels, rules: &Rules, shown: &SeatView<'_>) {
    let seat = shown.seat;
    let mut tray = |mut rect: Rect, name: &str| {
        canvas.card(rect, panels.cell * 0.5, theme::well().with_alpha(0.94));
        let label = rect
            .cut_top(1.05 * panels.cell, 0.0)
            .inset(0.4 * panels.cell, 0.0);
        canvas.text(
            label,
            name,
            Style::display(panels.cell * 0.5).muted().centre(),
        );
    };
    if rules.pieces.hold || seat.rules_in_force(rules).pieces.hold || seat.held().is_some() {
        tray(panels.left(0.0, 3.8), tr("hud_hold"));
    }
    if let count @ 1.. = seat.previews().len() {
        tray(
            panels.right(0.0, 1.1 + pitch(seat) * count as f32),
            tr("hud_next"),
        );
    }
}

pub(super) fn queues(
    canvas: &mut Canvas,
    panels: &SidePanels,
    rules: &Rules,
    shown: &SeatView<'_>,
) {
    let seat = shown.seat;
    if let Some(piece) = seat.held() {
        let is_spent = !seat.rules_in_force(rules).pieces.hold || seat.hold_used();
        let centre = panels.left(0.9, 2.7).center();
        loose_piece(
            canvas,
            piece,
            centre,
            panels.cell * 0.86,
            is_spent || seat.exit().is_some(),
        );
        if is_spent {
            let across = panels.left(1.3, 1.9).inset(panels.cell * 0.7, 0.0);
            let ends = [
                vec2(across.x, across.bottom()),
                vec2(across.right(), across.y),
            ];
            canvas.trace(&ends, panels.cell * 0.08, theme::muted());
        }
    }
    let pitch = pitch(seat);
    for (index, &piece) in seat.previews().iter().enumerate() {
        let slot = panels.right(0.9 + pitch * index as f32, pitch);
        loose_piece(
            canvas,
            piece,
            slot.center(),
            panels.cell * pitch * 0.32,
            seat.exit().is_some(),
        );
    }
}

fn loose_piece(canvas: &mut Canvas, piece: Piece, centre: Vec2, cell: f32, is_dim: bool) {
    let scale = canvas.pixels_per_unit();
    let cell = (cell * scale).round() / scale;
    let cells = piece.cells(Facing::North);
    let corners = cells.map(|(x, y)| vec2(x.into(), (-y).into()));
    let [least, most] =
        [Vec2::min, Vec2::max].map(|pick| corners.into_iter().fold(corners[0], pick));
    let origin = ((centre - (least + most + 1.0) / 2.0 * cell) * scale).round() / scale;
    let wash = (theme::line(), if is_dim { 0.7 } else { 0.0 });
    for (corner, at) in corners.into_iter().zip(cells) {
        let corner = origin + corner * cell;
        let rect = Rect::new(corner.x, corner.y, cell, cell);
        canvas.joined_block(rect, Block::Piece(piece), || Joins::among(&cells, at), wash);
    }
}

/// Both are shown as players count them: the first clear starts a streak, and the second makes it 1.
pub(super) fn streaks(
    canvas: &mut Canvas,
    panels: &SidePanels,
    rules: &Rules,
    shown: &SeatView<'_>,
) {
    let streak = shown.seat.streak();
    let mut line = |y: f32, height: f32, text: &str, color| {
        tag(
            canvas,
            panels.left(y, height),
            text,
            (theme::well().with_alpha(0.85), color),
        );
    };
    if streak.back_to_back > 1 {
        let text = tr_with("hud_back_to_back", &[("count", &(streak.back_to_back - 1))]);
        line(7.35, 1.2, &text, theme::AMBER);
    }
    if let lines @ 1.. = rules.attack.surge_charge(streak.back_to_back) {
        line(
            8.55,
            0.8,
            &tr_with("hud_surge", &[("lines", &lines)]),
            theme::AMBER,
        );
    }
    if streak.combo > 1 {
        let text = tr_with("hud_combo", &[("count", &(streak.combo - 1))]);
        line(9.45, 1.2, &text, theme::accent());
    }
}
