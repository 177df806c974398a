//! Keeping a copy of an event up to date. A large one is too much to send after every round.

use serde::{Deserialize, Serialize};

use super::{Act, Entrant, MatchId, Pairing, Plan, Stage, Tournament};

/// How an event differs from an earlier copy, or all of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    plan: Plan,
    stage: Stage,
    entrants: Vec<Entrant>,
    takes: u32,
    /// How many of the copy's matches and acts stand, apart from the matches that are `changed`.
    kept: (u16, u16),
    changed: Vec<(MatchId, Pairing)>,
    new_matches: Vec<Pairing>,
    new_acts: Vec<(i64, Act)>,
}

impl Tournament {
    /// What someone who has `copy`, or nothing, needs.
    pub fn changes_since(&self, copy: Option<&Self>) -> Changes {
        let (matches, acts) = copy.map_or((&[][..], &[][..]), |it| (&it.matches, &it.acts));
        let kept_matches = matches.len().min(self.matches.len());
        let kept_acts = acts
            .iter()
            .zip(&self.acts)
            .take_while(|(old, new)| old == new)
            .count();
        let changed = self
            .matches()
            .zip(matches)
            .filter(|((_, new), old)| new != old);
        Changes {
            plan: self.plan.clone(),
            stage: self.stage,
            entrants: self.entrants.clone(),
            takes: self.takes,
            kept: (kept_matches as u16, kept_acts as u16),
            changed: changed.map(|((id, new), _)| (id, new.clone())).collect(),
            new_matches: self.matches[kept_matches..].to_vec(),
            new_acts: self.acts[kept_acts..].to_vec(),
        }
    }
}

impl Changes {
    /// The event that these make of `copy`, if that [is sound](Tournament::is_sound).
    pub fn applied_to(self, copy: Option<Tournament>) -> Option<Tournament> {
        let (mut matches, mut acts) = copy.map(|it| (it.matches, it.acts)).unwrap_or_default();
        matches.truncate(self.kept.0.into());
        for (id, pairing) in self.changed {
            *matches.get_mut(usize::from(id.0))? = pairing;
        }
        matches.extend(self.new_matches);
        acts.truncate(self.kept.1.into());
        acts.extend(self.new_acts);
        let tournament = Tournament {
            plan: self.plan,
            stage: self.stage,
            entrants: self.entrants,
            matches,
            acts,
            takes: self.takes,
        };
        tournament.is_sound().then_some(tournament)
    }
}
