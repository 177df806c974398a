//! Flat shapes with straight edges at any angle, as if cut from paper.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::Canvas;

/// How far every slanted edge in the game leans, for each unit of its height.
pub(crate) const SLANT: f32 = 0.21;

impl Canvas {
    /// Four corners in order, of which the first two have one colour and so have the last two. Its edges are not smoothed.
    pub(crate) fn patch(&mut self, corners: [(Vec2, Color); 4]) {
        let scale = self.pixels_per_unit();
        let texel = self.solid();
        self.polygon(corners.map(|(at, color)| (at * scale, texel, color)));
    }

    /// A convex shape whose corners go clockwise. Two may be the same, for a triangle.
    pub(crate) fn shard(&mut self, corners: [Vec2; 4], color: Color) {
        self.patch(corners.map(|at| (at, color)));
        let (pixel, clear) = (1.0 / self.pixels_per_unit(), color.with_alpha(0.0));
        for index in 0..corners.len() {
            let (from, to) = (corners[index], corners[(index + 1) % corners.len()]);
            if from.x != to.x && from.y != to.y {
                let out = (from - to).normalize().perp() * pixel;
                self.patch([
                    (from, color),
                    (to, color),
                    (to + out, clear),
                    (from + out, clear),
                ]);
            }
        }
    }

    /// A banner that leans to the right, within `rect`.
    pub(crate) fn plate(&mut self, rect: Rect, color: Color) {
        let scale = self.pixels_per_unit();
        let [top, bottom] = [rect.y, rect.bottom()].map(|y| (y * scale).round() / scale);
        let lean = (rect.h * SLANT).min(rect.w);
        let corners = [
            vec2(rect.x + lean, top),
            vec2(rect.right(), top),
            vec2(rect.right() - lean, bottom),
            vec2(rect.x, bottom),
        ];
        self.shard(corners, color);
    }
}
