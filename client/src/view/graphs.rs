//! The pictures beside a verdict: the chance of winning, a dig race's rows, and a race's splits.

use counterstack_bot::review::{Figures, Review};
use counterstack_shared::{TICKS_PER_SECOND, Tick};
use macroquad::math::{Rect, Vec2, vec2};

use super::sign;
use crate::messages::stopwatch;
use crate::paint::{Canvas, Cut, Style, theme};

/// Where each round goes in `rect`, side by side and as wide as it was long.
pub(crate) fn lanes(rect: Rect, rounds: &[(&Review, usize)]) -> Vec<Rect> {
    const BETWEEN: f32 = 5.0;
    let ticks = |&(review, seat): &(&Review, usize)| review.figures(seat).ticks.max(1) as f32;
    let gap = BETWEEN.min(rect.w / 4.0 / rounds.len() as f32);
    let room = rect.w - gap * (rounds.len() - 1) as f32;
    let (all, mut rest) = (rounds.iter().map(ticks).sum::<f32>(), rect);
    rounds
        .iter()
        .map(|it| rest.cut_left(room * ticks(it) / all, gap))
        .collect()
}

/// One player's chance of winning through a round, with the moves that stand out.
pub(crate) fn chance(canvas: &mut Canvas, rect: Rect, review: &Review, seat: usize) {
    let ticks = review.figures(seat).ticks.max(1) as f32;
    let place = |tick: Tick, chance: f32| {
        vec2(
            rect.x + rect.w * (tick as f32 / ticks).min(1.0),
            rect.bottom() - rect.h * chance,
        )
    };
    let middle = rect.center().y;
    canvas.fill(rect, theme::well().with_alpha(0.6));
    let points = review
        .of(seat)
        .filter_map(|it| Some(place(it.tick, it.chance?)));
    let mut points: Vec<Vec2> = points.collect();
    points.extend(
        review
            .result(seat)
            .map(|won| place(ticks as Tick, f32::from(won))),
    );
    points.dedup_by(|next, last| next.x - last.x < 1.5 && next.x < rect.right());
    for [from, to] in points.array_windows() {
        let strips = ((to.x - from.x) / 2.0).ceil().max(1.0);
        let width = (to.x - from.x) / strips;
        for strip in 0..strips as u32 {
            let at = from.lerp(*to, (strip as f32 + 0.5) / strips);
            let color = if at.y < middle {
                theme::accent()
            } else {
                theme::rival()
            };
            let strip = Rect::new(
                at.x - width / 2.0,
                at.y.min(middle),
                width,
                (at.y - middle).abs(),
            );
            canvas.fill(strip, color.with_alpha(0.22));
        }
    }
    canvas.fill(
        Rect {
            y: middle,
            h: 1.0,
            ..rect
        },
        theme::line(),
    );
    canvas.trace(&points, 1.6, theme::TEXT);
    for judgement in review.of(seat) {
        if let Some((chance, (_, color))) = judgement.chance.zip(sign(judgement)) {
            canvas.dot(
                place(judgement.tick, chance),
                (rect.w / 60.0).clamp(2.0, 4.0),
                color,
            );
        }
    }
}

/// The pieces that each row of a dig race took.
pub(crate) fn rows(canvas: &mut Canvas, mut rect: Rect, figures: &Figures) {
    let most = figures.dug.iter().map(|it| it.0).max().unwrap_or(0).max(4);
    let width = rect.w / figures.dug.len().max(1) as f32;
    for &(pieces, _) in &figures.dug {
        let mut column = rect.cut_left(width, 0.0);
        let bar = column.cut_bottom((column.h - 18.0) * pieces as f32 / most as f32, 2.0);
        let color = if pieces == most {
            theme::AMBER
        } else {
            theme::accent()
        };
        canvas.fill(bar.inset(width * 0.12, 0.0), color.with_alpha(0.7));
        canvas.text(
            column.cut_bottom(14.0, 0.0),
            &pieces.to_string(),
            Style::body(13.0).centre(),
        );
    }
}

/// The time that each piece of a sprint took, along the time of the run.
pub(crate) fn piece_times(canvas: &mut Canvas, rect: Rect, review: &Review, seat: usize) {
    let all = review.figures(seat).ticks.max(1);
    let ends = review.of(seat).skip(1).map(|it| it.tick).chain([all]);
    let times = review
        .of(seat)
        .zip(ends)
        .map(|(it, end)| (it, end.saturating_sub(it.tick) as f32));
    let longest = times
        .clone()
        .fold(1.0, |longest, (_, ticks)| ticks.max(longest));
    for (judgement, ticks) in times {
        let (width, height) = (rect.w * ticks / all as f32, rect.h * ticks / longest);
        let x = rect.x + rect.w * judgement.tick as f32 / all as f32;
        let color = judgement
            .mark
            .map_or(theme::accent().with_alpha(0.5), |_| theme::AMBER);
        canvas.fill(
            Rect::new(x, rect.bottom() - height, width * 0.8, height),
            color,
        );
    }
}

/// The time at the end of each quarter of a race, and how that stands to the player's best.
pub(crate) fn splits(canvas: &mut Canvas, rect: Rect, own: &Figures, best: Option<&Figures>) {
    let places = rect.centred(rect.w, 56.0).columns::<4>(6.0);
    for (quarter, (&ticks, mut place)) in own.splits.iter().zip(places).enumerate() {
        canvas.text(
            place.cut_top(30.0, 2.0),
            &stopwatch(ticks),
            Style::display(24.0).centre(),
        );
        if let Some(&best) = best.and_then(|best| best.splits.get(quarter)) {
            let behind = (ticks as f32 - best as f32) / TICKS_PER_SECOND as f32;
            let color = if behind > 0.0 {
                theme::CORAL
            } else {
                theme::accent()
            };
            canvas.text(
                place,
                &format!("{behind:+.2}"),
                Style::display(18.0).color(color).centre(),
            );
        }
    }
}
