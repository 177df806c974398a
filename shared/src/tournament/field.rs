//! Who is in an event: entering, seeds, the bench and substitutes.

use std::cmp::Reverse;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::{
    Bench, Entrant, EntrantId, Format, MAX_ENTRANTS, Plan, Rating, Seeding, Stage, Tournament,
    TournamentError,
};
use crate::Name;
use crate::cards::Handicap;

/// Each of these fails, and changes nothing, with the [`TournamentError`] that says why.
impl Tournament {
    fn require_entry(&self) -> Result<(), TournamentError> {
        (self.stage == Stage::Entry)
            .then_some(())
            .ok_or(TournamentError::HasBegun)
    }

    /// Changes the plan. After the start only its title, patience and publicity can change.
    pub fn replan(&mut self, plan: Plan) -> Result<(), TournamentError> {
        plan.check()?;
        let same_play = Plan {
            title: plan.title.clone(),
            no_show_seconds: plan.no_show_seconds,
            public: plan.public,
            ..self.plan.clone()
        };
        if plan != same_play {
            self.require_entry()?;
        }
        self.plan = plan;
        self.sort_by_rating();
        Ok(())
    }

    /// Adds an entrant: before the start, or later if the format has a place for one more.
    pub fn enter(&mut self, entrant: Entrant) -> Result<(), TournamentError> {
        if self.find(&entrant.name).is_some() {
            return Err(TournamentError::HasEntered);
        } else if self.is_over() {
            return Err(TournamentError::IsOver);
        } else if self.entrants.len() == MAX_ENTRANTS {
            return Err(TournamentError::Full);
        }
        let (late, since) = (
            EntrantId(self.entrants.len() as u8),
            self.matches.len() as u16,
        );
        self.entrants.push(Entrant { since, ..entrant });
        let fits = match self.plan.format {
            _ if self.stage == Stage::Entry => true,
            Format::RoundRobin => {
                self.fit_into_round_robin(late);
                true
            }
            Format::Single | Format::Double => self.fit_into_bracket(late),
            Format::Swiss => self.fit_into_swiss(late),
            Format::WinnerStays => true,
        };
        if !fits {
            self.entrants.pop();
            return Err(TournamentError::NoPlace);
        }
        self.sort_by_rating();
        self.settle();
        Ok(())
    }

    /// Takes an entrant off the list before the start, and puts them on the bench after it.
    pub fn bench(&mut self, name: &Name, why: Bench) -> Result<(), TournamentError> {
        let id = self.named(name)?;
        match self.stage {
            Stage::Entry => _ = self.entrants.remove(id.0.into()),
            Stage::Complete | Stage::Stopped => return Err(TournamentError::IsOver),
            _ if self[id].bench == Some(Bench::Organiser) => {}
            _ => self.entrant_mut(id).bench = Some(why),
        }
        self.settle();
        Ok(())
    }

    /// Brings an entrant back from the bench. What they lost there stays lost.
    pub fn unbench(&mut self, name: &Name) -> Result<(), TournamentError> {
        let id = self.named(name)?;
        self.bring_back(id);
        self.settle();
        Ok(())
    }

    pub(super) fn bring_back(&mut self, id: EntrantId) {
        let since = self.matches.len() as u16;
        let entrant = self.entrant_mut(id);
        if entrant.bench.take().is_some() {
            entrant.since = since;
        }
    }

    /// Gives an entrant's place, with its results, to someone who has none.
    pub fn substitute(&mut self, out: &Name, by: Entrant) -> Result<(), TournamentError> {
        let id = self.named(out)?;
        if self.find(&by.name).is_some() {
            return Err(TournamentError::HasEntered);
        } else if self.is_over() {
            return Err(TournamentError::IsOver);
        }
        let since = self[id].since;
        *self.entrant_mut(id) = Entrant { since, ..by };
        self.settle();
        Ok(())
    }

    /// Gives an entrant another name, which no other may have.
    pub fn rename(&mut self, old: &Name, new: Name) -> Result<(), TournamentError> {
        if self.find(&new).is_some() {
            return Err(TournamentError::HasEntered);
        }
        self.entrant_mut(self.named(old)?).name = new;
        Ok(())
    }

    /// It holds from their next round.
    pub fn set_handicap(&mut self, name: &Name, handicap: Handicap) -> Result<(), TournamentError> {
        self.entrant_mut(self.named(name)?).handicap = handicap;
        Ok(())
    }

    /// Notes a rating, unless the entrant has one from the ladder.
    pub fn rate(&mut self, name: &Name, rating: Rating) -> Result<(), TournamentError> {
        let entrant = self.entrant_mut(self.named(name)?);
        if !matches!(entrant.rating, Some(Rating::Ladder(_))) {
            entrant.rating = Some(rating);
        }
        self.sort_by_rating();
        Ok(())
    }

    /// Moves an entrant to a seed, from 0. The order is then the organiser's own.
    pub fn reseed(&mut self, name: &Name, seed: u8) -> Result<(), TournamentError> {
        self.require_entry()?;
        let entrant = self.entrants.remove(self.named(name)?.0.into());
        self.entrants
            .insert(self.entrants.len().min(seed.into()), entrant);
        self.plan.seeding = Seeding::ByHand;
        Ok(())
    }

    fn sort_by_rating(&mut self) {
        if self.stage == Stage::Entry && self.plan.seeding == Seeding::Rating {
            self.entrants.sort_by_key(|entrant| Reverse(entrant.rating));
        }
    }

    /// Closes the entries, and makes the draw. `seed` is for random seeding.
    pub fn start(&mut self, seed: u64) -> Result<(), TournamentError> {
        self.require_entry()?;
        if self.entrants.len() < 2 {
            return Err(TournamentError::TooFew);
        }
        if self.plan.seeding == Seeding::Random {
            self.entrants
                .shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
        self.stage = Stage::Running;
        match self.plan.format {
            Format::RoundRobin => self.draw_round_robin(),
            Format::Single | Format::Double => self.draw_bracket(),
            Format::Swiss | Format::WinnerStays => {}
        }
        self.settle();
        Ok(())
    }
}
