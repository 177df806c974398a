//! Whom an attack goes to.

use std::cmp::Reverse;

use super::random::{Purpose, Stream};
use super::{Aim, Seat, Setup};

/// What one player's choice of targets remembers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Targeting {
    stream: Stream,
    /// The key of the player whose attack was queued last.
    pub(super) last_attacker: Option<u64>,
}

impl Targeting {
    pub(super) fn new(seed: u64, key: u64) -> Self {
        Self { stream: Stream::new(seed, Purpose::Targets, key), last_attacker: None }
    }

    /// Picks a seat among `candidates`. They come in key order, so that no seat wins a tie.
    pub(super) fn choose(
        &mut self,
        aim: Aim,
        mut candidates: Vec<usize>,
        setup: &Setup,
        seats: &[Seat],
    ) -> Option<usize> {
        match aim {
            Aim::Even => keep_least(&mut candidates, |seat| seats[seat].ledger().totals().received),
            Aim::Random => {}
            Aim::Payback => keep_least(&mut candidates, |seat| {
                Some(setup.players()[seat].key) != self.last_attacker
            }),
            Aim::Knockout => keep_least(&mut candidates, |seat| Reverse(seats[seat].load())),
        }
        candidates.get(self.stream.below(candidates.len() as u32) as usize).copied()
    }
}

fn keep_least<K: Ord>(candidates: &mut Vec<usize>, measure: impl Fn(usize) -> K) {
    let least = candidates.iter().map(|&seat| measure(seat)).min();
    candidates.retain(|&seat| Some(measure(seat)) == least);
}
