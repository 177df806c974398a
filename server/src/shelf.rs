//! Events on disk. Each is a JSON file, and beside it a folder with a replay for each match.
//!
//! They are files and not rows because the server inside a game has no database. A thread of its own
//! writes them, so that no round waits for the disk.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, RwLock};
use std::thread::JoinHandle;
use std::time::Duration;

use counterstack_shared::files::{self, Claim, FileError, Home, REPLAY_EXTENSION};
use counterstack_shared::formats::replay::{Recording, Replay};
use counterstack_shared::net::{EventId, RoomName};
use counterstack_shared::{Cause, cause};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::event_record::{EventRecord, VERSION};
use crate::events::RoundResult;
use crate::ids::ConnectionId;
use crate::jobs::{Shelved, Shelving};
use crate::limits::{EVENT_REPLAY_BYTES, KEPT_REPLAY_BYTES};
use crate::room_names::RoomKey;

const MAX_RECORD_BYTES: usize = 16 << 20;
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
const UNPOISONED: &str = "nothing panics while holding it";

/// What is on the shelf, for reading.
#[derive(Clone)]
pub(crate) struct Catalogue {
    folder: PathBuf,
    records: Arc<RwLock<BTreeMap<EventId, Arc<EventRecord>>>>,
}

impl Catalogue {
    pub(crate) fn records(&self) -> BTreeMap<EventId, Arc<EventRecord>> {
        self.records.read().expect(UNPOISONED).clone()
    }

    /// A room's event, if anyone may see it.
    pub(crate) fn public(&self, room: &RoomName) -> Option<Arc<EventRecord>> {
        let records = self.records.read().expect(UNPOISONED);
        let latest = EventRecord::latest_in(records.values(), &RoomKey::of(room)?)?;
        latest.tournament.plan().public.then(|| latest.clone())
    }

    pub(crate) fn replay(&self, id: EventId, take: u32) -> Option<Vec<u8>> {
        files::read_up_to(&self.replay_path(id, take), 2 * KEPT_REPLAY_BYTES).ok()
    }

    fn replays_of(&self, id: EventId) -> PathBuf {
        self.folder.join(format!("{:016x}", id.0))
    }

    fn record_path(&self, id: EventId) -> PathBuf {
        self.replays_of(id).with_extension("json")
    }

    fn replay_path(&self, id: EventId, take: u32) -> PathBuf {
        self.replays_of(id)
            .join(format!("{take}.{REPLAY_EXTENSION}"))
    }
}

/// A game and a server may share a home, and neither is to take up the other's events.
fn folder_in(home: &Home, is_a_players_own: bool) -> PathBuf {
    home.path(if is_a_players_own {
        "events"
    } else {
        "server-events"
    })
}

fn read_record(path: &Path) -> Result<EventRecord, FileError> {
    let unusable = |why| FileError::contents(path, why);
    let bytes = files::read_up_to(path, MAX_RECORD_BYTES)?;
    let record: EventRecord =
        serde_json::from_slice(&bytes).map_err(|error| unusable(Cause::worded(error)))?;
    let is_usable = record.version == VERSION && record.tournament.is_sound();
    is_usable
        .then_some(record)
        .ok_or_else(|| unusable(cause!("this is not an event that this release can hold")))
}

fn record_paths(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut paths = files::list(folder)?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "json"));
    Ok(paths)
}

/// The room and the title of the latest event that a player's own game has held and not closed.
pub fn open_event(home: &Home) -> Option<(RoomName, String)> {
    let paths = record_paths(&folder_in(home, true)).ok()?;
    // Another copy of the game may be holding one.
    let records = paths
        .iter()
        .filter(|path| !Claim::is_taken(path))
        .filter_map(|path| read_record(path).ok());
    // One that ended long ago is no longer worth an offer.
    let is_recent = |it: &EventRecord| files::unix_time() - it.changed_at < 24 * 60 * 60;
    let open = records.filter(|it| it.is_under_way() || (!it.is_closed && is_recent(it)));
    let latest = open.max_by_key(|it| it.changed_at)?;
    Some((latest.room, latest.tournament.plan().title.to_string()))
}

/// The ways to the shelf's thread and back.
pub(crate) type ShelfLine = (mpsc::Sender<Shelving>, UnboundedReceiver<Shelved>);

/// The thread's own state.
pub(crate) struct Shelf {
    pub(crate) catalogue: Catalogue,
    is_a_players_own: bool,
    /// Another server with the same home leaves these events alone.
    claims: BTreeMap<EventId, Claim>,
    /// With nothing, it is to be removed.
    unwritten: BTreeMap<EventId, Option<Arc<EventRecord>>>,
    rounds: VecDeque<(EventId, u32, Arc<RoundResult>)>,
    /// What each event has written since the server started.
    replay_bytes: BTreeMap<EventId, usize>,
}

impl Shelf {
    /// A file that cannot be read is left as it is.
    pub(crate) fn open(home: &Home, is_a_players_own: bool) -> Result<Self, FileError> {
        let folder = folder_in(home, is_a_players_own);
        let (mut records, mut claims) = (BTreeMap::new(), BTreeMap::new());
        for path in record_paths(&folder)? {
            let Some(claim) = Claim::on(&path) else {
                continue;
            };
            match read_record(&path) {
                Ok(record) => {
                    claims.extend((!record.is_closed).then_some((record.id, claim)));
                    records.insert(record.id, Arc::new(record));
                }
                Err(error) => tracing::warn!(%error, "an event is left alone"),
            }
        }
        let records = Arc::new(RwLock::new(records));
        Ok(Self {
            catalogue: Catalogue { folder, records },
            is_a_players_own,
            claims,
            unwritten: BTreeMap::new(),
            rounds: VecDeque::new(),
            replay_bytes: BTreeMap::new(),
        })
    }

    /// The thread ends when the line is dropped, and says whether everything is on disk.
    pub(crate) fn start(mut self) -> (ShelfLine, JoinHandle<Result<(), FileError>>) {
        let (jobs, inbox) = mpsc::channel();
        let (reply, replies) = unbounded_channel();
        let work = move || {
            let mut was_failing = false;
            loop {
                let first = inbox.recv_timeout(if was_failing {
                    RETRY_INTERVAL
                } else {
                    Duration::MAX
                });
                let is_last = matches!(first, Err(RecvTimeoutError::Disconnected));
                let jobs = first.into_iter().chain(inbox.try_iter());
                let fetches = Vec::from_iter(jobs.filter_map(|job| self.take(job)));
                let written = self.write();
                for (connection, id, take) in fetches {
                    _ = reply.send(Shelved::Replay(connection, self.catalogue.replay(id, take)));
                }
                if is_last {
                    return written;
                } else if std::mem::replace(&mut was_failing, written.is_err()) != written.is_err()
                {
                    _ = reply.send(Shelved::IsFailing(was_failing));
                    _ = written.inspect_err(|error| tracing::error!(%error, "an event is not on disk; this will be tried again"));
                }
            }
        };
        ((jobs, replies), std::thread::spawn(work))
    }

    /// Returns a request for a replay, which waits for what is being written.
    pub(crate) fn take(&mut self, job: Shelving) -> Option<(ConnectionId, EventId, u32)> {
        match job {
            Shelving::Save(record) => _ = self.unwritten.insert(record.id, Some(record)),
            Shelving::Remove(id) => _ = self.unwritten.insert(id, None),
            Shelving::Round(id, take, round) => self.rounds.push_back((id, take, round)),
            Shelving::Fetch(connection, id, take) => return Some((connection, id, take)),
        }
        None
    }

    /// What fails stays for the next try. The catalogue follows the disk, so that the API shows no
    /// result that a kill could lose, unless the disk is refusing it.
    pub(crate) fn write(&mut self) -> Result<(), FileError> {
        let mut failure = Ok(());
        for (id, take, round) in std::mem::take(&mut self.rounds) {
            // They keep their order, so none goes before one that has failed.
            failure = failure.and_then(|()| self.write_round(id, take, &round));
            self.rounds
                .extend(failure.is_err().then_some((id, take, round)));
        }
        for (id, record) in std::mem::take(&mut self.unwritten) {
            let written = self.write_record(id, record.as_deref());
            let mut records = self.catalogue.records.write().expect(UNPOISONED);
            match record.clone() {
                Some(record) => records.insert(id, record),
                None => records.remove(&id),
            };
            self.unwritten
                .extend(written.is_err().then_some((id, record)));
            failure = failure.and(written);
        }
        failure
    }

    fn write_record(&mut self, id: EventId, record: Option<&EventRecord>) -> Result<(), FileError> {
        let path = self.catalogue.record_path(id);
        let Some(record) = record else {
            // At worst it takes up room until the next start.
            _ = (
                files::remove(&path),
                std::fs::remove_dir_all(self.catalogue.replays_of(id)),
            );
            self.claims.remove(&id);
            self.replay_bytes.remove(&id);
            return Ok(());
        };
        if !self.claims.contains_key(&id) {
            self.claims
                .extend(Claim::on(&path).map(|claim| (id, claim)));
        }
        files::write(
            &path,
            &serde_json::to_vec(record).expect("it is plain data"),
        )
    }

    fn write_round(
        &mut self,
        id: EventId,
        take: u32,
        round: &RoundResult,
    ) -> Result<(), FileError> {
        let replay = Replay::of(&round.recording, round.ended_at);
        let before = self.catalogue.replay(id, take).unwrap_or_default();
        let mut recording =
            Recording::from_bytes(&before).unwrap_or_else(|_| replay.clone().into());
        // The same round again only takes its own place.
        recording.record(replay);
        let file = recording.to_bytes();
        let is_from_file = self
            .catalogue
            .records
            .read()
            .expect(UNPOISONED)
            .get(&id)
            .is_some_and(|it| it.from_file.is_some());
        let spent = self.replay_bytes.entry(id).or_insert_with(|| {
            let kept = files::list(&self.catalogue.replays_of(id)).unwrap_or_default();
            let sizes = kept.iter().filter_map(|path| path.metadata().ok());
            sizes.map(|it| it.len() as usize).sum()
        });
        let is_allowed = self.is_a_players_own || is_from_file || *spent < EVENT_REPLAY_BYTES;
        if is_allowed && file.len() <= KEPT_REPLAY_BYTES {
            files::write(&self.catalogue.replay_path(id, take), &file)?;
            *spent += file.len().saturating_sub(before.len());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::net::RoomSettings;
    use counterstack_shared::tournament::{Plan, Tournament};

    use super::*;

    fn record() -> Arc<EventRecord> {
        let tournament = Tournament::new(Plan::default()).unwrap();
        Arc::new(EventRecord::new(
            EventId(7),
            RoomName::new("club"),
            RoomSettings::default(),
            tournament,
        ))
    }

    #[test]
    fn a_write_that_fails_is_tried_again_and_is_an_error_at_the_end() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let mut shelf = Shelf::open(&home, false).unwrap();
        let obstacle = shelf.catalogue.record_path(EventId(7));
        std::fs::create_dir_all(obstacle.join("in the way")).unwrap();
        shelf.take(Shelving::Save(record()));
        assert!(shelf.write().is_err());
        let ((jobs, _), thread) = Shelf::open(&home, false).unwrap().start();
        jobs.send(Shelving::Save(record())).unwrap();
        drop(jobs);
        assert!(thread.join().unwrap().is_err());

        std::fs::remove_dir_all(obstacle).unwrap();
        shelf.write().unwrap();
        let stored = || Shelf::open(&home, false).unwrap().catalogue.records();
        assert!(stored().is_empty(), "two servers hold one event");
        drop(shelf);
        assert_eq!(stored()[&EventId(7)], record());
    }

    #[test]
    fn a_file_that_is_not_an_event_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let path = folder_in(&home, true).join("1.json");
        let newer = serde_json::to_string(&*record())
            .unwrap()
            .replace("\"version\":1", "\"version\":2");
        for text in ["{", &newer] {
            files::write(&path, text.as_bytes()).unwrap();
            assert!(
                Shelf::open(&home, true)
                    .unwrap()
                    .catalogue
                    .records()
                    .is_empty()
            );
            assert_eq!(files::read_text(&path).unwrap(), text);
        }
    }
}
