//! An event as those in its room have it, and what they can ask of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ChatText, MemberId, ReplayId};
use crate::Name;
use crate::tournament::{ByEntrant, Changes, Line, MatchId, Plan, Tournament};

/// Tells an event from every other. It is random, and the links to its replays are made of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EventId(pub u64);

impl EventId {
    /// The replay of one [`take`](crate::tournament::Pairing::take).
    pub fn replay(self, take: u32) -> ReplayId {
        ReplayId::new(&format!("event{:016x}{take}", self.0))
    }

    /// The event and the take that a replay is of, if it is of an event.
    pub fn of_replay(replay: &ReplayId) -> Option<(Self, u32)> {
        let (event, take) = replay
            .as_str()
            .strip_prefix("event")?
            .split_at_checked(16)?;
        Some((
            Self(u64::from_str_radix(event, 16).ok()?),
            take.parse().ok()?,
        ))
    }
}

/// A match that is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// Which.
    pub id: MatchId,
    /// Whether its players have sat down, so that it can be watched.
    pub is_under_way: bool,
    /// When whoever is not ready is benched, on the server's clock.
    pub expires_at_ms: Option<u64>,
}

/// What is going on at an event just now. None of it is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Floor {
    /// Each entrant's next match.
    pub next: ByEntrant<Option<MatchId>>,
    /// The matches that are next for both of their players.
    pub calls: Vec<Call>,
    /// Each program among the entrants, with the start of its public key. By that, whoever seated it
    /// can seat it again.
    pub programs: Vec<(Name, [u8; 4])>,
    /// Whether anyone is its organiser, even if they are away.
    pub has_organiser: bool,
    /// Whether there is a password that makes one so.
    pub has_password: bool,
    /// Whether the server is failing to write it to disk.
    pub is_unsaved: bool,
}

/// What brings a client's copy of an event up to date.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventNews {
    /// Which event.
    pub id: EventId,
    /// What has changed in its bracket.
    pub changes: Changes,
    /// All that is going on.
    pub floor: Floor,
}

/// The event that a room is holding. An entrant is the member of the same name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiveEvent {
    /// Which event.
    pub id: EventId,
    /// Its bracket.
    pub tournament: Tournament,
    /// Worked out from that.
    pub standings: Vec<Line>,
    /// What is going on.
    pub floor: Floor,
}

impl EventNews {
    /// There is none if it does not fit `copy`, or does not hold together.
    pub(super) fn applied_to(self, copy: Option<Arc<LiveEvent>>) -> Option<Arc<LiveEvent>> {
        let Self { id, changes, floor } = self;
        let tournament = changes.applied_to(copy.map(|it| Arc::unwrap_or_clone(it).tournament))?;
        let named = floor.next.0.iter().flatten().copied();
        let mut named = named.chain(floor.calls.iter().map(|call| call.id));
        let fits = floor.next.0.len() == tournament.entrants().len()
            && named.all(|id| tournament.get(id).is_some());
        fits.then(|| {
            Arc::new(LiveEvent {
                id,
                standings: tournament.standings(),
                tournament,
                floor,
            })
        })
    }
}

impl LiveEvent {
    /// There is one while the match is due.
    pub fn call(&self, id: MatchId) -> Option<&Call> {
        self.floor.calls.iter().find(|call| call.id == id)
    }
}

/// What a member who is not playing looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Viewing {
    /// No match.
    Nothing,
    /// This one, to its end.
    Match(MatchId),
    /// Whichever is closest, chosen again between rounds.
    Closest,
}

/// What a member can ask about their room's event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventRequest {
    /// As the host, hold an event in the room. As its organiser, change its plan.
    Plan(Plan),
    /// Enter, or come back from the bench.
    Enter,
    /// Come off the list before the start, or go on the bench after it.
    SitOut,
    /// One's own rating, for seeding.
    Rating(i32),
    /// Watch something else.
    View(Viewing),
    /// Become the organiser, by the password.
    Organise(ChatText),
    /// Go on after a pause: as the organiser or, while they are away, as any entrant.
    Resume,
    /// Something that only the organiser can do.
    Rule(Ruling),
}

/// What only an event's organiser can do. A match is named with its players, in its own order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ruling {
    /// Close the entries, and make the draw.
    Start,
    /// Let running rounds finish, and start no more.
    Pause,
    /// End it with the standings as they are.
    Stop,
    /// Make the room an ordinary one again: before the start, or after the end.
    Close,
    /// Move an entrant to this seed, from 0.
    Seed(Name, u8),
    /// Enter a member, or bring an entrant back from the bench.
    Seat(Name),
    /// As [`EventRequest::SitOut`], for any entrant, who cannot then come back by themselves.
    Bench(Name),
    /// Give an entrant's place to a member.
    Substitute(Name, MemberId),
    /// Have a match played from the start.
    Replay(MatchId, [Name; 2]),
    /// Give a match to this side.
    Overrule(MatchId, [Name; 2], u8),
    /// Part two who share a place.
    PlayOff([Name; 2]),
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_replays_name_gives_back_its_event_and_take(id: u64, take: u32, other in "(event)?\\PC{0,20}") {
            prop_assert_eq!(EventId::of_replay(&EventId(id).replay(take)), Some((EventId(id), take)));
            let read = EventId::of_replay(&ReplayId::new(&other));
            prop_assert!(read.is_none() || other.starts_with("event"));
        }
    }
}
