//! Stars and crests. They are worked out from the duels, so every win ever recorded counts.

use counterstack_bot::Opponent;

use super::{Duel, Records, Verdict};

/// What has been earned from one opponent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Honours {
    /// For a win without help, for two rated wins, and for three rated wins in a row.
    pub(crate) stars: usize,
    /// For a rated win.
    pub(crate) has_crest: bool,
}

impl Honours {
    fn of(duels: &[Duel], opponent: &str) -> Self {
        let (mut has_won, mut rated, mut streak, mut longest) = (false, 0, 0, 0);
        for duel in duels.iter().filter(|it| it.opponent.as_str() == opponent) {
            let is_a_win = duel.verdict == Verdict::Win;
            has_won |= is_a_win && !duel.assisted;
            if duel.against.is_some() {
                rated += usize::from(is_a_win);
                streak = if is_a_win { streak + 1 } else { 0 };
                longest = longest.max(streak);
            }
        }
        Self {
            stars: usize::from(has_won) + usize::from(rated >= 2) + usize::from(longest >= 3),
            has_crest: rated > 0,
        }
    }
}

impl Records {
    pub(crate) fn honours(&self, opponent: &str) -> Honours {
        Honours::of(&self.duels, opponent)
    }

    /// The same, before the duel with this seed and with it.
    pub(crate) fn honours_around(&self, seed: u64) -> Option<[Honours; 2]> {
        let at = self.duels.iter().rposition(|it| it.seed == Some(seed))?;
        let opponent = self.duels[at].opponent.as_str();
        Some([at, at + 1].map(|end| Honours::of(&self.duels[..end], opponent)))
    }

    /// The rung whose crest the player wears: their choice, or else the highest that they have.
    pub(crate) fn crest(&self) -> Option<usize> {
        let rungs = Opponent::all();
        let is_earned = |rung: &Opponent| self.honours(rung.name()).has_crest;
        let is_chosen = |rung: &Opponent| Some(rung.name()) == self.crest.as_deref();
        let chosen = rungs.iter().position(|it| is_chosen(it) && is_earned(it));
        chosen.or_else(|| rungs.iter().rposition(is_earned))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::records::RecordEntry;

    /// `W` and `L` are rated, `u` is an unrated win and `a` is a win with help.
    fn after(results: &str, opponent: &str, records: &mut Records) -> (usize, bool) {
        for result in results.chars() {
            let verdict = if result == 'L' {
                Verdict::Loss
            } else {
                Verdict::Win
            };
            let mut duel = Duel::sample(opponent, verdict);
            duel.against.take_if(|_| result.is_lowercase());
            duel.assisted = result == 'a';
            records.add(RecordEntry::Duel(duel));
        }
        let honours = records.honours(opponent);
        (honours.stars, honours.has_crest)
    }

    #[test]
    fn stars_come_one_by_one_and_are_never_lost() {
        for (results, expected) in [
            ("LLaaa", (0, false)),
            ("uuu", (1, false)),
            ("W", (1, true)),
            ("WLW", (2, true)),
            ("WWLWWL", (2, true)),
            ("WWuWLLL", (3, true)),
        ] {
            let found = after(results, "Crab", &mut Records::default());
            assert_eq!(found, expected, "{results}");
        }
    }

    #[test]
    fn the_crest_is_the_highest_earned_until_another_earned_one_is_chosen() {
        let mut records = Records::default();
        assert_eq!(records.crest(), None);
        after("W", "Crab", &mut records);
        after("W", "Sprout", &mut records);
        for (choice, worn) in [("Owl", 2), ("Sprout", 0)] {
            records.add(RecordEntry::Crest(choice.to_owned()));
            assert_eq!(records.crest(), Some(worn));
        }
    }
}
