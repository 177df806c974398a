//! What a round on one machine does to the player's records.

use counterstack_bot::Opponent;
use counterstack_shared::files;

use crate::play::{FinishedRound, LocalGame, Mode, Unrated, run};
use crate::profile::records::{Climb, Honours, Rating, RecordEntry, Run, Trial};
use crate::profile::{Profile, library};

pub(crate) struct RoundResult {
    pub(crate) round: FinishedRound,
    /// For a duel with a CPU.
    pub(crate) rating: Option<RatingChange>,
    /// For a trial that counts.
    pub(crate) run: Option<Run>,
    /// For a match of a run up the ladder, that run as it now stands.
    pub(crate) climb: Option<Climb>,
    /// For a duel with one of the twelve, what had been earned from them before it and after.
    pub(crate) honours: Option<[Honours; 2]>,
}

#[derive(Debug)]
pub(crate) enum RatingChange {
    Rated {
        before: Rating,
        after: Rating,
        /// Whom to face next, if that is someone else.
        suggestion: Option<Box<Opponent>>,
    },
    Unrated(Unrated),
    /// It was given up at once, and is not in the records at all.
    FalseStart,
}

impl RoundResult {
    pub(super) fn record(profile: &mut Profile, game: &LocalGame, round: FinishedRound) -> Self {
        let run = match *game.mode() {
            Mode::Trial(trial) => record_run(profile, trial, &round),
            _ => None,
        };
        let replay = round.file.as_deref().filter(|_| game.mode().is_a_run());
        let climb = replay.and_then(|replay| run::count(profile, replay, game));
        let rating = record_duel(profile, game);
        let is_a_rung = rating.is_some() && is_a_rung(game.mode().cpus()[0].name());
        let seed = is_a_rung.then(|| game.game().setup().seed());
        Self {
            honours: seed.and_then(|seed| profile.records().honours_around(seed)),
            rating,
            climb,
            run,
            round,
        }
    }
}

fn is_a_rung(name: &str) -> bool {
    Opponent::all().iter().any(|rung| rung.is_called(name))
}

fn record_duel(profile: &mut Profile, game: &LocalGame) -> Option<RatingChange> {
    let stakes = game.stakes()?;
    let Some(duel) = game.duel() else {
        return Some(RatingChange::FalseStart);
    };
    let opponent = duel.opponent.clone();
    profile.record(RecordEntry::Duel(duel));
    if let Err(why) = stakes {
        return Some(RatingChange::Unrated(why));
    }
    let &[before, after] = profile.records().ratings().last_chunk()?;
    let next = profile.records().suggestion();
    let is_another = is_a_rung(opponent.as_str()) && !next.is_called(opponent.as_str());
    let suggestion = is_another.then(|| Box::new(next));
    Some(RatingChange::Rated {
        before,
        after,
        suggestion,
    })
}

fn record_run(profile: &mut Profile, trial: Trial, round: &FinishedRound) -> Option<Run> {
    let stats = round.game.seats()[round.own?].stats();
    let run = Run {
        at: files::unix_time(),
        result: trial.result(&round.game)?,
        pieces: stats.pieces,
        finesse_faults: stats.finesse_faults,
        replay: round.file.as_deref().map(library::name_of),
    };
    profile.record(RecordEntry::Run(trial, run.clone()));
    Some(run)
}
