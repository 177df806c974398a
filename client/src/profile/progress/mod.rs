//! What the player has practised: their puzzles, their tries, and the positions that they keep.
//!
//! Every part is a set of things that happened, so two devices' progress merges with nothing lost.

mod history;
mod schedule;
mod shipped;
#[cfg(test)]
mod tests;
pub(crate) mod transfer;

use std::collections::{BTreeMap, BTreeSet};

use counterstack_bot::puzzle::Puzzle;
use counterstack_shared::Name;
use counterstack_shared::rules::{Piece, WIDTH};
use counterstack_shared::sim::Barrage;
pub(crate) use history::{History, Played, Reviewed};
pub(crate) use schedule::{Grade, Try};
use serde::{Deserialize, Serialize};
pub(crate) use shipped::shipped_puzzles;

use super::library::Title;
use super::notebook::Noted;
use super::stored::Stored;

/// Of the puzzles that have never been tried, only the newest are kept. They can be made again.
const UNTRIED: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    /// From the oldest round to the newest.
    pub(crate) puzzles: Vec<OwnPuzzle>,
    /// The [keys](Source::key) of the rounds that have been searched for those.
    pub(crate) searched: BTreeSet<u64>,
    /// By the id of the puzzle, the player's own or shipped.
    pub(crate) tries: BTreeMap<u32, BTreeSet<Try>>,
    /// When each ended, and the puzzles that it solved.
    pub(crate) rushes: BTreeSet<(i64, u32)>,
    /// By the opener's name.
    pub(crate) builds: BTreeMap<String, BTreeSet<Try>>,
    /// By a number for each sitting, which starts with its time.
    pub(crate) finesse: BTreeMap<u64, FinesseMap>,
    /// Each day, with a part of its session that was finished.
    pub(crate) sessions: BTreeSet<(String, Part)>,
    pub(crate) positions: Vec<Position>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OwnPuzzle {
    pub(crate) puzzle: Puzzle,
    pub(crate) source: Source,
}

/// The move that a puzzle was made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    /// In the folder of replays, unless the puzzle has come from another device.
    pub(crate) file: String,
    /// The round's id, its end, its index in the file, and its number in its set.
    pub(crate) id: u64,
    pub(crate) at: i64,
    pub(crate) round: usize,
    pub(crate) number: usize,
    pub(crate) seat: usize,
    /// From 0.
    pub(crate) piece: usize,
}

impl Source {
    /// It stands for one seat in one round.
    pub(crate) fn key(&self) -> u64 {
        self.id ^ self.seat as u64
    }
}

/// Of a session. Its set is in the records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Part {
    Puzzles,
    Drill,
}

/// For each piece and leftmost column, how many were placed and how many of those were faults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FinesseMap([[[u32; 2]; WIDTH]; 7]);

impl FinesseMap {
    pub(crate) fn at(&self, piece: Piece, column: usize) -> [u32; 2] {
        self.0[piece as usize][column]
    }

    pub(crate) fn count(&mut self, piece: Piece, column: usize, is_a_fault: bool) {
        let [placed, faults] = &mut self.0[piece as usize][column];
        *placed = placed.saturating_add(1);
        *faults = faults.saturating_add(is_a_fault.into());
    }

    pub(crate) fn total(&self) -> [u64; 2] {
        [0, 1].map(|kind| {
            self.0
                .as_flattened()
                .iter()
                .map(|it| u64::from(it[kind]))
                .sum()
        })
    }

    fn combine(&mut self, other: &Self, how: fn(u32, u32) -> u32) {
        let ours = self.0.as_flattened_mut().as_flattened_mut();
        let pairs = ours.iter_mut().zip(other.0.as_flattened().as_flattened());
        pairs.for_each(|(ours, &theirs)| *ours = how(*ours, theirs));
    }
}

/// One of the editor's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Position {
    pub(crate) name: Title,
    /// A fumen.
    pub(crate) board: String,
    pub(crate) held: Option<Piece>,
    pub(crate) queue: Vec<Piece>,
    pub(crate) garbage: Option<Barrage>,
    pub(crate) rules: Name,
    pub(crate) gravity: bool,
}

impl Stored for Progress {
    const VERSION: u32 = 1;
}

impl Noted for Progress {
    fn take_in(&mut self, other: &Self) {
        for (id, tries) in &other.tries {
            self.tries.entry(*id).or_default().extend(tries);
        }
        for (name, builds) in &other.builds {
            self.builds.entry(name.clone()).or_default().extend(builds);
        }
        for (sitting, map) in &other.finesse {
            self.finesse
                .entry(*sitting)
                .or_default()
                .combine(map, u32::max);
        }
        self.add_puzzles(&other.puzzles);
        self.searched.extend(&other.searched);
        self.rushes.extend(&other.rushes);
        self.sessions.extend(other.sessions.iter().cloned());
        other.positions.iter().for_each(|it| self.keep_position(it));
    }
}

impl Progress {
    /// One that is there already is not added again.
    pub(crate) fn add_puzzles(&mut self, puzzles: &[OwnPuzzle]) {
        let key = |it: &OwnPuzzle| (it.source.at, it.source.id, it.source.piece);
        for new in puzzles {
            if let Err(place) = self.puzzles.binary_search_by_key(&key(new), key) {
                self.puzzles.insert(place, new.clone());
            }
        }
        if self.puzzles.len() > UNTRIED {
            let is_untried = |it: &OwnPuzzle| !self.tries.contains_key(&it.puzzle.id());
            let mut spare = self
                .puzzles
                .iter()
                .filter(|it| is_untried(it))
                .count()
                .saturating_sub(UNTRIED);
            self.puzzles.retain(|it| {
                let goes = spare > 0 && is_untried(it);
                spare -= usize::from(goes);
                !goes
            });
        }
    }

    pub(crate) fn keep_position(&mut self, position: &Position) {
        if !self.positions.contains(position) {
            self.positions.push(position.clone());
        }
    }

    pub(crate) fn times_tried(&self, puzzle: &Puzzle) -> usize {
        self.tries.get(&puzzle.id()).map_or(0, BTreeSet::len)
    }

    pub(crate) fn has_solved(&self, puzzle: &Puzzle) -> bool {
        let mut tries = self.tries.get(&puzzle.id()).into_iter().flatten();
        tries.any(|it| it.grade != Grade::Missed)
    }

    /// Each puzzle that is scheduled, with its source and when it is due, the soonest first. These are
    /// the player's own, and the shipped ones that they have missed. One that is new is due at `now`.
    pub(crate) fn schedule(&self, now: i64) -> Vec<(i64, &Puzzle, Option<&Source>)> {
        let own = self
            .puzzles
            .iter()
            .rev()
            .map(|it| (&it.puzzle, Some(&it.source)));
        let shipped = shipped_puzzles().iter().map(|it| (&it.puzzle, None));
        let mut all = BTreeMap::new();
        for (place, (puzzle, source)) in own.chain(shipped).enumerate() {
            let tries = self.tries.get(&puzzle.id());
            if source.is_some()
                || tries
                    .into_iter()
                    .flatten()
                    .any(|it| it.grade == Grade::Missed)
            {
                let due = tries.and_then(schedule::due).unwrap_or(now);
                all.insert((due, place), (due, puzzle, source));
            }
        }
        all.into_values().collect()
    }

    pub(crate) fn best_rush(&self) -> Option<u32> {
        self.rushes.iter().map(|it| it.1).max()
    }

    /// From 0 to [`Progress::LEARNT`]. A clean build adds one, and a miss takes two away.
    pub(crate) fn familiarity(&self, opener: &str) -> u8 {
        let builds = self.builds.get(opener).into_iter().flatten();
        builds.fold(0, |level, it| it.grade.familiarity_after(level))
    }

    pub(crate) const LEARNT: u8 = 4;

    /// Of the latest sittings, as far back as makes about a thousand pieces.
    pub(crate) fn finesse_lately(&self) -> FinesseMap {
        let mut map = FinesseMap::default();
        for sitting in self.finesse.values().rev() {
            if map.total()[0] < 1000 {
                map.combine(sitting, u32::saturating_add);
            }
        }
        map
    }
}
