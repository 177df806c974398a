//! Drawing a single or a double elimination.

use super::{EntrantId, Feed, Format, MatchId, Pairing, Section, Slot, Tournament};

/// The seeds of a bracket from top to bottom, such that the best meet as late as they can.
fn seed_order(size: usize) -> Vec<usize> {
    let mut order = vec![0];
    while order.len() < size {
        let last = 2 * order.len() - 1;
        order = Vec::from_iter(order.iter().flat_map(|&seed| [seed, last - seed]));
    }
    order
}

fn all_of(matches: &[MatchId], is_winner: bool) -> Vec<Feed> {
    Vec::from_iter(matches.iter().map(|&from| Feed { from, is_winner }))
}

impl Tournament {
    /// The field is filled to a power of two with byes, which go to the best seeds.
    pub(super) fn draw_bracket(&mut self) {
        let count = self.entrants.len();
        let slot = |seed: usize| match seed < count {
            true => Slot::Taken(EntrantId(seed as u8)),
            false => Slot::Empty,
        };
        let order = seed_order(count.next_power_of_two());
        let first = order.chunks(2).map(|pair| {
            let players = [slot(pair[0]), slot(pair[1])];
            self.add(Pairing::new(Section::Main, 1, players))
        });
        let mut rounds = vec![Vec::from_iter(first)];
        while let Some(last) = rounds.last().filter(|last| last.len() > 1) {
            let round = rounds.len() as u16 + 1;
            rounds.push(self.add_round(Section::Main, round, &all_of(last, true)));
        }
        let last = rounds[rounds.len() - 1][0];
        if self.plan.format == Format::Single {
            let last = self.pairing_mut(last);
            (last.section, last.round) = (Section::Final, 1);
            return;
        }
        let finalists = [all_of(&[last], true), self.draw_losers(&rounds)].concat();
        let decider = self.add_round(Section::Final, 1, &finalists);
        let again = [all_of(&decider, false), all_of(&decider, true)].concat();
        self.add_round(Section::Reset, 1, &again);
    }

    /// Returns who comes out of the losers' bracket.
    fn draw_losers(&mut self, winners_rounds: &[Vec<MatchId>]) -> Vec<Feed> {
        let mut left = all_of(&winners_rounds[0], false);
        for (round, above) in (1..).step_by(2).zip(&winners_rounds[1..]) {
            let survivors = all_of(&self.add_round(Section::Losers, round, &left), true);
            // They come down on the far side, so that two who have met do not soon meet again.
            let mut fallen = all_of(above, false);
            match round % 4 {
                1 => fallen.reverse(),
                _ => fallen.rotate_left(above.len() / 2),
            }
            let pairs = fallen.into_iter().zip(survivors);
            let feeds = Vec::from_iter(pairs.flat_map(<[Feed; 2]>::from));
            left = all_of(&self.add_round(Section::Losers, round + 1, &feeds), true);
        }
        left
    }

    fn add_round(&mut self, section: Section, round: u16, feeds: &[Feed]) -> Vec<MatchId> {
        let add = |pair: &[Feed]| {
            self.add(Pairing {
                feeds: [Some(pair[0]), Some(pair[1])],
                ..Pairing::new(section, round, [Slot::Unknown; 2])
            })
        };
        feeds.chunks(2).map(add).collect()
    }

    /// Fills each slot from the match that feeds it, and gives the byes. Returns how many matches
    /// that had been begun or decided have other players now, and so are undone.
    pub(super) fn follow_feeds(&mut self) -> u16 {
        let mut undone = 0;
        for at in 0..self.matches.len() {
            let players = self.players_due(&self.matches[at]);
            let pairing = &mut self.matches[at];
            if players != pairing.players {
                undone += u16::from(pairing.is_touched());
                pairing.reset(players);
            }
            if pairing.is_bye() && !players.contains(&Slot::Unknown) {
                let present = players.iter().position(|&slot| slot != Slot::Empty);
                pairing.decide(present, super::Way::Bye);
            }
        }
        undone
    }

    fn players_due(&self, pairing: &Pairing) -> [Slot; 2] {
        // Side 0 of a final has not lost, so if it wins there is nothing to play again.
        let is_settled = |feed: Feed| self[feed.from].decision.and_then(|it| it.winner) == Some(0);
        if pairing.section == Section::Reset && pairing.feeds[0].is_some_and(is_settled) {
            return [Slot::Empty; 2];
        }
        [0, 1].map(|side| match pairing.feeds[side] {
            Some(feed) => self[feed.from].yields(feed.is_winner),
            None => pairing.players[side],
        })
    }

    /// Finds a place for the last entrant in a bracket that has been drawn: a new draw if nothing
    /// has been played, or else the bye of the lowest seed who has not yet used theirs.
    pub(super) fn fit_into_bracket(&mut self, late: EntrantId) -> bool {
        if !self.matches.iter().any(Pairing::is_touched) {
            self.matches.clear();
            self.draw_bracket();
            return true;
        }
        let byes = self
            .matches()
            .filter(|(_, it)| it.feeds == [None; 2] && it.is_bye());
        let mut byes = Vec::from_iter(byes.map(|(id, it)| (it.players[0].entrant(), id)));
        byes.sort_unstable();
        for (_, id) in byes.into_iter().rev() {
            let mut trial = self.clone();
            let bye = trial.pairing_mut(id);
            bye.reset([bye.players[0], Slot::Taken(late)]);
            if trial.follow_feeds() == 0 {
                *self = trial;
                return true;
            }
        }
        false
    }
}
