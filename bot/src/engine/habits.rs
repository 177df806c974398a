//! Rules of thumb for how good a position is, and what a lock was worth.

use counterstack_shared::rules::{Clear, Facing, Piece, Placement, Spin, WIDTH};

use super::{Columns, Position};

/// The unit of the weights, in lines of attack.
const UNIT: f32 = 0.01;

/// What a player values, in hundredths of a line of attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Habits {
    /// For each row of the highest column: from the floor, from row 10 and from row 15.
    pub(crate) height: [i32; 3],
    /// For each empty cell that has a block somewhere above it.
    pub(crate) hole: i32,
    /// For each row that has such cells.
    pub(crate) spoilt_row: i32,
    /// For each block that must go before a column's top hole opens, up to six.
    pub(crate) cover: i32,
    /// For the steps between neighbouring columns, the well aside: their sum, and that of their squares.
    pub(crate) steps: [i32; 2],
    /// For each change between filled and empty along a row.
    pub(crate) row_change: i32,
    /// For each row, up to four, that only the well keeps from clearing.
    pub(crate) ready_row: i32,
    /// For a well in an outer column, or in the one beside it, where no T-spin can be built over it.
    pub(crate) outer_well: [i32; 2],
    /// For a T-slot that would clear no, one or two rows.
    pub(crate) t_slot: [i32; 3],
    /// For having a back-to-back chain.
    pub(crate) back_to_back: i32,
    /// For each line of attack.
    pub(crate) attack: i32,
    /// For a clear of one to three rows that is not a spin.
    pub(crate) burn: [i32; 3],
    /// For placing a T without a spin that clears.
    pub(crate) wasted_t: i32,
}

impl Habits {
    /// Builds T-spins and quads, back to back.
    pub(crate) const FIGHTER: Self = Self {
        height: [-12, -45, -260],
        hole: -70,
        spoilt_row: -150,
        cover: -18,
        steps: [-14, -5],
        row_change: -14,
        ready_row: 42,
        outer_well: [-30, -45],
        t_slot: [40, 110, 330],
        back_to_back: 130,
        attack: 100,
        burn: [-120, -170, -210],
        wasted_t: -130,
    };

    /// Builds quads at the side, and takes a spin only when one happens to be there.
    pub(crate) const STACKER: Self = Self {
        outer_well: [60, 0],
        t_slot: [0; 3],
        wasted_t: 0,
        burn: [-70, -110, -150],
        ..Self::FIGHTER
    };

    /// Keeps the stack low by taking any clear that comes.
    pub(crate) const BEGINNER: Self =
        Self { ready_row: 25, back_to_back: 0, attack: 60, burn: [0; 3], ..Self::STACKER };

    pub(crate) fn lock(&self, piece: Piece, clear: Clear, attack: u32) -> f32 {
        let spun = clear.spin != Spin::None && clear.lines > 0;
        let burnt = if spun || !(1..4).contains(&clear.lines) {
            0
        } else {
            self.burn[clear.lines as usize - 1]
        };
        let wasted = piece == Piece::T && !(spun && clear.spin == Spin::Full);
        UNIT * (self.attack * attack as i32 + burnt + self.wasted_t * i32::from(wasted)) as f32
    }

    pub(crate) fn position(&self, position: &Position) -> f32 {
        let (mut board, mut heights) = (position.board, position.board.heights());
        let height = board.height() + i32::from(position.waiting);
        let mut value = self.back_to_back * i32::from(position.streak.back_to_back > 0)
            + self.height[0] * height
            + self.height[1] * (height - 10).max(0)
            + self.height[2] * (height - 15).max(0);

        // A slot's overhang is no flaw, so the board is judged as the spin would leave it.
        if let Some(t) = t_slot(&board, &heights).filter(|_| self.t_slot != [0; 3]) {
            let mut after = board;
            let lines = after.lock(t).count_ones();
            value += self.t_slot[lines as usize];
            if lines > 0 {
                (board, heights) = (after, after.heights());
            }
        }
        UNIT * (value + self.holes(&board, &heights) + self.surface(&board, &heights)) as f32
    }

    fn holes(&self, board: &Columns, heights: &[i32; WIDTH]) -> i32 {
        let (mut value, mut spoilt_rows) = (0, 0);
        for (column, &height) in board.0.iter().zip(heights) {
            let holes = !column & ((1 << height) - 1);
            if holes != 0 {
                spoilt_rows |= holes;
                value += self.hole * holes.count_ones() as i32
                    + self.cover * (height - 1 - holes.ilog2() as i32).min(6);
            }
        }
        value + self.spoilt_row * spoilt_rows.count_ones() as i32
    }

    fn surface(&self, board: &Columns, heights: &[i32; WIDTH]) -> i32 {
        let well = (0..WIDTH).min_by_key(|&x| heights[x]).expect("a board has columns");
        let (mut value, mut others_filled, mut previous) = (0, u64::MAX, None::<i32>);
        for x in (0..WIDTH).filter(|&x| x != well) {
            let step =
                previous.replace(heights[x]).map_or(0, |previous| (previous - heights[x]).abs());
            value += self.steps[0] * step + self.steps[1] * step * step;
            others_filled &= board.0[x];
        }
        let ready = (others_filled >> heights[well]).trailing_ones().min(4) as i32;
        let outer = self.outer_well.get(well.min(WIDTH - 1 - well)).filter(|_| ready > 0);

        // The walls count as filled, so an empty row has two changes; those are taken off again.
        let rows = (1u64 << board.height()) - 1;
        let inner: u32 = board.0.windows(2).map(|pair| (pair[0] ^ pair[1]).count_ones()).sum();
        let changes =
            inner + (!board.0[0] & rows).count_ones() + (!board.0[WIDTH - 1] & rows).count_ones();
        value
            + self.ready_row * ready
            + outer.unwrap_or(&0)
            + self.row_change * (changes as i32 - 2 * board.height())
    }
}

/// A place where a T could spin in pointing down: a notch with an overhang on one side.
fn t_slot(board: &Columns, heights: &[i32; WIDTH]) -> Option<Placement> {
    (1..WIDTH - 1).find_map(|x| {
        [(x - 1, x + 1), (x + 1, x - 1)].into_iter().find_map(|(open, roofed)| {
            let y = heights[open] - 1;
            let is_slot = y >= heights[x] && board.0[roofed] >> y & 0b111 == 0b101;
            is_slot.then_some(Placement {
                piece: Piece::T,
                facing: Facing::South,
                x: x as i8 - 1,
                y: y as i8,
            })
        })
    })
}
