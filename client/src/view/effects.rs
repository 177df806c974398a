//! Brief flourishes. Each is a function of an event and its age, so none has state to get wrong,
//! and none hides the board or delays a key. With reduced motion, only what stands still is drawn.

use counterstack_shared::rules::Spin;
use counterstack_shared::sim::Lock;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::layout::{HEADROOM, Place, SidePanels};
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Icon, Style, theme};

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

/// How far an effect that moves has gone: `age`, or nowhere.
fn moving(canvas: &Canvas, age: f32) -> f32 {
    if canvas.look.reduced_motion { 0.0 } else { age }
}

fn around(at: Vec2, side: f32) -> Rect {
    Rect::new(at.x - side / 2.0, at.y - side / 2.0, side, side)
}

/// It grows in steps, since each size is a picture of its own.
fn ring(canvas: &mut Canvas, (centre, cell): (Vec2, f32), color: Color, age: f32) {
    const LIFE: f32 = 0.32;
    let left = remaining(age, LIFE);
    let radius =
        cell * (1.4 + 0.25 * (6.0 * (1.0 - remaining(moving(canvas, age), LIFE).powi(2))).round());
    if left > 0.0 {
        canvas.outline(
            around(centre, 2.0 * radius),
            radius,
            cell * 0.12,
            color.with_alpha(left),
        );
    }
}

/// `count` chips that are thrown from `from` and fall.
fn sparks(
    canvas: &mut Canvas,
    (from, cell): (Vec2, f32),
    (seed, count): (u32, u32),
    color: Color,
    age: f32,
) {
    let left = if canvas.look.reduced_motion {
        0.0
    } else {
        remaining(age, 0.55)
    };
    for seed in (seed..seed + count).filter(|_| left > 0.0) {
        let thrown = vec2(
            scatter(seed) * 7.0,
            scatter(seed + 500) * 5.0 - 4.0 + 14.0 * age,
        );
        canvas.fill(
            around(from + thrown * age * cell, cell * 0.28 * left),
            color.with_alpha(left),
        );
    }
}

/// How far a lock has pushed the well down, in cells.
pub(super) fn jolt(lock: &Lock, age: f32) -> f32 {
    let drop =
        if lock.dropped_rows > 0 { 0.07 } else { 0.0 } + 0.03 * lock.attack.lines().min(6) as f32;
    drop * remaining(age, 0.13).powi(2)
        - 0.06 * lock.risen.min(6) as f32 * remaining(age, 0.2).powi(2)
}

pub(super) fn lock(canvas: &mut Canvas, place: &Place, lock: &Lock, age: f32) {
    let color = canvas.look.of_piece(lock.placement.piece);
    let cells = lock.placement.cells();
    if !canvas.look.reduced_motion {
        landing(canvas, place, lock, age);
    }
    cleared_rows(canvas, place, lock, age);
    if lock.clear.spin != Spin::None && place.full {
        let centre = cells
            .iter()
            .map(|&(x, y)| place.cell_at(x, y).center())
            .sum::<Vec2>()
            / 4.0;
        ring(
            canvas,
            (centre, place.cell),
            theme::mix(color, theme::TEXT, 0.3),
            age,
        );
    }
    risen_rows(canvas, place, lock.risen.min(20), age);
    if lock.clear.all_clear {
        let fade = lingering(age, LONGEST);
        let style = Style::display(place.cell * 1.7).centre();
        let line = place.rect(0.2, 8.0 - moving(canvas, age) * 0.4, 9.6, 2.0);
        canvas.glow(
            place.rect(-1.0, 4.0, 12.0, 10.0),
            theme::AMBER.with_alpha(0.3 * fade),
        );
        canvas.text(
            line,
            tr("clear_all"),
            style.color(theme::AMBER.with_alpha(fade)),
        );
    }
}

fn landing(canvas: &mut Canvas, place: &Place, lock: &Lock, age: f32) {
    let color = canvas.look.of_piece(lock.placement.piece);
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
            let trail = Rect {
                y: cell.y - length,
                h: length,
                ..cell
            };
            canvas.gradient(
                trail,
                color.with_alpha(0.0),
                color.with_alpha(0.3 * remaining(age, 0.16)),
            );
        }
    }
}

fn cleared_rows(canvas: &mut Canvas, place: &Place, lock: &Lock, age: f32) {
    let color = theme::mix(canvas.look.of_piece(lock.placement.piece), theme::TEXT, 0.4);
    let left = remaining(age, 0.22);
    for y in (0..23).filter(|y| lock.cleared_rows >> y & 1 == 1) {
        let row = Rect {
            w: place.well().w,
            ..place.cell_at(0, y)
        };
        match canvas.look.reduced_motion {
            true => canvas.outline(
                row,
                0.0,
                place.cell * 0.08,
                theme::TEXT.with_alpha(0.7 * remaining(age, 0.4)),
            ),
            false => canvas.fill(
                row.inset(0.0, row.h * 0.5 * (1.0 - left * left)),
                theme::TEXT.with_alpha(0.7 * left),
            ),
        }
        for x in (0..10).filter(|_| place.full) {
            let seed = y as u32 * 31 + x as u32 * 7 + lock.placement.x as u32 % 16;
            sparks(
                canvas,
                (place.cell_at(x, y).center(), place.cell),
                (seed, 1 + u32::from(lock.sent >= 4)),
                color,
                age,
            );
        }
    }
}

/// Arrows stand where the meter's bar was.
fn risen_rows(canvas: &mut Canvas, place: &Place, rows: u32, age: f32) {
    let flash = if canvas.look.reduced_motion {
        0.0
    } else {
        0.45 * remaining(age, 0.3)
    };
    canvas.fill(
        place.rect(0.0, 20.0 - rows as f32, 10.0, rows as f32),
        theme::RED.with_alpha(flash),
    );
    for row in (0..rows).filter(|_| place.full) {
        let at = place
            .rect(
                -0.35,
                19.5 - row as f32 - moving(canvas, age) * 0.6,
                0.0,
                0.0,
            )
            .point();
        canvas.icon(
            Icon::Up,
            at,
            place.cell * 0.7,
            theme::TEXT.with_alpha(lingering(age, 0.7)),
        );
    }
}

pub(super) fn knock_out(canvas: &mut Canvas, place: &Place, age: f32) {
    if !canvas.look.reduced_motion {
        canvas.fill(
            place.well(),
            theme::RED.with_alpha(0.55 * remaining(age, 0.45)),
        );
    }
    for row in 0..10 {
        let from = place
            .rect(5.0 + 4.0 * scatter(row), 1.0 + 1.8 * row as f32, 0.0, 0.0)
            .point();
        sparks(
            canvas,
            (from, 2.2 * place.cell),
            (row * 17, 5),
            theme::CORAL,
            age * 0.6,
        );
    }
}

/// Whether [`clear_name`] has anything to say.
pub(super) fn has_name(lock: &Lock) -> bool {
    lock.clear.lines > 0 || lock.clear.spin != Spin::None
}

pub(super) fn clear_name(canvas: &mut Canvas, panels: &SidePanels, lock: &Lock, age: f32) {
    let fade = lingering(age, LONGEST);
    let slide = Vec2::X * panels.cell * 0.6 * remaining(age, 0.15).powi(2);
    let slide = if canvas.look.reduced_motion {
        Vec2::ZERO
    } else {
        slide
    };
    let piece = format!("{:?}", lock.placement.piece);
    let spin = match lock.clear.spin {
        Spin::None => String::new(),
        Spin::Mini => tr_with("clear_mini_spin", &[("piece", &piece)]),
        Spin::Full => tr_with("clear_spin", &[("piece", &piece)]),
    };
    let lines = [
        "",
        tr("clear_single"),
        tr("clear_double"),
        tr("clear_triple"),
        tr("clear_quad"),
    ][lock.clear.lines as usize];
    let color = if lock.clear.lines == 4 {
        theme::AZURE
    } else {
        theme::TEXT
    };
    let spin_style = Style::display(panels.cell * 0.72)
        .color(canvas.look.of_piece(lock.placement.piece).with_alpha(fade));
    canvas.text(
        panels.left(4.9, 1.0).offset(slide),
        &spin,
        spin_style.right(),
    );
    canvas.text(
        panels.left(5.9, 1.3).offset(slide),
        lines,
        Style::display(panels.cell * 1.08)
            .color(color.with_alpha(fade))
            .right(),
    );
}

/// An attack on its way to a meter. It takes as long as the garbage does, and is drawn before the
/// boards, so that it passes behind them.
pub(super) fn attack(
    canvas: &mut Canvas,
    (from, to): (&Place, &Place),
    lines: u32,
    age: f32,
    travel: f32,
) {
    let start = from.rect(5.0, 11.0, 0.0, 0.0).point();
    let end = to.rect(-0.35, 18.0, 0.0, 0.0).point();
    let cell = from.cell.max(to.cell);
    let flight = travel.clamp(0.15, 1.0);
    let size = cell * (2.0 + 0.25 * lines.min(10) as f32);
    let is_large = from.full && to.full;
    let point =
        |along: f32| start.lerp(end, along) - vec2(0.0, 14.0 * cell * along * (1.0 - along));
    if canvas.look.reduced_motion {
        let path: Vec<Vec2> = (0..=16).map(|step| point(step as f32 / 16.0)).collect();
        return canvas.trace(
            &path,
            cell * 0.14,
            theme::AMBER.with_alpha(0.7 * lingering(age, 0.7)),
        );
    }
    for tail in (0..24).rev() {
        let along = age / flight - tail as f32 * 0.02;
        let strength = 1.0 - tail as f32 / 24.0;
        if (0.0..1.0).contains(&along) {
            canvas.glow(
                around(point(along), size * strength),
                theme::AMBER.with_alpha(0.8 * strength),
            );
        }
    }
    if age >= flight {
        canvas.glow(
            around(end, size * 2.4),
            theme::RED.with_alpha(remaining(age - flight, 0.3)),
        );
    } else if is_large {
        let head = around(point(age / flight), cell * 1.5);
        canvas.rounded(head, cell * 0.4, theme::TEXT);
        canvas.text(
            head,
            &lines.to_string(),
            Style::display(cell).color(theme::INK).centre(),
        );
    }
}

/// The lines of a burst of attacks, added up while they keep coming.
pub(super) fn spike(canvas: &mut Canvas, place: &Place, lines: u32, age: f32) {
    let style = Style::display(place.cell * 1.3)
        .color(theme::AMBER.with_alpha(lingering(age, 0.8)))
        .right();
    canvas.text(
        place.panels().left(-1.7 - moving(canvas, age) * 0.6, 1.5),
        &format!("+{lines}"),
        style,
    );
}

/// The bar that was cancelled turns to the player's colour and bursts, beside a tag.
pub(super) fn offset(canvas: &mut Canvas, place: &Place, lines: u32, age: f32) {
    let rows = lines.min(20) as f32;
    let fade = lingering(age, 1.1);
    let bar = place.rect(-0.7, 20.0 - rows, 0.7, rows);
    canvas.glow(
        bar.inset(-1.6 * place.cell, -1.6 * place.cell),
        theme::accent().with_alpha(0.8 * remaining(age, 0.5)),
    );
    canvas.rounded(
        bar,
        place.cell * 0.14,
        theme::accent().with_alpha(remaining(age, 0.5)),
    );
    sparks(
        canvas,
        (bar.center(), place.cell),
        (lines, 6 + 2 * lines.min(8)),
        theme::accent(),
        age,
    );
    let panels = place.panels();
    let tag = panels.left(11.4 - moving(canvas, age) * 0.4, 1.3);
    canvas.rounded(tag, panels.cell * 0.3, theme::accent().with_alpha(fade));
    let style = Style::display(panels.cell * 0.78)
        .color(theme::INK.with_alpha(fade))
        .centre();
    canvas.text(
        tag.inset(panels.cell * 0.15, 0.0),
        &tr_with("hud_offset", &[("lines", &lines)]),
        style,
    );
}
