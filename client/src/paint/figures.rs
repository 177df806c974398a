//! Drawings made of the canvas's own shapes: plans, dots and graphs' lines.

use counterstack_shared::rules::Piece;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2};

use super::{Canvas, Cut, Style, theme};

impl Canvas {
    /// A cell of a plan's nth piece, marked in a way that a falling piece's own ghost is not.
    pub(crate) fn planned(&mut self, cell: Rect, piece: Piece, number: usize, strength: f32) {
        let color = self.look.of_piece(piece).with_alpha(0.55 * strength);
        let rect = cell.inset(cell.w * 0.14, cell.w * 0.14);
        self.rounded(rect, cell.w * 0.36, color);
        let ink = theme::TEXT.with_alpha(strength);
        let style = Style::display(cell.w * 0.5).color(ink).centre();
        self.text(cell, &number.to_string(), style);
    }

    pub(crate) fn dot(&mut self, centre: Vec2, radius: f32, color: Color) {
        let corner = centre - radius;
        self.rounded(
            Rect::new(corner.x, corner.y, 2.0 * radius, 2.0 * radius),
            radius,
            color,
        );
    }

    /// A line through `points`.
    pub(crate) fn trace(&mut self, points: &[Vec2], width: f32, color: Color) {
        points
            .windows(2)
            .for_each(|pair| self.line(pair[0], pair[1], width, color));
    }
}
