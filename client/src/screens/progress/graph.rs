//! One figure over time.

use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use crate::paint::{Cut, Style, theme};
use crate::ui::Ui;

pub(super) struct Graph {
    pub(super) label: String,
    pub(super) decimals: usize,
    pub(super) color: Color,
    /// Oldest first.
    pub(super) values: Vec<Option<f32>>,
    /// How much play each stands for.
    pub(super) weights: Vec<f32>,
}

impl Graph {
    /// Its heading has the mean of the later half of the values, and its change from the earlier half.
    pub(super) fn draw(&self, ui: &mut Ui, rect: Rect) {
        let Self {
            decimals, color, ..
        } = *self;
        let mut inner = ui.panel(rect).inset(-2.0, -6.0);
        let (canvas, known) = (
            &mut ui.canvas,
            Vec::from_iter(self.values.iter().flatten().copied()),
        );
        canvas.text(
            inner.cut_top(20.0, 0.0),
            &self.label,
            Style::display(16.0).color(color),
        );
        let mean = |values: &[(f32, f32)]| {
            values.iter().map(|it| it.0 * it.1).sum::<f32>()
                / values.iter().map(|it| it.1).sum::<f32>()
        };
        let weighed = Vec::from_iter(
            self.values
                .iter()
                .zip(&self.weights)
                .filter_map(|(value, &weight)| Some(((*value)?, weight))),
        );
        let figure = match weighed.split_at(known.len() / 2) {
            (_, []) => return canvas.text(inner, "–", Style::display(20.0).muted().centre()),
            ([], only) => format!("{:.decimals$}", only[0].0),
            (earlier, later) => format!(
                "{:.decimals$}  ({:+.decimals$})",
                mean(later),
                mean(later) - mean(earlier)
            ),
        };
        canvas.text(
            inner.cut_top(20.0, 8.0),
            &figure,
            Style::display(17.0).right(),
        );
        inner.h -= 6.0;
        let [low, high] =
            [f32::min, f32::max].map(|pick| known.iter().copied().fold(known[0], pick));
        let scale = inner.cut_left(38.0, 4.0);
        for (value, y) in [(low, inner.bottom()), (high, inner.y)]
            .into_iter()
            .take(1 + usize::from(high > low))
        {
            canvas.fill(Rect { y, h: 1.0, ..inner }, theme::line());
            let place = Rect {
                y: y - 7.0,
                h: 14.0,
                ..scale
            };
            canvas.text(
                place,
                &format!("{value:.decimals$}"),
                Style::body(12.0).muted(),
            );
        }
        let last = (self.values.len() - 1).max(1) as f32;
        let place = |(index, value): (usize, &Option<f32>)| {
            let share = ((*value)? - low) / (high - low).max(0.001);
            Some(vec2(
                inner.x + inner.w * index as f32 / last,
                inner.bottom() - inner.h * share,
            ))
        };
        let points = Vec::from_iter(self.values.iter().enumerate().filter_map(place));
        canvas.trace(&points, 2.0, color);
        points
            .into_iter()
            .for_each(|point| canvas.dot(point, 3.0, color));
    }
}
