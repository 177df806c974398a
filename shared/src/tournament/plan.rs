//! What an organiser chooses.

use serde::{Deserialize, Serialize};

use super::{MAX_ENTRANTS, MAX_MATCHES, TournamentError};
use crate::Cause;
use crate::sim::SetScore;
use crate::text::{ShortText, check_range};

/// What an event is called.
pub type Title = ShortText<40>;

/// Who meets whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Everyone meets everyone.
    RoundRobin,
    /// One loss, and you are out.
    Single,
    /// Two losses, and you are out.
    Double,
    /// A few rounds, each between players with like results.
    Swiss,
    /// One match at a time, whose winner meets whoever has waited longest.
    WinnerStays,
}

impl Format {
    /// Each of them.
    pub const ALL: [Self; 5] = [
        Self::RoundRobin,
        Self::Single,
        Self::Double,
        Self::Swiss,
        Self::WinnerStays,
    ];

    /// Whether it has a bracket, and so a final.
    pub fn eliminates(self) -> bool {
        matches!(self, Self::Single | Self::Double)
    }
}

/// How entrants are put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Seeding {
    /// As they came, and as the organiser then moves them.
    ByHand,
    /// The highest [`Rating`](super::Rating) first.
    Rating,
    /// Shuffled at the start.
    Random,
}

/// What an organiser chooses. The rules are the room's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// It may be empty.
    pub title: Title,
    /// Who meets whom.
    pub format: Format,
    /// The round wins that take a match.
    pub first_to: u8,
    /// The same for the final of an elimination.
    pub final_first_to: u8,
    /// How entrants are put in order.
    pub seeding: Seeding,
    /// It starts by itself when this many have come.
    pub entrants: Option<u8>,
    /// The rounds of a Swiss event, if not as many as it takes to leave one player unbeaten.
    pub rounds: Option<u8>,
    /// The matches of a winner-stays event, if it is not to go on until it is stopped.
    pub matches: Option<u16>,
    /// How long a ready player waits for their opponent. With 0, for ever.
    pub no_show_seconds: u16,
    /// Whether the server's API shows it.
    pub public: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            title: Title::new(""),
            format: Format::RoundRobin,
            first_to: 2,
            final_first_to: 3,
            seeding: Seeding::Random,
            entrants: None,
            rounds: None,
            matches: None,
            no_show_seconds: 90,
            public: false,
        }
    }
}

impl Plan {
    /// The most rounds of a Swiss event.
    pub const MAX_ROUNDS: u8 = 20;

    /// Checks one figure, by the key that an event's file has for it.
    ///
    /// # Errors
    /// If it is outside its limits.
    pub fn check_figure(key: &str, value: i64) -> Result<(), Cause> {
        let range = match key {
            "entrants" => 2..=MAX_ENTRANTS as i64,
            "rounds" => 1..=Self::MAX_ROUNDS.into(),
            "matches" => 1..=MAX_MATCHES as i64,
            "no_show_seconds" => 0..=3600,
            _ => 1..=SetScore::MAX_FIRST_TO.into(),
        };
        check_range(Cause::Value(key.to_owned()), value, range)
    }

    pub(super) fn check(&self) -> Result<(), TournamentError> {
        let figures = [
            ("first_to", Some(self.first_to.into())),
            ("final_first_to", Some(self.final_first_to.into())),
            ("entrants", self.entrants.map(i64::from)),
            ("rounds", self.rounds.map(i64::from)),
            ("matches", self.matches.map(i64::from)),
            ("no_show_seconds", Some(self.no_show_seconds.into())),
        ];
        let is_within = |(key, value): (_, Option<i64>)| {
            value.is_none_or(|it| Self::check_figure(key, it).is_ok())
        };
        figures
            .into_iter()
            .all(is_within)
            .then_some(())
            .ok_or(TournamentError::BadPlan)
    }
}
