//! The start and the end of a round, when no piece is in play to be hidden.

use counterstack_shared::formats::replay::Out;
use counterstack_shared::sim::{ExitCause, Seat};
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};

use super::{LONGEST, arriving, burst, chip, remaining, shock};
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, scatter, theme};
use crate::view::layout::Place;
use crate::view::{Scene, SeatView, commentary};

/// The board holds still and white for this many seconds before it bursts.
const HOLD: f32 = 0.1;

/// How far a knock-out has thrown the well, in cells.
pub(in crate::view) fn quake(age: f32) -> Vec2 {
    let left = if age < HOLD {
        0.0
    } else {
        remaining(age - HOLD, 0.5).powi(2)
    };
    vec2((age * 83.0).sin(), (age * 61.0).cos()) * 0.9 * left
}

/// The stack's colours fly off it, and leave it grey.
pub(in crate::view) fn knock_out(canvas: &mut Canvas, place: &Place, seat: &Seat, age: f32) {
    if canvas.look.reduced_motion {
        return;
    }
    let centre = place.rect(5.0, 9.0, 0.0, 0.0).point();
    let flown = (age - HOLD).max(0.0);
    // A small board's burst stays near it, since others are playing on beside it.
    let reach = if place.full { 1.0 } else { 0.35 };
    canvas.glow(
        place.rect(-8.0, -6.0, 26.0, 32.0),
        theme::RED.with_alpha(0.8 * reach * remaining(age, 0.7)),
    );
    if age >= HOLD {
        let at = (centre, 19.0 * place.cell * reach);
        burst(canvas, at, 14, theme::CORAL, flown / 0.7);
        shock(canvas, at, theme::TEXT, flown / 0.6);
    }
    let left = remaining(flown, LONGEST - 0.4);
    for (row, y) in seat.stack().blocks()[..23]
        .iter()
        .zip(0..)
        .filter(|_| left > 0.0)
    {
        for (block, x) in row
            .iter()
            .zip(0..)
            .filter_map(|(block, x)| Some(((*block)?, x)))
        {
            let (from, seed) = (place.cell_at(x, y).center(), (y as u32) * 10 + x as u32);
            let away = (from - centre) * vec2(2.6, 1.0) / place.cell;
            let thrown = away + vec2(7.0 * scatter(seed), 7.0 * scatter(seed + 300) - 11.0);
            let spread = 0.9 * (1.0 - (-3.0 * flown).exp());
            let at = from + (thrown * spread + Vec2::Y * 15.0 * flown * flown) * place.cell * reach;
            let color = theme::mix(
                canvas.look.of_block(block),
                theme::TEXT,
                remaining(flown, 0.14),
            );
            let angle = std::f32::consts::FRAC_PI_4 + 11.0 * flown * scatter(seed + 600);
            chip(canvas, at, place.cell * 0.92 * left * left, angle, color);
        }
    }
}

/// Paper falls round the winner's board.
pub(in crate::view) fn confetti(canvas: &mut Canvas, place: &Place, color: Color, age: f32) {
    if !place.full || canvas.look.reduced_motion {
        return;
    }
    for seed in 0..70 {
        let side = if seed % 2 == 0 { -1.0 } else { 1.0 };
        let from = place.rect(4.65 + 5.5 * side, 19.0, 0.0, 0.0).point();
        let thrown = vec2(
            5.0 * scatter(seed) - 1.5 * side,
            -15.0 + 9.0 * scatter(seed + 80),
        );
        let at = thrown * (1.0 - (-4.0 * age).exp()) + Vec2::Y * 3.5 * age * age;
        let color = [color, theme::AMBER, theme::TEXT][seed as usize % 3];
        let side = 0.5 * place.cell * remaining(age, LONGEST).sqrt();
        chip(
            canvas,
            from + at * place.cell,
            side,
            8.0 * age * scatter(seed + 160),
            color,
        );
    }
}

/// A banner across the board of a player who is out, or has won. `age` is that of the last exit.
pub(in crate::view) fn verdict(
    canvas: &mut Canvas,
    place: &Place,
    (scene, seat): (&Scene<'_>, usize),
    color: Color,
    age: f32,
) {
    let won = scene
        .outcome
        .is_some_and(|outcome| outcome.winners.contains(&seat));
    let exit = scene.seats[seat].seat.exit();
    let is_a_match = scene.seats.len() > 1;
    let (text, color) = match exit.map(|exit| exit.cause) {
        _ if won && is_a_match => (tr("verdict_winner"), color),
        // The winner's board in an imported duel can stop a moment before the other.
        Some(ExitCause::Finished) if scene.setup.import().is_some() && is_a_match => return,
        Some(ExitCause::Finished) => (tr("verdict_finished"), color),
        Some(ExitCause::Card) => (tr("verdict_card"), theme::RED),
        Some(ExitCause::Forfeit) => (tr("verdict_forfeit"), theme::muted()),
        Some(_) => (tr("verdict_out"), theme::RED),
        None => return,
    };
    let coming = arriving(canvas, age, 0.4);
    let shown = |color: Color| color.with_alpha(color.a * (1.0 - 2.0 * coming).max(0.0));
    let slide = Vec2::X * place.cell * 9.0 * coming;
    let overhang = if place.full { 0.9 } else { 0.0 };
    let band = place
        .rect(-0.7 - overhang, 5.0, 10.7 + 2.0 * overhang, 3.6)
        .offset(-slide);
    canvas.plate(
        band.offset(Vec2::splat(0.3 * place.cell)),
        shown(theme::INK),
    );
    canvas.plate(band, shown(color));
    let size = if text.chars().count() <= 4 { 3.0 } else { 1.9 };
    let style = Style::display(place.cell * size)
        .color(shown(theme::INK))
        .centre();
    canvas.text(band.inset(place.cell, 0.0), text, style);

    let Some(exit) = exit else { return };
    let cause = Out::of(exit.cause).filter(|_| exit.cause.is_a_top_out());
    let outlasted = |other: &&SeatView<'_>| {
        other
            .seat
            .exit()
            .is_none_or(|theirs| theirs.tick > exit.tick)
    };
    let is_ranked = scene.seats.len() > 2 && scene.seats[seat].player.team.is_none();
    let rank = 1 + scene.seats.iter().filter(outlasted).count();
    let lines = [
        is_ranked.then(|| tr_with("verdict_place", &[("place", &rank)])),
        cause.map(|out| commentary::out(out).to_uppercase()),
    ];
    for (line, row) in lines.iter().flatten().zip([9.2, 11.0]) {
        let strip = place.rect(0.0, row, 9.6, 1.6).offset(slide);
        canvas.plate(strip, shown(theme::INK));
        let style = Style::display(place.cell)
            .color(shown(theme::TEXT))
            .centre();
        canvas.text(strip.inset(0.4 * place.cell, 0.0), line, style);
    }
}

/// One beat of the countdown, `age` seconds old.
pub(in crate::view) fn count(
    canvas: &mut Canvas,
    place: &Place,
    text: &str,
    color: Color,
    age: f32,
) {
    let centre = place.rect(5.0, 9.0, 0.0, 0.0).point();
    if !canvas.look.reduced_motion {
        shock(canvas, (centre, 5.0 * place.cell), color, age / 0.6);
    }
    let line = place.rect(0.0, 6.0 - 0.8 * arriving(canvas, age, 0.25), 10.0, 6.0);
    canvas.text(
        line,
        text,
        Style::display(place.cell * 4.5).color(color).centre(),
    );
}
