//! Brief flourishes. Each is a function of an event and its age, so none has state to get wrong,
//! and none hides the board or delays a key.

use counterstack_shared::rules::{Piece, Spin};
use counterstack_shared::sim::Lock;
use macroquad::math::{Rect, Vec2, vec2};

use super::layout::{Flanks, HEADROOM, Place};
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};

/// Seconds after which every effect is over.
pub(super) const LONGEST: f32 = 1.8;

/// Attacks within this many seconds of the latest count as one burst.
pub(super) const BURST: f32 = 1.0;

/// From 1 down to 0 over `duration`.
fn remaining(age: f32, duration: f32) -> f32 {
    (1.0 - age / duration).clamp(0.0, 1.0)
}

/// Full for most of `duration`, then fading.
fn lingering(age: f32, duration: f32) -> f32 {
    (remaining(age, duration) * 4.0).min(1.0)
}

/// A fixed scatter in -1..1, for particles.
fn scatter(seed: u32) -> f32 {
    let mixed = (seed.wrapping_mul(0x9e37_79b9) ^ seed >> 3).wrapping_mul(0x85eb_ca6b);
    (mixed >> 16) as f32 / 32_768.0 - 1.0
}

pub(super) fn lock(canvas: &mut Canvas, place: &Place, lock: &Lock, age: f32) {
    let color = theme::of_piece(lock.placement.piece);
    let cells = lock.placement.cells();
    for &(x, y) in cells.iter().filter(|_| lock.clear.lines == 0) {
        let cell = place.cell_at(x, y + lock.risen as i8);
        let room = cell.y - place.rect(0.0, -HEADROOM, 0.0, 0.0).y;
        if room >= 0.0 {
            canvas.rounded(
                cell,
                place.cell * 0.14,
                theme::TEXT.with_alpha(0.55 * remaining(age, 0.14)),
            );
        }
        if !cells.contains(&(x, y + 1)) {
            let length = (lock.dropped_rows.min(9) as f32 * place.cell).min(room);
            let trail = Rect { y: cell.y - length, h: length, ..cell };
            canvas.gradient(
                trail,
                color.with_alpha(0.0),
                color.with_alpha(0.3 * remaining(age, 0.16)),
            );
        }
    }
    for y in (0..23).filter(|y| lock.cleared_rows >> y & 1 == 1) {
        let (row, left) = (Rect { w: place.well().w, ..place.cell_at(0, y) }, remaining(age, 0.22));
        canvas.fill(
            row.inset(0.0, row.h * 0.5 * (1.0 - left * left)),
            theme::TEXT.with_alpha(0.75 * left),
        );
        for spark in (0..10).filter(|_| place.full) {
            let (seed, left) =
                (y as u32 * 31 + spark * 7 + lock.placement.x as u32 % 16, remaining(age, 0.55));
            let thrown = vec2(
                scatter(seed) * 4.0 + (spark as f32 - 4.5),
                scatter(seed + 500) * 4.0 - 4.0 + 14.0 * age,
            );
            let at = place.cell_at(spark as i8, y).center() + thrown * age * place.cell;
            let side = place.cell * 0.26 * left;
            canvas.fill(
                Rect::new(at.x, at.y, side, side),
                theme::mix(color, theme::TEXT, 0.4).with_alpha(left),
            );
        }
    }
    let risen = lock.risen.min(20) as f32;
    canvas.fill(
        place.rect(0.0, 20.0 - risen, 10.0, risen),
        theme::RED.with_alpha(0.5 * remaining(age, 0.3)),
    );

    if lock.clear.all_clear {
        let (fade, style) = (lingering(age, LONGEST), Style::display(place.cell * 1.7).centre());
        canvas.glow(place.rect(-1.0, 4.0, 12.0, 10.0), theme::AMBER.with_alpha(0.3 * fade));
        canvas.text(
            place.rect(0.2, 8.0 - age * 0.4, 9.6, 2.0),
            tr("clear_all"),
            style.color(theme::AMBER.with_alpha(fade)),
        );
    }
}

/// Whether [`clear_name`] has anything to say.
pub(super) fn has_name(lock: &Lock) -> bool {
    lock.clear.lines > 0 || lock.clear.spin != Spin::None
}

pub(super) fn clear_name(canvas: &mut Canvas, flanks: &Flanks, lock: &Lock, age: f32) {
    let (fade, slide) =
        (lingering(age, LONGEST), Vec2::X * flanks.cell * 0.6 * remaining(age, 0.15).powi(2));
    let piece = format!("{:?}", lock.placement.piece);
    let spin = match lock.clear.spin {
        Spin::None => String::new(),
        Spin::Mini => tr_with("clear_mini_spin", &[("piece", &piece)]),
        Spin::Full => tr_with("clear_spin", &[("piece", &piece)]),
    };
    let lines = ["", tr("clear_single"), tr("clear_double"), tr("clear_triple"), tr("clear_quad")]
        [lock.clear.lines as usize];
    let color = if lock.clear.lines == 4 { theme::of_piece(Piece::I) } else { theme::TEXT };
    let spin_style = Style::display(flanks.cell * 0.72)
        .color(theme::of_piece(lock.placement.piece).with_alpha(fade));
    canvas.text(flanks.left(4.9, 1.0).offset(slide), &spin, spin_style.right());
    canvas.text(
        flanks.left(5.9, 1.3).offset(slide),
        lines,
        Style::display(flanks.cell * 1.08).color(color.with_alpha(fade)).right(),
    );
}

/// An attack on its way to a meter. It takes as long as the garbage does.
pub(super) fn attack(
    canvas: &mut Canvas,
    (from, to): (&Place, &Place),
    lines: u32,
    age: f32,
    travel: f32,
) {
    let (start, end) =
        (from.rect(5.0, 9.0, 0.0, 0.0).point(), to.rect(-0.35, 18.0, 0.0, 0.0).point());
    let (cell, flight) = (from.cell.max(to.cell), travel.clamp(0.15, 1.0));
    let around = |at: Vec2, side: f32| Rect::new(at.x - side / 2.0, at.y - side / 2.0, side, side);
    let size =
        cell * (1.2 + 0.22 * lines.min(10) as f32) * if from.full || to.full { 1.0 } else { 1.5 };
    for tail in (0..14).rev() {
        let along = age / flight - tail as f32 * 0.018;
        if (0.0..1.0).contains(&along) {
            let at = start.lerp(end, along) - vec2(0.0, 12.0 * cell * along * (1.0 - along));
            let strength = 1.0 - tail as f32 / 14.0;
            canvas.glow(
                around(at, size * strength),
                theme::mix(theme::AMBER, theme::TEXT, strength.powi(6)).with_alpha(strength),
            );
        }
    }
    if age > flight {
        canvas.glow(around(end, size * 2.0), theme::RED.with_alpha(remaining(age - flight, 0.25)));
    }
}

/// The lines of a burst of attacks, added up while they keep coming.
pub(super) fn spike(canvas: &mut Canvas, place: &Place, lines: u32, age: f32) {
    let style = Style::display(place.cell * 1.3)
        .color(theme::AMBER.with_alpha(lingering(age, 0.8)))
        .right();
    canvas.text(place.flanks().left(-1.7 - age * 0.6, 1.5), &format!("+{lines}"), style);
}

pub(super) fn offset(canvas: &mut Canvas, place: &Place, lines: u32, age: f32) {
    let rows = lines.min(20) as f32;
    canvas.rounded(
        place.rect(-0.7, 20.0 - rows, 0.7, rows),
        place.cell * 0.14,
        theme::MINT.with_alpha(remaining(age, 0.4)),
    );
    let style =
        Style::display(place.cell * 0.7).color(theme::TEXT.with_alpha(lingering(age, 0.9))).right();
    canvas.text(
        place.flanks().left(11.4 - age * 0.4, 1.0),
        &tr_with("hud_offset", &[("lines", &lines)]),
        style,
    );
}
