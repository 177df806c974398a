//! Drawing a round robin, and the next match of a winner-stays event.

use std::collections::BTreeSet;

use super::{ByEntrant, EntrantId, MAX_MATCHES, Pairing, Section, Slot, Tournament};

impl Tournament {
    /// One entrant stands still while the others turn in a circle. In an odd field that place is
    /// empty, and whoever faces it rests.
    pub(super) fn draw_round_robin(&mut self) {
        let count = self.entrants.len();
        let turning = count.next_multiple_of(2) - 1;
        for round in 0..turning {
            for step in 0..turning.div_ceil(2) {
                // Seeds 0 and 1 meet where twice the centre is 1, which this puts last.
                let centre = (round + 1 + turning.div_ceil(2)) % turning;
                let one = (centre + step) % turning;
                let other = match step {
                    0 => turning,
                    _ => (centre + turning - step) % turning,
                };
                if other < count {
                    let pair = [one.min(other), one.max(other)];
                    self.add_between(round as u16 + 1, pair.map(|it| EntrantId(it as u8)));
                }
            }
        }
    }

    pub(super) fn add_between(&mut self, round: u16, pair: [EntrantId; 2]) {
        self.add(Pairing::new(Section::Main, round, pair.map(Slot::Taken)));
    }

    /// A late entrant meets one of the others in each round from now on, and if possible one who rests then.
    pub(super) fn fit_into_round_robin(&mut self, late: EntrantId) {
        let open = self.matches.iter().filter(|it| it.decision.is_none());
        let first = open.map(|it| it.round).min().unwrap_or(1);
        let mut others = Vec::from_iter(self.ids().filter(|&id| id != late));
        for round in (first..).take(others.len()) {
            let of_round = self.matches.iter().filter(|it| it.round == round);
            let busy = BTreeSet::from_iter(of_round.filter_map(Pairing::pair).flatten());
            let resting = others.iter().position(|other| !busy.contains(other));
            let other = others.remove(resting.unwrap_or(0));
            self.add_between(round, [other, late]);
        }
    }

    /// Those who wait in a winner-stays event, first in line first.
    pub fn queue(&self) -> Vec<EntrantId> {
        // One who came during a match has waited longer than its loser.
        let arrivals = self.entrants.iter().map(|it| (it.since, false));
        let mut waits_since = ByEntrant(arrivals.collect::<Vec<_>>());
        let mut playing = Vec::new();
        for (id, pairing) in self.matches() {
            for player in pairing.pair().into_iter().flatten() {
                waits_since[player] = waits_since[player].max((id.0 + 1, true));
                playing.extend(pairing.decision.is_none().then_some(player));
            }
        }
        let waits = |id: &EntrantId| self[*id].bench.is_none() && !playing.contains(id);
        let mut queue = Vec::from_iter(self.ids().filter(waits));
        queue.sort_by_key(|&id| waits_since[id]);
        queue
    }

    /// Returns whether the event goes on, which it does even with nobody to play just now.
    pub(super) fn draw_challenger(&mut self) -> bool {
        let count = self.matches.len();
        if count >= self.plan.matches.map_or(MAX_MATCHES, usize::from) {
            return false;
        }
        let mut queue = self.queue();
        let holder = self.matches.last().and_then(Pairing::winner);
        queue.sort_by_key(|&id| Some(id) != holder);
        if let [one, other, ..] = queue[..] {
            self.add_between(count as u16 + 1, [one, other]);
        }
        true
    }
}
