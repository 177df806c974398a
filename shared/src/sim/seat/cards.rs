//! Where a seat meets its cards: what it tells them, and what they change.

use std::borrow::Cow;

use super::Seat;
use crate::cards::effect::{Fact, Stat, Trigger, Verb};
use crate::rules::{Attack, Block, Clear, Fixed, Placement, Rules, Spin, Streak};
use crate::sim::card_blocks::{self, Surface};
use crate::sim::card_effects::Modifier;
use crate::sim::card_runner::{Delivery, HeldCard, Moment};
use crate::sim::history::{
    CardEvent, CardEventKind, CardMessage, NO_PIECE, PublicHistory, Snapshot,
};
use crate::sim::ledger::{Balance, LedgerEntry};
use crate::{TICKS_PER_SECOND, Tick};

/// The latest modifier of one kind.
macro_rules! modifier {
    ($seat:expr, $kind:ident) => {
        $seat.runner.as_ref().and_then(|runner| {
            runner.effects.latest(|modifier| {
                if let Modifier::$kind(value) = modifier {
                    Some(value)
                } else {
                    None
                }
            })
        })
    };
}

/// What cards can ask about a lock.
pub(super) struct LockFacts {
    pub(super) placement: Placement,
    pub(super) holes_before: u32,
    pub(super) dropped_rows: u32,
    /// Those of the cleared rows that were garbage.
    pub(super) garbage_rows: u32,
    pub(super) clear: Clear,
    pub(super) streak_before: Streak,
}

impl Seat {
    /// The player's cards: first those that everyone holds.
    pub fn cards(&self) -> &[HeldCard] {
        self.runner.as_ref().map_or(&[], |runner| &runner.cards)
    }

    /// The lines of garbage that will be absorbed instead of rising.
    pub fn shield(&self) -> u32 {
        self.runner
            .as_ref()
            .map_or(0, |runner| runner.effects.shield)
    }

    /// What cards have changed for a time, oldest first. Each has the first tick without it, unless
    /// it lasts the round.
    pub fn modifiers(&self) -> impl Iterator<Item = (Modifier, Option<Tick>)> {
        let modifiers = self
            .runner
            .iter()
            .flat_map(|runner| runner.effects.modifiers());
        modifiers
            .map(|(modifier, until)| (modifier, Some(until).filter(|&until| until != Tick::MAX)))
    }

    /// `rules` with the gravity, lock delay, previews and hold that cards have given this player.
    pub fn rules_in_force<'a>(&self, rules: &'a Rules) -> Cow<'a, Rules> {
        let mut changed = Cow::Borrowed(rules);
        if let Some(speed) = self.forced_gravity() {
            let gravity = &mut changed.to_mut().gravity;
            gravity.rows_per_tick = speed;
            gravity.by_level = false;
            gravity.ramp = None;
        }
        let lock_delay = self.lock_delay(rules);
        if lock_delay != rules.lock.delay_ticks {
            changed.to_mut().lock.delay_ticks = lock_delay;
        }
        let previews = self.previews().len() as u32;
        if previews != rules.pieces.previews {
            changed.to_mut().pieces.previews = previews;
        }
        let hold = self.has_hold(rules);
        if hold != rules.pieces.hold {
            changed.to_mut().pieces.hold = hold;
        }
        changed
    }

    pub(super) fn forced_gravity(&self) -> Option<Fixed> {
        let per_tick = |rows: u32| (rows * Fixed::SCALE).div_ceil(TICKS_PER_SECOND);
        modifier!(self, Gravity).map(|rows| Fixed::from_millionths(per_tick(rows)))
    }

    pub(super) fn lock_delay(&self, rules: &Rules) -> Tick {
        modifier!(self, LockDelay).map_or(rules.lock.delay_ticks, |ms| ms * TICKS_PER_SECOND / 1000)
    }

    pub(super) fn has_hold(&self, rules: &Rules) -> bool {
        modifier!(self, Hold).unwrap_or(rules.pieces.hold)
    }

    pub(super) fn preview_count(&self) -> usize {
        modifier!(self, Previews).map_or(self.previews, |count| count as usize)
    }

    /// The tick before which this seat has needed news of the others.
    pub(crate) fn heard_to(&self) -> Tick {
        self.runner.as_ref().map_or(0, |runner| runner.heard_to)
    }

    /// The cards' part of a tick, which comes before gravity. Returns what it asked of the ledger.
    pub(crate) fn play_cards(
        &mut self,
        rules: &Rules,
        history: &PublicHistory,
        tick: Tick,
    ) -> Option<LedgerEntry> {
        self.falling()?;
        self.hear(history, tick, self.horizon(rules, tick));
        if (tick + 1).is_multiple_of(TICKS_PER_SECOND) {
            let second = CardEventKind::Second((tick + 1) / TICKS_PER_SECOND);
            self.react(CardEvent::new(second), history, tick);
        }
        self.take_forced_exit(tick);
        let effects = &mut self.runner.as_mut()?.effects;
        effects.expire(tick + 1);
        if !effects.is_cancelling() {
            return None;
        }
        let ledger_entry = LedgerEntry::cancelling(tick, effects.take_defence());
        self.ledger.post(&rules.garbage, &ledger_entry);
        Some(ledger_entry)
    }

    /// Takes in the messages that were sent before `horizon`.
    pub(super) fn hear(&mut self, history: &PublicHistory, tick: Tick, horizon: Tick) {
        let Some(runner) = self
            .runner
            .as_mut()
            .filter(|runner| runner.heard_to < horizon)
        else {
            return;
        };
        let unheard = runner.heard_to..horizon;
        runner.heard_to = horizon;
        for message in history.messages(runner.me, unheard) {
            match message {
                CardMessage::Event(event) => self.react(event, history, tick),
                CardMessage::Action(action) => {
                    if let Some(runner) = &mut self.runner {
                        runner.effects.take(action, tick);
                    }
                }
            }
        }
        self.take_pieces_and_points();
    }

    pub(super) fn react(&mut self, event: CardEvent, history: &PublicHistory, tick: Tick) {
        if self.awaits(&event) {
            let moment = Moment {
                tick,
                own: &self.snapshot(),
                aim: self.aim,
                history,
            };
            if let Some(runner) = &mut self.runner {
                runner.react(&event, moment);
            }
            self.take_pieces_and_points();
        }
    }

    /// Pieces, streaks and points, which need not wait for a lock.
    fn take_pieces_and_points(&mut self) {
        let shown = self.preview_count();
        let Some(runner) = &mut self.runner else {
            return;
        };
        for verb in runner.effects.pieces.drain(..) {
            match verb {
                Verb::Put(piece, next) => self.bag.insert(if next { 0 } else { shown }, piece),
                Verb::Change(piece) => {
                    self.bag.deal();
                    self.bag.insert(0, piece);
                }
                Verb::Skip => _ = self.bag.deal(),
                Verb::Stash(piece) => self.held = piece,
                _ => {}
            }
        }
        for (streak, shown) in [
            (&mut self.streak.combo, runner.effects.combo.take()),
            (&mut self.streak.back_to_back, runner.effects.chain.take()),
        ] {
            // The screen does not count the first clear.
            *streak = shown.map_or(*streak, |shown| shown + u32::from(shown > 0));
        }
        let points = std::mem::take(&mut runner.effects.points);
        self.stats.score = self.stats.score.saturating_add_signed(points);
    }

    /// A lock, before its attack is spent.
    pub(super) fn after_lock(
        &mut self,
        facts: LockFacts,
        attack: &mut Attack,
        history: &PublicHistory,
        tick: Tick,
    ) {
        let LockFacts {
            clear,
            placement,
            streak_before: before,
            ..
        } = facts;
        // Streaks are counted as the screen shows them, where the first clear makes none.
        let ended = |before: u32, after: u32| {
            if after == 0 {
                before.saturating_sub(1)
            } else {
                0
            }
        };
        let ended_combo = ended(before.combo, self.streak.combo);
        let ended_chain = ended(before.back_to_back, self.streak.back_to_back);
        let Some(runner) = &mut self.runner else {
            return;
        };
        let taken = tick - std::mem::replace(&mut runner.locked_at, tick);
        runner.drought += u32::from(clear.lines == 0);
        let spin = clear.spin != Spin::None;
        let seen_by_all = |kind| {
            CardEvent::new(kind)
                .with(Fact::Rows, clear.lines)
                .with(Fact::Lines, attack.lines())
                .with(Fact::Piece, placement.piece as u32)
        };
        if spin || clear.lines > 0 {
            self.announce(seen_by_all(CardEventKind::OpponentLock { spin }));
        }
        let kind = CardEventKind::Lock {
            pieces: self.stats.pieces,
            spin,
            all_clear: clear.all_clear,
            holes: Surface::of(self.stack.board())
                .holes
                .cmp(&facts.holes_before),
        };
        let leftmost = placement.cells().into_iter().map(|(x, _)| x).min();
        let event = seen_by_all(kind)
            .with(Fact::Dug, facts.garbage_rows)
            .with(Fact::Drop, facts.dropped_rows)
            .with(Fact::Length, ended_combo.max(ended_chain))
            .with(Fact::Column, leftmost.unwrap_or(0) as u32 + 1)
            .with(Fact::Landing, placement.bottom() as u32 + 1)
            .with(Fact::Presses, self.piece_presses)
            .with(Fact::Taken, taken.saturating_mul(1000) / TICKS_PER_SECOND);
        self.react(event, history, tick);
        if clear.lines > 0
            && let Some(runner) = &mut self.runner
        {
            runner.effects.adjust(attack);
            runner.drought = 0;
        }
    }

    /// A lock, once its garbage has risen.
    pub(super) fn after_ledger_entry(
        &mut self,
        balance: &Balance,
        history: &PublicHistory,
        tick: Tick,
    ) {
        let Some(runner) = &mut self.runner else {
            return;
        };
        runner.effects.shield -= balance.shielded;
        // These two depend on attacks that may still be unheard of, so they come back as messages.
        let sent = balance.outgoing.iter().sum();
        for (trigger, lines) in [
            (Trigger::Cancelled, balance.cancelled),
            (Trigger::Sent, sent),
        ] {
            if lines > 0 {
                let message = CardMessage::Event(CardEvent::of(trigger).with(Fact::Lines, lines));
                runner.outbox.push((runner.me, Delivery::Message(message)));
            }
        }
        if balance.shielded > 0 {
            let broke = runner.effects.shield == 0;
            let absorbed = CardEvent::new(CardEventKind::Absorbed { broke });
            self.react(absorbed.with(Fact::Lines, balance.shielded), history, tick);
        }
        if let rows @ 1.. = balance.holes.len() as u32 {
            let rise = CardEvent::of(Trigger::Rise).with(Fact::Rows, rows);
            self.react(rise.sent_by(balance.sender, 0), history, tick);
        }
        self.move_rows();
    }

    pub(super) fn move_rows(&mut self) {
        let Some(runner) = &mut self.runner else {
            return;
        };
        for (verb, count) in runner.effects.rows.drain(..) {
            card_blocks::apply(&mut self.stack, verb, count);
        }
    }

    /// Gives cards their chance as the player is about to top out. Returns whether they lowered the stack.
    pub(super) fn is_rescued(&mut self, history: &PublicHistory, tick: Tick) -> bool {
        let waiting = |seat: &Self| seat.runner.as_ref().map(|it| it.effects.rows.len());
        let before = waiting(self);
        let height = self.stack.board().height();
        self.react(CardEvent::of(Trigger::TopOut), history, tick);
        if waiting(self) > before {
            self.move_rows();
        }
        self.stack.board().height() < height
    }

    /// Tells the opponents' cards of a move, which they hear of a travel time later.
    pub(super) fn announce(&mut self, event: CardEvent) {
        if let Some(runner) = &mut self.runner {
            runner.outbox.push((runner.me, Delivery::Move(event)));
        }
    }

    /// Ends the player's match if a card has said so.
    pub(super) fn take_forced_exit(&mut self, tick: Tick) {
        let forced_exit = self
            .runner
            .as_ref()
            .and_then(|runner| runner.effects.forced_exit);
        if let Some(cause) = forced_exit.filter(|_| self.exit().is_none()) {
            self.go_out(tick, cause);
        }
    }

    pub(in crate::sim) fn snapshot(&self) -> Snapshot {
        let board = self.stack.board();
        let mut snapshot = Snapshot::default();
        let height = board.height();
        let surface = Surface::of(board);
        let drought = self.runner.as_ref().map_or(0, |runner| runner.drought);
        let rows = self.stack.blocks()[..height].iter();
        let garbage_rows = rows
            .filter(|row| row.contains(&Some(Block::Garbage)))
            .count();
        for (stat, value) in [
            (Stat::Height, height as u64),
            (Stat::Holes, surface.holes.into()),
            (Stat::Garbage, garbage_rows as u64),
            (Stat::Waiting, self.ledger.waiting()),
            (Stat::Shield, self.shield().into()),
            (Stat::Combo, self.streak.combo.saturating_sub(1).into()),
            (
                Stat::Chain,
                self.streak.back_to_back.saturating_sub(1).into(),
            ),
            (Stat::Pieces, self.stats.pieces.into()),
            (Stat::Rows, self.stats.lines.into()),
            (Stat::Attack, self.stats.attack),
            (Stat::Score, self.stats.score),
            (Stat::Bumps, surface.bumps()),
            (Stat::Well, surface.well()),
            (Stat::Drought, drought.into()),
            (Stat::Cards, self.cards().len() as u64),
        ] {
            snapshot.stats[stat as usize] = value.try_into().unwrap_or(i32::MAX);
        }
        for (stat, piece) in [
            (Stat::Held, self.held),
            (Stat::Next, self.previews().first().copied()),
        ] {
            snapshot.stats[stat as usize] = piece.map_or(NO_PIECE, |piece| piece as i32);
        }
        snapshot.standing = self.exit().is_none();
        snapshot.received = self.ledger.totals().received.try_into().unwrap_or(u32::MAX);
        snapshot
    }
}
