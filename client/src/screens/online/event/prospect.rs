//! Telling a player what comes next for them.

use counterstack_shared::net::Session;
use counterstack_shared::tournament::{Bench, MatchId, Stage};
use macroquad::math::Rect;

use super::Scene;
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Style, theme};
use crate::play::online::Prospect;
use crate::view::event::{UNKNOWN, round_name, side_name, verdict};

/// It is what comes next, and then a detail.
fn words(session: &Session) -> Option<(String, String)> {
    let room = session.room()?;
    let (event, is_ready) = (room.event.as_ref()?, room.me()?.ready);
    let tournament = &event.tournament;
    let against = |id: MatchId| {
        let pairing = &tournament[id];
        let own = room
            .own_entry()
            .and_then(|it| pairing.side_of(it))
            .unwrap_or(0);
        let terms = tr_with(
            "result_first_to",
            &[("goal", &tournament.first_to(pairing))],
        );
        (
            side_name(tournament, pairing, 1 - own),
            format!("{} · {terms}", round_name(tournament, pairing)),
            pairing.players[1 - own].entrant(),
        )
    };
    let hint = if is_ready {
        tr("event_will_start")
    } else {
        tr("event_get_ready")
    };
    let plain = |title: &str, detail: &str| (title.to_owned(), detail.to_owned());
    let prospect = Prospect::of(session)?;
    let (title, detail) = match prospect {
        Prospect::Finished(place) if tournament.is_over() => (
            verdict(event),
            tr_with("event_your_place", &[("place", &place)]),
        ),
        _ if tournament.is_over() => (verdict(event), String::new()),
        Prospect::Finished(_) => plain(tr("event_no_more"), tr("event_stay")),
        Prospect::Spectating => plain(tr("event_spectating"), ""),
        Prospect::AwaitingStart => {
            let count = &tournament.entrants().len();
            let detail = match tournament.plan().entrants {
                Some(goal) => tr_with("event_starts_at", &[("count", count), ("goal", &goal)]),
                None if room.roster.host == room.you => {
                    tr_with("event_you_start", &[("count", count)])
                }
                None => tr_with("event_organiser_starts", &[("count", count)]),
            };
            (tr("event_entered").to_owned(), detail)
        }
        Prospect::Benched(Bench::Own) => plain(tr("event_sitting_out"), tr("event_bench_detail")),
        Prospect::Benched(Bench::NoShow) => {
            plain(tr("event_missed_call"), tr("event_bench_detail"))
        }
        Prospect::Benched(Bench::Organiser) => {
            plain(tr("event_you_are_benched"), tr("event_bench_detail"))
        }
        Prospect::Playing(id) => {
            let (name, terms, _) = against(id);
            (tr_with("event_against", &[("name", &name)]), terms)
        }
        Prospect::Due(id, left) => {
            let (name, terms, _) = against(id);
            let detail = match (left.map(|it| it.as_secs() + 1), is_ready) {
                (Some(seconds), true) => tr_with("event_they_have", &[("seconds", &seconds)]),
                (Some(seconds), false) => tr_with("event_you_have", &[("seconds", &seconds)]),
                (None, _) => hint.to_owned(),
            };
            (
                tr_with("event_now", &[("name", &name)]),
                format!("{terms} · {detail}"),
            )
        }
        Prospect::After(id) => {
            let (name, terms, rival) = against(id);
            let wait = rival.map_or(tr("event_rival_open"), |_| tr("event_rival_busy"));
            let title = match name.as_str() {
                UNKNOWN => tr_with(
                    "event_next_round",
                    &[("round", &round_name(tournament, &tournament[id]))],
                ),
                _ => tr_with("event_next", &[("name", &name)]),
            };
            (title, format!("{terms} · {wait}"))
        }
        Prospect::Queued(0) => plain(tr("event_next_in_line"), hint),
        Prospect::Queued(ahead) => (
            tr_with("event_in_line", &[("count", &ahead)]),
            hint.to_owned(),
        ),
        Prospect::AwaitingDraw => plain(tr("event_awaiting_draw"), hint),
    };
    Some(match tournament.stage() {
        _ if event.floor.is_unsaved => (title, tr("event_unsaved").to_owned()),
        Stage::Paused => (tr("event_paused").to_owned(), title),
        _ => (title, detail),
    })
}

/// The same in one line, for a screen that is about something else.
pub(in crate::screens::online) fn headline(session: &Session) -> Option<String> {
    let (title, _) = words(session)?;
    Some(match Prospect::of(session)? {
        Prospect::Due(_, Some(left)) => tr_with(
            "event_with_seconds",
            &[("what", &title), ("seconds", &(left.as_secs() + 1))],
        ),
        _ => title,
    })
}

pub(super) fn draw(canvas: &mut Canvas, rect: Rect, scene: Scene<'_>) {
    let Some((title, detail)) = words(scene.game.session()) else {
        return;
    };
    let is_awaited =
        matches!(scene.prospect, Prospect::Due(..)) && scene.room.me().is_some_and(|me| !me.ready);
    canvas.card(rect, 12.0, theme::well());
    if is_awaited || scene.event.floor.is_unsaved {
        canvas.card_outline(rect, 12.0, 2.0, theme::AMBER);
    }
    let mut inner = rect.centred(rect.w - 24.0, if detail.is_empty() { 26.0 } else { 46.0 });
    canvas.text(
        inner.cut_top(26.0, 0.0),
        &title,
        Style::display(21.0).color(theme::AMBER),
    );
    canvas.text(inner, &detail, Style::body(14.0));
}
