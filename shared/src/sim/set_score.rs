//! The score of a set of rounds.

use super::Outcome;

/// Each seat's round wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetScore {
    /// The wins that take the set. With none, it goes on for as long as the players like.
    pub first_to: Option<u8>,
    /// By seat.
    pub wins: Vec<u32>,
}

impl SetScore {
    /// The longest set between people who meet on a server.
    pub const MAX_FIRST_TO: u8 = 15;

    /// Before any round.
    pub fn new(seats: usize, first_to: Option<u8>) -> Self {
        Self {
            first_to,
            wins: vec![0; seats],
        }
    }

    /// Gives each of a round's winners a win. A draw gives none.
    pub fn count(&mut self, outcome: &Outcome) {
        for &seat in &outcome.winners {
            self.wins[seat] += 1;
        }
    }

    /// Whether a seat has taken the set.
    pub fn is_won_by(&self, seat: usize) -> bool {
        self.first_to
            .is_some_and(|goal| self.wins[seat] >= goal.into())
    }

    /// Whether anyone has.
    pub fn is_won(&self) -> bool {
        (0..self.wins.len()).any(|seat| self.is_won_by(seat))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_won_at_its_goal_by_a_whole_team_and_never_without_one() {
        for first_to in [Some(2), None] {
            let mut score = SetScore::new(3, first_to);
            for winners in [vec![0, 2], vec![], vec![1], vec![0, 2]] {
                assert!(!score.is_won());
                score.count(&Outcome {
                    winners,
                    places: Vec::new(),
                });
            }
            assert_eq!(score.wins, [2, 1, 2]);
            let has_goal = first_to.is_some();
            assert_eq!(
                [0, 1, 2].map(|seat| score.is_won_by(seat)),
                [has_goal, false, has_goal]
            );
        }
    }
}
