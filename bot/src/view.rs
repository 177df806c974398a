//! All that the CPU is told, and all that it answers.

use std::sync::Arc;

use counterstack_shared::Tick;
use counterstack_shared::rules::{Board, Piece, Placement, Rules, Spin, Streak};
use counterstack_shared::sim::Seat;

use crate::engine::{self, Style};

/// What a person in the seat would see. It has no seed, no unseen piece and no garbage hole, so
/// nothing hidden can change a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub(crate) tick: Tick,
    pub(crate) board: Board,
    pub(crate) falling: Placement,
    pub(crate) held: Option<Piece>,
    pub(crate) can_hold: bool,
    pub(crate) previews: Vec<Piece>,
    pub(crate) streak: Streak,
    /// Lines in the garbage meter.
    pub(crate) waiting: u32,
}

impl View {
    pub(crate) fn of(rules: &Rules, seat: &Seat, tick: Tick) -> Option<Self> {
        Some(Self {
            tick,
            board: *seat.stack().board(),
            falling: seat.falling()?.placement(),
            held: seat.held(),
            can_hold: rules.pieces.hold && !seat.hold_used(),
            previews: seat.previews().to_vec(),
            streak: seat.streak(),
            waiting: seat.ledger().waiting().try_into().unwrap_or(u32::MAX),
        })
    }
}

/// Where a piece should go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    /// Whether to hold first, and place what comes out.
    pub(crate) hold: bool,
    pub(crate) placement: Placement,
    pub(crate) spin: Spin,
}

/// A position to think about. It is complete in itself, so it can be answered on any thread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub(crate) serial: u64,
    pub(crate) rules: Arc<Rules>,
    pub(crate) view: View,
    pub(crate) style: Style,
    pub(crate) seed: u64,
}

/// The move for a [`Question`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub(crate) serial: u64,
    pub(crate) choice: Option<Move>,
}

impl Question {
    /// Searches. This is the slow part, and belongs off the frame loop. A question always gets the
    /// same answer.
    pub fn think(&self) -> Answer {
        Answer {
            serial: self.serial,
            choice: engine::best_move(&self.rules, &self.view, &self.style, self.seed),
        }
    }
}
