//! A player's cards under their board, and what cards are doing to them.

use counterstack_shared::TICKS_PER_SECOND;
use counterstack_shared::sim::{HeldCard, Holes, Modifier};
use macroquad::math::Rect;

use super::SeatView;
use super::layout::{CARD_ROWS, Place, SidePanels};
use crate::messages::{card_name, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};

const FLASH_TICKS: f32 = 50.0;

/// From 1 as a card fires down to 0.
fn flash(held: &HeldCard, shown: &SeatView<'_>) -> f32 {
    let age = held
        .fired_at
        .map(|tick| shown.tick.saturating_sub(tick) as f32);
    age.map_or(0.0, |age| (2.0 - 2.0 * age / FLASH_TICKS).clamp(0.0, 1.0))
}

/// A small board has room only for the card that last fired.
pub(super) fn hand(canvas: &mut Canvas, place: &Place, shown: &SeatView<'_>) {
    let cards = shown.seat.cards();
    if !place.full {
        let latest = cards.iter().max_by_key(|held| held.fired_at);
        return latest.into_iter().for_each(|held| {
            chip(
                canvas,
                place.rect(-0.7, place.cards_at + 0.2, 10.7, 1.8),
                held,
                flash(held, shown),
            )
        });
    }
    let rows = cards.len().div_ceil(4).clamp(1, 2) + usize::from(cards.len() > 12);
    let across = cards.len().div_ceil(rows).max(1);
    let gap = place.cell * 0.14;
    let span = place
        .panels()
        .left(0.0, 0.0)
        .combine_with(place.panels().right(0.0, 0.0));
    let mut strip = Rect {
        x: span.x,
        w: span.w,
        ..place.rect(0.0, place.cards_at, 0.0, CARD_ROWS)
    };
    let height = (strip.h / rows as f32).min(place.cell * 1.4) - gap;
    let width = (strip.w / across as f32).min(place.cell * 6.4);
    for row in cards.chunks(across) {
        let mut line = strip
            .cut_top(height, gap)
            .centred(width * row.len() as f32, height);
        for held in row {
            chip(
                canvas,
                line.cut_left(width, 0.0).inset(gap / 2.0, 0.0),
                held,
                flash(held, shown),
            );
        }
    }
}

fn chip(canvas: &mut Canvas, rect: Rect, held: &HeldCard, flash: f32) {
    canvas.glow(
        rect.inset(-rect.h, -rect.h),
        theme::AMBER.with_alpha(0.5 * flash),
    );
    canvas.rounded(
        rect,
        rect.h * 0.3,
        theme::mix(theme::control(), theme::AMBER, flash),
    );
    let label = match held.counter {
        0 => card_name(&held.card).to_owned(),
        count => format!("{} · {count}", card_name(&held.card)),
    };
    let ink = if flash > 0.4 { theme::INK } else { theme::TEXT };
    canvas.text(
        rect.inset(rect.h * 0.2, 0.0),
        &label,
        Style::display(rect.h * 0.52).color(ink).centre(),
    );
}

/// The shield and the latest terms, stacked upwards from `bottom` over the next queue.
pub(super) fn terms(canvas: &mut Canvas, panels: &SidePanels, shown: &SeatView<'_>, bottom: f32) {
    let mut lines: Vec<_> = shown
        .seat
        .modifiers()
        .map(|(term, until)| {
            let left =
                until.map(|until| until.saturating_sub(shown.tick).div_ceil(TICKS_PER_SECOND));
            let timed = |left| {
                tr_with(
                    "term_timed",
                    &[("term", &wording(term)), ("seconds", &left)],
                )
            };
            (
                left.map_or_else(|| wording(term), timed),
                if left.is_some() {
                    theme::AMBER
                } else {
                    theme::muted()
                },
            )
        })
        .collect();
    if let lines_held @ 1.. = shown.seat.shield() {
        lines.push((
            tr_with("term_shield", &[("lines", &lines_held)]),
            theme::accent(),
        ));
    }
    let tops = (1..)
        .map(|row| bottom - 0.7 * row as f32)
        .take_while(|&top| top > -3.05);
    for ((text, color), top) in lines.iter().rev().zip(tops) {
        canvas.text(
            panels.right(top, 0.7),
            text,
            Style::display(panels.cell * 0.54).color(*color),
        );
    }
}

fn wording(term: Modifier) -> String {
    match term {
        Modifier::Attack(percent) => tr_with("term_attack", &[("percent", &percent)]),
        Modifier::Gravity(rows) => tr_with("term_gravity", &[("rows", &rows)]),
        Modifier::LockDelay(ms) => tr_with("term_lock", &[("ms", &ms)]),
        Modifier::Previews(count) => tr_with("term_previews", &[("count", &count)]),
        Modifier::Hold(true) => tr("term_hold_on").to_owned(),
        Modifier::Hold(false) => tr("term_hold_off").to_owned(),
        Modifier::Rise(0) => tr("term_delay").to_owned(),
        Modifier::Rise(rows) => tr_with("term_limit", &[("rows", &rows)]),
        Modifier::Holes(Holes::Column(column)) => {
            tr_with("term_column", &[("column", &(column + 1))])
        }
        Modifier::Holes(Holes::Scattered) => tr("term_scattered").to_owned(),
        Modifier::Holes(Holes::LinedUp) => tr("term_lined_up").to_owned(),
    }
}
