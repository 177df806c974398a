//! A run up the ladder, as the list of what has happened in it. All else is worked out from that.

use std::cmp::Reverse;

use counterstack_shared::Tick;
use serde::{Deserialize, Serialize};

use super::{Records, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Climb {
    /// Tells it from any other, on any device.
    pub(crate) id: u64,
    /// When it began, in seconds since 1970, UTC.
    pub(crate) at: i64,
    pub(crate) seed: String,
    /// The text of every card that it will offer, in order, so that a new deck cannot change a run
    /// that has begun. It is emptied at the end.
    pub(crate) deal: Vec<String>,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step {
    /// The card of this name.
    Took(String),
    /// A match, in the replay of this name.
    Began(String),
    /// That match, after so long.
    Ended(Verdict, Tick),
    Retired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage<'a> {
    Drafting,
    Ready,
    /// In the match with this replay.
    Playing(&'a str),
    Over,
}

impl Climb {
    pub(crate) const RUNGS: usize = 12;
    pub(crate) const LIVES: usize = 3;

    fn verdicts(&self) -> impl DoubleEndedIterator<Item = Verdict> {
        self.steps.iter().filter_map(|step| match step {
            Step::Ended(verdict, _) => Some(*verdict),
            _ => None,
        })
    }

    pub(crate) fn beaten(&self) -> usize {
        let wins = self.verdicts().filter(|&it| it == Verdict::Win);
        wins.count().min(Self::RUNGS)
    }

    pub(crate) fn lives(&self) -> usize {
        Self::LIVES.saturating_sub(self.verdicts().filter(|&it| it == Verdict::Loss).count())
    }

    /// The matches played against the present opponent, and how many of them were lost.
    pub(crate) fn tries(&self) -> (usize, usize) {
        let here = || self.verdicts().rev().take_while(|&it| it != Verdict::Win);
        let losses = here().filter(|&it| it == Verdict::Loss);
        (here().count(), losses.count())
    }

    /// The time played up to the last win. What follows is left out, or giving up would beat fighting on.
    pub(crate) fn ticks(&self) -> Tick {
        let (mut played, mut to_last_win) = (0, 0);
        for step in &self.steps {
            if let Step::Ended(verdict, ticks) = *step {
                played = ticks.saturating_add(played);
                if verdict == Verdict::Win {
                    to_last_win = played;
                }
            }
        }
        to_last_win
    }

    pub(crate) fn card_names(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.steps.iter().filter_map(|step| match step {
            Step::Took(name) => Some(name.as_str()),
            _ => None,
        }));
        names.truncate(Self::RUNGS);
        names
    }

    pub(crate) fn stage(&self) -> Stage<'_> {
        match self.steps.last() {
            _ if self.lives() == 0 || self.beaten() == Self::RUNGS => Stage::Over,
            Some(Step::Retired) => Stage::Over,
            Some(Step::Began(replay)) => Stage::Playing(replay),
            _ if self.card_names().len() <= self.beaten() => Stage::Drafting,
            _ => Stage::Ready,
        }
    }

    pub(crate) fn then(&self, step: Step) -> Self {
        let mut next = self.clone();
        next.steps.push(step);
        if next.stage() == Stage::Over {
            next.deal.clear();
        }
        next
    }

    /// Further is better, then more lives left at the top, and then quicker.
    fn merit(&self) -> impl Ord {
        let is_at_the_top = self.beaten() == Self::RUNGS;
        let lives = if is_at_the_top { self.lives() } else { 0 };
        (self.beaten(), lives, Reverse(self.ticks()))
    }
}

impl Records {
    /// A known run only ever grows. So where two copies of the game disagree, the first to write stands.
    pub(super) fn add_climb(&mut self, climb: Climb) {
        match self.climbs.iter_mut().find(|known| known.id == climb.id) {
            Some(known) if climb.steps.starts_with(&known.steps) => *known = climb,
            Some(_) => {}
            None => {
                let place = self.climbs.partition_point(|it| it.at <= climb.at);
                self.climbs.insert(place, climb);
            }
        }
    }

    /// Oldest first.
    pub(crate) fn climbs(&self) -> &[Climb] {
        &self.climbs
    }

    /// The run that is not over.
    pub(crate) fn open_climb(&self) -> Option<&Climb> {
        self.climbs.iter().rfind(|it| it.stage() != Stage::Over)
    }

    /// Which attempt at its seed a run is, from 1.
    pub(crate) fn attempt(&self, climb: &Climb) -> usize {
        let earlier = self.climbs.iter().take_while(|it| it.id != climb.id);
        1 + earlier.filter(|it| it.seed == climb.seed).count()
    }

    /// Of those that are over, on one seed or on any. A tie goes to the earlier.
    pub(crate) fn best_climb(&self, seed: Option<&str>) -> Option<&Climb> {
        let counts = |it: &&Climb| it.stage() == Stage::Over && seed.is_none_or(|s| it.seed == s);
        self.climbs
            .iter()
            .rev()
            .filter(counts)
            .max_by_key(|it| it.merit())
    }
}
