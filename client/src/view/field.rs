//! One player's well: the stack, the piece and its ghost, and the garbage meter.

use counterstack_bot::Ghost;
use counterstack_shared::rules::{Block, Rules, VISIBLE_HEIGHT, WIDTH};
use counterstack_shared::sim::{ExitCause, Seat};
use macroquad::color::Color;
use macroquad::math::Rect;

use super::SeatView;
use super::layout::{HEADROOM, Place};
use crate::paint::{Canvas, Cut, Icon, Style, theme};

const ROWS_DRAWN: usize = VISIBLE_HEIGHT + HEADROOM as usize;
/// A stack this high, counting the garbage that waits, is in danger.
const DANGER_HEIGHT: u64 = 16;

pub(super) fn is_in_danger(seat: &Seat) -> bool {
    seat.exit().is_none() && seat.load() >= DANGER_HEIGHT
}

pub(super) fn draw(
    canvas: &mut Canvas,
    place: &Place,
    rules: &Rules,
    shown: &SeatView<'_>,
    color: Color,
    seconds: f32,
) {
    let seat = shown.seat;
    let pulse = if canvas.look.reduced_motion {
        0.0
    } else {
        (seconds * 7.0).sin()
    };
    let alarm = if is_in_danger(seat) {
        0.7 + 0.3 * pulse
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
    well(
        canvas,
        place,
        if seat.exit().is_some() {
            theme::line()
        } else {
            theme::mix(color, theme::RED, alarm * 2.0)
        },
        alarm,
    );
    stack(canvas, place, seat);
    shape(canvas, place, shown.shape);
    plan(canvas, place, shown.seat, shown.plan);
    piece(canvas, place, rules, shown);
    meter(canvas, place, rules, shown);
}

fn well(canvas: &mut Canvas, place: &Place, rim: Color, alarm: f32) {
    let well = place.well();
    let hair = 1.0 / canvas.pixels_per_unit();
    let wall = (place.cell * 0.09).max(hair);
    let housing = place.rect(-0.7, 0.0, 10.7, 20.0);
    canvas.fill(housing, theme::well());
    canvas.gradient(
        Rect {
            h: well.h * 0.4,
            ..well
        },
        theme::RED.with_alpha(0.24 * alarm),
        theme::RED.with_alpha(0.0),
    );
    if alarm > 0.0 {
        // Behind the stack, so it hides nothing.
        let sign = theme::RED.with_alpha(0.6 * alarm);
        [1.6, 8.4].into_iter().for_each(|x| {
            canvas.icon(
                Icon::Warning,
                place.rect(x, 1.6, 0.0, 0.0).point(),
                place.cell * 2.2,
                sign,
            )
        });
    }
    if place.cell > 9.0 * hair {
        let line = theme::line().with_alpha(0.3);
        (1..10).for_each(|x| {
            canvas.fill(
                Rect {
                    x: well.x + x as f32 * place.cell,
                    w: hair,
                    ..well
                },
                line,
            )
        });
        (0..20).for_each(|y| {
            canvas.fill(
                Rect {
                    y: well.y + y as f32 * place.cell,
                    h: hair,
                    ..well
                },
                line,
            )
        });
    }
    canvas.fill(
        Rect {
            x: well.x - hair,
            w: hair,
            ..well
        },
        theme::line(),
    );
    let faded = rim.with_alpha(0.35);
    canvas.gradient(
        Rect {
            x: housing.x - wall,
            w: wall,
            ..housing
        },
        faded,
        rim,
    );
    canvas.gradient(
        Rect {
            x: housing.right(),
            w: wall,
            ..housing
        },
        faded,
        rim,
    );
    canvas.fill(
        Rect::new(
            housing.x - wall,
            housing.bottom(),
            housing.w + 2.0 * wall,
            wall,
        ),
        rim,
    );
}

fn stack(canvas: &mut Canvas, place: &Place, seat: &Seat) {
    let lost = seat
        .exit()
        .is_some_and(|exit| exit.cause != ExitCause::Finished);
    let greyed = if lost { 0.68 } else { 0.0 };
    for (row, y) in seat.stack().blocks()[..ROWS_DRAWN].iter().zip(0..) {
        for (block, x) in row
            .iter()
            .zip(0..)
            .filter_map(|(block, x)| Some(((*block)?, x)))
        {
            let color = theme::mix(canvas.look.of_block(block), theme::line(), greyed);
            canvas.tinted_block(place.cell_at(x, y), Some(block), color);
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
    let color = canvas.look.of_piece(falling.placement().piece);
    let in_view = |&(_, y): &(i8, i8)| (y as usize) < ROWS_DRAWN;
    let ghost = shown
        .fate
        .unwrap_or_else(|| seat.stack().board().landing(at));
    for (x, y) in ghost.cells().into_iter().filter(in_view) {
        canvas.ghost(place.cell_at(x, y), canvas.look.of_piece(ghost.piece));
    }
    // It dims as its lock delay runs out.
    let spent = falling.rested_ticks() as f32 / seat.rules_in_force(rules).lock.delay_ticks as f32;
    let lit = theme::mix(
        theme::mix(color, theme::TEXT, 0.14),
        theme::well(),
        0.4 * spent,
    );
    at.cells().into_iter().filter(in_view).for_each(|(x, y)| {
        canvas.tinted_block(place.cell_at(x, y), Some(Block::Piece(at.piece)), lit)
    });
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
