//! The CPU's hands: asking where a piece should go, and pressing the keys at a steady pace.

use std::sync::Arc;

use counterstack_shared::rules::{Board, Fixed, Rules};
use counterstack_shared::sim::{Action, Seat};
use counterstack_shared::{TICKS_PER_SECOND, Tick};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use crate::{Answer, Move, Opponent, Question, View, path};

/// From this gravity on, a piece would sink out of its path between two keys.
const HURRY_GRAVITY: Fixed = Fixed::from_millionths(100_000);
/// The longest pause between two keys, well inside any usual lock delay.
const MAX_KEY_GAP_TICKS: Tick = 9;

/// Somewhere that questions are answered: a thread, a worker, or the caller's own.
pub trait Mind {
    /// Hands over a question. An earlier one that is still unanswered may be dropped.
    fn ask(&mut self, question: Question);

    /// An answer, if one is ready.
    fn answer(&mut self) -> Option<Answer>;
}

/// Thinks on the spot, so that a match repeats exactly however fast the machine is.
#[derive(Debug, Default)]
pub struct Immediate(Option<Answer>);

impl Mind for Immediate {
    fn ask(&mut self, question: Question) {
        self.0 = Some(question.think());
    }

    fn answer(&mut self) -> Option<Answer> {
        self.0.take()
    }
}

/// What a plan was made for. Once that has changed, the plan is stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Situation {
    pieces: u32,
    board: Board,
    waiting: u64,
}

#[derive(Clone, Copy, Debug)]
enum Plan {
    Needed,
    Asked,
    Made(Move),
}

/// Plays one seat for one round, through the same actions as a person.
#[derive(Debug)]
pub struct Pilot<M> {
    mind: M,
    opponent: Opponent,
    rules: Arc<Rules>,
    random: Xoshiro256PlusPlus,
    serial: u64,
    situation: Option<Situation>,
    plan: Plan,
    /// When the current piece should drop, in fractional ticks so that any pace averages out.
    drop_at: f64,
    last_key_at: Tick,
}

impl<M: Mind> Pilot<M> {
    /// A pilot whose small variations in timing and judgement come from `seed`.
    pub fn new(opponent: Opponent, rules: &Rules, seed: u64, mind: M) -> Self {
        Self {
            mind,
            opponent,
            rules: Arc::new(rules.clone()),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            serial: 0,
            situation: None,
            plan: Plan::Needed,
            drop_at: 0.0,
            last_key_at: 0,
        }
    }

    /// The next action, if one is due. Apply it and call again, until there is none or one has no
    /// effect; then call again on a later tick. It never waits for the mind.
    pub fn poll(&mut self, seat: &Seat, tick: Tick) -> Option<Action> {
        let falling = seat.falling()?;
        self.notice(seat, tick);
        if matches!(self.plan, Plan::Needed) {
            self.ask(View::of(&self.rules, seat, tick, self.opponent.ticks_per_piece())?);
        }
        while let Some(answer) = self.mind.answer() {
            if answer.serial == self.serial {
                self.plan = Plan::Made(answer.choice?);
            }
        }
        let Plan::Made(choice) = self.plan else { return None };

        let keys = if choice.hold && !seat.hold_used() {
            // The path is not known until the other piece is out; most take about four keys.
            vec![Action::Hold; 4]
        } else {
            // Found afresh for every key, because gravity may have moved the piece since the last.
            let from = (falling.placement(), falling.spin());
            let found = path::find(
                &self.rules.pieces,
                seat.stack().board(),
                from,
                (choice.placement, choice.spin),
            );
            let Some(keys) = found else {
                self.ask(View::of(&self.rules, seat, tick, self.opponent.ticks_per_piece())?);
                return None;
            };
            keys
        };
        let drop_at = self.drop_at as Tick;
        let Some(&key) = keys.first() else { return (tick >= drop_at).then_some(Action::HardDrop) };
        let gravity = self.rules.gravity.at(tick, self.rules.score.level(seat.stats().lines));
        let gap = drop_at.saturating_sub(self.last_key_at) / (keys.len() as Tick + 1);
        let longest = MAX_KEY_GAP_TICKS.min(self.rules.lock.delay_ticks / 2);
        let due = gravity >= HURRY_GRAVITY || tick >= self.last_key_at + gap.min(longest);
        due.then(|| {
            self.last_key_at = tick;
            key
        })
    }

    /// Drops a plan that a lock, risen garbage or a new attack has overtaken.
    fn notice(&mut self, seat: &Seat, tick: Tick) {
        let now = Situation {
            pieces: seat.stats().pieces,
            board: *seat.stack().board(),
            waiting: seat.ledger().waiting(),
        };
        let before = self.situation.replace(now);
        if before != Some(now) {
            self.plan = Plan::Needed;
        }
        if before.is_none_or(|before| before.pieces != now.pieces) {
            let ticks = f64::from(TICKS_PER_SECOND) / self.opponent.pieces_per_second();
            // The fraction carries over; time lost to slow thinking is not made up in a rush.
            self.drop_at =
                f64::from(tick) + self.drop_at.fract() + ticks * self.random.random_range(0.8..1.2);
            self.last_key_at = tick;
        }
    }

    fn ask(&mut self, view: View) {
        self.serial += 1;
        self.plan = Plan::Asked;
        let (rules, style, seed) =
            (self.rules.clone(), self.opponent.style.clone(), self.random.next_u64());
        self.mind.ask(Question { serial: self.serial, rules, view, style, seed });
    }
}
