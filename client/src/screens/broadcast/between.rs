//! What a screen shows between matches: the score or the bracket, and the way in.

use std::cmp::Reverse;
use std::time::Duration;

use counterstack_shared::net::Room;
use macroquad::math::Rect;

use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Qr, Style, theme};
use crate::play::broadcast::score::score_of;
use crate::view::event::board;
use crate::view::team_letter;
use crate::view::wall::{self, ground};

const GAP: f32 = 12.0;

pub(super) struct WayIn(String, Option<Qr>);

impl WayIn {
    /// Only a link has a code, since a phone can do nothing with an invite.
    pub(super) fn new(text: &str) -> Self {
        Self(
            text.to_owned(),
            Qr::of(text).filter(|_| text.contains("://")),
        )
    }

    pub(super) fn text(&self) -> &str {
        &self.0
    }
}

/// The room's name is as good as its link, so it is shown only as part of `way_in`.
pub(super) fn draw(
    canvas: &mut Canvas,
    mut area: Rect,
    room: &Room,
    way_in: Option<&WayIn>,
    now: Duration,
) {
    if let Some(way_in) = way_in {
        let rect = match (&way_in.1, area.w > area.h) {
            (None, _) => area.cut_bottom(130.0, GAP),
            (Some(_), true) => area.cut_right(area.w * 0.32, GAP),
            (Some(_), false) => area.cut_bottom(area.h * 0.4, GAP),
        };
        poster(canvas, rect, way_in);
    }
    match &room.event {
        Some(event) => board::draw(canvas, area, event, now),
        None => standings(canvas, area, room),
    }
}

fn poster(canvas: &mut Canvas, rect: Rect, WayIn(text, qr): &WayIn) {
    canvas.card(rect, 16.0, ground());
    let mut inner = rect.inset(16.0, 12.0);
    inner = inner.centred(inner.w, inner.w + 130.0);
    canvas.text(
        inner.cut_top(44.0, 4.0),
        tr("screen_join"),
        Style::display(34.0).centre(),
    );
    let style = Style::body(24.0).color(theme::accent()).centre();
    let words = inner.cut_bottom(if qr.is_some() { 70.0 } else { inner.h }, 8.0);
    canvas.fitted_paragraph(words, text, style);
    qr.iter().for_each(|qr| canvas.qr(inner, qr));
}

struct Row<'a> {
    name: &'a str,
    team: Option<u8>,
    points: u16,
    has_won: bool,
}

/// The last result's players, leaders first, and then whoever has taken a seat since.
fn rows(room: &Room) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    // A set that was called off has left a score that no longer stands.
    let score = room
        .score
        .as_ref()
        .filter(|it| it.set_won || room.roster.mid_set);
    let lines = score.map_or(&[][..], |it| &it.lines);
    if let Some(score) = score {
        rows.extend(lines.iter().map(|line| Row {
            name: line.name.as_str(),
            team: line.team,
            points: score.points(line),
            has_won: score.set_won && line.wins >= score.first_to,
        }));
    }
    let is_new = |id| lines.iter().all(|line| line.member != id);
    rows.extend(
        room.roster
            .players()
            .filter(|it| is_new(it.id))
            .map(|member| Row {
                name: member.name.as_str(),
                team: member.team,
                points: score_of(room, member),
                has_won: false,
            }),
    );
    rows.sort_by_key(|row| (Reverse(row.points), !row.has_won, row.team));
    rows
}

fn title(room: &Room, rows: &[Row<'_>]) -> String {
    let side = |row: &Row<'_>| match row.team {
        Some(team) => tr_with("screen_team", &[("team", &team_letter(team))]),
        None => row.name.to_owned(),
    };
    match rows.iter().find(|row| row.has_won) {
        _ if !room.draft.offers.is_empty() => tr("screen_drafting").to_owned(),
        Some(winner) => tr_with("result_winners", &[("names", &side(winner))]),
        None if rows.len() < 2 => tr("screen_no_players").to_owned(),
        None if room.settings.first_to > 1 => {
            tr_with("result_first_to", &[("goal", &room.settings.first_to)])
        }
        None => tr("screen_soon").to_owned(),
    }
}

/// Fills `area` with how the room stands.
fn standings(canvas: &mut Canvas, mut area: Rect, room: &Room) {
    let rows = rows(room);
    let columns = if rows.len() > 6 && area.w > 600.0 {
        2
    } else {
        1
    };
    let tall = rows.len().div_ceil(columns).max(1);
    let heading = (area.w * 0.16).min(110.0);
    let pitch = ((area.h - heading) / tall as f32)
        .min(area.w * 0.2)
        .min(220.0);
    area = area.centred(
        area.w,
        heading + pitch * rows.len().div_ceil(columns) as f32,
    );
    let top = area.cut_top(heading, 0.0);
    canvas.card(top, 16.0, ground());
    let ink = |style: Style| style.color(theme::AMBER).centre();
    wall::name(canvas, top.inset(20.0, 8.0), &title(room, &rows), ink);

    let gap = (pitch * 0.1).min(GAP);
    let width = (area.w + GAP) / columns as f32;
    for (index, row) in rows.iter().enumerate() {
        let x = area.x + (index / tall) as f32 * width;
        let y = area.y + (index % tall) as f32 * pitch + gap;
        let mut rect = Rect::new(x, y, width - GAP, pitch - gap);
        let radius = (rect.h * 0.18).min(16.0);
        canvas.rounded(rect, radius, ground());
        if row.has_won {
            canvas.outline(rect, radius, 3.0, theme::AMBER);
        }
        let color = match row.team {
            Some(team) => theme::of_team(team, None),
            None if row.has_won => theme::AMBER,
            None => theme::rival(),
        };
        let badge = rect.cut_right(rect.h * 1.1, 0.0);
        canvas.rounded(badge, radius, color);
        let score = Style::display(badge.h * 0.8).color(theme::INK).centre();
        canvas.text(badge, &row.points.to_string(), score);
        let mut words = rect.inset(rect.h * 0.2, 0.0);
        if let Some(team) = row.team {
            let style = Style::display(rect.h * 0.5).color(color);
            canvas.text(
                words.cut_left(rect.h * 0.55, 0.0),
                &team_letter(team).to_string(),
                style,
            );
        }
        wall::name(canvas, words, row.name, |style| style);
    }
}
