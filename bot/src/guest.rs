//! An opponent sitting in an online room.

use counterstack_shared::net::{Request, RoundStatus, Session};

use crate::{Mind, Opponent, Pilot};

/// Plays whatever rounds a [`Session`] is seated in, and is always ready for the next.
#[derive(Debug)]
pub struct Guest<M> {
    opponent: Opponent,
    seed: u64,
    new_mind: fn() -> M,
    /// The pilot of the round with this seed.
    pilot: Option<(u64, Pilot<M>)>,
    asked_to_be_ready: bool,
}

impl<M: Mind> Guest<M> {
    /// A guest that thinks with a fresh mind in each round.
    pub fn new(opponent: Opponent, seed: u64, new_mind: fn() -> M) -> Self {
        Self { opponent, seed, new_mind, pilot: None, asked_to_be_ready: false }
    }

    /// Does what is due. Call it after each update of the session.
    pub fn update(&mut self, session: &mut Session) {
        let between_rounds = session.round().is_none_or(|round| round.outcome().is_some());
        let unready = session
            .room()
            .and_then(|room| room.roster.member(room.you))
            .is_some_and(|me| !me.ready);
        let should_ask = between_rounds && unready && session.is_connected();
        if should_ask && !self.asked_to_be_ready {
            session.request(Request::Ready(true));
        }
        self.asked_to_be_ready = should_ask;

        while let Some(round) =
            session.round().filter(|round| round.status() == RoundStatus::Running)
            && let Some(seat) = round.own_seat()
        {
            let setup = round.setup();
            self.pilot.take_if(|(seed, _)| *seed != setup.seed());
            let (_, pilot) = self.pilot.get_or_insert_with(|| {
                self.seed = self.seed.wrapping_add(1);
                (
                    setup.seed(),
                    Pilot::new(self.opponent.clone(), setup.rules(), self.seed, (self.new_mind)()),
                )
            });
            let (seat, tick) = round.seat(seat);
            if !pilot.poll(seat, tick).is_some_and(|action| session.act(action)) {
                break;
            }
        }
    }
}
