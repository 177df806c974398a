//! What the host of a room chooses, and what they may not.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::rules::{self, DraftRules, Preset, Rules};
use crate::sim::{MAX_PLAYERS, SetScore};
use crate::{Cause, Explain, Tick, cause, errors};

const FIRST_TO: RangeInclusive<u8> = 1..=RoomSettings::MAX_FIRST_TO;
const SEATS: RangeInclusive<u8> = 2..=MAX_PLAYERS as u8;
const TEAMS: RangeInclusive<u8> = 2..=RoomSettings::MAX_TEAMS;

/// What the host of a room chooses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomSettings {
    /// The rules of every round.
    #[serde(with = "rules::as_text")]
    pub rules: Rules,
    /// Round wins that take a set.
    pub first_to: u8,
    /// How many may play.
    pub seats: u8,
    /// How many teams there are; 0 for all against all.
    pub teams: u8,
    /// Whether the lobby shows the room.
    pub listed: bool,
    /// Whether people may watch.
    pub spectators: bool,
}

impl Default for RoomSettings {
    fn default() -> Self {
        Self {
            rules: Preset::default().rules(),
            first_to: 1,
            seats: 2,
            teams: 0,
            listed: false,
            spectators: true,
        }
    }
}

impl RoomSettings {
    /// The longest set.
    pub const MAX_FIRST_TO: u8 = SetScore::MAX_FIRST_TO;
    /// The most teams.
    pub const MAX_TEAMS: u8 = 4;
    /// The garbage travel time that hides 250 ms between two players, with room for the interval
    /// between packets and for clock error.
    const FAIR_TRAVEL_TICKS: Tick = 20;

    /// Changes the rules. A draft needs rounds to come between, so it makes a single round a set.
    pub fn set_rules(&mut self, rules: Rules) {
        if rules.draft.is_some() && self.rules.draft.is_none() && self.first_to == 1 {
            self.first_to = DraftRules::USUAL_FIRST_TO;
        }
        self.rules = rules;
    }

    /// Whether changing to these from `before` ends a set.
    pub fn starts_afresh(&self, before: &Self) -> bool {
        self.rules != before.rules || self.first_to != before.first_to || self.teams != before.teams
    }

    /// Checks the figures.
    ///
    /// # Errors
    /// The first that is outside its limits.
    pub fn check(&self) -> Result<(), SettingsError> {
        if !FIRST_TO.contains(&self.first_to) {
            Err(SettingsError::FirstTo(self.first_to))
        } else if !SEATS.contains(&self.seats) {
            Err(SettingsError::Seats(self.seats))
        } else if self.teams != 0 && !TEAMS.contains(&self.teams) {
            Err(SettingsError::Teams(self.teams))
        } else {
            Ok(())
        }
    }

    /// Whether garbage travels so briefly that ordinary lag can change a match.
    pub fn lag_can_show(&self) -> bool {
        self.rules.garbage.travel_ticks < Self::FAIR_TRAVEL_TICKS
    }
}

/// Why a room, or a player in it, cannot be set up that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SettingsError {
    /// A set cannot be played to this many wins.
    FirstTo(u8),
    /// A room cannot have this many seats.
    Seats(u8),
    /// Or this many teams.
    Teams(u8),
    /// More players have a seat than there would be seats.
    FewerSeatsThanPlayers,
    /// The member is not in the room.
    NoSuchPlayer,
    /// The member has no seat, or the room has no such team.
    NoSuchPlayerOrTeam,
    /// A handicap is a card, and the rules allow none.
    NoHandicaps,
}

impl Explain for SettingsError {
    fn explain(&self) -> Cause {
        match self {
            Self::FirstTo(value) => out_of_range(cause!("first-to"), *value, FIRST_TO),
            Self::Seats(value) => out_of_range(cause!("the number of seats"), *value, SEATS),
            Self::Teams(value) => out_of_range(cause!("the number of teams"), *value, TEAMS),
            Self::FewerSeatsThanPlayers => cause!("there would be fewer seats than players"),
            Self::NoSuchPlayer => cause!("there is no such player"),
            Self::NoSuchPlayerOrTeam => cause!("there is no such player or team"),
            Self::NoHandicaps => {
                cause!("garbage travels too long under these rules for a handicap")
            }
        }
    }
}

errors!(SettingsError);

/// As [`check_range`](crate::text::check_range) words it. That gives nothing for a value within
/// our limits, which a server with others may have refused.
fn out_of_range(what: Cause, value: u8, range: RangeInclusive<u8>) -> Cause {
    let (least, most) = range.into_inner();
    cause!("{0} is {1}, but must be from {2} to {3}", because what, value, least, most)
}
