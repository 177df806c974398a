//! Drawing the next round of a Swiss event.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{EntrantId, Pairing, Section, Slot, Tournament};

/// Pairs that the search may try before it lets two players meet again.
const TRIES: u32 = 50_000;

struct Search {
    /// Both ways round.
    met: BTreeSet<[EntrantId; 2]>,
    tries_left: u32,
}

impl Search {
    /// Pairs everyone in `ranked`, each with their points, with at most `repeats` pairs who have met.
    fn pair(&mut self, ranked: &[(u16, EntrantId)], repeats: usize) -> Option<Vec<[EntrantId; 2]>> {
        let Some((&(points, top), rest)) = ranked.split_first() else {
            return Some(Vec::new());
        };
        // Among equals the top half meets the bottom half. Failing that, the nearest below will do.
        let equals = rest.iter().take_while(|it| it.0 == points).count();
        let middle = equals.saturating_sub(1) / 2;
        for at in (middle..equals)
            .chain((0..middle).rev())
            .chain(equals..rest.len())
        {
            let pair = [top, rest[at].1];
            let Some(repeats) = repeats.checked_sub(self.met.contains(&pair).into()) else {
                continue;
            };
            self.tries_left = self.tries_left.checked_sub(1)?;
            if let Some(mut pairs) = self.pair(&[&rest[..at], &rest[at + 1..]].concat(), repeats) {
                pairs.push(pair);
                return Some(pairs);
            }
        }
        None
    }
}

impl Tournament {
    /// How many rounds a Swiss event has: never more than a round robin would.
    pub fn swiss_rounds(&self) -> u16 {
        let count = self.entrants.len().max(2);
        let enough = count.next_power_of_two().ilog2() as u16;
        let most = count.next_multiple_of(2) as u16 - 1;
        self.plan.rounds.map_or(enough, u16::from).min(most)
    }

    /// The latest round of the main section that is drawn.
    pub fn last_round(&self) -> u16 {
        let main = self.matches.iter().filter(|it| it.section == Section::Main);
        main.map(|it| it.round).max().unwrap_or(0)
    }

    /// Returns whether there was one to draw.
    pub(super) fn draw_swiss_round(&mut self) -> bool {
        let round = self.last_round() + 1;
        let lines = self.tally();
        let active = self.ids().filter(|&id| self[id].bench.is_none());
        let mut ranked = Vec::from_iter(active.map(|id| (lines[id].points(), id)));
        ranked.sort_by_key(|&(points, id)| (Reverse(points), id));
        if round > self.swiss_rounds() || ranked.len() < 2 {
            return false;
        }
        // The bye goes to the lowest of those who have had the fewest, if the rest can then be paired.
        let mut byes = vec![None];
        if ranked.len() % 2 == 1 {
            let fewest = ranked.iter().map(|it| lines[it.1].byes).min();
            let due = ranked
                .iter()
                .rev()
                .filter(|it| Some(lines[it.1].byes) == fewest);
            byes = Vec::from_iter(due.map(|it| Some(it.1)));
        }
        let met = self.matches.iter().filter_map(Pairing::pair);
        let mut search = Search {
            met: met
                .flat_map(|[one, other]| [[one, other], [other, one]])
                .collect(),
            tries_left: 0,
        };
        let with_repeats = |repeats| {
            search.tries_left = TRIES;
            byes.iter().find_map(|&bye| {
                let playing = Vec::from_iter(ranked.iter().copied().filter(|it| Some(it.1) != bye));
                Some((search.pair(&playing, repeats)?, bye))
            })
        };
        let (pairs, bye) = [0, 1, 2, 4, usize::MAX]
            .into_iter()
            .find_map(with_repeats)
            .expect("with any number of repeats, the first try succeeds");
        for pair in pairs.into_iter().rev() {
            self.add_between(round, pair);
        }
        if let Some(bye) = bye {
            self.add(Pairing::new(
                Section::Main,
                round,
                [Slot::Taken(bye), Slot::Empty],
            ));
        }
        true
    }

    /// A late entrant meets whoever has this round's bye, and otherwise waits for the next round.
    pub(super) fn fit_into_swiss(&mut self, late: EntrantId) -> bool {
        let round = self.last_round();
        let mut matches = self.matches.iter_mut();
        match matches.find(|it| it.round == round && it.is_bye()) {
            Some(bye) => bye.reset([bye.players[0], Slot::Taken(late)]),
            None => return round < self.swiss_rounds(),
        }
        true
    }
}
