//! The score in a room, and whether there is a rematch to be had.

use std::cmp::Reverse;

use counterstack_shared::net::{Member, Room};

use crate::messages::{tr, tr_with};
use crate::screens::result::Standing;

/// Rounds in a set of several; otherwise sets.
pub(super) fn score_of(room: &Room, member: &Member) -> u16 {
    if room.settings.first_to > 1 { member.wins.into() } else { member.sets }
}

/// Whether the player is ready, if they have a seat and someone to play.
pub(super) fn readiness(room: &Room) -> Option<bool> {
    let me = room.roster.players().find(|player| player.id == room.you)?;
    (room.roster.players().count() > 1).then_some(me.ready)
}

pub(super) fn standing(room: &Room) -> Standing {
    let others_ready = room.roster.players().all(|player| player.ready || player.id == room.you);
    let offer = readiness(room).map(|ready| match ready {
        _ if room.draft.open_to(room.you).is_some() => tr("draft_pick"),
        _ if !room.draft.offers.is_empty() => tr("draft_see"),
        true if room.roster.mid_set && others_ready => tr("result_next_round"),
        true => tr("result_waiting"),
        false if others_ready => tr("result_accept_rematch"),
        false => tr("rematch"),
    });
    Standing {
        score: score_line(room),
        remark: String::new(),
        offer,
        in_a_set: room.settings.first_to > 1,
        mid_set: room.roster.mid_set,
    }
}

pub(super) fn team_name(team: u8) -> String {
    tr_with("room_team", &[("team", &crate::stage::team_letter(team))])
}

/// A duel's two figures with the player's own first, or else the leaders by name.
fn score_line(room: &Room) -> String {
    let mut players: Vec<&Member> = room.roster.players().collect();
    players.sort_by_key(|player| player.id != room.you);
    if let [first, second] = players[..] {
        return format!("{} - {}", score_of(room, first), score_of(room, second));
    }
    players.retain(|player| score_of(room, player) > 0);
    players.sort_by_key(|player| (Reverse(score_of(room, player)), player.team));
    players.dedup_by(|a, b| a.team.is_some() && a.team == b.team);
    let entry = |player: &&Member| {
        let side = player.team.map_or(player.name.to_string(), team_name);
        format!("{side} {}", score_of(room, player))
    };
    let leaders = players.iter().take(3).map(entry).collect::<Vec<_>>().join(", ");
    if leaders.is_empty() { leaders } else { tr_with("result_leaders", &[("leaders", &leaders)]) }
}
