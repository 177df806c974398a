//! A real store for a world, and what tests of the ladder have in common.

use std::collections::VecDeque;
use std::process::Command;
use std::time::Duration;

use counterstack_shared::files::{self, Home};
use counterstack_shared::net::{
    Answer, Query, RatedSet, RatedStage, Refusal, RoomRequest, Standing,
};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use super::world::World;
use crate::config::Ladder;
use crate::database::Database;
use crate::hub::Records;
use crate::jobs::{Job, Reply};
use crate::limits::Limits;
use crate::store::{Operator, Store};

/// A moment in 2027.
const EPOCH: i64 = 1_800_000_000;

pub(super) struct Backend {
    store: Store,
    pub(super) operator: Operator,
    pub(super) runtime: Runtime,
    /// While this is set, jobs pile up.
    pub(super) is_stuck: bool,
    /// Added to the store's clock.
    pub(super) skipped_days: i64,
    pub(super) jobs: VecDeque<Job>,
    pub(super) home: TempDir,
}

impl Backend {
    pub(super) fn next_reply(&mut self, now: Duration) -> Option<Reply> {
        let now = EPOCH + now.as_secs() as i64 + self.skipped_days * 86_400;
        while !self.is_stuck {
            let work = self.store.do_at_once(now, self.jobs.pop_front()?);
            if let Some(reply) = self.runtime.block_on(work) {
                return Some(reply);
            }
        }
        None
    }
}

/// A new database, under `pg_virtualenv`. Otherwise these tests use SQLite.
fn postgres() -> Option<Database> {
    std::env::var_os("COUNTERSTACK_TEST_POSTGRES")?;
    let name = format!("test_{:x}", u64::from_le_bytes(files::entropy()));
    assert!(
        Command::new("createdb")
            .arg(&name)
            .status()
            .unwrap()
            .success()
    );
    Some(Database::Postgres(format!("postgres:///{name}")))
}

impl World {
    pub(super) fn with_a_ladder(seed: u64, limits: Limits) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let ladder = Ladder {
            database: postgres(),
            ..Ladder::default()
        };
        let database = ladder.database(&home);
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let store = runtime.block_on(Store::open(&database, &ladder, &limits));
        let mut world = Self::with_limits(seed, limits);
        world.backend = Some(Backend {
            store: store.unwrap(),
            operator: runtime.block_on(Operator::open(&ladder, &home)).unwrap(),
            runtime,
            is_stuck: false,
            skipped_days: 0,
            jobs: VecDeque::new(),
            home: folder,
        });
        world.hub.set_epoch(EPOCH);
        world.hub.keep_records(Records::new(ladder, None));
        world
    }

    /// A world whose server keeps replays.
    pub(super) fn keeping(seed: u64) -> Self {
        Self::with_a_ladder(
            seed,
            Limits {
                replays_mib: 1,
                ..Limits::default()
            },
        )
    }

    /// Players 0 and 1, in a rated room that neither has confirmed.
    pub(super) fn paired(seed: u64) -> Self {
        let mut world = Self::with_a_ladder(seed, Limits::default());
        let two = [(); 2].map(|()| world.add());
        world.pair_up(two);
        world
    }

    pub(super) fn backend(&mut self) -> &mut Backend {
        self.backend.as_mut().expect("the world has a ladder")
    }

    #[track_caller]
    pub(super) fn pair_up(&mut self, two: [usize; 2]) {
        two.into_iter()
            .for_each(|player| self[player].session.seek());
        self.until("a pairing", 120, |world| {
            two.iter().all(|&it| world[it].session.room().is_some())
        });
    }

    pub(super) fn confirm(&mut self, two: [usize; 2]) {
        two.into_iter()
            .for_each(|player| self.ask(player, RoomRequest::Ready(true)));
    }

    pub(super) fn stage(&self, player: usize) -> &RatedStage {
        &self[player]
            .room()
            .rated
            .as_ref()
            .expect("the room is rated")
            .stage
    }

    #[track_caller]
    pub(super) fn stored(&mut self, player: usize) -> RatedSet {
        self.until("a stored set", 60, |world| {
            matches!(world.stage(player), RatedStage::Stored(_))
        });
        self.run(Duration::from_millis(100));
        let RatedStage::Stored(set) = self.stage(player) else {
            unreachable!()
        };
        RatedSet::clone(set)
    }

    /// A whole set between two who have been paired.
    #[track_caller]
    pub(super) fn beat(&mut self, two @ [winner, _]: [usize; 2]) -> RatedSet {
        self.confirm(two);
        (0..2).for_each(|_| self.win(winner, &two));
        self.stored(winner)
    }

    pub(super) fn standing(&self, player: usize) -> &Standing {
        self[player]
            .session
            .account()
            .and_then(|it| it.standing.as_ref())
            .expect("they are on the ladder")
    }

    #[track_caller]
    pub(super) fn upload(
        &mut self,
        player: usize,
        query: Query,
        file: Vec<u8>,
    ) -> Result<Answer, Refusal> {
        self[player].session.ask_about(query, file);
        self.until("an answer", 10, |world| {
            !world[player].seen.answers.is_empty()
        });
        self.run(Duration::from_millis(50));
        self[player].seen.answers.remove(0)
    }

    #[track_caller]
    pub(super) fn query(&mut self, player: usize, query: Query) -> Result<Answer, Refusal> {
        self.upload(player, query, Vec::new())
    }
}
