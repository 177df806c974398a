//! The score that is shown to those who watch.

use counterstack_shared::net::{Member, MemberId, Room};

use crate::messages::tr;

/// Rounds in a set of several; otherwise sets.
pub(crate) fn score_of(room: &Room, member: &Member) -> u16 {
    if room.settings.first_to > 1 {
        member.wins.into()
    } else {
        member.sets
    }
}

/// Why a player's board may stand still, or nothing.
pub(crate) fn absence(room: &Room, member: MemberId) -> &'static str {
    match room.roster.member(member) {
        Some(member) if member.away => tr("room_away"),
        Some(_) => "",
        None => tr("note_left"),
    }
}
