//! The score in a room, and whether there is a rematch to be had.

use std::cmp::Reverse;

use counterstack_shared::net::{MemberId, RatedStage, Room, Score, ScoreLine, Session};

use super::{event, rated};
use crate::messages::{tr, tr_with};
pub(super) use crate::play::broadcast::score::score_of;
use crate::play::online::{Prospect, rated_stage, readiness};
use crate::screens::result::Caption;

pub(super) fn of(session: &Session, room: &Room) -> Caption {
    let others_ready = room
        .roster
        .players()
        .all(|player| player.ready || player.id == room.you);
    let offer = readiness(room).map(|ready| match ready {
        _ if room.draft.open_to(room.you).is_some() => tr("draft_pick"),
        _ if !room.draft.offers.is_empty() => tr("draft_see"),
        true if room.roster.mid_set && others_ready => tr("result_next_round"),
        true => tr("result_waiting"),
        false if room.roster.mid_set => tr("next_round"),
        false if others_ready => tr("result_accept_rematch"),
        false if room.settings.first_to > 1 => tr("new_set"),
        false => tr("rematch"),
    });
    let offer = match rated_stage(room) {
        None | Some(RatedStage::Playing) => offer,
        Some(_) => Some(tr("quick_again")),
    };
    let (offer, remark) = match Prospect::of(session) {
        None => (offer, rated::outcome(room)),
        Some(Prospect::Playing(_)) if room.draft.offers.is_empty() => {
            (Some(tr("result_next_round")), None)
        }
        Some(Prospect::Playing(_)) => (offer, None),
        Some(prospect) if prospect.has_more_to_play() => {
            (Some(tr("event_ready_for_next")), event::headline(session))
        }
        Some(_) => (Some(tr("event_standings")), event::headline(session)),
    };
    Caption {
        score: room
            .score
            .as_ref()
            .map(|score| score_line(score, room.you))
            .unwrap_or_default(),
        remark: remark.unwrap_or_default(),
        offer,
        in_a_set: room.score.as_ref().is_some_and(|score| score.first_to > 1),
        mid_set: room
            .score
            .as_ref()
            .is_some_and(|score| score.first_to > 1 && !score.set_won),
    }
}

pub(super) fn team_name(team: u8) -> String {
    tr_with("room_team", &[("team", &crate::view::team_letter(team))])
}

/// A duel's two figures with the player's own first, or else the leaders by name.
fn score_line(score: &Score, own: MemberId) -> String {
    let mut players = Vec::from_iter(&score.lines);
    players.sort_by_key(|player| player.member != own);
    if let [first, second] = players[..] {
        return format!("{} - {}", score.points(first), score.points(second));
    }
    players.retain(|player| score.points(player) > 0);
    players.sort_by_key(|player| (Reverse(score.points(player)), player.team));
    players.dedup_by(|a, b| a.team.is_some() && a.team == b.team);
    let entry = |player: &&ScoreLine| {
        let side = player.team.map_or(player.name.to_string(), team_name);
        format!("{side} {}", score.points(player))
    };
    let leaders = players
        .iter()
        .take(3)
        .map(entry)
        .collect::<Vec<_>>()
        .join(", ");
    if leaders.is_empty() {
        leaders
    } else {
        tr_with("result_leaders", &[("leaders", &leaders)])
    }
}
