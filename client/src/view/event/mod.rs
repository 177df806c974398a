//! Drawing an event: its bracket, its matches and its standings, for a player's screen and for a projector.

pub(crate) mod board;
pub(crate) mod bracket;

use counterstack_shared::net::{LiveEvent, Room};
use counterstack_shared::sim::Setup;
use counterstack_shared::tournament::{
    Format, Line, MatchId, Pairing, Section, Slot, Tournament, Way,
};
use macroquad::color::Color;

use crate::messages::{tr, tr_with};
use crate::paint::theme;

/// Stands for a side of which nothing can be said yet.
pub(crate) const UNKNOWN: &str = "…";

pub(crate) fn format_name(format: Format) -> &'static str {
    match format {
        Format::RoundRobin => tr("event_round_robin"),
        Format::Single => tr("event_single"),
        Format::Double => tr("event_double"),
        Format::Swiss => tr("event_swiss"),
        Format::WinnerStays => tr("event_winner_stays"),
    }
}

/// What the part of the event that a match is in is called.
pub(crate) fn round_name(event: &Tournament, pairing: &Pairing) -> String {
    let round = &pairing.round;
    let depth = event.entrants().len().next_power_of_two().ilog2();
    let rounds_to_go = depth.saturating_sub((*round).into());
    match (pairing.section, event.plan().format, rounds_to_go) {
        (Section::Final, ..) => tr("event_final").to_owned(),
        (Section::Reset, ..) => tr("event_reset").to_owned(),
        (Section::PlayOff, ..) => tr("event_play_off").to_owned(),
        (Section::Losers, ..) if u32::from(*round) + 2 == 2 * depth => {
            tr("event_losers_final").to_owned()
        }
        // In a field with many byes nobody plays the first.
        (Section::Losers, ..) => {
            let is_skipped = 4 * event.entrants().len() <= 3 << depth;
            tr_with(
                "event_losers_round",
                &[("round", &round.saturating_sub(is_skipped.into()))],
            )
        }
        (_, Format::Double, 0) => tr("event_winners_final").to_owned(),
        (_, Format::Double, _) => tr_with("event_winners_round", &[("round", round)]),
        (_, Format::Single, 1) => tr("event_semi_final").to_owned(),
        (_, Format::Single, 2) => tr("event_quarter_final").to_owned(),
        (_, Format::WinnerStays, _) => tr_with("event_match", &[("number", round)]),
        (_, Format::Swiss, _) => tr_with(
            "event_round_of",
            &[("round", round), ("rounds", &event.swiss_rounds())],
        ),
        _ => tr_with("event_round", &[("round", round)]),
    }
}

/// Who is on one side of a match or, while that is open, where they will come from.
pub(crate) fn side_name(event: &Tournament, pairing: &Pairing, side: usize) -> String {
    if let Some(id) = pairing.players[side].entrant() {
        return event[id].name.to_string();
    }
    let mut feed = pairing.feeds[side];
    while let Some(bye) = feed.map(|it| &event[it.from]).filter(|it| it.is_bye()) {
        feed = bye.feeds[usize::from(bye.players[0] == Slot::Empty)];
    }
    match feed.and_then(|feed| Some((feed.is_winner, event.names(&event[feed.from])?))) {
        Some((true, [one, other])) => tr_with("event_winner_of", &[("one", one), ("other", other)]),
        Some((false, [one, other])) => tr_with("event_loser_of", &[("one", one), ("other", other)]),
        None => UNKNOWN.to_owned(),
    }
}

pub(crate) fn side_color(pairing: &Pairing, side: usize) -> Color {
    match pairing.decision {
        Some(decision) if decision.winner == Some(side as u8) => theme::AMBER,
        None if pairing.players[side].entrant().is_some() => theme::TEXT,
        _ => theme::muted(),
    }
}

/// Each side's rounds. A match that was not won on the boards has only a mark for its winner.
pub(crate) fn score(pairing: &Pairing) -> [String; 2] {
    [0, 1].map(|side| match pairing.decision {
        Some(it) if it.way != Way::Played && it.winner == Some(side as u8) => {
            tr("event_given").to_owned()
        }
        Some(it) if it.way != Way::Played => "-".to_owned(),
        _ if pairing.take.is_some() => pairing.score[side].to_string(),
        _ => String::new(),
    })
}

/// The same, to stand between the two names.
pub(crate) fn score_line(pairing: &Pairing) -> String {
    match score(pairing) {
        [one, _] if one.is_empty() => tr("event_versus").to_owned(),
        both => both.join(" : "),
    }
}

/// What the match that a round belongs to is called, if the room is holding an event.
pub(crate) fn occasion(room: &Room, round: &Setup) -> Option<String> {
    let event = room.event.as_ref()?;
    let tournament = &event.tournament;
    let mut playing = event
        .floor
        .calls
        .iter()
        .filter(|it| it.is_under_way)
        .map(|it| &tournament[it.id]);
    let pairing = playing.find(|it| {
        tournament
            .names(it)
            .is_some_and(|names| *names[0] == round.players()[0].name)
    })?;
    Some(round_name(tournament, pairing))
}

/// How a match stands, if there is anything to say beyond its score.
pub(crate) fn state(event: &LiveEvent, id: MatchId) -> Option<(&'static str, Color)> {
    match (
        event.call(id),
        event.tournament[id].decision.map(|it| it.way),
    ) {
        (Some(call), _) if call.is_under_way => Some((tr("event_live"), theme::accent())),
        (Some(_), _) => Some((tr("event_called"), theme::AZURE)),
        (_, Some(Way::Walkover)) => Some((tr("event_walkover"), theme::muted())),
        (_, Some(Way::Overruled)) => Some((tr("event_overruled"), theme::CORAL)),
        _ => None,
    }
}

/// The matches that are due, then each that is next for someone, then the results from the latest, then the rest.
pub(crate) fn agenda(event: &LiveEvent) -> Vec<MatchId> {
    let tournament = &event.tournament;
    let is_shown = |it: &Pairing| {
        let has_a_player = it.players.iter().any(|slot| slot.entrant().is_some());
        !it.is_bye() && (it.is_touched() || (has_a_player && !tournament.is_over()))
    };
    let mut matches = Vec::from_iter(tournament.matches().filter(|it| is_shown(it.1)));
    matches.sort_by_cached_key(|&(id, pairing)| match (event.call(id), pairing.decision) {
        (Some(call), _) => (u8::from(!call.is_under_way), 0),
        (_, Some(_)) => (3, -i64::from(pairing.take.unwrap_or(0))),
        _ if event.floor.next.0.contains(&Some(id)) => (2, pairing.round.into()),
        _ => (4, pairing.round.into()),
    });
    matches.into_iter().map(|(id, _)| id).collect()
}

/// Wins and losses. A bye in a Swiss event counts, so it is shown.
pub(crate) fn record(event: &Tournament, line: &Line) -> String {
    match (event.plan().format, line.byes) {
        (Format::Swiss, byes @ 1..) => format!("{}+{byes} - {}", line.wins, line.losses),
        _ => format!("{} - {}", line.wins, line.losses),
    }
}

/// The figures behind a place, beyond wins and losses.
pub(crate) fn tie_break(event: &Tournament, line: &Line) -> Option<String> {
    let rounds = || {
        tr_with(
            "event_rounds",
            &[("won", &line.rounds_won), ("lost", &line.rounds_lost)],
        )
    };
    Some(match event.plan().format {
        Format::RoundRobin => rounds(),
        Format::Swiss => {
            let figures = tr_with(
                "event_swiss_figures",
                &[("byes", &line.byes), ("opponents", &line.opponents)],
            );
            format!("{figures} · {}", rounds())
        }
        Format::WinnerStays => tr_with("event_streak", &[("streak", &line.streak)]),
        Format::Single | Format::Double => line.out_in.map(|_| tr("event_out").to_owned())?,
    })
}

/// Who has won an event that is over.
pub(crate) fn verdict(event: &LiveEvent) -> String {
    let first = event.standings.iter().take_while(|it| it.place == 1);
    match Vec::from_iter(first.map(|it| event.tournament[it.entrant].name.as_str()))[..] {
        [name] => tr_with("event_won_by", &[("name", &name)]),
        ref names => tr_with("event_shared_by", &[("names", &names.join(", "))]),
    }
}
