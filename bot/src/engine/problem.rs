//! What stays fixed during one search: how a placement changes a position, and what that is worth.

use std::sync::Arc;

use counterstack_shared::Tick;
use counterstack_shared::rules::{
    Blocking, Board, Clear, Fixed, HEIGHT, Piece, Placement, Rules, Spin, VISIBLE_HEIGHT,
};

use super::features::Prospect;
use super::network::{DISCOUNT, Sums};
use super::scout::{self, Survey};
use super::temper::Blow;
use super::{Appraisal, Columns, Judge, Outlook, Position, Sight, Style, moves};
use crate::{PieceSet, Threat, View};

/// No piece appears below this row, so a lower stack cannot block one.
const LOWEST_SPAWN_ROW: u8 = 19;

/// Plans that the network judges for each that is extended.
const BREADTH: usize = 6;
/// The lines that a placement is guessed to lose for each factor of e by which the scout doubts it.
const DOUBT: f32 = 0.65;
/// A placement that it doubts by more factors than this is never judged.
const HOPELESS: f32 = 6.0;

/// A position that a plan leads to.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) position: Position,
    pub(super) worth: f32,
    /// The part of the plan's worth that later pieces cannot change.
    pub(super) banked: f32,
    /// The index of the plan's first move.
    pub(super) first: u16,
}

/// What a lock led to.
pub(super) struct Step {
    pub(super) node: Node,
    pub(super) clear: Clear,
    pub(super) blow: Blow,
    pub(super) topped_out: bool,
}

/// What is the same for every placement of the nth piece.
#[derive(Clone)]
struct Ply {
    /// The piece that the queue offers.
    piece: Piece,
    /// Lines of the garbage meter that are still travelling when it locks, and when the next does.
    travelling: [u8; 2],
    /// How much it counts, beside the first piece.
    weight: f32,
    /// The pieces after it.
    outlook: Outlook,
    prospect: Prospect,
    /// The network's sums for `prospect`.
    sums: Sums,
}

#[derive(Clone)]
pub(super) struct Problem {
    rules: Arc<Rules>,
    /// How much is both in view and heeded.
    pub(super) sight: Sight,
    threats: Arc<[Threat]>,
    ticks_per_piece: Tick,
    /// The pieces that the queue offers.
    outlook: Outlook,
    judge: Judge,
    multiplier: Fixed,

    plies: Vec<Ply>,
    /// Where each piece appears when nothing is in its way.
    spawns: [Placement; 7],

    pub(super) root: Node,
}

impl Problem {
    pub(super) fn new(rules: &Rules, view: &View, style: &Style) -> Self {
        let garbage = view.garbage.as_deref().filter(|_| style.sight >= Sight::Garbage);
        let (sight, plight) = match view.rival.as_ref().filter(|_| style.sight == Sight::Rival) {
            Some(rival) => (Sight::Rival, rival.plight.eased()),
            None if garbage.is_some() => (Sight::Garbage, view.hunch),
            None => (Sight::Board, view.hunch),
        };
        let threats: Arc<[Threat]> = garbage.unwrap_or_default().into();
        let queue = [&[view.falling.piece], &view.previews[..]].concat();
        let mut outlook = Outlook::new(&queue, view.bag).with_deduction();
        let mut spare = view.held.filter(|_| rules.pieces.hold);
        if spare.is_none() && view.can_hold && !view.previews.is_empty() {
            (spare, outlook) = (Some(view.falling.piece), outlook.after(1));
        }

        let position = Position {
            board: Columns::from(&view.board),
            spare,
            streak: view.streak,
            garbage_rows: view.garbage_rows,
            risen: 0,
            waiting: lines_of(threats.iter()),
            landed: 0,
            plight,
        };
        let spawn = |piece| rules.pieces.spawn(&Board::EMPTY, piece, false);
        let mut problem = Self {
            rules: Arc::new(rules.clone()),
            sight,
            threats,
            ticks_per_piece: view.ticks_per_piece,
            outlook,
            judge: style.judge.clone(),

            multiplier: rules.attack.multiplier_at(view.tick),
            plies: Vec::new(),
            spawns: Piece::ALL.map(|piece| spawn(piece).expect("an empty board has room")),
            root: Node { position, worth: 0.0, banked: 0.0, first: 0 },
        };
        problem.plies = problem.plies_of(&outlook).take(style.depth).collect();
        problem
    }

    /// The same problem, with `drawn` known to come after the queue.
    pub(super) fn continued(&self, drawn: &[Piece]) -> Self {
        let outlook = self.outlook.followed_by(drawn);
        Self { outlook, plies: self.plies_of(&outlook).collect(), ..self.clone() }
    }

    fn plies_of(&self, outlook: &Outlook) -> impl Iterator<Item = Ply> {
        let travelling_at = |ply: usize| {
            let ticks = self.ticks_per_piece.saturating_mul(ply as u32);
            lines_of(self.threats.iter().filter(|threat| threat.lands_in > ticks))
        };
        let mut weight = 1.0;
        outlook.queue().iter().enumerate().map(move |(index, &piece)| {
            let after = outlook.after(index + 1);
            let prospect = Prospect::new(&after, self.sight);
            let (sums, next_weight) = match &self.judge {
                Judge::Network(network, temper) => {
                    (network.sums_for(&prospect), weight * DISCOUNT * temper.trust)
                }
                Judge::Habits(_) => (Sums::ZERO, weight),
            };
            Ply {
                piece,
                travelling: [index, index + 1].map(travelling_at),
                weight: std::mem::replace(&mut weight, next_weight),
                outlook: after,
                prospect,
                sums,
            }
        })
    }

    /// Whether plans reach the end of the queue, and are judged well enough to be worth playing on.
    pub(super) fn has_futures(&self) -> bool {
        self.depth() == self.outlook.queue().len() && matches!(self.judge, Judge::Network(..))
    }

    /// The rest of the bag after the known pieces.
    pub(super) fn rest_of_bag(&self) -> Option<PieceSet> {
        self.outlook.bag
    }

    /// The worth of a plan that has no way to survive the nth piece.
    pub(super) fn worth_of_topping_out(&self, ply: usize, plan: &Node) -> f32 {
        let Judge::Network(_, temper) = &self.judge else { return f32::MIN };
        plan.banked - self.plies[ply].weight * temper.caution
    }

    /// How many pieces a plan can have.
    pub(super) fn depth(&self) -> usize {
        self.plies.len()
    }

    /// The pieces that are known to come after the nth.
    pub(super) fn outlook(&self, ply: usize) -> Outlook {
        self.plies[ply].outlook
    }

    /// Appends the placements of the piece in play, and then those of the one that a hold gives.
    pub(super) fn first_placements(&self, view: &View, found: &mut Vec<(Placement, Spin)>) {
        let position = &self.root.position;
        moves::placements(&self.rules.pieces, &position.board, view.falling, found);
        let swapped = view.held.or(view.previews.first().copied());
        let swapped = swapped.filter(|&piece| view.can_hold && piece != view.falling.piece);
        self.placements_of(swapped, position, found);
    }

    /// Appends the placements of the nth piece and of the spare.
    pub(super) fn placements(
        &self,
        ply: usize,
        from: &Position,
        found: &mut Vec<(Placement, Spin)>,
    ) {
        let piece = Some(self.plies[ply].piece);
        self.placements_of(piece, from, found);
        self.placements_of(from.spare.filter(|_| from.spare != piece), from, found);
    }

    fn placements_of(
        &self,
        piece: Option<Piece>,
        from: &Position,
        found: &mut Vec<(Placement, Spin)>,
    ) {
        if let Some(start) = piece.and_then(|piece| self.spawn(from, piece)) {
            moves::placements(&self.rules.pieces, &from.board, start, found);
        }
    }

    /// Where `piece` appears on the position's board, or `None` for a block out.
    #[inline]
    fn spawn(&self, position: &Position, piece: Piece) -> Option<Placement> {
        let (middle, risen) = (&position.board.0[3..7], position.risen);
        let in_the_way = middle.iter().fold(0, |any, column| any | column);
        let start = if risen < LOWEST_SPAWN_ROW && in_the_way >> (LOWEST_SPAWN_ROW - risen) == 0 {
            Some(self.spawns[piece as usize])
        } else {
            let clutch = self.rules.top_out.clutch && position.streak.combo > 0;
            self.rules.pieces.spawn(&position.board.raised(risen), piece, clutch)
        };
        start.map(|start| start.moved(0, -(risen as i8)))
    }

    /// The ground on which the scout weighs the placements of the nth piece and of the spare.
    #[inline]
    pub(super) fn survey(&self, ply: usize, from: &Position) -> Survey {
        Survey::new(from, Some(self.plies[ply].piece))
    }

    /// Guesses the worth of each plan that one of `placements` would make of `from`. A hopeless
    /// one is worth minus infinity.
    pub(super) fn guess(
        &self,
        ply: usize,
        from: &Node,
        placements: &[(Placement, Spin)],
        guesses: &mut Vec<f32>,
    ) {
        let Judge::Network(network, _) = &self.judge else {
            return guesses.extend(placements.iter().map(|_| from.worth));
        };
        super::vector::widest(
            #[inline(always)]
            || {
                let survey = self.survey(ply, &from.position);
                guesses.resize(placements.len(), 0.0);
                let mut best = i32::MIN;
                for (guess, &(placement, spin)) in guesses.iter_mut().zip(placements) {
                    let promise = survey.promise(&network.signs, placement, spin);
                    (*guess, best) = (promise as f32, best.max(promise));
                }
                // The worth of a position already counts on the best move from it being found.
                let scale = self.plies[ply].weight * DOUBT / scout::ONE;
                for guess in guesses {
                    let behind = best as f32 - *guess;
                    *guess = if behind > HOPELESS * scout::ONE {
                        f32::NEG_INFINITY
                    } else {
                        from.worth - scale * behind
                    };
                }
            },
        );
    }

    /// How many plans are judged for each that is extended.
    pub(super) fn breadth(&self) -> usize {
        match &self.judge {
            Judge::Network(..) => BREADTH,
            // With no scout, every placement of both pieces on offer must be.
            Judge::Habits(_) => 68,
        }
    }

    /// Locks the nth piece of a plan.
    #[inline]
    pub(super) fn step(&self, ply: usize, from: &Node, placement: Placement, spin: Spin) -> Step {
        let (rules, ply, mut node) = (&self.rules, &self.plies[ply], *from);
        let position = &mut node.position;
        if ply.piece != placement.piece {
            position.spare = Some(ply.piece);
        }
        let rows = position.board.lock(placement);
        let mut clear = Clear { lines: 0, spin, all_clear: false, removed_garbage: false };
        let (mut attack, mut cancelled) = (0, 0);
        if rows == 0 {
            position.streak.combo = 0;
        } else {
            let garbage = (rows & ((1 << position.garbage_rows) - 1)).count_ones() as u8;
            position.garbage_rows -= garbage;
            clear.lines = rows.count_ones();
            clear.all_clear = position.risen == 0 && position.board.height() == 0;
            clear.removed_garbage = garbage > 0;
            let made = rules.attack.attack(clear, position.streak, self.multiplier);
            (attack, position.streak) = (made.lines(), made.streak);
            if rules.garbage.blocking != Blocking::None {
                cancelled = attack.min(position.waiting.into());
            }
            position.waiting -= cancelled as u8;
        }
        let (before, after) = (position.plight, position.plight.hit_by(attack - cancelled));
        let blow = Blow {
            lines: attack,
            cancelled,
            combo: position.streak.combo,
            plight: [before, after],
        };
        position.plight = after.eased();
        if rows == 0 || rules.garbage.blocking != Blocking::Combo {
            let landed = position.waiting.saturating_sub(ply.travelling[0]);
            let rising = rules.garbage.rows_per_lock.min(landed.into()) as u8;
            position.waiting -= rising;
            position.risen = position.risen.saturating_add(rising).min(HEIGHT as u8);
        }
        position.landed = position.waiting.saturating_sub(ply.travelling[1]);

        let bottom = placement.bottom() as usize + usize::from(from.position.risen);
        // An I is the piece most easily blocked, so it stands for one that is not yet known.
        let next = ply.outlook.queue().first().copied().unwrap_or(Piece::I);
        let topped_out = (rules.top_out.lock_out && bottom >= VISIBLE_HEIGHT)
            || self.spawn(position, next).is_none();
        Step { node, clear, blow, topped_out }
    }

    /// The worth of the nth piece's attack by the network's own temper, and its forecasts after that.
    pub(super) fn appraise(&self, ply: usize, step: &Step) -> Option<(f32, Appraisal)> {
        let (Judge::Network(network, _), ply) = (&self.judge, &self.plies[ply]) else {
            return None;
        };
        let position = &step.node.position;
        let attack = network.temper.worth(&step.blow, self.sight);
        Some((attack, network.appraise(position, &ply.prospect, &ply.sums)))
    }

    /// The worth of a plan that ends with `step`, and how much of that it banks if it goes on.
    #[inline]
    pub(super) fn worth(&self, ply: usize, from: &Node, piece: Piece, step: &Step) -> (f32, f32) {
        let (ply, position) = (&self.plies[ply], &step.node.position);
        let (earned, standing, passing) = match &self.judge {
            Judge::Habits(habits) => {
                (habits.lock(piece, step.clear, step.blow.lines), habits.position(position), 0.0)
            }
            Judge::Network(network, temper) => {
                let Appraisal { attack, danger } =
                    network.appraise(position, &ply.prospect, &ply.sums);
                let earned = temper.worth(&step.blow, self.sight);
                // The network knows only whether there is a chain, not what ending it would release.
                let charge = self.rules.attack.surge_charge(position.streak.back_to_back);
                let risk = temper.caution * danger;
                let standing = attack + charge as f32 - risk;
                (earned, standing, (1.0 - temper.trust) * standing - temper.wariness * risk)
            }
        };
        let total = |part| from.banked + ply.weight * (earned + part);
        (total(standing), total(passing))
    }
}

fn lines_of<'a>(threats: impl Iterator<Item = &'a Threat>) -> u8 {
    threats.map(|threat| u64::from(threat.lines)).sum::<u64>().min(u8::MAX.into()) as u8
}
