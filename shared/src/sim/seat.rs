//! One player's side of a match. Within a tick a seat touches nothing but itself.

mod cards;
mod lock;
mod script;

pub use lock::Lock;
use script::Script;

use super::action::{Action, Aim, MAX_LATE_TICKS, Stroke};
use super::bag::Bag;
use super::card_runner::{CardRunner, Delivery};
use super::drill_progress::DrillProgress;
use super::falling::Falling;
use super::finesse;
use super::history::{CardEvent, PublicHistory, Rank};
use super::ledger::{Ledger, LedgerEntry};
use super::setup::Setup;
use crate::Tick;
use crate::cards::effect::{Fact, Trigger};
use crate::rules::score::{HARD_DROP_POINTS_PER_ROW, SOFT_DROP_POINTS_PER_ROW};
use crate::rules::{Fixed, HEIGHT, Piece, Rules, Stack, Streak};

/// One player's board, pieces, garbage and figures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    stack: Stack,
    state: State,
    bag: Bag,
    previews: usize,
    held: Option<Piece>,
    hold_used: bool,
    streak: Streak,
    stats: Stats,
    ledger: Ledger,
    aim: Aim,
    /// Set by [`Action::Late`], for this tick only.
    late_ticks: u8,
    /// Attacks made on this tick, which the match delivers when the tick ends.
    outgoing: Vec<u32>,
    /// Presses spent on the piece in play, as finesse counts them.
    piece_presses: u32,
    drill_progress: Option<Box<DrillProgress>>,
    runner: Option<Box<CardRunner>>,
    script: Option<Box<Script>>,
    /// The level that a script last gave, or 0.
    scripted_level: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum State {
    Playing(Falling),
    Out(Exit),
}

/// When and why a player left the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    /// The tick on which it happened.
    pub tick: Tick,
    /// What happened.
    pub cause: ExitCause,
}

/// The ways to leave a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitCause {
    /// A new piece had no room.
    BlockOut,
    /// A piece locked wholly above the skyline.
    LockOut,
    /// Garbage pushed a block off the top.
    PushOut,
    /// The player gave up, or was gone.
    Forfeit,
    /// The player reached the goal of a drill or of a card, which is a win.
    Finished,
    /// A card knocked the player out.
    Card,
}

impl ExitCause {
    /// Whether the stack itself ended the player's match.
    pub fn is_a_top_out(self) -> bool {
        matches!(self, Self::BlockOut | Self::LockOut | Self::PushOut)
    }
}

/// A player's running figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Pieces locked.
    pub pieces: u32,
    /// Rows cleared.
    pub lines: u32,
    /// Those of them that were garbage.
    pub garbage_cleared: u32,
    /// Lines of attack, whether they cancelled or were sent.
    pub attack: u64,
    /// Points.
    pub score: u64,
    /// Keys pressed, not counting repeats.
    pub(crate) presses: u32,
    /// Pieces that took more presses than they needed. They are counted only in a drill.
    pub finesse_faults: u32,
    /// Whether the player has had a hint or an undo.
    pub assisted: bool,
}

/// What an action did.
pub(crate) enum Effect {
    Nothing,
    Done,
    Locked(Lock),
}

impl Seat {
    pub(super) fn new(
        setup: &Setup,
        index: usize,
        runner: Option<CardRunner>,
        history: &PublicHistory,
    ) -> Self {
        let rules = setup.rules();
        let player = &setup.players()[index];
        let given = setup.import().map(|import| &import.bags[index][..]);
        let mut bag = Bag::new(setup.seed(), player.deal, given);
        let mut stack = Stack::EMPTY;
        let mut held = None;
        let mut drill_progress = None;
        if let Some(drill) = setup.drill() {
            stack = Stack::from_blocks(&drill.board);
            held = drill.held;
            bag.lead_with(&drill.queue);
            drill_progress = Some(Box::new(DrillProgress::new(drill, setup.seed())));
        }
        if let Some(drill_progress) = &mut drill_progress {
            drill_progress.refill(&mut stack, &Stats::default());
        }
        let mut seat = Self {
            stack,
            state: State::Out(Exit {
                tick: 0,
                cause: ExitCause::BlockOut,
            }),
            bag,
            previews: rules.pieces.previews as usize,
            held: held.filter(|_| rules.pieces.hold),
            hold_used: false,
            streak: setup.drill().map(|drill| drill.streak).unwrap_or_default(),
            stats: Stats::default(),
            ledger: Ledger::new(setup.seed(), player.key),
            aim: Aim::default(),
            late_ticks: 0,
            outgoing: Vec::new(),
            piece_presses: 0,
            drill_progress,
            runner: runner.map(Box::new),
            script: setup.import().map(|_| Box::default()),
            scripted_level: 0,
        };
        seat.react(CardEvent::of(Trigger::RoundStart), history, 0);
        seat.move_rows();
        let first = seat.bag.deal();
        seat.spawn(rules, history, 0, first, false);
        seat
    }

    /// The locked blocks.
    pub fn stack(&self) -> &Stack {
        &self.stack
    }

    /// The piece in play, unless the player is out.
    pub fn falling(&self) -> Option<&Falling> {
        match &self.state {
            State::Playing(falling) => Some(falling),
            State::Out(_) => None,
        }
    }

    /// When and why the player went out, if they have.
    pub fn exit(&self) -> Option<Exit> {
        match self.state {
            State::Playing(_) => None,
            State::Out(exit) => Some(exit),
        }
    }

    /// The coming pieces that the player may see.
    pub fn previews(&self) -> &[Piece] {
        self.bag.preview(self.preview_count())
    }

    /// The pieces left in the bag after the previews, which a player who counts would know. There
    /// is at least one, and their order here is not the order in which they come.
    pub fn rest_of_bag(&self) -> impl Iterator<Item = Piece> {
        self.bag.rest_after(self.preview_count())
    }

    /// The piece put aside.
    pub fn held(&self) -> Option<Piece> {
        self.held
    }

    /// Whether hold has been used since the last lock.
    pub fn hold_used(&self) -> bool {
        self.hold_used
    }

    /// The combo and the back-to-back chain.
    pub fn streak(&self) -> Streak {
        self.streak
    }

    /// The running figures.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The level, which multiplies points and may set gravity.
    pub fn level(&self, rules: &Rules) -> u32 {
        let by_lines = if self.is_scripted() {
            1
        } else {
            rules.score.level(self.stats.lines)
        };
        by_lines.max(self.scripted_level.into())
    }

    /// The garbage account.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The height of the stack with all the garbage that waits for it.
    pub fn load(&self) -> u64 {
        self.stack.board().height() as u64 + self.ledger.waiting()
    }

    /// How this player's attacks choose a target.
    pub fn aim(&self) -> Aim {
        self.aim
    }

    /// The presses spent on the piece in play, as finesse counts them.
    pub fn piece_presses(&self) -> u32 {
        self.piece_presses
    }

    /// The piece in play and every one after it, seen or not. No player may be told of it.
    pub fn coming(&self) -> Option<impl Iterator<Item = Piece>> {
        let first = self.falling()?.placement().piece;
        let mut bag = self.bag.clone();
        Some(std::iter::once(first).chain(std::iter::repeat_with(move || bag.deal())))
    }

    pub(crate) fn is_drilling(&self) -> bool {
        self.drill_progress.is_some()
    }

    pub(crate) fn act(
        &mut self,
        rules: &Rules,
        history: &PublicHistory,
        tick: Tick,
        action: Action,
    ) -> Effect {
        let may_hold = matches!(action, Action::Hold) && !self.hold_used && self.has_hold(rules);
        let State::Playing(falling) = &mut self.state else {
            return Effect::Nothing;
        };
        let board = self.stack.board();
        self.stats.presses += u32::from(action.is_press());
        self.piece_presses += finesse::presses(action);
        let done = match action {
            Action::Shift(side, _) => falling.shift(board, &rules.lock, side as i8),
            Action::Turn(turn) => falling.turn(board, rules, turn),
            // The script says when the piece then moves.
            Action::SoftDrop(Stroke::Press) if self.script.is_some() => false,
            Action::SoftDrop(_) | Action::SonicDrop(_) => {
                let most = if matches!(action, Action::SoftDrop(_)) {
                    1
                } else {
                    HEIGHT as u32
                };
                let rows = falling.descend(board, most);
                self.stats.score += u64::from(rows) * SOFT_DROP_POINTS_PER_ROW;
                rows > 0
            }
            Action::HardDrop => {
                let rows = falling.descend(board, HEIGHT as u32);
                self.stats.score += u64::from(rows) * HARD_DROP_POINTS_PER_ROW;
                let landed = *falling;
                return Effect::Locked(self.lock(rules, history, tick, landed, rows));
            }
            Action::Hold if may_hold => {
                let piece = falling.placement().piece;
                let next = self.held.replace(piece).unwrap_or_else(|| self.bag.deal());
                self.hold_used = true;
                let held = CardEvent::of(Trigger::Hold).with(Fact::Piece, piece as u32);
                self.react(held, history, tick);
                self.announce(CardEvent::of(Trigger::OpponentHold).with(Fact::Piece, piece as u32));
                self.spawn(rules, history, tick, next, rules.top_out.clutch);
                true
            }
            Action::Hold => false,
            Action::Aim(aim) => std::mem::replace(&mut self.aim, aim) != aim,
            Action::Late(ticks) => {
                self.late_ticks = ticks.min(MAX_LATE_TICKS);
                true
            }
            Action::Helped(_) => {
                self.stats.assisted = true;
                true
            }
            Action::Scripted(step) => return self.follow(rules, history, tick, step),
            Action::Forfeit => {
                self.go_out(tick, ExitCause::Forfeit);
                true
            }
        };
        if done { Effect::Done } else { Effect::Nothing }
    }

    /// Ends this seat's part of a tick with gravity and lock delay.
    #[inline]
    pub(crate) fn finish_tick(
        &mut self,
        rules: &Rules,
        history: &PublicHistory,
        tick: Tick,
    ) -> Option<Lock> {
        let mut lock = None;
        let (gravity, delay) = match self.runner {
            None => (self.usual_gravity(rules, tick), rules.lock.delay_ticks),
            Some(_) => self.fall_with_cards(rules, tick),
        };
        if let State::Playing(falling) = &mut self.state
            && self.script.is_none()
            && falling.tick(self.stack.board(), &rules.lock, gravity, delay)
        {
            let rested = *falling;
            lock = Some(self.lock(rules, history, tick, rested, 0));
        }
        self.late_ticks = 0;
        if let Some(drill_progress) = self
            .drill_progress
            .as_ref()
            .filter(|_| self.exit().is_none())
        {
            self.ledger
                .receive(tick, &drill_progress.attacks_after_tick(tick), 0, None);
            if drill_progress.ends_with(tick) {
                self.go_out(tick, ExitCause::Finished);
            }
        }
        lock
    }

    fn gravity(&self, rules: &Rules, tick: Tick) -> Fixed {
        self.forced_gravity()
            .unwrap_or_else(|| self.usual_gravity(rules, tick))
    }

    fn usual_gravity(&self, rules: &Rules, tick: Tick) -> Fixed {
        rules.gravity.at(tick, self.level(rules))
    }

    /// Gravity and lock delay, in a match with cards.
    #[cold]
    fn fall_with_cards(&self, rules: &Rules, tick: Tick) -> (Fixed, u32) {
        (self.gravity(rules, tick), self.lock_delay(rules))
    }

    /// What was sent before the tick that this returns has reached the player.
    fn horizon(&self, rules: &Rules, tick: Tick) -> Tick {
        rules
            .garbage
            .horizon(tick)
            .saturating_sub(self.late_ticks.into())
    }

    fn spawn(
        &mut self,
        rules: &Rules,
        history: &PublicHistory,
        tick: Tick,
        piece: Piece,
        clutch: bool,
    ) {
        self.piece_presses = 0;
        let clutch = clutch && self.streak.combo > 0;
        let mut room = rules.pieces.spawn(self.stack.board(), piece, clutch);
        if room.is_none() && self.is_rescued(history, tick) {
            room = rules.pieces.spawn(self.stack.board(), piece, clutch);
        }
        self.state = match room {
            Some(placement) => State::Playing(Falling::new(placement, rules.pieces.spawn)),
            None => State::Out(Exit {
                tick,
                cause: ExitCause::BlockOut,
            }),
        };
        if self.runner.is_some() && self.exit().is_none() {
            let spawned = CardEvent::of(Trigger::Spawn).with(Fact::Piece, piece as u32);
            self.react(spawned, history, tick);
            self.take_forced_exit(tick);
        }
    }

    /// Puts the piece in play back where it appeared, with hold free.
    pub(super) fn start_piece_afresh(&mut self, rules: &Rules) {
        let Some(piece) = self.falling().map(|falling| falling.placement().piece) else {
            return;
        };
        let clutch = rules.top_out.clutch && self.streak.combo > 0;
        if let Some(placement) = rules.pieces.spawn(self.stack.board(), piece, clutch) {
            self.state = State::Playing(Falling::new(placement, rules.pieces.spawn));
        }
        self.hold_used = false;
        self.piece_presses = 0;
    }

    pub(super) fn go_out(&mut self, tick: Tick, cause: ExitCause) {
        self.state = State::Out(Exit { tick, cause });
    }

    pub(super) fn take_outgoing(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.outgoing)
    }

    pub(super) fn take_deliveries(&mut self) -> Vec<(Rank, Delivery)> {
        self.runner
            .as_mut()
            .map(|runner| std::mem::take(&mut runner.outbox))
            .unwrap_or_default()
    }

    /// For a seat that runs ahead, whose attacks and card messages the settled match will deliver.
    pub(crate) fn discard_outgoing(&mut self) {
        self.take_outgoing();
        self.take_deliveries();
    }

    pub(super) fn awaits(&self, event: &CardEvent) -> bool {
        self.runner
            .as_ref()
            .is_some_and(|runner| runner.awaits(event))
    }

    pub(super) fn receive(
        &mut self,
        tick: Tick,
        parts: &[u32],
        crossed: u32,
        sender: Option<Rank>,
    ) {
        self.ledger.receive(tick, parts, crossed, sender);
    }

    pub(super) fn count_sent_by_card(&mut self, lines: u32) {
        self.ledger.count_sent_by_card(lines);
    }

    /// Recomputes the ledger from that of `settled`, an earlier state of this seat that knows of
    /// more attacks, and the postings made since. The board is not touched, and need not be.
    pub(crate) fn rebase_ledger<'a>(
        &mut self,
        rules: &Rules,
        settled: &Self,
        since: impl IntoIterator<Item = &'a LedgerEntry>,
    ) {
        self.ledger.clone_from(&settled.ledger);
        for ledger_entry in since {
            self.ledger.post(&rules.garbage, ledger_entry);
        }
    }
}

#[cfg(test)]
mod tests;
