//! What a piece does to its own board as it locks.

use counterstack_shared::rules::Spin;
use counterstack_shared::sim::Lock;
use macroquad::math::{Rect, Vec2, vec2};

use super::{LONGEST, arriving, burst, chip, lingering, remaining, shock, sparks};
use crate::messages::tr;
use crate::paint::{Canvas, Cut, Icon, Style, scatter, theme};
use crate::view::layout::{HEADROOM, Place};

/// How far a lock has pushed the well, in cells: down for a drop or an attack, and up for garbage.
pub(in crate::view) fn jolt(lock: &Lock, age: f32) -> Vec2 {
    let spring = |duration: f32| remaining(age, duration).powi(2) * (age / duration * 5.0).cos();
    let drop = if lock.dropped_rows > 0 {
        0.12 + 0.006 * lock.dropped_rows.min(20) as f32
    } else {
        0.0
    };
    let weight = drop + 0.06 * lock.attack.lines().min(6) as f32;
    let heave = 0.12 * lock.risen.min(6) as f32;
    vec2(
        0.4 * heave * remaining(age, 0.25) * (age * 70.0).sin(),
        weight * spring(0.2) - heave * spring(0.26),
    )
}

/// The middle of the piece.
pub(super) fn centre(place: &Place, lock: &Lock) -> Vec2 {
    let cells = lock.placement.cells();
    cells
        .iter()
        .map(|&(x, y)| place.cell_at(x, y).center())
        .sum::<Vec2>()
        / 4.0
}

pub(in crate::view) fn draw(canvas: &mut Canvas, place: &Place, lock: &Lock, age: f32) {
    let color = theme::mix(canvas.look.of_piece(lock.placement.piece), theme::TEXT, 0.3);
    let moves = !canvas.look.reduced_motion;
    if moves && age < 0.35 && lock.dropped_rows > 0 {
        hard_drop(canvas, place, lock, age);
    }
    if age < 0.6 {
        cleared_rows(canvas, place, lock, age);
    }
    if moves && lock.clear.spin != Spin::None && place.full {
        let at = (centre(place, lock), 4.5 * place.cell);
        shock(canvas, at, color, age / 0.4);
        burst(canvas, at, 8, color, age / 0.35);
    }
    risen_rows(canvas, place, lock.risen.min(20), age);
    if lock.clear.all_clear {
        all_clear(canvas, place, age);
    }
}

/// A shaft of light where the piece came down, and dust from where it struck.
fn hard_drop(canvas: &mut Canvas, place: &Place, lock: &Lock, age: f32) {
    let color = canvas.look.of_piece(lock.placement.piece);
    let cells = lock.placement.cells();
    let left = remaining(age, 0.2);
    for &(x, y) in &cells {
        let cell = place.cell_at(x, y + lock.risen as i8);
        if !cells.contains(&(x, y + 1)) {
            let room = cell.y - place.rect(0.0, -HEADROOM, 0.0, 0.0).y;
            let length =
                (lock.dropped_rows.min(14) as f32 * place.cell * (0.4 + 0.6 * left)).min(room);
            let shaft = Rect {
                y: cell.y - length,
                h: length,
                ..cell
            };
            canvas.gradient(shaft, color.with_alpha(0.0), color.with_alpha(0.42 * left));
        }
        for mote in (0..2).filter(|_| place.full) {
            let seed = (x as u32 * 5 + y as u32) * 2 + mote;
            let way = vec2(1.6 * scatter(seed), -1.7 - scatter(seed + 9));
            let at = cell.center() + way * place.cell * (1.0 - remaining(age, 0.35).powi(3));
            chip(
                canvas,
                at,
                0.24 * place.cell * remaining(age, 0.35),
                0.8,
                color,
            );
        }
    }
    let under = vec2(centre(place, lock).x, place.well().bottom());
    let light = Rect::new(under.x, under.y, 0.0, 0.0).inset(-5.0 * place.cell, -1.1 * place.cell);
    canvas.glow(light, color.with_alpha(0.9 * remaining(age, 0.3)));
}

/// The stack has come down already, so the rows are shown leaving by both walls.
fn cleared_rows(canvas: &mut Canvas, place: &Place, lock: &Lock, age: f32) {
    let color = theme::mix(canvas.look.of_piece(lock.placement.piece), theme::TEXT, 0.4);
    let left = remaining(age, 0.3);
    for y in (0..23).filter(|y| lock.cleared_rows >> y & 1 == 1) {
        let row = Rect {
            w: place.well().w,
            ..place.cell_at(0, y)
        };
        if canvas.look.reduced_motion {
            let beside = row.inset(-0.95 * place.cell, 0.1 * place.cell);
            for x in [beside.x - 0.3 * place.cell, row.right() + 0.2 * place.cell] {
                let mark = Rect {
                    x,
                    w: 0.2 * place.cell,
                    ..beside
                };
                canvas.fill(mark, theme::TEXT.with_alpha(remaining(age, 0.5)));
            }
            continue;
        }
        let reach = if place.full {
            2.0 + lock.clear.lines as f32
        } else {
            1.0
        };
        let blade = row.inset(
            -reach * place.cell * (1.0 - left.powi(3)),
            row.h * 0.5 * (1.0 - left * left),
        );
        canvas.plate(blade, theme::TEXT.with_alpha(0.75 * left));
        for x in (0..10).filter(|_| place.full) {
            let seed = y as u32 * 31 + x as u32 * 7 + lock.placement.x as u32 % 16;
            let count = 1 + u32::from(lock.sent >= 4);
            sparks(
                canvas,
                (place.cell_at(x, y).center(), place.cell),
                (seed, count),
                color,
                age,
            );
        }
    }
}

/// Arrows stand where the meter's bar was.
fn risen_rows(canvas: &mut Canvas, place: &Place, rows: u32, age: f32) {
    let lift = arriving(canvas, age, 0.5);
    if rows > 0 {
        let risen = place.rect(-3.5, 16.0 - rows as f32, 16.3, rows as f32 + 8.0);
        canvas.glow(risen, theme::RED.with_alpha(lift));
    }
    for row in (0..rows).filter(|_| place.full && age < 0.7) {
        let at = place
            .rect(-0.35, 19.2 - row as f32 + 0.4 * lift, 0.0, 0.0)
            .point();
        canvas.icon(
            Icon::Up,
            at,
            place.cell * 0.7,
            theme::TEXT.with_alpha(lingering(age, 0.7)),
        );
    }
}

fn all_clear(canvas: &mut Canvas, place: &Place, age: f32) {
    let fade = lingering(age, LONGEST);
    let band = place.rect(-0.4 - 6.0 * arriving(canvas, age, 0.25), 7.6, 10.4, 2.6);
    canvas.glow(
        place.rect(-3.0, 1.0, 16.0, 16.0),
        theme::AMBER.with_alpha(0.4 * fade),
    );
    if !canvas.look.reduced_motion {
        let at = (place.rect(5.0, 9.0, 0.0, 0.0).point(), 11.0 * place.cell);
        burst(canvas, at, 16, theme::AMBER, age / 0.8);
        shock(canvas, at, theme::TEXT, age / 0.6);
    }
    // Dark, so that a piece which falls across it is still plain.
    canvas.plate(band, theme::well().with_alpha(0.85 * fade));
    let style = Style::display(place.cell * 1.6).color(theme::AMBER.with_alpha(fade));
    canvas.text(
        band.inset(0.6 * place.cell, 0.0),
        tr("clear_all"),
        style.centre(),
    );
}
