//! Moving an event on: what each entrant plays next, and what follows from a result.

use super::{Bench, ByEntrant, EntrantId, Format, MatchId, Pairing, Stage, Tournament, Way};

impl Tournament {
    /// Each entrant's next match, whose other side may not be known yet. It is their earliest, except
    /// that one which `is_under_way` comes first, and one with a player who cannot come goes last.
    /// All use the same order, so the first in it is next for both of its players, and something can always be played.
    pub fn next_matches(
        &self,
        is_under_way: impl Fn(MatchId) -> bool,
        is_here: impl Fn(EntrantId) -> bool,
    ) -> ByEntrant<Option<MatchId>> {
        let can_come = self.ids().map(|id| self[id].bench.is_none() && is_here(id));
        let can_come = ByEntrant(can_come.collect());
        let mut best = ByEntrant(vec![None; self.entrants.len()]);
        let open = self
            .matches()
            .filter(|(_, it)| it.decision.is_none() && !self.is_over());
        for (id, pairing) in open {
            let is_playable = pairing
                .pair()
                .is_some_and(|pair| pair.iter().all(|&it| can_come[it]));
            let is_on_bench = self.benched_sides(pairing).contains(&true);
            let order = (
                !is_under_way(id),
                !is_playable,
                is_on_bench,
                pairing.round,
                id,
            );
            for player in pairing.players.iter().filter_map(|slot| slot.entrant()) {
                best[player] = Some(best[player].map_or(order, |other| order.min(other)));
            }
        }
        ByEntrant(best.0.into_iter().map(|it| it.map(|it| it.4)).collect())
    }

    /// The matches that are `next` for both of their players.
    pub fn due(&self, next: &ByEntrant<Option<MatchId>>) -> Vec<MatchId> {
        let is_due = |player: EntrantId| {
            let id = next[player]?;
            let [first, second] = self[id].pair()?;
            (first == player && next[second] == Some(id)).then_some(id)
        };
        let mut due = Vec::from_iter(self.ids().filter_map(is_due));
        due.sort_unstable();
        due
    }

    fn benched_sides(&self, pairing: &Pairing) -> [bool; 2] {
        let is_benched = |id: EntrantId| self[id].bench.is_some();
        pairing
            .players
            .map(|slot| slot.entrant().is_some_and(is_benched))
    }

    /// Notes that a match's players have sat down. Returns its [`take`](Pairing::take).
    pub fn begin(&mut self, id: MatchId) -> u32 {
        let take = self[id].take.unwrap_or_else(|| {
            self.takes += 1;
            self.takes
        });
        *self.pairing_mut(id).take.insert(take)
    }

    /// Counts a round of a match that is being played. A drawn round has no `winner`, and is played again.
    pub fn count_round(&mut self, id: MatchId, winner: Option<usize>) {
        let first_to = self.first_to(&self[id]);
        let pairing = self.pairing_mut(id);
        pairing.has_replay = true;
        if let Some(side) = winner {
            pairing.score[side] += 1;
            if pairing.score[side] >= first_to {
                pairing.decide(winner, Way::Played);
                self.settle();
            }
        }
    }

    /// Does all that follows from a change. Returns how many matches that undid.
    pub(super) fn settle(&mut self) -> u16 {
        let undone = self.follow_feeds();
        if self.stage == Stage::Complete {
            self.stage = Stage::Running;
        }
        while self.stage == Stage::Running && (self.give_walkovers() || self.draw_more()) {
            self.follow_feeds();
        }
        undone
    }

    /// A benched player's match waits until its other side has nothing else to play, in case they
    /// come back. Returns whether any has waited that long.
    fn give_walkovers(&mut self) -> bool {
        let mut due = self.due(&self.next_matches(|_| false, |_| true));
        due.retain(|&id| self.benched_sides(&self[id]).contains(&true));
        for &id in &due {
            let present = self.benched_sides(&self[id]).iter().position(|&it| !it);
            let is_last = usize::from(id.0) + 1 == self.matches.len();
            match self.plan.format {
                // Missing a turn in a queue is no loss.
                Format::WinnerStays if is_last && !self[id].has_replay => _ = self.matches.pop(),
                // Someone has to go on, and may be back in time for that.
                Format::Single | Format::Double => {
                    self.pairing_mut(id)
                        .decide(present.or(Some(0)), Way::Walkover);
                    // One missed call costs one match, not both of a player's lives.
                    for player in self[id].pair().into_iter().flatten() {
                        self.entrant_mut(player)
                            .bench
                            .take_if(|why| *why == Bench::NoShow);
                    }
                }
                _ => self.pairing_mut(id).decide(present, Way::Walkover),
            }
        }
        !due.is_empty()
    }

    /// With everything decided, draws what comes next or ends the event. Returns whether it drew anything.
    fn draw_more(&mut self) -> bool {
        if self.matches.iter().any(|it| it.decision.is_none()) {
            return false;
        }
        let before = self.matches.len();
        let goes_on = match self.plan.format {
            Format::Swiss => self.draw_swiss_round(),
            Format::WinnerStays => self.draw_challenger(),
            Format::RoundRobin | Format::Single | Format::Double => false,
        };
        if !goes_on {
            self.stage = Stage::Complete;
        }
        self.matches.len() > before
    }
}
