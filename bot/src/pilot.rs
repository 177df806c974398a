//! The CPU's hands: asking where a piece should go, and pressing the keys at a steady pace.

use std::sync::Arc;

use counterstack_shared::rules::{Board, Fixed, Rules};
use counterstack_shared::sim::{Action, Seat};
use counterstack_shared::{TICKS_PER_SECOND, Tick};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use crate::{Answer, Move, Opponent, Question, Rival, View, path};

/// From this gravity on, a piece would sink out of its path between two keys.
const HURRY_GRAVITY: Fixed = Fixed::from_millionths(100_000);
/// The longest pause between two keys, well inside any usual lock delay.
const MAX_KEY_GAP_TICKS: Tick = 9;
/// The path after a hold is not known until the other piece is out. Most take about this many keys.
const KEYS_WITH_HOLD: Tick = 4;

/// Somewhere that questions are answered: a thread, a worker, or the caller's own.
pub trait Mind {
    /// Hands over a question. An earlier one that is still unanswered may be dropped.
    fn ask(&mut self, question: Question);

    /// An answer, if one is ready.
    fn answer(&mut self) -> Option<Answer>;

    /// Why no more answers will come, if [`Mind::answer`] has found that none will.
    fn failure(&self) -> Option<&str> {
        None
    }

    /// Whether a change in the garbage meter is worth a new question.
    fn is_told_of_attacks(&self) -> bool {
        true
    }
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

/// Whether to hold before thinking. With no previews no plan can start with filling the hold, yet it
/// costs nothing and gives a choice of two pieces ever after.
pub(crate) fn holds_unseen(rules: &Rules, seat: &Seat) -> bool {
    rules.pieces.hold && seat.held().is_none() && seat.previews().is_empty()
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
    Made(Move, Option<Route>),
}

/// The way to a planned placement. It holds until a key or gravity moves the piece.
#[derive(Clone, Copy, Debug)]
struct Route {
    from: path::Position,
    next_key: Option<Action>,
    keys: Tick,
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
    /// effect; then call again on a later tick. It never waits for the mind, and forfeits if the
    /// mind fails.
    ///
    /// `rival` is the seat that its attacks go to, as a person in this one would see it.
    pub fn poll(&mut self, seat: &Seat, rival: Option<&Seat>, tick: Tick) -> Option<Action> {
        self.poll_seeing(seat, || rival.map(Rival::of), tick)
    }

    /// What the mind did that made the pilot forfeit, as in "suggested no move".
    pub fn forfeit_reason(&self) -> Option<&str> {
        self.mind.failure()
    }

    pub(crate) fn poll_seeing(
        &mut self,
        seat: &Seat,
        rival: impl Fn() -> Option<Rival>,
        tick: Tick,
    ) -> Option<Action> {
        let falling = seat.falling()?;
        if holds_unseen(&self.rules, seat) {
            return Some(Action::Hold);
        }
        self.notice(seat, tick);
        if matches!(self.plan, Plan::Needed) {
            self.ask(seat, rival(), tick);
        }
        while let Some(answer) = self.mind.answer() {
            if let Some(choice) = answer.choice.filter(|_| answer.serial == self.serial) {
                self.plan = Plan::Made(choice, None);
            }
        }
        if self.mind.failure().is_some() {
            return Some(Action::Forfeit);
        }
        let Plan::Made(choice, known) = self.plan else { return None };

        let from = (falling.placement(), falling.spin());
        let route = if choice.hold && !seat.hold_used() {
            Route { from, next_key: Some(Action::Hold), keys: KEYS_WITH_HOLD }
        } else if let Some(route) = known.filter(|route| route.from == from) {
            route
        } else {
            let Some(keys) = path::for_move(&self.rules.pieces, seat, choice) else {
                self.ask(seat, rival(), tick);
                return None;
            };
            let route = Route { from, next_key: keys.first().copied(), keys: keys.len() as Tick };
            self.plan = Plan::Made(choice, Some(route));
            route
        };
        let drop_at = self.drop_at as Tick;
        let Some(key) = route.next_key else {
            return (tick >= drop_at).then_some(Action::HardDrop);
        };
        let gravity = self.rules.gravity.at(tick, self.rules.score.level(seat.stats().lines));
        let gap = drop_at.saturating_sub(self.last_key_at) / (route.keys + 1);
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
            waiting: if self.mind.is_told_of_attacks() { seat.ledger().waiting() } else { 0 },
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

    fn ask(&mut self, seat: &Seat, rival: Option<Rival>, tick: Tick) {
        let locks_at = tick.max(self.drop_at as Tick);
        let view = View::of(&self.rules, seat, locks_at, self.opponent.ticks_per_piece());
        let view = View { rival, ..view.expect("the seat has a piece in play") };
        self.serial += 1;
        self.plan = Plan::Asked;
        let (rules, style, seed) =
            (self.rules.clone(), self.opponent.style.clone(), self.random.next_u64());
        self.mind.ask(Question { serial: self.serial, rules, view, style, seed });
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::Name;
    use counterstack_shared::rules::Preset;
    use counterstack_shared::sim::{Event, Match, Setup};

    use super::*;

    /// Remembers every move that it has chosen.
    #[derive(Default)]
    struct Witness(Immediate, Vec<Move>);

    impl Mind for Witness {
        fn ask(&mut self, question: Question) {
            self.0.ask(question);
        }

        fn answer(&mut self) -> Option<Answer> {
            self.0.answer().inspect(|answer| self.1.extend(answer.choice))
        }
    }

    #[test]
    fn every_piece_locks_where_it_was_first_meant_to_at_any_gravity() {
        let mut opponent = Opponent::strongest();
        opponent.style.nodes = 300;
        for &preset in Preset::ALL {
            for gravity in [20_000, 100_000, 1_000_000, 20_000_000] {
                let mut rules = preset.rules();
                rules.gravity.rows_per_tick = Fixed::from_millionths(gravity);
                let mut pilot = Pilot::new(opponent.clone(), &rules, 1, Witness::default());
                let mut game =
                    Match::new(Setup::free_for_all(rules, 5, [Name::new("CPU")]).unwrap());
                let mut locks = Vec::new();
                while locks.len() < 150 && game.outcome().is_none() {
                    let mut note = |event| {
                        if let Event::Locked { lock, .. } = event {
                            locks.push(lock);
                        }
                    };
                    while let Some(action) = pilot.poll(&game.seats()[0], None, game.tick()) {
                        assert!(game.act(0, action, &mut note));
                    }
                    game.end_tick(&mut note);
                }
                assert_eq!(game.outcome(), None, "{preset}, gravity {gravity}");
                for (lock, chosen) in locks.iter().zip(&pilot.mind.1) {
                    assert!(
                        lock.placement.covers_same_cells(chosen.placement)
                            && lock.clear.spin == chosen.spin,
                        "{preset}, gravity {gravity}: {chosen:?} became {lock:?}"
                    );
                }
            }
        }
    }
}
