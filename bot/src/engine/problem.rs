//! What stays fixed during one search: how a placement changes a position, and what that is worth.

use counterstack_shared::rules::{
    Blocking, Board, Clear, Fixed, HEIGHT, Piece, Placement, Rules, Spin, VISIBLE_HEIGHT,
};

use super::features::Prospect;
use super::network::{DISCOUNT, Sums};
use super::scout::{self, Survey};
use super::{Appraisal, Columns, Judge, Outlook, Position, Sight, Style, Temper, moves};
use crate::View;

/// No piece appears below this row, so a lower stack cannot block one.
const LOWEST_SPAWN_ROW: u8 = 19;
/// A rival whose stack and garbage add up to a height in this range can be finished off.
const DANGER_ZONE: std::ops::Range<u32> = 10..24;

/// A position that a plan leads to.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) position: Position,
    /// Lines that the plan has sent.
    pub(super) sent: u32,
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
    pub(super) attack: u32,
    cancelled: u32,
    pub(super) topped_out: bool,
}

/// What is the same for every placement of the nth piece.
struct Ply {
    /// The piece that the queue offers.
    piece: Option<Piece>,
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

pub(super) struct Problem {
    rules: Rules,
    judge: Judge,
    multiplier: Fixed,
    pub(super) lab: [f32; 6],
    plies: Vec<Ply>,
    /// Where each piece appears when nothing is in its way.
    spawns: [Placement; 7],
    rival_load: Option<u32>,
    pub(super) root: Node,
    pub(super) sees_garbage: bool,
}

impl Problem {
    pub(super) fn new(rules: &Rules, view: &View, style: &Style) -> Self {
        let garbage = view.garbage.as_deref().filter(|_| style.sight >= Sight::Garbage);
        let lines_after = |ticks: Option<u32>| {
            let threats = garbage.into_iter().flatten();
            let later = threats.filter(|threat| Some(threat.lands_in) > ticks);
            later.fold(0u32, |sum, threat| sum.saturating_add(threat.lines)).min(255) as u8
        };
        let travelling_at =
            |ply: usize| lines_after(Some(view.ticks_per_piece.saturating_mul(ply as u32)));

        let queue = [&[view.falling.piece], &view.previews[..]].concat();
        let mut outlook = Outlook::new(&queue, view.bag).with_deduction();
        let mut spare = view.held.filter(|_| rules.pieces.hold);
        if spare.is_none() && view.can_hold && !view.previews.is_empty() {
            (spare, outlook) = (Some(view.falling.piece), outlook.after(1));
        }

        let mut weight = 1.0;
        let ply = |index: usize| {
            let after = outlook.after(index + 1);
            let prospect = Prospect::new(&after, garbage.is_some());
            let (sums, next_weight) = match &style.judge {
                Judge::Network(network, temper) => {
                    (network.sums_for(&prospect), weight * DISCOUNT * temper.trust)
                }
                Judge::Habits(_) => (Sums::ZERO, weight),
            };
            Ply {
                piece: outlook.queue().get(index).copied(),
                travelling: [index, index + 1].map(travelling_at),
                weight: std::mem::replace(&mut weight, next_weight),
                outlook: after,
                prospect,
                sums,
            }
        };
        let position = Position {
            board: Columns::from(&view.board),
            spare,
            streak: view.streak,
            garbage_rows: view.garbage_rows,
            risen: 0,
            waiting: lines_after(None),
            landed: 0,
        };
        let spawn = |piece| rules.pieces.spawn(&Board::EMPTY, piece, false);
        Self {
            rules: rules.clone(),
            judge: style.judge.clone(),
            lab: style.lab,
            multiplier: rules.attack.multiplier_at(view.tick),
            plies: (0..outlook.queue().len().min(style.depth)).map(ply).collect(),
            spawns: Piece::ALL.map(|piece| spawn(piece).expect("an empty board has room")),
            rival_load: (view.rival.as_ref())
                .filter(|_| style.sight >= Sight::Rival)
                .map(|rival| rival.load),
            root: Node { position, sent: 0, worth: 0.0, banked: 0.0, first: 0 },
            sees_garbage: garbage.is_some(),
        }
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
        let piece = self.plies[ply].piece;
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
        Survey::new(from, self.plies[ply].piece)
    }

    /// Guesses the worth of each plan that one of `placements` would make of `from`.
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
                let scale = self.plies[ply].weight * self.lab[1] / scout::ONE;
                for guess in guesses {
                    let behind = best as f32 - *guess;
                    *guess = if behind > self.lab[3] * scout::ONE {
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
            Judge::Network(..) => self.lab[0] as usize,
            // With no scout, every placement of both pieces on offer must be.
            Judge::Habits(_) => 68,
        }
    }

    /// Locks the nth piece of a plan.
    #[inline]
    pub(super) fn step(&self, ply: usize, from: &Node, placement: Placement, spin: Spin) -> Step {
        let (rules, ply, mut node) = (&self.rules, &self.plies[ply], *from);
        let position = &mut node.position;
        if ply.piece != Some(placement.piece) {
            position.spare = ply.piece;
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
            node.sent += attack - cancelled;
        }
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
        Step { node, clear, attack, cancelled, topped_out }
    }

    /// The worth of the nth piece's attack by the network's own temper, and its forecasts after that.
    pub(super) fn appraise(&self, ply: usize, step: &Step) -> Option<(f32, Appraisal)> {
        let (Judge::Network(network, _), ply) = (&self.judge, &self.plies[ply]) else {
            return None;
        };
        let position = &step.node.position;
        let attack = network.temper.attack(step.attack, position.streak.combo);
        Some((attack, network.appraise(position, &ply.prospect, &ply.sums)))
    }

    /// The worth of a plan that ends with `step`, and how much of that it banks if it goes on.
    #[inline]
    pub(super) fn worth(&self, ply: usize, from: &Node, piece: Piece, step: &Step) -> (f32, f32) {
        let (ply, position) = (&self.plies[ply], &step.node.position);
        let (earned, standing, passing) = match &self.judge {
            Judge::Habits(habits) => {
                (habits.lock(piece, step.clear, step.attack), habits.position(position), 0.0)
            }
            Judge::Network(network, temper) => {
                let Appraisal { attack, danger } =
                    network.appraise(position, &ply.prospect, &ply.sums);
                let mut earned = 0.0;
                if step.attack > 0 {
                    earned = temper.attack(step.attack, position.streak.combo)
                        + temper.offset * step.cancelled as f32
                        + (self.peril(temper, step.node.sent) - self.peril(temper, from.sent));
                }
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

    /// The worth of the rival's plight once `sent` more lines reach them. In the danger zone it grows
    /// with the square, so that each line is worth more than the one before.
    fn peril(&self, temper: &Temper, sent: u32) -> f32 {
        let Some(load) = self.rival_load else { return 0.0 };
        let depth = (load + sent).min(DANGER_ZONE.end).saturating_sub(DANGER_ZONE.start);
        temper.pressure * sent as f32 + temper.finish * depth.pow(2) as f32 / 2.0
    }
}
