//! Places, and the tie-breaks that decide them.

use std::cmp::Reverse;

use super::{ByEntrant, EntrantId, Format, Pairing, Section, Tournament, Way};
use crate::{Cause, cause};

/// One entrant's line of the standings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Whose.
    pub entrant: EntrantId,
    /// From 1. Those whom no tie-break parts share one.
    pub place: u8,
    /// Matches won, in any way but a bye or a play-off.
    pub wins: u16,
    /// Matches lost likewise.
    pub losses: u16,
    /// In a Swiss event each counts as much as a win.
    pub byes: u16,
    /// A match that was not won on the boards counts as won to nil.
    pub rounds_won: u32,
    /// Likewise.
    pub rounds_lost: u32,
    /// The sum of their opponents' wins and byes.
    pub opponents: u32,
    /// Their most wins in a row.
    pub streak: u16,
    /// Where they went out of a bracket, if they have.
    pub out_in: Option<(Section, u16)>,
    play_offs_won: u16,
}

impl Line {
    pub(super) fn points(&self) -> u16 {
        self.wins + self.byes
    }
}

impl Format {
    /// How places are decided, in order.
    pub fn tie_breaks(self) -> Cause {
        match self {
            Self::RoundRobin => cause!(
                "places go by wins, then wins among those tied, round difference and rounds won"
            ),
            Self::Single | Self::Double => {
                cause!("places go by how far each got; those out in one round share a place")
            }
            Self::Swiss => cause!(
                "places go by wins and byes, then wins alone, the opponents' wins and byes, and round difference"
            ),
            Self::WinnerStays => {
                cause!("places go by wins, then the longest streak, then the fewest losses")
            }
        }
    }
}

impl Tournament {
    /// Those that have a winner and a loser, as both and the match. Play-offs are left out.
    fn results(&self) -> impl Iterator<Item = (EntrantId, EntrantId, &Pairing)> {
        let counted = self
            .matches
            .iter()
            .filter(|it| it.section != Section::PlayOff);
        counted.filter_map(|it| Some((it.winner()?, it.loser()?, it)))
    }

    /// Everyone's figures, with no places yet.
    pub(super) fn tally(&self) -> ByEntrant<Line> {
        let blank = |entrant| Line {
            entrant,
            place: 0,
            wins: 0,
            losses: 0,
            byes: 0,
            rounds_won: 0,
            rounds_lost: 0,
            opponents: 0,
            streak: 0,
            out_in: None,
            play_offs_won: 0,
        };
        let mut lines = ByEntrant(self.ids().map(blank).collect());
        let mut runs = ByEntrant(vec![0; self.entrants.len()]);
        let lives = match self.plan.format {
            Format::Single => 1,
            Format::Double => 2,
            _ => 0,
        };
        for (winner, loser, pairing) in self.results() {
            let [first, second] = pairing.score;
            let (won, lost) = match pairing.decision.map(|it| it.way) {
                Some(Way::Played) => (first.max(second), first.min(second)),
                _ => (self.first_to(pairing), 0),
            };
            (runs[winner], runs[loser]) = (runs[winner] + 1, 0);
            for (id, won, lost) in [(winner, won, lost), (loser, lost, won)] {
                let line = &mut lines[id];
                line.rounds_won += u32::from(won);
                line.rounds_lost += u32::from(lost);
                line.streak = line.streak.max(runs[id]);
            }
            lines[winner].wins += 1;
            lines[loser].losses += 1;
            if lines[loser].losses == lives {
                lines[loser].out_in = Some((pairing.section, pairing.round));
            }
        }
        for pairing in &self.matches {
            match pairing.winner() {
                Some(id) if pairing.section == Section::PlayOff => lines[id].play_offs_won += 1,
                Some(id) if pairing.is_bye() => lines[id].byes += 1,
                _ => {}
            }
        }
        for (winner, loser, _) in self.results() {
            lines[winner].opponents += u32::from(lines[loser].points());
            lines[loser].opponents += u32::from(lines[winner].points());
        }
        lines
    }

    /// Where one who is still in a bracket would go out by losing from now on, unless they have won it.
    fn worst_exit(&self, id: EntrantId) -> Option<(Section, u16)> {
        let mut open = self
            .matches
            .iter()
            .filter(|it| it.decision.is_none() && it.section != Section::PlayOff);
        let next = open.find(|it| it.side_of(id).is_some())?;
        Some(match (self.plan.format, next.section) {
            (Format::Double, Section::Main) => (
                Section::Losers,
                next.round.saturating_sub(1).saturating_mul(2).max(1),
            ),
            (_, section) => (section, next.round),
        })
    }

    /// Best first, and by seed within a place.
    pub fn standings(&self) -> Vec<Line> {
        let lines = self.tally();
        let mut among_tied = ByEntrant(vec![0; self.entrants.len()]);
        for (winner, loser, _) in self.results() {
            among_tied[winner] += i64::from(lines[winner].wins == lines[loser].wins);
        }
        let merit = |line: &Line| {
            let difference = i64::from(line.rounds_won) - i64::from(line.rounds_lost);
            let figures: [i64; 4] = match (self.plan.format, line.out_in) {
                (Format::RoundRobin, _) => [
                    line.wins.into(),
                    among_tied[line.entrant],
                    difference,
                    line.rounds_won.into(),
                ],
                (Format::Swiss, _) => [
                    line.points().into(),
                    line.wins.into(),
                    line.opponents.into(),
                    difference,
                ],
                (Format::WinnerStays, _) => [
                    line.wins.into(),
                    line.streak.into(),
                    -i64::from(line.losses),
                    0,
                ],
                (_, Some((section, round))) => [section as i64, round.into(), 0, 0],
                (_, None) => match self.worst_exit(line.entrant) {
                    Some((section, round)) => {
                        [section as i64, round.into(), 1, -i64::from(line.losses)]
                    }
                    None => [i64::MAX; 4],
                },
            };
            Reverse((figures, line.play_offs_won))
        };
        let merits = Vec::from_iter(lines.0.iter().map(merit));
        let mut standings = lines.0;
        for (line, own) in standings.iter_mut().zip(&merits) {
            line.place = 1 + merits.iter().filter(|&other| other < own).count() as u8;
        }
        standings.sort_by_key(|line| line.place);
        standings
    }
}
