//! All of an event that outlives its room. It is stored as JSON.

use std::collections::BTreeMap;

use counterstack_shared::Name;
use counterstack_shared::cards::Card;
use counterstack_shared::net::{ChatText, EventId, PlayerId, RoomName, RoomSettings};
use counterstack_shared::tournament::{Entrant, Plan, Stage, Tournament};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::room_names::RoomKey;

pub(crate) const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EventRecord {
    pub(crate) version: u32,
    pub(crate) id: EventId,
    pub(crate) room: RoomName,
    pub(crate) settings: RoomSettings,
    /// In seconds since 1970.
    pub(crate) changed_at: i64,
    /// Whether its room has gone back to being an ordinary one.
    pub(crate) is_closed: bool,
    /// The plan as the operator's file gave it, if that is where it came from.
    pub(crate) from_file: Option<Plan>,
    pub(crate) organiser: Option<(PlayerId, Name)>,
    /// By entrant.
    pub(crate) holders: BTreeMap<Name, Holder>,
    /// The cards drafted in each take that is unfinished, by side.
    pub(crate) hands: BTreeMap<u32, [Vec<Card>; 2]>,
    pub(crate) tournament: Tournament,
}

/// Whose an entrant's place is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Holder {
    pub(crate) key: PlayerId,
    /// The name that their game gives, which the room may have had to change.
    pub(crate) called: Name,
    pub(crate) instance: u64,
}

/// What makes a member the organiser. It is a hash, so that the time taken to compare it tells nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Password([u8; 32]);

impl Password {
    pub(crate) fn new(text: &ChatText) -> Self {
        Self(Sha256::digest(text.as_str()).into())
    }

    pub(crate) fn is(self, guess: &ChatText) -> bool {
        self == Self::new(guess)
    }
}

impl EventRecord {
    pub(crate) fn new(
        id: EventId,
        room: RoomName,
        settings: RoomSettings,
        tournament: Tournament,
    ) -> Self {
        Self {
            version: VERSION,
            id,
            room,
            settings: RoomSettings {
                teams: 0,
                spectators: true,
                ..settings
            },
            changed_at: 0,
            is_closed: false,
            from_file: None,
            organiser: None,
            holders: BTreeMap::new(),
            hands: BTreeMap::new(),
            tournament,
        }
    }

    /// The one that a room has or, failing that, had last.
    pub(crate) fn latest_in<'a, R: AsRef<Self>>(
        records: impl IntoIterator<Item = &'a R>,
        room: &RoomKey,
    ) -> Option<&'a R> {
        let held_there = |it: &&R| RoomKey::of(&it.as_ref().room).as_ref() == Some(room);
        let recency = |it: &&R| (!it.as_ref().is_closed, it.as_ref().changed_at);
        records.into_iter().filter(held_there).max_by_key(recency)
    }

    pub(crate) fn is_under_way(&self) -> bool {
        !self.is_closed && matches!(self.tournament.stage(), Stage::Running | Stage::Paused)
    }

    /// Whether it was given up before it began, and so has nothing to keep.
    pub(crate) fn is_void(&self) -> bool {
        self.is_closed && self.tournament.stage() == Stage::Entry
    }

    pub(crate) fn programs(&self) -> Vec<(Name, [u8; 4])> {
        let mark = |entrant: &Entrant| {
            let key = self.holders.get(&entrant.name).filter(|_| entrant.cpu)?.key;
            Some((entrant.name.clone(), *key.0.first_chunk()?))
        };
        self.tournament.entrants().iter().filter_map(mark).collect()
    }

    pub(crate) fn forget_spent_hands(&mut self) {
        let open = self
            .tournament
            .matches()
            .filter(|(_, it)| it.decision.is_none());
        self.hands
            .retain(|&take, _| open.clone().any(|(_, it)| it.take == Some(take)));
    }
}
