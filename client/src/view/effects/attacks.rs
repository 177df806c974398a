//! Attacks in flight, and the clash when one is offset.

use counterstack_shared::sim::{Event, Lock};
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};

use super::{around, burst, chip, landing, lingering, remaining, shock, sparks};
use crate::paint::{Canvas, Style, scatter, theme};
use crate::view::layout::Place;

/// An offset's own bolt flies for this many seconds before the two meet.
const PARRY: f32 = 0.11;

/// A curve from one point to another, which bows upwards.
#[derive(Clone, Copy)]
struct Path {
    from: Vec2,
    to: Vec2,
    bow: f32,
}

impl Path {
    fn at(self, along: f32) -> Vec2 {
        self.from.lerp(self.to, along) - vec2(0.0, 4.0 * self.bow * along * (1.0 - along))
    }
}

struct Flight {
    to: usize,
    lines: u32,
    age: f32,
    path: Path,
    color: Color,
    cell: f32,
    is_large: bool,
}

/// `recent` has each event's age, the oldest first. An attack flies for as long as its garbage travels.
pub(in crate::view) fn draw(
    canvas: &mut Canvas,
    places: &[Place],
    recent: &[(f32, Event)],
    travel: f32,
    color_of: impl Fn(usize) -> Color,
) {
    let duration = travel.clamp(0.15, 1.0);
    let locks = || {
        recent.iter().filter_map(|(age, event)| match event {
            Event::Locked { seat, lock } => Some((*seat, lock, *age)),
            _ => None,
        })
    };
    let flight = |&(age, event): &(f32, Event)| {
        let Event::Sent { from, to, lines } = event else {
            return None;
        };
        let source =
            locks().rfind(|&(seat, lock, older)| seat == from && lock.sent > 0 && older >= age);
        let middle = places[from].rect(5.0, 11.0, 0.0, 0.0).point();
        let start = source.map_or(middle, |(_, lock, _)| landing::centre(&places[from], lock));
        let end = meter(&places[to], lines);
        let cell = places[from].cell.max(places[to].cell);
        Some(Flight {
            to,
            lines,
            age,
            path: Path {
                from: start,
                to: end,
                bow: (0.3 * start.distance(end)).min(9.0 * cell),
            },
            color: color_of(from),
            cell,
            is_large: places[from].full && places[to].full,
        })
    };
    let mut flights = Vec::from_iter(recent.iter().filter_map(flight));
    // A surge leaves in parts, which fly as one.
    flights.dedup_by(|next, first| {
        let is_part = (next.age, next.to, next.path.from) == (first.age, first.to, first.path.from);
        first.lines += if is_part { next.lines } else { 0 };
        is_part
    });
    // How far an attack had come when the answer of a lock of this age reached it.
    let met_at = |flight: &Flight, seat: usize, age: f32| {
        let along = (flight.age - age + PARRY) / duration;
        (flight.to == seat && flight.age >= age && along < 1.0).then_some(along)
    };
    for flight in &flights {
        // Something is sent only once all that waits has been cancelled.
        let stops = |lock: &Lock| lock.cancelled > 0 && lock.sent > 0;
        let end =
            locks().find_map(|(seat, lock, age)| met_at(flight, seat, age).filter(|_| stops(lock)));
        fly(canvas, flight, duration, end);
    }
    for (seat, lock, age) in locks().filter(|(_, lock, age)| lock.cancelled > 0 && *age < 0.8) {
        let place = &places[seat];
        let in_the_air = flights
            .iter()
            .rev()
            .find_map(|it| Some(it.path.at(met_at(it, seat, age)?)));
        clash(canvas, place, lock, in_the_air, color_of(seat), age);
    }
}

fn meter(place: &Place, lines: u32) -> Vec2 {
    place
        .rect(-0.35, 20.0 - 0.5 * lines.min(20) as f32, 0.0, 0.0)
        .point()
}

/// `end` is how far along it is shot down, if it is.
fn fly(canvas: &mut Canvas, flight: &Flight, duration: f32, end: Option<f32>) {
    let &Flight {
        path,
        cell,
        age,
        lines,
        color,
        ..
    } = flight;
    if canvas.look.reduced_motion {
        let points = Vec::from_iter((0..=16u8).map(|step| path.at(f32::from(step) / 16.0)));
        return canvas.trace(
            &points,
            cell * 0.14,
            color.with_alpha(0.7 * lingering(age, 0.7)),
        );
    }
    let size = cell * (0.8 + 0.11 * lines.min(10) as f32) * if flight.is_large { 1.0 } else { 0.6 };
    let along = age / duration;
    bolt(canvas, path, (along, end.unwrap_or(1.0)), size, color);
    if along < end.unwrap_or(1.0) && flight.is_large {
        let style = Style::display(cell * 1.1).color(theme::INK).centre();
        canvas.text(
            around(path.at(along), 1.6 * cell),
            &lines.to_string(),
            style,
        );
    } else if end.is_none() && along >= 1.0 {
        let done = (age - duration) / 0.3;
        canvas.glow(
            around(path.to, 7.0 * size),
            theme::RED.with_alpha(remaining(age - duration, 0.3)),
        );
        burst(canvas, (path.to, 2.8 * size), 9, theme::RED, done);
    }
}

/// A ribbon behind a bright head. Past `end` the head is gone, and the ribbon runs out.
fn bolt(canvas: &mut Canvas, path: Path, (along, end): (f32, f32), size: f32, color: Color) {
    const LINKS: u8 = 12;
    let edge = |link: u8| {
        let share = f32::from(link) / f32::from(LINKS);
        let at = (along - 0.55 * share).clamp(0.0, end);
        let way = (path.at(at + 0.01) - path.at(at)).normalize_or_zero();
        (path.at(at), way.perp() * size * 0.6 * (1.0 - share))
    };
    for link in (0..LINKS).filter(|_| along < end + 0.55) {
        let ((near, wide), (far, narrow)) = (edge(link), edge(link + 1));
        let strength = 1.0 - 0.06 * f32::from(link);
        for (share, color) in [(1.0, color), (0.4, theme::TEXT)] {
            let (wide, narrow) = (wide * share, narrow * share);
            let corners = [near + wide, near - wide, far - narrow, far + narrow];
            canvas.patch(corners.map(|at| (at, color.with_alpha(strength))));
        }
        if link % 2 == 1 && near != far {
            let seed = u32::from(link) + (along * 12.0) as u32;
            chip(
                canvas,
                far + wide.normalize_or_zero() * size * 1.3 * scatter(seed),
                size * 0.22,
                0.8,
                color,
            );
        }
    }
    if along < end {
        let head = path.at(along);
        canvas.glow(around(head, 6.0 * size), color.with_alpha(0.8));
        let corners =
            |reach: f32| [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| head + way * reach);
        canvas.shard(corners(1.25 * size), color);
        canvas.shard(corners(size), theme::TEXT);
    }
}

/// The answer meets the attack in the air or, if that has landed, as it is thrown out of the meter.
fn clash(
    canvas: &mut Canvas,
    place: &Place,
    lock: &Lock,
    in_the_air: Option<Vec2>,
    color: Color,
    age: f32,
) {
    let rows = lock.cancelled.min(20) as f32;
    let bar = place.rect(-0.65, 20.0 - rows, 0.6, rows);
    canvas.fill(bar, color.with_alpha(remaining(age, 0.5)));
    if canvas.look.reduced_motion {
        return;
    }
    let size = place.cell * (0.6 + 0.08 * rows.min(10.0));
    let start = landing::centre(place, lock);
    // Outside the wall, where no stack stands in front of it.
    let beside = place.rect(-1.6, 17.0 - rows.min(8.0), 0.0, 0.0).point();
    let point = in_the_air.unwrap_or(beside);
    let along = (age / PARRY, 1.0);
    bolt(
        canvas,
        Path {
            from: start,
            to: point,
            bow: place.cell,
        },
        along,
        size,
        color,
    );
    if in_the_air.is_none() {
        let from = place.rect(-0.35, 20.0, 0.0, 0.0).point();
        bolt(
            canvas,
            Path {
                from,
                to: point,
                bow: 0.0,
            },
            along,
            size,
            theme::RED,
        );
    }
    if age >= PARRY {
        let age = age - PARRY;
        canvas.glow(
            around(point, 12.0 * size),
            theme::TEXT.with_alpha(0.8 * remaining(age, 0.25)),
        );
        burst(canvas, (point, 5.5 * size), 11, color, age / 0.4);
        burst(canvas, (point, 3.6 * size), 7, theme::TEXT, age / 0.3);
        shock(canvas, (point, 5.0 * size), theme::TEXT, age / 0.35);
        sparks(
            canvas,
            (point, place.cell),
            (lock.cancelled, 6 + 2 * lock.cancelled.min(8)),
            theme::RED,
            age,
        );
    }
}
