//! A player's cards under their board, the one that has just fired, and what cards are doing to them.

use std::cmp::Reverse;

use counterstack_shared::sim::{HeldCard, Holes, Modifier};
use counterstack_shared::{TICKS_PER_SECOND, Tick};
use macroquad::math::{Rect, vec2};

use super::layout::{CARD_ROWS, Place, SidePanels};
use super::{SeatView, card_art};
use crate::messages::{card_name, tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};

/// How long a card that has fired is shown, and how much of that it takes to settle.
const SHOWN_TICKS: Tick = 80;
const POP_TICKS: f32 = 14.0;

/// The ticks since it fired, if it is still shown.
fn age(held: &HeldCard, tick: Tick) -> Option<Tick> {
    let age = tick.saturating_sub(held.fired_at?);
    (age < SHOWN_TICKS).then_some(age)
}

/// Of those that have just fired, the one that does so least, which a busy one would hide.
fn featured(cards: &[HeldCard], tick: Tick) -> Option<&HeldCard> {
    let fresh = cards.iter().filter(|held| age(held, tick).is_some());
    fresh.min_by_key(|held| (held.firings, Reverse(held.fired_at)))
}

/// Over the hold, clear of the board's columns.
fn stage(place: &Place) -> Rect {
    place.panels().left(-2.95, 2.85)
}

/// The hand, and the card that has just fired. A small board has room only for the latter.
pub(super) fn hand(canvas: &mut Canvas, place: &Place, shown: &SeatView<'_>) {
    let cards = shown.seat.cards();
    let fired = featured(cards, shown.tick);
    if !place.full {
        if let Some(held) = fired.or_else(|| cards.iter().max_by_key(|held| held.fired_at)) {
            let rect = place.rect(-0.7, place.cards_at + 0.2, 10.7, 1.8);
            chip(canvas, rect, held, shown.tick);
        }
        return;
    }
    if let Some(held) = fired {
        pop_up(canvas, stage(place), held, shown.tick);
    }
    let panels = place.panels();
    let span = panels.left(0.0, 0.0).combine_with(panels.right(0.0, 0.0));
    let strip = Rect {
        x: span.x,
        w: span.w,
        ..place.rect(0.0, place.cards_at, 0.0, CARD_ROWS - 0.2)
    };
    let count = cards.len() as f32;
    let gap = place.cell * 0.16;
    let room = strip.w / count.max(1.0) - gap;
    let height = room.min(strip.h).min(place.cell * 1.8);
    let width = if room > 2.6 * height {
        room.min(3.8 * height)
    } else {
        height
    };
    let mut line = strip.centred((width + gap) * count - gap, height);
    for held in cards {
        chip(canvas, line.cut_left(width, gap), held, shown.tick);
    }
}

fn pop_up(canvas: &mut Canvas, rect: Rect, held: &HeldCard, tick: Tick) {
    // A card that fires as the round starts is shown, at rest, all through the countdown.
    let is_moving = !canvas.look.reduced_motion && held.fired_at != Some(0);
    let age = age(held, tick).filter(|_| is_moving);
    let pop = age.map_or(0.0, |age| (1.0 - age as f32 / POP_TICKS).max(0.0).powi(2));
    let color = theme::mix(card_art::color(&held.card), theme::TEXT, pop);
    let edge = rect.h * 0.035;
    canvas.fill(rect.offset(vec2(edge, 1.5 * edge)), theme::INK);
    canvas.fill(rect, color);
    let mut art = rect.inset(edge, edge);
    let name = art.cut_bottom(rect.h * 0.22, edge);
    card_art::picture_swollen(canvas, art, &held.card, 1.0 + 0.5 * pop);
    let style = Style::display(name.h * 0.92).color(theme::INK).centre();
    canvas.text(name, card_name(&held.card), style);
}

/// A picture with its counter, and with its name if `rect` is wide. One that rests is dimmed.
fn chip(canvas: &mut Canvas, rect: Rect, held: &HeldCard, tick: Tick) {
    let (ground, ink) = match age(held, tick) {
        Some(_) => (card_art::color(&held.card), theme::INK),
        None => (theme::control(), theme::TEXT),
    };
    canvas.fill(rect, ground);
    let mut inner = rect.inset(rect.h * 0.06, rect.h * 0.06);
    let art = inner.cut_left(inner.h, 0.0);
    card_art::picture(canvas, art, &held.card);
    if inner.w > inner.h {
        let style = Style::display(rect.h * 0.34).color(ink).centre();
        canvas.text(
            inner.inset(rect.h * 0.08, 0.0),
            card_name(&held.card),
            style,
        );
    }
    let style = Style::display(rect.h * 0.36).centre();
    if held.rests_until > tick {
        canvas.fill(art, theme::INK.with_alpha(0.65));
        if held.rests_until < Tick::MAX {
            let seconds = (held.rests_until - tick).div_ceil(TICKS_PER_SECOND);
            canvas.text(art, &seconds.to_string(), style.color(theme::TEXT));
        }
    } else if held.counter != 0 {
        let count = held.counter.to_string();
        let width = (style.width(&count) + rect.h * 0.12).min(art.w);
        let badge = { art }.cut_bottom(rect.h * 0.38, 0.0).cut_right(width, 0.0);
        canvas.fill(badge, theme::INK);
        canvas.text(badge, &count, style.color(theme::AMBER));
    }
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
        Modifier::NoOffset => tr("term_no_offset").to_owned(),
        Modifier::Rise(0) => tr("term_delay").to_owned(),
        Modifier::Rise(rows) => tr_with("term_limit", &[("rows", &rows)]),
        Modifier::Holes(Holes::Column(column)) => {
            tr_with("term_column", &[("column", &(column + 1))])
        }
        Modifier::Holes(Holes::Scattered) => tr("term_scattered").to_owned(),
        Modifier::Holes(Holes::LinedUp) => tr("term_lined_up").to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::Name;
    use counterstack_shared::rules::Rules;
    use counterstack_shared::sim::{Match, Setup};

    use super::*;
    use crate::view::{Scene, layout};

    fn after(ticks: Tick) -> Match {
        let cards = "card Busy\nevery second\nscore 1\ncard Rare\nevery 5 seconds\nscore 1";
        let rules = Rules::from_text(cards).unwrap();
        let mut game =
            Match::new(Setup::free_for_all(rules, 1, ["A", "B"].map(Name::new)).unwrap());
        (0..ticks).for_each(|_| game.end_tick(&mut drop));
        game
    }

    #[test]
    fn a_card_that_seldom_fires_is_not_hidden_by_a_busy_one() {
        let shown = |tick| {
            let game = after(tick);
            featured(game.seats()[0].cards(), tick).map(|held| held.card.name().to_string())
        };
        let expected = ["", "Busy", "Rare", "Rare", "Busy"];
        assert_eq!(
            [59, 60, 300, 370, 390].map(|tick| shown(tick).unwrap_or_default()),
            expected
        );
    }

    #[test]
    fn a_card_that_fires_covers_no_cell_and_stands_still_with_reduced_motion() {
        let games = [300, 306].map(after);
        for (width, height) in [(640, 360), (240, 360)] {
            let frame = |game: &Match, reduced_motion| {
                let mut canvas = Canvas::in_memory(width, height);
                canvas.look.reduced_motion = reduced_motion;
                let scale = canvas.pixels_per_unit();
                let places = layout::arrange(canvas.bounds(), 2, Some(0), true, scale);
                for (place, shown) in places.iter().zip(&Scene::of(game, Some(0)).seats) {
                    hand(&mut canvas, place, shown);
                }
                let pixels = canvas.develop().pixels.clone();
                let width = usize::from(width);
                let is_painted = |rect: Rect| {
                    let at =
                        |index| vec2((index % width) as f32 + 0.5, (index / width) as f32 + 0.5);
                    (0..pixels.len())
                        .any(|it| pixels[it] != [0; 3] && rect.contains(at(it) / scale))
                };
                assert!(is_painted(stage(&places[0])));
                assert!(
                    !places
                        .iter()
                        .any(|it| is_painted(it.rect(0.0, -3.0, 10.0, 23.0)))
                );
                pixels
            };
            let is_still = |reduced| frame(&games[0], reduced) == frame(&games[1], reduced);
            assert_eq!([false, true].map(is_still), [false, true]);
        }
    }
}
