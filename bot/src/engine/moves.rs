//! Every placement that a piece can reach, found by flooding all heights of a column at once.

use counterstack_shared::rules::{
    Facing, HEIGHT, Piece, PieceRules, Placement, Spin, SpinRule, WIDTH,
};

use super::Columns;

/// A piece's box can stick out by this much to the left of the board and below it.
const MARGIN: i8 = 2;
/// Box columns, with one more on the right so that every column has two neighbours.
const LANES: usize = WIDTH + MARGIN as usize;

/// For each facing and box column, a set of box rows. Both are offset by `MARGIN`.
type Positions = [[u64; LANES]; 4];

/// The board with its walls, floor and ceiling, offset by `MARGIN`.
struct Walled([u64; LANES + 4]);

impl Walled {
    fn new(board: &Columns) -> Self {
        let outside = !(((1 << HEIGHT) - 1) << MARGIN);
        let mut walled = [u64::MAX; LANES + 4];
        for (lane, column) in walled[MARGIN as usize..].iter_mut().zip(board.0) {
            *lane = column << MARGIN | outside;
        }
        Self(walled)
    }

    /// The box rows at which the box's cell (x, y) is filled.
    fn filled(&self, lane: usize, (x, y): (i8, i8)) -> u64 {
        (self.0[lane + x as usize] as i64 >> y) as u64
    }
}

struct Flood {
    free: Positions,
    reached: Positions,
    by_turn: Positions,
    by_upgrading_kick: Positions,
    /// Bit `facing * LANES + lane` is set where `reached` has grown and not yet been spread.
    pending: u64,
}

impl Flood {
    fn add(&mut self, facing: usize, lane: usize, rows: u64) {
        if rows & !self.reached[facing][lane] != 0 {
            self.reached[facing][lane] |= rows;
            self.pending |= 1 << (facing * LANES + lane);
        }
    }

    fn spread(&mut self, rules: &PieceRules, piece: Piece, facing: usize, lane: usize) {
        let rows = fall(self.reached[facing][lane], self.free[facing][lane]);
        self.reached[facing][lane] = rows;
        for beside in [lane.wrapping_sub(1), lane + 1].into_iter().filter(|&beside| beside < LANES)
        {
            self.add(facing, beside, rows & self.free[facing][beside]);
        }
        for &turn in rules.turns() {
            let to = Facing::ALL[facing].turned(turn) as usize;
            let mut trying = rows;
            for (kick, &(right, up)) in
                rules.rotation.kicks(piece, Facing::ALL[facing], turn).iter().enumerate()
            {
                let target = lane.wrapping_add_signed(right.into());
                let Some(&free) = self.free[to].get(target) else { continue };
                let landed = raise(trying, up) & free;
                self.by_turn[to][target] |= landed;
                if kick == SpinRule::UPGRADING_KICK {
                    self.by_upgrading_kick[to][target] |= landed;
                }
                self.add(to, target, landed);
                trying &= !raise(landed, -up);
                if trying == 0 {
                    break;
                }
            }
        }
    }

    /// The resting rows of one lane, each under the best spin that it can be reached with.
    fn resting(
        &self,
        rules: &PieceRules,
        board: &Walled,
        piece: Piece,
        facing: usize,
        lane: usize,
    ) -> [u64; 3] {
        let free = &self.free[facing];
        let resting = self.reached[facing][lane] & !(free[lane] << 1);
        let turned = resting & self.by_turn[facing][lane];
        let mut at_least = [resting, 0, 0];
        let beside = |lane: usize| free.get(lane).copied().unwrap_or(0);
        let immobile =
            turned & !(beside(lane.wrapping_sub(1)) | beside(lane + 1) | free[lane] >> 1);
        at_least[rules.spins.when_immobile(piece) as usize] |= immobile;
        if piece == Piece::T {
            let corners = [(0, 2), (2, 2), (2, 0), (0, 0)];
            let [a, b, c, d] =
                [0, 1, 2, 3].map(|index| board.filled(lane, corners[(facing + index) % 4]));
            let three = turned & (a & b & (c | d) | c & d & (a | b));
            at_least[Spin::Mini as usize] |= three;
            at_least[Spin::Full as usize] |= three & (a & b | self.by_upgrading_kick[facing][lane]);
        }
        let [any, mini, full] = at_least;
        [any & !mini & !full, mini & !full, full]
    }
}

fn raise(rows: u64, up: i8) -> u64 {
    if up >= 0 { rows << up } else { rows >> -up }
}

/// Extends `rows` downwards through `free`.
fn fall(mut rows: u64, mut free: u64) -> u64 {
    for step in [1, 2, 4, 8, 16, 32] {
        rows |= free & rows >> step;
        free &= free >> step;
    }
    rows
}

/// Calls `found` once for each set of cells that the piece at `start` can come to rest in, with the
/// best spin that it can have there. Gravity is taken to leave time for any path.
pub(crate) fn for_each_placement(
    rules: &PieceRules,
    board: &Columns,
    start: Placement,
    mut found: impl FnMut(Placement, Spin),
) {
    let (piece, walled) = (start.piece, Walled::new(board));
    let free = Facing::ALL.map(|facing| {
        let cells = piece.cells(facing);
        std::array::from_fn(|lane| {
            !cells.iter().fold(0, |blocked, &cell| blocked | walled.filled(lane, cell))
        })
    });
    let none = [[0; LANES]; 4];
    let mut flood =
        Flood { free, reached: none, by_turn: none, by_upgrading_kick: none, pending: 0 };
    let height = board.height();
    if i32::from(start.y) >= height + 2 && start.y < HEIGHT as i8 - 4 {
        // In open air every facing and column is in reach, which saves most of the flooding.
        let sky = !0 << (height + i32::from(MARGIN));
        for (facing, lanes) in free.iter().enumerate() {
            for (lane, &rows) in lanes.iter().enumerate() {
                flood.add(facing, lane, fall(rows & sky, rows));
            }
        }
    } else {
        flood.add(start.facing as usize, (start.x + MARGIN) as usize, 1 << (start.y + MARGIN));
    }
    while flood.pending != 0 {
        let index = flood.pending.trailing_zeros() as usize;
        flood.pending &= flood.pending - 1;
        flood.spread(rules, piece, index / LANES, index % LANES);
    }

    // Facings that cover the same cells are folded into one before anything is reported.
    let mut by_spin = [none; 3];
    for facing in 0..4 {
        let (twin, right, up) = first_twin(piece, facing);
        for lane in (0..LANES).filter(|&lane| flood.reached[facing][lane] != 0) {
            for (spin, rows) in
                flood.resting(rules, &walled, piece, facing, lane).into_iter().enumerate()
            {
                by_spin[spin][twin][lane.wrapping_add_signed(right.into())] |= raise(rows, up);
            }
        }
    }
    for facing in Facing::ALL {
        for lane in 0..LANES {
            let mut reported = 0;
            for (spin, positions) in
                [Spin::None, Spin::Mini, Spin::Full].into_iter().zip(&by_spin).rev()
            {
                let mut rows = positions[facing as usize][lane] & !reported;
                reported |= rows;
                while rows != 0 {
                    let (x, y) = (lane as i8 - MARGIN, rows.trailing_zeros() as i8 - MARGIN);
                    found(Placement { piece, facing, x, y }, spin);
                    rows &= rows - 1;
                }
            }
        }
    }
}

pub(crate) fn placements(
    rules: &PieceRules,
    board: &Columns,
    start: Placement,
    found: &mut Vec<(Placement, Spin)>,
) {
    for_each_placement(rules, board, start, |placement, spin| found.push((placement, spin)));
}

/// The first facing that has the same shape, and how its box is offset when the cells coincide.
fn first_twin(piece: Piece, facing: usize) -> (usize, i8, i8) {
    match (piece, facing) {
        (Piece::O, _) => (0, 0, 0),
        (Piece::I | Piece::S | Piece::Z, 2) => (0, 0, -1),
        (Piece::I | Piece::S | Piece::Z, 3) => (1, -1, 0),
        _ => (facing, 0, 0),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use counterstack_shared::rules::{Board, Preset};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::path;

    fn perft(rules: &PieceRules, board: Columns, queue: &[Piece]) -> u64 {
        let Some((&piece, rest)) = queue.split_first() else { return 1 };
        let mut count = 0;
        for_each_placement(
            rules,
            &board,
            rules.spawn(&Board::EMPTY, piece, false).unwrap(),
            |placement, _| {
                let mut next = board;
                next.lock(placement);
                count += perft(rules, next, rest);
            },
        );
        count
    }

    #[test]
    fn placement_counts_match_the_published_ones() {
        let queue = [Piece::I, Piece::O, Piece::L, Piece::J, Piece::S];
        let rules = Preset::Guideline.rules().pieces;
        let counts =
            [1, 2, 3, 4, 5].map(|depth| perft(&rules, Columns([0; WIDTH]), &queue[..depth]));
        assert_eq!(counts, [17, 153, 5266, 188_374, 3_497_187]);
    }

    fn cells(placement: Placement) -> BTreeSet<(i8, i8)> {
        placement.cells().into()
    }

    /// The same question, answered one move at a time by the game's own rules.
    fn by_the_rules(
        rules: &PieceRules,
        board: &Board,
        start: Placement,
    ) -> BTreeMap<BTreeSet<(i8, i8)>, Spin> {
        let (mut seen, mut open) = (BTreeSet::new(), vec![(start, Spin::None)]);
        let mut best = BTreeMap::new();
        while let Some((at, spin)) = open.pop() {
            if board.fits(at) && seen.insert((at, spin)) {
                open.extend(
                    [(-1, 0), (1, 0), (0, -1)].map(|(right, up)| (at.moved(right, up), Spin::None)),
                );
                let turned = rules.turns().iter().filter_map(|&turn| rules.turn(board, at, turn));
                open.extend(turned.map(|turned| (turned.placement, turned.spin)));
                if board.landing(at) == at {
                    let known = best.entry(cells(at)).or_insert(spin);
                    *known = spin.max(*known);
                }
            }
        }
        best
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn it_finds_what_the_rules_allow_and_each_has_a_path(
            rows in prop::collection::vec(any::<(u16, u16, bool)>(), 0..23),
            piece in prop::sample::select(&Piece::ALL),
            preset in prop::sample::select(Preset::ALL),
            sunk in any::<bool>(),
        ) {
            let rules = preset.rules().pieces;
            let board = Board::from_rows(rows.into_iter().map(|(a, b, dense)| (if dense { a } else { a & b }) & !(1 << (b % 10))));
            let spawned = rules.spawn(&board, piece, true).unwrap();
            let start = if sunk { board.landing(spawned) } else { spawned };
            let mut found = BTreeMap::new();
            for_each_placement(&rules, &Columns::from(&board), start, |placement, spin| {
                assert_eq!(found.insert(cells(placement), spin), None, "{placement:?} was found twice");
                assert!(path::find(&rules, &board, (start, Spin::None), (placement, spin)).is_some());
            });
            prop_assert_eq!(found, by_the_rules(&rules, &board, start));
        }
    }
}
