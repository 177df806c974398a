//! The words on a tile: the name, the score and the figures.

use counterstack_shared::formats::replay::PlayerSummary;
use macroquad::color::Color;
use macroquad::math::Rect;

use super::ground;
use super::tiles::Tile;
use crate::messages::tr;
use crate::paint::{Canvas, Cut, Style, theme};
use crate::view::faces::Mood;
use crate::view::layout::Place;
use crate::view::{SeatView, team_letter};

pub(super) fn plate(
    canvas: &mut Canvas,
    mut rect: Rect,
    shown: &SeatView<'_>,
    (points, color): (u16, Color),
    is_mirrored: bool,
) {
    let radius = (rect.h * 0.18).min(12.0);
    canvas.rounded(rect, radius, ground());
    let is_out = shown.seat.exit().is_some();
    let side = rect.h.min(rect.w * 0.22);
    let points = points.to_string();
    let score = Style::display((side * 1.05).min(rect.h * 0.9))
        .color(theme::INK)
        .centre();
    let width = side.max(score.width(&points) + 0.2 * side);
    let badge = match is_mirrored {
        true => rect.cut_left(width, 0.0),
        false => rect.cut_right(width, 0.0),
    };
    let faded = if is_out { 0.45 } else { 0.0 };
    canvas.rounded(badge, radius, theme::mix(color, theme::line(), faded));
    canvas.text(badge, &points, score);

    let player = shown.player;
    let mut room = rect.inset(side * 0.2, 0.0);
    if let Some(face) = &shown.face {
        let place = match is_mirrored {
            true => room.cut_right(side, side * 0.15),
            false => room.cut_left(side, side * 0.15),
        };
        face.draw(canvas, place, if is_out { Mood::Out } else { Mood::Calm });
    }
    if let Some(team) = player.team {
        let style = Style::display(side * 0.6).color(color);
        let letter = team_letter(team).to_string();
        canvas.text(
            room.cut_left(style.width(&letter) + 1.0, side * 0.15),
            &letter,
            style,
        );
    }
    let ink = if is_out { theme::muted() } else { theme::TEXT };
    let align = |style: Style| match is_mirrored {
        true => style.color(ink).right(),
        false => style.color(ink),
    };
    name(canvas, room, player.name.as_str(), align);
}

/// As large as fits, on two lines if that is larger.
pub(crate) fn name(
    canvas: &mut Canvas,
    mut rect: Rect,
    name: &str,
    style: impl Fn(Style) -> Style,
) {
    let natural = Style::display(1.0).width(name);
    let [one, two] = [0.68, 0.4].map(|share| share * rect.h);
    let size = one.min(rect.w / natural).floor();
    if size >= 0.8 * two {
        return canvas.text(rect, name, style(Style::display(size)));
    }
    // At the space that is nearest the middle, unless that leaves one line far the longer.
    let width_to = |at: usize| Style::display(1.0).width(&name[..at]) / natural;
    let cost = |&(at, c): &(usize, char)| (width_to(at) - 0.5).abs() + f32::from(c != ' ') * 0.35;
    let places = name.char_indices();
    let (at, _) = places
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
        .unwrap_or_default();
    let longer = natural * width_to(at).max(1.0 - width_to(at));
    let size = (rect.w / longer).clamp(0.7 * two, two).floor();
    rect = rect.centred(rect.w, 2.3 * size);
    for line in [&name[..at], name[at..].trim_start()] {
        canvas.text(
            rect.cut_top(1.15 * size, 0.0),
            line,
            style(Style::display(size)),
        );
    }
}

pub(super) fn figures(canvas: &mut Canvas, tile: &Tile, shown: &SeatView<'_>) {
    let summary = PlayerSummary::of(&shown.player.name, shown.seat, shown.tick, None);
    let figures = [
        (tr("stat_apm"), format!("{:.0}", summary.apm)),
        (tr("stat_pps"), format!("{:.2}", summary.pps)),
        (tr("stat_vs"), format!("{:.0}", summary.vs)),
    ];
    let boxes: [Rect; 3] = match tile.figures {
        Some(strip) => {
            canvas.rounded(strip, (strip.h * 0.18).min(12.0), ground());
            strip.inset(0.0, strip.h * 0.06).columns(0.0)
        }
        None => {
            // Under the hold, the name of a clear and the streaks; and under the next queue.
            let (panels, floor) = (tile.place.panels(), tile.place.well().bottom());
            let (left, right) = (panels.left(12.8, 0.0), panels.right(0.0, 0.0));
            let h = ((floor - left.y) / 2.0).min(3.2 * panels.cell);
            [(left, 2.0), (left, 1.0), (right, 1.0)].map(|(column, up)| Rect {
                y: floor - up * h,
                h,
                ..column
            })
        }
    };
    let ink = shown.seat.exit().map_or(theme::TEXT, |_| theme::muted());
    for (rect, (label, value)) in boxes.into_iter().zip(figures) {
        let size = (rect.h * 0.62).min(rect.w * 0.42);
        let mut rect = rect.centred(rect.w, 1.45 * size);
        let small = Style::display(size * 0.46).muted().centre();
        canvas.text(rect.cut_top(size * 0.5, 0.0), label, small);
        canvas.text(rect, &value, Style::display(size).color(ink).centre());
    }
}

/// Such as that the player is away.
pub(super) fn note(canvas: &mut Canvas, place: &Place, note: &str) {
    if !note.is_empty() {
        let band = place.rect(1.0, 9.0, 8.0, 2.0);
        canvas.rounded(band, place.cell * 0.4, theme::AMBER);
        canvas.text(
            band,
            note,
            Style::display(place.cell * 1.4).color(theme::INK).centre(),
        );
    }
}
