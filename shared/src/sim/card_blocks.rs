//! What cards can read from the shape of a stack, and do to its blocks.

use std::cmp::Reverse;

use crate::cards::effect::{End, Verb};
use crate::rules::{Block, Board, HEIGHT, Stack, WIDTH};

type Blocks = [[Option<Block>; WIDTH]; HEIGHT];

/// A stack as seen from above.
pub(super) struct Surface {
    heights: [usize; WIDTH],
    /// Empty cells with a block somewhere above them.
    pub(super) holes: u32,
}

impl Surface {
    pub(super) fn of(board: &Board) -> Self {
        let mut heights = [0; WIDTH];
        let mut covered: u16 = 0;
        let mut holes = 0;
        for (y, &row) in board.rows()[..board.height()].iter().enumerate().rev() {
            holes += (covered & !row).count_ones();
            let mut tops = row & !covered;
            while tops != 0 {
                heights[tops.trailing_zeros() as usize] = y + 1;
                tops &= tops - 1;
            }
            covered |= row;
        }
        Self { heights, holes }
    }

    /// The steps between neighbouring columns, added up.
    pub(super) fn bumps(&self) -> u64 {
        let steps = self.heights.array_windows().map(|[a, b]| a.abs_diff(*b));
        steps.sum::<usize>() as u64
    }

    /// The most that a column lies below both its neighbours. A wall is as high as need be.
    pub(super) fn well(&self) -> u64 {
        let height = |x: usize| self.heights.get(x).copied().unwrap_or(HEIGHT);
        let depth = |x: usize| {
            height(x.wrapping_sub(1))
                .min(height(x + 1))
                .saturating_sub(height(x))
        };
        (0..WIDTH).map(depth).max().unwrap_or(0) as u64
    }
}

/// Rows that this completes vanish, and count as no clear.
pub(super) fn apply(stack: &mut Stack, verb: Verb, count: usize) {
    let height = stack.board().height();
    let rows = |end| match end {
        End::Bottom => 0..count.min(height),
        End::Top => height.saturating_sub(count)..height,
    };
    let heights = Surface::of(stack.board()).heights;
    let mut blocks = *stack.blocks();
    match verb {
        Verb::Remove(end) => return stack.remove(rows(end)),
        Verb::Shift(end, rightwards) => return stack.shift(rows(end), rightwards),
        Verb::Mirror(end) => blocks[rows(end)].iter_mut().for_each(|row| row.reverse()),
        Verb::EmptyColumn => blocks.iter_mut().for_each(|row| row[count - 1] = None),
        Verb::Settle => settle(&mut blocks, rows(End::Top).start),
        Verb::Fill => fill(&mut blocks, heights, count),
        Verb::Punch => punch(&mut blocks, heights, count),
        Verb::Pour => pour(&mut blocks, heights, count),
        _ => {}
    }
    let unfinished = blocks.into_iter().filter(|row| row.contains(&None));
    *stack = Stack::from_blocks(&Vec::from_iter(unfinished));
}

/// Each block from row `lowest` up falls until it lands.
fn settle(blocks: &mut Blocks, lowest: usize) {
    for (y, x) in (lowest..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (y, x))) {
        if let Some(block) = blocks[y][x].take() {
            let under = blocks[..y].iter().rposition(|row| row[x].is_some());
            blocks[under.map_or(0, |under| under + 1)][x] = Some(block);
        }
    }
}

/// The highest holes first, each with more of the block over it.
fn fill(blocks: &mut Blocks, heights: [usize; WIDTH], mut count: usize) {
    for (y, x) in (0..HEIGHT)
        .rev()
        .flat_map(|y| (0..WIDTH).map(move |x| (y, x)))
    {
        if count > 0 && y < heights[x] && blocks[y][x].is_none() {
            blocks[y][x] = blocks[y + 1][x];
            count -= 1;
        }
    }
}

/// Under the top block of each of the tallest columns.
fn punch(blocks: &mut Blocks, heights: [usize; WIDTH], count: usize) {
    let mut tops = Vec::from_iter(heights.into_iter().enumerate());
    tops.retain(|&(x, height)| height >= 2 && blocks[height - 2][x].is_some());
    for _ in 0..count {
        let tallest = (0..tops.len()).min_by_key(|&at| Reverse(tops[at].1));
        if let Some((x, height)) = tallest.map(|at| tops.remove(at)) {
            blocks[height - 2][x] = None;
        }
    }
}

/// Each lands on the column that is then the lowest.
fn pour(blocks: &mut Blocks, mut heights: [usize; WIDTH], count: usize) {
    for _ in 0..count {
        let x = (0..WIDTH).min_by_key(|&x| heights[x]).unwrap_or(0);
        if let Some(row) = blocks.get_mut(heights[x]) {
            row[x] = Some(Block::Garbage);
            heights[x] += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn stack_of(board: Board) -> Stack {
        let cells =
            |row: u16| std::array::from_fn(|x| (row >> x & 1 == 1).then_some(Block::Garbage));
        Stack::from_blocks(&board.rows().map(cells))
    }

    fn board(rows: &str) -> Board {
        Board::from_picture(&Vec::from_iter(rows.split(' ')))
    }

    const START: &str = "##........ #.#.....#. ###.#####. #########.";

    #[test]
    fn a_surface_has_its_holes_bumps_and_well() {
        let surface = Surface::of(&board(START));
        assert_eq!((surface.holes, surface.bumps(), surface.well()), (1, 8, 3));
        assert_eq!(Surface::of(&Board::EMPTY).well(), 0);
    }

    #[test]
    fn each_verb_leaves_the_stack_that_the_manual_says() {
        for (verb, count, expected) in [
            (
                Verb::Mirror(End::Top),
                1,
                "........## #.#.....#. ###.#####. #########.",
            ),
            (
                Verb::Mirror(End::Bottom),
                1,
                "##........ #.#.....#. ###.#####. .#########",
            ),
            (
                Verb::EmptyColumn,
                1,
                ".#........ ..#.....#. .##.#####. .########.",
            ),
            (
                Verb::Settle,
                1,
                "#......... ###.....#. ###.#####. #########.",
            ),
            (Verb::Fill, 5, "##........ ###.....#. ###.#####. #########."),
            (
                Verb::Punch,
                2,
                "##........ ..#.....#. ##..#####. #########.",
            ),
            (Verb::Pour, 2, "##........ #.#.....#. #########."),
        ] {
            let mut stack = stack_of(board(START));
            apply(&mut stack, verb, count);
            assert_eq!(*stack.board(), board(expected), "{verb:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_verb_leaves_a_full_row_or_raises_a_stack_by_more_than_it_pours(
            rows in prop::collection::vec(0..1023u16, 0..=HEIGHT),
            verb in prop::sample::select(&[Verb::Settle, Verb::EmptyColumn, Verb::Fill, Verb::Punch, Verb::Pour]),
            count in 1..=10usize,
        ) {
            let before = Board::from_rows(rows);
            let mut stack = stack_of(before);
            apply(&mut stack, verb, count);
            prop_assert!(!stack.board().rows().contains(&1023));
            prop_assert!(stack.board().height() <= before.height() + usize::from(verb == Verb::Pour));
        }
    }
}
