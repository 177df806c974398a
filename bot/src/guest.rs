//! An opponent sitting in an online room.

use counterstack_shared::net::{Request, RoundStatus, Session};

use crate::{Mind, Opponent, Pilot};

/// The host can undo a guest's readiness before the guest has seen it granted, so it asks again.
const UPDATES_BETWEEN_ASKING: u32 = 120;

/// Plays whatever rounds a [`Session`] is seated in, and is always ready for the next.
#[derive(Debug)]
pub struct Guest<M> {
    opponent: Opponent,
    seed: u64,
    new_mind: fn() -> M,
    /// The pilot of the round with this seed.
    pilot: Option<(u64, Pilot<M>)>,
    /// Updates for which the roster has shown the guest as not ready.
    unready_for: u32,
}

impl<M: Mind> Guest<M> {
    /// A guest that thinks with a fresh mind in each round.
    pub fn new(opponent: Opponent, seed: u64, new_mind: fn() -> M) -> Self {
        Self { opponent, seed, new_mind, pilot: None, unready_for: 0 }
    }

    /// Does what is due. Call it after each update of the session.
    pub fn update(&mut self, session: &mut Session) {
        let between_rounds = session.round().is_none_or(|round| round.outcome().is_some());
        let unready = session
            .room()
            .and_then(|room| room.roster.member(room.you))
            .is_some_and(|me| !me.ready);
        let should_ask = between_rounds && unready && session.is_connected();
        if should_ask && self.unready_for.is_multiple_of(UPDATES_BETWEEN_ASKING) {
            session.request(Request::Ready(true));
        }
        self.unready_for = if should_ask { self.unready_for.wrapping_add(1) } else { 0 };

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
