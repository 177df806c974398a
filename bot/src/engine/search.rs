//! A beam search through the visible queue and hold.

use std::cmp::Reverse;

use counterstack_shared::rules::{
    Blocking, Board, Clear, Piece, Placement, Rules, Streak, VISIBLE_HEIGHT,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Columns, Weights, for_each_placement};
use crate::{Move, View};

/// Worse than any position in which the player is still standing.
const TOPPED_OUT: i32 = -1_000_000;

/// How hard, and with what taste, to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    /// Pieces to look ahead, the current one included.
    pub(crate) depth: usize,
    /// Positions kept after each piece.
    pub(crate) width: usize,
    /// The most by which a first move is misjudged. A little keeps two copies of one opponent, who
    /// are dealt the same pieces, from mirroring each other for ever.
    pub(crate) misjudgement: i32,
    pub(crate) weights: Weights,
}

#[derive(Clone, Copy)]
struct Node {
    board: Columns,
    held: Option<Piece>,
    /// The index in the queue of the piece now in play.
    next: usize,
    streak: Streak,
    waiting: u32,
    /// Garbage that has risen. Its holes are not known, so it is height and nothing else.
    risen: u32,
    /// The worth of the locks so far.
    earned: i32,
    /// `earned`, plus the worth of the position.
    value: i32,
    first: Option<Move>,
}

impl Node {
    /// Equal for positions that differ only in how they were reached.
    fn identity(&self) -> u64 {
        let rest = [
            self.held.map_or(7, |piece| piece as u64),
            self.streak.combo.into(),
            self.streak.back_to_back.into(),
            self.risen.into(),
        ];
        let mix = |hash: u64, word: &u64| {
            (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        self.board.0.iter().chain(&rest).fold(0, mix)
    }
}

struct Search<'a> {
    rules: &'a Rules,
    view: &'a View,
    weights: &'a Weights,
    /// The piece in play, then the previews.
    queue: Vec<Piece>,
    /// Where each piece appears when nothing is in its way.
    spawns: [Placement; 7],
}

/// The best move, or `None` if the piece can go nowhere. The same arguments give the same move.
pub(crate) fn best_move(rules: &Rules, view: &View, style: &Style, seed: u64) -> Option<Move> {
    let spawn =
        |piece| rules.pieces.spawn(&Board::EMPTY, piece, false).expect("an empty board has room");
    let queue = [view.falling.piece].into_iter().chain(view.previews.iter().copied()).collect();
    let search =
        Search { rules, view, weights: &style.weights, queue, spawns: Piece::ALL.map(spawn) };
    let root = Node {
        board: Columns::from(&view.board),
        held: view.held,
        next: 0,
        streak: view.streak,
        waiting: view.waiting,
        risen: 0,
        earned: 0,
        value: 0,
        first: None,
    };
    let (mut beam, mut children) = (vec![root], Vec::new());
    for depth in 0..style.depth {
        children.clear();
        for node in beam.iter().filter(|node| node.value > TOPPED_OUT) {
            search.expand(node, &mut children);
        }
        if depth == 0 {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            for child in &mut children {
                let error = random.random_range(0..=style.misjudgement);
                (child.earned, child.value) = (child.earned - error, child.value - error);
            }
        }
        // With no way to go on, the last positions that had one are the best there is.
        if children.is_empty()
            || (depth > 0 && children.iter().all(|child| child.value <= TOPPED_OUT))
        {
            break;
        }
        keep_best(&children, style.width, &mut beam);
    }
    beam[0].first
}

/// Fills `beam` with the best distinct positions, best first.
fn keep_best(children: &[Node], width: usize, beam: &mut Vec<Node>) {
    let mut order: Vec<(Reverse<i32>, u32)> =
        children.iter().zip(0..).map(|(child, index)| (Reverse(child.value), index)).collect();
    // Holding makes most positions reachable in a few ways, so a few times the width is enough.
    if order.len() > 4 * width {
        order.select_nth_unstable(4 * width);
        order.truncate(4 * width);
    }
    order.sort_unstable();
    let mut seen = std::collections::HashSet::with_capacity(width);
    let distinct = order
        .into_iter()
        .map(|(_, index)| children[index as usize])
        .filter(|child| seen.insert(child.identity()));
    beam.clear();
    beam.extend(distinct.take(width));
}

impl Search<'_> {
    fn expand(&self, node: &Node, children: &mut Vec<Node>) {
        let at_root = node.first.is_none();
        let in_play = self.queue.get(node.next).copied();
        if let Some(piece) = in_play {
            let start = if at_root { Some(self.view.falling) } else { self.spawn(node, piece) };
            self.place(Node { next: node.next + 1, ..*node }, start, false, children);
        }
        let can_hold = if at_root { self.view.can_hold } else { self.rules.pieces.hold };
        // Past the last preview the held piece can still be played, for whatever comes.
        let (swapped, used) =
            node.held.map_or((self.queue.get(node.next + 1).copied(), 2), |held| (Some(held), 1));
        if let Some(piece) = swapped.filter(|&piece| can_hold && Some(piece) != in_play) {
            let start = if at_root {
                self.rules.pieces.spawn(&self.view.board, piece, false)
            } else {
                self.spawn(node, piece)
            };
            self.place(
                Node { held: in_play, next: node.next + used, ..*node },
                start,
                true,
                children,
            );
        }
    }

    fn spawn(&self, node: &Node, piece: Piece) -> Option<Placement> {
        Some(self.spawns[piece as usize]).filter(|&start| node.board.fits(start))
    }

    fn place(&self, before: Node, start: Option<Placement>, hold: bool, children: &mut Vec<Node>) {
        let Some(start) = start else { return };
        let (rules, multiplier) = (self.rules, self.rules.attack.multiplier_at(self.view.tick));
        for_each_placement(&rules.pieces, &before.board, start, |placement, spin| {
            let mut node = before;
            let lines = node.board.lock(placement).count_ones();
            let all_clear = lines > 0 && node.risen == 0 && node.board.height() == 0;
            let clear = Clear { lines, spin, all_clear, removed_garbage: false };
            let attack = rules.attack.attack(clear, node.streak, multiplier);
            node.streak = attack.streak;
            if rules.garbage.blocking != Blocking::None {
                node.waiting = node.waiting.saturating_sub(attack.lines());
            }
            if lines == 0 || rules.garbage.blocking != Blocking::Combo {
                let rising = node.waiting.min(rules.garbage.rows_per_lock);
                (node.waiting, node.risen) = (node.waiting - rising, node.risen + rising);
            }
            node.first.get_or_insert(Move { hold, placement, spin });
            node.earned += self.weights.lock(placement.piece, clear, &attack);
            let garbage = (node.risen + node.waiting).min(40) as i32;
            node.value = node.earned
                + self.weights.position(&node.board, garbage, node.streak.back_to_back > 0);

            let skyline = VISIBLE_HEIGHT as i32;
            let locked_out = rules.top_out.lock_out
                && i32::from(placement.bottom()) + before.risen as i32 >= skyline;
            let blocked = node.board.heights()[3..7]
                .iter()
                .any(|&height| height + node.risen as i32 > skyline);
            if locked_out || blocked {
                node.value += 2 * TOPPED_OUT * (1 + i32::from(locked_out));
            }
            children.push(node);
        });
    }
}
