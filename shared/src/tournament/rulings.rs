//! What an organiser can do to an event's course and its results.

use super::{
    Act, EntrantId, MAX_MATCHES, MatchId, Pairing, Section, Slot, Stage, Tournament,
    TournamentError, Way,
};
use crate::Name;

/// Each of these fails, and changes nothing, with the [`TournamentError`] that says why. Those that
/// return an [`Act`] leave it to the caller to [note](Self::note) it.
impl Tournament {
    fn require_under_way(&self) -> Result<(), TournamentError> {
        match self.stage {
            Stage::Entry => Err(TournamentError::NotBegun),
            Stage::Running | Stage::Paused => Ok(()),
            Stage::Complete | Stage::Stopped => Err(TournamentError::IsOver),
        }
    }

    /// Holds the event.
    pub fn pause(&mut self) -> Result<(), TournamentError> {
        self.require_under_way()?;
        self.stage = Stage::Paused;
        Ok(())
    }

    /// Goes on with an event that is paused or was stopped.
    pub fn resume(&mut self) -> Result<(), TournamentError> {
        if self.stage != Stage::Stopped {
            self.require_under_way()?;
        }
        self.stage = Stage::Running;
        self.settle();
        Ok(())
    }

    /// Ends the event with the standings as they are.
    pub fn stop(&mut self) -> Result<(), TournamentError> {
        self.require_under_way()?;
        self.stage = Stage::Stopped;
        Ok(())
    }

    /// The names guard against a bracket that has changed since the organiser looked at it.
    fn between(&self, id: MatchId, names: &[Name; 2]) -> Result<[EntrantId; 2], TournamentError> {
        let pairing = self
            .get(id)
            .filter(|it| self.names(it) == Some(names.each_ref()));
        pairing
            .and_then(Pairing::pair)
            .ok_or(TournamentError::NoSuchMatch)
    }

    /// Wipes a match, so that it is played from the start. Its players come off the bench for that.
    pub fn replay(&mut self, id: MatchId, players: [Name; 2]) -> Result<Act, TournamentError> {
        let pair = self.between(id, &players)?;
        if self.stage == Stage::Stopped {
            return Err(TournamentError::IsOver);
        }
        self.pairing_mut(id).reset(pair.map(Slot::Taken));
        pair.into_iter().for_each(|player| self.bring_back(player));
        let undone = self.settle();
        Ok(Act::Replayed { players, undone })
    }

    /// Gives a match to one side, whether or not it has been played.
    pub fn overrule(
        &mut self,
        id: MatchId,
        players: [Name; 2],
        side: u8,
    ) -> Result<Act, TournamentError> {
        self.between(id, &players)?;
        let (winner, loser) = match (players, side) {
            ([winner, loser], 0) | ([loser, winner], 1) => (winner, loser),
            _ => return Err(TournamentError::NoSuchEntrant),
        };
        let first_to = self.first_to(&self[id]);
        let pairing = self.pairing_mut(id);
        // Taking a ruling back leaves the result that was played.
        let way = match pairing.score[usize::from(side)] >= first_to {
            true => Way::Played,
            false => Way::Overruled,
        };
        pairing.decide(Some(side.into()), way);
        let undone = self.settle();
        Ok(Act::Overruled {
            winner,
            loser,
            undone,
        })
    }

    /// Adds a match between two who share a place in a complete event.
    pub fn play_off(&mut self, players: [Name; 2]) -> Result<Act, TournamentError> {
        let pair = [self.named(&players[0])?, self.named(&players[1])?];
        let standings = self.standings();
        let place = |id| {
            standings
                .iter()
                .find(|it| it.entrant == id)
                .map(|it| it.place)
        };
        if self.stage != Stage::Complete || self.matches.len() == MAX_MATCHES {
            return Err(TournamentError::NotOver);
        } else if pair[0] == pair[1] || place(pair[0]) != place(pair[1]) {
            return Err(TournamentError::NotTied);
        }
        self.add(Pairing::new(Section::PlayOff, 1, pair.map(Slot::Taken)));
        pair.into_iter().for_each(|player| self.bring_back(player));
        self.settle();
        Ok(Act::PlayOff(players))
    }
}
