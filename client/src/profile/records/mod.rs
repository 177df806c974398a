//! What the player has achieved: every duel with a CPU, every run up the ladder, and their personal bests.

mod climb;
mod honours;
mod rating;
mod store;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use climb::{Climb, Stage, Step};
use counterstack_shared::Name;
pub(crate) use honours::Honours;
pub(crate) use rating::Rating;
use serde::{Deserialize, Serialize};
pub(crate) use store::RecordBook;

pub(crate) use counterstack_shared::sim::Trial;

/// How many of the best runs of each trial are kept.
const BESTS: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Records {
    /// Oldest first. The rating is worked out from these.
    duels: Vec<Duel>,
    /// Best first.
    bests: BTreeMap<Trial, Vec<Run>>,
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    climbs: Vec<Climb>,
    /// The opponent whose crest the player has chosen to wear.
    #[serde(skip_serializing_if = "Option::is_none")]
    crest: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Duel {
    /// Seconds since 1970, UTC.
    pub(crate) at: i64,
    pub(crate) opponent: Name,
    pub(crate) verdict: Verdict,
    pub(crate) assisted: bool,
    /// The opponent's rating, if the duel was rated.
    pub(crate) against: Option<u16>,
    /// The match's, which keeps it from being counted twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seed: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Win,
    Draw,
    Loss,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    /// Seconds since 1970, UTC.
    pub(crate) at: i64,
    /// As [`Trial::result`] gives it.
    pub(crate) result: u64,
    pub(crate) pieces: u32,
    pub(crate) finesse_faults: u32,
    /// A file in the folder of replays.
    pub(crate) replay: Option<String>,
}

/// Something to add to the records.
#[derive(Clone, Debug)]
pub(crate) enum RecordEntry {
    Duel(Duel),
    Run(Trial, Run),
    /// A run up the ladder, as it now stands.
    Climb(Climb),
    Crest(String),
    /// All of another device's.
    Brought(Records),
}

impl Records {
    /// What is there already is not added again.
    fn add(&mut self, entry: RecordEntry) {
        match entry {
            RecordEntry::Brought(other) => self.take_in(other),
            RecordEntry::Climb(climb) => self.add_climb(climb),
            RecordEntry::Crest(opponent) => self.crest = Some(opponent),
            RecordEntry::Duel(duel) => {
                if duel.seed.is_none() || self.duels.iter().all(|known| known.seed != duel.seed) {
                    self.duels.push(duel);
                }
            }
            RecordEntry::Run(trial, run) => {
                let bests = self.bests.entry(trial).or_default();
                let is_same = |known: &Run| {
                    *known == run || (run.replay.is_some() && known.replay == run.replay)
                };
                if bests.iter().any(is_same) {
                    return;
                }
                bests.push(run);
                // A tie leaves the earlier run ahead.
                bests.sort_by_key(|run| {
                    if trial.is_a_race() {
                        run.result
                    } else {
                        !run.result
                    }
                });
                bests.truncate(BESTS);
            }
        }
    }

    fn take_in(&mut self, other: Self) {
        // A duel from before seeds were kept goes by its time.
        let key = |it: &Duel| it.seed.ok_or(it.at);
        let known = BTreeSet::from_iter(self.duels.iter().map(key));
        for duel in other
            .duels
            .into_iter()
            .filter(|it| !known.contains(&key(it)))
        {
            let place = self.duels.partition_point(|it| it.at <= duel.at);
            self.duels.insert(place, duel);
        }
        other.climbs.into_iter().for_each(|it| self.add_climb(it));
        self.crest = self.crest.take().or(other.crest);
        for (trial, runs) in other.bests {
            for run in runs {
                if self
                    .bests(trial)
                    .iter()
                    .all(|it| (it.at, it.result) != (run.at, run.result))
                {
                    // Its replay has stayed behind.
                    self.add(RecordEntry::Run(
                        trial,
                        Run {
                            replay: None,
                            ..run
                        },
                    ));
                }
            }
        }
    }

    /// Oldest first.
    pub(crate) fn duels(&self) -> &[Duel] {
        &self.duels
    }

    /// Best first.
    pub(crate) fn bests(&self, trial: Trial) -> &[Run] {
        self.bests.get(&trial).map_or(&[], Vec::as_slice)
    }

    /// Wins and losses against one opponent, without hints or undo.
    pub(crate) fn score_against(&self, opponent: &str) -> [usize; 2] {
        let counts = |duel: &&Duel| !duel.assisted && duel.opponent.as_str() == opponent;
        [Verdict::Win, Verdict::Loss].map(|verdict| {
            self.duels
                .iter()
                .filter(counts)
                .filter(|duel| duel.verdict == verdict)
                .count()
        })
    }
}

#[cfg(test)]
impl Duel {
    fn sample(opponent: &str, verdict: Verdict) -> Self {
        let opponent: counterstack_bot::Opponent = opponent.parse().unwrap();
        let against = opponent.rating().map(|rating| rating as u16);
        Self {
            at: 0,
            opponent: Name::new(opponent.name()),
            verdict,
            assisted: false,
            against,
            seed: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_five_best_runs_are_kept_in_order() {
        let mut records = Records::default();
        for (result, at) in [30, 10, 70, 20, 60, 10, 40].into_iter().zip(0..) {
            let run = Run {
                at,
                result,
                pieces: 100,
                finesse_faults: 0,
                replay: None,
            };
            records.add(RecordEntry::Run(Trial::Sprint, run.clone()));
            records.add(RecordEntry::Run(Trial::Marathon, run));
        }
        let order = |trial| {
            records
                .bests(trial)
                .iter()
                .map(|run| run.at)
                .collect::<Vec<_>>()
        };
        assert_eq!(order(Trial::Sprint), [1, 5, 3, 0, 6]);
        assert_eq!(order(Trial::Marathon), [2, 4, 6, 0, 3]);
    }

    #[test]
    fn an_assisted_win_is_not_in_the_score() {
        let mut records = Records::default();
        for (verdict, assisted) in [
            (Verdict::Win, true),
            (Verdict::Win, false),
            (Verdict::Loss, false),
        ] {
            records.add(RecordEntry::Duel(Duel {
                assisted,
                ..Duel::sample("crab", verdict)
            }));
        }
        assert_eq!(
            [records.score_against("Crab"), records.score_against("Owl")],
            [[1, 1], [0, 0]]
        );
    }
}
