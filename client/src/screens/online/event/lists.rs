//! An event's lists: who is in it and how they stand, its matches, and its record.

use counterstack_shared::Name;
use counterstack_shared::files::{self, Precision};
use counterstack_shared::net::Member;
use counterstack_shared::tournament::{Line, MatchId, Rating, Stage};
use macroquad::math::Rect;

use super::{Choice, Dialog, Scene, note};
use crate::messages::{explain, sentence, tr, tr_with};
use crate::paint::{Canvas, Cut, Icon, Style, theme};
use crate::ui::{List, Ui};
use crate::view;
use crate::view::event::{agenda, round_name, score_line, side_color, side_name, state, tie_break};

/// The entrants by place, and then everyone else who is there.
pub(super) fn players(
    ui: &mut Ui,
    mut area: Rect,
    list: &mut List,
    scene: Scene<'_>,
) -> Option<Choice> {
    let Scene { room, event, .. } = scene;
    let tournament = &event.tournament;
    if scene.stage() != Stage::Entry {
        note(
            ui,
            &mut area,
            &sentence(&explain(&tournament.plan().format.tie_breaks())),
        );
    }
    let entrants = event
        .standings
        .iter()
        .map(|line| (&tournament[line.entrant].name, Some(line)));
    let others = room
        .roster
        .members
        .iter()
        .filter(|it| tournament.find(&it.name).is_none());
    let rows = Vec::from_iter(entrants.chain(others.map(|it| (&it.name, None))));
    let draw =
        |canvas: &mut Canvas, row, at: usize| person(canvas, row, scene, rows[at].0, rows[at].1);
    let chosen = ui.list("players", area, list, (rows.len(), 46.0), draw)?;
    Some(Choice::Open(Dialog::Person(rows[chosen].0.clone())))
}

fn person(canvas: &mut Canvas, mut row: Rect, scene: Scene<'_>, name: &Name, line: Option<&Line>) {
    let Scene { room, event, .. } = scene;
    let member: Option<&Member> = room.roster.members.iter().find(|it| it.name == *name);
    let is_here = member.is_some_and(|it| !it.away);
    let entrant = line.map(|it| &event.tournament[it.entrant]);
    let is_entry = scene.stage() == Stage::Entry;
    let number = row.cut_left(30.0, 4.0);
    if let Some(line) = line {
        let figure = if is_entry {
            line.entrant.0 + 1
        } else {
            line.place
        };
        canvas.text(number, &figure.to_string(), Style::display(20.0).muted());
        if !is_entry {
            canvas.text(
                row.cut_right(80.0, 8.0),
                &view::event::record(&event.tournament, line),
                Style::display(21.0).right(),
            );
        }
    }
    if is_here && member.is_some_and(|it| it.ready && it.watching) && !event.tournament.is_over() {
        let mark = row.cut_right(22.0, 6.0).centred(22.0, 22.0);
        canvas.rounded(mark, 11.0, theme::accent());
        canvas.icon(Icon::Tick, mark.center(), 13.0, theme::INK);
    }
    let level = entrant.map_or(0, |it| it.handicap.level());
    let rating = entrant.and_then(|it| it.rating).filter(|_| is_entry);
    let words = [
        (
            member.is_some_and(|it| it.id == room.roster.host),
            tr("event_organiser"),
        ),
        (entrant.is_some_and(|it| it.cpu), tr("room_cpu")),
        (entrant.is_none(), tr("room_watching")),
        (
            entrant.is_some_and(|it| it.bench.is_some()),
            tr("event_on_bench"),
        ),
        (member.is_some_and(|it| !it.watching), tr("event_live")),
        (
            !is_here && (scene.is_organiser() || !event.tournament.is_over()),
            tr("room_away"),
        ),
    ];
    let figures = [
        (level > 0).then(|| tr_with("handicap_tag", &[("level", &level)])),
        rating.map(|(Rating::Own(it) | Rating::Ladder(it))| {
            tr_with("event_rating", &[("rating", &it)])
        }),
        line.filter(|_| !is_entry)
            .and_then(|it| tie_break(&event.tournament, it)),
    ];
    let words = words.into_iter().filter(|it| it.0).map(|it| it.1);
    let tags =
        Vec::from_iter(words.chain(figures.iter().flatten().map(String::as_str))).join(" · ");
    let color = match member {
        Some(member) if member.id == room.you => theme::accent(),
        _ if is_here || event.tournament.is_over() => theme::TEXT,
        _ => theme::muted(),
    };
    let mut lower = row.centred(row.w, if tags.is_empty() { 22.0 } else { 38.0 });
    canvas.text(
        lower.cut_top(22.0, 0.0),
        name.as_str(),
        Style::display(18.0).color(color),
    );
    canvas.text(lower, &tags, Style::body(12.5).muted());
}

pub(super) fn matches(
    ui: &mut Ui,
    area: Rect,
    list: &mut List,
    scene: Scene<'_>,
) -> Option<Choice> {
    let rows = agenda(scene.event);
    let draw = |canvas: &mut Canvas, row, at: usize| pairing(canvas, row, scene, rows[at]);
    let chosen = ui.list("matches", area, list, (rows.len(), 48.0), draw)?;
    Some(Choice::Open(Dialog::Match(rows[chosen])))
}

fn pairing(canvas: &mut Canvas, row: Rect, scene: Scene<'_>, id: MatchId) {
    let tournament = &scene.event.tournament;
    let pairing = &tournament[id];
    let mut lower = row.centred(row.w, 40.0);
    let mut upper = lower.cut_top(24.0, 0.0);
    let side = (upper.w - 64.0) / 2.0;
    let places = [upper.cut_left(side, 0.0), upper.cut_right(side, 0.0)];
    for (side, place) in places.into_iter().enumerate() {
        let style = match pairing.players[side].entrant() {
            None => Style::body(13.0).muted(),
            Some(_) => Style::display(18.0).color(side_color(pairing, side)),
        };
        let style = if side == 0 { style.right() } else { style };
        canvas.text(place, &side_name(tournament, pairing, side), style);
    }
    canvas.text(upper, &score_line(pairing), Style::display(18.0).centre());
    let (words, color) = match state(scene.event, id) {
        Some((state, color)) => (
            format!("{} · {state}", round_name(tournament, pairing)),
            color,
        ),
        None => (round_name(tournament, pairing), theme::muted()),
    };
    canvas.text(lower, &words, Style::body(12.5).color(color).centre());
}

/// The latest first.
pub(super) fn record(ui: &mut Ui, area: Rect, list: &mut List, scene: Scene<'_>) -> Option<Choice> {
    let acts = scene.event.tournament.acts();
    ui.list(
        "record",
        area,
        list,
        (acts.len(), 46.0),
        |canvas, mut row, at| {
            let (time, act) = &acts[acts.len() - 1 - at];
            let time = files::local_time(*time, Precision::Minute);
            canvas.text(
                row.cut_left(44.0, 6.0),
                time.rsplit(' ').next().unwrap_or_default(),
                Style::body(14.0).muted(),
            );
            let (text, style) = (sentence(&explain(act)), Style::body(14.0));
            let height = style.wrap(&text, row.w).len() as f32 * style.line_height() + 0.5;
            canvas.fitted_paragraph(row.centred(row.w, height), &text, style);
        },
    );
    None
}
