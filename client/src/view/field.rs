//! One player's well: the stack, the piece and its ghost, and the garbage meter.

use counterstack_bot::Ghost;
use counterstack_shared::rules::{Block, Rules, VISIBLE_HEIGHT, WIDTH};
use counterstack_shared::sim::{ExitCause, Seat};
use macroquad::color::Color;
use macroquad::math::Rect;

use super::SeatView;
use super::effects::weather::heartbeat;
use super::layout::{HEADROOM, Place};
use crate::paint::{Canvas, Cut, Icon, Joins, Style, theme};

const ROWS_DRAWN: usize = VISIBLE_HEIGHT + HEADROOM as usize;
/// A stack this high, counting the garbage that waits, is in danger.
const DANGER_HEIGHT: u64 = 16;

pub(super) fn is_in_danger(seat: &Seat) -> bool {
    seat.exit().is_none() && seat.load() >= DANGER_HEIGHT
}

pub(super) fn has_lost(seat: &Seat) -> bool {
    seat.exit()
        .is_some_and(|exit| exit.cause != ExitCause::Finished)
}

/// The well, with nothing in it.
pub(super) fn ground(canvas: &mut Canvas, place: &Place, seat: &Seat, color: Color, seconds: f32) {
    let pulse = if canvas.look.reduced_motion {
        0.0
    } else {
        heartbeat(seconds)
    };
    let alarm = if is_in_danger(seat) {
        0.65 + 0.35 * pulse
    } else {
        0.0
    };
    if seat.streak().back_to_back > 1 && seat.exit().is_none() {
        let strength = (0.22 + 0.05 * seat.streak().back_to_back as f32).min(0.6);
        canvas.glow(
            place.rect(-5.2, 2.0, 19.7, 24.0),
            theme::AMBER.with_alpha(strength),
        );
    }
    let rim = match seat.exit() {
        Some(_) => theme::line(),
        None => theme::mix(color, theme::RED, alarm * 2.0),
    };
    let housing = place.rect(-0.7, 0.0, 10.7, 20.0);
    // Pieces appear above the well, and must be as plain there as in it.
    let above = place.rect(-0.7, -HEADROOM, 10.7, HEADROOM);
    canvas.gradient(
        above,
        theme::well().with_alpha(0.0),
        theme::well().with_alpha(0.85),
    );
    canvas.fill(housing, theme::well());
    if alarm > 0.0 {
        warning(canvas, place, alarm);
    }
    grid(canvas, place);
    walls(canvas, place, housing, rim);
}

pub(super) fn contents(canvas: &mut Canvas, place: &Place, rules: &Rules, shown: &SeatView<'_>) {
    stack(canvas, place, shown.seat);
    shape(canvas, place, shown.shape);
    plan(canvas, place, shown.seat, shown.plan);
    piece(canvas, place, rules, shown);
    meter(canvas, place, rules, shown);
}

/// Stripes along the skyline, and two signs.
fn warning(canvas: &mut Canvas, place: &Place, alarm: f32) {
    let red = |strength: f32| theme::RED.with_alpha(strength * alarm);
    canvas.gradient(place.rect(0.0, 0.0, 10.0, 9.0), red(0.26), red(0.0));
    for x in 0..10u8 {
        let at = |right: f32, down: f32| place.rect(f32::from(x) + right, down, 0.0, 0.0).point();
        canvas.shard(
            [at(0.4, -0.4), at(0.95, -0.4), at(0.6, 0.0), at(0.05, 0.0)],
            red(0.9),
        );
    }
    for x in [1.6, 8.4] {
        let centre = place.rect(x, 1.8, 0.0, 0.0).point();
        canvas.icon(Icon::Warning, centre, place.cell * 2.2, red(0.55));
    }
}

fn grid(canvas: &mut Canvas, place: &Place) {
    let (well, hair) = (
        place.well(),
        (place.cell / 40.0).max(1.0 / canvas.pixels_per_unit()),
    );
    let line = theme::line().with_alpha(f32::from(canvas.look.grid) / 100.0);
    if place.cell > 9.0 * hair {
        for x in (1..10u8).map(|x| well.x + f32::from(x) * place.cell) {
            canvas.fill(Rect { x, w: hair, ..well }, line);
        }
        for y in (0..20u8).map(|y| well.y + f32::from(y) * place.cell) {
            canvas.fill(Rect { y, h: hair, ..well }, line);
        }
    }
    canvas.fill(
        Rect {
            x: well.x - hair,
            w: hair,
            ..well
        },
        theme::line(),
    );
}

fn walls(canvas: &mut Canvas, place: &Place, housing: Rect, color: Color) {
    let w = (place.cell * 0.15).max(1.0 / canvas.pixels_per_unit());
    for x in [housing.x - w, housing.right()] {
        canvas.gradient(
            Rect { x, w, ..housing },
            theme::mix(color, theme::well(), 0.45),
            color,
        );
    }
    canvas.fill(
        Rect::new(housing.x - w, housing.bottom(), housing.w + 2.0 * w, w),
        color,
    );
}

/// A board knows what each cell is made of and not which piece it was, so like joins like.
/// Garbage joins only along its row, so that rows can be counted.
fn stack(canvas: &mut Canvas, place: &Place, seat: &Seat) {
    let wash = (theme::line(), if has_lost(seat) { 0.68 } else { 0.0 });
    let rows = &seat.stack().blocks()[..ROWS_DRAWN];
    let at = |x: i8, y: i8| *rows.get(y as usize)?.get(x as usize)?;
    for (row, y) in rows.iter().zip(0..) {
        for (block, x) in row
            .iter()
            .zip(0..)
            .filter_map(|(block, x)| Some(((*block)?, x)))
        {
            let is_joined = |right, down| {
                (down == 0 || block != Block::Garbage) && at(x + right, y - down) == Some(block)
            };
            let joins = || Joins::by(is_joined);
            canvas.joined_block(place.cell_at(x, y), block, joins, wash);
        }
    }
}

fn shape(canvas: &mut Canvas, place: &Place, (ghosts, strength): (&[Ghost], f32)) {
    for ghost in ghosts {
        let color = canvas
            .look
            .of_piece(ghost.piece)
            .with_alpha(0.55 * strength);
        for (x, y) in ghost
            .cells
            .into_iter()
            .filter(|it| (it.1 as usize) < ROWS_DRAWN)
        {
            let cell = place.cell_at(x, y);
            canvas.rounded(
                cell.inset(cell.w * 0.14, cell.w * 0.14),
                cell.w * 0.2,
                color,
            );
        }
    }
}

/// Later pieces are fainter. Only an all clear is sure enough to be shown beyond the third.
fn plan(canvas: &mut Canvas, place: &Place, seat: &Seat, plan: &[Ghost]) {
    let filled: u32 = seat
        .stack()
        .board()
        .rows()
        .iter()
        .map(|row| row.count_ones())
        .sum();
    let cells = plan.iter().flat_map(|ghost| ghost.cells);
    let rows = cells
        .map(|(_, y)| y as usize + 1)
        .fold(seat.stack().board().height(), usize::max);
    let is_all_clear = filled as usize + 4 * plan.len() == rows * WIDTH;
    let shown = plan.iter().take(if is_all_clear { plan.len() } else { 3 });
    for (ghost, number) in shown.zip(1..) {
        let strength = [1.0, 0.6, 0.4][usize::min(number, 3) - 1];
        for (x, y) in ghost
            .cells
            .into_iter()
            .filter(|&(_, y)| (y as usize) < ROWS_DRAWN)
        {
            canvas.planned(place.cell_at(x, y), ghost.piece, number, strength);
        }
    }
}

fn piece(canvas: &mut Canvas, place: &Place, rules: &Rules, shown: &SeatView<'_>) {
    let seat = shown.seat;
    let Some(falling) = seat.falling() else {
        return;
    };
    let at = falling.placement();
    let in_view = |&(_, y): &(i8, i8)| (y as usize) < ROWS_DRAWN;
    // In a replay it tells where the piece is going, which is no matter of taste.
    let (ghost, strength) = match shown.fate {
        Some(fate) => (fate, 0.8),
        None => (
            seat.stack().board().landing(at),
            f32::from(canvas.look.ghost) / 100.0,
        ),
    };
    let (cells, color) = (
        ghost.cells(),
        canvas.look.of_piece(ghost.piece).with_alpha(strength),
    );
    for (x, y) in cells.into_iter().filter(in_view) {
        canvas.ghost(place.cell_at(x, y), || Joins::among(&cells, (x, y)), color);
    }
    // It dims as its lock delay runs out.
    let spent = falling.rested_ticks() as f32 / seat.rules_in_force(rules).lock.delay_ticks as f32;
    let wash = match 0.54 * spent - 0.14 {
        dimmed @ 0.0.. => (theme::well(), dimmed),
        lit => (theme::TEXT, -lit),
    };
    let cells = at.cells();
    for (x, y) in cells.into_iter().filter(in_view) {
        let joins = || Joins::among(&cells, (x, y));
        canvas.joined_block(place.cell_at(x, y), Block::Piece(at.piece), joins, wash);
    }
}

/// One bar for each attack, oldest at the bottom: solid when it can rise, hollow while it travels.
fn meter(canvas: &mut Canvas, place: &Place, rules: &Rules, shown: &SeatView<'_>) {
    let ledger = shown.seat.ledger();
    let horizon = rules.garbage.horizon(shown.tick);
    let mut top = 20.0;
    for attack in ledger.incoming().take(VISIBLE_HEIGHT) {
        let rows = (attack.lines as f32).min(top);
        top -= rows;
        let bar = place.rect(-0.6, top + 0.06, 0.48, rows - 0.12);
        let radius = place.cell * 0.14;
        if attack.sent_at < horizon {
            canvas.rounded(bar, radius, theme::RED);
        } else {
            canvas.outline(bar, radius, place.cell * 0.09, theme::AMBER);
        }
    }
    if rules.garbage.rows_per_lock < VISIBLE_HEIGHT as u32 {
        canvas.fill(
            place.rect(-0.7, 19.97 - rules.garbage.rows_per_lock as f32, 0.7, 0.06),
            theme::muted(),
        );
    }
    // The shield covers as much of the meter as it will absorb.
    let shield = shown.seat.shield() as f32;
    canvas.outline(
        place.rect(-0.7, 20.0 - shield, 0.7, shield),
        place.cell * 0.14,
        place.cell * 0.08,
        theme::accent(),
    );
    if ledger.waiting() > 0 && place.full {
        let style = Style::display(place.cell * 0.75).centre();
        canvas.text(
            place.rect(-0.77, top - 0.9, 0.84, 0.85),
            &ledger.waiting().to_string(),
            style,
        );
    }
}
