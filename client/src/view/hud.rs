//! What surrounds a well: hold, the next queue, streaks, figures and the player's name.

use counterstack_shared::formats::replay::PlayerSummary;
use counterstack_shared::rules::{Block, Facing, Piece, Rules};
use counterstack_shared::sim::{Aim, Drill, Goal, Seat, Setup};
use counterstack_shared::{TICKS_PER_SECOND, Tick};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::SeatView;
use super::layout::{Place, SidePanels};
use crate::messages::{clock, stopwatch, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};

pub(super) fn name_plate(canvas: &mut Canvas, place: &Place, shown: &SeatView<'_>, color: Color) {
    let size = (place.cell * if place.full { 0.8 } else { 1.3 }).max(11.0);
    let mut plate = place.rect(-0.7, 20.45, 10.7, 1.5);
    let name_style = Style::display(size).color(color);
    let note_style = Style::display(size * 0.7).muted().right();
    let name = shown.player.name.as_str();
    let name = shown.player.team.map_or(name.to_owned(), |team| {
        format!("{} · {name}", super::team_letter(team))
    });
    // The name comes first. A note that would be unreadable beside it is left out.
    let spare = plate.w - name_style.width(&name).min(plate.w * 0.5) - place.cell * 0.4;
    let note = if note_style.width(&shown.note) * 0.7 <= spare {
        shown.note.as_str()
    } else {
        ""
    };
    if !note.is_empty() {
        canvas.text(
            plate.cut_right(spare.min(note_style.width(note) + 1.0), place.cell * 0.3),
            note,
            note_style,
        );
    }
    canvas.text(
        plate,
        &name,
        if note.is_empty() {
            name_style.centre()
        } else {
            name_style
        },
    );
}

/// The pieces in view and the streaks, which are part of a position.
pub(super) fn sides(canvas: &mut Canvas, panels: &SidePanels, rules: &Rules, shown: &SeatView<'_>) {
    queues(canvas, panels, rules, shown);
    streaks(canvas, panels, rules, shown);
}

pub(super) fn figures(
    canvas: &mut Canvas,
    panels: &SidePanels,
    setup: &Setup,
    shown: &SeatView<'_>,
) {
    let rules = setup.rules();
    setup
        .drill()
        .into_iter()
        .for_each(|drill| progress(canvas, panels, drill, shown));
    let figures = PlayerSummary::of(&shown.player.name, shown.seat, shown.tick, None);
    let left = [
        (tr("stat_pps"), format!("{:.2}", figures.pps)),
        (tr("stat_apm"), format!("{:.1}", figures.apm)),
        (tr("stat_time"), time_played(setup, shown.seat, shown.tick)),
    ];
    // In a crowd the target has this place, and in a drill the faults.
    let versus =
        (setup.players().len() == 2).then(|| (tr("stat_vs"), format!("{:.1}", figures.vs)));
    let level = tr_with("hud_level", &[("level", &shown.seat.level(rules))]);
    let right = [
        (
            level.as_str(),
            tr_with("hud_lines", &[("lines", &figures.lines)]),
        ),
        (tr("stat_score"), figures.score.to_string()),
    ];
    let label = Style::display(panels.cell * 0.46).muted();
    let value = Style::display(panels.cell * 0.88);
    for (row, (name, figure)) in left.iter().rev().chain(&versus).enumerate() {
        let y = 18.45 - 1.8 * row as f32;
        canvas.text(panels.left(y, 0.6), &name.to_uppercase(), label.right());
        canvas.text(panels.left(y + 0.6, 1.0), figure, value.right());
    }
    for (row, (name, figure)) in right.iter().enumerate() {
        let y = 16.65 + 1.8 * row as f32;
        canvas.text(panels.right(y, 0.6), &name.to_uppercase(), label);
        canvas.text(panels.right(y + 0.6, 1.0), figure, value);
    }
}

/// It stops at the end of the tick on which the player went out. A race is timed to the hundredth.
fn time_played(setup: &Setup, seat: &Seat, tick: Tick) -> String {
    let ticks = seat.exit().map_or(tick, |exit| exit.tick + 1);
    match setup.drill().and_then(|drill| drill.goal) {
        Some(Goal::Lines(_) | Goal::Dig(_)) => stopwatch(ticks),
        _ => clock(ticks),
    }
}

/// What is left of a drill's goal, and the finesse faults.
fn progress(canvas: &mut Canvas, panels: &SidePanels, drill: &Drill, shown: &SeatView<'_>) {
    let stats = shown.seat.stats();
    let mut figure = |y: f32, name: &str, size: f32, value: &str, color| {
        let label = Style::display(panels.cell * 0.46).muted().right();
        canvas.text(panels.left(y, 0.6), &name.to_uppercase(), label);
        let style = Style::display(panels.cell * size).color(color).right();
        canvas.text(panels.left(y + 0.6, size + 0.12), value, style);
    };
    let left = match drill.goal {
        Some(Goal::Lines(lines)) => Some(lines.saturating_sub(stats.lines).to_string()),
        Some(Goal::Dig(rows)) => Some(rows.saturating_sub(stats.garbage_cleared).to_string()),
        // Rounded up, so that it reads nothing only when the time is over.
        Some(Goal::Seconds(time)) => Some(clock(
            ((time + 1) * TICKS_PER_SECOND - 1).saturating_sub(shown.tick),
        )),
        _ => None,
    };
    if let Some(left) = left {
        figure(10.6, tr("hud_to_go"), 1.5, &left, theme::accent());
    }
    let color = if stats.finesse_faults > 0 {
        theme::AMBER
    } else {
        theme::TEXT
    };
    figure(
        13.05,
        tr("stat_faults"),
        0.88,
        &stats.finesse_faults.to_string(),
        color,
    );
}

/// What matters only with several opponents.
pub(super) fn crowd(canvas: &mut Canvas, panels: &SidePanels, aim: Aim, standing: usize) {
    let count = tr_with("hud_standing", &[("count", &standing)]);
    canvas.text(
        panels.right(-1.3, 1.0),
        &count,
        Style::display(panels.cell * 0.7).centre(),
    );
    let name = match aim {
        Aim::Random => tr("aim_random"),
        Aim::Payback => tr("aim_payback"),
        Aim::Knockout => tr("aim_knockout"),
        _ => tr("aim_even"),
    };
    canvas.text(
        panels.left(13.05, 0.6),
        tr("hud_aim"),
        Style::display(panels.cell * 0.46).muted().right(),
    );
    canvas.text(
        panels.left(13.65, 1.0),
        name,
        Style::display(panels.cell * 0.7)
            .color(theme::AMBER)
            .right(),
    );
}

pub(super) fn queues(
    canvas: &mut Canvas,
    panels: &SidePanels,
    rules: &Rules,
    shown: &SeatView<'_>,
) {
    let seat = shown.seat;
    let label = Style::display(panels.cell * 0.5).muted().centre();
    type Column = fn(&SidePanels, f32, f32) -> Rect;
    let tray = |canvas: &mut Canvas, column: Column, height: f32, name: &str| {
        canvas.rounded(
            column(panels, 0.0, 1.1 + height),
            panels.cell * 0.35,
            theme::well().with_alpha(0.8),
        );
        canvas.text(column(panels, 0.15, 0.8), name, label);
    };
    let look = canvas.look;
    let dimmed = |piece, dim: bool| {
        theme::mix(
            look.of_piece(piece),
            theme::line(),
            if dim { 0.8 } else { 0.0 },
        )
    };
    let has_hold = seat.rules_in_force(rules).pieces.hold;
    if rules.pieces.hold || has_hold || seat.held().is_some() {
        tray(canvas, SidePanels::left, 2.7, tr("hud_hold"));
        if let Some(piece) = seat.held() {
            let is_spent = !has_hold || seat.hold_used();
            let color = dimmed(piece, is_spent || seat.exit().is_some());
            loose_piece(
                canvas,
                piece,
                panels.left(0.9, 2.7).center(),
                panels.cell * 0.86,
                color,
            );
            if is_spent {
                let across = panels.left(1.3, 1.9).inset(panels.cell * 0.7, 0.0);
                canvas.trace(
                    &[
                        vec2(across.x, across.bottom()),
                        vec2(across.right(), across.y),
                    ],
                    panels.cell * 0.08,
                    theme::muted(),
                );
            }
        }
    }
    let pitch = (14.0 / seat.previews().len() as f32).min(2.7);
    if !seat.previews().is_empty() {
        tray(
            canvas,
            SidePanels::right,
            pitch * seat.previews().len() as f32,
            tr("hud_next"),
        );
    }
    for (index, &piece) in seat.previews().iter().enumerate() {
        let slot = panels.right(0.9 + pitch * index as f32, pitch);
        loose_piece(
            canvas,
            piece,
            slot.center(),
            panels.cell * pitch * 0.32,
            dimmed(piece, seat.exit().is_some()),
        );
    }
}

fn loose_piece(canvas: &mut Canvas, piece: Piece, centre: Vec2, cell: f32, color: Color) {
    let scale = canvas.pixels_per_unit();
    let cell = (cell * scale).round() / scale;
    let cells = piece
        .cells(Facing::North)
        .map(|(x, y)| vec2(x.into(), (-y).into()));
    let (least, most) = cells
        .iter()
        .fold((Vec2::MAX, Vec2::MIN), |(least, most), &cell| {
            (least.min(cell), most.max(cell))
        });
    let origin = ((centre - (least + most + 1.0) / 2.0 * cell) * scale).round() / scale;
    cells
        .into_iter()
        .map(|at| origin + at * cell)
        .for_each(|at| {
            canvas.tinted_block(
                Rect::new(at.x, at.y, cell, cell),
                Some(Block::Piece(piece)),
                color,
            )
        });
}

/// Both are shown as players count them: the first clear starts a streak, and the second makes it 1.
fn streaks(canvas: &mut Canvas, panels: &SidePanels, rules: &Rules, shown: &SeatView<'_>) {
    let streak = shown.seat.streak();
    let line = |canvas: &mut Canvas, y: f32, text: &str, size: f32, color| {
        canvas.text(
            panels.left(y, 1.0),
            text,
            Style::display(panels.cell * size).color(color).right(),
        );
    };
    if streak.back_to_back > 1 {
        line(
            canvas,
            7.6,
            &tr_with("hud_back_to_back", &[("count", &(streak.back_to_back - 1))]),
            0.8,
            theme::AMBER,
        );
    }
    if let lines @ 1.. = rules.attack.surge_charge(streak.back_to_back) {
        line(
            canvas,
            8.45,
            &tr_with("hud_surge", &[("lines", &lines)]),
            0.55,
            theme::AMBER,
        );
    }
    if streak.combo > 1 {
        line(
            canvas,
            9.5,
            &tr_with("hud_combo", &[("count", &(streak.combo - 1))]),
            0.8,
            theme::accent(),
        );
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::Name;
    use counterstack_shared::rules::{Fixed, Preset};
    use counterstack_shared::sim::Match;

    use super::*;

    #[test]
    fn the_clock_stops_on_the_goal_and_times_a_race_to_the_hundredth() {
        for (goal, ticks, shown) in [
            (Goal::Seconds(120), 9000, "2:00"),
            (Goal::Lines(40), 93, "0:01.55"),
        ] {
            let mut rules = Preset::Guideline.rules();
            let mut drill = Drill::default();
            rules.gravity.rows_per_tick = Fixed::ZERO;
            drill.goal = Some(goal);
            let setup = Setup::free_for_all(rules, 1, [Name::new("A")]).unwrap();
            let mut game = Match::new(setup.with_drill(drill).unwrap());
            (0..ticks).for_each(|_| game.end_tick(&mut drop));
            assert_eq!(
                time_played(game.setup(), &game.seats()[0], game.tick()),
                shown
            );
        }
    }
}
