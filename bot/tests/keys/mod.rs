//! Letting pilots press their keys in a local match or timeline.

use counterstack_bot::{Mind, Pilot};
use counterstack_shared::sim::{Action, Match};

/// Gives `act` each pilot's actions for this tick, seat by seat. A pilot's turn ends when it has
/// no more or `act` returns false. Neighbouring seats are rivals.
pub(crate) fn press<G, M: Mind>(
    game: &mut G,
    state: fn(&G) -> &Match,
    pilots: &mut [Pilot<M>],
    mut act: impl FnMut(&mut G, usize, Action) -> bool,
) {
    for (seat, pilot) in pilots.iter_mut().enumerate() {
        while let (seats, tick) = (state(game).seats(), state(game).tick())
            && let Some(action) = pilot.poll(&seats[seat], seats.get(seat ^ 1), tick)
            && act(game, seat, action)
        {}
    }
}
