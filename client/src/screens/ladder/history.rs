//! The player's rating over their matches, against the rungs of the ladder.

use counterstack_bot::Opponent;
use macroquad::math::{Rect, Vec2, vec2};

use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Style, theme};
use crate::profile::records::Rating;
use crate::ui::Ui;

/// More would be closer together than a line is wide.
const LATEST: usize = 200;
/// Rating points shown above and below the line.
const MARGIN: f64 = 120.0;

/// The height of the figure alone, with no graph.
pub(super) const LINE: f32 = 40.0;

/// `ratings` has at least two.
pub(super) fn draw(ui: &mut Ui, rect: Rect, ratings: &[Rating], roster: &[Opponent]) {
    let mut inner = ui.panel(rect);
    let now = ratings[ratings.len() - 1];
    if inner.h < 24.0 {
        inner = inner.inset(0.0, inner.h / 2.0 - 12.0);
    }
    let mut heading = inner.cut_top(24.0, 6.0);
    let figure = format!("{:.0} ± {:.0}", now.value, 2.0 * now.deviation);
    let count = tr_with("rating_matches", &[("count", &(ratings.len() - 1))]);
    let label = Style::body(15.0).muted();
    let canvas = &mut ui.canvas;
    canvas.text(
        heading.cut_left(label.width(tr("rating")) + 1.0, 10.0),
        tr("rating"),
        label,
    );
    canvas.text(
        heading,
        &figure,
        Style::display(22.0).color(theme::accent()),
    );
    canvas.text(heading, &count, Style::body(13.0).muted().right());
    if inner.h < 40.0 {
        return;
    }

    let shown = &ratings[ratings.len().saturating_sub(LATEST)..];
    let values = || shown.iter().map(|rating| rating.value);
    let low = values().fold(f64::MAX, f64::min) - MARGIN;
    let high = values().fold(f64::MIN, f64::max) + MARGIN;
    let names = inner.cut_right(84.0, 8.0);
    let height_of = |rating: f64| inner.bottom() - ((rating - low) / (high - low)) as f32 * inner.h;
    let mut last_name = f32::MAX;
    for (rung, rating) in roster
        .iter()
        .filter_map(|rung| Some((rung, rung.rating()?)))
    {
        let y = height_of(rating);
        if (low..=high).contains(&rating) && last_name - y >= 13.0 {
            canvas.fill(Rect { y, h: 1.0, ..inner }, theme::line());
            canvas.text(
                Rect {
                    y: y - 7.0,
                    h: 14.0,
                    ..names
                },
                rung.name(),
                Style::body(12.0).muted(),
            );
            last_name = y;
        }
    }
    let pitch = inner.w / (shown.len() - 1) as f32;
    let point = |(index, rating)| vec2(inner.x + index as f32 * pitch, height_of(rating));
    let points: Vec<Vec2> = values().enumerate().map(point).collect();
    canvas.trace(&points, 2.0, theme::accent());
    canvas.dot(points[points.len() - 1], 4.0, theme::accent());
}
