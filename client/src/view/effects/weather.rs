//! What a match does to the landscape, and to the edges of the screen.

use counterstack_shared::sim::{Event, Seat};
use macroquad::math::{Rect, vec2};

use crate::paint::{Canvas, Wave, Weather, theme};
use crate::view::Scene;
use crate::view::layout::Place;

/// From 0 with room to spare, to 1 at the top.
fn danger(seat: &Seat) -> f32 {
    match seat.exit() {
        None => ((seat.load() as f32 - 13.0) / 6.0).clamp(0.0, 1.0),
        Some(_) => 0.0,
    }
}

fn heat(seat: &Seat) -> f32 {
    let streak = seat.streak();
    let length = streak.back_to_back.saturating_sub(1) as f32 / 4.0
        + streak.combo.saturating_sub(2) as f32 / 5.0;
    if seat.exit().is_some() {
        0.0
    } else {
        length.min(1.0)
    }
}

/// It follows the player's own board, or for an onlooker the most of any.
pub(in crate::view) fn of(
    canvas: &Canvas,
    scene: &Scene<'_>,
    places: &[Place],
    recent: &[(f32, Event)],
) -> Weather {
    let is_followed = |seat: usize| scene.own.is_none_or(|own| own == seat);
    let most = |level: fn(&Seat) -> f32| {
        let seats = scene
            .seats
            .iter()
            .enumerate()
            .filter(|(seat, _)| is_followed(*seat));
        seats
            .map(|(_, shown)| level(shown.seat))
            .fold(0.0, f32::max)
    };
    let wave = |&(seconds, event): &(f32, Event)| {
        let (seat, color, strength) = match event {
            Event::Locked { seat, lock } if lock.clear.lines > 0 && is_followed(seat) => {
                let strength = 0.3 + 0.15 * lock.attack.lines() as f32;
                (
                    seat,
                    canvas.look.of_piece(lock.placement.piece),
                    strength.min(1.0),
                )
            }
            Event::Out { seat, .. } => (seat, theme::TEXT, 1.0),
            _ => return None,
        };
        let from_x = places[seat].well().center().x;
        (seconds < 1.0).then_some(Wave {
            from_x,
            color,
            strength,
            seconds,
        })
    };
    let horizon = places
        .iter()
        .map(|it| it.rect(0.0, 15.0, 0.0, 0.0).y)
        .fold(0.0, f32::max);
    Weather {
        // The horizon keeps to the boards, so that whatever is under them lies on dark ground.
        lift: (Weather::HORIZON - horizon / canvas.bounds().h).max(0.0),
        danger: most(danger),
        heat: most(heat),
        wave: recent.iter().rev().find_map(wave),
        ..Weather::over_boards(places.len())
    }
}

/// Two beats and a rest, from 0 to 1.
pub(in crate::view) fn heartbeat(seconds: f32) -> f32 {
    let beat = |after: f32| {
        (1.0 - (seconds - after).rem_euclid(0.9) / 0.3)
            .max(0.0)
            .powi(2)
    };
    beat(0.0).max(0.6 * beat(0.24))
}

/// Red closes in from both sides.
pub(in crate::view) fn vignette(canvas: &mut Canvas, danger: f32, seconds: f32) {
    let strength = (2.0 * danger - 0.8).clamp(0.0, 1.0) * (0.24 + 0.14 * heartbeat(seconds));
    let Rect { w, h, .. } = canvas.bounds();
    let (red, clear) = (theme::RED.with_alpha(strength), theme::RED.with_alpha(0.0));
    for (edge, inner) in [(0.0, 0.17 * w), (w, 0.83 * w)]
        .into_iter()
        .filter(|_| strength > 0.0)
    {
        canvas.patch([
            (vec2(edge, 0.0), red),
            (vec2(edge, h), red),
            (vec2(inner, h), clear),
            (vec2(inner, 0.0), clear),
        ]);
    }
}
