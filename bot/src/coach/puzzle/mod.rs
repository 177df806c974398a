//! Positions to solve in one to four pieces. docs/contributing/puzzles.md has the method.
//!
//! ```
//! use counterstack_bot::puzzle::shipped;
//!
//! let puzzle = shipped()[0].puzzle.varied(1);
//! assert!(puzzle.is_solved_by(&puzzle.answer()));
//! ```

#[cfg(any(feature = "native", target_family = "wasm"))]
mod mistakes;
mod task;
#[cfg(test)]
mod tests;
mod text;
mod variation;

use counterstack_shared::Name;
use counterstack_shared::formats::fumen::{self, Page};
use counterstack_shared::rules::{Placement, Preset, Spin};
use counterstack_shared::sim::{Drill, Setup};
#[cfg(target_family = "wasm")]
pub(crate) use mistakes::Candidate;
#[cfg(any(feature = "native", target_family = "wasm"))]
pub use mistakes::PuzzleMaker;
pub use task::{Task, Theme};

use super::review::{Judgement, Shown, Stage};
use crate::engine::view::Move;

/// The most that an answer takes.
pub const MOST_PIECES: usize = 4;
/// The piece in play, five previews, and those that come into view during the answer.
const QUEUE: usize = 6 + MOST_PIECES;
/// A move that loses fewer lines than this is as good as the best.
const AS_GOOD: f32 = 3.0;

/// A position, what to do in it, and one way to. It is written as one line of text.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Puzzle {
    /// What to do.
    pub task: Task,
    rules: Preset,
    /// It has been checked. Its one attack, if any, comes at once.
    pub(crate) drill: Drill,
    /// Each is on the board that the last leaves, without new garbage.
    answer: Vec<Placement>,
}

/// One that comes with the game.
#[derive(Debug)]
pub struct Shipped {
    /// It rises with how rare the answers are among all ways to play.
    pub rating: u16,
    /// It is under the standard rules.
    pub puzzle: Puzzle,
}

impl Shipped {
    /// The lines of `assets/puzzles.txt`, which a page fetches. There are none if one is faulty.
    pub fn read_all(text: &str) -> Option<Vec<Self>> {
        let read = |line: &str| {
            let (rating, puzzle) = line.split_once(' ')?;
            Some(Self {
                rating: rating.parse().ok()?,
                puzzle: puzzle.parse().ok()?,
            })
        };
        text.lines().map(read).collect()
    }
}

/// The easiest first.
#[cfg(not(target_family = "wasm"))]
pub fn shipped() -> &'static [Shipped] {
    static READ: std::sync::LazyLock<Vec<Shipped>> = std::sync::LazyLock::new(|| {
        Shipped::read_all(include_str!("../../../assets/puzzles.txt")).expect("the file is tested")
    });
    &READ
}

/// Whether a move that has been judged solves a puzzle whose task is [`Task::Best`].
pub fn is_as_good(judgement: &Judgement) -> bool {
    judgement.reasons.is_empty() || judgement.loss < AS_GOOD
}

impl Puzzle {
    /// Of a review's stage, under the preset that is nearest to its rules, with [`Task::Best`] as its task.
    /// There is none unless `line` starts with a move that can be played there.
    pub(crate) fn on(stage: &Stage, line: &[Move]) -> Option<Self> {
        let (pieces, mut drill) = (&stage.setup.rules().pieces, stage.setup.drill()?.clone());
        let is_alike = |preset: &Preset| {
            let other = preset.rules().pieces;
            (other.spins, other.rotation) == (pieces.spins, pieces.rotation)
        };
        let waiting: u16 = drill.attacks.drain(..).map(|(_, lines)| lines).sum();
        drill.attacks.extend((waiting > 0).then_some((0, waiting)));
        drill.queue.truncate(QUEUE);
        let mut puzzle = Self {
            task: Task::Best,
            rules: Preset::ALL
                .iter()
                .copied()
                .find(is_alike)
                .unwrap_or(Preset::League),
            drill,
            answer: Vec::from_iter(line.iter().take(MOST_PIECES).map(|it| it.placement)),
        };
        puzzle.answer.truncate(puzzle.answer().len());
        // Its text is what is kept, and that has no room for a stack over the skyline.
        puzzle
            .to_string()
            .parse()
            .ok()
            .filter(|read: &Self| read.answer.len() == puzzle.answer.len())
    }

    /// The same with `task`, and only as much of the answer as that takes. There is none if it does not do it.
    pub(crate) fn with_task(&self, task: Task) -> Option<Self> {
        let line = self.answer();
        let pieces = (1..=line.len()).find(|&count| task.is_done_by(&line[..count]))?;
        Some(Self {
            task,
            answer: self.answer[..pieces].into(),
            ..self.clone()
        })
    }

    /// How many may be played.
    pub fn pieces(&self) -> usize {
        match self.task {
            Task::Best => 1,
            _ => self.answer.len(),
        }
    }

    /// Its position, as a game.
    pub fn stage(&self) -> Stage {
        let mut rules = self.rules.rules().without_gravity();
        // Neither the time that is taken nor the count of pieces may change what a clear does.
        (rules.attack.margin, rules.garbage.opener_pieces) = (None, 0);
        (rules.draft, rules.cards) = (None, Vec::new());
        let setup = Setup::free_for_all(rules, 1, [Name::new("")]);
        let setup = setup.and_then(|it| it.with_drill(self.drill.clone()));
        Stage::alone(setup.expect("the drill has been checked"))
    }

    /// One answer, played out.
    pub fn answer(&self) -> Vec<Shown> {
        let spun = |&placement| Move {
            hold: false,
            placement,
            spin: Spin::Full,
        };
        self.stage()
            .play(&Vec::from_iter(self.answer.iter().map(spun)))
    }

    /// Whether `line` does the task. Another move than the answer's takes a judgement, if the task is [`Task::Best`].
    pub fn is_solved_by(&self, line: &[Shown]) -> bool {
        match (self.task, line) {
            (Task::Best, [first, ..]) => first.lock.placement.covers_same_cells(self.answer[0]),
            _ => (1..=line.len().min(self.pieces()))
                .any(|count| self.task.is_done_by(&line[..count])),
        }
    }

    /// The board, the hold and the queue.
    pub fn fumen(&self) -> String {
        fumen::encode(&[Page::of_seat(&self.stage().start().seats()[0])])
    }

    /// It stays the same from one release to the next.
    pub fn id(&self) -> u32 {
        crc32fast::hash(self.to_string().as_bytes())
    }
}
