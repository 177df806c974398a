//! Fumen (version 115), the text in which players of every falling-block game share boards.
//!
//! The one published crate panics on malformed text, which is what a clipboard often holds.

mod decode;
mod encode;
mod escape;

use counterstack_shared::rules::{Block, Facing, Piece, Placement, WIDTH};
use counterstack_shared::sim::Seat;
pub(crate) use decode::decode;
pub(crate) use encode::encode;

/// The rows of a field, besides the hidden one of garbage.
const ROWS: usize = 23;
const CELLS: u32 = (ROWS as u32 + 1) * WIDTH as u32;
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// In the order of their numbers, from 1.
const PIECES: [Piece; 7] = [Piece::I, Piece::L, Piece::O, Piece::Z, Piece::T, Piece::J, Piece::S];
const FACINGS: [Facing; 4] = [Facing::South, Facing::East, Facing::North, Facing::West];
/// A run of all cells that differ by nothing.
const UNCHANGED: u32 = 8 * CELLS + CELLS - 1;

pub(crate) type Row = [Option<Block>; WIDTH];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Page {
    /// Bottom row first, before the piece locks.
    pub(crate) field: [Row; ROWS],
    pub(crate) garbage_row: Row,
    /// It lies within the field.
    pub(crate) piece: Option<Pose>,
    pub(crate) comment: String,
    pub(crate) flags: Flags,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags {
    pub(crate) lock: bool,
    pub(crate) rise: bool,
    pub(crate) mirror: bool,
    pub(crate) colorize: bool,
}

/// A piece by the cell that it turns about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pose {
    pub(crate) piece: Piece,
    pub(crate) facing: Facing,
    pub(crate) x: i8,
    pub(crate) y: i8,
}

impl Pose {
    /// There is none for a placement above the field.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "only a command exports"))]
    pub(crate) fn of(placement: Placement) -> Option<Self> {
        let at_origin = Self { piece: placement.piece, facing: placement.facing, x: 0, y: 0 };
        let (to, from) = (placement.cells().into_iter().min()?, at_origin.cells()[0]);
        Some(Self { x: to.0 - from.0, y: to.1 - from.1, ..at_origin })
            .filter(|pose| pose.is_within_field())
    }

    /// Sorted by x, and then by y.
    pub(crate) fn cells(self) -> [(i8, i8); 4] {
        let north = match self.piece {
            Piece::I => [(0, 0), (-1, 0), (1, 0), (2, 0)],
            Piece::O => [(0, 0), (1, 0), (0, 1), (1, 1)],
            Piece::T => [(0, 0), (-1, 0), (1, 0), (0, 1)],
            Piece::L => [(0, 0), (-1, 0), (1, 0), (1, 1)],
            Piece::J => [(0, 0), (-1, 0), (1, 0), (-1, 1)],
            Piece::S => [(0, 0), (-1, 0), (0, 1), (1, 1)],
            Piece::Z => [(0, 0), (1, 0), (0, 1), (-1, 1)],
        };
        let turned = |cell| (0..self.facing as u8).fold(cell, |(x, y): (i8, i8), _| (y, -x));
        let mut cells = north.map(turned).map(|(x, y)| (self.x + x, self.y + y));
        cells.sort_unstable();
        cells
    }

    fn is_within_field(self) -> bool {
        self.cells()
            .iter()
            .all(|(x, y)| (0..WIDTH as i8).contains(x) && (0..ROWS as i8).contains(y))
    }

    /// From the cell by which the format names a piece to the one that it turns about.
    fn offset(piece: Piece, facing: Facing) -> (i8, i8) {
        use {Facing::*, Piece::*};
        match (piece, facing) {
            (O | S | Z, North) | (I, West) => (0, -1),
            (O | I, South) | (Z, West) => (1, 0),
            (O, West) => (1, -1),
            (S, East) => (-1, 0),
            _ => (0, 0),
        }
    }
}

impl Page {
    /// A board as it stands.
    pub(crate) fn of_board(seat: &Seat) -> Self {
        let flags = Flags { lock: true, colorize: true, ..Flags::default() };
        Self { field: std::array::from_fn(|y| seat.stack().blocks()[y]), flags, ..Self::default() }
    }

    /// The same, with its hold and queue as a quiz.
    pub(crate) fn of_seat(seat: &Seat) -> Self {
        let letters =
            |pieces: &[Piece]| pieces.iter().map(|piece| piece.letter()).collect::<String>();
        let quiz = |current: Piece| {
            format!(
                "#Q=[{}]({}){}",
                letters(seat.held().as_slice()),
                current.letter(),
                letters(seat.previews())
            )
        };
        Self {
            comment: seat.falling().map(|it| quiz(it.placement().piece)).unwrap_or_default(),
            ..Self::of_board(seat)
        }
    }

    /// The held piece and the queue, if the comment is a quiz.
    pub(crate) fn quiz(&self) -> Option<(Option<Piece>, Vec<Piece>)> {
        let (held, queue) = self.comment.strip_prefix("#Q=[")?.split_once("](")?;
        let queue = queue.chars().filter(|&letter| letter != ')').map_while(Piece::from_letter);
        Some((held.chars().next().and_then(Piece::from_letter), queue.collect()))
    }

    /// What the next page starts from.
    fn outcome(&self) -> Self {
        let mut next = Self { piece: None, ..self.clone() };
        if !self.flags.lock {
            return next;
        }
        for pose in self.piece.iter() {
            pose.cells().into_iter().for_each(|(x, y)| {
                next.field[y as usize][x as usize] = Some(Block::Piece(pose.piece))
            });
        }
        let risen = self.flags.rise.then(|| std::mem::take(&mut next.garbage_row));
        let mut rows =
            risen.into_iter().chain(next.field.into_iter().filter(|row| row.contains(&None)));
        next.field = std::array::from_fn(|_| rows.next().unwrap_or_default());
        if self.flags.mirror {
            next.field.iter_mut().for_each(|row| row.reverse());
        }
        next
    }

    /// In the format's order, which is from the top left.
    fn cells_mut(&mut self) -> impl Iterator<Item = &mut Option<Block>> {
        self.field.iter_mut().rev().chain([&mut self.garbage_row]).flatten()
    }
}

fn number_of(block: Option<Block>) -> u32 {
    match block {
        None => 0,
        Some(Block::Piece(piece)) => {
            1 + PIECES.iter().take_while(|&&other| other != piece).count() as u32
        }
        Some(Block::Garbage) => 8,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_pose_covers_the_cells_of_its_placement() {
        for (piece, facing) in
            Piece::ALL.into_iter().flat_map(|piece| Facing::ALL.map(|facing| (piece, facing)))
        {
            let placement = Placement { piece, facing, x: 3, y: 5 };
            assert!(
                Pose::of(placement)
                    .unwrap()
                    .cells()
                    .iter()
                    .all(|cell| placement.cells().contains(cell))
            );
            assert_eq!(Pose::of(placement.moved(0, 20)), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn whatever_is_accepted_is_written_and_read_alike(edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&DIGITS[..])), 1..4)) {
            let mut data = *b"Rhh0Heg0ilDeR4A8AeH8x4OvhDTNYXAFLDmClcJSAVjiSAVG88A4N88AZOkBA1wBxuBAAA";
            edits.into_iter().for_each(|(at, digit)| *at.get_mut(&mut data) = digit);
            if let Ok(pages) = decode(&format!("v115@{}", str::from_utf8(&data).unwrap())) {
                prop_assert_eq!(decode(&encode(&pages)), Ok(pages));
            }
        }
    }
}
