//! An event's bracket: who has entered, who meets whom, and what has been decided. It knows nothing
//! of rooms or connections, and has no clock.

mod act;
mod elimination;
mod error;
mod field;
mod pairing;
mod plan;
mod progress;
pub mod report;
mod rotation;
mod rulings;
mod standings;
mod swiss;
#[cfg(test)]
mod tests;
mod update;

use std::ops::{Index, IndexMut};

pub use act::{Act, Bench};
pub use error::TournamentError;
pub use pairing::{Decision, Feed, MatchId, Pairing, Section, Slot, Way};
pub use plan::{Format, Plan, Seeding, Title};
use serde::{Deserialize, Serialize};
pub use standings::Line;
pub use update::Changes;

use crate::Name;
use crate::cards::Handicap;

/// The most that an event takes.
pub const MAX_ENTRANTS: usize = 128;
/// A round robin of the most entrants has 8,128.
pub const MAX_MATCHES: usize = 10_000;
const MAX_ACTS: usize = 1000;

/// An entrant's place in the list, which is their seed from 0. It is fixed once the event has begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntrantId(pub u8);

/// One place in an event. A substitute takes it over, with its results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// No other entrant has it.
    pub name: Name,
    /// Whether a program plays.
    pub cpu: bool,
    /// It holds in every match.
    pub handicap: Handicap,
    /// For seeding.
    pub rating: Option<Rating>,
    /// Why they are not playing, if they are not.
    pub bench: Option<Bench>,
    /// How many matches there were when they last came in, which is their place in a queue.
    pub since: u16,
}

/// The two are on different scales, so any from a ladder is above any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Rating {
    /// What the player's own game says, from their duels with CPUs.
    Own(i32),
    /// From the ladder of the event's server.
    Ladder(i32),
}

impl Entrant {
    /// One with no handicap and no rating.
    pub fn new(name: Name, cpu: bool) -> Self {
        Self {
            name,
            cpu,
            handicap: Handicap::default(),
            rating: None,
            bench: None,
            since: 0,
        }
    }
}

/// How far an event has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// People are entering, and nothing is drawn.
    Entry,
    /// Matches are played.
    Running,
    /// No round starts, and nobody loses by being late.
    Paused,
    /// Nothing is left to play. A ruling can open it again.
    Complete,
    /// The organiser ended it before that.
    Stopped,
}

/// An event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tournament {
    plan: Plan,
    stage: Stage,
    entrants: Vec<Entrant>,
    /// Each comes after those that feed it.
    matches: Vec<Pairing>,
    /// Oldest first, each with its time in seconds since 1970.
    acts: Vec<(i64, Act)>,
    /// How many matches have been begun, counting each that was begun again.
    takes: u32,
}

impl Tournament {
    /// An event that is open for entries.
    ///
    /// # Errors
    /// If a figure of the plan is outside its limits.
    pub fn new(plan: Plan) -> Result<Self, TournamentError> {
        plan.check()?;
        Ok(Self {
            plan,
            stage: Stage::Entry,
            entrants: Vec::new(),
            matches: Vec::new(),
            acts: Vec::new(),
            takes: 0,
        })
    }

    /// What the organiser has chosen.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// How far it has got.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Whether its standings are final, unless there is another ruling.
    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Complete | Stage::Stopped)
    }

    /// In the order of their seeds.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// The same, by number.
    pub fn ids(&self) -> impl Iterator<Item = EntrantId> + use<> {
        (0..self.entrants.len() as u8).map(EntrantId)
    }

    /// The entrant of this name.
    pub fn find(&self, name: &Name) -> Option<EntrantId> {
        self.ids().find(|&id| self[id].name == *name)
    }

    /// Every match that is drawn, byes included.
    pub fn matches(&self) -> impl DoubleEndedIterator<Item = (MatchId, &Pairing)> + Clone {
        let numbered = self.matches.iter().enumerate();
        numbered.map(|(at, pairing)| (MatchId(at as u16), pairing))
    }

    /// The match of this number.
    pub fn get(&self, id: MatchId) -> Option<&Pairing> {
        self.matches.get(usize::from(id.0))
    }

    /// The two who meet in a match, once both are known.
    pub fn names(&self, pairing: &Pairing) -> Option<[&Name; 2]> {
        Some(pairing.pair()?.map(|id| &self[id].name))
    }

    /// The round wins that take a match.
    pub fn first_to(&self, pairing: &Pairing) -> u8 {
        match pairing.section {
            Section::Final | Section::Reset => self.plan.final_first_to,
            _ => self.plan.first_to,
        }
    }

    /// All that anyone has done to the event other than play in it, oldest first.
    pub fn acts(&self) -> &[(i64, Act)] {
        &self.acts
    }

    /// Puts an act on record. When that is full, what players did themselves gives way first.
    pub fn note(&mut self, at: i64, act: Act) {
        if self.acts.len() >= MAX_ACTS {
            let own = self.acts.iter().position(|(_, act)| act.is_players_own());
            self.acts.remove(own.unwrap_or(0));
        }
        self.acts.push((at, act));
    }

    /// Whether it holds together. One that came from a file or a server is used only if so.
    pub fn is_sound(&self) -> bool {
        let is_sound = |(id, pairing): (MatchId, &Pairing)| {
            let mut players = pairing.players.iter().filter_map(|slot| slot.entrant());
            players.all(|it| usize::from(it.0) < self.entrants.len())
                && pairing.feeds.iter().flatten().all(|feed| feed.from < id)
                && pairing.decision.and_then(|it| it.winner) < Some(2)
        };
        self.plan.check().is_ok()
            && self.entrants.len() <= MAX_ENTRANTS
            && self.matches.len() <= MAX_MATCHES
            && self.acts.len() <= MAX_ACTS
            && self.matches().all(is_sound)
    }

    fn named(&self, name: &Name) -> Result<EntrantId, TournamentError> {
        self.find(name).ok_or(TournamentError::NoSuchEntrant)
    }

    fn add(&mut self, pairing: Pairing) -> MatchId {
        self.matches.push(pairing);
        MatchId(self.matches.len() as u16 - 1)
    }

    fn entrant_mut(&mut self, id: EntrantId) -> &mut Entrant {
        &mut self.entrants[usize::from(id.0)]
    }

    fn pairing_mut(&mut self, id: MatchId) -> &mut Pairing {
        &mut self.matches[usize::from(id.0)]
    }
}

impl Index<EntrantId> for Tournament {
    type Output = Entrant;

    fn index(&self, id: EntrantId) -> &Entrant {
        &self.entrants[usize::from(id.0)]
    }
}

impl Index<MatchId> for Tournament {
    type Output = Pairing;

    fn index(&self, id: MatchId) -> &Pairing {
        &self.matches[usize::from(id.0)]
    }
}

/// Something for each entrant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByEntrant<T>(pub Vec<T>);

impl<T> Index<EntrantId> for ByEntrant<T> {
    type Output = T;

    fn index(&self, id: EntrantId) -> &T {
        &self.0[usize::from(id.0)]
    }
}

impl<T> IndexMut<EntrantId> for ByEntrant<T> {
    fn index_mut(&mut self, id: EntrantId) -> &mut T {
        &mut self.0[usize::from(id.0)]
    }
}
