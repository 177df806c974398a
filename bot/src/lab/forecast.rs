//! The chance of winning through recorded duels, and how well it foretold their results.

use std::fmt::{self, Display};

use counterstack_shared::TICKS_PER_SECOND;
use counterstack_shared::formats::replay::Replay;
use counterstack_shared::sim::Match;
use serde::Serialize;

use super::counted;
use crate::coach::odds::Duel;

/// Forecasts are grouped by the favourite's chance, in tenths.
const BANDS: usize = 5;

/// The fields are the JSON keys.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Forecasts {
    rounds: Vec<Round>,
    calibration: [Band; BANDS],
    /// The mean squared error. Always saying a half gives 0.25.
    brier: f64,
}

#[derive(Debug, Serialize)]
struct Round {
    file: String,
    round: usize,
    /// The first player's, second by second.
    chances: Vec<f32>,
    first_player_won: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Band {
    moments: u64,
    /// The favourite's mean chance, and the share that they won.
    forecast: f64,
    won: f64,
}

impl Forecasts {
    /// Passes over a round that was no duel, or that no top-out decided.
    pub(crate) fn add(&mut self, file: &str, round: usize, replay: &Replay) {
        let mut game = Match::new(replay.setup().clone());
        let mut chances = Vec::new();
        while game.seats().len() == 2 && game.tick() < replay.ticks() {
            if game.tick().is_multiple_of(TICKS_PER_SECOND) {
                chances.extend(Duel::of(&game).map(|duel| duel.chance_of_first()));
            }
            if !game.step(replay.log(), &mut drop) {
                break;
            }
        }
        let topped_out = |seat: usize| {
            let exit = game.seats().get(seat).and_then(|seat| seat.exit());
            exit.is_some_and(|exit| exit.cause.is_a_top_out())
        };
        if chances.is_empty() || topped_out(0) == topped_out(1) {
            return;
        }
        let first_player_won = topped_out(1);
        for &chance in &chances {
            self.count(chance.into(), first_player_won);
        }
        self.rounds.push(Round {
            file: file.to_owned(),
            round,
            chances,
            first_player_won,
        });
    }

    fn count(&mut self, chance: f64, first_player_won: bool) {
        let forecast = chance.max(1.0 - chance);
        let won = f64::from(first_player_won == (chance >= 0.5));
        let band = (((forecast - 0.5) * 10.0) as usize).min(BANDS - 1);
        let band = &mut self.calibration[band];
        band.moments += 1;
        band.forecast += (forecast - band.forecast) / band.moments as f64;
        band.won += (won - band.won) / band.moments as f64;
        let moments: u64 = self.calibration.iter().map(|band| band.moments).sum();
        self.brier += ((forecast - won).powi(2) - self.brier) / moments as f64;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rounds.is_empty()
    }
}

impl Display for Forecasts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Favourite   Moments  Forecast     Won")?;
        for (band, from) in self.calibration.iter().zip((50..).step_by(10)) {
            let range = format!("{from}-{}%", from + 10);
            write!(f, "{range:<9} {:>9}", band.moments)?;
            if band.moments > 0 {
                write!(
                    f,
                    " {:>8.1}% {:>6.1}%",
                    100.0 * band.forecast,
                    100.0 * band.won
                )?;
            }
            writeln!(f)?;
        }
        let rounds = counted(self.rounds.len(), "round");
        write!(
            f,
            "{rounds}. Brier score {:.4}, where always saying a half gives 0.25",
            self.brier
        )
    }
}
