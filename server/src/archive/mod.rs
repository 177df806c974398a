//! The replays that the server keeps, and who may see them. All are in memory, under a cap; `disk`
//! mirrors them so that they outlive the server.

pub(crate) mod disk;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use counterstack_shared::net::{KeptReplay, RoomName, Token};
use counterstack_shared::replay::{Recording, Replay};
use counterstack_shared::sim::Timeline;
use serde::{Deserialize, Serialize};

use crate::hub::RoomKey;
use crate::limits::{KEPT_REPLAY_BYTES, LISTED_REPLAYS};

/// Roughly what a replay takes besides its file, so that a flood of tiny ones is bounded too.
const OVERHEAD_BYTES: usize = 1024;

/// Who may see a replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Access {
    pub(crate) room: RoomName,
    pub(crate) players: Vec<Token>,
    /// Whether the room allowed spectators.
    pub(crate) open: bool,
}

#[derive(Debug)]
pub(crate) struct Kept {
    listing: KeptReplay,
    access: Access,
    key: Option<RoomKey>,
    file: Vec<u8>,
}

impl Kept {
    fn new(id: u64, access: Access, recording: &Recording) -> Self {
        let (last, rounds) = (recording.last(), recording.rounds().len() as u8);
        let players = last.setup().players().iter().map(|player| player.name.clone()).collect();
        let listing = KeptReplay {
            id,
            ended_at: last.ended_at(),
            room: access.room.clone(),
            players,
            rounds,
        };
        Self { listing, key: RoomKey::of(&access.room), access, file: recording.to_bytes() }
    }

    fn is_open_to(&self, room: Option<&RoomKey>) -> bool {
        self.access.open && room.is_some() && self.key.as_ref() == room
    }

    fn admits(&self, token: Token, room: Option<&RoomKey>) -> bool {
        self.is_open_to(room) || self.access.players.contains(&token)
    }

    fn weight(&self) -> usize {
        self.file.len() + OVERHEAD_BYTES
    }
}

pub(crate) enum Change {
    Put(Arc<Kept>),
    Remove(u64),
}

pub(crate) struct Archive {
    /// Oldest first.
    kept: BTreeMap<u64, Arc<Kept>>,
    bytes: usize,
    cap_bytes: usize,
    /// The highest id on disk at the start, also of a replay that could not be read and must be left alone.
    last_found: u64,
    /// When the server's clock read nothing, in seconds since 1970.
    epoch: i64,
    changes: Sender<Change>,
}

impl Archive {
    pub(crate) fn new(
        kept: Vec<Kept>,
        cap_bytes: usize,
        epoch: i64,
        changes: Sender<Change>,
    ) -> Self {
        let bytes = kept.iter().map(Kept::weight).sum();
        let kept = kept.into_iter().map(|kept| (kept.listing.id, Arc::new(kept))).collect();
        let mut archive = Self { kept, bytes, cap_bytes, last_found: 0, epoch, changes };
        archive.trim();
        archive
    }

    /// Keeps a round with the earlier ones of its `set`, if those are for the same eyes. Returns the
    /// set that it is in, unless it is too large to keep.
    pub(crate) fn keep(
        &mut self,
        set: Option<u64>,
        access: Access,
        round: &Timeline,
        now: Duration,
    ) -> Option<u64> {
        let round = Replay::of(round, self.epoch + now.as_secs() as i64);
        let earlier =
            set.and_then(|id| self.kept.get(&id)).filter(|earlier| earlier.access == access);
        let longer = earlier.and_then(|earlier| {
            let mut recording = Recording::from_bytes(&earlier.file).ok()?;
            recording
                .record(round.clone())
                .then(|| Kept::new(earlier.listing.id, access.clone(), &recording))
        });
        let fits =
            |kept: &Kept| kept.file.len() <= KEPT_REPLAY_BYTES && kept.weight() <= self.cap_bytes;
        let next_id = 1 + self.kept.last_key_value().map_or(0, |(&id, _)| id).max(self.last_found);
        let kept = longer
            .filter(fits)
            .or_else(|| Some(Kept::new(next_id, access, &round.into())).filter(fits))?;

        let (id, kept) = (kept.listing.id, Arc::new(kept));
        self.bytes += kept.weight();
        self.bytes -= self.kept.insert(id, kept.clone()).map_or(0, |shorter| shorter.weight());
        // If nothing mirrors the archive, it is still served from memory.
        _ = self.changes.send(Change::Put(kept));
        self.trim();
        Some(id)
    }

    fn trim(&mut self) {
        while self.bytes > self.cap_bytes
            && let Some((id, oldest)) = self.kept.pop_first()
        {
            self.bytes -= oldest.weight();
            _ = self.changes.send(Change::Remove(id));
        }
    }

    pub(crate) fn list(&self, token: Token, room: Option<&RoomKey>) -> Vec<KeptReplay> {
        let seen = self.kept.values().rev().filter(|kept| kept.admits(token, room));
        seen.take(LISTED_REPLAYS).map(|kept| kept.listing.clone()).collect()
    }

    pub(crate) fn fetch(&self, id: u64, token: Token, room: Option<&RoomKey>) -> Option<&[u8]> {
        self.kept.get(&id).filter(|kept| kept.admits(token, room)).map(|kept| &kept.file[..])
    }
}
