//! The figures beside a board.

use counterstack_shared::formats::replay::PlayerSummary;
use counterstack_shared::sim::{Aim, Drill, Goal, Seat, Setup};
use counterstack_shared::{TICKS_PER_SECOND, Tick};
use macroquad::color::Color;
use macroquad::math::Rect;

use super::SeatView;
use super::layout::SidePanels;
use crate::messages::{clock, stopwatch, tr, tr_with};
use crate::paint::{Canvas, Cut, Gauge, Style, theme};

/// In cells.
const PITCH: f32 = 1.75;

pub(crate) fn name(gauge: Gauge) -> &'static str {
    match gauge {
        Gauge::Time => tr("stat_time"),
        Gauge::Apm => tr("stat_apm"),
        Gauge::Pps => tr("stat_pps"),
        Gauge::Vs => tr("stat_vs"),
        Gauge::App => tr("stat_app_short"),
        Gauge::Kpp => tr("stat_kpp_short"),
        Gauge::Pieces => tr("stat_pieces"),
        Gauge::Sent => tr("stat_sent_short"),
        Gauge::Lines => tr("stat_lines"),
        Gauge::Level => tr("stat_level"),
        Gauge::Score => tr("stat_score"),
    }
}

/// The place of a figure on the left, counted from the foot of the board, and the size of its cells.
/// A phone's narrow columns have height to spare, so there it is taller.
fn slot(panels: &SidePanels, index: usize) -> (Rect, f32) {
    let scale = (panels.foot() / 20.0).min(1.3);
    let top = panels.foot() + 0.1 - PITCH * scale * (index + 1) as f32;
    (panels.left(top, PITCH * scale - 0.1), panels.cell * scale)
}

/// Those that the player has chosen. What does not fit `on_the_left` goes on the right, if that is free.
pub(super) fn draw(
    canvas: &mut Canvas,
    panels: &SidePanels,
    setup: &Setup,
    shown: &SeatView<'_>,
    is_solo: bool,
    on_the_left: usize,
    is_right_free: bool,
) {
    let figures = PlayerSummary::of(&shown.player.name, shown.seat, shown.tick, None);
    let chosen = if is_solo {
        &canvas.look.solo_figures
    } else {
        &canvas.look.figures
    };
    for (index, gauge) in chosen.0.clone().into_iter().enumerate() {
        let value = match gauge {
            Gauge::Time => time_played(setup, shown.seat, shown.tick),
            Gauge::Apm => format!("{:.1}", figures.apm),
            Gauge::Pps => format!("{:.2}", figures.pps),
            Gauge::Vs => format!("{:.1}", figures.vs),
            Gauge::App => format!("{:.2}", figures.app),
            Gauge::Kpp => format!("{:.2}", figures.kpp),
            Gauge::Pieces => figures.pieces.to_string(),
            Gauge::Sent => figures.sent.to_string(),
            Gauge::Lines => figures.lines.to_string(),
            Gauge::Level => shown.seat.level(setup.rules()).to_string(),
            Gauge::Score => figures.score.to_string(),
        };
        let place = match index.checked_sub(on_the_left) {
            None => slot(panels, index),
            // A phone has an opponent's board in the corner.
            Some(index) if is_right_free && !is_solo => {
                let top = 20.1 - PITCH * (index + 1) as f32;
                (panels.right(top, PITCH - 0.1), panels.cell)
            }
            Some(index) if is_right_free => {
                let (rect, cell) = slot(panels, index);
                (
                    Rect {
                        x: panels.right(0.0, 0.0).x,
                        ..rect
                    },
                    cell,
                )
            }
            Some(_) => return,
        };
        figure(canvas, place, name(gauge), &value, theme::TEXT);
    }
}

/// On a ground of its own, since the sun may be behind it.
fn figure(canvas: &mut Canvas, (rect, cell): (Rect, f32), name: &str, value: &str, color: Color) {
    canvas.card(rect, 0.3 * cell, theme::well().with_alpha(0.82));
    let mut inner = rect.inset(0.2 * cell, 0.08 * cell);
    let label = Style::display(cell * 0.44).muted().right();
    canvas.text(inner.cut_top(0.55 * cell, 0.0), &name.to_uppercase(), label);
    canvas.text(
        inner,
        value,
        Style::display(inner.h * 0.94).color(color).right(),
    );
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
pub(super) fn progress(
    canvas: &mut Canvas,
    panels: &SidePanels,
    drill: &Drill,
    shown: &SeatView<'_>,
) {
    let stats = shown.seat.stats();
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
        let (rect, cell) = slot(panels, 4);
        let place = (
            Rect {
                y: rect.y - 0.65 * cell,
                h: rect.h + 0.65 * cell,
                ..rect
            },
            cell,
        );
        figure(canvas, place, tr("hud_to_go"), &left, theme::accent());
    }
    let color = if stats.finesse_faults > 0 {
        theme::AMBER
    } else {
        theme::TEXT
    };
    let place = slot(panels, 3);
    figure(
        canvas,
        place,
        tr("stat_faults"),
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
    let place = slot(panels, 3);
    figure(canvas, place, tr("hud_aim"), name, theme::AMBER);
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
