//! One member of a room, and their link to it.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use counterstack_shared::cards::Card;
use counterstack_shared::net::{ChatText, Member, MemberId, PlayerId, RETURN_GRACE};
use counterstack_shared::sim::Player;

use super::table::TableId;
use crate::caller::Caller;
use crate::ids::ConnectionId;
use crate::limits::RateLimiter;

/// How long a room that has had no round waits for its host, who on a phone has to leave the page
/// to send the link.
const INVITING: Duration = Duration::from_secs(180);

pub(super) struct Occupant {
    /// What the room is told of them.
    pub(super) member: Member,
    pub(super) caller: Caller,
    pub(super) link: Link,
    /// Whether they watch by their own choice, and not for want of a seat.
    pub(super) is_onlooker: bool,
    /// Where they play or watch.
    pub(super) table: TableId,
    /// Whether they watch whichever match of an event is closest.
    pub(super) follows: bool,
    /// Until then they are left to see how their last match ended.
    pub(super) rests_until: Duration,
    pub(super) chat: RateLimiter,
    pub(super) renames: RateLimiter,
    /// The cards that they have taken in this set.
    pub(super) drafted: Vec<Card>,
    /// Their latest lines, which leave memory only with a report of them.
    pub(super) said: VecDeque<ChatText>,
    pub(super) muted: BTreeSet<PlayerId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    Up(ConnectionId),
    DownSince(Duration),
}

impl Occupant {
    pub(super) fn connection(&self) -> Option<ConnectionId> {
        if let Link::Up(connection) = self.link {
            Some(connection)
        } else {
            None
        }
    }

    pub(super) fn listens_to(&self, speaker: PlayerId) -> bool {
        !self.muted.contains(&speaker) && !self.caller.blocked.contains(&speaker)
    }

    /// Who they are in their next round.
    pub(super) fn as_player(&self) -> Player {
        let mut player = Player::new(self.member.name.clone(), self.member.id.0.into());
        player.team = self.member.team;
        player.cards.extend(self.member.handicap.card());
        player.cards.extend(self.drafted.iter().cloned());
        player
    }

    /// When they lose their place, if their link is down. `awaited` is a host who may be inviting.
    pub(super) fn expiry(&self, awaited: Option<MemberId>) -> Option<Duration> {
        let Link::DownSince(since) = self.link else {
            return None;
        };
        let is_inviting = Some(self.member.id) == awaited;
        let grace = if is_inviting { INVITING } else { RETURN_GRACE };
        Some(since + grace)
    }
}
