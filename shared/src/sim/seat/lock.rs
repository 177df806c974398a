//! A piece locking: its clear, its attack, the garbage that rises and the next piece.

use super::cards::LockFacts;
use super::{ExitCause, Seat};
use crate::Tick;
use crate::rules::{Attack, Clear, Fixed, Placement, Rules, VISIBLE_HEIGHT};
use crate::sim::card_blocks::Surface;
use crate::sim::drill_progress::Refill;
use crate::sim::history::PublicHistory;
use crate::sim::ledger::{Defence, LedgerEntry};
use crate::sim::{Falling, finesse};

/// A piece locking, with all that it caused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lock {
    /// Where the piece locked.
    pub placement: Placement,
    /// How far a hard drop took it.
    pub dropped_rows: u32,
    /// Bit y is set if row y was cleared.
    pub cleared_rows: u64,
    /// The kind of clear.
    pub clear: Clear,
    /// Its attack before cancelling.
    pub attack: Attack,
    /// How many lines of that cards added, or took away.
    pub boost: i32,
    /// Waiting lines that it cancelled.
    pub cancelled: u32,
    /// Lines that went out.
    pub sent: u32,
    /// Garbage rows that rose.
    pub risen: u32,
    pub(crate) ledger_entry: LedgerEntry,
}

impl Seat {
    pub(super) fn lock(
        &mut self,
        rules: &Rules,
        history: &PublicHistory,
        tick: Tick,
        falling: Falling,
        dropped_rows: u32,
    ) -> Lock {
        let placement = falling.placement();
        let horizon = self.horizon(rules, tick);
        if self.drill_progress.is_some() {
            self.stats.finesse_faults += u32::from(self.is_finesse_fault(rules, tick, placement));
        }
        self.hear(history, tick, horizon);
        let holes_before = self
            .runner
            .as_ref()
            .map(|_| Surface::of(self.stack.board()).holes);
        let rows = self.stack.lock(placement);
        let clear = Clear {
            lines: rows.mask.count_ones(),
            spin: falling.spin(),
            all_clear: self.stack.board().height() == 0,
            removed_garbage: rows.garbage > 0,
        };
        let multiplier = rules.attack.multiplier_at(tick);
        let mut attack = rules.attack.attack(clear, self.streak, multiplier);
        let streak_before = std::mem::replace(&mut self.streak, attack.streak);
        let earned = attack.lines();
        self.hold_used = false;
        let level = self.level(rules);
        self.stats.score += rules.score.points(clear, &attack, level);
        self.stats.pieces += 1;
        self.stats.lines += clear.lines;
        self.stats.garbage_cleared += rows.garbage;
        if let Some(holes_before) = holes_before {
            let facts = LockFacts {
                placement,
                holes_before,
                dropped_rows,
                garbage_rows: rows.garbage,
                clear,
                streak_before,
            };
            self.after_lock(facts, &mut attack, history, tick);
        }
        self.stats.attack += u64::from(attack.lines());

        let defence = match &mut self.runner {
            Some(runner) => runner.effects.take_defence(),
            None => Defence::default(),
        };
        let ledger_entry = LedgerEntry {
            tick,
            horizon,
            attack,
            cleared: clear.lines > 0,
            piece_index: self.stats.pieces - 1,
            defence,
        };
        let balance = match &mut self.script {
            Some(script) => {
                let holes = std::mem::take(&mut script.holes);
                self.ledger
                    .post_scripted(&rules.garbage, &ledger_entry, holes)
            }
            None => self.ledger.post(&rules.garbage, &ledger_entry),
        };
        let mut overflowed = false;
        for &hole in &balance.holes {
            overflowed |= self.stack.raise(hole);
        }
        self.outgoing.extend(&balance.outgoing);
        self.after_ledger_entry(&balance, history, tick);
        let refill = self.follow_drill(tick, clear);

        if self
            .drill_progress
            .as_ref()
            .is_some_and(|drill_progress| drill_progress.is_finished_by(&self.stats))
        {
            self.go_out(tick, ExitCause::Finished);
        } else if rules.top_out.lock_out
            && !self.is_scripted()
            && placement.bottom() >= VISIBLE_HEIGHT as i8
            && !self.is_rescued(history, tick)
        {
            self.go_out(tick, ExitCause::LockOut);
        } else if rules.top_out.push_out
            && (overflowed || refill.overflowed)
            && !self.is_rescued(history, tick)
        {
            self.go_out(tick, ExitCause::PushOut);
        } else {
            let next = self.bag.deal();
            self.spawn(rules, history, tick, next, rules.top_out.clutch);
        }
        Lock {
            placement,
            dropped_rows,
            cleared_rows: rows.mask,
            clear,
            attack,
            boost: attack.lines() as i32 - earned as i32,
            cancelled: balance.cancelled,
            sent: balance.outgoing.iter().sum(),
            risen: balance.holes.len() as u32 + refill.rows,
            ledger_entry,
        }
    }

    /// A drill's part in a lock: its next attack, and more rows to dig.
    fn follow_drill(&mut self, tick: Tick, clear: Clear) -> Refill {
        let Some(drill_progress) = &mut self.drill_progress else {
            return Refill::default();
        };
        let attack = drill_progress.attack_after_lock(self.stats.pieces);
        self.ledger.receive(tick, attack.as_slice(), 0, None);
        if clear.lines > 0 {
            return Refill::default();
        }
        drill_progress.refill(&mut self.stack, &self.stats)
    }

    /// From a row a tick, a piece is on the stack before it can be steered, so nothing is judged.
    fn is_finesse_fault(&self, rules: &Rules, tick: Tick, placement: Placement) -> bool {
        self.gravity(rules, tick) < Fixed::ONE
            && finesse::fewest_presses(&rules.pieces, self.stack.board(), placement)
                .is_some_and(|fewest| self.piece_presses > fewest)
    }
}
