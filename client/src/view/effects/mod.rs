//! Brief flourishes. Each is a function of an event and its age, so none has state to get wrong or
//! delays a key. Whatever crosses a board is drawn before its blocks, and so hides none. With
//! reduced motion, only what stands still is drawn.

pub(super) mod attacks;
pub(super) mod callouts;
pub(super) mod ending;
pub(super) mod landing;
pub(super) mod weather;

use std::f32::consts::TAU;

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use crate::paint::{Canvas, scatter};

/// Seconds after which every effect is over.
pub(super) const LONGEST: f32 = 1.8;

/// From 1 down to 0 over `duration`.
fn remaining(age: f32, duration: f32) -> f32 {
    (1.0 - age / duration).clamp(0.0, 1.0)
}

/// Full for most of `duration`, then fading.
fn lingering(age: f32, duration: f32) -> f32 {
    (remaining(age, duration) * 4.0).min(1.0)
}

/// How much of an entrance that takes `duration` is still to come. With reduced motion, none.
fn arriving(canvas: &Canvas, age: f32, duration: f32) -> f32 {
    if canvas.look.reduced_motion {
        0.0
    } else {
        remaining(age, duration).powi(3)
    }
}

fn around(at: Vec2, side: f32) -> Rect {
    Rect::new(at.x - side / 2.0, at.y - side / 2.0, side, side)
}

/// A square that is turned by `angle`.
fn chip(canvas: &mut Canvas, at: Vec2, side: f32, angle: f32, color: Color) {
    let out = Vec2::from_angle(angle) * side * std::f32::consts::FRAC_1_SQRT_2;
    canvas.patch([out, out.perp(), -out, -out.perp()].map(|corner| (at + corner, color)));
}

/// `count` chips that are thrown from `from` and fall.
fn sparks(
    canvas: &mut Canvas,
    (from, cell): (Vec2, f32),
    (seed, count): (u32, u32),
    color: Color,
    age: f32,
) {
    let left = remaining(age, 0.6);
    for seed in (seed..seed + count).filter(|_| left > 0.0) {
        let thrown = vec2(
            scatter(seed) * 10.0,
            scatter(seed + 500) * 6.0 - 5.0 + 16.0 * age,
        );
        let angle = 9.0 * age * scatter(seed + 900);
        chip(
            canvas,
            from + thrown * age * cell,
            cell * 0.42 * left,
            angle,
            color,
        );
    }
}

/// Spikes that fly apart from a point, as `done` goes from 0 to 1.
fn burst(canvas: &mut Canvas, (centre, radius): (Vec2, f32), count: u32, color: Color, done: f32) {
    let out = 1.0 - (1.0 - done).powi(3);
    for spike in (0..count).filter(|_| (0.0..1.0).contains(&done)) {
        let way = Vec2::from_angle((spike as f32 + 0.35 * scatter(spike)) * TAU / count as f32);
        let reach = radius * (0.8 + 0.25 * scatter(spike + 40));
        let (tail, tip) = (way * reach * done, way * reach * (0.3 + 0.7 * out));
        let (belly, aside) = (
            tail.lerp(tip, 0.4),
            way.perp() * radius * 0.085 * (1.0 - done),
        );
        canvas.shard(
            [tail, belly - aside, tip, belly + aside].map(|it| centre + it),
            color,
        );
    }
}

/// A diamond that widens and thins.
fn shock(canvas: &mut Canvas, (centre, radius): (Vec2, f32), color: Color, done: f32) {
    if (0.0..1.0).contains(&done) {
        let reach = radius * (1.0 - 0.75 * (1.0 - done).powi(3));
        let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X];
        let color = color.with_alpha(color.a * (1.0 - done));
        canvas.trace(
            &corners.map(|way| centre + way * reach),
            radius * 0.09 * (1.0 - done),
            color,
        );
    }
}
