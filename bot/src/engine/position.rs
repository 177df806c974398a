//! One player's state between two pieces, as the search imagines it.

use counterstack_shared::rules::{HEIGHT, Piece, Streak};

use super::Columns;
use crate::Plight;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) board: Columns,
    /// The piece that can be played instead of the next. With an empty hold, that is the first of
    /// the queue, since either of the first two can be played.
    pub(crate) spare: Option<Piece>,
    pub(crate) streak: Streak,
    /// How many of the board's bottom rows are garbage.
    pub(crate) garbage_rows: u8,
    /// Garbage that has risen in the search. Its holes are unknown, so it lies under `board` as height
    /// and nothing else.
    pub(crate) risen: u8,
    /// Lines in the garbage meter.
    pub(crate) waiting: u8,
    /// Those of them that will have landed by the next lock.
    pub(crate) landed: u8,
    /// The rival's, as seen or as guessed.
    pub(crate) plight: Plight,
}

impl Position {
    /// Puts the garbage that has risen on the board, with the holes that `hole` gives for each row.
    pub(super) fn reveal_garbage(&mut self, hole: impl Fn(u8) -> usize) {
        for row in 0..std::mem::take(&mut self.risen) {
            let hole = hole(row);
            for (x, column) in self.board.0.iter_mut().enumerate() {
                *column = (*column << 1 | u64::from(x != hole)) & ((1 << HEIGHT) - 1);
            }
            self.garbage_rows = (self.garbage_rows + 1).min(HEIGHT as u8);
        }
    }

    /// Equal for equal positions, and almost never otherwise.
    pub(super) fn identity(&self) -> u64 {
        let spare = self.spare.map_or(7, |piece| piece as u8);
        let [combo, chain] = [self.streak.combo, self.streak.back_to_back].map(|count| count as u8);
        let rest = u64::from_le_bytes([
            spare,
            combo,
            chain,
            self.risen,
            self.waiting,
            self.plight.rows(),
            0,
            0,
        ]);
        let mix = |hash: u64, word: &u64| {
            (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        self.board.0.iter().chain(&[rest]).fold(0, mix)
    }
}
