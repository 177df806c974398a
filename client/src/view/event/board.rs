//! An event on a projector, between its matches.

use std::time::Duration;

use counterstack_shared::net::LiveEvent;
use counterstack_shared::tournament::{Line, Stage};
use macroquad::math::Rect;

use super::{agenda, bracket, format_name, record, round_name, verdict};
use crate::messages::tr;
use crate::paint::{Canvas, Cut, Style, theme};
use crate::view::wall::ground;

const GAP: f32 = 12.0;
/// What does not fit is shown in turns of this length.
const TURN: Duration = Duration::from_secs(4);

pub(crate) fn draw(canvas: &mut Canvas, mut area: Rect, event: &LiveEvent, now: Duration) {
    let (tournament, turn) = (&event.tournament, (now.as_secs() / TURN.as_secs()) as usize);
    let plan = tournament.plan();
    let top = area.cut_top((area.h * 0.11).min(80.0), GAP);
    let title = if plan.title.is_empty() {
        format_name(plan.format)
    } else {
        plan.title.as_str()
    };
    let note = match tournament.stage() {
        Stage::Entry => tr("event_entries_open").to_owned(),
        Stage::Running => String::new(),
        Stage::Paused => tr("event_paused").to_owned(),
        Stage::Complete | Stage::Stopped => verdict(event),
    };
    canvas.card(top, 16.0, ground());
    let (mut words, style) = (top.inset(20.0, 0.0), Style::display(top.h * 0.55));
    let width = style.width(&note).min(words.w * 0.6) + 1.0;
    canvas.text(
        words.cut_right(width, GAP),
        &note,
        style.color(theme::AMBER).right(),
    );
    canvas.text(words, title, style);

    canvas.card(area, 16.0, ground());
    area = area.inset(GAP, GAP);
    if plan.format.eliminates() && tournament.stage() != Stage::Entry {
        let pages = bracket::pages(tournament, area, 1.1);
        let is_current =
            |page: &&bracket::Page| event.floor.calls.iter().any(|call| page.has(call.id));
        let mut shown = Vec::from_iter(pages.iter().filter(is_current));
        if shown.is_empty() {
            shown.extend(&pages);
        }
        shown
            .get(turn % shown.len().max(1))
            .map(|page| page.draw(canvas, area, event, None));
        return;
    }
    if !tournament.is_over() && tournament.stage() != Stage::Entry {
        let strip = match area.w > area.h {
            true => area.cut_right(area.w * 0.32, 2.0 * GAP),
            false => area.cut_bottom(area.h * 0.3, GAP),
        };
        matches(canvas, strip, event);
    }
    standings(canvas, area, event, turn);
}

fn matches(canvas: &mut Canvas, mut area: Rect, event: &LiveEvent) {
    let count = ((area.h / 115.0) as usize).max(1);
    let pitch = area.h / count as f32;
    for id in agenda(event).into_iter().take(count) {
        let mut place = area.cut_top(pitch - 6.0, 6.0);
        let (mut heading, style) = (
            place.cut_top(26.0, 0.0).inset(4.0, 0.0),
            Style::body(18.0).muted(),
        );
        if let Some((state, color)) = super::state(event, id) {
            canvas.text(
                heading.cut_right(heading.w * 0.45, 0.0),
                state,
                style.color(color).right(),
            );
        }
        canvas.text(
            heading,
            &round_name(&event.tournament, &event.tournament[id]),
            style,
        );
        bracket::match_box(canvas, place, event, id, None);
    }
}

fn standings(canvas: &mut Canvas, area: Rect, event: &LiveEvent, turn: usize) {
    let fit = ((area.h / 48.0) as usize).max(1);
    let columns = event
        .standings
        .len()
        .div_ceil(fit)
        .clamp(1, ((area.w / 330.0) as usize).max(1));
    let pages = event.standings.chunks(fit * columns);
    let Some(lines) = pages.clone().nth(turn % pages.len().max(1)) else {
        return;
    };
    let tall = event.standings.len().min(fit * columns).div_ceil(columns);
    let (pitch, width) = (
        (area.h / tall as f32).min(110.0),
        (area.w + GAP) / columns as f32,
    );
    for (index, line) in lines.iter().enumerate() {
        let (column, row) = ((index / tall) as f32, (index % tall) as f32);
        let place = Rect::new(
            area.x + column * width,
            area.y + row * pitch,
            width - GAP,
            pitch - 6.0,
        );
        standing(canvas, place, event, line);
    }
}

fn standing(canvas: &mut Canvas, rect: Rect, event: &LiveEvent, line: &Line) {
    let entrant = &event.tournament[line.entrant];
    let color = match line.place {
        _ if entrant.bench.is_some() => theme::muted(),
        1 if line.wins > 0 => theme::AMBER,
        _ => theme::TEXT,
    };
    canvas.card(rect, 10.0, theme::control());
    let (mut row, style) = (
        rect.inset(rect.h * 0.25, 0.0),
        Style::display(rect.h * 0.58).color(color),
    );
    if event.tournament.stage() != Stage::Entry {
        canvas.text(
            row.cut_left(rect.h * 0.9, 0.0),
            &line.place.to_string(),
            style.muted(),
        );
        canvas.text(
            row.cut_right(rect.h * 2.3, 0.0),
            &record(&event.tournament, line),
            style.right(),
        );
    }
    canvas.text(row, entrant.name.as_str(), style);
}
